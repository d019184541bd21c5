//! Sparse sets whose n-th point is linear in `n` and `floor(n * α)`, for a quadratic irrational `α`.
//!
//! The steps between such points take two values, in the order of a Sturmian word. Its slope is bracketed by the data,
//! and the simplest quadratic irrational in the bracket is taken.

use grundy_rules::Surd;
use grundy_rules::ast::{Expr, Form};
use grundy_rules::ir::{Binary, Compare};

use super::examples::View;
use crate::formula::{affine, coordinates};
use crate::tuning::{BEATTY_EXCEPTIONS as MOST_EXCEPTIONS, BEATTY_POINTS as FEWEST_POINTS};

/// `(rational + irrational * sqrt(radicand)) / denominator`.
#[derive(Clone, Copy)]
struct Quadratic {
    rational: i64,
    irrational: i64,
    radicand: i64,
    denominator: i64,
}

/// From `n = first` on, coordinate `i` is `columns[i] · (floor(n * slope), n, 1)`.
struct Family {
    slope: Quadratic,
    first: i64,
    columns: Vec<[i64; 3]>,
    exceptions: Vec<Vec<i64>>,
}

pub fn formula(view: &View) -> Option<Expr> {
    let reach = view.sample.reach().filter(|&reach| view.count() as u64 <= 8 * reach + 50)?;
    let mut points: Vec<Vec<i64>> =
        view.representatives().map(|point| point.iter().map(|&value| value as i64).collect()).collect();
    points.sort_by_key(|point| (point.iter().max().copied(), point.clone()));
    points.retain(|point| point.iter().all(|&value| value as u64 <= reach));
    let (names, variable) = (view.names(), view.fresh_names().next()?);
    // Moves that keep parities, or that differ on the two sides of the diagonal, interleave several families.
    let class = |point: &Vec<i64>, by_side: bool, modulus: i64| {
        (by_side && point.is_sorted(), point.iter().map(|value| value % modulus).collect::<Vec<_>>())
    };
    [(false, 1), (true, 1), (false, 2), (true, 2)].into_iter().find_map(|(by_side, modulus)| {
        let mut points = points.clone();
        points.sort_by_key(|point| class(point, by_side, modulus));
        let families = points.chunk_by(|a, b| class(a, by_side, modulus) == class(b, by_side, modulus));
        let (mut parts, mut exceptions) = (Vec::new(), Vec::new());
        for members in families {
            if members.len() <= 3 && points.len() > 40 {
                exceptions.extend_from_slice(members);
                continue;
            }
            let family = Family::fit(members)?;
            parts.push(family.formula(view, &names, &variable));
            exceptions.extend(family.exceptions);
        }
        // A point on the diagonal is its own mirror image.
        let is_diagonal = matches!(&exceptions[..], [only] if only.iter().all(|value| *value == only[0]));
        let subject = Expr::tuple(if is_diagonal { coordinates(view.game) } else { names.clone() });
        let listed = subject.among(exceptions.into_iter().map(Expr::tuple), false);
        (!parts.is_empty()).then(|| Expr::any([listed].into_iter().chain(parts)))
    })
}

impl Quadratic {
    fn value(self) -> f64 {
        (self.rational as f64 + self.irrational as f64 * (self.radicand as f64).sqrt()) / self.denominator as f64
    }

    fn floor(self, n: i64) -> i64 {
        (n as f64 * self.value()).floor() as i64
    }

    fn plus(self, whole: i64) -> Quadratic {
        Quadratic { rational: self.rational + whole * self.denominator, ..self }
    }

    /// The quadratic irrationals within `error` of `target`, which is between 0 and 1, the simplest first.
    fn near(target: f64, error: f64) -> impl Iterator<Item = Quadratic> {
        let heights =
            (1..=40i64).flat_map(|height| (1..=height.min(12)).flat_map(move |a| [(a, height - a), (a, a - height)]));
        heights.filter_map(move |(a, b)| {
            let c = -(a as f64 * target * target + b as f64 * target).round() as i64;
            let root = Surd::sqrt(u32::try_from(b * b - 4 * a * c).ok()?);
            let size = root.irrational.to_i64().filter(|&size| size != 0)?;
            let gcd = num_integer::gcd(num_integer::gcd(b, size), 2 * a);
            let signed = |sign: i64| Quadratic {
                rational: -b / gcd,
                irrational: sign * size / gcd,
                radicand: root.radicand as i64,
                denominator: 2 * a / gcd,
            };
            [signed(1), signed(-1)].into_iter().find(|root| (root.value() - target).abs() <= error)
        })
    }

