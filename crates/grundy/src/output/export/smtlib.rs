//! A linear formula and the conditions that prove it, in SMT-LIB 2. Every `(check-sat)` asks for a violation.

use std::collections::BTreeMap;

use grundy_rules::ir::{Binary, Binder, Compare, Cond, Node, Outcome, Slot, Term, Unary};
use grundy_rules::{Budget, Error, Game, Int, Remedy, Result, Rule};

use super::linear::{Names, divisor, not_linear, quotient, ranks_lower};
use super::witness::{Way, Witness, cover, periods};
use crate::Goal;
use crate::formula::Meaning;
use crate::proof::{Fact, obligations};
use crate::theorem::Theorem;
use crate::trees::{free_slot, in_range, said_of};

const MOST_CLASSES: u64 = 2000;

const PRELUDE: &str = "(set-logic ALL)
(define-fun min ((x Int) (y Int)) Int (ite (<= x y) x y))
(define-fun max ((x Int) (y Int)) Int (ite (<= x y) y x))
";

pub fn script(theorem: &Theorem, goal: Goal, budget: &Budget) -> Result<String> {
    let game = theorem.game();
    if game.splits() {
        return Err(Error::input("this export needs linear arithmetic, and a move that splits needs the nim-sum")
            .advise(Remedy::Certificate));
    }
    let levels = goal.level().and_then(|top| (0..=top).map(|level| theorem.formula(Some(level))).collect());
    let formulas: Vec<_> = levels.or_else(|| Some(vec![theorem.formula(None)?])).ok_or_else(|| {
        let error = Error::input("this export needs a formula, and the proof has an automaton without one");
        error.advise(Remedy::Walnut).advise(Remedy::Certificate)
    })?;
    let mut script = Script::new(game, formulas.iter().map(|form| Node::Cond(&form.claim)).collect(), budget);
    script.text += "; Every (check-sat) answers unsat. Together they prove that play always ends, and:\n";
    script.text.extend(formulas.iter().map(|form| format!(";   {}\n", form.expr)));
    script
        .text
        .extend(game.family.iter().map(|own| format!("; for all {} with {}\n", own.params.join(", "), own.given)));
    script.rules()?;
    script.termination(theorem)?;
    let mut lower = Vec::new();
    for form in formulas {
        match &form.meaning {
            Meaning::Function(term) => script.function(term)?,
            Meaning::Set { cond, mirrored } => {
                let set = script.set(lower.len(), cond, *mirrored)?;
                script.level(&set, &lower)?;
                lower.push(set);
                if *mirrored {
                    let denied = call("not", [script.scope.cond(&form.claim)?]);
                    script.never("The formula holds as printed.", &[], [script.here("is-position"), denied]);
                }
            }
        }
    }
    budget.check()?;
    Ok(script.text)
}

fn call(function: &str, arguments: impl IntoIterator<Item = String>) -> String {
    format!("({function} {})", arguments.into_iter().collect::<Vec<_>>().join(" "))
}

/// `and` or `or`, which SMT-LIB has only for two or more operands.
fn junction(function: &str, parts: impl IntoIterator<Item = String>) -> String {
    let neutral = (function == "and").to_string();
    let mut parts: Vec<String> = parts.into_iter().filter(|part| *part != neutral).collect();
    if parts.len() > 1 { call(function, parts) } else { parts.pop().unwrap_or(neutral) }
}

fn relation(op: Compare) -> &'static str {
    match op {
        Compare::Eq => "=",
        Compare::Ne => "distinct",
        _ => op.sign(),
    }
}

fn number(value: &Int) -> String {
    if value.is_negative() { format!("(- {})", value.abs()) } else { value.to_string() }
}

fn typed(names: &[String]) -> String {
    names.iter().map(|name| format!("({name} Int)")).collect::<Vec<_>>().join(" ")
}

/// The variables in scope, and trees as text.
#[derive(Clone, Default)]
struct Scope {
    names: Names,
    slots: BTreeMap<Slot, String>,
}

impl Scope {
    fn declare(&mut self, slot: Slot, wish: &str) -> String {
        let name = self.names.fresh(wish);
        self.slots.insert(slot, name.clone());
        name
    }

