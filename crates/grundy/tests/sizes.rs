//! Large positions, long sums and many questions, each within counted work.

mod common;

use common::*;
use grundy::{Budget, Game, Int, Method, Outcome, Position, Solution, SolveOptions, Solver};
use grundy_rules::reference::Reference;

const QUOTIENT: &str = "position a, b symmetric\nend if a == 0 or b == 0\nmove (a - k*b, b) for k in 1..a // b";
const ROOT: &str = "position x\nmove (y) for y in 0..isqrt(x) if y < x and y**4 >= x";
const INNER_DIVISOR: &str = "position n where n >= 1\nmove (n - d) for d in divisors(n) if 1 < d < n";
const ODD_DIVISOR: &str =
    "position n where n >= 1\nend if n == 1\nmove (n // d) for d in divisors(n) if d > 1 and d % 2 == 1\nmove (n - 1)";
const STAIRS: &str = "position a, b, c, d, e\nmove (a - k, b, c, d, e) for k in 1..a
move (a + k, b - k, c, d, e) for k in 1..b\nmove (a, b + k, c - k, d, e) for k in 1..c
move (a, b, c + k, d - k, e) for k in 1..d\nmove (a, b, c, d + k, e - k) for k in 1..e";

fn limited(limit: usize) -> SolveOptions {
    let mut options = SolveOptions::default();
    options.limit = limit;
    options
}

/// The answer, and the milliseconds of work that it took. The methods get the shares that they get by default.
fn measured(solver: &mut Solver, parts: &[Position], options: &SolveOptions, budget: &Budget) -> (Solution, f64) {
    let budget = budget.with_work(60_000_000_000);
    (solver.solve(parts, options, &budget).unwrap_or_else(|error| panic!("{error}")), budget.spent() as f64 / 1e6)
}

#[track_caller]
fn solve(game: &Game, position: &str, millis: f64) -> Solution {
    let parts = game.position(position, &ample()).unwrap();
    let (solution, spent) =
        measured(&mut game.solver(), &parts, &SolveOptions::default(), &ample().with_memory(200 << 20));
    assert!(spent <= millis, "{position} took {spent}");
    solution
}

fn heaps(sizes: impl IntoIterator<Item = u64>) -> Vec<Position> {
    sizes.into_iter().map(|size| vec![size.into()]).collect()
}

fn targets(solution: &Solution) -> Vec<String> {
    solution.winning_moves.iter().map(|found| grundy_rules::show_sum(&found.to)).collect()
}

fn nim_sum(parts: &[Position]) -> Int {
    parts.iter().fold(Int::ZERO, |sum, part| &sum ^ &part[0])
}

#[test]
fn long_sums_of_nim() {
    let (nim, mut rng) = (builtin("nim"), fastrand::Rng::with_seed(1));
    let random = heaps((0..200_000).map(|_| rng.u64(..=1_000_000_000)));
    let lone = heaps((1..=50_001).chain([1 << 40]));
    for (parts, listed, more) in
        [(heaps(1..=8002), 100, true), (random, 5, true), (lone, 1, false), (heaps([1; 10_001]), 1, false)]
    {
        let (solution, spent) =
            measured(&mut nim.solver(), &parts, &SolveOptions::default(), &ample().with_memory(200 << 20));
        assert_eq!((solution.outcome, solution.grundy), (Outcome::N, Some(nim_sum(&parts))));
        assert_eq!((solution.winning_moves.len(), solution.more_moves), (listed, more));
        assert!(solution.winning_moves.iter().all(|found| nim_sum(&found.to).is_zero()));
        assert!(spent < 500.0, "{} parts took {spent}", parts.len());
    }
    assert_eq!(nim_sum(&heaps(1..=8002)), 8003.into());
    let (ones, _) = measured(&mut nim.solver(), &heaps([1; 3001]), &limited(1), &ample().with_memory(2 << 20));
    assert_eq!((ones.outcome, ones.more_moves), (Outcome::N, false));
}

