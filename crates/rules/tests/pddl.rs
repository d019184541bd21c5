//! The PDDL reader against a direct interpreter of PDDL, which tries every value of every parameter.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use grundy_rules::{Budget, Error, Game, Int, Settings, pddl};

enum Node {
    Word(String),
    List(Vec<Node>),
}

type Values<'a> = HashMap<&'a str, i64>;

impl Node {
    fn parse(text: &str) -> Node {
        let mut open = vec![Vec::new()];
        for token in text.replace('(', " ( ").replace(')', " ) ").split_whitespace() {
            let node = match token {
                "(" => {
                    open.push(Vec::new());
                    continue;
                }
                ")" => Node::List(open.pop().unwrap()),
                word => Node::Word(word.to_owned()),
            };
            open.last_mut().unwrap().push(node);
        }
        open.remove(0).remove(0)
    }

    fn items(&self) -> &[Node] {
        if let Node::List(items) = self { items } else { &[] }
    }

    /// A word, or the first word of a list.
    fn word(&self) -> &str {
        match self {
            Node::Word(word) => word,
            Node::List(items) => items[0].word(),
        }
    }

    fn value(&self, values: &Values) -> i64 {
        let argument = |index: usize| self.items()[index].value(values);
        match self.word() {
            "+" => argument(1) + argument(2),
            "-" if self.items().len() == 2 => -argument(1),
            "-" => argument(1) - argument(2),
            "*" => argument(1) * argument(2),
            word => word.parse().unwrap_or_else(|_| values[word]),
        }
    }

    fn holds(&self, values: &Values) -> bool {
        let argument = |index: usize| self.items()[index].value(values);
        match self.word() {
            "and" => self.items()[1..].iter().all(|part| part.holds(values)),
            "or" => self.items()[1..].iter().any(|part| part.holds(values)),
            "=" => argument(1) == argument(2),
            "!=" => argument(1) != argument(2),
            "<" => argument(1) < argument(2),
            "<=" => argument(1) <= argument(2),
            ">" => argument(1) > argument(2),
            ">=" => argument(1) >= argument(2),
            _ => argument(2) != 0 && (argument(1) % argument(2) + argument(2)) % argument(2) == argument(3),
        }
    }

    fn apply<'a>(&'a self, old: &Values, new: &mut Values<'a>) {
        match (self.word(), self.items()) {
            ("assign", [_, object, value]) => drop(new.insert(object.word(), value.value(old))),
            ("when", [_, test, body]) if test.holds(old) => body.apply(old, new),
            ("and", [_, parts @ ..]) => parts.iter().for_each(|part| part.apply(old, new)),
            _ => {}
        }
    }
}

fn tuples(length: usize, low: i64, high: i64) -> Vec<Vec<i64>> {
    let longer =
        |all: Vec<Vec<i64>>, _| all.iter().flat_map(|t| (low..=high).map(|x| [t, &[x][..]].concat())).collect();
    (0..length).fold(vec![Vec::new()], longer)
}

/// Compares positions and moves with coordinates up to `side`. Parameters are tried from `low` to `high`.
fn compare(text: &str, rules: &str, side: i64, (low, high): (i64, i64)) -> usize {
    let game = Game::load("game", rules, &Settings::default()).unwrap_or_else(|error| panic!("{text}\n{error}"));
    let (root, budget, mut count) = (Node::parse(text), Budget::default(), 0);
    let [_, _, objects, end, constraint, actions @ ..] = root.items() else { panic!("{text}") };
    let objects: Vec<&str> = objects.items()[1..].iter().map(Node::word).collect();
    let legal = |values: &Values| objects.iter().all(|name| values[name] >= 0) && constraint.items()[1].holds(values);
    let arguments: Vec<_> = actions.iter().map(|action| tuples(action.items()[3].items().len(), low, high)).collect();
    for tuple in tuples(objects.len(), 0, side) {
        let mut values: Values = objects.iter().copied().zip(tuple.iter().copied()).collect();
        let position: Vec<Int> = tuple.iter().map(|&x| x.into()).collect();
        assert_eq!(game.is_position(&position, &budget).unwrap(), legal(&values), "{tuple:?}\n{text}\n{rules}");
        if !legal(&values) {
            continue;
        }
        let (mut expected, over) = (BTreeSet::new(), end.items()[1].holds(&values));
        for (action, arguments) in actions.iter().map(Node::items).zip(&arguments).filter(|_| !over) {
            for arguments in arguments {
                values.extend(action[3].items().iter().map(Node::word).zip(arguments.iter().copied()));
                if action[5].holds(&values) {
                    let mut next = values.clone();
                    action[7].apply(&values, &mut next);
                    expected.extend(legal(&next).then(|| objects.iter().map(|name| Int::from(next[name])).collect()));
                }
            }
        }
        let found: BTreeSet<Vec<Int>> =
            game.moves(&position, &budget).unwrap().into_iter().map(|m| m.parts.concat()).collect();
        assert_eq!(found, expected, "at {tuple:?}\n{text}\n{rules}");
        count += found.len();
    }
    count
}

