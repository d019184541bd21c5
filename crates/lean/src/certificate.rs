//! The labelled graphs that the checks of `library/automata` take. Each function gives a check's last arguments.

use std::hash::Hash;
use std::sync::Arc;

use grundy_automata::{Formula, Relation, Var};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::numeration::System;
use crate::print::list;
use crate::refusal::{Refusal, Result};
use crate::table::{numeral, packed, table};

/// The kernel keeps all that it works out for one check, which bounds the edges of one graph.
const MOST_WORK: u64 = 150_000;

type Node = u32;

/// An automaton with its variables, in the order in which it reads them.
#[derive(Clone)]
pub struct Dfa {
    pub relation: Arc<Relation>,
    pub vars: Vec<Var>,
    pub is_negated: bool,
}

impl Dfa {
    pub fn of(relation: Arc<Relation>) -> Dfa {
        Dfa { vars: relation.vars().to_vec(), relation, is_negated: false }
    }

    pub fn formula(&self) -> Formula {
        let own = Formula::Apply(self.relation.clone(), self.vars.clone());
        if self.is_negated { !own } else { own }
    }

    fn start(&self) -> Node {
        (!self.relation.is_empty()).into()
    }

    fn next(&self, node: Node, digit: usize, system: System) -> Node {
        self.relation.diagram().0[node as usize * system.digits + digit]
    }

    fn on(&self, var: Var, node: Node, digit: usize, system: System) -> Node {
        if self.vars.contains(&var) { self.next(node, digit, system) } else { node }
    }

    pub fn accepts_nothing_read(&self) -> bool {
        self.relation.diagram().1[self.start() as usize] != self.is_negated
    }

    /// As an argument, without the negation.
    pub fn text(&self, system: System) -> String {
        let (next, accepting) = self.relation.diagram();
        format!("(dfa {} {} {} {})", system.digits, self.start(), table(next), packed(accepting).1)
    }
}

pub struct Certificate {
    pub text: String,
    /// In the kernel's time for one edge of a product.
    pub work: u64,
}

struct Layer<L> {
    nodes: Vec<(u64, L)>,
    numbers: FxHashMap<(u64, L), u32>,
    successors: Vec<u32>,
}

struct Graph<L> {
    layers: Vec<Layer<L>>,
    work: u64,
}

/// What a graph is built from. A hidden variable has no digits of its own.
struct Machine<'a, L> {
    system: System,
    vars: &'a [Var],
    hidden: Option<Var>,
    /// By the variable's place and a digit.
    step: &'a dyn Fn(usize, &L, usize) -> L,
    work: &'a dyn Fn(&L) -> u64,
}

impl<L: Clone + Eq + Hash> Machine<'_, L> {
    fn explore(&self, start: L) -> Result<Graph<L>> {
        if self.vars.iter().any(|&var| var >= u64::BITS) {
            return Err(Refusal::TooLarge);
        }
        let empty = |_| Layer { nodes: Vec::new(), numbers: FxHashMap::default(), successors: Vec::new() };
        let (mut layers, mut work): (Vec<Layer<L>>, u64) = (self.vars.iter().map(empty).collect(), 0);
        layers[0].numbers.insert((0, start.clone()), 0);
        layers[0].nodes.push((0, start));
        let mut queue = std::collections::VecDeque::from([(0, 0)]);
        while let Some((at, node)) = queue.pop_front() {
            let ((mask, label), below) = (layers[at].nodes[node].clone(), (at + 1) % self.vars.len());
            let (bit, is_hidden) = (1 << self.vars[at], self.hidden == Some(self.vars[at]));
            let mut row = vec![0; self.system.digits];
            for (digit, successor) in row.iter_mut().enumerate().take(self.system.choices(mask & bit != 0)) {
                let mask = if digit == self.system.a && !is_hidden { mask | bit } else { mask & !bit };
                let (key, Layer { nodes, numbers, .. }) = ((mask, (self.step)(at, &label, digit)), &mut layers[below]);
                work += (self.work)(&key.1);
                *successor = *numbers.entry(key.clone()).or_insert_with(|| {
                    queue.push_back((below, nodes.len()));
                    nodes.push(key);
                    nodes.len() as u32 - 1
                });
            }
            layers[at].successors.extend(row);
            if work > MOST_WORK {
                return Err(Refusal::TooLarge);
            }
        }
        Ok(Graph { layers, work })
    }
}

