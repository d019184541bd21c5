//! A table in any [`Format`], written as it is computed.

use std::io::{self, Write};

use grundy::{Budget, Error, Kind, Limit, Sink, Table};

use crate::export::{Format, ListWriter, npy_header};
use crate::typeset::latex_name;
use crate::words::OUTCOMES;

/// No `npy` file is longer than this, padding included.
const LONGEST_NPY: u128 = 1 << 39;

/// A [`Sink`] that writes. As text or LaTeX, a table of two coordinates is a grid; all others have a row a position.
pub struct TableWriter<'a> {
    list: ListWriter<'a>,
    format: Format,
    kind: Kind,
    coordinates: Vec<String>,
    to: Vec<u64>,
    /// The corner of the part of the box that holds positions.
    last: Vec<u64>,
    /// Bytes of a number in `npy`, characters of one in a grid.
    width: usize,
    /// Cells of `npy`, so far, or the next index of a b-file.
    written: u64,
    bytes: Vec<u8>,
    failure: Option<io::Error>,
    on_begin: Box<dyn Fn() + 'a>,
}

impl<'a> TableWriter<'a> {
    /// A writer for the box `0..=to[i]`. Nothing is written before the table begins.
    pub fn new(out: &'a mut dyn Write, format: Format, coordinates: &[String], to: &[u64], kind: Kind) -> Self {
        TableWriter {
            list: ListWriter::new(out, format, coordinates.len() + 1),
            format,
            kind,
            coordinates: coordinates.to_vec(),
            to: to.to_vec(),
            last: Vec::new(),
            width: 0,
            written: 0,
            bytes: Vec::new(),
            failure: None,
            on_begin: Box::new(|| ()),
        }
    }

    /// Has `prepare` called just before the first byte is written.
    pub fn on_begin(&mut self, prepare: impl Fn() + 'a) {
        self.on_begin = Box::new(prepare);
    }

