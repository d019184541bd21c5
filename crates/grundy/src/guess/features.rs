//! The quantities that formulas are built from, evaluated on the examples.

use grundy_automata::Numeration;
use grundy_rules::Int;
use grundy_rules::ast::Expr;
use grundy_rules::ir::{Binary, Node, Predicate, Term, Unary};
use rustc_hash::FxHashSet;

use super::examples::{Examples, View};
use crate::formula::{affine, coordinates};
use crate::trees::rule_trees;

/// An expression and its value at each example.
#[derive(Clone)]
pub struct Column {
    pub expr: Expr,
    pub values: Vec<i64>,
}

/// What a formula may say about a feature.
#[derive(Clone, PartialEq)]
pub enum Shape {
    /// `Σ factor · term` is compared with a constant.
    Sum(Vec<(i64, Expr)>),
    /// The term is equal to a constant below 4, or not. Its order says nothing that a reader would see.
    NimSum(Expr),
    /// The term, which ends in `% m`, is in a set.
    Remainder(Expr, i64),
    /// The condition is true or false.
    Truth(Expr),
}

pub struct Feature {
    pub shape: Shape,
    /// The value at each example; that of a sum is clamped to just outside `-reach..=reach`, and counted from there.
    pub bins: Vec<u16>,
    /// About how long a condition on it is.
    pub length: usize,
}

pub struct Features {
    pub all: Vec<Feature>,
    /// The largest constant that a sum is compared with. A larger one would describe the edge of the box.
    pub reach: i64,
    pub coordinates: Vec<Column>,
    /// The coordinates in increasing order, where the sample is symmetric and there are at most three.
    pub sorted: Vec<Column>,
    /// Nim-sums of simple terms.
    pub nim_sums: Vec<Column>,
    /// Remainders of simple terms.
    pub remainders: Vec<Column>,
}

impl Column {
    pub fn map(&self, expr: Expr, change: impl Fn(i64) -> i64) -> Column {
        Column { expr, values: self.values.iter().map(|&value| change(value)).collect() }
    }

    /// `min`, `max`, or the sum or bitwise combination of the columns.
    pub fn fold(op: Binary, columns: &[Column]) -> Column {
        let (call, combine): (_, fn(i64, i64) -> i64) = match op {
            Binary::Min => (Some("min"), i64::min),
            Binary::Max => (Some("max"), i64::max),
            Binary::Xor => (None, |a, b| a ^ b),
            Binary::And => (None, |a, b| a & b),
            _ => (None, |a, b| a + b),
        };
        let (first, terms) = (columns[0].expr.clone(), columns.iter().map(|column| column.expr.clone()));
        let expr = match call {
            Some(name) => Expr::call(name, terms),
            None => terms.skip(1).fold(first, |all, term| all.binary(op, term)),
        };
        let at = |index: usize| columns.iter().map(|column| column.values[index]).reduce(combine).unwrap_or(0);
        Column { expr, values: (0..columns[0].values.len()).map(at).collect() }
    }

    /// `Σ factor · column + constant`.
    pub fn linear(factors: &[i64], columns: &[Column], constant: i64) -> Column {
        let mut values = vec![constant; columns[0].values.len()];
        for (factor, column) in factors.iter().zip(columns).filter(|(factor, _)| **factor != 0) {
            values.iter_mut().zip(&column.values).for_each(|(sum, value)| *sum += factor * value);
        }
        Column {
            expr: affine(factors.iter().copied().zip(columns.iter().map(|column| &column.expr)), constant),
            values,
        }
    }

    pub fn shifted(&self, by: i64) -> Column {
        Column::linear(&[1], std::slice::from_ref(self), by)
    }

    pub fn modulo(&self, modulus: i64) -> Column {
        self.map(self.expr.clone() % modulus, |value| value.rem_euclid(modulus))
    }

    pub fn divided(&self, divisor: i64) -> Column {
        self.map(self.expr.clone() / divisor, |value| value.div_euclid(divisor))
    }

    pub fn call(&self, op: Unary) -> Column {
        self.map(Expr::call(op.name(), [self.expr.clone()]), |value| {
            op.apply(&value.into()).ok().and_then(|value| value.to_i64()).unwrap_or(0)
        })
    }
}

fn nim_sum(columns: &[Column]) -> Column {
    Column::fold(Binary::Xor, columns)
}

