//! A game, and the commands on it.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Mutex;

use grundy::{
    Budget, Error, Export, Goal, Int, Kind, Method, PeriodOptions, Position, ProveOptions, Query, Settings,
    SolveOptions, Solver, Verdict,
};
use grundy_views::paper::{PaperOptions, paper};
use grundy_views::plot::{Lens, PlotOptions, Show, plot_through};
use grundy_views::report::{ReportOptions, report};
use grundy_views::{json, period, quotient, solution, text, verification};
use num_bigint::BigInt;
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::array::Array;
use crate::call::{Limits, call};

/// How much of an infinite list is given when no limit is.
const GLIMPSE: u64 = 100;

/// Roughly what a number in a list costs by the time Python holds it, beside its digits.
const NUMBER_BYTES: u128 = 160;

/// PNG, SVG, PDF and, if TeX can hold it, TikZ.
type Pictures = (Vec<u8>, String, Vec<u8>, Option<String>);

#[pyclass(frozen, module = "grundy._native")]
pub struct Game(grundy::Game, Mutex<Option<Solver<'static>>>);

/// A position as it is typed, or its numbers.
#[derive(FromPyObject)]
pub enum Typed {
    Text(String),
    Numbers(Vec<BigInt>),
}

impl Typed {
    fn parts(&self, game: &grundy::Game, budget: &Budget) -> grundy::Result<Vec<Position>> {
        match self {
            Typed::Text(text) => game.position(text, budget),
            Typed::Numbers(numbers) => game.rules().parts(&integers(numbers), budget),
        }
    }
}

/// A formula, its variables, their bounds, and the number of heaps of a list.
#[derive(FromPyObject)]
struct Question(String, Vec<String>, Vec<BigInt>, Option<u64>);

impl Question {
    fn query(self) -> Query {
        let mut query = Query::new(&self.0);
        (query.variables, query.to, query.heaps) = (self.1, integers(&self.2), self.3);
        query
    }
}

fn integers(numbers: &[BigInt]) -> Vec<Int> {
    numbers.iter().cloned().map(Int::from).collect()
}

pub fn goal(function: bool, value: Option<u64>) -> grundy::Result<Option<Goal>> {
    match (function, value) {
        (true, Some(_)) => Err(Error::input("ask for the whole Grundy function or for one value, not both")),
        (true, None) => Ok(Some(Goal::Grundy)),
        (false, value) => Ok(value.map(Goal::Value)),
    }
}

fn named<T: Copy>(what: &str, name: &str, known: &[(&str, T)]) -> grundy::Result<T> {
    known.iter().find(|(own, _)| *own == name).map(|(_, found)| *found).ok_or_else(|| {
        let names: Vec<&str> = known.iter().map(|(own, _)| *own).collect();
        Error::input(format!("`{what}` is one of {}, and not `{name}`", names.join(", ")))
    })
}

pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

/// The answer, with the words that the command line would print.
fn worded(mut answer: Value, words: &str) -> Value {
    answer["text"] = plain(words).into();
    answer
}

impl Game {
    fn of(game: grundy::Game) -> Game {
        Game(game, Mutex::default())
    }

    /// The solver that the last call left, if it is for these games, so that a loop of questions shares its work. It is
    /// taken out while in use: another thread makes one of its own, and one that failed at a limit is dropped.
    fn solver(&self, games: &[&grundy::Game]) -> Solver<'static> {
        let kept = self.1.lock().ok().and_then(|mut kept| kept.take());
        kept.filter(|solver| solver.is_for(games)).unwrap_or_else(|| Solver::new(games).detach())
    }

    fn keep(&self, solver: Solver<'static>) {
        if let Ok(mut kept) = self.1.lock() {
            *kept = Some(solver);
        }
    }

    fn shown(&self, show: Option<&str>) -> grundy::Result<Show> {
        let usual = if self.0.rules().offers_grundy() { Kind::Grundy } else { Kind::Outcome };
        show.map_or(Ok(Show::Values(usual)), |name| named("show", name, &Show::NAMES))
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(py: Python, name: &str, rules: &str, set: Vec<(String, String)>, misere: bool) -> PyResult<Game> {
        call(py, Budget::default(), |_| grundy::Game::parse(name, rules, &Settings { set, misere }).map(Game::of))
    }

    #[staticmethod]
    fn open(py: Python, spec: &str, set: Vec<(String, String)>, misere: bool) -> PyResult<Game> {
        call(py, Budget::default(), |_| grundy::Game::open(spec, &Settings { set, misere }).map(Game::of))
    }

    fn with_numeration(&self, name: Option<&str>) -> PyResult<Game> {
        self.0.clone().with_numeration(name).map(Game::of).map_err(crate::exception::exception)
    }

    fn family(&self, py: Python, params: Vec<String>, given: Option<&str>) -> PyResult<Game> {
        let params: Vec<&str> = params.iter().map(String::as_str).collect();
        call(py, Budget::default(), |_| self.0.family(&params, given).map(Game::of))
    }

    fn with_length(&self, py: Python, heaps: usize) -> PyResult<Game> {
        call(py, Budget::default(), |_| self.0.with_length(heaps).map(Game::of))
    }

    fn other_reading(&self, position: &str) -> Option<String> {
        self.0.rules().other_reading(position, &Budget::default())
    }

    fn describe(&self) -> String {
        let (game, rules) = (&self.0, self.0.rules());
        let description = json!({
            "name": game.name(),
            "title": text::title(game),
            "origin": rules.source.name,
            "is_code": game.reading().is_some(),
            "family": game.given(),
            "rules": game.source(),
            "coordinates": game.coordinates(),
            "list": game.list_name(),
            "misere": game.is_misere(),
            "params": game.params().into_iter().collect::<Value>(),
            "settings": {"set": rules.settings.set.iter().cloned().collect::<Value>(), "misere": rules.settings.misere},
            "claims": game.claims().iter().map(|claim| (claim.label(), claim.text())).collect::<Value>(),
        });
        description.to_string()
    }

    fn prove(
        &self,
        py: Python,
        asked: (bool, Option<u64>, bool),
        certify: bool,
        export: Option<(String, String)>,
        limits: &Limits,
    ) -> PyResult<String> {
        call(py, limits.endless(), |budget| {
            let export =
                export.map(|(format, stem)| named("export", &format, Export::ALL).map(|format| (format, stem)));
            let (export, mut options) = (export.transpose()?, ProveOptions::default());
            (options.goal, options.strategy) = (goal(asked.0, asked.1)?.unwrap_or_default(), asked.2);
            let timed = budget.with_time(limits.time);
            let mut proof = self.0.prove(&options, &timed)?;
            self.0.recheck(&mut proof, &timed)?;
            let mut answer = worded(json::proof(&proof), &text::proof(&self.0, &proof));
            answer["certificate"] = certify.then(|| self.0.proof_certificate(&proof)).flatten().into();
            answer["exported"] = json!({});
            if let Some((format, stem)) = export.filter(|_| proof.verdict == Verdict::Proved) {
                let files = self.0.export(&proof, format, &stem, &budget.with_time(limits.time))?;
                answer["warnings"] = files.iter().filter_map(|file| file.warning.clone()).collect();
                answer["exported"] = files.into_iter().map(|file| (stem.clone() + &file.suffix, file.text)).collect();
            }
            Ok(answer.to_string())
        })
    }

    fn check(
        &self,
        py: Python,
        only: Vec<String>,
        claims: Vec<String>,
        to: Option<u64>,
        files: (bool, Option<String>),
        limits: &Limits,
    ) -> PyResult<String> {
        call(py, limits.endless(), |budget| {
            let (certify, export) = files;
            let export = export.map(|format| named("export", &format, &[("lean", ())])).transpose()?;
            let (claims, mut checker) = (self.0.pick_claims(&only, &claims)?, self.0.checker());
            let findings = claims.iter().map(|claim| checker.check(claim, to, &budget.with_time(limits.time)));
            let findings = findings.collect::<grundy::Result<Vec<_>>>()?;
            let certificate = certify.then(|| self.0.findings_certificate(&findings, &budget.with_time(limits.time)));
            let claims = findings.iter().map(|found| worded(json::finding(found), &text::finding(&self.0, found)));
            let exported = export.map(|()| self.0.findings_in_lean(&findings, &budget.with_time(limits.time)));
            let (certificate, exported) = (certificate.transpose()?, exported.transpose()?);
            Ok(json!({"claims": claims.collect::<Value>(), "certificate": certificate, "exported": exported})
                .to_string())
        })
    }

    fn period(
        &self,
        py: Python,
        to: Option<u64>,
        checkpoint: Option<PathBuf>,
        certify: bool,
        limits: &Limits,
    ) -> PyResult<String> {
        call(py, limits.endless(), |budget| {
            let mut options = PeriodOptions::default();
            (options.to, options.checkpoint) = (to, checkpoint);
            let found = self.0.period(&options, &budget.with_time(limits.time))?;
            let certificate = certify.then(|| self.0.period_certificate(&found, &budget.with_time(limits.time)));
            let mut answer = worded(period::json(&self.0, &found), &period::text(&self.0, &found));
            answer["formula"] = found.pattern.map(|pattern| text::period_claim(&self.0, pattern)).into();
            answer["repeating"] = json!(found.repeating);
            answer["certificate"] = certificate.transpose()?.into();
            Ok(answer.to_string())
        })
    }

    fn quotient(&self, py: Python, to: Option<u64>, certify: bool, limits: &Limits) -> PyResult<String> {
        call(py, limits.budget(), |budget| {
            let found = self.0.quotient(to, budget)?;
            let mut answer = worded(quotient::json(&found), &quotient::text(&self.0, &found));
            answer["certificate"] = certify.then(|| self.0.quotient_certificate(&found)).transpose()?.into();
            Ok(answer.to_string())
        })
    }

    fn genera(&self, py: Python, to: Vec<u64>, limits: &Limits) -> PyResult<Vec<(Vec<u64>, String)>> {
        call(py, limits.budget(), |budget| self.0.genera(&to, budget))
    }

    fn longest_plays(&self, py: Python, to: Vec<u64>, limits: &Limits) -> PyResult<Vec<(Vec<u64>, u64)>> {
        call(py, limits.budget(), |budget| self.0.longest_plays(&to, budget))
    }

    fn table(&self, py: Python, to: Vec<u64>, show: Option<&str>, limits: &Limits) -> PyResult<Array> {
        call(py, limits.budget(), |budget| match self.shown(show)? {
            Show::Values(kind) => self.0.table(&to, kind, budget)?.into_array(budget).map(Array::of_table),
            Show::Cold => Ok(Array::of_points(&self.0.cold(&to, budget)?, self.0.coordinates().len())),
        })
    }

    /// The numbers of all the rows, and how many each has.
    fn table_of_lists(
        &self,
        py: Python,
        heaps: u64,
        to: Vec<u64>,
        show: Option<&str>,
        limits: &Limits,
    ) -> PyResult<(Vec<u64>, usize)> {
        call(py, limits.budget(), |budget| {
            let kind = if let Show::Values(kind) = self.shown(show)? { Some(kind) } else { None };
            let mut numbers = Vec::new();
            let fits = |numbers: &Vec<u64>| budget.fits(numbers.len() as u128 * NUMBER_BYTES / 4);
            self.0.table_of_lists(heaps, &to, kind.unwrap_or(Kind::Outcome), budget, &mut |position, value| {
                if kind.is_some() || value == 0 {
                    numbers.extend(position.iter().filter_map(Int::to_u64).chain(kind.map(|_| value)));
                }
                if fits(&numbers).is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            fits(&numbers)?;
            Ok((numbers, self.0.coordinates().len() + heaps as usize + usize::from(kind.is_some())))
        })
    }

    fn explain(&self, py: Python, to: Vec<u64>, show: Option<&str>, limits: &Limits) -> PyResult<String> {
        call(py, limits.budget(), |budget| {
            let kind = if let Show::Values(kind) = self.shown(show)? { kind } else { Kind::Outcome };
            Ok(self.0.explain_table(&to, kind, budget)?.to_string())
        })
    }

    fn listing(
        &self,
        py: Python,
        question: Question,
        skip: BigInt,
        limit: Option<u64>,
        limits: &Limits,
    ) -> PyResult<(String, Vec<Vec<BigInt>>)> {
        call(py, limits.budget(), |budget| {
            let mut listing = self.0.list(&question.query(), limit.is_some(), budget)?;
            let infinite = listing.is_infinite(budget)?;
            let (limit, mut rows, mut bytes) = (limit.or(infinite.then_some(GLIMPSE)), Vec::new(), 0);
            if limit != Some(0) {
                listing.each(&skip.into(), budget, &mut |tuple| {
                    rows.push(tuple.iter().map(Int::to_big).collect());
                    bytes += tuple.iter().map(|number| NUMBER_BYTES + u128::from(number.bits() / 4)).sum::<u128>();
                    let goes_on = Some(rows.len() as u64) != limit && budget.fits(bytes).is_ok();
                    if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                })?;
            }
            budget.fits(bytes)?;
            let about = json!({
                "columns": listing.columns(),
                "basis": json::basis(listing.basis()),
                "infinite": infinite,
                "limit_reached": Some(rows.len() as u64) == limit,
            });
            Ok((about.to_string(), rows))
        })
    }

    fn count(
        &self,
        py: Python,
        question: Question,
        terms: (Option<String>, Option<String>, bool),
        modulus: Option<BigInt>,
        heaps: Option<(u64, bool, bool)>,
        limits: &Limits,
    ) -> PyResult<String> {
        call(py, limits.budget(), |budget| {
            let mut query = question.query();
            ((query.sum, query.by, query.assumes_guess), query.modulus) = (terms, modulus.map(Int::from));
            query.won = heaps.is_some_and(|(_, _, won)| won);
            let count = match heaps {
                Some((heaps, unordered, _)) => self.0.count_heaps(heaps, unordered, &query, budget)?,
                None => self.0.count(&query, budget)?,
            };
            Ok(worded(json::count(&count), &text::count(&count, query.modulus.as_ref())).to_string())
        })
    }

    fn plot(
        &self,
        py: Python,
        to: Vec<u64>,
        show: Option<&str>,
        at: Vec<(String, u64)>,
        layout: (Vec<String>, bool, Vec<u64>, Option<String>),
        limits: &Limits,
    ) -> PyResult<Pictures> {
        call(py, limits.budget(), |budget| {
            let mut lens = Lens::default();
            (lens.from, lens.of, lens.longest) = (layout.2, layout.3, show == Some("longest"));
            let show = show.filter(|_| !lens.longest).map(|name| named("show", name, &Show::NAMES)).transpose()?;
            let figure = plot_through(&self.0, &PlotOptions { to, show, at, axes: layout.0 }, &lens, budget)?;
            let figure = if layout.1 { figure } else { figure.untitled() };
            Ok((figure.png(), figure.svg(), figure.pdf(), figure.tikz().ok()))
        })
    }

    fn paper(&self, py: Python, function: bool, markdown: bool, stem: String, limits: &Limits) -> PyResult<String> {
        call(py, limits.budget(), |budget| {
            let mut options = PaperOptions::default();
            (options.goal, options.markdown, options.stem) =
                (goal(function, None)?.unwrap_or_default(), markdown, stem);
            let own = paper(&self.0, &options, budget)?;
            let verdict = own.verdict.to_string();
            Ok(json!({"verdict": verdict, "text": own.text, "certificate": own.certificate, "figure": own.figure})
                .to_string())
        })
    }

    fn report(&self, py: Python, function: bool, limits: &Limits) -> PyResult<String> {
        call(py, limits.budget(), |budget| {
            report(&self.0, &ReportOptions { goal: goal(function, None)?.unwrap_or_default() }, budget)
        })
    }

    fn reply(&self, py: Python, position: Typed, limits: &Limits) -> PyResult<String> {
        call(py, limits.budget(), |budget| {
            let start = position.parts(&self.0, budget)?;
            let mut play = self.0.play_with(self.solver(&[&self.0]), &start, budget)?;
            let best = play.advise(budget)?.best;
            self.keep(play.into_solver());
            Ok(best.map_or(Value::Null, |best| solution::move_json(&self.0, &start, &best)).to_string())
        })
    }
}

/// Solves each of `positions` of the first game, with the parts in `plus` added.
#[pyfunction]
pub fn solve(
    py: Python,
    game: &Game,
    positions: Vec<Typed>,
    plus: Vec<(Py<Game>, Typed)>,
    method: (Option<String>, bool),
    limit: Option<usize>,
    limits: &Limits,
) -> PyResult<String> {
    call(py, limits.endless(), |budget| {
        let (mut options, methods) =
            (SolveOptions::default(), [("search", Method::Search), ("theorem", Method::Theorem)]);
        options.method = method.0.map(|name| named("method", &name, &methods)).transpose()?;
        (options.accepts_draws, options.assumes_guess) = (true, method.1);
        if let Some(limit) = limit {
            (options.limit, options.most_parts) = (limit, usize::MAX);
        }
        let (mut games, mut extra) = (vec![&game.0], Vec::new());
        for (other, position) in &plus {
            let parts = position.parts(&other.get().0, &budget.with_time(limits.time))?;
            extra.extend(parts.into_iter().map(|part| (games.len(), part)));
            games.push(&other.get().0);
        }
        let (mut solver, mut answers) = (game.solver(&games), Vec::new());
        for position in &positions {
            budget.check()?;
            let budget = budget.with_time(limits.time);
            let own = position.parts(&game.0, &budget)?.into_iter().map(|part| (0, part));
            let parts: Vec<(usize, Position)> = own.chain(extra.iter().cloned()).collect();
            let found = solver.solve_sum(&parts, &options, &budget)?;
            let of_parts: Vec<&grundy::Game> = parts.iter().map(|(game, _)| games[*game]).collect();
            answers.push(solution::json(&found, Some(&of_parts)));
        }
        game.keep(solver);
        Ok(format!("[{}]", answers.join(",")))
    })
}

/// A certificate's bytes, or its file.
#[derive(FromPyObject)]
pub enum Certificate {
    Bytes(pyo3::pybacked::PyBackedBytes),
    File(PathBuf),
}

#[pyfunction]
pub fn verify(py: Python, certificate: Certificate, about: Option<&Game>, limits: &Limits) -> PyResult<String> {
    call(py, limits.budget(), |budget| {
        let about = about.map(|game| &game.0);
        let found = match &certificate {
            Certificate::Bytes(bytes) => grundy::verify(bytes, about, budget)?,
            Certificate::File(path) => grundy::verify_file(path, about, budget)?,
        };
        Ok(worded(verification::json(&found), &verification::text(&found)).to_string())
    })
}
