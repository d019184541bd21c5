//! A stock of terms, no two of which agree on some probes, and their values at any points.

use std::hash::BuildHasher;
use std::iter::repeat;

use grundy_rules::ast::{Expr, Form};
use grundy_rules::ir::{Binary, Unary};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::points::{Points, combine, floor, spread, transform};

/// Terms that agree at so many points are taken for equal.
const PROBES: usize = 64;

pub(crate) type Id = usize;

/// A function of one term.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    By(Binary, i32),
    Call(Unary),
    /// Automata can follow these two only as far as their parity.
    Popcount,
    Valuation(i32),
    /// `floor(x * slope)` or, if `true`, `floor(x / slope)`, with the slope of this index.
    Beatty(usize, bool),
}

#[derive(Clone)]
pub(crate) enum Node {
    Leaf(Expr),
    Step(Step, Id),
    Join(Binary, Id, Id),
}

/// Terms over the coordinates.
pub struct Bank {
    pub(crate) nodes: Vec<Node>,
    pub(crate) tokens: Vec<usize>,
    /// The shortest term of each behaviour, by rising length.
    pub(crate) terms: Vec<Id>,
    /// Those of them that have at most one step, and the leaves among these.
    pub(crate) simple: Vec<Id>,
    pub(crate) leaves: Vec<Id>,
    pub(crate) slopes: Vec<(Expr, f64)>,
    /// The bases for `ispow`, and whether `isfib` may be used.
    pub(crate) powers: (Vec<i32>, bool),
    /// Conditions that are worth trying as they are.
    pub(crate) conditions: Vec<Expr>,
    probes: Points,
    at_probes: Matrix,
    shortest: FxHashMap<u64, Id>,
}

/// For each term, its values at some points.
pub(crate) struct Matrix {
    width: usize,
    values: Vec<i32>,
}

impl std::ops::Index<Id> for Matrix {
    type Output = [i32];
    fn index(&self, id: Id) -> &[i32] {
        &self.values[id * self.width..][..self.width]
    }
}

impl Matrix {
    /// Adds the node's row, and gives it.
    fn push(&mut self, node: &Node, points: &Points, slopes: &[(Expr, f64)]) -> &[i32] {
        let (start, width) = (self.values.len(), self.width);
        match node {
            Node::Leaf(expr) => self.values.extend(points.values(expr).unwrap_or_else(|| vec![0; width])),
            Node::Step(_, a) | Node::Join(_, a, _) => self.values.extend_from_within(a * width..(a + 1) * width),
        }
        let (earlier, own) = self.values.split_at_mut(start);
        match *node {
            Node::Leaf(_) => {}
            Node::Join(op, _, b) => combine(op, own, earlier[b * width..].iter().copied()),
            Node::Step(Step::By(op, by), _) => combine(op, own, repeat(by)),
            Node::Step(Step::Call(op), _) => transform(op, own),
            Node::Step(Step::Popcount, _) => {
                own.iter_mut().for_each(|value| *value = value.unsigned_abs().count_ones() as i32 & 1)
            }
            Node::Step(Step::Valuation(base), _) => {
                combine(Binary::Valuation, own, repeat(base));
                combine(Binary::And, own, repeat(1));
            }
            Node::Step(Step::Beatty(index, inverse), _) => {
                let slope = if inverse { slopes[index].1.recip() } else { slopes[index].1 };
                own.iter_mut().for_each(|value| *value = floor(f64::from(*value) * slope));
            }
        }
        own
    }
}

impl Bank {
    pub(crate) fn empty(points: &Points) -> Bank {
        let probes = points.pick(&spread(0..points.count(), PROBES));
        let at_probes = Matrix { width: probes.count(), values: Vec::new() };
        let (nodes, tokens, terms, simple, leaves, slopes, powers, conditions, shortest) = Default::default();
        Bank { nodes, tokens, terms, simple, leaves, slopes, powers, conditions, probes, at_probes, shortest }
    }

    /// How many terms were kept.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// Adds terms as they are; nothing is built on them.
    pub fn extend(&mut self, terms: impl IntoIterator<Item = Expr>) {
        terms.into_iter().for_each(|term| _ = self.add(Node::Leaf(term)));
        self.terms = self.since(0);
    }

