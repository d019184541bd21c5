//! The format of a certificate; `docs/certificates.md` describes it. A line that is not expected rejects the file.

use std::borrow::Cow;
use std::fmt;
use std::iter::Peekable;
use std::str::{FromStr, Lines};

use grundy_rules::eval::Evaluator;
use grundy_rules::{Budget, Error, Game, Int, Result, Settings, limits, unmarked};

use crate::algebra::ClosedText;
use crate::decide::Trie;
use crate::numeration::Numeration;
use crate::period::{Argument, Period};
use crate::quotient::{self, Quotient};
use crate::recurrence::RecurrenceText;
use crate::reject::ensure;

/// The newest version of the format. Every earlier one is still read.
pub const VERSION: u32 = 3;

/// The size of the largest certificate.
pub const MOST_BYTES: usize = 256 << 20;

pub enum Block<'a> {
    Theorem(TheoremText<'a>),
    Period(Period),
    Quotient(Quotient),
    Recurrence(RecurrenceText<'a>),
    /// The lost positions of a game with draws, with their ranks.
    Retrograde(Numeration, Automaton),
    Closed(ClosedText<'a>),
    /// A formula and a ranking.
    Folds(&'a str, Vec<&'a str>),
    Claim(ClaimText<'a>),
}

/// Has levels or a function, and not both.
pub struct TheoremText<'a> {
    pub numeration: Numeration,
    pub region: Option<&'a str>,
    pub ranking_numeration: Numeration,
    pub ranking: Vec<&'a str>,
    /// If present, the only level is shown by these classes of equal value.
    pub classes: Option<Automaton>,
    pub levels: Vec<Automaton>,
    pub function: Option<Automaton>,
}

pub struct Automaton {
    pub accepting: Vec<bool>,
    pub trie: Trie,
}

pub enum Method<'a> {
    Automata(Numeration),
    Evaluation,
    Folds,
    /// With the lines of a refutation, or with none if the claim is the theorem's own formula.
    Algebra(Vec<&'a str>),
    /// Likewise, after so many unfoldings of a recurrence.
    Unfolding(usize, Vec<&'a str>),
}

pub struct ClaimText<'a> {
    pub label: &'a str,
    pub formula: &'a str,
    pub counterexample: Option<Vec<Int>>,
    pub method: Method<'a>,
    /// Theorems, counted from 1.
    pub using: Vec<usize>,
}

/// Whether a file that starts with these bytes may be a certificate.
pub fn starts_as_one(bytes: &[u8]) -> bool {
    unmarked(&bytes[..bytes.len().min(256)]).0.trim_start().starts_with("grundy certificate ")
}

pub fn text<'a>(bytes: &'a [u8], budget: &Budget) -> Result<Cow<'a, str>> {
    ensure(starts_as_one(bytes), "this is no certificate: it does not start as one")?;
    ensure(bytes.len() <= MOST_BYTES, &format!("a certificate has at most {} MB", MOST_BYTES >> 20))?;
    budget.fits(12 * bytes.len() as u128)?;
    let (text, malformed) = unmarked(bytes);
    ensure(!malformed, "the certificate is not UTF-8 text")?;
    // The rule language ends a line at a carriage return, so no line may hide one.
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text })
}

pub fn certificate<'a>(text: &'a str, budget: &Budget) -> Result<(Game, Vec<Block<'a>>)> {
    let mut reader = Reader { lines: text.lines().peekable(), taken: 0, budget };
    let version: u32 = number(reader.expect("grundy certificate")?)?;
    ensure(
        (1..=VERSION).contains(&version),
        &format!("the certificate has version {version}, and this checker reads 1 to {VERSION}"),
    )?;
    ensure(text.lines().next_back() == Some("end"), "the certificate is cut off: its last line is not `end`")?;
    let game = reader.game()?;
    let blocks = reader.blocks(game.dimension()).map_err(|error| error.context(&format!("(line {})", reader.taken)))?;
    Ok((game, blocks))
}

