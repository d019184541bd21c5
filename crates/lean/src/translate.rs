//! The rule language to trees.

use grundy_rules::bounds::{Bounds, Interval};
use grundy_rules::ir::{
    self, Binary, Binder, Compare, Cond, Measure, Node, Outcome, Predicate, Real, Slot, Term, Unary,
};
use grundy_rules::{Game, Int};
use rustc_hash::FxHashMap;

use crate::library::Helper;
use crate::print::COMPARISON;
use crate::refusal::{Refusal, Result, unsupported};
use crate::tree::{Notation, Op, Range, Symbol, Tree, Var, joined, number, trees, truth, with};
use crate::{floors, names};

/// So many values are written out, where that makes a product or a power linear.
const FEW: i64 = 32;

/// The most nodes and members of the rules, or of a claim, and the most copies that ranges are written out to.
const MOST_NODES: usize = 6000;
const MOST_COPIES: usize = 1024;

pub fn require_small<'a>(trees: impl IntoIterator<Item = Node<'a>>) -> Result<()> {
    let size = |node| if let Node::Cond(Cond::Member(_, values)) = node { values.len() } else { 1 };
    let nodes: usize = trees.into_iter().flat_map(Node::walk).map(size).sum();
    if nodes > MOST_NODES { Err(Refusal::TooLarge) } else { Ok(()) }
}

/// The variables in scope, and what is known of them.
#[derive(Clone)]
pub struct Scope {
    pub coordinates: Vec<Var>,
    vars: FxHashMap<Slot, Var>,
    names: Vec<String>,
    bounds: Bounds,
    /// How often the ranges around it have been written out.
    copies: usize,
    /// Whether variables go by the names in the rule file, and not by numbers.
    is_for_readers: bool,
    /// The meaning of `Position`, once that has been translated.
    pub position: Option<Tree>,
    /// Whether only some levels are known, so that `G` can only be compared with a number.
    pub by_levels: bool,
}

fn helper(helper: Helper, arguments: Vec<Tree>, meaning: Tree) -> Tree {
    Tree::Shown(Notation::Helper(helper), arguments, Ok(meaning.into()))
}

fn opaque(notation: Notation, arguments: Vec<Tree>, construct: &'static str) -> Tree {
    Tree::Shown(notation, arguments, Err(construct))
}

/// Whether automata cannot follow it.
fn is_opaque(tree: &Tree) -> bool {
    match tree {
        Tree::Shown(_, _, meaning) => meaning.as_deref().map_or(true, is_opaque),
        _ => tree.children().into_iter().any(is_opaque),
    }
}

/// A bitwise operation on naturals.
pub fn bitwise(op: Helper, a: &Tree, b: &Tree) -> Tree {
    let clamped = [a, b].map(|own| Op::Clamp.of([own.clone()]));
    helper(op, vec![a.clone(), b.clone()], Tree::Call(Symbol::Helper(op, 0, 0), clamped.into()))
}

/// It mirrors `intXor.lean`.
fn signed_xor(a: Tree, b: Tree) -> Tree {
    let (flip, xor) = (|x: &Tree| number(-1).minus(x), |x: &Tree, y: &Tree| bitwise(Helper::NimSum, x, y));
    let by_sign = |x: &Tree, negative, natural| Op::If.of([x.below(number(0)), negative, natural]);
    let arguments = vec![a, b];
    let meaning = with(&arguments, |own| {
        let (a, b) = (&own[0], &own[1]);
        let negative = by_sign(b, xor(&flip(a), &flip(b)), flip(&xor(&flip(a), b)));
        by_sign(a, negative, by_sign(b, flip(&xor(a, &flip(b))), xor(a, b)))
    });
    helper(Helper::IntXor, arguments, meaning)
}

/// The base of `valuation` or `ispow`.
fn base(term: &Term) -> Result<u32> {
    let small = term.constant().and_then(|own| u32::try_from(own.to_u64()?).ok()).filter(|&own| own >= 2);
    small.map_or(unsupported("`valuation` or `ispow` with a base that is not a constant from 2 on"), Ok)
}

impl Scope {
    /// The coordinates are naturals.
    pub fn new(game: &Game, is_for_readers: bool) -> Scope {
        let (coordinates, vars, names) = Default::default();
        let bounds = Bounds::naturals(game.dimension());
        let mut scope =
            Scope { coordinates, vars, names, bounds, copies: 1, is_for_readers, position: None, by_levels: false };
        scope.coordinates = game.coordinates.iter().enumerate().map(|(slot, name)| scope.declare(slot, name)).collect();
        scope
    }