fn domain(parameters: &str, precondition: &str, effect: &str) -> String {
    format!(
        "(define (domain test) (:objects ?a ?b) (:tercondition (and (= ?a 0) (= ?b 1)))
        (:constraint (and (>= ?a 0) (>= ?b 0) (<= ?b 40)))
        (:action go :parameters ({parameters}) :precondition {precondition} :effect {effect}))"
    )
}

#[test]
fn actions_become_the_rules_that_a_person_would_write() {
    let (one, both) = ("(assign ?a (- ?a ?k))", "(and (assign ?a (- ?a ?k)) (assign ?b (- ?b ?l)))");
    let within = |test: &str| format!("(and (> ?k 0) (> ?l 0) (<= ?k ?a) (<= ?l ?b) {test})");
    let cases = [
        (
            "?k",
            "(and (>= ?a ?k) (> ?k 0) (<= ?k 4) (%= ?k 2 1))",
            one,
            "(a - k, b) for k in 1..min(a, 4) if k % 2 == 1",
        ),
        ("?k", "(and (>= ?a ?k) (or (= ?k 4) (= 1 ?k)))", one, "(a - k, b) for k in {1, 4}"),
        ("?k", "(and (= ?k 2) (>= ?a ?k))", one, "(a - 2, b)"),
        ("?k", "(and (= ?a (+ ?k (+ ?k ?k))) (> ?a ?k))", "(assign ?a ?k)", "(a // 3, b) if a >= 2 and a % 3 == 0"),
        ("?k ?l", &within("(= (+ ?k (+ ?k ?k)) (+ ?l ?l))"), both, "(a - 2l, b - 3l) for l in 1..min(a // 2, b // 3)"),
        (
            "?k ?l",
            &within("(or(and(>= ?k ?l) (< ?k (+ ?l 1))) (= ?l ?k))"),
            both,
            "(a - k, b - k) for k in 1..min(a, b)",
        ),
        (
            "?k ?l",
            "(and (>= ?k 0) (>= ?l 0) (<= ?k ?a) (<= ?l ?b) (> (+ ?k ?l) 0))",
            both,
            "(a - k, b - l) for k in 0..a for l in 0..b if k + l > 0",
        ),
        (
            "?k",
            "(and (>= ?a ?k) (> ?k 1))",
            "(and (assign ?a (- ?k 1)) (when (>= ?b ?k) (assign ?b (- ?k 1))))",
            "(k - 1, min(b, k - 1)) for k in 2..a",
        ),
        (
            "?in",
            "(and (>= ?a ?in) (> ?in 0))",
            "(and (when (%= ?in 2 0) (assign ?a 0)) (when (%= ?in 2 1) (assign ?a ?b)))",
            "(if in_ % 2 == 0 then 0 else if in_ % 2 == 1 then b else a, b) for in_ in 1..a",
        ),
    ];
    for (parameters, precondition, effect, rule) in cases {
        let text = domain(parameters, precondition, effect);
        let rules = pddl::to_rules("test.pddl", &text).unwrap();
        assert_eq!(
            rules,
            format!("game test\nposition a, b where b <= 40\nend if a == 0 and b == 1\nmove go: {rule}\n")
        );
        assert!(compare(&text, &rules, 8, (-2, 10)) > 0);
    }
}

fn random_term(rng: &mut fastrand::Rng, depth: u32) -> String {
    match rng.u32(if depth == 0 { 2..6 } else { 0..7 }) {
        6 if rng.bool() => format!("(* {} {})", rng.i32(-1..3), random_term(rng, 0)),
        6 => format!("(* (- {}) -2)", random_term(rng, 0)),
        sign @ 0..2 => {
            format!("({} {} {})", ["+", "-"][sign as usize], random_term(rng, depth - 1), random_term(rng, depth - 1))
        }
        2 => rng.u32(0..5).to_string(),
        _ => {
            let name = rng.choice(["?a", "?b", "?k", "?l", "?k", "?l"]).unwrap();
            (0..rng.u32(0..6).saturating_sub(2)).fold(name.to_owned(), |sum, _| format!("(+ {name} {sum})"))
        }
    }
}

