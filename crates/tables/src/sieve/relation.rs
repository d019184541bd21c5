//! A family of moves as a relation between a position `p` and its option `t`, with the two kept apart.
//!
//! Once the loop variables are solved for, a linear family says that some forms in `t` equal, are congruent to, or
//! are at most some forms in `p`. The forms in `p` make a [`Reader`], and those in `t` a [`Writer`].

use grundy_rules::ir::{Compare, Cond, Node, Slot, Term};
use grundy_rules::linear::terms::{Linear, tidy};
use grundy_rules::portable::fingerprint;
use smallvec::SmallVec;

use crate::shape::family::{Family, as_remainder, conjunction, free_slot, naturals};
use crate::shape::fourier::{implies, is_feasible};

/// An affine form in the coordinates, to be divided by a positive number.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form {
    pub weights: SmallVec<[i64; 4]>,
    pub constant: i64,
    pub divisor: i64,
}

impl Form {
    /// The value before division. Weights and sides are small enough for it not to overflow.
    #[inline]
    pub fn at(&self, tuple: &[i64]) -> i64 {
        self.weights
            .iter()
            .zip(tuple)
            .fold(self.constant, |sum, (weight, value)| sum.wrapping_add(weight.wrapping_mul(*value)))
    }

    /// The weight of the innermost axis.
    #[inline]
    pub fn slope(&self) -> i64 {
        self.weights[self.weights.len() - 1]
    }

    /// The least and the greatest value in a box.
    pub fn range(&self, last: &[i64]) -> (i64, i64) {
        let extreme =
            |sign| self.weights.iter().zip(last).filter(|pair| pair.0.signum() == sign).map(|(w, l)| w * l).sum();
        (extreme(-1), extreme(1))
    }
}

/// The side of the position. Families with the same one can share an index.
#[derive(Clone, Debug, PartialEq)]
pub struct Reader {
    pub gate: Cond,
    /// Each with its modulus, or 0 if it must be equal outright. At most one of the latter has a slope.
    pub keys: Vec<(Form, i64)>,
    /// By falling slope.
    pub bounds: Vec<Form>,
}

/// The side of the option: a form for each of the reader's.
#[derive(Clone, Debug, PartialEq)]
pub struct Writer {
    pub filter: Cond,
    pub keys: Vec<Form>,
    pub bounds: Vec<Form>,
}

