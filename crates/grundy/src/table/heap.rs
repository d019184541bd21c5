//! A take-and-break game's values on demand.

use std::sync::Arc;

use grundy_heaps::{Pattern, ProvedPeriod, Regularity, Sequence};
use grundy_rules::{Budget, Error, Int, Result};

/// A Grundy sequence that is watched for a period as it grows.
pub struct Heap {
    sequence: Sequence,
    regularity: Regularity,
    proved: Option<Arc<ProvedPeriod>>,
    /// The length at which `regularity` was found.
    looked: usize,
}

impl Heap {
    pub fn new(sequence: Sequence) -> Heap {
        Heap { sequence, regularity: Regularity::None, proved: None, looked: 0 }
    }

    pub fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    pub fn proved(&self) -> Option<&Arc<ProvedPeriod>> {
        self.proved.as_ref()
    }

    /// An unproved pattern that holds of all the values so far.
    pub fn observed(&self) -> Option<Pattern> {
        let Regularity::Observed(pattern) = self.regularity else { return None };
        let (values, period) = (self.sequence.values(), pattern.period as usize);
        let holds = |heap| u64::from(values.at(heap)) == u64::from(values.at(heap - period)) + pattern.saltus;
        (self.looked..values.len()).all(holds).then_some(pattern)
    }

    /// Computes the heaps below `len`, or fewer if a period is proved on the way.
    pub fn advance(&mut self, len: usize, budget: &Budget) -> Result<()> {
        while self.proved.is_none() && self.looked < len.max(self.sequence.values().len()) {
            let next = len.min(self.looked + self.looked / 8 + 16);
            let (outer, total) = (budget.clone(), if len < Sequence::LONGEST { len } else { next.next_power_of_two() });
            let progress = Arc::new(move |done, _| outer.report(done, total as u64));
            self.sequence.extend(next, &budget.with_progress(Some(progress)))?;
            match self.sequence.period(budget)? {
                Regularity::Proved(proved) => self.proved = Some(Arc::new(proved)),
                other => self.regularity = other,
            }
            self.looked = self.sequence.values().len();
        }
        Ok(())
    }

    /// The period, as soon as it is proved. Fails at a limit.
    pub fn prove(&mut self, budget: &Budget) -> Result<Arc<ProvedPeriod>> {
        self.advance(Sequence::LONGEST, budget)?;
        self.proved.clone().ok_or_else(|| Error::reach("the longest sequence shows no period"))
    }

    /// The value of a heap by computing up to it, and never by a theorem.
    pub fn computed(&mut self, heap: &Int, budget: &Budget) -> Result<u64> {
        let (heap, known) = (index(heap), self.sequence.values().len());
        if heap >= known {
            // Callers tend to ask for one heap after another.
            let run = self.sequence.extend(heap.saturating_add(1).max(known + known / 16), budget);
            if heap >= self.sequence.values().len() {
                run?;
            }
        }
        Ok(self.sequence.values().at(heap).into())
    }

    /// The value of a heap by whichever comes first, and whether that is the period.
    pub fn value(&mut self, heap: &Int, budget: &Budget) -> Result<(Int, bool)> {
        let known = self.sequence.values().len();
        if index(heap) >= known {
            // Each advance looks through all the values for a period, so it must not be by one heap at a time.
            let run =
                self.advance(index(heap).saturating_add(1).max(known + known / 32).min(Sequence::LONGEST), budget);
            if index(heap) >= self.sequence.values().len() {
                run?;
            }
        }
        match self.proved.as_ref().filter(|_| index(heap) >= self.sequence.values().len()) {
            Some(proved) => Ok((proved.grundy(heap), true)),
            None => Ok((self.computed(heap, budget)?.into(), false)),
        }
    }
}

fn index(heap: &Int) -> usize {
    heap.to_u64().and_then(|heap| heap.try_into().ok()).unwrap_or(usize::MAX)
}
