//! A game with a list, cut down to a fixed number of heaps.
//!
//! The result is the text of an ordinary game, so that whatever quotes rules, such as a certificate, stands by itself.

use super::rewrite::Rewriter;
use crate::ast::{Binding, Connective, Expr, File, Form, MoveRule, Name};
use crate::ir::{Compare, Term};
use crate::list::{How, ListRule};
use crate::{Error, Game, Result, limits, statements};

/// A move on several heaps of an ordered list is written out for each set of them, up to this many heaps.
const SUBSETS: usize = 10;

/// A rule at one choice of heaps.
#[derive(Default)]
struct Case {
    /// The heaps that it changes, by place.
    heaps: Vec<(usize, Expr)>,
    loops: Vec<Binding>,
    guards: Vec<Expr>,
}

impl Game {
    /// The ordinary game on this many heaps. Those of a multiset may be empty.
    pub fn with_length(&self, length: usize) -> Result<Game> {
        let Some(list) = &self.list else {
            return Err(Error::input(format!("{} has no list, so its number of heaps is fixed already", self.name)));
        };
        if !self.endings.is_plain() {
            return Err(Error::input("the number of heaps cannot be fixed in a game with draws, goals or roles"));
        }
        let most = limits::COORDINATES - self.dimension();
        if !(1..=most).contains(&length) {
            return Err(Error::input(format!("the number of heaps can be fixed at from 1 to {most}")));
        }
        let file = statements::parse(&self.source)?;
        let mut writer = Writer { game: self, rewriter: Rewriter::new(self, list, &file, length), lines: Vec::new() };
        writer.heading(&file);
        for (written, rule) in file.moves.iter().zip(&list.rules) {
            writer.rule(written, rule).map_err(|error| error.at(&self.source, rule.span))?;
        }
        for ((_, formula), claim) in file.claims.iter().zip(&self.claims) {
            let formula = writer.rewriter.claim(formula);
            writer.lines.extend(formula.map(|formula| format!("claim {}: {formula}", claim.label)));
        }
        let game = Game::load(&self.source.name, &(writer.lines.join("\n") + "\n"), &self.settings)?;
        Ok(Game { name: self.name.clone(), ..game })
    }
}

struct Writer<'a> {
    game: &'a Game,
    rewriter: Rewriter<'a>,
    lines: Vec<String>,
}

