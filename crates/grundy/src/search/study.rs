//! What is known about one game so far: theorems, failed searches, and values found by search.

use std::sync::Arc;

use grundy_automata::{Arithmetic, Numeration};
use grundy_rules::{Budget, Error, Game, Int, Limit, Result};

use super::method::Task;
use super::scheduler::search;
use super::setback::{Hindrance, Setback};
use crate::formula::{ClosedForm, Law, Region};
use crate::goal::Goal;
use crate::guess::{self, Tested};
use crate::logic::{Candidate, Obstacle, needed_numerations, with_arithmetic};
use crate::proof::{Failure, WellFounded, ranks};
use crate::table::Searcher;
use crate::theorem::{Automatic, Lawful, Periodic, Theorem};
use crate::trees::{is_parametric, rule_trees};
use crate::tuning;

/// A theorem to look for.
#[derive(Clone, Default, PartialEq)]
pub struct Request {
    pub goal: Goal,
    pub region: Option<Region>,
    /// The numeration that it must have automata in.
    pub numeration: Option<Numeration>,
    /// Whether it must have automata in any case.
    pub needs_automata: bool,
    /// Whether it must be by algebra.
    pub needs_algebra: bool,
    /// A formula to try first.
    pub hint: Option<Arc<ClosedForm>>,
    pub wants_formula: bool,
    /// Whether a guess is of no use, so that the search ends at once where none could be proved.
    pub needs_proof: bool,
}

type Found = Result<Arc<Theorem>, Setback>;

pub struct Study {
    pub game: Arc<Game>,
    pub searcher: Searcher,
    /// The numeration for requests that name none.
    numeration: Option<Numeration>,
    theorems: Vec<Arc<Theorem>>,
    founded: Vec<Arc<WellFounded>>,
    /// What was guessed for the outcomes and for the values, once that has been tried.
    laws: [Option<Option<Tested>>; 2],
    /// The work with which no law of either was proved.
    lawless: [u64; 2],
    /// Searches that failed, with the work that they were allowed.
    failures: Vec<(Request, u64, Setback)>,
}

impl Study {
    pub fn new(game: &Arc<Game>, budget: &Budget) -> Self {
        let searcher = Searcher::new(game, budget);
        let (theorems, founded, laws, lawless, failures) = Default::default();
        Study { game: game.clone(), searcher, numeration: None, theorems, founded, laws, lawless, failures }
    }

    /// A study that keeps to the game's numeration, if it was given one.
    pub fn of(game: &crate::game::Game, budget: &Budget) -> Self {
        Study { numeration: game.numeration.clone(), ..Study::new(&game.shared(), budget) }
    }

    /// The theorems so far, the latest last.
    pub fn theorems(&self) -> &[Arc<Theorem>] {
        &self.theorems
    }

    fn keep(&mut self, theorem: Theorem) -> Arc<Theorem> {
        self.theorems.push_mut(Arc::new(theorem)).clone()
    }

    /// The theorem of the period that the search for a value came upon, if it did.
    pub fn periodic(&mut self) -> Option<Arc<Theorem>> {
        let known = self.theorems.iter().find(|theorem| theorem.period().is_some()).cloned();
        known.or_else(|| Some(self.keep(Periodic::theorem(&self.game, self.searcher.heap.as_ref()?)?)))
    }

    /// Finds and proves a theorem that meets the request, or recalls one.
    pub fn theorem(&mut self, request: &Request, budget: &Budget) -> Result<Found> {
        if let Some(known) = self.recall(request, budget) {
            return Ok(Ok(known));
        }
        let allowed = budget.work_left().unwrap_or(u64::MAX);
        let stands = |(failed, had, setback): &&(Request, u64, Setback)| {
            failed == request
                && (!setback.is_passing() || setback.cause == Hindrance::Limit(Limit::Work) && allowed / 2 <= *had)
        };
        if let Some((_, _, setback)) = self.failures.iter().find(stands) {
            return Ok(Err(setback.clone()));
        }
        let region = request.region.as_ref().map(|region| tracing::field::display(&region.expr));
        let _span = tracing::info_span!("search", goal = ?request.goal, region).entered();
        let found = self.find(request, budget)?;
        if let Err(setback) = &found {
            tracing::info!("gave up: {setback}");
            // A limit on memory may be another one next time.
            let is_lasting = !matches!(setback.cause, Hindrance::Limit(Limit::Memory { .. } | Limit::Time));
            self.failures.extend(is_lasting.then(|| (request.clone(), allowed, setback.clone())));
        }
        Ok(found)
    }

