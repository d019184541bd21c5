//! Learn an automaton from each table, in several numerations that race, and try to prove it.
//!
//! This finds every regular answer in the end, but needs larger tables than a formula. A wrong guess can cost far more
//! to refute than a right one to prove, so attempts have a limit on their nodes, which grows while the guess stays.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use grundy_automata::{Limits, Numeration, learn};
use grundy_rules::{Budget, Result};

use crate::guess;
use crate::logic::{Candidate, SMALL_VALUES, with_arithmetic};
use crate::search::describe::describe;
use crate::search::method::{ProofMethod, Round, Shared, Task, Turn};
use crate::table::Sample;
use crate::theorem::Theorem;
use crate::tuning;

struct ByAutomaton<'a> {
    task: &'a Task<'a>,
    lanes: Vec<Lane>,
    /// The side of the last table.
    side: u64,
}

/// One numeration's part in the race.
struct Lane {
    numeration: Numeration,
    /// The length last learnt from.
    length: usize,
    /// The last guess, unless there was none.
    guess: Option<Candidate>,
    /// The nodes for its next attempt; 0 once it is refuted.
    nodes: usize,
    states: usize,
    /// Whether the guess is small for its sample, or has come up twice.
    is_likely: bool,
    /// How many different guesses have outgrown their limit.
    strikes: usize,
    /// The work of its attempts.
    spent: u64,
}

pub fn start<'a>(task: &'a Task<'a>) -> Option<Box<dyn ProofMethod + 'a>> {
    task.founded?;
    Some(Box::new(ByAutomaton { task, lanes: Vec::new(), side: 0 }))
}

impl ProofMethod for ByAutomaton<'_> {
    fn turn(&mut self, round: Round, shared: &mut Shared, budget: &Budget) -> Result<Turn> {
        let (task, spent) = (self.task, budget.spent());
        let found = match round {
            Round::Table(sample) => {
                self.side = sample.to.iter().max().map_or(0, |to| to + 1);
                self.enter(sample, &mut shared.tried.numerations);
                let fitting =
                    u128::from(budget.memory()) / (2 * Sample::LEARNER_BYTES * sample.points().len().max(1) as u128);
                let threads = if spent < tuning::WARM_UP { 1 } else { budget.threads().min(tuning::RACERS) };
                race(&mut self.lanes, fitting.min(threads as u128) as usize, budget, |lane, own| {
                    lane.advance(task, sample, spent, own)
                })
            }
            Round::Pause if spent > tuning::PATIENCE => self.persist(spent / 2, budget),
            Round::Closing if self.lanes.iter().any(Lane::is_pending) => {
                self.persist(4 * spent.max(tuning::PATIENCE), budget)
            }
            Round::Closing => return Ok(Turn::Done),
            Round::Opening | Round::Pause => None,
        };
        let Some(theorem) = found else { return Ok(Turn::Waiting) };
        let worded =
            (task.wants_formula && self.side <= 1 << 12).then(|| describe(&theorem, task.level, self.side, budget));
        let by_itself =
            |form| task.attempt_formula(&form, 20 * tuning::FIRST_NODES, &budget.with_work(tuning::DESCRIBE)).ok();
        Ok(Turn::Proved(
            worded
                .and_then(|worded| worded.map_or_else(|foreign| foreign.into_iter().find_map(by_itself), Some))
                .unwrap_or(theorem),
        ))
    }

    /// With one numeration in the race, only its whole digits count.
    fn side(&self, proposed: u64) -> Option<u64> {
        let places = if let ([only], 4097..) = (&self.lanes[..], proposed) {
            only.numeration.small_places()
        } else {
            Vec::new()
        };
        Some(places.into_iter().rfind(|&place| place <= proposed + proposed / 4).unwrap_or(proposed))
    }
}

impl ByAutomaton<'_> {
    /// Gives a lane to each numeration that is required, or else that the lower levels, the rules or the table suggest.
    fn enter(&mut self, sample: &Sample, names: &mut Vec<String>) {
        let lower = self.task.lower.and_then(|lower| lower.automata()).map(|lower| lower.numeration.clone());
        let suggested = || lower.into_iter().chain(guess::numerations(self.task.game, sample)).collect();
        // The nim-sum of large values is automatic only in base 2.
        let is_large = |point: &[u64]| point[sample.width - 1] >= SMALL_VALUES;
        let needs_bits = self.task.game.splits() && sample.points().any(is_large);
        let required = self.task.required_numeration().or_else(|| needs_bits.then(Numeration::binary));
        if let Some(only) = required.as_ref().filter(|_| needs_bits) {
            self.lanes.retain(|lane| lane.numeration == *only);
        }
        for numeration in required.map_or_else(suggested, |only| vec![only]) {
            if self.lanes.iter().all(|lane| lane.numeration != numeration) {
                names.push(numeration.to_string());
                self.lanes.push(Lane {
                    numeration,
                    length: 0,
                    guess: None,
                    nodes: 0,
                    states: 0,
                    is_likely: false,
                    strikes: 0,
                    spent: 0,
                });
            }
        }
    }

    /// Shares the work among the guesses that are still open, each with all the memory. Likely ones come first, and alone.
    fn persist(&mut self, work: u64, budget: &Budget) -> Option<Theorem> {
        let any_likely = self.lanes.iter().any(|lane| lane.is_pending() && lane.is_likely);
        let mut open: Vec<&mut Lane> =
            self.lanes.iter_mut().filter(|lane| lane.is_pending() && lane.is_likely == any_likely).collect();
        open.sort_by_key(|lane| lane.states);
        let each = work / open.len().max(1) as u64;
        open.into_iter().find_map(|lane| lane.attempt(self.task, usize::MAX, &budget.with_work(each)))
    }
}

