//! Traps for a false "proved" or "refuted".

mod common;

use common::*;
use grundy::{Error, Goal, Verdict};

#[test]
fn one_wrong_entry_far_away_is_found() {
    let game = builtin("twin-two");
    let finding = check(
        &game,
        "P iff (a == b and a % 4 < 2 or min(a, b) % 4 == 2 and abs(a - b) == 1) and a != 10**12 + 1",
        &ample(),
    );
    assert_eq!(counterexample(&finding), ["a=1000000000001", "b=1000000000001"]);
    let finding =
        check(&game, "G == (a xor b xor (a // 2 & b // 2 & 1)) + (if (a, b) == (7, 10**12) then 1 else 0)", &ample());
    assert_eq!(counterexample(&finding), ["a=7", "b=1000000000000"]);
}

#[test]
fn a_rule_that_changes_far_away_is_not_overlooked() {
    let game = rules("position n\nmove (n - 1)\nmove (n - 2) if n == 10**9");
    // Without the second rule the same work proves the claim, so it is not for want of work that it fails here.
    let verdict = |game, claim| check(game, claim, &brief(300)).verdict;
    let plain = rules("position n\nmove (n - 1)");
    assert_eq!([&plain, &game].map(|game| verdict(game, "P iff n % 2 == 0")), [Verdict::Proved, Verdict::Tested]);
    let verdicts = [&plain, &game].map(|game| prove(game, Goal::Outcomes, &brief(300)).verdict);
    assert_eq!(verdicts, [Verdict::Proved, Verdict::Unknown]);
    // Once the true pattern is known, the false one is refuted where they part.
    let mut checker = game.checker();
    let [right, wrong] = ["P iff n % 2 == (if n < 10**9 then 0 else 1)", "P iff n % 2 == 0"]
        .map(|claim| checker.check(&game.claim("test", claim).unwrap(), None, &ample()).unwrap());
    assert_eq!((right.verdict, counterexample(&wrong)), (Verdict::Proved, vec!["n=1000000000".to_owned()]));
}

#[test]
fn endless_play_far_away_is_never_proved() {
    // With the extra move, the even numbers still satisfy every condition on a P-set but termination.
    let cycle = rules("position n\nmove (n - 1)\nmove back: (n + 1) if n == 10**9 + 1");
    let error = cycle.prove(&Default::default(), &ample()).unwrap_err();
    assert!(
        matches!(&error, Error::Input(fault) if fault.message().starts_with("endless play: (1000000001)")),
        "{error}"
    );
    assert!(cycle.checker().check(&cycle.claim("cold", "P iff n % 2 == 0").unwrap(), None, &ample()).is_err());

    let with = |rule: &str| rules(&format!("position n\nmove (n - 1) if n <= 10**9 + 10**6\nmove {rule}"));
    let long = prove(&with("(n + 100001) if n == 10**9 + 1"), Goal::Outcomes, &brief(1000));
    assert_eq!((long.verdict, long.guess.as_deref()), (Verdict::Tested, Some("P iff n % 2 == 0")));
    assert!(long.reason.unwrap().starts_with("no ranking was found"));
    let short = with("(n + 1) if n > 10**9 and n % 2 == 1").prove(&Default::default(), &brief(1000));
    assert!(matches!(short, Err(Error::Input(fault)) if fault.cause() == grundy::Cause::EndlessPlay));
}

#[test]
fn symmetry_that_fails_far_away_is_an_error() {
    let game = rules("position a, b symmetric where a != 10**6 or b != 3\nmove (a - k, b) for k in 1..a");
    assert!(game.prove(&Default::default(), &ample()).unwrap_err().to_string().contains("symmetric"));
}

#[test]
fn play_that_raises_coordinates_is_proved_to_end() {
    for text in [
        "position a, b, c\nmove (a - k, b, c) for k in 1..a\nmove (a + k, b - k, c) for k in 1..b\nmove (a, b + k, c - k) for k in 1..c",
        "position a, b, c symmetric\nmove (a - k, b + k, c) for k in 1..(a - b) // 2",
        "position n\nend if n >= 100\nmove (n + k) for k in 1..10",
        "position a, b\nmove (a - 2, b + 3)\nmove (a + 1, b - 2)",
        "position n\nmove (n + 1) if n % 2 == 1\nmove (n - 4) if n % 2 == 0",
    ] {
        let game = rules(text);
        let proof = prove(&game, Goal::Outcomes, &ample());
        assert_eq!(proof.verdict, Verdict::Proved, "{text}");
        assert_agrees(&game, &proof, 300);
    }
}

#[test]
fn a_cut_off_quantifier_refutes_nothing() {
    let game = builtin("subtract-square");
    for claim in
        ["forall m: exists x: x > 1000m and P(x)", "exists x: x > 10**7 and P(x)", "not forall x: x < 10**7 or N(x)"]
    {
        // The reason shows that the test ran to its end.
        let finding = check(&game, claim, &brief(1000));
        assert!(
            finding.verdict == Verdict::Unknown && finding.reason.ends_with("no bounded test could refute it"),
            "{claim}"
        );
    }
    let tested = check(&game, "P implies N(n + 1)", &brief(1000));
    assert_eq!((tested.verdict, tested.tested_to), (Verdict::Tested, Some(10_000)));
    // Here no larger `k` can help, so the search is complete.
    assert_eq!(counterexample(&check(&game, "P implies exists k: n == k * k", &ample())), ["n=2"]);
}

#[test]
fn the_counterexample_has_the_least_sum() {
    let game = builtin("euclid");
    assert_eq!(
        counterexample(&check(&game, "N or (a, b) not in {(4, 4), (7, 7)} and a * b != 30", &ample())),
        ["a=4", "b=4"]
    );
    assert_eq!(
        counterexample(&check(&game, "forall x, y: x * y != 16 and (x, y) != (0, 7)", &ample())),
        ["x=0", "y=7"]
    );
    assert_eq!(counterexample(&check(&game, "forall x in -5..5, y: x + y != 3000 or x > 2", &ample())).len(), 2);
}

#[test]
fn a_tuple_that_is_no_position_makes_atoms_false() {
    let game = builtin("chocolate");
    for claim in [
        "not P(y + z + 1, z) and not N(y + z + 1, z)",
        "not G(z + 1, z) != 0 and not G(y - z - 1, z) not in {1}",
        "not (G(1, 0), y) != (5, y + 1)",
    ] {
        assert_eq!(check(&game, claim, &ample()).verdict, Verdict::Proved, "{claim}");
    }
}

#[test]
fn a_region_proves_nothing_outside_itself() {
    let game = builtin("chomp-3");
    assert_eq!(check(&game, "r == 2 implies (P iff p == q + 2)", &ample()).verdict, Verdict::Proved);
    assert_eq!(
        counterexample(&check(&game, "r == 2 implies (P iff p == q + 2 and q != 10**9)", &ample())),
        ["p=1000000002", "q=1000000000", "r=2"]
    );
    // Play leaves this region, so the rows cannot be solved apart.
    let yama = builtin("yama");
    assert_eq!(counterexample(&check(&yama, "y == 0 and x > 10**6 implies P", &ample())), ["x=1000001", "y=0"]);
}
