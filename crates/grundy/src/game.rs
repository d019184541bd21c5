//! Games, and the ways to name one.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use grundy_automata::Numeration;
use grundy_rules::{Budget, Cause, Error, Position, Remedy, Result, Settings, code, decode, limits, nearest, pddl};

use crate::catalogue;

/// An impartial game on tuples or lists of natural numbers. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Game {
    rules: Arc<grundy_rules::Game>,
    reading: Option<String>,
    builtin: Option<catalogue::Builtin>,
    pub(crate) numeration: Option<Numeration>,
}

/// A statement about a game, for a [`Checker`](crate::Checker) to decide.
#[derive(Clone, Debug)]
pub struct Claim(pub(crate) grundy_rules::Claim, Arc<grundy_rules::Game>);

/// Whether two sets of rules are one game: the same text, params and play convention.
fn same_game(a: &grundy_rules::Game, b: &grundy_rules::Game) -> bool {
    std::ptr::eq(a, b)
        || a.source.text == b.source.text && a.misere == b.misere && a.params() == b.params() && a.family == b.family
}

/// Fails unless `what` was found for this very game.
pub(crate) fn require_game(what: &str, own: &grundy_rules::Game, game: &grundy_rules::Game) -> Result<()> {
    let error = || Error::input(format!("the {what} is about another game, {}", own.name));
    let help = || format!("the rules, params or play convention of {} differ", game.name);
    if same_game(own, game) { Ok(()) } else { Err(error().help(help())) }
}

impl Claim {
    /// The typed claim, if it was read for this game. Its slots and params mean nothing in another.
    pub(crate) fn of(&self, game: &grundy_rules::Game) -> Result<&grundy_rules::Claim> {
        require_game(&format!("claim `{}`", self.label()), &self.1, game).map(|()| &self.0)
    }

    /// The label, or the claim's number.
    pub fn label(&self) -> &str {
        &self.0.label
    }

    /// The formula as written, on one line.
    pub fn text(&self) -> &str {
        &self.0.text
    }
}

impl Game {
    /// Reads rules. `name` is shown in errors, and its stem is the game's name unless the rules give one.
    pub fn parse(name: &str, rules: &str, settings: &Settings) -> Result<Game> {
        grundy_rules::Game::load(name, rules, settings).map(Game::of)
    }

    /// Opens a `.game` or `.pddl` file, a built-in game such as `wythoff`, or a code such as `0.77` or `subtract:1,3,4`.
    pub fn open(spec: &str, settings: &Settings) -> Result<Game> {
        if let Some(builtin) = catalogue::builtins().find(|builtin| builtin.name == spec) {
            return Ok(Game { builtin: Some(builtin), ..Game::parse(spec, builtin.rules, settings)? });
        }
        let path = Path::new(spec);
        if !path.exists() {
            if let Some(code) = code::to_rules(spec).transpose()? {
                return Game::of_code(spec, code, settings);
            }
            if path.extension().is_none() && !spec.contains(std::path::is_separator) {
                return Err(unknown_name(spec));
            }
        }
        Game::parse(spec, &read_rules(spec)?, settings)
    }

    pub(crate) fn of_code(spec: &str, code: code::Code, settings: &Settings) -> Result<Game> {
        let mut rules = grundy_rules::Game::load(spec, &code.rules, settings)?;
        spec.clone_into(&mut rules.name);
        Ok(Game { reading: Some(code.reading), ..Game::of(rules) })
    }

    pub(crate) fn of(rules: grundy_rules::Game) -> Game {
        Game { rules: Arc::new(rules), reading: None, builtin: None, numeration: None }
    }

    /// Other rules, whose theorems are sought as this game's are.
    pub(crate) fn with_rules(&self, rules: grundy_rules::Game) -> Game {
        Game { numeration: self.numeration.clone(), ..Game::of(rules) }
    }

    /// A handle on the rules, for what must stay bound to them.
    pub(crate) fn shared(&self) -> Arc<grundy_rules::Game> {
        self.rules.clone()
    }

    /// The same game, whose theorems are sought only in this numeration, such as `base 3`, whatever question calls for
    /// them. With `None`, the numeration is found from the rules and the tables.
    pub fn with_numeration(self, name: Option<&str>) -> Result<Game> {
        Ok(Game { numeration: name.map(str::parse).transpose().map_err(Error::input)?, ..self })
    }

