//! Answering requests, with what earlier ones have found out about the same game.

use std::sync::Arc;
use std::time::Duration;

use grundy::{Budget, Error, Finding, Game, Position, Proof, ProveOptions, Result, SolveOptions, Solver, Verdict};
use grundy_views::report::{self, cards};
use grundy_views::{solution, text};
use serde_json::{Value, json};

use crate::map::Map;
use crate::request::{Digits, Question, Request, Setup, Turn};
use crate::{files, turns};

/// Receives news of a request that is still at work.
pub type Listener = Arc<dyn Fn(Value) + Send + Sync>;

/// The engine of one worker.
pub struct Session {
    listener: Listener,
    known: Option<Known>,
}

struct Known {
    setup: Setup,
    game: Game,
    /// The game or its family.
    subject: Game,
    solver: Option<Solver<'static>>,
    map: Option<Map>,
}

impl Session {
    /// A session that knows no game yet.
    pub fn new(listener: Listener) -> Session {
        Session { listener, known: None }
    }

    /// `{"answer": …}`, or `{"refusal": …}` with the cause, and for a fault in the rules its place.
    pub fn answer(&mut self, request: &str, file: &[u8]) -> Value {
        match serde_json::from_str::<Request>(request) {
            Ok(request) => {
                self.run(&request, file).map_or_else(|error| refusal(&error, &request), |own| json!({"answer": own}))
            }
            Err(error) => json!({"refusal": {"message": format!("the request is malformed: {error}")}}),
        }
    }

    fn run(&mut self, request: &Request, file: &[u8]) -> Result<Value> {
        let (listener, setup) = (self.listener.clone(), &request.setup);
        let budget = &request.budget();
        if let Question::Verify = request.question {
            let found = grundy::verify(file, None, budget)?;
            let is_accepted = matches!(found, grundy::Verification::Accepted(_));
            return Ok(json!({"html": cards::verification(&found), "is_accepted": is_accepted}));
        }
        let known = match self.known.take().filter(|known| known.setup == *setup) {
            Some(known) => known,
            None => {
                let game = setup.game()?;
                Known { subject: setup.subject(&game)?, game, setup: setup.clone(), solver: None, map: None }
            }
        };
        let known = self.known.insert(known);
        let (game, subject) = (&known.game.clone(), &known.subject.clone());
        match &request.question {
            Question::Open | Question::Verify => Ok(outline(game, subject, budget)),
            Question::Prove => {
                let proof = &known.prove(false, budget)?;
                let period = report::proved_period(subject, 5000, &budget.share(0.005))?;
                let html = cards::theorem(subject, proof, period.as_ref());
                let (verdict, is_limited) = (proof.verdict.to_string(), proof.limit.is_some());
                Ok(json!({"html": html, "verdict": verdict, "is_checked": proof.checked, "is_limited": is_limited}))
            }
            Question::Strategy => {
                let proof = known.prove(true, budget)?;
                Ok(cards::strategy(subject, &proof).filter(|_| proof.verdict == Verdict::Proved).into())
            }
            Question::Check { formula } => {
                let (claims, mut checker) = (subject.pick_claims(&[], formula.as_slice())?, subject.checker());
                for (index, claim) in claims.iter().enumerate() {
                    // As in the command, each claim has the whole time.
                    let finding = checker.check(claim, None, &request.budget())?;
                    let (html, at) = (cards::claim(subject, &finding), culprit(subject, &finding));
                    listener(json!({"finding": {"index": index, "html": html, "at": at.map(|own| Digits::of(&own))}}));
                }
                Ok(Value::Null)
            }
            Question::Solve { text } => {
                let (position, mut options) = (game.position(text, budget)?, SolveOptions::default());
                (options.accepts_draws, options.limit) = (true, 20);
                let found = known.solver().solve(&position, &options, budget)?;
                let words = text::plain(&solution::text(&vec![game; position.len()], &found));
                Ok(json!({"text": words, "doubt": game.rules().other_reading(text, budget)}))
            }
            Question::Map(window) => known.map.get_or_insert_with(|| Map::new(subject)).window(window, budget),
            Question::Opening => Ok(report::opening(game, &budget.with_time(Duration::from_secs(2)))?.into()),
            Question::Begin { text } => {
                let position = Vec::from_iter(game.position(text, budget)?.iter().map(|part| Digits::of(part)));
                Ok(json!({"position": position, "doubt": game.rules().other_reading(text, budget)}))
            }
            Question::Look(turn) => known.play(turn, turns::look, budget),
            Question::Read(turn) => known.play(turn, turns::read, budget),
            Question::Advise(turn) => known.play(turn, turns::advise, budget),
            Question::Why(turn) => known.play(turn, turns::why, budget),
            Question::File { kind, to } => {
                files::write(*kind, (game, subject, setup.goal()), to, || known.prove(false, budget), budget)
            }
        }
    }
}

