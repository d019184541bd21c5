//! Recurrences of one heap: by residue, each case is `(an + b) // q`, or the value or outcome of that heap.

use grundy_rules::Game;
use grundy_rules::ast::Expr;
use grundy_rules::ir::{Binary, Compare, Cond, Node, Range, Term};
use grundy_rules::raise::Names;

use crate::formula::{affine, cases, one_of, residue_test};
use crate::table::Sample;
use crate::trees::rule_trees;
use crate::tuning;

/// `(slope * n + offset) // modulus`.
#[derive(Clone, Copy, PartialEq)]
struct Floor {
    slope: i64,
    offset: i64,
    modulus: i64,
}

impl Floor {
    fn of(self, heap: i64) -> i64 {
        (self.slope * heap + self.offset).div_euclid(self.modulus)
    }

    fn expr(self, heap: &Expr) -> Expr {
        let common = num_integer::gcd(self.slope, self.modulus);
        let [slope, offset, modulus] = [self.slope / common, self.offset.div_euclid(common), self.modulus / common];
        match modulus {
            1 => affine([(slope, heap)], offset),
            _ if offset % modulus == 0 => affine([(1, &(affine([(slope, heap)], 0) / modulus))], offset / modulus),
            _ => affine([(slope, heap)], offset) / modulus,
        }
    }
}

/// The floor itself, or its value and so much more.
#[derive(Clone, Copy, PartialEq)]
struct Leaf(Floor, Option<i64>);

impl Leaf {
    /// `values` has -1 where there is no position.
    fn fits(self, values: &[i64], heap: usize) -> bool {
        let own = self.0.of(heap as i64);
        let smaller = || values[..heap].get(usize::try_from(own).ok()?).filter(|&&value| value >= 0);
        values[heap] < 0 || self.1.map_or(Some(own), |more| smaller().map(|value| value + more)) == Some(values[heap])
    }
}

