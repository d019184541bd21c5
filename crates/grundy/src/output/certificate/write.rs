//! The text of a certificate; `docs/certificates.md` describes it.

use std::sync::Arc;
use std::time::Duration;

use grundy_automata::Numeration;
use grundy_rules::ast::{Connective, Form};
use grundy_rules::ir::{Node, Term};
use grundy_rules::{Budget, Error, Int, Limit, Result, syntax};

use crate::answer::check::Reasoning;
use crate::answer::period::PeriodProof;
use crate::formula::Region;
use crate::game::require_game;
use crate::search::{Request, Study};
use crate::table::example;
use crate::theorem::{Theorem, numeration_text, spaced};
use crate::{Finding, Game, Goal, Period, Proof, Quotient, Verdict, tuning};

impl Game {
    /// The certificate of a proof, or `None` if nothing was proved about this game.
    pub fn proof_certificate(&self, proof: &Proof) -> Option<String> {
        let (theorem, mut draft) = (proof.theorem.as_ref()?, Draft::default());
        require_game("proof", theorem.game(), self.rules()).ok()?;
        let number = draft.theorem(theorem);
        let other = if self.rules().list.is_some() {
            "folds\n"
        } else {
            theorem.law().map_or("algebra\n", |_| "unfolding 0\n")
        };
        let method = theorem.automata().map_or(other.to_owned(), |own| by_automata(&own.numeration));
        if let Some(formula) = proof.formula.as_ref().filter(|_| proof.lemmas.iter().all(|own| own.label != "formula"))
        {
            draft.claim("formula", formula, None, &method, &[number]);
        }
        for lemma in &proof.lemmas {
            let (method, theorems) = draft.method(&lemma.reasoning);
            let using: Vec<usize> = theorems.iter().map(|theorem| draft.theorem(theorem)).collect();
            draft.claim(&lemma.label, &lemma.claim.to_string(), None, &method, &using);
        }
        Some(draft.finish(self))
    }

    /// Puts the proof's certificate to the separate checker. If that accepts it within the budget, or five minutes
    /// if there is no time limit, the proof becomes `checked`. A rejection, which would be a bug, withdraws the proof.
    pub fn recheck(&self, proof: &mut Proof, budget: &Budget) -> Result<()> {
        let Some(certificate) = self.proof_certificate(proof) else { return Ok(()) };
        tracing::info!("the separate checker is verifying the certificate");
        // The checker may need hours for a long period, which nobody expects of a call without a time limit.
        let budget = budget.with_time(budget.remaining().unwrap_or(Duration::from_secs(300)));
        match grundy_checker::verify(certificate.as_bytes(), &budget) {
            Ok(_) => proof.checked = true,
            Err(Error::Limit(Limit::Cancelled)) => return Err(Limit::Cancelled.into()),
            Err(Error::Limit(limit)) => tracing::info!("it did not finish: {limit}"),
            Err(Error::Input(fault)) => {
                let reason = format!("a proof was found, but the separate checker rejects it: {}", fault.message());
                (proof.verdict, proof.reason, proof.theorem) = (Verdict::Unknown, Some(reason), None);
                (proof.formula, proof.numeration, proof.states, proof.period) = (None, None, None, None);
                (proof.ranking, proof.checked, proof.openings, proof.strategy) = (Vec::new(), false, None, None);
                proof.draws = None;
            }
        }
        Ok(())
    }

    /// One certificate of all the findings that are proved or refuted, or `None` if there are none. A finding about
    /// another game is an error.
    ///
    /// The checker searches far more slowly than the tables do. Where a finding rests on a long search, the budget goes
    /// into finding a theorem that spares it.
    pub fn findings_certificate(&self, findings: &[Finding], budget: &Budget) -> Result<Option<String>> {
        let (mut draft, mut study) = (Draft::default(), Study::of(self, budget));
        for finding in findings {
            require_game("finding", &finding.game, self.rules())?;
            let Some(reasoning) = &finding.reasoning else { continue };
            let (method, mut theorems) = draft.method(reasoning);
            if let Reasoning::Evaluation(used) = reasoning {
                theorems = self.shortcuts(finding, used, &mut study, budget)?;
            }
            draft.finding(finding, &method, &theorems);
        }
        Ok((!draft.claims.is_empty()).then(|| draft.finish(self)))
    }

