//! Every constant that steers a search, with its reason. None can change a verdict, only whether and when one is reached.
//!
//! Work is counted in the steps of `Budget::spend`, and the size of a formula is `Expr::size`.

/// The steps that one core takes in about a millisecond.
pub const MS: u64 = 1_000_000;

// The search for a theorem.

/// Beyond so many points a table costs more to learn from than it is likely to show.
pub const SAMPLE_POINTS: u128 = 1 << 24;
/// From so many coordinates on, even a table of that size shows few digits, so only the memory limit ends them.
pub const MANY_COORDINATES: usize = 4;
/// Until so much work is done, threads and putting off proofs cost more than they save.
pub const WARM_UP: u64 = 100 * MS;
/// The work for a period before any table. The period of nearly every game that has one takes less.
pub const PERIOD_OPENING: u64 = 200 * MS;
/// A preperiod and period of so many heaps together are also found by the guessers, which tend to word them better.
pub const SHORT_PERIOD: usize = 32;
/// The nodes for a guess that is seen for the first time. Most right guesses need fewer, and most wrong ones more.
pub const FIRST_NODES: usize = 40_000;
/// A guess that comes up again is likelier, so its limit on nodes grows by this factor.
pub const NODE_GROWTH: usize = 6;
/// At most so many numerations race at once. Each gets this part of the memory, however many threads there are.
pub const RACERS: usize = 4;
/// After so much work, a guess that outgrew its nodes is a better bet than it was beside small tables.
pub const PATIENCE: u64 = 1000 * MS;
/// A doubtful automaton with more states is the table learnt by heart.
pub const PLAUSIBLE_STATES: usize = 1000;
/// Automata are learnt in the continued fraction of a field whose unit has a larger trace. Their proofs are cheaper there.
pub const LEARNT_UNIT: i64 = 12;
/// A union of cones of this size is slow to compile and seldom right, so it waits for the learner.
pub const DEAR_FORMULA: usize = 1000;
/// So does a Beatty formula whose numeration has so many digits.
pub const DEAR_DIGITS: usize = 7;
/// The least work for such formulas after each table; enough for most of those that are right.
pub const DEAR_FORMULA_WORK: u64 = 300 * MS;
/// The work for finding a formula of a proved automaton, which is pleasant to have but proves nothing new.
pub const DESCRIBE: u64 = 1500 * MS;
/// The largest heaps of the tables that classes are learnt from. Smaller ones are left to the methods that prove more.
pub const CLASS_TABLES: [u64; 2] = [1000, 100_000];
/// The work for the tables from which a ranking under best play is learnt.
pub const RANK_TABLES: u64 = 600 * MS;
/// The work for listing the moves of one position as examples for a ranking; a few are as good as all.
pub const SAMPLE_MOVES: u64 = 20 * MS;

// The guessers.

/// A formula of this size is not worth bettering.
pub const SHORT_FORMULA: usize = 40;
/// The largest formula that the searching guessers pursue. A larger one has learnt its examples by heart.
pub const LONG_FORMULA: usize = 520;
/// The tables after which the searching guessers rest, for a level and for a function, whose thin pieces show late.
pub const GUESSING_TABLES: [usize; 2] = [6, 9];
/// The clauses kept at each depth of the beam search. The best clause is nearly always among the first few.
pub const BEAM: usize = 5;
/// The conditions in one clause, and the pieces of one function. Formulas in print have fewer.
pub const CLAUSE_LENGTH: usize = 5;
pub const PIECES: usize = 7;
/// The largest denominator of a fitted slope. Larger ones fit a few points by accident.
pub const DENOMINATOR: i64 = 64;
/// The points that cones are fitted to: always so many, and of a large table a share, so that the cost keeps in step.
pub const CONE_POINTS: [usize; 2] = [3000, 50_000];
/// The rays tried at one apex; cones are sought among their subsets.
pub const CONE_RAYS: usize = 16;
/// The fewest points that single out a quadratic slope, and the most that may come before the pattern.
pub const BEATTY_POINTS: usize = 12;
pub const BEATTY_EXCEPTIONS: usize = 12;
/// The fewest points that single out a rational slope.
pub const LADDER_POINTS: usize = 6;
/// Three runs fix a geometric family and a fourth confirms it. Hundreds in one table do not grow geometrically.
pub const GEOMETRIC_RUNS: [usize; 2] = [4, 200];
/// The most rows of a periodic formula, and its largest size. Beyond these, learning the automaton is quicker.
pub const PERIODIC_ROWS: usize = 700;
pub const PERIODIC_FORMULA: usize = 200_000;
/// The work for the tables that laws are fitted to and tested on, and for a proof of one.
pub const LAW_TABLES: u64 = 500 * MS;
pub const LAW_PROOF: u64 = 3000 * MS;
/// The largest modulus of a recurrence, whose cube the fit costs, and its most cases.
pub const RECURRENCE_MODULUS: i64 = 64;
pub const RECURRENCE_CASES: usize = 4;

