//! Formulas about any number of heaps: conditions on the folds that theorems about such games are known to use.

use std::sync::Arc;

use grundy_rules::ast::Expr;
use grundy_rules::ir::{Binary, Compare, Term};
use grundy_rules::{Budget, Game, Position, syntax};
use rustc_hash::FxHashSet;

use super::cover;
use super::features::{Column, Feature, Features, Shape};
use super::guesser::Guesser;
use crate::formula::{ClosedForm, cases, condition, coordinates, term};
use crate::table::Sample;
use crate::tuning;

/// A fold is compared with constants up to this. Larger ones would describe the edge of the sample.
const REACH: i64 = 4;

/// Folds of the list `L`, with the heap `h` at index `i`. They are phrases of the rule language, so they stand as text.
const SUMS: [&str; 14] = [
    "count(L)",
    "sum(L)",
    "max(L)",
    "min(L)",
    "count(h for h in L if h == 1)",
    "count(h for h in L if h == 2)",
    "count(h for h in L if h > 1)",
    "count(h for h in L if h % 2 == 0)",
    "count(h for h in L if h % 2 == 1)",
    "count(h for h in L if h == max(L))",
    "sum(h // 2 for h in L)",
    "sum(h + 1 for h in L)",
    "sum(h for h in L if h > 1)",
    "sum(h + 1 for h in L if h > 1)",
];
/// What is folded by `xor`, beside the remainders by each modulus `m`.
const TERMS: [&str; 5] = ["h", "h - 1", "h + 1", "h // 2", "(h + 1) // 2"];
const PLACES: [&str; 3] = ["i % 2 == 0", "i % 2 == 1", "i > 0"];
const COLUMNS: &str = "forall b in 1..max(L): ispow(b, 2) implies count(h for h in L if h & b > 0) % m == 0";

/// A name like this one that hides nothing.
fn free(game: &Game, name: &str) -> String {
    let is_free = |own: &String| !game.declares(own) && game.list.as_ref().is_none_or(|list| list.name != *own);
    let mut names = std::iter::once(name.to_owned()).chain((1..).map(|number| format!("{name}{number}")));
    names.find(is_free).unwrap_or_default()
}

/// The phrase with the list's name, a modulus, and names for its variables that hide nothing.
pub fn phrase(game: &Game, text: &str, modulus: i64) -> Option<Expr> {
    let list = &game.list.as_ref()?.name;
    let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').map(|piece| {
        let (word, rest) = piece.split_at(piece.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
        Some(
            match word {
                "L" => list.clone(),
                "m" => modulus.to_string(),
                "h" | "i" | "b" => free(game, word),
                _ => word.to_owned(),
            } + rest,
        )
    });
    syntax::formula(&words.collect::<Option<String>>()?).ok()
}

/// If the heaps never interact under normal play: the nim-sum and the maximum of a formula for the value of one heap.
fn of_heap_values(game: &Game, budget: &Budget) -> Option<[Expr; 2]> {
    let (mut normal, name, list) = (game.clone(), free(game, "h"), Expr::name(&game.list.as_ref()?.name));
    normal.misere = false;
    let one = normal.one_heap(&name).filter(|one| one.dimension() == 1)?;
    let sample = Sample::take(&one, None, tuning::HEAP_VALUES, budget).ok()?;
    let value = Guesser::new(&one, None).thorough().formulas(&sample, budget).first()?.form.body()?;
    Some(["xor", "max"].map(|fold| Expr::aggregate(fold, value.clone(), (&name, None), list.clone(), None)))
}

/// How a formula may speak of a fold.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Sum,
    NimSum,
    Truth,
}

