//! A cell falls ill by a chance that grows with its sick neighbors, at any range. A sick cell takes
//! the state of its far northeastern corner. `contagion.c` is its twin.

use rulelab_sdk::{Cell, Neighborhood, Param, Probabilities, Rule, Shape, Values};

struct Contagion {
    range: u16,
    neighborhood: Neighborhood,
    infection: Probabilities<33>,
}

impl Rule for Contagion {
    const ID: &str = "contagion";
    const TITLE: &str = "Contagion";
    const PARAMS: &[Param] = &[Param::integer("range", 1..=4, 1), Param::integer("shape", 0..=2, 0)];

    fn new(values: &Values) -> Result<Self, String> {
        let shapes = [Neighborhood::Moore, Neighborhood::VonNeumann, Neighborhood::Hex];
        Ok(Self {
            range: values.integer("range")?,
            neighborhood: shapes[values.integer::<usize>("shape")?],
            infection: Probabilities::new(|sick| f64::from(sick) / 32.0),
        })
    }

    fn shape(&self) -> Shape {
        Shape::new(2).range(self.range).quiescent(true)
    }

    #[inline(always)]
    fn next(&self, cell: &Cell) -> u8 {
        let range = i32::from(self.range);
        if cell.state() == 1 {
            return cell.at(range, -range);
        }
        cell.happens(self.infection.at(cell.count(self.neighborhood, 1)), 7).into()
    }
}

rulelab_sdk::export!(Contagion);
