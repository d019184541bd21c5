//! The sentences of `Period.lean`, and its finite part.

use crate::game::Model;
use crate::theorem::Period;
use crate::tree::{Op, Tree, always, forall, joined, number, truth};

/// `Period.first` and `Period.length`.
#[derive(Clone, Copy)]
pub struct Shape {
    pub first: u64,
    pub length: u64,
}

impl Period {
    pub(crate) fn shape(&self) -> Shape {
        Shape { first: self.values.len() as u64 - self.length, length: self.length }
    }
}

impl Shape {
    fn like(self, small: &[Vec<Tree>], large: &[Vec<Tree>]) -> Tree {
        let near = |(m, n): (&Vec<Tree>, &Vec<Tree>)| {
            n[0].equals(&m[0]).or(number(self.first).at_most(&m[0]).and(n[0].equals(m[0].plus(number(self.length)))))
        };
        let pairs = small.iter().zip(large).map(near);
        joined(Op::And, pairs.chain([truth(small.len() == large.len())]))
    }

    pub fn shifts(self, model: &Model, start: u64) -> Tree {
        always(1, |n| {
            let later = [n[0].plus(number(self.length))];
            let up = model.offers(n, &|own| model.offers(&later, &|other| self.like(own, other)).denied());
            let down = model.offers(&later, &|own| model.offers(n, &|other| self.like(other, own)).denied());
            let same = number(start).at_most(&n[0]).implies(up.denied().and(down.denied()));
            number(self.first).at_most(&n[0]).implies(model.is_position(&later).and(model.is_position(n).and(same)))
        })
    }

    pub fn spelt(self, gives: &dyn Fn(&Tree, &Tree) -> Tree) -> Tree {
        always(2, |own| {
            let (n, v) = (&own[0], &own[1]);
            let repeats = number(self.first).at_most(n).implies(gives(&n.plus(number(self.length)), v));
            gives(n, v).implies(repeats.and(forall(|u| gives(n, &u).implies(u.equals(v)))))
        })
    }
}