impl<L> Graph<L> {
    fn labels(&self) -> impl Iterator<Item = &L> {
        self.layers.iter().flat_map(|layer| &layer.nodes).map(|(_, label)| label)
    }

    /// `code` takes a label, and whether it is that of the start.
    fn certificate(&self, parameter: u64, code: impl Fn(&L, bool) -> BigUint) -> Certificate {
        let mut layers = self.layers.iter().enumerate().map(|(at, layer)| {
            let masks: Vec<u64> = layer.nodes.iter().map(|node| node.0).collect();
            let labels: Vec<BigUint> =
                layer.nodes.iter().enumerate().map(|(i, node)| code(&node.1, at + i == 0)).collect();
            format!("\n  (.mk {} {} {} {})", masks.len(), table(&masks), table(&labels), table(&layer.successors))
        });
        let first = layers.next().unwrap_or_default();
        Certificate { text: format!("{parameter}{first} {}", list(layers)), work: self.work }
    }
}

/// That `c` runs in step with `a` and `b`.
pub fn product(system: System, a: &Dfa, b: &Dfa, c: &Dfa, vars: &[Var]) -> Result<Certificate> {
    let step = |at: usize, &[x, y, z]: &[Node; 3], digit| {
        [(a, x), (b, y), (c, z)].map(|(own, node)| own.on(vars[at], node, digit, system))
    };
    let graph = Machine { system, vars, hidden: None, step: &step, work: &|_| 1 }.explore([a, b, c].map(Dfa::start))?;
    let base = u64::from(graph.labels().map(|nodes| nodes[0].max(nodes[1])).max().unwrap_or(0)) + 1;
    Ok(graph.certificate(base, |&[x, y, z], _| (BigUint::from(z) * base + y) * base + x))
}

/// That `c` is `a` without its last variable.
pub fn projection(system: System, a: &Dfa, c: &Dfa) -> Result<Certificate> {
    let advance = |member: Node, digit| 2 * a.next(member / 2, digit, system) + member % 2;
    let guesses = |member: Node| {
        let guess = move |digit| 2 * a.next(member / 2, digit, system) + Node::from(digit == system.a);
        (0..system.choices(member % 2 == 1)).map(guess)
    };
    let sorted = |mut members: Vec<Node>| {
        members.sort_unstable();
        members.dedup();
        members
    };
    let (mut first, mut done) = (vec![2 * a.start()], 0);
    while let Some(&member) = first.get(done) {
        for reached in guesses(c.vars.iter().fold(member, |member, _| advance(member, 0))) {
            first.extend(Some(reached).filter(|own| !first.contains(own)));
        }
        done += 1;
    }
    // Each member must follow from one that comes later.
    first.reverse();
    let step = |at: usize, (node, members): &(Node, Vec<Node>), digit| match at < c.vars.len() {
        true => (c.next(*node, digit, system), sorted(members.iter().map(|&own| advance(own, digit)).collect())),
        false => (*node, sorted(members.iter().flat_map(|&own| guesses(own)).collect())),
    };
    let work = |(_, members): &(Node, Vec<Node>)| 1 + members.len() as u64 * 2 / 3;
    let machine = Machine { system, vars: &a.vars, hidden: a.vars.last().copied(), step: &step, work: &work };
    let mut graph = machine.explore((c.start(), sorted(first.clone())))?;
    graph.work += (first.len() as u64).pow(2) / 2;
    let fields = |(node, members): &(Node, Vec<Node>), is_start: bool| -> Vec<Node> {
        let members = if is_start { &first } else { members };
        [*node, members.len() as Node].into_iter().chain(members.iter().rev().copied()).collect()
    };
    let width = u64::from(graph.labels().flat_map(|label| fields(label, false)).max().unwrap_or(1).ilog2() + 1);
    let code =
        |label: &_, is_start| numeral(&Vec::from_iter(fields(label, is_start).into_iter().map(Into::into)), width);
    Ok(graph.certificate(width, code))
}

