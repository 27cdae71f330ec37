//! The rule of `gas.ca`.

use rulelab_sdk::{Cell, Event, Events, Measures, Needs, Rule, Shape, Totals, Values};

const EMPTY: u8 = 0;
const PARTICLE: u8 = 1;
const GLUE: u8 = 2;

struct Gas;

impl Rule for Gas {
    const ID: &str = "gas-rust";
    const TITLE: &str = "Gas";

    fn new(_: &Values) -> Result<Self, String> {
        Ok(Self)
    }

    fn shape(&self) -> Shape {
        Shape::new(3).quiescent(true)
    }

    fn needs(&self) -> Needs {
        Needs::default()
            .size_multiple(1, 3)
            .conserves([EMPTY, PARTICLE, GLUE])
            .abilities(c"events measures")
    }

    fn events(&self) -> Option<Events> {
        Some(Events::new(1.5, [(0, -1), (-1, 0), (1, 0), (0, 1)]))
    }

    fn react(&self, event: &mut Event) {
        let cell = event.cell();
        if cell.at(1, 0) != GLUE || cell.chance(0) < 1 << 31 {
            event.swap();
        }
    }

    fn measures(&self) -> Measures {
        Measures::new(["particles", "gaps"]).quantities(1).range(2)
    }

    fn quantity(&self, _: usize, cell: &Cell) -> f64 {
        f64::from(cell.state() == PARTICLE && cell.at(-1, 2) == EMPTY)
    }

    fn measure(&self, name: &str, totals: &Totals) -> f64 {
        if name == "particles" { totals.count(PARTICLE) } else { totals.sum(0) }
    }
}

rulelab_sdk::export!(Gas);
