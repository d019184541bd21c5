//! Readers of the values that flags take.

use std::time::Duration;

pub fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, as in k=3")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let value = text.strip_suffix('s').unwrap_or(text).parse::<f64>().ok().filter(|&value| value > 0.0);
    Ok(Duration::from_secs_f64(value.ok_or("expected a positive number of seconds")?.min(1e10)))
}

/// A size of at least 1024 bytes. Every unit is binary, whether it is written `4G`, `4GB` or `4GiB`.
pub fn size(text: &str) -> Result<u64, String> {
    let upper = text.trim().to_uppercase();
    let (number, unit) = upper.split_at(upper.trim_end_matches(char::is_alphabetic).len());
    let unit = match unit.trim_end_matches(['B', 'I']) {
        "" => "B".to_owned(),
        prefix => format!("{prefix}iB"),
    };
    let size = number.trim().parse::<f64>().ok().and_then(|number| format!("{number} {unit}").parse().ok());
    match size {
        Some(bytesize::ByteSize(size @ 1024..)) => Ok(size),
        _ => Err("expected a size with its unit, such as 500M or 4G".to_owned()),
    }
}

/// A natural number of any size, such as `10^100`.
pub fn number(text: &str) -> Result<grundy::Int, String> {
    // A lone number cannot be a sum of heaps, so brackets are added to make `+` arithmetic, as in `1000000000+7`.
    grundy_rules::parse_number("number", &format!("({text})")).map_err(|error| match error {
        grundy::Error::Input(diagnostic) => diagnostic.message().to_owned(),
        other => other.to_string(),
    })
}

/// A bound such as `--to 10^6`, which must fit a machine word.
pub fn bound(text: &str) -> Result<u64, String> {
    number(text)?.to_u64().filter(|&bound| bound < 1 << 62).ok_or_else(|| "the bound must be below 2^62".to_owned())
}

#[test]
fn sizes_are_binary_however_they_are_spelt() {
    for text in ["1.5G", "1536m", " 1.5 GiB ", "1.5gb", "1.5Gi", "+15e-1G", "1610612736", "1610612736B"] {
        assert_eq!(size(text), Ok(3 << 29), "{text}");
    }
    for text in ["", "G", "1023", "-1G", "4X", "plenty"] {
        assert!(size(text).is_err(), "{text}");
    }
}
