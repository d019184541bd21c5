//! A small automaton, drawn or tabulated.

use std::collections::BTreeMap;

use grundy_automata::{Numeration, Relation};

const MOST_DRAWN: usize = 8;
const MOST_TABULATED: usize = 40;
/// The most letters that a state may have transitions on.
const MOST_LETTERS: usize = 128;
const RADIUS: f64 = 18.0;

/// The letters from each state to each other one.
type Edges = BTreeMap<(usize, usize), Vec<String>>;

/// HTML, or `None` if the automaton is too large to be read.
pub fn show(relation: &Relation, numeration: &Numeration) -> Option<String> {
    let letters = numeration.digits().checked_pow(relation.vars().len() as u32)?;
    if relation.states() > MOST_TABULATED || letters > MOST_LETTERS || !numeration.quotients().is_empty() {
        return None;
    }
    let (states, mut edges) = (relation.transitions(), Edges::new());
    for (from, (_, transitions)) in states.iter().enumerate() {
        for (letter, to) in transitions {
            let digits: Vec<String> = letter.iter().map(u8::to_string).collect();
            edges.entry((from, *to)).or_default().push(digits.join(if numeration.digits() > 10 { ":" } else { "" }));
        }
    }
    let accepting: Vec<bool> = states.iter().map(|(accepts, _)| *accepts).collect();
    let longest = edges.values().map(|letters| letters.join(", ").len()).max().unwrap_or(0);
    Some(if states.len() <= MOST_DRAWN && longest <= 20 && edges.len() <= 20 {
        drawing(&accepting, &edges, (longest as f64 * 7.5 + 70.0).max(110.0))
    } else {
        table(&accepting, &edges)
    })
}

fn table(accepting: &[bool], edges: &Edges) -> String {
    let row = |(state, accepts): (usize, &bool)| {
        let own = edges.range((state, 0)..(state + 1, 0));
        let own: Vec<String> =
            own.map(|((_, to), letters)| format!("{}\u{a0}→\u{a0}<b>{to}</b>", letters.join(", "))).collect();
        let accepts = if *accepts { "yes" } else { "no" };
        format!("<tr><th scope=\"row\">{state}</th><td>{accepts}</td><td>{}</td></tr>", own.join("; \u{2002}"))
    };
    format!(
        "<details{}><summary>The transitions</summary><table class=\"transitions\">\
         <tr><th>State</th><th>Accepts</th><th>Digits → next state</th></tr>{}</table></details>",
        if accepting.len() <= 12 { " open" } else { "" },
        accepting.iter().enumerate().map(row).collect::<String>()
    )
}

/// An arc diagram: the states stand in a row, arcs to later states go above it and arcs to earlier ones below. An
/// arc's height depends on its span alone, so no two labels meet.
fn drawing(accepting: &[bool], edges: &Edges, spacing: f64) -> String {
    let centre = |state: usize| spacing * (state as f64 + 0.6);
    let (mut lines, mut labels, mut top, mut bottom) = (String::new(), String::new(), -30f64, 30f64);
    let mut arrow = |path: String| lines += &format!("<path d=\"{path}\" marker-end=\"url(#arrow)\"/>");
    arrow(format!("M{:.0} 0h28", centre(0) - RADIUS - 30.0));
    for (&(from, to), letters) in edges {
        let (a, b, span) = (centre(from), centre(to), from.abs_diff(to) as f64);
        let (path, height) = if from == to {
            (format!("M{:.0} -16c-14 -34 30 -34 16 -1", a - 8.0), -50.0)
        } else if to == from + 1 {
            (format!("M{:.0} 0H{:.0}", a + RADIUS, b - RADIUS - 1.0), -9.0)
        } else {
            let side = if to > from { -1.0 } else { 1.0 };
            let (apex, rim) = (side * (30.0 * span + if to > from { 14.0 } else { 0.0 }), side * 12.0);
            let (start, end, pull) = (a - side * 14.0, b + side * 15.0, rim + (apex - rim) * 4.0 / 3.0);
            let (first, second) = (start + (end - start) * 0.15, end - (end - start) * 0.15);
            (format!("M{start:.0} {rim}C{first:.0} {pull:.0} {second:.0} {pull:.0} {end:.0} {rim}"), apex + side * 10.0)
        };
        arrow(path);
        (top, bottom) = (top.min(height - 14.0), bottom.max(height + 14.0));
        labels += &format!("<text x=\"{:.0}\" y=\"{:.0}\">{}</text>", (a + b) / 2.0, height + 4.0, letters.join(", "));
    }
    for (state, accepts) in accepting.iter().enumerate() {
        let x = centre(state);
        for radius in [RADIUS, RADIUS - 4.0].iter().take(1 + usize::from(*accepts)) {
            let fill = if *accepts { "#fbe6d4" } else { "#fff" };
            lines += &format!("<circle cx=\"{x:.0}\" cy=\"0\" r=\"{radius}\" fill=\"{fill}\"/>");
        }
        labels += &format!("<text x=\"{x:.0}\" y=\"5\" font-weight=\"bold\" stroke=\"none\">{state}</text>");
    }
    let (width, height) = (centre(accepting.len()) - spacing / 2.0, bottom - top);
    format!(
        "<div class=\"scroll\" tabindex=\"0\"><svg role=\"img\" aria-label=\"The automaton\" width=\"{width:.0}\" \
         height=\"{height:.0}\" viewBox=\"0 {top:.0} {width:.0} {height:.0}\">\
         <marker id=\"arrow\" viewBox=\"0 0 8 8\" refX=\"7\" refY=\"4\" markerWidth=\"7\" markerHeight=\"7\" \
         orient=\"auto\"><path d=\"M0 0L8 4L0 8z\" fill=\"#5b636d\"/></marker>\
         <g fill=\"none\" stroke=\"#5b636d\" stroke-width=\"1.3\">{lines}</g>\
         <g font-size=\"13\" text-anchor=\"middle\" stroke=\"#fff\" stroke-width=\"4\" paint-order=\"stroke\">{labels}</g>\
         </svg></div><p class=\"note\">A double ring accepts.</p>"
    )
}