#[test]
fn equal_moves_are_listed_once() {
    assert_eq!(targets(&solve(&builtin("kayles"), "1 11", 10.0)), ["(1) + (3) + (7)"]);
    assert_eq!(targets(&solve(&builtin("nim"), "5 5 5", 10.0)), ["(0) + (5) + (5)"]);
    let both = rules("position n\nmove (n - 1)\nmove (i) + (n - 1 - i) for i in 0..n - 1");
    assert_eq!(solve(&both, "2 1", 10.0).winning_moves.len(), 2);
    let misere = rules("play misere\nposition n\nmove (n - k) for k in 1..n");
    assert_eq!(solve(&misere, "10^9 10^9 10^9", 5000.0).winning_moves.len(), 1);
}

/// The winning moves as the reference interpreter has them, each as its parts that have a move, in order.
fn reference_targets(game: &Game, parts: &[Position]) -> Vec<Vec<Position>> {
    let (mut reference, mut all) = (Reference::new(game.rules(), &ample()), Vec::new());
    for (index, part) in parts.iter().enumerate() {
        for found in game.rules().moves(part, &ample()).unwrap() {
            let to = [&parts[..index], &found.parts, &parts[index + 1..]].concat();
            all.extend((reference.outcome(&to).unwrap() == Outcome::P).then(|| essence(game, to)));
        }
    }
    all.sort();
    all.dedup();
    all
}

fn essence(game: &Game, mut parts: Vec<Position>) -> Vec<Position> {
    let is_empty =
        |part: &Position| part.iter().all(Int::is_zero) && game.rules().moves(part, &ample()).unwrap().is_empty();
    parts.retain(|part| !(game.rules().splits() && is_empty(part)));
    parts.sort();
    parts
}

#[track_caller]
fn assert_moves_agree(game: &Game, solver: &mut Solver, parts: &[Position]) -> usize {
    let solution = solver.solve(parts, &limited(100_000), &ample()).unwrap();
    let totals: Vec<Int> = solution.winning_moves.iter().map(|found| found.to.iter().flatten().sum()).collect();
    assert!(solution.exhaustive && !solution.more_moves && totals.iter().rev().is_sorted());
    let first = solver.solve(parts, &limited(2), &ample()).unwrap();
    assert_eq!(first.winning_moves, solution.winning_moves[..totals.len().min(2)], "{parts:?}\n{}", game.source());
    let mut found: Vec<_> = solution.winning_moves.into_iter().map(|found| essence(game, found.to)).collect();
    found.sort();
    assert_eq!(found, reference_targets(game, parts), "{parts:?}\n{}", game.source());
    found.len()
}

#[test]
fn winning_moves_of_sums_agree_with_the_reference() {
    let mut moves = 0;
    for seed in 0..150 {
        let (game, mut rng) = (rules(&grundy_tables::random::game(seed)), fastrand::Rng::with_seed(seed));
        let (pool, mut solver) = (positions(&game, if game.is_misere() { 9 } else { 100 }), game.solver());
        for count in (1..4).filter(|_| !pool.is_empty()) {
            let parts: Vec<Position> = (0..count).map(|_| pool[rng.usize(..pool.len())].clone()).collect();
            moves += assert_moves_agree(&game, &mut solver, &[&parts[..], &parts[..count / 3]].concat());
        }
    }
    assert_floor(moves, 800);
}

#[test]
fn splits_read_off_a_sequence_agree_with_the_reference() {
    let mut moves = 0;
    for name in ["grundy", "0.6", "0.007", "0.16", "4.7", "0.106"] {
        let game = builtin(name);
        let mut solver = game.solver();
        for parts in [heaps([300]), heaps([311, 7]), heaps([290, 263])] {
            moves += assert_moves_agree(&game, &mut solver, &parts);
        }
    }
    assert_floor(moves, 450);
}

#[test]
fn many_questions_share_their_work() {
    let mut brief = limited(1);
    brief.wants_grundy = false;
    let batch = |game: &Game, questions: &[Vec<Position>], options: &SolveOptions| {
        let mut solver = game.solver();
        questions
            .iter()
            .map(|parts| measured(&mut solver, parts, options, &ample()))
            .fold((0, 0.0), |(lost, spent), own| (lost + usize::from(own.0.outcome == Outcome::P), spent + own.1))
    };
    let (grundy, questions) = (builtin("grundy"), (19_001..=20_000).map(|heap| heaps([heap])).collect::<Vec<_>>());
    let ((lost, all), (_, largest)) = (batch(&grundy, &questions, &brief), batch(&grundy, &questions[999..], &brief));
    assert!(lost == 0 && all < 2.0 * largest, "{all} {largest}");

    let (wythoff, mut rng) = (builtin("wythoff"), fastrand::Rng::with_seed(2));
    let mut questions: Vec<_> = (0..998).map(|_| vec![vec![rng.u32(..5000).into(), rng.u32(..5000).into()]]).collect();
    questions.extend([[618, 1000], [4181, 2584]].map(|pair| vec![pair.map(Int::from).to_vec()]));
    let ((lost, all), (also_lost, with_values)) =
        (batch(&wythoff, &questions, &brief), batch(&wythoff, &questions, &limited(100)));
    assert!(lost >= 1 && lost == also_lost && all < 300.0 && with_values < 3000.0, "{lost} {all} {with_values}");
}

