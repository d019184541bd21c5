//! Facts with their derivations, refutations, and their text; `docs/certificates.md` describes it.

use std::collections::BTreeSet;
use std::rc::Rc;

use grundy_rules::Int;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::poly::{Poly, Var};
use crate::variables::Variables;

/// Names an assumption: a side of a split, or an instance of a quantifier.
pub type Label = usize;

/// That a tightened polynomial is at least 0.
#[derive(Clone)]
pub struct Fact(Rc<Derivation>);

struct Derivation {
    poly: Poly,
    rule: Rule,
    /// The facts that make the rule's side conditions evident.
    sides: Vec<Fact>,
}

enum Rule {
    Assumed(Label),
    /// The remainder of this quotient is at least 0, or with `true` below the divisor.
    Remainder(Var, bool),
    /// Each multiplier is at least 0, or its fact is an equation.
    Sum(Vec<(Poly, Fact)>),
    /// The fact is below `by * (result + 1)`, and `by` is at least 0.
    Round {
        fact: Fact,
        by: Poly,
        result: Poly,
    },
}

impl std::ops::Deref for Fact {
    type Target = Poly;
    fn deref(&self) -> &Poly {
        &self.0.poly
    }
}

impl Fact {
    fn new(poly: Poly, rule: Rule, sides: Vec<Fact>) -> Fact {
        Fact(Rc::new(Derivation { poly: poly.tightened(), rule, sides }))
    }

    pub fn assumed(poly: Poly, label: Label) -> Fact {
        Fact::new(poly, Rule::Assumed(label), Vec::new())
    }

    /// The two bounds on a quotient's remainder. `sides` show that the divisor is positive.
    pub fn remainders(var: Var, (over, under): &(Poly, Poly), sides: &[Fact]) -> [Fact; 2] {
        let remainder = over - &(under * &Poly::var(var));
        let room = (under - &remainder).plus(-1);
        [(remainder, false), (room, true)]
            .map(|(poly, upper)| Fact::new(poly, Rule::Remainder(var, upper), sides.to_vec()))
    }

    pub fn sum(terms: Vec<(Poly, Fact)>, sides: Vec<Fact>) -> Fact {
        let poly = terms.iter().fold(Poly::default(), |sum, (times, fact)| &sum + &(times * fact));
        Fact::new(poly, Rule::Sum(terms), sides)
    }

    /// Whether it is this very derivation.
    pub fn is(&self, other: &Fact) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn plus_fact(&self, other: &Fact) -> Fact {
        Fact::sum(vec![(Poly::number(1), self.clone()), (Poly::number(1), other.clone())], Vec::new())
    }

    pub fn rounded(&self, by: Poly, result: Poly, sides: Vec<Fact>) -> Fact {
        Fact::new(result.clone(), Rule::Round { fact: self.clone(), by, result }, sides)
    }

    fn premises(&self) -> Vec<&Fact> {
        let own: Vec<&Fact> = match &self.0.rule {
            Rule::Sum(terms) => terms.iter().map(|(_, fact)| fact).collect(),
            Rule::Round { fact, .. } => vec![fact],
            _ => Vec::new(),
        };
        own.into_iter().chain(&self.0.sides).collect()
    }

    /// Its derivation, with each fact after those that it rests on.
    fn steps<'f>(&'f self, seen: &mut FxHashSet<*const Derivation>, all: &mut Vec<&'f Fact>) {
        if seen.insert(Rc::as_ptr(&self.0)) {
            self.premises().into_iter().for_each(|fact| fact.steps(seen, all));
            all.push(self);
        }
    }
}

/// That a case is impossible.
pub struct Proof {
    step: Step,
    /// The assumptions that it uses.
    needs: BTreeSet<Label>,
}

enum Step {
    Contradiction(Fact),
    /// The sentence is false, by an evaluation that meets these quotients.
    False(Vec<Var>),
    Split(Poly, Label, Box<[Proof; 2]>),
    Instance(usize, Vec<Poly>, Box<Proof>),
}

impl Proof {
    /// From a fact that is a negative number.
    pub fn contradiction(fact: Fact) -> Proof {
        let mut steps = Vec::new();
        fact.steps(&mut FxHashSet::default(), &mut steps);
        let label = |fact: &&Fact| if let Rule::Assumed(label) = fact.0.rule { Some(label) } else { None };
        Proof { needs: steps.iter().filter_map(label).collect(), step: Step::Contradiction(fact) }
    }

