//! Statements to a [`Game`]: params are evaluated, rules typed, and `symmetric` expanded and tried.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use crate::ast::{Expr, File, Form, MoveRule, Name, Positions};
use crate::ir::{Cond, Node, Slot, Term};
use crate::lower::{Context, Lowerer, Moves, distinct, summands};
use crate::params::{self, loading_budget};
use crate::scope::{Constant, Scope};
use crate::{
    Argument, Cause, Claim, Endings, Error, Family, Game, Int, List, Query, Result, Rule, Settings, Source, Span,
    Spread, TURN, arith, ending, foreign, limits, parser, show_position, statements,
};

impl Game {
    /// Reads a game. `name` is shown in errors, and its stem is the game's default name.
    pub fn load(name: &str, text: &str, settings: &Settings) -> Result<Game> {
        if text.len() > 2 * limits::FILE_BYTES {
            return Err(Error::input(format!(
                "the rules are longer than the limit of {} MB",
                limits::FILE_BYTES >> 20
            )));
        }
        Game::read(name, text, settings, &[], "").map_err(foreign::blame_comment)
    }

    /// The family of these rules in which the params range over the naturals that meet the condition.
    pub fn family(&self, params: &[String], given: &str) -> Result<Game> {
        if let Some((_, twice)) = params.iter().enumerate().find(|(place, name)| params[..*place].contains(name)) {
            return Err(Error::input(format!("the param `{twice}` is named twice")));
        }
        if let Some(what) = self.irregularity() {
            return Err(
                Error::input(format!("params cannot range in a game with {what}")).help("give each param one value")
            );
        }
        if params.is_empty() || params.len() + self.scope.coordinates.len() > limits::COORDINATES {
            return Err(Error::input(format!(
                "a family has at least one param, and at most {} params and coordinates",
                limits::COORDINATES
            )));
        }
        Ok(Game {
            name: self.name.clone(),
            ..Game::read(&self.source.name, &self.source.text, &self.settings, params, given)?
        })
    }

    /// The game of this family whose params have these values.
    pub fn member(&self, values: &[Int]) -> Result<Game> {
        let mut settings = self.settings.clone();
        settings.set.extend(self.coordinates[..self.scope.free].iter().cloned().zip(values.iter().map(Int::to_string)));
        Game::read(&self.source.name, &self.source.text, &settings, &[], "")
    }

    fn read(name: &str, text: &str, settings: &Settings, free: &[String], given: &str) -> Result<Game> {
        let source = Source::new(name, text);
        let mut file = statements::parse(&source)?;
        let Some(mut positions) = file.positions.take() else {
            return Err(Error::input(format!("{name} has no `position` statement"))
                .help("name the coordinates, as in `position a, b`"));
        };
        admit_endings(&file, &mut positions, &source)?;
        let declared = file.params.iter().map(|(name, _)| name).chain(file.defs.iter().map(|(name, _)| name));
        let declared = declared.chain(file.players.iter().flatten());
        distinct(
            positions.coordinates.iter().chain(positions.list.iter().map(|(name, _)| name)).chain(declared),
            &source,
        )?;

        let misere = settings.misere || file.misere == Some(true);
        let players = file.players.clone().map(|names| names.map(|name| name.text));
        let goals = file.goals.iter().map(|(ending, _)| (*ending, Cond::Const(true))).collect();
        let mut endings = Endings { loopy: file.loopy, goals, players: players.clone() };
        let lacks_grundy = !endings.is_plain() || misere && file.moves.iter().any(splits);
        let mut scope = Scope {
            source: source.clone(),
            params: Default::default(),
            defs: file.defs.drain(..).map(|def| (def.0.text.clone(), def)).collect(),
            nodes: Some(0.into()),
            coordinates: positions.coordinates.iter().map(|name| name.text.clone()).collect(),
            free: free.len(),
            list: positions.list.as_ref().map(|(name, symmetric)| (name.text.clone(), *symmetric)),
            players,
            no_grundy: lacks_grundy.then(|| ending::no_grundy(&endings)),
        };
        params::bind(&mut scope, &file.params, settings, free)?;
        check_defs(&scope)?;
        let family = (!free.is_empty()).then(|| params::family(&scope, free, given)).transpose()?;

        let condition = |expr: &Expr| Lowerer::new(&scope, &source, Context::Rule).truth(expr);
        let symmetric = symmetric_groups(&positions, &scope)?;
        let stem = std::path::Path::new(name).file_stem().map(|stem| stem.to_string_lossy().into_owned());
        let given = family.iter().map(|own| own.condition.clone());
        let given = given.chain(endings.domain(free.len() + scope.coordinates.len()));
        let domain = Cond::all(given.chain(positions.domain.as_ref().map(condition).transpose()?));
        for ((_, cond), (_, expr)) in endings.goals.iter_mut().zip(&file.goals) {
            *cond = condition(expr)?;
        }
        let ends = file.ends.iter().map(condition).collect::<Result<Vec<_>>>()?;
        let end = Cond::any(endings.goals.iter().map(|(_, cond)| cond.clone()).chain(ends));
        let rules = if scope.list.is_some() { Vec::new() } else { rules(&file.moves, &symmetric, &scope)? };
        let mut game = Game {
            name: file.name.clone().or(stem).unwrap_or_default(),
            settings: settings.clone(),
            coordinates: [free, &scope.coordinates].concat(),
            misere,
            endings,
            list: list(&file.moves, &scope)?,
            claims: claims(
                &file,
                &scope,
                Moves { domain: &domain, end: &end, rules: &rules },
                settings,
                family.as_ref(),
            )?,
            domain,
            end,
            rules,
            start: start(&file, &scope)?.filter(|_| family.is_none()),
            family,
            symmetric,
            source,
            scope: Arc::new(Scope { nodes: None, ..scope }),
        };
        game.forget_broken_symmetry();
        game.try_symmetry(&positions, &file.ends)?;
        game.encode_goals();
        Ok(game)
    }

