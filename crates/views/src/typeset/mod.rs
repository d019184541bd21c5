//! Formulas as mathematics. `layout` turns the syntax as written into boxes, which `tex` and `web` print.

mod layout;
mod math;
mod tex;
mod web;

use grundy_rules::syntax;

use crate::markup::escape;
pub(crate) use tex::{escape as latex_text, portable};

/// A formula of the rule language as LaTeX for math mode; it needs `amsmath`. Text that is no formula is set verbatim.
///
/// ```
/// assert_eq!(grundy_views::latex("G == a xor b"), r"\mathcal{G} = a \oplus b");
/// ```
pub fn latex(formula: &str) -> String {
    match syntax::formula(formula) {
        Ok(expr) => tex::print(&layout::Layout::default().of(&expr)),
        Err(_) => format!("\\texttt{{{}}}", tex::escape(formula)),
    }
}

/// As [`latex`], for a paragraph: without tall parts, and able to break after a comma or a word.
pub(crate) fn flowing(formula: &str, coordinates: &[String]) -> String {
    let Ok(expr) = syntax::formula(formula) else { return latex(formula) };
    let printed = tex::print(&layout::Layout { coordinates, flows: true }.of(&expr));
    printed.replace(" } ", " }\\allowbreak ").replace(", ", ",\\penalty900 ")
}

/// A coordinate's name for math mode, as [`latex`] sets it.
pub(crate) fn latex_name(name: &str) -> String {
    tex::print(&layout::variable(name))
}

/// A formula as HTML: a run of `<math>` elements, between which a line may break. A bare `P`, `N`, `G` or
/// `remoteness` is given `coordinates` as its arguments, if there are any.
pub fn mathml(formula: &str, coordinates: &[String]) -> String {
    match syntax::formula(formula) {
        Ok(expr) => web::print(&layout::Layout { coordinates, flows: false }.of(&expr)),
        Err(_) => format!("<code>{}</code>", escape(formula)),
    }
}
