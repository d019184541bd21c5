//! What must be shown of a candidate. The prover and every export work through this one list.
//!
//! If play always ends, the positions of Grundy value `v` are the only set that avoids the lower levels, that no move
//! stays inside, and that every other position outside the lower levels has a move into. A relation is the Grundy
//! function if it gives every position a value, no move keeps a value, and every smaller value is reached. Misère play
//! differs only where there is no move: the value is then 1.

use grundy_rules::ir::{Compare, Cond, Slot, Term};

/// Something that may be true of a tuple and a value: the level's, or for a function any natural number.
#[derive(Clone, Copy, PartialEq)]
pub enum Fact {
    /// The tuple is a position. The other facts imply that where they hold.
    Position,
    /// The candidate gives it the value.
    Member,
    /// It is in a lower level.
    Lower,
    /// The function gives it a natural number.
    Valued,
    /// The function gives it more than the value.
    Above,
    /// The function gives it a number other than 1.
    NotOne,
    HasMove,
    /// It has a move after which the candidate gives the value.
    Arrives,
}

/// Nothing has each of these facts true or false as given.
pub struct Obligation {
    /// What it says of the candidate, as an identifier.
    pub name: &'static str,
    pub remark: &'static str,
    pub never: Vec<(Fact, bool)>,
}

impl Obligation {
    /// The truth that it gives the fact, if it mentions that.
    pub fn truth(&self, fact: Fact) -> Option<bool> {
        self.never.iter().find(|(own, _)| *own == fact).map(|&(_, truth)| truth)
    }
}

/// The obligations of a level, or with `None` of the function.
pub fn obligations(level: Option<u64>, misere: bool) -> Vec<Obligation> {
    use Fact::*;
    let one = |name, remark, never: &[(Fact, bool)]| Obligation { name, remark, never: never.to_vec() };
    let (stays, mut all) = ([(Member, true), (Arrives, true)], Vec::new());
    let ends_matter = misere && level.unwrap_or(0) == 0;
    if let Some(level) = level {
        let mut owing = vec![(Position, true), (Member, false), (Arrives, false)];
        if level > 0 {
            all.push(one("meets_no_lower_level", "The level meets no lower one.", &[(Member, true), (Lower, true)]));
            owing.push((Lower, false));
        } else if ends_matter {
            all.push(one(
                "has_moves",
                "Under misère play, a P-position has a move.",
                &[(Member, true), (HasMove, false)],
            ));
            owing.push((HasMove, true));
        }
        all.push(one("is_left_by_every_move", "No move keeps the value.", &stays));
        all.push(one("is_reached_from_above", "Each position of a higher value has a move to this one.", &owing));
    } else {
        let mut owing = vec![(Above, true), (Arrives, false)];
        all.push(one("gives_a_value", "Each position has a natural value.", &[(Position, true), (Valued, false)]));
        if ends_matter {
            let remark = "Under misère play, a position without moves has value 1.";
            all.push(one("is_1_without_moves", remark, &[(NotOne, true), (HasMove, false)]));
            owing.push((HasMove, true));
        }
        all.push(one("is_changed_by_every_move", "No move keeps the value.", &stays));
        all.push(one("reaches_every_smaller_value", "Each position has a move to every smaller value.", &owing));
    }
    all
}

/// The obligation that play ends: each part that a move leaves, here the tuple in the slots from `first` on, ranks below
/// the coordinates in lexicographic order. The ranks are natural numbers.
pub fn descends(ranks: &[Term], dimension: usize, first: Slot) -> Cond {
    ranks.iter().rfold(Cond::Const(false), |later, before| {
        let after = before.substitute(&|slot| (slot < dimension).then_some(Term::Var(first + slot)));
        let compare = |op| Cond::compare(op, after.clone(), before.clone());
        match later {
            Cond::Const(false) => compare(Compare::Lt),
            later => Cond::any([compare(Compare::Lt), Cond::all([compare(Compare::Le), later])]),
        }
    })
}
