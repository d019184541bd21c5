//! Move rules as formulas that tie a position to the parts that a move leaves.

use std::sync::Arc;

use grundy_automata::{Digitwise, Formula, Linear, Relation, Var};
use grundy_rules::Rule;
use grundy_rules::ir::{Binder, Cond, Substitution, Term};

use super::automata::Automata;
use super::case::Case;
use super::limits::{Obstacle, Result};
use super::translator::{Mode, STRIDE, Translator, coordinates};

/// Outside base 2, the nim-sum is a finite table of the values below this power of two.
pub const SMALL_VALUES: u64 = 16;

/// Where a move is to land.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// In this set, which is the positions of this Grundy value. No move may split.
    Level(&'a Arc<Relation>, u64),
    /// On the value in this track, by this Grundy function.
    Value(&'a Arc<Relation>, Var),
    /// On two parts of one class, which make a lost sum.
    Alike(&'a Arc<Relation>),
}

impl<'a> Target<'a> {
    /// A P-position.
    pub fn cold(automata: &'a Automata) -> Self {
        automata.classes.as_ref().map_or(Target::Level(&automata.levels[0], 0), Target::Alike)
    }
}

/// A rule, with the variables that cannot be tracks replaced by values.
#[derive(Clone, Debug)]
pub struct Instance {
    /// The index in the game's rules.
    pub rule: usize,
    /// The tracks of the rule's variables.
    pub hidden: Vec<Var>,
    /// Ranges, guard and targets. It leaves out `end if`, and that source and targets are positions.
    pub condition: Formula,
    /// The variables of each part. A coordinate that the move leaves alone keeps its variable.
    pub parts: Vec<Vec<Var>>,
    /// The variables of `parts` that are not coordinates, in increasing order.
    pub targets: Vec<Var>,
    /// The value of each of the rule's variables.
    pub with: Vec<Case>,
}

impl Instance {
    /// The move can be made so that `formula` holds of what it leaves.
    pub fn reaches(&self, formula: Formula) -> Formula {
        Formula::exists([&self.hidden[..], &self.targets].concat(), Formula::all([self.condition.clone(), formula]))
    }

    /// The two parts are of these classes. A part that the move does not leave is of class 0.
    pub fn leaves(&self, classes: &Arc<Relation>, pair: [Var; 2]) -> Result<Formula> {
        if self.parts.len() > 2 {
            return Err(Obstacle::Unsupported("a move that leaves more than two parts, outside base 2"));
        }
        Ok(Formula::all(pair.into_iter().enumerate().map(|(index, class)| match self.parts.get(index) {
            Some(part) => Formula::Apply(classes.clone(), [&part[..], &[class]].concat()),
            None => Formula::equal(Linear::var(class), Linear::default()),
        })))
    }

    /// The move leads from the coordinates to the targets, which stay free.
    pub fn relates(&self) -> Formula {
        Formula::exists(self.hidden.clone(), self.condition.clone())
    }
}

/// What is left of a rule while its loops are translated.
struct Rest {
    loops: Vec<Binder>,
    guard: Cond,
    parts: Vec<Vec<Term>>,
    with: Vec<Term>,
}

impl Rest {
    fn inside(&self, with: Substitution) -> Rest {
        let all = |terms: &Vec<Term>| terms.iter().map(|term| term.substitute(with)).collect();
        Rest {
            loops: self.loops[1..].iter().map(|binder| binder.substitute(with)).collect(),
            guard: self.guard.substitute(with),
            parts: self.parts.iter().map(all).collect(),
            with: all(&self.with),
        }
    }
}

impl Translator<'_> {
    /// The coordinates name a position that `end if` does not stop.
    pub fn is_open(&mut self) -> Result<Formula> {
        Ok(Formula::all([self.is_position(), !self.cond(&self.game.end, Mode::Must)?]))
    }

    /// Every part of the move is a position.
    pub fn is_legal(&self, instance: &Instance) -> Formula {
        Formula::all(instance.parts.iter().map(|part| Formula::Apply(self.positions.clone(), part.clone())))
    }

    /// What the move leaves meets the target. The empty sum has the value of a position without moves.
    pub fn lands(&mut self, instance: &Instance, target: Target) -> Result<Formula> {
        let empty = u64::from(self.game.misere);
        Ok(match (target, &instance.parts[..]) {
            (Target::Level(_, value), []) => Formula::Const(value == empty),
            (Target::Level(set, _), [part]) => Formula::Apply(set.clone(), part.clone()),
            (Target::Level(..), _) => {
                return Err(Obstacle::Unsupported("a move that splits, unless the whole Grundy function is found"));
            }
            (Target::Value(_, total), []) => Formula::equal(Linear::var(total), Linear::number(empty)),
            (Target::Value(function, total), parts) => self.nim_sum(function, parts, total)?,
            (Target::Alike(classes), _) => {
                let class = self.fresh();
                Formula::exists(vec![class], instance.leaves(classes, [class; 2])?)
            }
        })
    }

    /// The nim-sum of the parts' values is `total`.
    fn nim_sum(&mut self, function: &Arc<Relation>, parts: &[Vec<Var>], total: Var) -> Result<Formula> {
        let valued = |value: Var| Formula::Apply(function.clone(), [&parts[0][..], &[value]].concat());
        if parts.len() == 1 {
            return Ok(valued(total));
        }
        let (left, right) = (self.fresh(), self.fresh());
        let is_large = Formula::at_most(Linear::number(SMALL_VALUES), Linear::var(left));
        let xor = if self.arithmetic.numeration.radix() == Some(2) {
            self.arithmetic.digitwise(Digitwise::Boolean(0b0110))?
        } else if self.arithmetic.satisfiable(&Formula::all([valued(left), is_large]))? {
            return Err(Obstacle::Unsupported("a move that splits, with large Grundy values outside base 2"));
        } else {
            let sums =
                (0..SMALL_VALUES).flat_map(|a| (0..SMALL_VALUES).map(move |b| [a ^ b, a, b].map(Into::into).to_vec()));
            self.arithmetic.finite(3, &sums.collect::<Vec<_>>())?
        };
        let (rest, xor) =
            (self.nim_sum(function, &parts[1..], right)?, Formula::Apply(xor.into(), vec![total, left, right]));
        Ok(Formula::exists(vec![left, right], Formula::all([valued(left), rest, xor])))
    }

    /// All the game's rules.
    pub fn instances(&mut self) -> Result<Vec<Instance>> {
        if let Some(what) = self.game.irregularity() {
            return Err(Obstacle::Unsupported(what));
        }
        let mut all = Vec::new();
        for (index, Rule { loops, guard, parts, .. }) in self.game.rules.iter().enumerate() {
            if parts.len() >= STRIDE as usize {
                return Err(Obstacle::Unsupported("a move that leaves more than four parts"));
            }
            let with = loops.iter().flat_map(|binder| binder.slots.iter().map(|&slot| Term::Var(slot))).collect();
            all.extend(
                self.expand(index, &Rest { loops: loops.clone(), guard: guard.clone(), parts: parts.clone(), with })?,
            );
        }
        Ok(all)
    }

    fn expand(&mut self, rule: usize, rest: &Rest) -> Result<Vec<Instance>> {
        if let Some(binder) = rest.loops.first() {
            let ways = self.bind(binder, Mode::Must, &mut |this, with| this.expand(rule, &rest.inside(with)))?;
            if ways.len() > 1 << 16 {
                return Err(grundy_automata::Stop::TooLarge.into());
            }
            let enclose = |(range, mut instance): (Case, Instance)| {
                instance.hidden.extend(range.hidden);
                instance.condition = Formula::all(range.given.into_iter().chain([instance.condition]));
                instance
            };
            return Ok(ways.into_iter().map(enclose).collect());
        }
        let mut conditions = vec![self.cond(&rest.guard, Mode::Must)?];
        if conditions[0] == Formula::Const(false) {
            return Ok(Vec::new());
        }
        let (mut parts, mut targets) = (Vec::new(), Vec::new());
        for (part, offset) in rest.parts.iter().zip(1..) {
            let mut vars = coordinates(self.game);
            for (slot, term) in part.iter().enumerate().filter(|(slot, term)| **term != Term::Var(*slot)) {
                vars[slot] += offset;
                targets.push(vars[slot]);
                conditions.push(self.equate(Linear::var(vars[slot]), term)?);
            }
            parts.push(vars);
        }
        targets.sort_unstable();
        let mut with = Vec::new();
        for term in &rest.with {
            // One case, with the value as the difference of two tracks unless it is linear already.
            with.push(match <[Case; 1]>::try_from(self.term(term)?) {
                Ok([only]) => only,
                Err(_) => {
                    let (above, below) = (self.fresh(), self.fresh());
                    let value = Linear::var(above) - Linear::var(below);
                    Case::of(value.clone()).hiding(above).hiding(below).given(self.equate(value, term)?)
                }
            });
        }
        Ok(vec![Instance { rule, hidden: Vec::new(), condition: Formula::all(conditions), parts, targets, with }])
    }
}
