//! The answer of `solve`, and moves, in words and as JSON.

use grundy::{Budget, Game, Int, Method, Outcome, Position, Solution, WinningMove};
use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Binary, Range, Term};
use grundy_rules::linear::terms::Linear;
use grundy_rules::{show_position, show_sum};
use serde::Serialize;
use serde_json::Value;

use crate::lists;
use crate::words::{STRONG, assignments, standing, sum, title};

/// A sum of more parts is not written out.
const LONG_SUM: usize = 100;

/// What the rule does to a coordinate, where that is not best told by a difference: it divides or multiplies it by so
/// much, or puts a divisor in its place.
enum Change {
    Scale(&'static str, Int),
    Replace,
}

/// For each coordinate. `left` is what the move leaves of `from`.
fn changes(game: &Game, from: &Position, found: &WinningMove, left: &[Position]) -> Option<Vec<Option<Change>>> {
    let (budget, is_plain) =
        (Budget::default(), game.rules().irregularity().is_none_or(|_| game.rules().is_retrograde()));
    // The copies of a symmetric rule share its label, so the right one is told by where it leads.
    game.rules().rules.iter().filter(|rule| rule.label == found.rule && is_plain).find_map(|rule| {
        // A move that was typed as its result may come without the rule's variables.
        (rule.variables().count() == found.with.len()).then_some(())?;
        let mut evaluator = Evaluator::new(from, &budget);
        rule.variables().zip(&found.with).for_each(|((_, slot), (_, value))| evaluator.set(slot, value.clone()));
        let mut value = |term: &Term| evaluator.number(term).ok();
        rule.parts.iter().flatten().map(&mut value).eq(left.iter().flatten().cloned().map(Some)).then_some(())?;
        let by_divisors = rule.loops.iter().any(|binder| matches!(binder.range, Range::Divisors(_)));
        let change = |slot: usize| match (&rule.parts[..], rule.parts.first().map(|part| &part[slot])) {
            ([_], Some(Term::Binary(Binary::Div, a, b))) if **a == Term::Var(slot) => {
                Some(Change::Scale("divide", value(b)?))
            }
            ([_], Some(Term::Binary(Binary::Mul, a, b))) if [a, b].iter().any(|own| ***own == Term::Var(slot)) => {
                Some(Change::Scale("multiply", value(if **a == Term::Var(slot) { b } else { a })?))
            }
            (parts @ [_, ..], _)
                if by_divisors && parts.iter().all(|part| Linear::of(&part[slot]).weight(slot) == 0) =>
            {
                Some(Change::Replace)
            }
            _ => None,
        };
        Some((0..from.len()).map(change).collect())
    })
}

/// What a move does, in words: `take 13`, `take 2 from b`, `take 3 from a and b`, `divide by 5`.
fn action(game: &Game, from: &Position, found: &WinningMove, parts: &[Position]) -> Option<String> {
    if game.list_name().is_some() {
        return lists::action(game.rules(), from, parts.first()?);
    }
    let changes = changes(game, from, found, parts).unwrap_or_default();
    if let [Some(Change::Replace)] = changes[..] {
        return Some("replace it".to_owned());
    } else if let ([heap], [] | [_, _, ..]) = (&from[..], parts) {
        let taken = heap - &parts.iter().flatten().sum::<Int>();
        return (!taken.is_negative()).then(|| match parts {
            [] => "take it all".to_owned(),
            _ if taken.is_zero() => "split it".to_owned(),
            _ => format!("take {taken} and split the rest"),
        });
    }
    let [to] = parts else { return None };
    // Where `start` names an opening by one number, the other coordinates only keep track of the last move.
    let heaps = game.rules().heap_count();
    let one_heap = heaps == 1 || game.rules().start_arity() == Some(1) && from[0] > to[0];
    let step = |slot: usize| match (changes.get(slot), &from[slot] - &to[slot]) {
        (_, taken) if taken.is_zero() => None,
        (Some(Some(Change::Scale(verb, by))), _) => Some((slot, (*verb, by.clone(), None))),
        (_, taken) if taken.is_negative() => Some((slot, ("add", taken.abs(), Some("to")))),
        (_, taken) => Some((slot, ("take", taken, Some("from")))),
    };
    let steps: Vec<_> = (0..if one_heap { 1 } else { heaps }).filter_map(step).collect();
    if steps.is_empty() {
        return (from[..heaps] == to[..heaps]).then(|| "pass".to_owned());
    }
    let phrases = steps.chunk_by(|a, b| a.1 == b.1).map(|run| {
        let names = run.iter().map(|(slot, _)| game.coordinates()[*slot].as_str()).collect::<Vec<_>>().join(" and ");
        match (&run[0].1, one_heap) {
            ((verb, amount, None), true) => format!("{verb} by {amount}"),
            ((verb, amount, None), false) => format!("{verb} {names} by {amount}"),
            ((verb, amount, Some(_)), true) => format!("{verb} {amount}"),
            ((verb, amount, Some(preposition)), false) => format!("{verb} {amount} {preposition} {names}"),
        }
    });
    Some(phrases.collect::<Vec<_>>().join(", "))
}

/// `take 2 from b, reaching (4, 4)`. `game` is that of the part moved in.
pub fn winning_move(game: &Game, position: &[Position], found: &WinningMove) -> String {
    let left = &found.to[found.part..found.to.len() + found.part + 1 - position.len()];
    let from = &position[found.part];
    let what = action(game, from, found, left).unwrap_or_else(|| {
        let with = if found.with.is_empty() { String::new() } else { format!(" with {}", assignments(&found.with)) };
        format!("play rule {}{with}", found.rule)
    });
    match position.len() {
        _ if from.len() > lists::LONG_LIST => what,
        1 => format!("{what}, reaching {}", sum(game, &found.to)),
        ..=LONG_SUM => format!("in {}, {what}, reaching {}", show_position(from), show_sum(&found.to)),
        _ => format!("in {}, part {}, {what}, leaving {}", show_position(from), found.part + 1, show_sum(left)),
    }
}

/// The sum, or of a long one the ends.
fn glimpse(game: &Game, parts: &[Position]) -> String {
    match parts.len() {
        1 if parts[0].len() <= lists::LONG_LIST => sum(game, parts),
        1 => lists::glimpse(&parts[0]),
        ..=LONG_SUM => show_sum(parts),
        count => format!("{} + … + {} ({count} parts)", show_sum(&parts[..3]), show_position(&parts[count - 1])),
    }
}

/// The answer in full. `games` has the game of each part.
pub fn text(games: &[&Game], solution: &Solution) -> String {
    let mut rest = &solution.position[..];
    let run = |run: &[&Game]| {
        format!("{} {}", title(run[0]), glimpse(run[0], rest.split_off(..run.len()).unwrap_or_default()))
    };
    let named: Vec<String> = games.chunk_by(|a, b| std::ptr::eq(*a, *b)).map(run).collect();
    let value = solution.grundy.as_ref().map_or(String::new(), |value| format!(" Its Grundy value is {value}."));
    let mut lines =
        vec![format!("{} is {STRONG}{}{STRONG:#}.{value}", named.join(" + "), standing(games[0], solution))];
    let (game, moves) =
        (games[0].rules(), if solution.is_drawn { &solution.drawing_moves } else { &solution.winning_moves });
    let (count, is_at_goal) =
        (moves.len(), matches!(game.goal(&solution.position[0], &Budget::default()), Ok(Some(_))));
    if let Some(length @ 1..) = solution.length {
        let (bound, plural) =
            (if solution.is_length_exact { "" } else { "at most " }, if length == 1 { "" } else { "s" });
        lines.push(format!("With best play, the game ends in {bound}{length} move{plural}."));
    }
    match (count, solution.more_moves) {
        _ if is_at_goal => lines.push("A goal has stopped play here.".to_owned()),
        (1.., more) if solution.is_drawn || game.endings.loopy => {
            let what = if solution.is_drawn { "keep the draw" } else { "win and make progress" };
            lines.push(format!("Moves that {what}{}:", if more { " (there may be others)" } else { "" }))
        }
        (0, false) if solution.outcome == Outcome::N => {
            lines.push("There is no move, and under misère play that wins.".to_owned())
        }
        (0, _) => {}
        (1, false) => lines.push("The only winning move:".to_owned()),
        (_, false) => lines.push(format!("The {count} winning moves:")),
        (_, true) if !solution.exhaustive => {
            let some = if count == 1 { "A winning move".to_owned() } else { format!("{count} winning moves") };
            let is_searched = solution.basis == Method::Search;
            let why = if is_searched { "the moves are too many to try them all" } else { "there may be others" };
            lines.push(format!("{some} ({why}):"))
        }
        (1, true) => lines.push("The first winning move (a higher limit shows more):".to_owned()),
        (_, true) => lines.push(format!("The first {count} winning moves (a higher limit shows more):")),
    }
    let words = |found: &WinningMove| format!("  {}", winning_move(games[found.part], &solution.position, found));
    lines.extend(moves.iter().map(words));
    lines.push(match &solution.guess {
        Some(guess) => format!("This rests on a guess that is NOT proved: {guess}"),
        None => format!("Found by {}.", if solution.basis == Method::Search { "search" } else { "a proved theorem" }),
    });
    lines.join("\n")
}

/// The answer on one line, with the first winning move. A sum that is not written out gets its value.
pub fn line(games: &[&Game], solution: &Solution) -> String {
    let Solution { position, grundy, winning_moves, drawing_moves, .. } = solution;
    let value = grundy.iter().filter(|_| position.len() > LONG_SUM).map(|value| format!("its Grundy value is {value}"));
    let first =
        winning_moves.first().or(drawing_moves.first()).map(|found| winning_move(games[found.part], position, found));
    let head = format!("{} is {}", glimpse(games[0], position), standing(games[0], solution));
    let warning = solution.guess.as_ref().map(|_| "by a guess that is not proved".to_owned());
    [head].into_iter().chain(value).chain(first).chain(warning).collect::<Vec<_>>().join("; ")
}

#[derive(Serialize)]
struct MoveFields<'a> {
    rule: &'a str,
    with: Value,
    to: &'a [Position],
    part: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

/// A sum may be long, so it is written straight from its parts.
#[derive(Serialize)]
struct Fields<'a> {
    position: &'a [Position],
    outcome: String,
    grundy: &'a Option<Int>,
    basis: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    guess: &'a Option<String>,
    more_moves: bool,
    winning_moves: Vec<MoveFields<'a>>,
    exhaustive: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    drawing_moves: Vec<MoveFields<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length_is_exact: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

fn move_fields(found: &WinningMove, text: Option<String>) -> MoveFields<'_> {
    MoveFields { rule: &found.rule, with: crate::json::named(&found.with), to: &found.to, part: found.part, text }
}

