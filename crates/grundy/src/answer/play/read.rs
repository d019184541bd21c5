//! Moves as people type them: by the amount taken, by rule, or by the position reached.

use grundy_rules::{Budget, Error, Int, Position, Result, nearest, parse_number, show_position, show_sum};

use super::lists;
use super::referee::Wish;
use super::ruling::Ruling;
use super::{Match, Move};

/// An ambiguous move is answered with so many of its readings.
const SHOWN: usize = 6;

/// The first word, and the rest.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (word, rest) = text.split_at(text.find(|c: char| c.is_whitespace() || "(:".contains(c)).unwrap_or(text.len()));
    (word, rest.trim_start_matches(':').trim())
}

fn without<'t>(word: &str, text: &'t str) -> &'t str {
    match split_word(text) {
        (first, rest) if first.eq_ignore_ascii_case(word) && !rest.is_empty() => rest,
        _ => text.trim(),
    }
}

impl Match<'_> {
    /// Reads a move and checks it, without making it. The error says why it is not legal.
    ///
    /// It may be an amount (`3`, `take 3 from a`, `2 from 5`), a rule (`both 2`, `rule 1 k=3`) or the position reached (`to 4`,
    /// `(4, 6)`). In a sum, `in (5), …` picks the part.
    pub fn read(&mut self, text: &str, budget: &Budget) -> Result<Move> {
        if self.is_at_goal(budget)? {
            return Err(Error::input("that move is not legal: a goal has stopped play"));
        }
        // A move as it is printed ends with the position reached, which says it all.
        let text = text.split_once("reaching ").map_or(text, |(_, reached)| reached).trim().trim_end_matches('.');
        let (mut parts, mut text, mut whole) = (self.distinct_parts(), text, true);
        if let ("in", rest) = split_word(text)
            && let Some(end) = rest.find(')')
        {
            parts = self.parts_equal_to(&rest[..=end], budget)?;
            (text, whole) = (rest[end + 1..].trim_start_matches([',', ':']), false);
        }
        let text = without("play", without("move", text));
        let is_rule = |word| self.game.rules().rules.iter().any(|rule| rule.label == word);
        let text = &match split_word(text) {
            (word @ ("remove" | "subtract"), rest) if !is_rule(word) => format!("take {rest}"),
            _ if text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(" from ") => format!("take {text}"),
            _ => text.to_owned(),
        };
        if self.game.list_name().is_some() {
            return self.decide(self.on_lists(text, &parts, whole, budget)?);
        }
        let (word, rest) = split_word(text);
        let is_number = |text: &str| !text.starts_with('(') && parse_number("move", text).is_ok();
        let is_label = self.game.rules().rules.iter().any(|rule| rule.label == word);
        let rulings = match word.to_lowercase().as_str() {
            _ if text.is_empty() => return Err(Error::input("the move is empty")),
            "to" if !is_label => self.by_position(rest, &parts, whole, budget)?,
            "take" | "add" if !is_label || !(rest.is_empty() || rest.contains('=')) => {
                match (self.by_amount(text, &parts, budget), is_label) {
                    (Ok(rulings), _) if rulings.iter().any(Ruling::is_ok) => rulings,
                    (read, false) => read?,
                    (read, true) => match self.by_rule(text, &parts, budget) {
                        Ok(rulings) if rulings.iter().any(Ruling::is_ok) => rulings,
                        _ => read?,
                    },
                }
            }
            _ if text.starts_with(char::is_alphabetic) => self.by_rule(without("rule", text), &parts, budget)?,
            _ if is_number(text) && !text.contains(char::is_whitespace) => {
                self.by_amount(&format!("take {text}"), &parts, budget)?
            }
            _ => self.by_position(text, &parts, whole, budget)?,
        };
        self.decide(rulings)
    }

    /// On a list, a move is `take 3 from 5`, a rule with any of its variables, or the position reached.
    fn on_lists(&self, text: &str, parts: &[usize], whole: bool, budget: &Budget) -> Result<Vec<Ruling<Vec<Move>>>> {
        let (game, (word, rest), mut rulings) = (self.game.rules(), split_word(without("rule", text)), Vec::new());
        let is_label = game.list.iter().flat_map(|list| &list.rules).any(|rule| rule.label == word);
        let is_amount = word == "take" && rest.starts_with(|c: char| c.is_ascii_digit());
        for &part in parts {
            let from = &self.position[part];
            let describe =
                |moves: Vec<_>| moves.into_iter().map(|found| self.describe(part, found)).collect::<Vec<Move>>();
            let targets = if is_amount {
                taken(game, from, rest)?
            } else if is_label && (text.starts_with(char::is_alphabetic) || rest.contains('=')) {
                rulings.push(by_label(game, from, (word, without("with", rest)), budget)?.map(describe));
                continue;
            } else if text.starts_with(char::is_alphabetic) && word != "to" {
                return Err(Error::input(format!("`{word}` is neither a move nor a rule")));
            } else {
                let mut reached = self.reached(without("to", text), budget)?;
                let others = self.position.iter().enumerate().filter(|&(index, _)| whole && index != part);
                let mut is_kept =
                    |other| reached.iter().position(|own| own == other).map(|index| reached.remove(index)).is_some();
                let stays = others.into_iter().all(|(_, other)| is_kept(other));
                if stays && reached.len() == 1 { reached } else { Vec::new() }
            };
            for to in targets {
                rulings.push(lists::leading_to(game, from, &to, budget)?.map(describe));
            }
        }
        Ok(rulings)
    }

    /// The position that a move is to reach. Whose turn it is there goes without saying.
    fn reached(&self, text: &str, budget: &Budget) -> Result<Vec<Position>> {
        let (game, mut parts) = (self.game.rules(), self.game.position(text, budget)?);
        if let (Some(_), [to], [from]) = (&game.endings.players, &mut parts[..], &self.position[..]) {
            to[game.heap_count()] = &Int::ONE - &from[game.heap_count()];
        }
        Ok(parts)
    }

    fn decide(&self, rulings: Vec<Ruling<Vec<Move>>>) -> Result<Move> {
        let refusal = rulings.iter().find_map(|ruling| ruling.as_ref().err().cloned());
        let mut moves = self.distinct(rulings.into_iter().flatten().flatten().collect());
        match moves.len() {
            0 => Err(Error::input(format!(
                "that move is not legal: {}",
                refusal.as_deref().unwrap_or("a move changes exactly one part of a sum")
            ))),
            1 => Ok(moves.remove(0)),
            count => {
                let mut shown: Vec<String> = moves.iter().take(SHOWN).map(|found| show_sum(&found.to)).collect();
                shown.extend((count > SHOWN).then(|| "…".to_owned()));
                Err(Error::input(format!("that could reach {}", shown.join(" or ")))
                    .help(format!("say which, as in `to {}`", shown[0])))
            }
        }
    }

    fn parts_equal_to(&self, text: &str, budget: &Budget) -> Result<Vec<usize>> {
        let named = self.game.position(text, budget)?;
        let index = self.position.iter().position(|part| std::slice::from_ref(part) == named);
        let absent = || Error::input(format!("{} has no part {}", show_sum(&self.position), show_sum(&named)));
        Ok(vec![index.ok_or_else(absent)?])
    }

    fn wish(&mut self, part: usize, wish: &Wish, budget: &Budget) -> Result<Ruling<Vec<Move>>> {
        let ruling = self.referee.grant(&self.position[part], wish, budget)?;
        Ok(ruling.map(|moves| moves.into_iter().map(|found| self.describe(part, found)).collect()))
    }

    /// `whole` says that the text is the whole sum after the move, and not only what is left of the part.
    fn by_position(
        &mut self,
        text: &str,
        parts: &[usize],
        whole: bool,
        budget: &Budget,
    ) -> Result<Vec<Ruling<Vec<Move>>>> {
        let dimension = self.game.coordinates().len();
        if let Ok(heap) = parse_number("move", text)
            && dimension > 1
            && self.is_one_heap()
        {
            let wish = Wish::Coordinates([vec![Some(heap)], vec![None; dimension - 1]].concat());
            return parts.iter().map(|&part| self.wish(part, &wish, budget)).collect();
        }
        let reached = if text.replace(' ', "") == "()" { Vec::new() } else { self.reached(text, budget)? };
        if whole
            && !self.game.rules().endings.loopy
            && self.referee.essence(&reached) == self.referee.essence(&self.position)
        {
            return Ok(vec![Err("it leaves the position as it is".to_owned())]);
        }
        let mut rulings = Vec::new();
        for &part in parts {
            let mut left = Some(reached.clone());
            let others = self.position.iter().enumerate().filter(|&(index, _)| whole && index != part);
            for (_, other) in others {
                left = left.and_then(|mut left| match left.iter().position(|own| own == other) {
                    Some(index) => Some(left.remove(index)).and(Some(left)),
                    None => self.referee.is_empty(other).then_some(left),
                });
            }
            rulings.extend(left.map(|left| self.wish(part, &Wish::Parts(left), budget)).transpose()?);
        }
        Ok(rulings)
    }

    /// `take 3`, `take 2 from a and b`, `take 1 from a, add 1 to b`, or in a sum of heaps `take 3 from 5`.
    fn by_amount(&mut self, text: &str, parts: &[usize], budget: &Budget) -> Result<Vec<Ruling<Vec<Move>>>> {
        let (names, mut parts) = (self.game.coordinates(), parts.to_vec());
        let (mut changes, mut unnamed) = (vec![None; names.len()], None);
        for clause in text.split(',') {
            let (verb, rest) = split_word(clause);
            let (amount, heaps) = rest.split_once(" from ").or(rest.split_once(" to ")).unwrap_or((rest, ""));
            let change = match verb.to_lowercase().as_str() {
                "take" => -&parse_number("amount", amount)?,
                "add" => parse_number("amount", amount)?,
                _ => return Err(Error::input(format!("expected `take` or `add` after the comma in `{text}`"))),
            };
            if heaps.is_empty() && text.contains(',') {
                return Err(Error::input(format!("say where `{}` applies", clause.trim())));
            }
            unnamed = heaps.is_empty().then(|| change.clone());
            for heap in heaps.split(" and ").map(str::trim).filter(|heap| !heap.is_empty()) {
                match names.iter().position(|name| name == heap) {
                    Some(index) if changes[index].is_some() => {
                        return Err(Error::input(format!("`{heap}` is named twice")));
                    }
                    Some(index) => changes[index] = Some(change.clone()),
                    None if matches!(heap, "both" | "all" | "each") => changes.fill(Some(change.clone())),
                    None if names.len() == 1 && !heap.starts_with(char::is_alphabetic) => {
                        (parts, changes[0]) = (self.parts_equal_to(heap, budget)?, Some(change.clone()));
                    }
                    None if !heap.starts_with(char::is_alphabetic) => {
                        let index = self.heap_of_size(heap, &mut parts, &changes)?;
                        changes[index] = Some(change.clone());
                    }
                    None => {
                        let error = Error::input(format!("there is no coordinate `{heap}`"));
                        return Err(error.help(format!("a position is ({})", names.join(", "))));
                    }
                }
            }
        }
        let only = |index| (0..names.len()).map(|own| unnamed.clone().filter(|_| own == index)).collect();
        let readings: Vec<Vec<Option<Int>>> = match unnamed {
            Some(_) => (0..if self.is_one_heap() { 1 } else { self.game.rules().heap_count() }).map(only).collect(),
            None => vec![changes],
        };
        let mut rulings = Vec::new();
        for (part, changes) in parts.iter().flat_map(|&part| readings.iter().map(move |changes| (part, changes))) {
            let after = self.position[part].iter().zip(changes).map(|(old, change)| Some(old + change.as_ref()?));
            let wish = match after.collect::<Vec<_>>() {
                values if values.len() == 1 => Wish::Total(values.iter().flatten().sum()),
                values => Wish::Coordinates(values),
            };
            rulings.push(self.wish(part, &wish, budget)?);
        }
        Ok(rulings)
    }

    /// The coordinate that is called by its size, and is not yet changed. Only the parts that have it are kept.
    fn heap_of_size(&self, text: &str, parts: &mut Vec<usize>, changes: &[Option<Int>]) -> Result<usize> {
        let (game, size) = (self.game.rules(), parse_number("heap", text)?);
        let has = |part: usize, index: usize| self.position[part][index] == size && changes[index].is_none();
        let heaps = 0..if self.is_one_heap() { 1 } else { game.heap_count() };
        let found: Vec<usize> = heaps.filter(|&index| parts.iter().any(|&part| has(part, index))).collect();
        let are_alike = |pair: &[usize]| parts.len() == 1 && game.swaps().contains(&(pair[0], pair[1]));
        match found[..] {
            [] => Err(Error::input(format!("{} has no heap of {size}", show_sum(&self.position)))),
            [first, ..] if found.windows(2).all(are_alike) => {
                parts.retain(|&part| has(part, first));
                Ok(first)
            }
            _ => Err(Error::input(format!("there is more than one heap of {size}"))
                .help(format!("name it, as in `from {}`", game.coordinates[found[0]]))),
        }
    }

    /// A label, then the rule's variables, in order or by name.
    fn by_rule(&mut self, text: &str, parts: &[usize], budget: &Budget) -> Result<Vec<Ruling<Vec<Move>>>> {
        let (rules, (label, rest)) = (&self.game.rules().rules, split_word(text));
        let Some(rule) = rules.iter().find(|rule| rule.label == label) else {
            let mut labels: Vec<&str> = rules.iter().map(|rule| rule.label.as_str()).collect();
            labels.dedup();
            let error = Error::input(format!("`{label}` is neither a move nor a rule"));
            return Err(match nearest(label, labels.iter().copied().chain(["take", "to"])) {
                Some(near) => error.help(format!("did you mean `{near}`?")),
                None => error.help(format!("the rules are: {}", labels.join(", "))),
            });
        };
        let names: Vec<&str> = rule.variables().map(|(name, _)| name).collect();
        let values = variables(&names, without("with", rest)).ok_or_else(|| {
            let example = names.iter().map(|name| format!(" {name}=…")).collect::<String>();
            Error::input(format!("write this move as `rule {label}{example}`"))
        })?;
        let mut rulings = Vec::new();
        for &part in parts {
            let from: &Position = &self.position[part];
            let place = if parts.len() > 1 { format!("in {}, ", show_position(from)) } else { String::new() };
            for index in (0..rules.len()).filter(|&index| rules[index].label == label) {
                let ruling = self.referee.by_rule(from, index, &values, budget)?;
                rulings.push(ruling.map(|found| vec![self.describe(part, found)]).map_err(|why| place.clone() + &why));
            }
        }
        Ok(rulings)
    }
}

