//! What the library's tests share.
#![allow(dead_code)]

use std::time::Duration;

use grundy::{Budget, Finding, Game, Goal, Int, Proof, ProveOptions, Settings, Verification, verify};

pub const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../games");

/// For work that is expected to finish; the limit only keeps a failure from hanging.
pub fn ample() -> Budget {
    Budget::default().with_time(Duration::from_secs(300)).with_threads(1)
}

/// The work that one core does in about so many milliseconds. It is counted, so what fits is the same on every machine.
pub fn brief(millis: u64) -> Budget {
    ample().with_work(millis * 1_000_000)
}

/// Fails unless `found` reaches the floor, which is a little below what was found when it was set.
#[track_caller]
pub fn assert_floor(found: usize, floor: usize) {
    assert!(found >= floor, "only {found}, where at least {floor} were expected");
}

/// `GRUNDY_SEEDS` runs that many in place of the default, from `GRUNDY_FIRST_SEED` on.
pub fn seeds(default: u64) -> std::ops::Range<u64> {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = number("GRUNDY_FIRST_SEED", 0);
    first..first + number("GRUNDY_SEEDS", default)
}

pub fn rules(text: &str) -> Game {
    Game::parse("test", text, &Settings::default()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn builtin(name: &str) -> Game {
    Game::open(name, &Settings::default()).unwrap()
}

/// A file of the corpus, such as `founding/twin-two`.
pub fn corpus(name: &str) -> Game {
    builtin(&format!("{CORPUS}/{}.game", name.trim_end_matches(".game")))
}

/// The rows of the corpus's index: file, class of the P-positions, and whether the Grundy function should be provable.
pub fn index() -> Vec<[String; 3]> {
    let text = std::fs::read_to_string(format!("{CORPUS}/index.tsv")).unwrap();
    text.lines()
        .skip(1)
        .map(|row| std::array::from_fn(|column| row.split('\t').nth(column).unwrap().to_owned()))
        .collect()
}

pub fn without_claims(game: &Game) -> Game {
    rules(game.source().split("\nclaim").next().unwrap())
}

pub fn prove(game: &Game, goal: Goal, budget: &Budget) -> Proof {
    let mut options = ProveOptions::default();
    options.goal = goal;
    game.prove(&options, budget).unwrap_or_else(|error| panic!("{error}\n{}", game.source()))
}

pub fn check(game: &Game, claim: &str, budget: &Budget) -> Finding {
    game.checker().check(&game.claim("test", claim).unwrap(), None, budget).unwrap_or_else(|error| panic!("{error}"))
}

pub fn counterexample(finding: &Finding) -> Vec<String> {
    finding.counterexample.iter().flatten().map(|(name, value)| format!("{name}={value}")).collect()
}

/// The positions of a box of about so many cells.
pub fn positions(game: &Game, cells: u64) -> Vec<Vec<Int>> {
    let dimension = game.coordinates().len() as u32;
    let side = (2u64..).take_while(|side| side.pow(dimension) <= cells).last().unwrap_or(2);
    let tuples = (0..side.pow(dimension))
        .map(|index| (0..dimension).map(|place| (index / side.pow(place) % side).into()).collect());
    tuples.filter(|tuple: &Vec<Int>| game.rules().is_position(tuple, &ample()).unwrap()).collect()
}

/// Fails unless what the proof says of each position in a box is what the reference solver finds.
pub fn assert_agrees(game: &Game, proof: &Proof, cells: u64) {
    let mut reference = grundy_rules::reference::Reference::new(game.rules(), &ample());
    for position in positions(game, cells) {
        let value = Int::from(reference.grundy(&position).unwrap());
        let owed = match proof.goal {
            Goal::Outcomes => value.is_zero(),
            Goal::Value(level) => value <= level.into(),
            _ => true,
        };
        let said = proof.grundy(&position);
        assert!(
            said.as_ref().map_or(!owed, |said| *said == value),
            "{said:?}, not {value}, at {position:?} of\n{}",
            game.source()
        );
    }
}

/// Fails unless there is a certificate, and the checker accepts it as one of this game.
#[track_caller]
pub fn assert_verifies(game: &Game, certificate: Option<String>) {
    let found = verify(certificate.as_ref().unwrap().as_bytes(), Some(game), &ample());
    assert!(matches!(found, Ok(Verification::Accepted(_))), "{found:?}\n{}", certificate.unwrap());
}
