//! The names of numerations.

use std::fmt;

use super::Numeration;

/// The name that [`Numeration::from_str`](std::str::FromStr) reads.
impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |values: &[i64]| values.iter().map(i64::to_string).collect::<Vec<_>>().join(",");
        let radicand = self.irrational().map(|[a, t, s]| square_free((t * t + 4 * a * s) as u64));
        match (&self.recurrence[..], &self.initial[..], radicand) {
            ([radix], _, _) => write!(f, "base {radix}"),
            ([1, 1], [1, 2], _) => write!(f, "zeckendorf"),
            ([1, 1, 1], [1, 2, 4], _) => write!(f, "tribonacci"),
            (_, _, Some(radicand)) if Numeration::ostrowski(radicand).as_ref() == Some(self) => {
                write!(f, "ostrowski sqrt({radicand})")
            }
            ([], ..) => write!(f, "continued fraction {}", list(self.quotients())),
            (recurrence, initial, _) => write!(f, "recurrence {} from {}", list(recurrence), list(initial)),
        }
    }
}

fn square_free(n: u64) -> u64 {
    (1..=n.isqrt()).rev().find(|root| n.is_multiple_of(root * root)).map_or(n, |root| n / (root * root))
}

impl std::str::FromStr for Numeration {
    type Err = String;

    fn from_str(text: &str) -> Result<Numeration, String> {
        let lower = text.trim().to_lowercase();
        let word = lower.trim_end_matches(|c: char| !c.is_alphabetic());
        let numbers = |text: &str| -> Option<Vec<i64>> {
            let runs = text.split(|c: char| !c.is_ascii_digit() && c != '-').filter(|run| !matches!(*run, "" | "-"));
            runs.map(|run| run.parse().ok()).collect()
        };
        let single = numbers(&lower.replace('-', " ")).and_then(|all| <[i64; 1]>::try_from(all).ok()).map(|[one]| one);
        let too_many_digits = || format!("the numeration `{text}` needs more than the limit of 250 digits");
        let parsed = match (word, single) {
            ("zeckendorf" | "fibonacci" | "fib", None) => Numeration::ostrowski(5),
            ("tribonacci", None) => Numeration::new(&[1, 1, 1], &[1, 2, 4]),
            ("binary", None) => Numeration::base(2),
            ("pell", None) => Numeration::ostrowski(2),
            ("" | "base", Some(251..)) => return Err(too_many_digits()),
            ("" | "base", Some(radix)) => Numeration::base(radix),
            ("ostrowski" | "ostrowski sqrt" | "ostrowski:sqrt" | "sqrt", Some(n @ 2..=1_000_000)) => {
                let radicand = square_free(n as u64);
                (radicand > 1).then(|| Numeration::ostrowski(radicand).ok_or_else(too_many_digits)).transpose()?
            }
            ("continued fraction", _) => numbers(&lower).and_then(|period| Numeration::continued_fraction(&period)),
            _ => (lower.strip_prefix("recurrence").and_then(|rest| rest.split_once("from")))
                .and_then(|(recurrence, initial)| Numeration::new(&numbers(recurrence)?, &numbers(initial)?)),
        };
        parsed.ok_or_else(|| {
            format!(
                "`{text}` is no numeration that can be used; try `base 3`, `zeckendorf`, `tribonacci`, \
                 `ostrowski sqrt(2)` or `recurrence 3,2 from 1,4`"
            )
        })
    }
}
