//! John Conway's Game of Life, and its relatives.
//!
//! A dead cell is born, and a live cell survives, when its number of live neighbors is in the
//! matching set. With more than two states ("Generations"), a cell that does not survive passes
//! through the dying states, where it counts as no neighbor and cannot be born.
#![forbid(unsafe_code)]

mod notation;

use rulelab_sdk::{Cell, Measures, Neighborhood, Param, Rule, Set, Shape, Totals, Values};

const DEAD: u8 = 0;
const ALIVE: u8 = 1;

struct Life {
    birth: Set,
    survival: Set,
    last_state: u8,
    neighborhood: Neighborhood,
}

impl Rule for Life {
    const ID: &str = "life";
    const TITLE: &str = "Life";
    const PARAMS: &[Param] = &[
        Param::set("birth", 0..=8, &[3]),
        Param::set("survival", 0..=8, &[2, 3]),
        Param::integer("states", 2..=256, 2),
        Param::choice("neighborhood", &["moore", "von-neumann", "hex"], "moore"),
    ];

    fn new(values: &Values) -> Result<Self, String> {
        Ok(Self {
            birth: values.set("birth")?,
            survival: values.set("survival")?,
            last_state: (values.integer::<u16>("states")? - 1) as u8,
            neighborhood: match values.text("neighborhood")? {
                "von-neumann" => Neighborhood::VonNeumann,
                "hex" => Neighborhood::Hex,
                _ => Neighborhood::Moore,
            },
        })
    }

    fn shape(&self) -> Shape {
        Shape::new(u16::from(self.last_state) + 1)
            .pure(true)
            .quiescent(!self.birth.contains(0))
            .hexagonal(self.neighborhood == Neighborhood::Hex)
    }

    #[inline(always)]
    fn next(&self, cell: &Cell) -> u8 {
        let state = cell.state();
        let neighbors = cell.count(self.neighborhood, ALIVE);
        let born = (state == DEAD) & self.birth.contains(neighbors);
        let survives = (state == ALIVE) & self.survival.contains(neighbors);
        if born || survives {
            ALIVE
        } else if state == DEAD || state == self.last_state {
            DEAD
        } else {
            state + 1
        }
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
        Some(notation::format(self.birth, self.survival, self.last_state, self.neighborhood))
    }

    fn random_notation(seed: u64) -> Option<String> {
        Some(notation::random(seed))
    }
}

rulelab_sdk::export!(Life);

#[cfg(test)]
mod tests {
    use super::*;
    use rulelab_sdk::testing::{create, step};

    #[test]
    fn the_blinker_turns() {
        let rule: Life = create(Values::new()).unwrap();
        assert_eq!(step(&rule, &["...", "111", "..."]), [".1.", ".1.", ".1."]);
    }
}
