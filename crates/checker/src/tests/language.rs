//! The automaton of a condition accepts what the evaluator finds true.

use grundy_rules::eval::Evaluator;

use super::*;

/// Compares on the positions below `side`, and a few large ones. The conditions are separated by `; `.
fn agree(place_values: &str, rules: &str, side: u64, conditions: &str) {
    let (game, numeration, budget) = (game(rules), numeration(place_values), budget());
    let decider = Decider::new(&numeration, &budget).unwrap();
    for text in conditions.split("; ") {
        let (cond, mut translator) =
            (game.parse_condition("test", text).unwrap(), Translator::new(&decider, &game).unwrap());
        let formula = translator.assuming(&translator.positions.clone(), |this| this.cond(&cond, Mode::Must));
        let dfa = decider.compile(&formula.unwrap_or_else(|error| panic!("{text}: {error}"))).unwrap();
        let large =
            tuples(game.dimension(), 2).map(|corner| corner.iter().map(|x| x * &987.into() + 13.into()).collect());
        for tuple in
            tuples(game.dimension(), side).chain(large).filter(|tuple| game.is_position(tuple, &budget).unwrap())
        {
            let truth = Evaluator::new(&tuple, &budget).holds(&cond).unwrap();
            assert_eq!(
                accepts(&dfa, &numeration, &coordinates(&game), &tuple),
                truth,
                "{text} at {tuple:?} in {place_values}"
            );
        }
    }
}

#[test]
fn linear_conditions() {
    let conditions = "x == y; x != y + 1; 2x < 3y - 4; x <= 5; x + y >= 7; x > 2y; x + 1 == 0; x + y == 0; x - x == 0; -x < 0; \
        x < 3 or y > 4; x < 3 iff y > 4; not (x > 2 and y != 3); if x < 4 then y == 2 else y > x; 0 * x + y ** 1 == 3; \
        x < 3 and (x >= 0 iff x < 0)";
    for numeration in [BINARY, "3 from 1", ZECKENDORF] {
        agree(numeration, "position x, y", 9, conditions);
    }
}

#[test]
fn arithmetic_in_many_numerations() {
    let others = [
        "2 1 from 1 2",
        "3 -1 from 1 3",
        "1 1 1 from 1 2 4",
        "3 2 from 1 4",
        "10 from 1",
        "1 1 from 1 5",
        "2 0 from 1 3",
        "fraction 2 1 3",
        "fraction 3",
    ];
    for numeration in others {
        agree(numeration, "position x, y", 13, "x + 3 == y; not x >= y - 2; x % 3 == 1 or y == 4");
    }
    agree("1 0 1 from 1 2 3", "position x", 40, "x < 17; x % 2 == 0");
}

#[test]
fn large_constants() {
    for numeration in [BINARY, ZECKENDORF] {
        agree(
            numeration,
            "position x",
            70,
            "x == 60; x > 55; 2x <= 121; x - 999 >= 1; x in {0, 5, 13, 1000}; x - 7 in {-5, 0, 3}",
        );
    }
}

#[test]
fn division_and_remainders() {
    let conditions = "x // 3 == y; (x - 5) // 2 == y - 3; x // -2 == y - 4; (x - 4) % 3 + 1 == y; x % -3 == y - 2; x % 3 == y % 3; \
        x % 3 != y % 3; x % 3 == y % 2; x % 3 < y % 3; (2x + y + 1) % 5 in {1, 3}; x % 4 < 3; 1 < (x - y) % 4";
    agree(BINARY, "position x, y", 9, conditions);
    agree(BINARY, "position x, y", 3, "(x - x + 7) % 4 == 3; (x - x + 7) % 4 == 2; (x - x - 7) // 2 == y - 5");
    agree(ZECKENDORF, "position x", 30, "x % 4 == 3; x // 2 == 4");
}

#[test]
fn cases() {
    let conditions = "min(x, y) == 3; max(x - 4, y - 6) == -1; abs(x - y) == 2; -x + 3 == y; (if x < y then x + 1 else 2y) == 4; \
        abs(x - 3) - abs(y - 4) + min(x, 2) + max(y, 5) == 6; abs(x - 3) - abs(y - 4) - abs(x - y) + 1 == -2";
    agree(BINARY, "position x, y", 8, conditions);
}

#[test]
fn quantifiers() {
    let conditions = "exists k in 1..x: 3k == y; forall k in x..y: k % 3 != 0; exists k in -4..x - 6: k == 2 - y; \
        exists k in 0..99: k == 4x + 9 and k % 5 == y; exists k in {1, y, x - 3}: k + 2 == x; \
        forall (i, j) in {(1, 2), (x, 3)}: i + j != y; exists k in 0..x: exists j in 0..k: j + 2k == y; \
        exists k in 0..x: k - 2 == y or 2k + 5 == y; exists k in 0..9: k + 3 == x and k in {1, 4}; exists k in 0..9: k == x and k in {1, y}";
    agree(BINARY, "position x, y", 8, conditions);
    agree(ZECKENDORF, "position x, y", 8, "exists k in 0..x + 9: k > y + 10; forall k in 0..x: k != y");
}

