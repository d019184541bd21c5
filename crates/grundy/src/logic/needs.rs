//! Which numeration a tree asks for.

use grundy_automata::Numeration;
use grundy_rules::Int;
use grundy_rules::bounds::Bounds;
use grundy_rules::ir::{Binary, Cond, Node, Predicate, Real, Term, Unary};

use super::case::{UNROLL, by_low_bits, valuation_up_to};

/// The numerations in which the trees' functions are automatic, the most often needed first. Linear trees need none.
pub fn needed_numerations<'a>(roots: impl IntoIterator<Item = Node<'a>>) -> Vec<Numeration> {
    #[derive(Clone, Copy, PartialEq)]
    enum Need {
        Base(i64),
        Root(u64),
    }
    let base = |term: &Term| term.constant().and_then(Int::to_i64).filter(|&base| base >= 2);
    let least_root = |base: i64| (2..=250).find(|root: &i64| root.checked_pow(base.ilog(*root)) == Some(base));
    let is_short = |term: &Term| Bounds::default().term(term).members(UNROLL).is_some();
    let is_mask = |term: &Term| term.constant().is_some_and(|mask| by_low_bits(Binary::And, term, mask).is_some());
    let need = |node| match node {
        Node::Term(Term::Binary(Binary::And | Binary::Or | Binary::Xor, a, b))
            if is_mask(a) || is_mask(b) || [a, b].iter().all(|own| own.constant().is_none() && is_short(own)) =>
        {
            None
        }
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
    // A valuation that is only compared with a small constant is a matter of residues.
    let by_residues = |node| {
        let Node::Cond(Cond::Compare(_, a, b)) = node else { return None };
        let (own @ Term::Binary(Binary::Valuation, inner, p), Term::Const(top)) = (a, b) else { return None };
        valuation_up_to(inner, base(p)?, u32::try_from(top.to_u64()?).ok()?.checked_add(1)?).map(|_| own)
    };
    let nodes: Vec<Node> = roots.into_iter().flat_map(Node::walk).collect();
    let spared: Vec<&Term> = nodes.iter().copied().filter_map(by_residues).collect();
    let is_spared =
        |node: &Node| matches!(node, Node::Term(term) if spared.iter().any(|own| std::ptr::eq(*own, *term)));
    for need in nodes.into_iter().filter(|node| !is_spared(node)).filter_map(need) {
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
