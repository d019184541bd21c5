//! PDDL text to a [`Domain`]. Objects are variables 0, 1, …, and an action's parameters follow them.

use std::sync::Arc;

use super::formula::Formula;
use crate::linear::Linear;
use crate::{Error, Int, Result, Source, Span, limits, nearest};

/// Levels of brackets. Each may become two in the rules, whose own limit must not be the one that is met.
const DEPTH: usize = limits::NESTING / 4;
const WORDS: usize = 100_000;
const WORD_BYTES: usize = 100;
const PARAMETERS: usize = 16;

pub struct Domain {
    pub name: Span,
    pub objects: Vec<Span>,
    pub end: Formula,
    pub constraint: Formula,
    pub actions: Vec<Action>,
}

pub struct Action {
    pub name: Span,
    pub parameters: Vec<Span>,
    pub precondition: Formula,
    pub effects: Vec<Effect>,
}

#[derive(Clone)]
pub struct Effect {
    pub span: Span,
    pub when: Formula,
    pub object: usize,
    pub value: Linear,
}

/// A word, or a list in brackets.
struct Node {
    span: Span,
    list: Option<Vec<Node>>,
}

fn tree(source: &Arc<Source>) -> Result<Node> {
    let fail = |message: &str, span| Err(Error::input(message).at(source, span));
    let (mut open, mut items) = (Vec::<(Span, Vec<Node>)>::new(), Vec::<Node>::new());
    let (mut at, mut words) = (0, 0);
    while let Some(first) = source.text[at..].chars().next() {
        let rest = &source.text[at..];
        let length = match first {
            ';' => rest.find('\n'),
            _ if first.is_whitespace() || "()".contains(first) => Some(first.len_utf8()),
            _ => rest.find(|c: char| c.is_whitespace() || "();".contains(c)),
        };
        let span = Span { start: at, end: at + length.unwrap_or(rest.len()) };
        at = span.end;
        if first == ';' || first.is_whitespace() {
            continue;
        }
        words += 1;
        match first {
            _ if words > WORDS => return fail(&format!("the file has more than {WORDS} words and brackets"), span),
            '(' if open.len() == DEPTH => return fail(&format!("brackets nest more than {DEPTH} deep"), span),
            '(' => open.push((span, std::mem::take(&mut items))),
            ')' => {
                let Some((start, outer)) = open.pop() else { return fail("this `)` closes nothing", span) };
                let list = Some(std::mem::replace(&mut items, outer));
                items.push(Node { span: start.to(span), list });
            }
            _ if span.end - span.start > WORD_BYTES => {
                return fail(&format!("a name or number has at most {WORD_BYTES} characters"), span);
            }
            _ => items.push(Node { span, list: None }),
        }
    }
    match (open.last(), items.get(1)) {
        (Some((start, _)), _) => fail("this `(` is never closed", *start),
        (None, Some(extra)) => fail("a file holds one `(define …)`, and nothing after it", extra.span),
        (None, None) => items.pop().map_or_else(|| fail("expected `(define (domain NAME) …)`", Span::default()), Ok),
    }
}

pub fn parse(source: &Arc<Source>) -> Result<Domain> {
    Reader { source, variables: Vec::new() }.domain(&tree(source)?)
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    variables: Vec<Span>,
}

