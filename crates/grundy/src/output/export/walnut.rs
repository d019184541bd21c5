//! The automata, and commands with which Walnut proves them from the rules. Every `eval` answers `TRUE`.
//!
//! Walnut's terms are sums of naturals. So a term is split into linear cases, a comparison has its negative summands
//! moved to the other side, and a variable that may be negative is a natural number or one below the negation of one.

use std::collections::BTreeMap;

use grundy_automata::{Linear, Relation, Var};
use grundy_rules::ir::{Binary, Binder, Compare, Cond, Node, Outcome, Range, Slot, Term, Unary};
use grundy_rules::{Budget, Error, Game, Remedy, Result, Rule};
use num_bigint::BigInt;
use num_traits::{One, Signed};

use super::file::Exported;
use super::linear::{Names, divisor, not_linear, quotient, ranks_lower};
use super::walnut_system::{self, automaton, system};
use crate::Goal;
use crate::logic::Automata;
use crate::proof::{Fact, obligations};
use crate::theorem::Theorem;
use crate::trees::in_range;

const MOST_CASES: usize = 1 << 12;

pub fn files(theorem: &Theorem, automata: &Automata, goal: Goal, name: &str, budget: &Budget) -> Result<Vec<Exported>> {
    let game = theorem.game();
    walnut_system::require_name(name)?;
    let (system, text) = system(&automata.numeration, name)?;
    let automaton =
        |suffix: String, relation: &Relation| Exported { suffix, text: automaton(relation, &system), warning: None };
    let mut commands = Commands::new(game, (name, &system), text, budget);
    commands.rules(theorem)?;
    let mut files = Vec::new();
    match (goal.level(), &automata.grundy) {
        (Some(top), _) if !game.splits() => {
            let suffix = |level| if level == top { String::new() } else { format!("_level{level}") };
            for (level, relation) in (0..=top).zip(&automata.levels) {
                commands.level(&format!("{name}{}", suffix(level)));
                files.insert(0, automaton(suffix(level), relation));
            }
        }
        (None, Some(function)) => {
            commands.function()?;
            files.push(automaton(String::new(), function));
        }
        _ => {
            return Err(Error::input("where moves split, Walnut needs the whole Grundy function")
                .advise(Remedy::GrundyFunction));
        }
    }
    if let Some(form) = theorem.formula(goal.level()) {
        commands.formula(&form.claim)?;
    }
    let warning = walnut_system::warning(&commands.text);
    files.push(Exported { suffix: "_proof".to_owned(), text: commands.text, warning });
    Ok(files)
}

fn joined(sign: &str, parts: impl IntoIterator<Item = String>) -> Option<String> {
    let mut parts: Vec<String> = parts.into_iter().collect();
    if parts.len() > 1 { Some(format!("({})", parts.join(sign))) } else { parts.pop() }
}

fn not(part: impl AsRef<str>) -> String {
    format!("(~{})", part.as_ref())
}

/// Where some values of `hidden` satisfy `given`, a term is `value`.
#[derive(Clone, Default)]
struct Case {
    hidden: Vec<Var>,
    given: Vec<String>,
    value: Linear,
}

impl Case {
    fn and(&self, other: &Case) -> Case {
        let (hidden, given) = ([&self.hidden[..], &other.hidden].concat(), [&self.given[..], &other.given].concat());
        Case { hidden, given, value: Linear::default() }
    }

    fn with(&self, given: impl IntoIterator<Item = String>, value: Linear) -> Case {
        Case { hidden: self.hidden.clone(), given: self.given.iter().cloned().chain(given).collect(), value }
    }
}

/// Trees as formulas of Walnut. The first variables are the coordinates.
#[derive(Clone)]
struct Scope<'a> {
    budget: &'a Budget,
    names: Names,
    variables: Vec<String>,
    env: BTreeMap<Slot, Linear>,
    /// The automata of the levels, or else of the Grundy function.
    levels: Vec<String>,
    function: Option<String>,
}

