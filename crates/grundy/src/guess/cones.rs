//! A set as a union of linear sets: a point plus the natural combinations of a few vectors (Ginsburg–Spanier).

use grundy_rules::ast::Expr;
use rustc_hash::FxHashMap;

use super::examples::View;
use crate::formula::affine;
use crate::tuning::{CONE_POINTS, CONE_RAYS};

type Vector = Vec<u64>;

struct Cone {
    apex: Vector,
    rays: Vec<Vector>,
}

/// The set inside a box. A vector is packed into one number, with a spare bit on top of each coordinate.
struct Set {
    bits: usize,
    indices: FxHashMap<u128, u32>,
    /// Adding `margin` sets one of the `spare` bits just when a coordinate is outside the box.
    margin: u128,
    spare: u128,
    covered: Vec<bool>,
    /// For each point, the last call of [`Set::members`] that met it.
    stamps: Vec<u32>,
    stamp: u32,
    /// Steps that the budget has not been told of.
    work: u64,
}

pub fn formula(view: &View) -> Option<Expr> {
    let size = |point: &[u64]| point.iter().copied().max().unwrap_or(0);
    let reach = view.sample.reach()?;
    let most = (view.count() >> (2 * view.dimension()).min(20)).clamp(CONE_POINTS[0], CONE_POINTS[1]);
    let mut points: Vec<&[u64]> = view.representatives().filter(|point| size(point) <= reach).collect();
    let mut side = reach;
    if points.len() > most {
        side = size(points.select_nth_unstable_by_key(most, |point| size(point)).1).checked_sub(1)?;
        points.retain(|point| size(point) <= side);
    }
    points.sort_by_cached_key(|point| (point.iter().sum::<u64>(), *point));
    let (mut set, mut cones) = (Set::new(&points, view.dimension(), side)?, Vec::new());
    for (index, &apex) in points.iter().enumerate() {
        if set.covered[index] {
            continue;
        }
        // A piece that starts this late cannot be told from an accident.
        if cones.len() == (points.len() / 75).max(40) || 2 * size(apex) > side {
            return None;
        }
        cones.push(set.cover_from(apex, &points[index + 1..]));
        view.budget.spend(std::mem::take(&mut set.work)).ok()?;
    }
    let lone = cones.iter().filter(|cone| cone.rays.is_empty()).count();
    let is_finite = points.iter().all(|point| 8 * size(point) <= reach);
    (is_finite || lone * 8 <= points.len().max(8) && cones.len() * 3 <= points.len()).then(|| union(view, &cones))
}

impl Set {
    fn new(points: &[&[u64]], dimension: usize, side: u64) -> Option<Set> {
        let bits = side.max(1).ilog2() as usize + 3;
        let every = |value: u64| (0..dimension).fold(0, |packed: u128, _| packed << bits | u128::from(value));
        let mut set = Set {
            bits,
            indices: FxHashMap::default(),
            margin: every((1 << (bits - 1)) - 1 - side),
            spare: every(1 << (bits - 1)),
            covered: vec![false; points.len()],
            stamps: vec![0; points.len()],
            stamp: 0,
            work: 0,
        };
        set.indices = points.iter().map(|point| set.pack(point)).zip(0..).collect();
        (bits * dimension <= 128).then_some(set)
    }

    fn pack(&self, vector: &[u64]) -> u128 {
        vector.iter().fold(0, |packed, &value| packed << self.bits | u128::from(value))
    }

    /// The cone's points inside the box with their indices, if all of them are in the set.
    fn members(&mut self, apex: &[u64], rays: &[Vector]) -> Option<Vec<(u128, u32)>> {
        (self.stamp, self.work) = (self.stamp + 1, self.work + 100);
        let (apex, rays) = (self.pack(apex), rays.iter().map(|ray| self.pack(ray)).collect::<Vec<_>>());
        let (mut members, mut next) = (vec![(apex, self.indices[&apex])], 0);
        while let Some(&(member, _)) = members.get(next) {
            for further in rays.iter().map(|ray| member + ray).filter(|sum| (sum + self.margin) & self.spare == 0) {
                let index = *self.indices.get(&further)?;
                if std::mem::replace(&mut self.stamps[index as usize], self.stamp) != self.stamp {
                    members.push((further, index));
                }
            }
            (next, self.work) = (next + 1, self.work + 15 * rays.len() as u64);
        }
        Some(members)
    }

