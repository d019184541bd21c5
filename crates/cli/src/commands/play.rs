//! `grundy play`.

use std::cell::OnceCell;
use std::io::Write;

use grundy::{Budget, Error, Game, Limit, Match, Move, Outcome, Position, Proof};
use grundy_views::text::STRONG;
use grundy_views::{play, strategy, text};

use crate::context::Context;
use crate::exit::{Exit, Result, note};
use crate::prompt::Prompt;

/// Play against the computer
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grundy play fibonacci-nim 1000
  grundy play nim 3 4 5 --second
  printf 'hint\\ntake 13\\n' | grundy play fibonacci-nim 1000")]
pub struct Play {
    /// A file, a built-in game or a code
    game: String,
    /// Such as 4,6 or 10^100+1; several make a sum
    #[arg(required = true, allow_negative_numbers = true)]
    position: Vec<String>,
    /// Let the computer move first
    #[arg(long, alias = "computer-first")]
    second: bool,
}

/// The time for each move.
const SECONDS: u64 = 60;
const MOVES_SHOWN: usize = 30;
const COMMANDS: [&str; 8] = ["hint", "why", "moves", "undo", "history", "rules", "help", "quit"];

const HELP: &str = "Give a move in one of three ways:
  by the amount taken       3, take 3, 2 from 5, take 3 from a, take 2 from a and b, add 1 to a
  by rule                   LABEL 3, rule 2 k=3
  by the position reached   to 4, to (4, 6), (1) + (3)
In a sum, start with `in (5),` to pick the part.
Other commands: hint, why, moves, undo, history, rules, help, quit.";

const HELP_ON_LISTS: &str = "Give a move in one of three ways:
  by the amount taken       3 from 5, take 3 from heaps[0]
  by rule                   LABEL a=2 b=3, rule 1 a=5 k=3
  by the position reached   to 2 4, (2, 4), ()
Other commands: hint, why, moves, undo, history, rules, help, quit.";

struct Sitting<'a> {
    context: &'a Context,
    game: &'a Game,
    play: Match<'a>,
    second: bool,
    /// Sought at the first hint.
    strategy: OnceCell<Option<Proof>>,
}

impl Play {
    pub fn run(self, context: &Context) -> Result {
        let (game, budget) = (context.game(&self.game)?, context.budget(SECONDS));
        let start = context.position(&game, &self.position.join(" "), "", &budget)?;
        let mut sitting = Sitting {
            context,
            game: &game,
            play: game.play(&start, &budget)?,
            second: self.second,
            strategy: OnceCell::new(),
        };
        sitting.say(&format!(
            "{} from {}. A position is ({}), and who cannot move {}.{} Type `help` to see how to move.",
            text::title(&game),
            text::sum(&game, &start),
            game.coordinates()
                .iter()
                .cloned()
                .chain(game.list_name().map(|list| format!("{list}...")))
                .collect::<Vec<_>>()
                .join(", "),
            if game.is_misere() { "wins" } else { "loses" },
            if game.rules().endings.goals.is_empty() { "" } else { " A goal may stop play first." },
        ))?;
        let winner = sitting.run()?;
        if context.options.json {
            let moves = sitting.play.history().iter().enumerate().map(|(index, (_, made))| {
                let by = if sitting.is_yours(index) { "you" } else { "computer" };
                serde_json::json!({"by": by, "rule": made.rule, "to": made.to})
            });
            let record = serde_json::json!({
                "start": start,
                "moves": moves.collect::<Vec<_>>(),
                "position": sitting.play.position(),
                "winner": winner,
            });
            context.print(|| record, String::new)?;
        }
        Ok(Exit::Answered)
    }
}