/// The folds that formulas are made of, each with its value at every example.
fn stock(game: &Game, examples: &[(Position, u64)], budget: &Budget) -> Vec<(Use, Column)> {
    let is_ordered = game.list.as_ref().is_some_and(|list| !list.symmetric);
    let column = |expr: Expr| {
        let own = term(game, &expr)
            .or_else(|| Some(Term::choice(condition(game, &expr)?, Term::number(1), Term::number(0))))?;
        let value = |(position, _): &(Position, u64)| game.evaluator(position, budget).number(&own).ok()?.to_i64();
        Some(Column { values: examples.iter().map(value).collect::<Option<_>>()?, expr })
    };
    let folded = |text: &str, modulus| column(phrase(game, text, modulus)?);
    let mut sums: Vec<Column> = SUMS.iter().filter_map(|text| folded(text, 0)).collect();
    let mut xors: Vec<Column> = folded("xor(L)", 0).into_iter().collect();
    let remainders = (2..=8).flat_map(|modulus| [("h % m", modulus), ("(h - 1) % m", modulus)]);
    for (own, modulus) in TERMS.iter().map(|own| (*own, 0)).chain(remainders) {
        let is_natural = |xor: &Column| xor.values.iter().all(|&value| value >= 0);
        xors.extend(folded(&format!("xor({own} for h in L)"), modulus).filter(is_natural));
        for places in PLACES.iter().filter(|_| is_ordered && !own.contains(['-', '+'])) {
            xors.extend(folded(&format!("xor({own} for h at i in L if {places})"), modulus));
            sums.extend((own == "h").then(|| folded(&format!("sum(h for h at i in L if {places})"), 0)).flatten());
        }
    }
    sums.extend((3..=4).filter_map(|modulus| folded("count(h for h in L if h % m != 0)", modulus)));
    sums.extend((2..=3).filter_map(|least| folded("count(h for h in L if h > m)", least)));
    if let Some([xor, max]) = of_heap_values(game, budget) {
        xors.extend(column(xor));
        sums.extend(column(max));
    }
    for own in coordinates(game).into_iter().filter_map(column) {
        let totals: Vec<Column> =
            sums.iter().take(2).map(|sum| Column::linear(&[1, 1], &[own.clone(), sum.clone()], 0)).collect();
        xors.extend(xors.first().map(|xor| Column::fold(Binary::Xor, &[own.clone(), xor.clone()])));
        sums.extend(totals.into_iter().chain([own]));
    }
    let truths = (3..=5).filter_map(|modulus| folded(COLUMNS, modulus)).collect();
    let kinds = [(Use::Sum, sums), (Use::NimSum, xors), (Use::Truth, truths)];
    kinds.into_iter().flat_map(|(kind, all): (Use, Vec<Column>)| all.into_iter().map(move |own| (kind, own))).collect()
}

fn features<'a>(folds: impl IntoIterator<Item = &'a (Use, Column)>) -> Features {
    let (all, coordinates, sorted, nim_sums, remainders) = Default::default();
    let mut features = Features { all, reach: REACH, coordinates, sorted, nim_sums, remainders };
    for (kind, column @ Column { expr, values }) in folds {
        let bins = values.iter().map(|&value| value.min(4) as u16).collect();
        match kind {
            Use::NimSum => {
                features.all.push(Feature { shape: Shape::NimSum(expr.clone()), bins, length: expr.size() + 6 })
            }
            Use::Truth => features.all.push(Feature { shape: Shape::Truth(expr.clone()), bins, length: expr.size() }),
            Use::Sum => {
                features.add_sum(&[1], std::slice::from_ref(column));
                for modulus in 2..=6 {
                    features.add_remainder(&column.modulo(modulus), modulus, 4);
                    features.remainders.push(column.modulo(modulus));
                }
            }
        }
    }
    features.drop_repeats();
    features
}

