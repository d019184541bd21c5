//! The table of any game: every option of every position, depth first, with a stack of its own.
//!
//! It needs no analysis, so it also serves small boxes, and it is the engine that meets a game's errors. The box
//! grows when play leaves it; what lies too far out is left to the memoised search.

use std::ops::ControlFlow;

use grundy_rules::{Budget, Error, Game, Int, Position, Result};

use crate::Kind;
use crate::batch::{LANES, Machine, Moves, Places, lanes_of};
use crate::grid::{Cell, Cells, Grid, Seen, advance, volume, with_cells, zeros};
use crate::play::Explorer;
use crate::shortcut::Shortcut;

/// What a cell holds before it has a value. A value `v` is held as `VALUE + v`.
const UNTESTED: u32 = 0;
const NO_POSITION: u32 = 1;
const UNSOLVED: u32 = 2;
const OPEN: u32 = 3;
const VALUE: u32 = 4;

/// The table of the box `0..=last[i]`.
pub fn table(game: &Game, last: &[i64], kind: Kind, budget: &Budget) -> Result<(Grid, Cells)> {
    let grid = Grid::new(last, budget)?;
    budget.fits(5 * grid.size as u128)?;
    let by_sums = Explorer::needs_sums(game, kind, 1);
    // The batches take no irregular rule, so the search then solves every position.
    let by_search = by_sums || game.irregularity().is_some();
    let moves: Vec<Moves> = game.rules.iter().filter(|_| game.irregularity().is_none()).map(Moves::of).collect();
    let mut walk = Walk {
        game,
        budget,
        cells: zeros(grid.size, budget)?,
        room: (64 * volume(last))
            .max(if last.len() == 1 { 1 << 22 } else { 1 << 16 })
            .min(u128::from(budget.memory()) / 16),
        grid: grid.clone(),
        machine: Machine::new(budget),
        places: vec![Places::default(); moves.iter().map(|moves| moves.parts.len()).max().unwrap_or(0)],
        moves,
        shortcuts: Shortcut::all(game),
        explorer: None,
        stack: Vec::new(),
        path: Vec::new(),
        tally: Tally {
            kind: if kind == Kind::Outcome && game.splits() && !by_sums { Kind::Grundy } else { kind },
            misere: game.misere,
            seen: Seen::default(),
            quickest: u32::MAX,
            slowest: 0,
        },
        numbers: Vec::new(),
        ends: Vec::new(),
        tuple: vec![0; last.len()],
    };
    if by_sums && volume(last) > 16 && crate::shape::chart::ends(game) {
        walk.explorer().trust();
    }
    let (mut tuple, mut highest) = (vec![0; last.len()], 0);
    for done in 1u64.. {
        let cell = walk.grid.index(&tuple);
        if by_search && walk.is_position(&tuple)? {
            walk.cells[cell] = VALUE + walk.explore(&tuple.iter().map(|&x| x.into()).collect::<Position>())?;
        }
        while !walk.solve(&tuple)? {}
        highest = highest.max(walk.cells[walk.grid.index(&tuple)].saturating_sub(VALUE));
        walk.machine.spend(20)?;
        if done.is_multiple_of(1 << 8) {
            budget.report(done, volume(last) as u64);
        }
        if !advance(&mut tuple, last) {
            break;
        }
    }
    walk.machine.settle()?;
    let highest = if kind == Kind::Outcome { 1 } else { highest };
    budget.fits((4 * walk.cells.len() + grid.size * Cells::width(highest + 1)) as u128)?;
    let cells = Cells::new(grid.size, highest + 1, budget)?;
    with_cells!(&cells, cells => loop {
        let value = walk.cells[walk.grid.index(&tuple)].checked_sub(VALUE);
        cells[grid.index(&tuple)].set(value.map_or(0, |value| value.min(highest) + 1));
        if !advance(&mut tuple, last) {
            break;
        }
    });
    Ok((grid, cells))
}

/// The values of one position's options.
struct Tally {
    kind: Kind,
    misere: bool,
    seen: Seen,
    /// For remoteness: the least lost option, and the greatest option.
    quickest: u32,
    slowest: u32,
}

impl Tally {
    fn clear(&mut self) {
        self.seen.clear();
        (self.quickest, self.slowest) = (u32::MAX, 0);
    }

    #[inline]
    fn add(&mut self, value: u32) {
        if self.kind == Kind::Remoteness {
            self.slowest = self.slowest.max(value + 1);
            self.quickest = self.quickest.min(if value % 2 == u32::from(self.misere) { value + 1 } else { u32::MAX });
        } else {
            self.seen.insert(value);
        }
    }

    /// The value of a position with no move.
    fn last(&self) -> u32 {
        u32::from(self.misere && self.kind != Kind::Remoteness)
    }

