//! Theorems as a Lean 4 file: which proof each of them gets.

use std::sync::Arc;

use grundy_automata::{Arithmetic, Numeration, Relation};
use grundy_lean::{Automata, Case, File, Period, Refusal, Strategy, Theorem as Stated};
use grundy_rules::ir::{Measure, Node, Term};
use grundy_rules::{Budget, Claim, Error, Game, Int, Result, Settings};

use super::file::Exported;
use crate::answer::check::Reasoning;
use crate::answer::readable;
use crate::formula::{self, ClosedForm, Meaning, is_linear};
use crate::logic::{Mode, Translator, coordinates, with_arithmetic};
use crate::search::{Request, Study};
use crate::theorem::Theorem;
use crate::{Finding, Goal, Proof, tuning};

type Attempt = std::result::Result<(), Refusal>;

fn compile(condition: &str, arity: usize, arithmetic: &Arithmetic) -> Option<Arc<Relation>> {
    let game =
        Game::load("free", &format!("position {}", ["x", "y", "z"][..arity].join(", ")), &Settings::default()).ok()?;
    let mut translator = Translator::new(arithmetic, &game, None).ok()?;
    let formula = translator.cond(&game.parse_condition("graph", condition).ok()?, Mode::Must).ok()?;
    translator.relation(&formula, &coordinates(&game)).ok()
}

fn ranking(theorem: &Theorem) -> Vec<Term> {
    theorem.ranking().iter().filter_map(|rank| formula::term(theorem.game(), rank)).collect()
}

/// A linear formula of the P-positions with its strategy, if one comes quickly.
fn strategy(study: &mut Study, theorem: &Theorem, shown: Option<Arc<ClosedForm>>, budget: &Budget) -> Option<Strategy> {
    let (game, own) = (theorem.game(), theorem.formula(Some(0)).cloned());
    let form = shown
        .into_iter()
        .chain(own)
        .find(|form| form.level == Some(0) && is_linear(&form.expr) && form.expr.tokens() <= tuning::LEAN_TOKENS)?;
    let Meaning::Set { cond, mirrored: false } = &form.meaning else { return None };
    let (cases, _) = readable::strategy(study, theorem, Some(&form), &budget.with_work(tuning::LEAN_STRATEGY)).ok()?;
    let read = |case: &crate::Case| {
        let with = case.with.iter().map(|(_, term)| game.parse_term("case", term).ok()).collect::<Option<_>>()?;
        Some(Case { when: game.parse_condition("case", &case.when).ok()?, rule: case.index, with })
    };
    Some(Strategy {
        cold: cond.clone(),
        cases: cases.iter().map(read).collect::<Option<_>>()?,
        ranking: ranking(theorem),
    })
}

/// The values of a period without a saltus, if the kernel could work through them.
fn period(theorem: &Theorem, budget: &Budget) -> Option<Period> {
    let pattern = theorem.period().filter(|own| own.saltus == 0)?;
    let end = Some(pattern.preperiod + pattern.period).filter(|&end| end <= tuning::LEAN_PERIOD)?;
    let is_position = |heap: u64| theorem.game().is_position(&[Int::from(heap)], budget) == Ok(true);
    let value = |heap: u64| match is_position(heap) {
        true => theorem.value(&[Int::from(heap)], budget).ok()??.to_u64(),
        false => Some(0),
    };
    // A comparison with a round number has a small automaton.
    let first = (0..end).rfind(|&heap| !is_position(heap)).map_or(1, |heap| heap + 1).max(pattern.preperiod);
    let first = first.next_multiple_of((first.next_power_of_two() / 8).max(1));
    Some(Period { length: pattern.period, values: (0..first + pattern.period).map(value).collect::<Option<_>>()? })
}

fn asks_values(claim: &Claim) -> bool {
    Node::Cond(&claim.formula).walk().any(|node| matches!(node, Node::Term(Term::Measure(Measure::Grundy, _))))
}

struct Writer<'a> {
    file: File<'a>,
    study: Study,
    budget: &'a Budget,
}

