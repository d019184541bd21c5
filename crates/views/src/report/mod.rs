//! One HTML file about a game, which works offline: rules, theorem, claims, a map, and an opponent.

#[doc(hidden)]
pub mod cards;
mod data;
mod diagram;
mod dossier;
mod opening;
mod recheck;
mod rules;
mod script;
mod sections;

#[doc(hidden)]
pub use {crate::extras::proved_period, opening::opening, recheck::stem, rules::introduction};

use std::time::Duration;

use grundy::{Budget, Game, Goal, Kind, Playbook, ProveOptions, Result, Verdict};
use grundy_rules::ir::Node;

use crate::extras::optional;
use crate::plot::{PlotOptions, Show, plot};
use dossier::Dossier;

/// What to put in a report.
#[derive(Clone, Debug, Default)]
pub struct ReportOptions {
    /// What the theorem is to describe.
    pub goal: Goal,
}

/// The automata of a strategy are left out if they have more table entries than this.
const MOST_ENTRIES: usize = 1 << 20;

/// Proves what it can, checks the game's claims, and returns the page. Running out of time is no error: the page says
/// what is known. Without a time limit, it takes at most about a minute.
pub fn report(game: &Game, options: &ReportOptions, budget: &Budget) -> Result<String> {
    game.rules().require_tuples("a report")?;
    let mut binders = game.rules().trees().into_iter().flat_map(Node::walk).flat_map(Node::binders);
    if let Some(what) =
        game.rules().bare().irregularity().or(binders.any(|own| own.range.involves_lists()).then_some("`partitions`"))
    {
        return Err(grundy::Error::input(format!("the rules use {what}, which the page of a report cannot play")));
    }
    let total = budget.remaining().unwrap_or(Duration::from_secs(60));
    let budget = &budget.with_time(total);
    let part = |fraction: f64| budget.with_time(total.mul_f64(fraction));
    let dimension = game.coordinates().len();

    let kind = if game.rules().offers_grundy() { Kind::Grundy } else { Kind::Outcome };
    let side = [0, 119, 23, 15, 8, 5, 4].get(game.rules().heap_count()).copied().unwrap_or(1);
    let chart =
        [side, side / 4].into_iter().find_map(|side| optional(game.table(&[side], kind, &part(0.04))).transpose());
    let chart = chart.transpose()?;
    let is_plain = game.rules().endings.is_plain();
    let lengths =
        chart.as_ref().filter(|_| !is_plain).map(|own| optional(game.table(own.to(), Kind::Remoteness, &part(0.04))));
    let lengths = lengths.transpose()?.flatten();
    let picture = [0, 300, 120, 15].get(dimension).map(|&side| PlotOptions {
        to: vec![side],
        show: (dimension > 2).then_some(Show::Values(Kind::Outcome)),
        ..PlotOptions::default()
    });
    let figure = picture.map(|options| optional(plot(game, &options, &part(0.05)))).transpose()?.flatten();
    let opening = opening(game, &part(0.03))?.unwrap_or_default();

    let claims = game.claims();
    let mut wanted = ProveOptions::default();
    wanted.goal = options.goal;
    let proof = game.prove(&wanted, &part(if claims.is_empty() { 0.7 } else { 0.45 }))?;
    let playbook = is_plain.then(|| optional(proof.playbook(game, &part(0.1)))).transpose()?.flatten().flatten();
    let playbook = playbook.filter(|book| entries(book) <= MOST_ENTRIES);
    let period = proved_period(game, 5000, &part(0.05))?;

    let (mut checker, mut findings) = (game.checker(), Vec::new());
    for (index, claim) in claims.iter().enumerate() {
        let time = budget.remaining().unwrap_or_default() / (claims.len() - index) as u32;
        findings.push(checker.check(claim, None, &budget.with_time(time))?);
    }
    for erratum in game.errata() {
        // With other params, it may be no error.
        let finding = checker.check(&erratum, None, &budget.share(0.05))?;
        findings.extend((finding.verdict == Verdict::Refuted).then_some(finding));
    }
    let huge = opening::huge(game, &budget.share(0.01));
    Ok(sections::page(&Dossier { huge, game, proof, playbook, period, findings, chart, lengths, figure, opening }))
}

fn entries(book: &Playbook) -> usize {
    let relations = book.rules.iter().flat_map(|(own, wins)| [&own.legal, wins]).chain([&*book.answer]);
    relations.map(|relation| relation.diagram().0.len()).sum()
}
