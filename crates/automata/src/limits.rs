//! What a construction may spend, and why it stopped.

/// What one construction may spend.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    /// The most nodes of one automaton before it is minimised. A node costs at most about 150 bytes.
    pub nodes: usize,
    /// Is told of the steps of work done, each about a nanosecond; the construction stops once it says so.
    pub interrupted: &'a dyn Fn(u64) -> bool,
}

impl Limits<'_> {
    /// So many nodes, and no interruption.
    pub fn nodes(nodes: usize) -> Limits<'static> {
        Limits { nodes, interrupted: &|_| false }
    }

    /// The most nodes that fit so many bytes.
    pub fn fitting(bytes: u64) -> usize {
        (bytes / 200) as usize
    }

    /// Counts work, and fails if that is to be the last.
    pub fn spend(&self, steps: usize) -> Result<()> {
        if (self.interrupted)(steps as u64) { Err(Stop::Interrupted) } else { Ok(()) }
    }
}

/// Why a construction stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// An automaton, or a coefficient, outgrew the limits.
    TooLarge,
    /// [`Limits::interrupted`] said so.
    Interrupted,
}

/// A value, or why its construction stopped.
pub type Result<T> = std::result::Result<T, Stop>;
