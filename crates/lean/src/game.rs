//! A game's rules as trees, and the definitions of `Moves.lean` as they unfold for it.

use grundy_rules::ir::{Binder, Cond, Term};
use grundy_rules::{Budget, Game, Int};

use crate::library::Convention;
use crate::print::{PLAIN, Printer, list, separated, wrapped};
use crate::refusal::{Result, unsupported};
use crate::translate::{Scope, require_small};
use crate::tree::{Op, Range, Tree, joined, number, trees, truth, with};

#[derive(Clone)]
pub struct Model {
    pub convention: Convention,
    /// The coordinates name a position.
    pub scope: Scope,
    pub position: Tree,
    pub ends: Tree,
    /// One for each of the game's rules.
    pub rules: Vec<Tree>,
}

fn rule(scope: &Scope, loops: &[Binder], guard: &Cond, parts: &[Vec<Term>]) -> Result<Tree> {
    let Some((first, inner)) = loops.split_first() else {
        let target = Tree::Target(parts.iter().map(|part| scope.terms(part)).collect::<Result<_>>()?);
        return Ok(if *guard == Cond::Const(true) { target } else { scope.cond(guard)?.and(target) });
    };
    scope.bound(true, first, &|scope, with| {
        let inner: Vec<Binder> = inner.iter().map(|binder| binder.substitute(with)).collect();
        let part = |part: &Vec<Term>| part.iter().map(|term| term.substitute(with)).collect();
        rule(scope, &inner, &guard.substitute(with), &parts.iter().map(part).collect::<Vec<_>>())
    })
}

/// The rule with `reached` in the place of each target.
fn reaching(rule: &Tree, reached: &dyn Fn(&[Vec<Tree>]) -> Tree) -> Tree {
    match rule {
        Tree::Target(parts) => {
            let width = parts.first().map_or(1, Vec::len);
            with(&parts.concat(), |all| reached(&all.chunks(width).map(<[Tree]>::to_vec).collect::<Vec<_>>()))
        }
        Tree::Bound { exists, var, range, body } => {
            let body = reaching(body, reached).into();
            Tree::Bound { exists: *exists, var: var.clone(), range: range.clone(), body }
        }
        Tree::Op(Op::And, all) => all[0].and(reaching(&all[1], reached)),
        Tree::Op(Op::Or, all) => reaching(&all[0], reached).or(reaching(&all[1], reached)),
        other => other.clone(),
    }
}

/// The proof that it `Lists` its targets.
fn listing(rule: &Tree) -> String {
    match rule {
        Tree::Target(_) => ".target".to_owned(),
        Tree::Bound { range: Range::Among(_), body, .. } => format!("(.among fun _ => {})", listing(body)),
        Tree::Bound { body, .. } => format!("(.range fun _ => {})", listing(body)),
        Tree::Op(Op::And, all) => format!("(.guard {})", listing(&all[1])),
        Tree::Op(Op::Or, all) => format!("(.or {} {})", listing(&all[0]), listing(&all[1])),
        _ => ".none".to_owned(),
    }
}

/// Definitions whose `if` is the one that sentences mean.
pub fn classically(definitions: &str) -> String {
    format!("section\nattribute [local instance high] Classical.propDecidable\n{definitions}end\n")
}

impl Model {
    pub fn new(game: &Game, is_for_readers: bool, budget: &Budget) -> Result<Model> {
        if let Some(construct) = game.irregularity().or(game.has_goal_rule().then_some("such goals")) {
            return unsupported(construct);
        }
        require_small(game.trees())?;
        // Where nothing splits, a position without moves can stand for `()`.
        let origin = vec![Int::ZERO; game.dimension()];
        let is_cleared = game.rules.iter().any(|rule| rule.parts.is_empty());
        let is_single = !game.splits()
            && (!is_cleared || game.is_position(&origin, budget)? && game.moves(&origin, budget)?.is_empty());
        let convention = match (is_single, game.misere) {
            (true, false) => Convention::Normal,
            (true, true) => Convention::Misere,
            (false, false) => Convention::Sums,
            (false, true) => return unsupported("misère play with moves that leave several parts, or none"),
        };
        let scope = Scope::new(game, is_for_readers);
        let naturals = scope.coordinates.iter().map(|var| var.tree().is_natural());
        let domain = (game.domain != Cond::Const(true)).then(|| scope.cond(&game.domain)).transpose()?;
        let position = joined(Op::And, naturals.chain(domain));
        let (scope, nothing) = (scope.at_positions(game, &position), [vec![Term::number(0); game.dimension()]]);
        let rules = game.rules.iter().map(|own| {
            rule(&scope, &own.loops, &own.guard, if is_single && own.parts.is_empty() { &nothing } else { &own.parts })
        });
        Ok(Model { convention, position, ends: scope.cond(&game.end)?, rules: rules.collect::<Result<_>>()?, scope })
    }

    pub fn dimension(&self) -> usize {
        self.scope.coordinates.len()
    }

    pub fn has_ends(&self) -> bool {
        self.ends != truth(false)
    }

