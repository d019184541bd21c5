//! A program written against release 0.1.0. It must compile and pass as it stands, so its matches have no wildcard
//! and its literals no `..` wherever that release allowed it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use grundy::custom::{Impartial, Search, Stop};
use grundy::sweep::{Group, Job, Plan, Row, Sweep, Task};
use grundy::{
    Advice, Array, Basis, Budget, Builtin, Checker, Claim, Count, Diagnostic, Error, Evidence, Explanation, Export,
    Exported, Finding, Game, Goal, Int, Kind, Limit, Listing, Match, Method, Move, Outcome, Pattern, Period,
    PeriodOptions, Points, Position, Progress, Proof, ProveOptions, Query, RareValues, Result, Settings, Settled, Sink,
    Solution, SolveOptions, Solver, Statistics, Table, Values, Verdict, Verification, Verified, WinningMove,
};

fn open(spec: &str) -> Game {
    Game::open(spec, &Settings { set: Vec::new(), misere: false }).unwrap()
}

fn at(numbers: &[i64]) -> Position {
    numbers.iter().map(|&number| Int::from(number)).collect()
}

fn accepted(certificate: Option<String>, game: &Game) -> Verified {
    match grundy::verify(certificate.unwrap().as_bytes(), Some(game), &Budget::default()).unwrap() {
        Verification::Accepted(verified) => verified,
        Verification::Rejected(reason) => panic!("{reason}"),
    }
}

#[test]
fn enums_keep_their_variants() {
    let settled = |verdict| match verdict {
        Verdict::Proved | Verdict::Refuted => true,
        Verdict::Tested | Verdict::Unknown => false,
    };
    let wins = |outcome| match outcome {
        Outcome::P => false,
        Outcome::N => true,
    };
    let is_number = |kind| match kind {
        Kind::Grundy | Kind::Remoteness => true,
        Kind::Outcome => false,
    };
    assert!(settled(Verdict::Refuted) && wins(Outcome::N) && is_number(Kind::Grundy));
    assert_eq!((Verdict::Tested.to_string(), Goal::default()), ("tested".to_owned(), Goal::Outcomes));
    let [walnut, smtlib, dot]: [(&str, Export); 3] = Export::NAMES;
    assert_eq!([walnut, smtlib, dot], [("walnut", Export::Walnut), ("smtlib", Export::Smtlib), ("dot", Export::Dot)]);
}

#[test]
fn answers_can_cross_threads() {
    fn shared<T: Clone + std::fmt::Debug + Send + Sync + 'static>(value: T) -> T {
        std::thread::spawn(move || value).join().unwrap()
    }
    let (game, budget) = (shared(open("nim")), Budget::default());
    let finding = game.checker().check(&shared(game.claim("zero", "P(0)").unwrap()), None, &budget).unwrap();
    assert_eq!(shared(finding).verdict, Verdict::Proved);
    assert_eq!(shared(game.prove(&ProveOptions::default(), &budget).unwrap()).verdict, Verdict::Proved);
    assert_eq!(shared(open("0.77").period(&PeriodOptions::default(), &budget).unwrap()).verdict, Verdict::Proved);
}

#[test]
fn errors_and_budgets() {
    let diagnostic: Box<Diagnostic> = match Game::parse("slip", "position n\nmove (m)", &Settings::default()) {
        Err(Error::Input(diagnostic)) => diagnostic,
        Err(Error::Limit(_)) | Ok(_) => panic!("the slip was not noticed"),
    };
    assert!(diagnostic.render(false).starts_with(&format!("error: {}\n --> slip:2:7", diagnostic.message())));
    assert_eq!(Error::reach("far"), Error::Limit(Limit::Reach("far".to_owned())));
    let error: Box<dyn std::error::Error + Send + Sync> = Error::input("bad").context("here").help("mend it").into();
    assert_eq!(error.to_string(), "error: bad here\n  help: mend it");

    let progress: Progress = Arc::new(|_, _| {});
    let budget =
        Budget::default().with_time(Duration::MAX).with_memory(9).with_threads(3).with_progress(Some(progress));
    assert_eq!((budget.memory(), budget.threads(), budget.check()), (9, 3, Ok(())));
    assert_eq!(budget.fits(10), Err(Limit::Memory { needed: 10, allowed: 9 }));
    assert_eq!(budget.with_time(Duration::ZERO).check(), Err(Limit::Time));
    assert_eq!(budget.with_cancel(Arc::new(AtomicBool::new(true))).check(), Err(Limit::Cancelled));
}