impl Scope<'_> {
    fn fresh(&mut self, wish: &str) -> Var {
        self.variables.push(self.names.fresh(wish));
        self.variables.len() as Var - 1
    }

    fn list(&self, vars: &[Var]) -> String {
        vars.iter().map(|&var| &*self.variables[var as usize]).collect::<Vec<_>>().join(",")
    }

    /// Walnut's constants are automata without tracks, which a `def` cannot have.
    fn constant(&self, truth: bool) -> String {
        format!("({0}{1}{0})", self.variables[0], if truth { "=" } else { "<" })
    }

    fn all(&self, parts: impl IntoIterator<Item = String>) -> String {
        let neutral = self.constant(true);
        joined(" & ", parts.into_iter().filter(|part| *part != neutral)).unwrap_or(neutral)
    }

    fn any(&self, parts: impl IntoIterator<Item = String>) -> String {
        let neutral = self.constant(false);
        joined(" | ", parts.into_iter().filter(|part| *part != neutral)).unwrap_or(neutral)
    }

    /// Walnut refuses to bind a variable that does not occur.
    fn exists(&self, vars: &[Var], parts: impl IntoIterator<Item = String>) -> String {
        let body = self.all(parts);
        let occurs = |var: &Var| body.split(|c: char| !c.is_alphanumeric()).any(|word| word == self.list(&[*var]));
        let vars: Vec<Var> = vars.iter().copied().filter(occurs).collect();
        if vars.is_empty() { body } else { format!("(E{} {body})", self.list(&vars)) }
    }

    fn such_that(&self, case: &Case, last: String) -> String {
        self.exists(&case.hidden, case.given.iter().cloned().chain([last]))
    }

    fn compare(&self, a: &Linear, op: Compare, b: &Linear) -> String {
        let difference = a.clone() - b.clone();
        if let Some(value) = difference.as_constant() {
            return self.constant(op.holds(value, &BigInt::ZERO));
        }
        let side = |form: Linear| {
            let product = |(var, factor): &(Var, BigInt)| match factor.is_one() {
                true => self.list(&[*var]),
                false => format!("{factor}*{}", self.list(&[*var])),
            };
            let products = form.terms().iter().filter(|(_, factor)| factor.is_positive()).map(product);
            let summands = products.chain(form.constant().is_positive().then(|| form.constant().to_string()));
            summands.reduce(|a, b| format!("{a}+{b}")).unwrap_or("0".to_owned())
        };
        let sign = if op == Compare::Eq { "=" } else { op.sign() };
        format!("({}{sign}{})", side(difference.clone()), side(-difference))
    }

    /// A new variable for an integer, in one case for each sign that it may have.
    fn integer(&mut self, wish: &str, natural: bool) -> Vec<Case> {
        let var = self.fresh(wish);
        let values = [Linear::var(var), -Linear::var(var) + -1].into_iter().take(if natural { 1 } else { 2 });
        values.map(|value| Case { hidden: vec![var], given: Vec::new(), value }).collect()
    }

    fn pairs(&mut self, a: &Term, b: &Term) -> Result<Vec<(Case, Linear, Linear)>> {
        let (left, right) = (self.term(a)?, self.term(b)?);
        if left.len() * right.len() > MOST_CASES {
            return Err(Error::reach("a term has too many cases for Walnut"));
        }
        let pair = |a: &Case, b: &Case| (a.and(b), a.value.clone(), b.value.clone());
        Ok(left.iter().flat_map(|a| right.iter().map(move |b| pair(a, b))).collect())
    }

    fn term(&mut self, term: &Term) -> Result<Vec<Case>> {
        self.budget.check()?;
        let (refused, mut cases) = (|| not_linear(Node::Term(term)), Vec::new());
        let negated = |a: &Term| Term::binary(Binary::Sub, Term::number(0), a.clone());
        match term {
            Term::Const(value) => cases.push(Case { value: Linear::number(value.to_big()), ..Case::default() }),
            Term::Var(slot) => cases.push(Case { value: self.env[slot].clone(), ..Case::default() }),
            Term::Unary(Unary::Neg, a) => cases = self.term(&negated(a))?,
            Term::Unary(Unary::Abs, a) => cases = self.term(&Term::binary(Binary::Max, (**a).clone(), negated(a)))?,
            Term::Floor(real) => cases = self.term(&quotient(real).ok_or_else(refused)?)?,
            Term::If(test, a, b) => {
                let test = self.cond(test)?;
                for (test, branch) in [(test.clone(), a), (not(test), b)] {
                    cases.extend(self.term(branch)?.iter().map(|case| case.with([test.clone()], case.value.clone())));
                }
            }
            Term::Binary(op, a, b) => {
                for (case, x, y) in self.pairs(a, b)? {
                    match (op, x.as_constant(), y.as_constant()) {
                        (Binary::Add, ..) => cases.push(case.with([], x + y)),
                        (Binary::Sub, ..) => cases.push(case.with([], x - y)),
                        (Binary::Mul, Some(factor), _) => cases.push(case.with([], y * factor.clone())),
                        (Binary::Mul, _, Some(factor)) => cases.push(case.with([], x * factor.clone())),
                        (Binary::Min | Binary::Max, ..) => {
                            let (low, high) = if *op == Binary::Min { (&x, &y) } else { (&y, &x) };
                            cases.push(case.with([self.compare(low, Compare::Le, high)], x.clone()));
                            cases.push(case.with([self.compare(low, Compare::Gt, high)], y));
                        }
                        (Binary::Div | Binary::Mod, _, Some(by)) if divisor(b).is_some() => {
                            for whole in self.integer("q", x.is_natural()) {
                                let rest = x.clone() - whole.value.clone() * by.clone();
                                let fits = [(&Linear::default(), Compare::Le, &rest), (&rest, Compare::Lt, &y)];
                                let fits = fits.map(|(a, op, b)| self.compare(a, op, b));
                                let value = if *op == Binary::Div { whole.value.clone() } else { rest };
                                cases.push(case.and(&whole).with(fits, value));
                            }
                        }
                        _ => return Err(refused()),
                    }
                }
            }
            Term::Measure(_, tuple) => {
                let (function, value) = (self.function.clone().ok_or_else(refused)?, self.fresh("g"));
                let given = vec![format!("${function}({},{})", self.bare(tuple), self.list(&[value]))];
                cases.push(Case { hidden: vec![value], given, value: Linear::var(value) });
            }
            Term::Unary(..) | Term::Flat(..) | Term::Aggregate(_) => return Err(refused()),
        }
        cases.retain(|case| !case.given.contains(&self.constant(false)));
        Ok(cases)
    }

    /// Only a proved formula asks about the game, and only about the coordinates.
    fn bare(&self, tuple: &[Term]) -> String {
        self.variables[..tuple.len()].join(",")
    }

    fn cond(&mut self, cond: &Cond) -> Result<String> {
        Ok(match cond {
            Cond::Const(truth) => self.constant(*truth),
            Cond::Outcome(outcome, tuple) => {
                let cold = format!("${}({})", self.levels[0], self.bare(tuple));
                if *outcome == Outcome::P { cold } else { not(cold) }
            }
            Cond::Compare(Compare::Eq, Term::Measure(_, tuple), _) if let Some(level) = self.levels.last() => {
                format!("${level}({})", self.bare(tuple))
            }
            Cond::Compare(op, a, b) => {
                let pairs = self.pairs(a, b)?;
                self.any(pairs.iter().map(|(case, x, y)| self.such_that(case, self.compare(x, *op, y))))
            }
            Cond::Member(term, members) => {
                let cases = self.term(term)?;
                let is = |case: &Case, member: BigInt| self.compare(&case.value, Compare::Eq, &Linear::number(member));
                let among = |case: &Case| self.any(members.iter().map(|member| is(case, member.to_big())));
                self.any(cases.iter().map(|case| self.such_that(case, among(case))))
            }
            Cond::Not(inner) => not(self.cond(inner)?),
            Cond::And(parts) | Cond::Or(parts) => {
                let parts = parts.iter().map(|part| self.cond(part)).collect::<Result<Vec<_>>>()?;
                if matches!(cond, Cond::And(_)) { self.all(parts) } else { self.any(parts) }
            }
            Cond::Iff(a, b) => format!("({} <=> {})", self.cond(a)?, self.cond(b)?),
            Cond::If(test, a, b) => {
                let (test, a, b) = (self.cond(test)?, self.cond(a)?, self.cond(b)?);
                self.any([self.all([test.clone(), a]), self.all([not(test), b])])
            }
            Cond::Exists(binder, body) => self.some(std::slice::from_ref(binder), body)?,
            Cond::Forall(binder, body) => not(self.some(std::slice::from_ref(binder), &body.clone().negated())?),
            Cond::Predicate(..) => return Err(not_linear(Node::Cond(cond))),
        })
    }

    /// Some values of the binders satisfy the body.
    fn some(&mut self, binders: &[Binder], body: &Cond) -> Result<String> {
        let Some((binder, inner)) = binders.split_first() else { return self.cond(body) };
        let mut ways = Vec::new();
        if let Range::Set(tuples) = &binder.range {
            for tuple in tuples {
                let with = |slot| binder.slots.iter().position(|&own| own == slot).map(|index| tuple[index].clone());
                let inner: Vec<Binder> = inner.iter().map(|binder| binder.substitute(&with)).collect();
                ways.push(self.some(&inner, &body.substitute(&with))?);
            }
            return Ok(self.any(ways));
        }
        let natural = match &binder.range {
            Range::Interval(low, _) => self.clone().term(low)?.iter().all(|case| case.value.is_natural()),
            _ => true,
        };
        for case in self.integer(&binder.names[0], natural) {
            self.env.insert(binder.slots[0], case.value.clone());
            let parts = [self.cond(&in_range(binder))?, self.some(inner, body)?];
            ways.push(self.exists(&case.hidden, parts));
        }
        Ok(self.any(ways))
    }
}

