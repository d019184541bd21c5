//! Queries and their answers, as users and as the engines see them.

use std::ops::ControlFlow;

use grundy_rules::bounds::{Bounds, Interval};
use grundy_rules::ir::{Binder, Compare, Cond, Outcome, Range, Slot, Term};
use grundy_rules::{Argument, Error, Int, Result};

use crate::answer::check::Statement;
use crate::answer::lists;

/// A question: which values satisfy a formula?
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Query {
    /// A formula of the claim language.
    pub formula: String,
    /// Its free variables, which run over the naturals. If there are none, the coordinates run over the positions.
    pub variables: Vec<String>,
    /// Bounds beyond those in the formula: none, one for all the variables, or one for each.
    pub to: Vec<Int>,
    /// For a count: an expression to sum over the solutions.
    pub sum: Option<String>,
    /// For a count: give it, and the sum, modulo this.
    pub modulus: Option<Int>,
    /// For a count: an expression, for each value of which the solutions are counted apart.
    pub by: Option<String>,
    /// For a count of sums of heaps: count those that are won in place of those that are lost.
    pub won: bool,
    /// In a game with a list: its number of heaps, of which those of a multiset may be empty. `to` is then one bound for
    /// all, or one for each coordinate and one for the heaps.
    pub heaps: Option<u64>,
    /// For a count: whether a guess that is not proved may give it. The basis then says so.
    pub assumes_guess: bool,
}

impl Query {
    /// The positions that satisfy the formula.
    pub fn new(formula: &str) -> Query {
        Query { formula: formula.to_owned(), ..Query::default() }
    }
}

/// What an answer to a [`Query`] rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// Automata, and a theorem about every position.
    Theorem,
    /// The values of the finitely many positions that matter.
    Table,
    /// A guess that is not proved.
    Guess,
}

/// The answer of [`Game::count`](crate::Game::count).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// How many solutions there are; `None` if it is proved that there are infinitely many.
    pub count: Option<Int>,
    /// The sum, if one was asked for and the solutions are finitely many.
    pub sum: Option<Int>,
    /// If they were asked for, the counts for each value of an expression, by rising value.
    pub by: Option<Vec<Group>>,
    /// What the answer rests on.
    pub basis: Basis,
}

/// The solutions at which an expression has one value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// The value.
    pub value: Int,
    /// How many they are; `None` if it is proved that they are infinitely many.
    pub count: Option<Int>,
}

/// A query as the engines see it.
pub struct Problem {
    pub query: grundy_rules::Query,
    /// That there is no solution; its suspects bound the solutions.
    pub denial: Statement,
    /// Whether the query's term is to be counted by, and not summed.
    pub is_grouped: bool,
    /// In a game with a list, the last corner of the box that is run through.
    pub lists: Option<Vec<u64>>,
}

pub type Visit<'v> = &'v mut dyn FnMut(&[Int]) -> ControlFlow<()>;

/// A variable with at most so many values may be multiplied by another.
pub const FEW: i64 = 64;

impl Problem {
    pub fn new(game: &grundy_rules::Game, asked: &Query) -> Result<Problem> {
        Problem::bounded(game, game.parse_query(&asked.formula, &asked.variables, asked.sum.as_deref())?, asked)
    }

    /// With the term to count by in the place of the one to sum.
    pub fn grouped(game: &grundy_rules::Game, asked: &Query) -> Result<Problem> {
        let query = game.parse_query_as(&asked.formula, &asked.variables, asked.by.as_deref(), Argument::By)?;
        Ok(Problem { is_grouped: true, ..Problem::bounded(game, query, asked)? })
    }

    fn bounded(game: &grundy_rules::Game, mut query: grundy_rules::Query, asked: &Query) -> Result<Problem> {
        if game.list.is_some() {
            let to: Vec<u64> = asked.to.iter().map(|to| to.to_u64().unwrap_or(u64::MAX)).collect();
            return Ok(Problem { lists: Some(lists::corner(game, asked.heaps, &to)?), ..Problem::of(game, query) });
        } else if asked.heaps.is_some() {
            return Err(Error::input(format!("{} has no list, so it takes no number of heaps here", game.name)));
        } else if ![0, 1, query.variables.len()].contains(&asked.to.len()) {
            return Err(Error::input(format!(
                "give one bound, or one for each of the {} variables",
                query.variables.len()
            )));
        }
        let bound = |((_, slot), to): (&(String, Slot), &Int)| {
            Cond::compare(Compare::Le, Term::Var(*slot), Term::Const(to.clone()))
        };
        query.formula =
            Cond::all(query.variables.iter().zip(asked.to.iter().cycle()).map(bound).chain([query.formula.clone()]));
        Ok(Problem::of(game, query))
    }

