//! A game of the rule language, as the memoised search sees it: positions of any size, and sums of them.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use grundy_rules::ir::{Cond, Node, Slot, Term};
use grundy_rules::{Budget, Error, Game, Int, Position, Result, show_position};
use smallvec::SmallVec;

use crate::Kind;
use crate::lister::{Lister, window};
use crate::search::{Impartial, Search, Stop};
use crate::shape::chart::{put_in_order, symmetric};

/// How much is listed far above every number in the question and the rules, before play is taken to climb for ever.
const LONGEST_CLIMB: usize = 1 << 19;

/// For so many rounds, only the options of a long loop that halve a coordinate are tried.
const LEAPING_ROUNDS: u32 = 3;

/// The coordinates of some independent parts, one part after another, in sorted order.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Sum {
    Small(SmallVec<[i64; 2]>),
    Big(Box<[Int]>),
}

impl Sum {
    fn new(numbers: &[Int], dimension: usize) -> Sum {
        if !numbers.chunks(dimension).is_sorted() {
            let mut parts: Vec<&[Int]> = numbers.chunks(dimension).collect();
            parts.sort();
            return Sum::new(&parts.concat(), dimension);
        }
        numbers.iter().map(Int::to_i64).collect::<Option<_>>().map_or_else(|| Sum::Big(numbers.into()), Sum::Small)
    }

    fn len(&self) -> usize {
        match self {
            Sum::Small(numbers) => numbers.len(),
            Sum::Big(numbers) => numbers.len(),
        }
    }

    fn numbers(&self) -> SmallVec<[Int; 4]> {
        match self {
            Sum::Small(numbers) => numbers.iter().map(|&number| number.into()).collect(),
            Sum::Big(numbers) => numbers.iter().cloned().collect(),
        }
    }
}

struct Play {
    game: Arc<Game>,
    budget: Budget,
    misere: bool,
    /// Whether play is known to end.
    ends: bool,
    /// Whether the search may stop at the first winning move even if not.
    hasty: bool,
    /// Groups of coordinates that are kept in order, so that each position is met in one form.
    groups: Vec<Vec<Slot>>,
    /// A coordinate above this is suspicious.
    ceiling: Int,
    lister: RefCell<Lister>,
    /// How many more options may be listed.
    fuel: Cell<u64>,
    climbed: Cell<usize>,
    /// The largest value that each coordinate has had.
    highest: RefCell<Position>,
}

impl Play {
    fn search(game: &Arc<Game>, misere: bool, ends: bool, budget: &Budget) -> Search<Play> {
        let play = Play {
            game: game.clone(),
            budget: budget.clone(),
            misere,
            ends,
            hasty: false,
            groups: Vec::new(),
            ceiling: Int::ZERO,
            lister: RefCell::new(Lister::new(game, false, budget)),
            fuel: Cell::new(u64::MAX),
            climbed: Cell::new(0),
            highest: RefCell::new(vec![Int::ZERO; game.dimension()]),
        };
        Search::new(play, budget)
    }

    fn sum(&self, numbers: impl Iterator<Item = Int>) -> Sum {
        let mut all = SmallVec::<[Int; 8]>::new();
        numbers.for_each(|number| all.push(number));
        all.chunks_mut(self.game.dimension()).for_each(|part| put_in_order(&self.groups, part));
        Sum::new(&all, self.game.dimension())
    }

    /// The options within a window of the ends of each loop, and whether those are all.
    fn list(&self, sum: &Sum, window: u64) -> Result<(Vec<Sum>, bool)> {
        let (numbers, dimension, bytes) = (sum.numbers(), self.game.dimension(), self.heap_bytes(sum));
        let (mut options, mut longest) = (Vec::new(), 0);
        for (index, part) in numbers.chunks(dimension).enumerate() {
            let (before, after) = (&numbers[..index * dimension], &numbers[(index + 1) * dimension..]);
            if before.ends_with(part) {
                continue;
            }
            let known = options.len();
            longest = longest.max(self.lister.borrow_mut().each(part, window, &mut |found| {
                if found.numbers.chunks(dimension).any(|other| other == part) {
                    return Err(self.game.endless_play(&[part.to_vec()], &self.budget));
                }
                self.fuel.set(self.fuel.get().saturating_sub(1));
                if self.fuel.get() == 0 {
                    return Err(Error::reach("the search has had its turn"));
                }
                self.budget.fits(options.len() as u128 * (200 + bytes as u128))?;
                options.push(self.sum(before.iter().chain(found.numbers).chain(after).cloned()));
                Ok(true)
            })?);
            for (highest, own) in self.highest.borrow_mut().iter_mut().zip(part).filter(|pair| *pair.0 < *pair.1) {
                highest.clone_from(own);
            }
            if !self.ends && part.iter().any(|coordinate| *coordinate > self.ceiling) {
                self.climbed.set(self.climbed.get() + (options.len() - known) * (1 + bytes / 8));
                if self.climbed.get() > LONGEST_CLIMB {
                    let place = if bytes < 200 { format!(" past {}", show_position(part)) } else { String::new() };
                    return Err(Error::reach(format!("play keeps climbing{place}; bound it with `where` or `end if`")));
                }
            }
        }
        Ok((options, longest <= window.saturating_mul(2)))
    }
}

impl Impartial for Play {
    type Position = Sum;

    fn options(&self, sum: &Sum) -> Result<Vec<Sum>> {
        Ok(self.list(sum, u64::MAX)?.0)
    }