    /// The coordinates name a position.
    pub fn at_positions(self, game: &Game, position: &Tree) -> Scope {
        Scope { bounds: Bounds::of_positions(game), position: Some(position.clone()), ..self }
    }

    fn declare(&mut self, slot: Slot, written: &str) -> Var {
        let numbered = format!("x{}", self.names.len());
        let var = Var::named(self.names.push_mut(match self.is_for_readers {
            true => names::variable(written, &self.names),
            false => numbered,
        }));
        self.vars.insert(slot, var.clone());
        var
    }

    /// A variable that hides none of those in scope.
    pub fn another(&self, name: &str) -> Var {
        Var::named(&names::variable(name, &self.names))
    }

    pub fn is_position(&self, tuple: &[Tree]) -> Tree {
        let meaning = self.position.clone().expect("only claims ask, and they come after the positions");
        let meaning = Tree::Let(self.coordinates.clone(), tuple.to_vec(), meaning.into());
        Tree::Shown(Notation::OfTuple("Position"), tuple.to_vec(), Ok(meaning.into()))
    }

    pub fn terms(&self, terms: &[Term]) -> Result<Vec<Tree>> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    pub fn term(&self, term: &Term) -> Result<Tree> {
        Ok(match term {
            Term::Const(value) => number(value.clone()),
            Term::Var(slot) => self.vars[slot].tree(),
            Term::If(test, a, b) => {
                Op::If.of([self.cond(test)?, self.assuming(test, true).term(a)?, self.assuming(test, false).term(b)?])
            }
            Term::Unary(op, a) => self.by_values(Self::unary(*op, self.term(a)?), a, &|a| Term::unary(*op, a))?,
            Term::Binary(op, a, b) => {
                let tree = self.by_values(self.binary(*op, a, b)?, b, &|b| Term::binary(*op, (**a).clone(), b))?;
                self.by_values(tree, a, &|a| Term::binary(*op, a, (**b).clone()))?
            }
            Term::Floor(real) => self.floor(real)?,
            Term::Measure(Measure::Grundy, tuple) => {
                let tuple = self.terms(tuple)?;
                let meaning = match self.by_levels {
                    true => Err("`G` in another form than `G == NUMBER`, where only some values are proved"),
                    false => Ok(Tree::Call(Symbol::G, tuple.clone()).into()),
                };
                Tree::Shown(Notation::OfTuple("G"), tuple, meaning)
            }
            Term::Measure(Measure::Remoteness, _) => return unsupported("`remoteness`"),
            Term::Flat(..) => return unsupported("any number of heaps"),
            Term::Aggregate(_) => return unsupported("an aggregate over a range that is not short"),
        })
    }

    /// The tree of `whole(part)`, by cases if automata cannot follow it and the coordinates leave `part` few values.
    fn by_values(&self, tree: Tree, part: &Term, whole: &dyn Fn(Term) -> Term) -> Result<Tree> {
        let is_fixed = |node| !matches!(node, Node::Term(Term::Var(slot)) if *slot >= self.coordinates.len());
        let is_needed = matches!(tree, Tree::Shown(_, _, Err(_))) && Node::Term(part).walk().all(is_fixed);
        let values = self.bounds.term(part).members(FEW).filter(|_| is_needed && part.constant().is_none());
        let case = |value: &Int| self.term(&whole(Term::Const(value.clone())));
        let Some((last, values)) = values.as_deref().and_then(<[Int]>::split_last) else { return Ok(tree) };
        let part = self.term(part)?;
        let choose = |rest, value: &Int| Ok(Op::If.of([part.equals(number(value.clone())), case(value)?, rest]));
        let cases = values.iter().try_rfold(case(last)?, choose);
        cases.map(|cases| if is_opaque(&cases) { tree } else { cases })
    }

    fn assuming(&self, test: &Cond, truth: bool) -> Scope {
        let mut scope = self.clone();
        if scope.bounds.assume(test, truth) { scope } else { self.clone() }
    }

    fn unary(op: Unary, a: Tree) -> Tree {
        let size = Op::Abs.of([a.clone()]);
        let own = match op {
            Unary::Neg => return Op::Neg.of([a]),
            Unary::Abs => return helper(Helper::Abs, vec![a], size),
            Unary::Isqrt => return opaque(Notation::Template("(Int.ofNat (Int.toNat #).sqrt)"), vec![a], "`isqrt`"),
            Unary::Fib => {
                let index = opaque(Notation::Function("Int.toNat"), vec![a], "");
                let value = opaque(Notation::Helper(Helper::Fib), vec![index], "");
                return opaque(Notation::Function("Int.ofNat"), vec![value], "`fib` of a variable");
            }
            Unary::Popcount => return opaque(Notation::Helper(Helper::Popcount), vec![a], "`popcount` as a number"),
            Unary::Lowbit => Helper::Lowbit,
            Unary::Highbit => Helper::Highbit,
            Unary::ZeckLow => Helper::ZeckLow,
        };
        helper(own, vec![a], Tree::Call(Symbol::Helper(own, 0, 0), vec![size]))
    }