/// Conditions for the P-positions: from all the folds, and from each pair that tells them from the rest. The fewer its
/// folds, the less a proof needs to know of how they bear on each other.
fn conditions(stock: &[(Use, Column)], examples: &[(Position, u64)], budget: &Budget) -> Vec<Expr> {
    let (cold, others): (Vec<u32>, _) = (0..examples.len() as u32).partition(|&place| examples[place as usize].1 == 0);
    let tells = |[(_, a), (_, b)]: &[&(Use, Column); 2]| {
        let key = |&place: &u32| (a.values[place as usize], b.values[place as usize]);
        let keys: FxHashSet<_> = cold.iter().map(key).collect();
        budget.spend(20 * cold.len() as u64).is_ok() && others.iter().all(|place| !keys.contains(&key(place)))
    };
    let pairs = (0..stock.len()).flat_map(|last| stock[..last].iter().map(move |first| [first, &stock[last]]));
    let fitted =
        |features: Features| cover::formula(&features, cold.clone(), others.clone(), tuning::LONG_FORMULA, budget);
    let whole = fitted(features(stock));
    // Bouton's rule for misère play, which holds of all tame games.
    let of = |wanted| stock.iter().filter(move |own| own.0 == wanted).map(|own| &own.1);
    let tame = of(Use::NimSum).flat_map(|xor| of(Use::Sum).map(move |max| (xor, max))).filter_map(|(xor, max)| {
        let is_cold = |place: usize| xor.values[place] == i64::from(max.values[place] <= 1);
        (0..examples.len()).all(|place| is_cold(place) == (examples[place].1 == 0)).then_some(())?;
        let aim = cases(vec![(max.expr.clone().compare(Compare::Le, 1), 1.into()), (Expr::truth(true), 0.into())])?;
        Some(xor.expr.clone().equals(aim))
    });
    let is_simple = whole.as_ref().is_some_and(|own| own.size() <= tuning::SIMPLE_FOLDS);
    let most = if is_simple { 0 } else { tuning::FOLD_PAIRS };
    pairs.filter(tells).take(most).filter_map(|pair| fitted(features(pair))).chain(tame).chain(whole).collect()
}

/// Terms for the Grundy values: the best single one, with another for the lists that it misses.
fn functions(stock: &[(Use, Column)], examples: &[(Position, u64)], budget: &Budget) -> Vec<Expr> {
    let (features, of) =
        (features(stock), |wanted| stock.iter().filter(move |own| own.0 == wanted).map(|own| own.1.clone()));
    let xors = of(Use::NimSum).flat_map(|own| [own.clone(), own.map(own.expr.clone() ^ 1, |value| value ^ 1)]);
    let terms: Vec<Column> = xors.chain(of(Use::Sum)).chain(features.remainders.clone()).collect();
    let is_right = |own: &Column, place: u32| own.values[place as usize] == examples[place as usize].1 as i64;
    let misses = |own: &Column| Vec::from_iter((0..examples.len() as u32).filter(|&place| !is_right(own, place)));
    let Some(main) = terms.iter().min_by_key(|own| (misses(own).len(), own.expr.size())) else { return Vec::new() };
    let missed = misses(main);
    if missed.is_empty() {
        return vec![main.expr.clone()];
    }
    let others = terms.iter().filter(|own| missed.iter().all(|&place| is_right(own, place)));
    let both = others.take(6).filter_map(|own| {
        let guard = cover::formula(&features, missed.clone(), misses(own), tuning::LONG_FORMULA / 4, budget)?;
        cases(vec![(guard, own.expr.clone()), (Expr::truth(true), main.expr.clone())])
    });
    both.collect()
}

/// Claims that fit the positions with these values, the shortest first. With `level` 0, those about the P-positions
/// come before those about the function, which may be found where the former are not.
pub fn formulas(
    game: &Game,
    level: Option<u64>,
    examples: &[(Position, u64)],
    budget: &Budget,
) -> Vec<Arc<ClosedForm>> {
    let stock = stock(game, examples, budget);
    let best = |level: Option<u64>, mut bodies: Vec<Expr>| {
        bodies.sort_by_key(Expr::size);
        bodies.dedup();
        bodies.into_iter().take(tuning::FOLD_GUESSES).filter_map(move |body| ClosedForm::new(game, level, body))
    };
    let sets = if level.is_some() { conditions(&stock, examples, budget) } else { Vec::new() };
    best(level, sets).chain(best(None, functions(&stock, examples, budget))).collect()
}
