//! From values that satisfy some inequalities to terms that do so at all points like this one.
//!
//! This is model-based projection: each unknown is set by an equation, or to its tightest bound on one side. With
//! coefficients in the params the result may be wrong, so the choices are random, and the caller tests what comes out.

use grundy_rules::Int;
use grundy_rules::portable::shuffle;

use crate::poly::{Poly, Var, floor};
use crate::variables::{Point, Variables, at};

struct Projection<'a> {
    variables: &'a mut Variables,
    /// Each is at least 0.
    rows: Vec<Poly>,
    /// Of every variable in the rows, quotients too.
    values: Point,
    unknowns: Vec<Var>,
    /// Each unknown that is gone, as the floor of a fraction in those that go later.
    solved: Vec<(Var, Poly, Poly)>,
}

/// Terms for the free variables `sought`, given rows that are at least 0 at the point.
pub fn generalise(
    variables: &mut Variables,
    rows: &[Poly],
    point: &Point,
    sought: &[Var],
    rng: &mut fastrand::Rng,
) -> Option<Vec<Poly>> {
    let all = variables.closure(rows.iter().flat_map(Poly::vars).chain(sought.iter().copied()));
    let values: Point = all.iter().map(|&var| (var, variables.value(point, &Poly::var(var)))).collect();
    let (mut unknowns, mut rows, keeps_residues) = (sought.to_vec(), rows.to_vec(), rng.bool());
    for &var in &all {
        let Some((over, under)) =
            variables.operands(var).filter(|(over, _)| unknowns.iter().any(|&own| over.uses(own)))
        else {
            continue;
        };
        let rest = over - &(under * &Poly::var(var));
        let own = rest.plus(-&at(&values, &rest));
        let is_fixed = keeps_residues && under.constant().is_some_and(|under| under <= 8.into());
        rows.extend(if is_fixed { [-&own, own] } else { [(&rest - under).denied(), rest] });
        unknowns.push(var);
    }
    let mut projection = Projection { variables, rows, values, unknowns, solved: Vec::new() };
    while !projection.unknowns.is_empty() {
        projection.step(rng)?;
    }
    let mut terms: Vec<(Var, Poly)> = Vec::new();
    let term = |terms: &[(Var, Poly)], var| terms.iter().find(|(own, _)| *own == var).map(|(_, term)| term.clone());
    for (var, over, under) in projection.solved.into_iter().rev() {
        let (whole, rest) = over.substitute(&|var| term(&terms, var)).div_rem(&under);
        let fraction = match (rest.constant(), under.constant()) {
            (Some(over), Some(under)) => Poly::number(floor(&over, &under)),
            _ if rest.is_zero() => rest,
            _ => Poly::var(variables.quotient(rest, under)),
        };
        terms.push((var, &whole + &fraction));
    }
    sought.iter().map(|&var| term(&terms, var)).collect()
}

impl Projection<'_> {
    fn step(&mut self, rng: &mut fastrand::Rng) -> Option<()> {
        let rows =
            std::mem::take(&mut self.rows).into_iter().filter(|row| self.unknowns.iter().any(|&var| row.uses(var)));
        self.rows = rows.map(Poly::tightened).collect();
        (self.rows.len() < 300 && self.solved.len() < 60).then(|| shuffle(rng, &mut self.unknowns))?;
        let size = |row: &Poly, var: Var| at(&self.values, &row.coefficient(var));
        let equations = self.rows.iter().filter(|row| self.rows.contains(&-*row));
        let pivots = equations.flat_map(|row| self.unknowns.iter().map(move |&var| (row, var)));
        if let Some((row, var)) = pivots
            .filter(|&(row, var)| size(row, var) > Int::ZERO)
            .min_by_key(|&(row, var)| (row.coefficient(var).degree(), size(row, var)))
        {
            let (row, slope) = (row.clone(), row.coefficient(var));
            // Euclid's algorithm: a new unknown takes the multiples of this one's coefficient from the others.
            let taken = row.part(|own| own != var && self.unknowns.contains(&own)).div_rem(&slope).0;
            if slope.is_unit() || taken.is_zero() {
                self.set(var, &row);
                return Some(());
            }
            let (new, sum) = (self.variables.free(false), &Poly::var(var) + &taken);
            self.values.insert(new, at(&self.values, &sum));
            self.unknowns.push(new);
            self.set(var, &(&sum - &Poly::var(new)));
            return Some(());
        }
        let is_plain = |var: &&Var| self.rows.iter().all(|row| !row.uses(**var) || row.coefficient(**var).is_unit());
        let (var, is_lower) =
            (*self.unknowns.iter().find(is_plain).filter(|_| rng.u8(..4) > 0).unwrap_or(&self.unknowns[0]), rng.bool());
        let slack = |row: &&Poly| {
            (size(row, var).is_negative() == is_lower, floor(&at(&self.values, row), &size(row, var).abs()))
        };
        shuffle(rng, &mut self.rows);
        let tightest = self.rows.iter().filter(|row| !size(row, var).is_zero()).min_by_key(slack).cloned();
        self.set(var, &tightest.unwrap_or_else(|| Poly::var(var).plus(-&self.values[&var])));
        Some(())
    }

    /// Gives the unknown the last value that the row allows.
    fn set(&mut self, var: Var, row: &Poly) {
        let (slope, rest) = (row.coefficient(var), row - &row.part(|own| own == var));
        let is_lower = at(&self.values, &slope) > Int::ZERO;
        let (size, exact) = if is_lower { (slope, -&rest) } else { (-&slope, rest) };
        let over = if is_lower { (&exact + &size).plus(-1) } else { exact.clone() };
        let without = |own: &Poly| match own.coefficient(var) {
            times if times.is_zero() => own.clone(),
            times => &(&size * &(own - &own.part(|own| own == var))) + &(&times * &exact),
        };
        self.rows = self.rows.iter().map(without).filter(|row| !at(&self.values, row).is_negative()).collect();
        self.unknowns.retain(|&own| own != var);
        self.solved.push((var, over, size));
    }
}
