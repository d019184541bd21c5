//! Theorems for all values of some params.

mod common;

use common::*;
use grundy::{Budget, Game, Goal, Int, Outcome, Settings, Verdict, Verification};
use grundy_rules::reference::Reference;

const BACHET: &str = "param k = 3\nposition n\nmove (n - j) for j in 1..k";

/// Each file's header ends with its condition, and all its params are meant.
fn family(name: &str) -> Game {
    let game = corpus(&format!("families/{name}"));
    let (params, header) = (game.params(), game.source().lines().next().unwrap());
    game.family(&Vec::from_iter(params.iter().map(|(name, _)| name.as_str())), header.split("Given: ").nth(1)).unwrap()
}

fn names() -> Vec<String> {
    let files = std::fs::read_dir(format!("{CORPUS}/families")).unwrap();
    files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
}

fn verify(certificate: &str) -> Verification {
    grundy::verify(certificate.as_bytes(), None, &ample()).unwrap()
}

#[track_caller]
fn assert_accepted(certificate: Option<String>) {
    let found = verify(&certificate.expect("a certificate"));
    assert!(matches!(found, Verification::Accepted(_)), "{found:?}");
}

#[test]
fn the_claims_of_the_corpus_are_decided_and_certified() {
    assert_floor(names().len(), 10);
    for game in names().iter().map(|name| family(name)) {
        let mut checker = game.checker();
        let findings = Vec::from_iter(game.claims().iter().map(|claim| checker.check(claim, None, &ample()).unwrap()));
        for finding in &findings {
            let expected = if finding.label.starts_with("wrong") { Verdict::Refuted } else { Verdict::Proved };
            assert_eq!(finding.verdict, expected, "{} of {}: {}", finding.label, game.name(), finding.reason);
        }
        assert_accepted(game.findings_certificate(&findings, &ample()).unwrap());
    }
}

#[test]
fn the_formulas_of_the_corpus_are_found_from_the_rules() {
    let all = names().into_iter().map(|name| (name, Goal::Outcomes));
    for (name, goal) in all.chain(["take-between", "take-up-to-k"].map(|name| (name.to_owned(), Goal::Grundy))) {
        let game = family(&name);
        let proof = prove(&game, goal, &brief(10_000));
        assert!(proof.formula.is_some(), "{name}: {:?}", proof.reason);
        assert_agrees(&game, &proof, 8000);
        assert_accepted(game.proof_certificate(&proof));
    }
}

#[test]
fn the_least_counterexample_may_be_huge() {
    let game = family("take-up-to-k");
    let finding = game.checker().check(&game.claims()[1], None, &ample()).unwrap();
    assert_eq!(counterexample(&finding), ["k=1000003", "n=5000015"]);
    let closed = check(&game, "forall m: m > 10**20 implies N(m * (k + 1) + 7)", &ample());
    assert_eq!(counterexample(&closed), ["k=6", "m=100000000000000000001"]);
    assert_accepted(game.findings_certificate(&[finding, closed], &ample()).unwrap());
    let bar = corpus("families/chocolate-odd").family(&["k"], Some("k >= 1")).unwrap();
    assert_eq!(bar.checker().check(&bar.claims()[0], None, &ample()).unwrap().verdict, Verdict::Refuted);
}

#[test]
fn a_family_must_have_games() {
    let game = rules(&format!("param S = {{1, 2}}\n{BACHET}"));
    for (params, given, cause) in [
        ("m", "true", "no param `m`"),
        ("S", "true", "is a set"),
        ("k,k", "true", "named twice"),
        ("k", "n > 0", "mentions a coordinate"),
        ("k", "k < 0", "no value of k meets"),
        ("k", "k % 4 == 1 and k % 6 == 2", "no value of k meets"),
        ("k", "k > 1 and isprime(k * k)", "was found"),
    ] {
        let error = game.family(&Vec::from_iter(params.split(',')), Some(given)).unwrap_err();
        assert!(matches!(&error, grundy::Error::Input(fault) if fault.message().contains(cause)), "{given}: {error}");
    }
    let far = game.family(&["k"], Some("k % 1000003 == 999999 and k > 10**12")).unwrap();
    assert_accepted(far.proof_certificate(&prove(&far, Goal::Grundy, &ample())));
    assert_eq!(game.proof_certificate(&prove(&far, Goal::Grundy, &ample())), None);
}

