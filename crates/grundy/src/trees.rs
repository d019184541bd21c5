//! What can be read off the trees of a game's rules.

use grundy_rules::ir::{Cond, Node, Slot, Term};
use grundy_rules::{Game, Int};

/// The trees that a game's rules consist of.
pub fn rule_trees(game: &Game) -> Vec<Node<'_>> {
    let mut trees = vec![Node::Cond(&game.domain), Node::Cond(&game.end)];
    for rule in &game.rules {
        let ranges = rule.loops.iter().flat_map(|binder| binder.range.terms());
        trees.extend(ranges.chain(rule.parts.iter().flatten()).map(Node::Term).chain([Node::Cond(&rule.guard)]));
    }
    trees
}

/// The largest absolute value of a number in the rules.
pub fn largest_constant(game: &Game) -> Int {
    let constant = |node| if let Node::Term(term) = node { term.constant().map(|value| value.abs()) } else { None };
    rule_trees(game).into_iter().flat_map(Node::walk).filter_map(constant).max().unwrap_or_default()
}

/// A slot above all that the rules and these trees use.
pub fn free_slot<'a>(game: &'a Game, trees: impl IntoIterator<Item = Node<'a>>) -> Slot {
    let inner = rule_trees(game).into_iter().chain(trees).flat_map(Node::walk).filter_map(|node| match node {
        Node::Cond(Cond::Exists(binder, _) | Cond::Forall(binder, _)) => Some(&**binder),
        _ => None,
    });
    let binders = inner.chain(game.rules.iter().flat_map(|rule| &rule.loops));
    binders.flat_map(|binder| &binder.slots).map(|slot| slot + 1).fold(game.dimension(), Slot::max)
}

/// Whether the tuple is the coordinates themselves.
pub fn is_bare(tuple: &[Term]) -> bool {
    tuple.iter().enumerate().all(|(slot, term)| *term == Term::Var(slot))
}
