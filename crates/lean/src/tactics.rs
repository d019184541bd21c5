//! A linear formula of the P-positions, by Lean's own arithmetic: play ends, no move stays, and a strategy returns.

use grundy_rules::ir::Cond;

use crate::game::{Model, classically};
use crate::library::{Convention, Helper};
use crate::print::PLAIN;
use crate::refusal::{Refusal, Result, unsupported};
use crate::theorem::Strategy;
use crate::tree::{Notation, Op, Range, Tree};

/// The tactics try the branches of a goal one after another, so their time grows exponentially with its forks. These
/// are the most of what a goal has twice, before and after the move, and of the rest.
const MOST_FORKS: (usize, usize) = (5, 12);

/// How often the tactics must split cases on it, or `None` if it is beyond them.
fn forks(tree: &Tree) -> Option<usize> {
    let own = |node: &Tree| match node {
        Tree::Op(Op::Mem(values), _) | Tree::Bound { range: Range::Among(values), .. } => {
            Some(values.len().max(1).ilog2() as usize + 1)
        }
        Tree::Op(Op::Div(by) | Op::Mod(by), _) => Some(1 + by.bits() as usize / 7),
        Tree::Op(Op::Or | Op::Implies | Op::Iff | Op::If | Op::Min | Op::Max, _) => Some(1),
        Tree::Shown(Notation::Helper(Helper::Abs) | Notation::Infix("≠", _), ..) => Some(1),
        Tree::Shown(Notation::Infix("≥" | ">", _), ..) => Some(0),
        Tree::Shown(..) => None,
        _ => Some(0),
    };
    tree.walk().map(own).sum()
}

fn has_quantifier(tree: &Tree) -> bool {
    tree.walk().any(|node| matches!(node, Tree::Bound { .. }))
}

/// The pattern that takes a rule apart, or `None` if a guard has a quantifier.
fn pattern(rule: &Tree) -> Option<String> {
    Some(match rule {
        Tree::Bound { range: Range::Among(_), body, .. } => format!("⟨_, _, {}⟩", pattern(body)?),
        Tree::Bound { range: Range::Between(low, high), .. } if has_quantifier(low) || has_quantifier(high) => {
            return None;
        }
        Tree::Bound { body, .. } => format!("⟨_, _, _, {}⟩", pattern(body)?),
        _ if !has_quantifier(rule) => "_".to_owned(),
        Tree::Op(Op::Or, all) => format!("({} | {})", pattern(&all[0])?, pattern(&all[1])?),
        _ => return None,
    })
}

/// The term that makes the move, with holes for its arithmetic.
fn witness(rule: &Tree, values: &[Tree]) -> Option<String> {
    match (rule, values) {
        (Tree::Bound { range, body, .. }, [first, rest @ ..]) => {
            let holes = if matches!(range, Range::Among(_)) { "?_" } else { "?_, ?_" };
            Some(format!("⟨{}, {holes}, {}⟩", PLAIN.text(first), witness(body, rest)?))
        }
        _ => (!has_quantifier(rule)).then(|| "?_".to_owned()),
    }
}

#[derive(Clone)]
pub struct Kernel {
    /// The formula, as the prover has it and as a tree.
    pub cond: Cond,
    pub cold: Tree,
    /// It proves `play_ends`, and `solved`: that the P-positions are `Cold`.
    pub text: String,
    pub has_abs: bool,
}

