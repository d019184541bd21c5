//! Text that stays text in HTML, MathML and SVG.

/// Safe between tags and inside quoted attributes. Characters that XML forbids become U+FFFD.
pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '"' => out += "&quot;",
            '\'' => out += "&#39;",
            '\n' | '\t' | '\r' => out.push(c),
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => out.push(char::REPLACEMENT_CHARACTER),
            _ => out.push(c),
        }
    }
    out
}

/// Likewise, for sentences in which backticks enclose code.
pub fn prose(text: &str) -> String {
    let (mut out, mut rest) = (String::new(), text);
    while let [words, code, later] = rest.splitn(3, '`').collect::<Vec<_>>()[..] {
        out += &format!("{}<code>{}</code>", escape(words), escape(code));
        rest = later;
    }
    out + &escape(rest)
}
