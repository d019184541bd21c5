//! Formulas about any number of heaps: conditions on the folds that theorems about such games are known to use.

use grundy_rules::ast::Expr;
use grundy_rules::{Budget, Game, Int, Position, syntax};

use super::cover;
use super::features::{Column, Feature, Features, Shape};
use crate::formula::{condition, coordinates, term};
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

/// The phrase with the list's name, a modulus, and names for its variables that hide nothing.
pub fn phrase(game: &Game, text: &str, modulus: i64) -> Option<Expr> {
    let list = &game.list.as_ref()?.name;
    let free = |name: &str| {
        std::iter::once(name.to_owned())
            .chain((1..).map(|number| format!("{name}{number}")))
            .find(|own| !game.declares(own) && own != list)
    };
    let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').map(|piece| {
        let (word, rest) = piece.split_at(piece.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
        Some(
            match word {
                "L" => list.clone(),
                "m" => modulus.to_string(),
                "h" | "i" | "b" => free(word)?,
                _ => word.to_owned(),
            } + rest,
        )
    });
    syntax::formula(&words.collect::<Option<String>>()?).ok()
}

/// Bodies that fit the positions with these values, the shortest first. `level` is 0, or `None` for the function.
pub fn formulas(game: &Game, level: Option<u64>, examples: &[(Position, u64)], budget: &Budget) -> Vec<Expr> {
    let is_ordered = game.list.as_ref().is_some_and(|list| !list.symmetric);
    let at_each = |value: &dyn Fn(&[Int]) -> Option<i64>| {
        examples.iter().map(|(position, _)| value(position)).collect::<Option<Vec<i64>>>()
    };
    let column = |expr: Expr| {
        let own = term(game, &expr)?;
        Some(Column {
            values: at_each(&|position| game.evaluator(position, budget).number(&own).ok()?.to_i64())?,
            expr,
        })
    };
    let folded = |text: &str, modulus| column(phrase(game, text, modulus)?);
    let fixed: Vec<Column> = coordinates(game).into_iter().filter_map(column).collect();
    let mut sums: Vec<Column> = SUMS.iter().filter_map(|text| folded(text, 0)).collect();
    let mut xors: Vec<Column> = folded("xor(L)", 0).into_iter().collect();
    let terms = TERMS
        .iter()
        .map(|own| (*own, 0))
        .chain((2..=8).flat_map(|modulus| [("h % m", modulus), ("(h - 1) % m", modulus)]));
    for (own, modulus) in terms {
        xors.extend(
            folded(&format!("xor({own} for h in L)"), modulus).filter(|xor| xor.values.iter().all(|&value| value >= 0)),
        );
        for places in PLACES.iter().filter(|_| is_ordered && !own.contains(['-', '+'])) {
            xors.extend(folded(&format!("xor({own} for h at i in L if {places})"), modulus));
            sums.extend((own == "h").then(|| folded(&format!("sum(h for h at i in L if {places})"), 0)).flatten());
        }
    }
    sums.extend((3..=4).filter_map(|modulus| folded("count(h for h in L if h % m != 0)", modulus)));
    sums.extend((2..=3).filter_map(|least| folded("count(h for h in L if h > m)", least)));
    sums.extend(
        fixed
            .iter()
            .flat_map(|own| [0, 1].map(|place| Column::linear(&[1, 1], &[own.clone(), sums[place].clone()], 0)))
            .collect::<Vec<_>>(),
    );
    xors.extend(
        fixed
            .iter()
            .map(|own| Column::fold(grundy_rules::ir::Binary::Xor, &[own.clone(), xors[0].clone()]))
            .collect::<Vec<_>>(),
    );
    sums.extend(fixed);

    let mut features = Features {
        all: Vec::new(),
        reach: REACH,
        coordinates: Vec::new(),
        sorted: Vec::new(),
        nim_sums: Vec::new(),
        remainders: Vec::new(),
    };
    for sum in &sums {
        features.add_sum(&[1], std::slice::from_ref(sum));
        for modulus in 2..=6 {
            features.add_remainder(&sum.modulo(modulus), modulus, 4);
            features.remainders.push(sum.modulo(modulus));
        }
    }
    for Column { expr, values } in &xors {
        let bins = values.iter().map(|&value| value.min(4) as u16).collect();
        features.all.push(Feature { shape: Shape::NimSum(expr.clone()), bins, length: expr.size() + 6 });
    }
    for expr in (3..=5).filter_map(|modulus| phrase(game, COLUMNS, modulus)) {
        let holds = condition(game, &expr)
            .and_then(|own| at_each(&|position| game.evaluator(position, budget).holds(&own).ok().map(i64::from)));
        features.all.extend(holds.map(|own| Feature {
            bins: own.into_iter().map(|own| own as u16).collect(),
            length: expr.size(),
            shape: Shape::Truth(expr),
        }));
    }
    features.drop_repeats();

    let all = 0..examples.len() as u32;
    let mut bodies: Vec<Expr> = match level {
        Some(_) => {
            let (cold, others) = all.partition(|&place| examples[place as usize].1 == 0);
            cover::formula(&features, cold, others, tuning::LONG_FORMULA, budget).into_iter().collect()
        }
        None => {
            let stock: Vec<Column> = xors
                .iter()
                .flat_map(|own| [own.clone(), own.map(own.expr.clone() ^ 1, |value| value ^ 1)])
                .chain(sums)
                .chain(features.remainders.clone())
                .collect();
            let misses = |own: &Column| {
                Vec::from_iter(
                    all.clone().filter(|&place| own.values[place as usize] != examples[place as usize].1 as i64),
                )
            };
            // The best single term, and another for the lists that it misses.
            let Some(main) = stock.iter().min_by_key(|own| (misses(own).len(), own.expr.size())) else {
                return Vec::new();
            };
            let missed = misses(main);
            let others = stock.iter().filter(|own| {
                missed.iter().all(|&place| own.values[place as usize] == examples[place as usize].1 as i64)
            });
            let both = others.take(if missed.is_empty() { 0 } else { 6 }).filter_map(|own| {
                let guard = cover::formula(&features, missed.clone(), misses(own), tuning::LONG_FORMULA / 4, budget)?;
                crate::formula::cases(vec![(guard, own.expr.clone()), (Expr::truth(true), main.expr.clone())])
            });
            both.chain(missed.is_empty().then(|| main.expr.clone())).collect()
        }
    };
    bodies.sort_by_key(Expr::size);
    bodies
}