    fn binary(&self, op: Binary, a: &Term, b: &Term) -> Result<Tree> {
        let (x, y, divisor) = (self.term(a)?, self.term(b)?, b.constant().filter(|own| **own > Int::ZERO));
        let are_natural = self.bounds.term(a).is_natural() && self.bounds.term(b).is_natural();
        Ok(match (op, divisor) {
            (Binary::Add, _) => x.plus(y),
            (Binary::Sub, _) => x.minus(y),
            (Binary::Min, _) => Op::Min.of([x, y]),
            (Binary::Max, _) => Op::Max.of([x, y]),
            (Binary::Mul, _) => match (a.constant(), b.constant()) {
                (Some(factor), _) => y.times(factor.clone()),
                (_, Some(factor)) => x.times(factor.clone()),
                _ => opaque(Notation::Infix("*", 70), vec![x, y], "a product of two variables"),
            },
            (Binary::Div, Some(divisor)) => x.over(divisor.clone()),
            (Binary::Mod, Some(modulus)) => self.remainder(a, x, modulus)?,
            (Binary::Div, _) => opaque(Notation::Function("Int.fdiv"), vec![x, y], "division by a variable"),
            (Binary::Mod, _) => opaque(Notation::Function("Int.fmod"), vec![x, y], "division by a variable"),
            (Binary::Pow, _) => opaque(Notation::Template("((# : Int) ^ Int.toNat #)"), vec![x, y], "a power"),
            (Binary::Gcd, _) => opaque(Notation::Template("(Int.ofNat (Int.gcd # #))"), vec![x, y], "`gcd`"),
            (Binary::Valuation, _) => {
                opaque(Notation::Helper(Helper::Valuation), vec![x, number(base(b)?)], "`valuation` as a number")
            }
            (Binary::Xor, _) if are_natural => bitwise(Helper::NimSum, &x, &y),
            (Binary::And, _) if are_natural => bitwise(Helper::BitAnd, &x, &y),
            (Binary::Or, _) if are_natural => bitwise(Helper::BitOr, &x, &y),
            (Binary::Xor, _) => signed_xor(x, y),
            (Binary::And, _) => x.plus(&y).minus(signed_xor(x, y)).over(2),
            (Binary::Or, _) => x.plus(&y).plus(signed_xor(x, y)).over(2),
        })
    }

    /// Automata can follow a count of digits once it is reduced.
    fn remainder(&self, term: &Term, tree: Tree, modulus: &Int) -> Result<Tree> {
        let (own, inner, base, small) = match (term, modulus.to_u64().and_then(|own| u32::try_from(own).ok())) {
            (Term::Unary(Unary::Popcount, inner), Some(small)) => (Helper::Popcount, inner, 0, small),
            (Term::Binary(Binary::Valuation, inner, of), Some(small)) => (Helper::Valuation, inner, base(of)?, small),
            _ => return Ok(tree.modulo(modulus.clone())),
        };
        let meaning = Tree::Call(Symbol::Helper(own, base, small), vec![Op::Abs.of([self.term(inner)?])]);
        Ok(Tree::Shown(Notation::Infix("%", 70), vec![tree, number(small)], Ok(meaning.into())))
    }

    fn floor(&self, real: &Real) -> Result<Tree> {
        let floors::Floor { whole, multiple, trace, denominator } = floors::read(real).or_else(unsupported)?;
        let floor = |n: Tree| {
            let meaning = Tree::Call(Symbol::Helper(Helper::FloorMetal, trace, 0), vec![Op::Clamp.of([n.clone()])]);
            helper(Helper::FloorMetal, vec![number(trace), n], meaning)
        };
        let (n, rest) = (self.term(&multiple)?, self.term(&whole)?);
        let root = match self.bounds.term(&multiple).is_natural() {
            true => floor(n),
            false => Op::If.of([n.below(number(0)), number(-1).minus(floor(Op::Neg.of([n.clone()]))), floor(n)]),
        };
        let sum = match rest {
            _ if multiple == Term::number(0) => rest,
            _ if whole == Term::number(0) => root,
            Tree::Op(Op::Mul(factor), inner) if factor == Int::from(-1) => root.minus(&inner[0]),
            _ => root.plus(rest),
        };
        Ok(if denominator == Int::ONE { sum } else { sum.over(denominator) })
    }

