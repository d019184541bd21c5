//! Draws, goals and roles in words.

use grundy_rules::Ending;
use grundy_rules::ast::{Expr, File};

/// The sentences for a page or a paper. `math` and `text` put a formula and a name into its markup.
pub fn sentences(file: &File, math: &dyn Fn(&Expr) -> String, text: &dyn Fn(&str) -> String) -> Vec<String> {
    let players = file.players.iter().map(|[first, second]| {
        let (first, second) = (text(&first.text), text(&second.text));
        format!("The players are {first} and {second}. A position also has a turn, which is 0 if {first} is to move and 1 if {second} is.")
    });
    let goals = file.goals.iter().enumerate().map(|(index, (ending, cond))| {
        let result = match ending {
            Ending::Win => "the player to move has won",
            Ending::Lose => "the player to move has lost",
            Ending::Draw => "it is a draw",
        };
        format!("{} {}, play stops, and {result}.", if index == 0 { "If" } else { "Otherwise, if" }, math(cond))
    });
    players.chain(goals).chain(file.loopy.then(|| "Play that never ends is a draw.".to_owned())).collect()
}
