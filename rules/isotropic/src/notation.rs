//! Rule strings: `B2-a/S12`, `12/2-a` (survival first) and `MAP…`, each with an optional number of
//! states, as in `12/2-a/3`.

use rulelab_sdk::isotropic::{Conditions, Map};
use rulelab_sdk::{Values, chance};

use super::definition::Definition;

/// Hensel's letters for up to four neighbors.
const LETTERS: [&str; 5] = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"];

pub fn parse(text: &str) -> Option<Result<Values, String>> {
    let text = text.replace(' ', "");
    match text.split_at_checked(3) {
        Some((word, rest)) if word.eq_ignore_ascii_case("MAP") => {
            // A rule file may well be called Maple.
            Some(parse_map(rest)).filter(|parsed| parsed.is_ok() || word == "MAP")
        }
        _ => parse_hensel(&text.to_ascii_lowercase()),
    }
}

fn parse_map(text: &str) -> Result<Values, String> {
    // A slash is also a digit of base 64, so only the length tells whether states follow.
    let (map, count) = match text.rsplit_once('/') {
        Some((map, count)) if map.parse::<Map>().is_ok() => (map, count),
        _ => (text, "2"),
    };
    Ok(Values::new().with("map", map.parse::<Map>()?.to_string()).with("states", states(count)?))
}

fn parse_hensel(text: &str) -> Option<Result<Values, String>> {
    let body = text.strip_suffix(['h', 'v']).unwrap_or(text);
    let [birth, survival, count] = fields(body)?;
    // The letters o, m and p belong to hexagonal rules, which get an answer of their own.
    let plausible = |field: &str| {
        field.chars().all(|symbol| "0123456789-aceijknqrtwyzomp".contains(symbol))
            && !field.starts_with(char::is_alphabetic)
    };
    if !plausible(&birth) || !plausible(&survival) || !count.bytes().all(|n| n.is_ascii_digit()) {
        return None;
    }
    let values = || {
        if body != text {
            return Err("letters with the suffix H or V (hexagonal and von Neumann isotropic \
                        rules) are not supported; write such a rule as a MAP"
                .into());
        }
        Ok(Values::new()
            .with("birth", birth.parse::<Conditions>()?.to_string())
            .with("survival", survival.parse::<Conditions>()?.to_string())
            .with("states", states(&count)?)
            .with("map", ""))
    };
    // `B3H` has no letters, so it is no business of this rule.
    (body == text || (birth.clone() + &survival).contains(|symbol: char| !symbol.is_ascii_digit()))
        .then(values)
}