#[test]
fn params_that_follow_the_free_ones_range_with_them() {
    let game = rules("param k = 3\nparam m = k + 1\nparam S = {1, m}\nposition n\nmove (n - j) for j in S");
    let game = game.family(&["k"], Some("k % 2 == 0")).unwrap();
    assert_eq!(check(&game, "P iff n % 2 == 0", &ample()).verdict, Verdict::Proved);
    assert_eq!(counterexample(&check(&game, "N(m + 5) or k < 9", &ample())), ["k=10"]);
}

#[test]
fn what_is_proved_of_some_params_is_reported() {
    let game = rules(
        "param k = 3\nposition n\nmove (n - j) for j in 1..k if k % 2 == 0\nmove (n // k - 1) if k % 2 == 1\nmove (n - 1)",
    );
    let proof = prove(&game.family(&["k"], Some("k >= 2")).unwrap(), Goal::Grundy, &brief(20_000));
    assert_eq!(
        (proof.verdict, &proof.partial[..]),
        (Verdict::Unknown, &["k % 2 == 0 implies G == n % (k + 1)".to_owned()][..])
    );
}

#[test]
fn a_game_with_a_huge_param_is_solved() {
    let settings = Settings { set: vec![("k".into(), "10**9".into())], misere: false };
    let game = Game::parse("", BACHET, &settings).unwrap();
    let solve = |position| {
        game.solver().solve(&game.position(position, &ample()).unwrap(), &Default::default(), &brief(5000)).unwrap()
    };
    assert_eq!(solve("10^30 + 10^21").outcome, Outcome::P);
    assert_eq!(solve("10^30 + 10^21 + 7").winning_moves[0].with, [("j".to_owned(), 7.into())]);
    assert_accepted(game.proof_certificate(&prove(&game, Goal::Grundy, &brief(5000))));
}

#[test]
fn a_certificate_with_a_false_lemma_or_a_dropped_case_is_rejected() {
    let text = include_str!("../../checker/tests/fixtures/family.cert");
    let is_rejected = |text: &str| matches!(verify(text), Verification::Rejected(_));
    assert!(!is_rejected(text));
    for (true_words, false_words) in [
        ("given 1 <= l <= r", "given 1 <= l"),
        ("(l + r) //", "(l + r + 1) //"),
        ("such as 1 1", "such as 2 1"),
        ("play normal", "play misere"),
        ("rank n", "rank l"),
    ] {
        assert!(text.contains(true_words) && is_rejected(&text.replace(true_words, false_words)), "{false_words}");
    }
    let (lines, mut damaged) = (Vec::from_iter(text.lines()), [0; 3]);
    for (place, line) in lines.iter().enumerate() {
        let with = |new: &[&str]| [&lines[..place], new, &lines[place + 1..]].concat().join("\n");
        let (kind, changed) = match line.split_once(' ').unwrap_or((line, "")) {
            ("false" | "split" | "refutation", _) => (0, with(&[])),
            ("round", _) => (1, with(&[&format!("{line} -1")])),
            // Taking a fact away is allowed only if it is an equation, and these start with the bound of a split.
            ("add", terms) => (2, with(&[&format!("add 0, -1, {terms}")])),
            _ => continue,
        };
        assert!(is_rejected(&changed), "line {place}: {line}");
        damaged[kind] += 1;
    }
    assert!(damaged.iter().all(|&count| count >= 5), "{damaged:?}");
}

