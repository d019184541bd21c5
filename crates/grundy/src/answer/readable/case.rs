//! The cases of a strategy.

/// One case of a strategy. From a won position, the first case that holds gives a winning move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case {
    /// A condition on the coordinates, in the rule language.
    pub when: String,
    /// What the move leaves, as the target of a rule.
    pub to: String,
    /// The label of the rule, or its number.
    pub rule: String,
    /// The rule's variables, each with a term for its value.
    pub with: Vec<(String, String)>,
    /// Whether the rule makes sure that no coordinate rises. It is for this project's own front ends.
    #[doc(hidden)]
    pub lowers: bool,
    /// Among the copies that `symmetric` makes too.
    pub(crate) index: usize,
}
