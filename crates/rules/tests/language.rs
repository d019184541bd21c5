//! The language page, line by line: what expressions mean, and what is refused with which advice.

use grundy_rules::eval::Evaluator;
use grundy_rules::reference::Reference;
use grundy_rules::{Budget, Error, Game, Int, Settings, decode, show_sum};

fn load(text: &str) -> Result<Game, Error> {
    Game::load("test.game", text, &Settings::default())
}

fn refusal<T>(result: Result<T, Error>, what: &str) -> String {
    match result {
        Err(error @ Error::Input(_)) => error.to_string(),
        Err(other) => panic!("{what}: {other}"),
        Ok(_) => panic!("accepted: {what}"),
    }
}

#[test]
fn expressions_mean_what_the_page_says() {
    let game =
        load("param S = {1, 3..5}\nparam t = 2\ndef f(z) = z // t\ndef odd(n) = n % 2 == 1\nposition n\nmove (n - 1)")
            .unwrap();
    let (budget, mut reference) = (Budget::default(), Reference::new(&game, &Budget::default()));
    for claim in [
        "-n // 2 == -4 and -n % 3 == 2 and n % -3 == -2 and n mod 4 = 3",
        "3n == 21 and 2(n + 1) == 16 and 2min(n, 1) == 2 and 7n // 4 == 12 and 2n ** 2 == 98",
        "-n ** 2 == -49 and 2 ** 3 ** 2 == 512 and n ** 0 == 1",
        "n | 8 xor 1 & 3 == 15 and -n & 7 == 1 and n xor 1 + 1 == 5",
        "1 <= 2 < n != 8 and n ≥ 7 and n ≠ 6 and n − 1 ≤ 2 × 3 and n ⊕ 1 = 6",
        "n in 1..7 and n not in 8..7 and 4 in S and 2 not in S and n in divisors(14) and (n, 1) in {(1, 2), (7, 1)}",
        "(false implies false implies false) and (true or 1 // 0 == 0) and not (n == 0 and 1 // (n - 7) == 0)",
        "(if odd(n) then f(n) else 1 // 0) == 3 and 2 == 1 + if n > 0 then 1 else 2 + 3",
        "gcd(n, 21, 14) == 7 and isqrt(n) == 2 and popcount(n) == 3 and lowbit(n + 5) == 4 and highbit(n) == 4 and lowbit(n - 7) == 0",
        "valuation(n * 49, 7) == 3 and valuation(n - 7, 2) == 0 and fib(n) == 13 and zeck_low(n) == 2 and zeck_low(n - 7) == 0",
        "isprime(n) and not isprime(-n) and isprime(2**61 - 1) and not isprime(3215031751) and issquare(n - 7) and isfib(n + 1) and not isfib(n)",
        "ispow(n - 6, 5) and ispow(n + 1, 2) and not ispow(n - 7, 2) and not ispow(-n - 1, 2)",
        "floor(n * phi) == 11 and ceil(n * phi ** 2) == 19 and floor(-n * sqrt(2)) == -10 and ceil(n / 2) == 4 and floor(abs(2 / n - n / 2)) == 3",
        "floor(10**30 * sqrt(2)) == 1414213562373095048801688724209 and floor(n * sqrt(t * t + 5)) == 21",
        "n * 2**64 * 2**64 // 2**127 == 14 and 9223372036854775807 + n > 0",
        "(exists k in 1..n, j in k..k: j * k == 49) and forall k in 5..1: false",
        "N and P(n + 1) and G == 1 and remoteness == 7 and not P(-1) and not N(-1) and not G(-1) != 0",
    ] {
        let formula = game.parse_claim("", "claim", claim).unwrap_or_else(|error| panic!("{error}")).formula;
        assert_eq!(Evaluator::with_oracle(&[7.into()], &budget, &mut reference).holds(&formula), Ok(true), "{claim}");
    }
}

