//! Proving which positions have equal Grundy values, without the values.
//!
//! In a game of turning coins, such as Turnips, the classes of equal value are automatic in some base, while the values
//! are built greedily by nim-sums, which no automaton in that base follows. So number the classes, and say that class
//! `w` *leaves* `(u, v)` if one of its positions has a move to parts of these classes. Define `g(w)` as the least number
//! that is not `g(u) xor g(v)` for any `u, v < w` that `w` leaves. The conditions below make `g` the Grundy value, by
//! induction along play, with `g(0) = 0` and no value twice; `docs/proving.md` has the argument.

use std::sync::Arc;

use grundy_automata::{Formula, Linear, Relation, Var};

use super::failure::{Failure, refuse};
use crate::logic::{Automata, Translator, coordinates};

/// `classes` relates positions to numbers, in a game where play is proved to end.
pub fn prove(classes: Arc<Relation>, mut translator: Translator, is_partial: bool) -> Result<Automata, Failure> {
    let (arithmetic, here) = (translator.arithmetic, coordinates(translator.game));
    if translator.game.misere {
        return Err(Failure::Wrong);
    }
    let (open, instances) = (translator.is_open()?, translator.instances()?);
    let [w, u, v] = [(); 3].map(|()| translator.fresh());
    let of = |relation: &Arc<Relation>, more: &[Var]| Formula::Apply(relation.clone(), [&here, more].concat());
    let class = |var: Var| of(&classes, &[var]);
    let less = |a: Var, b: Var| Formula::less(Linear::var(a), Linear::var(b));
    let same = |a: Var, b: Var| Formula::equal(Linear::var(a), Linear::var(b));
    let zero = |a: Var| Formula::equal(Linear::var(a), Linear::default());

    // Each position has one class.
    refuse(arithmetic, [translator.is_position(), !Formula::exists(vec![w], class(w))])?;
    refuse(arithmetic, [class(u), class(v), less(u, v)])?;

    let mut ways = Vec::new();
    for instance in &instances {
        ways.push(instance.reaches(instance.leaves(&classes, [u, v])?));
    }
    let tracks = [&here[..], &[u, v]].concat();
    let ordered = translator.relation(&Formula::all([open, Formula::any(ways)]), &tracks)?;
    let moves = Formula::any([of(&ordered, &[u, v]), of(&ordered, &[v, u])]);
    let table =
        translator.relation(&Formula::exists(here.clone(), Formula::all([class(w), moves.clone()])), &[w, u, v])?;
    let leaves = |triple: [Var; 3]| Formula::Apply(table.clone(), triple.to_vec());

    // All positions of a class leave the same pairs of lower classes.
    refuse(arithmetic, [leaves([w, u, v]), less(u, w), less(v, w), class(w), !moves])?;
    // Among those are a lost sum, and each lower class alone.
    let lost = Formula::exists(vec![u, v], Formula::all([leaves([w, u, v]), same(u, v), less(u, w)]));
    refuse(arithmetic, [class(w), !zero(w), !lost])?;
    let alone = Formula::exists(vec![v], Formula::all([leaves([w, u, v]), zero(v)]));
    let occurs = Formula::Apply(translator.relation(&Formula::exists(here.clone(), class(u)), &[u])?, vec![u]);
    refuse(arithmetic, [occurs, !zero(u), less(u, w), class(w), !alone])?;
    // No other move keeps the value. Here `v` is the higher part, and is not below `w`.
    let harmless = Formula::any([
        Formula::all([same(u, v), !zero(w)]),
        Formula::all([same(v, w), !zero(u)]),
        Formula::all([less(w, v), less(u, v), leaves([v, u, w])]),
    ]);
    refuse(arithmetic, [leaves([w, u, v]), !less(v, u), !less(v, w), !harmless])?;

    let cold = translator.relation(&Formula::exists(vec![w], Formula::all([class(w), zero(w)])), &here)?;
    Ok(Automata {
        won: None,
        numeration: arithmetic.numeration.clone(),
        positions: translator.positions,
        is_partial,
        levels: vec![cold],
        grundy: None,
        classes: Some(classes),
    })
}

#[test]
fn accepted_classes_are_those_of_the_values() {
    use grundy_rules::{Budget, Game, Settings, eval::Oracle, ir::Measure, reference::Reference};
    let (mut rng, budget, mut accepted, mut wrong) = (fastrand::Rng::with_seed(2), Budget::default(), 0, 0);
    for _ in 0..400 {
        let triples = (0..6).flat_map(|n| (0..n).flat_map(move |a| (0..=a).map(move |b| (n, a, b))));
        let moves = triples.filter(|(_, _, b)| rng.u8(..8) < if *b == 0 { 6 } else { 2 });
        let moves: String = moves.map(|(n, a, b)| format!("\nmove ({a}) + ({b}) if n == {n}")).collect();
        let game = Game::load("", &format!("position n where n < 6{moves}"), &Settings::default()).unwrap();
        let mut reference = Reference::new(&game, &budget);
        let values: Vec<_> = (0..6).map(|n| reference.measure(Measure::Grundy, &[n.into()]).unwrap()).collect();
        let mut classes: Vec<_> = values.iter().flat_map(|value| values.iter().position(|own| own == value)).collect();
        (0..rng.u8(..3)).for_each(|_| classes[rng.usize(1..6)] = rng.usize(..6));
        let is_true = (0..6).all(|a| (0..6).all(|b| (classes[a] == classes[b]) == (values[a] == values[b])));
        let pairs: Vec<_> = classes.iter().enumerate().map(|(heap, &class)| vec![heap.into(), class.into()]).collect();
        let proved =
            crate::logic::with_arithmetic(&grundy_automata::Numeration::binary(), usize::MAX, &budget, |own| {
                prove(own.finite(2, &pairs).unwrap().into(), Translator::new(own, &game, None).unwrap(), false).is_ok()
            });
        assert!(is_true || !proved, "{moves}: {classes:?}");
        (accepted, wrong) = (accepted + u32::from(proved), wrong + u32::from(!is_true));
    }
    assert!(accepted >= 50 && wrong >= 100, "{accepted} accepted, {wrong} wrong");
}
