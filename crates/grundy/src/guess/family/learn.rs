//! Learning one formula from examples of many games, in which the params are coordinates like any other.

use grundy_rules::ast::Expr;
use grundy_rules::ir::{Binary, Unary};
use grundy_rules::{Budget, Game};

use super::affine::vectors;
use super::moduli::moduli;
use crate::formula::{ClosedForm, coordinates};
use crate::guess::examples::{Examples, View};
use crate::guess::features::{Column, Feature, Features, Shape};
use crate::guess::{cover, pieces};
use crate::table::Member;
use crate::tuning;

/// A sum is compared with constants up to this. Larger ones would stand for the params of the examples.
const REACH: i64 = 5;

/// About `size` examples from each game, with its params as the first coordinates.
pub fn examples(members: &[&Member], size: usize, seed: u64, budget: &Budget) -> Examples {
    let mut all = Examples::default();
    for (member, more) in members.iter().zip(0..) {
        let own = Examples::draw(&View::new(&member.game, &member.sample, budget), size, seed + 2 * more);
        all.points.extend(own.points.into_iter().map(|point| [&member.params[..], &point].concat()));
        all.labels.extend(own.labels);
    }
    all
}

/// Learns from a few examples, tries the result on more, and learns again with those that it got wrong.
pub fn formula(family: &Game, members: &[&Member], level: Option<u64>, budget: &Budget) -> Option<Expr> {
    let size = tuning::MEMBER_EXAMPLES / members.len();
    let (mut training, trial) = (examples(members, size, 1, budget), examples(members, 6 * size, 2, budget));
    for _ in 0..4 {
        let mut features = features(family, members, &training, budget);
        budget.spend((features.all.len() * (2000 + 15 * training.len())) as u64).ok()?;
        let body = match level {
            Some(_) => {
                let (inside, outside) =
                    (0..training.len() as u32).partition(|&index| training.labels[index as usize] == 1);
                cover::formula(&features, inside, outside, tuning::LONG_FORMULA / 2, budget)?
            }
            None => pieces::formula(family, budget, &training, &mut features, tuning::LONG_FORMULA)?,
        };
        if !training.add_mistakes(&trial, &*ClosedForm::new(family, level, body.clone())?, budget)? {
            return Some(body);
        }
    }
    None
}

/// `a % b` or `a // b`, if `b` is positive in every example.
fn by(op: Binary, a: &Column, b: &Column) -> Option<Column> {
    let each =
        |(a, &b): (&i64, &i64)| (b > 0).then(|| if op == Binary::Mod { a.rem_euclid(b) } else { a.div_euclid(b) });
    Some(Column {
        expr: a.expr.clone().binary(op, b.expr.clone()),
        values: a.values.iter().zip(&b.values).map(each).collect::<Option<_>>()?,
    })
}