    /// Reads a claim about this game. `origin` is shown in errors.
    pub fn parse_claim(&self, label: &str, origin: &str, text: &str) -> Result<Claim> {
        let source = Source::new(origin, text);
        claim(
            label.to_owned(),
            &parser::expression(&source)?,
            &source,
            (&self.scope, self.true_moves().as_moves()),
            self.family.as_ref(),
        )
    }

    fn true_moves(&self) -> Cow<'_, Game> {
        if self.has_goal_rule() { Cow::Owned(self.bare()) } else { Cow::Borrowed(self) }
    }

    fn as_moves(&self) -> Moves<'_> {
        Moves { domain: &self.domain, end: &self.end, rules: &self.rules }
    }

    /// Reads a formula, and optionally a term, whose free variables are `variables`, or else the coordinates.
    pub fn parse_query(&self, formula: &str, variables: &[String], term: Option<&str>) -> Result<Query> {
        self.parse_query_as(formula, variables, term, Argument::Sum)
    }

    /// Likewise, where errors are to name the term as this argument.
    pub fn parse_query_as(
        &self,
        formula: &str,
        variables: &[String],
        term: Option<&str>,
        role: Argument,
    ) -> Result<Query> {
        let names = if variables.is_empty() { &self.coordinates } else { variables };
        if self.list.is_some() && !variables.is_empty() {
            return Err(Error::input(
                "a question about a game with a list runs over its positions, and takes no variables",
            ));
        }
        let listed = Source::of_argument(Argument::Variables, &names.join(", "));
        let mut list = parser::Parser::new(&listed, Span { start: 0, end: listed.text.len() })?;
        let names = if names.is_empty() { Vec::new() } else { list.names()? };
        list.finish()?;
        distinct(&names, &listed)?;
        let positional = self.coordinates.iter().all(|coordinate| names.iter().any(|name| name.text == *coordinate));
        if self.family.is_some() && !positional {
            return Err(Error::input(
                "the variables of a question about a family must include its params and coordinates",
            ));
        }
        let (mut variables, played) = (Vec::new(), self.true_moves());
        let formula = Source::of_argument(Argument::Formula, formula);
        let term = term.map(|term| Source::of_argument(role, term));
        let mut lowerer = |source| {
            let mut lowerer = Lowerer::new(&self.scope, source, Context::Claim);
            (lowerer.sees_coordinates, lowerer.moves) = (positional, Some(played.as_moves()));
            let slot = |name: &Name| {
                let coordinate = self.coordinates.iter().position(|c| positional && *c == name.text);
                (name.text.clone(), coordinate.unwrap_or_else(|| lowerer.declare(&name.text)))
            };
            variables = names.iter().map(slot).collect();
            lowerer
        };
        let formula = lowerer(&formula).truth(&parser::expression(&formula)?)?;
        refuse_huge_constant(&formula)?;
        let term = term.as_ref().map(|term| lowerer(term).number(&parser::expression(term)?)).transpose()?;
        Ok(Query { variables, positional, formula, term })
    }

    /// Reads a number-valued expression over the coordinates, such as a ranking. It cannot ask about the game.
    pub fn parse_term(&self, origin: &str, text: &str) -> Result<Term> {
        let source = Source::new(origin, text);
        Lowerer::new(&self.scope, &source, Context::Rule).number(&parser::expression(&source)?)
    }

    /// Reads a condition on the coordinates, such as a region. It cannot ask about the game.
    pub fn parse_condition(&self, origin: &str, text: &str) -> Result<Cond> {
        let source = Source::new(origin, text);
        Lowerer::new(&self.scope, &source, Context::Rule).truth(&parser::expression(&source)?)
    }

    /// The params in force, each with its value as the language writes it. Those that range have none.
    pub fn params(&self) -> Vec<(String, String)> {
        let show = |value: &Constant| match value {
            Constant::Number(number) => Some(number.to_string()),
            Constant::Term(_) | Constant::Terms(_) => None,
            Constant::Set(tuples) => {
                let member =
                    |tuple: &Vec<Int>| if let [one] = &tuple[..] { one.to_string() } else { show_position(tuple) };
                Some(format!("{{{}}}", tuples.iter().map(member).collect::<Vec<_>>().join(", ")))
            }
        };
        self.scope.params.iter().filter_map(|(name, value)| Some((name.clone(), show(value)?))).collect()
    }

    /// Whether a coordinate, param or `def` has this name.
    pub fn declares(&self, name: &str) -> bool {
        self.coordinates.iter().any(|declared| declared == name)
            || self.list.as_ref().is_some_and(|list| list.name == name)
            || self.scope.params.contains_key(name)
            || self.scope.defs.contains_key(name)
            || self.scope.players.iter().flatten().any(|player| player == name)
    }

    /// Transpositions that generate the declared symmetry.
    pub fn swaps(&self) -> Vec<(Slot, Slot)> {
        swaps(&self.symmetric)
    }

    /// The error for a `where` or `end if` that tells `tuple` from its mirror image.
    pub fn asymmetry(&self, clause: &str, tuple: &[Int], (i, j): (Slot, Slot)) -> Error {
        let mut mirror = tuple.to_vec();
        mirror.swap(i, j);
        let (one, other) = (show_position(tuple), show_position(&mirror));
        Error::input(format!("the game is declared `symmetric`, but `{clause}` tells {one} from {other}"))
            .help("make the condition symmetric, or drop `symmetric` and write each move out")
    }

    fn try_symmetry(&self, positions: &Positions, ends: &[Expr]) -> Result<()> {
        if self.symmetric.is_empty() || positions.domain.is_none() && ends.is_empty() {
            return Ok(());
        }
        let (budget, dimension) = (loading_budget(), self.dimension() as u32);
        let side = (2..).take_while(|side: &u64| side.pow(dimension) <= 4096).last().unwrap_or(2);
        let standing = |tuple: &[Int]| {
            budget.check()?;
            let position = self.is_position(tuple, &budget)?;
            Result::<_>::Ok((position, position && self.is_end(tuple, &budget)?))
        };
        for index in 0..side.pow(dimension) {
            let tuple: Vec<Int> = (0..dimension).rev().map(|place| (index / side.pow(place) % side).into()).collect();
            for (i, j) in self.swaps().into_iter().filter(|&(i, j)| tuple[i] < tuple[j]) {
                let mut mirror = tuple.clone();
                mirror.swap(i, j);
                let (clause, expr) = match (standing(&tuple), standing(&mirror)) {
                    (Err(Error::Limit(_)), _) | (_, Err(Error::Limit(_))) => return Ok(()),
                    (Err(error), _) | (_, Err(error)) => return Err(error),
                    (Ok(a), Ok(b)) if a == b => continue,
                    (Ok(a), Ok(b)) if a.0 != b.0 => ("where", positions.domain.as_ref()),
                    _ => ("end if", ends.first()),
                };
                let span = expr.map_or(Span::default(), |expr| expr.span);
                return Err(self.asymmetry(clause, &tuple, (i, j)).at(&self.source, span));
            }
        }
        Ok(())
    }
}