impl Lane {
    fn is_pending(&self) -> bool {
        self.guess.is_some() && self.nodes > 0 && (self.is_likely || self.states <= tuning::PLAUSIBLE_STATES)
    }

    /// Learns, if the sample shows a digit more than the last did, and tries the guess. `spent` is the work of the
    /// whole search so far.
    fn advance(&mut self, task: &Task, sample: &Sample, spent: u64, budget: &Budget) -> Option<Theorem> {
        let (length, room) = (sample.length(&self.numeration), Limits::fitting(budget.memory()) / tuning::RACERS);
        if length == std::mem::replace(&mut self.length, length) {
            // In a large base the next digit is far off, so a likely guess that ran out of room does not wait for it.
            let is_due = self.is_likely && 2 * self.spent < spent;
            return is_due.then(|| self.attempt(task, self.nodes.min(room), budget)).flatten();
        }
        let previous = self.guess.take();
        let learnt =
            with_arithmetic(&self.numeration, room, budget, |own| learn(own, sample.width, length, &sample.numbers));
        let states = learnt.iter().flatten().map(|hypothesis| hypothesis.relation.states()).next();
        tracing::debug!(states, "learnt from {length} digits in {}", self.numeration);
        let (hypothesis, states, points) = (learnt.ok()??, states?, sample.points().len());
        let first =
            tuning::FIRST_NODES.max(hypothesis.relation.nodes() * 40) << hypothesis.slack.saturating_sub(2).min(4);
        let is_growing = 4 * states > 5 * std::mem::replace(&mut self.states, states) && states > 200;
        let is_doubtful = hypothesis.slack < 2 + self.strikes || states > 10 + points / 2 || is_growing;
        self.guess = Some(Candidate::Automaton(Arc::new(hypothesis.relation)));
        let again = previous == self.guess;
        (self.nodes, self.is_likely) =
            (if again { self.nodes } else { first }, again || !is_doubtful && 20 * states < points);
        // A doubtful guess must come up twice.
        if is_doubtful && !again {
            return None;
        }
        let theorem = self.attempt(task, self.nodes.min(room), budget);
        self.strikes += usize::from(!again && self.nodes > 0);
        theorem
    }

    /// Tries the guess, unless it is refuted.
    fn attempt(&mut self, task: &Task, nodes: usize, budget: &Budget) -> Option<Theorem> {
        let (candidate, own) = (self.guess.as_ref().filter(|_| self.nodes > 0)?, budget.with_work(u64::MAX));
        let attempt = task.attempt(candidate, &self.numeration, nodes, &own);
        self.spent += own.spent();
        // What outgrows all the memory has no next attempt.
        let is_last = nodes == usize::MAX && own.check().is_ok();
        attempt.map_err(|failure| self.nodes = if is_last { 0 } else { failure.next_limit(self.nodes) }).ok()
    }
}

/// Runs `work` on each lane until one yields a theorem. The winner, and the work that is charged, are those of running
/// them in order: a lane that wins stops only the lanes after it.
fn race(
    lanes: &mut [Lane],
    threads: usize,
    budget: &Budget,
    work: impl Fn(&mut Lane, &Budget) -> Option<Theorem> + Sync,
) -> Option<Theorem> {
    let beaten: Vec<Arc<AtomicBool>> = lanes.iter().map(|_| Arc::default()).collect();
    let (threads, left, span) =
        (threads.min(lanes.len()), budget.work_left().unwrap_or(u64::MAX), tracing::Span::current());
    let (waiting, results) = (Mutex::new(lanes.iter_mut().enumerate()), Mutex::new(Vec::new()));
    let worker = || {
        let _span = span.enter();
        let next = || waiting.lock().ok()?.next().filter(|(index, _)| !beaten[*index].load(Ordering::Relaxed));
        for (index, lane) in std::iter::from_fn(next) {
            let own = budget.unmetered().with_work(left).with_cancel(beaten[index].clone());
            let theorem = work(lane, &own);
            let is_over = theorem.is_some() || own.check().is_err();
            beaten[index + 1..].iter().filter(|_| is_over).for_each(|flag| flag.store(true, Ordering::Relaxed));
            results.lock().into_iter().for_each(|mut all| all.push((index, own.spent() + 1, theorem.clone())));
        }
    };
    std::thread::scope(|scope| {
        (1..threads).for_each(|_| _ = scope.spawn(worker));
        worker();
    });
    let mut results = results.into_inner().ok()?;
    results.sort_by_key(|(index, ..)| *index);
    for (_, spent, theorem) in results {
        if budget.spend(spent).is_err() || theorem.is_some() {
            return theorem;
        }
    }
    None
}
