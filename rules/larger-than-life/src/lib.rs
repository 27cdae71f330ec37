//! Larger than Life: David Griffeath's and Kellie Evans's extension of Life to wide neighborhoods.
//!
//! A dead cell is born, and a live cell survives, when the number of live cells within range is
//! one of the matching counts. With more than two states, a cell that does not survive passes
//! through the dying states, as in `life`.
#![forbid(unsafe_code)]

mod counts;
mod custom;
mod limits;
mod live;
mod neighborhood;
mod notation;
mod outline;
mod sliding;
mod states;
mod transition;

use counts::Counts;
use custom::Custom;
use limits::{COUNTS, MAX_RANGE};
use neighborhood::{Definition, Neighborhood};
use outline::Outline;
use rulelab_sdk::{Cell, Measures, Param, Rect, Rule, Shape, Totals, Values};
use states::{ALIVE, DEAD};
use transition::Transition;

struct LargerThanLife {
    transition: Transition,
}

impl Rule for LargerThanLife {
    const ID: &str = "larger-than-life";
    const TITLE: &str = "Larger than Life";
    const PARAMS: &[Param] = &[
        Param::integer("range", 1..=MAX_RANGE, 5),
        Param::integer("birth_min", COUNTS, 34),
        Param::integer("birth_max", COUNTS, 45),
        Param::integer("survival_min", COUNTS, 34),
        Param::integer("survival_max", COUNTS, 58),
        Param::bool("count_self", true),
        Param::integer("states", 2..=256, 2),
        Param::choice("neighborhood", &outline::KEYS, "moore"),
        Param::text("birth_also", ""),
        Param::text("survival_also", ""),
        Param::text("custom", ""),
    ];

    fn new(values: &Values) -> Result<Self, String> {
        let range = values.integer("range")?;
        let states: usize = values.integer("states")?;
        let definition = match values.text("custom")?.trim() {
            "" => Definition::Named(
                Outline::with_key(values.text("neighborhood")?).unwrap_or(Outline::Square),
            ),
            text => Definition::Custom(
                Custom::parse(text, range, states).map_err(|why| format!("in `custom`, {why}"))?,
            ),
        };
        let neighborhood = Neighborhood::new(definition, range);
        let counts = |name: &str| -> Result<Counts, String> {
            let key = format!("{name}_also");
            let also: Counts =
                values.text(&key)?.parse().map_err(|why| format!("in `{key}`, {why}"))?;
            let min = values.integer(&format!("{name}_min"))?;
            let max = values.integer(&format!("{name}_max"))?;
            Ok(also.with(min..=max))
        };
        // A weighted neighborhood gives the middle a weight of its own.
        let count_self = values.bool("count_self")? || neighborhood.is_weighted();
        let transition = Transition {
            neighborhood,
            count_self,
            birth: counts("birth")?,
            survival: counts("survival")?.plus((!count_self).into()),
            last_state: (states - 1) as u8,
        };
        Ok(Self { transition })
    }

    fn shape(&self) -> Shape {
        let transition = &self.transition;
        let in_empty_space = transition.neighborhood.total(u32::MAX, |_, _| DEAD);
        Shape::new(u16::from(transition.last_state) + 1)
            .range(transition.neighborhood.range as u16)
            .work(transition.neighborhood.work() as u64)
            .hexagonal(transition.neighborhood.is_hexagonal())
            .pure(true)
            .quiescent(!transition.lives(DEAD, in_empty_space))
    }

    fn next(&self, cell: &Cell) -> u8 {
        let transition = &self.transition;
        // More live cells than this change nothing, so counting may stop.
        let too_many =
            transition.birth.highest().max(transition.survival.highest()).unwrap_or(0) + 1;
        let total = transition.neighborhood.total(too_many, |dx, dy| cell.at(dx, dy));
        transition.outcome(cell.state(), transition.lives(cell.state(), total))
    }

    #[inline(always)]
    fn step(&self, rect: &mut Rect) {
        sliding::step(&self.transition, rect);
    }

    fn measures(&self) -> Measures {
        Measures::new(["live_share"])
    }

    fn measure(&self, _: &str, totals: &Totals) -> f64 {
        totals.mean(|state| f64::from(state == 1))
    }

    fn state_name(&self, state: u8) -> Option<String> {
        Some(match state {
            DEAD => "dead".into(),
            ALIVE => "alive".into(),
            _ => "dying".into(),
        })
    }

    fn parse(text: &str) -> Option<Result<Values, String>> {
        if notation::is_hrot(text) { None } else { notation::parse(text) }
    }

    /// The first release left this notation to users' rules.
    fn parse_fallback(text: &str) -> Option<Result<Values, String>> {
        if notation::is_hrot(text) { notation::parse(text) } else { None }
    }

    fn notation(&self) -> Option<String> {
        Some(notation::format(&self.transition))
    }

    fn random_notation(seed: u64) -> Option<String> {
        Some(notation::random(seed))
    }
}

rulelab_sdk::export!(LargerThanLife);

#[cfg(test)]
mod tests {
    use super::*;
    use rulelab_sdk::testing::{create, step};

    #[test]
    fn one_cell_gives_birth_to_its_neighborhood() {
        for (letter, expected) in [
            ('M', ["11111", "11111", "11.11", "11111", "11111"]),
            ('N', ["..1..", ".111.", "11.11", ".111.", "..1.."]),
            ('C', [".111.", "11111", "11.11", "11111", ".111."]),
            ('2', ["..1..", ".111.", "11.11", ".111.", "..1.."]),
            ('B', [".1.1.", "1.1.1", ".1.1.", "1.1.1", ".1.1."]),
            ('D', ["1.1.1", ".1.1.", "1...1", ".1.1.", "1.1.1"]),
            ('+', ["..1..", "..1..", "11.11", "..1..", "..1.."]),
            ('X', ["1...1", ".1.1.", ".....", ".1.1.", "1...1"]),
            ('*', ["1.1.1", ".111.", "11.11", ".111.", "1.1.1"]),
            ('#', [".1.1.", "11111", ".1.1.", "11111", ".1.1."]),
            ('H', ["111..", "1111.", "11.11", ".1111", "..111"]),
            ('A', ["1.1..", ".11..", "11.11", "..11.", "..1.1"]),
            // Those cells are born that have the one cell in their own neighborhood.
            ('3', ["1....", ".1...", "...11", "..1..", "..1.."]),
        ] {
            let values = notation::parse(&format!("R2,C0,M0,S1..1,B1..1,N{letter}"));
            let rule: LargerThanLife = create(values.unwrap().unwrap()).unwrap();
            assert_eq!(step(&rule, &[".....", "", "..1", "", ""]), expected);
        }
    }
}
