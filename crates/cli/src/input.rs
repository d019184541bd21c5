//! Standard input as lines of text, however the file was saved.

use std::io::{BufRead, StdinLock};

use encoding_rs::{Decoder, UTF_8};
use grundy::{Error, Result};
use grundy_rules::limits::LINE_BYTES;

/// Any of these would otherwise be taken for a space, and join two positions into a sum.
const LINE_ENDS: [char; 7] = ['\n', '\r', '\x0b', '\x0c', '\u{85}', '\u{2028}', '\u{2029}'];

/// A spreadsheet writes these in place of a number, and they must not pass for comments.
const BAD_CELLS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

/// Gives each line as soon as it has come, so that a person or a program can wait for the answer.
pub struct Lines {
    input: StdinLock<'static>,
    /// `None` after the end of the input.
    decoder: Option<Decoder>,
    text: String,
    at: usize,
    after_return: bool,
    /// The number of the latest line, from 1.
    pub number: u64,
}

impl Lines {
    /// Reads UTF-8, or what a byte-order mark names.
    pub fn of_stdin() -> Lines {
        let (input, decoder) = (std::io::stdin().lock(), Some(UTF_8.new_decoder()));
        Lines { input, decoder, text: String::new(), at: 0, after_return: false, number: 0 }
    }

    /// The next line, without its comment.
    pub fn read(&mut self) -> Result<Option<String>> {
        let Some(mut line) = self.whole_line()? else { return Ok(None) };
        let is_comment = |at: &usize| !BAD_CELLS.iter().any(|cell| line[*at..].starts_with(cell));
        line.truncate(line.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(line.len()));
        // Files that were joined have a byte-order mark each.
        Ok(Some(line.trim_start_matches('\u{feff}').to_owned()))
    }

    fn whole_line(&mut self) -> Result<Option<String>> {
        let mut line = String::new();
        self.number += 1;
        loop {
            if self.at < self.text.len() && std::mem::take(&mut self.after_return) {
                self.at += usize::from(self.text[self.at..].starts_with('\n'));
            }
            let rest = &self.text[self.at..];
            let end = rest.match_indices(LINE_ENDS).next();
            line += &rest[..end.map_or(rest.len(), |(at, _)| at)];
            if line.len() > LINE_BYTES {
                let (number, most) = (self.number, LINE_BYTES >> 20);
                return Err(Error::input(format!("line {number} is longer than the limit of {most} MB")));
            } else if let Some((at, sign)) = end {
                (self.at, self.after_return) = (self.at + at + sign.len(), sign == "\r");
                return Ok(Some(line));
            } else if !self.refill()? {
                return Ok(Some(line).filter(|line| !line.is_empty()));
            }
        }
    }

    fn refill(&mut self) -> Result<bool> {
        self.text.clear();
        self.at = 0;
        let Some(decoder) = &mut self.decoder else { return Ok(false) };
        let bytes =
            self.input.fill_buf().map_err(|error| Error::input(format!("cannot read standard input: {error}")))?;
        self.text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let (_, taken, _) = decoder.decode_to_string(bytes, &mut self.text, bytes.is_empty());
        if bytes.is_empty() {
            self.decoder = None;
        }
        self.input.consume(taken);
        Ok(true)
    }
}
