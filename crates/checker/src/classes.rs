//! The obligations of classes of equal value; `docs/proving.md` shows that they make class 0 the P-positions.

use grundy_rules::Result;
use grundy_rules::ir::Compare::{self, Eq, Ge, Gt, Lt};

use crate::dfa::Track;
use crate::formula::{Formula, Linear};
use crate::play::Play;
use crate::reject::ensure;
use crate::translator::{VALUE, coordinates, said_of};

fn is(a: Track, op: Compare, b: Track) -> Formula {
    Formula::compare(&Linear::track(a), op, &Linear::track(b))
}

fn is_zero(track: Track) -> Formula {
    Formula::equal(&Linear::track(track), &Linear::default())
}

impl Play<'_> {
    /// `graph` has each position with its class on [`VALUE`].
    pub fn is_lowest_class(&mut self, set: &Formula, graph: &Formula) -> Result<()> {
        ensure(!self.game.misere, "classes need normal play")?;
        let (here, [low, high]) = (coordinates(self.game), [(); 2].map(|()| self.translator.fresh()));
        let other = said_of(graph, &here, low);
        self.never(
            [self.covered.clone(), !self.decider.exists(&[VALUE], [graph.clone()])?],
            "a position has no class",
        )?;
        self.never([graph.clone(), other.clone(), is(low, Lt, VALUE)], "a position has two classes")?;
        self.never([graph.clone(), is_zero(VALUE), !set.clone()], "level 0 lacks a position of class 0")?;
        self.never([graph.clone(), !is_zero(VALUE), set.clone()], "level 0 has a position of another class")?;

        // The classes of the two parts that a move leaves, in either order. A missing part is of class 0.
        let mut each = Vec::new();
        for moves in &self.moves {
            ensure(moves.parts.len() <= 2, "classes need moves that leave at most two parts")?;
            let part =
                |index: usize, class| moves.parts.get(index).map_or(is_zero(class), |part| said_of(graph, part, class));
            for (first, second) in [(low, high), (high, low)] {
                each.push(self.reach(moves, Formula::all([part(0, first), part(1, second)]))?);
            }
        }
        let options = self.decider.settle(&Formula::any(each))?;
        let of_class = self.decider.exists(&here, [graph.clone(), options.clone()])?;

        let lower = Formula::all([is(low, Lt, VALUE), is(high, Lt, VALUE), of_class.clone()]);
        self.never(
            [graph.clone(), lower.clone(), !options],
            "two positions of one class leave different lower classes",
        )?;
        let balanced = self.decider.exists(&[low, high], [lower.clone(), is(low, Eq, high)])?;
        self.never([graph.clone(), !is_zero(VALUE), !balanced], "a class cannot leave two equal lower ones")?;
        let (occurs, alone) =
            (self.decider.exists(&here, [other])?, self.decider.exists(&[high], [lower, is_zero(high)])?);
        self.never(
            [graph.clone(), occurs, !is_zero(low), is(low, Lt, VALUE), !alone],
            "a class cannot leave a lower one alone",
        )?;

        let swap = |track| {
            if track == VALUE {
                high
            } else if track == high {
                VALUE
            } else {
                track
            }
        };
        let is_answered = of_class.substitute(&|track| Linear::track(swap(track)));
        let fault = "a move may keep the value";
        self.never([of_class.clone(), is(low, Eq, high), is_zero(VALUE)], fault)?;
        self.never([of_class.clone(), is(high, Eq, VALUE), is_zero(low)], fault)?;
        let rises = Formula::all([is(high, Gt, VALUE), !is(low, Ge, high)]);
        self.never([of_class, rises, !is_answered], fault)
    }
}