#[test]
fn proofs_and_claims() -> Result<()> {
    let Builtin { name, rules, .. } = grundy::builtins().find(|builtin| builtin.name == "chocolate").unwrap();
    let game = Game::parse(name, rules, &Settings { set: vec![("k".into(), "2".into())], misere: false })?;
    assert_eq!((game.name(), game.source(), game.is_misere(), game.reading()), (name, rules, false, None));
    assert_eq!((game.coordinates().join(""), game.params()), ("yz".into(), vec![("k".into(), "2".into())]));

    let (budget, mut options) = (Budget::default(), ProveOptions::default());
    (options.goal, options.numeration) = (Goal::Grundy, Some("base 2".to_owned()));
    let proof: Proof = game.prove(&options, &budget)?;
    assert_eq!((proof.formula.as_deref(), proof.grundy(&at(&[1, 6]))), (Some("G == y xor z"), Some(7.into())));
    let Proof { goal: Goal::Grundy, states: Some(_), guess: None, period: None, ranking, partial, .. } = &proof else {
        panic!("{proof:?}")
    };
    assert!(!ranking.is_empty() && partial.is_empty());
    assert_eq!(accepted(game.proof_certificate(&proof), &game).statement(), "G == y xor z");
    let Exported { text, .. } = &game.export(&proof, Export::Dot, "bar", &budget)?[0];
    assert!(text.contains("digraph"));

    let claims: Vec<Claim> = game.pick_claims(&[], &["N".to_owned()])?;
    let mut checker: Checker<'_> = game.checker();
    let finding: Finding = checker.check(&claims[0], Some(9), &budget)?;
    assert_eq!((claims[0].label(), claims[0].text(), finding.verdict), ("1", "N", Verdict::Refuted));
    let Evidence { position, outcome, .. } = &finding.evidence[0];
    assert_eq!((position, *outcome), (&at(&[0, 0]), Some(Outcome::P)));
    let verified = accepted(game.findings_certificate(std::slice::from_ref(&finding), &budget)?, &game);
    let Settled { counterexample, .. } = &verified.claims[0];
    assert_eq!(*counterexample, finding.counterexample);
    Ok(())
}

#[test]
fn periods() -> Result<()> {
    let (game, budget, mut options) = (open("0.77"), Budget::default(), PeriodOptions::default());
    (options.to, options.checkpoint) = (Some(1000), None);
    let found: Period = game.period(&options, &budget)?;
    assert_eq!((found.pattern, found.repeating.len()), (Some(Pattern { preperiod: 71, period: 12, saltus: 0 }), 12));
    let Statistics { largest, largest_at, cold, last_cold, rare } = found.statistics.clone();
    assert_eq!((largest, largest_at, cold, last_cold), (8, 27, 1, Some(0)));
    assert!(rare.is_none_or(|RareValues { mask, heap_parity: _, count, last: _ }| mask > 0 && count > 0));
    assert_eq!(accepted(game.period_certificate(&found, &budget)?, &game).theorems.len(), 1);
    Ok(())
}

#[test]
fn solutions_and_matches() -> Result<()> {
    let (nim, kayles, budget, mut options) = (open("nim"), open("0.77"), Budget::default(), SolveOptions::default());
    (options.method, options.limit) = (Some(Method::Search), 1);
    let sum = Solver::new(&[&nim, &kayles]).solve_sum(&[(0, at(&[2])), (1, at(&[10]))], &options, &budget)?;
    assert_eq!((sum.outcome, sum.grundy, sum.basis), (Outcome::P, Some(Int::ZERO), Method::Search));
    let Solution { winning_moves, .. } = nim.solver().solve(&nim.position("3 5", &budget)?, &options, &budget)?;
    let WinningMove { part, to, .. } = &winning_moves[0];
    assert_eq!((*part, to), (1, &vec![at(&[3]), at(&[3])]));

    let mut play: Match<'_> = nim.play(&[at(&[4])], &budget)?;
    let Advice { outcome, best, .. } = play.advise(&budget)?;
    assert_eq!((outcome, play.moves(&budget)?.0.len()), (Some(Outcome::N), 4));
    play.make(best.unwrap());
    assert_eq!((play.position(), play.history().len()), (&[at(&[0])][..], 1));
    let undone: Option<Move> = play.undo();
    assert_eq!(undone.unwrap().to, play.read("to 0", &budget)?.to);
    Ok(())
}