    /// The scope inside the binders, and the names of their variables.
    fn inside(&self, binders: &[Binder]) -> (Scope, Vec<String>) {
        let (mut scope, variables) = (self.clone(), binders.iter().flat_map(|own| own.slots.iter().zip(&own.names)));
        let names = variables.map(|(&slot, name)| scope.declare(slot, name)).collect();
        (scope, names)
    }

    fn terms<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> Result<Vec<String>> {
        terms.into_iter().map(|term| self.term(term)).collect()
    }

    fn conds<'c>(&self, conds: impl IntoIterator<Item = &'c Cond>) -> Result<Vec<String>> {
        conds.into_iter().map(|cond| self.cond(cond)).collect()
    }

    fn term(&self, term: &Term) -> Result<String> {
        let refused = || not_linear(Node::Term(term));
        Ok(match term {
            Term::Const(value) => number(value),
            Term::Var(slot) => self.slots[slot].clone(),
            Term::Unary(op @ (Unary::Neg | Unary::Abs), a) => call(op.name(), [self.term(a)?]),
            Term::Binary(op, a, b) => {
                let function = match op {
                    Binary::Add => "+",
                    Binary::Sub => "-",
                    Binary::Min => "min",
                    Binary::Max => "max",
                    Binary::Mul if a.constant().or(b.constant()).is_some() => "*",
                    Binary::Div if divisor(b).is_some() => "div",
                    Binary::Mod if divisor(b).is_some() => "mod",
                    _ => return Err(refused()),
                };
                call(function, self.terms([&**a, &**b])?)
            }
            Term::If(test, a, b) => call("ite", [self.cond(test)?, self.term(a)?, self.term(b)?]),
            Term::Floor(real) => self.term(&quotient(real).ok_or_else(refused)?)?,
            _ => return Err(refused()),
        })
    }

    fn cond(&self, cond: &Cond) -> Result<String> {
        Ok(match cond {
            Cond::Const(value) => value.to_string(),
            // Only the formula of a level asks about the game, and only of a position.
            Cond::Outcome(Outcome::P, tuple) => call("level-0", self.terms(tuple)?),
            Cond::Outcome(Outcome::N, tuple) => call("not", [call("level-0", self.terms(tuple)?)]),
            Cond::Compare(Compare::Eq, Term::Measure(_, tuple), Term::Const(level)) => {
                call(&format!("level-{level}"), self.terms(tuple)?)
            }
            Cond::Compare(op, a, b) => call(relation(*op), self.terms([a, b])?),
            Cond::Member(term, members) => {
                let term = self.term(term)?;
                junction("or", members.iter().map(|member| call("=", [term.clone(), number(member)])))
            }
            Cond::Not(inner) => call("not", [self.cond(inner)?]),
            Cond::And(parts) => junction("and", self.conds(parts)?),
            Cond::Or(parts) => junction("or", self.conds(parts)?),
            Cond::Iff(a, b) => call("=", self.conds([&**a, &**b])?),
            Cond::If(test, a, b) => call("ite", self.conds([&**test, &**a, &**b])?),
            Cond::Exists(binder, body) | Cond::Forall(binder, body) => {
                let (scope, names) = self.inside(std::slice::from_ref(binder));
                let (quantifier, link) =
                    if matches!(cond, Cond::Exists(..)) { ("exists", "and") } else { ("forall", "=>") };
                format!("({quantifier} ({}) {})", typed(&names), call(link, scope.conds([&in_range(binder), body])?))
            }
            Cond::Predicate(..) => return Err(not_linear(Node::Cond(cond))),
        })
    }
}

/// A function of the script, whose last arguments are the variables of `way`; and what it says, as a tree.
#[derive(Clone)]
struct Defined {
    name: String,
    first: Vec<String>,
    last: Vec<String>,
    way: Way,
}

impl Defined {
    fn of(&self, last: Vec<String>) -> String {
        call(&self.name, [self.first.clone(), last].concat())
    }

    fn closed(&self) -> String {
        let body = self.of(self.last.clone());
        if self.last.is_empty() { body } else { format!("(exists ({}) {body})", typed(&self.last)) }
    }
}

