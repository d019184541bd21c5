//! A sample as the guessers see it, and labelled examples drawn from it.

use grundy_rules::ast::Expr;
use grundy_rules::eval::Evaluator;
use grundy_rules::ir::Cond;
use grundy_rules::portable::index;
use grundy_rules::{Budget, Game, Int};

use crate::formula::{ClosedForm, Meaning, affine, coordinates};
use crate::table::Sample;

pub struct View<'a> {
    pub game: &'a Game,
    pub sample: &'a Sample,
    pub budget: &'a Budget,
    /// Whether the sample looks the same under every permutation of the coordinates, declared so or not.
    pub symmetric: bool,
}

impl<'a> View<'a> {
    pub fn new(game: &'a Game, sample: &'a Sample, budget: &'a Budget) -> Self {
        let mut view = View { game, sample, budget, symmetric: false };
        let dimension = game.dimension();
        let mirrored = |point: &[u64]| {
            (1..dimension).all(|axis| {
                let mut image = point[..dimension].to_vec();
                image.swap(axis - 1, axis);
                view.find(&image).is_some_and(|found| found[dimension..] == point[dimension..])
            })
        };
        view.symmetric = dimension > 1
            && sample.to.iter().all(|&to| to == sample.to[0])
            && sample.points().step_by(view.count() / 500 + 1).all(mirrored);
        view
    }

    pub fn dimension(&self) -> usize {
        self.game.dimension()
    }

    pub fn free_axes(&self) -> usize {
        self.sample.capped.iter().filter(|&&capped| !capped).count()
    }

    pub fn has_values(&self) -> bool {
        self.sample.width > self.dimension()
    }

    pub fn count(&self) -> usize {
        self.sample.numbers.len() / self.sample.width
    }

    pub fn point(&self, index: usize) -> &'a [u64] {
        &self.sample.numbers[index * self.sample.width..][..self.sample.width]
    }

    /// The sample's point with these coordinates.
    pub fn find(&self, tuple: &[u64]) -> Option<&'a [u64]> {
        let (mut low, mut high) = (0, self.count());
        while low < high {
            let middle = (low + high) / 2;
            match self.point(middle)[..tuple.len()].cmp(tuple) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => return Some(self.point(middle)),
            }
        }
        None
    }

    pub fn is_position(&self, tuple: &[u64]) -> bool {
        self.game.domain == Cond::Const(true) || self.game.is_position(&integers(tuple), self.budget) == Ok(true)
    }

    /// The points, each sorted and listed once if the sample is symmetric and that can be said in few words.
    pub fn representatives(&self) -> impl Iterator<Item = &'a [u64]> + use<'a> {
        let sorted = self.sorts();
        self.sample.points().filter(move |point| !sorted || point.is_sorted())
    }

    pub fn sorts(&self) -> bool {
        self.symmetric && self.dimension() <= 3
    }

    /// What the coordinates of [`View::representatives`] are called.
    pub fn names(&self) -> Vec<Expr> {
        let names = coordinates(self.game);
        let [least, most] = ["min", "max"].map(|extreme| Expr::call(extreme, names.clone()));
        let median = match self.game.declares("median") {
            true => affine(names.iter().map(|name| (1, name)).chain([(-1, &least), (-1, &most)]), 0),
            false => Expr::call("median", names.clone()),
        };
        match self.dimension() {
            2 if self.sorts() => vec![least, most],
            3 if self.sorts() => vec![least, median, most],
            _ => names,
        }
    }

    /// A name for a power that hides nothing.
    pub fn power_name(&self) -> Option<&'static str> {
        ["p", "q", "r"].into_iter().find(|name| !self.game.declares(name))
    }

    /// Names for bound variables that hide nothing.
    pub fn fresh_names(&self) -> impl Iterator<Item = String> + '_ {
        let plain = ["n", "k", "m", "i", "j"].map(str::to_owned);
        plain.into_iter().chain((1..).map(|number| format!("n{number}"))).filter(|name| !self.game.declares(name))
    }
}