// Families.

/// A larger param is too dear for tables and automata, so the formula is guessed from games with smaller ones.
pub const LARGE_PARAM: u64 = 2000;
/// A game with a larger param is not tabulated for the sake of its family.
pub const LARGEST_MEMBER: i64 = 400;
/// The games of a family that are tabulated: with one heap, where they are cheap, and with more.
pub const MEMBERS: [usize; 2] = [48, 10];
/// Of those, so many give examples to learn a formula from, and so many examples each. More only slow the search.
pub const LEARNT_MEMBERS: usize = 24;
pub const MEMBER_EXAMPLES: usize = 3600;
/// So many games may each have a formula of their own, beside that of the others.
pub const EXCEPTIONAL_MEMBERS: usize = 6;
/// The largest modulus for the residue classes of a param: with all guessers, and with only the cheapest.
pub const PARAM_MODULI: [i64; 2] = [4, 12];
/// A guess is refuted at params that were not tabulated so many times before the search gives up.
pub const FAMILY_GUESSES: usize = 4;

// Lists.

/// A list with at most so many below it is searched sooner than a theorem is found.
pub const FEW_LISTS: f64 = 10_000.0;
/// A claim is tested on lists up to this total, as far as this much work goes. There are a million multisets by then.
pub const TESTED_TOTAL: u64 = 48;
pub const LIST_TEST: u64 = 2000 * MS;
/// An ordered list may have any number of empty heaps, so only those up to this length are tested, or shown.
pub const TESTED_HEAPS: usize = 6;
pub const SHOWN_HEAPS: usize = 3;
/// So many positions are read at a glance.
pub const FIRST_LISTS: usize = 12;
/// The largest totals of the lists that formulas are guessed from, for a multiset and for an ordered list. Each step
/// has about four times as many lists.
pub const LIST_TOTALS: [[u64; 3]; 2] = [[13, 18, 23], [7, 9, 11]];
/// The heaps from which a formula for the value of one heap is guessed.
pub const HEAP_VALUES: u64 = 128;
/// A condition of this size has one or two folds. For a longer one, so many pairs of folds are tried by themselves, and
/// so many of the results are put to the prover.
pub const SIMPLE_FOLDS: usize = 30;
pub const FOLD_PAIRS: usize = 40;
pub const FOLD_GUESSES: usize = 4;
/// The summaries that are visited in search of the least list on which a claim fails, for each largest heap.
pub const LIST_SUMMARIES: usize = 60_000;

// Short formulas and strategies. Here a formula is measured by `Expr::tokens`.

/// A formula of so many tokens is left as it is, and a longer one than the second is as bad as none.
pub const SHORT_TOKENS: usize = 14;
pub const LONG_TOKENS: usize = 100;
/// The work for shortening a formula of so many tokens. Most that are nearly short cannot be bettered.
pub fn shortening(tokens: usize) -> u64 {
    (tokens as u64).pow(3) * MS / 700
}
/// The terms of each search for a formula, and how deep its cases nest; and the work for making one term.
pub const SYNTHESIS_STAGES: [(usize, usize); 3] = [(2500, 2), (12_000, 2), (60_000, 1)];
pub const TERM: u64 = 600;
/// A formula is guessed again from so many counterexamples. One that needs more has sporadic exceptions.
pub const SYNTHESIS_ROUNDS: usize = 4;
/// The sides of the boxes that examples come from, for one to five unbounded coordinates, and how many are drawn.
/// Those for a strategy are smaller, because all their moves are listed.
pub const FORMULA_SIDES: [u64; 5] = [1500, 80, 28, 11, 7];
pub const FORMULA_EXAMPLES: usize = 800;
pub const STRATEGY_SIDES: [u64; 5] = [300, 44, 16, 9, 6];
pub const STRATEGY_EXAMPLES: usize = 400;
/// The side of a box that shows whether a slope is rational.
pub const SLOPE_SIDE: u64 = 4096;
/// The sides of the box in which one of two, three or four coordinates is fitted to the others.
pub const GRAPH_SIDES: [u64; 3] = [256, 96, 24];
/// The terms of each search for a strategy, with the factor on its examples; and its rounds of counterexamples.
pub const STRATEGY_STAGES: [(usize, u64); 3] = [(2500, 1), (6000, 4), (20_000, 2)];
pub const STRATEGY_ROUNDS: usize = 20;
/// The work for choosing the moves in one search, and for wording the condition of one case.
pub const COVER: u64 = 4000 * MS;
pub const GUARD: u64 = 60 * MS;
/// After so many wrong guesses at a condition, the reason why its move wins is used instead.
pub const GUARD_GUESSES: usize = 3;
/// A proof for people has at most so many kinds of P-position, and so many rules.
pub const KINDS: usize = 4;
pub const OUTLINED_RULES: usize = 12;
/// A contradiction among more facts is shown in two steps, if it can be.
pub const FACTS_AT_A_GLANCE: usize = 3;

