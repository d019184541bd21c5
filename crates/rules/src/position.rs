//! Cutting a row of numbers into positions.

use crate::eval::Evaluator;
use crate::{Budget, Error, Game, Int, Position, Result, arith, limits, show_position};

impl Game {
    /// Cuts numbers into positions; `start` applies if there are exactly as many as it takes.
    pub fn parts(&self, numbers: &[Int], budget: &Budget) -> Result<Vec<Position>> {
        if let Some(negative) = numbers.iter().find(|number| number.is_negative()) {
            return Err(Error::input(format!("a coordinate cannot be negative, as {negative} is")));
        }
        if numbers.iter().any(|number| number.bits() > limits::NUMBER_BITS) {
            return Err(arith::too_large());
        }
        let parts = match &self.start {
            _ if self.list.is_some() && numbers.len() < self.dimension() => return Err(self.wrong_count(numbers.len())),
            _ if self.list.is_some() => vec![self.canonical(numbers)],
            Some((count, tuple)) if *count == numbers.len() => {
                let mut evaluator =
                    Evaluator::new(&[vec![Int::ZERO; self.dimension()], numbers.to_vec()].concat(), budget);
                let opening = tuple.iter().map(|term| evaluator.number(term)).collect::<Result<_>>();
                vec![opening.map_err(|error| error.context("in `start`"))?]
            }
            _ if self.endings.players.is_some() && numbers.len() + 1 == self.dimension() => {
                vec![[numbers, &[Int::ZERO]].concat()]
            }
            _ if numbers.is_empty() || !numbers.len().is_multiple_of(self.dimension()) => {
                return Err(self.wrong_count(numbers.len()));
            }
            _ => numbers.chunks(self.dimension()).map(<[Int]>::to_vec).collect(),
        };
        if parts.len() > 1 {
            self.require_sums()?;
        }
        for (index, part) in parts.iter().enumerate() {
            if index % 1024 == 1023 {
                budget.check()?;
            }
            if !self.is_position(part, budget)? {
                let why =
                    if part.iter().any(Int::is_negative) { "a coordinate is negative" } else { "it fails `where`" };
                return Err(Error::input(format!(
                    "{} is not a position of {}: {why}",
                    crate::clipped(&show_position(part)),
                    self.name
                )));
            }
        }
        Ok(parts)
    }

    pub(crate) fn wrong_count(&self, given: usize) -> Error {
        let plural = if given == 1 { " was" } else { "s were" };
        if let Some(list) = &self.list {
            let (name, fixed) = (&self.name, self.coordinates.join(", "));
            return Error::input(format!(
                "a position of {name} is ({fixed}, {}...), but {given} number{plural} given",
                list.name
            ));
        }
        let message = format!(
            "a position of {} is ({}), but {given} number{plural} given",
            self.name,
            self.coordinates.join(", ")
        );
        if !self.endings.is_plain() {
            return Error::input(message);
        }
        Error::input(message).help(format!("give {}, or a multiple of that for a sum of games", self.dimension()))
    }
}