    /// Puts out of use the terms that divide more than once, such as `n % 7 % 5`, which are short but tell little.
    pub fn keep_plain(&mut self) {
        let divisions =
            |id: Id| self.expr(id).count(|form| matches!(form, Form::Binary(Binary::Mod | Binary::Div, ..)));
        let is_plain: Vec<bool> = (0..self.size()).map(|id| divisions(id) <= 1).collect();
        self.shortest.retain(|_, id| is_plain[*id]);
        [&mut self.terms, &mut self.simple].into_iter().for_each(|ids| ids.retain(|&id| is_plain[id]));
    }

    /// The shortest term known that behaves as this one does. `None` for a constant.
    pub(crate) fn add(&mut self, node: Node) -> Option<Id> {
        let tokens = match node {
            Node::Leaf(ref expr) => expr.tokens(),
            Node::Step(step, a) => {
                self.tokens[a]
                    + match step {
                        Step::By(Binary::Mul, _) | Step::Call(_) => 1,
                        Step::By(..) => 2,
                        Step::Popcount => 3,
                        Step::Valuation(_) => 4,
                        Step::Beatty(index, _) => 2 + self.slopes[index].0.tokens(),
                    }
            }
            Node::Join(_, a, b) => self.tokens[a] + self.tokens[b] + 1,
        };
        let (id, row) = (self.nodes.len(), self.at_probes.push(&node, &self.probes, &self.slopes));
        let key = row.iter().any(|value| *value != row[0]).then(|| FxBuildHasher.hash_one(row));
        let known = key.and_then(|key| self.shortest.get(&key).copied()).filter(|&known| self.tokens[known] <= tokens);
        let (Some(key), None) = (key, known) else {
            self.at_probes.values.truncate(id * self.at_probes.width);
            return known;
        };
        self.shortest.insert(key, id);
        self.nodes.push(node);
        self.tokens.push(tokens);
        Some(id)
    }

    /// The terms from this one on that no shorter one has replaced, by rising length.
    pub(crate) fn since(&self, first: Id) -> Vec<Id> {
        let mut ids: Vec<Id> = self.shortest.values().copied().filter(|&id| id >= first).collect();
        ids.sort_unstable_by_key(|&id| (self.tokens[id], id));
        ids
    }

    /// A term that seems to equal this one, if there is one.
    pub(crate) fn like(&self, expr: &Expr) -> Option<Expr> {
        self.shortest.get(&FxBuildHasher.hash_one(&self.probes.values(expr)?[..])).map(|&id| self.expr(id))
    }

    pub(crate) fn at(&self, points: &Points) -> Matrix {
        let mut matrix = Matrix { width: points.count(), values: Vec::with_capacity(points.count() * self.size()) };
        self.nodes.iter().for_each(|node| _ = matrix.push(node, points, &self.slopes));
        matrix
    }

    /// The work that [`Bank::at`] takes for so many points, with a look at each value.
    pub(crate) fn work(&self, points: usize) -> u64 {
        (self.size() * (20 + 3 * points)) as u64
    }

    pub(crate) fn expr(&self, id: Id) -> Expr {
        match self.nodes[id] {
            Node::Leaf(ref expr) => expr.clone(),
            Node::Join(op, a, b) => self.expr(a).apply(op, self.expr(b)),
            Node::Step(step, a) => match (step, self.expr(a)) {
                (Step::By(Binary::Add, by @ ..0), a) => a - -by,
                (Step::By(Binary::Mul, by), a) => Expr::from(by) * a,
                (Step::By(op, by), a) => a.binary(op, by),
                (Step::Call(op), a) => Expr::call(op.name(), [a]),
                (Step::Popcount, a) => Expr::call("popcount", [a]) % 2,
                (Step::Valuation(base), a) => a.apply(Binary::Valuation, base.into()) % 2,
                (Step::Beatty(index, false), a) => Expr::call("floor", [a * self.slopes[index].0.clone()]),
                (Step::Beatty(index, true), a) => Expr::call("floor", [a.over(self.slopes[index].0.clone())]),
            },
        }
    }

    /// The modulus, if the term is a remainder.
    pub(crate) fn modulus(&self, id: Id) -> Option<i32> {
        match &self.nodes[id] {
            Node::Step(Step::By(Binary::Mod, modulus), _) => Some(*modulus),
            Node::Leaf(Expr { form: Form::Binary(Binary::Mod, _, modulus), .. }) => modulus.constant()?.try_into().ok(),
            _ => None,
        }
    }
}
