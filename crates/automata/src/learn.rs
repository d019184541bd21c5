//! Guessing an automaton from all the members of a set inside a box (Trakhtenbrot–Barzdin).
//!
//! The members go into a trie whose equal subtrees are shared. A prefix is then known by its *signature*: the subtree
//! of its completions for each length that the box can show. Prefixes are visited shortest first, and one whose
//! signature agrees with an earlier state's, as far as it goes, is taken to be that state. The result is only a guess.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Arithmetic, Relation, Result, Stop, Var};

/// A guess that agrees with every tuple of the box.
#[derive(Clone, Debug)]
pub struct Hypothesis {
    /// On variables from 0.
    pub relation: Relation,
    /// How many digits the box had beyond those needed to reach every state. The more, the likelier the guess.
    pub slack: usize,
}

type Letter = u64;
/// Subtree 0 is empty, and subtree 1 is the end of a member.
type Subtree = u32;
/// State 0 rejects everything, and state 1 is the start.
type State = u32;

struct Trie {
    children: Vec<Vec<(Letter, Subtree)>>,
    root: Subtree,
}

/// Guesses the set whose members of at most `length` digits are those of `points`, a flat list of `width`-tuples.
/// `None` if the box is too small to show an automaton that fits it.
pub fn learn(arithmetic: &Arithmetic, width: usize, length: usize, points: &[u64]) -> Result<Option<Hypothesis>> {
    let bits = (arithmetic.numeration.digits() - 1).ilog2() as usize + 1;
    let places = arithmetic.numeration.small_places();
    if width * bits > 64 || width * bits * length > 128 || length >= places.len() {
        return Ok(None);
    }
    let spread = |mut value: u64| {
        places[..length].iter().enumerate().rev().fold(0u128, |word, (index, place)| {
            let count = if value < *place { 0 } else { value / place };
            value -= count * place;
            word << (width * bits) | u128::from(arithmetic.numeration.digit(index, count as u8))
        })
    };
    // A table of the numbers' digits pays when there are more coordinates to spread than numbers.
    let table: Vec<u128> =
        (0..places[length]).take_while(|_| places[length] < points.len() as u64).map(spread).collect();
    let inside = points.chunks(width).filter(|point| point.iter().all(|&value| value < places[length]));
    let word = |point: &[u64]| {
        point
            .iter()
            .fold(0, |word, &value| word << bits | table.get(value as usize).copied().unwrap_or_else(|| spread(value)))
    };
    let mut words: Vec<u128> = inside.map(word).collect();
    arithmetic.limits.spend(40 * words.len())?;
    words.sort_unstable();
    let members = words.len() as u64;
    let trie = Trie::new(words, width * bits, length, arithmetic)?;

    let Some((states, depth)) = merge(&trie, length, arithmetic)? else { return Ok(None) };
    if !accepts_all(&trie, &states) || count(&states, length) != members {
        return Ok(None);
    }
    let unpack =
        |letter: Letter| (0..width).rev().map(|track| (letter >> (track * bits) & ((1 << bits) - 1)) as u8).collect();
    let explicit = states[1..].iter().map(|(accepting, moves)| {
        (*accepting, moves.iter().map(|&(letter, target)| (unpack(letter), target as usize - 1)).collect())
    });
    let vars: Vec<Var> = (0..width as Var).collect();
    let raw = Relation::from_transitions(
        vars.clone(),
        arithmetic.numeration.digits(),
        explicit.collect(),
        &arithmetic.limits,
    )?;
    Ok(Some(Hypothesis { relation: raw.and(&arithmetic.universe(&vars)?, &arithmetic.limits)?, slack: length - depth }))
}

impl Trie {
    fn new(words: Vec<u128>, letter_bits: usize, length: usize, arithmetic: &Arithmetic) -> Result<Trie> {
        let mut children = vec![Vec::new(); 2];
        let mut known: FxHashMap<Vec<(Letter, Subtree)>, Subtree> = FxHashMap::default();
        let mut level: Vec<(u128, Subtree)> = words.into_iter().map(|word| (word, 1)).collect();
        let mut row = Vec::new();
        for _ in 0..length {
            arithmetic.limits.spend(15 * level.len())?;
            let parent = |siblings: &[(u128, Subtree)]| {
                row.clear();
                row.extend(siblings.iter().map(|&(word, tree)| ((word & ((1 << letter_bits) - 1)) as Letter, tree)));
                let tree = known.get(&row).copied().unwrap_or_else(|| {
                    children.push(row.clone());
                    *known.entry(row.clone()).or_insert(children.len() as Subtree - 1)
                });
                (siblings[0].0 >> letter_bits, tree)
            };
            level = level.chunk_by(|a, b| a.0 >> letter_bits == b.0 >> letter_bits).map(parent).collect();
        }
        Ok(Trie { children, root: level.first().map_or(0, |&(_, tree)| tree) })
    }

