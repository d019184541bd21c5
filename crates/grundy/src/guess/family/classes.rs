//! Which games of a family share a formula: all, those of a residue class, or all but the smallest.

use grundy_rules::ast::Expr;
use grundy_rules::ir::Compare;
use grundy_rules::{Budget, Game};

use super::{learn, segments, template};
use crate::formula::{ClosedForm, cases, coordinates};
use crate::guess::examples::Examples;
use crate::guess::guesser::Guesser;
use crate::table::Member;
use crate::tuning;

/// The body of a formula, and the condition on the params under which it fits the tables.
pub struct Piece {
    pub guard: Expr,
    pub body: Expr,
}

struct Family<'a> {
    game: &'a Game,
    names: Vec<Expr>,
    level: Option<u64>,
    budget: &'a Budget,
}

/// The pieces that fit the most games, and whether those are all. No two guards hold together.
pub fn pieces(game: &Game, members: &[Member], level: Option<u64>, budget: &Budget) -> (Vec<Piece>, bool) {
    let (family, mut best) = (Family { game, names: coordinates(game), level, budget }, (Vec::new(), 0));
    for modulus in (1..=tuning::PARAM_MODULI[1]).take_while(|_| budget.check().is_ok()) {
        let (mut found, mut covered) = (Vec::new(), 0);
        for residue in 0..modulus {
            let class: Vec<&Member> = members.iter().filter(|member| member.params[0] % modulus == residue).collect();
            // A class of a few games would fit any formula, and one of all has been tried.
            let is_useful = modulus == 1 || class.len() >= 4 && class.len() < members.len();
            let Some((piece, count)) =
                is_useful.then(|| family.piece(&class, modulus <= tuning::PARAM_MODULI[0])).flatten()
            else {
                continue;
            };
            let own =
                if modulus == 1 { Expr::truth(true) } else { (family.names[0].clone() % modulus).equals(residue) };
            found.push(Piece { guard: Expr::all([own, piece.guard]), ..piece });
            covered += count;
        }
        if covered == members.len() {
            return (found, true);
        }
        best = if covered > best.1 { (found, covered) } else { best };
    }
    (best.0, false)
}

impl Family<'_> {
    fn fits(&self, body: &Expr, member: &Member) -> bool {
        let trial = learn::examples(&[member], 2000, 3, self.budget);
        let form = ClosedForm::new(self.game, self.level, body.clone());
        form.is_some_and(|form| Examples::default().add_mistakes(&trial, &form, self.budget) == Some(false))
    }

    /// The formula of one game alone.
    fn own(&self, member: &Member) -> Option<Expr> {
        Guesser::new(&member.game, self.level).thorough().formulas(&member.sample, self.budget).first()?.form.body()
    }

    /// The shortest formula that fits the class, or else all of it from some game on; and how many games that is.
    fn piece(&self, class: &[&Member], is_thorough: bool) -> Option<(Piece, usize)> {
        let (params, few) = (&self.names[..self.game.free_params()], &class[..class.len().min(tuning::LEARNT_MEMBERS)]);
        let larger = &class[class.len() / 4..][..few.len().min(class.len() - class.len() / 4)];
        let own = |member: &&Member| Some((member.params.clone(), self.own(member)?));
        let guessers: [&dyn Fn() -> Option<Expr>; 5] = [
            &|| learn::formula(self.game, few, self.level, self.budget),
            &|| {
                template::generalise(
                    params,
                    &larger.iter().take(4 + 4 * params.len()).filter_map(own).collect::<Vec<_>>(),
                )
                .map(|(body, _)| body)
            },
            &|| learn::formula(self.game, larger, self.level, self.budget),
            // Only in a small finite family can every game be an exception.
            &|| self.own(class.last().filter(|_| class.len() <= tuning::EXCEPTIONAL_MEMBERS)?),
            &|| segments::formula(&self.names, class, self.level, self.budget),
        ];
        let mut best: Option<(Piece, usize)> = None;
        for guesser in guessers.into_iter().skip(if is_thorough { 0 } else { 4 }).filter(|_| !class.is_empty()) {
            let worth = |(piece, count): &(Piece, usize)| (*count, std::cmp::Reverse(piece.body.size()));
            best = guesser().and_then(|body| self.patched(body, class)).into_iter().chain(best).max_by_key(worth);
            if best
                .as_ref()
                .is_some_and(|(piece, count)| *count == class.len() && piece.body.size() <= 2 * tuning::SHORT_FORMULA)
            {
                break;
            }
        }
        best
    }

    /// Puts the games that the formula does not fit before it, each with its own; or else leaves them out.
    fn patched(&self, body: Expr, class: &[&Member]) -> Option<(Piece, usize)> {
        let odd: Vec<&&Member> =
            class.iter().filter(|member| !self.fits(&body, member)).take(class.len() / 2 + 4).collect();
        let case = |member: &&&Member| {
            let guard =
                Expr::all(self.names.iter().zip(&member.params).map(|(name, &value)| name.clone().equals(value)));
            Some((guard, self.own(member).filter(|own| self.fits(own, member))?))
        };
        let is_few = odd.len() <= tuning::EXCEPTIONAL_MEMBERS
            && (2 * odd.len() < class.len() || class.len() <= tuning::EXCEPTIONAL_MEMBERS);
        if let Some(mut all) = is_few.then(|| odd.iter().map(case).collect::<Option<Vec<_>>>()).flatten() {
            all.push((Expr::truth(true), body));
            return Some((Piece { guard: Expr::truth(true), body: cases(all)? }, class.len()));
        }
        let last = odd.iter().map(|member| member.params[0]).max()?;
        let count = class.iter().filter(|member| member.params[0] > last).count();
        (2 * count > class.len())
            .then(|| (Piece { guard: self.names[0].clone().compare(Compare::Gt, last), body }, count))
    }
}
