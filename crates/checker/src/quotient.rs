//! Misère quotients: a commutative monoid, its P-portion, and an element for each heap.
//!
//! The product of a sum's heaps tells who wins it if no move joins two products in the P-portion, the empty sum is outside
//! that, and every other sum outside it has a move into it. Heaps matter to this only by their element and those of their
//! options, so a period that repeats both extends it to all heaps.

use grundy_rules::{Budget, Error, Game, Int, Result};
use rustc_hash::FxHashMap;

use crate::dfa::sorted;
use crate::families::Reading;
use crate::period::repetition_needs;
use crate::reject::ensure;

/// The most elements, and heaps.
pub const MOST: usize = 1 << 15;
/// The recursion is as deep as there are kinds of heap.
const MOST_KINDS: usize = 2100;

/// Element 0 is the identity. Every element is below the length of `products`, whose rows are equally long.
pub struct Quotient {
    /// Each element times each generator.
    pub products: Vec<Vec<usize>>,
    pub is_lost: Vec<bool>,
    pub heaps: Vec<usize>,
    pub period: Option<[u64; 2]>,
}

/// A kind of heap. Two more elements follow the monoid's: one that wins just beside the empty sum, and one that never does.
struct Kind {
    /// Each element times that of the heap.
    step: Vec<usize>,
    options: Vec<usize>,
    /// After so many heaps, more of them bring nothing new.
    most: usize,
    /// For each element, the first that no sum of the earlier kinds tells from it.
    alike: Vec<usize>,
    /// For an element, sets of outside options that are known to be enough.
    enough: FxHashMap<usize, Vec<Vec<usize>>>,
}

struct Table<'a> {
    quotient: &'a Quotient,
    words: Vec<Vec<usize>>,
    budget: &'a Budget,
}

impl Quotient {
    pub fn statement(&self) -> String {
        let (order, lost) = (self.products.len(), self.is_lost.iter().filter(|&&own| own).count());
        let heaps = if self.period.is_some() {
            "all heaps".to_owned()
        } else {
            format!("the heaps up to {}", self.heaps.len() - 1)
        };
        let period = self
            .period
            .map(|[from, period]| format!(", and the heaps' elements have period {period} from heap {from}"));
        format!(
            "the misère quotient of {heaps} has order {order}, its P-portion has size {lost}{}",
            period.unwrap_or_default()
        )
    }

    pub fn check(&self, game: &Game, budget: &Budget) -> Result<()> {
        ensure(
            game.dimension() == 1 && game.list.is_none() && game.endings.is_plain(),
            "the game is no plain one of one heap",
        )?;
        let table = Table { quotient: self, words: self.words(budget)?, budget };
        ensure(
            self.products[0].iter().all(|generator| self.heaps.contains(generator)),
            "a generator is no heap's element",
        )?;
        let wins = |element: usize| self.is_lost.get(element).copied().unwrap_or(element == self.products.len());
        let (mut kinds, mut alike) = (Vec::<Kind>::new(), first_alike(self.products.len() + 2, wins));
        for (heap, &own) in self.heaps.iter().enumerate() {
            let options = table.options(game, heap)?;
            ensure(own == 0 || !options.is_empty(), "a heap without moves is not the identity")?;
            let step = table.step(own)?;
            for &option in &options {
                let other = table.step(option)?;
                let stays = (0..self.products.len()).any(|beside| wins(step[beside]) && wins(other[beside]));
                ensure(!stays, &format!("a move in heap {heap} stays in the P-portion"))?;
            }
            // A heap that has all the moves of an earlier one of its element can do all that this does.
            let is_weaker = |kind: &Kind| kind.step[0] == own && kind.options.iter().all(|own| options.contains(own));
            if !options.is_empty() && !kinds.iter().any(is_weaker) {
                let finer = refined(&alike, &step, budget)?;
                let powers = std::iter::successors(Some(0), |&power| Some(step[power])).take(step.len());
                let most = sorted(powers.collect()).len() + 1;
                kinds.push(Kind {
                    step,
                    options,
                    most,
                    alike: std::mem::replace(&mut alike, finer),
                    enough: Default::default(),
                });
            }
            budget.fits(16 * kinds.len() as u128 * alike.len() as u128)?;
        }
        ensure(!wins(0), "the empty sum is in the P-portion")?;
        ensure(
            (0..self.products.len()).all(|element| alike[element] == element),
            "no sum tells two of the elements apart",
        )?;
        ensure(kinds.len() <= MOST_KINDS, "there are too many kinds of heap")?;
        table.needed(&mut kinds, 0, &[self.products.len()], &mut 0)?;
        let Some([from, period]) = self.period else { return Ok(()) };
        let known = self.heaps.len() as u64;
        ensure(
            period > 0 && repetition_needs(&Reading::of(game, budget)?, from, period) <= known,
            "too few heaps are given for the period",
        )?;
        let repeats =
            (from..known - period).all(|heap| self.heaps[heap as usize] == self.heaps[(heap + period) as usize]);
        ensure(repeats, "the heaps' elements do not have the period")
    }

