//! Recurrences and other laws, against the reference interpreter.

mod common;

use common::*;
use fastrand::Rng;
use grundy::{Game, Goal, Int, Method, Outcome, SolveOptions, Verdict};
use grundy_rules::reference::Reference;

fn solve(game: &Game, position: &str, options: &SolveOptions) -> grundy::Solution {
    game.solver().solve(&game.position(position, &ample()).unwrap(), options, &ample()).unwrap()
}

#[test]
fn the_corpus_is_proved_and_solved_far_out() {
    let rows = [
        ("at-most-a-kth", "G == if n % 7 == 0 then n // 7 else G(6n // 7)", "10^18"),
        ("at-most-a-third", "G == if n == 0 then 0 else if n % 3 == 1 then n // 3 + 1 else G(2n // 3 - 1)", "10^18"),
        ("at-most-half", "G == if n % 2 == 0 then n // 2 else G(n // 2)", "10^18"),
        ("delete-nim", "G == valuation((a | b) + 1, 2)", "10^18, 10^18 + 3"),
    ];
    for (name, formula, far) in rows {
        let whole = corpus(&format!("recurrences/{name}"));
        let finding = whole.checker().check(&whole.claims()[0], None, &ample()).unwrap();
        assert_eq!(finding.verdict, Verdict::Proved, "{name}");
        assert_verifies(&whole, whole.findings_certificate(&[finding], &ample()).unwrap());

        let game = without_claims(&whole);
        let proof = prove(&game, Goal::Grundy, &ample());
        assert_eq!(proof.formula.as_deref(), Some(formula));
        assert_agrees(&game, &proof, 900);
        assert_verifies(&game, game.proof_certificate(&proof));
        let found = solve(&game, far, &SolveOptions::default());
        assert_eq!((found.basis, &found.grundy), (Method::Theorem, &proof.grundy(&found.position[0])), "{name}");
        assert_eq!(proof.grundy(&found.winning_moves[0].to[0]), Some(Int::ZERO), "{name}");
    }
}

#[test]
fn small_heaps_may_be_irregular() {
    for (moves, goal) in [
        ("1..(n - 1) // 2", Goal::Grundy),
        ("1..n // 4 + 1\nplay misere", Goal::Outcomes),
        ("1..n // 3 + 2", Goal::Grundy),
    ] {
        let game = rules(&format!("position n\nmove (n - j) for j in {moves}"));
        let proof = prove(&game, goal, &brief(8000));
        assert!(proof.is_by_induction(), "{moves}");
        assert_agrees(&game, &proof, 200);
        assert_verifies(&game, game.proof_certificate(&proof));
    }
}

#[test]
fn equal_steps_are_skipped() {
    let game = corpus("recurrences/at-most-a-kth");
    assert_eq!(solve(&game, "10^9", &SolveOptions::default()).grundy, Some(30_579_759.into()));
    // One step at a time, as the recurrence is written.
    let (k, mut heap) = (30_000u64, 900_000_017u64);
    while heap % k != 0 {
        heap -= heap / k + 1;
    }
    let game = rules(&format!("position n\nmove (n - j) for j in 1..n // {k}"));
    assert_eq!(solve(&game, "900000017", &SolveOptions::default()).grundy, Some((heap / k).into()));
}

#[test]
fn a_recurrence_is_proved_for_every_param() {
    let family = corpus("recurrences/at-most-a-kth").family(&["k"], Some("k >= 1")).unwrap();
    let finding = family.checker().check(&family.claims()[0], None, &ample()).unwrap();
    assert_eq!(finding.verdict, Verdict::Proved);
    assert_verifies(&family, family.findings_certificate(&[finding], &ample()).unwrap());
    let wrong = check(&family, "G == if n % k == 0 then n // k else G(n - 1)", &ample());
    assert_eq!(wrong.verdict, Verdict::Refuted);
}

#[test]
fn a_guess_answers_only_when_it_is_assumed() {
    let game = without_claims(&corpus("recurrences/take-a-divisor"));
    let proof = prove(&game, Goal::Grundy, &ample());
    assert_eq!((proof.verdict, proof.guess.as_deref()), (Verdict::Tested, Some("G == valuation(n, 2)")));
    assert_eq!((game.proof_certificate(&proof), proof.grundy(&[4.into()])), (None, None));

    let (far, mut options) = (game.position("2^70 3^40", &ample()).unwrap(), SolveOptions::default());
    let mut solver = game.solver();
    options.assumes_guess = true;
    let found = solver.solve(&far, &options, &brief(8000)).unwrap();
    assert_eq!((found.basis, found.outcome, found.grundy), (Method::Guess, Outcome::N, Some(70.into())));
    // The same solver must not answer from it unasked.
    assert!(solver.solve(&far, &SolveOptions::default(), &brief(100)).is_err());
}

#[test]
fn a_list_whose_next_member_would_lie_beyond_the_table_is_no_guess() {
    // Its P-positions are 0 and the powers of 22.
    let proof = prove(&random(510), Goal::Outcomes, &brief(1500));
    assert_eq!((proof.first.len(), proof.guess), (3, None));
}

