//! The proof in words. It says nothing that is not a step of the outline, or a part of the theorem's own proof.

use grundy::{Clash, Goal, Landing, Means, Obstacles, Outline, Proof, Step};
use grundy_rules::syntax;

use super::pen::{Pen, series};
use super::theorems::{kind, number};
use crate::cycle::Cycle;
use crate::text::period_claim;

struct Writer<'a> {
    pen: &'a Pen<'a>,
    proof: &'a Proof,
    outline: &'a Outline,
    /// The set that the theorem describes, and the function.
    set: String,
    function: String,
}

impl Writer<'_> {
    fn certificate(&self) -> String {
        self.pen.markup.code(&self.pen.certificate)
    }

    /// The end of a sentence whose steps may take more than a pencil.
    fn checked<'s>(&self, steps: impl IntoIterator<Item = &'s Step>) -> String {
        let hard: Vec<&Step> = steps.into_iter().filter(|step| step.means != Means::Arithmetic).collect();
        let Some(first) = hard.first() else { return ".".to_owned() };
        let how = if first.means == Means::Algebra { "cases in polynomial arithmetic" } else { "an automaton" };
        let labels = series(hard.iter().map(|step| self.pen.markup.code(&step.label)));
        format!(" (by {how}: {labels} in {}).", self.certificate())
    }

    /// For a part of the proof that has no steps.
    fn by_machine(&self) -> String {
        let (proof, file) = (self.proof, self.certificate());
        match (proof.states, &proof.numeration) {
            _ if self.pen.game.list_name().is_some() => format!(
                "An automaton decides this for all values of the totals at once; the certificate is {file}.\n\n"
            ),
            _ if proof.is_by_algebra() => {
                format!("This is checked by machine, by cases in polynomial arithmetic; the certificate is {file}.\n\n")
            }
            (Some(states), Some(numeration)) if !proof.is_by_period() => format!(
                "Only an automaton does this step. It has {states} state{}, reads positions in the {} numeration, and is in the certificate {file}.\n\n",
                if states == 1 { "" } else { "s" },
                self.pen.markup.text(numeration)
            ),
            _ => format!(
                "This is checked by machine, from the periodic table of Grundy values in the certificate {file}.\n\n"
            ),
        }
    }

    fn clash(&self, clash: &Clash) -> String {
        let all = |facts: &[grundy_rules::ast::Expr]| series(facts.iter().map(|fact| self.pen.math(fact)));
        let end = match clash.facts.len() {
            _ if clash.is_denial => format!("against {}", all(&clash.facts)),
            0 => "the conditions contradict each other outright".to_owned(),
            1 => format!("{} is impossible", all(&clash.facts)),
            2 => format!("{} cannot both hold", all(&clash.facts)),
            _ => format!("{} cannot all hold", all(&clash.facts)),
        };
        let first = clash.forced.as_ref().map_or(String::new(), |(facts, value)| {
            format!(
                "from {} we get {}, {}",
                all(facts),
                self.pen.math(value),
                if clash.is_denial { "" } else { "and then " }
            )
        });
        format!("{first}{end}{}", self.checked(&clash.steps))
    }

    fn rule(&self, rule: &Obstacles) -> String {
        let (markup, count) = (self.pen.markup, self.outline.kinds.len());
        let name = if rule.label.parse::<usize>().is_ok() {
            rule.label.clone()
        } else {
            markup.emphasis(&markup.text(&rule.label))
        };
        let head = format!("Move {name} leaves {}", self.pen.target(&rule.to));
        if let [(_, clash)] = &rule.clashes[..] {
            return format!("{head}, but {}\n\n", self.clash(clash));
        }
        let item = |(pairs, clash): &(Vec<(usize, usize)>, Clash)| {
            let label = match pairs[..] {
                [(from, _), ..] if pairs.len() == count && pairs.iter().all(|own| own.0 == from) => {
                    format!("From {}", kind(from))
                }
                [(_, to), ..] if pairs.len() == count && pairs.iter().all(|own| own.1 == to) => {
                    format!("To {}", kind(to))
                }
                _ => {
                    Vec::from_iter(pairs.iter().map(|&(from, to)| format!("{} to {}", kind(from), kind(to)))).join(", ")
                }
            };
            ("–".to_owned(), format!("{label}: {}", self.clash(clash)))
        };
        format!("{head}.\n\n{}", markup.list(&Vec::from_iter(rule.clashes.iter().map(item))))
    }

    /// That no move joins two P-positions, or keeps the value.
    fn independence(&self, heading: &str) -> String {
        let heading = self.pen.markup.emphasis(heading);
        let Some(rules) = &self.outline.rules else { return format!("{heading} {}", self.by_machine()) };
        let symmetry = self.outline.symmetry.as_ref().map_or(String::new(), |step| {
            format!(
                " As the formula is as symmetric as the game, we may take the move as it is written{}",
                self.checked([step])
            )
        });
        let domain = syntax::file(self.pen.game.source()).ok().and_then(|file| file.positions?.domain);
        let domain =
            domain.map_or(String::new(), |own| format!(" Recall that every position has {}.", self.pen.math(own)));
        format!(
            "{heading} Suppose that one does.{symmetry}{domain}\n\n{}",
            rules.iter().map(|rule| self.rule(rule)).collect::<String>()
        )
    }

    fn landing(&self, to: &str, landing: &Landing) -> String {
        let to = syntax::formula(to).map_or(String::new(), |to| self.pen.target(&to));
        let legal = series(landing.legal.iter().map(|own| self.pen.math(own)));
        let legal = if legal.is_empty() {
            "the move is legal".to_owned()
        } else {
            format!("we have {legal}, so the move is legal")
        };
        let lies = landing
            .kind
            .filter(|_| self.outline.kinds.len() > 1)
            .map_or(format!("in {}", self.set), |own| format!("of kind {}", kind(own)));
        let wins = if to == "nothing" { "it leaves nothing".to_owned() } else { format!("{to} is {lies}") };
        format!("{legal}, and {wins}{}", self.checked([&landing.step]))
    }

    /// That every other position has a move to a P-position.
    fn absorption(&self) -> String {
        let (set, markup, theorem) = (&self.set, self.pen.markup, number(self.proof) + 1);
        let hot = if self.pen.game.is_misere() { "that has a move has one" } else { "has a move" };
        let heading = markup.emphasis(&format!("Every other position {hot} into {set}."));
        let (Some(Ok(cases)), Some((covered, landings))) = (&self.proof.strategy, &self.outline.strategy) else {
            return format!("{heading} {}", self.by_machine());
        };
        let is_plain = cases.last().is_some_and(|case| case.when == "true");
        let covered = if is_plain { String::new() } else { format!(" Some case applies{}", self.checked([covered])) };
        let start = format!("{heading} Take one outside {set}, and follow Theorem {theorem}.{covered}");
        let item = |(at, (case, landing)): (usize, (&grundy::Case, &Landing))| {
            ("–".to_owned(), format!("In case {}, {}", at + 1, self.landing(&case.to, landing)))
        };
        match (&cases[..], &landings[..]) {
            ([], _) => format!("{heading} There is no such position.\n\n"),
            ([case], [landing]) => format!("{start} Then {}\n\n", self.landing(&case.to, landing)),
            _ => {
                format!("{start}\n\n{}", markup.list(&Vec::from_iter(cases.iter().zip(landings).enumerate().map(item))))
            }
        }
    }

    fn termination(&self) -> String {
        let (heading, ranks) = (self.pen.markup.emphasis("Play ends."), &self.proof.ranking);
        match &ranks[..] {
            [] => format!("{heading} Every move leaves smaller heaps, as the certificate shows.\n\n"),
            [only] => format!("{heading} Every move lowers {}, which is never negative.\n\n", self.pen.math(only)),
            _ => format!(
                "{heading} Every move lowers {} in lexicographic order.\n\n",
                self.pen.math(format!("({})", ranks.join(", ")))
            ),
        }
    }

    /// Why a few numbers stand for a list of any length.
    fn folds(&self) -> &'static str {
        match self.pen.game.list_name() {
            Some(_) => {
                " The rules and the formula see the heaps only through a few totals, such as sums, counts, nim-sums and maxima, and a move changes these only by the heaps that it touches. So each point is a statement about a few numbers, however many heaps there are."
            }
            None => "",
        }
    }

    /// Where goals stop play, or it need not end.
    fn of_endings(&self) -> String {
        let (set, rank) = (&self.set, self.proof.ranking.first().map_or("a rank".to_owned(), |own| self.pen.math(own)));
        let progress = match self.pen.game.rules().is_retrograde() {
            true => format!("every move from {set} loses at once, or has a reply into {set} that lowers {rank}"),
            false => "play always ends".to_owned(),
        };
        format!(
            "Let {set} be the set of positions that Theorem {} describes. Call a position won if play stops there with a win for the player to move, or if it has a move into {set}. By induction, {set} is the set of P-positions if it consists of just those positions at which play stops with a loss or every move leads to a won one, and if {progress}. {}",
            number(self.proof),
            self.by_machine()
        )
    }

    fn of_outcomes(&self) -> String {
        if self.pen.game.rules().is_retrograde() || !self.pen.game.rules().endings.goals.is_empty() {
            return self.of_endings();
        }
        let (set, misere) = (&self.set, self.pen.game.is_misere());
        let points = if misere { "four" } else { "three" };
        let start = format!(
            "Let {set} be the set of positions that Theorem {} describes. By induction, these {points} points show that it is the set of P-positions.",
            number(self.proof)
        );
        let moves = misere.then(|| {
            let heading = self.pen.markup.emphasis(&format!("Every position in {set} has a move."));
            let why = self.outline.moves.as_ref().map_or_else(
                || self.by_machine(),
                |step| format!("This follows from the formula and the rules{}\n\n", self.checked([step])),
            );
            format!("{heading} {why}")
        });
        let apart = self.independence(&format!("No move joins two positions in {set}."));
        format!(
            "{start}{}\n\n{apart}{}{}{}",
            self.folds(),
            moves.unwrap_or_default(),
            self.absorption(),
            self.termination()
        )
    }

    fn of_values(&self) -> String {
        let function = &self.function;
        let start = format!(
            "Let {function} be the function that Theorem {} describes. By induction, these three points show that it gives the Grundy values.",
            number(self.proof)
        );
        let named =
            |(at, own): (usize, &grundy_rules::ast::Expr)| format!("of kind {} if {}", kind(at), self.pen.math(own));
        let start = match &self.outline.kinds[..] {
            kinds @ [_, _, ..] if self.outline.rules.is_some() => {
                format!("{start} Call a position {}.", series(kinds.iter().enumerate().map(named)))
            }
            _ => start,
        };
        let reach = self.pen.markup.emphasis(&format!("Every smaller value of {function} is one move away."));
        let apart = self.independence(&format!("No move keeps the value of {function}."));
        format!("{start}{}\n\n{apart}{reach} {}{}", self.folds(), self.by_machine(), self.termination())
    }

    /// A table that has repeated for long enough repeats for ever.
    fn of_period(&self, pattern: grundy::Pattern) -> String {
        format!(
            "The certificate {} lists the Grundy values of the first heaps, and each was checked against the values one move away. \
             They repeat for so long that every move from a later heap is matched by one from the heap a period before, as in the \
             periodicity theorem of Guy and Smith. So by induction {}, and Theorem {} can be read off the list.\n\n",
            self.certificate(),
            self.pen.math(period_claim(self.pen.game, pattern)),
            number(self.proof)
        )
    }
}

