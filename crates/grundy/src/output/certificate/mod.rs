//! Certificates: writing them, and the way to the separate checker that reads them.

mod write;

pub use grundy_checker::Settled;

use std::io::Read;
use std::path::Path;

use grundy_rules::{Budget, Error, Result, Span};

use crate::Game;

/// What the checker made of a certificate.
#[derive(Clone, Debug)]
pub enum Verification {
    /// All that it states is true.
    Accepted(Verified),
    /// It is damaged, or proves less than it states. The text says why.
    Rejected(String),
}

/// What an accepted certificate establishes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// The game, with the params and the play convention in force.
    pub game: Game,
    /// Each theorem: an automaton, in words, or a period, as a claim.
    pub theorems: Vec<String>,
    /// The claims that it proves or refutes.
    pub claims: Vec<Settled>,
}

/// Rechecks a certificate, with code that shares only the rule language with the prover. With `about`, it must be
/// about the rules of that game. The only errors are limits.
pub fn verify(certificate: &[u8], about: Option<&Game>, budget: &Budget) -> Result<Verification> {
    let found = match grundy_checker::verify(certificate, budget) {
        Err(Error::Input(diagnostic)) => return Ok(Verification::Rejected(diagnostic.message().to_owned())),
        other => other?,
    };
    let verified = Verified { game: Game::of(found.game), theorems: found.theorems, claims: found.claims };
    Ok(match about.and_then(|game| verified.difference(game, found.minds_convention).map(|what| (game.name(), what))) {
        Some((name, what)) => Verification::Rejected(format!("it is sound, but not about {name}: {what}")),
        None => Verification::Accepted(verified),
    })
}

/// [`verify`] on a file, of which no more is read than a certificate may have, or the memory limit allows.
pub fn verify_file(path: &Path, about: Option<&Game>, budget: &Budget) -> Result<Verification> {
    let cannot = |error| Error::input(format!("cannot read {}: {error}", path.display()));
    let (mut file, mut bytes) = (std::fs::File::open(path).map_err(cannot)?, Vec::new());
    (&mut file).take(256).read_to_end(&mut bytes).map_err(cannot)?;
    if grundy_checker::starts_as_one(&bytes) {
        if file.metadata().is_ok_and(|known| known.len() > grundy_checker::MOST_BYTES as u64) {
            let most = grundy_checker::MOST_BYTES >> 20;
            return Ok(Verification::Rejected(format!("a certificate has at most {most} MB")));
        }
        // The checker refuses either of these lengths.
        file.take((budget.memory() / 4).min(grundy_checker::MOST_BYTES as u64))
            .read_to_end(&mut bytes)
            .map_err(cannot)?;
    }
    verify(&bytes, about, budget)
}

/// The source without its comments and claims.
pub(crate) fn bare_rules(game: &grundy_rules::Game) -> String {
    let (mut lines, mut at) = (Vec::new(), 0);
    for line in game.source.text.split_inclusive('\n') {
        let code = line.split('#').next().unwrap_or_default().trim_end();
        let in_claim = game.claims.iter().any(|claim| claim.span.start < at + code.len() && at < claim.span.end);
        lines.extend(Some(code).filter(|code| !in_claim && !code.is_empty()));
        at += line.len();
    }
    lines.join("\n")
}

impl Verified {
    /// The rules as written, without comments and without the file's own claims, which nothing has checked.
    pub fn rules(&self) -> String {
        bare_rules(self.game.rules())
    }

    /// All that is claimed, on one line: the claims, or where there are none, the theorems.
    pub fn statement(&self) -> String {
        let stated = |claim: &Settled| match claim.counterexample {
            Some(_) => format!("it is false that {}", claim.formula),
            None => claim.formula.clone(),
        };
        let claims: Vec<String> = self.claims.iter().map(stated).collect();
        let range = self.game.given().map(|(params, given)| format!("for all {} with {given}: ", params.join(", ")));
        range.unwrap_or_default() + &if claims.is_empty() { &self.theorems } else { &claims }.join("; ")
    }

    /// Comments, labels, claims and the order of the rules make no difference.
    fn difference(&self, other: &Game, minds_convention: bool) -> Option<&'static str> {
        let own = self.game.rules();
        // A game stands for its family, unless it is a family itself.
        let family = own
            .family
            .as_ref()
            .filter(|_| other.given().is_none())
            .map(|own| other.rules().family(&own.params, &own.given));
        let Ok(family) = family.transpose() else { return Some("the params differ") };
        let other = family.as_ref().unwrap_or(other.rules());
        let moves = |game: &grundy_rules::Game| -> rustc_hash::FxHashSet<grundy_rules::Rule> {
            let bare = |rule: &grundy_rules::Rule| grundy_rules::Rule {
                label: String::new(),
                span: Span::default(),
                ..rule.clone()
            };
            game.rules.iter().map(bare).collect()
        };
        let reads_otherwise = |claim: &Settled| {
            let read =
                |game: &grundy_rules::Game| game.parse_claim("", "", &claim.formula).ok().map(|claim| claim.formula);
            read(other).is_some_and(|meaning| Some(meaning) != read(own))
        };
        let differences = [
            (
                own.coordinates != other.coordinates || own.free_params() != other.free_params(),
                "the coordinates differ",
            ),
            (minds_convention && own.misere != other.misere, "the play convention differs"),
            (own.endings != other.endings, "the draws, goals or players differ"),
            (own.domain != other.domain, "the positions differ"),
            (own.end != other.end || moves(own) != moves(other), "the moves differ"),
            (self.claims.iter().any(reads_otherwise), "a param or `def` in a claim differs"),
        ];
        differences.into_iter().find(|(differs, _)| *differs).map(|(_, what)| what)
    }
}
