//! Proofs by reflection: each obligation is a sentence, which the verified procedure decides.

use std::sync::Arc;

use grundy_automata::{Formula, Linear, Relation, Var as Track};
use grundy_rules::{Budget, Game, Int};

use crate::certificate::Dfa;
use crate::functions::Function;
use crate::game::Model;
use crate::library::{Convention, Helper};
use crate::lower::{Atom, Form, Id};
use crate::numeration::System;
use crate::print::{list, separated};
use crate::refusal::{Refusal, Result, unsupported};
use crate::search::{in_pieces, tries};
use crate::sentence::Sentence;
use crate::steps::Steps;
use crate::table::table;
use crate::theorem::{Automata, Period};
use crate::translate::bitwise;
use crate::tree::{Op, Symbol, Tree, Var, always, exists, forall, joined, number, trees, truth};

/// The work of one node of a sentence.
const NODE: u64 = 8;

/// All that has been decided in one numeration.
#[derive(Clone)]
pub struct Reflection {
    pub steps: Steps,
    /// The automata that are given, and not built by steps.
    given: Vec<Arc<Relation>>,
    /// The signature.
    symbols: Vec<Symbol>,
    /// The proof that play ends, and its ranking.
    ends: Option<String>,
    pub ranks: Vec<Tree>,
    /// The automaton of level 0, and the proof that it is.
    cold: Option<(usize, String)>,
    pub has_period: bool,
}

/// What a proof may draw on.
pub struct Sources<'a> {
    pub game: &'a Game,
    pub model: &'a Model,
    pub automata: &'a Automata<'a>,
    /// The formula of the P-positions, if tactics have proved it.
    pub cold: Option<&'a Tree>,
    /// The statement's own automaton.
    pub stated: Option<&'a Arc<Relation>>,
    pub budget: &'a Budget,
}

fn accepts(index: usize, tuple: &[Tree]) -> Tree {
    Tree::Call(Symbol::Given(index), tuple.to_vec())
}

fn gives(index: usize, position: &[Tree], value: &Tree) -> Tree {
    accepts(index, &[position, std::slice::from_ref(value)].concat())
}

/// `Total` of `Single.lean` and `Several.lean`.
fn total(index: usize, parts: &[Vec<Tree>], value: &Tree) -> Tree {
    match parts {
        [] => number(0).equals(value),
        [only] => gives(index, only, value),
        [first, rest @ ..] => exists(|x| {
            let others = exists(|y| total(index, rest, &y).and(bitwise(Helper::NimSum, &x, &y).equals(value)));
            gives(index, first, &x).and(others)
        }),
    }
}

impl Reflection {
    pub fn new(system: System) -> Reflection {
        let (given, symbols, ranks) = Default::default();
        Reflection { steps: Steps::new(system), given, symbols, ranks, ends: None, cold: None, has_period: false }
    }

    /// Its declarations. `stated` is the number of arguments of the statement's automaton.
    pub fn text(&self, stated: usize) -> String {
        let system = self.steps.system;
        let entry = |symbol: &Symbol| match *symbol {
            Symbol::P => "Relation.at P P.position".to_owned(),
            Symbol::N => "Relation.at N N.position".to_owned(),
            Symbol::G => "Operation.grundy".to_owned(),
            Symbol::Level(value) => format!("Relation.at (Level {value}) (·.1)"),
            Symbol::Given(index) => format!("a{index}.relation system {}", self.given[index].vars().len()),
            Symbol::Stated => format!("automaton.relation numeration {stated}"),
            Symbol::Helper(helper, base, modulus) => Function::new(helper, base, modulus).lean("entry"),
        };
        let entries = |kind: bool| list(self.symbols.iter().filter(|own| own.is_operation() == kind).map(entry));
        let automata = self.given.iter().enumerate();
        let automata = automata.map(|(at, own)| format!("def a{at} : Dfa := {}\n", Dfa::of(own.clone()).text(system)));
        format!(
            "def system : Numeration := {system}\n{}def signature : Signature := ⟨{}, {}⟩\n{}",
            String::from_iter(automata),
            entries(false),
            entries(true),
            self.steps.text
        )
    }

    fn index(symbols: &mut Vec<Symbol>, symbol: Symbol) -> usize {
        symbols.extend(Some(symbol).filter(|own| !symbols.contains(own)));
        let same_kind = symbols.iter().filter(|own| own.is_operation() == symbol.is_operation());
        same_kind.take_while(|&&own| own != symbol).count()
    }

