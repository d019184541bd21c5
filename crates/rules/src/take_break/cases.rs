//! A rule as a union of conjunctions of linear atoms. Every function is exact, or gives `None`.

use crate::ir::{Binary, Binder, Compare, Cond, Range, Slot, Term, Unary};
use crate::linear::Linear;
use crate::{Game, Int, Rule};

/// The variables are the sizes of the non-empty parts, the take, and then the rule's slots.
pub const PARTS: [usize; 3] = [1, 2, 3];
pub const TAKE: usize = 4;
pub const VARIABLES: usize = 10;
pub const MODULUS: i64 = 4096;
const CASES: usize = 50_000;
const ATOMS: usize = 200;

pub const fn slot(slot: Slot) -> usize {
    TAKE + 1 + slot
}

/// Whether no other variable occurs.
pub fn only(term: &Linear, variable: usize) -> bool {
    term.terms.iter().all(|term| term.0 == variable)
}

/// The number, if it is so small that sums of a few such fit in an `i64`.
pub fn small(number: &Int) -> Option<i64> {
    number.to_i64().filter(|_| number.bits() <= 56)
}

#[derive(Clone)]
pub enum Atom {
    AtLeastZero(Linear),
    Zero(Linear),
    /// The term is a multiple of the number, which is positive.
    Multiple(Linear, i64),
}

use Atom::{AtLeastZero, Multiple, Zero};

impl Atom {
    fn term(&self) -> &Linear {
        let (AtLeastZero(term) | Zero(term) | Multiple(term, _)) = self;
        term
    }

    /// The truth of an atom without variables.
    fn decided(&self) -> Option<bool> {
        let value = small(&self.term().as_number()?)?;
        Some(match self {
            AtLeastZero(_) => value >= 0,
            Zero(_) => value == 0,
            Multiple(_, m) => value % m == 0,
        })
    }
}

/// Moves that leave `parts` non-empty heaps: one for each solution of the atoms with those parts at least 1.
#[derive(Clone)]
pub struct Case {
    pub parts: usize,
    pub atoms: Vec<Atom>,
}

/// A disjunction of conjunctions.
type Union = Vec<Vec<Atom>>;

fn both(a: &[Vec<Atom>], b: &[Vec<Atom>]) -> Option<Union> {
    let longest = |union: &[Vec<Atom>]| union.iter().map(Vec::len).max().unwrap_or(0);
    if a.len() * b.len() > CASES || longest(a) + longest(b) > ATOMS {
        return None;
    }
    let pairs = a.iter().flat_map(|a| b.iter().map(move |b| a.iter().chain(b)));
    let possible = pairs.filter(|atoms| atoms.clone().all(|atom| atom.decided() != Some(false)));
    Some(possible.map(|atoms| atoms.filter(|atom| atom.decided().is_none()).cloned().collect()).collect())
}

fn either(unions: impl IntoIterator<Item = Option<Union>>) -> Option<Union> {
    unions.into_iter().try_fold(Vec::new(), |mut all: Union, union| {
        all.extend(union?);
        (all.len() <= CASES).then_some(all)
    })
}

fn all(unions: impl IntoIterator<Item = Option<Union>>) -> Option<Union> {
    unions.into_iter().try_fold(vec![Vec::new()], |all, union| both(&all, &union?))
}

/// Where `when` holds, a term is `numerator // divisor`. The divisor is positive.
struct Piece {
    when: Union,
    numerator: Linear,
    divisor: i64,
}

/// The pieces of a term. Together they cover all values of the variables.
fn pieces(term: &Term) -> Option<Vec<Piece>> {
    let whole = |numerator| Some(vec![Piece { when: vec![Vec::new()], numerator, divisor: 1 }]);
    let each = |a: &Term, change: &dyn Fn(Linear, i64) -> Option<(Linear, i64)>| {
        let changed = |piece: Piece| {
            change(piece.numerator, piece.divisor).map(|(numerator, divisor)| Piece { numerator, divisor, ..piece })
        };
        pieces(a)?.into_iter().map(changed).collect::<Option<Vec<_>>>()
    };
    let positive = |term: &Term| term.constant()?.to_i64().filter(|&number| number > 0);
    let minus = |a: &Term| Term::unary(Unary::Neg, a.clone());
    let found = match term {
        Term::Const(value) => whole(Linear::number(small(value)?.into())),
        Term::Var(index) if slot(*index) < VARIABLES => whole(Linear::variable(slot(*index))),
        Term::Unary(Unary::Neg, a) => each(a, &|x, d| Some((x.negated().offset(d - 1), d))),
        Term::Binary(Binary::Add, a, b) => sums(&pieces(a)?, &pieces(b)?),
        Term::Binary(Binary::Sub, a, b) => sums(&pieces(a)?, &pieces(&minus(b))?),
        Term::Binary(Binary::Mul, a, b) => {
            let (factor, other) = a.constant().map(|a| (a, b)).or(b.constant().map(|b| (b, a)))?;
            each(other, &|x, d| Some((x.times(Int::from(small(factor)?)), d)).filter(|_| d == 1))
        }
        Term::Binary(Binary::Div, a, b) => each(a, &|x, d| Some((x, d.checked_mul(positive(b)?)?))),
        Term::Binary(Binary::Mod, a, b) => {
            let (x, m) = (linear(a)?, positive(b).filter(|&m| m <= MODULUS)?);
            let residue = |r: i64| Piece {
                when: vec![vec![Multiple(x.offset(-r), m)]],
                numerator: Linear::number(r.into()),
                divisor: 1,
            };
            Some((0..m).map(residue).collect())
        }
        Term::Binary(op @ (Binary::Min | Binary::Max), a, b) => {
            let (x, y) = (linear(a)?, linear(b)?);
            let lead = if *op == Binary::Max { x.minus(&y) } else { y.minus(&x) };
            let piece = |test, numerator| Piece { when: vec![vec![AtLeastZero(test)]], numerator, divisor: 1 };
            Some(vec![piece(lead.clone(), x), piece(lead.opposite(), y)])
        }
        _ => None,
    };
    found.filter(|found| found.iter().map(|piece| piece.when.len().max(1)).sum::<usize>() <= CASES)
}