/// The vectors with entries up to `size`, no common factor, and a positive first entry.
fn directions(dimension: usize, size: i64) -> impl Iterator<Item = Vec<i64>> {
    let radix = 2 * size + 1;
    let vectors = (0..radix.pow(dimension as u32))
        .map(move |index| (0..dimension as u32).map(|place| index / radix.pow(place) % radix - size).collect());
    vectors.filter(|vector: &Vec<i64>| {
        vector.iter().find(|&&entry| entry != 0) > Some(&0)
            && vector.iter().fold(0, |gcd, &entry| num_integer::gcd(gcd, entry)) == 1
    })
}

impl Features {
    pub fn new(view: &View, examples: &Examples, periods: &[i64], numeration: Option<&Numeration>) -> Features {
        let dimension = view.dimension();
        let column = |expr: &Expr, at: &dyn Fn(&Vec<i64>) -> i64| Column {
            expr: expr.clone(),
            values: examples.points.iter().map(at).collect(),
        };
        let coordinates: Vec<Column> =
            coordinates(view.game).iter().enumerate().map(|(axis, name)| column(name, &|point| point[axis])).collect();
        let ranked = |(rank, name): (usize, &Expr)| column(name, &|point| *point.clone().select_nth_unstable(rank).1);
        let sorted = view.names().iter().enumerate().filter(|_| view.sorts()).map(ranked).collect();
        let reach = (view.sample.reach().unwrap_or(256) as i64 / 2).clamp(2, 128);
        let mut features =
            Features { all: Vec::new(), reach, coordinates, sorted, nim_sums: Vec::new(), remainders: Vec::new() };

        let (simple, gaps) = features.simple_terms();
        let moduli = moduli(view, periods);
        features.add_sums(&simple, dimension);
        features.add_remainders(&simple, &moduli);
        features.add_nim_sums(view, &gaps, periods);
        features.add_digits(&simple, &gaps);
        numeration.into_iter().for_each(|numeration| features.add_digits_of(numeration));
        features.drop_repeats();
        features
    }

    /// The values of cyclic Nimhoff (Fraenkel and Lorberbom): Nim on blocks of `size`, plus the total modulo that.
    pub fn nimhoff(&self, size: i64) -> Column {
        let all = &self.coordinates;
        let blocks = nim_sum(&all.iter().map(|column| column.divided(size)).collect::<Vec<_>>());
        Column::linear(&[size, 1], &[blocks, Column::fold(Binary::Add, all).modulo(size)], 0)
    }

