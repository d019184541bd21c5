//! `grundy list` and `grundy count`.

use std::ops::ControlFlow;

use grundy::{Int, Query};
use grundy_views::export::{self, Format};
use grundy_views::{json, text};

use crate::context::Context;
use crate::exit::{Exit, Result, note};
use crate::output::Destination;
use crate::values::{bound, number};

const SECONDS: u64 = 60;
/// How much of an infinite list is shown when no limit is given.
const GLIMPSE: u64 = 100;

#[derive(clap::Args)]
struct Question {
    /// A file, a built-in game or a code
    game: String,
    /// A formula of the claim language
    #[arg(
        long = "where",
        value_name = "FORMULA",
        default_value = "true",
        hide_default_value = true,
        allow_hyphen_values = true
    )]
    formula: String,
    /// Ask for the values of these variables instead of for positions
    #[arg(long = "for", value_name = "NAME[,…]", value_delimiter = ',')]
    variables: Vec<String>,
    /// Bound every variable, or each in turn
    #[arg(long, value_name = "N[,M…]", value_delimiter = ',', value_parser = number)]
    to: Vec<Int>,
}

impl Question {
    fn query(&self) -> Query {
        let mut query = Query::new(&self.formula);
        (query.variables, query.to) = (self.variables.clone(), self.to.clone());
        query
    }
}

/// List the positions that satisfy a formula, in increasing order
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy list wythoff --where \"P and a == 100\"\n  grundy list wythoff --where \"P and a <= b\" --nth 10^18"
)]
pub struct List {
    #[command(flatten)]
    question: Question,
    /// In a game with a list, its number of heaps; those of a multiset may be empty
    #[arg(long, value_name = "K", value_parser = bound)]
    heaps: Option<u64>,
    /// Stop after N [default: all, or 100 of infinitely many]
    #[arg(long, value_name = "N", value_parser = bound)]
    limit: Option<u64>,
    /// Give the N-th, counting from 1; with --limit, those from there on
    #[arg(long, value_name = "N", value_parser = number)]
    nth: Option<Int>,
    #[command(flatten)]
    destination: Destination,
}

impl List {
    pub fn run(self, context: &Context) -> Result {
        let game = context.game(&self.question.game)?;
        let format = self.destination.format(context.options.json)?;
        let mut out = context.output(self.destination.output.as_deref(), "the list")?;
        let (budget, skip) = (context.budget(SECONDS), self.nth.as_ref().map_or(Int::ZERO, |nth| nth - &Int::ONE));
        if skip.is_negative() {
            return Err(grundy::Error::input("--nth counts from 1").into());
        }
        let asked = self.limit.or(self.nth.as_ref().map(|_| 1));
        let mut query = self.question.query();
        query.heaps = self.heaps;
        let mut listing = game.list(&query, asked.is_some(), &budget)?;
        let infinite = listing.is_infinite(&budget)?;
        let limit = asked.or(infinite.then_some(GLIMPSE));
        if self.destination.is_on_screen() {
            context.clear_progress();
        }
        let mut list = export::ListWriter::start(out.writer(), format, &listing.columns())?.after(&skip);
        let (mut rows, mut written) = (0, Ok(()));
        if limit != Some(0) {
            listing.each(&skip, &budget, &mut |tuple| {
                (rows, written) = (rows + 1, list.row(tuple));
                if written.is_ok() && Some(rows) != limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
        }
        written?;
        let (basis, cut) = (listing.basis(), Some(rows) == limit);
        list.finish(&[
            ("basis", json::basis(basis).into()),
            ("infinite", infinite.into()),
            ("limit_reached", cut.into()),
        ])?;
        out.finish(&[])?;
        context.clear_progress();
        if format != Format::Json {
            let extent = match (infinite, cut) {
                (true, _) => " of infinitely many",
                (false, true) => ", as asked",
                (false, false) => ", and there are no more",
            };
            note(&format!("{rows} listed{extent}. {}", text::basis(basis)));
        }
        Ok(Exit::Answered)
    }
}

/// Count the positions that satisfy a formula, and sum over them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy count wythoff --where \"P and a <= b <= 10**18\" --sum \"a + b\" --mod 10^9+7\n  grundy count kayles --heaps 3 --to 1000 --unordered\n  grundy count kayles --to 10^18 --by G"
)]
pub struct Count {
    #[command(flatten)]
    question: Question,
    /// Also sum this expression
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    sum: Option<String>,
    /// Give a count for each value of this expression
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    by: Option<String>,
    /// Give the counts and the sum modulo M
    #[arg(long = "mod", value_name = "M", value_parser = number)]
    modulus: Option<Int>,
    /// Count the lost sums of K heaps or other positions, each within --to and satisfying --where; in a game with a
    /// list, its number of heaps
    #[arg(long, value_name = "K", value_parser = bound, conflicts_with = "variables")]
    heaps: Option<u64>,
    /// With --heaps: the order of the heaps does not matter
    #[arg(long, requires = "heaps")]
    unordered: bool,
    /// With --heaps: count the won sums instead
    #[arg(long, requires = "heaps")]
    won: bool,
    /// Where nothing is proved, answer from a guessed formula or recurrence, and say so
    #[arg(long)]
    assume_guess: bool,
}

impl Count {
    pub fn run(self, context: &Context) -> Result {
        let (game, mut query) = (context.game(&self.question.game)?, self.question.query());
        (query.sum, query.by, query.modulus, query.won) = (self.sum, self.by, self.modulus, self.won);
        query.assumes_guess = self.assume_guess;
        let budget = context.budget(SECONDS);
        let count = match self.heaps {
            Some(heaps) => game.count_heaps(heaps, self.unordered, &query, &budget)?,
            None => game.count(&query, &budget)?,
        };
        context.print(|| json::count(&count), || text::count(&count, query.modulus.as_ref()))?;
        Ok(Exit::Answered)
    }
}