/// The small numbers, and those of the rules.
fn moduli(game: &Game, most: i64) -> Vec<i64> {
    let constant = |node| if let Node::Term(term) = node { term.constant()?.to_i64() } else { None };
    let own = rule_trees(game).into_iter().flat_map(Node::walk).filter_map(constant);
    let mut all: Vec<i64> =
        (1..=12).chain(own).filter(|own| (1..=most.min(tuning::RECURRENCE_MODULUS)).contains(own)).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// What `G` equals, given all the values of a sample.
pub fn values(game: &Game, sample: &Sample) -> Option<Expr> {
    let (heap, mut values) = (Expr::name(&game.coordinates[0]), vec![-1; sample.reach()? as usize + 1]);
    sample.points().for_each(|point| values[point[0] as usize] = point[1] as i64);
    moduli(game, values.len() as i64 / 16).into_iter().find_map(|modulus| {
        let (leaves, stride) = (cover(&values, modulus)?, modulus as usize);
        let first = (0..values.len()).rfind(|&own| !leaves[own % stride].fits(&values, own)).map_or(0, |last| last + 1);
        let mut all = beginning(&heap, &values[..first])?;
        let mut distinct: Vec<Leaf> = Vec::new();
        leaves.iter().for_each(|&leaf| distinct.extend((!distinct.contains(&leaf)).then_some(leaf)));
        distinct.sort_by_key(|own| (own.1.is_some(), leaves.iter().filter(|&leaf| leaf == own).count()));
        for own in distinct.iter().filter(|_| distinct.len() <= tuning::RECURRENCE_CASES) {
            let value =
                own.1.map_or(own.0.expr(&heap), |more| affine([(1, &Expr::call("G", [own.0.expr(&heap)]))], more));
            all.push((
                residue_test(&(heap.clone() % modulus), &Vec::from_iter(leaves.iter().map(|leaf| leaf == own))),
                value,
            ));
        }
        (distinct.len() <= tuning::RECURRENCE_CASES && distinct.iter().any(|own| own.1.is_some()))
            .then(|| cases(all))?
    })
}

/// The largest of the values so far, if that is a floor but for its beginning. `values` has -1 where there is no position.
pub fn running_maximum(game: &Game, values: &[i64]) -> Option<Expr> {
    let maxima = values.iter().scan(-1, |most, &value| {
        *most = value.max(*most);
        Some(*most)
    });
    let (heap, maxima) = (Expr::name(&game.coordinates[0]), Vec::from_iter(maxima));
    moduli(game, values.len() as i64 / 16).into_iter().find_map(|modulus| {
        let slope = maxima.last()? - maxima[maxima.len() - 1 - modulus as usize];
        let offset = (0..).zip(&maxima).skip(maxima.len() / 2).map(|(own, most)| modulus * most - slope * own).max()?;
        let leaf = Leaf(Floor { slope, offset, modulus }, None);
        let first = (0..maxima.len()).rfind(|&own| !leaf.fits(&maxima, own)).map_or(0, |last| last + 1);
        let early = beginning(&heap, &maxima[..first]).filter(|_| first <= maxima.len() / 16)?;
        cases([early, vec![(Expr::truth(true), leaf.0.expr(&heap))]].concat())
    })
}

/// A leaf for each residue that fits all but the first heaps. Those that serve most residues and heaps are preferred.
fn cover(values: &[i64], modulus: i64) -> Option<Vec<Leaf>> {
    let (stride, mut found) = (modulus as usize, Vec::new());
    let tail = |residue| (residue..values.len()).step_by(stride).rev().take_while(|&own| own >= values.len() / 16);
    for (slope, offset) in
        (0..=modulus).flat_map(|slope| (-6 * modulus..=6 * modulus).map(move |offset| (slope, offset)))
    {
        let kinds = [None, Some(0), Some(1)].into_iter().take(if slope % modulus == 0 { 1 } else { 3 });
        for leaf in kinds.map(|more| Leaf(Floor { slope, offset, modulus }, more)) {
            let served: Vec<usize> =
                (0..stride).filter(|&residue| tail(residue).all(|own| leaf.fits(values, own))).collect();
            let misses = |&residue: &usize| {
                (residue..values.len() / 16).step_by(stride).filter(|&own| !leaf.fits(values, own)).count()
            };
            let rank =
                (leaf.1.is_some(), served.iter().map(misses).sum::<usize>(), offset % modulus != 0, offset.abs());
            found.extend((!served.is_empty()).then_some((rank, leaf, served)));
        }
    }
    let mut leaves = vec![None; stride];
    while leaves.contains(&None) {
        let gain = |served: &[usize]| served.iter().filter(|&&residue| leaves[residue].is_none()).count();
        let useful = found.iter().filter(|own| gain(&own.2) > 0);
        let (_, leaf, served) =
            useful.min_by_key(|(rank, _, served)| (rank.0, std::cmp::Reverse(gain(served)), *rank))?;
        served.iter().for_each(|&residue| _ = leaves[residue].get_or_insert(*leaf));
    }
    leaves.into_iter().collect()
}

/// A few cases by threshold that give the first values, each constant or rising by one.
fn beginning(heap: &Expr, values: &[i64]) -> Option<Vec<(Expr, Expr)>> {
    let (mut all, mut first) = (Vec::new(), values.iter().take_while(|&&value| value < 0).count());
    while first < values.len() {
        let length = |slope: i64| {
            (0..).zip(&values[first..]).take_while(|&(step, &own)| own == values[first] + slope * step).count()
        };
        let slope = i64::from(length(1) > length(0));
        let (value, end) = (affine([(slope, heap)], values[first] - slope * first as i64), first + length(slope));
        all.push((if end == 1 { heap.clone().equals(0) } else { heap.clone().compare(Compare::Lt, end) }, value));
        first = end;
    }
    (all.len() < tuning::RECURRENCE_CASES).then_some(all)
}

/// What `P` is equivalent to, if each of the sparse P-positions of a sample leads to an earlier one.
pub fn outcomes(game: &Game, sample: &Sample) -> Option<Expr> {
    let (heap, reach) = (Expr::name(&game.coordinates[0]), sample.reach()? as i64);
    let cold: Vec<i64> = sample.numbers.iter().map(|&own| own as i64).collect();
    (cold.len() >= 10 && cold.len() as i64 <= reach / 4).then_some(())?;
    let fit = |(modulus, lag): (i64, usize)| {
        let pairs = || cold.iter().zip(&cold[lag..]).skip(cold.len() / 4);
        let slope = pairs()
            .next_back()
            .map(|(small, large)| (modulus * small + large / 2) / large)
            .filter(|own| (1..modulus).contains(own))?;
        let lowest = || pairs().map(|(small, large)| modulus * small - slope * large);
        let mut offsets: Vec<i64> = (lowest().max()?..lowest().min()? + modulus).collect();
        offsets.sort_by_key(|offset| (offset % modulus != 0, offset.abs()));
        // Of the heaps that lead to the same one, it is the first or the last that is lost with it.
        offsets.into_iter().flat_map(|offset| [(offset, -1), (offset, 1)]).find_map(|(offset, side)| {
            let floor = Floor { slope, offset, modulus };
            let leads = |own: i64| floor.of(own) != floor.of(own + side);
            let sources = |&small: &i64| {
                (0..=modulus / slope + 1).map(move |step| (modulus * small - offset).div_euclid(slope) + step)
            };
            let says = |own: i64| leads(own) && floor.of(own) < own && cold.binary_search(&floor.of(own)).is_ok();
            let suspects =
                cold.iter().flat_map(sources).chain(cold.iter().copied()).filter(|own| (0..=reach).contains(own));
            let rises = (0..=6 * modulus).rfind(|&own| leads(own) && !(0..own).contains(&floor.of(own)));
            let last =
                suspects.filter(|&own| says(own) != cold.binary_search(&own).is_ok()).chain(rises).fold(0, i64::max);
            let early: Vec<u64> = cold.iter().take_while(|&&own| own <= last).map(|&own| own as u64).collect();
            (last <= 8 * modulus && 3 * early.len() <= cold.len()).then_some(())?;
            let kept: Vec<bool> = (0..modulus).map(leads).collect();
            let later =
                Expr::all([residue_test(&(heap.clone() % modulus), &kept), Expr::call("P", [floor.expr(&heap)])]);
            Some(match early.len() as i64 == last + 1 {
                true => Expr::any([one_of(&heap, &early, false), later]),
                false => heap.clone().compare(Compare::Le, last).choice(one_of(&heap, &early, false), later),
            })
        })
    };
    moduli(game, reach).into_iter().flat_map(|modulus| (1..=4).map(move |lag| (modulus, lag))).find_map(fit)
}

/// The most that a move may take, if the only rule takes any amount from 1 up to that from the only heap.
pub fn largest_take(game: &Game) -> Option<&Term> {
    let ([rule], heap) = (&game.rules[..], game.free_params()) else { return None };
    let ([binder], [part]) = (&rule.loops[..], &rule.parts[..]) else { return None };
    let Range::Interval(low, high) = &binder.range else { return None };
    let taken = Term::binary(Binary::Sub, Term::Var(heap), Term::Var(binder.slots[0]));
    (rule.guard == Cond::Const(true) && *low == Term::number(1) && part[heap..] == [taken]).then_some(high)
}

/// What holds if that limit rises by one at a time (Levine, *Fractal sequences and restricted Nim*, 2006). It needs no table,
/// so it serves where the limit has a large or a free param.
pub fn of_limit(game: &Game, is_function: bool) -> Option<Expr> {
    let (limit, slot) = (largest_take(game)?, game.free_params());
    let (heap, mut names) = (Expr::name(&game.coordinates[slot]), Names::new(game));
    let most = names.term(limit)?;
    names.set(slot, heap.clone() - 1);
    let rises = match limit {
        Term::Binary(Binary::Div, own, by) if **own == Term::Var(slot) => (heap.clone() % names.term(by)?).equals(0),
        _ => Expr::any([heap.clone().equals(0), most.clone().compare(Compare::Gt, names.term(limit)?)]),
    };
    let below = heap.clone() - most.clone() - 1;
    Some(match is_function {
        true => rises.choice(most, Expr::call("G", [below])),
        false => Expr::any([heap.equals(0), Expr::all([(!rises).tidied(), Expr::call("P", [below])])]),
    })
}
