//! Pugh's Omega test, with coefficients that are polynomials in the params.
//!
//! Unknowns are eliminated exactly while that is possible, with changes of coordinates to help. Otherwise the real
//! shadow is tried, which may refute the system, or give a model that extends to it. If it does neither, the narrowest
//! range that the shadow showed is split.

use std::rc::Rc;

use grundy_rules::{Budget, Int, Limit};

use crate::lattice::Lattice;
use crate::params::{Params, Sides};
use crate::poly::{Poly, Var, floor};
use crate::proof::{Fact, Label, Proof};
use crate::system::{Advice, System, strongest, substituted};
use crate::variables::{Point, Variables, at};

/// Eliminations can square the size of a system and double its degree. Those that are decided at all stay below these.
const LARGEST: usize = 4000;
const HIGHEST_DEGREE: usize = 7;
/// A system that needs more splits is left for the tableau to make smaller, and so is one that needs more steps in a row.
const MOST_SPLITS: usize = 300;
const MOST_WORK: u64 = 400_000_000;
const MOST_GUESSES: usize = 3;
const MOST_DEPTH: usize = 400;
/// How far the rows without an opposite are scaled to one size in the lattice. No one choice suits all systems.
const SCALINGS: [f64; 3] = [0.0, 1.0, 0.5];
/// How far from their bounds the params are in a generic point, and the variables in a model. Small values of the params
/// make models in which too many things happen to be equal.
const GENERIC: i64 = 10_000;
const SPREAD: i64 = 5;

pub enum Answer {
    Refuted(Proof),
    Model(Point),
    Unknown,
}

pub struct Omega<'a> {
    variables: &'a mut Variables,
    labels: &'a mut Label,
    budget: &'a Budget,
    params: Rc<Params>,
    scaling: f64,
    spread: i64,
    splits: usize,
    /// The splits that had no good advice.
    guesses: usize,
    depth: usize,
    /// Present inside a shadow, where nothing is split.
    advice: Option<Vec<Advice>>,
}

/// The rows that bound an unknown from one side, each with the size of its coefficient and why that is positive.
type Side = Vec<(Fact, Poly, Sides)>;

struct Elimination {
    var: Var,
    lower: Side,
    upper: Side,
    /// A coefficient whose sign is not known. Its row is dropped.
    doubtful: Option<Poly>,
}

impl<'a> Omega<'a> {
    /// Decides the rows, with one lattice after another.
    pub fn solve(
        rows: &[Fact],
        variables: &mut Variables,
        labels: &mut Label,
        budget: &Budget,
    ) -> Result<Answer, Limit> {
        for scaling in SCALINGS {
            let own = budget.with_work(MOST_WORK);
            match (Omega { scaling, ..Omega::new(variables, labels, &own) }).decide(rows.to_vec()) {
                Ok(Answer::Unknown) | Err(_) => budget.check()?,
                answer => return answer,
            }
        }
        Ok(Answer::Unknown)
    }

    fn new(variables: &'a mut Variables, labels: &'a mut Label, budget: &'a Budget) -> Self {
        Omega {
            variables,
            labels,
            budget,
            scaling: 1.0,
            params: Rc::default(),
            spread: SPREAD,
            splits: 0,
            guesses: 0,
            depth: 0,
            advice: None,
        }
    }

    fn decide(&mut self, rows: Vec<Fact>) -> Result<Answer, Limit> {
        let size: usize = rows.iter().map(|row| row.terms().len() * row.degree()).sum();
        self.budget.spend(3000 + 500 * size as u64)?;
        self.depth += 1;
        let answer = match strongest(rows) {
            Err(fact) => Ok(Answer::Refuted(Proof::contradiction(fact))),
            Ok(rows) if rows.is_empty() => Ok(Answer::Model(Point::default())),
            Ok(rows)
                if size > LARGEST
                    || rows.iter().any(|row| row.degree() > HIGHEST_DEGREE)
                    || self.depth > MOST_DEPTH =>
            {
                Ok(Answer::Unknown)
            }
            Ok(rows) if rows.iter().all(|row| row.degree() == 1) => {
                self.reduce(System::new(rows, Rc::default(), &|_| false))
            }
            Ok(rows) => self.with_params(rows),
        };
        self.depth -= 1;
        answer
    }

