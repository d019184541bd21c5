//! Why a game in progress stands as it does.

use grundy::{Budget, Game, Match, Outcome, Position, Proof, Result, Solution, SolveOptions};

use crate::solution::winning_move;
use crate::strategy;
use crate::words::sum;

/// So many moves are shown with their answers.
const REPLIES: usize = 3;

/// The reasons, for the player to move. `proof` is of the outcomes, if one is at hand.
pub fn why(game: &Game, play: &mut Match, proof: Option<&Proof>, budget: &Budget) -> Result<String> {
    let (mut solver, mut options, position) = (game.solver(), SolveOptions::default(), play.position().to_vec());
    (options.limit, options.accepts_draws) = (1, true);
    let mut solve = |position: &[Position]| solver.solve(position, &options, budget);
    let best = |found: &Solution| found.winning_moves.first().map(|own| winning_move(game, &found.position, own));
    let (found, here) = (solve(&position)?, sum(game, &position));
    let mut lines = vec![match best(&found) {
        _ if found.is_drawn => {
            format!("{here} is a draw: no move leaves a lost position, but some move leaves another draw.")
        }
        Some(best) => format!("{here} is won, because a move leaves a lost position: {best}."),
        None if found.outcome == Outcome::N => format!("{here} is won."),
        None => format!("{here} is lost, because every move leaves a won position."),
    }];
    if found.outcome == Outcome::P && !found.is_drawn {
        for own in play.moves(budget)?.0.iter().take(REPLIES) {
            let reply = best(&solve(&own.to)?)
                .map_or("the other player has won".to_owned(), |reply| format!("the answer is: {reply}"));
            lines.push(format!("  If you {}, {reply}.", winning_move(game, &position, own)));
        }
    }
    if let (Some(total), 2..=20) = (&found.grundy, position.len()) {
        let values =
            position.chunks(1).map(|part| Ok(solve(part)?.grundy.map_or("?".to_owned(), |own| own.to_string())));
        let values = values.collect::<Result<Vec<_>>>()?.join(" xor ");
        lines.push(format!(
            "The Grundy values of the parts give {values} = {total}, and a sum is lost exactly if that is 0."
        ));
    } else if let (Some(proof), [only]) = (proof, &position[..]) {
        lines.extend(proof.formula.iter().map(|formula| format!("It is proved that {formula}")));
        lines.extend(strategy::hint(game, proof, only, budget).filter(|_| found.outcome == Outcome::N));
    }
    // The same player was to move two moves ago.
    if let ([.., (before, _), _], true) = (play.history(), found.winning_moves.is_empty())
        && let Some(missed) = best(&solve(before)?)
    {
        lines.push(format!("You had a win at {}: {missed}.", sum(game, before)));
    }
    Ok(lines.join("\n"))
}
