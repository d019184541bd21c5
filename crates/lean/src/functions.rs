//! The recursion that fixes each helper's automaton. It mirrors the lemmas of `library/functions`.

use crate::library::Helper;
use crate::refusal::{Result, unsupported};
use crate::tree::{Op, Tree, exists, forall, number};

/// What an automaton accepts, given its arguments.
pub type Accepts<'a> = &'a dyn Fn(&[&Tree]) -> Tree;

pub struct Function {
    helper: Helper,
    /// Its base or trace, and its modulus.
    constants: (u32, u32),
}

impl Function {
    pub fn new(helper: Helper, base: u32, modulus: u32) -> Function {
        Function { helper, constants: (base, modulus) }
    }

    /// Its declaration with this suffix, applied to its constants.
    pub fn lean(&self, suffix: &str) -> String {
        let constants = [self.constants.0, self.constants.1].into_iter().filter(|&own| own > 0);
        constants.fold(format!("{}.{suffix}", self.helper.name()), |text, own| format!("{text} {own}"))
    }

    /// In the rule language: the function, its graph with the number of variables, and any relation on two variables
    /// that the recursion needs too.
    pub fn graphs(&self) -> Result<(&'static str, String, usize, Option<String>)> {
        let ((base, modulus), name) = (self.constants, self.helper.name());
        let neighbours = || Some("x <= 1 and y == 1 or isfib(x) and isfib(y) and x < y <= 2x".to_owned());
        let floor = format!("floor(x * ({base} + sqrt({})) / 2)", u64::from(base).pow(2) + 4);
        Ok(match self.helper {
            Helper::NimSum => ("xor", "z == x xor y".to_owned(), 3, None),
            Helper::BitAnd => ("&", "z == x & y".to_owned(), 3, None),
            Helper::BitOr => ("|", "z == (x | y)".to_owned(), 3, None),
            Helper::Lowbit | Helper::Highbit => (name, format!("y == {name}(x)"), 2, None),
            Helper::Popcount => (name, format!("y == popcount(x) % {modulus}"), 2, None),
            Helper::Valuation => (name, format!("y == valuation(x, {base}) % {modulus}"), 2, None),
            Helper::IsPow => (name, format!("ispow(x, {base})"), 1, None),
            Helper::IsFib => (name, "isfib(x)".to_owned(), 1, neighbours()),
            Helper::ZeckLow => (name, "y == zeck_low(x)".to_owned(), 2, neighbours()),
            Helper::FloorMetal => ("floor", format!("y == {floor}"), 2, Some(format!("y <= {floor}"))),
            _ => return unsupported(format!("`{name}`")),
        })
    }

    /// The hypotheses of its lemma, in order. `a` is its automaton, and `b` the other one.
    pub fn hypotheses(&self, a: Accepts, b: Accepts) -> Vec<Tree> {
        let ((base, modulus), zero, one) = (self.constants, &number(0), &number(1));
        let recurs = |base: u32, step: &dyn Fn(&Tree, &Tree) -> Tree| {
            let cases = |x: &Tree, y: &Tree| {
                let later = exists(|z| a(&[&x.over(base), &z]).and(step(x, &z).equals(y)));
                x.equals(zero).and(zero.equals(y)).or(zero.below(x).and(later))
            };
            vec![forall(|x| forall(|y| x.is_natural().implies(a(&[&x, &y]).iff(cases(&x, &y)))))]
        };
        let bitwise = |bit: &dyn Fn(Tree) -> Tree| {
            let law = |x: &Tree, y: &Tree, z: &Tree| {
                let last = bit(x.modulo(2).plus(y.modulo(2)));
                let later = exists(|w| a(&[&x.over(2), &y.over(2), &w]).and(w.times(2).plus(last).equals(z)));
                a(&[x, y, z]).iff(x.plus(y).equals(zero).and(zero.equals(z)).or(zero.below(x.plus(y)).and(later)))
            };
            vec![forall(|x| forall(|y| forall(|z| x.is_natural().implies(y.is_natural().implies(law(&x, &y, &z))))))]
        };
        let neighbours = || {
            let cases =
                |x: &Tree, y: &Tree| x.equals(zero).and(y.equals(one)).or(zero.below(x).and(b(&[&y.minus(x), x])));
            forall(|x| forall(|y| b(&[&x, &y]).iff(cases(&x, &y))))
        };
        match self.helper {
            Helper::NimSum => bitwise(&|sum| sum.modulo(2)),
            Helper::BitAnd => bitwise(&|sum| sum.over(2)),
            Helper::BitOr => bitwise(&|sum| sum.plus(one).over(2)),
            Helper::Lowbit => recurs(2, &|x, z| Op::If.of([x.modulo(2).equals(one), number(1), z.times(2)])),
            Helper::Highbit => recurs(2, &|x, z| Op::If.of([x.equals(one), number(1), z.times(2)])),
            Helper::Popcount => recurs(2, &|x, z| z.plus(x.modulo(2)).modulo(modulus)),
            Helper::Valuation => {
                recurs(base, &|x, z| Op::If.of([x.modulo(base).equals(zero), z.plus(one).modulo(modulus), number(0)]))
            }
            Helper::IsPow => vec![forall(|x| {
                a(&[&x]).iff(x.equals(one).or(zero.below(&x).and(x.modulo(base).equals(zero).and(a(&[&x.over(base)])))))
            })],
            Helper::IsFib => vec![neighbours(), forall(|x| a(&[&x]).iff(exists(|y| b(&[&x, &y]))))],
            Helper::ZeckLow => {
                let greedy = |n: &Tree, z: &Tree, x: &Tree| {
                    let is_first = exists(|y| b(&[x, &y]).and(n.below(&y))).and(x.at_most(n));
                    let cases = n.equals(x).and(n.equals(z)).or(x.below(n).and(a(&[&n.minus(x), z])));
                    is_first.implies(a(&[n, z]).iff(cases))
                };
                let law = |n: &Tree, z: &Tree| {
                    n.equals(zero).implies(a(&[n, z]).iff(zero.equals(z))).and(forall(|x| greedy(n, z, &x)))
                };
                vec![neighbours(), forall(|n| forall(|z| law(&n, &z)))]
            }
            _ => {
                let euclid = |n: &Tree, y: &Tree| {
                    let flipped = b(&[&y.minus(n.times(base)), n]).denied();
                    b(&[n, y]).iff(y.at_most(n.times(base)).or(zero.below(n).and(flipped)))
                };
                vec![
                    forall(|n| forall(|y| n.is_natural().implies(y.is_natural().implies(euclid(&n, &y))))),
                    forall(|n| forall(|y| a(&[&n, &y]).iff(b(&[&n, &y]).and(b(&[&n, &y.plus(one)]).denied())))),
                ]
            }
        }
    }
}