/// The term, if it is linear.
fn linear(term: &Term) -> Option<Linear> {
    match &pieces(term)?[..] {
        [Piece { numerator, divisor: 1, .. }] => Some(numerator.clone()),
        _ => None,
    }
}

fn sums(a: &[Piece], b: &[Piece]) -> Option<Vec<Piece>> {
    let sum = |a: &Piece, b: &Piece| {
        // `x // d + y` is `(x + d * y) // d`.
        let (fraction, whole) = if b.divisor == 1 { (a, b) } else { (b, a) };
        let numerator = fraction.numerator.plus(Int::from(fraction.divisor), &whole.numerator);
        let divisor = (a.divisor == 1 || b.divisor == 1).then(|| a.divisor * b.divisor)?;
        Some(Piece { when: both(&a.when, &b.when)?, numerator, divisor })
    };
    (a.len() * b.len() <= CASES).then(|| a.iter().flat_map(|a| b.iter().map(move |b| sum(a, b))).collect())?
}

/// Where `atom` holds of the numerator and divisor of `a - b`.
fn difference(a: &Term, b: &Term, atom: impl Fn(Linear, i64) -> Option<Atom>) -> Option<Union> {
    let pieces = pieces(&Term::binary(Binary::Sub, a.clone(), b.clone()))?;
    either(pieces.into_iter().map(|piece| both(&piece.when, &[vec![atom(piece.numerator, piece.divisor)?]])))
}

/// Where `a + gap <= b`.
fn at_most(a: &Term, gap: i64, b: &Term) -> Option<Union> {
    match (a, b) {
        (Term::Binary(Binary::Max, x, y), _) => all([at_most(x, gap, b), at_most(y, gap, b)]),
        (_, Term::Binary(Binary::Min, x, y)) => all([at_most(a, gap, x), at_most(a, gap, y)]),
        _ => difference(b, a, |x, d| Some(AtLeastZero(x.offset(-gap * d)))),
    }
}

fn equal(a: &Term, b: &Term) -> Option<Union> {
    difference(a, b, |x, d| (d == 1).then_some(Zero(x)))
}

/// Where the condition has the given truth value.
fn holds(cond: &Cond, truth: bool) -> Option<Union> {
    match cond {
        Cond::Const(value) => Some(vec![Vec::new(); usize::from(*value == truth)]),
        Cond::Not(inner) => holds(inner, !truth),
        Cond::And(parts) | Cond::Or(parts) => {
            let each = parts.iter().map(|part| holds(part, truth));
            if matches!(cond, Cond::And(_)) == truth { all(each) } else { either(each) }
        }
        Cond::Compare(op, a, b) => match (op, truth) {
            (Compare::Eq, true) | (Compare::Ne, false) => equal(a, b),
            (Compare::Ne, true) | (Compare::Eq, false) => either([at_most(a, 1, b), at_most(b, 1, a)]),
            (Compare::Le, true) | (Compare::Gt, false) => at_most(a, 0, b),
            (Compare::Lt, true) | (Compare::Ge, false) => at_most(a, 1, b),
            (Compare::Ge, true) | (Compare::Lt, false) => at_most(b, 0, a),
            (Compare::Gt, true) | (Compare::Le, false) => at_most(b, 1, a),
        },
        Cond::Member(a, values) => {
            let values: Vec<Term> = values.iter().cloned().map(Term::Const).collect();
            let gap = |index: usize| {
                let above = index.checked_sub(1).map(|below| at_most(&values[below], 1, a));
                all(above.into_iter().chain(values.get(index).map(|next| at_most(a, 1, next))))
            };
            if truth { either(values.iter().map(|value| equal(a, value))) } else { either((0..=values.len()).map(gap)) }
        }
        _ => None,
    }
}

