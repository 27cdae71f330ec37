//! Rule strings, in three notations:
//!
//! - Mirek Wójtowicz's `R5,C0,M1,S34..58,B34..45,NM` has the range, the states, whether the middle
//!   cell counts, survival, birth and the neighborhood.
//! - HROT's `R5,C2,S33-57,B34-45,60,NM` has lists of counts. The middle never counts, and `NM` may
//!   be left out.
//! - Kellie Evans's `5,34,45,34,58` has the range, birth and survival.

use std::ops::RangeInclusive;

use rulelab_sdk::{Values, chance};

use super::counts::Counts;
use super::custom::{Custom, TRIANGULAR};
use super::limits::{COUNTS, MAX_RANGE};
use super::neighborhood::{Definition, Neighborhood};
use super::outline::Outline;
use super::transition::Transition;

const EXAMPLE: &str = "R5,C0,M1,S34..58,B34..45,NM";
const HROT_EXAMPLE: &str = "R5,C2,S33-57,B34-45,NM";

pub fn parse(text: &str) -> Option<Result<Values, String>> {
    let text = text.to_ascii_uppercase().replace(' ', "");
    let is_number = |field: &str| !field.is_empty() && field.bytes().all(|n| n.is_ascii_digit());
    match text.split(',').collect::<Vec<_>>()[..] {
        [range, b_min, b_max, s_min, s_max] if text.split(',').all(is_number) => {
            parse(&format!("R{range},C0,M1,S{s_min}..{s_max},B{b_min}..{b_max},NM"))
        }
        [range, _, ..] if range.strip_prefix('R').is_some_and(is_number) => Some(values(&text)),
        _ => None,
    }
}

/// It has no `M` before the survival.
pub fn is_hrot(text: &str) -> bool {
    text.split(',').nth(2).is_some_and(|field| field.trim_start().starts_with(['S', 's']))
}

/// The parts of a rule string. Each but the neighborhood starts with its letter.
struct Fields<'a> {
    range: &'a str,
    states: &'a str,
    /// HROT has none.
    middle: Option<&'a str>,
    survival: &'a str,
    birth: &'a str,
    neighborhood: &'a str,
}

/// Lists and weights have commas of their own, so the letters tell where a field ends.
fn fields(text: &str) -> Option<Fields<'_>> {
    let (text, neighborhood) = text.split_once(",N").unwrap_or((text, "M"));
    let (text, birth) = text.split_at(text.find(",B")?);
    let (text, survival) = text.split_at(text.find(",S")?);
    let (range, states, middle) = match text.split(',').collect::<Vec<_>>()[..] {
        [range, states] => (range, states, None),
        [range, states, middle] => (range, states, Some(middle)),
        _ => return None,
    };
    let (survival, birth) = (&survival[1..], &birth[1..]);
    Some(Fields { range, states, middle, survival, birth, neighborhood })
}

fn values(text: &str) -> Result<Values, String> {
    let fields = fields(text).ok_or_else(|| {
        format!(
            "write range, states, middle, survival, birth and neighborhood, as in {EXAMPLE}; \
             or lists of counts with no middle, as in {HROT_EXAMPLE}"
        )
    })?;
    let range = number(fields.range, 'R', "the range", 1..=MAX_RANGE)?;
    let states = number(fields.states, 'C', "the number of states", 0..=256)?.max(2);
    let middle = fields.middle.unwrap_or("M0");
    let count_self = number(middle, 'M', "whether a cell counts itself", 0..=1)? == 1;
    let definition = definition(fields.neighborhood, range as i32, states as usize)?;
    let mut values =
        Values::new().with("range", range).with("count_self", count_self).with("states", states);
    values = match &definition {
        Definition::Named(outline) => values.with("neighborhood", outline.key()),
        Definition::Custom(custom) => values.with("custom", custom.text.as_str()),
    };

    let neighborhood = Neighborhood::new(definition, range as i32);
    let most = neighborhood.most() - u32::from(!count_self && !neighborhood.is_weighted());
    for (name, field) in [("survival", fields.survival), ("birth", fields.birth)] {
        let (letter, list) = field.split_at(1);
        let counts = list.parse::<Counts>().map_err(|why| format!("after {letter}, {why}"))?;
        if let Some(highest) = counts.highest().filter(|&highest| highest > most) {
            return Err(format!(
                "the counts for {name} can go up to {most} in this neighborhood, not to {highest}"
            ));
        }
        values = with_counts(values, name, &counts);
    }
    Ok(values)
}