#[test]
fn what_has_two_readings_is_refused_with_both() {
    for (claim, hints) in [
        ("n ^ 2 == 0", &["n xor 2", "n ** 2"][..]),
        ("n / 2 == 0", &["n // 2", "ceil(n / 2)"]),
        ("3 | n", &["n % 3 == 0"]),
        ("n = 0 mod 4", &["n % 4 == 0", "n == 0 % 4"]),
        ("n = 1 (mod 4)", &["(n - 1) % 4 == 0"]),
        ("12 // 2n == 0", &["12 // (2n)", "(12 // 2) * n"]),
        ("n % 2k == 0", &["n % (2k)", "(n % 2) * k"]),
        ("2 ** 2n == 0", &["2 ** (2n)", "(2 ** 2) * n"]),
        ("k(n + 1) == 0", &["k * (n + 1)"]),
        ("P(10,000)", &["10000"]),
        ("P((1) + (2))", &["P(3)", "G(1) xor G(2) == 0"]),
        ("forall N: true", &["another name"]),
        ("forall n: true", &["hides the coordinate"]),
        ("exists k in 1..2: true", &["hides the param"]),
        ("forall count: cuont > 0", &["did you mean `count`"]),
        ("lowbits(n) == 1", &["did you mean `lowbit`"]),
        ("n + (n > 1) == 2", &["expected a number"]),
        ("n > 1 && n < 3", &["`and`"]),
        ("n * phi > 1", &["inside `floor`"]),
        ("floor(sqrt(n)) > 1", &["isqrt(n)"]),
        ("floor(n * phi + sqrt(2)) > 1", &["one constant"]),
        ("P(1, 2)", &["takes 1 argument"]),
    ] {
        let message = refusal(load(&format!("param k = 2\nposition n\nmove (n - 1)\nclaim {claim}")), claim);
        assert!(message.contains("test.game:4:") && message.contains('^'), "{message}");
        assert!(hints.iter().all(|hint| message.contains(hint)), "{message}");
    }
}

