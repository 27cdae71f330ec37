//! Life on ground that holds food and waste. The model is rulelab's own.
//!
//! Organisms follow Conway's rule. They also get hungry: one that finds food eats it and may leave
//! waste, and one that finds none starves. Waste poisons, and slowly turns back into food. On the
//! richest ground, two hungry parents can be enough for a birth.
#![forbid(unsafe_code)]

use rulelab_sdk::{Cell, Measures, Neighborhood, Param, Probability, Rule, Shape, Totals, Values};

/// The most food, and the most waste, that a cell holds.
const FULL: u8 = 3;
const ALIVE: u8 = 16;

/// A state is food + 4 × waste + 16 if an organism lives there.
struct Ground {
    food: u8,
    waste: u8,
    alive: bool,
}

impl Ground {
    #[inline(always)]
    fn of(state: u8) -> Self {
        Self { food: state % 4, waste: state / 4 % 4, alive: state >= ALIVE }
    }

    #[inline(always)]
    fn state(self) -> u8 {
        self.food + 4 * self.waste + if self.alive { ALIVE } else { 0 }
    }
}

struct Ecosystem {
    hunger: Probability,
    hunger_and_waste: Probability,
    hunger_and_birth: Probability,
    /// By one, two and three units of waste.
    poisoning: [Probability; 3],
    recycling: Probability,
}

impl Rule for Ecosystem {
    const ID: &str = "ecosystem";
    const TITLE: &str = "Ecosystem";
    const PARAMS: &[Param] = &[
        Param::real("appetite", 0.0..=1.0, 0.2),
        Param::real("fertility", 0.0..=1.0, 1.0),
        Param::real("excretion", 0.0..=1.0, 1.0),
        Param::real("toxicity", 0.0..=1.0, 0.02),
        Param::real("recycling", 0.0..=1.0, 0.03),
    ];

    fn new(values: &Values) -> Result<Self, String> {
        let appetite = values.real("appetite")?;
        let spared = 1.0 - values.real("toxicity")?;
        Ok(Self {
            hunger: Probability::new(appetite),
            hunger_and_waste: Probability::new(appetite * values.real("excretion")?),
            hunger_and_birth: Probability::new(appetite * values.real("fertility")?),
            poisoning: [spared, spared * spared, spared * spared * spared]
                .map(|spared| Probability::new(1.0 - spared)),
            recycling: Probability::new(values.real("recycling")?),
        })
    }

    fn shape(&self) -> Shape {
        Shape::new(32).quiescent(true)
    }

    #[inline(always)]
    fn next(&self, cell: &Cell) -> u8 {
        let Ground { food, waste, alive } = Ground::of(cell.state());
        let neighbors = cell.count_where(Neighborhood::Moore, |state| state >= ALIVE);
        // One throw serves all three outcomes of hunger, so that each implies the first.
        let (meal, poison) = (cell.chance(0), cell.chance(1));

        let hungry = alive & self.hunger.happens(meal);
        let (eats, starves) = (hungry & (food > 0), hungry & (food == 0));
        let poisoned_by =
            |units: u8| (waste == units) & self.poisoning[usize::from(units - 1)].happens(poison);
        let poisoned = poisoned_by(1) | poisoned_by(2) | poisoned_by(3);
        let survives = alive & matches!(neighbors, 2 | 3) & !starves & !poisoned;
        let feast = (food == FULL) & self.hunger_and_birth.happens(meal);
        let born = !alive & ((neighbors == 3) | ((neighbors == 2) & feast));

        let excretes = eats & (waste < FULL) & self.hunger_and_waste.happens(meal);
        let rots = (waste > 0) & (food < FULL) & cell.happens(self.recycling, 2);
        Ground {
            food: food - u8::from(eats) + u8::from(rots),
            waste: waste + u8::from(excretes) - u8::from(rots),
            alive: survives | born,
        }
        .state()
    }

    fn measures(&self) -> Measures {
        Measures::new(["organisms", "food", "waste"])
    }

    fn measure(&self, name: &str, totals: &Totals) -> f64 {
        totals.weighted(|state| match name {
            "organisms" => Ground::of(state).alive.into(),
            "food" => Ground::of(state).food.into(),
            _ => Ground::of(state).waste.into(),
        })
    }

    fn state_name(&self, state: u8) -> Option<String> {
        let Ground { food, waste, alive } = Ground::of(state);
        Some(format!("{}food {food}, waste {waste}", if alive { "organism, " } else { "" }))
    }

    fn state_color(&self, state: u8) -> Option<u32> {
        let Ground { food, waste, alive } = Ground::of(state);
        // Blue against orange stays distinct for color-blind viewers.
        let ground = 0x0a0c10 + u32::from(food) * 0x021a2c + u32::from(waste) * 0x341800;
        Some(if alive { 0xfff8e1 } else { ground })
    }
}

rulelab_sdk::export!(Ecosystem);

#[cfg(test)]
mod tests {
    use super::*;
    use rulelab_sdk::testing::{create, step};

    #[test]
    fn a_block_eats_and_leaves_waste_or_else_starves() {
        let hungry = Values::new().with("appetite", 1.0).with("toxicity", 0.0);
        let rule: Ecosystem = create(hungry).unwrap();
        // In base 36: h is an organism on one food, k on one waste, and g on nothing.
        assert_eq!(step(&rule, &["hh", "hg"]), ["kk", "k."]);
    }
}