/// The first interval goes to the two limits, which have sliders.
fn with_counts(values: Values, name: &str, counts: &Counts) -> Values {
    let (limits, also) = match counts.intervals() {
        [first, rest @ ..] if COUNTS.contains(&i64::from(*first.end())) => {
            ((*first.start(), *first.end()), rest)
        }
        all => ((1, 0), all),
    };
    values
        .with(&format!("{name}_min"), i64::from(limits.0))
        .with(&format!("{name}_max"), i64::from(limits.1))
        .with(&format!("{name}_also"), Counts::new(also.to_vec()).to_string())
}

fn definition(text: &str, range: i32, states: usize) -> Result<Definition, String> {
    if let Some(outline) = Outline::with_symbol(text) {
        return Ok(Definition::Named(outline));
    }
    match text {
        _ if text.starts_with(['@', 'W']) => {
            Ok(Definition::Custom(Custom::parse(text, range, states)?))
        }
        "L" => Err(TRIANGULAR.into()),
        "G" => Err("the Gaussian neighborhood is not supported; give its weights after NW".into()),
        _ => Err(format!(
            "there is no neighborhood N{text}; after N, write one of M N C 2 B D + X * # H A 3, or @ or W and digits"
        )),
    }
}

fn number(
    field: &str,
    letter: char,
    what: &str,
    limits: RangeInclusive<i64>,
) -> Result<i64, String> {
    let number = field.strip_prefix(letter).and_then(|digits| digits.parse().ok());
    number.filter(|number| limits.contains(number)).ok_or_else(|| {
        let (min, max) = limits.into_inner();
        format!("{what} must be from {letter}{min} to {letter}{max}, not {field:?}")
    })
}

pub fn format(rule: &Transition) -> String {
    match (&rule.neighborhood.definition, rule.survival.intervals(), rule.birth.intervals()) {
        // Every Golly reads these.
        (
            Definition::Named(outline @ (Outline::Square | Outline::Diamond | Outline::Circle)),
            [] | [_],
            [] | [_],
        ) => with_intervals(rule, *outline),
        _ => with_lists(rule),
    }
}

fn with_intervals(rule: &Transition, outline: Outline) -> String {
    let states = if rule.last_state == 1 { 0 } else { u16::from(rule.last_state) + 1 };
    // Golly refuses counts that cannot occur, and empty intervals.
    let size = rule.neighborhood.most();
    let possible = |counts: &Counts, limits| {
        counts.counted_from(limits).intervals().first().cloned().map(RangeInclusive::into_inner)
    };
    let own = u32::from(!rule.count_self);
    let birth = possible(&rule.birth, 0..=size - own);
    let (middle, (s_min, s_max), (b_min, b_max)) =
        match (possible(&rule.survival, own..=size), birth) {
            (Some(survival), Some(birth)) => (u8::from(rule.count_self), survival, birth),
            // If cells count themselves, a live one never counts 0, and a dead one never counts all.
            _ => {
                let survival = possible(&rule.survival, 0..=size);
                (1, survival.unwrap_or((0, 0)), birth.unwrap_or((size, size)))
            }
        };
    let (range, symbol) = (rule.neighborhood.range, outline.symbol());
    format!("R{range},C{states},M{middle},S{s_min}..{s_max},B{b_min}..{b_max},N{symbol}")
}

fn with_lists(rule: &Transition) -> String {
    let neighborhood = &rule.neighborhood;
    let own = u32::from(!neighborhood.is_weighted());
    let survival = rule.survival.counted_from(own..=neighborhood.most());
    let birth = rule.birth.counted_from(0..=neighborhood.most() - own);
    let last = match &neighborhood.definition {
        Definition::Named(Outline::Square) => String::new(),
        Definition::Named(outline) => format!(",N{}", outline.symbol()),
        Definition::Custom(custom) => format!(",N{}", custom.text),
    };
    let states = u16::from(rule.last_state) + 1;
    format!("R{},C{states},S{survival},B{birth}{last}", neighborhood.range)
}

