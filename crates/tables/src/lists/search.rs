//! The memoised search on lists in their one form. Heaps that never interact are solved one by one.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_rules::reference::Reference;
use grundy_rules::{Budget, Error, Game, Int, Position, Result};
use smallvec::SmallVec;

use crate::Kind;
use crate::search::{Impartial, Search, Stop};

/// No more options of one position are held at once. A search that needs more would never end.
const MOST_OPTIONS: usize = 1 << 20;
/// So many are listed before the first is tried, and this many times more in each later round.
const FIRST_OPTIONS: usize = 256;
const GROWTH: usize = 16;
/// The work of building one option, beside that of each of its numbers.
const OPTION: u64 = 60;
const NUMBER: u64 = 10;

/// A flat position, with a byte for each small number.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Small(SmallVec<[u8; 16]>),
    Large(Box<[Int]>),
}

impl Key {
    fn new(numbers: &[Int]) -> Key {
        let mut bytes = SmallVec::new();
        for number in numbers {
            let Some(byte) = number.to_i64().and_then(|own| u8::try_from(own).ok()) else {
                return Key::Large(numbers.into());
            };
            bytes.push(byte);
        }
        Key::Small(bytes)
    }

    fn numbers(&self) -> Position {
        match self {
            Key::Small(bytes) => bytes.iter().map(|&byte| u32::from(byte).into()).collect(),
            Key::Large(numbers) => numbers.to_vec(),
        }
    }

    fn len(&self) -> usize {
        match self {
            Key::Small(bytes) => bytes.len(),
            Key::Large(numbers) => numbers.len(),
        }
    }

    fn total(&self) -> Int {
        match self {
            Key::Small(bytes) => bytes.iter().map(|&byte| u64::from(byte)).sum::<u64>().into(),
            Key::Large(numbers) => numbers.iter().sum(),
        }
    }
}

struct Lists {
    game: Arc<Game>,
    budget: Budget,
    is_sum: bool,
    hasty: bool,
}

impl Lists {
    /// The first options, and whether they are all.
    fn first(&self, key: &Key, most: usize) -> Result<(Vec<Key>, bool)> {
        let (mut options, bytes) = (Vec::new(), 2 * size_of::<Key>() + self.heap_bytes(key));
        self.game.each_step(&key.numbers(), &self.budget, &mut |step| {
            options.push(Key::new(step.to));
            self.budget.fits((options.len() * bytes) as u128)?;
            Ok(if options.len() > most.min(MOST_OPTIONS) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        self.budget.spend((options.len() as u64 + 4) * (OPTION + NUMBER * key.len() as u64))?;
        if options.len() > MOST_OPTIONS {
            return Err(Error::reach("a position has too many moves to try them one by one"));
        }
        let all = options.len() <= most;
        Ok((options, all))
    }
}

impl Impartial for Lists {
    type Position = Key;

    fn options(&self, key: &Key) -> Result<Vec<Key>> {
        Ok(self.first(key, usize::MAX)?.0)
    }

    /// The smallest options are the quickest to solve.
    fn likely(&self, key: &Key, round: u32) -> Result<(Vec<Key>, bool)> {
        let (mut options, all) = self.first(key, GROWTH.saturating_pow(round).saturating_mul(FIRST_OPTIONS))?;
        options.sort_by_cached_key(|option| Reverse(option.total()));
        Ok((options, all))
    }

    fn misere(&self) -> bool {
        self.game.misere
    }

    fn parts(&self, key: &Key) -> Option<Vec<Key>> {
        let numbers = (self.is_sum && key.len() != self.game.dimension() + 1).then(|| key.numbers())?;
        let (fixed, heaps) = self.game.fixed_and_heaps(&numbers);
        Some(heaps.iter().map(|heap| Key::new(&[fixed, std::slice::from_ref(heap)].concat())).collect())
    }

    fn ends(&self) -> bool {
        self.hasty
    }

    fn heap_bytes(&self, key: &Key) -> usize {
        match key {
            Key::Small(bytes) => usize::from(bytes.spilled()) * (16 + bytes.capacity()),
            Key::Large(numbers) => numbers.iter().map(|number| 24 + number.bits() as usize / 8).sum(),
        }
    }
}

/// Solves the positions of one game with a list.
pub struct ListSearch(Search<Lists>);

impl ListSearch {
    pub fn new(game: &Arc<Game>, budget: &Budget) -> ListSearch {
        let lists =
            Lists { game: game.clone(), budget: budget.clone(), is_sum: game.has_independent_heaps(), hasty: false };
        ListSearch(Search::new(lists, budget))
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        self.0.set_budget(budget);
        self.0.game_mut().budget = budget.clone();
    }

    pub fn hasten(&mut self, hasty: bool) {
        self.0.game_mut().hasty = hasty;
    }

    pub fn known(&self, kind: Kind, position: &[Int]) -> Option<u64> {
        self.0.known(kind, &Key::new(&self.0.game().game.canonical(position)))
    }

    /// The value of a position, or the outcome or remoteness of a sum.
    pub fn value(&mut self, kind: Kind, parts: &[Position]) -> Result<u64> {
        let Lists { game, budget, .. } = self.0.game();
        let [position] = parts else {
            // A sum of lists that their values do not decide is too rare to earn a search of its own.
            let length = Reference::new(game, budget).remoteness(parts)?;
            return Ok(if kind == Kind::Remoteness { length } else { u64::from(length % 2 != u64::from(game.misere)) });
        };
        let found = self.0.value(kind, &Key::new(&game.canonical(position)));
        let Lists { game, budget, .. } = self.0.game();
        found.map_err(|stop| match stop {
            Stop::Failed(error) => error,
            Stop::Cycle(cycle) => game.endless_play(&cycle.iter().map(Key::numbers).collect::<Vec<_>>(), budget),
        })
    }
}
