//! The folder benchmark: proves every game under a folder, compares each theorem with brute force on a box, and
//! verifies its certificate.
//!
//! `cargo run --release -p grundy --example folder -- FOLDER [--jobs N] [--seconds S] [--every N] [--grundy] [--misere]
//! [--verbose]`
//!
//! Each game gets one thread, 2 GB and by default 10 s. `--jobs` runs so many games side by side, and `--every N` takes
//! only every N-th game.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use grundy::{Budget, Error, Game, Goal, Int, Proof, ProveOptions, Settings, Verdict, Verification};
use grundy_rules::reference::Reference;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Formula,
    Automaton,
    Unsolved,
    BadInput,
    WrongProof,
    /// Brute force agrees, but the checker does not accept the certificate.
    Uncertified,
}

struct Row {
    path: PathBuf,
    fate: Fate,
    seconds: f64,
    verified_in: f64,
    note: String,
}

fn games_under(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(games_under(&path)?);
        } else if path.extension().is_some_and(|ending| ending == "game" || ending == "pddl") {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

/// A position in a small box at which the theorem and the reference solver differ.
fn disagreement(game: &Game, proof: &Proof) -> grundy::Result<Option<Vec<Int>>> {
    let (budget, dimension) = (Budget::default(), game.coordinates().len() as u32);
    let side: u64 = [0, 200, 20, 8, 5].get(dimension as usize).copied().unwrap_or(3);
    let mut reference = Reference::new(game.rules(), &budget);
    for index in 0..side.pow(dimension) {
        let tuple: Vec<Int> = (0..dimension).map(|place| (index / side.pow(place) % side).into()).collect();
        if game.rules().is_position(&tuple, &budget)? {
            let value = Int::from(reference.grundy(&tuple)?);
            let said = proof.grundy(&tuple);
            if said.as_ref().map_or(value.is_zero() || proof.goal == Goal::Grundy, |said| *said != value) {
                return Ok(Some(tuple));
            }
        }
    }
    Ok(None)
}

/// Why the checker does not accept the proof's certificate, if it does not.
fn objection(game: &Game, proof: &Proof) -> Option<String> {
    let Some(certificate) = game.proof_certificate(proof) else { return Some("no certificate".to_owned()) };
    match grundy::verify(certificate.as_bytes(), Some(game), &Budget::default().with_time(Duration::from_secs(60))) {
        Ok(Verification::Accepted(_)) => None,
        other => Some(format!("{other:?}")),
    }
}

fn attempt(path: &Path, settings: &Settings, options: &ProveOptions, seconds: f64) -> Row {
    let started = Instant::now();
    let budget = Budget::default().with_time(Duration::from_secs_f64(seconds)).with_threads(1).with_memory(2 << 30);
    let proved =
        Game::open(&path.to_string_lossy(), settings).and_then(|game| Ok((game.prove(options, &budget)?, game)));
    let seconds = started.elapsed().as_secs_f64();
    let mut verified_in = 0.0;
    let (fate, note) = match proved {
        Err(Error::Input(fault)) => (Fate::BadInput, fault.message().to_owned()),
        Err(limit) => (Fate::Unsolved, limit.to_string()),
        Ok((proof, _)) if proof.verdict != Verdict::Proved => (Fate::Unsolved, proof.reason.unwrap_or_default()),
        Ok((proof, game)) => {
            let clock = Instant::now();
            let objection = objection(&game, &proof);
            verified_in = clock.elapsed().as_secs_f64();
            match (disagreement(&game, &proof), objection, proof.formula) {
                (Ok(None), Some(objection), _) => (Fate::Uncertified, objection),
                (Ok(None), None, Some(formula)) => (Fate::Formula, formula),
                (Ok(None), None, None) => {
                    (Fate::Automaton, format!("{:?} states in {:?}", proof.states, proof.numeration))
                }
                (other, ..) => (Fate::WrongProof, format!("{other:?}")),
            }
        }
    };
    Row { path: path.to_owned(), fate, seconds, verified_in, note }
}

fn summary(name: &str, rows: &[&Row]) {
    let count = |fates: &[Fate]| rows.iter().filter(|row| fates.contains(&row.fate)).count();
    let mut times: Vec<f64> = rows.iter().map(|row| row.seconds).collect();
    times.sort_by(f64::total_cmp);
    let (proved, median) = (count(&[Fate::Formula, Fate::Automaton]), 1000.0 * times[times.len() / 2]);
    println!(
        "| {name} | {} | {proved} | {} | {} | {median:.1} |",
        rows.len(),
        count(&[Fate::Formula]),
        count(&[Fate::BadInput])
    );
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let flag = |name: &str| arguments.iter().position(|argument| argument == name);
    let number = |name: &str, default: f64| {
        flag(name).map_or(Ok(default), |at| arguments.get(at + 1).map_or("", String::as_str).parse())
    };
    let folder = Path::new(arguments.first().ok_or("name a folder of games")?);
    let paths: Vec<PathBuf> =
        games_under(folder)?.into_iter().step_by(number("--every", 1.0)?.max(1.0) as usize).collect();
    if paths.is_empty() {
        return Err("the folder holds no .game or .pddl file".into());
    }
    let (mut options, seconds, next) = (ProveOptions::default(), number("--seconds", 10.0)?, AtomicUsize::new(0));
    options.goal = if flag("--grundy").is_some() { Goal::Grundy } else { Goal::Outcomes };
    let settings = Settings { misere: flag("--misere").is_some(), ..Settings::default() };
    let show = |row: &Row| {
        format!(
            "{:?}\t{:.3}\t{}\t{}",
            row.fate,
            row.seconds,
            row.path.strip_prefix(folder).unwrap_or(&row.path).display(),
            row.note
        )
    };
    let work = || {
        let claimed = std::iter::from_fn(|| paths.get(next.fetch_add(1, Ordering::Relaxed)));
        let rows = claimed.map(|path| attempt(path, &settings, &options, seconds));
        rows.inspect(|row| flag("--verbose").into_iter().for_each(|_| eprintln!("{}", show(row)))).collect::<Vec<Row>>()
    };
    let jobs = number("--jobs", 1.0)?.max(1.0) as usize;
    let mut rows: Vec<Row> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("no game makes the prover panic")).collect()
    });
    rows.sort_by(|a, b| a.path.cmp(&b.path));

    rows.iter()
        .filter(|row| !matches!(row.fate, Fate::Formula | Fate::Automaton))
        .for_each(|row| println!("{}", show(row)));
    let mut families: BTreeMap<String, Vec<&Row>> = BTreeMap::new();
    for row in &rows {
        let family = row.path.parent().and_then(Path::file_name).unwrap_or_default();
        families.entry(family.to_string_lossy().into_owned()).or_default().push(row);
    }
    println!(
        "\n| family | games | proved | with a formula | bad input | median ms |\n| --- | --: | --: | --: | --: | --: |"
    );
    families.iter().for_each(|(family, rows)| summary(family, rows));
    summary("all", &rows.iter().collect::<Vec<_>>());
    let count = |fate| rows.iter().filter(|row| row.fate == fate).count();
    let longest = |time: fn(&Row) -> f64| rows.iter().map(time).fold(0.0, f64::max);
    let (wrong, uncertified) = (count(Fate::WrongProof), count(Fate::Uncertified));
    println!("\nwrong proofs: {wrong}; certificates not accepted: {uncertified}");
    println!(
        "longest search: {:.1} s; longest verification: {:.1} s",
        longest(|row| row.seconds),
        longest(|row| row.verified_in)
    );
    Ok(if wrong + uncertified == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
