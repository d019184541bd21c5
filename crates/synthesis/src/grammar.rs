//! Which terms are tried, and in what order: those that papers on games use, the plainest first.

use grundy_rules::ast::{Expr, Form};
use grundy_rules::ir::{Binary, Unary};

use crate::bank::{Bank, Id, Node, Step};
use crate::points::Points;

/// The digits that a formula may speak of, which are those that its proof can read.
#[derive(Clone, Copy, PartialEq)]
pub enum Digits {
    /// Those in this base.
    Base(i32),
    /// Those of Zeckendorf's numeration.
    Fibonacci,
    /// None.
    Other,
}

/// What is known of the game that bears on its formulas.
#[derive(Clone)]
pub struct Grammar {
    /// The numeration of its theorem.
    pub digits: Digits,
    /// Whether all its coordinates may be exchanged.
    pub symmetric: bool,
    /// Expressions whose parts, constants and slopes may come up again: a known formula, and the rules.
    pub seeds: Vec<Expr>,
}

/// A part of a seed that has more tokens is unlikely to be part of anything short.
const SEED_TOKENS: usize = 13;
/// So many parts, and so many constants, are taken from the seeds.
const SEEDS: usize = 12;
/// With more coordinates, only neighbours are paired.
const ALL_PAIRS: usize = 5;

fn push_new<T: PartialEq>(all: &mut Vec<T>, new: T) {
    if !all.contains(&new) {
        all.push(new);
    }
}

impl Grammar {
    fn is_binary(&self) -> bool {
        matches!(self.digits, Digits::Base(2 | 4 | 8))
    }

    fn joins(&self) -> Vec<Binary> {
        [Binary::Add, Binary::Min, Binary::Max].into_iter().chain(self.is_binary().then_some(Binary::Xor)).collect()
    }

    fn leaves(&self, variables: &[Expr]) -> Vec<Expr> {
        let (mut leaves, count) = (variables.to_vec(), variables.len());
        let whole = |op| variables.iter().cloned().reduce(|a, b| a.apply(op, b));
        leaves.extend(self.joins().into_iter().filter_map(whole));
        leaves.extend(whole(Binary::Max).zip(whole(Binary::Min)).map(|(most, least)| most - least));
        if count == 3 && self.symmetric {
            let [least, median, most] = ["min", "median", "max"].map(|name| Expr::call(name, variables.to_vec()));
            leaves.extend([median.clone() - least, most - median.clone(), median]);
        }
        for (i, j) in
            (0..count).flat_map(|j| (0..j).map(move |i| (i, j))).filter(|(i, j)| count <= ALL_PAIRS || i + 1 == *j)
        {
            let (a, b) = (|| variables[i].clone(), || variables[j].clone());
            leaves.extend([Expr::call("abs", [a() - b()]), a() - b(), b() - a()]);
            leaves.extend(self.joins().into_iter().map(|op| a().apply(op, b())));
        }
        leaves
    }

    fn steps(&self, constants: &[i32], slopes: usize) -> Vec<Step> {
        let by = |op, all: &[i32]| Vec::from_iter(all.iter().map(|&by| Step::By(op, by)));
        let mut steps = [
            by(Binary::Add, &[1, -1, 2, -2, 3]),
            by(Binary::Mul, &[2, 3]),
            by(Binary::Div, &[2, 3, 4]),
            by(Binary::Mod, &[2, 3, 4, 5, 6, 7, 8]),
        ]
        .concat();
        for &constant in constants {
            [Binary::Mod, Binary::Div].into_iter().for_each(|op| push_new(&mut steps, Step::By(op, constant)));
        }
        steps.extend(match self.digits {
            _ if self.is_binary() => {
                vec![Step::Call(Unary::Lowbit), Step::Call(Unary::Highbit), Step::Popcount, Step::Valuation(2)]
            }
            Digits::Base(base) => vec![Step::Valuation(base)],
            Digits::Fibonacci => vec![Step::Call(Unary::ZeckLow)],
            Digits::Other => Vec::new(),
        });
        steps.extend((0..slopes).flat_map(|index| [Step::Beatty(index, false), Step::Beatty(index, true)]));
        steps
    }

    /// Takes from the seeds their conditions and slopes, and gives their terms and constants.
    fn sow(&self, bank: &mut Bank, points: &Points) -> (Vec<Expr>, Vec<i32>) {
        let (mut terms, mut constants, mut slopes) = (Vec::new(), Vec::new(), Vec::new());
        slopes.extend((self.digits == Digits::Fibonacci).then(|| Expr::name("phi")));
        let ends = points.pick(&[0, points.count() / 2, points.count() - 1]);
        let irrational = |expr: &Expr| {
            ends.reals(expr)
                .filter(|own| own[0].fract() != 0.0 && own.iter().all(|value| *value == own[0]))
                .map(|own| own[0])
        };
        for seed in &self.seeds {
            seed.each(&mut |node| match &node.form {
                Form::Binary(Binary::Mul, _, slope) if irrational(slope).is_some() => {
                    push_new(&mut slopes, (**slope).clone())
                }
                Form::Number(_) => node.constant().into_iter().for_each(|own| push_new(&mut constants, own)),
                _ if node.tokens() > SEED_TOKENS => {}
                _ if node.is_condition() => push_new(&mut bank.conditions, node.clone()),
                Form::Binary(..) | Form::Call(..) if ends.values(node).is_some() => push_new(&mut terms, node.clone()),
                _ => {}
            });
        }
        bank.slopes =
            slopes.into_iter().filter_map(|slope| Some((slope.clone(), irrational(&slope)?))).take(3).collect();
        // A period shows as a modulus in a formula, and as the sum of two numbers in the rules.
        let mut moduli = Vec::new();
        for seed in &self.seeds {
            seed.each(&mut |node| {
                if let Form::Binary(Binary::Mod | Binary::Div, _, by) = &node.form {
                    moduli.extend(by.constant());
                }
            });
        }
        constants.retain(|own| (1..1000).contains(own));
        constants.sort_unstable_by(|a, b| b.cmp(a));
        let sums = constants.first().into_iter().flat_map(|most| constants.iter().rev().map(move |own| most + own));
        let mut kept = Vec::new();
        for own in moduli.into_iter().chain(sums).filter(|own| (2..1000).contains(own)) {
            push_new(&mut kept, own as i32);
        }
        kept.truncate(SEEDS / 2);
        terms.sort_by_key(Expr::tokens);
        (terms, kept)
    }

