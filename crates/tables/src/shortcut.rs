//! The set of values that a rule's options have, without a visit to each option.
//!
//! Where the parts of a move are chosen independently, the set is that of all nim-sums of one value for each part. And
//! where a rule moves to any position of a range, the set stays the same for as long as the range does.

use grundy_rules::bounds::is_total;
use grundy_rules::ir::{Cond, Node, Slot};
use grundy_rules::{Game, Int, Result, Rule};

use crate::batch::{Machine, Moves, Places};
use crate::grid::{Grid, Seen};
use crate::reach::leap;

/// The choices for one part.
struct Factor {
    moves: Moves,
    is_range: bool,
    /// The range that `values` are of.
    range: Option<(i64, i64)>,
    values: Vec<u32>,
}

pub struct Shortcut {
    factors: Vec<Factor>,
    places: Places,
    seen: Seen,
    sums: Vec<u32>,
}

/// The value in a cell, `Some(None)` if it holds no position, and `None` if that is not yet known.
type LookUp<'a> = &'a dyn Fn(usize) -> Option<Option<u32>>;

impl Shortcut {
    /// That of each rule, where it has one.
    pub fn all(game: &Game) -> Vec<Option<Shortcut>> {
        let of = |rule: &Rule| {
            let factor = |moves: Moves| Factor {
                is_range: moves.is_range(game.dimension()),
                moves,
                range: None,
                values: Vec::new(),
            };
            let factors: Vec<Factor> = separate(rule)?.iter().map(Moves::of).map(factor).collect();
            let saves = rule.loops.len() > 1 && factors.len() > 1 || factors.iter().any(|factor| factor.is_range);
            saves.then(|| Shortcut { factors, places: Places::default(), seen: Seen::default(), sums: Vec::new() })
        };
        let total = is_total(game);
        game.rules.iter().map(|rule| total.then(|| of(rule)).flatten()).collect()
    }

    /// Whether shortcuts make the walk the quickest way to a box.
    pub fn pays(game: &Game, last: &[i64]) -> bool {
        let leaps = leap(game, &last.iter().map(|&side| side.into()).collect::<Vec<Int>>()).is_some();
        let pays = |own: &Shortcut| leaps || own.factors.len() > 1;
        let may = leaps || game.splits();
        may && Shortcut::all(game).iter().flatten().any(pays)
    }

    /// The values of the options of the position at which the machine stands, unless some option is unsolved.
    pub fn values(&mut self, machine: &mut Machine, grid: &Grid, look_up: LookUp) -> Result<Option<&[u32]>> {
        let Shortcut { factors, places, seen, sums } = self;
        let note = |value: u32, values: &mut Vec<u32>, seen: &mut Seen| {
            if !seen.contains(value) {
                seen.insert(value);
                values.push(value);
            }
        };
        sums.clear();
        sums.push(0);
        for Factor { moves, is_range, range, values } in factors {
            let now = is_range.then(|| moves.range(machine)).flatten();
            if now.is_none() || now != *range {
                *range = None;
                values.clear();
                seen.clear();
                let complete = moves.each(machine, &mut |machine, live| {
                    machine.place(&moves.parts[0], live, grid, places);
                    let mut known = places.beyond == 0;
                    places.each(|_, cell| match look_up(cell) {
                        Some(value) => value.into_iter().for_each(|value| note(value, values, seen)),
                        None => known = false,
                    });
                    known
                })?;
                if !complete {
                    return Ok(None);
                }
                *range = now;
            }
            machine.spend(sums.len() * values.len())?;
            seen.clear();
            let earlier = sums.len();
            for index in 0..earlier {
                values.iter().for_each(|value| note(sums[index] ^ value, sums, seen));
            }
            sums.drain(..earlier);
        }
        Ok(Some(sums))
    }
}

/// A rule for each part, if no loop bears on two of them, or on none.
fn separate(rule: &Rule) -> Option<Vec<Rule>> {
    let uses = |node: Node, slots: &[Slot]| slots.iter().any(|&slot| node.uses(slot));
    let ranges =
        rule.loops.iter().map(|binder| (binder.range.terms().into_iter().map(Node::Term).collect(), &binder.slots[..]));
    let conjuncts = rule.guard.conjuncts().iter().map(|cond| (vec![Node::Cond(cond)], &[][..]));
    let parts = rule.parts.iter().map(|part| (part.iter().map(Node::Term).collect::<Vec<_>>(), &[][..]));
    // The loops, the conjuncts and the parts each start in a class of their own, and join the loops that they use.
    let items: Vec<(Vec<Node>, &[Slot])> = ranges.chain(conjuncts).chain(parts).collect();
    let mut classes: Vec<usize> = (0..items.len()).collect();
    for (item, (nodes, _)) in items.iter().enumerate() {
        for used in (0..rule.loops.len()).filter(|&other| nodes.iter().any(|&node| uses(node, items[other].1))) {
            let (old, new) = (classes[item], classes[used]);
            classes.iter_mut().filter(|class| **class == old).for_each(|class| *class = new);
        }
    }
    let (of_loops, rest) = classes.split_at(rule.loops.len());
    let (of_conjuncts, of_parts) = rest.split_at(rule.guard.conjuncts().len());
    let is_shared = (0..of_parts.len()).any(|index| of_parts[..index].contains(&of_parts[index]));
    if of_parts.is_empty() || is_shared || !of_loops.iter().all(|class| of_parts.contains(class)) {
        return None;
    }
    let factor = |(part, class): (&Vec<_>, &usize)| {
        let loops = rule.loops.iter().zip(of_loops).filter(|own| own.1 == class);
        let conjuncts =
            rule.guard.conjuncts().iter().zip(of_conjuncts).filter(|own| own.1 == class || !of_parts.contains(own.1));
        Rule {
            loops: loops.map(|own| own.0.clone()).collect(),
            guard: Cond::all(conjuncts.map(|own| own.0.clone())),
            parts: vec![part.clone()],
            ..rule.clone()
        }
    };
    Some(rule.parts.iter().zip(of_parts).map(factor).collect())
}
