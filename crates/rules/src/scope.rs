//! The names that a rule file declares.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;

use crate::ast::{Function, Name};
use crate::ir::Term;
use crate::{Error, Int, Result, Source, limits};

/// The value of a `param`.
#[derive(Clone, Debug)]
pub(crate) enum Constant {
    Number(Int),
    Set(Vec<Vec<Int>>),
    /// In a family: a param that ranges, or one that follows those.
    Term(Term),
    Terms(Vec<Vec<Term>>),
}

/// The names that a file declares.
#[derive(Debug)]
pub(crate) struct Scope {
    pub source: Arc<Source>,
    pub params: IndexMap<String, Constant>,
    pub defs: IndexMap<String, (Name, Function)>,
    /// As the file names them. Their slots follow those of the `free` params that range.
    pub coordinates: Vec<String>,
    pub free: usize,
    /// The name of the list, and whether it is a multiset.
    pub list: Option<(String, bool)>,
    /// The names of the constants 0 and 1 in a game with `players`.
    pub players: Option<[String; 2]>,
    /// Why there are no Grundy values, if there are none.
    pub no_grundy: Option<Error>,
    /// The nodes of all statements so far, while the file is being loaded.
    pub nodes: Option<AtomicUsize>,
}

impl Scope {
    /// Counts nodes towards the limit for the whole file.
    pub fn spend(&self, nodes: usize) -> Result<()> {
        match self.nodes.as_ref().map(|total| total.fetch_add(nodes, Ordering::Relaxed) + nodes) {
            Some(total) if total > limits::FILE_NODES => {
                Err(Error::input(format!("the file expands to more than {} parts", limits::FILE_NODES)))
            }
            _ => Ok(()),
        }
    }
}
