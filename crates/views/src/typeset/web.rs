//! Boxes to MathML Core. Browsers do not break lines inside `<math>`, so a formula is cut at its connectives.

use super::math::{Math, Sign};
use crate::markup::escape;

pub fn print(math: &Math) -> String {
    let mut pieces = vec![String::new()];
    cut(math, &mut pieces);
    let pieces = pieces.iter().map(|piece| format!("<math displaystyle=\"true\">{piece}</math>"));
    pieces.collect::<Vec<_>>().join("<wbr>")
}

/// Appends to the last piece, and starts a new one after each joint.
fn cut(math: &Math, pieces: &mut Vec<String>) {
    let append = |pieces: &mut Vec<String>, text: String| pieces.last_mut().into_iter().for_each(|last| *last += &text);
    match math {
        Math::Row(items) => items.iter().for_each(|item| cut(item, pieces)),
        Math::Fenced(open, inner, close) if !inner.is_tall() || has_joint(inner) => {
            // A long set may start on a line of its own.
            pieces.extend((open.1 == "{" && has_joint(inner)).then(String::new));
            append(pieces, fence(*open, false));
            cut(inner, pieces);
            append(pieces, fence(*close, false));
        }
        // A word may go on either line.
        Math::Joint(sign) if sign.1.starts_with(char::is_alphabetic) => pieces.push(element(math)),
        _ => append(pieces, element(math)),
    }
    if let Math::Joint(_) = math {
        pieces.push(String::new());
    }
}

fn has_joint(math: &Math) -> bool {
    matches!(math, Math::Row(items) if items.iter().any(|item| matches!(item, Math::Joint(_))))
}

fn fence(sign: Sign, grows: bool) -> String {
    format!("<mo stretchy=\"{grows}\" lspace=\"0\" rspace=\"0\">{}</mo>", sign.1)
}

fn spaced(sign: Sign, before: f32, after: f32) -> String {
    format!("<mo stretchy=\"false\" lspace=\"{before}em\" rspace=\"{after}em\">{}</mo>", escape(sign.1))
}

/// Exactly one element.
fn element(math: &Math) -> String {
    match math {
        Math::Number(digits) => format!("<mn>{digits}</mn>"),
        Math::Variable(name) if name.chars().count() > 1 => {
            format!("<mi style=\"font-style:italic\">{}</mi>", escape(name))
        }
        Math::Variable(name) | Math::Function(name) => format!("<mi>{}</mi>", escape(name)),
        Math::Symbol(sign) => format!("<mi>{}</mi>", sign.1),
        Math::Operator(sign) | Math::Joint(sign) if sign.1 == "," => spaced(*sign, 0.0, 0.17),
        Math::Operator(sign) => spaced(*sign, 0.25, 0.25),
        Math::Joint(sign) => spaced(*sign, if sign.1 == ":" { 0.1 } else { 0.5 }, 0.5),
        Math::Words(words) => format!("<mtext>{}</mtext>", words.replace(' ', "\u{a0}")),
        Math::Row(items) => format!("<mrow>{}</mrow>", items.iter().map(element).collect::<String>()),
        Math::Fenced(open, inner, close) => {
            format!(
                "<mrow>{}{}{}</mrow>",
                fence(*open, inner.is_tall()),
                element(inner),
                fence(*close, inner.is_tall())
            )
        }
        Math::Fraction(above, below) => format!("<mfrac>{}{}</mfrac>", element(above), element(below)),
        Math::Power(base, exponent) => format!("<msup>{}{}</msup>", element(base), element(exponent)),
        Math::Index(base, index) => format!("<msub>{}{}</msub>", element(base), element(index)),
        Math::Root(inner) => format!("<msqrt>{}</msqrt>", element(inner)),
        Math::Cases(cases) => {
            let row = |(value, condition): &(Math, Math)| {
                format!("<mtr><mtd>{}</mtd><mtd>{}</mtd></mtr>", element(value), element(condition))
            };
            format!("<mrow><mo>{{</mo><mtable>{}</mtable></mrow>", cases.iter().map(row).collect::<String>())
        }
    }
}
