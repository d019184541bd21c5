//! Chooses the engine for a question about a box: the sieve, the raster or the walk.

use std::cell::OnceCell;
use std::ops::Range;

use grundy_rules::bounds::{Bounds, is_total};
use grundy_rules::take_break::TakeBreak;
use grundy_rules::{Budget, Error, Game, Limit, Result};

use crate::batch::{LANES, Machine, Moves};
use crate::explain::Explanation;
use crate::grid::{Cells, Grid, volume, zeros};
use crate::play::Explorer;
use crate::shape::chart::Chart;
use crate::shortcut::Shortcut;
use crate::table::{Store, read, runs, unsigned};
use crate::{Kind, Points, Sink, Survey, Table, Tuning, drawn, one_heap, raster, sieve, walk};

/// Up to this many tuples, analysing the rules would cost more than it saves.
const SMALL: u128 = 128;
/// A table of more cells than this is not kept if it can be streamed, unless symmetry halves its cost.
const LARGE: u128 = 1 << 25;

/// A longer table would take hours, and fill a disk.
const LONGEST_STREAM: u128 = 100_000_000_000;

/// For each coordinate, an upper bound that `where` evidently implies.
pub fn caps(game: &Game) -> Vec<Option<u64>> {
    let bounds = Bounds::of_positions(game);
    (0..game.dimension()).map(|slot| bounds.get(slot).high?.to_u64().filter(|&high| high < 1 << 62)).collect()
}

impl Table {
    /// The table of the box `0..=to[i]`.
    pub fn build(game: &Game, to: &[u64], kind: Kind, budget: &Budget) -> Result<Table> {
        Request::new(game, to, Tuning::default(), budget)?.table(kind)
    }
}

/// A box of a game.
#[doc(hidden)]
pub struct Request<'a> {
    game: &'a Game,
    to: &'a [u64],
    /// The corner of the box, cut down to what `where` allows.
    last: Vec<i64>,
    tuning: Tuning,
    budget: &'a Budget,
    chart: OnceCell<Option<Chart>>,
}

impl<'a> Request<'a> {
    /// Fails unless `to` has a number for each coordinate.
    pub fn new(game: &'a Game, to: &'a [u64], tuning: Tuning, budget: &'a Budget) -> Result<Request<'a>> {
        game.require_tuples("a box")?;
        if to.len() != game.dimension() {
            return Err(Error::input(format!(
                "the box has {} sides, but a position has {}",
                to.len(),
                game.dimension()
            )));
        }
        let side = |(&to, cap): (&u64, Option<u64>)| to.min(cap.unwrap_or(u64::MAX)).min(1 << 62) as i64;
        Ok(Request {
            game,
            to,
            last: to.iter().zip(caps(game)).map(side).collect(),
            tuning,
            budget,
            chart: OnceCell::new(),
        })
    }

    fn chart(&self) -> Option<&Chart> {
        let analyses = !self.tuning.plain && (self.tuning.eager || volume(&self.last) > SMALL);
        self.chart.get_or_init(|| analyses.then(|| Chart::find(self.game, &self.last)).flatten()).as_ref()
    }

    fn one_heap(&self, kind: Kind) -> Option<TakeBreak> {
        one_heap::suits(self.game, kind).filter(|_| !self.tuning.plain && !self.tuning.eager)
    }

    fn has_shortcut(&self) -> bool {
        !self.tuning.eager && volume(&self.last) > SMALL && Shortcut::pays(self.game, &self.last)
    }

    fn sieve_plan(&self, value: u64) -> Result<Option<sieve::Plan<'_>>> {
        let Some(chart) = self.chart().filter(|_| !self.tuning.dense && !self.has_shortcut()) else { return Ok(None) };
        // Each level costs a visit to each row, and a visit costs as much as some cells of a dense table.
        let few = value == 0 || value < chart.last[chart.dimension() - 1] as u64 / 16;
        let plan = if few || self.tuning.eager { sieve::Plan::new(chart, self.budget)? } else { None };
        Ok(plan.filter(|plan| self.tuning.eager || plan.pays()))
    }

