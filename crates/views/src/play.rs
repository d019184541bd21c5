//! A game in progress, in words: hints, reasons and the result.

use grundy::{Advice, Budget, Game, Match, Outcome, Position, Proof, Result, Solution, SolveOptions};
use grundy_rules::Ending;

use crate::solution::winning_move;
use crate::strategy;
use crate::words::sum;

/// So many moves are shown with their answers.
const REPLIES: usize = 3;

/// Where there is no move: why play has stopped, the result in words, and the winner, `you`, `computer` or `neither`.
pub fn ending(game: &Game, position: &[Position], is_yours: bool, budget: &Budget) -> Result<[&'static str; 3]> {
    let goal = position.first().map(|only| game.rules().goal(only, budget)).transpose()?.flatten();
    let why = match (goal, is_yours) {
        (Some(_), _) => "A goal has stopped play.",
        (None, true) => "You have no move.",
        (None, false) => "The computer has no move.",
    };
    Ok(match goal.unwrap_or(game.rules().stuck()) {
        Ending::Draw => [why, "It is a draw.", "neither"],
        ending if is_yours == (ending == Ending::Win) => [why, "You win.", "you"],
        _ => [why, "The computer wins.", "computer"],
    })
}

/// The advice, for the player to move.
pub fn hint(game: &Game, position: &[Position], advice: &Advice) -> String {
    let best = advice.best.as_ref().map(|found| winning_move(game, position, found)).unwrap_or_default();
    match advice.outcome {
        Some(Outcome::N) => format!("You can win: {best}."),
        Some(Outcome::P) => format!("Every move loses against best play. To stall, {best}."),
        None if advice.is_drawn => format!("Neither of you can force a win. To keep the draw, {best}."),
        None => "This position was not solved in time.".to_owned(),
    }
}

/// What is said before the computer follows this advice, if it is not sure.
pub fn doubt(advice: &Advice) -> Option<&'static str> {
    (advice.outcome.is_none() && !advice.is_drawn)
        .then_some("The computer could not solve this position in time, so its move may be a mistake.")
}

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
