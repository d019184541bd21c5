//! The answer of `period`.

use grundy::{Game, Pattern, Period, Statistics, Verdict};
use serde_json::{Value, json};

use crate::text::{STRONG, period_claim, title, verdict};

/// Values shown of a period.
const SHOWN: usize = 64;

/// For scripts.
pub fn json(game: &Game, found: &Period) -> Value {
    let records = &found.statistics;
    let rare = records.rare.as_ref().map(
        |rare| json!({"mask": rare.mask, "heap_parity": rare.heap_parity, "count": rare.count, "last": rare.last}),
    );
    json!({
        "verdict": found.verdict.to_string(),
        "preperiod": found.pattern.map(|pattern| pattern.preperiod),
        "period": found.pattern.map(|pattern| pattern.period),
        "saltus": found.pattern.map(|pattern| pattern.saltus),
        "tested_to": (found.verdict != Verdict::Proved).then_some(found.computed_to),
        "computed_to": found.computed_to,
        "reason": found.reason,
        "reading": game.reading(),
        "statistics": {
            "largest": records.largest,
            "largest_at": records.largest_at,
            "cold": records.cold,
            "last_cold": records.last_cold,
            "rare": rare,
        },
    })
}

/// For people.
pub fn text(game: &Game, found: &Period) -> String {
    let (verdict, title, to) = (verdict(found.verdict), title(game), found.computed_to);
    let mut lines = Vec::new();
    match found.pattern {
        None => lines.push(format!("{verdict}: {title} shows no period in the heaps up to {to}")),
        Some(pattern @ Pattern { preperiod, period, saltus }) => {
            let has = if found.verdict == Verdict::Proved { "has" } else { "seems to have" };
            let rise = if saltus > 0 { format!(" and saltus {saltus}") } else { String::new() };
            lines.push(format!("{verdict}: {title} {has} period {period}{rise} from heap {preperiod} on"));
            lines.push(format!("\n    {STRONG}{}{STRONG:#}\n", period_claim(game, pattern)));
            let values: Vec<String> = found.repeating.iter().take(SHOWN).map(u64::to_string).collect();
            let more = if period > values.len() as u64 { " …" } else { "" };
            lines.push(format!("The values from heap {preperiod}: {}{more}", values.join(" ")));
        }
    }
    lines.push(match found.verdict {
        Verdict::Proved => format!("This holds for every heap, by {}.", found.reason),
        _ => format!("Not proved: {}.", found.reason),
    });
    lines.push(records(&found.statistics, to));
    lines.join("\n")
}

fn records(records: &Statistics, to: u64) -> String {
    let counted = |count: u64, last: Option<u64>| {
        last.map_or("none".to_owned(), |last| format!("{count}, the last at heap {last}"))
    };
    let mut lines = vec![
        format!("Among the heaps up to {to}:"),
        format!("  largest value  {}, first at heap {}", records.largest, records.largest_at),
        format!("  P-positions    {}", counted(records.cold, records.last_cold)),
    ];
    if let Some(rare) = &records.rare {
        let parity = if rare.heap_parity.is_some() { ", with the heap's parity" } else { "" };
        lines.push(format!("  rare values    {} (mask {:#b}{parity})", counted(rare.count, rare.last), rare.mask));
    }
    lines.join("\n")
}