    pub fn evaluation(needs: BTreeSet<Label>, quotients: Vec<Var>) -> Proof {
        Proof { step: Step::False(quotients), needs }
    }

    pub fn needs(&self, label: Label) -> bool {
        self.needs.contains(&label)
    }

    /// From the refutations of `poly >= 0` and of its denial.
    pub fn split(poly: Poly, label: Label, sides: [Proof; 2]) -> Proof {
        if !sides[1].needs(label) {
            let [_, alone] = sides;
            return alone;
        }
        let needs = sides[0].needs.union(&sides[1].needs).copied().filter(|&own| own != label).collect();
        Proof { step: Step::Split(poly, label, Box::new(sides)), needs }
    }

    /// From a refutation with the quantifier block instantiated by these terms.
    pub fn instance(block: usize, terms: Vec<Poly>, label: Label, mut then: Proof) -> Proof {
        if !then.needs.remove(&label) {
            return then;
        }
        Proof { needs: then.needs.clone(), step: Step::Instance(block, terms, Box::new(then)) }
    }

    /// The lines of a certificate. The first `free` variables are the sentence's.
    pub fn text(&self, variables: &Variables, free: usize) -> String {
        // The first pass only finds out which variables occur.
        let mut writer = Writer::default();
        writer.proof(self, 0);
        let used = variables.closure(writer.names.into_keys().chain(0..free as Var));
        let mut writer = Writer { names: used.iter().copied().zip(0..).collect(), ..Writer::default() };
        for (over, under) in used.iter().filter_map(|&var| variables.operands(var)) {
            writer.line("let", [over, under]);
        }
        writer.proof(self, 0);
        writer.text
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    names: FxHashMap<Var, usize>,
    /// Where each assumption stands among the facts of its case.
    places: FxHashMap<Label, usize>,
}

impl Writer {
    fn name(&mut self, var: Var) -> usize {
        *self.names.entry(var).or_default()
    }

    fn line<'p>(&mut self, word: &str, polys: impl IntoIterator<Item = &'p Poly>) {
        let mut texts = Vec::new();
        for poly in polys {
            let term = |(monomial, factor): &(crate::poly::Monomial, Int)| {
                monomial.iter().fold(factor.to_string(), |term, &var| format!("{term}x{}", self.name(var)))
            };
            let terms: Vec<String> = poly.terms().iter().rev().map(term).collect();
            texts.push(if terms.is_empty() { "0".to_owned() } else { terms.join(" ") });
        }
        self.text += format!("{word} {}", texts.join(", ")).trim_end();
        self.text += "\n";
    }

    /// `known` facts stand before it.
    fn proof(&mut self, proof: &Proof, known: usize) {
        match &proof.step {
            Step::Split(poly, label, sides) => {
                self.line("split", [poly]);
                self.places.insert(*label, known);
                return sides.iter().for_each(|side| self.proof(side, known + 1));
            }
            Step::Instance(block, terms, then) => {
                self.line("try", [&Poly::number(*block)].into_iter().chain(terms));
                return self.proof(then, known);
            }
            Step::False(quotients) => quotients.iter().for_each(|&var| _ = self.name(var)),
            Step::Contradiction(fact) => self.derivation(fact, known),
        }
        self.line("false", []);
    }

    fn derivation(&mut self, last: &Fact, mut known: usize) {
        let (mut steps, mut places) = (Vec::new(), FxHashMap::<&Poly, usize>::default());
        last.steps(&mut FxHashSet::default(), &mut steps);
        for fact in steps {
            let place = |fact: &Fact| Poly::number(places[&fact.0.poly]);
            match &fact.0.rule {
                _ if places.contains_key(&fact.0.poly) => continue,
                Rule::Assumed(label) => {
                    places.insert(fact, self.places[label]);
                    continue;
                }
                Rule::Remainder(var, upper) => {
                    let name = Poly::number(self.name(*var));
                    self.line(if *upper { "below" } else { "above" }, [&name]);
                }
                Rule::Sum(terms) => {
                    let operands: Vec<Poly> =
                        terms.iter().flat_map(|(times, own)| [place(own), times.clone()]).collect();
                    self.line("add", &operands);
                }
                Rule::Round { fact, by, result } => self.line("round", [&place(fact), by, result]),
            }
            places.insert(fact, known);
            known += 1;
        }
    }
}