/// The limits are near the same shares of the neighborhood as in Bosco's rule, where bugs live.
pub fn random(seed: u64) -> String {
    let within = |limits: RangeInclusive<u32>, stream: u32| {
        limits.start() + chance(seed, 0, 0, 0, stream) % (limits.end() - limits.start() + 1)
    };
    let range = within(3..=9, 0);
    let share = |percent, stream| (2 * range + 1).pow(2) * within(percent, stream) / 100;
    let (s_min, s_max) = (share(24..=32, 1), share(44..=58, 2));
    let (b_min, b_max) = (share(25..=31, 3), share(35..=44, 4));
    format!("R{range},C0,M1,S{s_min}..{s_max},B{b_min}..{b_max},NM")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LargerThanLife;
    use rulelab_sdk::Rule;
    use rulelab_sdk::testing::create;

    fn notation_of(values: Values) -> String {
        create::<LargerThanLife>(values).unwrap().notation().unwrap()
    }

    #[test]
    fn reads_every_spelling() {
        for (text, canonical) in [
            (EXAMPLE, EXAMPLE),
            ("r5, c2, m1, s34..58, b34..45, nm", EXAMPLE),
            ("5,34,45,34,58", EXAMPLE),
            ("R1,C1,M0,S0..4,B1..4,NN", "R1,C0,M0,S0..4,B1..4,NN"),
            ("R2,C256,M1,S0..21,B0..0,NC", "R2,C256,M1,S0..21,B0..0,NC"),
            (HROT_EXAMPLE, "R5,C0,M0,S33..57,B34..45,NM"),
            ("R2,C0,S9-12,4-7,8,20,B4,11-12", "R2,C2,S4-12,20,B4,11-12"),
            ("r3,c4,s,b3,nx", "R3,C4,S,B3,NX"),
            ("R2,C0,M1,S0..8,B4..7,NB", "R2,C2,S0-7,B4-7,NB"),
            ("R2,C2,S2,B3,N@891ABCH", "R2,C2,S2,B3,N@891abcH"),
            ("R1,C3,S0-2,B9,NW202013213,01A", "R1,C3,S0-2,B9,NW202013213,01a"),
            ("R1,C2,S40,B72,NW0810080a850a081008", "R1,C2,S40,B72,NW0810080a850a081008"),
        ] {
            assert_eq!(notation_of(parse(text).unwrap().unwrap()), canonical);
        }
    }

    #[test]
    fn writes_only_intervals_that_golly_takes() {
        let life = || parse("R1,C0,M0,S2..3,B3..3,NM").unwrap().unwrap();
        for (key, count, written) in [
            ("survival_max", 99, "R1,C0,M0,S2..8,B3..3,NM"),
            ("survival_min", 4, "R1,C0,M1,S0..0,B3..3,NM"),
            ("birth_max", 2, "R1,C0,M1,S3..4,B9..9,NM"),
        ] {
            assert_eq!(notation_of(life().with(key, count)), written);
        }
    }

    #[test]
    fn tells_wrong_strings_from_other_rules() {
        for (wrong, advice) in [
            ("R5,C0", EXAMPLE),
            ("501,1,1,1,1", "from R1 to R500"),
            ("R1,C257,M0,S2..3,B3..3,NM", "from C0 to C256"),
            ("R1,C0,M2,S2..3,B3..3,NM", "from M0 to M1"),
            ("R1,C0,M0,S3..2,B3..3,NM", "rising span"),
            ("R1,C0,M0,S2..3,B3..9,NM", "up to 8 in this neighborhood, not to 9"),
            ("R1,C0,S2,B5,N+", "up to 4"),
            ("R1,C0,S2,x,B3", "after S, \"X\" is neither"),
            ("R1,C0,S2,B3,NL", "triangular grids are not supported"),
            ("R1,C0,S2,B3,N@ffL", "triangular grids are not supported"),
            ("R1,C0,S2,B3,NG", "Gaussian neighborhood is not supported"),
            ("R1,C0,S2,B3,NQ", "no neighborhood NQ"),
            ("R2,C0,S2,B3,N@ff", "6 digits must follow the @, not 2"),
            ("R1,C0,S2,B3,NW1111", "9 or 18 digits"),
            ("R1,C3,S2,B3,NW111101111,01", "each of the 3 states"),
        ] {
            assert!(parse(wrong).unwrap().unwrap_err().contains(advice), "{wrong}");
        }
        for other in ["", "R5", "B3/S23", "R1/T3/C3/NM", "1,2,3", ",,,,"] {
            assert!(parse(other).is_none(), "{other}");
        }
    }
}