#[test]
fn a_recurrence_that_does_not_descend_is_never_used() {
    let game = builtin("aliquot");
    assert_ne!(check(&game, "G == G(n)", &brief(300)).verdict, Verdict::Refuted);
    let game = corpus("recurrences/at-most-half");
    let mut checker = game.checker();
    for (claim, verdict) in
        [("G == G(n)", Verdict::Proved), ("G == G(2n + 1)", Verdict::Proved), ("G == G(2n)", Verdict::Refuted)]
    {
        let finding = checker.check(&game.claim("test", claim).unwrap(), None, &ample()).unwrap();
        assert_eq!(finding.verdict, verdict, "{claim}");
        let certificate = game.findings_certificate(&[finding], &ample()).unwrap().unwrap();
        assert!(!certificate.contains(&format!("recurrence {claim}")));
    }
}

/// A game of one heap whose moves are an interval or a few floors, or of two heaps, one of which is split.
fn random(seed: u64) -> Game {
    let mut rng = Rng::with_seed(seed);
    let modulus = rng.u8(2..8);
    let floor = format!("({}n + {}) // {modulus}", rng.u8(1..modulus), rng.u8(..=modulus));
    let moves = match rng.u8(..12) {
        0..=3 => format!("move (n - j) for j in 1..{floor}"),
        4 => format!("move (n - j) for j in {}..{floor}", rng.u8(2..4)),
        5 => format!("move (m) for m in {floor}..n - 1"),
        6 | 7 => format!("move (m) for m in 0..{floor} if m < n"),
        8 => format!("move ({floor}) if {floor} < n\nmove (n // {}) if n > 0", rng.u8(2..5)),
        9 => format!("move (n - j) for j in 1..min({floor}, {})", rng.u16(50..900)),
        10 => {
            let target = rng.choice(["n - d", "n // d", "d"]).unwrap();
            format!("move ({target}) for d in divisors(n) if {target} < n and d % {} != 0", rng.u8(2..30))
        }
        _ => {
            return rules(&format!("position a, b symmetric\nmove (i, a - {0} - i) for i in 0..a - {0}", rng.u8(1..4)));
        }
    };
    let domain = if rng.u8(..4) == 0 { format!(" where n >= {}", rng.u8(1..4)) } else { String::new() };
    rules(&format!("position n{domain}\n{}{moves}", if rng.u8(..6) == 0 { "play misere\n" } else { "" }))
}

#[test]
fn the_laws_of_random_games_hold() {
    let (mut laws, mut guesses, mut failed, mut count) = (0, 0, 0, 0);
    for seed in seeds(12) {
        let game = random(seed);
        let goal = if seed % 3 == 0 || game.is_misere() { Goal::Outcomes } else { Goal::Grundy };
        let proof = prove(&game, goal, &brief(1500));
        count += 1;
        if proof.is_by_induction() {
            laws += 1;
            assert_agrees(&game, &proof, 400);
            assert_verifies(&game, game.proof_certificate(&proof));
            assert_moves_win(&game);
        } else if let (Some(guess), Some(to)) = (&proof.guess, proof.tested_to) {
            let finding =
                game.checker().check(&game.claim("guess", guess).unwrap(), Some(4 * to), &brief(5000)).unwrap();
            let is_tested = finding.tested_to.is_none_or(|own| own >= 4 * to);
            println!("{seed}: {guess}, to {to}, is {} to {:?}", finding.verdict, finding.tested_to);
            (guesses, failed) =
                (guesses + usize::from(is_tested), failed + usize::from(finding.verdict == Verdict::Refuted));
        }
    }
    println!(
        "{laws} of {count} games have a proved law; {failed} of {guesses} guesses fail on a table four times as large"
    );
    assert_floor(laws, count / 5);
    assert!(100 * failed < guesses.max(1));
}

/// By the theorem, each position of a stretch gets its outcome, and legal moves to P-positions.
fn assert_moves_win(game: &Game) {
    let (mut solver, mut options, mut reference) =
        (game.solver(), SolveOptions::default(), Reference::new(game.rules(), &ample()));
    (options.method, options.wants_grundy) = (Some(Method::Theorem), false);
    for position in positions(game, 150).into_iter().rev().take(12) {
        let found = solver.solve(std::slice::from_ref(&position), &options, &ample()).unwrap();
        let legal = game.rules().moves(&position, &ample()).unwrap();
        assert_eq!(found.outcome == Outcome::P, reference.grundy(&position).unwrap() == 0);
        assert_eq!(
            found.winning_moves.is_empty(),
            found.outcome == Outcome::P || legal.is_empty(),
            "{}",
            game.source()
        );
        for own in found.winning_moves {
            assert!(legal.iter().any(|other| other.parts == own.to) && reference.grundy(&own.to[0]).unwrap() == 0);
        }
    }
}