fn number<T: FromStr>(word: &str) -> Result<T> {
    let plain = word.len() as u64 <= limits::NUMBER_BITS / 3 && word.bytes().all(|b| b.is_ascii_digit() || b == b'-');
    plain.then(|| word.parse().ok()).flatten().ok_or_else(|| Error::input("a number is malformed or out of range"))
}

fn numeration(text: &str) -> Result<Numeration> {
    if let Some(quotients) = text.strip_prefix("fraction ") {
        return Numeration::continued(quotients.split(' ').map(number).collect::<Result<_>>()?);
    }
    let (recurrence, initial) = text.split_once(" from ").ok_or(Error::input("a numeration has no `from`"))?;
    let list = |text: &str| text.split(' ').map(number).collect::<Result<_>>();
    Numeration::new(list(recurrence)?, list(initial)?)
}

struct Reader<'a, 'b> {
    lines: Peekable<Lines<'a>>,
    taken: usize,
    budget: &'b Budget,
}

impl<'a> Reader<'a, '_> {
    /// The rest of the next line, if that starts with the word.
    fn take(&mut self, word: &str) -> Option<&'a str> {
        let rest = self.lines.peek()?.trim_end().strip_prefix(word)?;
        let rest = if rest.is_empty() { rest } else { rest.strip_prefix(' ')? };
        self.taken += 1;
        self.lines.next().map(|_| rest)
    }

    fn expect(&mut self, word: &str) -> Result<&'a str> {
        self.take(word).ok_or_else(|| {
            self.taken += 1;
            Error::input(format!("`{word}` was expected"))
        })
    }

    fn all(&mut self, word: &str) -> Vec<&'a str> {
        std::iter::from_fn(|| self.take(word)).collect()
    }

    fn numbers<T: FromStr>(&self, text: &str) -> Result<Vec<T>> {
        let each = |word: &str| self.budget.spend(1000).map_err(Error::from).and_then(|()| number(word));
        text.split_ascii_whitespace().map(|word| if word.len() > 20 { each(word) } else { number(word) }).collect()
    }

    fn fixed<const N: usize>(&self, text: &str) -> Result<[u64; N]> {
        let numbers = self.numbers::<u32>(text)?.into_iter().map(u64::from).collect::<Vec<_>>();
        numbers.try_into().map_err(|_| Error::input(format!("{N} numbers were expected")))
    }

    fn game(&mut self) -> Result<Game> {
        let play = self.expect("play")?;
        let assignment = |line: &str| line.split_once(" = ").map(|(name, value)| (name.to_owned(), value.to_owned()));
        let (set, all) = (self.all("set"), self.take("all"));
        let family =
            all.map(|all| Ok::<_, Error>((all, self.expect("given")?, self.expect("such as")?))).transpose()?;
        let rules = self.all("|").join("\n");
        let size = set.iter().map(|line| line.len()).sum::<usize>().max(rules.len());
        ensure(size <= limits::FILE_BYTES, "the rules are too long")?;
        let set = set.into_iter().map(assignment).collect::<Option<_>>().ok_or(Error::input("a `set` has no `=`"))?;
        let game = Game::load("rules", &rules, &Settings { set, misere: play == "misere" })?;
        ensure(play == if game.misere { "misere" } else { "normal" }, "`play` is not the convention of the rules")?;
        let Some((all, given, example)) = family else { return Ok(game) };
        ensure(all.len() + given.len() <= limits::FILE_BYTES, "the condition is too long")?;
        let (game, example) =
            (game.family(&Vec::from_iter(all.split(' ').map(str::to_owned)), given)?, self.numbers::<Int>(example)?);
        let fits = example.len() == game.free_params() && !example.iter().any(Int::is_negative);
        let meets = |family: &grundy_rules::Family| Evaluator::new(&example, self.budget).holds(&family.condition);
        ensure(fits && game.family.as_ref().map_or(Ok(false), meets)?, "the example is no game of the family")
            .map(|()| game)
    }

    /// The steps of a refutation. No other line starts with one of their words.
    fn steps(&mut self) -> Vec<&'a str> {
        let is_step = |line: &&str| {
            matches!(
                line.split(' ').next(),
                Some("let" | "split" | "try" | "above" | "below" | "add" | "round" | "false")
            )
        };
        let steps: Vec<&str> = std::iter::from_fn(|| self.lines.next_if(is_step)).collect();
        self.taken += steps.len();
        steps
    }

    fn closed(&mut self, formula: &'a str) -> Result<ClosedText<'a>> {
        let ranking = self.all("rank");
        ensure(ranking.len() <= 50, "the ranking has too many terms")?;
        Ok(ClosedText { formula, ranking, refutations: self.refutations() })
    }

    fn refutations(&mut self) -> Vec<Vec<&'a str>> {
        std::iter::from_fn(|| self.take("refutation").map(|_| self.steps())).collect()
    }

    fn blocks(&mut self, dimension: usize) -> Result<Vec<Block<'a>>> {
        let mut blocks = Vec::new();
        while let Some(index) = self.take("theorem") {
            ensure(number::<usize>(index)? == blocks.len() + 1, "theorems are numbered in order from 1")?;
            blocks.push(match self.take("period") {
                Some(pattern) => Block::Period(self.period(pattern)?),
                None if let Some(formula) = self.take("formula") => Block::Closed(self.closed(formula)?),
                None if let Some(formula) = self.take("folds") => Block::Folds(formula, self.all("rank")),
                None if let Some(own) = self.take("retrograde") => {
                    Block::Retrograde(numeration(own)?, self.automaton(dimension + 1)?)
                }
                None if let Some(size) = self.take("quotient") => Block::Quotient(self.quotient(size)?),
                None if let Some(formula) = self.take("recurrence") => {
                    let (span, before) = (self.take("span"), self.all("before"));
                    Block::Recurrence(RecurrenceText { formula, span, before, refutations: self.refutations() })
                }
                None => Block::Theorem(self.theorem(dimension)?),
            });
        }
        while let Some(label) = self.take("claim") {
            let formula = self.expect("formula")?;
            let counterexample = self.take("fails").map(|values| self.numbers(values)).transpose()?;
            ensure(counterexample.is_some() || self.expect("holds")?.is_empty(), "`holds` stands alone")?;
            let method = match self.expect("by")? {
                "evaluation" => Method::Evaluation,
                "folds" => Method::Folds,
                "algebra" => Method::Algebra(self.steps()),
                other if let Some(depth) = other.strip_prefix("unfolding ") => {
                    Method::Unfolding(number(depth)?, self.steps())
                }
                other => Method::Automata(numeration(
                    other.strip_prefix("automata ").ok_or(Error::input("the method is unknown"))?,
                )?),
            };
            let using = self.all("using").into_iter().map(number).collect::<Result<_>>()?;
            blocks.push(Block::Claim(ClaimText { label, formula, counterexample, method, using }));
        }
        ensure(self.expect("end")?.is_empty() && self.lines.next().is_none(), "something follows `end`")?;
        ensure(!blocks.is_empty(), "the certificate states nothing").map(|()| blocks)
    }

    fn theorem(&mut self, dimension: usize) -> Result<TheoremText<'a>> {
        let (own, region) = (numeration(self.expect("numeration")?)?, self.take("region"));
        let (ranking_numeration, ranking) = (numeration(self.expect("ranking")?)?, self.all("rank"));
        ensure(ranking.len() <= 50, "the ranking has too many terms")?;
        let classes = self
            .take("classes")
            .map(|rest| ensure(rest.is_empty(), "`classes` stands alone").and_then(|()| self.automaton(dimension + 1)));
        let (classes, mut levels) = (classes.transpose()?, Vec::new());
        while let Some(value) = self.take("level") {
            ensure(number::<usize>(value)? == levels.len(), "levels are numbered in order from 0")?;
            levels.push(self.automaton(dimension)?);
        }
        ensure(classes.is_none() || levels.len() == 1, "classes are followed by level 0 alone")?;
        let mut function = None;
        if levels.is_empty() {
            ensure(self.expect("function")?.is_empty(), "`function` stands alone")?;
            function = Some(self.automaton(dimension + 1)?);
        }
        Ok(TheoremText { numeration: own, region, ranking_numeration, ranking, classes, levels, function })
    }

    fn automaton(&mut self, width: usize) -> Result<Automaton> {
        let states: usize = number::<u32>(self.expect("states")?)? as usize;
        let (mut accepting, mut trie) = (Vec::new(), Trie::default());
        for state in 0..states.max(1) {
            self.budget.spend(1000)?;
            let verdict = self.expect(&format!("state {state}"))?;
            ensure(state < states && matches!(verdict, "accepts" | "rejects"), "a state is malformed")?;
            accepting.push(verdict == "accepts");
            while let Some((letter, target)) = self.lines.peek().and_then(|line| line.trim_end().split_once(" -> ")) {
                self.taken += 1;
                self.lines.next();
                let (letter, target): (Vec<u8>, usize) = (self.numbers(letter)?, number(target)?);
                ensure(letter.len() == width && target < states, "a transition has no such letter or no such state")?;
                self.budget.fits(60 * trie.len() as u128)?;
                let node = letter[..width - 1].iter().fold(state, |node, &digit| {
                    let new = states + trie.len();
                    *trie.entry((node, digit)).or_insert(new)
                });
                ensure(trie.insert((node, letter[width - 1]), target).is_none(), "a transition is repeated")?;
            }
        }
        Ok(Automaton { accepting, trie })
    }

    fn quotient(&mut self, size: &str) -> Result<Quotient> {
        let [order, generators] = self.fixed(size)?.map(|number| number as usize);
        ensure((1..=quotient::MOST).contains(&order), "the quotient is too large")?;
        let (mut products, mut is_lost) = (Vec::<Vec<usize>>::new(), Vec::new());
        for element in 0..order {
            let line = self.expect(&format!("element {element}"))?;
            let (outcome, row) = line.split_once(' ').unwrap_or((line, ""));
            let row = products.push_mut(self.numbers(row)?);
            ensure(matches!(outcome, "P" | "N") && row.len() == generators, "an element is malformed")?;
            is_lost.push(outcome == "P");
        }
        let heaps = self.all("heaps").into_iter().map(|line| self.numbers(line)).collect::<Result<Vec<_>>>()?.concat();
        ensure((1..=quotient::MOST).contains(&heaps.len()), "the quotient has no heap, or too many")?;
        ensure(products.iter().flatten().chain(&heaps).all(|&element| element < order), "there is no such element")?;
        Ok(Quotient { products, is_lost, heaps, period: self.take("period").map(|line| self.fixed(line)).transpose()? })
    }

    fn period(&mut self, pattern: &str) -> Result<Period> {
        let [preperiod, period, saltus] = self.fixed(pattern)?;
        let [checked] = self.expect("checked").and_then(|line| self.fixed(line))?;
        let argument = match self.expect("by")? {
            "repetition" => Argument::Repetition,
            "growth" => Argument::Growth,
            other => {
                let numbers = other.strip_prefix("covering ").ok_or(Error::input("the argument is unknown"))?;
                self.fixed(numbers).map(|[block, floor]| Argument::Covering { block, floor })?
            }
        };
        let mut values: Vec<u32> = Vec::new();
        while let Some(line) = self.take("values") {
            self.budget.spend(1000)?;
            values.extend(self.numbers::<u32>(line)?);
        }
        ensure(period > 0 && values.len() as u64 == preperiod + period, "the values must end with the first period")?;
        Ok(Period { preperiod, period, saltus, checked, argument, values })
    }
}

/// What the theorem says.
impl fmt::Display for TheoremText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.region.map_or(Ok(()), |region| write!(f, "where {region}, "))?;
        f.write_str("play always ends, and the certificate's ")?;
        match self.levels.len() {
            0 => f.write_str("automaton gives the Grundy value of every position")?,
            1 => f.write_str("automaton accepts exactly the P-positions")?,
            count => write!(f, "automata accept exactly the positions of Grundy value 0 to {}", count - 1)?,
        }
        write!(f, " ({})", self.numeration)
    }
}
