//! The built-in games, compiled in from `.game` files.

/// A built-in game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Builtin {
    /// What [`Game::open`](crate::Game::open) knows it by.
    pub name: &'static str,
    /// The rules.
    pub rules: &'static str,
}

impl Builtin {
    /// The first line of the rules' opening comment.
    pub fn summary(&self) -> &'static str {
        self.rules.lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
    }

    /// The label and formula of each false claim that is worth seeing refuted. They are not among the rules' own claims,
    /// which all hold.
    pub(crate) fn errata(&self) -> Vec<(&'static str, &'static str)> {
        let rows = include_str!("../catalogue/errata.tsv").lines();
        rows.filter_map(|row| row.strip_prefix(self.name)?.strip_prefix('\t')?.split_once('\t')).collect()
    }
}

macro_rules! games {
    ($folder:literal: $($name:literal)*) => {
        [$(Builtin { name: $name, rules: include_str!(concat!($folder, $name, ".game")) }),*]
    };
}

/// The founding games, then the classics.
pub fn builtins() -> impl Iterator<Item = Builtin> {
    let own = games!("../catalogue/": "twin-two" "fibonacci-nim" "chocolate" "chocolate-strip" "nim");
    let published = games!("../../../games/published/":
        "wythoff" "nim-3" "nim-3-misere" "kayles" "dawson" "grundy" "lasker" "euclid" "subtract-134" "subtract-square"
        "subtract-misere" "at-most-half" "at-most-previous" "three-times" "aliquot" "king" "maharaja" "wythoff-a2"
        "wythoff-3-heap" "tribonacci" "silver-dollar" "welter-2" "moore-3-2" "chomp-3" "empty-and-divide" "sharing-nim" "yama"
    );
    own.into_iter().chain(published)
}