    /// `floor(n * self)`.
    fn times(self, n: &Expr) -> Expr {
        let (n, sum) =
            (n.clone(), affine([(self.irrational, &Expr::call("sqrt", [self.radicand.into()]))], self.rational));
        let product = match (self.rational, self.irrational, self.radicand, self.denominator) {
            (1, 1, 5, 2) => n * Expr::name("phi"),
            (3, 1, 5, 2) => n * Expr::name("phi").binary(Binary::Pow, 2),
            (_, _, _, 1) => n * sum,
            (_, _, _, denominator) => Form::Ratio(Box::new(n * sum), Box::new(denominator.into())).into(),
        };
        Expr::call("floor", [product])
    }
}

impl Family {
    fn fit(points: &[Vec<i64>]) -> Option<Family> {
        let skipped = MOST_EXCEPTIONS.min(points.len() / 4);
        let tail = Some(&points[skipped..]).filter(|_| points.len() >= FEWEST_POINTS)?;
        let steps: Vec<Vec<i64>> =
            tail.windows(2).map(|pair| pair[1].iter().zip(&pair[0]).map(|(a, b)| a - b).collect()).collect();
        let (short, long) = (steps.iter().min()?, steps.iter().max()?);
        if short == long || steps.iter().any(|step| step != short && step != long) {
            return None;
        }
        // How many long steps lead to each point: `floor((index + shift) * θ)` up to a constant.
        let longs: Vec<i64> = std::iter::once(0)
            .chain(steps.iter().scan(0, |count, step| {
                *count += i64::from(step == long);
                Some(*count)
            }))
            .collect();
        let estimate = longs[steps.len()] as f64 / steps.len() as f64;
        let shifts = || {
            (0..=2 * MOST_EXCEPTIONS as i64)
                .flat_map(|distance| [skipped as i64 + distance, skipped as i64 - distance])
                .filter(|&shift| shift >= 0)
        };
        let fits = |theta: Quadratic, shift: i64| {
            longs.iter().zip(shift..).all(|(&count, n)| theta.floor(n) - theta.floor(shift) == count)
        };
        let (theta, shift) = Quadratic::near(estimate, 1.0 / steps.len() as f64)
            .find_map(|theta| Some((theta, shifts().find(|&shift| fits(theta, shift))?)))?;

        // The whole part of the slope is free; take the one that makes the first irrational column a pure multiple.
        let rises: Vec<i64> = long.iter().zip(short).map(|(long, short)| long - short).collect();
        let whole =
            rises.iter().zip(short).find(|(rise, _)| **rise != 0).map_or(0, |(rise, short)| short.div_euclid(*rise));
        let slope = theta.plus(whole);
        let column = |axis: usize| {
            let per_n = short[axis] - whole * rises[axis];
            [rises[axis], per_n, tail[0][axis] - rises[axis] * slope.floor(shift) - per_n * shift]
        };
        let mut family = Family {
            slope,
            first: shift,
            columns: (0..short.len()).map(column).collect(),
            exceptions: points[..skipped].to_vec(),
        };
        while family.first > 0
            && let Some(index) = family.exceptions.iter().position(|point| *point == family.point(family.first - 1))
        {
            family.exceptions.remove(index);
            family.first -= 1;
        }
        Some(family)
    }

    fn point(&self, n: i64) -> Vec<i64> {
        self.columns
            .iter()
            .map(|[per_floor, per_n, constant]| per_floor * self.slope.floor(n) + per_n * n + constant)
            .collect()
    }

    fn formula(&self, view: &View, names: &[Expr], variable: &str) -> Expr {
        let form = |[per_floor, per_n, constant]: [i64; 3], n: &Expr| {
            affine([(per_floor, &self.slope.times(n)), (per_n, n)], constant)
        };
        // Values of `n` that give a negative coordinate need not be ruled out.
        let needless = (0..self.first).all(|n| self.point(n).iter().any(|&value| value < 0));
        let from = |n: &Expr| if needless { Expr::truth(true) } else { n.clone().compare(Compare::Ge, self.first) };
        let mut equations: Vec<(Expr, [i64; 3])> = names.iter().cloned().zip(self.columns.iter().copied()).collect();
        if let ([low, high], [a, b]) = (&self.columns[..], &coordinates(view.game)[..])
            && low[0] == high[0]
            && view.sorts()
        {
            let distance = Expr::call("abs", [a.clone() - b.clone()]);
            if [high[1] - low[1], high[2] - low[2]] == [1, 0] {
                return Expr::all([from(&distance), names[0].clone().equals(form(*low, &distance))]);
            }
            equations[1] = (distance, [0, high[1] - low[1], high[2] - low[2]]);
        }
        let n = Expr::name(variable);
        let equations = equations.into_iter().map(|(name, column)| name.equals(form(column, &n)));
        Expr::all([from(&n)].into_iter().chain(equations)).quantified(true, &[variable])
    }
}
