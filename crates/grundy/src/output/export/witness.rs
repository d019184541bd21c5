//! Terms to stand for existential variables, so that a solver meets no quantifier.
//!
//! Automata find the least point that the terms so far do not serve. A search finds values that serve it, and
//! model-based projection (Cooper's method, following one model) generalises them to terms. Projection has finitely
//! many outcomes, so this ends.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_automata::{Formula, Linear, Numeration, Relation, Var};
use grundy_rules::eval::Evaluator;
use grundy_rules::ir::{Binary, Binder, Compare, Cond, Node, Range, Slot, Term, Unary};
use grundy_rules::{Budget, Game, Int, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::linear::{divisor, quotient};
use crate::logic::{Mode, Translator, coordinates, example, with_arithmetic};
use crate::trees::in_range;

/// With more, a solver is better left to its own devices.
const MOST_WITNESSES: usize = 400;

/// Some values of the binders satisfy the condition.
#[derive(Clone)]
pub struct Way {
    pub binders: Vec<Binder>,
    pub cond: Cond,
}

/// A term for each variable of one of the ways.
pub struct Witness {
    pub way: usize,
    pub terms: Vec<Term>,
    /// Linear constraints and congruences under which the terms serve, unless the way has a quantifier inside.
    pub piece: Cond,
}

impl Way {
    fn slots(&self) -> Vec<Slot> {
        self.binders.iter().flat_map(|binder| binder.slots.clone()).collect()
    }

    fn body(&self) -> Cond {
        Cond::all(self.binders.iter().map(in_range).chain([self.cond.clone()]))
    }

    /// With its quantifiers.
    pub fn closed(&self) -> Cond {
        self.binders.iter().rfold(self.cond.clone(), |body, binder| Cond::Exists(binder.clone().into(), body.into()))
    }

    /// With terms for its variables.
    pub fn with(&self, terms: &[Term]) -> Cond {
        let slots = self.slots();
        self.body().substitute(&|slot| slots.iter().position(|&own| own == slot).map(|index| terms[index].clone()))
    }

    /// Sets the variables from `depth` on to values that satisfy the condition; those without a range stay below `end`.
    fn search(&self, depth: usize, end: &Int, evaluator: &mut Evaluator) -> Result<ControlFlow<()>> {
        let Some(mut binder) = self.binders.get(depth).cloned() else {
            return Ok(if evaluator.holds(&self.cond)? { ControlFlow::Break(()) } else { ControlFlow::Continue(()) });
        };
        if binder.range == Range::Naturals {
            binder.range = Range::Interval(Term::number(0), Term::Const(end.clone()));
        }
        evaluator.each(&binder, &mut |evaluator| self.search(depth + 1, end, evaluator))
    }

    /// Terms that satisfy the condition at the point, and so at all points like it.
    fn generalise(&self, way: usize, point: &[Int], budget: &Budget) -> Option<Witness> {
        let mut evaluator = Evaluator::new(point, budget);
        self.search(0, &(point.iter().sum::<Int>() + 2.into()), &mut evaluator).ok()?.break_value()?;
        let mut model = Model { evaluator, facts: Vec::new() };
        model.explain(&self.body(), true)?;
        let mut solved: Vec<Fraction> = Vec::new();
        for slot in self.slots().into_iter().rev() {
            let value = model.eliminate(slot as Var)?;
            solved.iter_mut().for_each(|later| *later = later.with(slot as Var, &value));
            solved.insert(0, value);
        }
        let terms: Vec<Term> = solved.iter().map(Fraction::floor).collect();
        Evaluator::new(point, budget).holds(&self.with(&terms)).ok()?.then(|| Witness {
            way,
            terms,
            piece: model.piece_here(),
        })
    }
}

/// Witnesses, one of which serves each position, and natural number in the slot `value`, that satisfies `premise`.
/// `None` if they are not found within the budget. With `by_pieces`, a witness counts only within its piece.
pub fn cover(
    game: &Game,
    value: Option<Slot>,
    premise: &Cond,
    ways: &[Way],
    by_pieces: bool,
    budget: &Budget,
) -> Option<Vec<Witness>> {
    let is_quantifier = |node: Node| matches!(node, Node::Cond(Cond::Exists(..) | Cond::Forall(..)));
    if by_pieces && ways.iter().any(|way| Node::Cond(&way.body()).walk().any(is_quantifier)) {
        return None;
    }
    with_arithmetic(&Numeration::binary(), usize::MAX, budget, |arithmetic| {
        let mut translator = Translator::new(arithmetic, game, None).ok()?;
        let slots: Vec<Slot> = (0..game.dimension()).chain(value).collect();
        let vars: Vec<Var> = coordinates(game).into_iter().chain(value.map(|slot| translator.declare(slot))).collect();
        let mut compile = |cond: &Cond| {
            let formula = Formula::all([translator.is_position(), translator.cond(cond, Mode::Must).ok()?]);
            arithmetic.compile_over(&formula, &vars).ok().map(Arc::new)
        };
        let without = |set: &Arc<Relation>, served: &Arc<Relation>| {
            arithmetic.compile_over(&Formula::all([Formula::of(set), !Formula::of(served)]), &vars).ok().map(Arc::new)
        };
        let all = compile(premise)?;
        let (mut owing, mut found) = (all.clone(), Vec::new());
        while let Some(values) = example(&Formula::of(&owing), &vars, arithmetic).ok()? {
            let mut point = vec![Int::ZERO; slots.last()? + 1];
            slots.iter().zip(values).for_each(|(&slot, value)| point[slot] = value);
            let serving = |(way, own): (usize, &Way)| own.generalise(way, &point, budget);
            let witness = ways.iter().enumerate().find_map(serving).filter(|_| found.len() < MOST_WITNESSES)?;
            let served =
                compile(&if by_pieces { witness.piece.clone() } else { ways[witness.way].with(&witness.terms) })?;
            owing = without(&owing, &served)?;
            found.push((witness, served));
        }
        // The first points are corners, and the witnesses of later ones often serve them too.
        let (mut owing, mut kept) = (all, Vec::new());
        for (witness, served) in found.into_iter().rev() {
            let rest = without(&owing, &served)?;
            kept.extend((rest != owing).then_some(witness));
            owing = rest;
        }
        kept.sort_by_key(|witness| witness.way);
        Some(kept)
    })
}

/// For each slot, a period after which the quotients and remainders in the condition repeat their pattern, as far as
/// their arguments are linear.
pub fn periods(cond: &Cond, slots: &[Slot], budget: &Budget) -> Vec<Int> {
    let period = |slot: Slot, node: Node| {
        let Node::Term(Term::Binary(Binary::Div | Binary::Mod, argument, by)) = node else { return None };
        let at = |value: i32| {
            let fixed = argument.substitute(&|own| Some(Term::number(if own == slot { value } else { 0 })));
            Evaluator::new(&[], budget).number(&fixed).ok()
        };
        Some(divisor(by)?.div_mod(&(at(1)? - at(0)?).gcd(divisor(by)?))?.0.to_big())
    };
    let of = |&slot: &Slot| {
        Node::Cond(cond).walk().filter_map(|node| period(slot, node)).fold(BigInt::one(), |a, b| a.lcm(&b))
    };
    slots.iter().map(|slot| of(slot).into()).collect()
}

fn factor(form: &Linear, var: Var) -> BigInt {
    form.terms().iter().find(|(own, _)| *own == var).map(|(_, factor)| factor.clone()).unwrap_or_default()
}

/// A linear form over slots, divided by a positive number.
#[derive(Clone)]
struct Fraction(Linear, BigInt);

impl Fraction {
    fn whole(form: Linear) -> Fraction {
        Fraction(form, BigInt::one())
    }

    fn plus(self, other: Fraction) -> Fraction {
        let under = self.1.lcm(&other.1);
        Fraction(self.0 * (&under / self.1) + other.0 * (&under / other.1), under)
    }

    fn times(self, by: impl Into<BigInt>) -> Fraction {
        Fraction(self.0 * by, self.1)
    }

    fn with(&self, var: Var, value: &Fraction) -> Fraction {
        let own = factor(&self.0, var);
        let rest = self.0.clone() - Linear::var(var) * own.clone();
        Fraction(rest * value.1.clone() + value.0.clone() * own, &self.1 * &value.1)
    }

    fn floor(&self) -> Term {
        let common = self.0.terms().iter().fold(self.1.clone(), |common, (_, factor)| common.gcd(factor));
        let number = |value: &BigInt| Term::Const(value.div_floor(&common).into());
        let product = |(var, factor): &(Var, BigInt)| match *factor == common {
            true => Term::Var(*var as Slot),
            false => Term::binary(Binary::Mul, number(factor), Term::Var(*var as Slot)),
        };
        let constant = Some(number(self.0.constant())).filter(|constant| *constant != Term::number(0));
        let sum = self.0.terms().iter().map(product).chain(constant).reduce(|a, b| Term::binary(Binary::Add, a, b));
        let sum = sum.unwrap_or(Term::number(0));
        if common == self.1 { sum } else { Term::binary(Binary::Div, sum, number(&self.1)) }
    }
}

/// What is known of a fraction.
#[derive(Clone, PartialEq)]
enum Fact {
    Zero,
    NotNegative,
    Whole,
}

/// Values of the variables, and linear facts about them that imply a condition.
struct Model<'a> {
    evaluator: Evaluator<'a>,
    facts: Vec<(Fraction, Fact)>,
}