    /// Single coordinates, extremes, totals and distances; and the gaps between neighbours in the tuple.
    fn simple_terms(&self) -> (Vec<Column>, Vec<Column>) {
        let (all, mut simple) = (&self.coordinates, self.coordinates.clone());
        if all.len() > 1 {
            simple.extend([Binary::Min, Binary::Max, Binary::Add].map(|op| Column::fold(op, all)));
        }
        let mut gaps: Vec<Column> = all.windows(2).map(|pair| Column::linear(&[-1, 1], pair, 0)).collect();
        for (i, j) in (0..all.len().min(5)).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let pair = [all[i].clone(), all[j].clone()];
            simple.extend([Column::linear(&[1, -1], &pair, 0), Column::linear(&[1, -1], &pair, 0).call(Unary::Abs)]);
            if (3..=4).contains(&all.len()) {
                simple.extend([Binary::Add, Binary::Min, Binary::Max].map(|op| Column::fold(op, &pair)));
            }
        }
        if all.len() > 2 {
            gaps.push(Column::linear(&[-1, 1], &simple[all.len()..], 0));
            simple.extend(gaps.last().cloned());
        }
        (simple, gaps)
    }

    /// Offers `Σ factor · column` for comparison with constants.
    pub fn add_sum(&mut self, factors: &[i64], columns: &[Column]) {
        let sum = Column::linear(factors, columns, 0);
        let terms = factors
            .iter()
            .copied()
            .zip(columns.iter().map(|column| column.expr.clone()))
            .filter(|(factor, _)| *factor != 0);
        let bins =
            sum.values.iter().map(|value| (value + self.reach + 1).clamp(0, 2 * self.reach + 2) as u16).collect();
        self.all.push(Feature { shape: Shape::Sum(terms.collect()), bins, length: sum.expr.size() + 4 });
    }

    fn add_sums(&mut self, simple: &[Column], dimension: usize) {
        for columns in [self.coordinates.clone(), self.sorted.clone()] {
            let size = [0, 1, 4, 2].get(columns.len()).copied().unwrap_or(1);
            directions(columns.len().min(5), size).for_each(|factors| self.add_sum(&factors, &columns));
        }
        for column in simple.iter().filter(|column| column.expr.is_word()) {
            self.add_sum(&[1], std::slice::from_ref(column));
            for coordinate in self.coordinates.clone().into_iter().filter(|_| dimension > 2) {
                self.add_sum(&[1, -1], &[coordinate, column.clone()]);
            }
        }
    }

    fn add_remainders(&mut self, simple: &[Column], moduli: &[i64]) {
        for (column, &modulus) in simple.iter().flat_map(|column| moduli.iter().map(move |modulus| (column, modulus))) {
            let remainder = column.modulo(modulus);
            self.add_remainder(&remainder, modulus, 4);
            self.remainders.push(remainder);
        }
        let all = self.coordinates.clone();
        for (i, j) in (0..all.len().min(5)).flat_map(|j| (0..j).map(move |i| (i, j))) {
            for &modulus in moduli {
                self.add_sum(&[1, -1], &[all[i].modulo(modulus), all[j].modulo(modulus)]);
            }
            self.add_sum(&[1, -1], &[i, j].map(|axis| all[axis].divided(2)));
        }
    }

    fn add_nim_sums(&mut self, view: &View, gaps: &[Column], periods: &[i64]) {
        let all = self.coordinates.clone();
        let mut lists: Vec<Vec<Column>> = Vec::new();
        if all.len() <= 4 {
            // Each coordinate is left out, or shifted by -1, 0 or 1.
            let choose = |index: usize| {
                all.iter()
                    .zip(0..)
                    .filter_map(|(column, place)| {
                        Some(column.shifted((index >> (2 * place) & 3).checked_sub(1)? as i64 - 1))
                    })
                    .collect()
            };
            lists.extend((0..1 << (2 * all.len())).map(choose));
        } else {
            lists.extend([-1, 0, 1].map(|shift| all.iter().map(|column| column.shifted(shift)).collect()));
        }
        lists.extend(periods.iter().map(|&period| all.iter().map(|column| column.modulo(period)).collect()));
        if let Ok(periods) = <&[i64; 2]>::try_from(periods) {
            lists.push(all.iter().zip(periods).map(|(column, &period)| column.modulo(period)).collect());
        }
        // Coins on a strip: every other gap, counted from the top.
        for shift in [0, -1] {
            let steps =
                [all[0].clone()].into_iter().chain(gaps.iter().take(all.len() - 1).map(|gap| gap.shifted(shift)));
            lists.push(steps.skip((all.len() + 1) % 2).step_by(2).collect());
        }
        lists.push(all.iter().step_by(2).cloned().collect());
        // A coordinate that counts up to a cap is a heap of what is left.
        let left = |(axis, column): (usize, &Column)| match view.sample.capped[axis] {
            true => Column::linear(&[-1], std::slice::from_ref(column), view.sample.to[axis] as i64),
            false => column.clone(),
        };
        lists.extend(view.sample.capped.contains(&true).then(|| all.iter().enumerate().map(left).collect()));
        self.nim_sums = lists.iter().filter(|list| list.len() > 1).map(|list| nim_sum(list)).collect();
        for Column { expr, values } in &self.nim_sums {
            let bins = values.iter().map(|&value| if (0..4).contains(&value) { value as u16 } else { 4 }).collect();
            self.all.push(Feature { shape: Shape::NimSum(expr.clone()), bins, length: expr.size() + 12 });
        }
    }

    fn add_digits(&mut self, simple: &[Column], gaps: &[Column]) {
        let all: Vec<Column> = self.coordinates.iter().take(4).cloned().collect();
        for op in [Unary::Lowbit, Unary::Highbit, Unary::ZeckLow] {
            let called: Vec<Column> = all.iter().map(|column| column.call(op)).collect();
            for (i, j) in (0..all.len()).flat_map(|i| (0..all.len()).map(move |j| (i, j))) {
                match i.cmp(&j) {
                    std::cmp::Ordering::Equal => self.add_sum(&[1], &called[i..]),
                    std::cmp::Ordering::Less => self.add_sum(&[1, -1], &[called[i].clone(), called[j].clone()]),
                    std::cmp::Ordering::Greater => {}
                }
                if i != j {
                    self.add_sum(&[1, -1], &[all[j].clone(), called[i].clone()]);
                }
            }
        }
        let distance = simple.last().filter(|_| all.len() == 2).or(gaps.last());
        for column in all.iter().chain(distance) {
            for shifted in if all.len() == 1 { -2..=2 } else { 0..=1 }.map(|by| column.shifted(by)) {
                [Some(2), Some(3), None].into_iter().for_each(|base| self.add_power(&shifted, base));
                self.add_power(&shifted.call(Unary::Lowbit), Some(4));
            }
            self.add_remainder(&column.call(Unary::Popcount).modulo(2), 2, 9);
        }
    }

    /// Whether the column is a power of the base, or without one a Fibonacci number.
    fn add_power(&mut self, column: &Column, base: Option<i64>) {
        let (op, name) = if base.is_some() { (Predicate::Pow, "ispow") } else { (Predicate::Fib, "isfib") };
        let expr = Expr::call(name, [column.expr.clone()].into_iter().chain(base.map(Expr::from)));
        let holds = |&value: &i64| u16::from(op.apply(&value.into(), &base.unwrap_or(0).into()) == Ok(true));
        let bins = column.values.iter().map(holds).collect();
        self.all.push(Feature { length: expr.size() + 4, shape: Shape::Truth(expr), bins });
    }

    pub fn add_remainder(&mut self, Column { expr, values }: &Column, modulus: i64, penalty: usize) {
        let bins = values.iter().map(|&value| value as u16).collect();
        self.all.push(Feature { shape: Shape::Remainder(expr.clone(), modulus), bins, length: expr.size() + penalty });
    }

    /// Conditions that are too many to try before the numeration is known.
    fn add_digits_of(&mut self, numeration: &Numeration) {
        let all: Vec<Column> = self.coordinates.iter().take(4).cloned().collect();
        let mut terms: Vec<Column> = all.iter().flat_map(|column| (-2..=2).map(|by| column.shifted(by))).collect();
        for pair in (0..all.len()).flat_map(|j| (0..j).map(move |i| [i, j])) {
            let pair = pair.map(|axis| all[axis].clone());
            terms.extend([[1, 1], [1, -1]].map(|factors| Column::linear(&factors, &pair, 0)));
            if numeration.radix() == Some(2) {
                terms.push(nim_sum(&pair));
                self.add_sum(&[1], &[Column::fold(Binary::And, &pair)]);
            }
        }
        terms.extend((all.len() > 2 && numeration.radix() == Some(2)).then(|| nim_sum(&all)));
        let lowest = (numeration.radix() == Some(2)).then_some(Unary::Lowbit);
        for term in &terms {
            if let Some(op) = lowest.or(numeration.is_zeckendorf().then_some(Unary::ZeckLow)) {
                self.add_sum(&[1], &[term.call(op)]);
                all.iter().for_each(|other| self.add_sum(&[1, -1], &[other.clone(), term.call(op)]));
            }
            if let Some(radix) = numeration.radix().map(Int::from) {
                let count = |value: i64| Binary::Valuation.apply(&value.into(), &radix).ok()?.to_i64();
                let expr = Expr::call("valuation", [term.expr.clone(), radix.clone().into()]);
                self.add_remainder(&term.map(expr, |value| count(value).unwrap_or(0)).modulo(2), 2, 9);
            }
        }
    }

    /// Of features with equal values, keeps the shortest.
    pub fn drop_repeats(&mut self) {
        self.all.sort_by_key(|feature| feature.length);
        let mut seen = FxHashSet::default();
        self.all.retain(|feature| seen.insert(feature.bins.clone()));
    }
}

/// Small numbers, the periods along the axes, and numbers in the rules or one above them.
fn moduli(view: &View, periods: &[i64]) -> Vec<i64> {
    let constant = |node| if let Node::Term(Term::Const(value)) = node { Int::to_i64(value) } else { None };
    let mut written: Vec<i64> = rule_trees(view.game)
        .into_iter()
        .flat_map(Node::walk)
        .filter_map(constant)
        .filter(|value| (3..64).contains(value))
        .collect();
    written.sort_unstable();
    written.dedup();
    let mut all: Vec<i64> =
        written.iter().rev().take(2).flat_map(|&value| [value, value + 1]).chain([2, 3, 4, 8]).collect();
    all.retain(|&modulus| modulus <= 4 || view.sample.reach().is_none_or(|reach| 2 * modulus <= reach as i64 + 1));
    all.extend(periods.iter().filter(|period| (2..=256).contains(*period)));
    all.sort_unstable();
    all.dedup();
    all
}
