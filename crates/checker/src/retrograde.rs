//! The obligations of a theorem about a game with draws: an automaton of the lost positions, each with a rank.
//!
//! Call a position won if play stops there with a win, or it has a move to a ranked one. If each move from a ranked
//! position leads to a win at once, or has a reply of lower rank, then by induction on the rank, the ranked positions are
//! lost and the others so called are won. If every position whose moves all lead to those is ranked, then by induction on
//! the length of best play, no other position is lost or won.

use grundy_rules::ir::{Compare, Cond};
use grundy_rules::{Budget, Ending, Game, Result};

use crate::decide::Decider;
use crate::formula::{Formula, Linear};
use crate::numeration::Numeration;
use crate::play::Play;
use crate::read::Automaton;
use crate::reject::ensure;
use crate::theorem::Theorem;
use crate::translator::{Knowledge, Mode, VALUE, coordinates, said_of};

pub fn check(game: &Game, numeration: &Numeration, ranks: &Automaton, budget: &Budget) -> Result<Theorem> {
    let bare = game.bare();
    ensure(game.is_retrograde() && bare.irregularity().is_none(), "the game is none with draws and plain moves")?;
    ensure(bare.rules.iter().all(|rule| rule.parts.len() == 1), "a move does not leave one position")?;
    let (decider, here) = (Decider::new(numeration, budget)?, coordinates(game));
    let mut play = Play::new(&decider, &bare, &Cond::Const(true))?;
    // Goals hold just where the moves are not right.
    play.translator.context.pop();
    let mut stops = |ending| play.translator.cond(&game.endings.stops(ending), Mode::Must);
    let [wins, loses, draws] = [stops(Ending::Win)?, stops(Ending::Lose)?, stops(Ending::Draw)?];
    let (lower, position) = (play.translator.fresh(), play.covered.clone());
    let before = |then: Formula| {
        let then = decider.settle(&Formula::all([position.clone(), then]))?;
        let each = play.moves.iter().map(|moves| play.reach(moves, said_of(&then, &moves.parts[0], VALUE)));
        decider.settle(&Formula::any(each.collect::<Result<Vec<_>>>()?))
    };
    let (_, ranked) = play.read(ranks, [here.clone(), vec![VALUE]].concat())?;
    let lost = decider.exists(&[VALUE], [ranked.clone()])?;
    let goes_on = Formula::all([position.clone(), !Formula::any([wins.clone(), loses.clone(), draws.clone()])]);
    let stuck = Formula::all([goes_on.clone(), Formula::Const(game.misere), !play.has_move()?]);
    let has_won = decider.settle(&Formula::any([Formula::all([position.clone(), wins]), stuck]))?;
    play.never(
        [lost.clone(), Formula::any([has_won.clone(), draws])],
        "play stops without a loss at a ranked position",
    )?;

    let is_lower = Formula::compare(&Linear::track(lower), Compare::Lt, &Linear::track(VALUE));
    let gains = decider.exists(&[lower], [said_of(&before(ranked.clone())?, &here, lower), is_lower])?;
    let escapes = before(!Formula::any([has_won.clone(), gains]))?;
    play.never([ranked, escapes], "a move from a ranked position has no reply of lower rank")?;

    let won = decider.settle(&Formula::any([has_won.clone(), before(lost.clone())?]))?;
    let is_forced = Formula::all([goes_on, !has_won, !before(!won.clone())?]);
    play.never([position.clone(), !lost.clone(), Formula::any([loses, is_forced])], "a lost position has no rank")?;

    let sets = [decider.compile(&lost)?, decider.compile(&won)?].map(Into::into);
    let knowledge = Knowledge { region: None, levels: vec![lost], won: Some(won), function: None };
    Ok(Theorem::of_sets(numeration.clone(), knowledge, sets))
}
