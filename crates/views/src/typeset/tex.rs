//! Boxes to LaTeX.

use super::math::Math;

/// The small Greek letters from α on; LaTeX writes the omicron as an o.
const GREEK: [&str; 25] = [
    "\\alpha",
    "\\beta",
    "\\gamma",
    "\\delta",
    "\\varepsilon",
    "\\zeta",
    "\\eta",
    "\\theta",
    "\\iota",
    "\\kappa",
    "\\lambda",
    "\\mu",
    "\\nu",
    "\\xi",
    "o",
    "\\pi",
    "\\rho",
    "\\varsigma",
    "\\sigma",
    "\\tau",
    "\\upsilon",
    "\\varphi",
    "\\chi",
    "\\psi",
    "\\omega",
];

/// The capital Greek letters from Α on. LaTeX writes most as the Latin letters that they look like.
const CAPITALS: &str =
    r"A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P - \Sigma T \Upsilon \Phi X \Psi \Omega";

fn greek(letter: char) -> Option<&'static str> {
    match letter {
        'α'..='ω' => Some(GREEK[letter as usize - 'α' as usize]),
        'Α'..='Ω' => CAPITALS.split(' ').nth(letter as usize - 'Α' as usize),
        _ => None,
    }
}

/// For text mode.
pub fn escape(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', c]),
            '\\' => out += "\\textbackslash{}",
            '^' => out += "\\textasciicircum{}",
            '~' => out += "\\textasciitilde{}",
            '<' => out += "\\textless{}",
            '>' => out += "\\textgreater{}",
            '|' => out += "\\textbar{}",
            '"' => out += "''",
            // After `!` or `?` it would turn them upside down.
            '`' => out += "{}`",
            _ if c.is_control() => out.push(' '),
            _ if let Some(letter) = greek(c) => out.extend(["$", letter, "$"]),
            _ => out.push(c),
        }
    }
    out
}

/// With each character that plain pdfLaTeX would stop at replaced: by a command, or else by its code, as `[U+5806]`.
pub fn portable(latex: &str) -> String {
    const SIGNS: [(char, &str); 11] = [
        ('≤', "le"),
        ('≥', "ge"),
        ('≠', "ne"),
        ('×', "times"),
        ('→', "to"),
        ('⊕', "oplus"),
        ('∞', "infty"),
        ('∈', "in"),
        ('±', "pm"),
        ('·', "cdot"),
        ('⇒', "Rightarrow"),
    ];
    let one = |c: char| match c {
        '\u{a0}' => "~".to_owned(),
        '−' => "--".to_owned(),
        _ if let Some((_, name)) = SIGNS.iter().find(|sign| sign.0 == c) => format!("\\ensuremath{{\\{name}}}"),
        // The letters among these that its default fonts cannot make are the exceptions.
        '\0'..='\x7f' | 'À'..='ž' | '–' | '—' | '‘' | '’' | '“' | '”' | '…'
            if !"ÐÞðþ÷ĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(c) =>
        {
            c.to_string()
        }
        _ => format!("\\mbox{{\\scriptsize[U+{:04X}]}}\\allowbreak{{}}", u32::from(c)),
    };
    latex.chars().map(one).collect()
}

fn variable(name: &str) -> String {
    match name.chars().collect::<Vec<_>>()[..] {
        [letter] if letter.is_ascii_alphabetic() => name.to_owned(),
        [letter] if let Some(letter) = greek(letter) => letter.to_owned(),
        _ if name.is_ascii() => format!("\\mathit{{{}}}", escape(name)),
        _ => format!("\\textit{{{}}}", escape(name)),
    }
}

/// Joins two pieces, with a space only where a command would run into a letter.
fn glue(mut left: String, right: &str) -> String {
    let command = left.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    if command.len() < left.len() && command.ends_with('\\') && right.starts_with(char::is_alphanumeric) {
        left.push(' ');
    }
    left + right
}

pub fn print(math: &Math) -> String {
    match math {
        Math::Number(digits) => digits.clone(),
        Math::Variable(name) => variable(name),
        Math::Function(name) if matches!(name.as_str(), "min" | "max" | "gcd") => format!("\\{name}"),
        Math::Function(name) if name.is_ascii() => format!("\\operatorname{{{}}}", escape(name)),
        Math::Function(name) => format!("\\text{{{}}}", escape(name)),
        Math::Symbol(sign) => sign.0.to_owned(),
        Math::Operator(sign) | Math::Joint(sign) if sign.0 == "," => ", ".to_owned(),
        Math::Operator(sign) | Math::Joint(sign) => format!(" {} ", sign.0),
        Math::Words(words) => format!("\\text{{{words}}}"),
        Math::Row(items) => items.iter().fold(String::new(), |all, item| glue(all, &print(item))),
        Math::Fenced(open, inner, close) if inner.is_tall() => {
            format!("\\left{} {} \\right{}", open.0, print(inner), close.0)
        }
        Math::Fenced(open, inner, close) => glue(open.0.to_owned(), &print(inner)) + close.0,
        Math::Fraction(above, below) => format!("\\frac{{{}}}{{{}}}", print(above), print(below)),
        Math::Power(base, exponent) => format!("{}^{{{}}}", print(base), print(exponent)),
        Math::Index(base, index) => format!("{}_{{{}}}", print(base), print(index)),
        Math::Root(inner) => format!("\\sqrt{{{}}}", print(inner)),
        Math::Cases(cases) => {
            let rows: Vec<String> =
                cases.iter().map(|(value, condition)| format!("{} & {}", print(value), print(condition))).collect();
            format!("\\begin{{cases}} {} \\end{{cases}}", rows.join(" \\\\ "))
        }
    }
}
