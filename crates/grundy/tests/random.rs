//! Seeded random games, formulas and queries, against the reference interpreter.

mod common;

use std::ops::ControlFlow;

use common::*;
use fastrand::Rng;
use grundy::{Basis, Error, Game, Goal, Int, Method, Query, SolveOptions, Verdict};
use grundy_rules::eval::Evaluator;
use grundy_rules::reference::Reference;

#[test]
fn theorems_and_their_winning_moves_agree_with_the_reference() {
    let mut proved = 0;
    for seed in seeds(90) {
        let (game, goal) = (
            rules(&grundy_tables::random::game(seed)),
            [Goal::Outcomes, Goal::Grundy, Goal::Value(1)][seed as usize % 3],
        );
        if !game.rules().offers_grundy() {
            continue;
        }
        let proof = prove(&game, goal, &brief(250));
        if proof.verdict != Verdict::Proved {
            continue;
        }
        proved += 1;
        assert_agrees(&game, &proof, 300);
        let (mut by_theorem, mut by_search) = (game.solver(), game.solver());
        for position in positions(&game, 300).into_iter().rev().step_by(29) {
            let answer = |solver: &mut grundy::Solver, method| {
                let mut options = SolveOptions::default();
                (options.method, options.limit) = (Some(method), 1000);
                let solution = solver.solve(std::slice::from_ref(&position), &options, &ample()).unwrap();
                (solution.outcome, solution.winning_moves.into_iter().map(|found| found.to).collect::<Vec<_>>())
            };
            assert_eq!(
                answer(&mut by_theorem, Method::Theorem),
                answer(&mut by_search, Method::Search),
                "{position:?}\n{}",
                game.source()
            );
        }
    }
    assert_floor(proved, 45);
}

/// Writes formulas over `u` and `w`, with the functions of one numeration.
struct Writer {
    rng: Rng,
    terms: &'static [&'static str],
    atoms: &'static [&'static str],
}

impl Writer {
    /// Replaces `#` by a term, `?` by a condition, `@` by a constant and `$` by a bound variable.
    fn fill(&mut self, pattern: &str, depth: u8) -> String {
        let piece = |c| match c {
            '#' => format!("({})", self.term(depth)),
            '?' => format!("({})", self.cond(depth)),
            '@' => self.rng.i8(-3..9).to_string(),
            '$' => format!("v{depth}"),
            other => other.to_string(),
        };
        pattern.chars().map(piece).collect()
    }

    fn term(&mut self, depth: u8) -> String {
        let common = [
            "# + #",
            "# - #",
            "3 * #",
            "# // 3",
            "# // -2",
            "# % 4",
            "# % -3",
            "min(#, #)",
            "max(#, #)",
            "abs(#)",
            "if ? then # else #",
            "ceil(# / 2)",
            "(# % 3) * #",
        ];
        let patterns: &[&str] = if depth == 0 {
            &["u", "w", "u - w", "@", "u + @", "w - @"]
        } else if self.rng.bool() {
            &common
        } else {
            self.terms
        };
        let pattern = patterns[self.rng.usize(..patterns.len())];
        self.fill(pattern, depth.saturating_sub(1))
    }

    fn cond(&mut self, depth: u8) -> String {
        let plain = [
            "# == #",
            "# != #",
            "# < #",
            "# >= #",
            "# % 3 == 1",
            "# <= # // 3",
            "# // 2 < #",
            "u + 2w <= # and w - u < # and # <= 3u + w",
            "# in {@, @, @}",
            "# not in @..#",
            "(#, #) != (#, @)",
        ];
        let compound = [
            "? and ?",
            "? or ?",
            "? iff ?",
            "not ?",
            "? implies ?",
            "exists $ in #..#: $ % 3 == 0 and $ < #",
            "forall $ in {@, #}: $ != #",
        ];
        let (patterns, inner): (&[&str], u8) = match self.rng.u8(..3) {
            0 if depth > 0 => (&compound, depth - 1),
            1 => (self.atoms, depth.min(1)),
            _ => (&plain, depth.min(1)),
        };
        let pattern = patterns[self.rng.usize(..patterns.len())];
        self.fill(pattern, inner)
    }
}

