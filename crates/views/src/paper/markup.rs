//! The parts of an article, as each format writes them.

use crate::plot::Figure;

/// Arguments are in the format already, unless they are called plain. Blocks end with an empty line.
pub trait Markup {
    /// Plain text, whatever is in it.
    fn text(&self, plain: &str) -> String;
    /// Likewise, in a fixed width.
    fn code(&self, plain: &str) -> String;
    fn emphasis(&self, words: &str) -> String;
    fn strong(&self, words: &str) -> String;
    /// LaTeX for math mode, in a sentence.
    fn math(&self, latex: &str) -> String;

    /// The same as a block.
    fn display(&self, latex: &str) -> String;
    fn section(&self, title: &str) -> String;
    /// Items, each with its label.
    fn list(&self, items: &[(String, String)]) -> String;
    fn theorem(&self, number: usize, blocks: &str) -> String;
    fn proof(&self, blocks: &str) -> String;
    /// With `headed`, the first row and the first column are headings.
    fn table(&self, number: usize, caption: &str, rows: &[Vec<String>], headed: bool) -> String;
    fn figure(&self, caption: &str, figure: &Figure) -> String;
    fn document(&self, title: &str, summary: &str, blocks: &str) -> String;
}
