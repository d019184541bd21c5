//! The certificates of each version, which every release must accept; and what damage does to them.

use grundy_rules::eval::{Evaluator, Horizon, Oracle, Truth};
use grundy_rules::ir::{Cond, Measure, Outcome, Slot};
use grundy_rules::reference::Reference;
use grundy_rules::{Limit, Result};

use super::*;
use crate::read::Block;

macro_rules! fixtures {
    ($($name:literal),*) => { [$(include_str!(concat!("../../tests/fixtures/", $name, ".cert"))),*] };
}

const FIXTURES: [&str; 17] = fixtures![
    "wythoff",
    "chocolate",
    "twin-two",
    "fibonacci-nim",
    "misere",
    "rows",
    "kayles",
    "all-but",
    "lasker",
    "hexadecimal",
    "family",
    "lists",
    "fraction",
    "draws",
    "quotient",
    "recurrence",
    "powers"
];

#[test]
fn each_version_is_accepted() {
    let found = FIXTURES.map(|text| crate::verify(text.as_bytes(), &budget()).unwrap());
    assert_eq!(found[0].claims[0].formula, "P iff min(a, b) == floor(abs(a - b) * phi)");
    assert!(found[0].theorems[0].ends_with("exactly the P-positions (place values 1, 2, 3, 5, 8, 13, …)"));
    assert_eq!(found[1].game.params(), [("k".to_owned(), "2".to_owned())]);
    assert_eq!(found[2].claims[2].counterexample, Some(vec![("a".to_owned(), 4.into()), ("b".to_owned(), 4.into())]));
    assert!(found[4].game.misere && found[4].theorems[0].contains("value 0 to 1"));
    assert!(
        found[5].theorems[0]
            .starts_with("where a <= 1, play always ends, and the certificate's automaton gives the Grundy")
    );
    assert_eq!(found[6].theorems, ["n >= 71 implies G(n + 12) == G(n)"]);
    assert_eq!(found[7].theorems, ["n >= 0 implies G(n + 6) == G(n) + 2"]);
    expect(&FIXTURES[4].replace('\n', "\r\n"), "");
}

#[test]
fn a_file_that_is_cut_off_is_rejected() {
    let text = FIXTURES[4].trim_end();
    assert!((0..text.len()).all(|length| crate::verify(&text.as_bytes()[..length], &budget()).is_err()));
}

#[test]
fn malformed_files_are_rejected() {
    let rows = [
        ("grundy certificate 1", "grundy certificate 4", "version 4"),
        ("grundy certificate 1", "hello", "no certificate"),
        ("play misere", "play loopy", "convention"),
        ("play misere\n", "play normal\n| play misere\n", "convention"),
        ("play misere\n", "play misere\nset k\n", "has no `=`"),
        ("theorem 1", "theorem 2", "numbered"),
        ("theorem 1", "lemma 1", "`end` was expected (line 9)"),
        ("ranking", "region true #\r and false\nranking", "`ranking` was expected"),
        ("level 1", "level 2", "numbered"),
        ("holds", "holds mostly", "alone"),
        ("holds", "obvious", "`holds` was expected"),
        ("by automata 2 from 1", "by authority", "the method is unknown"),
        ("state 0 accepts", "state 0 shrugs", "malformed"),
        ("0 -> 0\n", "0 -> 0\n0 -> 0\n", "repeated"),
        ("0 -> 0\n", "0 -> 2\n", "no such"),
        ("0 -> 0\n", "0 0 -> 0\n", "no such"),
        ("0 -> 0\n", "+0 -> 0\n", "malformed"),
        ("states 1", "states 0", "malformed"),
        ("states 1", "states 4000000000", "was expected"),
        ("\nend\n", "\nend\nend\n", "follows `end`"),
    ];
    for (old, new, words) in rows {
        assert!(FIXTURES[4].contains(old), "{old}");
        expect(&FIXTURES[4].replacen(old, new, 1), words);
    }
    expect("grundy certificate 1\nplay normal\n| position n\nend\n", "states nothing");
}

