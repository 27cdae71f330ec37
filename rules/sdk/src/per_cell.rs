//! Runs a [`Rule`] through the interface that a language's instances have.

use std::cell::OnceCell;

use crate::language::{EventList, Instance, Sites, StartRow};
use crate::{
    Event, Events, Field, Measures, Needs, Rect, Rule, Shape, StartCell, Totals, abi, rect,
};

/// A rule, which speaks of one cell, as an instance, which computes many.
pub(crate) struct PerCell<R> {
    pub rule: R,
    /// The rule's own, with the reach and the work of its kernels.
    shape: Shape,
    events: Option<Events>,
    measures: Measures,
    /// How far a quantity sees states.
    quantity_range: u16,
}

impl<R: Rule> PerCell<R> {
    pub fn new(rule: R) -> Result<Self, String> {
        if R::FIELDS.len() > abi::MAX_FIELDS as usize {
            return Err(format!("a rule may have at most {} fields", abi::MAX_FIELDS));
        }
        let kernels = rule.kernels();
        if kernels.len() > rect::MAX_KERNELS {
            return Err(format!("a rule may have at most {} kernels", rect::MAX_KERNELS));
        }
        let mut shape = rule.shape();
        let mut measures = rule.measures();
        let quantity_range = measures.range.unwrap_or(shape.range).max(1);
        for (kernel, field) in kernels {
            if field >= R::FIELDS.len() {
                return Err(format!(
                    "a kernel weighs field {field}, which FIELDS does not declare"
                ));
            }
            shape.range = shape.range.max(kernel.reach());
            shape.work = shape.work.saturating_add(kernel.work());
            measures.range = measures.range.map(|range| range.max(kernel.reach()));
        }
        Ok(Self { shape, events: rule.events(), measures, quantity_range, rule })
    }
}

impl<R: Rule> Instance for PerCell<R> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn fields(&self) -> Vec<Field> {
        R::FIELDS.to_vec()
    }

    fn step(&self, rect: &mut Rect) -> Result<(), String> {
        rect::step(&self.rule, rect);
        Ok(())
    }

    fn update(&self, sites: &mut Sites) -> Result<(), String> {
        sites.update(&self.rule);
        Ok(())
    }

    fn events(&self) -> Option<Events> {
        self.events.clone()
    }

    fn apply(&self, list: &mut EventList) -> Result<(), String> {
        let events = self.events.as_ref().ok_or("the rule has no events")?;
        react(list, &self.rule, &events.neighbors);
        Ok(())
    }

    fn needs(&self) -> Needs {
        self.rule.needs()
    }

    fn measures(&self) -> Measures {
        self.measures.clone()
    }

    fn measure(&self, index: usize, totals: &Totals) -> Result<f64, String> {
        Ok(self.rule.measure(&self.measures.names[index], totals))
    }

    fn quantify(&self, index: usize, rect: &Rect, values: &mut [f64]) -> Result<(), String> {
        let kernels = self.rule.kernels();
        let range = usize::from(self.quantity_range);
        for (row, line) in values.chunks_mut(rect.width).enumerate() {
            for (column, value) in line.iter_mut().enumerate() {
                let cell = rect.cell_with_kernels((column, row), range, &kernels);
                *value = self.rule.quantity(index, &cell);
            }
        }
        Ok(())
    }

    fn start(&self, row: &mut StartRow) -> Result<bool, String> {
        let mut has_start = false;
        for (column, cell) in row.cells.iter_mut().enumerate() {
            let start = StartCell { place: row.place.offset(column, 0), world: row.world };
            if let Some(state) = self.rule.start(&start) {
                *cell = state;
                has_start = true;
            } else if R::FIELDS.is_empty() {
                *cell = 0;
            }
            for (field, values) in row.fields.iter_mut().enumerate() {
                if let Some(value) = self.rule.start_field(field, &start) {
                    values[column] = value;
                    has_start = true;
                }
            }
        }
        Ok(has_start)
    }

    fn state_name(&self, state: u8) -> Option<String> {
        self.rule.state_name(state)
    }

    fn state_color(&self, state: u8) -> Option<u32> {
        self.rule.state_color(state)
    }

    fn state_icon(&self, state: u8) -> Option<crate::Icon> {
        self.rule.state_icon(state)
    }
}

