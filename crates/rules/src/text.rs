//! Bytes to text, for files as editors save them.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{Error, Result, limits};

/// Decodes UTF-8, UTF-16 or Latin-1. A byte-order mark overrules the guess.
pub fn decode(bytes: &[u8]) -> Result<String> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(Error::input(format!("the file is larger than the limit of {} MB", limits::FILE_BYTES >> 20)));
    }
    let guess = match bytes {
        [_, 0, ..] => UTF_16LE,
        [0, ..] => UTF_16BE,
        // One UTF-8 sign is enough, so that a Latin-1 comment does not spoil it.
        _ if bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) => UTF_8,
        _ => WINDOWS_1252,
    };
    let (text, ..) = guess.decode(bytes);
    if text.contains('\0') {
        return Err(Error::input("this is not a text file: it holds NUL bytes").help("save it as UTF-8"));
    }
    Ok(text.into_owned())
}

/// Decodes UTF-8, or what a byte-order mark names. With the text comes whether some bytes were malformed.
pub fn unmarked(bytes: &[u8]) -> (std::borrow::Cow<'_, str>, bool) {
    let (text, _, malformed) = UTF_8.decode(bytes);
    (text, malformed)
}

#[test]
fn latin_1_and_utf_8_signs_survive() {
    assert_eq!(decode(b"2\xa0\xd7 n # Mis\xe8re").unwrap(), "2\u{a0}× n # Misère");
    assert!(decode(b"k \xe2\x89\xa4 n # Mis\xe8re").unwrap().starts_with("k ≤ n # Mis"));
    assert_eq!(decode(b"\0n\x22\x64").unwrap(), "n≤");
}
