//! The forest-fire model of Drossel and Schwabl (1992).
//!
//! A burning tree leaves empty ground. A tree catches fire from a burning neighbor, or from
//! lightning. Empty ground grows a tree by chance.
#![forbid(unsafe_code)]

use rulelab_sdk::{Cell, Neighborhood, Param, Probability, Rule, Shape, Values};

const EMPTY: u8 = 0;
const TREE: u8 = 1;
const FIRE: u8 = 2;

struct ForestFire {
    growth: Probability,
    lightning: Probability,
    neighborhood: Neighborhood,
}

impl Rule for ForestFire {
    const ID: &str = "forest-fire";
    const TITLE: &str = "Forest fire";
    const PARAMS: &[Param] = &[
        Param::real("growth", 0.0..=1.0, 0.01),
        Param::real("lightning", 0.0..=1.0, 0.00001),
        Param::choice("neighborhood", &["von-neumann", "moore"], "von-neumann"),
    ];

    fn new(values: &Values) -> Result<Self, String> {
        Ok(Self {
            growth: Probability::new(values.real("growth")?),
            lightning: Probability::new(values.real("lightning")?),
            neighborhood: match values.text("neighborhood")? {
                "moore" => Neighborhood::Moore,
                _ => Neighborhood::VonNeumann,
            },
        })
    }

    fn shape(&self) -> Shape {
        let never = Probability::new(0.0);
        let barren = self.growth == never;
        Shape::new(3).quiescent(barren).pure(barren && self.lightning == never)
    }

    #[inline(always)]
    fn next(&self, cell: &Cell) -> u8 {
        // No cell can both grow and be struck, so one throw of the dice serves for either.
        let dice = cell.chance(0);
        let catches = (cell.count(self.neighborhood, FIRE) > 0) | self.lightning.happens(dice);
        let grows = self.growth.happens(dice);
        match cell.state() {
            EMPTY if grows => TREE,
            TREE if catches => FIRE,
            TREE => TREE,
            _ => EMPTY,
        }
    }

    fn state_name(&self, state: u8) -> Option<String> {
        Some(["empty", "tree", "fire"][usize::from(state)].into())
    }

    fn state_color(&self, state: u8) -> Option<u32> {
        Some([0x14110f, 0x0b7d63, 0xffd23f][usize::from(state)])
    }
}

rulelab_sdk::export!(ForestFire);

#[cfg(test)]
mod tests {
    use super::*;
    use rulelab_sdk::testing::{create, step};

    #[test]
    fn fire_spreads_to_the_four_neighbors_and_burns_out() {
        let calm = Values::new().with("growth", 0.0).with("lightning", 0.0);
        let rule: ForestFire = create(calm).unwrap();
        assert_eq!(step(&rule, &["111", "12.", "111"]), ["121", "2..", "121"]);
    }
}
