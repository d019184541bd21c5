//! Claims about finitely many positions, from a game tree that the kernel works through.

use std::collections::BTreeMap;

use grundy_rules::eval::{Evaluator, Oracle};
use grundy_rules::ir::{Cond, Measure, Outcome, Range as Values};
use grundy_rules::{Budget, Claim, Error, Game, Int, Limit, Position};
use num_bigint::BigUint;

use crate::game::Model;
use crate::print::{integer, separated};
use crate::refusal::{Refusal, Result, unsupported};
use crate::table::table;
use crate::tree::{Range, Tree};

/// The kernel keeps all that it works out for one theorem, so each has about this much work.
const PIECE: u64 = 30_000;
/// The work of one pass over one move.
pub const MOVE: u64 = 8;

/// Proves `property k` for `k` from 0, in pieces. `costs` has the work for each `k`.
pub fn in_pieces(text: &mut String, name: &str, property: &str, costs: &[u64]) -> String {
    let (mut pieces, mut first, mut work) = (Vec::new(), 0, 0);
    for (k, cost) in costs.iter().enumerate() {
        work += cost;
        if work >= PIECE || k + 1 == costs.len() {
            let piece = pieces.push_mut(format!("{name}_{first}"));
            *text += &format!("theorem {piece} : ∀ k : Int, {first} ≤ k → k ≤ {k} → {property} := by evaluate\n");
            (first, work) = (k + 1, 0);
        }
    }
    let all = pieces.into_iter().reduce(|a, b| format!("(joined {a} {b})"));
    format!("(widened {})", all.unwrap_or("(high := -1) fun _ _ _ => by omega".to_owned()))
}

/// The work that the kernel has with the moves of a position. It tries the illegal ones too.
pub fn tries(game: &Game, position: &[Int], budget: &Budget) -> grundy_rules::Result<u64> {
    let (mut evaluator, mut count) = (game.evaluator(position, budget), 1);
    for rule in &game.rules {
        let _ = evaluator.each_passing(&rule.loops, &Cond::Const(true), &mut |_| {
            count += 1;
            Ok(std::ops::ControlFlow::Continue(()))
        })?;
    }
    Ok(count * MOVE)
}

struct Node {
    value: u64,
    height: u64,
    work: u64,
}

struct Search<'a> {
    game: &'a Game,
    budget: &'a Budget,
    /// Whether the origin stands for `()`.
    has_stand_in: bool,
    nodes: BTreeMap<Position, Node>,
    work_left: u64,
}

impl Search<'_> {
    fn options(&self, position: &[Int]) -> grundy_rules::Result<Vec<Vec<Position>>> {
        let filled = |parts: Vec<Position>| match self.has_stand_in && parts.is_empty() {
            true => vec![vec![Int::ZERO; position.len()]],
            false => parts,
        };
        Ok(self.game.moves(position, self.budget)?.into_iter().map(|own| filled(own.parts)).collect())
    }

    fn value(&mut self, root: &[Int]) -> grundy_rules::Result<Option<u64>> {
        if !self.game.is_position(root, self.budget)? {
            return Ok(None);
        }
        let mut stack = vec![root.to_vec()];
        while let Some(position) = stack.last().cloned() {
            if self.nodes.contains_key(&position) {
                stack.pop();
                continue;
            }
            // A position is met twice, and the kernel passes over its moves a few times, looking each up.
            let work = 2 * tries(self.game, &position, &self.budget.with_work(1000 * self.work_left))?;
            self.work_left = self.work_left.checked_sub(work / 2).ok_or(Error::Limit(Limit::Work))?;
            let (options, before) = (self.options(&position)?, stack.len());
            stack.extend(options.iter().flatten().filter(|part| !self.nodes.contains_key(*part)).cloned());
            if stack.len() == before {
                let worth = |parts: &Vec<Position>| parts.iter().fold(0, |sum, part| sum ^ self.nodes[part].value);
                let values: Vec<u64> = options.iter().map(worth).collect();
                let least = (0..).find(|own| !values.contains(own)).unwrap_or_default();
                let value = if options.is_empty() { self.game.misere.into() } else { least };
                let height = options.iter().flatten().map(|part| self.nodes[part].height + 1).max().unwrap_or(0);
                self.nodes.insert(position, Node { value, height, work });
            }
        }
        Ok(Some(self.nodes[root].value))
    }

    /// Defines `name`, and proves `name_sound`.
    fn tree(&self, name: &str) -> String {
        let naturals = |position: &Position| Vec::from_iter(position.iter().map(|own| own.to_big().into_parts().1));
        let tuples: Vec<Vec<BigUint>> = self.nodes.keys().map(naturals).collect();
        let (base, size) = (tuples.iter().flatten().max().cloned().unwrap_or_default() + 1u8, tuples.len());
        let keys: Vec<BigUint> =
            tuples.iter().map(|own| own.iter().fold(BigUint::ZERO, |key, x| key * &base + x)).collect();
        let (places, mut text) = (0..self.game.dimension(), String::new());
        for at in places.clone() {
            let column: Vec<BigUint> = tuples.iter().map(|tuple| tuple[at].clone()).collect();
            text += &format!("def {name}_x{at} (i : Nat) : Int := Int.ofNat ({} i)\n", table(&column));
        }
        let node =
            |index: &str| format!("({})", separated(places.clone().map(|at| format!("{name}_x{at} {index}")), ", "));
        let column = |of: fn(&Node) -> u64| table(&Vec::from_iter(self.nodes.values().map(of)));
        let key = format!("(coords p).foldl (fun key x => key * {base} + x.toNat) 0");
        let find = format!("fun p => bisect {} {size} {} ({key})", table(&keys), size.max(1).ilog2() + 1);
        let (values, heights) = (column(|own| own.value), column(|own| own.height));
        text += &format!("def {name} : Tree := ⟨{size}, fun i => {}, {find},\n  {values}, {heights}⟩\n", node("i"));
        let costs: Vec<u64> = self.nodes.values().map(|own| own.work).collect();
        let proof = in_pieces(&mut text, name, &format!("{name}.Fits {}", node("k.toNat")), &costs);
        text + &format!("theorem {name}_sound : {name}.Sound := {proof}\n")
    }
}

