//! Long loops, their cuts and windows, and the shortcuts of the walk, against the reference interpreter.

mod common;

use std::collections::BTreeSet;
use std::sync::Arc;

use common::*;
use grundy_rules::reference::Reference;
use grundy_rules::{Budget, Game, Int};
use grundy_tables::{Kind, Lister, Solver, Table, random};

/// A game of one heap, with loops long enough to be cut, guards that cut them or only seem to, and parts chosen apart.
fn curved(seed: u64) -> Game {
    let mut rng = fastrand::Rng::with_seed(seed);
    let choices = [
        "|| where n != 7| where n >= 2|\nend if n <= #",
        "(k) for k in 0..n - 1|(k // #) for k in 0..n - 1|(n - k) for k in 1..n|(n - k * k) for k in 1..n|(n - 2**k) for k in 0..n|(n - fib(k)) for k in 1..n\
         |(n // k - 1) for k in 1..n|(k) + (j) for k in 0..n - 1 for j in {0, #, n // 2} if j < n and k < 30\
         |(k) + (j) for k in divisors(n) for j in divisors(n) if j < n and k < n|(k) for j in 0..# for k in 0..n - 1 - j",
        "true|k * k <= n|k**3 >= n|k**9 > n|2k + # < n|n // (k + 1) >= #|k * (n - k) <= # * n|isqrt(k) < n % 9|(k - 20) * (k - 20) > n\
         |max(k, 50) <= n // #|n - k * k * # < 100|isprime(k)|k % 3 != 1|(-k) * k > -n|fib(k) <= n|n % 2 == 0",
    ];
    let mut pick = |index: usize| rng.choice(choices[index].split('|').collect::<Vec<_>>()).unwrap();
    let (head, rule, first, second) = (pick(0), pick(1), pick(2), pick(2));
    let text = format!(
        "position n{head}\nmove {rule} {} {first} and {second}",
        if rule.contains(" if ") { "and" } else { "if" }
    );
    load(&text.chars().map(|c| if c == '#' { rng.char('1'..='4') } else { c }).collect::<String>())
}

fn listed(lister: &mut Lister, position: &[Int], window: u64) -> (BTreeSet<String>, u64) {
    let mut moves = BTreeSet::new();
    let longest = lister.each(position, window, &mut |found| {
        moves.insert(format!("{:?}", found.to_move(position.len())));
        Ok(true)
    });
    (moves, longest.unwrap())
}

#[test]
fn the_lister_gives_the_moves_of_the_reference() {
    let (budget, mut cut_short) = (Budget::default(), 0);
    let games = (0..200).map(|seed| (curved(seed), 900)).chain((0..150).map(|seed| (load(&random::game(seed)), 40)));
    for (seed, (game, side)) in games.enumerate() {
        let (game, mut rng) = (Arc::new(game), fastrand::Rng::with_seed(seed as u64));
        let mut lister = Lister::new(&game, true, &budget);
        for _ in 0..3 {
            let position: Vec<Int> = (0..game.dimension()).map(|_| rng.u32(2..side).into()).collect();
            let expected: BTreeSet<String> =
                game.moves(&position, &budget).unwrap().iter().map(|found| format!("{found:?}")).collect();
            assert_eq!(listed(&mut lister, &position, u64::MAX).0, expected, "{position:?}\n{}", game.source.text);
            let (some, longest) = listed(&mut lister, &position, 5);
            assert!(
                some.is_subset(&expected) && (longest > 10 || some == expected),
                "{position:?}\n{}",
                game.source.text
            );
            cut_short += usize::from(some != expected);
        }
    }
    assert!(cut_short > 200, "{cut_short}");
}

#[test]
fn a_loop_costs_only_as_much_as_it_has_moves() {
    let game = Arc::new(load("position n\nmove (n - k**3) for k in 1..n if k * k > 10**7"));
    let mut lister = Lister::new(&game, false, &Budget::default().with_work(1_000_000));
    assert_eq!(listed(&mut lister, &position(&[1_000_000_000_000]), u64::MAX).0.len(), 10_000 - 3162);
}

#[test]
fn tables_with_cuts_and_shortcuts_agree_with_the_reference() {
    for seed in 0..40 {
        let game = curved(seed);
        check(
            &game,
            &[330],
            Kind::Grundy,
            &expected(&game, &[330], Kind::Grundy),
            &[(USUAL, 1), (PLAIN, 1), (DENSE, 2)],
        );
    }
}

#[test]
fn a_hasty_search_agrees_with_a_table() {
    let budget = Budget::default();
    for seed in 0..120 {
        let (game, mut rng) = (load(&random::game(seed)), fastrand::Rng::with_seed(seed));
        let to =
            vec![if game.splits() && game.misere { 3 } else { [200, 40, 20][game.dimension() - 1] }; game.dimension()];
        let rows = rows(&Table::build(&game, &to, Kind::Outcome, &budget).unwrap());
        for (tuple, value) in rng.choose_multiple(&rows, 4) {
            let mut solver = Solver::new(&game, &budget);
            solver.hasten(true);
            let lost = solver.outcome(&[position(tuple)]).unwrap() == grundy_rules::ir::Outcome::P;
            assert_eq!(lost, *value == 0, "{tuple:?} in\n{}", game.source.text);
        }
    }
}

#[test]
fn a_leap_into_a_table_agrees_with_the_reference() {
    let budget = Budget::default();
    for rules in [
        "move (y) for y in 0..isqrt(n) if y < n and y**4 >= n",
        "play misere\nmove (y) for y in 0..isqrt(n) if y < n and y % 3 == n % 3\nmove () if n % 7 == 0",
        "end if n == 20000000\nmove (y) for y in n // 9000..isqrt(n) - 1 if y * y * 3 > n",
        "move (y) + (y // 2) for y in 1..isqrt(n) - 1",
    ] {
        let game = load(&format!("position n\n{rules}"));
        let (mut solver, mut reference) = (Solver::new(&game, &budget), Reference::new(&game, &budget));
        for heap in [9_000_001, 6724, 20_000_000, 77_777, 4_000_003].map(|heap| position(&[heap])) {
            assert!(solver.leaps(&heap));
            assert_eq!(solver.grundy(&heap), reference.grundy(&heap), "{heap:?} in {rules}");
        }
    }
}
