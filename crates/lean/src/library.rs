//! The Lean sources that a file may hold.

macro_rules! sources {
    ($($name:ident = $path:literal,)*) => {
        $(pub const $name: &str = include_str!(concat!("../library/", $path, ".lean"));)*
    };
}

sources! {
    TABLES = "Tables",
    READING = "automata/Reading",
    VALUES_STATEMENT = "statement/Values",
    RULES = "play/Rules",
    MOVES = "play/Moves",
    VALUES = "play/Values",
    EVALUATION = "play/Evaluation",
    SEARCH = "play/Search",
    PERIOD = "play/Period",
}

macro_rules! joined {
    ($($path:literal),*) => { concat!($(include_str!(concat!("../library/", $path, ".lean")), "\n"),*) };
}

/// The verified decision procedure.
pub const AUTOMATA: &str = joined!(
    "automata/Closure",
    "automata/Operations",
    "automata/Linear",
    "automata/Projection",
    "automata/Formulas",
    "automata/Lowering",
    "automata/Recursions",
    "play/Candidates"
);

/// How play ends, and what a move leaves.
#[derive(Clone, Copy, PartialEq)]
pub enum Convention {
    Normal,
    Misere,
    /// Normal play, where a move leaves a list of positions.
    Sums,
}

impl Convention {
    /// The definitions of `P` and `N`.
    pub fn outcomes(self) -> &'static str {
        match self {
            Convention::Normal => joined!("statement/Normal"),
            Convention::Misere => joined!("statement/Misere"),
            Convention::Sums => joined!("statement/Sums"),
        }
    }

    /// What the definition of `G` needs first.
    pub fn leads(self) -> &'static str {
        match self {
            Convention::Normal => joined!("statement/NormalValues"),
            Convention::Misere => joined!("statement/MisereValues"),
            Convention::Sums => joined!("statement/SumsValues"),
        }
        .trim_end()
    }

    pub fn targets(self) -> &'static str {
        if self == Convention::Sums { joined!("play/Several") } else { joined!("play/Single") }
    }

    /// Who wins, by induction along play.
    pub fn induction(self) -> &'static str {
        match self {
            Convention::Normal => joined!("play/Normal", "play/Kernel"),
            Convention::Misere => joined!("play/Misere", "play/Kernel"),
            Convention::Sums => joined!("play/Sums"),
        }
    }
}

/// A function of the rule language that Lean lacks. One may use those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Helper {
    Abs,
    NimSum,
    BitAnd,
    BitOr,
    IntXor,
    Lowbit,
    Highbit,
    Popcount,
    Valuation,
    IsPow,
    Fib,
    IsFib,
    ZeckLow,
    FloorMetal,
    IsPrime,
    IsSquare,
}

macro_rules! helpers {
    ($($helper:ident = $name:literal),*) => {
        impl Helper {
            pub const NAMES: &[&str] = &[$($name),*];

            pub fn name(self) -> &'static str {
                match self { $(Helper::$helper => $name),* }
            }

            fn source(self) -> &'static str {
                match self { $(Helper::$helper => include_str!(concat!("../library/functions/", $name, ".lean"))),* }
            }
        }
    };
}

helpers!(
    Abs = "abs",
    NimSum = "nimSum",
    BitAnd = "bitAnd",
    BitOr = "bitOr",
    IntXor = "intXor",
    Lowbit = "lowbit",
    Highbit = "highbit",
    Popcount = "popcount",
    Valuation = "valuation",
    IsPow = "ispow",
    Fib = "fib",
    IsFib = "isfib",
    ZeckLow = "zeck_low",
    FloorMetal = "floorMetal",
    IsPrime = "isprime",
    IsSquare = "issquare"
);

/// The sections of a helper's source, which lines of `---` divide.
#[derive(Clone, Copy)]
pub enum Section {
    Definition,
    /// What makes an automaton of it right.
    Automaton,
    /// How the kernel evaluates it.
    Evaluation,
}

impl Helper {
    pub fn text(self, section: Section) -> &'static str {
        self.source().split("---\n").nth(section as usize).unwrap_or_default()
    }

    pub fn needs(self) -> Option<Helper> {
        match self {
            Helper::IntXor => Some(Helper::NimSum),
            Helper::IsFib | Helper::ZeckLow => Some(Helper::Fib),
            _ => None,
        }
    }
}
