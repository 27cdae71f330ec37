//! Rule strings: `B3/S23`, `23/3` (survival first), `345/2/4` and `B2/S/C3` (with a number of
//! states), each with an optional `V` (von Neumann) or `H` (hexagonal).

use std::ops::RangeInclusive;

use rulelab_sdk::{Neighborhood, Set, Values, chance};

const NEIGHBORHOODS: [(Neighborhood, &str, &str, u8); 3] = [
    // With its parameter key, its suffix and its number of neighbors.
    (Neighborhood::VonNeumann, "von-neumann", "V", 4),
    (Neighborhood::Hex, "hex", "H", 6),
    (Neighborhood::Moore, "moore", "", 8),
];

pub fn parse(text: &str) -> Option<Result<Values, String>> {
    let text = text.to_ascii_uppercase().replace(' ', "");
    if is_triangular(&text) {
        return Some(Err("triangular grids are not supported".into()));
    }
    let (body, key, most) = NEIGHBORHOODS
        .iter()
        .find_map(|&(_, key, suffix, most)| Some((text.strip_suffix(suffix)?, key, most)))?;
    let [birth, survival, states] = fields(body)?;
    let values = || {
        let states = if states.is_empty() { Ok(2) } else { states.parse::<i64>() };
        Ok(Values::new()
            .with("birth", counts(birth, most)?)
            .with("survival", counts(survival, most)?)
            .with("states", states.map_err(|_| "the number of states must be from 2 to 256")?)
            .with("neighborhood", key))
    };
    Some(values())
}

/// As in `B45/S34XLV`, where X, Y and Z are 10, 11 and 12 neighbors.
fn is_triangular(text: &str) -> bool {
    let mut suffixes = ["L", "LE", "LV", "LI", "LO"].into_iter();
    let body = suffixes.find_map(|suffix| text.strip_suffix(suffix));
    body.is_some_and(|body| {
        body.contains(|symbol: char| symbol.is_ascii_digit())
            && fields(&body.replace(['X', 'Y', 'Z'], "9")).is_some()
    })
}

/// The digits for birth, survival and states.
fn fields(body: &str) -> Option<[&str; 3]> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut found = [None; 3];
    let (mut rest, mut position) = (body, 0);
    while !rest.is_empty() || (position > 0 && body.ends_with('/') && position < 2) {
        let after_digit = body[..body.len() - rest.len()].ends_with(|c: char| c.is_ascii_digit());
        let lettered = match rest.bytes().next() {
            // As in `B2c/S2c3`, this is one of Hensel's letters.
            Some(b'C') if after_digit => return None,
            // Golly takes all the digits of `44B` for birth.
            Some(b'B' | b'S') if after_digit && body.starts_with(|c: char| c.is_ascii_digit()) => {
                return None;
            }
            Some(b'B') => Some(0),
            Some(b'S') => Some(1),
            Some(b'C' | b'G') => Some(2),
            _ => None,
        };
        // Without letters the order is survival, birth, states.
        let slot = lettered.or([1, 0, 2].get(position).copied())?;
        rest = &rest[usize::from(lettered.is_some())..];
        let (field, after) = rest.split_at(digits(rest));
        if found[slot].replace(field).is_some() {
            return None;
        }
        rest = after.strip_prefix(['/', '_']).unwrap_or(after);
        position += 1;
    }
    // `B234` leaves out survival, and `S23` birth.
    if position == 1 && body.len() > 1 && body.starts_with(['B', 'S']) {
        return Some(found.map(Option::unwrap_or_default));
    }
    Some([found[0]?, found[1]?, found[2].unwrap_or("")])
}

fn counts(digits: &str, most: u8) -> Result<Set, String> {
    let counts: Vec<u8> = digits.bytes().map(|digit| digit - b'0').collect();
    match counts.iter().find(|&&count| count > most) {
        Some(count) => {
            Err(format!("a cell cannot have {count} neighbors; use digits up to {most}"))
        }
        None => Ok(Set::of(&counts)),
    }
}

pub fn format(birth: Set, survival: Set, last_state: u8, neighborhood: Neighborhood) -> String {
    let own = NEIGHBORHOODS.iter().find(|(known, ..)| *known == neighborhood);
    let (suffix, most) = own.map_or(("", 8), |&(_, _, suffix, most)| (suffix, most));
    // Counts that cannot occur are left out, since Golly refuses them.
    let digits = |set: Set| -> String {
        set.members().filter(|&count| count <= most).map(|count| count.to_string()).collect()
    };
    let (birth, survival) = (digits(birth), digits(survival));
    match u16::from(last_state) + 1 {
        2 => format!("B{birth}/S{survival}{suffix}"),
        states => format!("{survival}/{birth}/{states}{suffix}"),
    }
}

/// With birth on fewer than 3 a soup boils at once, and without birth on 3 nothing can spread.
pub fn random(seed: u64) -> String {
    let some_of = |counts: RangeInclusive<u8>, stream: u32| -> String {
        let is_taken = |&count: &u8| chance(seed, 0, count.into(), 0, stream) % 5 < 2;
        counts.filter(is_taken).map(|count| count.to_string()).collect()
    };
    format!("B3{}/S{}", some_of(4..=8, 0), some_of(0..=8, 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Life;
    use rulelab_sdk::Rule;
    use rulelab_sdk::testing::create;

    fn notation_of(values: Values) -> String {
        create::<Life>(values).unwrap().notation().unwrap()
    }

    #[test]
    fn reads_every_spelling() {
        for (text, canonical) in [
            ("B3/S23", "B3/S23"),
            ("b3s23", "B3/S23"),
            ("s32/b3", "B3/S23"),
            ("23/3", "B3/S23"),
            ("23/", "B/S23"),
            ("/2", "B2/S"),
            ("B2/S", "B2/S"),
            ("B234", "B234/S"),
            ("s23", "B/S23"),
            ("345/2/4", "345/2/4"),
            ("/2/3", "/2/3"),
            ("B2/S/C3", "/2/3"),
            ("B2/S/3", "/2/3"),
            ("b2/s34h", "B2/S34H"),
            ("13/2/256V", "13/2/256V"),
        ] {
            assert_eq!(notation_of(parse(text).unwrap().unwrap()), canonical);
        }
    }

    #[test]
    fn tells_wrong_strings_from_other_rules() {
        for wrong in
            ["B9/S23", "B5/S2V", "B4/S345L", "B4X/S2LV", "23/4/5LE", "23/3/99999999999999999999"]
        {
            assert!(parse(wrong).unwrap().is_err(), "{wrong}");
        }
        for other in [
            "",
            "23",
            "B",
            "44B",
            "B2-a/S12",
            "B3/S2é",
            "R1/T3/C3/NM",
            "WireWorld",
            "B3/B3",
            "1/2/3/4",
        ] {
            assert!(parse(other).is_none(), "{other}");
        }
        for isotropic in ["B2c/S12", "B2/S1c", "B3/S2c3", "b2c3s23", "1c/2", "MAPAAD//w"] {
            assert!(parse(isotropic).is_none(), "{isotropic}");
        }
    }
}
