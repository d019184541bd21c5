//! Which numerations to try: the usual ones, those that the rules hint at, and those that the table shows.
//!
//! A pattern that is automatic in a numeration nearly repeats when shifted by a place value. So the shifts at which a
//! sequence repeats for longer than at any shorter shift, and the spots where it sets records, follow the numeration's
//! recurrence.

use grundy_automata::Numeration;
use grundy_rules::ir::{Binary, Node, Range, Term};
use grundy_rules::{Game, Int, Surd};

use super::periodic::self_matches;
use super::rays::rays;
use crate::table::Sample;
use crate::trees::rule_trees;
use crate::tuning;

pub fn numerations(game: &Game, sample: &Sample) -> Vec<Numeration> {
    let mut all: Vec<Numeration> = [Numeration::base(2), Numeration::ostrowski(5)].into_iter().flatten().collect();
    all.extend(factors(game).into_iter().chain([3]).filter_map(Numeration::base));
    if sample.width == game.dimension() {
        all.extend(inferred(game, sample));
    }
    all.extend(scaling(game, sample).and_then(Numeration::base));
    all
}

/// The numerations that suit the slopes of a level's lines, if one is irrational. An automatic set that stays near a line
/// has its slope in the field of the numeration, so no others need be tried.
pub fn sloped_numerations(sample: &Sample) -> Vec<Numeration> {
    let polynomials = rays(sample).into_iter().filter_map(|ray| ray.polynomial());
    let mut found = Vec::new();
    for polynomial in
        polynomials.flat_map(|own| [own.iter().rev().map(|c| c * own[own.len() - 1].signum()).collect(), own])
    {
        let (pisot, field) = match polynomial[..] {
            [a, b, c] => {
                let root = u32::try_from(b * b - 4 * a * c).map_or(0, |square| Surd::sqrt(square).radicand);
                let is_pisot = a == 1 && c.abs() > 1 && 1 + b + c < 0 && 1 - b + c > 0 && root > 0;
                (is_pisot.then(|| vec![-b, -c]), Numeration::of_field(root, tuning::LEARNT_UNIT).filter(|_| root > 0))
            }
            [1, b, c, d] if b < 0 && c.abs() < 1 - b && d.abs() < -b.min(-2) => (Some(vec![-b, -c, -d]), None),
            _ => (None, None),
        };
        for numeration in pisot.and_then(|own| standard(&own)).into_iter().chain(field) {
            if !found.contains(&numeration) {
                found.push(numeration);
            }
        }
    }
    found
}

/// The numeration of a recurrence in which each of the first place values is the least that the others cannot write.
fn standard(recurrence: &[i64]) -> Option<Numeration> {
    let (mut initial, extra) = (vec![1], i64::from(recurrence.last() > Some(&0)));
    while initial.len() < recurrence.len() {
        initial.push(following(recurrence, &initial) + extra);
    }
    Numeration::new(recurrence, &initial)
}

fn following(recurrence: &[i64], chain: &[i64]) -> i64 {
    chain.iter().rev().zip(recurrence).map(|(term, c)| term * c).sum()
}

/// The constants that the rules multiply or divide by, each reduced to its least root.
fn factors(game: &Game) -> Vec<i64> {
    let loops: Vec<_> = game.rules.iter().flat_map(|rule| &rule.loops).collect();
    // A variable that runs over constants stands for each of them.
    let constants = |term: &Term| -> Vec<i64> {
        let ranges = loops.iter().filter(|binder| matches!(term, Term::Var(slot) if binder.slots == [*slot]));
        let fixed = ranges.filter(|binder| !matches!(binder.range, Range::Divisors(_))).filter_map(|binder| {
            binder.range.terms().iter().map(|term| term.constant()?.to_i64()).collect::<Option<Vec<_>>>()
        });
        term.constant()
            .and_then(Int::to_i64)
            .into_iter()
            .chain(fixed.flatten().filter(|_| game.dimension() == 1))
            .collect()
    };
    let factors = |node| match node {
        Node::Term(Term::Binary(Binary::Mul | Binary::Div, a, b)) => {
            Some(constants(b)).filter(|own| !own.is_empty()).unwrap_or_else(|| constants(a))
        }
        _ => Vec::new(),
    };
    let all: Vec<i64> =
        rule_trees(game).into_iter().flat_map(Node::walk).flat_map(factors).filter(|&own| own > 1).collect();
    // An automaton on several tracks has too many letters in a large base.
    let largest = if game.dimension() == 1 { 250 } else { 30 };
    let least_root = |base: i64| (2..=largest).find(|root: &i64| root.checked_pow(base.ilog(*root)) == Some(base));
    let mut roots: Vec<i64> = all.iter().copied().filter_map(least_root).collect();
    roots.sort_unstable();
    roots.dedup();
    roots.truncate(3);
    // The winner answers the smallest factor with the largest, so a round divides by their product.
    let round = all.iter().min().zip(all.iter().max()).and_then(|(least, most)| least.checked_mul(*most));
    roots.extend(round.filter(|_| game.dimension() == 1).and_then(least_root));
    roots
}

