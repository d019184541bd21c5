//! Saving a sequence, and going on from it.
//!
//! A file is three lines of text (the format and its version, the game's moves, and the number of values with the
//! bytes in each), the values in little-endian order, and a CRC-32 of all that.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::Path;

use crc32fast::Hasher;
use grundy_rules::take_break::{Family, TakeBreak};
use grundy_rules::{Budget, Draft, Error, Result};

use crate::{Sequence, Values, sparse};

const FORMAT: &str = "grundy checkpoint ";
const VERSION: &str = "1";
/// Values read or written at a time.
const CHUNK: usize = 1 << 16;
/// Bytes in the line of moves.
const LINE: u64 = 1 << 24;

/// The moves as one line. Rule files that are recognised as the same families share it.
fn identity(rules: &TakeBreak) -> String {
    let family = |&Family { parts, unequal, from, step, first, last }: &Family| {
        let (last, unequal) =
            (last.map_or(String::new(), |last| last.to_string()), if unequal { " unequal" } else { "" });
        format!("; take {first}..{last} step {step} leave {parts}{unequal} from {from}")
    };
    let play = if rules.misere { "misere" } else { "normal" };
    format!("{play}{}", rules.families.iter().map(family).collect::<String>())
}

impl Sequence {
    /// Replaces the file at `path`, atomically: on any failure, what was there is left as it was.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.replace(path).map_err(|error| {
            Error::input(format!("cannot write the checkpoint {}: {error}", path.display()))
                .help("any earlier checkpoint there is intact, and the same run resumes from it")
        })
    }

    fn replace(&self, path: &Path) -> io::Result<()> {
        let mut file = Draft::create(path)?;
        let mut checksum = Hasher::new();
        let mut write = |bytes: &[u8]| {
            checksum.update(bytes);
            file.write_all(bytes)
        };
        let width = if matches!(self.values, Values::Narrow(_)) { 2 } else { 4 };
        write(format!("{FORMAT}{VERSION}\n{}\n{} {width}\n", identity(&self.rules), self.values.len()).as_bytes())?;
        match &self.values {
            Values::Narrow(values) => write_values(values, u16::to_le_bytes, write)?,
            Values::Wide(values) => write_values(values, u32::to_le_bytes, write)?,
        }
        file.write_all(&checksum.finalize().to_le_bytes())?;
        file.commit()
    }

    /// The sequence saved at `path`, or an empty one if there is no such file. A file that is damaged, or belongs
    /// to another game, is bad input.
    pub fn load(rules: TakeBreak, path: &Path, budget: &Budget) -> Result<Sequence> {
        let refuse = |why: &str| {
            Error::input(format!("the checkpoint {} {why}", path.display()))
                .help("it was left as it is; name another file to start afresh")
        };
        let unreadable = |error: io::Error| match error.kind() {
            ErrorKind::UnexpectedEof => refuse("is damaged: it is cut short"),
            _ => refuse(&format!("cannot be read: {error}")),
        };
        let size = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Sequence::new(rules),
            Ok(found) if !found.is_file() => return Err(refuse("is not a regular file")),
            found => found.map_err(unreadable)?.len(),
        };
        let mut reader =
            Reader { file: BufReader::new(File::open(path).map_err(unreadable)?), checksum: Hasher::new() };
        match reader.line(64).map_err(unreadable)?.strip_prefix(FORMAT) {
            Some(VERSION) => {}
            Some(other) => return Err(refuse(&format!("has format {other:?}, and this program reads {VERSION:?}"))),
            None => return Err(refuse("is damaged, or is no checkpoint at all")),
        }
        let (moves, counts) = (reader.line(LINE).map_err(unreadable)?, reader.line(64).map_err(unreadable)?);
        let counts = counts.split_once(' ').and_then(|(len, width)| Some((len.parse::<u32>().ok()? as usize, width)));
        let Some((len, width @ ("2" | "4"))) = counts.filter(|&(len, _)| len as u64 <= size) else {
            return Err(refuse("is damaged: its length is wrong"));
        };
        budget.fits(size.into())?;
        let values = match width {
            "2" => reader.values(len, u16::from_le_bytes).map(Values::Narrow),
            _ => reader.values(len, u32::from_le_bytes).map(Values::Wide),
        };
        let (values, mut rest) = (values.map_err(unreadable)?, Vec::new());
        reader.file.take(5).read_to_end(&mut rest).map_err(unreadable)?;
        if rest != reader.checksum.finalize().to_le_bytes() {
            return Err(refuse("is damaged: its checksum is wrong"));
        }
        if moves != identity(&rules) {
            return Err(refuse("belongs to another game"));
        }
        let narrow_is_possible = || {
            sparse::first_heap(&rules).is_some_and(|first| first <= len) && values.iter().all(|v| v < sparse::VALUES)
        };
        if width == "2" && !narrow_is_possible() {
            return Err(refuse("is damaged: its values cannot be this game's"));
        }
        Sequence::resumed(rules, values)
    }
}

fn write_values<T: Copy, const N: usize>(
    values: &[T],
    encode: fn(T) -> [u8; N],
    mut write: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    values
        .chunks(CHUNK)
        .try_for_each(|chunk| write(chunk.iter().map(|&v| encode(v)).collect::<Vec<_>>().as_flattened()))
}

struct Reader {
    file: BufReader<File>,
    checksum: Hasher,
}

impl Reader {
    fn line(&mut self, limit: u64) -> io::Result<String> {
        let mut bytes = Vec::new();
        (&mut self.file).take(limit).read_until(b'\n', &mut bytes)?;
        self.checksum.update(&bytes);
        Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\n').to_owned())
    }

    fn values<T, const N: usize>(&mut self, len: usize, decode: fn([u8; N]) -> T) -> io::Result<Vec<T>> {
        let (mut values, mut buffer) = (Vec::with_capacity(len), vec![[0; N]; CHUNK]);
        while values.len() < len {
            let chunk = &mut buffer[..CHUNK.min(len - values.len())];
            self.file.read_exact(chunk.as_flattened_mut())?;
            self.checksum.update(chunk.as_flattened());
            values.extend(chunk.iter().copied().map(decode));
        }
        Ok(values)
    }
}
