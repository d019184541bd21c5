//! The command line: a thin front end to the library. It is a library itself so that the Python package can ship it.

mod commands;
mod context;
mod exit;
mod input;
mod output;
mod progress;
mod prompt;
mod proof_files;
mod rows;
mod values;
mod watch;
mod wording;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use context::{Context, Options};
pub use values::size;

/// Solve impartial heap games from their rules: tabulate, find the pattern, prove it, and play at any size.
///
/// GAME is a .game or .pddl file, a built-in game (see `grundy games`), a code such as 0.77, subtract:1,3,4 or
/// all-but:2,4.
#[derive(Parser)]
#[command(name = "grundy", version, max_term_width = 110)]
#[command(after_help = "Exit codes: 0 answered or proved, 1 refuted, 2 bad input, 3 undecided or a limit was reached.")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    options: Options,
}

/// Runs the program on its arguments, the first being its name, and returns the exit code.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Cli { command, options } = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _closed = error.print();
            return error.exit_code() as u8;
        }
    };
    let context = Context::new(options);
    let outcome = command.run(&context, Cli::command);
    context.rest();
    outcome.unwrap_or_else(|failure| failure.report(context.is_late())) as u8
}