impl Writer<'_> {
    fn reflect(&mut self, stated: Stated, numeration: &Numeration, theorem: Option<&Theorem>) -> Attempt {
        let (known, ranking) = (theorem.and_then(|own| own.automata()), theorem.map_or(Vec::new(), ranking));
        let period = theorem.and_then(|own| period(own, self.budget));
        with_arithmetic(numeration, tuning::LEAN_NODES, self.budget, |arithmetic| {
            let automata = Automata {
                arithmetic,
                levels: known.map_or(&[], |own| &own.levels),
                grundy: known.and_then(|own| own.grundy.as_ref()),
                ranking: &ranking,
                period: period.as_ref(),
                compile: &|condition, arity| compile(condition, arity, arithmetic),
            };
            self.file.by_automata(stated, &automata)
        })
    }

    /// By automata of the goal: those of the theorem in hand, or else those of a new one.
    fn by_theorem(&mut self, stated: Stated, goal: Goal, known: Option<&Arc<Theorem>>) -> Attempt {
        let goal = if self.study.game.splits() { Goal::Grundy } else { goal };
        let known = known.filter(|own| own.region().is_none() && own.settles(goal));
        let numeration = known.and_then(|own| own.automata()).map(|own| own.numeration.clone());
        let compiled = known.filter(|own| own.algebra().is_none()).and_then(|own| {
            let numeration = numeration.clone().unwrap_or_else(Numeration::binary);
            with_arithmetic(&numeration, tuning::LEAN_NODES, self.budget, |arithmetic| own.compiled(goal, arithmetic))
                .ok()
        });
        let request = Request { goal, numeration, needs_automata: true, needs_proof: true, ..Request::default() };
        let budget = self.budget.with_work(tuning::LEAN_SEARCH);
        let recast = || known.filter(|own| own.algebra().is_some());
        let found = compiled.map(Arc::new).or_else(|| self.study.with_automata(recast()?, &request, &budget));
        let theorem = match found {
            Some(theorem) => Some(theorem),
            None => self.study.theorem(&request, &budget)?.ok(),
        };
        match theorem.as_ref().and_then(|own| Some((own, own.automata()?))) {
            Some((theorem, automata)) => self.reflect(stated, &automata.numeration, Some(theorem)),
            None if recast().is_some() => Err(Refusal::Construct("a proof in polynomial arithmetic".to_owned())),
            None => Err(Refusal::Construct("a fact that no automaton of the whole game gives".to_owned())),
        }
    }

    fn finding(&mut self, claim: &Claim, finding: &Finding, reasoning: &Reasoning) -> Attempt {
        let stated = finding.counterexample.as_deref().map_or(Stated::Holds(claim), |at| Stated::Fails(claim, at));
        if self.file.by_search(stated, tuning::LEAN_SHORT_SEARCH).is_ok() {
            return Ok(());
        }
        let known = match reasoning {
            Reasoning::Automata(_, theorem) | Reasoning::Algebra(theorem, _) => theorem.as_ref(),
            Reasoning::Evaluation(theorems) => theorems.last(),
            Reasoning::Folds(theorem) | Reasoning::Unfolding(theorem, ..) => Some(theorem),
        };
        let top = known.and_then(|own| own.automata()).filter(|own| own.grundy.is_none()).map(|own| own.levels.len());
        let goal = match top {
            _ if !asks_values(claim) => Goal::Outcomes,
            Some(levels) => Goal::Value(levels as u64 - 1),
            None => Goal::Grundy,
        };
        let mut attempt = match reasoning {
            _ if Node::Cond(&claim.formula).asks_game() => self.by_theorem(stated, goal, known),
            Reasoning::Automata(numeration, _) => self.reflect(stated, numeration, None),
            _ => self.reflect(stated, &Numeration::binary(), None),
        };
        if attempt.is_err() && matches!(goal, Goal::Value(_)) {
            attempt = self.by_theorem(stated, Goal::Grundy, None).or(attempt);
        }
        attempt.or_else(|first| match self.file.by_search(stated, tuning::LEAN_LONG_SEARCH) {
            Err(Refusal::Construct(_)) => Err(first),
            other => other,
        })
    }
}