fn features(family: &Game, members: &[&Member], examples: &Examples, budget: &Budget) -> Features {
    let column =
        |(axis, expr)| Column { expr, values: examples.points.iter().map(|point: &Vec<i64>| point[axis]).collect() };
    let all: Vec<Column> = coordinates(family).into_iter().enumerate().map(column).collect();
    let (params, heaps) = all.split_at(family.free_params());
    let (mut periods, mut small) = moduli(members, params, budget);
    small.extend([2, 3]);
    let mut features = Features {
        all: Vec::new(),
        reach: REACH,
        coordinates: all.clone(),
        sorted: Vec::new(),
        nim_sums: Vec::new(),
        remainders: Vec::new(),
    };

    let mut simple = heaps.to_vec();
    if heaps.len() > 1 {
        simple.extend([Binary::Min, Binary::Max, Binary::Add].map(|op| Column::fold(op, heaps)));
        simple.push(Column::linear(&[1, -1], &heaps[..2], 0).call(Unary::Abs));
    }
    let divisors = [params, &periods].concat();
    periods.extend(params.iter().filter(|_| periods.is_empty()).cloned().collect::<Vec<_>>());
    let remainders =
        simple.iter().flat_map(|term| periods.iter().filter_map(move |period| by(Binary::Mod, term, period)));
    let terms: Vec<Column> = simple.iter().cloned().chain(remainders).collect();
    let params = &params[..params.len().min(3)];
    for term in &terms {
        let with_params = [std::slice::from_ref(term), params].concat();
        for factors in vectors(params.len(), if params.len() == 1 { -3..=0 } else { -2..=1 }) {
            features.add_sum(&[&[1], &factors[..]].concat(), &with_params);
        }
        params.iter().for_each(|param| features.add_sum(&[2, -1], &[term.clone(), param.clone()]));
        let shifted = params.iter().map(|param| Column::linear(&[1, -1], &[term.clone(), param.clone()], 0));
        let blocks: Vec<Column> = divisors.iter().filter_map(|divisor| by(Binary::Div, term, divisor)).collect();
        for own in shifted.chain([term.clone()]).chain(blocks.clone()) {
            for &modulus in &small {
                features.add_remainder(&own.modulo(modulus), modulus, 4);
                features.remainders.push(own.modulo(modulus));
            }
        }
        features.remainders.extend(blocks.into_iter().chain([term.clone()]));
    }
    for factors in vectors(params.len(), -1..=2).filter(|factors| factors.iter().any(|&factor| factor > 0)) {
        features.add_sum(&factors, params);
    }
    for (param, &modulus) in
        params.iter().flat_map(|param| small.iter().chain(&[4]).map(move |modulus| (param, modulus)))
    {
        features.add_remainder(&param.modulo(modulus), modulus, 4);
    }
    if heaps.len() > 1 {
        add_pairs(&mut features, heaps, params, &periods);
    }
    features.drop_repeats();
    features
}

/// What compares heaps: differences, nim-sums and the golden ratio, of the heaps shifted, divided or reduced alike.
fn add_pairs(features: &mut Features, heaps: &[Column], params: &[Column], periods: &[Column]) {
    let each = |change: &dyn Fn(&Column) -> Option<Column>| heaps.iter().map(change).collect::<Option<Vec<Column>>>();
    let mut lists = vec![heaps.to_vec()];
    for divisor in periods.iter().chain(params) {
        lists.extend([Binary::Mod, Binary::Div].into_iter().filter_map(|op| each(&|heap| by(op, heap, divisor))));
    }
    for (param, sign) in params.iter().flat_map(|param| [(param, -1), (param, 1)]) {
        let shifted = |heap: &Column| Column::linear(&[1, sign], &[heap.clone(), param.clone()], 0);
        lists.extend(each(&|heap| Some(shifted(heap))));
        lists.extend(
            (0..heaps.len()).map(|place| [&heaps[..place], &[shifted(&heaps[place])], &heaps[place + 1..]].concat()),
        );
    }
    for list in &lists {
        (1..list.len())
            .flat_map(|j| (0..j).map(move |i| [i, j]))
            .for_each(|pair| features.add_sum(&[1, -1], &pair.map(|own| list[own].clone())));
        let sum = Column::fold(Binary::Xor, list);
        let bins = sum.values.iter().map(|&value| if (0..4).contains(&value) { value as u16 } else { 4 }).collect();
        features.all.push(Feature { shape: Shape::NimSum(sum.expr.clone()), bins, length: sum.expr.size() + 12 });
        features.nim_sums.push(sum);
    }
    let gap = Column::linear(&[1, -1], &heaps[..2], 0).call(Unary::Abs);
    let golden =
        gap.map(Expr::call("floor", [gap.expr.clone() * Expr::name("phi")]), |gap| (gap + (5 * gap * gap).isqrt()) / 2);
    for own in [gap, golden] {
        let columns = [&[Column::fold(Binary::Min, &heaps[..2]), own], params].concat();
        vectors(params.len(), -2..=2)
            .for_each(|factors| features.add_sum(&[&[1, -1], &factors[..]].concat(), &columns));
    }
}