    fn value(&self) -> u32 {
        match self.kind {
            Kind::Remoteness => self.quickest.min(self.slowest),
            _ if self.seen.is_empty() => self.last(),
            Kind::Outcome => self.seen.contains(0).into(),
            Kind::Grundy => self.seen.mex(),
        }
    }
}

struct Walk<'a> {
    game: &'a Game,
    budget: &'a Budget,
    grid: Grid,
    cells: Vec<u32>,
    /// How many tuples the grid may grow to.
    room: u128,
    machine: Machine,
    moves: Vec<Moves>,
    shortcuts: Vec<Option<Shortcut>>,
    places: Vec<Places>,
    explorer: Option<Explorer>,
    /// The cells to be solved, and those of them that are open.
    stack: Vec<usize>,
    path: Vec<usize>,
    tally: Tally,
    /// The moves whose values are not at hand: their parts' coordinates, and where each move ends.
    numbers: Vec<Int>,
    ends: Vec<usize>,
    tuple: Vec<i64>,
}

impl Walk<'_> {
    fn explorer(&mut self) -> &mut Explorer {
        self.explorer.get_or_insert_with(|| Explorer::new(self.game, self.budget))
    }

    fn explore(&mut self, position: &[Int]) -> Result<u32> {
        let kind = self.tally.kind;
        self.machine.spend(100)?;
        let value = self.explorer().value(kind, &[position.to_vec()])?;
        u32::try_from(value).ok().filter(|&value| value < 1 << 31).ok_or_else(too_large)
    }

    /// Whether a tuple of naturals is a position. A cell remembers the answer.
    fn is_position(&mut self, tuple: &[i64]) -> Result<bool> {
        let cell = self.grid.contains(tuple).then(|| self.grid.index(tuple));
        if let Some(code) = cell.map(|cell| self.cells[cell]).filter(|&code| code != UNTESTED) {
            return Ok(code != NO_POSITION);
        }
        self.machine.stand(tuple);
        let mut holds = self.machine.holds(&self.game.domain);
        if std::mem::take(&mut self.machine.fault) {
            holds = self.game.is_position(&tuple.iter().map(|&x| x.into()).collect::<Position>(), self.budget)?;
        }
        if let Some(cell) = cell {
            self.cells[cell] = if holds { UNSOLVED } else { NO_POSITION };
        }
        Ok(holds)
    }

    /// Gives a tuple its value, if it is a position. Returns false if the grid had to grow first.
    fn solve(&mut self, root: &[i64]) -> Result<bool> {
        if self.is_position(root)? {
            self.stack.push(self.grid.index(root));
        }
        while let Some(&cell) = self.stack.last() {
            if self.cells[cell] >= VALUE {
                self.stack.pop();
                continue;
            } else if self.cells[cell] != OPEN {
                self.cells[cell] = OPEN;
                self.path.push(cell);
            }
            let depth = self.stack.len();
            self.grid.tuple(cell, &mut self.tuple);
            self.list()?;
            if !self.ends.is_empty() && !self.follow()? {
                return Ok(false);
            } else if self.stack.len() == depth {
                self.cells[cell] = self.tally.value().checked_add(VALUE).ok_or_else(too_large)?;
                self.path.pop();
            } else {
                self.budget.fits((4 * self.cells.len() + 16 * (self.stack.len() + self.path.len())) as u128)?;
            }
        }
        Ok(true)
    }

    /// Tallies the options of `tuple` whose values are at hand, and sets the others aside.
    fn list(&mut self) -> Result<()> {
        let Walk { machine, moves, shortcuts, places, grid, cells, tally, numbers, ends, tuple, .. } = self;
        tally.clear();
        numbers.clear();
        ends.clear();
        machine.stand(tuple);
        let look_up =
            |cell: usize| (cells[cell] == NO_POSITION || cells[cell] >= VALUE).then(|| cells[cell].checked_sub(VALUE));
        for (moves, shortcut) in if machine.holds(&self.game.end) { &[] } else { &moves[..] }.iter().zip(shortcuts) {
            if let Some(shortcut) = shortcut
                && let Some(values) = shortcut.values(machine, grid, &look_up)?
            {
                values.iter().for_each(|&value| tally.add(value));
                continue;
            }
            moves.each(machine, &mut |machine, live| {
                let (mut legal, mut known, mut sums) = (live, live, [0; LANES]);
                for (index, (part, places)) in moves.parts.iter().zip(places.iter_mut()).enumerate() {
                    machine.place(part, live, grid, places);
                    (legal, known) = (legal & (places.inside | places.beyond), known & places.inside);
                    let is_last = index + 1 == moves.parts.len();
                    for lane in lanes_of(known) {
                        match cells[places.index[lane]] {
                            code @ VALUE.. if is_last => tally.add(sums[lane] ^ (code - VALUE)),
                            code @ VALUE.. => sums[lane] ^= code - VALUE,
                            NO_POSITION => legal &= !(1 << lane),
                            _ => known &= !(1 << lane),
                        }
                    }
                    known &= legal;
                }
                if moves.parts.is_empty() {
                    tally.add(tally.last());
                } else if legal & !known != 0 {
                    let (start, size) = (numbers.len(), moves.parts.len() * tuple.len());
                    ends.extend((1..=(legal & !known).count_ones() as usize).map(|count| start + count * size));
                    numbers.resize(ends[ends.len() - 1], Int::ZERO);
                    for (column, term) in moves.parts.iter().flatten().enumerate() {
                        let (values, rows) = (machine.values(term, live), numbers[start..].chunks_exact_mut(size));
                        rows.zip(lanes_of(legal & !known)).for_each(|(row, lane)| row[column] = values[lane].into());
                    }
                }
                self.budget.fits(64 * numbers.len() as u128).is_ok()
            })?;
            self.budget.fits(64 * numbers.len() as u128)?;
        }
        if std::mem::take(&mut machine.fault) {
            tally.clear();
            numbers.clear();
            ends.clear();
            self.game.each_move(&tuple.iter().map(|&x| x.into()).collect::<Position>(), self.budget, &mut |found| {
                numbers.extend(found.parts.into_iter().flatten());
                ends.push(numbers.len());
                self.budget.fits(64 * numbers.len() as u128)?;
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(())
    }

    /// Tallies the moves set aside, or stacks what they wait for. Returns false if the grid had to grow.
    fn follow(&mut self) -> Result<bool> {
        let (numbers, ends) = (std::mem::take(&mut self.numbers), std::mem::take(&mut self.ends));
        let (dimension, mut start) = (self.tuple.len(), 0);
        self.machine.spend(20 * ends.len() + 10 * numbers.len())?;
        let small = |part: &[Int]| part.iter().map(Int::to_i64).collect::<Option<smallvec::SmallVec<[i64; 8]>>>();
        'moves: for &end in &ends {
            let parts = numbers[std::mem::replace(&mut start, end)..end].chunks(dimension);
            // Numbers that are not small come from the reference interpreter, which lists only legal moves.
            for part in parts.clone().filter_map(small) {
                if !self.is_position(&part).map_err(|error| self.blame(error))? {
                    continue 'moves;
                }
            }
            let mut sum = Some(if parts.len() == 0 { self.tally.last() } else { 0 });
            for part in parts {
                let value = match small(part) {
                    Some(part) if self.grid.contains(&part) => self.demand(self.grid.index(&part))?,
                    Some(part) if self.grow(&part)? => return Ok(false),
                    _ => Some(self.explore(part)?),
                };
                sum = sum.zip(value).map(|(sum, value)| sum ^ value);
            }
            sum.into_iter().for_each(|sum| self.tally.add(sum));
        }
        (self.numbers, self.ends) = (numbers, ends);
        Ok(true)
    }

    /// An error in `where`, as the reference interpreter words it for the move that met it.
    fn blame(&self, error: Error) -> Error {
        let position: Position = self.tuple.iter().map(|&x| x.into()).collect();
        self.game.moves(&position, self.budget).err().unwrap_or(error)
    }

    /// A position's value, or `None` once it is stacked.
    fn demand(&mut self, cell: usize) -> Result<Option<u32>> {
        match self.cells[cell] {
            code @ VALUE.. => return Ok(Some(code - VALUE)),
            OPEN => {}
            _ => {
                self.stack.push(cell);
                return Ok(None);
            }
        }
        let position = |&cell: &usize| {
            self.grid.tuple(cell, &mut self.tuple);
            self.tuple.iter().map(|&x| x.into()).collect()
        };
        let cycle: Vec<Position> = self.path.iter().skip_while(|&&open| open != cell).map(position).collect();
        Err(self.game.endless_play(&cycle, self.budget))
    }

    /// Grows the grid to take in a tuple, if there is room. The values stay, and the stack is dropped.
    fn grow(&mut self, tuple: &[i64]) -> Result<bool> {
        let side = |(&last, &needed): (&i64, &i64)| if needed > last { needed.max(last + last / 2) } else { last };
        let last: Vec<i64> = self.grid.last.iter().zip(tuple).map(side).collect();
        if volume(&last) > self.room {
            return Ok(false);
        }
        let grid = Grid::new(&last, self.budget)?;
        let (mut cells, mut tuple) = (zeros(grid.size, self.budget)?, vec![0; last.len()]);
        loop {
            let code = self.cells[self.grid.index(&tuple)];
            if code >= VALUE {
                cells[grid.index(&tuple)] = code;
            }
            self.machine.spend(1)?;
            if !advance(&mut tuple, &self.grid.last) {
                break;
            }
        }
        (self.grid, self.cells) = (grid, cells);
        self.stack.clear();
        self.path.clear();
        Ok(true)
    }
}

fn too_large() -> Error {
    Error::reach("the values of this table do not fit in 32 bits")
}
