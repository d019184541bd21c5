//! The games from papers and contests: what is proved of them, and that no verdict contradicts their labels.

mod common;

use common::*;
use grundy::{Goal, Verdict};

/// Regular games that the search does not settle within seconds.
const OUT_OF_REACH: [&str; 2] = ["rat", "tribonacci"];

#[test]
fn the_regular_games_are_proved_from_their_rules() {
    let (mut proved, mut linear_formulas) = (0, 0);
    for [file, class, _] in index() {
        let game = corpus(&file);
        if class != "-" && !OUT_OF_REACH.contains(&game.name()) {
            let proof = prove(&without_claims(&game), Goal::Outcomes, &ample());
            assert_eq!(proof.verdict, Verdict::Proved, "{file}");
            assert_agrees(&game, &proof, 400);
            (proved, linear_formulas) =
                (proved + 1, linear_formulas + usize::from(class == "linear" && proof.formula.is_some()));
        }
    }
    assert!(proved >= 48 && linear_formulas >= 20, "{proved} {linear_formulas}");
}

#[test]
fn the_marked_grundy_functions_get_formulas() {
    let marked: Vec<String> =
        index().into_iter().filter(|[_, _, grundy]| grundy == "yes").map(|[file, ..]| file).collect();
    assert_eq!(marked.len(), 14);
    for file in marked {
        let game = corpus(&file);
        let proof = prove(&game, Goal::Grundy, &ample());
        assert!(proof.formula.is_some(), "{file}");
        assert_agrees(&game, &proof, 400);
    }
}

#[test]
fn formulas_are_about_as_short_as_those_in_the_literature() {
    for name in ["twin-two", "fibonacci-nim", "nim-3", "wythoff", "wythoff-a2"] {
        let game = builtin(name);
        let formula = prove(&game, Goal::Outcomes, &ample()).formula.unwrap();
        assert!(formula.len() <= game.claims()[0].text().len() + 10, "{formula}");
    }
}

#[test]
fn no_true_claim_is_refuted_and_no_wrong_one_proved() {
    let mut decided = 0;
    for [file, ..] in index() {
        let game = corpus(&file);
        let mut checker = game.checker();
        for claim in game.claims() {
            let verdict = checker.check(&claim, None, &brief(400)).unwrap().verdict;
            let forbidden = if claim.label().starts_with("wrong-") { Verdict::Proved } else { Verdict::Refuted };
            assert_ne!(verdict, forbidden, "{file}: {}", claim.label());
            decided += usize::from(matches!(verdict, Verdict::Proved | Verdict::Refuted));
        }
    }
    assert_floor(decided, 96);
}

#[test]
fn rows_and_levels_are_decided_where_the_whole_game_is_not() {
    let wanted = [
        ("published/wythoff-values", "conjecture-row-3"),
        ("published/wythoff-values", "conjecture-row-4"),
        ("published/chocolate-3d-k5", "conjecture-cold"),
        ("published/chomp-3", "third-row-2"),
        ("published/fibonacci-nim-values", "threes"),
    ];
    for (file, label) in wanted {
        let game = corpus(file);
        let claim = game.claims().into_iter().find(|claim| claim.label() == label).unwrap();
        assert_eq!(game.checker().check(&claim, None, &ample()).unwrap().verdict, Verdict::Proved, "{label}");
    }
    let wythoff = builtin("wythoff");
    let proof = prove(&wythoff, Goal::Value(1), &ample());
    assert_eq!(proof.states, Some(825));
    assert_agrees(&wythoff, &proof, 2500);
}
