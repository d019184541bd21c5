//! Misère quotients (Plambeck and Siegel, *Misère quotients for impartial games*, 2008), one heap after another.
//!
//! Two sums are the same element if no third sum tells their outcomes apart. So the elements are the different sets of
//! sums that make a lost one together with them, which `diagram` finds.

mod diagram;
mod monoid;

use grundy_rules::take_break::TakeBreak;
use grundy_rules::{Budget, Error, Int, Result};
use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::FxBuildHasher;

use diagram::{Diagram, Node};
pub use monoid::{Element, Monoid, Word};

/// The misère quotient of the heaps so far, or with a period of all heaps.
#[derive(Clone, Debug)]
pub struct Quotient {
    /// The elements, their products and the P-portion.
    pub monoid: Monoid,
    /// The pretending function: the element of each heap from 0.
    pub heaps: Vec<Element>,
    /// The preperiod and the period of that function, once they are proved.
    pub period: Option<(u64, u64)>,
}

impl Quotient {
    /// The element of a heap, if the quotient covers it.
    pub fn of_heap(&self, heap: &Int) -> Option<Element> {
        let known = heap.to_u64().and_then(|heap| self.heaps.get(usize::try_from(heap).ok()?));
        known.copied().or_else(|| {
            let (preperiod, period) = self.period?;
            let (_, phase) = (heap - &preperiod.into()).div_mod(&period.into())?;
            Some(self.heaps[(preperiod + phase.to_u64()?) as usize])
        })
    }

    /// Likewise of a sum, times an element.
    pub fn of_sum<'a>(&self, times: Element, heaps: impl IntoIterator<Item = &'a Int>) -> Option<Element> {
        heaps.into_iter().try_fold(times, |product, heap| Some(self.monoid.times(product, self.of_heap(heap)?)))
    }

    /// The period, if Theorem 1 of `docs/periods.md` applies. A heap and the one a period later then have the same
    /// element and options of the same elements, so no later heap changes the quotient.
    fn proved_period(&self, rules: &TakeBreak) -> Option<(u64, u64)> {
        let (families, known) = (&rules.families, self.heaps.len() as u64);
        let parts = families.iter().map(|own| if own.unequal { 3 } else { own.parts as u64 }).fold(1, u64::max);
        let take = families.iter().map(|own| own.last.unwrap_or(own.first)).max().unwrap_or(0);
        let steps = || families.iter().filter(|own| own.last.is_none()).map(|own| own.step);
        (1..known).find_map(|period| {
            let differs = |&heap: &u64| self.heaps[heap as usize] != self.heaps[(heap + period) as usize];
            let preperiod = (0..known - period).rfind(differs).map_or(0, |heap| heap + 1);
            let long = steps().fold(period, |long, step| long.lcm(&step.min(known)).min(known));
            let needed = (parts * (preperiod.max(1) + long) + steps().next().map_or(0, |_| long)).saturating_add(take);
            (needed <= known && families.iter().all(|own| own.from.saturating_add(long) <= known))
                .then_some((preperiod, period))
        })
    }
}

/// A quotient that grows.
pub struct Quotients {
    diagram: Diagram,
    /// The level of each heap; 0 for one without moves.
    levels: Vec<usize>,
    rules: Option<TakeBreak>,
    quotient: Quotient,
}

impl Quotients {
    /// The most heaps. Memory grows as their square.
    pub const HEAPS: usize = 2048;

    /// With the `rules`, a period may be proved.
    pub fn new(rules: Option<TakeBreak>) -> Quotients {
        let monoid = Monoid { products: vec![Vec::new()], words: vec![Word::new()], is_lost: vec![false] };
        let quotient = Quotient { monoid, heaps: Vec::new(), period: None };
        Quotients { diagram: Diagram::new(), levels: Vec::new(), rules, quotient }
    }

    /// That of the heaps so far.
    pub fn quotient(&self) -> &Quotient {
        &self.quotient
    }

