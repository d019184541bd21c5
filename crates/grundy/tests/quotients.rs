//! Misère quotients, and what they answer, against published values and search.

mod common;

use common::*;
use grundy::{Game, Int, Method, Outcome, Position, Query, Settings, SolveOptions, Verdict, Verification, verify};

fn misere(spec: &str) -> Game {
    Game::open(spec, &Settings { misere: true, ..Settings::default() }).unwrap()
}

fn solve(solver: &mut grundy::Solver, heaps: &[u64], method: Method) -> (Outcome, Vec<Vec<Position>>) {
    let (mut options, parts) = (SolveOptions::default(), Vec::from_iter(heaps.iter().map(|&heap| vec![heap.into()])));
    options.method = Some(method);
    let found = solver.solve(&parts, &options, &ample()).unwrap();
    (found.outcome, found.winning_moves.into_iter().map(|own| own.to).collect())
}

#[test]
fn published_quotients_match_and_are_certified() {
    let table = std::fs::read_to_string(format!("{CORPUS}/misere-quotients.tsv")).unwrap();
    assert_eq!(table.lines().count(), 16);
    for row in table.lines().skip(1) {
        let cell = |column| row.split('\t').nth(column).and_then(|own: &str| own.parse::<u64>().ok());
        let game = builtin(row.split('\t').next().unwrap());
        let found = game.quotient(cell(1), &ample()).unwrap();
        assert_eq!((Some(found.order as u64), found.period.map(|own| own.1)), (cell(2), cell(4)), "{row}");
        assert!(cell(3).is_none_or(|size| size == found.p_portion.len() as u64), "{row}");
        let certificate = game.quotient_certificate(&found).unwrap();
        assert!(
            matches!(verify(certificate.as_bytes(), Some(&game), &ample()), Ok(Verification::Accepted(_))),
            "{row}"
        );
    }
    assert_eq!(
        builtin("0.75").quotient(None, &ample()).unwrap().relations,
        ["a^2 = 1", "b^3 = b", "bc = ab", "c^2 = b^2"]
    );
}

#[test]
fn quotients_agree_with_search_on_sums_of_four_heaps() {
    for code in ["0.75", "0.77", "0.15", "0.07", "0.123"] {
        let (game, budget) = (misere(code), ample());
        let mut search = grundy_heaps::Misere::new(grundy_rules::take_break::TakeBreak::of(game.rules()).unwrap());
        let (mut solver, mut options) = (game.solver(), SolveOptions::default());
        (options.method, options.limit) = (Some(Method::Theorem), 0);
        // A misère sum without splits is proved as a game of its own, unless it has more parts than this.
        let padding = if game.rules().splits() { 0 } else { 3 };
        for index in 0..21u64.pow(4) {
            let heaps: Vec<u64> = (0..4 + padding).map(|place| index / 21u64.pow(place) % 21).collect();
            if heaps.is_sorted_by(|a, b| a >= b) {
                let parts = Vec::from_iter(heaps.iter().map(|&heap| vec![heap.into()]));
                assert_eq!(
                    solver.solve(&parts, &options, &budget).unwrap().outcome,
                    search.outcome(&heaps, &budget).unwrap(),
                    "{code} {heaps:?}"
                );
            }
        }
    }
}

#[test]
fn random_codes_have_the_moves_that_search_finds() {
    let mut settled = 0;
    for seed in seeds(40) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let code = format!("0.{}{}{}", rng.u8(..8), rng.u8(..8), rng.u8(4..8));
        let game = misere(&code);
        let found = game.quotient(Some(12), &brief(200)).unwrap();
        let certificate = game.quotient_certificate(&found).unwrap();
        assert!(matches!(verify(certificate.as_bytes(), None, &ample()), Ok(Verification::Accepted(_))), "{code}");
        let (mut by_quotient, mut by_search) = (game.solver(), game.solver());
        for _ in (0..30).filter(|_| found.verdict == Verdict::Proved) {
            let heaps: Vec<u64> = (0..rng.u8(1..5)).map(|_| rng.u64(..=12)).collect();
            assert_eq!(
                solve(&mut by_quotient, &heaps, Method::Theorem),
                solve(&mut by_search, &heaps, Method::Search),
                "{code} {heaps:?}"
            );
        }
        settled += usize::from(found.verdict == Verdict::Proved);
    }
    assert_floor(settled, 30);
}

#[test]
fn a_huge_sum_gets_moves_to_lost_ones() {
    let (game, budget) = (misere("0.77"), ample());
    let mut solver = game.solver();
    for text in ["10^30 10^20 17", "10^30", "10^30+7 10^30+2"] {
        let found = solver.solve(&game.position(text, &budget).unwrap(), &SolveOptions::default(), &budget).unwrap();
        assert_eq!(found.outcome == Outcome::N, !found.winning_moves.is_empty(), "{text}");
        for own in found.winning_moves {
            assert_eq!(solver.solve(&own.to, &SolveOptions::default(), &budget).unwrap().outcome, Outcome::P);
        }
    }
}

#[test]
fn sums_are_counted_as_search_counts_them() {
    let (game, mut query) = (misere("0.75"), Query::new("n >= 1"));
    let mut solver = game.solver();
    query.to = vec![14.into()];
    let triples = (0..14u64.pow(3)).map(|index| [1, 14, 196].map(|place| 1 + index / place % 14));
    let lost: Vec<[u64; 3]> =
        triples.filter(|heaps| solve(&mut solver, heaps, Method::Search).0 == Outcome::P).collect();
    let count = |query: &Query, unordered| game.count_heaps(3, unordered, query, &ample()).unwrap().count.unwrap();
    assert_eq!(
        [count(&query, false), count(&query, true)],
        [lost.len(), lost.iter().filter(|own| own.is_sorted()).count()].map(Int::from)
    );
    // Bounds alone are counted by the period, and any other condition heap by heap.
    query.to = vec![1000.into()];
    let by_period = count(&query, false);
    query.formula = "n * n >= 1".to_owned();
    assert_eq!(count(&query, false), by_period);
}

#[test]
fn genera_are_those_in_print() {
    // Berlekamp, Conway and Guy, Winning Ways, chapter 13.
    let kayles = "0^120 1^031 2^20 3^31 1^031 4^146 3^31 2^20 1^13 4^046 2^20 6^46 4^046";
    let genera = |code, to| Vec::from_iter(builtin(code).genera(&[to], &ample()).unwrap().into_iter().map(|own| own.1));
    assert_eq!(genera("0.77", 12).join(" "), kayles);
    // The short table is searched, and the long one is read off a quotient.
    assert_eq!(genera("0.71", 26), genera("0.71", 120)[..27]);
}

#[test]
fn an_infinite_quotient_ends_with_the_last_partial_one() {
    let found = builtin("0.6").quotient(None, &ample()).unwrap();
    assert_eq!((found.verdict, found.order, found.heaps.len(), found.period), (Verdict::Unknown, 304, 17, None));
}