    /// Writes the end, given how the computation went. If it was a failure to write that stopped it, that comes first.
    pub fn finish(mut self, computed: grundy::Result<()>) -> io::Result<grundy::Result<()>> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        } else if computed.is_ok() && self.format == Format::Npy {
            self.pad(self.to.iter().map(|side| side + 1).product())?;
        } else if computed.is_ok() {
            self.list.finish(&[])?;
        }
        Ok(computed)
    }

    fn is_grid(&self) -> bool {
        self.to.len() == 2 && matches!(self.format, Format::Text | Format::Latex)
    }

    fn stop_on(&mut self, written: io::Result<()>) -> grundy::Result<()> {
        written.map_err(|failure| {
            self.failure = Some(failure);
            Limit::Cancelled.into()
        })
    }

    fn header(&mut self, highest: u32) -> io::Result<()> {
        if self.format == Format::Npy {
            // The type's largest value is kept for tuples that are no positions.
            self.width = [1, 2].into_iter().find(|bytes| highest < (1 << (8 * bytes)) - 1).unwrap_or(4);
            return npy_header(self.list.out, self.width, &self.to.iter().map(|side| side + 1).collect::<Vec<_>>());
        } else if !self.is_grid() {
            let name = match self.kind {
                Kind::Grundy => "grundy",
                Kind::Outcome => "outcome",
                Kind::Remoteness => "remoteness",
            };
            let name = column(name, &self.coordinates);
            return self.list.header(&[&self.coordinates[..], &[name]].concat());
        }
        let (down, across) = (&self.coordinates[0], &self.coordinates[1]);
        self.width = self.last[1].max(highest.into()).to_string().len();
        let (margin, width, out) = (self.margin(), self.width, &mut *self.list.out);
        if self.format == Format::Latex {
            let corner = format!("{} \\backslash {}", latex_name(down), latex_name(across));
            write!(out, "\\begin{{tabular}}{{r|*{{{}}}{{r}}}}\n${corner}$", self.last[1] + 1)?;
            (0..=self.last[1]).try_for_each(|column| write!(out, " & {column}"))?;
            return writeln!(out, " \\\\ \\hline");
        }
        write!(out, "{:>margin$} |", format!("{down}\\{across}"))?;
        (0..=self.last[1]).try_for_each(|column| write!(out, " {column:>width$}"))?;
        write!(out, "\n{}-+", "-".repeat(margin))?;
        (0..=self.last[1]).try_for_each(|_| write!(out, "-{:->width$}", ""))?;
        writeln!(out)
    }

    /// The width of a grid's first column.
    fn margin(&self) -> usize {
        self.coordinates.iter().map(|name| name.chars().count()).sum::<usize>().max(self.last[0].to_string().len() - 1)
            + 1
    }

    /// Marks the cells of `npy` up to `cell` as no positions.
    fn pad(&mut self, cell: u64) -> io::Result<()> {
        let missing = (cell - std::mem::replace(&mut self.written, cell)) * self.width as u64;
        if missing > 0 {
            io::copy(&mut io::Read::take(io::repeat(u8::MAX), missing), self.list.out)?;
        }
        Ok(())
    }

    fn npy(&mut self, first: &[u64], values: &[u32]) -> io::Result<()> {
        fn narrow<const WIDTH: usize>(values: &[u32], bytes: &mut [u8]) {
            for (bytes, value) in bytes.as_chunks_mut::<WIDTH>().0.iter_mut().zip(values) {
                bytes.copy_from_slice(&value.to_le_bytes()[..WIDTH]);
            }
        }
        self.pad(first.iter().zip(&self.to).fold(0, |cell, (coordinate, side)| cell * (side + 1) + coordinate))?;
        self.written += values.len() as u64;
        self.bytes.resize(values.len() * self.width, 0);
        match self.width {
            1 => narrow::<1>(values, &mut self.bytes),
            2 => narrow::<2>(values, &mut self.bytes),
            _ => narrow::<4>(values, &mut self.bytes),
        }
        self.list.out.write_all(&self.bytes)
    }

    fn grid(&mut self, first: &[u64], values: &[u32]) -> io::Result<()> {
        let (latex, margin, mut digits) = (self.format == Format::Latex, self.margin(), itoa::Buffer::new());
        self.bytes.clear();
        if first[1] == 0 {
            if latex { write!(self.bytes, "{}", first[0])? } else { write!(self.bytes, "{:>margin$} |", first[0])? }
        }
        for &value in values {
            let word = match value {
                Self::NO_POSITION if latex => "",
                Self::NO_POSITION => ".",
                _ if self.kind == Kind::Outcome => OUTCOMES[value as usize],
                _ => digits.format(value),
            };
            if latex {
                self.bytes.extend(b" & ");
            } else {
                self.bytes.resize(self.bytes.len() + 1 + self.width.saturating_sub(word.len()), b' ');
            }
            self.bytes.extend(word.as_bytes());
        }
        if first[1] + values.len() as u64 > self.last[1] {
            self.bytes.extend(if latex { &b" \\\\\n"[..] } else { b"\n" });
        }
        self.list.out.write_all(&self.bytes)
    }

    fn rows(&mut self, first: &[u64], values: &[u32]) -> io::Result<()> {
        let (mut tuple, inner, mut digits) = (first.to_vec(), first.len() - 1, itoa::Buffer::new());
        for (along, &value) in (first[inner]..).zip(values).filter(|cell| *cell.1 != Self::NO_POSITION) {
            tuple[inner] = along;
            match self.format {
                Format::Bfile => {
                    // Indices must be consecutive. A sequence starts at its first heap, and anything else at 0.
                    if inner == 0 && self.written == 0 {
                        self.written = along;
                    }
                    writeln!(self.list.out, "{} {value}", self.written)?
                }
                Format::Json if self.kind == Kind::Outcome => {
                    self.list.small_row(&tuple, ["\"P\"", "\"N\"", "\"D\"", "\"?\""][value as usize])?
                }
                _ if self.kind == Kind::Outcome => self.list.small_row(&tuple, OUTCOMES[value as usize])?,
                _ => self.list.small_row(&tuple, digits.format(value))?,
            }
            self.written += 1;
        }
        Ok(())
    }
}

