//! Which numeration a tree asks for.

use grundy_automata::Numeration;
use grundy_rules::Int;
use grundy_rules::ir::{Binary, Cond, Node, Predicate, Real, Term, Unary};

/// The numerations in which the trees' functions are automatic, the most often needed first. Linear trees need none.
pub fn needed_numerations<'a>(roots: impl IntoIterator<Item = Node<'a>>) -> Vec<Numeration> {
    #[derive(Clone, Copy, PartialEq)]
    enum Need {
        Base(i64),
        Root(u64),
    }
    let base = |term: &Term| term.constant().and_then(Int::to_i64).filter(|&base| base >= 2);
    let least_root = |base: i64| (2..=250).find(|root: &i64| root.checked_pow(base.ilog(*root)) == Some(base));
    let need = |node| match node {
        Node::Term(Term::Binary(Binary::And | Binary::Or | Binary::Xor, ..))
        | Node::Term(Term::Unary(Unary::Lowbit | Unary::Highbit | Unary::Popcount, _)) => Some(Need::Base(2)),
        Node::Term(Term::Binary(Binary::Valuation, _, p)) => base(p).map(Need::Base),
        Node::Cond(Cond::Predicate(Predicate::Pow, _, p)) => base(p).and_then(least_root).map(Need::Base),
        Node::Term(Term::Unary(Unary::ZeckLow, _)) | Node::Cond(Cond::Predicate(Predicate::Fib, ..)) => {
            Some(Need::Root(5))
        }
        Node::Real(Real::Const(value)) if value.radicand != 0 => Some(Need::Root(value.radicand)),
        _ => None,
    };
    let mut counts: Vec<(Need, usize)> = Vec::new();
    for need in roots.into_iter().flat_map(Node::walk).filter_map(need) {
        match counts.iter_mut().find(|(known, _)| *known == need) {
            Some((_, count)) => *count += 1,
            None => counts.push((need, 1)),
        }
    }
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let build = |(need, _)| match need {
        Need::Base(radix) => Numeration::base(radix),
        Need::Root(radicand) => Numeration::ostrowski(radicand),
    };
    counts.into_iter().filter_map(build).collect()
}