/// Refuses moves that split where play ends differently, and gives a game with `players` its last coordinate.
fn admit_endings(file: &File, positions: &mut Positions, source: &Arc<Source>) -> Result<()> {
    let is_plain = !file.loopy && file.goals.is_empty() && file.players.is_none();
    if let Some(rule) = file.moves.iter().find(|rule| !is_plain && rule.pattern.is_none() && splits(rule)) {
        return Err(Error::input("a game with draws, goals or roles is not played in sums, so a move cannot split it")
            .at(source, rule.span)
            .help("keep the heaps in one position, as in `position heaps... symmetric`"));
    }
    if let Some([first, _]) = &file.players {
        let taken = positions.coordinates.iter().find(|name| name.text == TURN);
        if let Some(name) = taken.or(positions.coordinates.get(limits::COORDINATES - 1)) {
            let message = format!("`players` adds the coordinate `{TURN}`, for which this leaves no room");
            return Err(Error::input(message).at(source, name.span));
        }
        positions.coordinates.push(Name { text: TURN.to_owned(), span: first.span });
    }
    Ok(())
}

/// Finds the mistakes in `def`s that nothing uses.
fn check_defs(scope: &Scope) -> Result<()> {
    for (_, def) in scope.defs.values() {
        distinct(&def.arguments, &scope.source)?;
        let mut lowerer = Lowerer::new(scope, &scope.source, Context::Def);
        lowerer.sees_coordinates = false;
        for argument in &def.arguments {
            lowerer.declare(&argument.text);
        }
        lowerer.typed(&def.body)?;
    }
    Ok(())
}