// Answers.

/// The work for what only adorns an answer: first positions, a Grundy value, the facts behind a counterexample.
pub const GLANCE: u64 = 500 * MS;
/// The work for partial results once the search for the whole has failed.
pub const SALVAGE: u64 = 5000 * MS;
/// The work for the tables of conjectures.
pub const CONJECTURES: u64 = 600 * MS;
/// A period whose formula is larger is better told by its length, and so are rows by saying nothing.
pub const PERIOD_FORMULA: usize = 4000;
pub const ROWS_FORMULA: usize = 300;
/// In several coordinates, a larger formula that cannot be proved has most likely learnt its table by heart.
pub const GUESS_FORMULA: usize = 200;
/// A guess with so many numbers may be no more than a list of what the table held.
pub const LISTED_NUMBERS: usize = 10;
/// A bounded test has about so many instances, at first and in full: a moment's worth, and a second's.
pub const TEST_INSTANCES: [u64; 2] = [600, 300_000];
/// The work for the first test and the first try at a proof. Most claims are settled by one of them.
pub const FIRST_TEST: u64 = 30 * MS;
pub const FIRST_PROOF: u64 = 1000 * MS;
/// Rows up to this, or levels up to this, may be regular although the game is not. Higher ones seldom finish.
pub const HIGHEST_ROW: u64 = 32;
pub const FEW_LEVELS: u64 = 8;
/// A position with a larger coordinate is read off a theorem in hand faster than it is searched.
pub const LARGE_COORDINATE: u64 = 1 << 10;
/// A position in a box of at most so many cells is searched sooner than a theorem is found.
pub const SMALL_POSITION: u128 = 1 << 22;
/// The work for listing the winning moves of a large position, if one is asked for and if more are. One is always found.
pub const LISTING: [u64; 2] = [100 * MS, 4000 * MS];
/// Trying a move takes about so much work, if its target is soon solved.
pub const MOVE: u64 = 1000;
/// Listing moves earns work for a theorem that would spare it. With less, hardly any is proved.
pub const EARNED_PROOF: u64 = 3 * MS;
/// Below this heap, all the splits are tried as fast as the best are picked out.
pub const FEW_SPLITS: u64 = 256;
/// The best moves of a sum are sought in at least so many parts. All of 200,000 would take half a minute.
pub const MANY_PARTS: usize = 500;
/// A cell of a table takes about so much work, and a theorem that would spare the table may take as long.
pub const CELL: u64 = 20;
/// A table of more cells would take hours.
pub const HOPELESS_TABLE: u128 = 100_000_000_000;
/// Automata count for so many values of a term, one by one: where a table could do it too, and where none could. The
/// first is also the most branches that a tree of all the values may have in one place.
pub const GROUPS: [usize; 2] = [1 << 10, 1 << 16];
/// A query with at most so many tuples is run through sooner than a theorem is found.
pub const SMALL_QUERY: u128 = 20_000;
/// A misère sum of at most so many counters is searched sooner than a quotient is found.
pub const SMALL_MISERE_SUM: u64 = 30;
/// A misère sum is proved as one game only up to so many coordinates; with more, tables are too small to learn from.
pub const SUM_COORDINATES: usize = 6;
/// The longest table in which a period is sought, unless the caller gives a bound.
pub const PERIOD_TABLE: usize = 1 << 22;
/// What the checker's own search may take before a theorem is sought to spare it.
pub const CHECKER_SEARCH: u64 = 200 * MS;

/// The Lean export tries tactics on a formula of at most so many tokens, if so much work finds its strategy.
pub const LEAN_TOKENS: usize = 40;
pub const LEAN_STRATEGY: u64 = 1500 * MS;
/// The work in which it looks for automata that a verdict did without, and their most nodes.
pub const LEAN_SEARCH: u64 = 4000 * MS;
pub const LEAN_NODES: usize = 400_000;
/// The most values of a period that it hands over.
pub const LEAN_PERIOD: u64 = 2000;
/// The kernel's work on a game tree that is preferred to automata, and on one that is the last resort.
pub const LEAN_SHORT_SEARCH: u64 = 40_000;
pub const LEAN_LONG_SEARCH: u64 = 600_000;
