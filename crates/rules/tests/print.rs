//! The printer round-trips: the parser reads its text as the tree that was printed.

use fastrand::Rng;
use grundy_rules::ast::{Binding, Connective, Expr, Form};
use grundy_rules::ir::{Binary, Compare};
use grundy_rules::syntax;

/// The tree without the brackets that only group.
fn bare(expr: &Expr) -> Expr {
    let (all, one) = (|all: &[Expr]| all.iter().map(bare).collect::<Vec<_>>(), |one: &Expr| Box::new(bare(one)));
    Expr::from(match &expr.ungrouped().form {
        Form::Call(name, arguments) => Form::Call(name.clone(), all(arguments)),
        Form::Tuple(members) => Form::Tuple(all(members)),
        Form::Set(members) => Form::Set(all(members)),
        Form::Interval(a, b) => Form::Interval(one(a), one(b)),
        Form::Neg(a) => Form::Neg(one(a)),
        Form::Binary(op, a, b) => Form::Binary(*op, one(a), one(b)),
        Form::Ratio(a, b) => Form::Ratio(one(a), one(b)),
        Form::Chain(a, links) => Form::Chain(one(a), links.iter().map(|(op, b)| (*op, bare(b))).collect()),
        Form::In { member, range, negated } => Form::In { member: one(member), range: one(range), negated: *negated },
        Form::Not(a) => Form::Not(one(a)),
        Form::Logic(connective, parts) => Form::Logic(*connective, all(parts)),
        Form::If(parts) => Form::If(Box::new(parts.each_ref().map(bare))),
        Form::Quantified { exists, binders, body } => {
            let binder = |own: &Binding| Binding { range: own.range.as_ref().map(bare), ..own.clone() };
            Form::Quantified { exists: *exists, binders: binders.iter().map(binder).collect(), body: one(body) }
        }
        leaf => leaf.clone(),
    })
}

/// Any form inside any other, whether or not that has a meaning.
fn tree(rng: &mut Rng, depth: u8) -> Expr {
    use Binary::*;
    if depth == 0 {
        return [Expr::from(2), Expr::from(-7), Expr::name("n"), Expr::name("e3"), Expr::truth(true)][rng.usize(..5)]
            .clone();
    }
    let [a, b, c] = [(); 3].map(|()| {
        let below = rng.u8(..depth);
        tree(rng, below)
    });
    let connective = [Connective::And, Connective::Or, Connective::Implies, Connective::Iff][rng.usize(..4)];
    match rng.u8(..16) {
        0 => -a,
        1 => !a,
        2 => Expr::call("min", [a, b]),
        3 => Expr::tuple([a, b]),
        4 => a.among([b, c], rng.bool()),
        5 => Form::In { member: a.into(), range: Box::new(Form::Interval(b.into(), c.into()).into()), negated: false }
            .into(),
        6 => a.compare(Compare::Le, b).compare(Compare::Ne, c),
        7 | 8 => a.connect(connective, b),
        9 => Form::If(Box::new([a, b, c])).into(),
        10 => a.quantified(rng.bool(), &["i", "j"]),
        11 => Form::Ratio(a.into(), b.into()).into(),
        12 => Expr::from(3) * a,
        _ => a.binary([Add, Sub, Mul, Div, Mod, Pow, And, Or, Xor][rng.usize(..9)], b),
    }
}

#[test]
fn random_trees_are_read_back() {
    for seed in 0..30_000 {
        let expr = tree(&mut Rng::with_seed(seed), 4);
        let text = expr.to_string();
        let read = syntax::formula(&text).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(bare(&read), expr, "{text}");
        assert_eq!(read.to_string(), text);
    }
}

#[test]
fn formulas_are_printed_as_people_write_them() {
    for text in [
        "P iff abs(a - b) <= 1 and (a + b) % 8 in {0, 2, 5}",
        "G == if y % 2 == z % 2 then z + (y + 1) // 2 else 3((y // 3) xor z xor 1)",
        "P iff n == 0 or exists p in 1..n: ispow(p, 2) and 2p < 7n // 4 <= floor(p * phi ** 2)",
    ] {
        assert_eq!(bare(&syntax::formula(text).unwrap()).to_string(), text);
    }
    assert_eq!(syntax::formula("left + right").unwrap().size(), "a + b".len());
}