impl Known {
    fn solver(&mut self) -> &mut Solver<'static> {
        self.solver.get_or_insert_with(|| self.game.solver().detach())
    }

    fn play(&mut self, turn: &Turn, answer: turns::Answer, budget: &Budget) -> Result<Value> {
        let position = turn.position.iter().map(Digits::read).collect::<Result<Vec<_>>>()?;
        let solver = self.solver.take().unwrap_or_else(|| self.game.solver().detach());
        let mut play = self.game.play_with(solver, &position, budget)?;
        let answer = answer(&self.game, &mut play, turn, budget);
        self.solver = Some(play.into_solver());
        answer
    }

    fn prove(&self, strategy: bool, budget: &Budget) -> Result<Proof> {
        let mut options = ProveOptions::default();
        (options.goal, options.strategy) = (self.setup.goal(), strategy);
        let mut proof = self.subject.prove(&options, budget)?;
        self.subject.recheck(&mut proof, budget).map(|()| proof)
    }
}

/// What the page needs to lay itself out for a game.
fn outline(game: &Game, subject: &Game, budget: &Budget) -> Value {
    let free = subject.rules().free_params();
    let specimen = subject.specimen(&budget.share(0.01)).map(|own| own.params()).unwrap_or_default();
    let first =
        |name: &String| specimen.iter().find(|(own, _)| own == name).map_or("0".to_owned(), |own| own.1.clone());
    json!({
        "title": text::title(subject),
        "introduction": report::introduction(game),
        "params": game.params(),
        "coordinates": subject.coordinates(),
        "free_params": Vec::from_iter(subject.coordinates()[..free].iter().map(first)),
        "list": game.list_name(),
        "claims": Vec::from_iter(subject.claims().iter().map(|claim| cards::unchecked(subject, claim))),
    })
}

/// The position at which a refuted claim goes wrong.
fn culprit(game: &Game, finding: &Finding) -> Option<Position> {
    let values = finding.counterexample.as_ref()?;
    let fact = finding.evidence.iter().find(|fact| fact.outcome.is_some() || fact.is_drawn);
    let is_positional = values.len() >= game.coordinates().len()
        && values.iter().zip(game.coordinates()).all(|(own, name)| own.0 == *name);
    let count = if game.list_name().is_some() { values.len() } else { game.coordinates().len() };
    let own = is_positional.then(|| values[..count].iter().map(|(_, value)| value.clone()).collect());
    own.or(fact.map(|fact| fact.position.clone())).filter(|own: &Position| !own.is_empty())
}

fn refusal(error: &Error, request: &Request) -> Value {
    let Error::Input(fault) = error else {
        let is_limit = matches!(error, Error::Limit(grundy::Limit::Time | grundy::Limit::Memory { .. }));
        return json!({"refusal": {"message": error.to_string(), "is_limit": is_limit}});
    };
    let place = fault.place().filter(|(source, _)| source.text == request.setup.rules);
    // JavaScript counts in UTF-16.
    let span = place.map(|(source, span)| [span.start, span.end].map(|end| source.text[..end].encode_utf16().count()));
    json!({"refusal": {"message": fault.unplaced(), "span": span}})
}