impl Reader<'_> {
    fn error(&self, message: impl Into<String>, node: &Node) -> Error {
        Error::input(message).at(self.source, node.span)
    }

    /// The first word of a list, in lower case, and the rest.
    fn form<'n>(&self, node: &'n Node) -> (String, &'n [Node]) {
        match node.list.as_deref() {
            Some([head, rest @ ..]) if head.list.is_none() => (head.span.of(self.source).to_lowercase(), rest),
            _ => (String::new(), &[]),
        }
    }

    fn domain(&mut self, root: &Node) -> Result<Domain> {
        let (head, sections) = self.form(root);
        let name = match sections.first().map(|first| self.form(first)) {
            Some((domain, [Node { span, list: None }])) if head == "define" && domain == "domain" => *span,
            _ => return Err(self.error("expected `(define (domain NAME) …)`", sections.first().unwrap_or(root))),
        };
        let sections = &sections[1..];
        let known = [":objects", ":tercondition", ":constraint", ":action"];
        if let Some(strange) = sections.iter().find(|section| !known.contains(&self.form(section).0.as_str())) {
            return Err(self.error(format!("expected one of the sections {}", known.join(", ")), strange));
        }
        let [objects, end, constraint, actions] =
            known.map(|key| sections.iter().filter(|section| self.form(section).0 == key).collect::<Vec<_>>());
        let missing = |key| Error::input(format!("the domain has no `{key}`")).at(self.source, name);
        for (key, found) in known.iter().zip([&objects, &end, &constraint]) {
            match found[..] {
                [] => return Err(missing(*key)),
                [_] => {}
                _ => return Err(self.error(format!("a domain has only one `{key}`"), found[1])),
            }
        }
        if actions.is_empty() {
            return Err(missing(":action"));
        }
        let declared = self.form(objects[0]).1;
        if !(1..=limits::COORDINATES).contains(&declared.len()) {
            return Err(self.error(format!("a domain has from 1 to {} objects", limits::COORDINATES), objects[0]));
        }
        let objects = self.declare(declared)?;
        let condition = |section: &Node| match self.form(section) {
            (_, [only]) => self.formula(only),
            (key, _) => Err(self.error(format!("`{key}` takes one condition"), section)),
        };
        let (end, constraint) = (condition(end[0])?, condition(constraint[0])?);
        let actions = actions.into_iter().map(|action| self.action(action)).collect::<Result<_>>()?;
        Ok(Domain { name, objects, end, constraint, actions })
    }

    fn declare(&mut self, nodes: &[Node]) -> Result<Vec<Span>> {
        for node in nodes {
            let text = node.span.of(self.source);
            if !text.starts_with('?') || text.len() == 1 {
                return Err(self.error("expected a variable, such as `?v1`", node));
            }
            if self.variable(node).is_ok() {
                return Err(self.error(format!("`{text}` is declared twice"), node));
            }
            self.variables.push(node.span);
        }
        Ok(nodes.iter().map(|node| node.span).collect())
    }

    fn action(&mut self, node: &Node) -> Result<Action> {
        let shape = "an action reads `(:action NAME :parameters (…) :precondition … :effect …)`";
        let items = self.form(node).1;
        for (key, index) in [(":parameters", 1), (":precondition", 3), (":effect", 5)] {
            if let Some(found) = items.get(index).filter(|item| !item.span.of(self.source).eq_ignore_ascii_case(key)) {
                return Err(self.error(format!("expected `{key}`"), found).help(shape));
            }
        }
        let [Node { span: name, list: None }, _, Node { list: Some(parameters), .. }, _, precondition, _, effect] =
            items
        else {
            return Err(self.error(shape, items.get(7).unwrap_or(node)));
        };
        if let Some(extra) = parameters.get(PARAMETERS) {
            return Err(self.error(format!("an action has at most {PARAMETERS} parameters"), extra));
        }
        let objects = self.variables.len();
        let parameters = self.declare(parameters)?;
        let precondition = self.formula(precondition)?;
        let mut effects = Vec::new();
        self.effect(effect, None, objects, &mut effects)?;
        self.variables.truncate(objects);
        Ok(Action { name: *name, parameters, precondition, effects })
    }

    fn effect(&self, node: &Node, when: Option<Formula>, objects: usize, effects: &mut Vec<Effect>) -> Result<()> {
        let (head, rest) = self.form(node);
        match (head.as_str(), rest, when) {
            ("and", _, None) => rest.iter().try_for_each(|part| self.effect(part, None, objects, effects)),
            ("when", [test, body], None) => self.effect(body, Some(self.formula(test)?), objects, effects),
            ("assign", [target, value], when) => {
                let object = self.variable(target)?;
                if object >= objects {
                    return Err(self.error("only an object can be assigned, and this is a parameter", target));
                }
                if effects.len() == DEPTH {
                    return Err(self.error(format!("an action has at most {DEPTH} effects"), node));
                }
                let when = when.unwrap_or(Formula::TRUE);
                effects.push(Effect { span: node.span, when, object, value: self.term(value)? });
                Ok(())
            }
            _ => Err(self.error("expected `(assign ?v TERM)` or `(when CONDITION (assign ?v TERM))`", node)),
        }
    }

    fn formula(&self, node: &Node) -> Result<Formula> {
        let (head, rest) = self.form(node);
        let difference = |a, b| Result::<_>::Ok(self.term(a)?.minus(&self.term(b)?));
        Ok(match (head.as_str(), rest) {
            ("and" | "or", [_, ..]) => {
                let parts = rest.iter().map(|part| self.formula(part)).collect::<Result<Vec<_>>>()?;
                Formula::junction(parts, head == "and")
            }
            ("=" | "!=", [a, b]) => Formula::zero(difference(a, b)?, head == "="),
            (">=", [a, b]) | ("<=", [b, a]) => Formula::at_least_zero(difference(a, b)?),
            (">", [a, b]) | ("<", [b, a]) => Formula::at_least_zero(difference(a, b)?.offset(-1)),
            ("%=", [a, m, r]) => {
                let modulus = self.term(m)?;
                if modulus == Linear::default() {
                    return Err(self.error("the modulus is 0", m));
                }
                Formula::residue([self.term(a)?, modulus, self.term(r)?])
            }
            _ => {
                let help = "a condition is `(and …)`, `(or …)`, `(%= A M R)`, or one of = != < <= > >= with two terms";
                return Err(self.error("expected a condition", node).help(help));
            }
        })
    }

    fn term(&self, node: &Node) -> Result<Linear> {
        let (text, (head, rest)) = (node.span.of(self.source), self.form(node));
        match (head.as_str(), rest) {
            ("+", [a, others @ ..]) if !others.is_empty() => {
                others.iter().try_fold(self.term(a)?, |sum, b| Ok(sum.plus(&Int::ONE, &self.term(b)?)))
            }
            ("*", [a, others @ ..]) if !others.is_empty() => {
                others.iter().try_fold(self.term(a)?, |product, b| self.product(&product, &self.term(b)?, node))
            }
            ("-", [a]) => Ok(self.term(a)?.negated()),
            ("-", [a, b]) => Ok(self.term(a)?.minus(&self.term(b)?)),
            _ if text.starts_with('?') => self.variable(node).map(Linear::variable),
            _ => text.parse().ok().filter(|_| !text.contains('_')).map(Linear::number).ok_or_else(|| {
                let help = "a term is `?v`, an integer, `(+ A B)`, `(- A B)`, `(- A)` or `(* A B)`";
                self.error("expected a term", node).help(help)
            }),
        }
    }

    fn product(&self, a: &Linear, b: &Linear, node: &Node) -> Result<Linear> {
        let product = a.as_number().map(|a| b.times(a)).or_else(|| b.as_number().map(|b| a.times(b)));
        let product = product.ok_or_else(|| {
            self.error("`*` needs a constant on one side", node).help("the rule language can multiply variables")
        })?;
        if product
            .terms
            .iter()
            .map(|(_, weight)| weight)
            .chain([&product.constant])
            .any(|number| number.to_string().len() > WORD_BYTES)
        {
            return Err(self.error(format!("a number has at most {WORD_BYTES} digits"), node));
        }
        Ok(product)
    }

    fn variable(&self, node: &Node) -> Result<usize> {
        let (text, names) = (node.span.of(self.source), self.variables.iter().map(|span| span.of(self.source)));
        names.clone().position(|name| name.eq_ignore_ascii_case(text)).ok_or_else(|| match node.list {
            Some(_) => self.error("expected a variable, such as `?v1`", node),
            None => {
                let error = self.error(format!("`{text}` is not declared"), node);
                nearest(text, names)
                    .into_iter()
                    .fold(error, |error, near| error.help(format!("did you mean `{near}`?")))
            }
        })
    }
}
