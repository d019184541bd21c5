//! The answer of `quotient`.

use grundy::{Game, Quotient};
use serde_json::{Value, json};

use crate::words::{STRONG, title, verdict};

const WIDTH: usize = 100;
/// So many relations, and elements of the P-portion, are shown.
const SHOWN: usize = 60;

/// For scripts.
pub fn json(found: &Quotient) -> Value {
    json!({
        "verdict": found.verdict.to_string(),
        "order": found.order,
        "p_portion": found.p_portion.len(),
        "period": found.period.map(|(_, period)| period),
        "preperiod": found.period.map(|(preperiod, _)| preperiod),
        "computed_to": found.heaps.len() - 1,
        "generators": found.generators.iter().map(|(name, heap)| (name, json!(heap))).collect::<Value>(),
        "relations": found.relations,
        "p_elements": found.p_portion,
        "heaps": found.heaps,
        "reason": found.limit.as_ref().map(ToString::to_string),
    })
}

/// The first items after a heading, in lines that fit.
fn listed(heading: &str, items: &[String]) -> String {
    let more = (items.len() > SHOWN).then(|| format!("and {} more (the JSON has all)", items.len() - SHOWN));
    let mut lines = vec![String::new()];
    for item in items.iter().take(SHOWN).chain(&more) {
        match lines.last_mut() {
            Some(line) if line.is_empty() || line.len() + item.len() < WIDTH - 16 => *line += &format!("{item}, "),
            _ => lines.push(format!("{item}, ")),
        }
    }
    let lines = Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n              ");
    format!("  {heading:12}{}", if items.is_empty() { "none" } else { lines.trim_end_matches(',') })
}

/// The elements of the heaps, in rows that show the period.
fn pretensions(found: &Quotient) -> Vec<String> {
    let (preperiod, period) =
        found.period.map_or((found.heaps.len(), 0), |(from, period)| (from as usize, period as usize));
    let heaps = &found.heaps[..preperiod + period];
    let cell = heaps.iter().map(String::len).fold(3, usize::max) + 1;
    let count = [period, 10, 5].into_iter().find(|count| (2..=(WIDTH - 10) / cell).contains(count)).unwrap_or(2);
    let row = |head: String, cells: &[String]| {
        format!("  {head:>4} |{}", cells.iter().map(|own| format!("{own:>cell$}")).collect::<String>())
    };
    let head = row("heap".to_owned(), &Vec::from_iter((0..count.min(heaps.len())).map(|step| format!("+{step}"))));
    [head]
        .into_iter()
        .chain(heaps.chunks(count).enumerate().map(|(at, own)| row((at * count).to_string(), own)))
        .collect()
}

/// For people.
pub fn text(game: &Game, found: &Quotient) -> String {
    let scope = if found.period.is_some() {
        String::new()
    } else {
        format!(", for the heaps up to {},", found.heaps.len() - 1)
    };
    let (order, lost) = (found.order, found.p_portion.len());
    let generators = Vec::from_iter(found.generators.iter().map(|(name, heap)| format!("{name} = heap {heap}")));
    let mut lines = vec![
        format!(
            "{}: the misère quotient of {}{scope} has {STRONG}order {order}{STRONG:#}, and a P-portion of size {lost}\n",
            verdict(found.verdict),
            title(game)
        ),
        listed("generators", &generators),
        listed("relations", &found.relations),
        listed("P-portion", &found.p_portion),
        "\nA sum is lost for the player to move just if the product of its heaps is in the P-portion:\n".to_owned(),
    ];
    lines.extend(pretensions(found));
    lines.push(match (found.period, &found.limit) {
        (Some((from, period)), _) => {
            format!("\nThis has period {period} from heap {from} on, so it holds for every sum of heaps.")
        }
        (None, None) => "\nThis holds for every sum of these heaps. No period is proved yet.".to_owned(),
        (None, Some(limit)) => format!("\nThis holds for every sum of these heaps. At the next, {limit}."),
    });
    lines.join("\n")
}
