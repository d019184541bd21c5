//! Which guessers to run on a table.

use std::sync::Arc;

use grundy_automata::Numeration;
use grundy_rules::ast::Expr;
use grundy_rules::{Budget, Game};

use super::examples::{Examples, View};
use super::features::Features;
use super::{beatty, columns, cones, cover, geometric, ladder, periodic, pieces};
use crate::formula::ClosedForm;
use crate::table::Sample;
use crate::tuning::{self, LONG_FORMULA as LONG, SHORT_FORMULA as SHORT};

pub struct Guess {
    pub form: Arc<ClosedForm>,
    /// Whether it is slow to compile, and seldom right.
    pub is_dear: bool,
}

pub struct Guesser<'a> {
    game: &'a Game,
    level: Option<u64>,
    /// How many samples the searching guessers have failed on. They cost more than they are likely to find after a few.
    searches: usize,
    /// What they last found, while it fits the samples.
    found: Option<Expr>,
    /// The numeration of an automaton that is already proved.
    proved_in: Option<Numeration>,
}

impl<'a> Guesser<'a> {
    /// `level` is `None` for the Grundy function.
    pub fn new(game: &'a Game, level: Option<u64>) -> Self {
        Guesser { game, level, searches: 0, found: None, proved_in: None }
    }

    /// With more conditions on the digits of the numeration of a proof, for which so many tables were needed.
    pub fn after_proof(self, numeration: &Numeration, tables: usize) -> Self {
        Guesser { searches: tables.min(3), proved_in: Some(numeration.clone()), ..self }
    }

    /// With as many examples as a search would draw after a few tables.
    pub fn thorough(self) -> Self {
        Guesser { searches: 3, ..self }
    }

    fn has_retired(&self) -> bool {
        self.searches >= tuning::GUESSING_TABLES[usize::from(self.level.is_none())]
    }

    /// Claims that seem to fit the sample, shortest first.
    pub fn formulas(&mut self, sample: &Sample, budget: &Budget) -> Vec<Guess> {
        let view = View::new(self.game, sample, budget);
        if budget.spend(40 * sample.numbers.len() as u64).is_err() {
            return Vec::new();
        }
        let periods = periodic::axes(&view);
        let mut bodies: Vec<Expr> = periodic::formula(&view, &periods).into_iter().collect();
        let one_axis = view.free_axes() == 1;
        if self.level.is_some() && !one_axis {
            bodies.extend(beatty::formula(&view));
        }
        if self.level.is_some() && bodies.is_empty() {
            bodies.extend(geometric::formula(&view));
        }
        let shortest = |bodies: &[Expr]| bodies.iter().map(Expr::size).min().unwrap_or(LONG).min(LONG);
        // Along one axis, a period that is not yet in view is likelier than any other pattern.
        let premature = one_axis && bodies.is_empty() && sample.reach() < Some(1000);
        let short = if one_axis || self.level.is_none() { SHORT } else { SHORT / 2 };
        // With three axes the sides grow in half steps, for the learner's sake, and those show few new examples.
        let half_step = view.free_axes() > 2 && sample.reach().is_some_and(|reach| !(reach + 1).is_power_of_two());
        let resting =
            bodies.is_empty() && (self.has_retired() || half_step && self.level.is_some() && self.proved_in.is_none());
        if shortest(&bodies) > short && !premature && !resting {
            self.searches += 1;
            let moduli: Vec<i64> = periods.iter().flatten().map(|axis| axis.period as i64).collect();
            // A formula that is only a little shorter tends to owe that to a coincidence.
            self.found = self.search(&view, &moduli, shortest(&bodies) * 4 / 5);
        } else {
            let mistakes =
                |body| self.add_mistakes(body, &mut Examples::default(), &Examples::draw(&view, 4000, 2), &view);
            self.found = self.found.as_ref().filter(|body| mistakes(body) == Some(false)).cloned();
        }
        bodies.extend(self.found.clone());
        let wants_more = |bodies: &[Expr]| self.level.is_some() && shortest(bodies) > SHORT + SHORT / 2;
        let cones =
            (wants_more(&bodies) && (!one_axis || view.count() < SHORT)).then(|| cones::formula(&view)).flatten();
        bodies.extend(cones.clone());
        if wants_more(&bodies) && !one_axis {
            bodies.extend(ladder::formula(&view).into_iter().chain(columns::formula(&view)));
        }
        bodies.sort_by_cached_key(Expr::size);
        bodies.dedup();
        let guess = |body: Expr| {
            let is_dear = cones.as_ref() == Some(&body) && body.size() > tuning::DEAR_FORMULA;
            Some(Guess { form: ClosedForm::new(self.game, self.level, body)?, is_dear })
        };
        bodies.into_iter().filter_map(guess).collect()
    }

    /// Adds the examples of `trial` that the body gets wrong, as [`Examples::add_mistakes`] does.
    fn add_mistakes(&self, body: &Expr, examples: &mut Examples, trial: &Examples, view: &View) -> Option<bool> {
        examples.add_mistakes(trial, &*ClosedForm::new(self.game, self.level, body.clone())?, view.budget)
    }

    /// Learns from a few examples, tries the result on more, and learns again with those that it got wrong.
    fn search(&self, view: &View, periods: &[i64], longest: usize) -> Option<Expr> {
        // A thin piece of a function shows in few examples, so later searches draw more.
        let size = if self.level.is_none() { 500 << self.searches.min(5) } else { 1000 };
        let (mut training, mut trial) = (Examples::draw(view, size, 1), None);
        for _ in 0..4 {
            let mut features = Features::new(view, &training, periods, self.proved_in.as_ref());
            view.budget.spend((features.all.len() * (2000 + 15 * training.len())) as u64).ok()?;
            let body = match self.level {
                Some(_) => {
                    let (members, others): (Vec<u32>, Vec<u32>) =
                        (0..training.len() as u32).partition(|&index| training.labels[index as usize] == 1);
                    // A formula about as long as the list of its examples explains nothing.
                    let longest = longest.min(30 + members.len().min(others.len()));
                    cover::formula(&features, members, others, longest, view.budget)?
                }
                None => pieces::formula(self.game, view.budget, &training, &mut features, longest)?,
            };
            let trial = trial.get_or_insert_with(|| Examples::draw(view, 12_000, 2));
            if !self.add_mistakes(&body, &mut training, trial, view)? {
                return Some(body);
            }
        }
        None
    }
}
