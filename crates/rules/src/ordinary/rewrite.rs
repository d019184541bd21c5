//! Syntax that speaks of a list, said of a fixed row of coordinates.

use crate::Game;
use crate::ast::{Binding, Comprehension, Connective, Expr, File, Form, Function, Name};
use crate::ir::{Binary, Compare, Reduce};
use crate::list::List;

pub struct Rewriter<'a> {
    pub list: &'a List,
    /// The names of the new coordinates.
    pub heaps: Vec<String>,
    /// No name in the rules contains this, so a name that does is fresh.
    pub mark: String,
    file: &'a File,
    fixed: usize,
    /// The `def`s that see the list, and now take its heaps as further arguments.
    readers: Vec<&'a str>,
    /// What the names in scope stand for, innermost last.
    scope: Vec<(String, Expr)>,
    met_list: bool,
    /// Whether a position of another length was named.
    strayed: bool,
}

impl<'a> Rewriter<'a> {
    pub fn new(game: &Game, list: &'a List, file: &'a File, length: usize) -> Self {
        let text = &game.source.text;
        let mark = "_".repeat(1 + text.split(|c| c != '_').map(str::len).max().unwrap_or(0));
        let initial: String = list.name.chars().take(1).collect();
        let named = |mark: &str| (1..=length).map(|place| format!("{initial}{mark}{place}")).collect::<Vec<_>>();
        let heaps = named(if named("").iter().any(|name| text.contains(name)) { &mark } else { "" });
        let (readers, scope) = Default::default();
        let mut own = Rewriter {
            list,
            heaps,
            mark,
            file,
            fixed: game.dimension(),
            readers,
            scope,
            met_list: false,
            strayed: false,
        };
        let reads = |own: &mut Rewriter, (name, def): &(Name, Function)| {
            own.met_list = false;
            !own.readers.contains(&name.text.as_str()) && (own.def(name, def), own.met_list).1
        };
        while let Some((name, _)) = file.defs.iter().find(|def| reads(&mut own, def)) {
            own.readers.push(&name.text);
        }
        own
    }

    /// Lets a name stand for an expression, until [`Rewriter::forget`].
    pub fn assign(&mut self, name: &Name, value: Expr) {
        self.scope.push((name.text.clone(), value));
    }

    pub fn forget(&mut self) {
        self.scope.clear();
    }

    /// The arguments and the body of a `def`.
    pub fn def(&mut self, name: &Name, def: &Function) -> (Vec<String>, Expr) {
        def.arguments.iter().for_each(|argument| self.assign(argument, Expr::name(&argument.text)));
        let body = self.expr(&def.body);
        self.forget();
        let heaps = self.heaps.iter().filter(|_| self.readers.contains(&name.text.as_str()));
        (def.arguments.iter().map(|argument| &argument.text).chain(heaps).cloned().collect(), body)
    }

    /// The claim, unless it names a position that has too many heaps or too few.
    pub fn claim(&mut self, formula: &Expr) -> Option<Expr> {
        self.strayed = false;
        Some(self.expr(formula)).filter(|_| !self.strayed)
    }

    fn row(&mut self) -> Vec<Expr> {
        self.met_list = true;
        self.heaps.iter().map(|heap| Expr::name(heap)).collect()
    }

    fn is_list(&self, expr: &Expr) -> bool {
        let is_hidden = self.scope.iter().any(|(name, _)| *name == self.list.name);
        matches!(&expr.ungrouped().form, Form::Name(name) if *name == self.list.name && !is_hidden)
    }

    /// Brings the variables into scope, with a suffix. `guards` receives what keeps them off the empty heaps.
    pub fn bindings(&mut self, bindings: &[Binding], suffix: &str, guards: &mut Vec<Expr>) -> Vec<Binding> {
        let renamed = |name: &Name, suffix: &str| Name { text: format!("{}{suffix}", name.text), span: name.span };
        let rewritten = |binding: &Binding| {
            let mut names: Vec<Name> = binding.names.iter().map(|name| renamed(name, suffix)).collect();
            let mut index = binding.index.as_ref().map(|name| renamed(name, suffix));
            let range = binding.range.as_ref().map(|range| {
                if !self.is_list(range) {
                    return self.expr(range);
                }
                // With its index, a heap is a member of the set however many are equal to it.
                names.push(index.take().unwrap_or_else(|| renamed(&names[0], &format!("{}at", self.mark))));
                guards.extend(self.list.symmetric.then(|| Expr::name(&names[0].text).compare(Compare::Gt, 0)));
                Form::Set(
                    self.row()
                        .into_iter()
                        .zip(0..)
                        .map(|(heap, place)| Expr::tuple([heap, Expr::from(place)]))
                        .collect(),
                )
                .into()
            });
            for name in binding.names.iter().chain(&binding.index) {
                self.assign(name, Expr::name(&renamed(name, suffix).text));
            }
            Binding { names, index, range }
        };
        bindings.iter().map(rewritten).collect()
    }