    fn give(&mut self, relation: Arc<Relation>) -> usize {
        self.given.push(relation);
        self.given.len() - 1
    }

    /// Makes sure that each symbol of the formula has its automaton.
    fn prepare(&mut self, id: Id, sources: &Sources) -> Result<()> {
        let (mut open, mut seen) = (vec![id], rustc_hash::FxHashSet::default());
        while let Some(id) = open.pop() {
            match *self.steps.forms.get(id) {
                _ if !seen.insert(id) => {}
                Form::Atom(Atom::Symbol(symbol), _) if !self.steps.knows(symbol) => self.learn(symbol, sources)?,
                Form::Not(a) | Form::Exists(_, a) => open.push(a),
                Form::Join(_, a, b) => open.extend([b, a]),
                _ => {}
            }
        }
        Ok(())
    }

    /// The automaton of a tree over these variables, without a proof.
    fn solutions(&mut self, tree: &Tree, vars: &[Var], sources: &Sources) -> Result<Relation> {
        let sentence = Sentence::of(tree, &mut vars.iter().cloned().map(Some).collect())?;
        let id = self.steps.forms.lower(&sentence, vars.len() as Track)?;
        self.prepare(id, sources)?;
        Ok(sources
            .automata
            .arithmetic
            .compile_over(&self.steps.formula(id), &Vec::from_iter(0..vars.len() as Track))?)
    }

    /// A term that proves any proposition which unfolds to the tree.
    pub fn prove(&mut self, tree: &Tree, sources: &Sources) -> Result<String> {
        let sentence = Sentence::of(tree, &mut Vec::new())?;
        let id = self.steps.forms.lower(&sentence, 0)?;
        self.steps.spend(NODE * self.steps.forms.visited() as u64)?;
        self.prepare(id, sources)?;
        let step = self.steps.step(id, sources.automata.arithmetic)?;
        if !step.dfa.accepts_nothing_read() {
            return unsupported("an argument that the export does not know");
        }
        let (name, mut text) = (self.steps.name("c"), String::new());
        sentence.write(&mut text, &mut |symbol| Self::index(&mut self.symbols, symbol));
        self.steps.text += &format!("def {name} : Cond := {text}\n");
        let step = format!("({} : Decided system signature)", step.name);
        Ok(format!("({step}.proves {name} (by with_unfolding_all rfl) (by decide +kernel))"))
    }

    fn theorem(&mut self, proposition: &str, tree: &Tree, sources: &Sources) -> Result<String> {
        let (proof, name) = (self.prove(tree, sources)?, self.steps.name("t"));
        self.steps.text += &format!("theorem {name} : {proposition} :=\n  {proof}\n");
        Ok(name)
    }

    fn ends(&mut self, sources: &Sources) -> Result<String> {
        if let Some(ends) = self.ends.clone().or(sources.cold.map(|_| "play_ends".to_owned())) {
            return Ok(ends);
        }
        let (model, ranks) = (sources.model, sources.model.scope.terms(sources.automata.ranking)?);
        let sentence = always(model.dimension(), |from| {
            let rises = |parts: &[Vec<Tree>]| model.each(parts, &|to| model.falls(&ranks, to, from)).denied();
            model.is_position(from).implies(model.offers(from, &rises).denied())
        });
        self.steps.text += &model.ranks("ranking", &ranks);
        let ends = format!("{}.ends", self.theorem("Descends ranking", &sentence, sources)?);
        self.ranks = ranks;
        Ok(self.ends.insert(ends).clone())
    }

    /// An automaton for a property of positions, and the theorem that it `Equals` that.
    fn equate(&mut self, property: &str, tree: &dyn Fn(&[Tree]) -> Tree, sources: &Sources) -> Result<(usize, String)> {
        let vars: Vec<Var> = (0..sources.model.dimension()).map(|_| Var::fresh()).collect();
        let relation = self.solutions(&tree(&trees(&vars)), &vars, sources)?;
        let index = self.give(relation.into());
        let sentence = always(vars.len(), |p| accepts(index, p).iff(tree(p)));
        Ok((index, self.theorem(&format!("Equals system a{index} {property}"), &sentence, sources)?))
    }