/// What `3`, `3 from 5` or `3 from heaps[1]` may leave of a list.
fn taken(game: &grundy_rules::Game, from: &Position, text: &str) -> Result<Vec<Position>> {
    let (amount, heap) = text.split_once(" from ").map_or((text, None), |(amount, heap)| (amount, Some(heap.trim())));
    let (amount, mut places) = (parse_number("amount", amount)?, Vec::from_iter(game.dimension()..from.len()));
    if let Some((_, index)) = heap.and_then(|heap| heap.strip_suffix(']')?.split_once('[')) {
        let index = parse_number("index", index)?;
        places.retain(|&place| index == (place - game.dimension()).into());
    } else if let Some(size) = heap.map(|heap| parse_number("heap", heap)).transpose()? {
        places.retain(|&place| from[place] == size);
    }
    places.retain(|&place| from[place] >= amount);
    if game.list.as_ref().is_some_and(|list| list.symmetric) {
        places.dedup_by_key(|place| &from[*place]);
    }
    if places.is_empty() {
        return Err(Error::input(format!("that move is not legal: there is no such heap to take {amount} from")));
    }
    // More than one reading is refused anyway.
    let less = |place: usize| [&from[..place], &[&from[place] - &amount], &from[place + 1..]].concat();
    Ok(places.into_iter().take(4 * SHOWN).map(less).collect())
}