    fn raster_plan(&self, kind: Kind) -> Result<Option<raster::Plan<'_>>> {
        if self.one_heap(kind).is_some() || self.has_shortcut() {
            return Ok(None);
        }
        let chart = self.chart().filter(|_| !Explorer::needs_sums(self.game, kind, 1));
        let chart =
            chart.filter(|chart| volume(&chart.last) < 1 << 60 && (kind != Kind::Outcome || !self.game.splits()));
        chart.map(|chart| raster::Plan::new(chart, kind != Kind::Remoteness, self.budget)).transpose()
    }

    fn refuse(&self, kind: Kind) -> Result<()> {
        if kind == Kind::Grundy {
            self.game.require_grundy()?;
        }
        Ok(self.budget.spend(5000)?)
    }

    /// See [`Table::build`].
    pub fn table(&self, kind: Kind) -> Result<Table> {
        self.refuse(kind)?;
        if drawn::suits(self.game, kind) {
            let (grid, cells) = self.survey(kind == Kind::Remoteness)?.cells(kind, self.budget)?;
            return Ok(self.wrap(grid.strides, Store::Cells(cells)));
        }
        self.budget.fits(volume(&self.last) / if kind == Kind::Outcome { 4 } else { 1 })?;
        if let Some(cold) = self.sparse(kind)? {
            let grid = Grid::new(&self.last, self.budget)?;
            self.budget.fits((grid.size / 4 + 8 * cold.flat.len()) as u128)?;
            let mut bits: Vec<u8> = zeros(grid.size / 4 + 1, self.budget)?;
            self.outcomes(&cold, |first, values| {
                let start: usize = first.iter().zip(&grid.strides).map(|(&x, stride)| x as usize * stride).sum();
                for (index, value) in (start..).zip(values) {
                    bits[index / 4] |= (value.wrapping_add(1) as u8) << (index % 4 * 2);
                }
                Ok(())
            })?;
            return Ok(self.wrap(grid.strides, Store::Bits(bits)));
        }
        self.dense(kind, self.raster_plan(kind)?, None)
    }

    /// The box by retrograde analysis. With `exactly`, the lengths of play are sought too.
    pub fn survey(&self, exactly: bool) -> Result<Survey> {
        Survey::new(self.game, &self.last, exactly, self.budget)
    }

    fn wrap(&self, strides: Vec<usize>, store: Store) -> Table {
        Table { to: self.to.to_vec(), last: self.last.clone(), strides, store }
    }

    fn dense(&self, kind: Kind, plan: Option<raster::Plan>, early: Option<raster::Delivery>) -> Result<Table> {
        if let Some(rules) = self.one_heap(kind) {
            let cells = one_heap::table(rules, Grid::new(&self.last, self.budget)?.size, kind, self.budget)?;
            return Ok(self.wrap(vec![1], Store::Cells(cells)));
        }
        if let Some(plan) = plan {
            match raster::table(&plan, kind, self.tuning, self.budget, early) {
                Ok(Some((grid, cells))) => {
                    return Ok(self.wrap(plan.chart.own_strides(&grid.strides), Store::Cells(cells)));
                }
                // The box that play cannot leave may be far larger than what play reaches.
                Err(Error::Limit(Limit::Memory { .. })) if volume(&plan.chart.last) > 8 * volume(&self.last) => {}
                Err(error) => return Err(error),
                Ok(None) => {}
            }
        }
        let (grid, cells) = walk::table(self.game, &self.last, kind, self.budget)?;
        Ok(self.wrap(grid.strides, Store::Cells(cells)))
    }

    /// The P-positions, if sieving them is the way to a table of this kind.
    fn sparse(&self, kind: Kind) -> Result<Option<Points>> {
        let plan = if kind == Kind::Outcome { self.sieve_plan(0)? } else { None };
        // Where P-positions are dense, a list of them is far larger than a table.
        let fits = |plan: &sieve::Plan| plan.is_sparse() || self.budget.fits(8 * volume(&self.last)).is_ok();
        plan.filter(fits).map_or(Ok(None), |plan| self.sieve_by(plan, 0))
    }

    /// The positions of one Grundy value, if the sieve is the way to them.
    pub(crate) fn sieve(&self, value: u64) -> Result<Option<Points>> {
        self.sieve_plan(value)?.map_or(Ok(None), |plan| self.sieve_by(plan, value))
    }

    fn sieve_by(&self, mut plan: sieve::Plan, value: u64) -> Result<Option<Points>> {
        let Some((grid, mut cells)) = sieve::level(&mut plan, value, self.tuning, self.budget)? else {
            return Ok(None);
        };
        let (chart, permutations) = (plan.chart, std::mem::take(&mut plan.orbits.permutations));
        drop(plan);
        let (own, dimension) = (sieve::Numbering::new(&self.last, self.budget)?, self.last.len());
        self.budget.fits(8 * (cells.len() * (1 + permutations.len())) as u128 * (dimension as u128 + 2))?;
        let [mut tuple, mut image, mut position] = std::array::from_fn(|_| vec![0; dimension]);
        if !chart.is_plain() || !permutations.is_empty() || grid.last != own.last {
            let identity: Vec<usize> = (0..dimension).collect();
            for cell in std::mem::take(&mut cells) {
                grid.tuple(cell, &mut tuple);
                for permutation in permutations.iter().chain([&identity]) {
                    image.iter_mut().zip(permutation).for_each(|(image, &axis)| *image = tuple[axis]);
                    chart.unchart(&image, &mut position);
                    cells.extend(own.contains(&position).then(|| own.index(&position)));
                }
            }
            cells.sort_unstable();
            cells.dedup();
        }
        let mut flat = Vec::with_capacity(cells.len() * dimension);
        for cell in cells {
            own.tuple(cell, &mut position);
            flat.extend(position.iter().map(|&coordinate| coordinate as u64));
        }
        Ok(Some(Points { dimension, flat }))
    }

    /// Visits the runs of the table of outcomes, given the P-positions.
    fn outcomes(&self, cold: &Points, mut visit: impl FnMut(&[u64], &[u32]) -> Result<()>) -> Result<()> {
        let (mut machine, mut cold, inner) = (Machine::new(self.budget), cold.iter().peekable(), self.last.len() - 1);
        let mut tuple = vec![0; self.last.len()];
        runs(&self.last, 0..self.last[0] + 1, |first, values| {
            tuple.iter_mut().zip(first).for_each(|(own, &coordinate)| *own = coordinate as i64);
            machine.stand(&tuple);
            machine.spend(values.len())?;
            for (batch, start) in values.chunks_mut(LANES).zip((tuple[inner]..).step_by(LANES)) {
                let all = machine.count(inner, start, batch.len());
                let mut absent = all & !machine.select(&self.game.domain, all);
                if std::mem::take(&mut machine.fault) {
                    absent = 0;
                    for lane in 0..batch.len() {
                        let exact = tuple[..inner].iter().copied().chain([start + lane as i64]).map(Into::into);
                        absent |= u64::from(!self.game.is_position(&exact.collect::<Vec<_>>(), self.budget)?) << lane;
                    }
                }
                batch.fill(1);
                crate::batch::lanes_of(absent).for_each(|lane| batch[lane] = u32::MAX);
            }
            let end = first[inner] + values.len() as u64;
            while let Some(point) =
                cold.next_if(|point| point[..inner].iter().eq(&first[..inner]) && point[inner] < end)
            {
                values[(point[inner] - first[inner]) as usize] = 0;
            }
            visit(first, values)
        })
    }

    /// The positions at which `kind`, which is not remoteness, has a value. See [`crate::level`].
    pub fn points(&self, kind: Kind, value: u64) -> Result<Points> {
        self.refuse(kind)?;
        if self.game.is_retrograde() {
            return self.survey(false)?.cold(self.game);
        } else if let Some(points) = self.sieve(value)? {
            return Ok(points);
        }
        self.dense(kind, self.raster_plan(kind)?, None)?.points(value, self.budget)
    }

    /// Drops the plan's symmetry and returns its lookback, if the table is to be streamed.
    fn streams(&self, plan: &mut raster::Plan) -> Option<i64> {
        let cells = volume(&self.last);
        let large = self.tuning.eager
            || cells > LARGE && plan.orbits.pairs.is_empty()
            || self.budget.fits(cells.saturating_mul(3)).is_err();
        let lookback = plan.lookback().filter(|_| large && plan.chart.is_plain() && plan.chart.last == self.last)?;
        plan.orbits = Default::default();
        Some(lookback)
    }

    /// See [`crate::stream`].
    pub fn stream(&self, kind: Kind, sink: &mut impl Sink) -> Result<()> {
        self.refuse(kind)?;
        if volume(&self.last) > LONGEST_STREAM {
            return Err(Error::reach("the box has more than 10^11 tuples, which is the most that a table may have"));
        } else if drawn::suits(self.game, kind) {
            return self.table(kind)?.send(sink, self.budget);
        }
        if let Some(cold) = self.sparse(kind)? {
            sink.begin(&unsigned(&self.last), 1)?;
            return self.outcomes(&cold, |first, values| sink.run(first, values));
        }
        let mut plan = self.raster_plan(kind)?;
        let (lookback, mut sent) = (plan.as_mut().and_then(|plan| self.streams(plan)), 0);
        let bound = plan
            .as_ref()
            .filter(|_| lookback.is_some())
            .map(|plan| plan.highest(kind).min(u64::from(u32::MAX) - 1) as u32);
        let mut deliver = |grid: &Grid, cells: &Cells, slabs: Range<i64>| {
            if std::mem::replace(&mut sent, slabs.end) == 0 {
                sink.begin(&unsigned(&self.last), bound.unwrap_or(cells.highest()))?;
            }
            runs(&self.last, slabs, |first, values| {
                let index: usize = first.iter().zip(&grid.strides).map(|(&x, stride)| x as usize * stride).sum();
                read(cells, index - grid.origin, 1, values);
                self.budget.check()?;
                sink.run(first, values)
            })
        };
        if let Some((lookback, plan)) = lookback.zip(plan.as_ref()) {
            return raster::stream(plan, lookback, kind, self.tuning, self.budget, &mut deliver);
        }
        let is_direct = plan.as_ref().is_some_and(|plan| plan.chart.is_plain() && plan.chart.last == self.last);
        let overlaps = is_direct && (self.tuning.eager || volume(&self.last) > Table::SURVEYED as u128);
        self.dense(kind, plan, overlaps.then_some(&mut deliver as raster::Delivery))?.send_from(sent, sink, self.budget)
    }

    /// Whether play is known to stay in a box around this one.
    pub(crate) fn is_closed(&self) -> bool {
        self.chart().is_some()
    }

    /// The nanoseconds that the table, or for outcomes the list of P-positions, should roughly take.
    pub(crate) fn cost(&self, kind: Kind) -> Result<u128> {
        if kind == Kind::Outcome
            && let Some(plan) = self.sieve_plan(0)?
        {
            let last = &plan.chart.last;
            return Ok(volume(if plan.is_sparse() { &last[..last.len() - 1] } else { last }).saturating_mul(200));
        }
        Ok(self.chart().map_or(volume(&self.last).saturating_mul(300), |chart| volume(&chart.last).saturating_mul(50)))
    }

    /// See [`crate::explain`].
    pub fn explain(&self, kind: Kind) -> Result<Explanation> {
        self.refuse(kind)?;
        if drawn::suits(self.game, kind) {
            let (bare, notes) = (self.game.bare(), vec!["backwards from where play stops".to_owned()]);
            return Ok(Explanation::new(&bare, "retrograde", notes, vec!["each option".to_owned(); bare.rules.len()]));
        } else if kind == Kind::Outcome
            && let Some(plan) = self.sieve_plan(0)?
        {
            let classes = (plan.classes > 1).then(|| format!("rows in {} residue classes", plan.classes));
            let notes =
                crate::explain::notes(self.game, plan.chart, &plan.orbits, &self.last).into_iter().chain(classes);
            return Ok(Explanation::new(self.game, "sieve", notes.collect(), plan.methods));
        }
        if let Some(mut plan) = self.raster_plan(kind)? {
            let streamed = self.streams(&mut plan).map(|_| "streamed".to_owned());
            let mut notes = crate::explain::notes(self.game, plan.chart, &plan.orbits, &self.last);
            notes.extend(raster::notes(&plan, self.tuning, self.budget).into_iter().chain(streamed));
            return Ok(Explanation::new(self.game, "sweep", notes, plan.methods));
        }
        if let Some(rules) = self.one_heap(kind) {
            let methods = vec![one_heap::method(&rules).to_owned(); self.game.rules.len()];
            return Ok(Explanation::new(self.game, "one-heap", vec!["a take-and-break game".to_owned()], methods));
        }
        if let Some(what) = self.game.irregularity() {
            let methods = vec!["each option".to_owned(); self.game.rules.len()];
            return Ok(Explanation::new(self.game, "search", vec![format!("the rules use {what}")], methods));
        }
        let (engine, reason) = match () {
            () if Explorer::needs_sums(self.game, kind, 1) => ("search", "whole sums must be played out"),
            () if volume(&self.last) <= SMALL => ("walk", "the box is small"),
            () if self.has_shortcut() => ("walk", "a rule's options are taken as a set of values"),
            () if self.chart().is_some() => ("walk", "moves split"),
            () if !is_total(self.game) => ("walk", "a rule might be an error, such as a division by zero"),
            () => ("walk", "no order was found in which every move goes down within a box"),
        };
        let methods = self.game.rules.iter().map(|rule| Moves::of(rule).method().to_owned()).collect();
        Ok(Explanation::new(self.game, engine, vec![reason.to_owned()], methods))
    }
}