/// A `def`, and the variables that it was made with.
#[derive(Clone)]
struct Defined(String, Vec<Var>);

/// The moves of a rule: the relation of the coordinates and the parts, and the variables of each part.
struct Moves {
    relation: String,
    parts: Vec<Vec<Var>>,
}

struct Commands<'a> {
    game: &'a Game,
    name: &'a str,
    system: &'a str,
    text: String,
    scope: Scope<'a>,
    here: Vec<Var>,
    /// The variables of the first, second, … part that a move leaves.
    parts: Vec<Vec<Var>>,
    position: String,
    moves: Vec<Moves>,
}

impl<'a> Commands<'a> {
    fn new(game: &'a Game, (name, system): (&'a str, &'a str), text: String, budget: &'a Budget) -> Self {
        let env = (0..game.dimension()).map(|slot| (slot, Linear::var(slot as Var))).collect();
        let mut scope =
            Scope { budget, names: Names::default(), variables: Vec::new(), env, levels: Vec::new(), function: None };
        let mut tuple = || game.coordinates.iter().map(|name| scope.fresh(name)).collect::<Vec<Var>>();
        let (here, most) = (tuple(), game.rules.iter().map(|rule| rule.parts.len()).fold(1, usize::max));
        let parts = (0..most).map(|_| tuple()).collect();
        Commands { game, name, system, text, scope, here, parts, position: String::new(), moves: Vec::new() }
    }

