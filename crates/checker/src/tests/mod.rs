//! The checker against the reference interpreter, and against false certificates. They need no other crate, and are
//! quick, so that mutation testing can run them.

mod claims;
mod classes;
mod endings;
mod families;
mod files;
mod language;
mod periods;
mod theorems;

use std::time::Duration;

use grundy_rules::{Budget, Error, Game, Int, Settings};

use crate::decide::Decider;
use crate::dfa::{Dfa, Track};
use crate::formula::Linear;
use crate::numeration::Numeration;
use crate::translator::{Mode, Translator, VALUE, coordinates};

/// No test comes near these limits, which stop a broken checker.
fn budget() -> Budget {
    Budget::default().with_time(Duration::from_secs(120)).with_memory(200 << 20)
}

fn game(rules: &str) -> Game {
    Game::load("test", &rules.replace("; ", "\n"), &Settings::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn numeration(text: &str) -> Numeration {
    if let Some(quotients) = text.strip_prefix("fraction ") {
        return Numeration::continued(quotients.split(' ').map(|word| word.parse().unwrap()).collect()).unwrap();
    }
    let (recurrence, initial) = text.split_once(" from ").unwrap();
    let list = |text: &str| text.split(' ').map(|word| word.parse().unwrap()).collect();
    Numeration::new(list(recurrence), list(initial)).unwrap()
}

const BINARY: &str = "2 from 1";
const ZECKENDORF: &str = "1 1 from 1 2";

/// Every tuple of numbers below `side`.
fn tuples(width: usize, side: u64) -> impl Iterator<Item = Vec<Int>> {
    (0..side.pow(width as u32))
        .map(move |index| (0..width as u32).map(|place| (index / side.pow(place) % side).into()).collect())
}

/// Whether the automaton accepts these values of the tracks.
fn accepts(dfa: &Dfa, numeration: &Numeration, tracks: &[Track], values: &[Int]) -> bool {
    let words: Vec<Vec<u8>> = values.iter().map(|value| numeration.digits_of(value)).collect();
    let step = |state, place| {
        let word = |track| &words[tracks.iter().position(|&own| own == track).unwrap()];
        dfa.next(state, |track| word(track).iter().rev().nth(place).copied().unwrap_or(0))
    };
    (0..words.iter().map(Vec::len).max().unwrap())
        .rev()
        .try_fold(dfa.start, step)
        .is_some_and(|state| dfa.accepts(state))
}

/// The text of the automaton of a condition on the coordinates and, for a function, on `g`.
fn automaton(game: &Game, numeration: &Numeration, condition: &str, function: bool) -> String {
    let names: Vec<String> = game.coordinates.iter().cloned().chain(function.then(|| "g".to_owned())).collect();
    let tracks: Vec<Track> = coordinates(game).into_iter().chain(function.then_some(VALUE)).collect();
    let (query, budget) = (game.parse_query(condition, &names, None).unwrap(), budget());
    let decider = Decider::new(numeration, &budget).unwrap();
    let mut translator = Translator::new(&decider, game).unwrap();
    translator.env.extend(query.variables.iter().zip(&tracks).map(|((_, slot), &track)| (*slot, Linear::track(track))));
    let dfa = decider.compile(&translator.cond(&query.formula, Mode::Must).unwrap()).unwrap();
    let (mut states, mut text, mut index) = (vec![dfa.start], String::new(), 0);
    while let Some(&state) = states.get(index) {
        text += &format!("state {index} {}\n", if dfa.accepts(state) { "accepts" } else { "rejects" });
        for letter in tuples(tracks.len(), decider.digits.into()) {
            let digit = |track| letter[tracks.iter().position(|&own| own == track).unwrap()].to_u64().unwrap() as u8;
            let Some(next) = dfa.next(state, digit) else { continue };
            states.extend((!states.contains(&next)).then_some(next));
            text.extend(letter.iter().map(|digit| format!("{digit} ")));
            text += &format!("-> {}\n", states.iter().position(|&own| own == next).unwrap());
        }
        index += 1;
    }
    format!("states {}\n{text}", states.len())
}

/// A certificate about the rules. Both texts have `; ` for a line break. In the body, `level V: CONDITION` and
/// `function: CONDITION` or `classes: CONDITION` stand for automata, in the numeration last named.
fn certificate(rules: &str, body: &str) -> String {
    let (game, mut current) = (game(rules), numeration(BINARY));
    let mut text = format!("grundy certificate 1\nplay {}\n", if game.misere { "misere" } else { "normal" });
    text.extend(rules.split("; ").map(|line| format!("| {line}\n")));
    for line in body.split("; ") {
        current = line.strip_prefix("numeration ").map_or(current, numeration);
        text += &match line
            .split_once(": ")
            .filter(|_| ["level", "function", "classes"].iter().any(|head| line.starts_with(head)))
        {
            Some((head, condition)) => {
                format!("{head}\n{}", automaton(&game, &current, condition, !head.starts_with("level")))
            }
            None => format!("{line}\n"),
        };
    }
    text + "end\n"
}

/// Why the certificate is rejected; `None` if it is accepted.
fn complaint(certificate: &str) -> Option<String> {
    match crate::verify(certificate.as_bytes(), &budget()) {
        Ok(_) => None,
        Err(Error::Input(diagnostic)) => Some(diagnostic.message().to_owned()),
        Err(Error::Limit(limit)) => panic!("{limit}\n{certificate}"),
    }
}

/// It is rejected with these words or, if there are none, accepted.
#[track_caller]
fn expect(certificate: &str, words: &str) {
    let complaint = complaint(certificate);
    let as_expected = complaint.as_ref().map_or(words.is_empty(), |own| !words.is_empty() && own.contains(words));
    assert!(as_expected, "expected {words:?}, found {complaint:?}\n{certificate}");
}
