//! Changes of coordinates that make the thin directions of a system its axes, as in Lenstra's algorithm.
//!
//! Each unknown is a column of coefficients, in which a row weighs more the narrower it is. Columns are reduced in pairs,
//! as Gauss did. The weights are floating-point numbers, which can only make a choice less good.

use grundy_rules::Int;

use crate::poly::{Poly, Var};
use crate::system::System;

pub struct Lattice<'a> {
    system: &'a System,
    weights: Vec<f64>,
    columns: Vec<Vec<f64>>,
    /// Params and moduli whose residues would allow a reduction that is not possible without them.
    pub residues: Vec<(Var, Int)>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl<'a> Lattice<'a> {
    /// A row without an opposite is divided by this power of its largest coefficient.
    pub fn new(system: &'a System, scaling: f64) -> Self {
        let size = |poly: &Poly| system.params.size(poly);
        let largest =
            |row: &Poly| system.unknowns.iter().map(|&var| size(&row.coefficient(var)).abs()).fold(1.0, f64::max);
        let mut weights: Vec<f64> = system.rows.iter().map(|row| 1e-6 / largest(row).powf(scaling)).collect();
        for (place, _, width) in &system.pairs {
            weights[*place] = weights[*place].max(1.0 / (size(width).max(0.0) + 1e-5));
        }
        let column = |&var: &Var| {
            system.rows.iter().zip(&weights).map(|(row, weight)| weight * size(&row.coefficient(var))).collect()
        };
        Lattice { system, columns: system.unknowns.iter().map(column).collect(), weights, residues: Vec::new() }
    }

    /// The larger it is, the fewer values the unknown can take.
    pub fn thinness(&self, unknown: usize) -> f64 {
        dot(&self.columns[unknown], &self.columns[unknown])
    }

    /// An unknown `x`, and the `x + t * y` to put in its place that most shortens the column of `y`.
    pub fn reduction(&mut self) -> Option<(Var, Poly)> {
        let (System { rows, params, unknowns, .. }, mut best) = (self.system, None::<(f64, Var, Poly)>);
        for (x, short) in self.columns.iter().enumerate() {
            let heaviest = (0..self.weights.len()).max_by(|&a, &b| short[a].abs().total_cmp(&short[b].abs()))?;
            for (y, long) in self.columns.iter().enumerate().filter(|&(y, _)| y != x) {
                let ideal = dot(short, long) / dot(short, short);
                if !(0.55..1e18).contains(&ideal.abs()) {
                    continue;
                }
                let [over, under] = [y, x].map(|own| rows[heaviest].coefficient(unknowns[own]));
                let times = if over.degree() > under.degree() {
                    let (times, rest) = over.div_rem(&under);
                    if let (true, Some((_, size))) = (rest.degree() > under.degree(), under.terms().last()) {
                        self.residues.extend(rest.vars().map(|param| (param, size.abs())));
                    }
                    times
                } else if ideal.abs() < 500.0 || params.generic.is_empty() {
                    Poly::number(ideal.round() as i64)
                } else {
                    continue;
                };
                let left: Vec<f64> =
                    long.iter().zip(short).map(|(long, short)| long - params.size(&times) * short).collect();
                let ratio = dot(&left, &left) / dot(long, long);
                if ratio < best.as_ref().map_or(0.9, |(least, ..)| *least) {
                    best = Some((ratio, unknowns[x], &Poly::var(unknowns[x]) + &(&times * &Poly::var(unknowns[y]))));
                }
            }
        }
        best.map(|(_, var, sum)| (var, sum))
    }
}
