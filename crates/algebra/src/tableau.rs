//! The case analysis. A case with a model is split on the first comparison that the sentence makes there, and is given
//! an instance of a quantifier if the sentence holds there. A case without one is refuted by arithmetic.

use grundy_rules::ir::Term;
use grundy_rules::portable;
use grundy_rules::{Budget, Int};

use crate::evaluate::{Evaluation, Instance, Judge, Stop};
use crate::omega::{Answer, Omega};
use crate::poly::{Poly, Var};
use crate::proof::{Fact, Label, Proof};
use crate::sentence::Sentence;
use crate::variables::{Point, Variables};
use crate::witness::generalise;

/// A case with more assumptions, or more instances, is seldom the last of its kind.
const MOST_ASSUMPTIONS: usize = 400;
const MOST_INSTANCES: usize = 24;
/// A witness is chosen from so many, by how many of so many points near the model it serves.
const PROJECTIONS: usize = 10;
const NEIGHBOURS: usize = 40;
/// The models that are tried on a case before it is solved.
const KEPT_MODELS: usize = 64;

/// Whether a sentence has a solution.
#[derive(Debug)]
pub enum Decision {
    /// None, by this refutation.
    Impossible(String),
    /// The values of its variables in one.
    Solution(Vec<Int>),
    /// Some case was neither refuted nor solved.
    Unknown,
}

/// Decides the sentence.
pub fn decide(sentence: &Sentence, budget: &Budget) -> Result<Decision, Stop> {
    let mut tableau = Tableau::new(sentence, budget);
    Ok(match tableau.case(None)? {
        Answer::Refuted(proof) => Decision::Impossible(proof.text(&tableau.variables, sentence.variables)),
        Answer::Model(point) => Decision::Solution((0..sentence.variables).map(|var| value(&point, var)).collect()),
        Answer::Unknown => Decision::Unknown,
    })
}

fn value(point: &Point, var: usize) -> Int {
    point.get(&(var as Var)).cloned().unwrap_or_default()
}

struct Tableau<'a> {
    sentence: &'a Sentence,
    budget: &'a Budget,
    variables: Variables,
    labels: Label,
    assumptions: Vec<(Poly, Label)>,
    instances: Vec<Instance>,
    models: Vec<Point>,
    /// The instances of other cases, by block.
    witnesses: Vec<(usize, Vec<Poly>)>,
    rng: fastrand::Rng,
}

/// What a block turns out to be at a point.
enum Block {
    Holds,
    FailsFor(Vec<Int>),
    Unknown,
}

impl<'a> Tableau<'a> {
    fn new(sentence: &'a Sentence, budget: &'a Budget) -> Self {
        let (mut variables, (assumptions, instances, models, witnesses)) = (Variables::default(), Default::default());
        (0..sentence.variables).for_each(|var| _ = variables.free(var < sentence.params));
        Tableau {
            sentence,
            budget,
            variables,
            labels: 0,
            assumptions,
            instances,
            models,
            witnesses,
            rng: fastrand::Rng::with_seed(1),
        }
    }

    fn assumption(&self, poly: &Poly) -> Option<&(Poly, Label)> {
        self.assumptions.iter().find(|(own, _)| own.implies(poly))
    }

    fn admits(&self, point: &Point) -> bool {
        self.assumptions.iter().rev().all(|(poly, _)| !self.variables.value(point, poly).is_negative())
    }

    /// `model`, if given, meets the assumptions.
    fn case(&mut self, model: Option<Point>) -> Result<Answer, Stop> {
        self.budget.spend(20_000 * (1 + self.instances.len() as u64))?;
        let mut evaluation =
            Evaluation::new(&mut self.variables, Judge::Assumptions(&self.assumptions), &self.instances);
        let truth = evaluation.cond(&self.sentence.cond);
        let Evaluation { reasons, used, quotients, doubt, is_nonlinear, .. } = evaluation;
        if is_nonlinear {
            return Err(Stop::Unsupported("a product or quotient of two variables that are no params"));
        }
        if truth == Some(false) {
            let assumed = reasons.iter().filter_map(|poly| self.assumption(poly)).map(|(_, label)| *label);
            return Ok(Answer::Refuted(Proof::evaluation(assumed.chain(used).collect(), quotients)));
        }
        if self.assumptions.len() > MOST_ASSUMPTIONS || self.instances.len() > MOST_INSTANCES {
            return Ok(Answer::Unknown);
        }
        let model = match model.map_or_else(|| self.solve(), |model| Ok(Answer::Model(model)))? {
            Answer::Model(model) => model,
            Answer::Unknown if let Some(doubt) = doubt => return self.split(doubt, None),
            other => return Ok(other),
        };
        let mut evaluation = Evaluation::new(&mut self.variables, Judge::Model(&model), &self.instances);
        let truth = evaluation.cond(&self.sentence.cond);
        let Evaluation { reasons, trusted, .. } = evaluation;
        match reasons.into_iter().find(|poly| self.assumption(poly).is_none()) {
            Some(poly) => self.split(poly, Some(model)),
            None if truth == Some(true) => {
                let blocks =
                    self.sentence.blocks.iter().enumerate().filter(|(_, (slots, _))| trusted.contains(&slots[0]));
                self.instantiate(&blocks.map(|(block, _)| block).collect::<Vec<_>>(), model)
            }
            // The sentence divides by 0 there.
            None => Ok(Answer::Unknown),
        }
    }