/// For one heap whose answer comes in long runs: the least factor by which the ends of the latest runs repeat.
fn scaling(game: &Game, sample: &Sample) -> Option<i64> {
    let reach = sample.reach().filter(|_| game.dimension() == 1)?;
    let breaks = |(a, b): &(&[u64], &[u64])| a[0] + 1 != b[0] || a[1..] != b[1..];
    let ends = sample.points().zip(sample.points().skip(1)).filter(breaks).flat_map(|(a, b)| [a[0] + 1, b[0]]);
    let mut ends: Vec<u64> = ends.take(1000).collect();
    ends.dedup();
    let repeats = |factor: &u64| {
        let meet = |low: u64, high: u64| high.abs_diff(low * factor) <= *factor;
        let between = |low: u64, high: u64| ends.iter().copied().filter(move |end| (low..high).contains(end));
        let (first, middle) = (reach / factor / factor, (reach / factor).saturating_sub(1));
        // Among small heaps, a ratio that is only near a whole number would pass too.
        first >= 64 * factor
            && between(first, middle).count() >= 2
            && between(first, middle).all(|low| ends.iter().any(|&high| meet(low, high)))
            && between(first * factor, middle * factor).all(|high| ends.iter().any(|&low| meet(low, high)))
    };
    (2..=250).take_while(|_| ends.len() < 500).find(repeats).map(|own| own as i64)
}

fn inferred(game: &Game, sample: &Sample) -> Vec<Numeration> {
    let sorted = |point: &&[u64]| game.swaps().iter().all(|&(i, j)| point[i] <= point[j]);
    let mut series: Vec<Vec<u64>> = Vec::new();
    // In a symmetric or sparse set, the steps from one point to the next.
    for below_diagonal in [false, true] {
        let chosen = sample.points().filter(sorted).filter(|point| !below_diagonal || point.is_sorted());
        let points: Vec<&[u64]> = chosen.take(200_000).collect();
        let steps: Vec<Vec<i64>> = points
            .windows(2)
            .map(|pair| pair[0].iter().zip(pair[1]).map(|(&a, &b)| b as i64 - a as i64).collect())
            .collect();
        series.extend(
            [0, 1, 6].iter().filter_map(|&skip| steps.get(skip..)).map(|word| records((0..).zip(self_matches(word)))),
        );
    }
    // In a thick set, the heaps whose run of positions is longer than any before.
    let heaps: Vec<u64> = sample.points().map(|point| point[0]).filter(|&heap| heap > 0).collect();
    series.push(records(heaps.chunk_by(|a, b| a == b).map(|run| (run[0], run.len()))));
    series.sort();
    series.dedup();
    let mut found: Vec<Numeration> = series.iter().flat_map(|terms| numerations_of(terms)).collect();
    found.dedup();
    found
}

/// The indices whose entry is larger than all before it.
fn records(entries: impl IntoIterator<Item = (u64, usize)>) -> Vec<u64> {
    let mut record = 0;
    let is_record = |&(_, entry): &(u64, usize)| entry > record && std::mem::replace(&mut record, entry) < entry;
    entries.into_iter().filter(is_record).map(|(index, _)| index).take(80).collect()
}

/// Recurrences whose coefficients do not rise, which makes them Pisot (Brauer), and the sparse ones of take-away games.
fn recurrences() -> Vec<Vec<i64>> {
    let mut all: Vec<Vec<i64>> = (2..=12).map(|radix| vec![radix]).collect();
    all.extend((1..=12).flat_map(|first| {
        (-1..=first).filter(move |&second| second > 0 || second < 0 && first > 2).map(move |second| vec![first, second])
    }));
    all.extend((1..=4).flat_map(|a| (0..=a).flat_map(move |b| (1..=b.max(1)).map(move |c| vec![a, b, c]))));
    all.extend([vec![2, -1, 1], vec![1, 0, 0, 1], vec![1, 1, 1, 1]]);
    all
}

/// The numerations whose recurrence the last of the terms follow.
fn numerations_of(terms: &[u64]) -> Vec<Numeration> {
    let terms: Vec<i64> = terms.iter().map(|&term| term as i64).collect();
    // The longest chain among the terms that follows the recurrence, with others allowed in between its seeds.
    let chain = |recurrence: &Vec<i64>| {
        let seeds = (0..terms.len()).flat_map(|start| (1..=3).map(move |stride| (start, stride)));
        let grow = |(start, stride): (usize, usize)| {
            let mut chain: Vec<i64> = terms[start..].iter().step_by(stride).take(recurrence.len()).copied().collect();
            while chain.len() >= recurrence.len() && terms.binary_search(&following(recurrence, &chain)).is_ok() {
                chain.push(following(recurrence, &chain));
            }
            chain
        };
        let reaches_the_end = |chain: &Vec<i64>| {
            chain.last().zip(terms.last()).is_some_and(|(own, last)| own * (recurrence[0] + 2) >= *last)
        };
        let enough = recurrence.len() + if recurrence[0] > 3 { 2 } else { 3 };
        seeds
            .map(grow)
            .filter(|chain| chain.len() >= enough && chain[chain.len() - 1] >= 20)
            .find(reaches_the_end)
            .map(|chain| (recurrence.clone(), chain))
    };
    let Some((recurrence, chain)) = recurrences()
        .iter()
        .filter_map(chain)
        .max_by_key(|(recurrence, chain)| (chain.len() - recurrence.len(), std::cmp::Reverse(recurrence.len())))
    else {
        return Vec::new();
    };
    let usual = match recurrence[..] {
        [radix] => (2..=radix).find(|root| root.pow(radix.ilog(*root)) == radix).and_then(Numeration::base),
        [trace, sign @ (1 | -1)] => format!("sqrt({})", trace * trace + 4 * sign).parse().ok(),
        _ => standard(&recurrence),
    };
    // The terms themselves may be the place values; zero coefficients let the recurrence start late.
    let late = terms
        .iter()
        .position(|term| *term == chain[0])
        .filter(|&late| terms[late..].starts_with(&chain) && recurrence.len() > 2);
    let own = late.and_then(|late| {
        Numeration::new(&[recurrence.clone(), vec![0; late]].concat(), &terms[..late + recurrence.len()])
    });
    own.or(usual).into_iter().collect()
}
