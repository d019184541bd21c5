//! Lists whose heaps never interact.

use crate::ir::{Compare, Cond, Node, Term};
use crate::list::How;
use crate::{Game, Rule, Settings};

impl Game {
    /// Whether a list is the sum of its heaps: play is normal, and each move sees and changes one heap alone.
    pub fn has_independent_heaps(&self) -> bool {
        let is_local = |rule: &crate::ListRule| {
            let keeps = rule.fixed.iter().enumerate().all(|(slot, term)| *term == Term::Var(slot));
            rule.how == How::Once && rule.pattern.len() == 1 && rule.index.is_none() && keeps
        };
        !self.misere
            && self.endings.is_plain()
            && self.list.as_ref().is_some_and(|list| list.rules.iter().all(is_local))
            && !self.trees().into_iter().any(Node::reads_heaps)
    }

    /// If the heaps are independent, the game on the fixed coordinates and one heap of this name. Its rules keep their order.
    pub fn one_heap(&self, name: &str) -> Option<Game> {
        let list = self.list.as_ref().filter(|_| self.has_independent_heaps())?;
        let names = [&self.coordinates[..], &[name.to_owned()]].concat().join(", ");
        let mut game = Game::load(&self.name, &format!("position {names}"), &Settings::default()).ok()?;
        // A pattern has the first slot after the fixed coordinates, and a binder outside the rules may have it too.
        let heap = Term::Var(self.dimension());
        if [&self.domain, &self.end].iter().any(|cond| Node::Cond(cond).walk().any(|node| !node.binders().is_empty())) {
            return None;
        }
        let is_there =
            if list.symmetric { Cond::compare(Compare::Gt, heap, Term::number(0)) } else { Cond::Const(true) };
        let rule = |rule: &crate::ListRule| Rule {
            label: rule.label.clone(),
            span: rule.span,
            loops: rule.loops.clone(),
            guard: Cond::all([is_there.clone(), rule.guard.clone()]),
            parts: rule.heaps.iter().map(|heap| [&rule.fixed[..], std::slice::from_ref(heap)].concat()).collect(),
            spreads: Vec::new(),
        };
        game.rules = list.rules.iter().map(rule).collect();
        (game.domain, game.end, game.source) = (self.domain.clone(), self.end.clone(), self.source.clone());
        // The loops of a rule would now be run at the empty heap too, where they must be no error.
        (!list.symmetric || crate::bounds::is_total(&game)).then_some(game)
    }
}