impl Model<'_> {
    fn at(&self, form: &Linear) -> BigInt {
        let product = |(var, factor): &(Var, BigInt)| factor * self.evaluator.env[*var as Slot].to_big();
        form.terms().iter().map(product).sum::<BigInt>() + form.constant()
    }

    /// The facts, in lowest terms and without those that one other implies.
    fn piece_here(&self) -> Cond {
        let (mut bounds, mut others) = (BTreeMap::new(), Vec::new());
        for (Fraction(form, under), fact) in &self.facts {
            let whole = |form: Linear| Fraction::whole(form).floor();
            let reduced = |by: &dyn Fn(&BigInt) -> BigInt| {
                let terms = form.terms().iter().map(|(var, factor)| Linear::var(*var) * by(factor));
                terms.sum::<Linear>() + Linear::number(by(form.constant()))
            };
            let start = if *fact == Fact::Whole { under.clone() } else { BigInt::zero() };
            let common = form.terms().iter().fold(start, |common, (_, factor)| common.gcd(factor)).max(BigInt::one());
            let cond = match (fact, reduced(&|own| own.div_floor(&common))) {
                (Fact::NotNegative, form) => {
                    let least = bounds.entry(form.terms().to_vec()).or_insert(form.clone());
                    *least = std::cmp::min_by(least.clone(), form, |a, b| a.constant().cmp(b.constant()));
                    continue;
                }
                (Fact::Zero, form) => Cond::compare(Compare::Eq, whole(form), Term::number(0)),
                (Fact::Whole, _) => {
                    let form = whole(reduced(&|own| own.mod_floor(under) / &common));
                    let rest = Term::binary(Binary::Mod, form, Term::Const((under / &common).into()));
                    Cond::compare(Compare::Eq, rest, Term::number(0))
                }
            };
            others.extend((!others.contains(&cond)).then_some(cond));
        }
        let bounds = bounds.into_values().filter(|form| !form.is_natural()).map(|form| Fraction::whole(form).floor());
        Cond::all(bounds.map(|term| Cond::compare(Compare::Ge, term, Term::number(0))).chain(others))
    }

    /// Records the sign that the fraction has here.
    fn sign(&mut self, Fraction(form, _): Fraction) {
        let sign = self.at(&form).signum();
        let fact = if sign.is_zero() { (form, Fact::Zero) } else { (form * sign + -1, Fact::NotNegative) };
        self.facts.push((Fraction::whole(fact.0), fact.1));
    }

    /// Records whether `a <= b`, and returns it.
    fn at_most(&mut self, a: &Fraction, b: &Fraction) -> bool {
        let Fraction(slack, _) = b.clone().plus(a.clone().times(-1));
        let holds = !self.at(&slack).is_negative();
        self.facts.push((Fraction::whole(if holds { slack } else { -slack + -1 }), Fact::NotNegative));
        holds
    }

    /// The linear piece of the term that applies here.
    fn piece(&mut self, term: &Term) -> Option<Fraction> {
        Some(match term {
            Term::Const(value) => Fraction::whole(Linear::number(value.to_big())),
            Term::Var(slot) => Fraction::whole(Linear::var(*slot as Var)),
            Term::Unary(Unary::Neg, a) => self.piece(a)?.times(-1),
            Term::Unary(Unary::Abs, a) => {
                let a = self.piece(a)?;
                if self.at_most(&Fraction::whole(Linear::default()), &a) { a } else { a.times(-1) }
            }
            Term::Binary(Binary::Add, a, b) => self.piece(a)?.plus(self.piece(b)?),
            Term::Binary(Binary::Sub, a, b) => self.piece(a)?.plus(self.piece(b)?.times(-1)),
            Term::Binary(Binary::Mul, a, b) => {
                let (by, other) = a.constant().map(|by| (by, b)).or(b.constant().map(|by| (by, a)))?;
                self.piece(other)?.times(by.to_big())
            }
            Term::Binary(op @ (Binary::Min | Binary::Max), a, b) => {
                let (a, b) = (self.piece(a)?, self.piece(b)?);
                if self.at_most(&a, &b) == (*op == Binary::Min) { a } else { b }
            }
            Term::Binary(op @ (Binary::Div | Binary::Mod), a, b) => {
                let (Fraction(over, under), by) = (self.piece(a)?, divisor(b)?.to_big());
                let rest = Linear::number((self.at(&over) / &under).mod_floor(&by));
                let quotient = Fraction(over - rest.clone() * under.clone(), under * by);
                self.facts.push((quotient.clone(), Fact::Whole));
                if *op == Binary::Div { quotient } else { Fraction::whole(rest) }
            }
            Term::If(test, a, b) => {
                let branch = if self.decide(test)? { a } else { b };
                self.piece(branch)?
            }
            Term::Floor(real) => self.piece(&quotient(real)?)?,
            _ => return None,
        })
    }

    fn decide(&mut self, cond: &Cond) -> Option<bool> {
        let truth = self.evaluator.holds(cond).ok()?;
        self.explain(cond, truth).map(|()| truth)
    }

    /// Records facts that give the condition the truth that it has here. A quantifier is taken on trust.
    fn explain(&mut self, cond: &Cond, truth: bool) -> Option<()> {
        match cond {
            Cond::Not(inner) => self.explain(inner, !truth)?,
            Cond::And(parts) | Cond::Or(parts) if matches!(cond, Cond::And(_)) == truth => {
                parts.iter().try_for_each(|part| self.explain(part, truth))?;
            }
            Cond::And(parts) | Cond::Or(parts) => {
                let deciding = parts.iter().find(|part| self.evaluator.holds(part) == Ok(truth))?;
                self.explain(deciding, truth)?;
            }
            Cond::Iff(a, b) => _ = (self.decide(a)?, self.decide(b)?),
            Cond::If(test, a, b) => {
                let branch = if self.decide(test)? { a } else { b };
                self.explain(branch, truth)?;
            }
            Cond::Compare(op, a, b) => match (op, self.piece(a)?, self.piece(b)?) {
                (Compare::Le | Compare::Gt, a, b) | (Compare::Ge | Compare::Lt, b, a) => _ = self.at_most(&a, &b),
                (_, a, b) => self.sign(a.plus(b.times(-1))),
            },
            Cond::Member(term, members) => {
                let (piece, value) = (self.piece(term)?, self.evaluator.number(term).ok()?);
                let next = members.partition_point(|member| *member < value);
                for member in members.iter().take(next + 1).skip(next.saturating_sub(1)) {
                    self.sign(piece.clone().plus(Fraction::whole(Linear::number(-member.to_big()))));
                }
            }
            _ => {}
        }
        Some(())
    }

    /// A value of the variable in terms of the others, which replaces it in the facts: the one that an equation gives,
    /// or else the first above its greatest lower bound that keeps its residues.
    fn eliminate(&mut self, var: Var) -> Option<Fraction> {
        let of = |kind: Fact| {
            let facts = self.facts.iter().filter(move |(_, own)| *own == kind);
            facts.map(|(fraction, _)| (factor(&fraction.0, var), fraction)).filter(|(own, _)| !own.is_zero())
        };
        let (own, form, slack) = match of(Fact::Zero).min_by_key(|(own, _)| own.abs()) {
            Some((own, Fraction(form, _))) => (own.abs(), form.clone() * own.signum(), BigInt::zero()),
            None => {
                let period = |(own, Fraction(_, under)): (BigInt, &Fraction)| under / own.gcd(under);
                let period = of(Fact::Whole).map(period).fold(BigInt::one(), |a, b| a.lcm(&b));
                let lower = of(Fact::NotNegative).filter(|(own, _)| own.is_positive());
                let (own, Fraction(form, _)) = lower.min_by_key(|(own, bound)| self.at(&bound.0) / own)?;
                (own.clone(), form.clone(), self.at(form) % (own * period))
            }
        };
        let value = Fraction(Linear::var(var) * own.clone() - form + Linear::number(slack), own);
        self.evaluator.set(var as Slot, (self.at(&value.0) / &value.1).into());
        self.facts.iter_mut().for_each(|(fraction, _)| *fraction = fraction.with(var, &value));
        self.facts.push((value.clone(), Fact::Whole));
        Some(value)
    }
}