/// Writes a square table as a b-file, in the OEIS's order: a triangle by its rows or columns, and any other array by
/// those of its antidiagonals that are complete. The inner result names the order, if the budget lasted.
pub fn write_array(out: &mut dyn Write, table: &Table, budget: &Budget) -> io::Result<grundy::Result<&'static str>> {
    type Cell = fn(u64, u64) -> [u64; 2];
    let side = table.to()[0];
    let is_empty = |cell: Cell| (1..=side).all(|line| (0..line).all(|step| table.get(&cell(line, step)).is_none()));
    let (row, column): (Cell, Cell) = (|a, b| [a, b], |b, a| [a, b]);
    let (order, cell): (_, Cell) = match (is_empty(column), is_empty(row)) {
        (true, false) => ("rows", row),
        (false, true) => ("columns", column),
        _ => ("antidiagonals", |sum, a| [a, sum - a]),
    };
    let mut index = 0u64;
    for line in 0..=side {
        if let Err(limit) = budget.check() {
            return Ok(Err(limit.into()));
        }
        for value in (0..=line).filter_map(|step| table.get(&cell(line, step))) {
            writeln!(out, "{index} {value}")?;
            index += 1;
        }
    }
    Ok(Ok(order))
}

/// Writes the answer of [`Game::genera`](grundy::Game::genera), a row a position.
pub fn write_genera(
    out: &mut dyn Write,
    format: Format,
    coordinates: &[String],
    rows: &[(Vec<u64>, String)],
) -> io::Result<()> {
    let mut list = ListWriter::start(out, format, &[coordinates, &[column("genus", coordinates)]].concat())?;
    for (tuple, genus) in rows {
        let cell = match format {
            Format::Latex => format!("${}}}$", genus.replace('^', "^{")),
            _ if format == Format::Json || format == Format::Csv && genus.contains(',') => format!("\"{genus}\""),
            _ => genus.clone(),
        };
        list.small_row(tuple, &cell)?;
    }
    list.finish(&[])
}

/// Likewise of [`Game::longest_plays`](grundy::Game::longest_plays).
pub fn write_longest(
    out: &mut dyn Write,
    format: Format,
    coordinates: &[String],
    rows: &[(Vec<u64>, u64)],
) -> io::Result<()> {
    if format == Format::Bfile {
        return rows.iter().try_for_each(|(tuple, length)| writeln!(out, "{} {length}", tuple[0]));
    }
    let mut list = ListWriter::start(out, format, &[coordinates, &[column("longest", coordinates)]].concat())?;
    rows.iter().try_for_each(|(tuple, length)| list.small_row(tuple, &length.to_string()))?;
    list.finish(&[])
}

/// A name that no coordinate has.
fn column(name: &str, coordinates: &[String]) -> String {
    let mut name = name.to_owned();
    while coordinates.contains(&name) {
        name.push('_');
    }
    name
}

impl Sink for TableWriter<'_> {
    fn begin(&mut self, last: &[u64], highest: u32) -> grundy::Result<()> {
        let cells = self.to.iter().fold(1u128, |cells, &side| cells.saturating_mul(u128::from(side) + 1));
        if self.format == Format::Npy && cells > LONGEST_NPY {
            let error = Error::input("an `npy` file of the whole box would be too long");
            return Err(error.advise(grundy::Remedy::Corner(last.to_vec())));
        }
        (self.on_begin)();
        self.last = last.to_vec();
        let written = self.header(highest);
        self.stop_on(written)
    }

    fn run(&mut self, first: &[u64], values: &[u32]) -> grundy::Result<()> {
        let written = match self.format {
            Format::Npy => self.npy(first, values),
            _ if self.is_grid() => self.grid(first, values),
            _ => self.rows(first, values),
        };
        self.stop_on(written)
    }
}
