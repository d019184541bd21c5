//! Rows of numbers in the formats that other programs read.

use std::io::{self, BufWriter, Seek, Write};

use grundy::{Budget, Int, Points};
use serde_json::json;
use tempfile::SpooledTempFile;

use crate::typeset::latex_name;

/// A format for a table or a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Format {
    Text,
    Csv,
    Json,
    /// The OEIS's: an index and a value on each line.
    Bfile,
    Latex,
    Npy,
}

impl Format {
    /// The name of each format.
    pub const NAMES: [(&str, Format); 6] = [
        ("text", Format::Text),
        ("csv", Format::Csv),
        ("json", Format::Json),
        ("bfile", Format::Bfile),
        ("latex", Format::Latex),
        ("npy", Format::Npy),
    ];
}

/// Writes tuples of any size as they come: the answer of `list`.
pub struct ListWriter<'a> {
    pub(crate) out: &'a mut dyn Write,
    format: Format,
    columns: usize,
    rows: u64,
    /// The index of the latest line of a b-file.
    index: Int,
    /// `npy` states its length first, so its numbers wait here, on disk once they are many.
    held: BufWriter<SpooledTempFile>,
    line: Vec<u8>,
}

impl<'a> ListWriter<'a> {
    /// Writes the header.
    pub fn start(out: &'a mut dyn Write, format: Format, columns: &[String]) -> io::Result<Self> {
        let mut list = ListWriter::new(out, format, columns.len());
        list.header(columns).map(|()| list)
    }

    pub(crate) fn new(out: &'a mut dyn Write, format: Format, columns: usize) -> Self {
        let held = BufWriter::new(tempfile::spooled_tempfile(1 << 20));
        ListWriter { out, format, columns, rows: 0, index: Int::ZERO, held, line: Vec::new() }
    }

    /// Numbers the lines of a b-file as in the whole list, of which so many rows are left out.
    #[must_use]
    pub fn after(self, skipped: &Int) -> Self {
        ListWriter { index: skipped * &Int::from(self.columns), ..self }
    }

    pub(crate) fn header(&mut self, columns: &[String]) -> io::Result<()> {
        match self.format {
            Format::Csv => writeln!(self.out, "{}", columns.join(",")),
            Format::Json => write!(self.out, "{{\"columns\":{},\"rows\":[", json!(columns)),
            Format::Latex => {
                let names: Vec<String> = columns.iter().map(|name| format!("${}$", latex_name(name))).collect();
                let alignment = "r".repeat(columns.len());
                writeln!(self.out, "\\begin{{tabular}}{{{alignment}}}\n{} \\\\ \\hline", names.join(" & "))
            }
            Format::Text | Format::Bfile | Format::Npy => Ok(()),
        }
    }

    /// Writes one tuple. In a b-file its numbers follow each other, as the OEIS reads a table by rows.
    pub fn row(&mut self, tuple: &[Int]) -> io::Result<()> {
        if self.format != Format::Npy {
            let json = self.format == Format::Json;
            let word = |number: &Int| if json { json!(number).to_string() } else { number.to_string() };
            return self.words(tuple.len(), |index, line| line.extend(word(&tuple[index]).as_bytes()), "");
        }
        self.rows += 1;
        let too_large = || io::Error::other("a number does not fit the 64 bits of `npy`; use `csv`");
        tuple.iter().try_for_each(|number| self.held.write_all(&number.to_u64().ok_or_else(too_large)?.to_le_bytes()))
    }

    /// Writes a position in a format other than `npy`, and after it its `value`, unless that is empty.
    pub(crate) fn small_row(&mut self, position: &[u64], value: &str) -> io::Result<()> {
        self.words(
            position.len(),
            |index, line| line.extend(itoa::Buffer::new().format(position[index]).as_bytes()),
            value,
        )
    }

    fn words(&mut self, count: usize, word: impl Fn(usize, &mut Vec<u8>), value: &str) -> io::Result<()> {
        let (open, between, close, before_value, end) = match self.format {
            Format::Text if count > 1 => ("(", ", ", ")", " ", "\n"),
            Format::Csv => ("", ",", "", ",", "\n"),
            Format::Json => (if self.rows > 0 { ",[" } else { "[" }, ",", "", ",", "]"),
            Format::Latex => ("", " & ", "", " & ", " \\\\\n"),
            Format::Text | Format::Bfile | Format::Npy => ("", "\n", "", " ", "\n"),
        };
        self.line.clear();
        for index in 0..count {
            self.line.extend(if index == 0 { open } else { between }.as_bytes());
            if self.format == Format::Bfile {
                self.index = &self.index + &Int::ONE;
                write!(self.line, "{} ", self.index)?;
            }
            word(index, &mut self.line);
        }
        for piece in [close, if value.is_empty() { "" } else { before_value }, value, end] {
            self.line.extend(piece.as_bytes());
        }
        self.rows += 1;
        self.out.write_all(&self.line)
    }

    /// Writes the end. `fields` are added to a JSON object.
    pub fn finish(self, fields: &[(&str, serde_json::Value)]) -> io::Result<()> {
        match self.format {
            Format::Json => writeln!(
                self.out,
                "]{}}}",
                fields.iter().fold(String::new(), |all, (name, value)| format!("{all},\"{name}\":{value}"))
            ),
            Format::Latex => writeln!(self.out, "\\end{{tabular}}"),
            Format::Npy => {
                npy_header(self.out, 8, &[self.rows, self.columns as u64])?;
                let mut held = self.held.into_inner()?;
                held.rewind()?;
                io::copy(&mut held, self.out).map(drop)
            }
            Format::Text | Format::Csv | Format::Bfile => Ok(()),
        }
    }
}

/// Writes positions, one a row. The inner result says whether the budget lasted.
pub fn write_points(
    out: &mut dyn Write,
    format: Format,
    columns: &[String],
    points: &Points,
    budget: &Budget,
) -> io::Result<grundy::Result<()>> {
    let mut list = ListWriter::start(out, format, columns)?;
    if format == Format::Npy {
        npy_header(list.out, 8, &[points.len() as u64, columns.len() as u64])?;
    }
    for (index, point) in points.iter().enumerate() {
        if index % 4096 == 0
            && let Err(limit) = budget.check()
        {
            return Ok(Err(limit.into()));
        } else if format == Format::Npy {
            point.iter().try_for_each(|coordinate| list.out.write_all(&coordinate.to_le_bytes()))?;
        } else {
            list.small_row(point, "")?;
        }
    }
    if format == Format::Npy { Ok(Ok(())) } else { list.finish(&[]).map(Ok) }
}

/// The header of NumPy's format 1.0, for unsigned little-endian numbers of `bytes` each.
pub fn npy_header(out: &mut dyn Write, bytes: usize, shape: &[u64]) -> io::Result<()> {
    let shape = shape.iter().fold(String::new(), |all, side| format!("{all}{side}, "));
    let mut header = format!("{{'descr': '<u{bytes}', 'fortran_order': False, 'shape': ({shape}), }}");
    header += &" ".repeat(63 - (header.len() + 10) % 64);
    header.push('\n');
    out.write_all(&[&b"\x93NUMPY\x01\x00"[..], &(header.len() as u16).to_le_bytes(), header.as_bytes()].concat())
}
