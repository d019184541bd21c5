//! `quotient`: the misère quotient of a one-heap game.

use std::sync::Arc;

use grundy_heaps::quotient::{Element, Word};
use grundy_rules::{Budget, Error, Int, Limit, Result};

use crate::table::HeapQuotients;
use crate::{Game, Verdict};

/// What [`Game::quotient`] found. Elements are written as products of generators, such as `ab^2`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Quotient {
    /// `Proved` if it is the quotient that was asked for; `Unknown` if it is a partial one that stops short of that.
    pub verdict: Verdict,
    /// How many elements it has.
    pub order: usize,
    /// The generators, each with the first heap that it stands for.
    pub generators: Vec<(String, u64)>,
    /// The relations that define it, as in `b^3 = b`.
    pub relations: Vec<String>,
    /// The elements of the sums that the player to move loses.
    pub p_portion: Vec<String>,
    /// The pretending function: the element of each heap from 0, as far as it was computed.
    pub heaps: Vec<String>,
    /// The preperiod and the period of that function, if they are proved. Then the quotient is that of all heaps.
    pub period: Option<(u64, u64)>,
    /// Unless proved: what stood in the way.
    pub limit: Option<Limit>,
    pub(crate) game: Arc<grundy_rules::Game>,
    pub(crate) found: grundy_heaps::quotient::Quotient,
}

/// `1`, or as in `ab^2`. After `z` comes `a'`.
fn spelt(word: &Word) -> String {
    let power = |run: &[usize]| {
        let exponent = if run.len() > 1 { format!("^{}", run.len()) } else { String::new() };
        format!("{}{}{exponent}", char::from(b'a' + (run[0] % 26) as u8), "'".repeat(run[0] / 26))
    };
    if word.is_empty() { "1".to_owned() } else { word.chunk_by(|a, b| a == b).map(power).collect() }
}

impl Game {
    /// The misère quotient of the heaps up to `to`, or of all heaps if their elements are proved to repeat. The game's own
    /// play convention makes no difference. Running out of budget is no error: the answer is the last partial quotient.
    pub fn quotient(&self, to: Option<u64>, budget: &Budget) -> Result<Quotient> {
        let mut quotients = HeapQuotients::new(&self.shared(), 0, budget)?;
        let limit = match quotients.extend(to.map(Int::from).as_ref(), budget) {
            Err(Error::Limit(limit)) if limit != Limit::Cancelled && !quotients.quotient().heaps.is_empty() => {
                Some(limit)
            }
            other => other.map(|()| None)?,
        };
        let (found, monoid) = (quotients.quotient(), &quotients.quotient().monoid);
        let name = |&element: &Element| spelt(&monoid.words[element as usize]);
        let first = |generator: &Element| found.heaps.iter().position(|own| own == generator).unwrap_or(0) as u64;
        Ok(Quotient {
            verdict: if limit.is_none() { Verdict::Proved } else { Verdict::Unknown },
            order: monoid.order(),
            generators: monoid.products[0].iter().map(|generator| (name(generator), first(generator))).collect(),
            relations: monoid
                .relations()
                .iter()
                .map(|(word, element)| format!("{} = {}", spelt(word), name(element)))
                .collect(),
            p_portion: monoid.words.iter().zip(&monoid.is_lost).filter(|own| *own.1).map(|own| spelt(own.0)).collect(),
            heaps: found.heaps.iter().map(name).collect(),
            period: found.period,
            limit,
            game: self.shared(),
            found: found.clone(),
        })
    }
}