    /// Decides linear rows by themselves, even from inside a shadow.
    fn aside(&mut self, rows: Vec<Fact>, spread: i64) -> Result<Answer, Limit> {
        Omega { spread, depth: self.depth, ..Omega::new(self.variables, self.labels, self.budget) }.decide(rows)
    }

    /// Deals with the rows that have only params, and then with the others.
    fn with_params(&mut self, all: Vec<Fact>) -> Result<Answer, Limit> {
        let (bounds, rows): (Vec<Fact>, Vec<Fact>) = all.iter().cloned().partition(|row| self.variables.is_fixed(row));
        let (linear, mut curved): (Vec<Fact>, Vec<Fact>) = bounds.into_iter().partition(|row| row.degree() == 1);
        let mut own = System::new(linear.clone(), Rc::default(), &|_| false);
        own.advise_ranges(true);
        self.advice.iter_mut().for_each(|all| all.append(&mut own.advice));
        if let Some((var, equation)) = own.solvable() {
            return self.substitute(&all, var, &equation);
        }
        if own.pairs.iter().any(|(.., width)| width.is_zero())
            && let Some((var, sum)) = Lattice::new(&own, self.scaling).reduction()
        {
            return self.change(&all, var, sum);
        }
        // Equal bounds may rest on other assumptions, so only their generic point can be kept.
        let known = &self.params.bounds;
        if known.len() != linear.len() || known.iter().zip(&linear).any(|(a, b)| !a.is(b)) {
            let generic = match known.iter().map(|row| &**row).eq(linear.iter().map(|row| &**row)) {
                true => self.params.generic.clone(),
                false => match self.aside(linear.clone(), GENERIC)? {
                    Answer::Model(generic) => generic,
                    other => return Ok(other),
                },
            };
            self.params = Rc::new(Params::new(linear.clone(), generic));
        }
        let params = self.params.clone();
        for row in &curved {
            if let Some(denial) = params.natural(&row.denied()) {
                return self.decide(vec![row.plus_fact(&denial[0])]);
            }
        }
        curved.retain(|row| params.natural(row).is_none());
        let mut system = System::new(rows, params, &|var| self.variables.is_param(var));
        system.advice = own.advice.into_iter().chain(system.advice).collect();
        // Opposite rows may tell something new of the params.
        let is_news = |(.., width): &&(usize, usize, Poly)| {
            system.params.natural(width).is_none() && !curved.iter().any(|row| row.implies(&width.clone().tightened()))
        };
        if let Some((a, b, _)) = system.pairs.iter().find(is_news) {
            let news = system.rows[*a].plus_fact(&system.rows[*b]);
            return self.decide([linear, curved, system.rows, vec![news]].concat());
        }
        self.reduce_with(system, [linear, curved].concat())
    }

    fn reduce(&mut self, system: System) -> Result<Answer, Limit> {
        match system.pairs.iter().find(|(.., width)| width.offset().is_negative()) {
            Some(&(a, b, _)) => self.decide(vec![system.rows[a].plus_fact(&system.rows[b])]),
            None => self.reduce_with(system, Vec::new()),
        }
    }