impl Kernel {
    pub fn new(model: &Model, strategy: &Strategy) -> Result<Kernel> {
        let beyond = || Refusal::Construct("more than linear arithmetic".to_owned());
        if model.convention == Convention::Sums {
            return unsupported("moves that split");
        }
        let (scope, names) = (&model.scope, model.names());
        let (cold, ranks) = (scope.cond(&strategy.cold)?, scope.terms(&strategy.ranking)?);
        let case = |case: &crate::Case| Ok((scope.cond(&case.when)?, scope.terms(&case.with)?));
        let cases = strategy.cases.iter().map(case).collect::<Result<Vec<_>>>()?;
        let plain = || {
            let moves = cases.iter().flat_map(|(when, with)| with.iter().chain([when]));
            ranks.iter().chain([&cold, &model.position, &model.ends]).chain(moves)
        };
        let most =
            |trees: &mut dyn Iterator<Item = &Tree>| trees.map(forks).try_fold(0, |most, own| Some(own?.max(most)));
        let ways = most(&mut model.rules.iter()).zip(plain().map(forks).sum::<Option<usize>>()).ok_or_else(beyond)?;
        let twice = [&cold, &model.position].into_iter().chain(&ranks).filter_map(forks).sum::<usize>();
        if plain().any(has_quantifier) {
            return Err(beyond());
        }
        if twice > MOST_FORKS.0 || ways.0 + ways.1 > twice + MOST_FORKS.1 {
            return Err(Refusal::TooLarge);
        }
        let patterns = model.rules.iter().map(pattern).collect::<Option<Vec<_>>>().ok_or_else(beyond)?;
        let apart = format!(
            "rintro ⟨_, ({})⟩ <;> arithmetic",
            if patterns.is_empty() { "_".to_owned() } else { patterns.join(" | ") }
        );
        let mut strategy_text = String::new();
        for ((when, with), own) in cases.iter().zip(&strategy.cases) {
            let made = witness(&model.rules[own.rule], with).ok_or_else(beyond)?;
            let made = if own.rule + 1 < model.rules.len() { format!(".inl {made}") } else { made };
            let made = (0..own.rule).fold(made, |inner, _| format!(".inr <| {inner}"));
            strategy_text += &format!("  by_cases {}\n  · refine .inl ⟨?_, {made}⟩ <;> arithmetic\n", PLAIN.text(when));
        }
        let (moves_on, stuck) = match model.convention {
            Convention::Misere => (some_move(model).ok_or_else(beyond)?, format!("right; {apart}")),
            _ => ("id".to_owned(), "exfalso; arithmetic".to_owned()),
        };
        let has_abs = plain()
            .chain(&model.rules)
            .flat_map(Tree::walk)
            .any(|node| matches!(node, Tree::Shown(Notation::Helper(_), ..)));
        let text = format!(
            "{}{}\
macro \"arithmetic\" : tactic => `(tactic| (
  try simp only [Position, Ends, Cold, ranks, each, Falls, List.mem_cons, List.not_mem_nil{}] at *
  all_goals first | lia (splits := 100) | omega | grind (splits := 100)))

/-- Every move lowers the ranks. -/
theorem descends : Descends ranks := by
  intro {names} _
  {apart}
theorem play_ends : WellFounded Child := descends.ends
/-- No move joins two positions of the formula. -/
theorem stable : Always fun p => Position p → Cold p → ¬Offers Cold p ∧ ¬Last p := by
  intro {names} _ _
  refine ⟨by {apart}, {moves_on}⟩
/-- The strategy reaches one from every other position. -/
theorem wins : Always fun p => Position p → ¬Cold p → Offers Cold p ∨ Last p := by
  intro {names} _ _
{strategy_text}  {stuck}
theorem solved (h : Position p) : (P p ↔ Cold p) ∧ (N p ↔ ¬Cold p) := by_strategy Cold play_ends stable wins h
",
            classically(&model.property("Cold", &cold)),
            model.ranks("ranks", &ranks),
            if has_abs { ", abs" } else { "" },
        );
        Ok(Kernel { cond: strategy.cold.clone(), cold, text, has_abs })
    }
}

/// Under misère play a P-position has a move. The strategy names none, so only rules without variables will do.
fn some_move(model: &Model) -> Option<String> {
    let is_plain = !model.rules.iter().any(has_quantifier);
    is_plain.then(|| "by simp only [Last, Offers, Reaches]; arithmetic".to_owned())
}