    pub fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.rules.iter().chain([&self.position, &self.ends])
    }

    pub fn all_rules(&self) -> Tree {
        joined(Op::Or, self.rules.clone())
    }

    /// The coordinates as a tuple.
    pub fn pattern(&self) -> String {
        PLAIN.tuple(&trees(&self.scope.coordinates))
    }

    /// The coordinates, to be bound.
    pub fn names(&self) -> String {
        separated(self.scope.coordinates.iter().map(|var| &var.name), " ")
    }

    /// The type of a position. `omega` does not look through an abbreviation of `Int`.
    pub fn kind(&self) -> &'static str {
        if self.dimension() == 1 { "Int" } else { "Pos" }
    }

    /// `name` as a property of positions.
    pub fn property(&self, name: &str, tree: &Tree) -> String {
        let line = wrapped(&format!("  | {} => {}", self.pattern(), PLAIN.text(tree)));
        format!("def {name} : {} → Prop\n{line}\n", self.kind())
    }

    /// `name` as a list of terms over the coordinates.
    pub fn ranks(&self, name: &str, ranks: &[Tree]) -> String {
        let functions = ranks.iter().map(|rank| format!("(fun | {} => {})", self.pattern(), PLAIN.text(rank)));
        classically(&format!("def {name} : List ({} → Int) := {}\n", self.kind(), list(functions)))
    }

    /// A tree over the coordinates, at a tuple.
    pub fn at(&self, tree: &Tree, tuple: &[Tree]) -> Tree {
        Tree::Let(self.scope.coordinates.clone(), tuple.to_vec(), tree.clone().into())
    }

    pub fn is_position(&self, tuple: &[Tree]) -> Tree {
        self.at(&self.position, tuple)
    }

    pub fn each(&self, parts: &[Vec<Tree>], holds: &dyn Fn(&[Tree]) -> Tree) -> Tree {
        let end = (self.convention == Convention::Sums).then(|| truth(true));
        joined(Op::And, parts.iter().map(|part| holds(part)).chain(end))
    }

    pub fn offers(&self, from: &[Tree], holds: &dyn Fn(&[Vec<Tree>]) -> Tree) -> Tree {
        let reached = |parts: &[Vec<Tree>]| self.each(parts, &|part| self.is_position(part)).and(holds(parts));
        self.at(&self.ends.denied().and(reaching(&self.all_rules(), &reached)), from)
    }

    pub fn last(&self, position: &[Tree]) -> Tree {
        match self.convention {
            Convention::Misere => self.offers(position, &|_| truth(true)).denied(),
            _ => truth(false),
        }
    }

    pub fn falls(&self, ranks: &[Tree], to: &[Tree], from: &[Tree]) -> Tree {
        ranks.iter().rfold(truth(false), |later, rank| {
            let (low, high) = (self.at(rank, to), self.at(rank, from));
            let falls = low.below(&high).and(number(0).below(&high));
            falls.or(later.and(low.at_most(&high).or(low.at_most(number(0)))))
        })
    }

    /// What ties the library to this game.
    pub fn glue(&self) -> String {
        let (kind, pattern, names, count) = (self.kind(), self.pattern(), self.names(), self.dimension());
        let printer = Printer { target: &|target| format!("Q {target}"), sums: self.convention == Convention::Sums };
        let (rules, coordinates) = (self.all_rules(), trees(&self.scope.coordinates));
        let reaches = format!("def Reaches (Q : Out → Prop) : {kind} → Prop | {pattern} => {}\n", printer.text(&rules));
        let ends = if self.has_ends() { "" } else { "def Ends (_ : Pos) : Prop := False\n" };
        // `Position` opens with the signs of the coordinates.
        let is_last = |at| {
            at + 1 == count && self.position.walk().filter(|own| matches!(own, Tree::Op(Op::And, _))).count() == at
        };
        let signs = separated(
            (0..count).map(|at| format!("h{}{}", ".2".repeat(at), if is_last(at) { "" } else { ".1" })),
            ", ",
        );
        let read = separated((0..count).map(|at| format!("xs.getD {at} 0")), ", ");
        let (holes, coords) = (list(vec!["_"; count]), list(coordinates.iter().map(|own| PLAIN.text(own))));
        format!(
            "{}{ends}\
theorem lists : ∀ p, Lists (Rule p) (Reaches · p) | {pattern} => {}
theorem move_iff : Move p o ↔ Position p ∧ ¬Ends p ∧ Rule p o ∧ each Position o := by
  simp [Move, each_iff, parts{}]
theorem child_iff : Child q p ↔ ∃ o, Move p o ∧ q ∈ parts o := by simp [Child, parts]
def Always (X : Pos → Prop) : Prop := ∀ {names} : Int, X {pattern}
theorem Always.at (h : Always X) : ∀ p, X p | {pattern} => h {names}
theorem Always.of (h : ∀ p, X p) : Always X := fun {names} => h {pattern}
def dimension : Nat := {count}
def coords : {kind} → List Int | {pattern} => {coords}
def ofCoords (xs : List Int) : Pos := ({read})
theorem coords_of : ∀ xs, xs.length = dimension → coords (ofCoords xs) = xs | {holes}, _ => rfl
theorem position_natural : ∀ p, Position p → naturals (coords p)
  | {pattern}, h => ⟨{signs}, trivial⟩
",
            classically(&reaches),
            listing(&rules),
            if self.has_ends() { "" } else { ", Ends" },
        )
    }
}
