//! The automaton as a Graphviz graph.

use std::collections::BTreeMap;

use grundy_automata::{Numeration, Relation};

use crate::{Game, Goal};

pub fn graph(game: &Game, goal: Goal, numeration: &Numeration, relation: &Relation) -> String {
    let names = game.coordinates().join(", ");
    let (subject, tracks) = match goal.level() {
        Some(0) => ("the P-positions".to_owned(), names),
        Some(value) => (format!("the positions of Grundy value {value}"), names),
        None => ("the Grundy function".to_owned(), format!("{names}, G")),
    };
    let name = game.name().replace(|c: char| c.is_control() || c == '"' || c == '\\', "_");
    let mut text = format!(
        "digraph \"{name}\" {{\n  label=\"{name}: {subject}\\ndigits of ({tracks}) in {numeration}, the most significant first\";\n  \
         rankdir=LR;\n  node [shape=circle];\n  start [shape=point];\n  start -> 0;\n"
    );
    let comma = if numeration.digits() > 10 { "," } else { "" };
    for (state, (accepts, transitions)) in relation.transitions().into_iter().enumerate() {
        text += &format!("  {state}{};\n", if accepts { " [shape=doublecircle]" } else { "" });
        let mut edges = BTreeMap::<usize, Vec<String>>::new();
        for (letter, target) in transitions {
            edges.entry(target).or_default().push(letter.iter().map(u8::to_string).collect::<Vec<_>>().join(comma));
        }
        for (target, letters) in edges {
            let lines: Vec<String> = letters.chunks(4).map(|letters| letters.join(" ")).collect();
            text += &format!("  {state} -> {target} [label=\"{}\"];\n", lines.join("\\n"));
        }
    }
    text + "}\n"
}
