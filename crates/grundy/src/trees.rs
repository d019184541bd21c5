//! What can be read off the trees of a game's rules.

use grundy_rules::ir::{Binary, Binder, Compare, Cond, Node, Range, Slot, Term};
use grundy_rules::{Game, Int};

/// The trees that a game's rules consist of.
pub fn rule_trees(game: &Game) -> Vec<Node<'_>> {
    game.trees()
}

/// The largest absolute value of a number in the rules.
pub fn largest_constant(game: &Game) -> Int {
    let constant = |node| if let Node::Term(term) = node { term.constant().map(|value| value.abs()) } else { None };
    rule_trees(game).into_iter().flat_map(Node::walk).filter_map(constant).max().unwrap_or_default()
}

/// A slot above all that the rules and these trees use.
pub fn free_slot<'a>(game: &'a Game, trees: impl IntoIterator<Item = Node<'a>>) -> Slot {
    let inner = rule_trees(game).into_iter().chain(trees).flat_map(Node::walk).flat_map(Node::binders);
    let spread = game.rules.iter().flat_map(|rule| &rule.spreads).flat_map(|spread| &spread.loops);
    let binders = inner.chain(game.rules.iter().flat_map(|rule| &rule.loops)).chain(spread);
    binders.flat_map(|binder| &binder.slots).map(|slot| slot + 1).fold(game.dimension(), Slot::max)
}

/// Whether the tuple is the coordinates themselves.
pub fn is_bare(tuple: &[Term]) -> bool {
    tuple.iter().enumerate().all(|(slot, term)| *term == Term::Var(slot))
}

/// The params that are too large for tables and automata, with their values.
pub fn large_params(game: &Game) -> Vec<(String, Int)> {
    let number = |(name, value): (String, String)| Some((name, value.parse::<Int>().ok()?));
    game.params()
        .into_iter()
        .filter_map(number)
        .filter(|(_, value)| *value > crate::tuning::LARGE_PARAM.into())
        .collect()
}

/// Whether the game is a family, or one of a family with large params. Algebra suits those better than automata do.
pub fn is_parametric(game: &Game) -> bool {
    !game.splits()
        && game.list.is_none()
        && game.irregularity().is_none()
        && (game.family.is_some() || !large_params(game).is_empty())
}

/// A condition on the coordinates, said of a tuple.
pub fn said_of(cond: &Cond, tuple: &[Term]) -> Cond {
    cond.substitute(&|slot| tuple.get(slot).cloned())
}

/// That the tuple is a position.
pub fn is_position(game: &Game, tuple: &[Term]) -> Cond {
    let naturals = tuple.iter().map(|term| Cond::compare(Compare::Ge, term.clone(), Term::number(0)));
    Cond::all(naturals.chain([said_of(&game.domain, tuple)]))
}

/// That the binder's variables are in their range.
pub fn in_range(binder: &Binder) -> Cond {
    let equal = |(&slot, term): (&Slot, &Term)| Cond::compare(Compare::Eq, Term::Var(slot), term.clone());
    match &binder.range {
        Range::Naturals => Cond::compare(Compare::Le, Term::number(0), Term::Var(binder.slots[0])),
        Range::Set(tuples) => {
            Cond::any(tuples.iter().map(|tuple| Cond::all(binder.slots.iter().zip(tuple).map(equal))))
        }
        _ => within(binder),
    }
}

/// What a binder's range says of its variable; nothing for a set, whose members are substituted, nor for lists, which
/// a caller that needs all of it must refuse.
pub fn within(binder: &Binder) -> Cond {
    let (var, one) = (Term::Var(binder.slots[0]), Term::number(1));
    let at_most = |a: &Term, b: &Term| Cond::compare(Compare::Le, a.clone(), b.clone());
    match &binder.range {
        Range::Naturals | Range::Set(_) | Range::Heaps | Range::Partitions(_) | Range::Members(_) => Cond::Const(true),
        Range::Interval(low, high) => Cond::all([at_most(low, &var), at_most(&var, high)]),
        Range::Divisors(n) => {
            let divides =
                Cond::compare(Compare::Eq, Term::binary(Binary::Mod, n.clone(), var.clone()), Term::number(0));
            Cond::all([at_most(&one, &var), at_most(&one, n), divides])
        }
    }
}