    /// Every one of `vars` must occur in the body.
    fn define(&mut self, suffix: &str, vars: &[Var], body: &str) -> Defined {
        self.text += &format!("def {}_{suffix} \"?{} {body}\";\n", self.name, self.system);
        Defined(format!("{}_{suffix}", self.name), vars.to_vec())
    }

    /// Walnut orders the arguments of a `def` by the names that it was made with.
    fn call(&self, Defined(name, own): &Defined, arguments: &[Var]) -> String {
        let mut pairs: Vec<(Var, Var)> = own.iter().copied().zip(arguments.iter().copied()).collect();
        pairs.sort_by_key(|(own, _)| self.scope.list(&[*own]));
        format!("${name}({})", self.scope.list(&pairs.into_iter().map(|(_, argument)| argument).collect::<Vec<_>>()))
    }

    /// One `eval`: no position, with any values of `more`, satisfies the parts.
    fn never(&mut self, title: &str, more: &[Var], parts: impl IntoIterator<Item = String>) {
        let parts = std::iter::once(self.position.clone()).chain(parts);
        let body = self.scope.exists(&[&self.here[..], more].concat(), parts);
        self.text += &format!("eval {title} \"?{} ~{body}\";\n", self.system);
    }

    /// The condition, made to mention each of `vars`.
    fn over(&self, vars: &[Var], scope: &mut Scope, cond: &Cond) -> Result<String> {
        let (cond, naturals) = (scope.cond(cond)?, vars.iter().map(|&var| format!("({}>=0)", scope.list(&[var]))));
        Ok(scope.all(naturals.chain([cond])))
    }