/// One statement, as the script says it and as a tree.
type Said = (String, Cond);

fn not((text, cond): &Said) -> Said {
    (call("not", [text.clone()]), cond.clone().negated())
}

struct Script<'a> {
    game: &'a Game,
    budget: &'a Budget,
    text: String,
    /// The coordinates, and a Grundy value.
    scope: Scope,
    coordinates: Vec<String>,
    value: Slot,
    /// For each rule: its move is legal.
    moves: Vec<Defined>,
    /// How many numbered functions there are.
    defined: usize,
}

impl<'a> Script<'a> {
    fn new(game: &'a Game, formulas: Vec<Node>, budget: &'a Budget) -> Self {
        let (mut scope, value) = (Scope::default(), free_slot(game, formulas));
        let coordinates = game.coordinates.iter().enumerate().map(|(slot, name)| scope.declare(slot, name)).collect();
        scope.declare(value, "g");
        Script { game, budget, text: String::new(), scope, coordinates, value, moves: Vec::new(), defined: 0 }
    }

    fn here(&self, function: &str) -> String {
        call(function, self.coordinates.clone())
    }

    fn define(&mut self, name: &str, arguments: &[String], sort: &str, body: &str) {
        self.text += &format!("(define-fun {name} ({}) {sort}\n  {body})\n", typed(arguments));
    }

    /// One `(check-sat)`: the parts never hold together.
    fn never(&mut self, remark: &str, variables: &[String], parts: impl IntoIterator<Item = String>) {
        self.text += &format!("\n; {remark}\n(push 1)\n");
        self.text.extend(variables.iter().map(|name| format!("(declare-const {name} Int)\n")));
        self.text.extend(parts.into_iter().map(|part| format!("(assert {part})\n")));
        self.text += "(check-sat)\n(pop 1)\n";
    }

    /// Witnesses for the functions, one of which serves wherever the premise holds.
    fn witnesses(&self, premise: &Cond, functions: &[Defined], by_pieces: bool) -> Option<Vec<Witness>> {
        let ways: Vec<Way> = functions.iter().map(|function| function.way.clone()).collect();
        let value = Some(self.value).filter(|&slot| Node::Cond(premise).uses(slot));
        cover(self.game, value, premise, &ways, by_pieces, &self.budget.share(0.3))
    }

    /// The coordinates and the Grundy value.
    fn variables(&self) -> Vec<String> {
        self.scope.slots.values().cloned().collect()
    }

    /// Defines each witness's piece, and checks that the function holds of the witness there.
    fn pieces(&mut self, witnesses: &[Witness], functions: &[Defined]) -> Result<Said> {
        let mut calls = Vec::new();
        for Witness { way, terms, piece } in witnesses {
            self.defined += 1;
            let (name, function) = (format!("piece-{}", self.defined), &functions[*way]);
            self.text += "\n";
            self.define(&name, &function.first, "Bool", &self.scope.cond(piece)?);
            let (piece, fails) =
                (call(&name, function.first.clone()), call("not", [function.of(self.scope.terms(terms)?)]));
            self.never("A witness serves this piece.", &[], [self.here("is-position"), piece.clone(), fails]);
            calls.push(piece);
        }
        Ok((junction("or", calls), Cond::any(witnesses.iter().map(|witness| witness.piece.clone()))))
    }

    /// No position satisfies the parts: one `(check-sat)` for each residue class that their divisions tell apart.
    fn never_by_residues(&mut self, remark: &str, parts: Vec<Said>) {
        let (texts, conds): (Vec<String>, Vec<Cond>) = parts.into_iter().unzip();
        let (variables, slots) = (self.variables(), self.scope.slots.keys().copied().collect::<Vec<_>>());
        let periods = periods(&Cond::all(conds), &slots, self.budget);
        let classes = periods.iter().fold(Int::ONE, |count, period| &count * period).to_u64();
        let texts = [vec![self.here("is-position")], texts].concat();
        let Some(classes @ 2..=MOST_CLASSES) = classes else { return self.never(remark, &[], texts) };
        self.defined += 1;
        let name = format!("exception-{}", self.defined);
        self.text += &format!("\n; {remark} No class of residues has an exception.\n");
        self.define(&name, &variables, "Bool", &junction("and", texts));
        for class in 0..classes {
            let mut class = Int::from(class);
            let member = |(variable, period): (&String, &Int)| {
                let residue;
                (class, residue) = class.div_mod(period).unwrap_or_default();
                if *period == Int::ONE { variable.clone() } else { format!("(+ (* {period} {variable}) {residue})") }
            };
            let exception = call(&name, variables.iter().zip(&periods).map(member));
            self.text += &format!("(push 1) (assert {exception}) (check-sat) (pop 1)\n");
        }
    }

