//! Sums of games as one game on more coordinates, and back.

use crate::ir::{Cond, Fold, Node, Slot, Term};
use crate::{Game, Rule, Settings};

impl Game {
    /// The game whose coordinates are those of `count` positions in a row, and whose moves change one of them. `None`
    /// unless every move leaves exactly one part, and the coordinates are few enough.
    pub fn sum_of(&self, count: usize) -> Option<Game> {
        if self.irregularity().is_some() || !self.endings.is_plain() {
            return None;
        }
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

    /// The games on fewer coordinates that this one is the sum of under normal play, each with its share of a condition
    /// on the coordinates. `None` unless both the rules and the condition come apart.
    pub fn summands(&self, cond: &Cond) -> Option<Vec<(Game, Cond)>> {
        let dimension = self.irregularity().is_none().then(|| self.dimension())?;
        let used = |nodes: &[Node]| -> Vec<Slot> {
            (0..dimension).filter(|&slot| nodes.iter().any(|node| node.uses(slot))).collect()
        };
        let touched = |rule: &Rule| {
            let [part] = &rule.parts[..] else { return None };
            let changed: Vec<Slot> = (0..dimension).filter(|&slot| part[slot] != Term::Var(slot)).collect();
            let terms = rule
                .loops
                .iter()
                .flat_map(|binder| binder.range.terms())
                .chain(changed.iter().map(|&slot| &part[slot]));
            let read = used(&terms.map(Node::Term).chain([Node::Cond(&rule.guard)]).collect::<Vec<_>>());
            (!changed.is_empty()).then(|| [changed, read].concat())
        };
        let touched = self.rules.iter().map(touched).collect::<Option<Vec<_>>>()?;
        let tested = self.domain.conjuncts().iter().chain(cond.conjuncts()).map(|cond| used(&[Node::Cond(cond)]));
        let mut classes: Vec<Slot> = (0..dimension).collect();
        for slots in touched.iter().cloned().chain(tested) {
            let joined: Vec<Slot> = slots.iter().map(|&slot| classes[slot]).collect();
            classes.iter_mut().filter(|class| joined.contains(class)).for_each(|class| *class = joined[0]);
        }
        let is_whole = classes.iter().all(|&class| class == classes[0]);
        if is_whole || self.misere || self.end != Cond::Const(false) || Node::Cond(cond).asks_game() {
            return None;
        }
        let summand = |class: Slot| {
            let own: Vec<Slot> = (0..dimension).filter(|&slot| classes[slot] == class).collect();
            let rename = |slot: Slot| {
                own.iter().position(|&other| other == slot).unwrap_or_else(|| slot - dimension + own.len())
            };
            let share = |whole: &Cond| {
                let is_own = |cond: &&Cond| used(&[Node::Cond(cond)]).iter().all(|slot| own.contains(slot));
                Renamer(&rename).cond(&Cond::all(whole.conjuncts().iter().filter(is_own).cloned()))
            };
            let rule = |(rule, _): (&Rule, _)| Rule {
                loops: rule.loops.iter().map(|binder| binder.map(&mut Renamer(&rename))).collect(),
                guard: Renamer(&rename).cond(&rule.guard),
                parts: vec![own.iter().map(|&slot| Renamer(&rename).term(&rule.parts[0][slot])).collect()],
                ..rule.clone()
            };
            let names = own.iter().map(|&slot| self.coordinates[slot].as_str()).collect::<Vec<_>>().join(", ");
            let mut game = Game::load(&self.name, &format!("position {names}"), &Settings::default()).ok()?;
            game.rules =
                self.rules.iter().zip(&touched).filter(|(_, slots)| own.contains(&slots[0])).map(rule).collect();
            (game.domain, game.source) = (share(&self.domain), self.source.clone());
            Some((game, share(cond)))
        };
        (0..dimension)
            .filter(|&slot| !classes[..slot].contains(&classes[slot]))
            .map(|slot| summand(classes[slot]))
            .collect()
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
