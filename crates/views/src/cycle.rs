//! Periodic Grundy values, as the preperiod and one period.

use grundy::{Goal, Int, Pattern, Proof};
use grundy_rules::ast::Form;
use grundy_rules::syntax;

/// A longer preperiod and period are left to `table`.
const LONGEST: u64 = 600;
/// The longest period that has a row to itself.
const ROW: u64 = 34;

pub struct Cycle {
    pub pattern: Pattern,
    /// Of the heaps before the second period.
    values: Vec<Int>,
}

impl Cycle {
    /// `None` if the values are not periodic, are too many, or have a formula that is plainer than a table.
    pub fn of(proof: &Proof) -> Option<Cycle> {
        let pattern = proof.period.filter(|own| proof.goal == Goal::Grundy && own.preperiod + own.period <= LONGEST)?;
        let formula = proof.formula.as_deref().and_then(|own| syntax::formula(own).ok());
        formula.is_none_or(|own| own.count(|form| matches!(form, Form::If(_))) > 1).then_some(())?;
        let values =
            (0..pattern.preperiod + pattern.period).map(|heap| proof.grundy(&[heap.into()])).collect::<Option<_>>()?;
        Some(Cycle { pattern, values })
    }

    /// The preperiod, if there is one, and the period: each in rows of at most `width` values, with their first heaps.
    pub fn rows(&self, width: u64) -> [Vec<(usize, &[Int])>; 2] {
        let (period, start) = (self.pattern.period, self.pattern.preperiod as usize);
        let width = if period < 6 { period * (12 / period) } else { period.div_ceil(period.div_ceil(width)) } as usize;
        [0..start, start..self.values.len()]
            .map(|heaps| heaps.clone().step_by(width).zip(self.values[heaps].chunks(width)).collect())
    }

    /// What follows the period.
    pub fn sequel(&self) -> String {
        match self.pattern.saltus {
            0 => "for ever".to_owned(),
            saltus => format!("higher by {saltus} each time"),
        }
    }

    pub fn text(&self, name: &str) -> String {
        let (digits, last) =
            (self.values.iter().map(|own| own.to_string().len()).max().unwrap_or(1), self.values.len());
        let row = |&(first, values): &(usize, &[Int])| {
            let cells: String = values.iter().map(|value| format!(" {:>digits$}", value.to_string())).collect();
            format!("      {name} = {first:>0$}…  {cells}", last.to_string().len())
        };
        let heads = [
            format!("    The preperiod, of length {}:", self.pattern.preperiod),
            format!("    The period, of length {}, which repeats {}:", self.pattern.period, self.sequel()),
        ];
        let parts =
            heads.into_iter().zip(self.rows(ROW * 2 / (digits as u64 + 1))).filter(|(_, rows)| !rows.is_empty());
        parts
            .flat_map(|(head, rows)| [vec![head], rows.iter().map(row).collect()].concat())
            .collect::<Vec<_>>()
            .join("\n")
    }
}
