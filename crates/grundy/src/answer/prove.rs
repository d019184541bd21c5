//! `prove`: from the rules alone to a theorem about every position.

use std::sync::Arc;
use std::time::Duration;

use grundy_automata::{Numeration, Relation};
use grundy_heaps::Pattern;
use grundy_rules::{Budget, Error, Int, Limit, Position, Remedy, Result};

use super::conjectures::{Conjecture, conjectures};
use super::readable::{self, Case, Lemma};
use super::salvage::salvage;
use crate::formula::ClosedForm;
use crate::search::{Request, Study, describe};
use crate::table::Sample;
use crate::theorem::Theorem;
use crate::{Game, Goal, Verdict, tuning};

/// How to run [`Game::prove`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ProveOptions {
    /// What to prove.
    pub goal: Goal,
    /// The only numeration to try, such as `base 3` or `ostrowski sqrt(2)`.
    pub numeration: Option<String>,
    /// Whether to look for a winning strategy too.
    pub strategy: bool,
}

/// What [`Game::prove`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    /// What was asked.
    pub goal: Goal,
    /// `Proved`; `Tested` if there is only a guess; otherwise `Unknown`.
    pub verdict: Verdict,
    /// The proved claim, if a formula was found and not just an automaton.
    pub formula: Option<String>,
    /// For a game with draws: the proved claim of which positions are those, if a formula was found.
    pub draws: Option<String>,
    /// For a game with `start`: the proved claim of who wins from there, if a short one was found.
    pub openings: Option<String>,
    /// If it was asked for: the proved strategy, or why there is none.
    pub strategy: Option<Result<Vec<Case>, String>>,
    /// The numeration of the proof.
    pub numeration: Option<String>,
    /// The states of the proved automaton, without the one that rejects everything.
    pub states: Option<usize>,
    /// Why play ends: every move lowers these terms in lexicographic order, a negative one counting as 0. With draws,
    /// the winner can lower the term from one P-position to the next.
    pub ranking: Vec<String>,
    /// The first positions of the level asked for; for the Grundy function, the first P-positions. None for a family.
    pub first: Vec<Position>,
    /// Claims that were proved although the whole was not.
    pub partial: Vec<String>,
    /// A claim that fits the tables but is not proved.
    pub guess: Option<String>,
    /// The guess holds wherever every coordinate is at most this; of lists, where the numbers add up to at most this.
    pub tested_to: Option<u64>,
    /// Unless proved: what else the tables suggest.
    pub conjectures: Vec<Conjecture>,
    /// Unless proved: what was tried, and what stood in the way.
    pub reason: Option<String>,
    /// Unless proved: the limit on time or memory that ended the search, if a larger one would let it go on.
    pub limit: Option<Limit>,
    /// Whether [`Game::recheck`] has had the separate checker accept the certificate.
    pub checked: bool,
    /// For a one-heap game that was settled by its period, or is best told by it: that period.
    pub period: Option<Pattern>,
    pub(crate) theorem: Option<Arc<Theorem>>,
    /// All that is shown beyond the theorem's own formula.
    pub(crate) lemmas: Vec<Lemma>,
}

impl Proof {
    /// The Grundy value of a position, if the theorem gives it: always for [`Goal::Grundy`], and otherwise at least
    /// where it is no higher than the level asked for. `None` if nothing was proved.
    pub fn grundy(&self, position: &[Int]) -> Option<Int> {
        let theorem = self.theorem.as_ref().filter(|theorem| theorem.game().offers_grundy())?;
        let fits = position.len() == theorem.game().dimension() || theorem.game().list.is_some();
        let is_position = fits && theorem.game().is_position(position, &Budget::default()) == Ok(true);
        is_position.then(|| theorem.value(position, &Budget::default()).ok()?).flatten()
    }

    /// Whether the theorem itself rests on a table that repeats. It is for this project's own front ends.
    #[doc(hidden)]
    pub fn is_by_period(&self) -> bool {
        self.theorem.as_ref().is_some_and(|own| own.period().is_some())
    }

    /// Likewise, whether it rests on polynomial arithmetic.
    #[doc(hidden)]
    pub fn is_by_algebra(&self) -> bool {
        self.theorem.as_ref().is_some_and(|own| own.algebra().is_some())
    }

    /// Likewise, whether it rests on induction.
    #[doc(hidden)]
    pub fn is_by_induction(&self) -> bool {
        self.theorem.as_ref().is_some_and(|own| own.law().is_some())
    }