    /// About `size` terms, told apart by their values at the points, of which there must be some.
    pub fn bank(&self, points: &Points, size: usize) -> Bank {
        let (mut bank, variables) = (Bank::empty(points), points.variables());
        let (sown, constants) = self.sow(&mut bank, points);
        bank.powers = match self.digits {
            Digits::Base(base) => (if self.is_binary() { vec![2, 4] } else { vec![base] }, false),
            own => (Vec::new(), own == Digits::Fibonacci),
        };
        if let ([a, b, c], true) = (&variables[..], self.symmetric) {
            let equal = |(x, y): (&Expr, &Expr)| x.clone().equals(y.clone());
            bank.conditions.extend([Expr::any([(a, b), (b, c), (a, c)].map(equal)), equal((a, b)).equals(c.clone())]);
        }
        let heaps: Vec<Id> = variables.iter().filter_map(|own| bank.add(Node::Leaf(own.clone()))).collect();
        self.leaves(&variables).into_iter().for_each(|leaf| _ = bank.add(Node::Leaf(leaf)));
        bank.leaves = bank.since(0);
        let limit = bank.size() + SEEDS;
        sown.into_iter().for_each(|term| _ = (bank.size() < limit).then(|| bank.add(Node::Leaf(term))));

        let (steps, leaves, first) = (self.steps(&constants, bank.slopes.len()), bank.since(0), bank.size());
        let mut builder = Builder { bank, steps: &steps, joins: self.joins(), size };
        builder.step(&leaves);
        builder.bank.simple = builder.bank.since(0);
        let once = builder.lift(&[heaps]);
        let (level, second) = (builder.bank.since(first), builder.bank.size());
        builder.size = size / 2;
        let twice = builder.lift(&once);
        builder.size = size * 5 / 8;
        builder.join(&leaves, &leaves);
        builder.size = size;
        builder.step(&level);
        let deeper = builder.bank.since(second);
        builder.size = builder.bank.size().midpoint(size);
        builder.join(&leaves, &level);
        builder.size = size;
        builder.step(&twice.concat());
        builder.step(&deeper);
        builder.bank.terms = builder.bank.since(0);
        builder.bank
    }
}

/// Each of its methods adds terms until the bank has `size`.
struct Builder<'a> {
    bank: Bank,
    steps: &'a [Step],
    joins: Vec<Binary>,
    size: usize,
}

impl Builder<'_> {
    fn add(&mut self, node: Node) -> Option<Id> {
        let is_shift = |step| matches!(step, Step::By(Binary::Add, _));
        // Nobody writes `n + 1 + 2`, or `n % 7 % 7`.
        let is_idle = matches!(node, Node::Step(own, a) if matches!(self.bank.nodes[a], Node::Step(inner, _) if is_shift(own) && is_shift(inner)));
        (self.bank.size() < self.size && !is_idle).then(|| self.bank.add(node)).flatten()
    }

    fn step(&mut self, terms: &[Id]) {
        for &term in terms {
            self.steps.iter().for_each(|&step| _ = self.add(Node::Step(step, term)));
        }
    }

    fn join(&mut self, left: &[Id], right: &[Id]) {
        let ops = [self.joins.clone(), vec![Binary::Sub]].concat();
        for (&b, &a) in right.iter().flat_map(|b| left.iter().map(move |a| (b, a))) {
            ops.iter().for_each(|&op| _ = self.add(Node::Join(op, a, b)));
        }
    }

    /// Takes each step in all the coordinates alike, and joins the results, as in `a % 3 xor b % 3 xor c % 3`.
    fn lift(&mut self, rows: &[Vec<Id>]) -> Vec<Vec<Id>> {
        let mut lifted = Vec::new();
        for (row, &step) in rows.iter().flat_map(|row| self.steps.iter().map(move |step| (row, step))) {
            let own: Vec<Id> = row.iter().filter_map(|&term| self.add(Node::Step(step, term))).collect();
            let Some((&first, rest)) = own.split_first() else { continue };
            for op in self.joins.clone() {
                rest.iter().try_fold(first, |a, &b| self.add(Node::Join(op, a, b)));
            }
            lifted.push(own);
        }
        lifted
    }
}