    /// Adds the next heap. Each of its moves leaves some smaller heaps. After a limit, the call may be made again.
    pub fn push(&mut self, moves: &[Vec<usize>], budget: &Budget) -> Result<()> {
        if self.levels.len() == self.quotient.heaps.len() {
            if self.levels.len() >= Quotients::HEAPS {
                return Err(Error::reach(format!("a quotient has at most {} heaps", Quotients::HEAPS)));
            }
            let levels =
                |parts: &Vec<usize>| parts.iter().map(|&part| self.levels[part]).filter(|&own| own > 0).collect();
            if !moves.is_empty() {
                self.diagram.push(moves.iter().map(levels).collect());
            }
            self.levels.push(if moves.is_empty() { 0 } else { self.diagram.top() });
        }
        let lost = self.diagram.lost(self.diagram.top(), budget)?;
        self.quotient = self.orbit(lost, budget)?;
        self.quotient.period = self.rules.as_ref().and_then(|rules| self.quotient.proved_period(rules));
        Ok(())
    }

    /// The misère Grundy values of a heap beside 0, 1, 2, … of the heap `two`, until the last two repeat for ever.
    pub fn values_beside(&mut self, heap: usize, two: usize, budget: &Budget) -> Result<Vec<u64>> {
        let (diagram, top) =
            (&mut self.diagram, self.levels[..self.quotient.heaps.len()].iter().copied().max().unwrap_or(0));
        let (mut by_value, mut values) = (vec![diagram.lost(top, budget)?], Vec::new());
        loop {
            let sets = |diagram: &mut Diagram, by_value: &[Node], twos: usize| -> Vec<Node> {
                let heaps =
                    std::iter::repeat_n(two, twos).chain([heap]).map(|own| self.levels[own]).filter(|&own| own > 0);
                by_value.iter().map(|&set| heaps.clone().fold(set, |set, own| diagram.beside(top, set, own))).collect()
            };
            let own = sets(diagram, &by_value, values.len());
            diagram.afford(top, 100 * own.len() * (1 + values.len()), budget)?;
            match own.iter().position(|&set| diagram.holds_empty_sum(top, set)) {
                _ if values.len() >= 2 && own == sets(diagram, &by_value, values.len() - 2) => return Ok(values),
                Some(value) => values.push(value as u64),
                None => by_value.push(diagram.next_value(top, &by_value, budget)?),
            }
        }
    }

    fn orbit(&mut self, lost: Node, budget: &Budget) -> Result<Quotient> {
        let (diagram, top) = (&mut self.diagram, self.levels.iter().copied().max().unwrap_or(0));
        let (mut elements, mut generators) = (IndexSet::<Node, FxBuildHasher>::from_iter([lost]), Vec::new());
        let (mut words, mut products) = (vec![Word::new()], vec![Vec::new()]);
        for heap in 1..=top {
            if elements.contains(&diagram.beside(top, lost, heap)) {
                continue;
            }
            generators.push(heap);
            (elements, words, products) = (IndexSet::from_iter([lost]), vec![Word::new()], Vec::new());
            while let Some(&set) = elements.get_index(products.len()) {
                diagram.afford(top, 200 * generators.len(), budget)?;
                let mut row = Vec::new();
                for (generator, &heap) in generators.iter().enumerate() {
                    let (element, is_new) = elements.insert_full(diagram.beside(top, set, heap));
                    words.extend(is_new.then(|| [&words[products.len()][..], &[generator]].concat()));
                    row.push(element as Element);
                }
                products.push(row);
            }
        }
        diagram.afford(top, 100 * top * elements.len(), budget)?;
        let mut element = |&level: &usize| match level {
            0 => 0,
            _ => elements.get_index_of(&diagram.beside(top, lost, level)).expect("the generators give every heap")
                as Element,
        };
        let heaps = self.levels.iter().map(&mut element).collect();
        let is_lost = elements.iter().map(|&set| diagram.holds_empty_sum(top, set)).collect();
        Ok(Quotient { monoid: Monoid { products, words, is_lost }, heaps, period: None })
    }
}