#[test]
fn faulty_files_name_the_cause() {
    let deep = format!("position n\nmove ({}n{})", "(".repeat(5000), ")".repeat(5000));
    let doubling: String = (1..60).map(|i| format!("def f{i}(x) = f{0}(x) + f{0}(x)\n", i - 1)).collect();
    for (text, cause) in [
        ("", "no `position`"),
        ("position n\nmoev (n - 1)", "did you mean `move`"),
        ("position n\n  move (n - 1)", "do not indent `move`"),
        ("position n\nposition m", "only one `position`"),
        ("position n, n", "declared twice"),
        ("position P", "reserved"),
        ("position a, b\nmove (a - 1)", "length 1"),
        ("position n\nmove n - 1", "tuple in brackets"),
        ("position n\nmove (n - 1) if P(n - 1)", "belongs to claims"),
        ("def lost(m) = P(m)\nposition n\nmove (n - 1) if lost(n - 1)", "def lost"),
        ("def f(x) = g(x)\ndef g(x) = f(x)\nposition n", "itself"),
        ("def f(x) = x + n\nposition n", "not in scope"),
        ("position n\nclaim a: P\nclaim a: N", "two claims"),
        ("position a, b symmetric where a <= b", "tells (0, 1) from (1, 0)"),
        ("position a, b symmetric\nend if a == 0", "`end if` tells"),
        ("play misere\nposition n\nmove (1) + (n - 2)\nclaim G == 0", "not offered"),
        ("param k = 9**9**9\nposition n", "larger than the limit"),
        ("param k = 1 // 0\nposition n", "division by zero"),
        ("position a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q", "16 coordinates"),
        (&deep, "nested deeper"),
        (&format!("position n\nclaim n{} == 0", " // 2".repeat(300)), "200 operators"),
        (&format!("position n\n{}", "claim P\n".repeat(100_000)), "20000 statements"),
        (&format!("position n\n{}", "end if n in {1..900000}\n".repeat(9)), "file expands to more than"),
        ("param k = if exists i in 1..10**18: i < 0 then 1 else 2\nposition n", "longer than 2 s"),
        ("position n\nend if n > 2e3", "write `(2 * 10**3)`"),
        ("position n\nend if n % 1e9 == 0", "write `10**9`"),
        ("position n\nend if n > 0xff", "write `255`"),
        ("position n\nend if n > 10_00", "write `1000`"),
        ("// Nim\nposition n", "a comment starts with `#`"),
        ("position n\n/* Nim */", "a comment starts with `#`"),
        ("position n // the heap", "a comment starts with `#`"),
        ("position n\nmove (n - 1) // take", "a comment starts with `#`"),
        ("position n\nmove (n - k) for k in 1..n // 2 -- at most half", "`-- at most half` is read as"),
        ("position n\nmove (n - 1)\n  // take one", "a comment starts with `#`"),
        (&format!("def f0(x) = x\n{doubling}position n"), "expands to more than"),
    ] {
        let message = refusal(load(text), text);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn faults_in_play_name_the_position_and_the_rule() {
    for (text, causes) in [
        ("position n\nmove third: (n // 3)", ["rule `third` moves from (0) to itself", "end if n == 0"]),
        ("position n\nmove (n - 1)\nmove up: (n + 2) if n == 1", ["(3) → (2) → (1) → (3)", "rule `up`"]),
        (
            "position n\nmove (n - 1)\nmove split: (n - 6 // (n - 2) - 9)",
            ["division by zero", "rule `split` at position (2)"],
        ),
        ("position n\nmove (n - 2 ** (n - 4))", ["negative exponent", "rule `1` at position (3)"]),
    ] {
        let message = refusal(Reference::new(&load(text).unwrap(), &Budget::default()).grundy(&[3.into()]), text);
        assert!(causes.iter().all(|cause| message.contains(cause)), "{message}");
    }
}

#[test]
fn params_follow_what_is_set() {
    let set = |pairs: &[(&str, &str)]| {
        let settings = Settings {
            set: pairs.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect(),
            misere: false,
        };
        Game::load("test", "param k = 2\nparam S = {k, 2k}\nposition n", &settings)
            .map(|game| game.params()[1].1.clone())
    };
    assert_eq!(set(&[("k", "5")]).unwrap(), "{5, 10}");
    assert_eq!(set(&[("S", "4,1,k")]).unwrap(), "{1, 2, 4}");
    assert!(refusal(set(&[("K", "1")]), "K").contains("did you mean `k`"));
    assert!(refusal(set(&[("k", "{1}")]), "a set for a number").contains("param k"));
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let clean = "# Misère, é\nposition a, b\nmove (a - k, b)\n    for k in 1..a if k <= 2 * b\n";
    let shape = |bytes: &[u8]| {
        let rule = load(&decode(bytes).unwrap()).unwrap().rules.remove(0);
        (rule.loops, rule.guard, rule.parts)
    };
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    for variant in [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
        utf16(clean, u16::to_le_bytes),
        clean.chars().map(|c| c as u8).collect(),
        clean.replace(' ', "\t").into_bytes(),
        clean.replace(' ', "\u{a0}").into_bytes(),
        clean.replace('-', "−").replace("<=", "≤").replace('*', "×").into_bytes(),
        clean.lines().flat_map(|line| ["  ", line, "  \n\n"]).collect::<String>().into_bytes(),
    ] {
        assert_eq!(shape(&variant), shape(clean.as_bytes()));
    }
    assert!(refusal(decode(b"PK\x03\x04\0\0"), "a zip file").contains("not a text file"));
}

#[test]
fn positions_are_read_as_people_type_them() {
    let games = ["position n", "position n, q where q != 77\nstart n = (n, n - 1)", "position a, b, c"];
    let games = games.map(|rules| load(rules).unwrap());
    let read = |game: usize, text| games[game].parse_position(text, &Budget::default()).map(|parts| show_sum(&parts));
    for (game, text, parts) in [
        (1, "4,6", "(4, 6)"),
        (1, "4 6", "(4, 6)"),
        (1, "{4,6}", "(4, 6)"),
        (1, " (4, 6) ", "(4, 6)"),
        (1, "1,2 3,5", "(1, 2) + (3, 5)"),
        (1, "(1,2)+(3,5)", "(1, 2) + (3, 5)"),
        (1, "1000", "(1000, 999)"),
        (1, "12,345", "(12, 345)"),
        (0, "3 4 5", "(3) + (4) + (5)"),
        (0, "(3)+(4)", "(3) + (4)"),
        (0, "10^3+1 1e18 2.5e3", "(1001) + (1000000000000000000) + (2500)"),
        (0, "(3^4-1)/2, 2**3*2", "(40) + (16)"),
        (0, "1_000 12.0 1.50E+01", "(1000) + (12) + (15)"),
        (0, "3 of 7", "(7) + (7) + (7)"),
        (0, "1 2 of 10^2+1, 0 of 5 4", "(1) + (101) + (101) + (4)"),
        (0, "2 of 5 + 1 of 7 + (8)", "(5) + (5) + (7) + (8)"),
        (1, "2 of 4,6", "(4, 6) + (4, 6)"),
        (1, "2 of (4, 6) + (1, 2)", "(4, 6) + (4, 6) + (1, 2)"),
        (1, "2 of 9", "(9, 8) + (9, 8)"),
        (2, "3 of 7", "(7, 7, 7)"),
        (2, "2 of 7, 1", "(7, 7, 1)"),
        (2, "1 of 7, 1, 1 of 2", "(7, 1, 2)"),
        (2, "2 of 1,2,3", "(1, 2, 3) + (1, 2, 3)"),
    ] {
        assert_eq!(read(game, text).as_deref(), Ok(parts), "{text}");
    }
    for (game, text, hints) in [
        (0, "3+4", &["`3 4`", "`7`"][..]),
        (0, "10,000", &["`10000`", "`10 0`"]),
        (1, "100 000", &["`100000`", "`100 0`"]),
        (0, "12,345", &["`12345`", "`12 345`"]),
        (0, "7/2", &["not exact"]),
        (0, "1.5", &["whole number"]),
        (0, "1.000", &["whole number"]),
        (0, "5 -3", &["negative"]),
        (0, "9-1 of 3", &["no arithmetic"]),
        (0, "2 of 3+4", &["two readings"]),
        (0, "2 of 2 of 2", &["expected a number"]),
        (2, "3 of (1, 2)", &["2 numbers"]),
        (0, "9^9^9", &["larger than the limit"]),
        (0, "", &["0 numbers"]),
        (1, "1 2 3", &["3 numbers"]),
        (1, "(1,2,3)+(4)", &["3 numbers"]),
        (1, "0", &["(0, -1) is not a position"]),
        (1, "1,77", &["`where`"]),
    ] {
        let message = refusal(read(game, text), text);
        assert!(hints.iter().all(|hint| message.contains(hint)), "{message}");
    }
}

#[test]
fn a_position_too_large_to_hold_is_refused_and_not_repeated() {
    let (nim, budget) = (load("position n").unwrap(), Budget::default());
    assert_eq!(nim.parse_position("1000 of 7", &budget).unwrap(), vec![vec![Int::from(7)]; 1000]);
    for text in ["10^12 of 7", "10^30 of 7"] {
        let refused = nim.parse_position(text, &budget);
        assert!(matches!(refused, Err(grundy_rules::Error::Limit(grundy_rules::Limit::Memory { .. }))), "{text}");
    }
    let message = refusal(nim.parse_position(&("7 ".repeat(9000) + "x"), &budget), "a long line");
    assert!(message.contains("position:1:18001") && message.len() < 200, "{message}");
}

#[test]
fn separators_of_thousands_are_noticed() {
    let games = ["position n", "position a, b"].map(|rules| load(rules).unwrap());
    for (game, text, other) in [
        (0, "1\u{a0}200", Some("`1200`")),
        (0, "7 1\u{202f}200\u{202f}345", Some("`7 1200345`")),
        (1, "1,200\t1,618", Some("`1200 1618`")),
        (1, "(1,200, 1,618)", Some("`(1200, 1618)`")),
        (0, "1 200", None),
        (0, "1\u{a0}20", None),
        (1, "1\u{a0}200", None),
        (1, "1,200 1,618", None),
        (1, "(1,200), (1,618)", None),
    ] {
        let warning = games[game].other_reading(text, &Budget::default());
        assert_eq!(warning.as_deref().and_then(|warning| warning.split("write ").nth(1)), other, "{text}");
    }
}

#[test]
fn a_chain_is_no_nesting() {
    let game = load("position n").unwrap();
    let value = |text: &str| {
        let term = game.parse_term("chain", text).unwrap();
        grundy_rules::eval::Evaluator::new(&[Int::from(3)], &Budget::default()).number(&term).unwrap()
    };
    let mut rng = fastrand::Rng::with_seed(1);
    for length in [2, 33, 34, 300, 5000] {
        let terms: Vec<(bool, i64)> = (0..length).map(|_| (rng.bool(), rng.i64(0..1000))).collect();
        let text = |signs: [&str; 2]| -> String {
            terms.iter().map(|&(which, term)| format!("{} {term}n", signs[usize::from(which)])).collect()
        };
        let total = |join: fn(i64, (bool, i64)) -> i64| {
            Int::from(terms.iter().map(|&(which, term)| (which, 3 * term)).fold(0, join))
        };
        assert_eq!(
            value(&format!("0{}", text([" +", " -"]))),
            total(|a, (minus, b)| if minus { a - b } else { a + b })
        );
        assert_eq!(value(&format!("0{}", text([" xor"; 2]))), total(|a, (_, b)| a ^ b));
        assert_eq!(value(&format!("max(0{})", text([","; 2]))), total(|a, (_, b)| a.max(b)));
    }
    assert_eq!(value("1_000_000 + n"), 1_000_003.into());
}
