//! A claim as "for all values of these variables, this holds".

use std::sync::Arc;

use grundy_rules::bounds::Bounds;
use grundy_rules::ir::{Binder, Cond, Range, Slot};
use grundy_rules::{Claim, Game};

use crate::formula::ClosedForm;
use crate::trees::within;

#[derive(Clone)]
pub struct Statement {
    /// Whether the first variables are the coordinates, which then run over positions only.
    pub positional: bool,
    /// The coordinates, if positional, and then the outer `forall` variables.
    pub binders: Vec<Binder>,
    pub body: Cond,
    /// Every counterexample lies within these; `None` if there is evidently none.
    pub suspects: Option<Bounds>,
    /// The claim itself, if it gives a level or the Grundy function.
    pub hint: Option<Arc<ClosedForm>>,
}

impl Statement {
    pub fn new(game: &Game, claim: &Claim) -> Statement {
        Statement { hint: ClosedForm::of_claim(claim), ..Statement::of(game, claim.positional, &claim.formula) }
    }

    pub fn of(game: &Game, positional: bool, formula: &Cond) -> Statement {
        let coordinate = |(slot, name): (Slot, &String)| Binder {
            slots: vec![slot],
            names: vec![name.clone()],
            range: Range::Naturals,
        };
        let mut binders: Vec<Binder> =
            game.coordinates.iter().enumerate().filter(|_| positional).map(coordinate).collect();
        let mut body = formula;
        while let Cond::Forall(binder, inner) = body
            && !binder.range.involves_lists()
        {
            binders.push((**binder).clone());
            body = inner;
        }
        Statement::over(game, positional, binders, body.clone())
    }

    pub fn over(game: &Game, positional: bool, binders: Vec<Binder>, body: Cond) -> Statement {
        let mut bounds = Bounds::default();
        binders.iter().for_each(|binder| bounds.bind(binder));
        let domain = if positional { game.domain.clone() } else { Cond::Const(true) };
        let fails = Cond::all(binders.iter().map(within).chain([domain, body.clone().negated()]));
        Statement { positional, suspects: bounds.assume(&fails, true).then_some(bounds), binders, body, hint: None }
    }

    pub fn variables(&self) -> impl Iterator<Item = (&str, Slot)> {
        self.binders.iter().flat_map(|binder| binder.names.iter().map(String::as_str).zip(binder.slots.iter().copied()))
    }

    /// The largest value of a box that has about so many instances; more, if that makes the test exhaustive.
    pub fn side(&self, instances: u64) -> u64 {
        let high = |slot| self.suspects.as_ref().and_then(|bounds| bounds.get(slot).high);
        let open = self.variables().filter(|&(_, slot)| high(slot).is_none_or(|high| high > 16.into())).count().max(1);
        let side = if open == 1 { instances / 30 } else { (instances as f64).powf(1.0 / open as f64) as u64 };
        let round =
            [10, 20, 50, 100, 200, 500, 1000, 10_000].into_iter().rfind(|&round| round <= side).unwrap_or(side.max(2));
        let finite = self.variables().map(|(_, slot)| high(slot)?.to_u64()).collect::<Option<Vec<u64>>>();
        let total = |highs: &Vec<u64>| {
            highs.iter().fold(1u64, |cells, high| cells.saturating_mul(high.saturating_add(1))) <= instances * 100
        };
        finite.filter(total).and_then(|highs| highs.into_iter().max()).map_or(round, |high| high.max(round))
    }
}
