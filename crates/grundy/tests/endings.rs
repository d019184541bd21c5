//! Draws, goals and roles, against a naive fixed-point iteration.

mod common;

use std::collections::HashMap;

use common::*;
use fastrand::Rng;
use grundy::{
    Error, Game, Goal, Int, Kind, Method, Outcome, Position, Settings, Solution, SolveOptions, Table, Verdict,
};
use grundy_rules::Ending;
use grundy_rules::eval::Oracle;
use grundy_rules::reference::Reference;

fn solve(solver: &mut grundy::Solver, position: &Position, method: Method) -> Solution {
    let mut options = SolveOptions::default();
    (options.accepts_draws, options.method) = (true, Some(method));
    solver.solve(std::slice::from_ref(position), &options, &ample()).unwrap()
}

fn ending(solution: &Solution) -> Ending {
    match solution.outcome {
        _ if solution.is_drawn => Ending::Draw,
        Outcome::P => Ending::Lose,
        Outcome::N => Ending::Win,
    }
}

/// A game of two heaps whose moves never raise their sum, so that play stays in a finite part.
fn random(seed: u64) -> Game {
    let mut rng = Rng::with_seed(seed);
    let (is_loopy, has_players) = (!seed.is_multiple_of(4), rng.u8(..3) == 0);
    let mut text = String::from("position a, b\n");
    text += [["", "play misere\n"], ["play loopy\n", "play loopy misere\n"]][usize::from(is_loopy)]
        [usize::from(rng.u8(..4) == 0)];
    text += if has_players { "players left, right\n" } else { "" };
    let tests = ["a == #", "a + b == #", "a == b + #", "a % 3 == 0 and b == #", "b == 0 and a > #"];
    for _ in 0..rng.u8(..3) {
        text += &format!("{} if {}\n", rng.choice(["win", "lose", "draw", "end"]).unwrap(), rng.choice(tests).unwrap());
    }
    let down = ["(a - #, b)", "(a, b - #)", "(a - k, b) for k in 1..a", "(a - #, b - #)", "(a - # - 1, b + 1)"];
    let round = [
        "(a - 1, b + 1)",
        "(a + 2, b - 2)",
        "(b, a)",
        "(a, b)",
        "(a + k, b - k) for k in 1..b",
        "(a // 2, b + a // 2)",
    ];
    for index in 0..rng.u8(2..5) {
        let target = if is_loopy && index % 2 == 1 { rng.choice(round) } else { rng.choice(down) }.unwrap();
        let guard =
            rng.choice(["true", "a % 2 == 0", "b > #", if has_players { "turn == left" } else { "a != b" }]).unwrap();
        text += &format!("move {target} if {guard}\n");
    }
    rules(&text.chars().map(|c| if c == '#' { rng.char('1'..='3') } else { c }).collect::<String>())
}

/// Each position whose heaps total at most 12, with its result and the round in which the iteration settles it.
fn naive(game: &Game) -> HashMap<Position, (Ending, Option<u64>)> {
    let (rules, budget) = (game.rules(), ample());
    let mut all = positions(game, 13u64.pow(game.coordinates().len() as u32));
    all.retain(|position| &position[0] + &position[1] <= 12.into());
    let mut known: HashMap<Position, (Ending, Option<u64>)> = HashMap::new();
    for round in 0.. {
        let settle = |position: &Position| {
            let goal = rules.goal(position, &budget).unwrap();
            let moves = if goal.is_some() { Vec::new() } else { rules.moves(position, &budget).unwrap() };
            let options: Vec<_> = moves.iter().map(|own| known.get(&own.parts[0]).map(|own| own.0)).collect();
            let ending = match () {
                () if options.is_empty() => goal.unwrap_or(rules.stuck()),
                () if options.contains(&Some(Ending::Lose)) => Ending::Win,
                () => options.iter().all(|own| *own == Some(Ending::Win)).then_some(Ending::Lose)?,
            };
            Some((position.clone(), (ending, (ending != Ending::Draw).then_some(round))))
        };
        let settled: Vec<_> = all.iter().filter(|position| !known.contains_key(*position)).filter_map(settle).collect();
        if settled.is_empty() {
            break;
        }
        known.extend(settled);
    }
    all.into_iter()
        .map(|position| (position.clone(), known.get(&position).copied().unwrap_or((Ending::Draw, None))))
        .collect()
}

