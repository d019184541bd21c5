//! The files to download.

use grundy::{Budget, Error, Export, Game, Goal, Kind, Proof, Result, Verdict};
use grundy_views::export::Format;
use grundy_views::paper::{PaperOptions, paper};
use grundy_views::report;
use grundy_views::table::TableWriter;
use serde_json::{Value, json};

use crate::request::FileKind;

/// A file is held in memory, where the command streams it.
const MOST_ROWS: u64 = 1 << 22;
/// The heaps in a table of lists.
const HEAPS: u64 = 3;

/// A list of files, each with its `name` and `text`. The table is of the game, and the rest are about the subject.
pub fn write(
    kind: FileKind,
    (game, subject, goal): (&Game, &Game, Goal),
    to: &str,
    proof: impl FnOnce() -> Result<Proof>,
    budget: &Budget,
) -> Result<Value> {
    let stem = report::stem(subject);
    let file = |ending: &str, text: String| json!({"name": format!("{stem}{ending}"), "text": text});
    let proved = || {
        Some(proof()?)
            .filter(|own| own.verdict == Verdict::Proved)
            .ok_or(Error::reach("nothing was proved, so there is no such file"))
    };
    Ok(match kind {
        FileKind::Certificate => {
            subject.proof_certificate(&proved()?).into_iter().map(|text| file(".cert", text)).collect()
        }
        FileKind::Lean => subject
            .export(&proved()?, Export::Lean, &stem, budget)?
            .into_iter()
            .map(|own| file(".lean", own.text))
            .collect(),
        FileKind::Paper => {
            let mut options = PaperOptions::default();
            (options.goal, options.stem) = (goal, format!("{stem}-paper"));
            let paper = paper(subject, &options, budget)?;
            [file("-paper.tex", paper.text)]
                .into_iter()
                .chain(paper.certificate.map(|text| file("-paper.cert", text)))
                .collect()
        }
        FileKind::Table => json!([file(".csv", table(game, to, budget)?)]),
    })
}

fn table(game: &Game, to: &str, budget: &Budget) -> Result<String> {
    let to = grundy_rules::parse_number("the bound", to)?;
    let columns = game.coordinates().len() as u32 + if game.list_name().is_some() { HEAPS as u32 } else { 0 };
    let is_small =
        |to: &u64| to.checked_add(1).and_then(|side| side.checked_pow(columns)).is_some_and(|rows| rows <= MOST_ROWS);
    let Some(to) = to.to_u64().filter(is_small) else {
        return Err(Error::input(format!("a table here has from 1 to {MOST_ROWS} rows"))
            .help("`grundy table` writes larger ones"));
    };
    let (mut out, kind) = (Vec::new(), if game.rules().offers_grundy() { Kind::Grundy } else { Kind::Outcome });
    let written = if game.list_name().is_some() {
        grundy_views::lists::write_table(&mut out, Format::Csv, game, (HEAPS, &[to]), Some(kind), budget)
    } else {
        let corner = game.corner(&[to])?;
        let mut writer = TableWriter::new(&mut out, Format::Csv, game.coordinates(), &corner, kind);
        let computed = game.stream_table(&corner, kind, budget, &mut writer);
        writer.finish(computed)
    };
    written.map_err(|error| Error::reach(error.to_string()))??;
    Ok(String::from_utf8_lossy(&out).into_owned())
}