    /// Gets rid of one unknown. `bounds` are the rows that have none.
    fn reduce_with(&mut self, mut system: System, bounds: Vec<Fact>) -> Result<Answer, Limit> {
        let all = [&bounds[..], &system.rows].concat();
        system.advise_ranges(false);
        let mut advice = std::mem::take(&mut system.advice);
        let is_shadow = self.advice.as_mut().map(|all| all.append(&mut advice)).is_some();
        if let Some((var, equation)) = system.solvable() {
            return self.substitute(&all, var, &equation);
        }
        let choices: Vec<Elimination> = system.unknowns.iter().map(|&var| Elimination::new(&system, var)).collect();
        if let Some(exact) = choices.iter().filter(|own| own.is_exact(&system.params)).min_by_key(|own| own.growth()) {
            let answer = self.decide(exact.shadow(&all, &system.params))?;
            return Ok(self.extended(answer, exact.var, &all).unwrap_or(Answer::Unknown));
        }
        let mut lattice = Lattice::new(&system, self.scaling);
        if let Some((var, sum)) = lattice.reduction() {
            return self.change(&all, var, sum);
        }
        for (param, modulus) in
            std::mem::take(&mut lattice.residues).into_iter().filter(|(_, modulus)| *modulus > Int::ONE)
        {
            let quotient = self.variables.quotient(Poly::var(param), Poly::number(modulus.clone()));
            let mut residues =
                Advice::range(&Poly::var(param) - &Poly::var(quotient).scaled(&modulus), modulus - Int::ONE);
            residues.cost = residues.cost.saturating_add(8);
            advice.push(residues);
        }
        let widest = (0..choices.len()).min_by(|&a, &b| lattice.thinness(a).total_cmp(&lattice.thinness(b)));
        let widest = widest.map(|place| &choices[place]);
        advice.extend(widest.and_then(|own| own.doubtful.clone()).map(Advice::sign));
        self.advice.get_or_insert_default().append(&mut advice);
        let answer = match widest {
            Some(own) => {
                self.decide(own.shadow(&all, &system.params)).map(|answer| self.extended(answer, own.var, &all))
            }
            // Only bounds are left, and some are not linear.
            None => self.aside(system.params.bounds.clone(), SPREAD).map(|answer| match answer {
                Answer::Model(point) if all.iter().any(|row| at(&point, row).is_negative()) => Err(point),
                other => Ok(other),
            }),
        }?;
        let is_open = !is_shadow && matches!(answer, Ok(Answer::Unknown) | Err(_));
        // The narrowest pairs of rows make small systems, whose shadows show more.
        system.pairs.sort_by_cached_key(|(.., width)| system.params.value(width));
        for count in (2..=system.pairs.len()).filter(|_| is_open) {
            if self.advice.iter().flatten().any(|own| own.cost <= 2) {
                break;
            }
            let paired = system.pairs[..count].iter().flat_map(|&(a, b, _)| [a, b]).map(|place| &system.rows[place]);
            if let refuted @ Answer::Refuted(_) = self.decide(bounds.iter().chain(paired).cloned().collect())? {
                self.advice = None;
                return Ok(refuted);
            }
        }
        let advice = if is_shadow { Vec::new() } else { self.advice.take().unwrap_or_default() };
        match answer {
            Ok(Answer::Unknown) | Err(_) if !is_shadow => {
                let dark = answer.err().and_then(|point| widest?.dark_shadow(&point));
                self.split(all, &system.params, advice, dark)
            }
            answer => Ok(answer.unwrap_or(Answer::Unknown)),
        }
    }

    fn substitute(&mut self, rows: &[Fact], var: Var, equation: &[Fact; 2]) -> Result<Answer, Limit> {
        let answer = self.decide(substituted(rows, var, equation))?;
        Ok(self.extended(answer, var, equation).unwrap_or(Answer::Unknown))
    }

    /// Puts a new variable for `sum` in the place of `var`.
    fn change(&mut self, rows: &[Fact], var: Var, sum: Poly) -> Result<Answer, Limit> {
        let operands = (sum, Poly::number(1));
        let new = self.variables.quotient(operands.0.clone(), operands.1.clone());
        self.substitute(rows, var, &Fact::remainders(new, &operands, &[]))
    }

