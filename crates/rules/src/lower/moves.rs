//! Move statements to rules.

use super::{Context, Lowerer, distinct, summands};
use crate::ast::{Expr, Form, MoveRule, Pattern};
use crate::ir::{Binary, Node, Slot, Term};
use crate::{How, ListRule, Result, Rule, Spread, TURN};

fn label(written: &MoveRule, index: usize) -> String {
    written.label.as_ref().map_or_else(|| (index + 1).to_string(), |label| label.text.clone())
}

impl Lowerer<'_> {
    /// The rule with this index in a game without a list.
    pub fn rule(&mut self, written: &MoveRule, index: usize) -> Result<Rule> {
        if let Some(pattern) = &written.pattern {
            return Err(self
                .error("a move with `->` picks heaps from a list, but the position has none", pattern.span)
                .help(
                    "write the target alone, as in `move (a - 1, b)`, or declare a list, as in `position heaps...`",
                ));
        }
        let target = |this: &mut Self| {
            let (mut parts, mut spreads) = (Vec::new(), Vec::new());
            for part in summands(&written.target) {
                match &part.form {
                    Form::Comprehension(own) if own.name.text == "parts" => {
                        let each = |this: &mut Self| {
                            summands(&own.body)
                                .into_iter()
                                .filter_map(|part| this.part(part, &own.body).transpose())
                                .collect()
                        };
                        let (loops, guard, parts) = this.looping((&own.loops, &own.guard), each)?;
                        spreads.push(Spread { loops, guard, parts });
                    }
                    _ => parts.extend(this.part(part, &written.target)?),
                }
            }
            Ok((parts, spreads))
        };
        let (loops, guard, (parts, spreads)) = self.looping((&written.loops, &written.guard), target)?;
        Ok(Rule { label: label(written, index), span: written.span, loops, guard, parts, spreads })
    }

    /// One summand of a target, unless it is `()`.
    pub(super) fn part(&mut self, part: &Expr, target: &Expr) -> Result<Option<Vec<Term>>> {
        let Form::Tuple(members) = &part.form else {
            return Err(self
                .error("a move's target is a tuple in brackets, or a sum of them", target.span)
                .help(format!("for one position, write `({})`", self.text(target))));
        };
        (!members.is_empty()).then(|| self.position(part)).transpose()
    }

    fn next_turn(&self) -> Term {
        Term::binary(Binary::Sub, Term::number(1), Term::Var(self.scope.free + self.scope.coordinates.len() - 1))
    }

    /// A tuple with a term for each coordinate. `turn` may be left out: a move flips it, and play starts with 0.
    pub fn position(&mut self, expr: &Expr) -> Result<Vec<Term>> {
        let (mut tuple, names) = (self.tuple(expr)?, &self.scope.coordinates);
        if self.scope.players.is_some() && tuple.len() + 1 == names.len() {
            tuple.push(if self.sees_coordinates { self.next_turn() } else { Term::number(0) });
        } else if self.scope.players.is_some() && self.sees_coordinates && self.context == Context::Rule {
            let message = format!("a target is ({}), without `{TURN}`", names[..names.len() - 1].join(", "));
            return Err(self.error(message, expr.span).help("every move passes the turn to the other player"));
        }
        if tuple.len() != names.len() {
            let message = format!("a position is ({}), but this tuple has length {}", names.join(", "), tuple.len());
            return Err(self.error(message, expr.span));
        }
        Ok(self.with_params(tuple))
    }

    /// The rule with this index in a game with a list.
    pub fn list_rule(&mut self, written: &MoveRule, index: usize) -> Result<ListRule> {
        let (Some(pattern), Form::Tuple(heaps)) = (&written.pattern, &written.target.form) else {
            return Err(self
                .error(
                    "in a game with a list, a move says which heaps it picks and what they become",
                    written.target.span,
                )
                .help("write it as in `move a -> a - k for k in 1..a`"));
        };
        let how = self.how(pattern)?;
        if pattern.names.is_empty() && heaps.is_empty() && pattern.changes.is_empty() && self.scope.players.is_none() {
            return Err(self
                .error("this move changes nothing", written.span)
                .help("change a fixed coordinate by `with`"));
        }
        let picked = || pattern.names.iter().chain(&pattern.index);
        let looped = written.loops.iter().flat_map(|binding| binding.names.iter().chain(&binding.index));
        distinct(picked().chain(looped), self.source)?;
        pattern.index.iter().try_for_each(|index| self.require_order(index))?;
        let mut slots: Vec<Slot> = picked().map(|name| self.variable(name)).collect::<Result<_>>()?;
        let target = |this: &mut Self| Ok((this.numbers(heaps)?, this.changes(pattern, how != How::Once)?));
        let (loops, guard, (heaps, fixed)) = self.looping((&written.loops, &written.guard), target)?;
        Ok(ListRule {
            label: label(written, index),
            span: written.span,
            how,
            index: pattern.index.as_ref().and_then(|_| slots.pop()),
            pattern: slots,
            names: picked().map(|name| name.text.clone()).collect(),
            loops,
            guard,
            heaps,
            fixed,
        })
    }

    fn how(&mut self, pattern: &Pattern) -> Result<How> {
        let Some(how) = &pattern.how else { return Ok(How::Once) };
        if pattern.names.len() != 1 {
            return Err(self
                .error("after `of`, the pattern is one name", pattern.span)
                .help("the rule is applied to each of the heaps by itself, as in `some of a -> a - 1`"));
        }
        let help =
            "before `of` stands `some`, `all`, or a number of heaps such as `1..3`, which cannot use the pattern";
        let (low, high) = match &how.form {
            Form::Name(word) if word == "some" => return Ok(How::Some),
            Form::Name(word) if word == "all" => return Ok(How::All),
            Form::Interval(low, high) => (&**low, &**high),
            _ => (how, how),
        };
        let [low, high] = [low, high].map(|end| self.number(end).map_err(|error| error.help(help)));
        let (low, high) = (low?, high?);
        match (low.constant(), high.constant()) {
            (low, Some(high)) if *high < 1.into() || low.is_some_and(|low| low > high) => {
                Err(self.error("no number of heaps from 1 up lies in this range", how.span))
            }
            _ => Ok(How::Between(low, high)),
        }
    }

    /// The new value of every fixed coordinate.
    fn changes(&mut self, pattern: &Pattern, on_several: bool) -> Result<Vec<Term>> {
        let mut fixed: Vec<Term> = (0..self.scope.coordinates.len()).map(Term::Var).collect();
        if self.scope.players.is_some() {
            fixed.splice(fixed.len() - 1.., [self.next_turn()]);
        }
        for (place, (name, value)) in pattern.changes.iter().enumerate() {
            if self.scope.players.is_some() && name.text == TURN {
                return Err(self.error(format!("every move flips `{TURN}`, so `with` leaves it out"), name.span));
            }
            let Some(slot) = self.coordinate(&name.text) else {
                let help = match &self.scope.coordinates[..] {
                    [] => "declare one before the list, as in `position passes, heaps...`".to_owned(),
                    names => format!("they are: {}", names.join(", ")),
                };
                return Err(self.error(format!("`{}` is not a fixed coordinate", name.text), name.span).help(help));
            };
            if pattern.changes[..place].iter().any(|(earlier, _)| earlier == name) {
                return Err(self.error(format!("`{}` is given two new values", name.text), name.span));
            }
            fixed[slot] = self.number(value)?;
            let is_used = |local: &Term| matches!(local, Term::Var(own) if Node::Term(&fixed[slot]).uses(*own));
            if let Some((local, _)) = self.locals.iter().find(|(_, local)| on_several && is_used(local)) {
                let message = format!("`{local}` has a value for each heap that is picked, so `with` cannot use it");
                return Err(self.error(message, value.span));
            }
        }
        Ok(fixed)
    }
}