/// The texts for birth, survival and states.
fn fields(text: &str) -> Option<[String; 3]> {
    // Catagolue puts the states first: g3b2-as12.
    let (count, text) = match text.strip_prefix('g') {
        Some(rest) => rest.split_at(rest.find(['b', 's'])?),
        None => ("2", text),
    };
    let (first, second, count) = match text.split(['/', '_']).collect::<Vec<_>>()[..] {
        [one] if !one.contains(char::is_numeric) => return None,
        [birth] if birth.contains('b') && !birth.contains('s') => (birth, "", count),
        [survival] if survival.contains('s') && !survival.contains('b') => ("", survival, count),
        [both] if both.starts_with(['b', 's']) => {
            let (first, second) = both.split_at(both.rfind(['b', 's'])?);
            (first, second, count)
        }
        [first, second] => (first, second, count),
        [first, second, last] if count == "2" => {
            (first, second, last.strip_prefix(['c', 'g']).unwrap_or(last))
        }
        _ => return None,
    };
    // One letter is enough to tell the order. With none, survival comes first.
    let birth_first = first.contains('b') || second.contains('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    Some([birth.replacen('b', "", 1), survival.replacen('s', "", 1), count.into()])
}

fn states(text: &str) -> Result<i64, String> {
    let count = text.parse().ok().filter(|count| (2..=256).contains(count));
    count.ok_or_else(|| "the number of states must be from 2 to 256".into())
}

pub fn format(definition: &Definition, last_state: u8) -> String {
    match (definition, u16::from(last_state) + 1) {
        (Definition::Hensel { birth, survival }, 2) => format!("B{birth}/S{survival}"),
        (Definition::Hensel { birth, survival }, states) => format!("{survival}/{birth}/{states}"),
        (Definition::Map(map), 2) => format!("MAP{map}"),
        (Definition::Map(map), states) => format!("MAP{map}/{states}"),
    }
}

/// Life with about one arrangement in eight changed. Most rules that are farther from it boil or die.
pub fn random(seed: u64) -> String {
    let changed = |of_life: &[usize], fewest: usize, stream: u32| {
        let mut text = String::new();
        for count in fewest..=7 {
            for letter in LETTERS[count.min(8 - count)].chars() {
                let flips = chance(seed, 0, count as i64, letter as i64, stream).is_multiple_of(8);
                // Birth on 2a would fill the plane at the speed of light.
                if of_life.contains(&count) != flips && (stream, count, letter) != (0, 2, 'a') {
                    text += &format!("{count}{letter}");
                }
            }
        }
        text.parse::<Conditions>().map_or(text, |conditions| conditions.to_string())
    };
    format!("B{}/S{}", changed(&[3], 2, 0), changed(&[2, 3], 1, 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Isotropic;
    use rulelab_sdk::Rule;
    use rulelab_sdk::testing::create;

    fn notation_of(values: Values) -> String {
        create::<Isotropic>(values).unwrap().notation().unwrap()
    }

    #[test]
    fn reads_every_spelling() {
        for (text, canonical) in [
            ("B2-a/S12", "B2-a/S12"),
            ("b2-As12", "B2-a/S12"),
            ("S12B2nikec", "B2-a/S12"),
            ("s21_b2-a", "B2-a/S12"),
            ("12/2-a", "B2-a/S12"),
            ("B3/2a34", "B3/S2a34"),
            ("2a/S3", "B2a/S3"),
            ("2aB/S", "B2a/S"),
            ("B2a", "B2a/S"),
            ("S2a", "B/S2a"),
            ("2aB", "B2a/S"),
            ("B4-qjrtwz/S", "B4aceikny/S"),
            ("B2-3/S8-", "B23/S8"),
            ("B2-aceikn3/S", "B3/S"),
            ("B2a2c/S2-a2c", "B2ac/S2-ac"),
            ("12_2-a_3", "12/2-a/3"),
            ("B2c/S1c/C256", "1c/2c/256"),
            ("g4b2-as12", "12/2-a/4"),
            ("1c/2a/2", "B2a/S1c"),
            ("mapAAD//w==", "MAPAAD//w"),
            ("MAPAAD//w==/3", "MAPAAD//w/3"),
            ("MAPAAD/12", "MAPAAD/12"),
            ("MAPAAD/12/12", "MAPAAD/12/12"),
        ] {
            assert_eq!(notation_of(parse(text).unwrap().unwrap()), canonical);
        }
    }

    #[test]
    fn tells_wrong_strings_from_other_rules() {
        for (wrong, advice) in [
            ("B1a/S", "1 takes the letters ce"),
            ("B8c/S", "8 takes no letters"),
            ("B9a/S", "digits up to 8"),
            ("B2a-c/S", "right after a digit"),
            ("B-2/S", "must come first"),
            ("B2o/S2m34H", "not supported"),
            ("1/2a/257", "from 2 to 256"),
            ("MAPAAD", "not 3"),
            ("MAPAAD/é", "use base 64"),
        ] {
            assert!(parse(wrong).unwrap().unwrap_err().contains(advice), "{wrong}");
        }
        for other in
            ["", "B", "2a", "Sand", "Bay", "Maple", "B3H", "B2a/B3", "B3/S2é", "é", "R1/T3/C3/NM"]
        {
            assert!(parse(other).is_none(), "{other}");
        }
    }
}