fn symmetric_groups(positions: &Positions, scope: &Scope) -> Result<Vec<Vec<Slot>>> {
    distinct(positions.symmetric.iter().flatten(), &scope.source)?;
    let slot = |name: &Name| {
        let found =
            scope.coordinates.iter().position(|coordinate| *coordinate == name.text).map(|place| scope.free + place);
        found.ok_or_else(|| Error::input(format!("`{}` is not a coordinate", name.text)).at(&scope.source, name.span))
    };
    let mut groups =
        positions.symmetric.iter().map(|group| group.iter().map(slot).collect()).collect::<Result<Vec<Vec<_>>>>()?;
    groups.retain(|group| group.len() > 1);
    groups.iter_mut().for_each(|group| group.sort_unstable());
    Ok(groups)
}

fn swaps(groups: &[Vec<Slot>]) -> Vec<(Slot, Slot)> {
    groups.iter().flat_map(|group| group.windows(2).map(|pair| (pair[0], pair[1]))).collect()
}

fn rules(written: &[MoveRule], symmetric: &[Vec<Slot>], scope: &Scope) -> Result<Vec<Rule>> {
    let mut rules: Vec<Rule> = Vec::new();
    for (index, written) in written.iter().enumerate() {
        let mut lowerer = Lowerer::new(scope, &scope.source, Context::Rule);
        let (first, nodes) = (lowerer.rule(written, index)?, lowerer.nodes);
        let (mut seen, mut next) = (HashSet::from([first.clone()]), rules.len());
        rules.push(first);
        // The orbit of the rule under the transpositions.
        while next < rules.len() {
            scope.spend(nodes * swaps(symmetric).len() / 4).map_err(|error| error.at(&scope.source, written.span))?;
            let images: Vec<Rule> = swaps(symmetric).into_iter().map(|swap| rules[next].swapped(swap)).collect();
            rules.extend(images.into_iter().filter(|image| seen.insert(image.clone())));
            next += 1;
            if rules.len() > limits::RULES {
                let message =
                    format!("the game has more than {} move rules, counting their mirror images", limits::RULES);
                return Err(Error::input(message).at(&scope.source, written.span));
            }
        }
    }
    Ok(rules)
}