    fn level(&mut self, value: u64, sources: &Sources) -> Result<(usize, String)> {
        if let Some(known) = self.cold.clone().filter(|_| value == 0) {
            return Ok(known);
        }
        let (model, ends) = (sources.model, self.ends(sources)?);
        let given = sources.automata.levels.get(value as usize).filter(|_| model.convention != Convention::Sums);
        let found = match (sources.cold.filter(|_| value == 0), given) {
            (Some(cold), _) => {
                let tree = |p: &[Tree]| model.is_position(p).and(model.at(cold, p));
                let (index, equals) = self.equate("fun p => Position p ∧ Cold p", &tree, sources)?;
                (index, format!("({equals}.congr (cold_level {ends} fun _ h => (solved h).1))"))
            }
            (_, Some(relation)) if !self.steps.knows(Symbol::G) => {
                let index = self.give(relation.clone());
                let sentence = always(model.dimension(), |p| {
                    let lower = (0..value).rev().map(|own| Tree::Call(Symbol::Level(own), p.to_vec()));
                    let lower = if value == 0 { model.last(p) } else { joined(Op::Or, lower.chain([truth(false)])) };
                    let stays = model.offers(p, &|parts| accepts(index, &parts[0]));
                    accepts(index, p).iff(model.is_position(p).and(lower.or(stays).denied()))
                });
                let proposition = format!("Equals system a{index} (Next {value} (a{index}.Holds system))");
                (index, format!("({}.level {ends})", self.theorem(&proposition, &sentence, sources)?))
            }
            _ => {
                let tree =
                    |p: &[Tree]| model.is_position(p).and(Tree::Call(Symbol::G, p.to_vec()).equals(number(value)));
                self.equate(&format!("(Level {value})"), &tree, sources)?
            }
        };
        self.cold = self.cold.take().or((value == 0).then(|| found.clone()));
        Ok(found)
    }

    /// The proof that the automaton is `Right`, by the theorem of Guy and Smith.
    fn periodic(&mut self, index: usize, period: &Period, sources: &Sources) -> Result<String> {
        let (model, shape, ends) = (sources.model, period.shape(), self.ends(sources)?);
        let mut holds =
            |start| Ok::<_, Refusal>(!self.solutions(&shape.shifts(model, start), &[], sources)?.is_empty());
        let (mut low, mut start) = (shape.first, 4 * (shape.first + shape.length) + 256);
        if !holds(start)? {
            return unsupported("a period whose options do not repeat");
        }
        while low < start {
            let middle = low.midpoint(start);
            (low, start) = if holds(middle)? { (low, middle) } else { (middle + 1, start) };
        }
        let mut costs = Vec::new();
        for heap in 0..start + shape.length {
            self.steps.spend(*costs.push_mut(tries(sources.game, &[Int::from(heap)], sources.budget)?))?;
        }
        let (first, length, values) = (shape.first, shape.length, table(&period.values));
        self.steps.text +=
            &format!("def period : Period := {{ first := {first}, length := {length}, table := {values} }}\n");
        let shifts = self.theorem(&format!("period.Shifts {start}"), &shape.shifts(model, start), sources)?;
        let spelt = shape.spelt(&|n, value| gives(index, std::slice::from_ref(n), value));
        let spelt = self.theorem(&format!("period.Spelt system a{index}"), &spelt, sources)?;
        let obeys = in_pieces(&mut self.steps.text, "obeys", "Position k → Obeys period.value k", &costs);
        let top = period.values.iter().fold(first + length, |top, &own| top.max(own));
        let places = sources.automata.arithmetic.numeration.small_places().partition_point(|&place| place <= top);
        self.has_period = true;
        Ok(format!("(period.right {start} {places} {ends} {shifts} {spelt} {obeys})"))
    }