#[test]
fn limits_stop_a_costly_certificate() {
    let text =
        certificate("position n", "claim c; formula n % 4000000 < 4000000 - n % 2; holds; by automata 1 1 from 1 2");
    let stop = |budget: Budget| crate::verify(text.as_bytes(), &budget).unwrap_err();
    assert!(matches!(stop(budget().with_memory(1 << 20)), Error::Limit(Limit::Memory { .. })));
    assert_eq!(stop(budget().with_time(Duration::ZERO)), Error::Limit(Limit::Time));
}

/// The reference interpreter, with variables cut off at 12.
struct Brute<'a>(Reference<'a>);

impl Oracle for Brute<'_> {
    fn outcome(&mut self, tuple: &[Int]) -> Result<Option<Outcome>> {
        Oracle::outcome(&mut self.0, tuple)
    }

    fn measure(&mut self, measure: Measure, tuple: &[Int]) -> Result<Option<Int>> {
        self.0.measure(measure, tuple)
    }

    fn horizon(&mut self, _: Slot, _: &Cond, _: bool, _: &[Int]) -> Horizon {
        Horizon { end: 12, complete: false }
    }
}

/// Checks by search all that a certificate says of small positions.
fn confirm(text: &str) {
    let budget = budget();
    let (game, blocks) = crate::read::certificate(text, &budget).unwrap();
    let mut brute = Brute(Reference::new(&game, &budget));
    let (width, side) = match game.dimension() {
        fixed if game.list.is_some() => (fixed + 3, 5),
        1 => (1, 30),
        more => (more, 9),
    };
    let positions: Vec<Vec<Int>> = tuples(width, side)
        .map(|tuple| game.canonical(&tuple))
        .filter(|tuple| game.is_position(tuple, &budget).unwrap())
        .collect();
    for (block, position) in blocks.iter().flat_map(|block| positions.iter().map(move |position| (block, position))) {
        let value = if game.offers_grundy() { brute.0.grundy(position).unwrap() } else { 0 };
        match block {
            Block::Retrograde(numeration, ranks) => {
                let theorem = crate::retrograde::check(&game, numeration, ranks, &budget).unwrap();
                assert_eq!(theorem.outcome(position), Some(Oracle::outcome(&mut brute, position).unwrap()), "{text}");
            }
            Block::Quotient(quotient) => {
                let (mut misere, heap) =
                    (game.clone(), position[0].to_u64().unwrap() as usize % quotient.heaps.len().min(14));
                misere.misere = true;
                let is_lost = Reference::new(&misere, &budget).outcome(&[vec![heap.into()]]) == Ok(Outcome::P);
                assert_eq!(quotient.is_lost[quotient.heaps[heap]], is_lost, "{text}");
            }
            Block::Period(period) => assert_eq!(period.value(&position[0]), value.into(), "{text}"),
            Block::Theorem(theorem) => {
                let region = game.parse_condition("", theorem.region.unwrap_or("true")).unwrap();
                let inside = Evaluator::new(position, &budget).holds(&region).unwrap();
                let runs = |automaton: &crate::read::Automaton, tuple: &[Int]| {
                    let words: Vec<Vec<u8>> = tuple.iter().map(|number| theorem.numeration.digits_of(number)).collect();
                    let mut digits = (0..9).rev().flat_map(|place| {
                        words.iter().map(move |word| word.iter().rev().nth(place).copied().unwrap_or(0))
                    });
                    digits
                        .try_fold(0, |node, digit| automaton.trie.get(&(node, digit)).copied())
                        .is_some_and(|state| automaton.accepting[state])
                };
                for (level, own) in theorem.levels.iter().zip(0..) {
                    assert_eq!(runs(level, position), inside && value == own, "{text}");
                }
                for (function, own) in
                    theorem.function.iter().flat_map(|function| (0..16u64).map(move |own| (function, own)))
                {
                    assert_eq!(
                        runs(function, &[&position[..], &[own.into()]].concat()),
                        inside && value == own,
                        "{text}"
                    );
                }
            }
            Block::Closed(crate::algebra::ClosedText { formula, .. })
            | Block::Recurrence(crate::recurrence::RecurrenceText { formula, .. })
            | Block::Folds(formula, _) => {
                let claim = game.parse_claim("", "", formula).unwrap().formula;
                assert!(Evaluator::with_oracle(position, &budget, &mut brute).holds(&claim).unwrap(), "{text}");
            }
            Block::Claim(stated) => {
                let claim = game.parse_claim("", "", stated.formula).unwrap();
                let (at, wrong) =
                    stated.counterexample.as_ref().map_or((position, Truth::False), |values| (values, Truth::True));
                // A few claims name a position that is too large for this search.
                if !stated.formula.contains("00") && (claim.positional || position == &positions[0]) {
                    assert_ne!(
                        Evaluator::with_oracle(at, &budget, &mut brute).truth(&claim.formula).unwrap(),
                        wrong,
                        "{text}"
                    );
                }
            }
        }
    }
}