    /// The smallest options are the quickest to solve, and the end of the game is among them.
    fn likely(&self, sum: &Sum, round: u32) -> Result<(Vec<Sum>, bool)> {
        let (mut options, all) = self.list(sum, window(round))?;
        if !all && round < LEAPING_ROUNDS {
            // An option of about the position's own size is as hard as it is, so more of the easy ones come first.
            let own = sum.numbers();
            let halves = |(after, before): (&Int, &Int)| !before.is_zero() && &(after + after) <= before;
            options.retain(|option| option.len() != own.len() || option.numbers().iter().zip(&own).any(halves));
        }
        options.sort_by_cached_key(|option| std::cmp::Reverse(option.numbers().iter().sum::<Int>()));
        Ok((options, all))
    }

    fn misere(&self) -> bool {
        self.misere
    }

    fn parts(&self, sum: &Sum) -> Option<Vec<Sum>> {
        let dimension = self.game.dimension();
        (sum.len() != dimension)
            .then(|| sum.numbers().chunks(dimension).map(|part| Sum::new(part, dimension)).collect())
    }

    fn ends(&self) -> bool {
        self.ends || self.hasty
    }

    fn heap_bytes(&self, sum: &Sum) -> usize {
        match sum {
            Sum::Small(numbers) if numbers.spilled() => 16 + 8 * numbers.capacity(),
            Sum::Small(_) => 0,
            Sum::Big(numbers) => numbers.iter().map(|number| 64 + number.bits() as usize / 8).sum(),
        }
    }
}

/// The searches of one game.
pub struct Explorer {
    /// Over single parts. It finds any endless play, and so has to ignore misère play if moves split.
    single: Search<Play>,
    /// Over whole sums, for what does not follow from the parts.
    sums: Search<Play>,
    /// The largest number in the rules.
    scale: Int,
}

impl Explorer {
    pub fn new(game: &Game, budget: &Budget) -> Explorer {
        let game = Arc::new(game.clone());
        let rules = game.rules.iter().flat_map(|rule| {
            let ranges = rule.loops.iter().flat_map(|binder| binder.range.terms());
            ranges.chain(rule.parts.iter().flatten()).map(Node::Term).chain([Node::Cond(&rule.guard)])
        });
        let nodes = rules.chain([Node::Cond(&game.domain), Node::Cond(&game.end)]).flat_map(Node::walk);
        let constants = nodes.filter_map(|node| match node {
            Node::Term(Term::Const(value)) => Some(value.abs()),
            Node::Cond(Cond::Member(_, values)) => values.last().map(Int::abs),
            _ => None,
        });
        Explorer {
            scale: constants.max().unwrap_or_default(),
            single: Play::search(&game, game.misere && !game.splits(), false, budget),
            sums: Play::search(&game, game.misere, true, budget),
        }
    }

    pub fn game(&self) -> &Arc<Game> {
        &self.single.game().game
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        for search in [&mut self.single, &mut self.sums] {
            search.set_budget(budget);
            let play = search.game_mut();
            play.budget = budget.clone();
            play.lister.get_mut().set_budget(budget);
        }
    }

    /// Takes it as proved that play ends, without an error.
    pub fn trust(&mut self) {
        // Only now may symmetry be used, which would blur the report of a cycle or of an error.
        let groups = symmetric(self.game());
        for play in [self.single.game_mut(), self.sums.game_mut()] {
            (play.ends, play.groups) = (true, groups.clone());
        }
    }

    /// Lets the search stop at the first winning move although play is not known to end.
    pub fn hasten(&mut self, hasty: bool) {
        self.single.game_mut().hasty = hasty;
    }

    /// Whether the search has been outside a box.
    pub fn has_left(&self, to: &[u64]) -> bool {
        self.single.game().highest.borrow().iter().zip(to).any(|(highest, &to)| *highest > to.into())
    }

    /// The value of one position, if the search has found it.
    pub fn known(&self, kind: Kind, position: &[Int]) -> Option<u64> {
        self.single.known(kind, &self.single.game().sum(position.iter().cloned()))
    }

    /// How many more options the search over single parts may list.
    pub fn fuel(&mut self) -> &mut u64 {
        self.single.game_mut().fuel.get_mut()
    }

    /// Whether a value needs a search over whole sums.
    pub fn needs_sums(game: &Game, kind: Kind, parts: usize) -> bool {
        (game.misere || kind == Kind::Remoteness) && (parts != 1 || game.splits())
    }

    /// The value of a sum of positions.
    pub fn value(&mut self, kind: Kind, parts: &[Position]) -> Result<u64> {
        let whole = self.single.game().sum(parts.iter().flatten().cloned());
        if !Explorer::needs_sums(self.game(), kind, parts.len()) {
            return self.search_single(kind, &whole);
        }
        if !self.single.game().ends {
            for part in parts {
                self.search_single(Kind::Grundy, &Sum::new(part, part.len()))?;
            }
        }
        self.sums.value(kind, &whole).map_err(|stop| explain(self.sums.game(), stop))
    }

    fn search_single(&mut self, kind: Kind, sum: &Sum) -> Result<u64> {
        let play = self.single.game_mut();
        play.ceiling = (sum.numbers().iter().sum::<Int>() + self.scale.clone()) * Int::from(2) + Int::from(1000);
        play.climbed.set(0);
        self.single.value(kind, sum).map_err(|stop| explain(self.single.game(), stop))
    }
}

fn explain(play: &Play, stop: Stop<Sum>) -> Error {
    match stop {
        Stop::Failed(error) => error,
        Stop::Cycle(cycle) => {
            let cycle: Vec<Position> = cycle.iter().map(|sum| sum.numbers().to_vec()).collect();
            play.game.endless_play(&cycle, &play.budget)
        }
    }
}
