//! The methods, in the order of their turns. A new one is a file with a function `start`, and a line here.

use super::method::Start;

macro_rules! methods {
    ($($name:ident,)*) => {
        $(mod $name;)*
        pub const METHODS: &[(&str, Start)] = &[$((stringify!($name), $name::start)),*];
    };
}

methods! {
    by_hint,
    by_law,
    by_family,
    by_folds,
    by_period,
    by_formula,
    by_projection,
    by_automaton,
    by_classes,
}