fn commas(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Writer<'_> {
    /// All that comes before the moves.
    fn heading(&mut self, file: &File) {
        let (own, lines) = (&mut self.rewriter, &mut self.lines);
        lines.push(format!("# The list `{}` is fixed as ({}).", own.list.name, commas(&own.heaps)));
        lines.extend(file.name.iter().map(|name| format!("game {name}")));
        lines.extend(file.params.iter().map(|(name, value)| format!("param {} = {value}", name.text)));
        for (name, def) in &file.defs {
            let (arguments, body) = own.def(name, def);
            lines.push(format!("def {}({}) = {body}", name.text, commas(arguments)));
        }
        let mut position = format!("position {}", commas(self.game.coordinates.iter().chain(&own.heaps)));
        if own.list.symmetric {
            position += &format!(" symmetric({})", commas(&own.heaps));
        }
        let domain = file.positions.iter().filter_map(|positions| positions.domain.as_ref());
        lines.push(domain.fold(position, |position, domain| format!("{position} where {}", own.expr(domain))));
        lines.extend((file.misere == Some(true)).then(|| "play misere".to_owned()));
        lines.extend(file.ends.iter().map(|end| format!("end if {}", own.expr(end))));
    }

    fn rule(&mut self, written: &MoveRule, rule: &ListRule) -> Result<()> {
        let (length, symmetric) = (self.rewriter.heaps.len(), self.rewriter.list.symmetric);
        let width = rule.pattern.len();
        if rule.heaps.len() > width || rule.heaps.len() < width && !symmetric {
            let verb = if rule.heaps.len() > width { "adds to" } else { "shortens" };
            return Err(Error::input(format!("rule `{}` {verb} the list, so its length cannot be fixed", rule.label)));
        }
        if rule.how == How::Once {
            let places = (length + 1).saturating_sub(width);
            // The mirror images of a symmetric rule stand for all its other places.
            for first in 0..if symmetric || width == 0 && rule.index.is_none() { places.min(1) } else { places } {
                let case = self.applied(written, first, "");
                self.write(written, rule, case);
                self.rewriter.forget();
            }
            return Ok(());
        } else if !symmetric && length > SUBSETS {
            return Err(Error::input(format!(
                "a move on several heaps of an ordered list is written out for at most {SUBSETS}"
            )));
        }
        for set in (1..1usize << length).filter(|set| !symmetric || (set + 1).is_power_of_two()) {
            if let Some(case) = self.together(written, rule, set) {
                self.write(written, rule, case);
            }
        }
        Ok(())
    }

    /// One application of the rule, whose variables get the suffix. Their names stay known to the rewriter.
    fn applied(&mut self, written: &MoveRule, first: usize, suffix: &str) -> Case {
        let (own, mut case) = (&mut self.rewriter, Case::default());
        let (Some(pattern), Form::Tuple(heaps)) = (&written.pattern, &written.target.form) else { return case };
        for (name, place) in pattern.names.iter().zip(first..) {
            let heap = Expr::name(&own.heaps[place]);
            case.guards.extend(own.list.symmetric.then(|| heap.clone().compare(Compare::Gt, 0)));
            own.assign(name, heap);
        }
        pattern.index.iter().for_each(|index| own.assign(index, first.into()));
        case.loops = own.bindings(&written.loops, suffix, &mut case.guards);
        case.guards.extend(written.guard.iter().map(|guard| own.expr(guard)));
        let heap = |offset: usize| (first + offset, heaps.get(offset).map_or(0.into(), |heap| own.expr(heap)));
        case.heaps = (0..pattern.names.len()).map(heap).collect();
        case
    }

    /// The rule applied to a set of heaps at once, unless it never is.
    fn together(&mut self, written: &MoveRule, rule: &ListRule, set: usize) -> Option<Case> {
        let (mut all, mut changes, count) = (Case::default(), Vec::new(), set.count_ones());
        match (&rule.how, written.pattern.as_ref()?.how.as_ref()?) {
            (How::Between(Term::Const(low), Term::Const(high)), _) => {
                (low..=high).contains(&&count.into()).then_some(())?
            }
            (How::Between(..), how) => {
                let (low, high) =
                    if let Form::Interval(low, high) = &how.form { (&**low, &**high) } else { (how, how) };
                let (low, high) = (self.rewriter.expr(low), self.rewriter.expr(high));
                all.guards.push(low.compare(Compare::Le, count).compare(Compare::Le, high));
            }
            _ => {}
        }
        for place in 0..self.rewriter.heaps.len() {
            let case = self.applied(written, place, &format!("{}{}", self.rewriter.mark, place + 1));
            let new = case.heaps[0].1.clone();
            self.rewriter.forget();
            if set >> place & 1 == 1 {
                changes.push(new.compare(Compare::Ne, Expr::name(&self.rewriter.heaps[place])));
                all.heaps.extend(case.heaps);
                all.loops.extend(case.loops);
                all.guards.extend(case.guards);
            } else if rule.how == How::All {
                let body = Expr::all(case.guards.into_iter().chain([new.compare(Compare::Ge, 0)]));
                let some =
                    |body: Expr| Form::Quantified { exists: true, binders: case.loops.clone(), body: body.into() };
                all.guards.push(!if case.loops.is_empty() { body } else { some(body).into() });
            }
        }
        all.guards.push(changes.into_iter().reduce(|a, b| a.connect(Connective::Or, b))?);
        Some(all)
    }

    fn write(&mut self, written: &MoveRule, rule: &ListRule, case: Case) {
        let changes: &[(Name, Expr)] = written.pattern.as_ref().map_or(&[], |pattern| &pattern.changes);
        let mut target: Vec<Expr> = Vec::new();
        for coordinate in &self.game.coordinates {
            let change = changes.iter().find(|(name, _)| name.text == *coordinate);
            target.push(change.map_or(Expr::name(coordinate), |(_, value)| self.rewriter.expr(value)));
        }
        target.extend(self.rewriter.heaps.iter().map(|heap| Expr::name(heap)));
        case.heaps.into_iter().for_each(|(place, heap)| target[self.game.dimension() + place] = heap);
        let loops: String = case.loops.iter().map(|binding| format!(" for {binding}")).collect();
        let guard = if case.guards.is_empty() { String::new() } else { format!(" if {}", Expr::all(case.guards)) };
        self.lines.push(format!("move {}: ({}){loops}{guard}", rule.label, commas(target)));
    }
}