    /// Gives a model the value of an eliminated variable. The error is a model that has none.
    fn extended(&self, answer: Answer, var: Var, rows: &[Fact]) -> Result<Answer, Point> {
        let Answer::Model(mut point) = answer else { return Ok(answer) };
        point.remove(&var);
        let (mut low, mut high) = (None::<Int>, None::<Int>);
        for row in rows.iter().filter(|row| row.uses(var)) {
            let (slope, rest) = (at(&point, &row.coefficient(var)), at(&point, row));
            match slope.cmp(&Int::ZERO) {
                std::cmp::Ordering::Greater => low = low.max(Some(-&floor(&rest, &slope))),
                std::cmp::Ordering::Less => high = high.into_iter().chain([floor(&rest, &-&slope)]).min(),
                std::cmp::Ordering::Equal if rest.is_negative() => return Err(point),
                std::cmp::Ordering::Equal => {}
            }
        }
        let step = Int::from(self.spread * i64::from(var % 3 + 2) / 2 + i64::from(var % 2));
        let value = match (low, high) {
            (Some(low), Some(high)) if low > high => return Err(point),
            (Some(low), Some(high)) => floor(&(&high - &low), &2.into()).min(step) + low,
            (low, high) => low.map(|low| &low + &step).or(high.map(|high| high - step)).unwrap_or_default(),
        };
        point.insert(var, value);
        Ok(Answer::Model(point))
    }

    /// A model with some values of the params, where the test is complete.
    fn instance(&mut self, rows: &[Fact], params: &Params) -> Result<Option<Point>, Limit> {
        let Answer::Model(values) = self.aside(params.bounds.clone(), SPREAD)? else { return Ok(None) };
        let fixed =
            |var| self.variables.is_param(var).then(|| Poly::number(values.get(&var).cloned().unwrap_or_default()));
        let rows = rows.iter().map(|row| Fact::assumed(row.substitute(&fixed), 0)).collect();
        Ok(if let Answer::Model(point) = self.aside(rows, SPREAD)? {
            Some(point.into_iter().chain(values).collect())
        } else {
            None
        })
    }

    /// Splits by the cheapest advice that tells something new. Failing that, a linear system is split by `dark`, and
    /// another loses the least value of a param.
    fn split(
        &mut self,
        rows: Vec<Fact>,
        params: &Params,
        mut advice: Vec<Advice>,
        dark: Option<Poly>,
    ) -> Result<Answer, Limit> {
        let is_linear = rows.iter().all(|row| row.degree() == 1);
        if !is_linear && let Some(point) = self.instance(&rows, params)? {
            return Ok(Answer::Model(point));
        }
        advice.sort_by_key(|own| own.cost);
        let cuts = |Advice { poly, width, .. }: &Advice| match width.is_zero() {
            true => vec![poly.clone(), poly.plus(-1)],
            false => vec![poly.plus(floor(&-width, &2.into()))],
        };
        let (cheap, dear): (Vec<_>, Vec<_>) = advice.iter().partition(|own| own.cost <= 64);
        self.guesses += usize::from(!is_linear && cheap.is_empty());
        let least = params.bounds.iter().map(|bound| bound.plus(-1)).filter(|_| self.guesses <= MOST_GUESSES);
        let last: Vec<Poly> = if is_linear { Vec::from_iter(dark) } else { least.collect() };
        let dear: Vec<Poly> = dear.into_iter().flat_map(cuts).collect();
        let later = if is_linear { [last, dear] } else { [dear, last] }.concat();
        let is_known = |poly: &Poly| {
            params.natural(poly).is_some_and(|_| self.variables.is_fixed(poly))
                || rows.iter().any(|row| row.implies(poly))
        };
        let mut candidates =
            cheap.into_iter().flat_map(cuts).chain(later).map(|poly| self.in_terms_of(&poly, &rows).tightened());
        let found = candidates.find(|poly| poly.degree() > 0 && !is_known(poly) && !is_known(&poly.denied()));
        (self.splits, *self.labels) = (self.splits + 1, *self.labels + 1);
        let Some(poly) = found.filter(|_| self.splits <= MOST_SPLITS) else { return Ok(Answer::Unknown) };

        let is_new = |var: &Var| !rows.iter().any(|row| row.uses(*var));
        let defined = |var| {
            Some(Fact::remainders(var, self.variables.operands(var).filter(|(_, under)| under.degree() == 0)?, &[]))
        };
        let (label, news): (Label, Vec<Fact>) =
            (*self.labels, poly.vars().filter(is_new).filter_map(defined).flatten().collect());
        let with = |side: Poly| [&rows[..], &news, &[Fact::assumed(side, label)]].concat();
        Ok(match self.decide(with(poly.clone()))? {
            Answer::Refuted(first) if first.needs(label) => match self.decide(with(poly.denied()))? {
                Answer::Refuted(second) => Answer::Refuted(Proof::split(poly, label, [first, second])),
                other => other,
            },
            Answer::Unknown => match self.decide(with(poly.denied()))? {
                Answer::Refuted(second) if second.needs(label) => Answer::Unknown,
                other => other,
            },
            other => other,
        })
    }

