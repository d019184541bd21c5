//! `grundy solve`.

use grundy::{Budget, Error, Game, Method, Position, Settings, SolveOptions, Solver};
use grundy_views::{solution, strategy};

use crate::context::Context;
use crate::exit::{Exit, Failure, Result, note};
use crate::input::Lines;
use crate::rows::Rows;

/// Say who wins a position, and how
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grundy solve fibonacci-nim 10^100\n  grundy solve nim 3 4 5\n  grundy solve nim 3 --plus wythoff 4,6"
)]
pub struct Solve {
    /// A file, a built-in game or a code
    game: String,
    /// Such as 4,6 or 10^100+1; several make a sum. With `-`, one position a line is read from standard input
    #[arg(required = true, allow_negative_numbers = true)]
    position: Vec<String>,
    /// Add a part from another game; may be repeated
    #[arg(long, num_args = 2, value_names = ["GAME", "POSITION"])]
    plus: Vec<String>,
    /// Force a method [default: search small positions, prove a theorem for large ones]
    #[arg(long, value_parser = ["search", "theorem"])]
    method: Option<String>,
    /// List at most N winning moves [default: 100, and fewer in a sum of over 10,000 parts]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Where nothing is proved, answer from a guessed formula or recurrence, and say so
    #[arg(long, conflicts_with = "method")]
    assume_guess: bool,
}

const SECONDS: u64 = 60;

impl Solve {
    pub fn run(self, context: &Context) -> Result {
        let (mut games, mut extra) = (vec![context.game(&self.game)?], Vec::new());
        let budget = context.budget(SECONDS);
        for pair in self.plus.chunks(2) {
            let game = Game::open(&pair[0], &Settings::default())?;
            game.reading().into_iter().for_each(note);
            extra.extend(context.position(&game, &pair[1], "", &budget)?.into_iter().map(|part| (games.len(), part)));
            games.push(game);
        }
        let mut options = SolveOptions::default();
        options.method = self.method.map(|method| if method == "search" { Method::Search } else { Method::Theorem });
        (options.accepts_draws, options.assumes_guess) = (true, self.assume_guess);
        if let Some(limit) = self.limit {
            (options.limit, options.most_parts) = (limit, usize::MAX);
        }
        if self.position == ["-"] && !context.options.json {
            // A line has room for one move, and none for a value.
            (options.limit, options.wants_grundy) = (options.limit.min(1), false);
        }
        let games: Vec<&Game> = games.iter().collect();
        let mut solver = Solver::new(&games);
        let mut answer = |typed: &str, place: &str, budget: &Budget| {
            let own = context.position(games[0], typed, place, budget)?.into_iter().map(|part| (0, part));
            let parts: Vec<(usize, Position)> = own.chain(extra.iter().cloned()).collect();
            let found = solver.solve_sum(&parts, &options, budget)?;
            let of_parts: Vec<&Game> = parts.iter().map(|(game, _)| games[*game]).collect();
            let is_by_law = found.guess.is_some() || !found.exhaustive && solver.has_recurrence();
            let case = || {
                let [position] = &found.position[..] else { return None };
                found.winning_moves.first().filter(|_| options.method != Some(Method::Search) && !is_by_law)?;
                strategy::hint(of_parts[0], &strategy::at_a_glance(of_parts[0], budget)?, position, budget)
            };
            let words = || match place {
                "" => solution::text(&of_parts, &found) + &case().map_or(String::new(), |case| format!("\n{case}")),
                _ => solution::line(&of_parts, &found),
            };
            context.print(|| solution::json(&found, None), words)
        };
        if self.position != ["-"] {
            return answer(&self.position.join(" "), "", &budget).map(|()| Exit::Answered);
        }
        // A bad line gets an error line, so that answers stay in step with questions. Time spent waiting for input is
        // not the command's, so each line has the whole limit.
        let (mut lines, mut rows, mut exit) = (Lines::of_stdin(), Rows::new(games[0]), None);
        context.rest();
        while let Some(line) = lines.read()? {
            let Some(typed) = rows.position(&line).transpose() else { continue };
            let place = format!("(line {})", lines.number);
            let answered =
                typed.map_err(Failure::from).and_then(|typed| answer(&typed, &place, &context.budget(SECONDS)));
            context.rest();
            let exit = exit.get_or_insert(Exit::Answered);
            match answered {
                Err(Failure::Library(error)) if error != grundy::Limit::Cancelled.into() => {
                    let (error, typed) = (error.context(&place), line.trim());
                    let message = if let Error::Input(fault) = &error {
                        fault.message().to_owned()
                    } else {
                        error.to_string().replace('\n', "")
                    };
                    context.print(
                        || serde_json::json!({"input": typed, "error": message}),
                        || format!("{}: {message}", grundy_rules::clipped(typed)),
                    )?;
                    let own = Failure::Library(error).report(context.is_late());
                    *exit = if *exit == Exit::BadInput { *exit } else { own };
                }
                other => other?,
            }
        }
        if exit.is_none() {
            note("warning: standard input holds no position");
        }
        Ok(exit.unwrap_or(Exit::Answered))
    }
}
