//! What the page's script needs, as JSON; `page/data.js` has the types.

use grundy::{Int, Playbook, Table};
use grundy_automata::Relation;
use grundy_rules::ir::{Binder, Cond, Range, Real, Term};
use serde_json::{Value, json};

use super::dossier::Dossier;

/// JSON that is safe inside a `<script>` element.
pub fn embedded(dossier: &Dossier) -> String {
    let (game, endings) = (dossier.game.rules().bare(), &dossier.game.rules().endings);
    let goals = endings.goals.iter().map(|(ending, test)| json!({"ending": name(ending), "test": cond(test)}));
    let endings = (!endings.is_plain()).then(|| {
        let lengths = dossier.lengths.as_ref().map(|table| chart(table, false));
        json!({"goals": goals.collect::<Value>(), "players": endings.players, "lengths": lengths})
    });
    let rules = game.rules.iter().map(|rule| {
        json!({
            "label": rule.label,
            "text": Vec::from_iter(rule.span.of(&game.source).split_whitespace()).join(" "),
            "loops": rule.loops.iter().map(binder).collect::<Value>(),
            "guard": cond(&rule.guard),
            "parts": rule.parts.iter().map(|part| terms(part)).collect::<Value>(),
        })
    });
    let data = json!({
        "coordinates": game.coordinates,
        "misere": game.misere,
        "domain": cond(&game.domain),
        "end": cond(&game.end),
        "rules": rules.collect::<Value>(),
        "start": game.start().map(|(count, tuple)| json!({"count": count, "tuple": terms(tuple)})),
        "chart": dossier.chart.as_ref().map(|table| chart(table, dossier.game.rules().offers_grundy())),
        "endings": endings,
        "playbook": dossier.playbook.as_ref().map(playbook),
    });
    data.to_string().replace('<', "\\u003c")
}

fn chart(table: &Table, grundy: bool) -> Value {
    let side = table.to()[0] + 1;
    let mut values = vec![-1; side.pow(table.to().len() as u32) as usize];
    table.each(|tuple, value| values[tuple.iter().fold(0, |index, own| index * side + own) as usize] = value as i64);
    json!({"to": side - 1, "grundy": grundy, "values": values})
}

fn playbook(book: &Playbook) -> Value {
    let rules = book.rules.iter();
    let rules =
        rules.map(|(own, wins)| json!({"parts": own.parts, "legal": automaton(&own.legal), "wins": automaton(wins)}));
    json!({
        "recurrence": book.numeration.recurrence(),
        "initial": book.numeration.initial(),
        "quotients": book.numeration.quotients(),
        "counts": Vec::from_iter((0..book.numeration.digits()).map(|digit| book.numeration.count(digit as u8))),
        "digits": book.numeration.digits(),
        "from": book.from,
        "aim": book.aim,
        "answer": automaton(&book.answer),
        "rules": rules.collect::<Value>(),
    })
}

fn automaton(relation: &Relation) -> Value {
    let (next, accepts) = relation.diagram();
    let accepting: Vec<usize> = (0..accepts.len()).filter(|&node| accepts[node]).collect();
    json!({"tracks": relation.vars(), "next": next, "accepting": accepting})
}

/// The script knows operators by the names of their variants.
fn name(op: impl std::fmt::Debug) -> String {
    format!("{op:?}")
}

fn terms(all: &[Term]) -> Value {
    all.iter().map(term).collect()
}

fn term(tree: &Term) -> Value {
    match tree {
        Term::Const(value) => json!(["const", value.to_string()]),
        Term::Var(slot) => json!(["var", slot]),
        Term::Unary(op, a) => json!(["unary", name(op), term(a)]),
        Term::Binary(op, a, b) => json!(["binary", name(op), term(a), term(b)]),
        Term::If(test, a, b) => json!(["if", cond(test), term(a), term(b)]),
        Term::Floor(a) => json!(["floor", real(a)]),
        Term::Aggregate(own) => {
            json!([
                "aggregate",
                name(own.op.binary()),
                own.binders.iter().map(binder).collect::<Value>(),
                cond(&own.guard),
                term(&own.body)
            ])
        }
        Term::Measure(..) | Term::Flat(..) => unreachable!("only claims ask for values"),
    }
}

fn real(tree: &Real) -> Value {
    match tree {
        Real::Const(x) => {
            json!(["surd", x.rational.to_string(), x.irrational.to_string(), x.radicand, x.denominator.to_string()])
        }
        Real::Term(a) => json!(["term", term(a)]),
        Real::Neg(a) => json!(["neg", real(a)]),
        Real::Abs(a) => json!(["abs", real(a)]),
        Real::Inverse(a) => json!(["inverse", real(a)]),
        Real::Add(a, b) => json!(["add", real(a), real(b)]),
        Real::Mul(a, b) => json!(["mul", real(a), real(b)]),
        Real::Min(a, b) => json!(["min", real(a), real(b)]),
        Real::Pow(a, exponent) => json!(["pow", real(a), term(exponent)]),
    }
}

fn cond(tree: &Cond) -> Value {
    let list = |kind: &str, parts: &[Cond]| [json!(kind)].into_iter().chain(parts.iter().map(cond)).collect();
    match tree {
        Cond::Const(value) => json!(["const", value]),
        Cond::Compare(op, a, b) => json!(["test", name(op), term(a), term(b)]),
        Cond::Predicate(op, a, b) => json!(["test", name(op), term(a), term(b)]),
        Cond::Member(a, values) => json!(["member", term(a), values.iter().map(Int::to_string).collect::<Value>()]),
        Cond::Not(a) => json!(["not", cond(a)]),
        Cond::And(parts) => list("and", parts),
        Cond::Or(parts) => list("or", parts),
        Cond::Iff(a, b) => json!(["iff", cond(a), cond(b)]),
        Cond::If(test, a, b) => json!(["if", cond(test), cond(a), cond(b)]),
        Cond::Exists(over, body) => json!(["exists", binder(over), cond(body)]),
        Cond::Forall(over, body) => json!(["forall", binder(over), cond(body)]),
        Cond::Outcome(..) => unreachable!("only claims ask who wins"),
    }
}

fn binder(binder: &Binder) -> Value {
    let range = match &binder.range {
        Range::Interval(low, high) => json!(["interval", term(low), term(high)]),
        Range::Set(tuples) => json!(["set", tuples.iter().map(|tuple| terms(tuple)).collect::<Value>()]),
        Range::Divisors(n) => json!(["divisors", term(n)]),
        Range::Heaps | Range::Partitions(_) | Range::Members(_) => unreachable!("a report refuses lists"),
        Range::Naturals => unreachable!("only claims have variables without a range"),
    };
    json!({"slots": binder.slots, "names": binder.names, "range": range})
}
