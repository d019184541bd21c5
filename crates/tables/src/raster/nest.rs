//! Finds nested families: those whose options at a tuple are the options at a neighbour, plus or minus a few.
//!
//! Suppose that a step `d` of the coordinates, together with a step of the loop variables, leaves the target alone.
//! Each constraint then changes by a constant, its slope. The options that enter between `p - d` and `p` are those at
//! which a constraint of positive slope has only just come true, and those that leave likewise for negative slopes.
//! Each such face is a family with one variable fewer, and is taken apart in turn, down to single options.

use grundy_rules::ir::{Cond, Node, Slot, Term};
use grundy_rules::linear::terms::Linear;
use num_integer::gcd;

use crate::batch::Moves;
use crate::shape::chart::Chart;
use crate::shape::family::{Family, conjunction, naturals};
use crate::shape::fourier::is_feasible;

/// A direction that needs more faces than this is not used.
const MOST_FACES: i64 = 48;
/// Nor is one that is longer than this.
const LONGEST_STEP: i64 = 4096;
/// How many subspaces to try for a direction.
const MOST_TRIES: usize = 300;

/// A single option.
#[derive(Clone, PartialEq)]
pub struct Point {
    pub when: Cond,
    pub target: Vec<Term>,
}

/// The options of a position, or those that enter a running set.
#[derive(Default)]
pub struct Sources {
    pub points: Vec<Point>,
    pub batches: Vec<Moves>,
    pub lines: Vec<Line>,
}

/// A running set of values for each line in one direction.
pub struct Line {
    /// Where the set counts. It is kept up to date everywhere.
    pub gate: Cond,
    pub direction: Vec<i64>,
    pub entering: Sources,
    /// If there are any, the set is a sliding window and keeps counts.
    pub leaving: Vec<Point>,
    /// All the options, for the first tuple of a line.
    pub whole: Vec<Moves>,
    /// Whether tuples with a negative coordinate have no options, so that a line from there starts empty.
    pub starts_empty: bool,
}

impl Sources {
    /// Adds a family with one part. Returns `None` if it has no evident bounds.
    pub fn add(&mut self, family: &Family, chart: &Chart) -> Option<()> {
        let mut family = family.clone();
        family.prune(&naturals(chart.dimension()));
        if family.variables.is_empty() {
            self.points.push(point(family));
        } else if let Some(line) = nest(family.clone(), chart) {
            self.add_line(line);
        } else {
            self.batches.push(family.moves()?);
        }
        Some(())
    }

    pub fn append(&mut self, other: Sources) {
        for point in other.points {
            if !self.points.contains(&point) {
                self.points.push(point);
            }
        }
        self.batches.extend(other.batches);
        other.lines.into_iter().for_each(|line| self.add_line(line));
    }

    /// Lines that run together and count together share one set.
    fn add_line(&mut self, line: Line) {
        let shares = |known: &&mut Line| {
            known.direction == line.direction
                && known.gate == line.gate
                && known.leaving.is_empty()
                && line.leaving.is_empty()
        };
        match self.lines.iter_mut().find(shares) {
            Some(known) => {
                known.entering.append(line.entering);
                known.whole.extend(line.whole);
                known.starts_empty &= line.starts_empty;
            }
            None => self.lines.push(line),
        }
    }

    /// These lines, and all that feed them.
    pub fn all_lines(&self) -> Vec<&Line> {
        self.lines.iter().flat_map(|line| line.entering.all_lines().into_iter().chain([line])).collect()
    }
}

fn point(family: Family) -> Point {
    Point {
        target: family.parts.iter().flatten().map(Linear::term).collect(),
        when: conjunction(family.constraints, family.tests),
    }
}