    /// The certificate of a period, or `None` if it is not proved. A period of another game is an error.
    pub fn period_certificate(&self, period: &Period, budget: &Budget) -> Result<Option<String>> {
        match &period.proof {
            Some(PeriodProof::Theorem(theorem)) => {
                require_game("period", theorem.game(), self.rules())?;
                budget.fits(period.pattern.map_or(0, |own| 12 * u128::from(own.preperiod + own.period)))?;
                Ok(Some(Draft { theorems: vec![theorem.certificate()], ..Draft::default() }.finish(self)))
            }
            Some(PeriodProof::Claim(finding)) => self.findings_certificate(std::slice::from_ref(finding), budget),
            None => Ok(None),
        }
    }

    /// The certificate of a misère quotient, whole or partial. One of another game is an error.
    pub fn quotient_certificate(&self, quotient: &Quotient) -> Result<String> {
        require_game("quotient", &quotient.game, self.rules())?;
        let (own, monoid) = (&quotient.found, &quotient.found.monoid);
        let mut text = format!("quotient {} {}\n", monoid.order(), monoid.products[0].len());
        for (element, (row, &is_lost)) in monoid.products.iter().zip(&monoid.is_lost).enumerate() {
            text += format!("element {element} {} {}", if is_lost { "P" } else { "N" }, spaced(row)).trim_end();
            text.push('\n');
        }
        text.extend(own.heaps.chunks(24).map(|heaps| format!("heaps {}\n", spaced(heaps))));
        text.extend(own.period.map(|(preperiod, period)| format!("period {preperiod} {period}\n")));
        Ok(Draft { version: 3, theorems: vec![text], ..Draft::default() }.finish(self))
    }

    /// The theorems that an evaluation used, and one more if the checker is slow without it.
    fn shortcuts(
        &self,
        finding: &Finding,
        used: &[Arc<Theorem>],
        study: &mut Study,
        budget: &Budget,
    ) -> Result<Vec<Arc<Theorem>>> {
        let mut alone = Draft::default();
        alone.finding(finding, BY_EVALUATION, used);
        match grundy_checker::verify(alone.finish(self).as_bytes(), &budget.with_work(tuning::CHECKER_SEARCH)) {
            Err(Error::Limit(Limit::Cancelled)) => return Err(Limit::Cancelled.into()),
            Err(Error::Limit(_)) => {}
            _ => return Ok(used.to_vec()),
        }
        let claim = self.claim("", &finding.claim)?;
        let asks_values = Node::Cond(&claim.0.formula).walk().any(|node| matches!(node, Node::Term(Term::Measure(..))));
        let goal = if asks_values { Goal::Grundy } else { Goal::Outcomes };
        for region in self.hypotheses(&finding.claim).into_iter().map(Some).chain([None]) {
            match study.theorem(&Request { goal, region, ..Request::default() }, &budget.share(0.25)) {
                Err(Error::Limit(Limit::Cancelled)) => return Err(Limit::Cancelled.into()),
                Ok(Ok(found)) => return Ok(used.iter().cloned().chain([found]).collect()),
                _ => {}
            }
        }
        Ok(used.to_vec())
    }

    /// The hypotheses of a claim, as regions that play may be unable to leave.
    fn hypotheses(&self, claim: &str) -> Vec<Region> {
        let Ok(Form::Logic(Connective::Implies, sides)) = syntax::formula(claim).map(|own| own.form) else {
            return Vec::new();
        };
        let parts =
            if let Form::Logic(Connective::And, parts) = &sides[0].ungrouped().form { parts } else { &sides[..1] };
        parts.iter().filter_map(|part| Region::new(self.rules(), part.clone())).collect()
    }
}

const BY_EVALUATION: &str = "evaluation\n";

fn by_automata(numeration: &Numeration) -> String {
    format!("automata {}\n", numeration_text(numeration))
}