    /// The latest theorem that meets the request, or can be given the automata to do so.
    fn recall(&mut self, request: &Request, budget: &Budget) -> Option<Arc<Theorem>> {
        let (goal, wanted) = (request.goal, request.numeration.as_ref());
        let mut fitting: Vec<Arc<Theorem>> = self.theorems.clone();
        fitting.retain(|theorem| theorem.region() == request.region.as_ref() && theorem.settles(goal));
        fitting.retain(|theorem| {
            if theorem.algebra().is_some() {
                !request.needs_automata && wanted.is_none()
            } else {
                !request.needs_algebra
            }
        });
        let is_ready = |theorem: &&Arc<Theorem>| match theorem.automata() {
            _ if wanted.is_none() && !request.needs_automata => true,
            own => own.is_some_and(|own| {
                wanted.is_none_or(|wanted| own.numeration == *wanted) && own.of(goal.level()).is_some()
            }),
        };
        fitting.iter().rev().find(is_ready).cloned().or_else(|| {
            self.game.list.is_none().then_some(())?;
            let compiled = fitting.iter().rev().find_map(|theorem| {
                let own =
                    wanted.or(theorem.automata().map(|own| &own.numeration)).or(self.numeration.as_ref()).cloned();
                with_arithmetic(&own.unwrap_or_else(Numeration::binary), usize::MAX, budget, |own| {
                    theorem.compiled(goal, own)
                })
                .ok()
            });
            compiled.map(|theorem| self.keep(theorem))
        })
    }

    /// The law that is guessed for the values or the outcomes, with how far it is tested.
    pub fn guessed_law(&mut self, is_function: bool, budget: &Budget) -> Option<Tested> {
        let (known, own) = (&mut self.laws[usize::from(is_function)], budget.with_work(tuning::LAW_PROOF));
        if known.is_none() {
            let found = guess::law(&self.game, is_function, true, &own);
            *known = (found.is_some() || budget.check().is_ok()).then_some(found);
        }
        known.clone().flatten()
    }

    /// A theorem that is a law: one in hand, the caller's own, or a guessed one.
    pub fn proved_law(&mut self, is_function: bool, hint: Option<Arc<Law>>, budget: &Budget) -> Option<Arc<Theorem>> {
        let goal = if is_function { Goal::Grundy } else { Goal::Outcomes };
        let (game, own) = (self.game.clone(), budget.with_work(tuning::LAW_PROOF));
        let known = |hint: Option<&Arc<Law>>| {
            let suits = |own: &&Arc<Theorem>| {
                own.settles(goal) && own.law().is_some_and(|law| hint.is_none_or(|hint| hint == law))
            };
            self.theorems.iter().find(suits).cloned()
        };
        if let Some(known) = known(hint.as_ref()) {
            return Some(known);
        }
        let (other, found) = (known(None), hint.and_then(|hint| Lawful::prove(&game, &hint, &own)));
        let guessed = || Lawful::prove(&game, &guess::law(&game, is_function, false, &own)?.0, &own);
        match (found, other) {
            (None, Some(other)) => Some(other),
            (found, _) => found.or_else(guessed).map(|theorem| self.keep(theorem)),
        }
    }

