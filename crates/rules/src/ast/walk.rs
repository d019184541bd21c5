//! Visiting and rebuilding syntax.

use super::tree::{Binding, Expr, Form};

impl Expr {
    /// The expressions directly below, in the order in which they are written.
    pub fn children_mut(&mut self) -> Vec<&mut Expr> {
        fn ranges(bindings: &mut [Binding]) -> impl Iterator<Item = &mut Expr> {
            bindings.iter_mut().filter_map(|binding| binding.range.as_mut())
        }
        match &mut self.form {
            Form::Number(_) | Form::Truth(_) | Form::Name(_) => Vec::new(),
            Form::Call(_, all) | Form::Tuple(all) | Form::Set(all) | Form::Logic(_, all) => all.iter_mut().collect(),
            Form::Neg(a) | Form::Not(a) => vec![a],
            Form::Interval(a, b) | Form::Binary(_, a, b) | Form::Ratio(a, b) => vec![a, b],
            Form::In { member, range, .. } => vec![member, range],
            Form::Chain(first, links) => {
                [&mut **first].into_iter().chain(links.iter_mut().map(|link| &mut link.1)).collect()
            }
            Form::If(parts) => parts.iter_mut().collect(),
            Form::Quantified { binders, body, .. } => ranges(binders).chain([&mut **body]).collect(),
            Form::Comprehension(own) => {
                [&mut own.body].into_iter().chain(ranges(&mut own.loops)).chain(&mut own.guard).collect()
            }
        }
    }

    /// The tree with `change` applied to every node, children first.
    #[must_use]
    pub fn rewritten(mut self, change: &mut dyn FnMut(Expr) -> Expr) -> Expr {
        for child in self.children_mut() {
            *child = std::mem::replace(child, 0.into()).rewritten(change);
        }
        change(self)
    }

    /// Calls `visit` with every node, children first.
    pub fn each(&self, visit: &mut dyn FnMut(&Expr)) {
        let _same = self.clone().rewritten(&mut |node| {
            visit(&node);
            node
        });
    }

    /// How many nodes pass the test.
    pub fn count(&self, test: impl Fn(&Form) -> bool) -> usize {
        let mut count = 0;
        self.each(&mut |node| count += usize::from(test(&node.form)));
        count
    }

    /// The tree with these names replaced, all at once. No binder in it may use a name of the new terms.
    #[must_use]
    pub fn substituted(&self, names: &[String], terms: &[Expr]) -> Expr {
        self.clone().rewritten(&mut |node| match &node.form {
            Form::Name(own) if let Some(at) = names.iter().position(|name| name == own) => terms[at].clone(),
            _ => node,
        })
    }
}
