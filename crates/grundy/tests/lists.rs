//! Games on any number of heaps: search, theorems by folds, and answers from those.

mod common;

use std::ops::ControlFlow;

use common::*;
use grundy::{Game, Goal, Int, Method, Outcome, Position, SolveOptions, Verdict, Verification};
use grundy_rules::reference::Reference;

const SOLVED: [&str; 8] =
    ["nim", "nim-misere", "greedy", "moore", "one-from-any", "break-any", "staircase", "take-or-merge"];

fn list(name: &str) -> Game {
    corpus(&format!("lists/{name}"))
}

/// The positions of up to `heaps` heaps, with no number above `largest`.
fn lists(game: &Game, heaps: usize, largest: u64) -> Vec<Position> {
    let (rules, mut found) = (game.rules(), Vec::new());
    for length in 0..=heaps {
        let mut keep = |position: &[Int]| {
            found.push(rules.canonical(position));
            Ok(ControlFlow::Continue(()))
        };
        grundy_tables::lists::each_in_box(rules, &vec![largest; rules.dimension() + length], &ample(), &mut keep)
            .unwrap();
    }
    found.sort();
    found.dedup();
    found
}

fn is_accepted(certificate: &str) -> bool {
    matches!(grundy::verify(certificate.as_bytes(), None, &ample()).unwrap(), Verification::Accepted(_))
}

/// Fails unless the outcomes are the reference's, and each won position with a move gets legal moves that win.
fn assert_solves(game: &Game, positions: &[Position], method: Method) {
    let (mut reference, mut solver) = (Reference::new(game.rules(), &ample()), game.solver());
    let mut options = SolveOptions::default();
    (options.method, options.limit) = (Some(method), 3);
    for position in positions {
        let (sum, about) = ([position.clone()], format!("{position:?} of\n{}", game.source()));
        let found = solver.solve(&sum, &options, &ample()).unwrap_or_else(|error| panic!("{error} at {about}"));
        assert_eq!(found.outcome, reference.outcome(&sum).unwrap(), "{about}");
        let (value, legal) = (reference.grundy(position).unwrap(), game.rules().moves(position, &ample()).unwrap());
        assert!(found.grundy.is_none_or(|own| own == value.into()), "{about}");
        assert_eq!(found.winning_moves.is_empty(), found.outcome == Outcome::P || legal.is_empty(), "{about}");
        for to in found.winning_moves.iter().map(|own| [game.rules().canonical(&own.to[0])]) {
            assert!(legal.iter().any(|own| game.rules().canonical(&own.parts[0]) == to[0]), "{to:?} from {about}");
            assert_eq!(reference.outcome(&to).unwrap(), Outcome::P, "{to:?} from {about}");
        }
    }
}

#[test]
fn search_agrees_with_the_reference_on_five_heaps_of_five() {
    for game in SOLVED.iter().chain(&["nim-with-a-pass", "welter"]).map(|name| list(name)) {
        let positions = lists(&game, 5, 5);
        assert_floor(positions.len(), 32);
        assert_solves(&game, &positions, Method::Search);
    }
}

#[test]
fn the_claims_of_the_corpus_are_decided_and_certified() {
    for game in SOLVED.iter().chain(&["count-divisors", "distinct-parts"]).map(|name| list(name)) {
        let mut checker = game.checker();
        let findings = Vec::from_iter(game.claims().iter().map(|claim| checker.check(claim, None, &ample()).unwrap()));
        for finding in &findings {
            let expected = if finding.label.starts_with("wrong") { Verdict::Refuted } else { Verdict::Proved };
            assert_eq!(finding.verdict, expected, "{} of {}: {}", finding.label, game.name(), finding.reason);
        }
        assert!(is_accepted(&game.findings_certificate(&findings, &ample()).unwrap().unwrap()), "{}", game.name());
    }
}

#[test]
fn the_formulas_of_the_corpus_are_found_from_the_rules_and_give_winning_moves() {
    for game in SOLVED.map(|name| without_claims(&list(name))) {
        let proof = prove(&game, Goal::Outcomes, &ample());
        assert!(proof.formula.is_some(), "{:?}\n{}", proof.reason, game.source());
        assert!(is_accepted(&game.proof_certificate(&proof).unwrap()), "{}", game.source());
        assert_solves(&game, &lists(&game, 3, 3), Method::Theorem);
    }
}

#[test]
fn a_counterexample_may_be_long_or_large() {
    let game = list("nim");
    let values =
        |claim| Vec::from_iter(check(&game, claim, &ample()).counterexample.unwrap().into_iter().map(|own| own.1));
    assert_eq!(values("P iff xor(heaps) == 0 and count(heaps) < 1000"), vec![Int::ONE; 1000]);
    assert_eq!(values("P implies max(heaps) < 10**12"), vec![Int::from(10u64.pow(12)); 2]);
    assert_eq!(values("P iff sum(heaps) % 2 == 0"), [2.into()]);
}

