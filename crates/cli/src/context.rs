//! The options that mean the same in every command, and the budget made from them.

use std::cell::{Cell, RefCell};
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use grundy::{Budget, Game, Position, Settings};

use crate::exit::{Result, note};
use crate::output::{Claims, Output};
use crate::values::{assignment, seconds, size};
use crate::watch::Watch;

/// What was found at the last moment is still written out, if that takes no longer than this.
const FINISHING: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// Override a param, as in k=3 or S={1,3,4}; may be repeated
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Play misère: who cannot move wins
    #[arg(long, global = true, alias = "misère")]
    pub misere: bool,
    /// Fix the number of heaps of a game with a list, which makes it an ordinary game
    #[arg(long, global = true, value_name = "N")]
    pub length: Option<usize>,
    /// Prove only in this numeration: "base 3", zeckendorf, tribonacci, "ostrowski sqrt(2)", "recurrence 3,2 from 1,4"
    #[arg(long, global = true, value_name = "NAME")]
    pub numeration: Option<String>,
    /// Print one JSON object on one line
    #[arg(long, global = true)]
    pub json: bool,
    /// Use at most N threads [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Give up after this long; for each claim in `check`, and each job in `sweep`
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Give up rather than use more memory than this, as in 500M
    #[arg(long, global = true, value_name = "SIZE", default_value = "4G", value_parser = size)]
    pub memory_limit: u64,
    /// Log on standard error what the search tries and why each try ends; twice for more detail
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
}

/// What every command works with.
pub struct Context {
    pub options: Options,
    watch: Arc<Watch>,
    shows_progress: bool,
    claims: RefCell<Claims>,
    /// When the program started, until a budget has been charged with the time since.
    started: Cell<Option<Instant>>,
    /// When the latest budget ends.
    deadline: Cell<Option<Instant>>,
}

impl Context {
    pub fn new(options: Options) -> Context {
        let (watch, started) = (Watch::start(), Instant::now());
        watch.watched().memory = Some(options.memory_limit);
        watch.watched().time = options.time_limit.map(|time| (started, time));
        // Progress would be drawn across the log.
        let shows_progress = options.verbose == 0 && std::io::stderr().is_terminal();
        let level = if options.verbose < 2 { tracing::Level::INFO } else { tracing::Level::DEBUG };
        let log = tracing_subscriber::fmt().with_max_level(level).with_target(false).log_internal_errors(false);
        if options.verbose > 0 {
            let _already_set =
                log.with_writer(std::io::stderr).with_timer(tracing_subscriber::fmt::time::uptime()).try_init();
        } else if shows_progress {
            let progress = watch.progress.clone();
            let _already_set = log.with_writer(move || progress.clone()).without_time().with_level(false).try_init();
        }
        let (claims, started, deadline) = (RefCell::default(), Some(started).into(), Cell::default());
        Context { options, watch, shows_progress, claims, started, deadline }
    }

    pub fn settings(&self) -> Settings {
        Settings { set: self.options.set.clone(), misere: self.options.misere }
    }

    /// Opens a game, and says how a code was read.
    pub fn game(&self, spec: &str) -> Result<Game> {
        let game = Game::open(spec, &self.settings())?.with_numeration(self.options.numeration.as_deref())?;
        let game = self.options.length.map_or(Ok(game.clone()), |heaps| game.with_length(heaps))?;
        game.reading().into_iter().for_each(note);
        if Path::new(spec).is_file() {
            self.claim(Path::new(spec), "the rules")?;
        }
        Ok(game)
    }

    /// Reads a position, and warns if it has another likely reading. `place` says where it stands, or is empty.
    pub fn position(&self, game: &Game, text: &str, place: &str, budget: &Budget) -> Result<Vec<Position>> {
        let parts = game.position(text, budget)?;
        if let Some(doubt) = game.rules().other_reading(text, budget) {
            note(format!("warning: {doubt} {place}").trim_end());
        }
        Ok(parts)
    }

    /// Reserves a file for one purpose, so that no output replaces an input or another output.
    pub fn claim(&self, path: &Path, purpose: &'static str) -> Result<()> {
        self.claims.borrow_mut().add(path, purpose)
    }

    /// Opens a file, or else standard output. It fails at once if it cannot, so call it before any long work.
    pub fn output(&self, path: Option<&Path>, purpose: &'static str) -> Result<Output> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else { return Ok(Output::standard()) };
        self.claim(path, purpose)?;
        Output::file(path, &self.watch)
    }

    /// The budget of the next piece of work. `seconds` is the command's time limit unless the user gave one.
    pub fn budget(&self, seconds: u64) -> Budget {
        let start = self.started.take().unwrap_or_else(Instant::now);
        let time = self.options.time_limit.unwrap_or(Duration::from_secs(seconds));
        self.deadline.set(start.checked_add(time));
        self.watch.watched().time = self.options.time_limit.map(|time| (start, time));
        self.endless_budget(Some(time).filter(|time| time.as_secs() < 3600))
            .with_time(time.saturating_sub(start.elapsed()))
    }

    /// The budget for writing a result out. The user's time limit covers that too, but a default one starts afresh.
    pub fn budget_to_finish(&self, seconds: u64) -> Budget {
        match self.options.time_limit.and(self.deadline.get()) {
            Some(deadline) => {
                self.endless_budget(None).with_time(deadline.saturating_duration_since(Instant::now()) + FINISHING)
            }
            None => self.budget(seconds),
        }
    }

    /// Whether the latest budget has run out of time.
    pub fn is_late(&self) -> bool {
        self.deadline.get().is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// A budget with no deadline. Progress is shown from now on, with the time against `limit`.
    pub fn endless_budget(&self, limit: Option<Duration>) -> Budget {
        let progress = self.watch.progress.clone();
        let report = self.shows_progress.then(|| -> grundy::Progress {
            progress.start(limit);
            Arc::new(move |done, total| progress.report(done, total))
        });
        Budget::default()
            .with_memory(self.options.memory_limit)
            .with_threads(self.options.threads.map_or(0, usize::from))
            .with_cancel(self.watch.interrupted.clone())
            .with_progress(report)
    }

    /// Leaves the limits to the library alone, for a run that would lose more than one answer by being ended.
    pub fn spare(&self) {
        let mut watched = self.watch.watched();
        (watched.time, watched.memory) = (None, None);
    }

    /// Stops the clock and clears the progress, before waiting for input.
    pub fn rest(&self) {
        self.started.take();
        self.watch.watched().time = None;
        self.clear_progress();
    }

    pub fn clear_progress(&self) {
        self.watch.progress.clear();
    }

    /// Prints an answer: as JSON if that was asked for, and otherwise as text.
    pub fn print<J: ToString>(&self, json: impl FnOnce() -> J, text: impl FnOnce() -> String) -> Result<()> {
        self.clear_progress();
        let answer = if self.options.json { json().to_string() } else { text() };
        Ok(writeln!(anstream::stdout(), "{answer}")?)
    }
}