    /// That each `G` which the term evaluates is of a position.
    fn defined(&self, term: &Term, tests: &mut Vec<Tree>) -> Result<()> {
        let mut stack = vec![Node::Term(term)];
        while let Some(node) = stack.pop() {
            let test = match node {
                Node::Term(Term::If(test, a, b)) if node.asks_game() => {
                    let (mut yes, mut no) = (Vec::new(), Vec::new());
                    self.defined(a, &mut yes).and(self.defined(b, &mut no))?;
                    let is_needed = !(yes.is_empty() && no.is_empty());
                    let test = Op::If.of([self.cond(test)?, joined(Op::And, yes), joined(Op::And, no)]);
                    tests.extend(is_needed.then_some(test));
                    continue;
                }
                Node::Term(Term::Measure(_, tuple)) => Some(self.terms(tuple)?),
                _ => None,
            };
            let test = test.filter(|tuple| *tuple != trees(&self.coordinates)).map(|tuple| self.is_position(&tuple));
            tests.extend(test.filter(|test| !tests.contains(test)));
            stack.extend(node.children().into_iter().rev());
        }
        Ok(())
    }

    fn atom(&self, terms: &[&Term], tree: Tree) -> Result<Tree> {
        let mut tests = Vec::new();
        terms.iter().try_for_each(|term| self.defined(term, &mut tests))?;
        Ok(joined(Op::And, tests.into_iter().chain([tree])))
    }

    /// `G(…) == value`, with the test for a position that it implies.
    fn level(&self, a: &Term, b: &Term) -> Result<Option<(Tree, Tree)>> {
        let (Term::Measure(Measure::Grundy, tuple), Some(value)) = (a, b.constant().and_then(Int::to_u64)) else {
            return Ok(None);
        };
        let (tuple, both) = (self.terms(tuple)?, Notation::Infix("∧", 35));
        let (position, meaning) = (self.is_position(&tuple), Tree::Call(Symbol::Level(value), tuple));
        let written = vec![position.clone(), self.term(a)?.equals(number(value))];
        Ok(Some((position, Tree::Shown(both, written, Ok(meaning.into())))))
    }

    fn compare(&self, op: Compare, a: &Term, b: &Term) -> Result<Tree> {
        let plain = |term: &Term| Node::Term(term).children().iter().all(|own| !own.asks_game());
        if self.by_levels
            && matches!(op, Compare::Eq | Compare::Ne)
            && plain(a)
            && plain(b)
            && let Some((position, level)) = self.level(a, b)?.or(self.level(b, a)?)
        {
            return Ok(if op == Compare::Eq { level } else { position.and(level.denied()) });
        }
        let (x, y) = (self.term(a)?, self.term(b)?);
        let shown = |sign, meaning: Tree| {
            Tree::Shown(Notation::Infix(sign, COMPARISON), vec![x.clone(), y.clone()], Ok(meaning.into()))
        };
        let tree = match op {
            Compare::Eq => x.equals(&y),
            Compare::Le => x.at_most(&y),
            Compare::Lt => x.below(&y),
            Compare::Ne => shown("≠", x.equals(&y).denied()),
            Compare::Ge => shown("≥", y.at_most(&x)),
            Compare::Gt => shown(">", y.below(&x)),
        };
        self.atom(&[a, b], tree)
    }