fn worded(refusal: Refusal, subject: &str, budget: &Budget) -> Error {
    match (budget.check(), refusal) {
        (Err(limit), _) => limit.into(),
        (_, Refusal::Failed(error)) => error,
        (_, Refusal::Construct(what)) => Error::input(format!("{subject} has no Lean export: it uses {what}")),
        (_, Refusal::TooLarge) => {
            Error::input(format!("{subject} has no Lean export: its proof is too large for Lean's kernel"))
        }
    }
}

fn writer<'a>(game: &'a crate::Game, budget: &'a Budget) -> Result<Writer<'a>> {
    let file = File::new(game.rules(), budget).map_err(|refusal| worded(refusal, game.name(), budget))?;
    Ok(Writer { file, study: Study::of(game, budget), budget })
}

/// All that `prove` has printed about the goal.
pub fn proof(game: &crate::Game, proof: &Proof, theorem: &Arc<Theorem>, budget: &Budget) -> Result<Exported> {
    let (rules, mut writer) = (game.rules(), writer(game, budget)?);
    let read = |label: &str, text: &str| rules.parse_claim(label, "formula", text);
    let label = if proof.goal == Goal::Outcomes { "outcomes" } else { "values" };
    let formula = proof.formula.as_deref().map(|text| read(label, text)).transpose()?;
    if proof.goal == Goal::Outcomes
        && let Some(strategy) =
            strategy(&mut writer.study, theorem, formula.as_ref().and_then(ClosedForm::of_claim), budget)
    {
        // Reflection proves what the tactics might not.
        let _ = writer.file.solve(&strategy);
    }
    let mut add = |stated: Stated| {
        writer.file.by_tactics(stated).or_else(|_| writer.by_theorem(stated, proof.goal, Some(theorem)))
    };
    let mut warnings = Vec::new();
    if let Err(refusal) = add(formula.as_ref().map_or(Stated::Automaton(proof.goal.level()), Stated::Holds)) {
        let (error, shown) = (worded(refusal, "the theorem", budget), proof.formula.as_ref());
        let own = theorem.formula(proof.goal.level()).map(|own| own.expr.to_string()).filter(|own| Some(own) != shown);
        let own = own.ok_or_else(|| error.clone())?;
        add(Stated::Holds(&read(label, &own)?)).map_err(|_| error)?;
        warnings.push("the file states a longer formula than `prove` prints, as that one has no export".to_owned());
    }
    let period = proof.period.filter(|_| proof.goal == Goal::Grundy).zip(game.coordinates().first()).map(|(own, n)| {
        let saltus = if own.saltus > 0 { format!(" + {}", own.saltus) } else { String::new() };
        format!("{n} >= {} implies G({n} + {}) == G{saltus}", own.preperiod, own.period)
    });
    for (label, text) in [("openings", &proof.openings), ("period", &period)] {
        if let Some(text) = text
            && add(Stated::Holds(&read(label, text)?)).is_err()
        {
            budget.check()?;
            warnings.push(format!("the file leaves out `{text}`, which has no export"));
        }
    }
    let warning = (!warnings.is_empty()).then(|| warnings.join("; "));
    Ok(Exported { suffix: String::new(), text: writer.file.text(), warning })
}

/// The findings that are proved or refuted, if there are any.
pub fn findings(game: &crate::Game, findings: &[Finding], budget: &Budget) -> Result<Option<String>> {
    let settled: Vec<_> = findings.iter().filter_map(|own| Some((own, own.reasoning.as_ref()?))).collect();
    if settled.is_empty() {
        return Ok(None);
    }
    let mut writer = writer(game, budget)?;
    for (finding, reasoning) in settled {
        let claim = game.rules().parse_claim(&finding.label, "claim", &finding.claim)?;
        let refused = |refusal| worded(refusal, &format!("the claim `{}`", finding.label), budget);
        writer.finding(&claim, finding, reasoning).map_err(refused)?;
    }
    Ok(Some(writer.file.text()))
}
