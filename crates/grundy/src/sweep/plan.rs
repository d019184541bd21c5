//! What a sweep is to do: every game with every choice of params.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use grundy_rules::{Budget, Error, Result, Settings};
use serde_json::{Value, json};

use super::family::{self, MOST, too_many};
use super::job::{Job, Rules, VERSION};
use super::row::Limits;
use super::task::Task;
use crate::Game;

/// A task, the games to run it on, and the limits of each job.
#[derive(Clone, Debug)]
pub struct Plan {
    /// What to ask of each game.
    pub task: Task,
    /// Play misère, whatever the rules say.
    pub misere: bool,
    /// The time for each job; 30 seconds at first.
    pub time_limit: Duration,
    /// The most bytes for a job.
    pub memory_limit: u64,
    numeration: Option<String>,
    games: Vec<(String, Rules)>,
    params: Vec<(String, Vec<String>)>,
}

impl Plan {
    /// A plan with no games yet.
    pub fn new(task: Task) -> Plan {
        let (time_limit, memory_limit) = (Duration::from_secs(30), Budget::default().memory());
        Plan { task, misere: false, time_limit, memory_limit, numeration: None, games: Vec::new(), params: Vec::new() }
    }

    /// Adds what [`Game::open`] takes, the `.game` and `.pddl` files of a folder, or a family of codes: `0.??`,
    /// `subtract:subsets of 1..12`, `all-but:2-subsets of 1..9`. Files are read now, so that jobs need none.
    pub fn add_games(&mut self, spec: &str) -> Result<()> {
        let path = Path::new(spec);
        if let Some(builtin) = crate::builtins().find(|builtin| builtin.name == spec) {
            self.add_rules(spec, builtin.rules);
        } else if path.is_dir() {
            files_in(path)?.iter().for_each(|file| self.add_file(file));
        } else if path.exists() {
            self.add_file(spec);
        } else if let Some(codes) = family::codes(spec) {
            self.games.extend(codes?.into_iter().map(|code| (code, Rules::Code)));
        } else {
            Game::open(spec, &Settings::default())?;
            self.games.push((spec.to_owned(), Rules::Code));
        }
        if self.games.len() > MOST { Err(too_many()) } else { Ok(()) }
    }

    /// Has every job do as [`Game::with_numeration`] says.
    pub fn set_numeration(&mut self, name: Option<&str>) -> Result<()> {
        name.map(str::parse::<grundy_automata::Numeration>).transpose().map_err(Error::input)?;
        self.numeration = name.map(str::to_owned);
        Ok(())
    }

    /// Adds a game by the text of its rules.
    pub fn add_rules(&mut self, name: &str, rules: &str) {
        self.games.push((name.to_owned(), Rules::Text(rules.into())));
    }

    fn add_file(&mut self, path: &str) {
        let rules = match crate::game::read_rules(path) {
            Ok(text) => Rules::Text(Arc::from(text)),
            Err(error) => Rules::Unreadable { error: super::answer::message(&error) },
        };
        self.games.push((path.to_owned(), rules));
    }

    /// Lets a param run over `values`: `3`, `1..50`, `1..49 by 2`, `{1,2},{1,3}`, `subsets of 1..12`,
    /// `3-subsets of 1..12`. The param added last changes fastest.
    pub fn vary(&mut self, name: &str, values: &str) -> Result<()> {
        if self.params.iter().any(|(own, _)| own == name) {
            return Err(Error::input(format!("the param `{name}` is given twice")).help("list its values with commas"));
        }
        let values = family::values(values).map_err(|error| error.context(&format!("(param `{name}`)")))?;
        self.params.push((name.to_owned(), values));
        Ok(())
    }

    /// How many jobs there are.
    pub fn jobs(&self) -> usize {
        self.params.iter().fold(self.games.len(), |jobs, (_, values)| jobs.saturating_mul(values.len()))
    }

    pub(super) fn validate(&self) -> Result<()> {
        match self.jobs() {
            0 => return Err(Error::input("the sweep has no games")),
            1..=MOST => {}
            _ => return Err(too_many()),
        }
        // A misspelt param would fail every job alike, so it is better refused.
        if let ([(name, rules)], Some(first)) = (&self.games[..], self.job(0))
            && let Ok(game) = rules.load(name, &Settings::default())
            && self.params.iter().any(|(param, _)| game.params().iter().all(|(own, _)| own != param))
        {
            rules.load(name, &first.settings())?;
        }
        Ok(())
    }

    pub(super) fn job(&self, number: usize) -> Option<Job> {
        let (mut rest, mut set) = (number, Vec::new());
        for (name, values) in self.params.iter().rev() {
            set.insert(0, (name.clone(), json!(values[rest % values.len()])));
            rest /= values.len();
        }
        let (game, rules) = self.games.get(rest)?.clone();
        let (params, task) = (set.into_iter().collect(), self.task.clone());
        let (misere, numeration, limits) = (self.misere, self.numeration.clone(), self.limits());
        Some(Job { version: VERSION, number, game, rules, params, misere, numeration, task, limits })
    }

    pub(super) fn limits(&self) -> Limits {
        let milliseconds = self.time_limit.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(u64::MAX);
        Limits { milliseconds, bytes: self.memory_limit }
    }

    /// What sets a job apart from the others.
    pub(super) fn label(&self, number: usize) -> Option<String> {
        let job = self.job(number)?;
        let varied = job.settings().set.into_iter().zip(&self.params).filter(|(_, (_, values))| values.len() > 1);
        let mut words: Vec<String> = varied.map(|((name, value), _)| format!("{name}={value}")).collect();
        if self.games.len() > 1 || words.is_empty() {
            words.insert(0, job.game);
        }
        Some(words.join(" "))
    }

    /// The first line of the journal. The limits are no part of it, so that a rerun may raise them.
    pub(super) fn header(&self) -> Value {
        let mut checksum = crc32fast::Hasher::new();
        for (name, rules) in &self.games {
            checksum.update(json!([name, rules]).to_string().as_bytes());
        }
        checksum.update(json!(self.params).to_string().as_bytes());
        checksum.update(self.numeration.as_deref().unwrap_or_default().as_bytes());
        json!({
            "format": "grundy sweep",
            "version": VERSION,
            "task": self.task,
            "misere": self.misere,
            "jobs": self.jobs(),
            "games": format!("{:08x}", checksum.finalize()),
        })
    }
}

fn files_in(folder: &Path) -> Result<Vec<String>> {
    let cannot = |error| Error::input(format!("cannot read {}: {error}", folder.display()));
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(cannot)? {
        let path = entry.map_err(cannot)?.path();
        let ends_in = |ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        if (ends_in("game") || ends_in("pddl")) && !path.is_dir() {
            files.push(path.to_string_lossy().into_owned());
        }
    }
    files.sort();
    if files.is_empty() {
        return Err(Error::input(format!("{} holds no .game or .pddl file", folder.display())));
    }
    Ok(files)
}
