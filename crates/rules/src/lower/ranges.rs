//! Ranges, and what is built on them: `in`, `for`, `forall` and `exists`.

use super::{Constant, Lowerer, distinct, equal, if_defined, ungrouped};
use crate::ast::{Binding, Expr, Form, Name};
use crate::ir::{Binary, Binder, Compare, Cond, Range, Slot, Term};
use crate::{Int, Result};

impl Lowerer<'_> {
    pub fn range(&mut self, expr: &Expr) -> Result<Range> {
        match &ungrouped(expr).form {
            Form::Interval(low, high) => return Ok(Range::Interval(self.number(low)?, self.number(high)?)),
            Form::Set(members) => return self.set(members).map(Range::Set),
            Form::Call(name, arguments) if name.text == "divisors" => {
                self.arity("divisors", 1, arguments.len(), expr.span)?;
                return Ok(Range::Divisors(self.number(&arguments[0])?));
            }
            Form::Call(name, arguments) if name.text == "partitions" => {
                self.arity("partitions", 1, arguments.len(), expr.span)?;
                return Ok(Range::Partitions(self.number(&arguments[0])?));
            }
            Form::Name(name) if let Some(list) = self.list(name, expr.span)? => return Ok(list),
            Form::Name(name) if self.local(name).is_none() => {
                if let Some(Constant::Set(tuples)) = self.param(name) {
                    self.spend(tuples.len(), expr.span)?;
                    return Ok(Range::Set(
                        tuples.iter().map(|tuple| tuple.iter().cloned().map(Term::Const).collect()).collect(),
                    ));
                }
                if let Some(Constant::Terms(tuples)) = self.param(name) {
                    let pasted = |tuple: &Vec<Term>| tuple.iter().map(|term| self.paste(term, expr.span)).collect();
                    return tuples.iter().map(pasted).collect::<Result<_>>().map(Range::Set);
                }
                self.name(name, expr.span)?;
            }
            _ => {}
        }
        Err(self
            .error("expected a range", expr.span)
            .help("a range is `lo..hi`, a set such as `{1, 3}`, `divisors(n)`, `partitions(n)`, or a list"))
    }

    /// The members of a set. One that is a range of constants stands for all its values.
    pub fn set(&mut self, members: &[Expr]) -> Result<Vec<Vec<Term>>> {
        let mut tuples: Vec<Vec<Term>> = Vec::new();
        for member in members {
            let known = tuples.len();
            if let Form::Interval(low, high) = &member.form {
                let bounds =
                    [self.number(low)?, self.number(high)?].map(|bound| bound.constant().and_then(Int::to_i64));
                let [Some(low), Some(high)] = bounds else {
                    return Err(self.error("a range inside a set must have constant ends", member.span));
                };
                self.spend(usize::try_from(high.saturating_sub(low)).unwrap_or(0), member.span)?;
                tuples.extend((low..=high).map(|value| vec![Term::number(value)]));
            } else {
                tuples.push(self.tuple(member)?);
            }
            if tuples.get(known).is_some_and(|tuple| tuple.len() != tuples[0].len() || tuple.is_empty()) {
                return Err(self.error("a set holds numbers, or tuples of one length", member.span));
            }
        }
        Ok(tuples)
    }

    fn range_of_width(&mut self, expr: &Expr, width: usize) -> Result<Range> {
        let range = self.range(expr)?;
        let held = if let Range::Set(tuples) = &range { tuples.first().map_or(width, Vec::len) } else { 1 };
        if held != width {
            let describe = |width| if width == 1 { "numbers".to_owned() } else { format!("tuples of {width}") };
            return Err(
                self.error(format!("expected {}, but this holds {}", describe(width), describe(held)), expr.span)
            );
        }
        Ok(range)
    }

    pub(super) fn membership(&mut self, member: &Expr, range: &Expr, negated: bool) -> Result<Cond> {
        let (span, tuple) = (range.span, self.tuple(member)?);
        let range = self.range_of_width(range, tuple.len())?;
        let constants: Option<Vec<Int>> = range.terms().iter().map(|term| term.constant().cloned()).collect();
        let compare = |op, a: &Term, b: &Term| Cond::compare(op, a.clone(), b.clone());
        let cond = match (&range, tuple.as_slice(), constants) {
            (Range::Interval(low, high), [x], _) => {
                Cond::all([compare(Compare::Le, low, x), compare(Compare::Le, &self.paste(x, span)?, high)])
            }
            (Range::Divisors(n), [x], _) => {
                let (one, remainder) = (Term::number(1), Term::binary(Binary::Mod, n.clone(), self.paste(x, span)?));
                let divides = Cond::compare(Compare::Eq, remainder, Term::number(0));
                Cond::all([compare(Compare::Ge, x, &one), compare(Compare::Ge, n, &one), divides])
            }
            (Range::Set(_), [x], Some(values)) => Cond::member(x.clone(), values),
            (Range::Set(tuples), _, _) => {
                let mut cases = Vec::new();
                for other in tuples {
                    let copy = tuple.iter().map(|term| self.paste(term, span)).collect::<Result<Vec<_>>>()?;
                    cases.push(equal(&copy, other));
                }
                Cond::any(cases)
            }
            (Range::Partitions(_), ..) => return Err(self.error("expected numbers, but this holds lists", span)),
            (Range::Heaps | Range::Members(_), [x], _) => {
                self.slots += 1;
                let binder = Binder { slots: vec![self.slots - 1], names: vec!["x".to_owned()], range: range.clone() };
                Cond::Exists(binder.into(), compare(Compare::Eq, &Term::Var(self.slots - 1), x).into())
            }
            _ => Cond::Const(false),
        };
        Ok(if negated { if_defined(tuple.iter().chain(range.terms()), cond.negated()) } else { cond })
    }

    /// Lowers the range, then brings the variables into scope.
    pub fn bind(&mut self, binding: &Binding) -> Result<Binder> {
        distinct(binding.names.iter().chain(&binding.index), self.source)?;
        let first = &binding.names[0];
        let range = match &binding.range {
            Some(range) => self.range_of_width(range, binding.names.len())?,
            None if binding.names.len() > 1 => {
                return Err(self.error("a tuple of variables needs `in` and a set", first.span));
            }
            None => self.only_in_claims("a variable without a range", first.span).map(|()| Range::Naturals)?,
        };
        match (&binding.index, &range) {
            (Some(index), Range::Heaps) => self.require_order(index)?,
            (None, _) | (_, Range::Members(_)) => {}
            (Some(index), _) => return Err(self.error("only the members of a list have an index", index.span)),
        }
        let names = || binding.names.iter().chain(&binding.index);
        let slots: Vec<Slot> = names().map(|name| self.variable(name)).collect::<Result<_>>()?;
        self.partitions.extend(matches!(range, Range::Partitions(_)).then_some(slots[0]));
        Ok(Binder { slots, names: names().map(|name| name.text.clone()).collect(), range })
    }

    /// Refuses an index into a multiset.
    pub(super) fn require_order(&self, index: &Name) -> Result<()> {
        match &self.scope.list {
            Some((list, true)) => Err(self
                .error(format!("`{list}` is a multiset, so its heaps have no index"), index.span)
                .help("drop `at`, or drop `symmetric` to make order count")),
            _ => Ok(()),
        }
    }

    /// Declares a variable, which may hide only another variable.
    pub(super) fn variable(&mut self, name: &Name) -> Result<Slot> {
        let hidden = match &self.scope.list {
            _ if self.coordinate(&name.text).is_some() => "coordinate",
            _ if self.param(&name.text).is_some() => "param",
            Some((list, _)) if *list == name.text => "list",
            _ => return Ok(self.declare(&name.text)),
        };
        let free = (2..).map(|n| format!("{}{n}", name.text)).find(|other| !self.is_variable(other));
        Err(self
            .error(format!("the variable `{}` hides the {hidden} of that name", name.text), name.span)
            .help(format!("choose another name, such as `{}`", free.unwrap_or_default())))
    }

    pub(super) fn quantified(&mut self, exists: bool, bindings: &[Binding], body: &Expr) -> Result<Cond> {
        distinct(bindings.iter().flat_map(|binding| &binding.names), self.source)?;
        let outer = self.locals.len();
        self.depth += bindings.len();
        let binders = bindings.iter().map(|binding| self.bind(binding)).collect::<Result<Vec<_>>>()?;
        let body = self.truth(body)?;
        self.depth -= bindings.len();
        self.locals.truncate(outer);
        let quantifier = if exists { Cond::Exists } else { Cond::Forall };
        Ok(binders.into_iter().rev().fold(body, |body, binder| quantifier(Box::new(binder), Box::new(body))))
    }
}