    /// A model of the assumptions, or their refutation.
    fn solve(&mut self) -> Result<Answer, Stop> {
        if let Some(model) = self.models.iter().rfind(|model| self.admits(model)) {
            return Ok(Answer::Model(model.clone()));
        }
        // Most assumptions of a deep case have no part in its refutation, so each joins only when a model breaks it.
        let is_first = |(poly, label): &&(Poly, Label)| {
            *label == self.assumptions[self.assumptions.len() - 1].1
                || poly.terms().len() == 1
                || self.variables.is_fixed(poly)
        };
        let mut chosen: Vec<(Poly, Label)> = self.assumptions.iter().filter(is_first).cloned().collect();
        loop {
            let rows = self.rows(&chosen);
            let mut model = match Omega::solve(&rows, &mut self.variables, &mut self.labels, self.budget)? {
                Answer::Model(model) => model,
                other => return Ok(other),
            };
            model.retain(|&var, _| (var as usize) < self.sentence.variables);
            let known = self.variables.closure(chosen.iter().flat_map(|(poly, _)| poly.vars()));
            let news = |(poly, _): &&(Poly, Label)| {
                self.variables.closure(poly.vars()).iter().filter(|var| !known.contains(var)).count()
            };
            match self
                .assumptions
                .iter()
                .filter(|(poly, _)| self.variables.value(&model, poly).is_negative())
                .min_by_key(news)
            {
                Some(broken) if chosen.contains(broken) => return Ok(Answer::Unknown),
                Some(broken) => chosen.push(broken.clone()),
                None => {
                    self.models.drain(..self.models.len().saturating_sub(KEPT_MODELS));
                    return Ok(Answer::Model(self.models.push_mut(model).clone()));
                }
            }
        }
    }

    /// These assumptions, and what is known of the quotients in them.
    fn rows(&self, chosen: &[(Poly, Label)]) -> Vec<Fact> {
        let fact = |(poly, label): &(Poly, Label)| Fact::assumed(poly.clone(), *label);
        let mut rows: Vec<Fact> = chosen.iter().map(fact).collect();
        for var in self.variables.closure(chosen.iter().flat_map(|(poly, _)| poly.vars())) {
            let Some(operands) = self.variables.operands(var) else { continue };
            let is_positive = self.assumption(&operands.1.plus(-1).tightened()).map(fact);
            if is_positive.is_some() || operands.1.offset() > Int::ZERO && operands.1.degree() == 0 {
                rows.extend(Fact::remainders(var, operands, is_positive.as_slice()));
            }
        }
        rows
    }

    /// The side on which `poly` is at least 0 comes first, with its model. If its refutation does not use that, it serves
    /// the other side too.
    fn split(&mut self, poly: Poly, model: Option<Point>) -> Result<Answer, Stop> {
        self.labels += 1;
        let label = self.labels;
        let mut side = |poly: Poly, model| {
            self.assumptions.push((poly, label));
            let answer = self.case(model);
            self.assumptions.pop();
            answer
        };
        Ok(match side(poly.clone(), model)? {
            Answer::Refuted(first) if first.needs(label) => match side(poly.denied(), None)? {
                Answer::Refuted(second) => Answer::Refuted(Proof::split(poly, label, [first, second])),
                other => other,
            },
            other => other,
        })
    }

    /// The model satisfies the sentence if these blocks hold there. Otherwise one gets an instance that fails there.
    fn instantiate(&mut self, trusted: &[usize], model: Point) -> Result<Answer, Stop> {
        for &block in trusted {
            let terms = match self.block(block, &model)? {
                Block::Holds => continue,
                Block::FailsFor(_) => self.witness(trusted, &model)?,
                Block::Unknown => None,
            };
            let Some((block, terms, model)) = terms else { return Ok(Answer::Unknown) };
            self.labels += 1;
            let label = self.labels;
            self.instances.push((self.sentence.blocks[block].0[0], terms.clone(), label));
            let answer = self.case(Some(model));
            self.instances.pop();
            return Ok(match answer? {
                Answer::Refuted(proof) => Answer::Refuted(Proof::instance(block, terms, label, proof)),
                other => other,
            });
        }
        Ok(Answer::Model(model))
    }

