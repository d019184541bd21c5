//! The options that mean the same in every command, and the budget made from them.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use grundy::{Budget, Game, Settings};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::exit::{Exit, Result, note};
use crate::values::{assignment, seconds, size};

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// Override a param, as in k=3 or S={1,3,4}; may be repeated
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Play misère: who cannot move wins
    #[arg(long, global = true, alias = "misère")]
    pub misere: bool,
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
    interrupted: Arc<AtomicBool>,
    bar: Option<ProgressBar>,
    /// When the latest budget ends.
    deadline: Mutex<Option<Instant>>,
}

impl Context {
    pub fn new(options: Options) -> Context {
        let interrupted = Arc::new(AtomicBool::new(false));
        let flag = interrupted.clone();
        // The flag lets the command clean up. One that is waiting for input never sees it, so it is not waited for long.
        let _already_set = ctrlc::set_handler(move || {
            flag.store(true, Ordering::Relaxed);
            std::thread::sleep(Duration::from_secs(2));
            std::process::exit(Exit::Interrupted as i32);
        });
        if options.verbose > 0 {
            let level = if options.verbose == 1 { tracing::Level::INFO } else { tracing::Level::DEBUG };
            let log = tracing_subscriber::fmt().with_max_level(level).with_writer(std::io::stderr);
            let log = log.with_timer(tracing_subscriber::fmt::time::uptime()).with_target(false);
            let _already_set = log.log_internal_errors(false).try_init();
        }
        // A bar would be drawn across the log.
        let bar = (options.verbose == 0 && std::io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template("{bar:40} {percent}%  about {eta} left")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr()).with_style(style)
        });
        Context { options, interrupted, bar, deadline: Mutex::default() }
    }

    pub fn settings(&self) -> Settings {
        Settings { set: self.options.set.clone(), misere: self.options.misere }
    }

    /// Opens a game, and says how a code was read.
    pub fn game(&self, spec: &str) -> Result<Game> {
        let game = Game::open(spec, &self.settings())?;
        game.reading().into_iter().for_each(note);
        Ok(game)
    }

    /// A budget that starts now. `seconds` is the command's time limit unless the user gave one.
    pub fn budget(&self, seconds: u64) -> Budget {
        let time = self.options.time_limit.unwrap_or(Duration::from_secs(seconds));
        if let Ok(mut deadline) = self.deadline.lock() {
            *deadline = Instant::now().checked_add(time);
        }
        self.endless_budget().with_time(time)
    }

    /// Whether the latest budget has run out of time.
    pub fn is_late(&self) -> bool {
        self.deadline.lock().is_ok_and(|deadline| deadline.is_some_and(|deadline| Instant::now() >= deadline))
    }

    fn endless_budget(&self) -> Budget {
        Budget::default()
            .with_memory(self.options.memory_limit)
            .with_threads(self.options.threads.map_or(0, usize::from))
            .with_cancel(self.interrupted.clone())
    }

    /// Like [`Context::budget`], with a progress bar once the work has taken half a second.
    pub fn budget_with_progress(&self, seconds: u64) -> Budget {
        self.budget(seconds).with_progress(self.progress())
    }

    /// Like [`Context::budget_with_progress`], for a command that applies the time limit to its parts.
    pub fn endless_budget_with_progress(&self) -> Budget {
        self.endless_budget().with_progress(self.progress())
    }

    fn progress(&self) -> Option<grundy::Progress> {
        let started = Instant::now();
        let show = |bar: ProgressBar| -> grundy::Progress {
            Arc::new(move |done, total| {
                if started.elapsed() > Duration::from_millis(500) {
                    bar.set_length(total);
                    bar.set_position(done);
                }
            })
        };
        self.bar.clone().map(show)
    }

    pub fn clear_progress(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }

    /// Prints an answer: as JSON if that was asked for, and otherwise as text.
    pub fn print(&self, json: impl FnOnce() -> serde_json::Value, text: impl FnOnce() -> String) -> Result<()> {
        self.clear_progress();
        let answer = if self.options.json { json().to_string() } else { text() };
        Ok(writeln!(anstream::stdout(), "{answer}")?)
    }
}
