//! A condition with its quantifiers opened: existential ones become variables, and universal ones join in blocks.

use grundy_rules::ir::{Binder, Compare, Cond, Node, Range, Slot, Term};

use crate::evaluate::{FREE, Stop};

/// The slots of the blocks start here, above those of any statement.
const BOUND: Slot = 2 * FREE;

/// Says without `P`, `N` or `G` what a comparison or outcome that has them says.
pub type Expansion<'a> = &'a dyn Fn(&Cond) -> Option<Cond>;

/// That some integers satisfy a condition.
pub struct Sentence {
    /// Each `Forall` in it is a block: it ranges over the integers, has no quantifier inside, and no negation around it.
    pub(crate) cond: Cond,
    pub(crate) params: usize,
    pub(crate) variables: usize,
    /// The slots and body of each block.
    pub(crate) blocks: Vec<(Vec<Slot>, Cond)>,
    bound: usize,
}

impl Sentence {
    /// The slots of `free` become the first variables, and the first `params` of them may multiply the others.
    pub fn new(cond: &Cond, free: &[Slot], params: usize, expansion: Expansion) -> Result<Sentence, Stop> {
        let mut own = Sentence { cond: Cond::Const(true), params, variables: free.len(), blocks: Vec::new(), bound: 0 };
        let renamed = cond.substitute(&|slot| Some(Term::Var(FREE + free.iter().position(|&own| own == slot)?)));
        own.cond = own.open(&renamed, true, &mut None, expansion)?;
        crate::evaluate::require_polynomial(Node::Cond(&own.cond))?;
        Ok(own)
    }

    /// That the condition has this truth. `block` has the slots of the block that it stands in, if any.
    fn open(
        &mut self,
        cond: &Cond,
        truth: bool,
        block: &mut Option<Vec<Slot>>,
        expansion: Expansion,
    ) -> Result<Cond, Stop> {
        let is_quantifier = |node| matches!(node, Node::Cond(Cond::Exists(..) | Cond::Forall(..)));
        if !Node::Cond(cond).walk().any(is_quantifier) && !Node::Cond(cond).asks_game() {
            return Ok(if truth { cond.clone() } else { cond.clone().negated() });
        }
        let mut each = |parts: &[Cond], are_all: bool| {
            let parts =
                parts.iter().map(|part| self.open(part, truth, block, expansion)).collect::<Result<Vec<_>, _>>()?;
            Ok(if are_all == truth { Cond::all(parts) } else { Cond::any(parts) })
        };
        let cases = |test: &Cond, yes: &Cond, no: Cond| {
            [Cond::any([test.clone().negated(), yes.clone()]), Cond::any([test.clone(), no])]
        };
        match cond {
            Cond::Not(inner) => self.open(inner, !truth, block, expansion),
            Cond::And(parts) => each(parts, true),
            Cond::Or(parts) => each(parts, false),
            Cond::Iff(a, b) => each(&cases(a, b, (**b).clone().negated()), true),
            Cond::If(test, a, b) => each(&cases(test, a, (**b).clone()), true),
            Cond::Exists(binder, body) | Cond::Forall(binder, body) => {
                let is_all = matches!(cond, Cond::Forall(..));
                let with = |values: &[Term]| {
                    body.substitute(&|slot| Some(values[binder.slots.iter().position(|&own| own == slot)?].clone()))
                };
                if let Range::Set(tuples) = &binder.range {
                    return each(&tuples.iter().map(|tuple| with(tuple)).collect::<Vec<_>>(), is_all);
                }
                let (is_universal, is_outermost) = (is_all == truth, block.is_none());
                let var = Term::Var(if is_universal {
                    self.bound += 1;
                    *block.get_or_insert_default().push_mut(BOUND + self.bound)
                } else if is_outermost {
                    self.variables += 1;
                    FREE + self.variables - 1
                } else {
                    return Err(Stop::Unsupported("quantifiers that alternate"));
                });
                let at_most = |a: &Term, b: &Term| Cond::compare(Compare::Le, a.clone(), b.clone());
                let range = match &binder.range {
                    Range::Interval(low, high) => Cond::all([at_most(low, &var), at_most(&var, high)]),
                    Range::Divisors(_) => return Err(Stop::Unsupported("`divisors`")),
                    other if other.involves_lists() => return Err(Stop::Unsupported("a list")),
                    _ => at_most(&Term::number(0), &var),
                };
                let whole =
                    if is_all { Cond::any([range.negated(), with(&[var])]) } else { Cond::all([range, with(&[var])]) };
                let opened = self.open(&whole, truth, block, expansion)?;
                let Some(slots) = block.take_if(|_| is_outermost) else { return Ok(opened) };
                self.blocks.push((slots.clone(), opened.clone()));
                Ok(Cond::Forall(Binder { names: Vec::new(), slots, range: Range::Naturals }.into(), opened.into()))
            }
            _ if Node::Cond(cond).asks_game() => {
                let plain = expansion(cond).ok_or(Stop::Unsupported("a question that the theorem does not answer"))?;
                self.open(&plain, truth, block, expansion)
            }
            _ => Err(Stop::Unsupported("a quantifier inside a number")),
        }
    }

    /// That the body of a block fails, where the variables of this sentence have these values.
    pub(crate) fn exception(&self, block: usize, value: &dyn Fn(usize) -> Term) -> Sentence {
        let (slots, body) = &self.blocks[block];
        let with = |slot| {
            Some(
                slots
                    .iter()
                    .position(|&own| own == slot)
                    .map_or_else(|| value(slot - FREE), |place| Term::Var(FREE + place)),
            )
        };
        Sentence {
            cond: body.substitute(&with).negated(),
            params: 0,
            variables: slots.len(),
            blocks: Vec::new(),
            bound: 0,
        }
    }
}
