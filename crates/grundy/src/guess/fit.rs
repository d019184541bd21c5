//! Fitting `(Σ factor · x + constant) // denominator` to labelled examples.
//!
//! A least-squares plane through a neighbourhood gives the slopes nearly; each denominator rounds them, and the rounding
//! that is exactly right most often wins. Neighbourhoods are also taken within a residue class, where pieces interleave.

use super::features::Column;
use crate::tuning;

#[derive(Clone, PartialEq)]
pub struct Plane {
    pub factors: Vec<i64>,
    pub constant: i64,
    pub denominator: i64,
}

/// Planes that fit parts of the examples `left`.
pub fn planes(axes: &[Column], labels: &[i64], left: &[usize], rng: &mut fastrand::Rng) -> Vec<Plane> {
    let mut groups: Vec<Vec<usize>> = vec![left.to_vec()];
    for round in 0..12 {
        let (seed, modulus) = (left[grundy_rules::portable::index(rng, 0..left.len())], [1, 2, 2, 4, 3, 2][round % 6]);
        let offsets = |example: usize| axes.iter().map(move |axis| axis.values[example] - axis.values[seed]);
        let mut class: Vec<usize> =
            left.iter().copied().filter(|&example| offsets(example).all(|offset| offset % modulus == 0)).collect();
        class.sort_by_cached_key(|&example| offsets(example).map(i64::abs).sum::<i64>());
        groups.extend(
            [3 * axes.len() + 2, 12 * axes.len(), class.len()].map(|size| class[..size.min(class.len())].to_vec()),
        );
    }
    let mut planes: Vec<Plane> = Vec::new();
    for plane in groups.iter().filter_map(|group| rounded(&slopes(axes, labels, group), axes, labels, group)) {
        if !planes.contains(&plane) {
            planes.push(plane);
        }
    }
    planes
}

/// Least squares by Gauss–Jordan elimination; a direction in which the group does not spread gets slope 0.
fn slopes(axes: &[Column], labels: &[i64], group: &[usize]) -> Vec<f64> {
    let centred = |values: &[i64]| {
        let mean = group.iter().map(|&example| values[example] as f64).sum::<f64>() / group.len() as f64;
        group.iter().map(|&example| values[example] as f64 - mean).collect::<Vec<f64>>()
    };
    let data: Vec<Vec<f64>> = axes.iter().map(|axis| centred(&axis.values)).chain([centred(labels)]).collect();
    let dot = |a: &Vec<f64>, b: &Vec<f64>| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut rows: Vec<Vec<f64>> = data[..axes.len()].iter().map(|a| data.iter().map(|b| dot(a, b)).collect()).collect();
    for pivot in 0..rows.len() {
        let scale = if rows[pivot][pivot] > 1e-6 { 1.0 / rows[pivot][pivot] } else { 0.0 };
        let unit: Vec<f64> = rows[pivot].iter().map(|entry| entry * scale).collect();
        for row in &mut rows {
            let factor = row[pivot];
            row.iter_mut().zip(&unit).for_each(|(entry, unit)| *entry -= factor * unit);
        }
        rows[pivot] = unit;
    }
    rows.iter().map(|row| row[axes.len()]).collect()
}

/// The plane of least denominator that is right on the whole group.
fn rounded(slopes: &[f64], axes: &[Column], labels: &[i64], group: &[usize]) -> Option<Plane> {
    if slopes.iter().any(|slope| slope.abs() > 1000.0) {
        return None;
    }
    // A large denominator fits a few points by accident.
    let mut fractions = (1..=tuning::DENOMINATOR.min(group.len() as i64 / 2 + 1)).flat_map(|denominator| {
        let nearest: Vec<i64> = slopes.iter().map(|slope| (slope * denominator as f64).round() as i64).collect();
        // Across a thin piece the slope is known only roughly.
        let nudges = (0..axes.len()).flat_map(|axis| [(axis, -1), (axis, 1)]).filter(move |_| denominator > 8);
        [(0, 0)].into_iter().chain(nudges).map(move |(axis, nudge)| {
            let mut factors = nearest.clone();
            factors[axis] += nudge;
            (factors, denominator)
        })
    });
    fractions.find_map(|(factors, denominator)| {
        // Each example confines the constant to `least..least + denominator`.
        let (mut low, mut high) = (i64::MIN, i64::MAX);
        for &example in group {
            let least = labels[example] * denominator
                - factors.iter().zip(axes).map(|(factor, axis)| factor * axis.values[example]).sum::<i64>();
            (low, high) = (low.max(least), high.min(least + denominator - 1));
            if low > high {
                return None;
            }
        }
        Some(Plane { factors, constant: 0.clamp(low, high), denominator })
    })
}

impl Plane {
    /// The plane's values, written with whole multiples taken out of the fraction where that is shorter.
    pub fn column(&self, axes: &[Column]) -> Column {
        let numerator = Column::linear(&self.factors, axes, self.constant);
        if self.denominator == 1 {
            return numerator;
        }
        let (m, plain) = (self.denominator, numerator.expr.clone() / self.denominator);
        let (whole, part): (Vec<i64>, Vec<i64>) = self.factors.iter().map(|factor| (factor / m, factor % m)).unzip();
        // -(x // m) is (m - 1 - x) // m.
        let sign = if part.iter().all(|&factor| factor <= 0) { -1 } else { 1 };
        let constant = if sign < 0 { m - 1 - self.constant } else { self.constant };
        let inner =
            Column::linear(&part.iter().map(|factor| factor * sign).collect::<Vec<_>>(), axes, constant.rem_euclid(m));
        let (shift, inner) = (sign * constant.div_euclid(m), inner.expr / m);
        let wholes = Column::linear(&whole, axes, shift).expr;
        let split = if sign < 0 { wholes - inner } else { wholes + inner };
        let starts_well = shift > 0 || whole.iter().any(|&factor| factor > 0);
        let expr = if starts_well && split.size() <= plain.size() + 4 { split } else { plain };
        numerator.map(expr, |value| value.div_euclid(m))
    }
}