    fn child(&self, tree: Subtree, letter: Letter) -> Subtree {
        follow(&self.children[tree as usize], letter)
    }
}

fn follow(moves: &[(Letter, u32)], letter: Letter) -> u32 {
    moves.binary_search_by_key(&letter, |&(own, _)| own).map_or(0, |index| moves[index].1)
}

type States = Vec<(bool, Vec<(Letter, State)>)>;

/// The states, and the length of the longest prefix that one of them needs.
fn merge(trie: &Trie, length: usize, arithmetic: &Arithmetic) -> Result<Option<(States, usize)>> {
    let mut root: Vec<Subtree> =
        std::iter::successors(Some(trie.root), |&tree| Some(trie.child(tree, 0))).take(length + 1).collect();
    root.reverse();
    // A trie of the signatures. Each of its nodes knows the first state whose signature passes through it.
    let mut index: FxHashMap<(u32, Subtree), (u32, State)> = FxHashMap::default();
    let mut classify = |signature: &[Subtree], fresh: State| {
        let visit = |(node, _): (u32, State), &tree: &Subtree| {
            let next = index.len() as u32 + 1;
            *index.entry((node, tree)).or_insert((next, fresh))
        };
        signature.iter().fold((0, 0), visit).1
    };
    classify(&vec![0; length + 1], 0);
    classify(&root, 1);
    let mut signatures = vec![Vec::new(), root];
    let mut states: States = vec![(false, Vec::new())];
    while let Some(signature) = signatures.get(states.len()).cloned() {
        if signature.len() == 1 {
            return Ok(None);
        }
        if states.len() > arithmetic.limits.nodes {
            return Err(Stop::TooLarge);
        }
        if states.len().is_multiple_of(64) {
            arithmetic.limits.spend(64 * 500 * length)?;
        }
        let mut letters: Vec<Letter> =
            signature.iter().flat_map(|&tree| &trie.children[tree as usize]).map(|&(letter, _)| letter).collect();
        letters.extend((states.len() == 1).then_some(0));
        letters.sort_unstable();
        letters.dedup();
        let mut moves = Vec::new();
        for letter in letters {
            let next: Vec<Subtree> = signature[1..].iter().map(|&tree| trie.child(tree, letter)).collect();
            // Leading zeros must not matter.
            let target = if states.len() == 1 && letter == 0 { 1 } else { classify(&next, signatures.len() as State) };
            if target as usize == signatures.len() {
                signatures.push(next);
            }
            moves.push((letter, target));
        }
        states.push((signature[0] == 1, moves));
    }
    Ok(Some((states, length + 1 - signatures[signatures.len() - 1].len())))
}

fn accepts_all(trie: &Trie, states: &States) -> bool {
    let (mut seen, mut stack) = (FxHashSet::default(), vec![(trie.root, 1)]);
    while let Some((tree, state)) = stack.pop() {
        let (accepting, moves) = &states[state as usize];
        if state == 0 || tree == 1 && !accepting {
            return false;
        }
        let pairs = trie.children[tree as usize].iter().map(|&(letter, child)| (child, follow(moves, letter)));
        stack.extend(pairs.filter(|&pair| seen.insert(pair)));
    }
    true
}

/// How many strings of this length are accepted.
fn count(states: &States, length: usize) -> u64 {
    let mut counts: Vec<u64> = states.iter().map(|(accepting, _)| u64::from(*accepting)).collect();
    for _ in 0..length {
        let total = |moves: &Vec<(Letter, State)>| {
            moves.iter().fold(0u64, |sum, &(_, to)| sum.saturating_add(counts[to as usize]))
        };
        counts = states.iter().map(|(_, moves)| total(moves)).collect();
    }
    counts[1]
}