/// One move, with its words in the field `text`.
pub fn move_json(game: &Game, position: &[Position], found: &WinningMove) -> Value {
    serde_json::json!(move_fields(found, Some(winning_move(game, position, found))))
}

/// The answer as a JSON object. Given the game of each part, it and its moves have their words in a field `text`.
pub fn json(solution: &Solution, games: Option<&[&Game]>) -> String {
    let words = |found: &WinningMove| games.map(|games| winning_move(games[found.part], &solution.position, found));
    let fields = Fields {
        position: &solution.position,
        outcome: if solution.is_drawn { "D".to_owned() } else { format!("{:?}", solution.outcome) },
        grundy: &solution.grundy,
        basis: match solution.basis {
            Method::Search => "search",
            Method::Guess => "guess",
            _ => "theorem",
        },
        guess: &solution.guess,
        more_moves: solution.more_moves,
        winning_moves: solution.winning_moves.iter().map(|found| move_fields(found, words(found))).collect(),
        exhaustive: solution.exhaustive,
        drawing_moves: solution.drawing_moves.iter().map(|found| move_fields(found, words(found))).collect(),
        length: solution.length,
        length_is_exact: solution.length.map(|_| solution.is_length_exact),
        text: games.map(|games| crate::words::plain(&text(games, solution))),
    };
    serde_json::to_string(&fields).expect("the fields have no keys but names")
}