type Dialect = (&'static str, &'static [&'static str], &'static [&'static str]);

const DIALECTS: [Dialect; 6] = [
    (
        "twin-two",
        &["# xor #", "# & #", "# | #", "lowbit(#)", "highbit(#)", "popcount(#) % 2", "G(#, #)"],
        &["ispow(#, 4)", "popcount(#) <= 1", "valuation(#, 2) % 2 == 1", "P(#, #)"],
    ),
    ("wythoff", &["floor(# * phi)", "ceil(# / phi + 1 / 3)", "zeck_low(#)"], &["isfib(#)", "P(#, #)", "N(#, w)"]),
    ("wythoff-a2", &["floor(# * sqrt(2))", "ceil(# - # * sqrt(2))"], &["# < #"]),
    ("king", &["floor(# * sqrt(3))"], &["# <= #"]),
    ("king", &["floor(# * sqrt(6))", "# & 5"], &["valuation(#, 2) == 1"]),
    ("chocolate", &["G(#, #)"], &["N(#, #)", "G(#, #) in {1, 2}"]),
];

#[test]
fn automata_and_brute_force_give_the_same_lists_counts_and_sums() {
    const TOP: i64 = 9;
    let mut decided = 0;
    for seed in seeds(150) {
        let (name, terms, atoms) = DIALECTS[seed as usize % DIALECTS.len()];
        let (game, mut writer): (Game, _) = (builtin(name), Writer { rng: Rng::with_seed(seed), terms, atoms });
        // Interval reasoning cannot see these bounds, so only automata can answer.
        let mut query = Query::new(&format!("u + (w - w) <= {TOP} and w + (u - u) <= {TOP} and ({})", writer.cond(2)));
        (query.variables, query.sum) =
            (vec!["u".to_owned(), "w".to_owned()], Some(["2u - w + 1", "min(u, w) - 4"][seed as usize % 2].to_owned()));
        let count = match game.count(&query, &brief(700)) {
            Err(Error::Limit(_)) => continue,
            other => other.unwrap_or_else(|error| panic!("{error}\n{}", query.formula)),
        };
        decided += usize::from(count.basis == Basis::Theorem);

        let parsed = game.rules().parse_query(&query.formula, &query.variables, query.sum.as_deref()).unwrap();
        let (budget, mut reference) = (ample(), Reference::new(game.rules(), &ample()));
        let (mut evaluator, mut expected, mut sum) =
            (Evaluator::with_oracle(&[], &budget, &mut reference), Vec::new(), Int::ZERO);
        for tuple in (0..=TOP).flat_map(|u| (0..=TOP).map(move |w| vec![Int::from(u), w.into()])) {
            parsed.variables.iter().zip(&tuple).for_each(|((_, slot), value)| evaluator.set(*slot, value.clone()));
            if evaluator.holds(&parsed.formula).unwrap() {
                sum = sum + evaluator.number(parsed.term.as_ref().unwrap()).unwrap();
                expected.push(tuple);
            }
        }
        assert_eq!((count.count, count.sum), (Some(expected.len().into()), Some(sum)), "{name}: {}", query.formula);
        let (skip, mut listed) = (expected.len() / 3, Vec::new());
        let mut keep = |tuple: &[Int]| {
            listed.push(tuple.to_vec());
            ControlFlow::Continue(())
        };
        game.list(&query, false, &budget).unwrap().each(&skip.into(), &budget, &mut keep).unwrap();
        assert_eq!(listed, expected[skip..], "{name}: {}", query.formula);
    }
    assert_floor(decided, 130);
}

#[test]
fn bounds_read_off_a_formula_lose_no_solution() {
    let game = builtin("nim");
    for seed in seeds(600) {
        let mut writer = Writer {
            rng: Rng::with_seed(seed),
            terms: &["# * #", "isqrt(abs(#))", "abs(#) ** 2", "# xor #", "floor(# * phi)", "# // (abs(#) + 1)"],
            atoms: &["isprime(#)"],
        };
        let mut query = Query::new(&format!("u <= 12 and w <= 12 and ({})", writer.cond(2)));
        query.variables = vec!["u".to_owned(), "w".to_owned()];
        let (parsed, budget) = (game.rules().parse_query(&query.formula, &query.variables, None).unwrap(), ample());
        let holds = |&(x, y): &(i64, i64)| {
            Evaluator::new(&[Int::ZERO, x.into(), y.into()], &budget).holds(&parsed.formula).unwrap()
        };
        let expected = (0..=12).flat_map(|x| (0..=12).map(move |y| (x, y))).filter(holds).count();
        assert_eq!(game.count(&query, &budget).unwrap().count, Some(expected.into()), "{}", query.formula);
    }
}