fn random_condition(rng: &mut fastrand::Rng, depth: u32) -> String {
    match rng.usize(if depth == 0 { 3..12 } else { 0..12 }) {
        kind @ 0..3 => {
            let parts: Vec<String> = (0..rng.u32(1..4)).map(|_| random_condition(rng, depth - 1)).collect();
            format!("({} {})", ["and", "or", "or"][kind], parts.join(" "))
        }
        3 => format!("(%= {} (+ 1 {}) {})", random_term(rng, 1), random_term(rng, 0), rng.u32(0..2)),
        4 => format!("(or (= {0} {1}) (= {0} {2}))", rng.choice(["?k", "?l"]).unwrap(), rng.u32(0..3), rng.u32(0..6)),
        kind => format!(
            "({} {} {})",
            ["=", "=", "!=", "<", "<=", ">", ">="][kind - 5],
            random_term(rng, 2),
            random_term(rng, 1)
        ),
    }
}

fn random_domain(rng: &mut fastrand::Rng) -> String {
    let bounds = "(>= ?k (- 0 2)) (<= ?k (+ ?a 1)) (>= ?l (- ?b 6)) (<= ?l 6)";
    let precondition = format!("(and {bounds} {} {})", random_condition(rng, 2), random_condition(rng, 1));
    let (a, test, b) = (random_term(rng, 1), random_condition(rng, 1), random_term(rng, 1));
    domain("?k ?l", &precondition, &format!("(and (assign ?a {a}) (when {test} (assign ?b {b})))"))
}

#[test]
fn random_actions_keep_their_moves() {
    let (mut rng, mut moves) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let text = random_domain(&mut rng);
        let rules = pddl::to_rules("test.pddl", &text).unwrap_or_else(|error| panic!("{error}"));
        moves += compare(&text, &rules, 4, (-6, 6));
    }
    assert!(moves > 20_000, "{moves}");
}

#[test]
fn damaged_files_are_refused_or_load() {
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..3000 {
        let text = random_domain(&mut rng).replace('(', "( ").replace(')', " )");
        let mut words: Vec<&str> = text.split_whitespace().collect();
        let (at, other) = (rng.usize(..words.len()), words[rng.usize(..words.len())]);
        words[at] = rng.choice(["", "é", "?", "0", "007", ";", other, other]).unwrap();
        match pddl::to_rules("test.pddl", &words.join(" ")) {
            Ok(rules) => drop(Game::load("test", &rules, &Settings::default()).unwrap()),
            Err(error) => refused += usize::from(error.to_string().contains("test.pddl:1:")),
        }
    }
    assert!(refused > 2000, "{refused}");
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let take = "(assign ?a (- ?a ?k))";
    let many = format!("(and {})", (1..10).map(|n| format!("(or (= ?k {n}) (> ?a {n}))")).collect::<String>());
    let cases = [
        (domain("?k", "(> ?k 0)", take), "nothing bounds the parameter `?k` from above", ":3:34"),
        (domain("?k", "(and (< ?k 5) (or (> ?k 0) (= ?a 1)))", take), "`?k` from below", ":3:34"),
        (domain("?k", "(= ?kk 1)", take), "`?kk` is not declared", ":3:55"),
        (domain("?a", "(= ?a 1)", take), "declared twice", ":3:34"),
        (domain("?k", "(%= ?k 0 1)", take), "the modulus is 0", ":3:59"),
        (domain("?k", "(= ?k 1)", "(assign ?k 1)"), "only an object", ":3:77"),
        (domain("?k", "(= ?k 1)", "(and (assign ?a 1) (assign ?a 2))"), "at the same time", ":3:88"),
        (domain("?k", "(= ?k 1", take), "never closed", ":1:1"),
        (domain("?k", &many, take), "too many cases", ":3:18"),
        ("(".repeat(100_000), "nest more than", ":1:51"),
    ];
    for (text, cause, place) in cases {
        let Err(error @ Error::Input(_)) = pddl::to_rules("test.pddl", &text) else { panic!("{text}") };
        assert!(error.to_string().contains(cause) && error.to_string().contains(place), "{error}");
    }
}

fn compare_folder(folder: &Path, counts: &mut [usize; 2]) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            compare_folder(&path, counts);
        } else if path.extension().is_some_and(|extension| extension == "pddl") {
            let text = grundy_rules::decode(&std::fs::read(&path).unwrap()).unwrap();
            let rules = pddl::to_rules(&path.to_string_lossy(), &text);
            counts[usize::from(rules.is_err())] += 1;
            let Ok(rules) = rules.inspect_err(|error| println!("{error}")) else { continue };
            println!("{}\n{rules}", path.display());
            let side = [40, 10, 4, 2, 2][Node::parse(&text).items()[2].items().len() - 2];
            compare(&text, &rules, side, (-1, if side == 4 { 9 } else { side + 1 }));
        }
    }
}

#[test]
#[ignore = "needs a folder of PDDL files, named by PDDL_FOLDER"]
fn a_folder_of_files_keeps_its_moves() {
    let mut counts = [0, 0];
    compare_folder(Path::new(&std::env::var("PDDL_FOLDER").unwrap()), &mut counts);
    println!("{} files agree, and {} are refused", counts[0], counts[1]);
    assert!(counts[0] > 0);
}
