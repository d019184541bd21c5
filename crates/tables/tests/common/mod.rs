//! Runs one box through every engine and configuration, against the reference interpreter.
#![allow(dead_code)]

use std::path::{Path, PathBuf};

use grundy_rules::ir::Outcome;
use grundy_rules::reference::Reference;
use grundy_rules::{Budget, Game, Int, Result, Settings};
use grundy_tables::{Kind, Request, Sink, Table, Tuning};

pub type Rows = Vec<(Vec<u64>, u64)>;

pub const USUAL: Tuning = Tuning { eager: false, portable: false, narrow: false, dense: false, plain: false };
pub const EAGER: Tuning = Tuning { eager: true, ..USUAL };
pub const DENSE: Tuning = Tuning { dense: true, ..EAGER };
pub const PLAIN: Tuning = Tuning { plain: true, ..USUAL };

/// Each with its number of threads.
pub const CONFIGURATIONS: [(Tuning, usize); 6] = [
    (USUAL, 1),
    (PLAIN, 1),
    (EAGER, 2),
    (DENSE, 2),
    (Tuning { narrow: true, ..DENSE }, 1),
    (Tuning { portable: true, ..DENSE }, 3),
];

pub fn load(text: &str) -> Game {
    Game::load("test", text, &Settings::default()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn corpus_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games")
}

/// Every game of the corpus that the fast engines may take, with the stem of its file.
pub fn corpus() -> Vec<(String, Game)> {
    let entries = |path: PathBuf| std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    let files = entries(corpus_root()).filter(|path| path.is_dir()).flat_map(entries);
    let mut files: Vec<PathBuf> = files.filter(|path| path.extension().is_some_and(|end| end == "game")).collect();
    files.sort();
    let game = |path: &PathBuf| {
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), load(&std::fs::read_to_string(path).unwrap()))
    };
    files.iter().map(game).filter(|(_, game)| game.irregularity().is_none()).collect()
}

pub fn published(name: &str) -> Game {
    load(&std::fs::read_to_string(corpus_root().join(format!("published/{name}.game"))).unwrap())
}

pub fn position(tuple: &[u64]) -> Vec<Int> {
    tuple.iter().map(|&coordinate| coordinate.into()).collect()
}

pub fn rows(table: &Table) -> Rows {
    let mut rows = Vec::new();
    table.each(|tuple, value| rows.push((tuple.to_vec(), value)));
    rows
}

/// The table as the reference interpreter has it.
pub fn expected(game: &Game, to: &[u64], kind: Kind) -> Rows {
    let budget = Budget::default();
    let mut reference = Reference::new(game, &budget);
    let extend = |tuples: Vec<Vec<u64>>, &to| {
        tuples.iter().flat_map(|tuple| (0..=to).map(move |x| [&tuple[..], &[x]].concat())).collect()
    };
    let tuples = to.iter().fold(vec![Vec::new()], extend).into_iter();
    let row = |tuple: Vec<u64>| {
        let value = match kind {
            Kind::Grundy => reference.grundy(&position(&tuple)),
            Kind::Outcome => reference.outcome(&[position(&tuple)]).map(|outcome| u64::from(outcome == Outcome::N)),
            Kind::Remoteness => reference.remoteness(&[position(&tuple)]),
        };
        (tuple, value.unwrap())
    };
    tuples.filter(|tuple| game.is_position(&position(tuple), &budget).unwrap()).map(row).collect()
}

#[derive(Default)]
pub struct Collector {
    pub highest: Option<u32>,
    pub rows: Rows,
}

impl Sink for Collector {
    fn begin(&mut self, _last: &[u64], highest: u32) -> Result<()> {
        assert_eq!(self.highest.replace(highest), None);
        Ok(())
    }

    fn run(&mut self, first: &[u64], values: &[u32]) -> Result<()> {
        for (offset, &value) in (0..).zip(values).filter(|pair| *pair.1 != Self::NO_POSITION) {
            assert!(Some(value) <= self.highest);
            let mut tuple = first.to_vec();
            tuple[first.len() - 1] += offset;
            self.rows.push((tuple, value.into()));
        }
        Ok(())
    }
}

/// Checks that the table, its stream and its low levels are the expected ones, however they are computed.
pub fn check(game: &Game, to: &[u64], kind: Kind, expected: &Rows, configurations: &[(Tuning, usize)]) {
    for &(tuning, threads) in configurations {
        let budget = Budget::default().with_threads(threads);
        let request = Request::new(game, to, tuning, &budget).unwrap();
        let agree = |what: &str, found: Result<Rows>, expected: &Rows| {
            if found.as_ref() != Ok(expected) {
                let first = found.map(|found| {
                    (0..).map(|i| (found.get(i).cloned(), expected.get(i))).find(|(a, b)| a.as_ref() != *b)
                });
                let (text, how) = (&game.source.text, request.explain(kind).unwrap());
                panic!("{what} of {kind:?} to {to:?}, {tuning:?}: found and expected {first:?}\n{text}\n{how}");
            }
        };
        let table = request.table(kind);
        agree("table", table.as_ref().map(rows).map_err(Clone::clone), expected);
        assert!(expected.iter().all(|(tuple, value)| table.as_ref().unwrap().get(tuple) == Some(*value)));
        if tuning.eager {
            let mut sink = Collector::default();
            agree("stream", request.stream(kind, &mut sink).map(|()| sink.rows), expected);
        }
        let levels = match kind {
            Kind::Grundy if tuning.eager && !tuning.dense => 1..3,
            Kind::Outcome if threads == 1 => 0..1,
            _ => 0..0,
        };
        for level in levels {
            let found =
                request.points(kind, level).map(|points| points.iter().map(|tuple| (tuple.to_vec(), level)).collect());
            agree("level", found, &expected.iter().filter(|row| row.1 == level).cloned().collect());
        }
    }
}

/// Checks that a job is charged the same on any threads and instruction set, and fits just that allowance.
pub fn check_work(game: &Game, to: &[u64], kind: Kind, tuning: Tuning) {
    let run = |threads, portable, allowed| {
        let budget = Budget::default().with_threads(threads).with_work(allowed);
        let request = Request::new(game, to, Tuning { portable, ..tuning }, &budget)?;
        request.table(kind).and_then(|_| request.points(kind, 0)).map(|_| budget.spent())
    };
    let (spent, text) = (run(1, false, u64::MAX).unwrap(), &game.source.text);
    assert_eq!(run(3, true, spent), Ok(spent), "{text}");
    assert_eq!(run(2, false, spent - 1), Err(grundy_rules::Limit::Work.into()), "{text}");
}

/// Checks every kind of value that the game offers, in every configuration.
pub fn check_all(game: &Game, to: &[u64]) {
    for kind in [Kind::Grundy, Kind::Outcome, Kind::Remoteness] {
        // Playing out whole sums takes exponential time.
        let by_sums = game.splits() && (game.misere || kind == Kind::Remoteness);
        let to: Vec<u64> = to.iter().map(|&side| if by_sums { side.min(8 / to.len() as u64) } else { side }).collect();
        if kind != Kind::Grundy || game.offers_grundy() {
            check(game, &to, kind, &expected(game, &to, kind), &CONFIGURATIONS);
        }
    }
}
