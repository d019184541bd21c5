//! Whatever the prover proves, the separate checker accepts.

mod common;

use common::*;
use grundy::{Finding, Game, Goal, PeriodOptions, Settings, Verdict, Verification, Verified, verify};

#[track_caller]
fn accepted(game: &Game, certificate: &str) -> Verified {
    match verify(certificate.as_bytes(), Some(game), &ample()) {
        Ok(Verification::Accepted(verified)) => verified,
        other => panic!("{other:?}\n{certificate}"),
    }
}

/// Whether the goal was proved within the budget. If so, the checker must accept the formula as printed.
fn certifies(game: &Game, goal: Goal, budget: &grundy::Budget) -> bool {
    let proof = prove(game, goal, budget);
    let certificate = game.proof_certificate(&proof);
    assert_eq!(certificate.is_some(), proof.verdict == Verdict::Proved);
    if let Some(certificate) = &certificate {
        let verified = accepted(game, certificate);
        assert_eq!(verified.claims.first().map(|claim| &claim.formula), proof.formula.as_ref());
    }
    certificate.is_some()
}

#[test]
fn theorems_of_the_corpus() {
    let mut proved = 0;
    for [file, class, has_function] in index().into_iter().filter(|[_, class, _]| class != "-") {
        let game = corpus(&file);
        proved += usize::from(certifies(&game, Goal::Outcomes, &brief(if class == "periodic" { 9000 } else { 1500 })));
        if has_function == "yes" {
            assert!(certifies(&game, Goal::Grundy, &ample()), "{file}");
        }
    }
    assert_floor(proved, 47);
}

#[test]
fn single_values_and_rare_numerations() {
    for (name, goal) in [
        ("published/wythoff", Goal::Value(1)),
        ("published/king", Goal::Value(2)),
        ("published/nim-3-misere", Goal::Value(1)),
        ("published/kayles", Goal::Value(3)),
        ("published/three-times", Goal::Outcomes),
        ("published/wythoff-s2-t2", Goal::Outcomes),
    ] {
        assert!(certifies(&corpus(name), goal, &ample()), "{name}");
    }
}

/// Certifies those findings that are decided, and returns their number.
fn certify_findings(game: &Game, findings: &[Finding]) -> usize {
    let is_decided = |finding: &&Finding| matches!(finding.verdict, Verdict::Proved | Verdict::Refuted);
    let decided: Vec<_> = findings.iter().filter(is_decided).map(|own| (&own.claim, &own.counterexample)).collect();
    let certificate = game.findings_certificate(findings, &ample()).unwrap();
    let settled = certificate.map_or(Vec::new(), |certificate| accepted(game, &certificate).claims);
    assert_eq!(settled.iter().map(|claim| (&claim.formula, &claim.counterexample)).collect::<Vec<_>>(), decided);
    decided.len()
}

#[test]
fn claims_of_the_corpus() {
    let mut decided = 0;
    // The claims of the other games rest on long searches; `benchmarks/certificates.py` runs them all.
    for [file, ..] in index().into_iter().filter(|[file, class, _]| class != "-" && !file.contains("tribonacci")) {
        let game = corpus(&file);
        let mut checker = game.checker();
        let check = |claim| checker.check(claim, None, &brief(400)).unwrap();
        decided += certify_findings(&game, &game.claims().iter().map(check).collect::<Vec<_>>());
    }
    assert_floor(decided, 78);
}

#[test]
fn a_long_search_is_replaced_by_a_theorem_on_a_region() {
    let game = corpus("problems/baltic-way-2015");
    assert_eq!(certify_findings(&game, &[check(&game, "a == b and a + b < m implies P", &ample())]), 1);
}

#[test]
fn periods() {
    for name in ["0.77", "0.137", "0.16", "0.3F", "0.8", "4.[3]", "all-but:2,4", "subtract:2,5,7", "subtract-misere"] {
        let game = builtin(name);
        let period = game.period(&PeriodOptions::default(), &ample()).unwrap();
        let certificate = game.period_certificate(&period, &ample()).unwrap().expect(name);
        assert!(accepted(&game, &certificate).statement().contains("implies G("), "{name}");
    }
}

#[test]
fn theorems_of_random_games() {
    let mut proved = 0;
    for seed in 0..std::env::var("GRUNDY_SEEDS").map_or(60, |count| count.parse().unwrap()) {
        let game = rules(&grundy_tables::random::game(seed));
        let goal = [Goal::Outcomes, Goal::Grundy, Goal::Value(1)][seed as usize % 3];
        proved += usize::from(game.rules().offers_grundy() && certifies(&game, goal, &brief(150)));
    }
    assert_floor(proved, 30);
}

#[test]
fn a_certificate_is_about_its_own_rules_only() {
    let source = "param k = 2\nparam m = 3\nposition n\nmove (n - j) for j in 1..k";
    let game = rules(source);
    let finding = check(&game, "P iff n % m == 0", &ample());
    let certificate = game.findings_certificate(&[finding], &ample()).unwrap().unwrap();
    accepted(&rules(&format!("# A remark.\n{}\nclaim true", source.replace("move", "move take:"))), &certificate);
    let misere = Game::parse("test", source, &Settings { misere: true, ..Settings::default() }).unwrap();
    for (other, words) in [
        (rules(&source.replace("k = 2", "k = 3")), "moves differ"),
        (rules(&source.replace("m = 3", "m = 4")), "in a claim differs"),
        (rules(&source.replace("position n", "position n where n < 9")), "positions differ"),
        (rules(&format!("{source}\nend if n == 5")), "moves differ"),
        (builtin("wythoff"), "coordinates differ"),
        (misere, "convention differs"),
    ] {
        let found = verify(certificate.as_bytes(), Some(&other), &ample()).unwrap();
        assert!(matches!(&found, Verification::Rejected(reason) if reason.contains(words)), "{words}: {found:?}");
    }
}
