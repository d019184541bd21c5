//! The lines of a file of positions: as they are typed, or as the rows of a table with or without a header.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use grundy::{Error, Game, Result};
use grundy_rules::{clipped, parse_number, without_thousands};

/// A line is cut at the first of these that it has.
const DELIMITERS: [u8; 4] = *b"\t;, ";

pub struct Rows<'a> {
    coordinates: &'a [String],
    /// The rows of lists differ in length, so they have no header.
    has_list: bool,
    readers: [Reader; 4],
    header: Option<Header>,
}

struct Header {
    /// The index in [`DELIMITERS`].
    delimiter: usize,
    /// The column of each coordinate.
    columns: Vec<usize>,
    width: usize,
}

impl<'a> Rows<'a> {
    pub fn new(game: &'a Game) -> Self {
        let readers = DELIMITERS.map(|delimiter| ReaderBuilder::new().delimiter(delimiter).build());
        Rows { coordinates: game.coordinates(), has_list: game.list_name().is_some(), readers, header: None }
    }

    /// The position on a line, as it would be typed. `None` for a header, and for a line that holds nothing.
    pub fn position(&mut self, line: &str) -> Result<Option<String>> {
        let is_empty = line.chars().all(|c| c.is_whitespace() || ",;\"".contains(c));
        // Excel's hint, and the fence around a table that was pasted from a chat.
        if is_empty || line.starts_with("sep=") || line.starts_with("```") {
            return Ok(None);
        }
        let outside_quotes =
            |delimiter: &u8| line.split('"').step_by(2).any(|text| text.as_bytes().contains(delimiter));
        let delimiter = DELIMITERS.iter().position(outside_quotes).unwrap_or(2);
        if line.contains(char::is_alphabetic)
            && !self.has_list
            && let Ok(cells) = self.cells(line, delimiter)
        {
            let columns: Option<Vec<usize>> = self.coordinates.iter().map(|name| column(&cells, name)).collect();
            if let Some(columns) =
                columns.filter(|columns| (1..columns.len()).all(|i| !columns[..i].contains(&columns[i])))
            {
                self.header = Some(Header { delimiter, columns, width: cells.len() });
                return Ok(None);
            } else if !line.contains(|c: char| c.is_ascii_digit()) {
                let message = format!("`{}` is neither a position nor a header", clipped(line.trim()));
                return Err(Error::input(message).help(format!("a header names {}", self.coordinates.join(", "))));
            }
        }
        let cells = match &self.header {
            Some(header) => self.under_header(line, header.delimiter)?,
            None if line.contains(['"', ';']) => self.cells(line, delimiter)?,
            None => return Ok(Some(line.trim().to_owned())),
        };
        cells.iter().try_for_each(|cell| refuse_doubtful(cell))?;
        Ok(Some(cells.join(", ")))
    }

    /// The cells of the coordinates, in their order.
    fn under_header(&mut self, line: &str, delimiter: usize) -> Result<Vec<String>> {
        let cells = self.cells(line, delimiter)?;
        let Some(Header { columns, width, .. }) = &self.header else { return Ok(cells) };
        if cells.len() > *width {
            return Err(Error::input(format!("the row has {} cells, and the header {width}", cells.len())));
        }
        let cell = |(&column, name): (&usize, &String)| {
            let cell = cells.get(column).cloned().unwrap_or_default();
            refuse_doubtful(&cell)
                .and_then(|()| parse_number("cell", &cell))
                .map(|number| number.to_string())
                .map_err(|error| error.context(&format!("in column `{name}`")))
        };
        columns.iter().zip(self.coordinates).map(cell).collect()
    }

    /// Without the empty ones at the end.
    fn cells(&mut self, line: &str, delimiter: usize) -> Result<Vec<String>> {
        let (sign, reader) = (DELIMITERS[delimiter], &mut self.readers[delimiter]);
        let mut bytes = vec![0; line.len() + 1];
        let mut ends = vec![0; line.bytes().filter(|byte| *byte == sign).count() + 2];
        reader.reset();
        let (found, _, _, count) = reader.read_record(format!("{line}\n").as_bytes(), &mut bytes, &mut ends);
        if found != ReadRecordResult::Record {
            return Err(Error::input("a quotation mark is not closed"));
        }
        let starts = std::iter::once(&0).chain(&ends);
        let cell = |(&start, &end)| String::from_utf8_lossy(&bytes[start..end]).trim().to_owned();
        // A quoted cell may follow a space, and is then not one for the reader.
        let unquoted = |cell: String| {
            cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).map(str::to_owned).unwrap_or(cell)
        };
        let mut cells: Vec<String> = starts.zip(&ends[..count]).map(cell).map(unquoted).collect();
        cells.retain(|cell| sign != b' ' || !cell.is_empty());
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        Ok(cells)
    }
}

/// The column of this name. Case counts only where it tells two columns apart.
fn column(cells: &[String], name: &str) -> Option<usize> {
    let alike = || cells.iter().position(|cell| cell.to_lowercase() == name.to_lowercase());
    cells.iter().position(|cell| cell == name).or_else(alike)
}

/// A cell must not be empty, nor be one number to a spreadsheet and two to us.
fn refuse_doubtful(cell: &str) -> Result<()> {
    let plain = without_thousands(cell, |c| c == ',' || c.is_whitespace());
    if cell.is_empty() {
        Err(Error::input("a cell is empty"))
    } else if plain != cell {
        Err(Error::input(format!("the cell `{}` has two readings", clipped(cell)))
            .help(format!("for one number, write `{}`; for several, give each a cell", clipped(&plain))))
    } else {
        Ok(())
    }
}