    /// Undoes the changes of coordinates that were made after these rows.
    fn in_terms_of(&self, poly: &Poly, rows: &[Fact]) -> Poly {
        poly.substitute(&|var| {
            let (sum, _) = self.variables.operands(var).filter(|(_, under)| under.is_unit())?;
            (!rows.iter().any(|row| row.uses(var))).then(|| self.in_terms_of(sum, rows))
        })
    }
}

impl Elimination {
    fn new(system: &System, var: Var) -> Elimination {
        let mut own = Elimination { var, lower: Vec::new(), upper: Vec::new(), doubtful: None };
        for row in system.rows.iter().filter(|row| row.uses(var)) {
            let slope = row.coefficient(var);
            match system.params.sign(&slope) {
                Some((true, sides)) => own.lower.push((row.clone(), slope, sides)),
                Some((false, sides)) => own.upper.push((row.clone(), -&slope, sides)),
                None => own.doubtful = Some(slope),
            }
        }
        own
    }

    fn pairs(&self) -> impl Iterator<Item = [&(Fact, Poly, Sides); 2]> {
        self.lower.iter().flat_map(|lower| self.upper.iter().map(move |upper| [lower, upper]))
    }

    fn growth(&self) -> isize {
        (self.lower.len() * self.upper.len()) as isize - (self.lower.len() + self.upper.len()) as isize
    }

    /// Whether there is an integer between any two bounds that do not cross.
    fn is_exact(&self, params: &Params) -> bool {
        let is_wide = |[(lower, a, _), (upper, b, _)]: [&(Fact, Poly, Sides); 2]| {
            let spare = || (&(&**lower + upper) - a).plus(1);
            a.is_unit()
                || b.is_unit()
                || a == b
                    && spare().vars().all(|var| params.generic.contains_key(&var))
                    && params.natural(&spare()).is_some()
        };
        self.doubtful.is_none() && self.pairs().all(is_wide)
    }

    /// The rows without the unknown, and that no two of its bounds cross.
    fn shadow(&self, rows: &[Fact], params: &Params) -> Vec<Fact> {
        let combined = |[(lower, a, p), (upper, b, q)]: [&(Fact, Poly, Sides); 2]| {
            let least = if a.degree() <= b.degree() { a } else { b };
            let common = least.divided(&least.content());
            let cancelled = || {
                let (a, b) = (a.div_exact(&common)?, b.div_exact(&common)?);
                Some(([params.natural(&a)?, params.natural(&b)?].concat(), a, b))
            };
            let (sides, a, b) = cancelled().unwrap_or_else(|| ([&p[..], q].concat(), a.clone(), b.clone()));
            Fact::sum(vec![(b, lower.clone()), (a, upper.clone())], sides)
        };
        rows.iter().filter(|row| !row.uses(self.var)).cloned().chain(self.pairs().map(combined)).collect()
    }

    /// For two bounds with no integer between them at the point: that they are far enough apart to have one.
    fn dark_shadow(&self, point: &Point) -> Option<Poly> {
        let is_empty = |[(lower, a, _), (upper, b, _)]: &[&(Fact, Poly, Sides); 2]| {
            (floor(&at(point, lower), &at(point, a)) + floor(&at(point, upper), &at(point, b))).is_negative()
        };
        let [(lower, a, _), (upper, b, _)] = self.pairs().find(is_empty)?;
        Some(&(&(b * lower) + &(a * upper)) - &(&a.plus(-1) * &b.plus(-1)))
    }
}