#[test]
fn hidden_tracks_never_meet_the_coordinates() {
    let members = (0..140).map(|member| member.to_string()).collect::<Vec<_>>().join(", ");
    agree(BINARY, "position x, y", 5, &format!("exists i in {{{members}}}: exists k in 0..x: 2k == y + 3i"));
}

#[test]
fn binary_digits() {
    let conditions = "x xor y == 5; x & y == 2; x | y == 6; (x - 4) xor y == -3; (x - 4) & (y - 3) == -4; x | (y - 5) == -2; \
        (x - 4) & y == 4; (x - 4) xor (y - 3) == 1; x xor x == 0; (y | 1) xor x == y; lowbit(x - 2) == y; highbit(x - 2) == y; \
        ispow(x - 1, 2); ispow(x + y, 4); not ispow(x + y, 8); popcount(x - 3) == 1; popcount(x + y) > 2; 2 > popcount(x); popcount(x) >= -1; \
        popcount(x + y) % 3 == y % 3; valuation(x + y, 2) % 2 == 1; valuation(x + 2y, 2) <= 1; valuation(x, 2) == 0";
    agree(BINARY, "position x, y", 9, conditions);
}

#[test]
fn other_digits() {
    agree("3 from 1", "position x", 90, "ispow(x, 3); ispow(x, 9); valuation(x, 3) == 2; valuation(x, 3) % 3 == 0");
    agree(ZECKENDORF, "position x, y", 14, "zeck_low(x - 2) == y; isfib(x - 1); not isfib(x + y)");
}

#[test]
fn floors() {
    let rational = "floor(x / 3 + y / 2) == 2; ceil((x - 5) / 2) == y - 1; floor(2 * (x / 3) - y / 3) == 0";
    agree(BINARY, "position x, y", 9, rational);
    let golden = "floor(x * phi) == y; floor((x - 4) * phi) == y - 7; floor(x * phi ** 2) == y; ceil(x / phi) == y; \
        floor(x * phi / 2 + 1 / 2) == y";
    agree(ZECKENDORF, "position x, y", 12, golden);
    agree(ZECKENDORF, "position x", 30, "floor(x * sqrt(5)) % 2 == 0");
    for (numeration, unit) in [
        ("2 1 from 1 2", "1 + sqrt(2)"),
        ("3 -1 from 1 3", "phi + 1"),
        ("4 -1 from 1 4", "2 + sqrt(3)"),
        ("3 1 from 1 3", "(3 + sqrt(13)) / 2"),
        ("fraction 2 4", "sqrt(6)"),
        ("fraction 2 1 3 1 2 8", "sqrt(19)"),
    ] {
        agree(numeration, "position x", 60, &format!("floor(x * ({unit})) % 3 == 0"));
    }
}

#[test]
fn witnesses_that_wide_atoms_tie_to_the_rest() {
    let (golden, silver) = ("v == floor(u * phi)", "v == floor(u * sqrt(2))");
    for (numeration, line) in [(ZECKENDORF, golden), ("2 1 from 1 2", silver), ("fraction 2", silver)] {
        let ties = ["y - v == x - u", "y - v > 2(x - u)", "abs(y - v - x + u) < 2", "x + v == y + 2u or y + u < x - v"];
        let conditions = ties.map(|tie| format!("exists u in 0..x - 1, v in 0..y: {line} and ({tie})"));
        agree(numeration, "position x, y", 16, &conditions.join("; "));
    }
}

#[test]
fn bits_under_a_mask_in_any_numeration() {
    let conditions = "x & 6 == y; (x - 5) | 3 == y; x xor 5 == y; valuation(x, 2) == 1; valuation(x + y, 3) < 2";
    for numeration in ["3 from 1", ZECKENDORF] {
        agree(numeration, "position x, y", 14, conditions);
    }
}

