//! The same as the file `01` in `language.c`.

use rulelab_sdk::{Cell, Rule, Shape, StartCell, Values};

struct Seams;

impl Rule for Seams {
    const ID: &str = "seams";
    const TITLE: &str = "Seams";

    fn new(_: &Values) -> Result<Self, String> {
        Ok(Self)
    }

    fn shape(&self) -> Shape {
        Shape::new(3)
    }

    fn next(&self, cell: &Cell) -> u8 {
        let bits = cell.neighbor_chance(1, 0, 0);
        assert_eq!(bits.is_some(), cell.has_neighbor(1, 0));
        if cell.state() < 2 { cell.state() } else { (bits.unwrap_or(0) >> 31) as u8 }
    }

    fn start(&self, cell: &StartCell) -> Option<u8> {
        let (_, y) = cell.position();
        let (_, height) = cell.world_size();
        Some(if y == i64::from(height - 1) / 2 { 2 } else { 0 })
    }
}

rulelab_sdk::export!(Seams);
