//! The tables that guesses are made from.

use grundy_automata::Numeration;
use grundy_rules::ir::Cond;
use grundy_rules::{Budget, Ending, Error, Game, Limit, Result};
use grundy_tables::{Kind, Request, Survey, Table};

use crate::tuning;

/// All the positions of one level inside a box, or all the positions with their values.
pub struct Sample {
    /// The box is `0..=to[i]`.
    pub to: Vec<u64>,
    /// Whether `where` keeps each coordinate inside the box.
    pub capped: Vec<bool>,
    /// The coordinates, and with the values one more.
    pub width: usize,
    /// `width` numbers a point, in lexicographic order.
    pub numbers: Vec<u64>,
    /// The work that it took.
    pub cost: u64,
}

impl Sample {
    /// What the learner holds for each point.
    pub const LEARNER_BYTES: u128 = 48;

    fn point_bytes(width: usize) -> u128 {
        8 * width as u128 + Sample::LEARNER_BYTES
    }

    /// The side and the bytes of this sample, from which those of larger ones can be foreseen.
    pub fn size(&self) -> (u64, u128) {
        (self.reach().unwrap_or(0) + 1, self.points().len() as u128 * Sample::point_bytes(self.width))
    }

    fn empty(game: &Game, side: u64) -> Sample {
        let caps = grundy_tables::caps(game);
        let to: Vec<u64> = caps.iter().map(|cap| cap.map_or(side - 1, |cap| cap.min(side - 1))).collect();
        let capped = caps.iter().map(|cap| cap.is_some_and(|cap| cap < side)).collect();
        Sample { width: to.len(), to, capped, numbers: Vec::new(), cost: 0 }
    }

    fn survey(&self, game: &Game, exactly: bool, budget: &Budget) -> Result<Survey> {
        Request::new(game, &self.to, Default::default(), budget)?.survey(exactly)
    }

    /// In a game with draws, the positions that are seen to end so. One that is left undecided is most likely a draw.
    pub fn of_ending(game: &Game, ending: Ending, side: u64, budget: &Budget) -> Result<Sample> {
        let (own, before) = (Sample::empty(game, side), budget.spent());
        let survey = own.survey(game, false, budget)?;
        let found = survey.iter().filter(|(_, known)| known.map_or(Ending::Draw, |known| known.ending) == ending);
        Ok(Sample { numbers: found.flat_map(|(tuple, _)| tuple).collect(), cost: budget.spent() - before, ..own })
    }

    /// Likewise the lost positions, each followed by the rounds that best play lasts.
    pub fn of_lengths(game: &Game, side: u64, budget: &Budget) -> Result<Sample> {
        let mut own = Sample { width: game.dimension() + 1, ..Sample::empty(game, side) };
        for (tuple, known) in own.survey(game, true, budget)?.iter() {
            let lost = known.filter(|known| known.ending == Ending::Lose);
            own.numbers
                .extend(lost.into_iter().flat_map(|lost| [&tuple[..], &[lost.length.div_ceil(2).into()]].concat()));
        }
        Ok(own)
    }

    /// `level` is `None` for the values.
    pub fn take(game: &Game, level: Option<u64>, side: u64, budget: &Budget) -> Result<Sample> {
        if game.is_retrograde() {
            return Sample::of_ending(game, Ending::Lose, side, budget);
        }
        let (Sample { to, capped, .. }, before) = (Sample::empty(game, side), budget.spent());
        let width = to.len() + usize::from(level.is_none());
        let fits = |points: u128| {
            budget.fits(points.saturating_mul(Sample::point_bytes(width)))?;
            if points > tuning::SAMPLE_POINTS && to.len() < tuning::MANY_COORDINATES {
                Err(Error::reach("a larger table would be too large to learn from"))
            } else {
                Ok(())
            }
        };
        let mut numbers = Vec::new();
        if let Some(value) = level {
            let points = if value == 0 {
                grundy_tables::cold(game, &to, budget)?
            } else {
                grundy_tables::level(game, &to, value, budget)?
            };
            fits(points.len() as u128)?;
            numbers = points.into_flat();
        } else {
            // `where` may leave few of the tuples, which only the table tells.
            let cells = to.iter().fold(1u128, |cells, &to| cells.saturating_mul(u128::from(to) + 1));
            fits(if game.domain == Cond::Const(true) { cells } else { cells / 16 })?;
            let (table, mut points) = (Table::build(game, &to, Kind::Grundy, budget)?, 0);
            table.each(|_, _| points += 1);
            fits(points)?;
            numbers.reserve_exact(points as usize * width);
            table.each(|tuple: &[u64], value| numbers.extend(tuple.iter().chain([&value])));
        }
        budget.spend(5 * numbers.len() as u64)?;
        Ok(Sample { to, capped, width, numbers, cost: budget.spent() - before })
    }

    pub fn points(&self) -> std::slice::Chunks<'_, u64> {
        self.numbers.chunks(self.width)
    }

    /// The largest value of a coordinate that has no cap, if there is one.
    pub fn reach(&self) -> Option<u64> {
        self.to.iter().zip(&self.capped).filter(|(_, capped)| !**capped).map(|(&to, _)| to).min()
    }

    /// How many digits of the numeration the sample shows in full.
    pub fn length(&self, numeration: &Numeration) -> usize {
        let digits = |top: u64| numeration.small_places().iter().filter(|&&place| place <= top).count();
        match self.reach() {
            Some(reach) => digits(reach + 1) - 1,
            // A finite game is seen whole, and any number of leading zeros may be added.
            None => 2 * digits(self.numbers.iter().copied().max().unwrap_or(0)) + 2,
        }
    }
}

/// The sides of growing boxes, each a few times the cost of the last.
pub fn sides(game: &Game) -> impl Iterator<Item = u64> {
    let free = grundy_tables::caps(game).iter().filter(|cap| cap.is_none_or(|cap| cap > 64)).count();
    let first: u64 = [64, 64, 16, 8].get(free).copied().unwrap_or(4);
    std::iter::successors(Some(first), move |&side| match free {
        0 | 1 => side.checked_mul(4),
        2 => side.checked_mul(2),
        _ if side.is_power_of_two() => Some(side / 8 * 13).map(|next| next.max(side + 2)),
        _ => side.checked_next_power_of_two(),
    })
    .take_while(|&side| side <= 1 << 32)
}

/// The largest side up to `wanted` that should fit the memory, given the [`Sample::size`] of the tables so far. In many
/// coordinates each of the usual sides takes ten times the room of the last, and much memory would go unused.
pub fn affordable(sizes: &[(u64, u128)], wanted: u64, budget: &Budget) -> Result<u64, Limit> {
    let [.., (earlier, few @ 1..), (last, many)] = *sizes else { return Ok(wanted) };
    let power = (many as f64 / few as f64).ln() / (last as f64 / earlier as f64).ln();
    // A quarter more is left for the automata that are tried meanwhile.
    let fits = |side: u64| budget.fits((1.25 * many as f64 * (side as f64 / last as f64).powf(power)) as u128);
    // A table that is less than a tenth larger shows nothing new.
    fits(wanted)
        .map(|()| wanted)
        .or_else(|limit| (last + last / 10 + 1..wanted).rfind(|&side| fits(side).is_ok()).ok_or(limit))
}