#[test]
fn anything_of_a_variable_with_few_values() {
    let conditions = "x * y == 6; y * x == 6; (x - 2) * y == -4; x ** 2 == y; 2 ** x == y; y // (x + 1) == 2; x > 0 and y % x == 1; \
        isqrt(x) == y; fib(x + 2) == y; isprime(x); not issquare(x); isfib(x); gcd(x, 6) == y; ispow(x, 3); popcount(x) == y; valuation(x, 3) == 1; \
        zeck_low(x) == y; exists d in divisors(x): d + 1 == y; floor(y / (x + 1)) == 2; floor(x * phi) == y; ispow(y, 2 + x % 2 * 2); \
        (if x == 0 then 0 else 6 // x) == y; x > 9 and y * y // 0 == 1";
    agree(BINARY, "position x, y where x <= 4", 9, conditions);
    agree(
        "3 from 1",
        "position x, y where x <= 6",
        7,
        "x xor 3 == y; lowbit(x) == y; highbit(x) == y; popcount(x) == 1; ispow(x, 2)",
    );
}

#[test]
fn what_has_no_automaton_is_refused() {
    let everywhere = "x * y == 6; x ** 2 == y; 2 ** x == y; isprime(x); issquare(x); isqrt(x) == y; fib(x) == y; gcd(x, y) == 1; \
        x // y == 1; x // 0 == 1; x % 0 == 1; y <= 3 and x // y == 1; y <= 3 and 6 // y == 1; y < 3 and isqrt(y - 1) == 0; ispow(x, y); ispow(x, 6); \
        ispow(x, 5); ispow(x, 1); popcount(x) == y; valuation(x, 5) % 2 == 1; floor(x * sqrt(7)) == y; floor(x / (y + 1)) == 1; \
        exists d in divisors(x): d == 3; x < 3 or x * y == 6";
    let in_binary =
        "x xor y == 1; lowbit(x) == y; highbit(x) == y; popcount(x) == 1; ispow(x, 2); valuation(x, 2) == y";
    let in_zeckendorf = "zeck_low(x) == y; isfib(x); floor(x * phi) == y";
    let (game, budget) = (game("position x, y"), budget());
    let refused = [
        (BINARY, everywhere),
        (BINARY, in_zeckendorf),
        (ZECKENDORF, in_binary),
        (ZECKENDORF, "floor(x * sqrt(2)) == y"),
    ];
    let strangers = ["3 from 1", "1 1 from 1 3", "2 1 from 1 2", "2 0 from 1 3"]
        .map(|own| [(own, in_binary), (own, in_zeckendorf)]);
    for (place_values, conditions) in refused.into_iter().chain(strangers.into_iter().flatten()) {
        let numeration = numeration(place_values);
        let decider = Decider::new(&numeration, &budget).unwrap();
        for text in conditions.split("; ") {
            let found = Translator::new(&decider, &game)
                .unwrap()
                .cond(&game.parse_condition("test", text).unwrap(), Mode::Must);
            assert!(matches!(found, Err(Error::Input(_))), "{text} in {place_values}");
        }
    }
}

#[test]
fn place_values_that_are_no_numeration_are_refused() {
    let wrong: [(&[i64], &[i64]); 11] = [
        (&[], &[]),
        (&[1], &[1]),
        (&[2], &[2]),
        (&[2], &[1, 2]),
        (&[256], &[1]),
        (&[1, 1], &[1, 1]),
        (&[1, 1], &[1, 256]),
        (&[0, 2], &[1, 2]),
        (&[2, -1], &[1, 2]),
        (&[i64::MAX, 1], &[1, 2]),
        (&[1; 9], &[1, 2, 3, 4, 5, 6, 7, 8, 9]),
    ];
    for (recurrence, initial) in wrong {
        assert!(Numeration::new(recurrence.to_vec(), initial.to_vec()).is_err(), "{recurrence:?} from {initial:?}");
    }
}

#[test]
fn each_number_has_one_greedy_string() {
    for text in [
        "3 from 1",
        ZECKENDORF,
        "1 1 from 1 5",
        "2 1 from 1 2",
        "3 -1 from 1 3",
        "1 1 1 from 1 2 4",
        "1 0 1 from 1 2 3",
        "1 1 from 1 3",
        "2 0 from 1 3",
        "fraction 2 1 3",
    ] {
        let numeration = numeration(text);
        let (greedy, digits) = numeration.greedy(&budget()).unwrap();
        for word in tuples(4, digits.into()) {
            let word: Vec<u8> = word.iter().map(|digit| digit.to_u64().unwrap() as u8).collect();
            let is_greedy = word.ends_with(&numeration.digits_of(&numeration.value_of(&word)))
                && numeration.digits_of(&numeration.value_of(&word)).len()
                    == word.iter().skip_while(|&&digit| digit == 0).count();
            let run = word.iter().try_fold(greedy.start, |state, &digit| greedy.next(state, |_| digit));
            assert_eq!(run.is_some_and(|state| greedy.accepts(state)), is_greedy, "{word:?} in {text}");
        }
        assert!((0..99).all(|n| numeration.digits_of(&n.into()).iter().all(|&digit| digit < digits)), "{text}");
    }
}