    fn rules(&mut self, theorem: &Theorem) -> Result<()> {
        let (game, here) = (self.game, self.here.clone());
        let position = self.define("position", &here, &self.over(&here, &mut self.scope.clone(), &game.domain)?);
        self.position = self.call(&position, &here);
        let ((lower, slots), mut scope) = (ranks_lower(theorem)?, self.scope.clone());
        scope.env.extend(slots.into_iter().zip(self.parts[0].iter().map(|&var| Linear::var(var))));
        let both = [&here[..], &self.parts[0]].concat();
        let descends = self.define("descends", &both, &self.over(&both, &mut scope, &lower)?);
        for (rule, index) in game.rules.iter().zip(1..) {
            let parts = self.parts[..rule.parts.len()].to_vec();
            let (vars, leads) = ([here.clone(), parts.concat()].concat(), self.leads(rule)?);
            let legal = parts.iter().map(|part| self.call(&position, part));
            let body = self.scope.all([self.position.clone(), leads].into_iter().chain(legal));
            let defined = self.define(&format!("move{index}"), &vars, &body);
            let relation = self.call(&defined, &vars);
            if !parts.is_empty() {
                let lower = self.scope.all(parts.iter().map(|part| self.call(&descends, &[&here[..], part].concat())));
                self.never(&format!("{}_descends", defined.0), &parts.concat(), [relation.clone(), not(lower)]);
            }
            self.moves.push(Moves { relation, parts });
        }
        Ok(())
    }

    /// The rule leads from the coordinates to the parts' variables.
    fn leads(&self, rule: &Rule) -> Result<String> {
        let (mut scope, mut conds) = (self.scope.clone(), vec![self.game.end.clone().negated(), rule.guard.clone()]);
        for (&var, term) in self.parts.iter().flatten().zip(rule.parts.iter().flatten()) {
            // A slot that no tree has.
            let slot = Slot::MAX - var as Slot;
            scope.env.insert(slot, Linear::var(var));
            conds.push(Cond::compare(Compare::Eq, Term::Var(slot), term.clone()));
        }
        scope.some(&rule.loops, &Cond::all(conds))
    }

    /// Some move of the rule leaves parts of which `then` holds.
    fn reaches(&self, moves: &Moves, then: String) -> String {
        self.scope.exists(&moves.parts.concat(), [moves.relation.clone(), then])
    }

    fn has_move(&self) -> String {
        self.scope.any(self.moves.iter().map(|moves| self.reaches(moves, self.scope.constant(true))))
    }

    /// That an automaton accepts only positions; `never` would assume it.
    fn only_positions(&mut self, name: &str, vars: &[Var]) {
        let (list, system) = (self.scope.list(vars), self.system);
        self.text +=
            &format!("eval {name}_has_only_positions \"?{system} A{list} ${name}({list}) => {}\";\n", self.position);
    }

    /// One `eval` for each obligation. A fact is a conjunction, over the coordinates and the variables of `values`.
    fn oblige(&mut self, name: &str, level: Option<u64>, values: &[Var], facts: &[(Fact, Vec<String>)]) {
        let facts = [facts, &[(Fact::HasMove, vec![self.has_move()])]].concat();
        for obligation in obligations(level, self.game.misere) {
            let literal = |&(fact, truth): &(Fact, bool)| {
                let (_, parts) = facts.iter().find(|(own, _)| *own == fact)?;
                Some(if truth { parts.clone() } else { vec![not(self.scope.all(parts.clone()))] })
            };
            let parts: Vec<String> = obligation.never.iter().filter_map(literal).flatten().collect();
            // `Valued` binds its own value.
            let values = if obligation.truth(Fact::Valued).is_some() { &[] } else { values };
            self.never(&format!("{name}_{}", obligation.name), values, parts);
        }
    }

