//! An article in Markdown, with tables, and with mathematics between dollar signs.

use super::markup::Markup;
use crate::plot::Figure;

pub struct Markdown<'a> {
    /// The figure is in `STEM.svg`.
    pub stem: &'a str,
}

/// Some sites read Markdown's escapes inside mathematics too, so commands of letters stand in for those of a sign.
fn sturdy(latex: &str) -> String {
    let changes = [
        ("\\allowbreak", ""),
        ("\\penalty900", ""),
        ("\\{", "\\lbrace "),
        ("\\}", "\\rbrace "),
        ("\\&", "\\And"),
        ("\\\\", "\\cr"),
    ];
    changes.iter().fold(latex.to_owned(), |latex, (old, new)| latex.replace(old, new)).trim().to_owned()
}

impl Markup for Markdown<'_> {
    fn text(&self, plain: &str) -> String {
        // CommonMark lets a backslash escape any punctuation. These have a meaning somewhere in a line, or at its start.
        let start = plain.find(|c: char| !c.is_ascii_digit());
        let one = |(at, c): (usize, char)| match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '$' | '|' | '~' | '#' => format!("\\{c}"),
            '-' | '+' | '=' | '.' | ')' if Some(at) == start => format!("\\{c}"),
            _ if c.is_control() => " ".to_owned(),
            _ => c.to_string(),
        };
        plain.char_indices().map(one).collect()
    }

    fn code(&self, plain: &str) -> String {
        if plain.contains(|c: char| c == '`' || c.is_control()) { self.text(plain) } else { format!("`{plain}`") }
    }

    fn emphasis(&self, words: &str) -> String {
        format!("*{words}*")
    }

    fn strong(&self, words: &str) -> String {
        format!("**{words}**")
    }

    fn math(&self, latex: &str) -> String {
        format!("${}$", sturdy(latex))
    }

    fn display(&self, latex: &str) -> String {
        format!("$${}$$\n\n", sturdy(latex))
    }

    fn section(&self, title: &str) -> String {
        format!("## {title}\n\n")
    }

    fn list(&self, items: &[(String, String)]) -> String {
        let item = |(label, item): &(String, String)| match label
            .strip_suffix('.')
            .is_some_and(|own| own.parse::<usize>().is_ok())
        {
            true => format!("{label} {item}\n"),
            false if label == "–" => format!("- {item}\n"),
            false => format!("- {label} {item}\n"),
        };
        items.iter().map(item).collect::<String>() + "\n"
    }

    fn theorem(&self, number: usize, blocks: &str) -> String {
        format!("**Theorem {number}.** {blocks}")
    }

    fn proof(&self, blocks: &str) -> String {
        format!("{} ∎\n\n", blocks.trim_end())
    }

    fn table(&self, number: usize, caption: &str, rows: &[Vec<String>], headed: bool) -> String {
        let width = rows.iter().map(Vec::len).max().unwrap_or(1);
        let mut lines: Vec<String> = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
        if !headed {
            lines.insert(0, "| ".repeat(width) + "|\n");
        }
        lines.insert(1, "| :-: ".repeat(width) + "|\n");
        format!("{}\nTable {number}: {caption}\n\n", lines.concat())
    }

    fn figure(&self, caption: &str, _: &Figure) -> String {
        let escaped = |byte: u8| {
            if byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) {
                char::from(byte).to_string()
            } else {
                format!("%{byte:02X}")
            }
        };
        format!("![Figure 1]({}.svg)\n\nFigure 1: {caption}\n\n", self.stem.bytes().map(escaped).collect::<String>())
    }

    fn document(&self, title: &str, summary: &str, blocks: &str) -> String {
        format!("# {title}\n\n{summary}\n\n{}\n", blocks.trim_end())
    }
}