impl Rule {
    /// The rule with two coordinates exchanged, both where it reads them and where it writes them.
    #[must_use]
    pub fn swapped(&self, (i, j): (Slot, Slot)) -> Rule {
        let swap = |slot| [(i, j), (j, i)].into_iter().find(|(from, _)| *from == slot).map(|(_, to)| Term::Var(to));
        let part = |part: &Vec<Term>| {
            let mut part: Vec<Term> = part.iter().map(|term| term.substitute(&swap)).collect();
            part.swap(i, j);
            part
        };
        let spread = |own: &Spread| Spread {
            loops: own.loops.iter().map(|binder| binder.substitute(&swap)).collect(),
            guard: own.guard.substitute(&swap),
            parts: own.parts.iter().map(part).collect(),
        };
        Rule {
            label: self.label.clone(),
            span: self.span,
            loops: self.loops.iter().map(|binder| binder.substitute(&swap)).collect(),
            guard: self.guard.substitute(&swap),
            parts: self.parts.iter().map(part).collect(),
            spreads: self.spreads.iter().map(spread).collect(),
        }
    }
}

fn splits(rule: &MoveRule) -> bool {
    summands(&rule.target).len() > 1 || matches!(rule.target.form, Form::Comprehension(_))
}

fn list(written: &[MoveRule], scope: &Scope) -> Result<Option<List>> {
    let Some((name, symmetric)) = scope.list.clone() else { return Ok(None) };
    let rule = |(index, written)| Lowerer::new(scope, &scope.source, Context::Rule).list_rule(written, index);
    Ok(Some(List { name, symmetric, rules: written.iter().enumerate().map(rule).collect::<Result<_>>()? }))
}

fn start(file: &File, scope: &Scope) -> Result<Option<(usize, Vec<Term>)>> {
    let Some(start) = &file.start else { return Ok(None) };
    distinct(&start.arguments, &scope.source)?;
    let mut lowerer = Lowerer::new(scope, &scope.source, Context::Rule);
    lowerer.sees_coordinates = false;
    for argument in &start.arguments {
        lowerer.declare(&argument.text);
    }
    if scope.list.is_some() {
        return Err(
            lowerer.error("a game with a list has no `start`: any count of numbers is a position", start.body.span)
        );
    } else if !(1..scope.coordinates.len()).contains(&start.arguments.len()) {
        return Err(
            lowerer.error("`start` takes at least one number, and fewer than there are coordinates", start.body.span)
        );
    }
    Ok(Some((start.arguments.len(), lowerer.position(&start.body)?)))
}

fn claims(
    file: &File,
    scope: &Scope,
    moves: Moves,
    settings: &Settings,
    family: Option<&Family>,
) -> Result<Vec<Claim>> {
    let (mut claims, mut labels) = (Vec::new(), HashSet::new());
    for (index, (label, expr)) in file.claims.iter().enumerate() {
        let (text, span) =
            label.as_ref().map_or(((index + 1).to_string(), expr.span), |label| (label.text.clone(), label.span));
        if !labels.insert(text.clone()) {
            return Err(Error::input(format!("two claims are called `{text}`")).at(&scope.source, span));
        }
        match claim(text, expr, &scope.source, (scope, moves), family) {
            // Misère play withdraws `G` from a game that splits; the file's claims about `G` then do not apply.
            Err(Error::Input(fault))
                if settings.misere && file.misere != Some(true) && fault.cause() == Cause::NoGrundy => {}
            other => claims.push(other?),
        }
    }
    Ok(claims)
}

fn claim(
    label: String,
    expr: &Expr,
    source: &Arc<Source>,
    (scope, moves): (&Scope, Moves),
    family: Option<&Family>,
) -> Result<Claim> {
    let mut lowerer = Lowerer::new(scope, source, Context::Claim);
    lowerer.moves = Some(moves);
    let formula = lowerer.truth(expr)?;
    refuse_huge_constant(&formula).map_err(|error| error.at(source, expr.span))?;
    let formula = match family.filter(|_| !lowerer.positional) {
        Some(family) => params::for_all(family, formula, lowerer.slots),
        None => formula,
    };
    let lines = expr.span.of(source).lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let text = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    Ok(Claim { label, text, source: source.clone(), span: expr.span, positional: lowerer.positional, formula })
}

/// A constant that is too large is left unfolded, and would pass for something that merely cannot be decided.
fn refuse_huge_constant(formula: &Cond) -> Result<()> {
    let value = |node| match node {
        Node::Term(Term::Unary(op, a)) => Some(op.apply(a.constant()?)),
        Node::Term(Term::Binary(op, a, b)) => Some(op.apply(a.constant()?, b.constant()?)),
        _ => None,
    };
    match Node::Cond(formula).walk().filter_map(value).any(|value| value == Err(arith::too_large())) {
        true => Err(arith::too_large()),
        false => Ok(()),
    }
}