    /// At a position with the premises, some function has a solution.
    fn some(&mut self, remark: &str, premises: &[Said], functions: &[Defined]) -> Result<()> {
        let premise = Cond::all(premises.iter().map(|(_, cond)| cond.clone()));
        let witnesses = self.witnesses(&premise, functions, false);
        // Solvers lose their way among several witnesses that divide, so those are taken one at a time.
        let is_quotient = |term: &Term| matches!(term, Term::Binary(Binary::Div, ..));
        let divides = witnesses.iter().flatten().flat_map(|witness| &witness.terms).any(is_quotient);
        if let Some(witnesses) = divides.then(|| self.witnesses(&premise, functions, true)).flatten() {
            let served = self.pieces(&witnesses, functions)?;
            self.never_by_residues(remark, [premises, &[not(&served)]].concat());
            return Ok(());
        }
        let instance = |witness: &Witness| Ok(functions[witness.way].of(self.scope.terms(&witness.terms)?));
        let tried: Vec<String> = match witnesses {
            Some(witnesses) => witnesses.iter().map(instance).collect::<Result<_>>()?,
            None => functions.iter().map(Defined::closed).collect(),
        };
        let premises = std::iter::once(self.here("is-position")).chain(premises.iter().map(|(text, _)| text.clone()));
        self.never(remark, &[], premises.chain(tried.into_iter().map(|text| call("not", [text]))));
        Ok(())
    }

    fn rules(&mut self) -> Result<()> {
        let (game, coordinates) = (self.game, self.coordinates.clone());
        self.text += &format!("; The rules, under {} play", if game.misere { "misère" } else { "normal" });
        self.text.extend(game.params().into_iter().map(|(name, value)| format!(", with {name} = {value}")));
        self.text +=
            &format!(":\n;   {}\n\n{PRELUDE}", crate::output::certificate::bare_rules(game).replace('\n', "\n;   "));
        self.text += &self.variables().iter().map(|name| format!("(declare-const {name} Int)\n")).collect::<String>();
        self.text += &format!("; A Grundy value.\n(assert (<= 0 {}))\n", self.scope.slots[&self.value]);

        let naturals = (0..game.dimension()).map(|slot| Cond::compare(Compare::Ge, Term::Var(slot), Term::number(0)));
        let positions = Cond::all(naturals.chain([game.domain.clone()]));
        self.define("is-position", &coordinates, "Bool", &self.scope.cond(&positions)?);
        for (rule, index) in game.rules.iter().zip(1..) {
            let (scope, last) = self.scope.inside(&rule.loops);
            let allowed = Cond::all([game.end.clone().negated(), rule.guard.clone()]);
            let mut parts = vec![self.here("is-position")];
            parts.extend(scope.conds(Cond::all(rule.loops.iter().map(in_range).chain([allowed.clone()])).conjuncts())?);
            parts.extend(self.of_target(rule, "is-position")?);
            let cond =
                Cond::all(std::iter::once(allowed).chain(rule.parts.iter().map(|part| said_of(&positions, part))));
            self.text += &format!("; Rule `{}` makes a legal move.\n", rule.label);
            let (name, way) = (format!("move-{index}"), Way { binders: rule.loops.clone(), cond });
            self.define(&name, &[&coordinates[..], &last].concat(), "Bool", &junction("and", parts));
            self.moves.push(Defined { name, first: coordinates.clone(), last, way });
        }
        Ok(())
    }

