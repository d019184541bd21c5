//! Opening the quantifiers of a condition that is to be impossible, from left to right.
//!
//! One that asks for some value gets the next variable. One that asks for all values starts a block, which takes in
//! those of its kind inside it. A quantifier over a set is written out.

use grundy_rules::ir::{Binder, Cond, Node, Range, Slot, Term};
use grundy_rules::{Budget, Error, Result};

use crate::conditions::within;
use crate::reject::ensure;

/// The slot of variable 0, and below that the slots of blocks. Both lie above all slots of the rules.
pub const VARIABLES: Slot = 1 << 30;
const BLOCKS: Slot = 1 << 29;

pub enum Tree {
    /// Without quantifiers.
    Plain(Cond),
    All(Vec<Tree>),
    Any(Vec<Tree>),
    Block(usize),
}

pub struct Sentence<'a> {
    pub variables: usize,
    /// Each tree holds for all integers in its slots.
    pub blocks: Vec<(Vec<Slot>, Tree)>,
    /// Those of the block that is being opened.
    slots: Option<Vec<Slot>>,
    /// Says without `P`, `N` or `G` what a comparison or outcome says.
    answer: &'a dyn Fn(&Cond) -> Result<Cond>,
    size: u128,
    budget: &'a Budget,
}

impl<'a> Sentence<'a> {
    /// The slots of `free` are the first variables.
    pub fn open(
        cond: &Cond,
        free: &[Slot],
        answer: &'a dyn Fn(&Cond) -> Result<Cond>,
        budget: &'a Budget,
    ) -> Result<(Self, Tree)> {
        let mut sentence = Sentence { variables: free.len(), blocks: Vec::new(), slots: None, answer, size: 0, budget };
        let variable = |slot| free.iter().position(|&own| own == slot).map(|index| Term::Var(VARIABLES + index));
        sentence.tree(&cond.substitute(&variable), true).map(|tree| (sentence, tree))
    }

    /// The conjunction of the parts has this truth, or with `any` their disjunction.
    fn joined(&mut self, parts: &[Cond], any: bool, truth: bool) -> Result<Tree> {
        let trees = parts.iter().map(|part| self.tree(part, truth)).collect::<Result<_>>()?;
        Ok(if any == truth { Tree::Any(trees) } else { Tree::All(trees) })
    }

    fn tree(&mut self, cond: &Cond, truth: bool) -> Result<Tree> {
        let nodes: Vec<Node> = Node::Cond(cond).walk().collect();
        self.size += nodes.len() as u128;
        self.budget.spend(50 * nodes.len() as u64).and_then(|()| self.budget.fits(8 * self.size))?;
        let asks = Node::Cond(cond).asks_game();
        if !asks && !nodes.iter().any(|node| matches!(node, Node::Cond(Cond::Exists(..) | Cond::Forall(..)))) {
            return Ok(Tree::Plain(if truth { cond.clone() } else { cond.clone().negated() }));
        }
        let branches = |test: &Cond, yes: &Cond, no: Cond| {
            [Cond::any([test.clone().negated(), yes.clone()]), Cond::any([test.clone(), no])]
        };
        match cond {
            Cond::Not(inner) => self.tree(inner, !truth),
            Cond::And(parts) => self.joined(parts, false, truth),
            Cond::Or(parts) => self.joined(parts, true, truth),
            Cond::Iff(a, b) => self.joined(&branches(a, b, (**b).clone().negated()), false, truth),
            Cond::If(test, a, b) => self.joined(&branches(test, a, (**b).clone()), false, truth),
            Cond::Exists(binder, body) => self.quantified(binder, body, true, truth),
            Cond::Forall(binder, body) => self.quantified(binder, body, false, truth),
            _ if asks => self.tree(&(self.answer)(cond)?, truth),
            _ => Err(Error::input("a quantifier stands inside a number")),
        }
    }

    fn quantified(&mut self, binder: &Binder, body: &Cond, exists: bool, truth: bool) -> Result<Tree> {
        let at = |cond: &Cond, values: &[Term]| {
            cond.substitute(&|slot| binder.slots.iter().position(|&own| own == slot).map(|index| values[index].clone()))
        };
        if let Range::Set(tuples) = &binder.range {
            self.budget.fits(64 * (tuples.len() * Node::Cond(body).walk().count()) as u128)?;
            return self.joined(&tuples.iter().map(|tuple| at(body, tuple)).collect::<Vec<_>>(), exists, truth);
        }
        let whole = if exists {
            Cond::all([within(binder)?, body.clone()])
        } else {
            Cond::any([within(binder)?.negated(), body.clone()])
        };
        let is_inside = self.slots.is_some();
        if exists == truth {
            ensure(!is_inside, "the quantifiers alternate")?;
            self.variables += 1;
            return self.tree(&at(&whole, &[Term::Var(VARIABLES + self.variables - 1)]), truth);
        }
        let slots = self.slots.get_or_insert_default();
        let slot = *slots.push_mut(BLOCKS + slots.len());
        let tree = self.tree(&at(&whole, &[Term::Var(slot)]), truth)?;
        let Some(slots) = self.slots.take_if(|_| !is_inside) else { return Ok(tree) };
        self.blocks.push((slots, tree));
        Ok(Tree::Block(self.blocks.len() - 1))
    }
}