#[test]
fn one_winning_move_is_enough() {
    let quotient = rules(QUOTIENT);
    let solution = solve(&quotient, "2147483647,1", 200.0);
    assert_eq!((solution.outcome, solution.exhaustive, solution.more_moves), (Outcome::N, false, true));
    assert_eq!(targets(&solution), ["(0, 1)"]);
    assert_eq!(targets(&solve(&quotient, "10^40 + 1, 2", 200.0)), ["(3, 2)"]);
    assert_eq!(solve(&quotient, "10^40 + 1, 10^40", 500.0).outcome, Outcome::P);
    assert_eq!(
        solve(&rules("position n\nmove (n - k) for k in 1..n if gcd(n, k) == 1"), "10^9 + 7", 200.0).outcome,
        Outcome::N
    );
    let prime = rules("position n\nmove (n - k) for k in 1..n if isprime(k)");
    assert_eq!(solve(&prime, "10^9", 500.0).outcome, Outcome::N);
    // No order is found in which these moves go down.
    let doubling =
        rules("position n, m\nend if n >= 10**12 or m == 0\nmove (n + 1, m - 1)\nmove (n * m, 0) if isprime(n)");
    assert_eq!(targets(&solve(&doubling, "10^9 + 7, 10^9", 10_000.0))[0], "(1000000007000000000, 0)");
}

#[test]
fn divisors_of_large_numbers() {
    let odd = rules(ODD_DIVISOR);
    assert_eq!(targets(&solve(&odd, "9999999", 100.0)), ["(9999998)", "(1)"]);
    // The second player wins from a power of 2 above 2, and from twice an odd prime.
    for (position, outcome) in
        [("10^9", Outcome::N), ("2^60", Outcome::P), ("2 * (10^18 + 9)", Outcome::P), ("10^20", Outcome::N)]
    {
        assert_eq!(solve(&odd, position, 1000.0).outcome, outcome, "{position}");
    }
    let inner = rules(INNER_DIVISOR);
    assert_eq!(solve(&inner, "10^6", 3000.0).outcome, Outcome::N);
    assert_eq!(solve(&inner, "10^9 + 7", 10.0).outcome, Outcome::P);
}

#[test]
fn a_small_table_decides_a_position_that_leaps_into_it() {
    let solution = solve(&rules(ROOT), "777777777777", 500.0);
    assert_eq!((solution.outcome, &solution.grundy), (Outcome::N, &Some(2.into())));
    assert_eq!(targets(&solution)[0], "(6723)");
    let (root, mut rng) = (rules(ROOT), fastrand::Rng::with_seed(3));
    let mut parts = heaps((0..1000).map(|_| rng.u64(..777_777_777_777)));
    parts.extend(heaps([777_777_777_777]));
    // The values change only at these heaps.
    let steps = [(0u64, 0), (4, 1), (16, 2), (82, 0), (6724, 3), (50_626, 1), (2_562_991_876, 2)];
    let value = |part: &Position| steps.iter().rfind(|step| Int::from(step.0) <= part[0]).unwrap().1;
    let (solution, spent) = measured(&mut root.solver(), &parts, &limited(0), &ample());
    assert_eq!(solution.grundy, Some(parts.iter().fold(0, |sum, part| sum ^ value(part)).into()));
    assert!(spent < 4000.0, "{spent}");
}

#[test]
fn play_that_leaves_every_box_is_searched() {
    let solution = solve(&rules(STAIRS), "3,4,0,2,7", 300.0);
    assert_eq!((solution.outcome, solution.grundy, solution.basis), (Outcome::N, Some(4.into()), Method::Search));
}
