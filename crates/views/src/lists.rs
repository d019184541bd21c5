//! Games on any number of heaps: moves in words, and tables.

use std::io::{self, Write};
use std::ops::ControlFlow;

use grundy::{Budget, Error, Game, Int, Kind};
use grundy_rules::{show_position, surplus};

use crate::export::{Format, ListWriter};

/// A list of more heaps is not written out.
pub(crate) const LONG_LIST: usize = 100;
/// Nor are more changes than this.
const CHANGES: usize = 8;

/// The position, or of a long one the ends.
pub(crate) fn glimpse(position: &[Int]) -> String {
    match position {
        [a, b, c, .., last] if position.len() > LONG_LIST => {
            format!("({a}, {b}, {c}, …, {last}; {} numbers)", position.len())
        }
        _ => show_position(position),
    }
}

fn few(items: impl IntoIterator<Item = String>, before_last: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > CHANGES {
        let rest = items.split_off(CHANGES - 1).len();
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => [others.join(", "), last.clone()].join(before_last),
        _ => items.concat(),
    }
}

/// What a move does to a list: `take 2 from 5`, `replace 3 and 4 by 7`, `add 1 to steps[0], take 1 from steps[1]`.
pub(crate) fn action(game: &grundy_rules::Game, from: &[Int], to: &[Int]) -> Option<String> {
    let (list, (fixed, old), (changed, new)) =
        (game.list.as_ref()?, game.fixed_and_heaps(from), game.fixed_and_heaps(to));
    let shift = |old: &Int, new: &Int, name: String| match old > new {
        true => format!("take {} from {name}", old - new),
        false => format!("add {} to {name}", new - old),
    };
    let heaps = |heaps: &[Int]| few(heaps.iter().map(Int::to_string), " and ");
    let mut phrases: Vec<String> = match (&surplus(old, new)[..], &surplus(new, old)[..]) {
        _ if !list.symmetric && old.len() == new.len() => (0..old.len())
            .filter(|&place| old[place] != new[place])
            .map(|place| shift(&old[place], &new[place], format!("{}[{place}]", list.name)))
            .collect(),
        ([], []) => Vec::new(),
        ([old], [new]) => vec![shift(old, new, old.to_string())],
        ([old], []) if list.symmetric => vec![shift(old, &Int::ZERO, old.to_string())],
        (gone, []) => vec![format!("remove {}", heaps(gone))],
        ([], come) => vec![format!("put in {}", heaps(come))],
        (gone, come) => vec![format!("replace {} by {}", heaps(gone), heaps(come))],
    };
    let set = game.coordinates.iter().zip(fixed.iter().zip(changed)).filter(|(_, (old, new))| old != new);
    phrases.extend(set.map(|(name, (_, new))| format!("set {name} to {new}")));
    Some(few(phrases, ", ")).filter(|words| !words.is_empty())
}

/// Writes a row for each position of so many heaps, with its value of this kind; without a kind, only the P-positions.
pub fn write_table(
    out: &mut dyn Write,
    format: Format,
    game: &Game,
    (heaps, to): (u64, &[u64]),
    kind: Option<Kind>,
    budget: &Budget,
) -> io::Result<grundy::Result<()>> {
    let mut columns = match game.columns(heaps, to) {
        Ok(_) if format == Format::Bfile => return Ok(Err(Error::input("a table of lists has no form as a b-file"))),
        Ok(columns) => columns,
        Err(error) => return Ok(Err(error)),
    };
    columns.extend(kind.map(|kind| format!("{kind:?}").to_lowercase()));
    let (mut list, mut written) = (ListWriter::start(out, format, &columns)?, Ok(()));
    let computed = game.table_of_lists(heaps, to, kind.unwrap_or(Kind::Outcome), budget, &mut |position, value| {
        let small: Vec<u64> = position.iter().filter_map(Int::to_u64).collect();
        let letter = crate::words::OUTCOMES[value.min(2) as usize];
        written = match (kind, format) {
            (None, _) if value != 0 => Ok(()),
            (None, _) => list.row(position),
            (_, Format::Npy) => list.row(&[position, &[value.into()]].concat()),
            (Some(Kind::Outcome), Format::Json) => list.small_row(&small, &format!("\"{letter}\"")),
            (Some(Kind::Outcome), _) => list.small_row(&small, letter),
            _ => list.small_row(&small, &value.to_string()),
        };
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written?;
    if computed.is_ok() { list.finish(&[]).map(Ok) } else { Ok(computed) }
}
