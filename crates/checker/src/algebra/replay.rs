//! Following a refutation. Each line adds a fact that follows from those of its case, or splits or closes the case.

use std::collections::HashMap;

use grundy_rules::{Budget, Error, Result};

use super::poly::Poly;
use super::sentence::{Sentence, Tree};
use super::truth::Case;
use crate::reject::ensure;

struct Replay<'a> {
    case: Case<'a>,
    /// The dividend and divisor of each variable after those of the sentence.
    lets: Vec<(Poly, Poly)>,
    /// The second sides of the open splits, with the numbers of facts and instances that they start from.
    waiting: Vec<(Poly, usize, usize)>,
    size: u128,
}

/// Fails unless the lines show that no integers satisfy the tree.
pub fn refute(sentence: &Sentence, tree: &Tree, lines: &[&str], budget: &Budget) -> Result<()> {
    let case = Case { facts: Vec::new(), instances: Vec::new(), quotients: HashMap::new(), budget };
    let (mut replay, mut is_done) = (Replay { case, lets: Vec::new(), waiting: Vec::new(), size: 0 }, false);
    for (index, line) in lines.iter().enumerate() {
        ensure(!is_done, "a line follows the last case")?;
        let step = replay.step(sentence, tree, line);
        budget.spend(1000 + 30 * line.len() as u64)?;
        is_done = step.map_err(|error| error.context(&format!("(step {})", index + 1)))?;
    }
    ensure(is_done, "a case is left open")
}

impl Replay<'_> {
    fn learn(&mut self, poly: &Poly) -> Result<()> {
        self.size += poly.size() as u128;
        self.case.facts.push(poly.normal());
        Ok(self.case.budget.fits(200 * self.size)?)
    }

    fn fact(&self, place: &Poly) -> Result<Poly> {
        let fact =
            index(place).and_then(|place| self.case.facts.get(place)).ok_or(Error::input("there is no such fact"))?;
        Ok(fact.0.plus(&Poly::number(fact.1.clone())))
    }

    /// Whether that closed the last case.
    fn step(&mut self, sentence: &Sentence, tree: &Tree, line: &str) -> Result<bool> {
        let ((word, rest), count) = (line.split_once(' ').unwrap_or((line, "")), sentence.variables + self.lets.len());
        let polys = rest
            .split(", ")
            .filter(|_| !rest.is_empty())
            .map(|text| Poly::read(text, count))
            .collect::<Result<Vec<_>>>()?;
        let budget = self.case.budget;
        match (word, &polys[..]) {
            // The new variable is the floor where the divisor is positive, and anything elsewhere.
            ("let", [over, under]) => {
                self.case.quotients.insert((over.clone(), under.clone()), count);
                self.lets.push((over.clone(), under.clone()));
            }
            ("above" | "below", [place]) => {
                let own = index(place)
                    .filter(|&own| own >= sentence.variables && own < count)
                    .ok_or(Error::input("there is no such quotient"))?;
                let (over, under) = &self.lets[own - sentence.variables];
                ensure(self.case.shows(&under.less_one()), "the divisor is not known to be positive")?;
                let remainder = over.minus(&under.times(&Poly::variable(own), budget)?);
                self.learn(&if word == "above" { remainder } else { under.minus(&remainder).less_one() })?;
            }
            ("add", terms) if terms.len() % 2 == 0 => {
                let mut sum = Poly::default();
                for pair in terms.chunks(2) {
                    let (fact, times) = (self.fact(&pair[0])?, &pair[1]);
                    let is_zero = || self.case.shows(&Poly::default().minus(&fact));
                    ensure(self.case.shows(times) || is_zero(), "a multiplier is not known to be at least 0")?;
                    sum = sum.plus(&fact.times(times, budget)?);
                }
                self.learn(&sum)?;
            }
            // If `0 <= fact < by * (result + 1)` and `by >= 0`, then `result + 1` is positive.
            ("round", [place, by, result]) => {
                let above = by.times(&result.plus(&Poly::number(1)), budget)?.minus(&self.fact(place)?);
                ensure(
                    self.case.shows(by) && self.case.shows(&above.less_one()),
                    "the rounding is not known to be right",
                )?;
                self.learn(result)?;
            }
            ("split", [poly]) => {
                self.waiting.push((poly.opposite(), self.case.facts.len(), self.case.instances.len()));
                self.learn(poly)?;
            }
            ("try", [block, values @ ..]) => {
                let fits =
                    |block: &usize| sentence.blocks.get(*block).is_some_and(|(slots, _)| slots.len() == values.len());
                self.case
                    .instances
                    .push((index(block).filter(fits).ok_or(Error::input("there is no such block"))?, values.to_vec()));
            }
            ("false", []) => {
                let is_absurd = self
                    .case
                    .facts
                    .last()
                    .is_some_and(|(sum, constant)| *sum == Poly::default() && constant.is_negative());
                ensure(
                    is_absurd || self.case.refutes(sentence, tree, (&[], &[])),
                    "the case is not evidently impossible",
                )?;
                let Some((poly, facts, instances)) = self.waiting.pop() else { return Ok(true) };
                self.size -=
                    self.case.facts.drain(facts..).map(|(sum, _)| sum.size() as u128).sum::<u128>().min(self.size);
                self.case.instances.truncate(instances);
                self.learn(&poly)?;
            }
            _ => return Err(Error::input("the step is unknown")),
        }
        Ok(false)
    }
}

fn index(poly: &Poly) -> Option<usize> {
    poly.constant()?.to_u64()?.try_into().ok()
}