/// As in `Linear.lean`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Worth {
    node: Node,
    x: i64,
    y: i64,
    is_low: bool,
    is_high: bool,
}

/// That `a` decides the sign of the sum.
pub fn linear(system: System, a: &Dfa, coefficients: &[i64], constant: i64) -> Result<Certificate> {
    let [p, q, e, digits] = [system.a, system.b, system.e, system.digits].map(|own| own as i64);
    let keeps = i64::from(q + e > 0);
    // From so far out, no digits bring the sum back.
    let settled = |sign: i64| {
        let against: i64 = coefficients.iter().map(|own| (-sign * own).max(0) * (digits - 1)).sum();
        (against + p + q - 2).div_euclid(p + q - 1).max((-sign * constant).div_euclid(1 + e) + 1)
    };
    let (high, low) = (settled(1), -settled(-1));
    let step = |at: usize, from: &Worth, digit: usize| {
        let (x, y) = if at == 0 { (p * from.x + q * from.y, keeps * from.x) } else { (from.x, from.y) };
        let (x, node) = (x + coefficients[at] * digit as i64, a.next(from.node, digit, system));
        match at + 1 == coefficients.len() {
            true if from.is_low && x >= high && y >= keeps * high => {
                Worth { node, x: high, y: keeps * high, is_low: true, is_high: false }
            }
            true if from.is_high && x <= low && y <= keeps * low => {
                Worth { node, x: low, y: keeps * low, is_low: false, is_high: true }
            }
            _ => Worth { node, x, y, ..*from },
        }
    };
    let machine = Machine { system, vars: &a.vars, hidden: None, step: &step, work: &|_| 2 };
    let graph = machine.explore(Worth { node: a.start(), x: 0, y: 0, is_low: true, is_high: true })?;
    let offset = graph.labels().map(|own| own.x.abs().max(own.y.abs())).max().unwrap_or(0) + 1;
    let code = |own: &Worth, _| {
        let (base, [x, y]) = (2 * offset as u64, [own.x, own.y].map(|own| (own + offset) as u64));
        ((BigUint::from(own.node) * base + y) * base + x) * 4u8 + u8::from(own.is_low) + 2 * u8::from(own.is_high)
    };
    Ok(graph.certificate(offset as u64, code))
}

/// That `c` is `a` with its variables in order, and each of them once.
pub fn order(system: System, a: &Dfa, c: &Dfa) -> Result<Certificate> {
    let letters = (system.digits as u64).checked_pow(c.vars.len() as u32).ok_or(Refusal::TooLarge)?;
    let (mut image, mut open, mut work) = (vec![0; a.relation.states() + 1], vec![a.start()], 0);
    image[a.start() as usize] = c.start() + 1;
    while let Some(state) = open.pop() {
        work += letters.saturating_mul(c.vars.len() as u64).min(MOST_WORK + 1);
        if work > MOST_WORK {
            return Err(Refusal::TooLarge);
        }
        for letter in 0..letters as usize {
            let digit = |var: &Var| letter / system.digits.pow(c.vars.partition_point(|own| own < var) as u32);
            let step = |own: &Dfa, state| {
                own.vars.iter().fold(state, |q, var| own.next(q, digit(var) % system.digits, system))
            };
            let reached = step(a, state);
            if image[reached as usize] == 0 {
                image[reached as usize] = step(c, image[state as usize] - 1) + 1;
                open.push(reached);
            }
        }
    }
    Ok(Certificate { text: format!("{} {}", image.len(), table(&image)), work })
}
