//! Larger than Life: David Griffeath's and Kellie Evans's extension of Life to wide neighborhoods.
//!
//! A dead cell is born, and a live cell survives, when the number of live cells within range lies
//! in the matching interval. With more than two states, a cell that does not survive passes through
//! the dying states, as in `life`.
#![forbid(unsafe_code)]

mod live;
mod neighborhood;
mod notation;
mod sliding;

use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use neighborhood::{Neighborhood, Outline};
use rulelab_sdk::{Cell, Measures, Param, Rect, Rule, Shape, Totals, Values};

const DEAD: u8 = 0;
const ALIVE: u8 = 1;

const MAX_RANGE: i64 = 500;
const COUNTS: RangeInclusive<i64> = 0..=(2 * MAX_RANGE + 1).pow(2);

struct LargerThanLife {
    neighborhood: Neighborhood,
    count_self: bool,
    birth: RangeInclusive<u32>,
    survival: RangeInclusive<u32>,
    last_state: u8,
}

impl LargerThanLife {
    /// Whether a cell is born or survives if its neighborhood, itself included, has `total` live cells.
    #[inline(always)]
    fn lives(&self, state: u8, total: u32) -> bool {
        // Ends that are chosen without a branch, and one comparison with both, make short vector code.
        let ends = |limits: &RangeInclusive<u32>, own: u32| {
            (limits.start() + own, (limits.end() + 1).saturating_sub(*limits.start()))
        };
        let (birth, survival) =
            (ends(&self.birth, 0), ends(&self.survival, (!self.count_self).into()));
        let first = select_unpredictable(state == ALIVE, survival.0, birth.0);
        let length = select_unpredictable(state == ALIVE, survival.1, birth.1);
        total.wrapping_sub(first) < length
    }

    #[inline(always)]
    fn outcome(&self, state: u8, lives: bool) -> u8 {
        if lives & (state <= ALIVE) {
            ALIVE
        } else if state == DEAD || state == self.last_state {
            DEAD
        } else {
            state + 1
        }
    }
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
        Param::choice("neighborhood", &["moore", "von-neumann", "circular"], "moore"),
    ];

    fn new(values: &Values) -> Result<Self, String> {
        let outline = match values.text("neighborhood")? {
            "von-neumann" => Outline::Diamond,
            "circular" => Outline::Circle,
            _ => Outline::Square,
        };
        Ok(Self {
            neighborhood: Neighborhood::new(outline, values.integer("range")?),
            count_self: values.bool("count_self")?,
            birth: values.integer("birth_min")?..=values.integer("birth_max")?,
            survival: values.integer("survival_min")?..=values.integer("survival_max")?,
            last_state: (values.integer::<u16>("states")? - 1) as u8,
        })
    }

    fn shape(&self) -> Shape {
        Shape::new(u16::from(self.last_state) + 1)
            .range(self.neighborhood.range as u16)
            .pure(true)
            .quiescent(!self.birth.contains(&0))
    }

    fn next(&self, cell: &Cell) -> u8 {
        // More live cells than this change nothing, so counting may stop.
        let too_many = self.birth.end().max(self.survival.end()) + 2;
        let mut total = 0;
        for (dy, reach) in self.neighborhood.lines() {
            total += (-reach..=reach).filter(|&dx| cell.at(dx, dy) == ALIVE).count() as u32;
            if total >= too_many {
                break;
            }
        }
        self.outcome(cell.state(), self.lives(cell.state(), total))
    }

    #[inline(always)]
    fn step(&self, rect: &mut Rect) {
        sliding::step(self, rect);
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
        notation::parse(text)
    }

    fn notation(&self) -> Option<String> {
        Some(notation::format(self))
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
        ] {
            let values = notation::parse(&format!("R2,C0,M0,S1..1,B1..1,N{letter}"));
            let rule: LargerThanLife = create(values.unwrap().unwrap()).unwrap();
            assert_eq!(step(&rule, &[".....", "", "..1", "", ""]), expected);
        }
    }
}
