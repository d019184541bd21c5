//! The commands, one a file.

mod asked;
mod check;
mod completions;
mod games;
mod paper;
mod period;
mod play;
mod plot;
mod prove;
mod query;
mod quotient;
mod report;
mod solve;
mod sweep;
mod table;
mod verify;

use crate::context::Context;
use crate::exit::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Solve(solve::Solve),
    Table(table::Table),
    Prove(prove::Prove),
    Check(check::Check),
    Verify(verify::Verify),
    Plot(plot::Plot),
    Period(period::Period),
    Quotient(quotient::Quotient),
    List(query::List),
    Count(query::Count),
    Report(report::Report),
    Paper(paper::Paper),
    Play(play::Play),
    Sweep(sweep::Sweep),
    Games(games::Games),
    Completions(completions::Completions),
}

impl Command {
    /// `interface` describes the whole program, for its completions.
    pub fn run(self, context: &Context, interface: fn() -> clap::Command) -> Result {
        match self {
            Command::Solve(command) => command.run(context),
            Command::Table(command) => command.run(context),
            Command::Prove(command) => command.run(context),
            Command::Check(command) => command.run(context),
            Command::Verify(command) => command.run(context),
            Command::Plot(command) => command.run(context),
            Command::Period(command) => command.run(context),
            Command::Quotient(command) => command.run(context),
            Command::List(command) => command.run(context),
            Command::Count(command) => command.run(context),
            Command::Report(command) => command.run(context),
            Command::Paper(command) => command.run(context),
            Command::Play(command) => command.run(context),
            Command::Sweep(command) => command.run(context),
            Command::Games(command) => command.run(context),
            Command::Completions(command) => command.run(interface()),
        }
    }
}
