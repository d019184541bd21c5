//! Strategies, short formulas and openings, against the reference interpreter.

mod common;

use common::*;
use grundy::{Budget, Game, Int, Proof, ProveOptions, Verdict, Verification};
use grundy_rules::reference::Reference;

fn with_strategy(game: &Game, budget: &Budget) -> Proof {
    let mut options = ProveOptions::default();
    options.strategy = true;
    game.prove(&options, budget).unwrap()
}

/// Fails unless the certificate is accepted, and from each won position of a box the strategy makes a legal move that wins.
fn assert_wins(game: &Game, proof: &Proof, cells: u64) {
    let (rules, budget) = (game.rules(), ample());
    let mut reference = Reference::new(rules, &budget);
    for position in positions(game, cells) {
        let mut options: Vec<_> = rules.moves(&position, &budget).unwrap().into_iter().map(|own| own.parts).collect();
        let mut is_lost = |parts: &[Vec<Int>]| {
            let nothing = u64::from(parts.is_empty() && game.is_misere());
            parts.iter().fold(nothing, |sum, part| sum ^ reference.grundy(part).unwrap()) == 0
        };
        options.retain(|parts| is_lost(parts));
        let chosen = game.follow(proof, &position, &budget).map(|(_, found)| found.to);
        let is_right = chosen.as_ref().map_or(options.is_empty(), |to| options.contains(to));
        assert!(is_right, "{chosen:?} from {position:?}, by {:?} of\n{}", proof.strategy, game.source());
    }
    let certificate = game.proof_certificate(proof).unwrap();
    assert!(certificate.contains("cases"));
    let verified = grundy::verify(certificate.as_bytes(), Some(game), &budget).unwrap();
    assert!(matches!(verified, Verification::Accepted(..)), "{verified:?}");
}

#[test]
fn the_strategies_of_the_best_known_games_win() {
    for name in
        ["founding/twin-two", "founding/chocolate", "founding/fibonacci-nim", "published/wythoff", "published/nim-3"]
    {
        let game = without_claims(&corpus(name));
        let proof = with_strategy(&game, &ample());
        assert!(matches!(&proof.strategy, Some(Ok(cases)) if cases.len() <= 16), "{name}: {:?}", proof.strategy);
        assert_wins(&game, &proof, 3000);
    }
}

#[test]
fn nine_in_ten_linear_games_have_a_strategy_that_wins() {
    let linear = Vec::from_iter(index().into_iter().filter(|row| row[1] == "linear"));
    let mut found = 0;
    // The long searches for these two find none. They count among the tenth.
    for [name, ..] in linear.iter().filter(|row| !row[0].ends_with("/rat.game") && !row[0].contains("thirty-one")) {
        let game = corpus(name);
        let proof = with_strategy(&game, &brief(30_000));
        if let Some(Ok(cases)) = &proof.strategy {
            assert!(cases.len() <= 16);
            assert_wins(&game, &proof, 1500);
            found += 1;
        }
    }
    assert_floor(found, (9 * linear.len()).div_ceil(10));
}

#[test]
fn the_strategies_of_random_games_win() {
    let mut found = 0;
    for seed in seeds(60) {
        let game = rules(&grundy_tables::random::game(seed));
        let proof = with_strategy(&game, &brief(400));
        if let Some(Ok(_)) = proof.strategy {
            assert_wins(&game, &proof, 300);
            found += 1;
        }
    }
    assert_floor(found, 20);
}

#[test]
fn a_certificate_with_a_changed_case_is_rejected() {
    let game = rules("position n\nmove (n - k) for k in 1..3");
    let proof = with_strategy(&game, &ample());
    let (certificate, to) = (game.proof_certificate(&proof).unwrap(), &proof.strategy.unwrap().unwrap()[0].to);
    let changed = certificate.replace(&format!("can_move{to}"), "can_move(n - 4)");
    assert_ne!(changed, certificate);
    assert!(!matches!(grundy::verify(changed.as_bytes(), None, &ample()).unwrap(), Verification::Accepted(..)));
}

#[test]
fn the_formulas_of_the_readable_games_are_about_as_short_as_their_claims() {
    let tokens = |formula: &str| grundy_rules::syntax::formula(formula).unwrap().tokens();
    let files = Vec::from_iter(std::fs::read_dir(format!("{CORPUS}/readable")).unwrap());
    for file in &files {
        let game = builtin(file.as_ref().unwrap().path().to_str().unwrap());
        let theirs = &game.rules().claims[0].text;
        let goal = if theirs.starts_with("G ==") { grundy::Goal::Grundy } else { grundy::Goal::Outcomes };
        let proof = prove(&without_claims(&game), goal, &ample());
        assert_agrees(&game, &proof, 100 * (game.coordinates().len() as u64).pow(2));
        let own = proof.openings.filter(|_| theirs.starts_with("forall")).or(proof.formula).unwrap();
        assert!(3 * tokens(&own) <= 4 * tokens(theirs) + 6, "`{own}` for `{theirs}`");
        assert_eq!(check(&game, &own, &ample()).verdict, Verdict::Proved);
    }
    assert_floor(files.len(), 7);
}

#[test]
fn can_move_and_median_mean_what_they_say() {
    let game = builtin("wythoff");
    for (claim, least) in [
        ("can_move() iff a + b > 0", ""),
        ("can_move(1, 2) iff (a == 1 and b > 2) or (b == 2 and a > 1) or (a > 1 and b == a + 1)", ""),
        ("can_move(0, 0) implies a * 1 == 0 or b == 0", "a=1 b=1"),
        ("median(a, b, 5) == a + b + 5 - min(a, b, 5) - max(a, b, 5)", ""),
        ("median(a, b, 5) <= 5", "a=6 b=6"),
    ] {
        let finding = check(&game, claim, &ample());
        let verdict = if least.is_empty() { Verdict::Proved } else { Verdict::Refuted };
        assert_eq!((finding.verdict, counterexample(&finding).join(" ")), (verdict, least.to_owned()), "{claim}");
    }
}