pub fn section(pen: &Pen, proof: &Proof, outline: &Outline) -> String {
    let unused =
        |names: [&'static str; 3]| names.into_iter().find(|name| !pen.game.rules().declares(name)).unwrap_or(names[0]);
    let writer = Writer {
        pen,
        proof,
        outline,
        set: pen.math(unused(["S", "K", "Z"])),
        function: pen.math(unused(["f", "g", "F"])),
    };
    let has_steps = outline.rules.is_some() && proof.goal != Goal::Grundy && Cycle::of(proof).is_none();
    let mut text = match proof.period.filter(|_| proof.is_by_period() && !has_steps) {
        Some(pattern) => writer.of_period(pattern),
        None if proof.is_by_induction() => format!(
            "By induction on the sum of the coordinates, which every move lowers. For each case of the formula, the step compares \
             the options of a position with those of smaller ones. That is checked by machine; the certificate is {}.\n\n",
            writer.certificate()
        ),
        None if proof.goal == Goal::Grundy => writer.of_values(),
        None => writer.of_outcomes(),
    };
    let (file, code) = (writer.certificate(), |label| pen.markup.code(label));
    if let Some((_, step)) = &outline.restated {
        let has_kinds = proof.goal != Goal::Grundy;
        let forms = if has_kinds {
            "The short form of the theorem says the same as the long one".to_owned()
        } else {
            format!(
                "The steps use the equal form {}",
                pen.math(outline.restated.as_ref().map_or(String::new(), |own| own.0.to_string()))
            )
        };
        text += &format!("{forms}{}\n\n", writer.checked([step]));
    }
    if matches!(&proof.strategy, Some(Ok(cases)) if !cases.is_empty()) && (outline.strategy.is_none() || !has_steps) {
        text += &format!(
            "Theorem {} is checked by machine, case by case: see {} and the claims after it in {file}.\n\n",
            number(proof) + 1,
            code("cases")
        );
    }
    if proof.openings.is_some() {
        text += &format!(
            "Theorem 1 follows on putting the opening into Theorem 2 (checked by machine: {} in {file}).\n\n",
            code("openings")
        );
    }
    let checked = match proof.checked {
        true => "A checker that shares no code with the prover's search has verified it",
        false => "The separate checker did not finish verifying it within the limits",
    };
    let command = pen.markup.code(&format!("grundy verify {}", pen.certificate));
    pen.markup.proof(&text)
        + &format!(
            "Each step above has been proved by machine, and is in the certificate {file}. {checked}; {command} does so again.\n\n"
        )
}