/// Changes one line that starts with `kind`: a digit of it, or a word that has an opposite.
fn corrupt(text: &str, kind: &str, rng: &mut fastrand::Rng) -> Option<String> {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let is_kind = |line: &str| if kind == "->" { line.contains(kind) } else { line.starts_with(kind) };
    let index = rng.choice((0..lines.len()).filter(|&index| is_kind(&lines[index])).collect::<Vec<_>>())?;
    let line = &mut lines[index];
    let opposites = [
        ("accepts", "rejects"),
        ("normal", "misere"),
        (" + ", " - "),
        (" < ", " <= "),
        (" == ", " != "),
        ("min", "max"),
    ];
    let swaps = opposites.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    let mut edits: Vec<(usize, usize, String)> = swaps
        .flat_map(|(old, new)| line.match_indices(old).map(move |(at, _)| (at, old.len(), new.to_owned())))
        .collect();
    let digits = line.match_indices(|c: char| c.is_ascii_digit()).filter(|_| kind != "state ");
    edits.extend(digits.map(|(at, digit)| (at, 1, (digit.parse::<u8>().unwrap() ^ rng.u8(1..4)).to_string())));
    let (at, length, new) = rng.choice(edits)?;
    line.replace_range(at..at + length, &new);
    Some(lines.join("\n"))
}

#[test]
fn a_corrupted_certificate_is_rejected_or_still_true() {
    let kinds = [
        "->",
        "state ",
        "rank ",
        "recurrence ",
        "span ",
        "before ",
        "region",
        "| move",
        "| position",
        "set",
        "play",
        "formula",
        "fails",
        "numeration",
        "values",
        "period",
        "element",
        "heaps",
    ];
    let (mut rng, mut accepted, mut rejected) = (fastrand::Rng::with_seed(4), 0, kinds.map(|_| 0));
    let rounds = std::env::var("GRUNDY_CORRUPTIONS").map_or(4, |rounds| rounds.parse().unwrap());
    for (text, (kind, count)) in (0..rounds)
        .flat_map(|_| FIXTURES)
        .flat_map(|text| (0..kinds.len()).map(move |index| (text, (kinds[index], index))))
    {
        let Some(text) = corrupt(text, kind, &mut rng) else { continue };
        if crate::verify(text.as_bytes(), &budget().with_memory(8 << 20)).is_ok() {
            confirm(&text);
            accepted += 1;
        } else {
            rejected[count] += 1;
        }
    }
    println!("{} rejected, {accepted} accepted and confirmed", rejected.iter().sum::<u32>());
    assert!(accepted >= 2 && !rejected.contains(&0), "{accepted} {rejected:?}");
}
