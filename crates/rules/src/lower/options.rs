//! `can_move`: the move relation, for claims.

use super::{Lowerer, Moves, equal, summands};
use crate::ast::{Expr, Form};
use crate::ir::{Binder, Compare, Cond, Fold, Node, Slot, Term};
use crate::{Result, Span};

/// A sum of more parts has too many orders to try.
const MOST_PARTS: usize = 4;

/// Moves all variables but the coordinates to slots that the claim has not used.
struct Apart {
    coordinates: usize,
    first: Slot,
    end: Slot,
}

impl Fold for Apart {
    fn term(&mut self, term: &Term) -> Term {
        if let Term::Var(slot) = term { Term::Var(self.slot(*slot)) } else { term.map(self) }
    }

    fn slot(&mut self, slot: Slot) -> Slot {
        let moved = slot.checked_sub(self.coordinates).map_or(slot, |place| self.first + place);
        self.end = self.end.max(moved + 1);
        moved
    }
}

/// That the two sums have the same parts, in some order.
fn same_parts(own: &[Vec<Term>], other: &[Vec<Term>]) -> Cond {
    let Some((first, rest)) = own.split_first() else { return Cond::Const(other.is_empty()) };
    let paired =
        |at: usize| Cond::all([equal(first, &other[at]), same_parts(rest, &[&other[..at], &other[at + 1..]].concat())]);
    Cond::any((0..other.len()).map(paired))
}

impl Lowerer<'_> {
    /// That the position has a move to the target; without one, that it has any move.
    pub(super) fn can_move(&mut self, arguments: &[Expr], span: Span) -> Result<Cond> {
        self.only_in_claims("`can_move`", span)?;
        let Some(Moves { domain, end, rules }) = self.moves.filter(|_| self.sees_coordinates) else {
            return Err(self.error("`can_move` speaks of the coordinates, which are not in scope here", span));
        };
        if self.scope.list.is_some() || rules.iter().any(|rule| !rule.spreads.is_empty()) {
            return Err(self.error("`can_move` cannot follow moves on a list, or with `parts`", span));
        }
        self.positional = true;
        let target = (!arguments.is_empty()).then(|| self.sum_of_parts(arguments, span)).transpose()?;
        let mut ways = Vec::new();
        for rule in rules.iter().filter(|rule| target.as_ref().is_none_or(|parts| parts.len() == rule.parts.len())) {
            let (loops, (guard, parts)) = self.apart(|apart| {
                apart.loops(&rule.loops, |apart| {
                    (apart.cond(&rule.guard), Vec::from_iter(rule.parts.iter().map(|part| apart.terms(part))))
                })
            });
            let mut conds = vec![guard];
            conds.extend(target.iter().map(|target| same_parts(&parts, target)));
            for part in target.as_ref().unwrap_or(&parts) {
                conds.extend(self.membership_tests(part, domain));
            }
            let bind = |body: Cond, binder: Binder| Cond::Exists(binder.into(), body.into());
            let way = loops.into_iter().rfold(Cond::all(conds), bind);
            self.spend(Node::Cond(&way).walk().count(), span)?;
            ways.push(way);
        }
        Ok(Cond::all([self.apart(|apart| apart.cond(end)).negated(), Cond::any(ways)]))
    }

    fn membership_tests(&mut self, tuple: &[Term], domain: &Cond) -> Vec<Cond> {
        let naturals = tuple.iter().map(|term| Cond::compare(Compare::Ge, term.clone(), Term::number(0)));
        let coordinates = &tuple[..self.scope.free + self.scope.coordinates.len()];
        naturals
            .chain([self.apart(|apart| apart.cond(domain)).substitute(&|slot| coordinates.get(slot).cloned())])
            .collect()
    }

    /// That the tuple is a position.
    pub(super) fn is_position(&mut self, tuple: &[Term], span: Span) -> Result<Cond> {
        let domain = self.moves.map_or(&Cond::Const(true), |moves| moves.domain);
        if Node::Cond(domain).reads_heaps() {
            return Err(self.error("`D` takes no list here, since `where` reads the list; use it bare", span));
        }
        let tests = Cond::all(self.membership_tests(tuple, domain));
        self.spend(Node::Cond(&tests).walk().count(), span).map(|()| tests)
    }

    fn apart<T>(&mut self, copy: impl FnOnce(&mut Apart) -> T) -> T {
        let coordinates = self.scope.free + self.scope.coordinates.len();
        let mut apart = Apart { coordinates, first: self.slots, end: self.slots };
        let copied = copy(&mut apart);
        self.slots = apart.end;
        copied
    }

    /// The arguments are the coordinates of one position, or else a target as a rule writes it.
    fn sum_of_parts(&mut self, arguments: &[Expr], span: Span) -> Result<Vec<Vec<Term>>> {
        let parts = match arguments {
            [only] if summands(only).iter().all(|part| matches!(part.form, Form::Tuple(_))) => summands(only)
                .into_iter()
                .filter_map(|part| self.part(part, only).transpose())
                .collect::<Result<_>>()?,
            _ => vec![self.position(&Expr { form: Form::Tuple(arguments.to_vec()), span })?],
        };
        if parts.len() > MOST_PARTS {
            return Err(self.error(format!("`can_move` takes a sum of at most {MOST_PARTS} parts"), span));
        }
        Ok(parts)
    }
}
