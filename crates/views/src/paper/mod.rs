//! A short article about a game: rules, a table and a figure, the theorem, a strategy, and a proof.

mod markup;
mod pen;

mod latex;
mod markdown;

mod exhibits;
mod proof;
mod rules;
mod theorems;

use std::time::Duration;

use grundy::{Budget, Game, Goal, Outline, Proof, ProveOptions, Result, Verdict};

use markup::Markup;
use pen::Pen;

/// What to put in a paper.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PaperOptions {
    /// [`Goal::Grundy`] for a theorem on the whole Grundy function. Where moves split, that is tried first anyway.
    pub goal: Goal,
    /// Markdown instead of LaTeX.
    pub markdown: bool,
    /// The paper calls its certificate `STEM.cert`, and a Markdown paper its figure `STEM.svg`. By default, `paper`.
    pub stem: String,
}

/// A paper, and the files that it refers to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Paper {
    /// Whether it has a theorem. If not, it says what is known.
    pub verdict: Verdict,
    /// The article.
    pub text: String,
    /// The certificate of the theorem and of each step of its proof.
    pub certificate: Option<String>,
    /// The SVG of a Markdown paper's figure.
    pub figure: Option<String>,
}

/// Proves what it can, and writes it up. Running out of time is no error. Without a time limit, it takes at most about
/// two minutes.
pub fn paper(game: &Game, options: &PaperOptions, budget: &Budget) -> Result<Paper> {
    let total = budget.remaining().unwrap_or(Duration::from_secs(120));
    let budget = &budget.with_time(total);
    let part = |fraction: f64| budget.with_time(total.mul_f64(fraction));
    let prove = |goal, fraction| {
        let mut wanted = ProveOptions::default();
        (wanted.goal, wanted.strategy) = (goal, true);
        game.prove(&wanted, &part(fraction))
    };
    // Outcomes alone do not tell who wins a sum of parts.
    let needs_values = game.rules().splits() && game.rules().offers_grundy() && options.goal != Goal::Grundy;
    let by_values =
        needs_values.then(|| prove(Goal::Grundy, 0.25)).transpose()?.filter(|own| own.verdict == Verdict::Proved);
    let goal = if options.goal == Goal::Grundy { Goal::Grundy } else { Goal::Outcomes };
    let mut proof = by_values.map_or_else(|| prove(goal, if needs_values { 0.3 } else { 0.5 }), Ok)?;
    let exhibits = exhibits::gather(game, &part(0.05))?;
    let outline = game.outline(&mut proof, &part(0.15));
    game.recheck(&mut proof, budget)?;
    let outline: Outline = outline.filter(|_| proof.verdict == Verdict::Proved).unwrap_or_default();

    let stem = if options.stem.is_empty() { "paper" } else { &options.stem };
    let markup: &dyn Markup = if options.markdown { &markdown::Markdown { stem } } else { &latex::Latex };
    let pen = Pen::new(game, markup, format!("{stem}.cert"));
    Ok(Paper {
        verdict: proof.verdict,
        text: article(&pen, &proof, &outline, &exhibits),
        certificate: game.proof_certificate(&proof),
        figure: exhibits.figure.filter(|_| options.markdown).map(|figure| figure.svg()),
    })
}

fn article(pen: &Pen, proof: &Proof, outline: &Outline, exhibits: &exhibits::Exhibits) -> String {
    let (markup, is_proved) = (pen.markup, proof.verdict == Verdict::Proved);
    let (rules, shown) = (rules::section(pen), exhibits.section(pen, proof));
    let results = match is_proved {
        true => [
            markup.section("Results"),
            theorems::section(pen, proof, outline),
            markup.section("Proof"),
            proof::section(pen, proof, outline),
        ]
        .concat(),
        false => markup.section("What is known") + &theorems::known(pen, proof),
    };
    let body = [markup.section("The game"), rules, pen.notation(), shown, results].concat();
    let subject = if proof.goal == Goal::Grundy { "Grundy values" } else { "P-positions" };
    let has_strategy = matches!(proof.strategy, Some(Ok(_)));
    let summary = match (is_proved, has_strategy) {
        (true, true) => format!(
            "We determine the {subject} of an impartial game, and give a winning strategy. The proof is machine-checked."
        ),
        (true, false) => format!("We determine the {subject} of an impartial game. The proof is machine-checked."),
        (false, _) => format!("We tabulate an impartial game. No theorem on all its {subject} was proved."),
    };
    markup.document(&format!("The {subject} of {}", markup.text(&crate::words::title(pen.game))), &summary, &body)
}
