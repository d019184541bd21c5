//! What a report is made from.

use grundy::{Finding, Game, Period, Playbook, Proof, Table};

use crate::plot::Figure;

/// All that was found out for a report.
pub struct Dossier<'a> {
    pub game: &'a Game,
    pub proof: Proof,
    pub playbook: Option<Playbook>,
    /// Only a proved one.
    pub period: Option<Period>,
    pub findings: Vec<Finding>,
    /// The values on the map: Grundy values where they are offered, and otherwise outcomes.
    pub chart: Option<Table>,
    /// In a game with draws, goals or roles, the remoteness of the same positions.
    pub lengths: Option<Table>,
    pub figure: Option<Figure>,
    /// The position that the game against the computer starts from, as it would be typed.
    pub opening: String,
    /// Likewise a position of a hundred digits, if the game has one.
    pub huge: Option<String>,
}