    /// The shortest rays from the apex, and those that come closest to each axis, which the shortest may all avoid.
    fn rays(&mut self, apex: &[u64], later: &[&[u64]]) -> Vec<Vector> {
        let towards = |point: &&[u64]| {
            point.iter().zip(apex).map(|(far, near)| far.checked_sub(*near)).collect::<Option<Vector>>()
        };
        let mut rays: Vec<Vector> = Vec::new();
        for ray in later.iter().take((self.covered.len() / 8).max(400)).filter_map(towards) {
            // A long ray is seen only a few times, so it must be seen more often than a short one.
            let often = if rays.len() < CONE_RAYS / 2 { 4 } else { 6 };
            if self.members(apex, std::slice::from_ref(&ray)).is_some_and(|members| members.len() >= often)
                && !rays.iter().any(|known| is_multiple(&ray, known))
            {
                rays.push(ray);
            }
        }
        let lean = |ray: &Vector, axis: usize| (ray[axis] << 20) / ray.iter().sum::<u64>();
        let steepest = |axis| rays.iter().rev().max_by_key(|ray| lean(ray, axis)).cloned();
        let mut steep: Vec<Vector> = (0..apex.len()).filter_map(steepest).collect();
        rays.truncate(CONE_RAYS - apex.len().min(4));
        steep.dedup();
        steep.retain(|ray| !rays.contains(ray));
        [rays, steep].concat()
    }

    /// Finds the cone at `apex` that covers the most new points, and marks them.
    fn cover_from(&mut self, apex: &[u64], later: &[&[u64]]) -> Cone {
        let rays = self.rays(apex, later);
        let mut level: Vec<(Vec<Vector>, usize)> = vec![(Vec::new(), 0)];
        let mut best = (1, Vec::new());
        for _ in 0..apex.len().min(4) {
            let mut next = Vec::new();
            for (chosen, from) in level.iter().take(30) {
                for (index, ray) in rays.iter().enumerate().skip(*from) {
                    let wider = [&chosen[..], std::slice::from_ref(ray)].concat();
                    let Some(members) = self.members(apex, &wider) else { continue };
                    let new = members.iter().filter(|(_, index)| !self.covered[*index as usize]).count();
                    if new > best.0 {
                        best = (new, wider.clone());
                    }
                    next.push((wider, index + 1));
                }
            }
            level = next;
        }
        for (_, index) in self.members(apex, &best.1).unwrap_or_default() {
            self.covered[index as usize] = true;
        }
        Cone { apex: apex.to_vec(), rays: best.1 }
    }
}

fn is_multiple(long: &[u64], short: &[u64]) -> bool {
    let factor = long.iter().zip(short).find(|(_, short)| **short > 0).map_or(0, |(long, short)| long / short);
    long.iter().zip(short).all(|(long, short)| *long == factor * short)
}

fn union(view: &View, cones: &[Cone]) -> Expr {
    let rank = cones.iter().map(|cone| cone.rays.len()).max().unwrap_or(0);
    let names: Vec<String> = view.fresh_names().take(rank).collect();
    let variables: Vec<Expr> = names.iter().map(|name| Expr::name(name)).collect();
    let tuple = |cone: &Cone| {
        let entry =
            |axis: usize| affine(cone.rays.iter().map(|ray| ray[axis] as i64).zip(&variables), cone.apex[axis] as i64);
        Expr::tuple((0..view.dimension()).map(entry))
    };
    let body = Expr::tuple(view.names()).among(cones.iter().map(tuple), false);
    body.quantified(true, &names.iter().map(String::as_str).collect::<Vec<_>>())
}