fn random_family(rng: &mut fastrand::Rng) -> Game {
    let take = |rng: &mut fastrand::Rng| format!("{}k + {}", [0, 1, 1, 2][rng.usize(..4)], rng.u32(1..5));
    let moves = match rng.usize(..4) {
        0 => format!("(n - j) for j in {{{}, {}}}", take(rng), take(rng)),
        1 => format!("(n - j) for j in {{{}, {}, {}}}", rng.u32(1..3), take(rng), take(rng)),
        2 => format!("(n - j) for j in {}..{} + {}", take(rng), take(rng), take(rng)),
        _ => format!("(n - j) for j in 1..{} if n % ({}) != {}", take(rng), take(rng), rng.u32(0..3)),
    };
    let extra = ["", "", "", "play misere", "end if n < k", "end if n == 2k + 1"][rng.usize(..6)];
    let given = format!("k >= {} and k % {} == 0", rng.u32(0..4), [1, 1, 2, 3][rng.usize(..4)]);
    rules(&format!("param k = 1\nposition n\nmove {moves}\n{extra}")).family(&["k"], Some(&given)).unwrap()
}

/// The counterexample of least sum among the games with small params, each solved by itself.
fn first_exception(game: &Game, claim: &str, budget: &Budget) -> Option<Vec<String>> {
    let mut found = Vec::new();
    for k in (0..10).filter(|&k| game.rules().is_position(&[k.into(), Int::ZERO], budget).unwrap()) {
        let member = game.rules().member(&[k.into()]).unwrap();
        let (formula, mut reference) =
            (member.parse_claim("", "", claim).unwrap().formula, Reference::new(&member, budget));
        let fails = |n: &i32| {
            !grundy_rules::eval::Evaluator::with_oracle(&[(*n).into()], budget, &mut reference).holds(&formula).unwrap()
        };
        found.extend((0..90).find(fails).map(|n| (k + n, k, n)));
    }
    found.into_iter().min().map(|(_, k, n)| vec![format!("k={k}"), format!("n={n}")])
}

#[test]
fn random_families_agree_with_their_games() {
    let (all, mut counts) = (seeds(60).count(), [0; 3]);
    for seed in seeds(60) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (game, goal) = (random_family(&mut rng), if rng.u8(..4) == 0 { Goal::Grundy } else { Goal::Outcomes });
        let (proof, about) =
            (prove(&game, goal, &brief(120)), format!("seed {seed}: {:?}\n{}", game.given(), game.source()));
        let mut claims =
            vec![(format!("P iff n % ({}k + {}) < {}k + 1", rng.u32(1..4), rng.u32(1..5), rng.u32(0..2)), None)];
        if let Some(formula) = &proof.formula {
            assert_eq!(first_exception(&game, formula, &ample()), None, "{formula} for {about}");
            assert_accepted(game.proof_certificate(&proof));
            let (k, n) = (6 * rng.u64(1000..1 << 40), rng.u64(..1 << 50));
            claims.push((
                format!("({formula}) and (k, n) != ({k}, {n})"),
                Some(vec![format!("k={k}"), format!("n={n}")]),
            ));
            claims.push((format!("k != 1 implies ({formula})"), None));
            counts[0] += 1;
        }
        for (claim, planted) in claims {
            let (finding, seen) = (check(&game, &claim, &brief(600)), first_exception(&game, &claim, &ample()));
            let sum = |values: &[String]| values.iter().map(|value| value[2..].parse::<u64>().unwrap()).sum::<u64>();
            match (finding.verdict, planted.or(seen)) {
                (Verdict::Proved, exception) => assert_eq!(exception, None, "{claim} for {about}"),
                (Verdict::Refuted, Some(least)) if sum(&least) < 10 || sum(&least) > 1000 => {
                    assert_eq!(counterexample(&finding), least, "{claim} for {about}")
                }
                (Verdict::Refuted, least) => assert!(
                    least.is_none_or(|least| sum(&counterexample(&finding)) <= sum(&least)),
                    "{claim} for {about}"
                ),
                _ => continue,
            }
            counts[1 + usize::from(finding.verdict == Verdict::Refuted)] += 1;
            assert_accepted(game.findings_certificate(&[finding], &ample()).unwrap());
        }
    }
    println!("of {all} families: formulas found, claims proved and claims refuted: {counts:?}");
    assert_floor(counts[0], all / 3);
    assert_floor(counts[1], all / 3);
    assert_floor(counts[2], all);
}
