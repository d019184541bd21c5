//! One step of a game against the computer. The page keeps the history.

use grundy::{Budget, Game, Int, Match, Move, Result};
use grundy_views::{play, strategy, text};
use serde_json::{Value, json};

use crate::request::{Digits, Turn};

/// The board has no room for more moves.
const MOST_CHOICES: usize = 120;

pub type Answer = fn(&Game, &mut Match, &Turn, &Budget) -> Result<Value>;

pub fn look(game: &Game, play: &mut Match, turn: &Turn, budget: &Budget) -> Result<Value> {
    let (position, (moves, is_all)) = (play.position().to_vec(), play.moves(budget)?);
    let ending = moves.is_empty().then(|| play::ending(game, &position, turn.is_yours, budget)).transpose()?;
    let are_offered = turn.is_yours && is_all && moves.len() <= MOST_CHOICES;
    let choices = Vec::from_iter(moves.into_iter().filter(|_| are_offered).map(|own| step(game, play, own)));
    let heaps = Vec::from_iter(position.iter().flat_map(|part| heaps(game, part)));
    Ok(json!({"shown": text::sum(game, &position), "heaps": heaps, "choices": choices, "ending": ending}))
}

pub fn read(game: &Game, play: &mut Match, turn: &Turn, budget: &Budget) -> Result<Value> {
    play.read(&turn.text, budget).map(|own| step(game, play, own))
}

pub fn advise(game: &Game, play: &mut Match, _: &Turn, budget: &Budget) -> Result<Value> {
    let advice = play.advise(budget)?;
    let (hint, doubt) = (play::hint(game, play.position(), &advice), play::doubt(&advice));
    Ok(json!({"hint": hint, "doubt": doubt, "best": advice.best.map(|own| step(game, play, own))}))
}

pub fn why(game: &Game, play: &mut Match, _: &Turn, budget: &Budget) -> Result<Value> {
    Ok(play::why(game, play, strategy::at_a_glance(game, budget).as_ref(), budget)?.into())
}

/// A move in words, and where it leads.
fn step(game: &Game, play: &mut Match, own: Move) -> Value {
    let words = text::winning_move(game, play.position(), &own);
    play.make(own);
    let to = Vec::from_iter(play.position().iter().map(|part| Digits::of(part)));
    let label = text::sum(game, play.position());
    play.undo();
    json!({"words": words, "label": label, "to": to})
}

/// The numbers of a position that people think of as heaps.
fn heaps(game: &Game, part: &[Int]) -> Vec<Value> {
    let count = if game.rules().start_arity() == Some(1) { 1 } else { game.rules().heap_count() };
    let names = game.coordinates().iter().take(count).map(String::as_str).chain(game.list_name().into_iter().cycle());
    names.zip(part).map(|(name, size)| json!({"name": name, "size": size.to_u64().unwrap_or(u64::MAX)})).collect()
}