    fn level(&mut self, name: &str) {
        let (level, misere, here) = (self.scope.levels.len(), self.game.misere, self.here.clone());
        let at = |name: &str, vars: &[Var]| format!("${name}({})", self.scope.list(vars));
        let (own, lower) = (at(name, &here), self.scope.any(self.scope.levels.iter().map(|name| at(name, &here))));
        // A move that leaves nothing leaves the value of a position without moves.
        let empty = self.scope.constant(level == usize::from(misere));
        let lands = |moves: &Moves| moves.parts.first().map_or(empty.clone(), |part| at(name, part));
        let enters = self.scope.any(self.moves.iter().map(|moves| self.reaches(moves, lands(moves))));
        self.only_positions(name, &here);
        self.oblige(
            name,
            Some(level as u64),
            &[],
            &[(Fact::Member, vec![own]), (Fact::Lower, vec![lower]), (Fact::Arrives, vec![enters])],
        );
        self.scope.levels.push(name.to_owned());
    }

    fn function(&mut self) -> Result<()> {
        let (name, here, misere) = (self.name, self.here.clone(), self.game.misere);
        if self.game.splits() {
            if self.system != "msd_2" {
                return Err(Error::input("where moves split, Walnut needs base 2")
                    .advise(Remedy::Numeration("base 2".to_owned())));
            }
            self.text += &format!("reg {name}_xor msd_2 msd_2 msd_2 \"([0,0,0]|[0,1,1]|[1,0,1]|[1,1,0])*\";\n");
        }
        let [own, left] = [(); 2].map(|()| self.scope.fresh("g"));
        let spare: Vec<[Var; 2]> = self.parts[1..].iter().map(|_| [(); 2].map(|()| self.scope.fresh("g"))).collect();
        let scope = self.scope.clone();
        let valued = |part: &[Var], value: Var| format!("${name}({},{})", scope.list(part), scope.list(&[value]));
        let is = |var: Var, value: u8| scope.compare(&Linear::var(var), Compare::Eq, &Linear::number(value));
        let lands = |moves: &Moves| {
            let Some((last, others)) = moves.parts.split_last() else { return is(left, misere.into()) };
            let (mut parts, mut total) = (Vec::new(), left);
            for (part, &[first, rest]) in others.iter().zip(&spare) {
                parts.extend([valued(part, first), format!("${name}_xor({})", scope.list(&[total, first, rest]))]);
                total = rest;
            }
            scope.exists(&spare.concat(), parts.into_iter().chain([valued(last, total)]))
        };
        let enters = scope.any(self.moves.iter().map(|moves| self.reaches(moves, lands(moves))));
        let below = scope.compare(&Linear::var(left), Compare::Lt, &Linear::var(own));
        self.only_positions(name, &[&here[..], &[own]].concat());
        let facts = [
            (Fact::Valued, vec![scope.exists(&[own], [valued(&here, own)])]),
            (Fact::NotOne, vec![valued(&here, own), not(is(own, 1))]),
            (Fact::Member, vec![valued(&here, left)]),
            (Fact::Above, vec![valued(&here, own), below]),
            (Fact::Arrives, vec![enters]),
        ];
        self.oblige(name, None, &[own, left], &facts);
        self.scope.function = Some(name.to_owned());
        Ok(())
    }

    /// The printed formula, unless it is not linear.
    fn formula(&mut self, claim: &Cond) -> Result<()> {
        match self.scope.clone().cond(claim) {
            Ok(claim) => self.never(&format!("{}_obeys_the_formula", self.name), &[], [not(claim)]),
            Err(Error::Input(_)) => {}
            Err(limit) => return Err(limit),
        }
        Ok(())
    }
}