#[test]
fn random_games_agree_with_a_naive_iteration() {
    let (mut proved, mut drawn) = (0, 0);
    for seed in seeds(80) {
        let (game, budget) = (random(seed), ample());
        let (expected, source) = (naive(&game), game.source());
        let [outcomes, lengths] =
            [Kind::Outcome, Kind::Remoteness].map(|kind| game.table(&[12], kind, &budget).unwrap());
        let (mut solver, mut reference) = (game.solver(), Reference::new(game.rules(), &budget));
        for (position, &(result, length)) in &expected {
            let (tuple, found) =
                (Vec::from_iter(position.iter().filter_map(Int::to_u64)), solve(&mut solver, position, Method::Search));
            let (code, outcome) = [(1, Some(Outcome::N)), (0, Some(Outcome::P)), (Table::DRAWN, None)][result as usize];
            assert_eq!((outcomes.get(&tuple), lengths.get(&tuple)), (Some(code), length), "{position:?}\n{source}");
            // A plain game is solved without its length.
            let told = length.filter(|_| !game.rules().endings.is_plain());
            assert_eq!((ending(&found), found.length), (result, told), "{position:?}\n{source}");
            assert_eq!(Oracle::outcome(&mut reference, position), Ok(outcome), "{position:?}\n{source}");
            assert_eq!(found.winning_moves.is_empty(), result != Ending::Win || length == Some(0), "{source}");
            for reached in found.winning_moves.iter().map(|own| expected[&own.to[0]]) {
                assert!(reached.0 == Ending::Lose && (reached.1 < length || !game.rules().endings.loopy), "{source}");
            }
            assert!(found.drawing_moves.iter().all(|own| expected[&own.to[0]].0 == Ending::Draw), "{source}");
            drawn += usize::from(result == Ending::Draw);
        }
        let proof = prove(&game, Goal::Outcomes, &brief(200));
        if proof.verdict == Verdict::Proved {
            proved += 1;
            assert_verifies(&game, game.proof_certificate(&proof));
            for (position, (result, _)) in &expected {
                assert_eq!(ending(&solve(&mut solver, position, Method::Theorem)), *result, "{position:?}\n{source}");
                assert_ends(&game, &mut solver, position, &expected);
            }
        }
    }
    assert_floor(proved, 45);
    assert_floor(drawn, 1500);
}

/// Against a loser who stalls, the theorem's moves win without meeting a position twice.
fn assert_ends(
    game: &Game,
    solver: &mut grundy::Solver,
    start: &Position,
    expected: &HashMap<Position, (Ending, Option<u64>)>,
) {
    let mut met = vec![start.clone()];
    while let Some(found) = solve(solver, &met[met.len() - 1], Method::Theorem).winning_moves.pop() {
        assert_eq!(expected[&found.to[0]].0, Ending::Lose, "{}", game.source());
        let replies =
            game.rules().bare().moves(&found.to[0], &ample()).unwrap().into_iter().map(|mut own| own.parts.remove(0));
        let Some(reply) = replies.max_by_key(|reply| expected[reply].1) else { break };
        assert!(!met.contains(&reply), "{met:?}\n{}", game.source());
        met.push(reply);
    }
}

#[test]
fn the_claims_of_the_corpus_are_decided_and_certified() {
    let files: Vec<_> =
        std::fs::read_dir(format!("{CORPUS}/endings")).unwrap().map(|own| own.unwrap().path()).collect();
    assert_eq!(files.len(), 7);
    for game in files.iter().map(|file| builtin(file.to_str().unwrap())) {
        let mut checker = game.checker();
        let findings: Vec<_> =
            game.claims().iter().map(|claim| checker.check(claim, None, &ample()).unwrap()).collect();
        for finding in &findings {
            assert_eq!(
                finding.verdict,
                if finding.label.starts_with("wrong-") { Verdict::Refuted } else { Verdict::Proved }
            );
        }
        assert_verifies(&game, game.findings_certificate(&findings, &ample()).unwrap());
    }
}