    /// The proved automaton of the goal. It is for this project's own front ends, and may change in any release.
    #[doc(hidden)]
    pub fn automaton(&self) -> Option<(&Relation, &Numeration)> {
        let automata = self.theorem.as_ref()?.automata()?;
        Some((automata.of(self.goal.level())?, &automata.numeration))
    }
}

/// Each lower level is proved on the way, so a higher one is out of reach anyway.
const HIGHEST_LEVEL: u64 = 1000;

impl Game {
    /// Finds the pattern and proves it for every position. The file's claims are not read.
    ///
    /// A search that runs out of budget is no error: the [`Proof`] says what was learnt. Without a time limit, it stops
    /// when the tables no longer fit the memory limit.
    pub fn prove(&self, options: &ProveOptions, budget: &Budget) -> Result<Proof> {
        let (game, goal) = (self.rules(), options.goal);
        if goal != Goal::Outcomes {
            game.require_grundy()?;
        }
        if goal.level() > Some(HIGHEST_LEVEL) {
            return Err(Error::input(format!("the highest single value that can be proved is {HIGHEST_LEVEL}"))
                .advise(Remedy::GrundyFunction));
        }
        let numeration =
            options.numeration.as_deref().map(str::parse::<Numeration>).transpose().map_err(Error::input)?;
        let mut study = Study::of(self, budget);
        let mut proof = Proof {
            goal,
            verdict: Verdict::Unknown,
            formula: None,
            draws: None,
            openings: None,
            strategy: None,
            numeration: None,
            states: None,
            ranking: Vec::new(),
            first: if game.family.is_some() { Vec::new() } else { first_positions(game, goal, budget)? },
            partial: Vec::new(),
            guess: None,
            tested_to: None,
            conjectures: Vec::new(),
            reason: None,
            limit: None,
            checked: false,
            period: None,
            theorem: None,
            lemmas: Vec::new(),
        };
        let request = Request { goal, numeration, wants_formula: true, ..Request::default() };
        // If the search runs out of time, the last moments go to partial results.
        let kept = |left: Duration| (left / 7).min(Duration::from_nanos(tuning::SALVAGE));
        let main = budget.remaining().map_or(budget.clone(), |left| budget.with_time(left - kept(left)));
        match study.theorem(&request, &main)? {
            Ok(theorem) => {
                let theorem = worded(&mut study, theorem, request, budget);
                let is_readable = |size| theorem.period().is_none() || size <= tuning::PERIOD_FORMULA;
                let formula = theorem
                    .formula(goal.level())
                    .or(theorem.algebra())
                    .or(theorem.formula(None).filter(|_| game.list.is_some()))
                    .filter(|form| is_readable(form.expr.size()));
                retell(&mut proof, &mut study, &theorem, formula.cloned(), options, budget);
                proof.formula = theorem.law().map(|law| law.expr.to_string()).or(proof.formula.take());
                proof.ranking = theorem.ranking().iter().map(ToString::to_string).collect();
                (proof.verdict, proof.theorem) = (Verdict::Proved, Some(theorem));
                (proof.states, proof.numeration) =
                    proof.automaton().map(|(relation, numeration)| (relation.states(), numeration.to_string())).unzip();
            }
            Err(setback) if game.list.is_some() => {
                (proof.reason, proof.limit) = (Some(setback.to_string()), setback.limit());
                if let Some(guess) = setback.tried.guess.filter(|guess| guess.level == goal.level())
                    && let Some(to) = super::check::lists::tested_to(&mut study, &guess.claim, budget)
                {
                    (proof.verdict, proof.guess, proof.tested_to) =
                        (Verdict::Tested, Some(guess.expr.to_string()), Some(to));
                }
            }
            Err(setback) => {
                let is_whole = goal.level().unwrap_or(0) == 0;
                let law = is_whole.then(|| study.guessed_law(goal == Goal::Grundy, &budget.share(0.3))).flatten();
                proof.conjectures = conjectures(game, goal, &budget.share(0.3).with_work(tuning::CONJECTURES));
                let saved = salvage(&mut study, &request, &setback, law, budget)?;
                proof.partial = saved.partial.iter().map(ToString::to_string).collect();
                (proof.guess, proof.tested_to) = saved.guess.map(|(guess, to)| (guess.to_string(), to)).unzip();
                (proof.reason, proof.limit) = (Some(setback.to_string()), setback.limit());
                if proof.partial.is_empty() && proof.guess.is_some() {
                    proof.verdict = Verdict::Tested;
                }
            }
        }
        match budget.check() {
            Err(Limit::Cancelled) => Err(Limit::Cancelled.into()),
            _ => Ok(proof),
        }
    }
}

