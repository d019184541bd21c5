//! Aggregates and lists: what they mean, which moves they give, and what is refused where.

use std::ops::ControlFlow;

use grundy_rules::ir::{Node, Term};
use grundy_rules::reference::Reference;
use grundy_rules::{Budget, Error, Game, Int, Settings, show_sum, syntax};

fn load(text: &str) -> Game {
    Game::load("test.game", text, &Settings::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn numbers(values: &[u64]) -> Vec<Int> {
    values.iter().map(|&value| value.into()).collect()
}

#[track_caller]
fn assert_holds(game: &Game, position: &[u64], claims: &[&str]) {
    let (budget, position) = (Budget::default(), numbers(position));
    let mut reference = Reference::new(game, &budget);
    for claim in claims {
        let formula = game.parse_claim("", "claim", claim).unwrap_or_else(|error| panic!("{error}")).formula;
        assert_eq!(game.evaluator(&position, &budget).asking(&mut reference).holds(&formula), Ok(true), "{claim}");
        let printed = syntax::formula(claim).unwrap().to_string();
        assert_eq!(game.parse_claim("", "claim", &printed).unwrap().formula, formula, "{printed}");
    }
}

/// The targets, in the order in which they come.
fn targets(rules: &str, position: &[u64]) -> String {
    let moves = load(rules).moves(&numbers(position), &Budget::default()).unwrap();
    moves.iter().map(|found| show_sum(&found.parts).replace(", ", ",")).collect::<Vec<_>>().join(" ")
}

#[test]
fn aggregates_mean_what_the_page_says() {
    assert_holds(
        &load("param S = {1, 3..5}\nposition n, m\nmove (n - 1, m)"),
        &[6, 6],
        &[
            "sum(1..n) == 21 and count(divisors(n)) == 4 and xor(1..n) == 7 and max(S) == 5 and min(divisors(n)) == 1",
            "sum(i * j for i in 1..n for j in i..3 if i != j) == 11 and 1 xor xor(i for i in 2..3) == 0",
            "min(n..0) == 0 and max(-i for i in 1..n) == -1 and min(i for i in 1..3 if i > n) == 0",
            "max(-i for i in 1..9 if i > n) == -7 and min(i for i in 1..9 if i > n) == 7 and sum(1..n % 4) == 3",
            "count({n, m}) == 1 and sum(i for i in {n, m, 1}) == 7 and count(1 for i in 1..n for j in {n, m}) == 6",
            "count(partitions(n)) == 11 and count(partitions(0)) == 1 and count(partitions(-1)) == 0",
            "forall p in partitions(n): sum(p) == n and sum(x for x at i in p if i == 0) == max(p)",
            "count(p for p in partitions(n) if 2 in p) == 5 and count(k for k in 0..9 if P(k, 0)) == 5",
            "not sum(G(k, 0) for k in -1..3) >= 0",
        ],
    );
}

#[test]
fn short_aggregates_are_written_out() {
    let game = load("position n");
    for text in ["sum(n // 2 ** i % 2 for i in 0..7)", "max(d for d in divisors(12) if n % d == 0)", "sum(1..1000)"] {
        let term = game.parse_term("term", text).unwrap();
        assert!(!Node::Term(&term).walk().any(|node| matches!(node, Node::Term(Term::Aggregate(_)))), "{text}");
    }
}

#[test]
fn claims_see_the_list_and_name_other_positions_flat() {
    let rules =
        "def ones = count(h for h in heaps if h == 1)\nposition p, heaps... symmetric\nmove a -> a - k for k in 1..a";
    assert_holds(
        &load(rules),
        &[7, 3, 0, 1, 1],
        &[
            "count(heaps) == 3 and ones == 2 and p == 7 and 3 in heaps and 0 not in heaps and forall h in heaps: h > 0",
            "G == 3 and N and P(7) and P(0, 2, 0, 2) and G(p, 1, 4) == 5 and not N(0, -1) and remoteness(0, 1, 1) == 2",
        ],
    );
    assert_holds(&load("position row..."), &[3, 0, 5], &["count(row) == 3 and sum(h * i for h at i in row) == 10"]);
    let many: Vec<u64> = (0..100_000).map(|index| index % 1000).collect();
    assert_holds(&load("position row..."), &many, &["count(h for h in row if h == max(row)) == 100"]);
}

#[test]
fn moves_are_those_that_the_page_describes() {
    for (rules, position, expected) in [
        ("position h... symmetric\nmove a -> a - 1", &[2, 0, 1, 2][..], "(2,2) (1,1,2)"),
        ("position h... symmetric\nmove a, b -> a + b if a <= b", &[1, 1, 3], "(2,3) (1,4)"),
        ("position h... symmetric\nmove a -> () if a == max(h)", &[1, 3], "(1)"),
        ("position h... symmetric\nmove some of a -> a - 1", &[1, 1, 3], "(1,3) (3) (2) (1,2) (1,1,2)"),
        ("position h... symmetric\nmove 2..2 of a -> k for k in 1..2", &[3, 3], "(1,1) (1,2) (2,2)"),
        ("position h... symmetric\nmove all of a -> a - 2", &[1, 2, 5], "(1,3)"),
        ("position h... symmetric where count(h) != 1\nmove a -> a - 1", &[1, 2], "(1,1)"),
        ("position h...\nmove a, b at i -> b, a if a > b or i == 2", &[1, 0, 2, 3], "(0,1,2,3) (1,0,3,2)"),
        ("position h...\nmove all of a -> a // 2", &[0, 0], ""),
        ("position h...\nmove 2 of a at i -> a - 1, i", &[1, 0, 1], "(0,0,0,0,2)"),
        ("position p, h...\nmove () -> 9 with p = p - 1", &[1, 4], "(0,9,4) (0,4,9)"),
        ("position p, h...\nmove () -> () with p = p - 1", &[1, 4, 4], "(0,4,4)"),
        ("position p, q, h...\nmove a -> a - 1 with p = q, q = p + a", &[1, 2, 4], "(2,5,3)"),
        ("position n\nmove (0) + parts((i) for i in k..n - 1) for k in 1..n", &[3], "(0) + (1) + (2) (0) + (2) (0)"),
        ("position n\nmove parts((x) for x in p) for p in partitions(n) if count(p) == 2", &[4], "(3) + (1) (2) + (2)"),
        ("position a, b symmetric\nmove parts((i, b) for i in 0..a - 1) if a > 1", &[0, 2], "(0,0) + (0,1)"),
    ] {
        assert_eq!(targets(rules, position), expected, "{rules}");
    }
}

#[test]
fn astronomically_many_moves_come_one_at_a_time() {
    let game = load("position h... symmetric\nmove some of a -> a - k for k in 1..a");
    let (position, mut seen) = (numbers(&Vec::from_iter(1_000_000_000..1_000_002_000)), 0);
    let mut visit = |_| {
        seen += 1;
        Ok(if seen < 3000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    };
    game.each_move(&position, &Budget::default().with_memory(16 << 20), &mut visit).unwrap();
    assert_eq!(seen, 3000);
}

#[test]
fn the_new_words_are_still_names() {
    let rules = "param some = 1\nparam all = 2\ndef sum(x) = x + 1\ndef count(x, y) = x * y\ndef parts(x) = x\n\
        def partitions(x) = x\nposition of, with\nmove (of - at, 2with - 2 with) for at in some..all";
    assert_holds(&load(rules), &[4, 3], &["sum(of) + count(of, with) + parts(1) + partitions(1) == 19 and 2 of == 8"]);
    assert_eq!(targets(rules, &[4, 3]), "(3,0) (2,0)");
    assert_eq!(
        targets("position with, sum...\nmove of, at at all -> of + at, all with with = 2with", &[1, 3, 4]),
        "(2,7,0)"
    );
}

#[test]
fn what_makes_no_sense_is_refused_at_its_place() {
    let list = "position p, h... symmetric\n";
    for (head, rest, words, place) in [
        (list, "move a, a -> a", "declared twice", "2:9"),
        (list, "move a + 1 -> a", "a pattern is names", "2:8"),
        (list, "move p -> 0", "hides the coordinate", "2:6"),
        (list, "move h -> 0", "hides the list", "2:6"),
        (list, "move a at i -> i", "no index", "2:11"),
        (list, "move some of a, b -> a", "one name", "2:6"),
        (list, "move most of a -> 0", "`some`, `all`", "2:6"),
        (list, "move 1..a of a -> 0", "cannot use the pattern", "2:9"),
        (list, "move 3..2 of a -> 0", "no number of heaps", "2:6"),
        (list, "move a -> 0 with q = 1", "not a fixed coordinate", "2:18"),
        (list, "move a -> 0 with p = 1, p = 2", "two new values", "2:25"),
        (list, "move some of a -> 0 with p = a", "for each heap", "2:30"),
        (list, "move () -> ()", "changes nothing", "2:1"),
        (list, "move (p - 1)", "which heaps it picks", "2:6"),
        (list, "move a -> h", "is a list", "2:11"),
        (list, "start n = (n, n)", "no `start`", "2:11"),
        (list, "param k = sum(h)", "not in scope", "2:15"),
        (list, "claim count(x > 1 for x in h) == 0", "counts every member", "2:13"),
        (list, "claim gcd(x for x in h) == 1", "takes no `for`", "2:7"),
        ("position a..., b", "", "one list", "1:14"),
        ("position n\n", "move a -> a - 1", "has none", "2:6"),
        ("position n\n", "claim sum(x for x at i in 1..n) > 0", "have an index", "2:22"),
        ("position n\n", "claim sum(partitions(n)) > 0", "is a list", "2:11"),
        ("position n\n", "claim P -> n > 0", "write `implies`", "2:9"),
    ] {
        let error = Game::load("test.game", &format!("{head}{rest}"), &Settings::default()).unwrap_err();
        let text = error.to_string();
        assert!(matches!(error, Error::Input(_)) && text.contains(words), "{text}");
        assert!(text.contains(&format!("test.game:{place}\n")), "{text}");
    }
}

#[test]
fn a_list_is_typed_flat() {
    let game = load("position p, h... symmetric");
    let read = |text| game.parse_position(text, &Budget::default()).map(|parts| show_sum(&parts));
    assert_eq!(read("1 5 0 3").unwrap(), "(1, 3, 5)");
    assert_eq!(read("0, 3 of 7, 2").unwrap(), "(0, 2, 7, 7, 7)");
    assert_eq!(read("(1, 2) + (0)").unwrap(), "(1, 2) + (0)");
    assert!(read("()").unwrap_err().to_string().contains("(p, h...)"));
}