#[test]
fn what_the_bounds_leave_open_is_not_answered() {
    let game = rules("position n\nplay loopy\nend if n == 0\nmove (n + 1)\nmove (0) if n == 3");
    let table = game.table(&[5], Kind::Outcome, &ample()).unwrap();
    assert_eq!(
        Vec::from_iter((0..6).filter_map(|n| table.get(&[n]))),
        [0, 1, 0, 1, Table::UNDECIDED, Table::UNDECIDED]
    );
    assert!(matches!(game.cold(&[5], &ample()), Err(Error::Limit(_))));
    let proof = prove(&game, Goal::Outcomes, &ample());
    assert!(proof.draws.is_some() && solve(&mut game.solver(), &vec![4.into()], Method::Theorem).is_drawn);
}

#[test]
fn a_set_that_play_can_circle_in_is_not_proved_lost() {
    let game = rules("position n\nplay loopy\nmove (n xor 1)");
    assert_eq!(check(&game, "P iff n % 2 == 0", &ample()).verdict, Verdict::Refuted);
    let far = rules("position n\nplay loopy\nmove (n - 1) if n != 10**12\nmove (n + 1) if n == 10**12");
    let found = check(&far, "P iff n % 2 == 0", &brief(1000));
    assert!(found.verdict == Verdict::Tested || counterexample(&found) == ["n=1000000000000"], "{found:?}");
}

#[test]
fn values_and_sums_are_refused_with_the_reason() {
    for (line, reason) in [("play loopy", "draws"), ("players a, b", "roles"), ("win if n == 3", "goals")] {
        let game = rules(&format!("position n\n{line}\nmove (n - 1)"));
        let part = game.position("5", &ample()).unwrap().remove(0);
        let errors = [
            game.claim("", "G == 0").err(),
            game.table(&[3], Kind::Grundy, &ample()).err(),
            game.solver().solve(&[part.clone(), part], &SolveOptions::default(), &ample()).err(),
            game.quotient(None, &ample()).err(),
        ];
        assert!(
            errors.iter().all(|error| error.as_ref().is_some_and(|own| own.to_string().contains(reason))),
            "{errors:?}"
        );
    }
    let cycle = rules("position n\ndraw if n == 9\nmove (n xor 1)").table(&[3], Kind::Outcome, &ample()).err().unwrap();
    assert!(cycle.to_string().contains("play loopy"), "{cycle}");
    let drawn =
        rules("position n\nplay loopy\nmove (n)").solver().solve(&[vec![1.into()]], &SolveOptions::default(), &ample());
    assert!(drawn.is_err(), "a program that knows no draws is given none");
}

#[test]
fn the_new_words_are_still_names() {
    let game = Game::parse(
        "old",
        "param D = 2\ndef win(turn) = turn - D\nposition players\nmove (win(players))",
        &Settings::default(),
    );
    assert_eq!(check(&game.unwrap(), "P iff players % (2D) < D", &ample()).verdict, Verdict::Proved);
}

#[test]
fn lists_may_end_differently_too() {
    let game = rules("position heaps... symmetric\nplay loopy\nmove a -> a - 1\nmove a, b -> a + 1, b - 1 if a == b");
    let mut reference = Reference::new(game.rules(), &ample());
    for text in ["1 1", "2 2 3", "4 4", "1 2 2 5"] {
        let position = game.position(text, &ample()).unwrap().remove(0);
        let found = solve(&mut game.solver(), &position, Method::Search);
        assert_eq!(Oracle::outcome(&mut reference, &position), Ok(Some(found.outcome).filter(|_| !found.is_drawn)));
    }
    let roles = rules("players odd, even\nposition heaps... symmetric\nwin if sum(heaps) == 1\nmove a -> a - 1 - turn");
    assert_eq!(check(&roles, "N(even, 1) and P(odd, 2)", &ample()).verdict, Verdict::Proved);
}
