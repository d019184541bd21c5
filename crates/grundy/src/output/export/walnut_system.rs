//! What Walnut can name and read: automata, numerations and constants.

use grundy_automata::{Numeration, Relation};
use grundy_rules::{Error, Remedy, Result};

use crate::theorem::spaced;

/// Walnut reads a leading `A`, `E` or `I` as a quantifier.
pub fn require_name(name: &str) -> Result<()> {
    let error = Error::input(format!("Walnut cannot call an automaton `{name}`"));
    if !name.starts_with(|c: char| c.is_ascii_alphabetic())
        || name.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_')
    {
        Err(error.help("name the file with a letter, then letters, digits and `_`"))
    } else if name.starts_with(['A', 'E', 'I']) {
        Err(error.help(format!("it reads `{}` as a quantifier; name the file `{}`", &name[..1], name.to_lowercase())))
    } else {
        Ok(())
    }
}

/// What a user of these commands must know, if anything.
pub fn warning(commands: &str) -> Option<String> {
    let numbers = commands.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut numbers = numbers.filter(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()));
    let large = numbers.find(|number| number.parse::<i32>().is_err())?;
    Some(format!("the commands need Walnut 8: earlier versions cannot read {large}, or any constant from 2^31 on"))
}

/// Walnut's name for the numeration, and the command that makes it if it has none.
pub fn system(numeration: &Numeration, name: &str) -> Result<(String, String)> {
    let known = |system: &str| Ok((format!("msd_{system}"), String::new()));
    match (numeration.recurrence(), numeration.initial(), numeration.unit()) {
        ([radix], ..) => known(&radix.to_string()),
        (_, _, Some((1, 1))) => known("fib"),
        ([1, 1, 1], [1, 2, 4], _) => known("trib"),
        ([1, 0, 1], [1, 2, 3], _) => known("nara"),
        (_, _, Some((trace, 1))) => Ok((format!("msd_{name}"), format!("ost {name} [0] [{trace}];\n"))),
        _ => Err(Error::input(format!("Walnut has no arithmetic for the numeration `{numeration}`"))
            .advise(Remedy::Certificate)),
    }
}

pub fn automaton(relation: &Relation, system: &str) -> String {
    let mut text = spaced(relation.vars().iter().map(|_| system)) + "\n";
    for (state, (accepts, transitions)) in relation.transitions().iter().enumerate() {
        text += &format!("\n{state} {}\n", u8::from(*accepts));
        text.extend(transitions.iter().map(|(letter, target)| format!("{} -> {target}\n", spaced(letter))));
    }
    text
}