    /// The automaton of `G` on all tuples of naturals, and the proof that it spells that.
    fn values(&mut self, sources: &Sources) -> Result<(usize, String)> {
        let (model, Automata { arithmetic, grundy, period, .. }) = (sources.model, sources.automata);
        let Some(grundy) = grundy else { return unsupported("Grundy values that no automaton gives") };
        let (vars, count) = (grundy.vars(), model.dimension());
        let (value, other) = (count as Track, count as Track + 1);
        let inside =
            Formula::exists(vec![other], Formula::Apply((*grundy).clone(), [&vars[..count], &[other]].concat()));
        let outside = Formula::all([!inside, Formula::equal(Linear::var(value), Linear::default())]);
        let index = self.give(arithmetic.compile_over(&Formula::any([Formula::of(grundy), outside]), vars)?.into());
        let right = match period.filter(|_| model.convention == Convention::Sums && count == 1) {
            Some(period) => self.periodic(index, period, sources)?,
            None => {
                let obeys = |p: &[Tree], u: &Tree| {
                    let leads =
                        model.offers(p, &|parts| total(index, parts, u)).or(model.last(p).and(u.equals(number(0))));
                    let is_smaller = exists(|v| gives(index, p, &v).and(u.below(&v)));
                    u.is_natural().implies(gives(index, p, u).implies(leads.denied()).and(is_smaller.implies(&leads)))
                };
                let sentence = always(count, |p| {
                    model.is_position(p).implies(exists(|v| gives(index, p, &v)).and(forall(|u| obeys(p, &u))))
                });
                let ends = self.ends(sources)?;
                format!("({}.right {ends})", self.theorem(&format!("Solves system a{index}"), &sentence, sources)?)
            }
        };
        let pads = always(count, |p| {
            let naturals = joined(Op::And, p.iter().map(Tree::is_natural).chain([truth(true)]));
            let is_zero = forall(|v| gives(index, p, &v).iff(number(0).equals(&v)));
            naturals.implies(model.is_position(p).denied().implies(is_zero))
        });
        Ok((index, format!("({right}.spells {})", self.theorem(&format!("Pads system a{index}"), &pads, sources)?)))
    }

    /// The automaton of a helper, and the proof that it spells that.
    fn function(&mut self, function: &Function, sources: &Sources) -> Result<(usize, String)> {
        let (name, graph, arity, other) = function.graphs()?;
        let mut give = |text: &str, arity| match (sources.automata.compile)(text, arity) {
            Some(relation) => Ok(self.give(relation)),
            None => unsupported(format!("`{name}` in the numeration `{}`", sources.automata.arithmetic.numeration)),
        };
        let (a, b) = (give(&graph, arity)?, other.map(|text| give(&text, 2)).transpose()?);
        let of = |index: usize| move |tuple: &[&Tree]| accepts(index, &Vec::from_iter(tuple.iter().copied().cloned()));
        let hypotheses = function.hypotheses(&of(a), &of(b.unwrap_or(a)));
        let proofs = hypotheses.iter().map(|own| self.prove(own, sources)).collect::<Result<Vec<_>>>()?;
        let second = b.map_or(String::new(), |b| format!(" (B := a{b})"));
        Ok((a, format!("({} (S := system) (A := a{a}){second} {})", function.lean("spells"), separated(proofs, " "))))
    }

    fn learn(&mut self, symbol: Symbol, sources: &Sources) -> Result<()> {
        let place = Self::index(&mut self.symbols, symbol);
        let spells = |(index, equals): (usize, String)| (index, format!("{equals}.spells"));
        let (index, proof) = match symbol {
            Symbol::Stated => {
                let relation = sources.stated.expect("the statement has an automaton");
                let value = format!(".relation {place} (automaton.spells system {})", relation.vars().len());
                return self.steps.learn(symbol, &value, relation.clone());
            }
            Symbol::Given(index) => (index, format!("(a{index}.spells system {})", self.given[index].vars().len())),
            Symbol::Level(value) => spells(self.level(value, sources)?),
            Symbol::P => {
                let (index, equals) = self.level(0, sources)?;
                spells((index, format!("({equals}.congr (P_level {}))", self.ends(sources)?)))
            }
            Symbol::N => {
                let tree =
                    |p: &[Tree]| sources.model.is_position(p).and(Tree::Call(Symbol::Level(0), p.to_vec()).denied());
                let (index, equals) = self.equate("fun p => Position p ∧ ¬Level 0 p", &tree, sources)?;
                spells((index, format!("({equals}.congr (N_level {}))", self.ends(sources)?)))
            }
            Symbol::G => self.values(sources)?,
            Symbol::Helper(helper, base, modulus) => self.function(&Function::new(helper, base, modulus), sources)?,
        };
        let kind = if symbol.is_operation() { "graph" } else { "relation" };
        self.steps.learn(symbol, &format!(".{kind} {place} {proof}"), self.given[index].clone())
    }
}
