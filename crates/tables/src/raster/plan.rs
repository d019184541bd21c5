//! Which method each rule gets in a raster, and what the methods together allow.

use grundy_rules::ir::Cond;
use grundy_rules::linear::terms::Linear;
use grundy_rules::{Budget, Result};

use super::nest::{Line, Sources};
use crate::Kind;
use crate::batch::{Machine, Moves};
use crate::grid::volume;
use crate::shape::chart::{Chart, Orbits};
use crate::shape::stencil::Stencil;

/// A rule with more single options than this is better off as a stencil.
const MOST_POINTS: usize = 12;

/// How to fill the table of a chart.
pub struct Plan<'a> {
    pub chart: &'a Chart,
    pub sources: Sources,
    pub stencil: Stencil,
    /// Only the first tuple of each orbit is computed.
    pub orbits: Orbits,
    /// Inequalities that every position meets, beyond which a raster that keeps its whole table need not go.
    pub walls: Vec<Linear>,
    /// Whether no move or line raises a coordinate, so that tiles can be filled on a wavefront.
    pub monotone: bool,
    /// For each rule.
    pub methods: Vec<String>,
}

impl<'a> Plan<'a> {
    /// `stencils` says whether that method may be used.
    pub fn new(chart: &'a Chart, stencils: bool, budget: &Budget) -> Result<Plan<'a>> {
        let (mut sources, mut stencil, mut methods) = (Sources::default(), Stencil::default(), Vec::new());
        let mut monotone = true;
        for (rule, families) in chart.rules.iter().zip(&chart.families) {
            budget.spend(40_000 * (1 + families.len() as u64))?;
            let mut own = Sources::default();
            let apart = rule.parts.len() == 1 && families.iter().all(|family| own.add(family, chart).is_some());
            let nested = apart && own.batches.is_empty() && own.points.len() <= MOST_POINTS;
            if !nested && stencils && stencil.add(rule, &chart.last, budget)? {
                methods.push("fixed offsets, a block of positions at a time".to_owned());
                continue;
            }
            if !nested && (!apart || own.lines.is_empty()) {
                own = Sources { batches: vec![Moves::of(rule)], ..Sources::default() };
            }
            monotone &= families.iter().all(|family| {
                let mut ungated = family.clone();
                ungated.take_gate();
                chart.only_lowers(if own.lines.is_empty() { family } else { &ungated })
            });
            methods.push(describe(&own, chart));
            sources.append(own);
        }
        let lines = sources.all_lines();
        monotone &= lines.iter().all(|line| line.direction.iter().all(|&step| step >= 0));
        // A line that enters the first tuples from outside starts with a listing of all its options, which is cheap
        // only for a family with one variable.
        let shallow = lines.iter().all(|line| line.entering.lines.is_empty() && line.entering.batches.is_empty());
        let orbits = Orbits::new(if shallow { &chart.groups } else { &[] }, chart.dimension());
        let mut walls = chart.positions();
        walls.retain(|wall| shallow && wall.terms.len() > 1 && wall.opaque().next().is_none());
        Ok(Plan { chart, sources, stencil, orbits, walls, monotone, methods })
    }

    /// Charges the whole raster in advance, from a sample of its tuples. What the threads really do cannot be counted,
    /// since it depends on how far each has got when a value overflows the cells.
    pub fn charge(&self, budget: &Budget) -> Result<()> {
        let (chart, lines) = (self.chart, self.sources.all_lines());
        let cells = volume(&chart.last) / (1 + self.orbits.permutations.len() as u128);
        let (samples, meter) = ((cells / 256).clamp(1, 32), budget.with_work(u64::MAX));
        let (mut machine, mut rng) = (Machine::new(&meter), fastrand::Rng::with_seed(0));
        for _ in 0..samples {
            machine.stand(&chart.last.iter().map(|&last| rng.i64(0..=last)).collect::<Vec<_>>());
            if machine.holds(&chart.domain) && !machine.holds(&chart.end) {
                for moves in lines.iter().flat_map(|line| &line.entering.batches).chain(&self.sources.batches) {
                    moves.each(&mut machine, &mut |_, _| true)?;
                }
            }
        }
        machine.settle()?;
        let line = |line: &&Line| if line.leaving.is_empty() && line.entering.lines.is_empty() { 3 } else { 20 };
        let fixed =
            3 + lines.iter().map(line).sum::<usize>() + self.sources.points.len() + self.stencil.offsets.len() / 4;
        let steps = cells.saturating_mul(2 * fixed as u128 + u128::from(meter.spent()) / samples);
        Ok(budget.spend(steps.try_into().unwrap_or(u64::MAX))?)
    }

    /// How far back on the first axis the raster reads the table, if that is bounded.
    pub fn lookback(&self) -> Option<i64> {
        let lines = self.sources.all_lines();
        let listed = |line: &&Line| !line.starts_empty || !line.entering.batches.is_empty();
        if !self.monotone || !self.sources.batches.is_empty() || lines.iter().any(listed) {
            return None;
        }
        let points = lines.iter().flat_map(|line| line.entering.points.iter().chain(&line.leaving));
        let mut falls =
            points.chain(&self.sources.points).map(|point| Linear::variable(0).minus(&Linear::of(&point.target[0])));
        let farthest = self.stencil.offsets.last().map_or(0, |offset| offset[0]);
        falls.try_fold(farthest, |farthest, fall| Some(farthest.max(fall.as_number()?)))
    }

    /// Whether [`Plan::highest`] holds, as it does of a game with a [`Plan::lookback`].
    pub fn is_bounded(&self) -> bool {
        self.monotone && self.chart.rules.iter().all(|rule| rule.parts.len() <= 1)
    }

    /// A bound on the values: none exceeds the length of play, and no Grundy
    /// value the number of options.
    pub fn highest(&self, kind: Kind) -> u64 {
        let length = self.chart.last.iter().sum::<i64>() as u64 + u64::from(self.chart.misere);
        let options = (self.sources.points.len() + self.stencil.offsets.len()).max(1) as u64;
        match kind {
            Kind::Outcome => 1,
            Kind::Grundy if self.sources.lines.is_empty() && self.sources.batches.is_empty() => length.min(options),
            _ => length,
        }
    }
}

fn describe(sources: &Sources, chart: &Chart) -> String {
    let line = |line: &Line| {
        let mut step = vec![0; chart.dimension()];
        chart.unchart(&line.direction, &mut step);
        let step: Vec<String> = step.iter().map(i64::to_string).collect();
        let kind = if line.leaving.is_empty() { "running set" } else { "sliding window" };
        let fed = !line.entering.lines.is_empty() || !line.entering.batches.is_empty();
        let feeders = if fed { format!(", fed by [{}]", describe(&line.entering, chart)) } else { String::new() };
        let gated = if line.gate == Cond::Const(true) { "" } else { " where the guard holds" };
        format!("{kind} along ({}){gated}{feeders}", step.join(","))
    };
    let mut words: Vec<String> = sources.lines.iter().map(line).collect();
    words.extend(sources.batches.iter().map(|moves| moves.method().to_owned()));
    words.extend(sources.points.first().map(|_| "single options".to_owned()));
    crate::explain::list(words)
}