/// Gives the proof the best formula, and what else a reader wants. Half the time is left for checking it all.
fn retell(
    proof: &mut Proof,
    study: &mut Study,
    theorem: &Theorem,
    own: Option<Arc<ClosedForm>>,
    options: &ProveOptions,
    budget: &Budget,
) {
    let shorter = readable::shorter(study, theorem, proof.goal.level(), &budget.share(0.3));
    let formula = shorter.as_ref().and_then(|lemma| ClosedForm::of(theorem.game(), lemma.claim.clone())).or(own);
    let cold = formula.as_deref().filter(|form| form.level == Some(0));
    let is_asked = proof.goal == Goal::Outcomes && theorem.law().is_none();
    let openings = is_asked
        .then(|| readable::openings(study, theorem, cold.and_then(ClosedForm::body).as_ref(), &budget.share(0.3)))
        .flatten();
    let chain = formula.as_ref().filter(|form| form.level.is_none() && theorem.period().is_none());
    let (pattern, period) =
        chain.and_then(|form| readable::period(study, theorem, &form.expr, &budget.share(0.3))).unzip();
    proof.period = theorem.period().or(pattern);
    proof.formula = formula.as_ref().map(|form| form.expr.to_string());
    proof.openings = openings.as_ref().map(|lemma| lemma.claim.to_string());
    let draws = theorem.game().is_retrograde().then(|| readable::draws(study, theorem, &budget.share(0.3))).flatten();
    proof.draws = draws.as_ref().map(|lemma| lemma.claim.to_string());
    proof.lemmas.extend(shorter.into_iter().chain(openings).chain(period).chain(draws));
    if options.strategy {
        let found = readable::strategy(study, theorem, formula.as_deref(), &budget.share(0.5));
        proof.strategy = Some(found.map(|(cases, lemmas)| {
            proof.lemmas.extend(lemmas);
            cases
        }));
    }
}

/// A small table also finds most faults in the rules before any long work.
fn first_positions(game: &grundy_rules::Game, goal: Goal, budget: &Budget) -> Result<Vec<Position>> {
    if game.list.is_some() {
        return super::lists::first_positions(
            game,
            goal.level().unwrap_or(0),
            &budget.share(0.05).with_work(tuning::GLANCE),
        );
    }
    let side = [64, 64, 24, 10, 6].get(game.dimension()).copied().unwrap_or(4);
    let own = budget.share(0.05).with_work(tuning::GLANCE);
    // A sample leaves out the positions that it cannot decide.
    let is_decided = || grundy_tables::cold(game, &vec![side - 1; game.dimension()], &own).map(drop);
    let sample = game.is_retrograde().then(is_decided).unwrap_or(Ok(()));
    let sample = match sample.and_then(|()| Sample::take(game, goal.level().or(Some(0)), side, &own)) {
        Err(Error::Limit(_)) => return Ok(Vec::new()),
        other => other?,
    };
    let sorted = |point: &&[u64]| game.swaps().iter().all(|&(i, j)| point[i] <= point[j]);
    let mut points: Vec<&[u64]> = sample.points().filter(sorted).collect();
    points.sort_by_key(|point| point.iter().max());
    Ok(points.iter().take(12).map(|point| point.iter().map(|&value| value.into()).collect()).collect())
}

/// The theorem with an automaton and a formula of the goal itself, where it proves more or has evidence of another kind.
fn worded(study: &mut Study, theorem: Arc<Theorem>, request: Request, budget: &Budget) -> Arc<Theorem> {
    // Automata add little to a proof by algebra, and may be far larger.
    let own = if theorem.algebra().is_some() { budget.with_work(tuning::GLANCE / 5) } else { budget.rest() };
    let (level, theorem) = (request.goal.level(), study.with_automata(&theorem, &request, &own).unwrap_or(theorem));
    let is_read_off = level.is_some()
        && theorem.formula(level).is_none()
        && theorem.automata().is_some()
        && theorem.period().is_none()
        && theorem.settles(Goal::Grundy);
    is_read_off.then(|| describe(&theorem, level, 0, budget).ok()).flatten().map_or(theorem, Arc::new)
}
