//! A conjunction of inequalities, kept in a strong form: rounded, without weaker rows, and with opposite rows paired.

use std::rc::Rc;

use grundy_rules::Int;
use rustc_hash::FxHashMap;

use crate::params::Params;
use crate::poly::{Poly, Var, floor};
use crate::proof::Fact;

/// A split that may help where elimination fails: the polynomial lies in `0..=width`, or its sign is wanted.
pub struct Advice {
    pub poly: Poly,
    pub width: Int,
    /// About how many cases it leads to.
    pub cost: u64,
}

/// What advice on the params costs: their small values are a few cases more, which end in constant coefficients.
const PARAM_COST: u64 = 3;

impl Advice {
    pub fn sign(poly: Poly) -> Advice {
        Advice { poly, width: Int::ZERO, cost: PARAM_COST + 2 }
    }

    pub fn range(poly: Poly, width: Int) -> Advice {
        Advice { poly, cost: width.to_u64().unwrap_or(u64::MAX), width }
    }
}

pub struct System {
    /// Each is linear in the unknowns, with coefficients in the params.
    pub rows: Vec<Fact>,
    pub params: Rc<Params>,
    /// In increasing order.
    pub unknowns: Vec<Var>,
    /// Rows whose unknowns cancel, with their sum.
    pub pairs: Vec<(usize, usize, Poly)>,
    pub advice: Vec<Advice>,
}

/// Of rows that differ by a constant keeps the strongest, and drops true constants. The error is a false one.
pub fn strongest(all: Vec<Fact>) -> Result<Vec<Fact>, Fact> {
    let (mut places, mut rows) = (FxHashMap::default(), Vec::<Fact>::new());
    for row in &all {
        if row.degree() == 0 {
            if row.offset().is_negative() {
                return Err(row.clone());
            }
            continue;
        }
        let place = *places.entry(row.varying()).or_insert(rows.len());
        match rows.get_mut(place) {
            Some(known) if row.offset() < known.offset() => *known = row.clone(),
            Some(_) => {}
            None => rows.push(row.clone()),
        }
    }
    Ok(rows)
}

impl System {
    /// The variables of the rows are unknowns, but for those that are params.
    pub fn new(rows: Vec<Fact>, params: Rc<Params>, is_param: &dyn Fn(Var) -> bool) -> System {
        let mut unknowns: Vec<Var> = rows.iter().flat_map(|row| row.vars()).filter(|&var| !is_param(var)).collect();
        unknowns.sort_unstable();
        unknowns.dedup();
        let mut system = System { rows: Vec::new(), params, unknowns, pairs: Vec::new(), advice: Vec::new() };
        let rounded: Vec<Fact> = rows.into_iter().flat_map(|row| system.round(row)).collect();

        let mut groups = FxHashMap::<Poly, Vec<usize>>::default();
        let mut kept: Vec<Option<Fact>> = Vec::new();
        for row in rounded {
            let group = groups.entry(row.part(|var| !is_param(var))).or_default();
            let is_below = |a: &Fact, b: &Fact| system.params.natural(&(&**b - a)).is_some();
            if !group.iter().flat_map(|&place| &kept[place]).any(|known| is_below(known, &row)) {
                group.iter().for_each(|&place| _ = kept[place].take_if(|known| is_below(&row, known)));
                group.push(kept.len());
                kept.push(Some(row));
            }
        }
        system.rows = kept.into_iter().flatten().collect();

        groups.clear();
        for (place, row) in system.rows.iter().enumerate() {
            let part = row.part(|var| !is_param(var));
            for &other in groups.get(&-&part).into_iter().flatten() {
                system.pairs.push((other, place, &**row + &system.rows[other]));
            }
            groups.entry(part).or_default().push(place);
        }
        system
    }

    /// A row `g * sum + c >= 0`, where `g` is a polynomial, gives `sum + floor(c / g) >= 0`. That replaces the row if the
    /// floor is the same polynomial for all values of the params, and otherwise a bound on it joins the row.
    fn round(&mut self, row: Fact) -> Vec<Fact> {
        let Some((by, sum, rest)) = self.common_factor(&row) else { return vec![row] };
        let (params, (whole, rest)) = (&self.params, rest.div_rem(&by));
        let usual = floor(&params.value(&rest), &params.value(&by));
        let Some(is_natural) = params.natural(&by).filter(|_| usual.bits() < 8) else { return vec![row] };
        let excess = |times: &Int| &rest - &by.scaled(times);
        for times in (0..4).map(|more| &usual + &Int::from(more)) {
            let room = excess(&(&times + &Int::ONE)).denied();
            let Some(fits) = params.natural(&room) else {
                self.advice.extend((times == usual).then(|| Advice::sign(room)));
                continue;
            };
            let rounded = row.rounded(by.clone(), (&sum + &whole).plus(times.clone()), [is_natural, fits].concat());
            if params.natural(&excess(&times)).is_some() {
                return vec![rounded];
            }
            self.advice.extend((times == usual).then(|| Advice::sign(excess(&times))));
            return vec![rounded, row];
        }
        vec![row]
    }

    /// The row as `g * sum + c`, where `g` is no constant, and is positive for large params.
    fn common_factor(&self, row: &Poly) -> Option<(Poly, Poly, Poly)> {
        if row.degree() < 2 {
            return None;
        }
        let part = row.part(|var| self.unknowns.contains(&var));
        let coefficients = self.unknowns.iter().map(|&var| row.coefficient(var)).filter(|own| !own.is_zero());
        let least = coefficients.min_by_key(Poly::degree).filter(|least| least.degree() > 0)?;
        let by = least.divided(&least.content()).scaled(&part.content());
        let by = if self.params.value(&by).is_negative() { -&by } else { by };
        Some((by.clone(), part.div_exact(&by)?, row - &part))
    }

    /// An equation, as a row and its opposite, with an unknown whose coefficient is 1 or -1.
    pub fn solvable(&self) -> Option<(Var, [Fact; 2])> {
        let equations = self.pairs.iter().filter(|(.., width)| width.is_zero());
        let units = equations.flat_map(|&(a, b, _)| {
            self.unknowns
                .iter()
                .filter(move |&&var| self.rows[a].coefficient(var).is_unit())
                .map(move |&var| (var, a, b))
        });
        let (var, a, b) = units.min_by_key(|&(var, a, _)| (self.rows[a].terms().len(), std::cmp::Reverse(var)))?;
        Some((var, [a, b].map(|place| self.rows[place].clone())))
    }

    /// Notes the pairs of constant width.
    pub fn advise_ranges(&mut self, are_params: bool) {
        for (place, _, width) in &self.pairs {
            let Some(mut advice) = width.constant().map(|width| Advice::range((*self.rows[*place]).clone(), width))
            else {
                continue;
            };
            advice.cost = advice.cost.saturating_add(u64::from(are_params));
            self.advice.push(advice);
        }
    }
}

/// The rows without `var`, by an equation in which its coefficient is 1 or -1.
pub fn substituted(rows: &[Fact], var: Var, [equation, opposite]: &[Fact; 2]) -> Vec<Fact> {
    let sign = -&equation.coefficient(var);
    let without = |mut row: Fact| {
        while row.uses(var) {
            let times = &row.coefficient(var) * &sign;
            row = Fact::sum(vec![(Poly::number(1), row), (times, equation.clone())], vec![opposite.clone()]);
        }
        row
    };
    rows.iter().cloned().map(without).collect()
}
