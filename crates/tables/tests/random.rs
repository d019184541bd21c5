//! Seeded random games, through every engine, thread count and instruction set.
//!
//! `GRUNDY_SEEDS=1000..9000` runs other seeds.

mod common;

use common::*;
use grundy_rules::Budget;
use grundy_rules::reference::Reference;
use grundy_tables::{Kind, Solver, Table, random};

fn seeds(count: u64) -> std::ops::Range<u64> {
    std::env::var("GRUNDY_SEEDS").map_or(0..count, |range| {
        let (first, end) = range.split_once("..").unwrap();
        first.parse().unwrap()..end.parse().unwrap()
    })
}

/// A box with about these sides for one, two and three coordinates. Half of them are cubes, which symmetry needs.
fn corner(seed: u64, dimension: usize, sides: [u64; 3]) -> Vec<u64> {
    let (mut rng, side) = (fastrand::Rng::with_seed(seed), sides[dimension - 1]);
    (0..dimension).map(|_| if seed.is_multiple_of(2) { side } else { rng.u64(0..=side + side / 2) }).collect()
}

#[test]
fn every_engine_agrees_with_the_reference() {
    for seed in seeds(250) {
        let game = load(&random::game(seed));
        check_all(&game, &corner(seed, game.dimension(), [150, 11, 4]));
    }
}

/// Boxes too large for the reference interpreter, with rows of several batches and values of several words.
#[test]
fn the_fast_engines_agree_with_the_walk_on_larger_boxes() {
    for seed in seeds(60) {
        let game = load(&random::game(seed + 5000));
        let to = corner(seed, game.dimension(), [1500, 70, 11]);
        for kind in [Kind::Grundy, Kind::Outcome].into_iter().filter(|_| game.offers_grundy()) {
            let walked =
                grundy_tables::Request::new(&game, &to, PLAIN, &Budget::default()).unwrap().table(kind).unwrap();
            check(&game, &to, kind, &rows(&walked), &[(USUAL, 2), (EAGER, 1), (DENSE, 2)]);
        }
    }
}

/// The writer follows the sweep by less than a band, so it must never be ahead of any thread.
#[test]
fn a_table_that_is_written_meanwhile_is_whole() {
    for (name, threads) in [("wythoff", 2), ("maharaja", 3)] {
        let (game, budget, mut sink) = (published(name), Budget::default().with_threads(threads), Collector::default());
        grundy_tables::stream(&game, &[1500, 1500], Kind::Grundy, &budget, &mut sink).unwrap();
        assert!(sink.rows == rows(&Table::build(&game, &[1500, 1500], Kind::Grundy, &budget).unwrap()), "{name}");
    }
}

/// Rows whose length is a power of two are padded, and the sieve's scouts must skip the padding.
#[test]
fn scouts_on_padded_rows_find_the_same_p_positions() {
    let games = seeds(80).map(|seed| load(&random::game(seed + 9000)));
    for game in games.filter(|game| game.dimension() == 2 && !game.splits()).take(12) {
        let cold = |tuning, threads| {
            let budget = Budget::default().with_threads(threads);
            let points = grundy_tables::Request::new(&game, &[255, 255], tuning, &budget)?.points(Kind::Outcome, 0);
            points.map(|points| points.iter().map(<[u64]>::to_vec).collect::<Vec<_>>())
        };
        assert_eq!(cold(EAGER, 3).unwrap(), cold(PLAIN, 1).unwrap(), "{}", game.source.text);
    }
}

#[test]
fn the_solver_agrees_with_the_reference_on_sums() {
    for seed in seeds(150) {
        let (game, budget) = (load(&random::game(seed)), Budget::default());
        let (mut solver, mut reference) = (Solver::new(&game, &budget), Reference::new(&game, &budget));
        let side = 5 / game.dimension() as u64;
        let mut parts = expected(&game, &vec![side; game.dimension()], Kind::Outcome);
        fastrand::Rng::with_seed(seed).shuffle(&mut parts);
        let parts: Vec<_> = parts.iter().take(3).map(|row| position(&row.0)).collect();
        for sum in (0..=parts.len()).map(|count| &parts[..count]) {
            assert_eq!(solver.outcome(sum), reference.outcome(sum), "{sum:?} in\n{}", game.source.text);
            assert_eq!(solver.remoteness(sum), reference.remoteness(sum), "{sum:?} in\n{}", game.source.text);
        }
    }
}

/// So many questions make the solver change from its search to ever larger tables.
#[test]
fn the_solver_agrees_with_tables_in_any_order() {
    for seed in seeds(60) {
        let (game, budget) = (load(&random::game(seed)), Budget::default());
        let (to, mut solver) = (corner(seed, game.dimension(), [600, 30, 8]), Solver::new(&game, &budget));
        let mut values = Table::build(&game, &to, Kind::Grundy, &budget).map_or(Vec::new(), |table| rows(&table));
        assert!(game.offers_grundy() || values.is_empty());
        if seed % 3 == 0 {
            fastrand::Rng::with_seed(seed).shuffle(&mut values);
        }
        for (tuple, value) in &values {
            let lost = solver.outcome(&[position(tuple)]).unwrap() == grundy_rules::ir::Outcome::P;
            assert_eq!(lost, *value == 0, "{tuple:?} in\n{}", game.source.text);
        }
        for (tuple, value) in &values {
            assert_eq!(solver.grundy(&position(tuple)), Ok(*value), "{tuple:?} in\n{}", game.source.text);
        }
    }
}

#[test]
fn work_does_not_depend_on_threads() {
    let random = seeds(40).map(|seed| load(&random::game(seed)));
    for game in random.chain(corpus().into_iter().map(|(_, game)| game)).filter(|game| game.offers_grundy()) {
        let to = vec![[400, 30, 7, 3, 2, 2][game.dimension() - 1]; game.dimension()];
        check_work(&game, &to, Kind::Grundy, EAGER);
        check_work(&game, &to, Kind::Outcome, USUAL);
    }
    // These values overflow the cells on the way, and the last two games share out the sparse-space sieve.
    check_work(&published("wythoff"), &[600, 600], Kind::Grundy, USUAL);
    for code in ["0.6", "0.007"] {
        check_work(&load(&grundy_rules::code::to_rules(code).unwrap().unwrap().rules), &[40_000], Kind::Grundy, USUAL);
    }
}

#[test]
fn a_solver_goes_on_after_its_work_is_used_up() {
    let (game, far) = (published("wythoff"), position(&[300, 200]));
    let (mut solver, mut allowed) = (Solver::new(&game, &Budget::default()), 1000);
    let value = loop {
        solver.set_budget(&Budget::default().with_work(allowed));
        match solver.grundy(&far) {
            Ok(value) => break value,
            Err(error) => assert_eq!(error, grundy_rules::Limit::Work.into()),
        }
        allowed *= 2;
    };
    assert!(allowed > 100_000, "{allowed}");
    assert_eq!(
        Table::build(&game, &[300, 200], Kind::Grundy, &Budget::default()).unwrap().get(&[300, 200]),
        Some(value)
    );
}