    /// A product of generators for each element, if they commute and give all. Then the table is that of a monoid.
    fn words(&self, budget: &Budget) -> Result<Vec<Vec<usize>>> {
        let mut words = vec![None; self.products.len()];
        words[0] = Some(Vec::new());
        for (element, row) in self.products.iter().enumerate() {
            let word: Vec<usize> =
                words[element].clone().ok_or(Error::input("an element is no product of earlier ones"))?;
            budget.spend((row.len() * (row.len() + word.len())) as u64 * 4)?;
            budget.fits(8 * words.len() as u128 * word.len() as u128)?;
            for (one, &product) in row.iter().enumerate() {
                let commutes = (0..one).all(|other| self.products[product][other] == self.products[row[other]][one]);
                ensure(commutes, "the generators do not commute")?;
                words[product].get_or_insert_with(|| [&word[..], &[one]].concat());
            }
        }
        Ok(words.into_iter().flatten().collect())
    }
}

impl Table<'_> {
    fn times(&self, a: usize, b: usize) -> usize {
        self.words[b].iter().fold(a, |product, &generator| self.quotient.products[product][generator])
    }

    fn step(&self, by: usize) -> Result<Vec<usize>> {
        let order = self.words.len();
        self.budget.spend(4 * (order * (1 + self.words[by].len())) as u64)?;
        Ok((0..order).map(|element| self.times(element, by)).chain([order + 1; 2]).collect())
    }

    /// The elements of what the moves of a heap leave. A number that is no position has none.
    fn options(&self, game: &Game, heap: usize) -> Result<Vec<usize>> {
        let position = [Int::from(heap)];
        let moves =
            if game.is_position(&position, self.budget)? { game.moves(&position, self.budget)? } else { Vec::new() };
        let element = |part: &Vec<Int>| self.quotient.heaps[..heap].get(usize::try_from(part[0].to_u64()?).ok()?);
        let products = moves
            .iter()
            .map(|own| own.parts.iter().try_fold(0, |product, part| Some(self.times(product, *element(part)?))));
        products.collect::<Option<_>>().map(sorted).ok_or(Error::input("a move leaves a heap that is no smaller"))
    }

    /// Shows that each sum of these kinds is in the P-portion beside `own`, or has a move that makes it so, or is in it
    /// beside one of the `outside` elements. Returns those of them that were needed. `kept` counts what is remembered.
    fn needed(&self, kinds: &mut [Kind], own: usize, outside: &[usize], kept: &mut u128) -> Result<Vec<usize>> {
        let Some((kind, earlier)) = kinds.split_last_mut() else {
            let wins =
                |element: usize| self.quotient.is_lost.get(element).copied().unwrap_or(element == self.words.len());
            let found = if wins(own) {
                Some(Vec::new())
            } else {
                outside.iter().find(|&&other| wins(other)).map(|&other| vec![other])
            };
            return found.ok_or(Error::input("a sum outside the P-portion has no move into it"));
        };
        let known = kind.enough.get(&own).map_or(&[][..], Vec::as_slice);
        self.budget.spend((200 + 20 * known.len() + 60 * outside.len()) as u64)?;
        if let Some(enough) = known.iter().rfind(|set| set.iter().all(|other| outside.binary_search(other).is_ok())) {
            return Ok(enough.clone());
        }
        let (mut product, mut others, mut inside, mut used) = (own, outside.to_vec(), Vec::new(), Vec::<usize>::new());
        for _ in 0..=kind.most {
            let offered = sorted(others.iter().map(|&other| kind.alike[other]).chain(inside.iter().copied()).collect());
            for needed in self.needed(earlier, kind.alike[product], &offered, kept)? {
                let serves = |&index: &usize| kind.alike[others[index]] == needed;
                if !inside.contains(&needed) && !used.iter().any(serves) {
                    used.extend((0..others.len()).find(serves));
                }
            }
            inside = kind.options.iter().map(|&option| kind.alike[self.times(product, option)]).collect();
            product = kind.step[product];
            others.iter_mut().for_each(|other| *other = kind.step[*other]);
        }
        let enough: Vec<usize> = used.into_iter().map(|index| outside[index]).collect();
        *kept += 64 + 8 * enough.len() as u128;
        self.budget.fits(*kept)?;
        Ok(kind.enough.entry(own).or_default().push_mut(enough).clone())
    }
}

/// For each of so many elements, the first with the same key.
fn first_alike<K: std::hash::Hash + Eq>(count: usize, key: impl Fn(usize) -> K) -> Vec<usize> {
    let mut firsts = FxHashMap::default();
    (0..count).map(|element| *firsts.entry(key(element)).or_insert(element)).collect()
}

/// The classes that also any number of steps does not tell apart (Moore).
fn refined(alike: &[usize], step: &[usize], budget: &Budget) -> Result<Vec<usize>> {
    let mut alike = alike.to_vec();
    loop {
        budget.spend(30 * alike.len() as u64)?;
        let finer = first_alike(alike.len(), |element| (alike[element], alike[step[element]]));
        if finer == std::mem::replace(&mut alike, finer.clone()) {
            return Ok(alike);
        }
    }
}
