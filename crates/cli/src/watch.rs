//! The thread that holds the whole process to its limits, and the answer to signals.
//!
//! The library obeys its budget by itself, and then says what it has learnt. But it cannot stop inside one operation on
//! huge numbers, and it counts only its large structures. What slips through is ended here, with no draft left behind.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use grundy::{Error, Limit};

use crate::exit::Failure;
use crate::progress::Progress;

/// Memory can fill at a few megabytes a millisecond.
const TICK: Duration = Duration::from_millis(5);
/// Ticks between drawings of the progress.
const FRAME: u32 = 20;
/// How long the library has to wind up, beyond a tenth of the time limit.
const GRACE: Duration = Duration::from_millis(700);
/// What the program's code and stacks add to its size at the start. A small memory limit cannot be meant to cover that.
const OVERHEAD: u64 = 8 << 20;
/// No run that stays within so many bytes of its size at the start is ended.
const HARMLESS: u64 = 32 << 20;
/// A command that is waiting for input never sees a signal, so it is not waited for long.
const CLEANING_UP: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Watch {
    pub interrupted: Arc<AtomicBool>,
    pub progress: Progress,
    watched: Mutex<Watched>,
}

#[derive(Default)]
pub struct Watched {
    /// The start and the length of the time allowed.
    pub time: Option<(Instant, Duration)>,
    pub memory: Option<u64>,
    pub drafts: Vec<PathBuf>,
}

fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem as u64)
}

/// The GNU allocator keeps what was freed, and one thread's stock is of no use to another.
#[allow(unsafe_code)]
fn release_free_memory() {
    // SAFETY: it touches only memory that is free, under the allocator's own locks.
    #[cfg(all(unix, target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}

impl Watch {
    pub fn start() -> Arc<Watch> {
        let watch = Arc::new(Watch::default());
        let (for_signals, for_ticks, at_start) = (Arc::downgrade(&watch), Arc::downgrade(&watch), resident());
        on_signals(move || {
            let Some(watch) = for_signals.upgrade() else { return };
            watch.interrupted.store(true, Ordering::Relaxed);
            std::thread::sleep(CLEANING_UP);
            watch.end(Limit::Cancelled);
        });
        let _no_thread = std::thread::Builder::new().spawn(move || {
            let mut overtime = None;
            for tick in (0..FRAME).cycle() {
                std::thread::sleep(TICK);
                let Some(watch) = for_ticks.upgrade() else { return };
                if let Some(limit) = watch.broken_limit(at_start, &mut overtime) {
                    watch.end(limit);
                } else if tick == 0 {
                    watch.progress.draw();
                }
            }
        });
        watch
    }

    pub fn watched(&self) -> MutexGuard<'_, Watched> {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `overtime` is the processor's clock when the time was up. A process that waits for a reader, or for its turn on
    /// a busy machine, is not to blame for being late.
    fn broken_limit(&self, at_start: u64, overtime: &mut Option<ProcessTime>) -> Option<Limit> {
        let (watched, mut used) = (self.watched(), resident());
        if watched.memory.is_some_and(|allowed| used > allowed.max(at_start + HARMLESS)) {
            release_free_memory();
            used = resident();
        }
        let most =
            |allowed: u64| allowed.saturating_add((allowed / 12).max(at_start + OVERHEAD)).max(at_start + HARMLESS);
        if let Some(allowed) = watched.memory.filter(|&allowed| used > most(allowed)) {
            return Some(Limit::Memory { needed: used.into(), allowed });
        }
        let Some((start, time)) = watched.time.filter(|(start, time)| start.elapsed() > *time) else {
            *overtime = None;
            return None;
        };
        let worked = overtime.get_or_insert_with(ProcessTime::now).elapsed();
        (start.elapsed() > time + time / 10 + GRACE && worked > GRACE / 2).then_some(Limit::Time)
    }

    fn end(&self, limit: Limit) -> ! {
        for draft in &self.watched().drafts {
            let _already_in_place = std::fs::remove_file(draft);
        }
        self.progress.clear();
        std::process::exit(Failure::Library(Error::Limit(limit)).report(false) as i32)
    }
}

/// Answers Ctrl-C, a request to terminate, and the loss of the terminal unless that is to be ignored, as under `nohup`.
#[allow(unsafe_code)]
fn on_signals(answer: impl FnMut() + Send + 'static) {
    // SAFETY: ignoring a signal installs no code.
    #[cfg(unix)]
    let ignore_hangups = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN };
    #[cfg(not(unix))]
    let ignore_hangups = || false;
    let were_ignored = ignore_hangups();
    let _already_set = ctrlc::set_handler(answer);
    if were_ignored {
        ignore_hangups();
    }
}