#[test]
fn a_rule_that_changes_far_out_spoils_the_proof() {
    for far in [
        "move a, b -> a - 1, b - 1 if count(heaps) > 500",
        "move a -> a + 1 if a == 10**9",
        "end if sum(heaps) == 10**6",
    ] {
        let game = rules(&format!("position heaps... symmetric\nmove a -> a - k for k in 1..a\n{far}"));
        assert_ne!(check(&game, "P iff xor(heaps) == 0", &brief(3000)).verdict, Verdict::Proved, "{far}");
    }
}

#[test]
fn a_long_list_is_answered_by_the_theorem() {
    let game = list("nim-misere");
    let mut rng = fastrand::Rng::with_seed(1);
    let heaps: Position = (0..20_000).map(|_| rng.u64(2..1 << 40).into()).collect();
    let found = game.solver().solve(&[heaps], &SolveOptions::default(), &ample()).unwrap();
    assert_eq!((found.outcome, found.basis), (Outcome::N, Method::Theorem));
    assert_eq!(found.winning_moves[0].to[0].iter().fold(0, |sum, heap| sum ^ heap.to_u64().unwrap()), 0);
}

#[test]
fn a_certificate_of_other_rules_or_another_formula_is_rejected() {
    let text = include_str!("../../checker/tests/fixtures/lists.cert");
    assert!(is_accepted(text));
    for (true_words, false_words) in [
        ("<= 1", "<= 2"),
        ("play misere", "play normal"),
        ("k in 1..a", "k in 1..min(a, 100)"),
        ("k in 1..a", "k in 0..a"),
        ("k in 1..a", "k in 1..a if count(heaps) != 1000"),
        ("move a", "move some of a"),
        ("rank sum", "rank count"),
    ] {
        assert!(text.contains(true_words) && !is_accepted(&text.replace(true_words, false_words)), "{false_words}");
    }
}

fn random_game(rng: &mut fastrand::Rng) -> Game {
    let (is_ordered, has_pass, [m, n]) = (rng.u8(..5) == 0, rng.u8(..8) == 0, [rng.u32(1..4), rng.u32(2..5)]);
    let mut pick = |options: &[&str]| options[rng.usize(..options.len())].to_owned();
    let mut text = format!(
        "param m = {m}\nparam n = {n}\nposition {}heaps...{}{}\n",
        if has_pass { "passes, " } else { "" },
        if is_ordered { "" } else { " symmetric" },
        if has_pass { " where passes <= 1" } else { "" }
    );
    let single = [
        "a -> a - k for k in 1..a",
        "a -> a - k for k in 1..m",
        "a -> a - 1",
        "a -> a - k for k in {1, n}",
        "a -> 0 if a > 0",
    ];
    let guards = ["", "", "", " if a == max(heaps)", " if a > m", " if count(heaps) > 1", " if sum(heaps) % 2 == 0"];
    let first = pick(&single);
    text += &match is_ordered {
        true => format!(
            "move {}\n",
            pick(&[
                "a, b -> a + k, b - k for k in 1..b",
                "a, b -> a + 1, b - 1",
                "a at i -> a - 1 if i % 2 == 1",
                &first
            ])
        ),
        false if first.contains(" if ") => format!("move {}{first}\n", pick(&["", "some of ", "1..2 of ", "all of "])),
        false => format!("move {}{first}{}\n", pick(&["", "", "", "some of ", "1..2 of ", "all of "]), pick(&guards)),
    };
    if !is_ordered {
        text += &pick(&[
            "",
            "",
            "",
            "",
            "move a, b -> a + b\n",
            "move a, b -> a - 1, b - 1\n",
            "move a -> i, a - i for i in 1..a - 1\n",
        ]);
    }
    text += if has_pass { "move () -> () with passes = 0 if passes == 1\n" } else { "" };
    rules(&(text + &pick(&["", "", "", "play misere", "end if count(heaps) == 1", "end if sum(heaps) < n"])))
}

/// A game that was drawn before is not tried again.
#[test]
fn random_games_agree_with_search() {
    let (mut seen, mut proved) = (std::collections::HashSet::new(), 0);
    for seed in seeds(40) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (game, goal) = (random_game(&mut rng), if rng.u8(..4) == 0 { Goal::Grundy } else { Goal::Outcomes });
        if !seen.insert((game.source().to_owned(), goal == Goal::Grundy)) {
            continue;
        }
        let (proof, about) = (prove(&game, goal, &brief(100)), format!("seed {seed}\n{}", game.source()));
        assert_solves(&game, &lists(&game, 3, 2), Method::Search);
        let Some(formula) = &proof.formula else { continue };
        let (claim, mut reference) =
            (game.rules().parse_claim("", "", formula).unwrap(), Reference::new(game.rules(), &ample()));
        for position in [lists(&game, 2, 12), lists(&game, 4, 4), lists(&game, 8, 1)].concat() {
            let holds = game.rules().evaluator(&position, &ample()).asking(&mut reference).holds(&claim.formula);
            assert_eq!(holds, Ok(true), "{formula} at {position:?} for {about}");
        }
        assert!(is_accepted(&game.proof_certificate(&proof).unwrap()), "{formula} for {about}");
        assert_solves(&game, &lists(&game, 3, 2), Method::Theorem);
        proved += 1;
    }
    println!("{proved} of {} different games were proved", seen.len());
    assert_floor(proved, 5);
}