/// Carries out each event with [`Rule::react`].
fn react<R: Rule>(list: &mut EventList, rule: &R, neighbors: &[[i32; 2]]) {
    let range = usize::from(rule.shape().range);
    for (index, (&own, &other)) in list.own.iter().zip(list.other).enumerate() {
        let [own, other] = [own as usize, other as usize];
        let before = [list.board.cells[own], list.board.cells[other]];
        let square = OnceCell::new();
        let mut event = Event { list, index, neighbors, range, before, after: before, square };
        rule.react(&mut event);
        let after = event.after;
        // In this order, what is meant for a missing neighbor is overwritten.
        list.board.cells[other] = after[1];
        list.board.cells[own] = after[0];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{self, Grid};
    use crate::{Cell, Kernel, Neighborhood, Values, chance};

    /// Each field shows one way to read the first.
    struct Probe {
        cross: Kernel,
        wide: Kernel,
    }

    impl Rule for Probe {
        const ID: &str = "probe";
        const TITLE: &str = "Probe";
        const FIELDS: &[Field] = &[
            Field::new("source", 8.0, 0.0..=1.0),
            Field::new("laplacian", 0.0, 0.0..=1.0),
            Field::new("cross", 0.0, 0.0..=1.0),
            Field::new("far", 0.0, 0.0..=1.0),
            Field::new("tiny", 0.0, 0.0..=1.0),
        ];

        fn new(_: &Values) -> Result<Self, String> {
            Ok(Self { cross: Kernel::new(1.1, |r| r)?, wide: Kernel::new(5.0, |r| 1.0 - r)? })
        }

        fn shape(&self) -> Shape {
            Shape::new(9)
        }

        fn kernels(&self) -> Vec<(&Kernel, usize)> {
            vec![(&self.cross, 0), (&self.wide, 0)]
        }

        fn next(&self, cell: &Cell) -> u8 {
            if cell.weighted_mean(1) > 0.5 { cell.count(Neighborhood::Moore, 0) } else { 0 }
        }

        fn next_fields(&self, cell: &Cell, next: &mut [f32]) {
            next[1] = cell.laplacian(0);
            next[2] = cell.weighted_mean(0);
            next[3] = cell.field_at(0, -2, 0);
            next[4] = 1e-39 * cell.field(0);
        }

        fn start_field(&self, field: usize, cell: &StartCell) -> Option<f32> {
            if field == 3 { Some(cell.position().0 as f32) } else { None }
        }

        fn measures(&self) -> Measures {
            Measures::new(["wide", "neighbors"]).quantities(2).range(1)
        }

        fn quantity(&self, index: usize, cell: &Cell) -> f64 {
            match index {
                0 => cell.weighted_mean(1).into(),
                _ => cell.count(Neighborhood::Moore, 0).into(),
            }
        }

        fn measure(&self, name: &str, totals: &Totals) -> f64 {
            totals.sum(usize::from(name == "neighbors")) / totals.cells()
        }
    }

    fn probe() -> impl Instance {
        testing::instance::<Probe>(Values::new()).unwrap()
    }

    #[test]
    fn cells_read_fields_at_rest_beyond_a_dead_edge_and_count_within_their_own_range() {
        let mut grid = Grid::new(4, 1);
        grid.wraps = false;
        grid.fields = vec![vec![1.0, 2.0, 3.0, 4.0]];
        grid.step(&probe()).unwrap();
        let [source, laplacian, cross, far, tiny] = &grid.fields[..] else { panic!() };
        assert_eq!(source, &[1.0, 2.0, 3.0, 4.0]);
        assert_eq!(laplacian, &[22.0, 12.0, 10.0, 11.0]);
        assert_eq!(cross, &[6.5, 5.0, 5.5, 6.75]);
        assert_eq!(far, &[8.0, 8.0, 1.0, 2.0]);
        assert_eq!(tiny, &[0.0; 4]);
        assert_eq!(grid.cells, [8; 4]);
    }

    #[test]
    fn no_instruction_set_and_no_cut_changes_a_bit() {
        let mut start = Grid::new(150, 9);
        let noise = |index| chance(1, 0, index, 0, 0) as f32 / u32::MAX as f32;
        start.fields = vec![(0..150 * 9).map(noise).collect()];
        start.isa = abi::ISA_SCALAR;
        let mut expected = start.clone();
        expected.step(&probe()).unwrap();
        assert!(expected.cells.contains(&0) && expected.cells.contains(&8));
        for isa in 0..=abi::best_isa() {
            for width in [3, 70, 150] {
                let mut grid = start.clone();
                grid.isa = isa;
                grid.step_in_parts(&probe(), width, 4).unwrap();
                assert!(grid.fields == expected.fields && grid.cells == expected.cells, "{isa}");
            }
        }
    }

    #[test]
    fn a_start_leaves_all_else_as_it_arrives() {
        let mut grid = Grid::new(3, 1);
        grid.cells = vec![4, 5, 6];
        assert_eq!(grid.start(&probe()), Ok(true));
        assert_eq!(grid.cells, [4, 5, 6]);
        assert_eq!(grid.fields[0], [8.0; 3]);
        assert_eq!(grid.fields[3], [-1.0, 0.0, 1.0]);
    }

    #[test]
    fn a_quantity_reads_kernels_that_reach_beyond_its_range() {
        let values = Grid::new(3, 3).measure(&probe()).unwrap();
        assert!((values[0] - 8.0).abs() < 1e-5 && values[1] == 8.0, "{values:?}");
    }
}