    /// The game's name.
    pub fn name(&self) -> &str {
        &self.rules.name
    }

    /// The rules, in the rule language.
    pub fn source(&self) -> &str {
        &self.rules.source.text
    }

    /// The names of the coordinates. A list, if there is one, follows them.
    pub fn coordinates(&self) -> &[String] {
        &self.rules.coordinates
    }

    /// Whether the player who cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.rules.misere
    }

    /// The params in force, each with its value.
    pub fn params(&self) -> Vec<(String, String)> {
        self.rules.params()
    }

    /// For a game given by a code: how the code was read.
    pub fn reading(&self) -> Option<&str> {
        self.reading.as_deref()
    }

    /// The claims in the rules.
    pub fn claims(&self) -> Vec<Claim> {
        self.rules.claims.iter().map(|claim| Claim(claim.clone(), self.shared())).collect()
    }

    /// For a built-in game: false claims to show in a report. It is for this project's own front ends.
    #[doc(hidden)]
    pub fn errata(&self) -> Vec<Claim> {
        let all = self.builtin.iter().flat_map(catalogue::Builtin::errata);
        all.filter_map(|(label, formula)| self.claim(label, formula).ok()).collect()
    }

    /// Reads a claim about this game.
    pub fn claim(&self, label: &str, formula: &str) -> Result<Claim> {
        self.rules.parse_claim(label, "claim", formula).map(|claim| Claim(claim, self.shared()))
    }

    /// The claims of the rules that are labelled as in `only`, and then the `formulas`, numbered from 1. If both lists are
    /// empty, all the claims of the rules, of which there must be one.
    pub fn pick_claims(&self, only: &[String], formulas: &[String]) -> Result<Vec<Claim>> {
        let own = self.claims();
        let picked = |label: &String| {
            own.iter().find(|claim| claim.label() == label).cloned().ok_or_else(|| {
                let labels = own.iter().map(Claim::label).collect::<Vec<_>>().join(", ");
                let error = Error::input(format!("{} has no claim `{label}`", self.name()));
                if own.is_empty() { error } else { error.help(format!("its claims are: {labels}")) }
            })
        };
        let given =
            formulas.iter().zip(1..).map(|(formula, number): (_, u32)| self.claim(&number.to_string(), formula));
        let claims = only.iter().map(picked).chain(given).collect::<Result<Vec<_>>>()?;
        match (claims.is_empty(), own.is_empty()) {
            (false, _) => Ok(claims),
            (true, false) => Ok(own),
            (true, true) => Err(Error::input(format!("{} has no claims, so nothing was checked", self.name()))
                .because(Cause::NoClaims)
                .advise(Remedy::Claim)
                .advise(Remedy::Prove)),
        }
    }

    /// Reads a position, or a sum of them, as people type it: `4,6`, `(1,2)+(3,5)`, `10^100`.
    pub fn position(&self, text: &str, budget: &Budget) -> Result<Vec<Position>> {
        self.rules.parse_position(text, budget)
    }

    /// The typed rules. They are for this project's own front ends, and may change in any release.
    #[doc(hidden)]
    pub fn rules(&self) -> &grundy_rules::Game {
        &self.rules
    }
}

/// The rules in a file; those of a `.pddl` file are converted.
pub(crate) fn read_rules(spec: &str) -> Result<String> {
    let path = Path::new(spec);
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::input(format!("cannot read {spec}: {error}")))?;
    let mut text = decode(&bytes).map_err(|error| error.context(&format!("({spec})")))?;
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pddl")) {
        text = pddl::to_rules(spec, &text)?;
    }
    Ok(text)
}

fn unknown_name(spec: &str) -> Error {
    let error = Error::input(format!("`{spec}` is neither a file, a built-in game nor a code"));
    let file = format!("{spec}.game");
    match nearest(spec, catalogue::builtins().map(|builtin| builtin.name)) {
        _ if Path::new(&file).is_file() => error.help(format!("did you mean `{file}`?")),
        Some(near) => error.help(format!("did you mean `{near}`?")).advise(Remedy::Builtins),
        None => error.advise(Remedy::Builtins),
    }
}