#[derive(Default)]
struct Draft {
    /// The least version of the format that holds it, so that earlier releases can verify it if they know enough.
    version: u32,
    theorems: Vec<String>,
    claims: String,
}

impl Draft {
    fn needs(&mut self, version: u32, is_needed: bool) {
        self.version = self.version.max(if is_needed { version } else { 1 });
    }

    /// The theorem's number; equal theorems are written once.
    fn theorem(&mut self, theorem: &Theorem) -> usize {
        let text = theorem.certificate();
        self.needs(2, theorem.algebra().is_some() || theorem.automata().is_some_and(|own| own.classes.is_some()));
        self.needs(3, theorem.automata().is_some_and(|own| !own.numeration.quotients().is_empty()));
        self.needs(3, theorem.law().is_some());
        1 + self.theorems.iter().position(|known| *known == text).unwrap_or_else(|| {
            self.theorems.push(text);
            self.theorems.len() - 1
        })
    }

    /// What follows `by`, and the theorems that it uses.
    fn method(&mut self, reasoning: &Reasoning) -> (String, Vec<Arc<Theorem>>) {
        self.needs(2, matches!(reasoning, Reasoning::Algebra(..)));
        self.needs(3, matches!(reasoning, Reasoning::Automata(numeration, _) if !numeration.quotients().is_empty()));
        match reasoning {
            Reasoning::Automata(numeration, theorem) => (by_automata(numeration), theorem.iter().cloned().collect()),
            Reasoning::Algebra(theorem, steps) => (format!("algebra\n{steps}"), theorem.iter().cloned().collect()),
            Reasoning::Unfolding(theorem, depth, steps) => {
                (format!("unfolding {depth}\n{steps}"), vec![theorem.clone()])
            }
            Reasoning::Folds(theorem) => ("folds\n".to_owned(), vec![theorem.clone()]),
            Reasoning::Evaluation(theorems) => (BY_EVALUATION.to_owned(), theorems.clone()),
        }
    }

    fn finding(&mut self, finding: &Finding, method: &str, theorems: &[Arc<Theorem>]) {
        let using: Vec<usize> = theorems.iter().map(|theorem| self.theorem(theorem)).collect();
        self.claim(&finding.label, &finding.claim, finding.counterexample.as_deref(), method, &using);
    }

    fn claim(&mut self, label: &str, formula: &str, fails: Option<&[(String, Int)]>, method: &str, using: &[usize]) {
        self.needs(2, ["median(", "can_move("].iter().any(|call| formula.contains(call)));
        let label = label.replace(char::is_control, " ");
        let verdict = fails.map_or("holds".to_owned(), |values| {
            values.iter().fold("fails".to_owned(), |line, (_, value)| format!("{line} {value}"))
        });
        self.claims += &format!("claim {label}\nformula {formula}\n{verdict}\nby {method}");
        self.claims.extend(using.iter().map(|number| format!("using {number}\n")));
    }

    fn finish(mut self, game: &Game) -> String {
        let play = if game.is_misere() { "misere" } else { "normal" };
        self.needs(2, game.given().is_some() || game.rules().irregularity().is_some());
        self.needs(3, !game.rules().endings.is_plain());
        let mut text = format!("grundy certificate {}\nplay {play}\n", self.version);
        let is_set = |(name, _): &(String, String)| game.rules().settings.set.iter().any(|(set, _)| set == name);
        text.extend(game.params().into_iter().filter(is_set).map(|(name, value)| format!("set {name} = {value}\n")));
        if let Some((params, given)) = game.given() {
            text += &format!(
                "all {}\ngiven {given}\nsuch as {}\n",
                spaced(params),
                spaced(example(game.rules()).unwrap_or_default())
            );
        }
        text.extend(
            game.source().lines().map(|line| if line.is_empty() { "|\n".to_owned() } else { format!("| {line}\n") }),
        );
        text.extend(self.theorems.iter().zip(1..).map(|(theorem, number)| format!("theorem {number}\n{theorem}")));
        text + &self.claims + "end\n"
    }
}
