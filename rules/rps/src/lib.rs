//! Rock-paper-scissors: the cyclic cellular automaton of Fisch, Gravner and Griffeath.
//!
//! Colors 1 to N stand in a circle, and each is beaten by the next. A cell takes the color that
//! beats it when at least K of its neighbors have that color. State 0 is dead for good.
#![forbid(unsafe_code)]

mod notation;
mod wide;

use rulelab_sdk::{
    Cell, Measures, Neighborhood, Param, Rect, Rule, Shape, Totals, Values, next_in_cycle,
};

const DEAD: u8 = 0;

struct RockPaperScissors {
    colors: u8,
    threshold: u8,
    neighborhood: Neighborhood,
    range: u16,
}

impl RockPaperScissors {
    /// The color that beats `state`.
    #[inline(always)]
    fn rival(&self, state: u8) -> u8 {
        next_in_cycle(state, self.colors)
    }

    /// What a cell becomes when this many of its neighbors are its rivals.
    #[inline(always)]
    fn outcome(&self, state: u8, rivals: u8) -> u8 {
        if state != DEAD && rivals >= self.threshold { self.rival(state) } else { state }
    }
}

impl Rule for RockPaperScissors {
    const ID: &str = "rps";
    const TITLE: &str = "Rock-paper-scissors";
    const PARAMS: &[Param] = &[
        Param::integer("colors", 2..=255, 3),
        Param::integer("threshold", 1..=255, 3),
        Param::choice("neighborhood", &["moore", "von-neumann"], "moore"),
        Param::integer("range", 1..=20, 1),
    ];

    fn new(values: &Values) -> Result<Self, String> {
        Ok(Self {
            colors: values.integer("colors")?,
            threshold: values.integer("threshold")?,
            neighborhood: match values.text("neighborhood")? {
                "von-neumann" => Neighborhood::VonNeumann,
                _ => Neighborhood::Moore,
            },
            range: values.integer("range")?,
        })
    }

    fn shape(&self) -> Shape {
        Shape::new(u16::from(self.colors) + 1).range(self.range).pure(true).quiescent(true)
    }

    #[inline(always)]
    fn next(&self, cell: &Cell) -> u8 {
        let rivals = cell.count(self.neighborhood, self.rival(cell.state()));
        self.outcome(cell.state(), rivals)
    }

    #[inline(always)]
    fn step(&self, rect: &mut Rect) {
        if self.range == 1 {
            rect.each_cell(self);
        } else {
            let Self { colors, neighborhood, range, .. } = *self;
            let rivals = wide::Rivals { colors, neighborhood, range };
            wide::step(rivals, rect, |state, count| self.outcome(state, count));
        }
    }

    fn measures(&self) -> Measures {
        Measures::new(["diversity"])
    }

    /// The inverse of Simpson's index: so many equally common colors would be just as diverse.
    fn measure(&self, _: &str, totals: &Totals) -> f64 {
        let counts = || (1..=self.colors).map(|color| totals.count(color));
        let living: f64 = counts().sum();
        living * living / counts().map(|count| count * count).sum::<f64>()
    }

    fn state_name(&self, state: u8) -> Option<String> {
        Some(match (state, self.colors) {
            (DEAD, _) => "dead".into(),
            (1, 3) => "rock".into(),
            (2, 3) => "paper".into(),
            (3, 3) => "scissors".into(),
            _ => format!("color {state}"),
        })
    }

    fn parse(text: &str) -> Option<Result<Values, String>> {
        notation::parse(text)
    }

    fn notation(&self) -> Option<String> {
        Some(notation::format(self.range, self.threshold, self.colors, self.neighborhood))
    }
}

rulelab_sdk::export!(RockPaperScissors);

#[cfg(test)]
mod tests {
    use super::*;
    use rulelab_sdk::testing::{create, step};

    #[test]
    fn each_color_is_taken_by_the_next_and_the_dead_stay_dead() {
        let rule: RockPaperScissors = create(Values::new().with("threshold", 1)).unwrap();
        assert_eq!(step(&rule, &["12.23.31.1"]), ["22.33.11.1"]);
    }
}
