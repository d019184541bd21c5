//! `sum`, `count`, `xor`, `min` and `max`, and the lists that they may run over.

use super::{Constant, Context, Lowerer, Typed, distinct, ungrouped};
use crate::ast::{Binding, Comprehension, Expr, Form, Name};
use crate::ir::{Aggregate, Binder, Cond, Range, Reduce, Term};
use crate::{Result, Span, unroll};

fn reduce(name: &Name) -> Option<Reduce> {
    Reduce::NAMED.into_iter().find(|(own, _)| *own == name.text).map(|(_, op)| op)
}

impl Lowerer<'_> {
    /// The members of the list with this name, if there is one.
    pub(super) fn list(&mut self, name: &str, span: Span) -> Result<Option<Range>> {
        match self.local(name) {
            Some(Term::Var(slot)) if self.partitions.contains(slot) => Ok(Some(Range::Members(Term::Var(*slot)))),
            None if self.scope.list.as_ref().is_some_and(|(list, _)| list == name) => {
                let in_def = !self.calls.is_empty() && self.caller_sees_coordinates || self.context == Context::Def;
                if !self.sees_coordinates && !in_def {
                    return Err(self.error(format!("the list `{name}` is not in scope here"), span));
                }
                self.positional = true;
                Ok(Some(Range::Heaps))
            }
            _ => Ok(None),
        }
    }

    /// Lowers `for` clauses and their guard, and then `inner` with their variables in scope.
    pub(super) fn looping<T>(
        &mut self,
        (loops, guard): (&[Binding], &Option<Expr>),
        inner: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Binder>, Cond, T)> {
        distinct(loops.iter().flat_map(|binding| binding.names.iter().chain(&binding.index)), self.source)?;
        let outer = self.locals.len();
        self.depth += loops.len();
        let binders = loops.iter().map(|binding| self.bind(binding)).collect::<Result<_>>()?;
        let guard = guard.as_ref().map_or(Ok(Cond::Const(true)), |guard| self.truth(guard))?;
        let inner = inner(self)?;
        self.depth -= loops.len();
        self.locals.truncate(outer);
        Ok((binders, guard, inner))
    }

    pub(super) fn comprehension(&mut self, own: &Comprehension, span: Span) -> Result<Term> {
        let Some(op) = reduce(&own.name) else {
            return Err(match own.name.text.as_str() {
                "parts" => self.error("`parts` can only stand in the target of a move without `->`", span),
                other => self
                    .error(format!("`{other}` takes no `for`"), own.name.span)
                    .help("those that do are `sum`, `count`, `xor`, `min` and `max`"),
            });
        };
        let body = |this: &mut Self| if op == Reduce::Count { this.counted(&own.body) } else { this.number(&own.body) };
        let (binders, guard, body) = self.looping((&own.loops, &own.guard), body)?;
        let (term, cost) = unroll::unrolled(&Term::Aggregate(Box::new(Aggregate { op, binders, guard, body })));
        self.spend(cost, span).map(|()| term)
    }

    /// What is counted may be a number, a tuple or a list, and each counts 1.
    fn counted(&mut self, body: &Expr) -> Result<Term> {
        match &ungrouped(body).form {
            Form::Name(name) if self.list(name, body.span)?.is_some() => {}
            Form::Tuple(members) => _ = self.numbers(members)?,
            _ if matches!(self.typed(body)?, Typed::Number(_)) => {}
            _ => {
                return Err(self
                    .error("`count` counts every member, whatever is true of it", body.span)
                    .help(format!("write `count(1 for … if {})`", self.text(body))));
            }
        }
        Ok(Term::number(1))
    }

    /// `sum(R)` and the like, if the call is one.
    pub(super) fn short_aggregate(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Result<Option<Term>> {
        let (Some(_), [range]) = (reduce(name), arguments) else { return Ok(None) };
        let is_range = match &ungrouped(range).form {
            Form::Interval(..) | Form::Set(_) => true,
            Form::Call(name, _) => matches!(name.text.as_str(), "divisors" | "partitions"),
            Form::Name(name) => {
                self.list(name, range.span)?.is_some()
                    || self.local(name).is_none()
                        && matches!(self.param(name), Some(Constant::Set(_) | Constant::Terms(_)))
            }
            _ => false,
        };
        // No file can declare this name.
        let member = Name { text: "each member".to_owned(), span: range.span };
        let own = Comprehension {
            name: name.clone(),
            body: Expr { form: Form::Name(member.text.clone()), span: range.span },
            loops: vec![Binding { names: vec![member], index: None, range: Some(range.clone()) }],
            guard: None,
        };
        is_range.then(|| self.comprehension(&own, span)).transpose()
    }
}