    fn block(&self, block: usize, point: &Point) -> Result<Block, Stop> {
        let exception = self.sentence.exception(block, &|var| Term::Const(value(point, var)));
        Ok(match Tableau::new(&exception, self.budget).case(None)? {
            Answer::Refuted(_) => Block::Holds,
            Answer::Model(found) => Block::FailsFor((0..exception.variables).map(|var| value(&found, var)).collect()),
            Answer::Unknown => Block::Unknown,
        })
    }

    /// Why the block's body fails at the point for these terms, if it does.
    fn failure(&mut self, block: usize, terms: &[Poly], point: &Point) -> Option<Vec<Poly>> {
        let (slots, body) = &self.sentence.blocks[block];
        let mut evaluation = Evaluation::new(&mut self.variables, Judge::Model(point), &[]);
        (evaluation.body(slots, terms, body) == Some(false)).then_some(evaluation.reasons)
    }

    /// One of the blocks, with the terms for which it fails at the most points near the model, and one such point.
    fn witness(&mut self, blocks: &[usize], model: &Point) -> Result<Option<(usize, Vec<Poly>, Point)>, Stop> {
        let (neighbours, mut candidates) = (self.neighbours(model)?, self.witnesses.clone());
        candidates.retain(|(block, _)| blocks.contains(block));
        for anchor in neighbours.iter().step_by(NEIGHBOURS / 3) {
            for &block in blocks {
                let Block::FailsFor(values) = self.block(block, anchor)? else { continue };
                let sought: Vec<Var> = values.iter().map(|_| self.variables.free(false)).collect();
                let point: Point = anchor.clone().into_iter().chain(sought.iter().copied().zip(values)).collect();
                let bare: Vec<Poly> = sought.iter().map(|&var| Poly::var(var)).collect();
                let rows = self.failure(block, &bare, &point).unwrap_or_default();
                for _ in 0..PROJECTIONS {
                    self.budget.spend(100_000)?;
                    let found = generalise(&mut self.variables, &rows, &point, &sought, &mut self.rng)
                        .map(|terms| (block, terms));
                    candidates.extend(
                        found.filter(|own| !candidates.contains(own) && self.failure(block, &own.1, anchor).is_some()),
                    );
                }
            }
        }
        let mut best = None::<(usize, usize, &Point)>;
        for (place, (block, terms)) in candidates.iter().enumerate() {
            self.budget.spend(20_000 * neighbours.len() as u64)?;
            let served: Vec<&Point> =
                neighbours.iter().filter(|point| self.failure(*block, terms, point).is_some()).collect();
            let vars = self.variables.closure(terms.iter().flat_map(Poly::vars));
            let parts = vars.iter().filter_map(|&var| self.variables.operands(var)).map(|(over, _)| 3 * over.degree());
            let score =
                (4 * served.len() + 400).saturating_sub(parts.chain(terms.iter().map(|term| term.terms().len())).sum());
            best = served
                .last()
                .map(|point| (score, place, *point))
                .filter(|_| best.is_none_or(|(most, ..)| score > most))
                .or(best);
        }
        let Some((_, place, point)) = best else { return Ok(None) };
        let (block, terms) = candidates.swap_remove(place);
        self.witnesses.extend(Some((block, terms.clone())).filter(|own| !self.witnesses.contains(own)));
        Ok(Some((block, terms, point.clone())))
    }

    /// The model, and more points of the case that no instance serves yet, by a random walk that tends outwards.
    fn neighbours(&mut self, model: &Point) -> Result<Vec<Point>, Stop> {
        let mut all = vec![model.clone()];
        for _ in 0..40 * NEIGHBOURS {
            let (mut next, reach) =
                (all[portable::index(&mut self.rng, all.len() / 2..all.len())].clone(), 1 << self.rng.u8(..10));
            let (shared, scale) = (self.rng.i64(-reach..=reach), [1, 1, 1, 1, 2, 3, 7][self.rng.u64(..7) as usize]);
            for var in 0..self.sentence.variables {
                let step = [0, 0, 0, shared, shared, self.rng.i64(-reach..=reach)][self.rng.u64(..6) as usize];
                let (scale, step) = if var < self.sentence.params { (1, step.clamp(-2, 4)) } else { (scale, step) };
                next.insert(var as Var, value(&next, var) * scale.into() + step.into());
            }
            self.budget.spend(3000)?;
            if !all.contains(&next) && self.admits(&next) {
                let truth = Evaluation::new(&mut self.variables, Judge::Model(&next), &self.instances)
                    .cond(&self.sentence.cond);
                all.extend((truth == Some(true)).then_some(next));
            }
            if all.len() == NEIGHBOURS {
                break;
            }
        }
        Ok(all)
    }
}