    pub fn cond(&self, cond: &Cond) -> Result<Tree> {
        let each = |all: &[Cond]| all.iter().map(|own| self.cond(own)).collect::<Result<Vec<_>>>();
        Ok(match cond {
            Cond::Const(value) => truth(*value),
            Cond::Compare(op, a, b) => self.compare(*op, a, b)?,
            Cond::Member(a, values) => self.atom(&[a], Op::Mem(values.clone()).of([self.term(a)?]))?,
            Cond::Predicate(op, a, of) => {
                let x = self.term(a)?;
                let call = |own, base| Tree::Call(Symbol::Helper(own, base, 0), vec![x.clone()]);
                let tree = match op {
                    Predicate::Prime => opaque(Notation::Helper(Helper::IsPrime), vec![x], "`isprime`"),
                    Predicate::Square => opaque(Notation::Helper(Helper::IsSquare), vec![x], "`issquare`"),
                    Predicate::Fib => helper(Helper::IsFib, vec![x.clone()], call(Helper::IsFib, 0)),
                    Predicate::Pow => {
                        helper(Helper::IsPow, vec![x.clone(), number(base(of)?)], call(Helper::IsPow, base(of)?))
                    }
                };
                self.atom(&[a], tree)?
            }
            Cond::Outcome(outcome, terms) => {
                let (name, symbol) = if *outcome == Outcome::P { ("P", Symbol::P) } else { ("N", Symbol::N) };
                let tuple = self.terms(terms)?;
                let tree = Tree::Shown(Notation::OfTuple(name), tuple.clone(), Ok(Tree::Call(symbol, tuple).into()));
                self.atom(&Vec::from_iter(terms), tree)?
            }
            Cond::Not(a) => self.cond(a)?.denied(),
            Cond::And(all) => joined(Op::And, each(all)?),
            Cond::Or(all) => match &all[..] {
                [Cond::Not(given), rest @ ..] => {
                    self.cond(given)?.implies(self.assuming(given, true).cond(&Cond::any(rest.to_vec()))?)
                }
                _ => joined(Op::Or, each(all)?),
            },
            Cond::Iff(a, b) => self.cond(a)?.iff(self.cond(b)?),
            Cond::If(test, a, b) => Op::If.of([self.cond(test)?, self.cond(a)?, self.cond(b)?]),
            Cond::Exists(binder, body) | Cond::Forall(binder, body) => {
                let inner = |scope: &Scope, with: ir::Substitution| scope.cond(&body.substitute(with));
                self.bound(matches!(cond, Cond::Exists(..)), binder, &inner)?
            }
        })
    }

    /// A quantifier. A set that is not one of numbers is written out: `body` then gets each member to substitute.
    pub fn bound(
        &self,
        exists: bool,
        binder: &Binder,
        body: &dyn Fn(&Scope, ir::Substitution) -> Result<Tree>,
    ) -> Result<Tree> {
        if binder.range.terms().into_iter().any(|term| Node::Term(term).asks_game()) {
            return unsupported("a range that depends on `G`");
        }
        let written_out = |tuples: &[Vec<Term>]| {
            let inner = Scope { copies: self.copies * tuples.len(), ..self.clone() };
            if inner.copies > MOST_COPIES {
                return Err(Refusal::TooLarge);
            }
            let member = |tuple: &Vec<Term>| {
                body(&inner, &|slot| Some(tuple[binder.slots.iter().position(|&own| own == slot)?].clone()))
            };
            Ok(joined(if exists { Op::Or } else { Op::And }, tuples.iter().map(member).collect::<Result<Vec<_>>>()?))
        };
        let range = match &binder.range {
            ir::Range::Naturals => Range::Naturals,
            ir::Range::Interval(low, high) => Range::Between(self.term(low)?.into(), self.term(high)?.into()),
            ir::Range::Divisors(n) => Range::Between(number(1).into(), self.term(n)?.into()),
            ir::Range::Set(tuples) => match numbers(binder) {
                Some(values) => Range::Among(values),
                None => return written_out(tuples),
            },
            _ => return unsupported("a list"),
        };
        let mut inner = self.clone();
        inner.bounds.bind(binder);
        let var = inner.declare(binder.slots[0], &binder.names[0]);
        let mut body = body(&inner, &|_| None)?;
        if let Some(tuples) = few_values(binder).filter(|_| is_opaque(&body))
            && let Some(cases) = written_out(&tuples).ok().filter(|cases| !is_opaque(cases))
        {
            return Ok(cases);
        }
        if let ir::Range::Divisors(n) = &binder.range {
            let rest = opaque(Notation::Infix("%", 70), vec![self.term(n)?, var.tree()], "`divisors`");
            body = if exists { Op::And } else { Op::Implies }.of([rest.equals(number(0)), body]);
        }
        Ok(Tree::Bound { exists, var, range, body: body.into() })
    }
}

/// The members, if the binder runs over a set of constants.
fn numbers(binder: &Binder) -> Option<Vec<Int>> {
    let (ir::Range::Set(tuples), [_]) = (&binder.range, &binder.slots[..]) else { return None };
    tuples.iter().map(|tuple| tuple[0].constant().cloned()).collect()
}

fn few_values(binder: &Binder) -> Option<Vec<Vec<Term>>> {
    let values = match &binder.range {
        ir::Range::Interval(low, high) => {
            Interval { low: Some(low.constant()?.clone()), high: Some(high.constant()?.clone()) }.members(FEW)
        }
        _ => numbers(binder).filter(|values| values.len() as i64 <= FEW),
    };
    Some(values?.into_iter().map(|value| vec![Term::Const(value)]).collect())
}
