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
    /// The work that it took.
    cost: u64,
    /// The numerations that its slopes suggested.
    sloped: Vec<Numeration>,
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
    /// Whether it has come up twice.
    is_steady: bool,
    /// Whether the table's slopes speak for the numeration.
    is_expected: bool,
    /// How many different guesses have outgrown their limit.
    strikes: usize,
    /// The work of its attempts.
    spent: u64,
}

pub fn start<'a>(task: &'a Task<'a>) -> Option<Box<dyn ProofMethod + 'a>> {
    task.takes_automata().then_some(())?;
    Some(Box::new(ByAutomaton { task, lanes: Vec::new(), side: 0, cost: 0, sloped: Vec::new() }))
}

impl ProofMethod for ByAutomaton<'_> {
    fn turn(&mut self, round: Round, shared: &mut Shared, budget: &Budget) -> Result<Turn> {
        let (task, spent) = (self.task, budget.spent());
        let found = match round {
            Round::Table(sample) => {
                (self.side, self.cost) = (sample.to.iter().max().map_or(0, |to| to + 1), sample.cost);
                self.enter(sample, &mut shared.tried.numerations);
                let fitting =
                    u128::from(budget.memory()) / (2 * Sample::LEARNER_BYTES * sample.points().len().max(1) as u128);
                let threads = if spent < tuning::WARM_UP { 1 } else { budget.threads().min(tuning::RACERS) };
                race(&mut self.lanes, fitting.min(threads as u128) as usize, budget, |lane, own| {
                    lane.advance(task, sample, spent, own)
                })
            }
            // While tables are cheap, the next is a better bet than a guess that has come up only once.
            Round::Pause
                if 8 * self.cost < spent && !self.lanes.iter().any(|own| own.is_steady && own.is_pending()) =>
            {
                None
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

    /// With few numerations in the race, only their whole digits count.
    fn side(&self, proposed: u64) -> Option<u64> {
        let leader =
            self.lanes.iter().min_by_key(|lane| lane.states).filter(|_| self.lanes.len() <= 2 && proposed > 4096);
        let mut places = leader.map_or(Vec::new(), |lane| lane.numeration.small_places());
        places.retain(|&place| place > self.side);
        let fitting = places.iter().rfind(|&&place| place <= proposed + proposed / 4);
        Some(fitting.or(places.first()).copied().unwrap_or(proposed))
    }
}

impl ByAutomaton<'_> {
    /// Gives a lane to each numeration that is required, or else that the lower levels, the rules or the table suggest.
    fn enter(&mut self, sample: &Sample, names: &mut Vec<String>) {
        let lower = self.task.lower.and_then(|lower| lower.automata()).map(|lower| lower.numeration.clone());
        let sloped = self.task.level.map_or(Vec::new(), |_| guess::sloped_numerations(sample));
        // Slopes that two tables agree on rule out the other numerations.
        let is_steady = !sloped.is_empty() && sloped == std::mem::replace(&mut self.sloped, sloped.clone());
        let others = || if is_steady { Vec::new() } else { guess::numerations(self.task.game, sample) };
        let suggested = || [Vec::from_iter(lower), sloped.clone(), others()].concat();
        // The nim-sum of large values is automatic only in base 2.
        let is_large = |point: &[u64]| point[sample.width - 1] >= SMALL_VALUES;
        let needs_bits = self.task.game.splits() && sample.points().any(is_large);
        let required = self.task.required_numeration().or_else(|| needs_bits.then(Numeration::binary));
        if let Some(only) = required.as_ref().filter(|_| needs_bits) {
            self.lanes.retain(|lane| lane.numeration == *only);
        }
        let numerations = required.map_or_else(suggested, |only| vec![only]);
        self.lanes
            .retain(|lane| !is_steady || lane.is_likely && lane.is_pending() || numerations.contains(&lane.numeration));
        for numeration in numerations {
            if self.lanes.iter().all(|lane| lane.numeration != numeration) {
                names.extend(Some(numeration.to_string()).filter(|name| !names.contains(name)));
                self.lanes.push(Lane {
                    numeration,
                    length: 0,
                    guess: None,
                    nodes: 0,
                    states: 0,
                    is_likely: false,
                    is_steady: false,
                    strikes: 0,
                    spent: 0,
                    is_expected: false,
                });
            }
        }
        self.lanes.iter_mut().for_each(|lane| lane.is_expected = is_steady && sloped.contains(&lane.numeration));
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
        let slack = hypothesis.slack + 2 * usize::from(self.is_expected);
        let first = tuning::FIRST_NODES.max(hypothesis.relation.nodes() * 40) << slack.saturating_sub(2).min(4);
        // In the right numeration, a guess whose size has nearly settled deserves all the room that it needs.
        let first = if self.is_expected && 100 * states <= 102 * self.states { room } else { first };
        let is_growing = 4 * states > 5 * std::mem::replace(&mut self.states, states) && states > 200;
        let is_doubtful = slack < 2 + self.strikes || states > 10 + points / 2 || is_growing;
        self.guess = Some(Candidate::Automaton(Arc::new(hypothesis.relation)));
        let again = previous == self.guess;
        self.is_steady = again;
        (self.nodes, self.is_likely) = (
            if again && (self.nodes == 0 || !self.is_expected) { self.nodes } else { first },
            again || !is_doubtful && 20 * states < points,
        );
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