fn binds(binder: &Binder) -> Option<Union> {
    let variable = Term::Var(binder.slots[0]);
    let is =
        |tuple: &Vec<Term>| all(binder.slots.iter().zip(tuple).map(|(&slot, value)| equal(&Term::Var(slot), value)));
    match &binder.range {
        Range::Interval(low, high) => all([at_most(low, 0, &variable), at_most(&variable, 0, high)]),
        Range::Set(tuples) => either(tuples.iter().map(is)),
        _ => None,
    }
}

/// Adds the definition of the take: the heap, less the parts.
fn with_take(parts: usize, mut atoms: Vec<Atom>) -> Case {
    let terms = (1..=parts).chain([TAKE]).map(|variable| (variable, Int::ONE)).collect();
    atoms.push(Zero(Linear { terms, constant: Int::ZERO }.minus(&Linear::variable(slot(0)))));
    Case { parts, atoms }
}

/// The heaps from 1 up that are no positions, as the takes of cases without parts.
pub fn outside(game: &Game) -> Option<Vec<Case>> {
    let union = all([holds(&game.domain, false), at_most(&Term::number(1), 0, &Term::Var(0))])?;
    Some(union.into_iter().map(|atoms| with_take(0, atoms)).collect())
}

/// The legal moves of a rule, in a game where every heap from 1 up is a position.
pub fn of(game: &Game, rule: &Rule) -> Option<Vec<Case>> {
    let zero = Term::number(0);
    let is_position = |heap: &Term| holds(&game.domain.substitute(&|index| (index == 0).then(|| heap.clone())), true);
    let empty_is_position = !is_position(&zero)?.is_empty();
    let heap = at_most(&Term::number(i64::from(!empty_is_position)), 0, &Term::Var(0));
    let allowed =
        all([heap, holds(&game.end, false), holds(&rule.guard, true)].into_iter().chain(rule.loops.iter().map(binds)))?;
    if rule.parts.len() > PARTS.len() {
        return None;
    }
    let mut cases = Vec::new();
    // Each bit of `filled` says whether a part is non-empty.
    for filled in (0..1usize << rule.parts.len()).filter(|f| empty_is_position || f + 1 == 1 << rule.parts.len()) {
        let (mut union, mut parts) = (allowed.clone(), 0);
        for (index, part) in rule.parts.iter().enumerate() {
            parts += filled >> index & 1;
            let size = if filled >> index & 1 == 1 { Linear::variable(parts) } else { Linear::default() };
            let has_size = difference(&part[0], &zero, |x, d| (d == 1).then(|| Zero(x.minus(&size))))?;
            union = both(&union, &has_size)?;
        }
        // Parts are at least 1, so an equation between them and nothing else may already be false.
        let is_false = |atom: &Atom| matches!(atom, Zero(term) if term.constant.is_zero() && PARTS.iter().any(|&part| only(term, part) && term.uses(part)));
        cases
            .extend(union.into_iter().filter(|atoms| !atoms.iter().any(is_false)).map(|atoms| with_take(parts, atoms)));
    }
    Some(cases)
}

/// Atoms without `variable` that hold just where the given ones hold for some integer value of it.
pub fn eliminate(mut kept: Vec<Atom>, variable: usize) -> Option<Vec<Atom>> {
    let using: Vec<Atom> = kept.extract_if(.., |atom| atom.term().uses(variable)).collect();
    let equations = using.iter().filter(|atom| matches!(atom, Zero(_))).map(Atom::term);
    if let Some(equation) = equations.min_by_key(|term| term.weight(variable).abs()) {
        // Each atom is multiplied by `factor`, so that a multiple of the equation cancels the variable.
        let weight = small(&equation.weight(variable))?;
        let factor = weight.abs();
        kept.extend((factor > 1).then(|| Multiple(equation.without(variable), factor)));
        for atom in using.iter().filter(|atom| !std::ptr::eq(atom.term(), equation)) {
            let scaled = (factor > 1).then(|| atom.term().times(Int::from(factor)));
            let term = scaled
                .as_ref()
                .unwrap_or(atom.term())
                .plus(atom.term().weight(variable) * (-weight.signum()).into(), equation);
            kept.push(match atom {
                AtLeastZero(_) => AtLeastZero(term),
                Zero(_) => Zero(term),
                Multiple(_, m) => Multiple(term, m.checked_mul(factor)?),
            });
        }
    } else {
        // Fourier–Motzkin elimination, which is exact over the integers when the coefficients are 1 and -1.
        let is_unit = |atom: &Atom| matches!(atom, AtLeastZero(term) if term.weight(variable).abs() == Int::ONE);
        if kept.len() > ATOMS || !using.iter().all(is_unit) {
            return None;
        }
        let (uppers, lowers): (Vec<_>, Vec<_>) =
            using.iter().map(Atom::term).partition(|t| t.weight(variable).is_negative());
        kept.extend(
            lowers.iter().flat_map(|lower| uppers.iter().map(|upper| AtLeastZero(lower.plus(Int::ONE, upper)))),
        );
    }
    Some(kept)
}