    /// The function at the rule's target, unless it leaves nothing.
    fn of_target(&self, rule: &Rule, function: &str) -> Result<Option<String>> {
        let scope = self.scope.inside(&rule.loops).0;
        rule.parts.first().map(|part| Ok(call(function, scope.terms(part)?))).transpose()
    }

    fn termination(&mut self, theorem: &Theorem) -> Result<()> {
        let ((lower, slots), mut scope) = (ranks_lower(theorem)?, self.scope.clone());
        let next: Vec<String> =
            slots.iter().zip(&self.coordinates).map(|(&slot, name)| scope.declare(slot, name)).collect();
        self.text +=
            "\n; The second position ranks below the first. Ranks are tuples of naturals, in lexicographic order.\n";
        self.define("descends", &[&self.coordinates[..], &next].concat(), "Bool", &scope.cond(&lower)?);
        for (index, rule) in self.game.rules.iter().enumerate() {
            let Some(descends) = self.of_target(rule, &format!("descends {}", self.coordinates.join(" ")))? else {
                continue;
            };
            let (last, remark) = (self.moves[index].last.clone(), format!("Rule `{}` lowers the rank.", rule.label));
            self.never(&remark, &last, [self.moves[index].of(last.clone()), call("not", [descends])]);
        }
        Ok(())
    }

    fn has_move(&self) -> Said {
        let conds = self.moves.iter().map(|legal| legal.way.closed());
        (junction("or", self.moves.iter().map(Defined::closed)), Cond::any(conds))
    }

    /// Defines `level-N`.
    fn set(&mut self, level: usize, cond: &Cond, mirrored: bool) -> Result<Said> {
        let (name, coordinates) = (format!("level-{level}"), self.coordinates.clone());
        self.text += &format!("\n; The positions of Grundy value {level}.\n");
        let mut orders: Vec<Vec<Term>> = vec![(0..coordinates.len()).map(Term::Var).collect()];
        let mut done = 0;
        while let Some(order) = orders.get(done).filter(|_| mirrored).cloned() {
            self.budget.check()?;
            for (i, j) in self.game.swaps() {
                let mut swapped = order.clone();
                swapped.swap(i, j);
                orders.extend((!orders.contains(&swapped)).then_some(swapped));
            }
            done += 1;
        }
        let cond = Cond::any(orders.iter().map(|order| said_of(cond, order)));

        let (mut binders, mut body) = (Vec::new(), &cond);
        while let Cond::Exists(binder, inner) = body {
            binders.push((**binder).clone());
            body = inner;
        }
        if !binders.is_empty() {
            let (scope, last) = self.scope.inside(&binders);
            let text = scope.cond(&Cond::all(binders.iter().map(in_range).chain([body.clone()])))?;
            let way = Way { binders, cond: body.clone() };
            let family = Defined { name: format!("family-{level}"), first: coordinates.clone(), last, way };
            if let Some(witnesses) = self.witnesses(&cond, std::slice::from_ref(&family), true) {
                self.define(&family.name, &[&coordinates[..], &family.last].concat(), "Bool", &text);
                let (text, cond) = self.pieces(&witnesses, std::slice::from_ref(&family))?;
                self.text += "\n";
                self.define(&name, &coordinates, "Bool", &text);
                let parts = [self.here("is-position"), family.of(family.last.clone()), call("not", [self.here(&name)])];
                self.never("The pieces hold every member of the family.", &family.last, parts);
                return Ok((self.here(&name), cond));
            }
        }
        self.define(&name, &coordinates, "Bool", &self.scope.cond(&cond)?);
        Ok((self.here(&name), cond))
    }

    /// For each rule, defines that it makes a legal move after which `lands` holds.
    fn arrivals(
        &mut self,
        place: &str,
        first: &[String],
        lands: impl Fn(&Self, &Rule) -> Result<Said>,
    ) -> Result<Vec<Defined>> {
        let mut arrivals = Vec::new();
        self.text += "\n";
        for (index, rule) in self.game.rules.iter().enumerate() {
            let (legal, (text, cond)) = (&self.moves[index], lands(self, rule)?);
            let way = Way { binders: rule.loops.clone(), cond: Cond::all([legal.way.cond.clone(), cond]) };
            let (name, last) = (format!("{}-to-{place}", legal.name), legal.last.clone());
            self.define(&name, &[first, &last].concat(), "Bool", &junction("and", [legal.of(last.clone()), text]));
            arrivals.push(Defined { name, first: first.to_vec(), last, way });
        }
        Ok(arrivals)
    }

