//! Names and comments from a rule file, made safe for Lean.

use crate::library::Helper;

/// Lean's keywords of at most `LONGEST_BARE` small letters. Other names are quoted in any case.
const KEYWORDS: &str = "abbrev at axiom bif break by calc catch class def do elab else end exists export for forall \
    from fun have hiding idbg if import in infix infixl infixr let local macro match meta mut mutual nofun nonrec omit \
    opaque open prefix public repeat return scoped seal show sorry syntax then try unless unsafe unseal until using \
    where while with";
const LONGEST_BARE: usize = 6;

/// What the statement itself refers to, and what Lean would read as a pattern.
const TAKEN: &str = "_ left P N G Pos Position Ends Int Nat List True False min max rfl none some true false isTrue isFalse \
    automaton numeration";

/// A name for a variable that hides nothing in `scope`.
pub fn variable(written: &str, scope: &[String]) -> String {
    let is_taken = TAKEN.split(' ').chain(Helper::NAMES.iter().copied()).any(|taken| taken == written);
    let stem = written.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = written.len() <= LONGEST_BARE && stem.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_letter = stem.len() == 1 && stem.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_bare = (is_word || is_letter) && !KEYWORDS.split(' ').any(|keyword| keyword == written);
    let mut primes = "'".repeat(is_taken.into());
    loop {
        let name = if is_bare { format!("{written}{primes}") } else { format!("«{}{primes}»", letters(written)) };
        if !scope.contains(&name) {
            return name;
        }
        primes.push('\'');
    }
}

pub fn letters(text: &str) -> String {
    text.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect()
}

/// `prefix_label`, where the label is what `letters` gives.
pub fn declaration(prefix: &str, label: &str) -> String {
    if label.is_ascii() { format!("{prefix}_{label}") } else { format!("«{prefix}_{label}»") }
}

/// A line comment, which nothing but the end of the line can close.
pub fn comment(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.fold("--".to_owned(), |line, word| line + " " + word)
}
