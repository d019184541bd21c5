//! A finite commutative monoid with a P-portion, and its presentation.

use rustc_hash::FxHashSet;

/// An index in a monoid; 0 is the identity.
pub type Element = u32;
/// A product of generators, by their rising indices.
pub type Word = Vec<usize>;

/// Its elements are in the order of their shortest words.
#[derive(Clone, Debug)]
pub struct Monoid {
    /// Each element times each generator.
    pub products: Vec<Vec<Element>>,
    /// The first of the shortest words of each element.
    pub words: Vec<Word>,
    /// Whether each is in the P-portion.
    pub is_lost: Vec<bool>,
}

impl Monoid {
    /// How many elements it has.
    pub fn order(&self) -> usize {
        self.words.len()
    }

    /// The product of two elements.
    pub fn times(&self, a: Element, b: Element) -> Element {
        self.words[b as usize].iter().fold(a, |product, &generator| self.products[product as usize][generator])
    }

    /// Each word that is no element's own although all its divisors are, with its element. They define the monoid.
    pub fn relations(&self) -> Vec<(Word, Element)> {
        let own: FxHashSet<&Word> = self.words.iter().collect();
        let longer = self.words.iter().zip(&self.products).flat_map(|(word, products)| {
            let from = word.last().copied().unwrap_or(0);
            (from..products.len()).map(move |generator| ([&word[..], &[generator]].concat(), products[generator]))
        });
        let is_least = |word: &Word| (0..word.len()).all(|at| own.contains(&[&word[..at], &word[at + 1..]].concat()));
        let mut relations: Vec<_> = longer.filter(|(word, _)| !own.contains(word) && is_least(word)).collect();
        relations.sort_by_key(|(word, _)| (word.last().copied(), word.len()));
        relations
    }
}