    pub fn of(game: &grundy_rules::Game, query: grundy_rules::Query) -> Problem {
        let binder = |(name, slot): &(String, Slot)| Binder {
            slots: vec![*slot],
            names: vec![name.clone()],
            range: Range::Naturals,
        };
        let denial = Statement::over(
            game,
            query.positional,
            query.variables.iter().map(binder).collect(),
            query.formula.clone().negated(),
        );
        Problem { query, denial, is_grouped: false, lists: None }
    }

    /// The largest value that each variable can have in a solution, where that is evident.
    pub fn highs(&self) -> Vec<Option<Int>> {
        let high = |slot: Slot| self.denial.suspects.as_ref().map_or(Some(Int::ZERO), |bounds| bounds.get(slot).high);
        self.query.variables.iter().map(|(_, slot)| high(*slot)).collect()
    }

    /// The evident bounds on the variables that have few values, as a condition.
    pub fn bounds(&self) -> Cond {
        let Some(bounds) = &self.denial.suspects else { return Cond::Const(false) };
        let few = |(_, slot): &(String, Slot)| Some(Cond::member(Term::Var(*slot), bounds.get(*slot).members(FEW)?));
        Cond::all(self.query.variables.iter().filter_map(few))
    }

    /// A bare `P`, provided that the variables are the coordinates.
    pub fn cold(&self) -> Cond {
        Cond::Outcome(Outcome::P, (0..self.query.variables.len()).map(Term::Var).collect())
    }

    /// Whether the solutions are among the P-positions of a box that has few enough rows to be sieved.
    pub fn suits_sieve(&self) -> bool {
        let highs = self.highs();
        let rows = highs
            .iter()
            .rev()
            .skip(1)
            .try_fold(1u64, |rows, high| rows.checked_mul(high.as_ref()?.to_u64()?.checked_add(1)?));
        self.query.formula.conjuncts().contains(&self.cold())
            && highs.len() > 1
            && self.cells().is_some_and(|cells| cells < 1 << 60)
            && rows.is_some_and(|rows| rows < 1 << 25)
    }

    /// Whether the first variable alone has more values than could ever be tried.
    pub fn is_hopeless(&self) -> bool {
        let first = self.denial.suspects.as_ref().zip(self.query.variables.first());
        first.is_some_and(|(bounds, (_, slot))| {
            let Interval { low, high } = bounds.get(*slot);
            high.is_some_and(|high| high - low.unwrap_or_default() > (1u64 << 40).into())
        })
    }

    /// Whether the tuples are few enough to be run through.
    pub fn is_tabular(&self) -> bool {
        self.cells().is_some_and(|cells| cells < 1 << 30)
    }

    /// How many tuples lie within the bounds; `None` if a variable has none.
    pub fn cells(&self) -> Option<u128> {
        let side = |high: Option<Int>| high.map(|high| high.to_u64().map_or(u128::MAX, |high| u128::from(high) + 1));
        self.highs().into_iter().try_fold(1u128, |cells, high| Some(cells.saturating_mul(side(high)?)))
    }
}

/// The longest exact answer, in bits.
pub const LONGEST: u64 = 1 << 20;

pub fn check_modulus(modulus: Option<&Int>) -> Result<()> {
    if modulus.is_some_and(|modulus| *modulus < Int::ONE) {
        Err(Error::input("the modulus must be at least 1"))
    } else {
        Ok(())
    }
}

pub fn reduced(value: Int, modulus: Option<&Int>) -> Int {
    modulus.and_then(|modulus| value.div_mod(modulus)).map_or(value, |(_, remainder)| remainder)
}

/// The least corner of the box, if the condition does nothing but compare coordinates with constants.
pub fn corner(formula: &Cond, dimension: usize) -> Option<Vec<Int>> {
    let is_wall = |cond: &Cond| match cond {
        Cond::Compare(op, Term::Var(_), Term::Const(_)) | Cond::Compare(op, Term::Const(_), Term::Var(_)) => {
            *op != Compare::Ne
        }
        _ => false,
    };
    let mut bounds = Bounds::naturals(dimension);
    let is_box = formula.conjuncts().iter().all(is_wall) && bounds.assume(formula, true);
    is_box.then(|| (0..dimension).map(|slot| bounds.get(slot).low).collect())?
}
