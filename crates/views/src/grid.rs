//! A table laid out for the terminal: aligned, cut into blocks that fit the window, with the P-positions highlighted.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use grundy::{Game, Kind, Table};

use crate::words::OUTCOMES;

const COLD: Style = AnsiColor::Red.on_default().bold();
const HEADING: Style = Style::new().dimmed();

/// Whether a value of this kind shows a P-position. With goals, the length of play does not tell who wins.
pub(crate) fn is_cold(game: &Game, kind: Kind, value: u64) -> bool {
    match kind {
        Kind::Remoteness => game.rules().endings.goals.is_empty() && value % 2 == u64::from(game.is_misere()),
        _ => value == 0,
    }
}

fn digits(number: u64) -> usize {
    number.checked_ilog10().map_or(1, |log| log as usize + 1)
}

/// Writes the table in lines of at most `width` columns, with ANSI styles. One coordinate runs along wrapped rows. Of
/// more, the last runs across, the one before it down, and each choice of the others has its own grid.
pub fn grid(out: &mut dyn Write, game: &Game, table: &Table, kind: Kind, width: usize) -> io::Result<()> {
    let names = game.coordinates();
    let lead = names.len().saturating_sub(2);
    let (mut high, mut last, mut slices) = (0, vec![0; names.len()], Vec::<Vec<u64>>::new());
    table.each(|tuple, value| {
        high = high.max(value);
        last.iter_mut().zip(tuple).for_each(|(last, &coordinate)| *last = coordinate.max(*last));
        if slices.last().is_none_or(|slice| slice[..] != tuple[..lead]) {
            slices.push(tuple[..lead].to_vec());
        }
    });
    let mut sheet = Grid { out, game, table, kind, width, cell: digits(high) };
    if slices.is_empty() {
        return writeln!(sheet.out, "There is no position in this box.");
    }
    if let [last] = last[..] {
        return sheet.sequence(last);
    }
    for (index, slice) in slices.iter().enumerate() {
        if lead > 0 {
            let held: Vec<String> = names.iter().zip(slice).map(|(name, value)| format!("{name} = {value}")).collect();
            writeln!(sheet.out, "{}{}", if index > 0 { "\n" } else { "" }, held.join(", "))?;
        }
        sheet.plane(slice, last[lead], last[lead + 1])?;
    }
    Ok(())
}

struct Grid<'a> {
    out: &'a mut dyn Write,
    game: &'a Game,
    table: &'a Table,
    kind: Kind,
    width: usize,
    /// The width of the widest value.
    cell: usize,
}

impl Grid<'_> {
    /// One line: a heading in the margin, then the values of `tuple` as its last coordinate runs over `columns`.
    fn row(&mut self, heading: &str, tuple: &mut [u64], columns: &[u64], cell: usize) -> io::Result<()> {
        let mut line = format!("{HEADING}{heading}{HEADING:#}");
        for &column in columns {
            tuple[tuple.len() - 1] = column;
            let value = self.table.get(tuple);
            let cold = value.is_some_and(|value| is_cold(self.game, self.kind, value));
            let shown = match value {
                None => String::new(),
                Some(value) if self.kind == Kind::Outcome => OUTCOMES[value as usize].replace('N', "."),
                Some(value) => value.to_string(),
            };
            line.extend(std::iter::repeat_n(' ', cell + 1 - shown.len()));
            line += &if cold { format!("{COLD}{shown}{COLD:#}") } else { shown };
        }
        writeln!(self.out, "{}", line.trim_end())
    }

    fn header(&mut self, corner: &str, labels: impl Iterator<Item = String>, cell: usize) -> io::Result<()> {
        let labels: String = labels.map(|label| format!(" {label:>cell$}")).collect();
        writeln!(self.out, "{HEADING}{corner}{labels}{HEADING:#}")
    }

    fn sequence(&mut self, last: u64) -> io::Result<()> {
        let name = &self.game.coordinates()[0];
        let (margin, cell) = (digits(last).max(name.chars().count()), self.cell.max(3));
        let fits = |&count: &u64| margin + 2 + count as usize * (cell + 1) <= self.width;
        let count = [20, 10, 5, 2].into_iter().find(fits).unwrap_or(1);
        self.header(&format!("{name:>margin$} |"), (0..count.min(last + 1)).map(|step| format!("+{step}")), cell)?;
        for first in (0..=last).step_by(count as usize) {
            let columns: Vec<u64> = (first..=last).take(count as usize).collect();
            self.row(&format!("{first:>margin$} |"), &mut [0], &columns, cell)?;
        }
        Ok(())
    }

    fn plane(&mut self, slice: &[u64], last_row: u64, last_column: u64) -> io::Result<()> {
        let corner = self.game.coordinates()[slice.len()..].join("\\");
        let (margin, cell) = (digits(last_row).max(corner.chars().count()), self.cell.max(digits(last_column)));
        let count = (self.width.saturating_sub(margin + 2) / (cell + 1)).max(1);
        for first in (0..=last_column).step_by(count) {
            if first > 0 {
                writeln!(self.out)?;
            }
            let columns: Vec<u64> = (first..=last_column).take(count).collect();
            self.header(&format!("{corner:>margin$} |"), columns.iter().map(u64::to_string), cell)?;
            for row in 0..=last_row {
                self.row(&format!("{row:>margin$} |"), &mut [slice, &[row, 0]].concat(), &columns, cell)?;
            }
        }
        Ok(())
    }
}