fn integers(tuple: &[u64]) -> Vec<Int> {
    tuple.iter().map(|&value| value.into()).collect()
}

/// Positions, each labelled with its value, or with 1 if it is in the level and 0 if not.
#[derive(Default)]
pub struct Examples {
    pub points: Vec<Vec<i64>>,
    pub labels: Vec<i64>,
}

impl Examples {
    /// About `size` examples: a small box whole, and beyond it points of the sample, near misses, and chance tuples.
    pub fn draw(view: &View, size: usize, seed: u64) -> Examples {
        let (to, dimension, mut rng) = (&view.sample.to, view.dimension(), fastrand::Rng::with_seed(seed));
        let cells = |side: u64| to.iter().fold(1u64, |cells, &to| cells.saturating_mul((to + 1).min(side)));
        let whole = cells(u64::MAX) <= size as u64 * 5 / 4;
        let side =
            if whole { u64::MAX } else { (2..).take_while(|&side| cells(side) <= size as u64 / 3).last().unwrap_or(1) };
        let corner = |mut index: u64| -> Vec<u64> {
            let digit = |&to: &u64| {
                let radix = (to + 1).min(side);
                let rest = index / radix;
                std::mem::replace(&mut index, rest) % radix
            };
            to.iter().map(digit).collect()
        };
        let mut tuples: Vec<Vec<u64>> = (0..cells(side)).map(corner).collect();
        for _ in 0..if whole || view.count() == 0 { 0 } else { size / 5 } {
            let point = view.point(index(&mut rng, 0..view.count()))[..dimension].to_vec();
            let mut near = point.clone();
            for _ in 0..index(&mut rng, 1..dimension + 1) {
                let axis = index(&mut rng, 0..dimension);
                near[axis] = near[axis].saturating_add_signed(rng.i64(-2..=2)).min(to[axis]);
            }
            // One coordinate changed freely finds the conditions that the others alone do not settle.
            let (mut mixed, axis) = (point.clone(), index(&mut rng, 0..dimension));
            mixed[axis] = rng.u64(..=to[axis]);
            tuples.extend([point, near, mixed, to.iter().map(|&to| rng.u64(..=to)).collect()]);
        }
        tuples.sort_unstable();
        tuples.dedup();
        let mut examples = Examples::default();
        for tuple in tuples {
            let label = match view.find(&tuple) {
                Some(point) => Some(point.get(dimension).map_or(1, |&value| value as i64)),
                None => (!view.has_values() && view.is_position(&tuple)).then_some(0),
            };
            examples.labels.extend(label);
            examples.points.extend(label.map(|_| tuple.iter().map(|&value| value as i64).collect()));
        }
        examples
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// Adds some of the examples of `trial` that the formula gets wrong, and says whether there were any. `None` if
    /// there were so many that the formula has only learnt its examples by heart.
    pub fn add_mistakes(&mut self, trial: &Examples, form: &ClosedForm, budget: &Budget) -> Option<bool> {
        budget.spend((trial.len() * (300 + 4 * form.expr.size())) as u64).ok()?;
        let (mut evaluator, mut mistakes) = (Evaluator::new(&[], budget), Vec::new());
        for (point, &label) in trial.points.iter().zip(&trial.labels) {
            point.iter().enumerate().for_each(|(slot, &value)| evaluator.set(slot, value.into()));
            let predicted = match &form.meaning {
                Meaning::Set { cond, .. } => evaluator.holds(cond).ok().map(i64::from),
                Meaning::Function(term) => evaluator.number(term).ok().and_then(|value| value.to_i64()),
            };
            mistakes.extend((predicted != Some(label)).then_some((point, label)));
        }
        for (point, label) in mistakes.iter().step_by(mistakes.len() / 150 + 1) {
            self.points.push((*point).clone());
            self.labels.push(*label);
        }
        (mistakes.len() * 25 <= trial.len()).then_some(!mistakes.is_empty())
    }
}