    /// Likewise for a caller who has no claim, and may ask again: a failure is remembered.
    pub fn any_law(&mut self, is_function: bool, budget: &Budget) -> Option<Arc<Theorem>> {
        let (work, slot) = (budget.work_left().unwrap_or(u64::MAX), usize::from(is_function));
        let is_plain = self.game.irregularity().is_none() && !self.game.splits() && !self.game.is_retrograde();
        (is_plain && self.numeration.is_none() && work > self.lawless[slot]).then_some(())?;
        let goal = if is_function { Goal::Grundy } else { Goal::Outcomes };
        let known = self.theorems.iter().find(|own| own.settles(goal) && own.law().is_some()).cloned();
        // Tables are spared where the rules are beyond every proof.
        let hint = guess::law_of_rules(&self.game, is_function);
        (hint.is_some() || !self.founded.is_empty()).then_some(())?;
        let found = known.or_else(|| self.proved_law(is_function, hint, budget));
        self.lawless[slot] = if found.is_none() { work } else { 0 };
        found
    }

    /// What would follow if the guessed law were true. It is not kept among the theorems.
    pub fn assumed(&mut self, goal: Goal, budget: &Budget) -> Option<Arc<Theorem>> {
        let of_outcomes = (goal.level() == Some(0)).then(|| self.guessed_law(false, budget)).flatten();
        let (law, _) = of_outcomes.or_else(|| self.guessed_law(true, budget)).filter(|(_, to)| *to > 0)?;
        Some(Arc::new(Lawful::assume(&self.game, &law)))
    }

    /// The theorem with automata of the goal: its own, those of its formulas, or those of a new proof of its formula.
    pub fn with_automata(&mut self, theorem: &Theorem, request: &Request, budget: &Budget) -> Option<Arc<Theorem>> {
        let request = Request { needs_automata: true, ..request.clone() };
        if let Some(form) = theorem.algebra() {
            let (founded, candidate) = (self.well_founded(None, budget).ok()?.ok()?, Candidate::Formula(form.clone()));
            let prove = |own: &Arithmetic| Automatic::prove(&founded, form.level, None, &candidate, own);
            self.keep(with_arithmetic(&Numeration::binary(), usize::MAX, budget, prove).ok()?);
        }
        self.recall(&request, budget)
    }

    /// The proof that play ends in the region.
    pub fn well_founded(
        &mut self,
        region: Option<&Region>,
        budget: &Budget,
    ) -> Result<Result<Arc<WellFounded>, Hindrance>> {
        if let Some(known) = self.founded.iter().find(|known| known.subject().1 == region) {
            return Ok(Ok(known.clone()));
        }
        match WellFounded::new(&self.game, region, budget) {
            Ok(founded) => Ok(Ok(self.founded.push_mut(Arc::new(founded)).clone())),
            Err(failure) => hindrance(failure, budget).map(Err),
        }
    }

    /// What keeps a game with draws from any proof. Unless it is loopy, its play must end too.
    fn obstacle_to_ranks(&self, request: &Request, budget: &Budget) -> Result<Option<Hindrance>> {
        if request.region.is_some() {
            return Ok(Some(Hindrance::LeavesRegion));
        }
        let numeration =
            needed_numerations(rule_trees(&self.game)).into_iter().next().unwrap_or_else(Numeration::binary);
        let mut found =
            with_arithmetic(&numeration, usize::MAX, budget, |own| ranks::require_automatic(&self.game, own));
        if found.is_ok() && !self.game.endings.loopy {
            found = WellFounded::new(&Arc::new(self.game.bare()), None, budget).map(drop);
        }
        found.err().map(|failure| hindrance(failure, budget)).transpose()
    }