struct Cells(Vec<u32>);

impl Sink for Cells {
    fn begin(&mut self, _last: &[u64], _highest: u32) -> Result<()> {
        Ok(())
    }

    fn run(&mut self, _first: &[u64], values: &[u32]) -> Result<()> {
        self.0.extend(values.iter().filter(|&&value| value != Self::NO_POSITION));
        Ok(())
    }
}

#[test]
fn tables_and_queries() -> Result<()> {
    let (game, budget, mut cells) = (open("wythoff"), Budget::default(), Cells(Vec::new()));
    game.stream_table(&game.corner(&[1])?, Kind::Grundy, &budget, &mut cells)?;
    assert_eq!(cells.0, [0, 1, 1, 2]);
    let (table, cold): (Table, Points) = (game.table(&[9], Kind::Grundy, &budget)?, game.cold(&[9], &budget)?);
    assert_eq!((table.get(&[3, 5]), table.to(), table.points(0, &budget)?.len()), (Some(0), &[9, 9][..], cold.len()));
    let Array { shape, strides, values } = table.into_array(&budget)?;
    let place = strides[0] + strides[1];
    let value = match values {
        Values::U8(values) => values[place].into(),
        Values::U16(values) => values[place].into(),
        Values::U32(values) => values[place],
    };
    assert_eq!((shape, value), (vec![10, 10], 2));
    let Explanation { engine, notes: _, rules } = game.explain_table(&[9], Kind::Outcome, &budget)?;
    assert!(!engine.is_empty() && !rules.is_empty());

    let (mut query, mut rows) = (Query::new("P and a <= b"), Vec::new());
    query.to = vec![5.into()];
    let mut listing: Listing<'_> = game.list(&query, true, &budget)?;
    listing.each(&Int::ONE, &budget, &mut |row| {
        rows.push(row.to_vec());
        ControlFlow::Continue(())
    })?;
    assert_eq!((rows, listing.is_infinite(&budget)?), (vec![at(&[1, 2]), at(&[3, 5])], false));
    (query.sum, query.modulus) = (Some("b".to_owned()), Some(5.into()));
    let Count { count, sum, basis, .. } = game.count(&query, &budget)?;
    assert_eq!((count, sum), (Some(3.into()), Some(2.into())));
    assert!([Basis::Table, Basis::Theorem].contains(&basis));
    Ok(())
}

struct Countdown;

impl Impartial for Countdown {
    type Position = i8;

    fn options(&self, &n: &i8) -> Result<Vec<i8>> {
        Ok(if n < 0 { vec![n] } else { (0..n).collect() })
    }
}

#[test]
fn custom_games_and_sweeps() -> Result<()> {
    let mut search = Search::new(Countdown, &Budget::default());
    assert_eq!((search.grundy(&5), search.remoteness(&5), search.outcome(&0)), (Ok(5), Ok(1), Ok(Outcome::P)));
    match search.outcome(&-1).unwrap_err() {
        Stop::Cycle(cycle) => assert_eq!(cycle, [-1]),
        Stop::Failed(error) => panic!("{error}"),
    }

    let task = match Task::choose(None, Some(Goal::Value(1)), Vec::new(), Vec::new(), None)? {
        Task::Prove(goal) => Task::Prove(goal),
        other @ (Task::Check { only: _, claims: _, to: _ } | Task::Period { to: _ }) => panic!("{other:?}"),
    };
    let mut plan = Plan::new(task);
    (plan.misere, plan.time_limit, plan.memory_limit) = (false, Duration::MAX, 1 << 30);
    plan.add_rules("take", "param k = 1\nposition n\nmove (n - j) for j in 1..k");
    plan.vary("k", "1..2")?;
    let mut sweep = Sweep::start(plan, None)?;
    let row = Job::parse(&sweep.job(0)?.to_string())?.run(&Budget::default())?;
    sweep.record(Row::parse(&row.to_string())?)?;
    assert_eq!(sweep.pending(), [1]);
    sweep.run(&Budget::default())?;
    let Group { verdict, members, .. } = &sweep.groups()[1];
    assert_eq!((*verdict, members.join("")), (Some(Verdict::Proved), "k=2".to_owned()));
    Ok(())
}
