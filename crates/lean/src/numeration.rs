//! The numerations that `Reading.lean` has.

use std::fmt;

use grundy_automata::Numeration;

use crate::refusal::{Result, unsupported};

/// The place values are 1, `a + e`, and then `a` times the last plus `b` times the one before.
#[derive(Clone, Copy, PartialEq)]
pub struct System {
    pub a: usize,
    pub b: usize,
    pub e: usize,
    pub digits: usize,
}

impl System {
    pub fn of(numeration: &Numeration) -> Result<System> {
        let (a, b, e) = match (numeration.recurrence(), numeration.initial()) {
            (&[base], _) => (base, 0, 0),
            (&[a, b], &[_, second]) if (1..=a).contains(&b) && (a..=a + 1).contains(&second) => (a, b, second - a),
            _ => return unsupported(format!("the numeration `{numeration}`")),
        };
        Ok(System { a: a as usize, b: b as usize, e: e as usize, digits: numeration.digits() })
    }

    /// How many digits can come next, if the last one was `a` or if not.
    pub fn choices(self, is_tight: bool) -> usize {
        if is_tight { self.b } else { self.digits }
    }
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{{ a := {}, b := {}, e := {}, digits := {} }}", self.a, self.b, self.e, self.digits)
    }
}