/// The moves on a list by the rule with this label, at which the variables that are named have their values.
fn by_label(
    game: &grundy_rules::Game,
    from: &Position,
    (label, text): (&str, &str),
    budget: &Budget,
) -> Result<Ruling<Vec<grundy_rules::Move>>> {
    let text = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let mut wanted = Vec::new();
    for (place, item) in text.split([',', ' ']).filter(|item| !item.is_empty()).enumerate() {
        let (name, number) = item.split_once('=').map_or((None, item), |(name, number)| (Some(name), number));
        wanted.push((place, name, parse_number("move", number)?));
    }
    let (mut moves, all) = lists::options(game, from, budget)?;
    moves.retain(|found| {
        let named = game.named(found);
        let value = |place: usize, name: Option<&str>| {
            name.map_or(named.get(place), |name| named.iter().find(|own| own.0 == name))
        };
        game.label(found.rule).0 == label
            && wanted.iter().all(|(place, name, number)| value(*place, *name).is_some_and(|own| own.1 == *number))
    });
    match moves.is_empty() {
        _ if !all => {
            Err(Error::input("at this size, give the amount taken, as in `take 3 from 5`, or the position reached"))
        }
        true => Ok(Err(format!("rule `{label}` has no such move from {}", show_position(from)))),
        false => Ok(Ok(moves)),
    }
}

/// `3 4` or `j = 4, i = 3`.
fn variables(names: &[&str], text: &str) -> Option<Vec<Int>> {
    let text = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let mut values = vec![None; names.len()];
    for (place, item) in text.split([',', ' ']).filter(|item| !item.is_empty()).enumerate() {
        let (index, number) = match item.split_once('=') {
            Some((name, number)) => (names.iter().position(|own| *own == name)?, number),
            None => (place, item),
        };
        let size = parse_number("move", number.strip_prefix('-').unwrap_or(number)).ok()?;
        if values.get_mut(index)?.replace(if number.starts_with('-') { -&size } else { size }).is_some() {
            return None;
        }
    }
    values.into_iter().collect()
}
