//! The journal: a header, then rows as they arrive, in JSON Lines.
//!
//! A line counts once its line end is written, so a killed sweep can only have torn the last. That is cut off, and
//! only after all before it has been read: a file that is refused is never changed.

use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use grundy_rules::{Error, Result};
use serde_json::Value;

/// No line of ours is longer, and a file that is not ours need not be read further.
const LONGEST_LINE: u64 = 64 << 20;

pub struct Journal {
    file: File,
    path: PathBuf,
}

fn failure(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot use the journal {}: {error}", path.display()))
}

impl Journal {
    /// Opens or creates the journal with this header, and hands each of its rows to `visit`.
    pub fn open(path: &Path, header: &Value, mut visit: impl FnMut(&str) -> Result<()>) -> Result<Journal> {
        let cannot = |error| failure(path, error);
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return Err(failure(path, "it is not a regular file"));
        }
        let file = File::options().read(true).append(true).create(true).open(path).map_err(cannot)?;
        // Some network file systems have no locks, and that should not stop a sweep.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(failure(path, "another sweep is writing to it"));
        }
        let (first, mut reader, mut line, mut whole) = (header.to_string(), BufReader::new(&file), Vec::new(), 0);
        for number in 1u64.. {
            line.clear();
            let length = (&mut reader).take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(cannot)? as u64;
            let is_last = line.last() != Some(&b'\n') && length < LONGEST_LINE;
            let text = String::from_utf8_lossy(&line);
            if number == 1 && !(is_last && first.as_bytes().starts_with(&line)) {
                compare(path, &text, header)?;
            }
            if is_last {
                break;
            }
            if number > 1 && !text.trim().is_empty() {
                visit(&text).map_err(|error| {
                    error.context(&format!("({}, line {number})", path.display())).help("delete that line to go on")
                })?;
            }
            whole += length;
        }
        file.set_len(whole).map_err(cannot)?;
        let mut journal = Journal { file, path: path.to_owned() };
        if whole == 0 {
            journal.append(&first)?;
        }
        Ok(journal)
    }

    pub fn append(&mut self, line: &str) -> Result<()> {
        self.file.write_all(format!("{line}\n").as_bytes()).map_err(|error| failure(&self.path, error))
    }
}

fn compare(path: &Path, line: &str, header: &Value) -> Result<()> {
    let found: Value = serde_json::from_str(line.trim_start_matches('\u{feff}')).unwrap_or_default();
    let faults = [
        ("format", "it is not the journal of a sweep"),
        ("version", "it was written by another version of grundy"),
        ("task", "it belongs to another sweep, which asked another question"),
        ("misere", "it belongs to another sweep, under the other play convention"),
        ("jobs", "it belongs to another sweep, with another number of jobs"),
        ("games", "it belongs to another sweep, with other games, rules or params, or another numeration"),
    ];
    match faults.iter().find(|(field, _)| found[field] != header[field]) {
        Some((_, fault)) => Err(failure(path, fault).help("name another file; this one was left as it is")),
        None => Ok(()),
    }
}