fn nest(mut family: Family, chart: &Chart) -> Option<Line> {
    let gate = family.take_gate();
    if !chart.descends(&family) {
        return None;
    }
    let dimension = chart.dimension();
    let slots: Vec<Slot> = (0..dimension).chain(family.variables.iter().copied()).collect();
    let row = |linear: &Linear| -> Vec<i64> { slots.iter().map(|&slot| linear.weight(slot)).collect() };
    let mut fixed: Vec<Linear> = family.parts.iter().flatten().cloned().collect();
    let atoms = family.constraints.iter().chain(family.parts.iter().flatten()).flat_map(Linear::opaque);
    atoms.map(Node::Term).chain(family.tests.iter().map(Node::Cond)).for_each(|node| arguments(node, &mut fixed));
    let units = (0..slots.len()).map(|one| (0..slots.len()).map(|index| i64::from(index == one)).collect());
    let space = fixed.iter().try_fold(units.collect(), |space: Vec<_>, linear| restrict(&space, &row(linear)))?;
    let walls: Vec<Vec<i64>> = family.constraints.iter().chain(&naturals(dimension)).map(row).collect();
    let (mut steps, mut tries) = (Vec::new(), MOST_TRIES);
    edges(&space, &walls, &mut steps, &mut tries);

    let system = family.system(&[]);
    let needs_natural = |axis| !is_feasible(&[&system[..], &[Linear::variable(axis).opposite()]].concat());
    let needs_natural: Vec<bool> = (0..dimension).map(needs_natural).collect();
    let candidates = steps.into_iter().filter_map(|mut step| {
        let lead = step[..dimension].iter().position(|&entry| entry != 0)?;
        let sign = step[lead].signum();
        step.iter_mut().for_each(|entry| *entry *= sign);
        let slopes: Vec<i64> = walls[..family.constraints.len()].iter().map(|wall| dot(wall, &step)).collect();
        step.truncate(dimension);
        let size = |vector: &[i64]| vector.iter().map(|entry| entry.abs()).sum::<i64>();
        let slides = slopes.iter().any(|&slope| slope < 0);
        let restarts = step.iter().zip(&needs_natural).any(|(&entry, &needs)| entry > 0 && !needs);
        let rank =
            (size(&slopes) == 0, slides, restarts, step.iter().any(|&entry| entry < 0), size(&slopes), size(&step));
        let usable =
            size(&slopes) <= MOST_FACES && size(&step) <= LONGEST_STEP && !(slides && family.variables.len() > 1);
        usable.then_some((rank, step, slopes))
    });
    let ((_, _, restarts, ..), direction, slopes) = candidates.min()?;

    let whole = vec![family.moves()?];
    let mut line =
        Line { gate, direction, entering: Sources::default(), leaving: Vec::new(), whole, starts_empty: !restarts };
    // Seen from the present tuple, the constraints of the one before are smaller by their slopes.
    let before: Vec<Linear> = family.constraints.iter().zip(&slopes).map(|(now, slope)| now.offset(-slope)).collect();
    for face in faces(&family, &family.constraints, &before, dimension)? {
        line.entering.add(&face, chart)?;
    }
    for mut face in faces(&family, &before, &family.constraints, dimension)? {
        face.prune(&naturals(dimension));
        line.leaving.push(point(face));
    }
    Some(line)
}

/// Disjoint families, each with a variable fewer, for the options that meet the constraints `inside` but not all of
/// those `outside`. The two lists differ only in their constants.
fn faces(family: &Family, inside: &[Linear], outside: &[Linear], dimension: usize) -> Option<Vec<Family>> {
    let (mut rest, mut faces) = (Family { constraints: inside.to_vec(), ..family.clone() }, Vec::new());
    for (loose, tight) in inside.iter().zip(outside) {
        for excess in 0..loose.minus(tight).as_number()? {
            let face = rest.solved(&loose.offset(-excess))?;
            if !face.is_absurd() && is_feasible(&face.system(&naturals(dimension))) {
                faces.push(face);
            }
        }
        rest.require(tight.clone());
    }
    Some(faces)
}

/// Linear forms that determine a node's value: its largest linear subterms.
fn arguments(node: Node, forms: &mut Vec<Linear>) {
    let form = match node {
        Node::Term(term) => Some(Linear::of(term)),
        Node::Cond(Cond::Compare(_, a, b)) => Some(Linear::of(a).minus(&Linear::of(b))),
        _ => None,
    };
    match form.filter(|form| form.opaque().next().is_none()) {
        Some(form) => forms.push(form),
        None => node.children().into_iter().for_each(|child| arguments(child, forms)),
    }
}

fn dot(a: &[i64], b: &[i64]) -> i64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// A basis of the vectors in `space` at right angles to `wall`; `None` if its entries grow large.
fn restrict(space: &[Vec<i64>], wall: &[i64]) -> Option<Vec<Vec<i64>>> {
    let Some(pivot) = space.iter().find(|vector| dot(vector, wall) != 0) else { return Some(space.to_vec()) };
    let project = |vector: &Vec<i64>| {
        let (own, other) = (dot(pivot, wall), dot(vector, wall));
        let combined: Vec<i64> = vector.iter().zip(pivot).map(|(v, p)| v * own - p * other).collect();
        let content = combined.iter().fold(0, |content, &entry| gcd(content, entry)).max(1);
        combined.iter().map(|entry| Some(entry / content).filter(|entry| entry.abs() < 1 << 16)).collect()
    };
    space.iter().filter(|&vector| vector != pivot).map(project).collect()
}

/// The lines that some of the walls cut out of the space.
fn edges(space: &[Vec<i64>], walls: &[Vec<i64>], found: &mut Vec<Vec<i64>>, tries: &mut usize) {
    if space.len() <= 1 {
        return found.extend(space.iter().cloned());
    }
    for (index, wall) in walls.iter().enumerate() {
        if let Some(smaller) = restrict(space, wall).filter(|smaller| smaller.len() < space.len() && *tries > 0) {
            *tries -= 1;
            edges(&smaller, &walls[index + 1..], found, tries);
        }
    }
}
