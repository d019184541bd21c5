//! `grundy sweep`.

use std::io::Write;
use std::path::PathBuf;

use grundy::sweep::{self, Plan, Task};

use super::asked::{ClaimFlags, GoalFlags};
use crate::context::Context;
use crate::exit::{Exit, Result, note};

/// Prove, check or find the period of every game in a family, and group the games by answer
#[derive(clap::Args)]
#[command(after_help = "--set takes many values here: k=1..50, k=2,3,5, \"k=1..49 by 2\", \"S=subsets of 1..8\".
--grundy and --value are for prove, and --claim and --only for check. For period, --to is the largest heap.

Examples:
  grundy sweep chocolate --grundy --set k=1..6
  grundy sweep chocolate --claim \"G == y xor z\" --set k=1..20
  grundy sweep \"subtract:subsets of 1..12\" --run period --journal periods.jsonl
  grundy sweep \"0.??\" --run period --time-limit 1
  grundy sweep games/problems --run check")]
pub struct Sweep {
    /// Files, folders, built-in games, codes, or families: 0.7?, "subtract:subsets of 1..9", "all-but:2-subsets of 1..9"
    #[arg(required = true, value_name = "GAME")]
    games: Vec<String>,
    /// What to run on each game [default: prove, or check if claims are named]
    #[arg(long, value_parser = ["prove", "check", "period"])]
    run: Option<String>,
    #[command(flatten)]
    goal: GoalFlags,
    #[command(flatten)]
    claims: ClaimFlags,
    /// Append each row to FILE, as JSON Lines, and skip the jobs that it already has
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
}

impl Sweep {
    pub fn run(self, context: &Context) -> Result {
        if context.options.length.is_some() {
            return Err(
                grundy::Error::input("a sweep takes no --length; write the game with a fixed number of heaps").into()
            );
        }
        context.spare();
        let (options, ClaimFlags { claim, only, to }) = (&context.options, self.claims);
        let mut plan = Plan::new(Task::choose(self.run.as_deref(), self.goal.goal(), only, claim, to)?);
        (plan.misere, plan.memory_limit) = (options.misere, options.memory_limit);
        plan.time_limit = options.time_limit.unwrap_or(plan.time_limit);
        plan.set_numeration(options.numeration.as_deref())?;
        self.games.iter().try_for_each(|spec| plan.add_games(spec))?;
        options.set.iter().try_for_each(|(name, values)| plan.vary(name, values))?;
        let jobs = plan.jobs();
        let mut sweep = sweep::Sweep::start(plan, self.journal.as_deref())?;
        let done = jobs - sweep.pending().len();
        if done > 0 {
            note(&format!("the journal has {done} of the {jobs} jobs"));
        }
        sweep.run(&context.endless_budget(None))?;
        context.clear_progress();
        let print = if options.json { grundy_views::sweep::json } else { grundy_views::sweep::text };
        writeln!(anstream::stdout(), "{}", print(&sweep))?;
        Ok(match Exit::of(sweep.rows().filter_map(sweep::Row::verdict)) {
            exit if exit != Exit::Refuted && sweep.rows().any(|row| row.verdict().is_none()) => Exit::BadInput,
            exit => exit,
        })
    }
}