    fn find(&mut self, request: &Request, budget: &Budget) -> Result<Found> {
        // A theorem about lists has its own proof that play ends.
        let is_list = self.game.list.is_some();
        if is_list && (request.needs_automata || request.numeration.is_some()) {
            return Ok(Err(Hindrance::Rules("a list of heaps").into()));
        }
        let is_retrograde = self.game.is_retrograde();
        if is_retrograde && let Some(cause) = self.obstacle_to_ranks(request, budget)? {
            return Ok(Err(cause.into()));
        }
        // With a large param, even the automata that show that play ends may be out of reach.
        let takes_laws = !request.needs_automata
            && !request.needs_algebra
            && request.region.is_none()
            && request.numeration.is_none()
            && self.numeration.is_none();
        if takes_laws
            && is_parametric(&self.game)
            && request.goal.level().unwrap_or(0) == 0
            && let Some(theorem) = self.proved_law(request.goal == Goal::Grundy, None, &budget.share(0.3))
        {
            return Ok(Ok(theorem));
        }
        let is_apart = is_list || is_retrograde;
        let founded =
            if is_apart { Err(Hindrance::Exhausted) } else { self.well_founded(request.region.as_ref(), budget)? };
        let founded = match founded {
            Err(Hindrance::Limit(Limit::Cancelled)) => return Err(Limit::Cancelled.into()),
            _ if self.game.misere && self.game.splits() => return Ok(Err(Hindrance::MisereSplits.into())),
            Err(cause) if request.needs_proof && self.searcher.heap.is_none() && !is_apart => {
                return Ok(Err(cause.into()));
            }
            founded => founded,
        };
        let game = founded.as_ref().map_or(&self.game, |founded| founded.game()).clone();
        // Levels are proved from the bottom up. A game that splits has no levels apart from its function, and
        // algebra has none but the lowest.
        let numeration = request.numeration.clone().or(self.numeration.clone());
        let allows_algebra =
            is_parametric(&game) && !request.needs_automata && numeration.is_none() && request.region.is_none();
        let top = request.goal.level().filter(|&level| !game.splits() && (level == 0 || !allows_algebra && !is_list));
        let below = |level| Request { goal: Goal::Value(level), needs_automata: true, ..request.clone() };
        let mut lower =
            (0..top.unwrap_or(0)).rev().find_map(|level| Some((level, self.recall(&below(level), budget)?)));
        loop {
            let level = top.map(|_| lower.as_ref().map_or(0, |(level, _)| level + 1));
            let task = Task {
                game: &game,
                is_region: request.region.is_some(),
                founded: founded.as_ref().ok().filter(|_| !request.needs_algebra),
                rankings: allows_algebra.then(|| founded.iter().map(|own| own.ranking().terms.clone()).collect()),
                level,
                lower: lower.as_ref().map(|(_, theorem)| &**theorem),
                goal: request.goal,
                numeration: numeration.as_ref(),
                hint: request.hint.as_ref(),
                takes_laws,
                wants_formula: request.wants_formula && level == top,
            };
            let theorem = match (search(&task, &mut self.searcher, budget)?, &founded) {
                (Ok(theorem), _) => self.keep(theorem),
                (Err(Setback { cause: Hindrance::Exhausted, tried }), Err(cause)) => {
                    let cause = tried.hindrance.clone().unwrap_or_else(|| cause.clone());
                    return Ok(Err(Setback { tried, cause }));
                }
                (Err(setback), _) => return Ok(Err(setback)),
            };
            if theorem.settles(request.goal) {
                let cause = || budget.check().map_or_else(Hindrance::Limit, |()| Hindrance::NoAutomata);
                return Ok(self.recall(request, budget).ok_or_else(|| cause().into()));
            }
            lower = level.map(|level| (level, theorem));
        }
    }

    /// The Grundy value by a theorem in hand, with that theorem.
    pub fn proved_value(&self, position: &[Int], budget: &Budget) -> Result<Option<(Int, Arc<Theorem>)>> {
        for theorem in self.theorems.iter().rev().filter(|theorem| theorem.covers(position, budget)) {
            if let Some(value) = theorem.value(position, budget)? {
                return Ok(Some((value, theorem.clone())));
            }
        }
        Ok(None)
    }
}

/// A fault in the rules is an error.
fn hindrance(failure: Failure, budget: &Budget) -> Result<Hindrance> {
    Ok(match failure {
        Failure::Fault(Error::Limit(limit)) => Hindrance::Limit(limit),
        Failure::Fault(error) => return Err(error),
        Failure::Obstacle(Obstacle::Unsupported(what)) => Hindrance::Rules(what),
        Failure::Obstacle(stopped) => Hindrance::Limit(stopped.limit(budget)),
        Failure::Wrong => Hindrance::LeavesRegion,
        Failure::NoRanking => budget.check().map_or_else(Hindrance::Limit, |()| Hindrance::NoRanking),
    })
}