impl Sitting<'_> {
    /// Under `--json` the talk goes to standard error, and the record to standard output.
    fn say(&self, words: &str) -> Result<()> {
        self.context.clear_progress();
        if self.context.options.json {
            note(words);
            return Ok(());
        }
        Ok(writeln!(anstream::stdout(), "{words}")?)
    }

    fn is_yours(&self, index: usize) -> bool {
        index % 2 == usize::from(self.second)
    }

    fn record(&self, index: usize, (before, made): &(Vec<Position>, Move)) -> String {
        let who = if self.is_yours(index) { "You" } else { "Computer" };
        format!("{who}: {}.", text::winning_move(self.game, before, made))
    }

    fn make(&mut self, chosen: Move) -> Result<()> {
        self.play.make(chosen);
        let index = self.play.history().len() - 1;
        self.say(&self.record(index, &self.play.history()[index]))
    }

    /// Plays until the game or the input ends, and returns the winner.
    fn run(&mut self) -> Result<Option<&'static str>> {
        let mut lines = Prompt::new()?;
        loop {
            let (yours, budget) = (self.is_yours(self.play.history().len()), self.context.budget(SECONDS));
            if self.play.moves(&budget)?.0.is_empty() {
                let [why, result, winner] = play::ending(self.game, self.play.position(), yours, &budget)?;
                self.say(&format!("{why} {STRONG}{result}{STRONG:#}"))?;
                return Ok(Some(winner));
            }
            if !yours {
                let advice = self.play.advise(&budget)?;
                play::doubt(&advice).map_or(Ok(()), |doubt| self.say(doubt))?;
                self.make(advice.best.ok_or_else(|| Error::reach("no move was found"))?)?;
                continue;
            }
            self.context.rest();
            let prompt = format!("{}> ", text::sum(self.game, self.play.position()));
            let line = lines.read(&prompt)?.unwrap_or("quit".to_owned());
            let typed = line.trim();
            if matches!(typed.to_lowercase().as_str(), "quit" | "exit" | "q") {
                self.say(&format!("Stopped at {}, with you to move.", text::sum(self.game, self.play.position())))?;
                return Ok(None);
            }
            if !typed.is_empty() {
                if matches!(lines, Prompt::Script(_)) {
                    self.say(&format!("{prompt}{typed}"))?;
                }
                match self.obey(typed) {
                    Err(crate::exit::Failure::Library(error)) if error != Limit::Cancelled.into() => {
                        self.say(&refusal(self.game, typed, &error))?
                    }
                    other => other?,
                }
            }
        }
    }

    /// Which case of the strategy applies, if the position is one part and a strategy is soon found.
    fn case(&self, position: &[Position], budget: &Budget) -> Option<String> {
        let [only] = position else { return None };
        let proof = self.strategy.get_or_init(|| strategy::at_a_glance(self.game, budget));
        strategy::hint(self.game, proof.as_ref()?, only, budget)
    }

    fn obey(&mut self, typed: &str) -> Result<()> {
        let budget = self.context.budget(SECONDS);
        let (game, position) = (self.game, self.play.position().to_vec());
        let words = |found: &Move| text::winning_move(game, &position, found);
        let answer = match typed.to_lowercase().as_str() {
            "help" | "?" if game.list_name().is_some() => HELP_ON_LISTS.to_owned(),
            "help" | "?" => HELP.to_owned(),
            "rules" => game.source().trim_end().to_owned(),
            "hint" => {
                let advice = self.play.advise(&budget)?;
                let case = (advice.outcome == Some(Outcome::N)).then(|| self.case(&position, &budget)).flatten();
                play::hint(game, &position, &advice) + &case.map_or(String::new(), |case| format!("\n{case}"))
            }
            "why" | "why?" => {
                let proof = self.strategy.get_or_init(|| strategy::at_a_glance(game, &budget));
                play::why(game, &mut self.play, proof.as_ref(), &budget)?
            }
            "moves" => {
                let (moves, complete) = self.play.moves(&budget)?;
                let mut lines: Vec<String> = moves.iter().take(MOVES_SHOWN).map(words).collect();
                match moves.len().saturating_sub(MOVES_SHOWN) {
                    _ if !complete => lines.push("… and perhaps many more".to_owned()),
                    0 => {}
                    more => lines.push(format!("… and {more} more")),
                }
                format!("  {}", lines.join("\n  "))
            }
            "history" if self.play.history().is_empty() => "No move has been made.".to_owned(),
            "history" => {
                let moves = self.play.history().iter().enumerate();
                let lines = moves.map(|(index, made)| format!("{:3}. {}", index + 1, self.record(index, made)));
                lines.collect::<Vec<_>>().join("\n")
            }
            "undo" if self.play.history().len() < 2 => "You have made no move to take back.".to_owned(),
            "undo" => {
                let _both = [self.play.undo(), self.play.undo()];
                format!("Back at {}.", text::sum(self.game, self.play.position()))
            }
            _ => {
                let chosen = self.play.read(typed, &budget)?;
                return self.make(chosen);
            }
        };
        self.say(&answer)
    }
}

fn refusal(game: &Game, typed: &str, error: &Error) -> String {
    let alike = COMMANDS.into_iter().filter(|command| typed.starts_with(&command[..1]));
    let is_rule = game.rules().rules.iter().any(|rule| rule.label == typed);
    match (grundy_rules::nearest(typed, alike), error) {
        (Some(near), _) if typed.chars().all(char::is_alphabetic) && !is_rule => {
            format!("error: `{typed}` is not a legal move; did you mean `{near}`?")
        }
        (_, Error::Input(diagnostic)) => diagnostic.render(true),
        _ => format!("undecided: {error}"),
    }
}