impl Oracle for Search<'_> {
    fn outcome(&mut self, tuple: &[Int]) -> grundy_rules::Result<Option<Outcome>> {
        Ok(self.value(tuple)?.map(|value| if value == 0 { Outcome::P } else { Outcome::N }))
    }

    fn measure(&mut self, _: Measure, tuple: &[Int]) -> grundy_rules::Result<Option<Int>> {
        Ok(self.value(tuple)?.map(Int::from))
    }
}

pub struct Evaluated {
    pub declarations: String,
    pub proof: String,
    pub work: u64,
}

pub struct Instance<'a> {
    pub claim: &'a Claim,
    /// The claim's declaration, and what it says without any negation.
    pub name: &'a str,
    pub tree: &'a Tree,
    pub fails: Option<&'a [(String, Int)]>,
}

impl<'a> Instance<'a> {
    /// `tree` is a name for the game tree.
    pub fn evaluate(&self, game: &Game, model: &Model, tree: &str, most: u64, budget: &Budget) -> Result<Evaluated> {
        let mut values = self.fails.unwrap_or_default().iter().map(|(_, value)| value).peekable();
        let count = if self.claim.positional { game.dimension() } else { 0 };
        let position: Position = values.by_ref().take(count).cloned().collect();
        if position.len() < count {
            return unsupported("infinitely many positions, with no theorem that settles them");
        }
        let mut arguments: Vec<String> = position.iter().map(integer).collect();
        arguments.extend(self.claim.positional.then(|| "(by evaluate)".to_owned()));
        // Each test on the way is the left side of an implication.
        let below =
            |tree: &'a Tree, levels: usize| (0..levels).fold(tree, |tree, _| tree.children().pop().unwrap_or(tree));
        let (mut body, mut rest, mut set) = (&self.claim.formula, below(self.tree, arguments.len()), Vec::new());
        while let (Cond::Forall(binder, inner), Tree::Bound { var, range, .. }, Some(&value)) =
            (body, rest, values.peek())
            && var.name.trim_matches(['«', '»', '\'']) == binder.names[0]
        {
            let divides = usize::from(matches!(binder.range, Values::Divisors(_)));
            let tests = divides + if matches!(range, Range::Between(..)) { 2 } else { 1 };
            arguments.push(integer(value) + &" (by evaluate)".repeat(tests));
            set.push((binder.slots[0], value.clone()));
            (body, rest, _) = (inner, below(rest, 1 + divides), values.next());
        }
        if rest.walk().any(|node| matches!(node, Tree::Bound { range: Range::Integers | Range::Naturals, .. })) {
            return unsupported("infinitely many cases, with no theorem that settles them");
        }
        let has_stand_in = model.convention != crate::library::Convention::Sums;
        let mut search = Search { game, budget, has_stand_in, nodes: BTreeMap::new(), work_left: most };
        let own = budget.with_work(1000 * most);
        let mut evaluator = Evaluator::with_oracle(&position, &own, &mut search);
        set.into_iter().for_each(|(slot, value)| evaluator.set(slot, value));
        match evaluator.holds(body) {
            Err(Error::Limit(Limit::Work)) => return Err(Refusal::TooLarge),
            other => other?,
        };
        let declarations = search.tree(tree);
        let close = format!("evaluate [{tree}_sound.lost, {tree}_sound.won, {tree}_sound.values]");
        let arguments = separated(arguments.iter().map(|own| own.replace("evaluate", &close)), " ");
        let proof = match self.fails {
            Some(_) => format!("fun h => absurd (h {arguments}) (by {close})"),
            None => format!("by unfold {}; {close}", self.name),
        };
        Ok(Evaluated { declarations, proof, work: most - search.work_left })
    }
}