/// The relation of a family with one part, at positions that meet `context`; `None` if the sides do not come apart.
pub fn relate(family: &Family, context: &[Linear]) -> Option<(Reader, Writer)> {
    let [target] = &family.parts[..] else { return None };
    let dimension = target.len();
    let mut family = family.clone();
    family.prune(context);
    let gate = family.take_gate();
    let atoms = family.constraints.iter().chain(target).flat_map(Linear::opaque).map(Node::Term);
    let free = free_slot(atoms.chain(family.tests.iter().map(Node::Cond))).max(dimension);
    let first = family.variables.iter().fold(free, |free, slot| free.max(slot + 1));
    let sides = Sides { own: (0..dimension).collect(), option: (first..first + dimension).collect() };
    family.equations =
        target.iter().zip(&sides.option).map(|(value, &slot)| value.minus(&Linear::variable(slot))).collect();
    family.parts = vec![sides.option.iter().map(|&slot| Linear::variable(slot)).collect()];
    while !family.variables.is_empty() {
        let mut equations = family.equations.clone();
        equations.sort_by_key(|equation| (equation.opaque().count(), equation.content()));
        family = equations.iter().find_map(|equation| family.solved(equation))?;
    }
    family.prune(&naturals(dimension));

    // Each equation fixes one coordinate of the position, the innermost first, and takes it out of all the rest.
    let mut keys = Vec::new();
    for &axis in sides.own.iter().rev() {
        let pivots =
            family.equations.iter().filter(|equation| equation.weight(axis) != 0 && equation.opaque().count() == 0);
        let Some(pivot) = pivots.min_by_key(|equation| equation.weight(axis).abs()) else { continue };
        let pivot = pivot.times(pivot.weight(axis).signum());
        family = family.substituted(axis, &pivot.substitute(axis, &Linear::default()).times(-1), pivot.weight(axis));
        keys.push((pivot, 0));
    }
    let (mut filters, mut bounds) = (Vec::new(), Vec::new());
    let mut tests = std::mem::take(&mut family.tests);
    tests.extend(family.equations.iter().map(|equation| equation.compared(Compare::Eq)));
    for test in tests {
        if !sides.own.iter().any(|&slot| Node::Cond(&test).uses(slot)) {
            filters.push(test);
        } else {
            keys.push(congruence(&test)?);
        }
    }
    let (mixed, own): (Vec<_>, Vec<_>) = family.constraints.into_iter().partition(|bound| bound.uses_any(&sides.own));
    let equal = keys.iter().filter(|key| key.1 == 0).flat_map(|key| [key.0.clone(), key.0.times(-1)]);
    let equal: Vec<Linear> = equal.collect();
    for (index, bound) in mixed.iter().enumerate() {
        // A bound that only rules out `t == p` is idle, since a position is entered after it is tested.
        let others = [&equal[..], &bounds, &mixed[index + 1..], &[bound.opposite()]].concat();
        let stays = |axis: usize| {
            let fall = Linear::variable(axis).minus(&Linear::variable(sides.option[axis]));
            implies(&others, &fall) && implies(&others, &fall.times(-1))
        };
        if mixed.len() == 1 || is_feasible(&others) && !(0..dimension).all(stays) {
            bounds.push(bound.clone());
        }
    }

    let keys = keys.iter().map(|(key, modulus)| Some((sides.apart(key, *modulus == 0)?, *modulus)));
    let mut keys = keys.collect::<Option<Vec<_>>>()?;
    keys.sort_by_key(|((own, _), modulus)| (*modulus, fingerprint(&own.weights)));
    let mut bounds = bounds.iter().map(|bound| sides.apart(bound, true)).collect::<Option<Vec<_>>>()?;
    bounds.sort_by_key(|(own, _)| (-own.slope(), own.clone()));
    let to_own = |slot| sides.option.iter().position(|&option| option == slot).map(Term::Var);
    let writer = Writer {
        filter: tidy(&conjunction(own, filters).substitute(&to_own)),
        keys: keys.iter().map(|((_, option), _)| option.clone()).collect(),
        bounds: bounds.iter().map(|(_, option)| option.clone()).collect(),
    };
    let keys = keys.into_iter().map(|((own, _), modulus)| (own, modulus)).collect();
    Some((Reader { gate, keys, bounds: bounds.into_iter().map(|(own, _)| own).collect() }, writer))
}

/// What a test says is divisible, and by what.
fn congruence(test: &Cond) -> Option<(Linear, i64)> {
    let Cond::Compare(Compare::Eq, remainder, Term::Const(zero)) = test else { return None };
    as_remainder(remainder).filter(|_| zero.is_zero())
}

/// The slots of the position and of the option.
struct Sides {
    own: Vec<Slot>,
    option: Vec<Slot>,
}

impl Sides {
    /// Writes a linear form as `g(p) - f(t)`, with `g` in lowest terms if `reduce`.
    fn apart(&self, linear: &Linear, reduce: bool) -> Option<(Form, Form)> {
        if linear.opaque().next().is_some() {
            return None;
        }
        let content = self.own.iter().fold(0, |content, &slot| num_integer::gcd(content, linear.weight(slot)));
        let divisor = if reduce { content.max(1) } else { 1 };
        let own = self.own.iter().map(|&slot| linear.weight(slot) / divisor).collect();
        let option = self.option.iter().map(|&slot| -linear.weight(slot)).collect();
        Some((
            Form { weights: own, constant: 0, divisor: 1 },
            Form { weights: option, constant: -linear.constant, divisor },
        ))
    }
}
