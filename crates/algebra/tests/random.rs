//! Seeded random sentences, against trying every value in a box.

use grundy_algebra::{Decision, Problem};
use grundy_rules::eval::Evaluator;
use grundy_rules::ir::Cond;
use grundy_rules::{Budget, Game, Int, Settings};

fn term(rng: &mut fastrand::Rng, names: &[&str], depth: u32) -> String {
    let divisor = ["2", "3", "k", "(k + 1)", "(2k + 1)", "(3k - 1)"][rng.usize(..6)];
    let (choice, number) = (rng.usize(..if depth == 0 { 3 } else { 10 }), rng.i32(0..6));
    let (name, mut inner) = (names[rng.usize(..names.len())], || term(rng, names, depth - 1));
    match choice {
        0 => number.to_string(),
        1 | 2 => name.to_owned(),
        3 => format!("({} + {})", inner(), inner()),
        4 => format!("({} - {})", inner(), inner()),
        5 => format!("({} * {divisor})", inner()),
        6 => format!("({} // {divisor})", inner()),
        7 | 8 => format!("({} % {divisor})", inner()),
        _ => format!("min({}, {})", inner(), inner()),
    }
}

fn atom(rng: &mut fastrand::Rng, names: &[&str]) -> String {
    format!("{} {} {}", term(rng, names, 2), ["==", "==", "<", "!="][rng.usize(..4)], term(rng, names, 2))
}

#[test]
fn decisions_agree_with_a_search() {
    let game = Game::load("", "position k, x, y", &Settings::default()).unwrap();
    let mut counts = [0; 3];
    for seed in 0..std::env::var("GRUNDY_SEEDS").map_or(400, |seeds| seeds.parse().unwrap()) {
        let (mut rng, budget) = (fastrand::Rng::with_seed(seed), Budget::default());
        let [first, second] = [(); 2].map(|()| atom(&mut rng, &["k", "x", "y"]));
        let inner = atom(&mut rng, &["k", "x", "y", "j", "j"]);
        let text = format!("k >= 1 and x >= 0 and y >= 0 and {first} and {second} and not exists j in 0..x: {inner}");
        let cond = game.parse_claim("", "", &text).unwrap().formula;
        let holds = |values: &[Int]| Evaluator::new(&values[..3], &budget).holds(&cond).unwrap();
        let problem = Problem { cond: cond.clone(), free: &[0, 1, 2], params: 1, expansion: &|_| None };
        match problem.decide(Cond::Const(true), &budget.with_work(200_000_000)) {
            Ok(Decision::Impossible(_)) => {
                let found =
                    (0..5 * 14 * 14).map(|at| [1 + at % 5, at / 5 % 14, at / 70].map(Int::from)).find(|at| holds(at));
                assert_eq!(found, None, "{text}");
                counts[0] += 1;
            }
            Ok(Decision::Solution(values)) => {
                assert!(values[1] > 100_000.into() || holds(&values), "{values:?} in {text}");
                counts[1] += 1;
            }
            _ => counts[2] += 1,
        }
    }
    assert!(counts[0] >= 200 && counts[1] >= 50 && 20 * counts[2] < counts[0], "{counts:?}");
}