    pub fn expr(&mut self, expr: &Expr) -> Expr {
        let (outer, mut guards, mut expr) = (self.scope.len(), Vec::new(), expr.clone());
        match &mut expr.form {
            Form::Number(_) | Form::Truth(_) => {}
            Form::Name(name) => match self.scope.iter().rev().find(|(own, _)| own == name) {
                Some((_, value)) => return value.clone(),
                None if self.readers.contains(&name.as_str()) => return Expr::call(name, self.row()),
                None => {}
            },
            Form::Call(name, arguments) => return self.call(&name.text, arguments),
            Form::In { member, range, negated } if self.is_list(range) => {
                let member = self.expr(member);
                guards.extend(self.list.symmetric.then(|| member.clone().compare(Compare::Gt, 0)));
                guards.push(member.among(self.row(), false));
                return if *negated { !Expr::all(guards) } else { Expr::all(guards) };
            }
            Form::Quantified { exists, binders, body } => {
                *binders = self.bindings(binders, "", &mut guards);
                let link = if *exists { Connective::And } else { Connective::Implies };
                **body = guards.into_iter().rfold(self.expr(body), |body, guard| guard.connect(link, body));
            }
            Form::Comprehension(own) => {
                let Comprehension { body, loops, guard, .. } = &mut **own;
                *loops = self.bindings(loops, "", &mut guards);
                guards.extend(guard.iter().map(|guard| self.expr(guard)));
                (*body, *guard) = (self.expr(body), (!guards.is_empty()).then(|| Expr::all(guards)));
            }
            Form::Tuple(all) | Form::Set(all) | Form::Logic(_, all) => {
                all.iter_mut().for_each(|own| *own = self.expr(own))
            }
            Form::If(all) => all.iter_mut().for_each(|own| *own = self.expr(own)),
            Form::Neg(a) | Form::Not(a) => **a = self.expr(a),
            Form::Interval(a, b) | Form::Binary(_, a, b) | Form::Ratio(a, b) | Form::In { member: a, range: b, .. } => {
                (**a, **b) = (self.expr(a), self.expr(b));
            }
            Form::Chain(first, links) => {
                **first = self.expr(first);
                links.iter_mut().for_each(|(_, own)| *own = self.expr(own));
            }
        }
        self.scope.truncate(outer);
        expr
    }

    fn call(&mut self, name: &str, arguments: &[Expr]) -> Expr {
        let op = Reduce::NAMED
            .into_iter()
            .find(|(own, _)| *own == name && self.file.defs.iter().all(|def| def.0.text != name));
        if let (Some((_, op)), [list]) = (op, arguments)
            && self.is_list(list)
        {
            let (row, member) = (self.row(), format!("x{}", self.mark));
            return match op {
                Reduce::Sum | Reduce::Xor => {
                    let op = if op == Reduce::Sum { Binary::Add } else { Binary::Xor };
                    row.into_iter().reduce(|a, b| a.binary(op, b)).unwrap_or(0.into())
                }
                Reduce::Max if row.len() > 1 => Expr::call(name, row),
                _ => self.expr(&Expr::aggregate(name, Expr::name(&member), (&member, None), list.clone(), None)),
            };
        }
        let mut arguments: Vec<Expr> = arguments.iter().map(|argument| self.expr(argument)).collect();
        if self.readers.contains(&name) {
            arguments.extend(self.row());
        } else if matches!(name, "P" | "N" | "G" | "remoteness") {
            if let [Expr { form: Form::Tuple(members), .. }] = &arguments[..] {
                arguments = members.clone();
            }
            let width = self.fixed + self.heaps.len();
            self.strayed |= arguments.len() > width || arguments.len() < width && !self.list.symmetric;
            arguments.resize(width.max(arguments.len()), 0.into());
        }
        Expr::call(name, arguments)
    }
}
