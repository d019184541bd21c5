//! Which method each rule gets in a sieve.

use grundy_rules::ir::{Cond, Node};
use grundy_rules::linear::terms::Linear;
use grundy_rules::{Budget, Result};
use num_integer::{gcd, lcm};

use super::cover::Cover;
use super::relation::{Reader, Writer, relate};
use crate::batch::Moves;
use crate::shape::chart::{Chart, Orbits};
use crate::shape::family::{Family, as_remainder};
use crate::shape::fourier::{Supremum, is_feasible, supremum};
use crate::shape::stencil::Stencil;

/// A row is split into at most this many residue classes.
const MOST_CLASSES: i64 = 60;

/// With no more options than this, P-positions are dense.
const FEW_OFFSETS: usize = 12;

/// How to sieve a chart.
pub struct Plan<'a> {
    pub chart: &'a Chart,
    pub covers: Vec<Cover>,
    pub stencil: Stencil,
    /// Families whose options are looked up from each candidate that survives the rest.
    pub probes: Vec<Moves>,
    /// All the rules.
    pub moves: Vec<Moves>,
    /// Only the first tuple of each orbit is sieved.
    pub orbits: Orbits,
    /// How many residue classes of the innermost axis are sieved apart.
    pub classes: i64,
    /// For each rule.
    pub methods: Vec<String>,
}

impl<'a> Plan<'a> {
    /// `None` if moves split, which needs Grundy values.
    pub fn new(chart: &'a Chart, budget: &Budget) -> Result<Option<Plan<'a>>> {
        if chart.rules.iter().any(|rule| rule.parts.len() > 1) {
            return Ok(None);
        }
        // In the plane, keeping the mirror images until their rows come would cost more than it saves.
        let orbits = Orbits::new(if chart.dimension() > 2 { &chart.groups } else { &[] }, chart.dimension());
        let context = [chart.positions(), orbits.constraints()].concat();
        let (mut stencil, mut probes, mut used) = (Stencil::default(), Vec::new(), Vec::new());
        let mut relations: Vec<(Reader, Vec<Writer>)> = Vec::new();
        for (rule, families) in chart.rules.iter().zip(&chart.families) {
            budget.spend(40_000 * (1 + families.len() as u64))?;
            let (mut related, mut rest) = (Vec::new(), Vec::new());
            for family in families.iter().filter(|family| is_feasible(&family.system(&context))) {
                let (relation, left) = split(family, &context);
                related.extend(relation);
                rest.extend(left.map(|left| left.moves()));
            }
            let mut other = rest.first().map(|_| "a look-up of each option");
            match rest.into_iter().collect::<Option<Vec<Moves>>>() {
                Some(rest) if rest.is_empty() || !related.is_empty() => probes.extend(rest),
                _ => {
                    related.clear();
                    if stencil.add(rule, &chart.last, budget)? {
                        other = Some("fixed offsets");
                    } else {
                        probes.push(Moves::of(rule));
                    }
                }
            }
            let mut own = Vec::new();
            for (reader, writer) in related {
                let index = relations.iter().position(|known| known.0 == reader).unwrap_or(relations.len());
                relations.extend((index == relations.len()).then(|| (reader, Vec::new())));
                if !relations[index].1.contains(&writer) {
                    relations[index].1.push(writer);
                }
                own.push(index);
            }
            used.push((own, other));
        }
        let classes = classes(chart, &relations);
        let cover = |(reader, writers)| Cover::new(reader, writers, &chart.last, classes, orbits.pairs.is_empty());
        let Some(mut covers) = relations.into_iter().map(cover).collect::<Option<Vec<Cover>>>() else {
            return Ok(None);
        };
        let method = |(own, other): (Vec<usize>, Option<&str>)| {
            crate::explain::list(
                own.iter().map(|&index| covers[index].method()).chain(other).map(str::to_owned).collect(),
            )
        };
        let methods = used.into_iter().map(method).collect();
        covers.sort_by_key(Cover::rank);
        let moves = chart.rules.iter().map(Moves::of).collect();
        Ok(Some(Plan { chart, covers, stencil, probes, moves, orbits, classes, methods }))
    }

    /// Whether one P-position can cover the rest of its row, so that a row should have few.
    pub fn is_sparse(&self) -> bool {
        self.covers.iter().any(Cover::fills_rows)
    }

    /// Whether sieving is likely to beat a dense table.
    pub fn pays(&self) -> bool {
        !self.covers.is_empty() || self.probes.is_empty() && self.stencil.offsets.len() > FEW_OFFSETS
    }
}

/// A family as a relation, and what is left of it.
fn split(family: &Family, context: &[Linear]) -> (Option<(Reader, Writer)>, Option<Family>) {
    let Some(relation) = relate(family, context).filter(|_| !family.variables.is_empty()) else {
        return (None, Some(family.clone()));
    };
    // A wedge with a blunt tip has three bounds. Cutting the tip off square makes one of them a mere delay.
    let fall = Linear::variable(0).minus(&family.parts[0][0]);
    let is_square =
        |reader: &Reader| reader.bounds.len() < 3 || reader.bounds.iter().any(|bound| bound.weights[..] == [1, 0]);
    if family.parts[0].len() == 2 && !is_square(&relation.0) {
        for depth in [1, 2, 4, 8, 16, 32, 64] {
            let (mut body, mut tip) = (family.clone(), family.clone());
            body.require(fall.offset(-depth));
            tip.require(fall.offset(-depth).opposite());
            let across = Linear::variable(1).minus(&family.parts[0][1]);
            let is_bounded = |extent: Linear| supremum(&tip.system(context), &extent) < Supremum::At(1024);
            let cut = relate(&body, context).filter(|(reader, _)| reader.bounds.len() <= 3 && is_square(reader));
            if cut.is_some() && is_bounded(across.times(-1)) && is_bounded(across) {
                return (cut, Some(tip).filter(|tip| is_feasible(&tip.system(context))));
            }
        }
    }
    (Some(relation), None)
}

/// A step along the row that leaves most residues alone.
fn classes(chart: &Chart, relations: &[(Reader, Vec<Writer>)]) -> i64 {
    let inner = chart.dimension() - 1;
    let keys = relations.iter().flat_map(|(reader, _)| &reader.keys).map(|(form, modulus)| (form.slope(), *modulus));
    let conds = relations.iter().map(|(reader, _)| &reader.gate).chain([&chart.domain, &chart.end]);
    let residues = conds.flat_map(|cond: &Cond| Node::Cond(cond).walk()).filter_map(|node| match node {
        Node::Term(term) => as_remainder(term).map(|(dividend, modulus)| (dividend.weight(inner), modulus)),
        _ => None,
    });
    keys.filter(|key| key.1 > 0).chain(residues).fold(1, |classes, (slope, modulus)| {
        Some(lcm(classes, modulus / gcd(slope, modulus))).filter(|&more| more <= MOST_CLASSES).unwrap_or(classes)
    })
}