    /// Checks each obligation, given how to say the facts that need no move.
    fn oblige(&mut self, level: Option<u64>, facts: &[(Fact, Said)], arrivals: &[Defined]) -> Result<()> {
        let (moves, has_move) = (self.moves.clone(), self.has_move());
        for obligation in obligations(level, self.game.misere) {
            let literal = |&(fact, truth): &(Fact, bool)| match facts.iter().find(|(own, _)| *own == fact) {
                Some((_, said)) => Some(if truth { said.clone() } else { not(said) }),
                None => (fact == Fact::HasMove && truth).then(|| has_move.clone()),
            };
            let (premises, remark): (Vec<Said>, _) =
                (obligation.never.iter().filter_map(literal).collect(), obligation.remark);
            let texts =
                [vec![self.here("is-position")], premises.iter().map(|(text, _)| text.clone()).collect()].concat();
            match [Fact::Arrives, Fact::HasMove].map(|fact| obligation.truth(fact)) {
                [Some(false), _] => self.some(remark, &premises, arrivals)?,
                [_, Some(false)] => self.some(remark, &premises, &moves)?,
                [Some(true), _] => {
                    for (rule, arrival) in self.game.rules.iter().zip(arrivals) {
                        let parts = texts.iter().cloned().chain([arrival.of(arrival.last.clone())]);
                        self.never(&format!("{remark} Rule `{}`:", rule.label), &arrival.last, parts);
                    }
                }
                _ => self.never(remark, &[], texts),
            }
        }
        Ok(())
    }

    fn level(&mut self, set: &Said, lower: &[Said]) -> Result<()> {
        let name = format!("level-{}", lower.len());
        // A move that leaves nothing leaves the value of a position without moves.
        let empty = lower.len() == usize::from(self.game.misere);
        let arrivals = self.arrivals(&name, &self.coordinates.clone(), |this, rule| {
            let cond = rule.parts.first().map_or(Cond::Const(empty), |part| said_of(&set.1, part));
            Ok((this.of_target(rule, &name)?.unwrap_or(empty.to_string()), cond))
        })?;
        let (texts, conds): (Vec<String>, Vec<Cond>) = lower.iter().cloned().unzip();
        let facts = [(Fact::Member, set.clone()), (Fact::Lower, (junction("or", texts), Cond::any(conds)))];
        self.oblige(Some(lower.len() as u64), &facts, &arrivals)
    }

    fn function(&mut self, grundy: &Term) -> Result<()> {
        let (own, value, coordinates) = (self.here("grundy"), Term::Var(self.value), self.coordinates.clone());
        let name = self.scope.term(&value)?;
        self.text += "\n; The Grundy function.\n";
        self.define("grundy", &coordinates, "Int", &self.scope.term(grundy)?);
        let (empty, first) = (u32::from(self.game.misere), [coordinates, vec![name.clone()]].concat());
        let arrivals = self.arrivals("value", &first, |this, rule| {
            let left = |part: &Vec<Term>| grundy.substitute(&|slot| part.get(slot).cloned());
            let cond = Cond::compare(Compare::Eq, rule.parts.first().map_or(Term::number(empty), left), value.clone());
            Ok((format!("(= {name} {})", this.of_target(rule, "grundy")?.unwrap_or(empty.to_string())), cond))
        })?;
        let is = |op, other: Term| {
            let text = call(relation(op), [own.clone(), self.scope.term(&other)?]);
            Result::<Said>::Ok((text, Cond::compare(op, grundy.clone(), other)))
        };
        let facts = [
            (Fact::Valued, is(Compare::Ge, Term::number(0))?),
            (Fact::NotOne, is(Compare::Ne, Term::number(1))?),
            (Fact::Member, is(Compare::Eq, value.clone())?),
            (Fact::Above, is(Compare::Gt, value)?),
        ];
        self.oblige(None, &facts, &arrivals)
    }
}
