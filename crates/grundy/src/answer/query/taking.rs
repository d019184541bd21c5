//! Taking a census: by a period, by a theorem or from a table, whichever serves.

use std::ops::ControlFlow;

use grundy_heaps::{Pattern, ProvedPeriod, Sequence};
use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Cond, Measure, Node, Term};
use grundy_rules::{Budget, Error, Int, Limit, Remedy, Result};
use grundy_tables::{Kind, Sink};

use super::by_automaton::Solutions;
use super::census::Census;
use super::problem::{Basis, Problem, corner};
use super::{by_law, by_table};
use crate::search::Study;
use crate::{Game, tuning};

impl Census {
    /// Of the positions that meet a condition on the coordinates, which must bound them.
    pub fn take(game: &Game, formula: &Cond, assumes_guess: bool, budget: &Budget) -> Result<(Census, Basis)> {
        let (rules, mut census) = (game.rules(), Census::default());
        let query = grundy_rules::Query {
            variables: rules.coordinates.iter().cloned().zip(0..).collect(),
            positional: true,
            formula: formula.clone(),
            term: Some(Term::Measure(Measure::Grundy, (0..rules.dimension()).map(Term::Var).collect())),
        };
        let problem = Problem { is_grouped: true, ..Problem::of(rules, query) };
        let unbounded = || Error::input("the heaps need a bound").advise(Remedy::Bound);
        let highs = problem.highs().into_iter().collect::<Option<Vec<Int>>>().ok_or_else(unbounded)?;
        let (mut study, lows, cells) =
            (Study::of(game, budget), corner(formula, highs.len()), problem.cells().unwrap_or(0));
        if cells > tuning::SMALL_POSITION {
            if let Some(lows) = &lows
                && let Some(basis) = census.by_sequence(&mut study, &lows[0], &highs[0], budget)?
            {
                return Ok((census, basis));
            }
            if let Some(range) = by_law::range(&study, formula, highs.first())
                && let Some(found) = by_law::census(&mut study, &range, assumes_guess, budget)?
            {
                return Ok(found);
            }
            let table = u64::try_from(cells).unwrap_or(u64::MAX).saturating_mul(tuning::CELL);
            let own = budget.share(0.3).with_work(table.clamp(tuning::GLANCE, 20 * tuning::FIRST_PROOF));
            let founded = if study.searcher.heap.is_some() { None } else { study.well_founded(None, &own)?.err() };
            let solutions =
                founded.map_or_else(|| Solutions::new(&mut study, &problem, &own), |cause| Ok(Err(cause.into())))?;
            let why = match solutions {
                Ok(solutions) if census.by_automaton(&solutions, &problem, budget)? => {
                    return Ok((census, Basis::Theorem));
                }
                Ok(_) => "the values are too many to count one by one".to_owned(),
                Err(setback) => setback.to_string(),
            };
            if cells > tuning::HOPELESS_TABLE {
                let error =
                    Error::reach(format!("the positions are too many for a table, and no theorem counts them: {why}"));
                let has_guess = !assumes_guess && study.assumed(crate::Goal::Grundy, budget).is_some();
                return Err(if has_guess { error.advise(Remedy::AssumeGuess) } else { error });
            }
        }
        if Node::Cond(formula).asks_game() {
            let mut added = Ok(());
            by_table::each(&mut study, &problem, budget, &mut |_, value| {
                added = census.add(value, &Int::ONE, budget);
                if added.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            return added.map(|()| (census, Basis::Table));
        }
        let to: Vec<u64> = highs.iter().map(|high| high.to_u64().unwrap_or(u64::MAX).min(1 << 62)).collect();
        let takes_all = lows.is_some_and(|lows| lows.iter().all(Int::is_zero)) && problem.denial.suspects.is_some();
        let mut counter = Counter { filter: Some(formula).filter(|_| !takes_all), counts: Vec::new(), budget };
        game.stream_table(&to, Kind::Grundy, budget, &mut counter)?;
        Ok((Census { counts: counter.counts.into_iter().map(Int::from).collect(), ..census }, Basis::Table))
    }

    /// Says whether it could be done.
    fn by_automaton(&mut self, solutions: &Solutions, problem: &Problem, budget: &Budget) -> Result<bool> {
        self.tree = solutions.spread(budget)?;
        let groups = if self.tree.is_some() { Some(Vec::new()) } else { solutions.groups(problem, budget)? };
        for group in groups.iter().flatten() {
            self.add(&group.value, &group.count.clone().unwrap_or_default(), budget)?;
        }
        Ok(groups.is_some())
    }

    /// Counts the heaps from `low` to `high` of a take-and-break game, whose sequence grows until it reaches them or
    /// proves a period. `None` if the game is of another kind, or other methods should have their turn.
    fn by_sequence(&mut self, study: &mut Study, low: &Int, high: &Int, budget: &Budget) -> Result<Option<Basis>> {
        let splits = study.game.splits();
        let Some(heap) = &mut study.searcher.heap else { return Ok(None) };
        let len = high.to_u64().map_or(Sequence::LONGEST, |high| high.min(Sequence::LONGEST as u64 - 1) as usize + 1);
        match heap.advance(len, &if splits { budget.clone() } else { budget.share(0.2) }) {
            Err(Error::Limit(limit)) if limit != Limit::Cancelled && !splits => return Ok(None),
            other => other?,
        }
        let low = low.clone().max(heap.sequence().rules().least.into());
        if let Some(proved) = heap.proved() {
            return self.by_period(proved, &low, high, budget).map(|()| Some(Basis::Theorem));
        } else if *high >= len.into() {
            return Ok(None);
        }
        let skipped = low.to_u64().map_or(len, |low| low as usize);
        let mut values = heap.sequence().values().iter().take(len).skip(skipped);
        values.try_for_each(|value| self.add(&value.into(), &Int::ONE, budget)).map(|()| Some(Basis::Table))
    }

    fn by_period(&mut self, proved: &ProvedPeriod, low: &Int, high: &Int, budget: &Budget) -> Result<()> {
        let Pattern { preperiod, period, saltus } = proved.pattern();
        let turns = |heap: Int| heap.div_mod(&period.into()).unwrap_or_default().0;
        self.step = saltus;
        for (heap, value) in (0..).zip(proved.values().iter().map(Int::from)) {
            // The heap stands for those so many periods on as lie within the bounds.
            let first = (-&turns(&Int::from(heap) - low)).max(Int::ZERO);
            let last = turns(high - &heap.into());
            let last = if heap < preperiod { last.min(Int::ZERO) } else { last };
            if first > last {
                continue;
            } else if saltus == 0 || heap < preperiod {
                self.add(&value, &(last - first + Int::ONE), budget)?;
            } else {
                self.runs.push((&value + &(first * saltus.into()), value + last * saltus.into()));
            }
        }
        Ok(())
    }
}

/// Counts the values of a table.
struct Counter<'a> {
    filter: Option<&'a Cond>,
    counts: Vec<u64>,
    budget: &'a Budget,
}

impl Sink for Counter<'_> {
    fn begin(&mut self, _: &[u64], _: u32) -> Result<()> {
        Ok(())
    }

    fn run(&mut self, first: &[u64], values: &[u32]) -> Result<()> {
        let tuple: Vec<Int> = first.iter().map(|&coordinate| coordinate.into()).collect();
        let (mut evaluator, inner) = (Evaluator::new(&tuple, self.budget), first.len() - 1);
        for (coordinate, &value) in (first[inner]..).zip(values).filter(|own| *own.1 != Self::NO_POSITION) {
            if let Some(filter) = self.filter {
                evaluator.set(inner, coordinate.into());
                let place =
                    |evaluator: &Evaluator| format!("(at {})", grundy_rules::show_position(&evaluator.env[..=inner]));
                if !evaluator.holds(filter).map_err(|error| error.context(&place(&evaluator)))? {
                    continue;
                }
            }
            if value as usize >= self.counts.len() {
                self.budget.fits(u128::from(value) * 64)?;
                self.counts.resize(value as usize + 1, 0);
            }
            self.counts[value as usize] += 1;
        }
        Ok(())
    }
}
