//! The line on a terminal that shows how far the work has come.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// Shorter work shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);

/// Clones share the line. What is written to it, a line of the log at a time, says what is being done.
#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<Option<Work>>>);

struct Work {
    started: Instant,
    limit: Option<Duration>,
    share: Option<(u64, u64)>,
    doing: String,
    bar: Option<ProgressBar>,
}

impl Progress {
    fn work(&self) -> MutexGuard<'_, Option<Work>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn start(&self, limit: Option<Duration>) {
        self.clear();
        *self.work() = Some(Work { started: Instant::now(), limit, share: None, doing: String::new(), bar: None });
    }

    pub fn report(&self, done: u64, total: u64) {
        self.work().iter_mut().for_each(|work| work.share = Some((done, total)).filter(|_| done < total));
    }

    /// Nothing is shown again before the next start.
    pub fn clear(&self) {
        self.work().take().and_then(|work| work.bar).iter().for_each(ProgressBar::finish_and_clear);
    }

    pub fn draw(&self) {
        let mut work = self.work();
        let Some(work) = work.as_mut().filter(|work| work.started.elapsed() > PATIENCE) else { return };
        let template = match work.share {
            Some(_) => "{bar:30} {percent}%  about {eta} left  {wide_msg}",
            None => "{spinner} {prefix}  {wide_msg}",
        };
        let bar = work.bar.get_or_insert_with(ProgressBar::no_length);
        bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
        let limit = work.limit.map_or(String::new(), |limit| format!(" of at most {} s", limit.as_secs_f64()));
        bar.set_prefix(format!("{} s{limit}", work.started.elapsed().as_secs()));
        bar.set_message(work.doing.clone());
        if let Some((done, total)) = work.share {
            bar.set_length(total);
            bar.set_position(done);
        }
        bar.tick();
    }
}

impl Write for Progress {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let doing = String::from_utf8_lossy(line).trim().replace(char::is_control, " ");
        self.work().iter_mut().for_each(|work| (work.doing, work.share) = (doing.clone(), None));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
