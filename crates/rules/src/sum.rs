//! A sum of several positions of one game, as one position of a larger game.

use crate::ir::{Cond, Fold, Slot, Term};
use crate::{Game, Rule, Settings};

impl Game {
    /// The game whose coordinates are those of `count` positions in a row, and whose moves change one of them. `None`
    /// unless every move leaves exactly one part, and the coordinates are few enough.
    pub fn sum_of(&self, count: usize) -> Option<Game> {
        let (own, all) = (self.dimension(), self.dimension() * count);
        let names = (0..all).map(|slot| format!("x{slot}")).collect::<Vec<_>>().join(", ");
        let symmetric = if own == 1 && count > 1 { " symmetric" } else { "" };
        let frame = format!("position {names}{symmetric}\nmove ({names}) if false");
        let mut sum = Game::load(&self.name, &frame, &Settings::default()).ok()?;
        let (mut domains, mut rules) = (Vec::new(), Vec::new());
        for first in (0..all).step_by(own) {
            let mut renamer = Renamer(&|slot| if slot < own { first + slot } else { slot - own + all });
            domains.push(renamer.cond(&self.domain));
            for rule in &self.rules {
                let [part] = &rule.parts[..] else { return None };
                let mut target: Vec<Term> = (0..all).map(Term::Var).collect();
                target.splice(first..first + own, renamer.terms(part));
                rules.push(Rule {
                    loops: rule.loops.iter().map(|binder| binder.map(&mut renamer)).collect(),
                    guard: renamer.cond(&Cond::all([self.end.clone().negated(), rule.guard.clone()])),
                    parts: vec![target],
                    ..rule.clone()
                });
            }
        }
        (sum.domain, sum.rules, sum.misere, sum.source) = (Cond::all(domains), rules, self.misere, self.source.clone());
        Some(sum)
    }
}

/// Renames every slot, bound or free.
struct Renamer<'a>(&'a dyn Fn(Slot) -> Slot);

impl Fold for Renamer<'_> {
    fn term(&mut self, term: &Term) -> Term {
        if let Term::Var(slot) = term { Term::Var(self.slot(*slot)) } else { term.map(self) }
    }

    fn slot(&mut self, slot: Slot) -> Slot {
        self.0(slot)
    }
}
