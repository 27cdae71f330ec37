//! Add a language for rules: implement [`Language`] and call
//! [`export_language!`](crate::export_language).
//!
//! Each file with the language's extension is then a rule. The host opens such files from anywhere
//! and puts them in saved worlds, so they must not be able to do more than compute cells.
//!
//! A message that starts like `rules/vote.ca:12:5: `, with the name that [`Language::compile`] was
//! given, blames that line and column.

pub use crate::board::Board;
pub use crate::chance::Place;
pub use crate::events::EventList;
pub use crate::sites::Sites;
pub use crate::start::StartRow;
use crate::{Events, Field, Measures, Needs, Order, Param, Rect, Shape, Totals, Values, abi};

/// One file in the language, compiled. A panic in any method is caught and shown as an error.
pub trait Language: Sized + 'static {
    /// The language's name in messages: lowercase letters, digits, `-` and `_`.
    const ID: &'static str;
    /// The name that people see.
    const TITLE: &'static str;
    /// The extension of its files, without the dot.
    const FILE_EXTENSION: &'static str;
    /// What starts a comment that runs to the end of its line.
    const LINE_COMMENT: &'static str = "";
    /// Words for the editor to highlight.
    const KEYWORDS: &'static [&'static str] = &[];
    /// Functions and values for the editor to highlight.
    const BUILT_INS: &'static [&'static str] = &[];
    /// A short help text, which the editor shows in a fixed-width font.
    const REFERENCE: &'static str = "";

    /// The rule with its parameters fixed.
    type Instance: Instance;

    /// Reads a file's text, in which each line ends with `\n`. Its `name` is for messages.
    fn compile(name: &str, text: &str) -> Result<Self, String>;

    /// What holds for the rule whatever its parameters. The host asks once.
    fn describe(&self) -> Description;

    /// Fixes the parameters at values that lie within their limits, or says why it cannot.
    fn create(&self, values: &Values) -> Result<Self::Instance, String>;

    /// The file's text again, with these values and this order as its own, for a copy to start from.
    fn with_defaults(&self, _values: &Values, _order: Order) -> Option<String> {
        None
    }
}

/// What a file says about its rule. Start from `default()`, since it may gain fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Description {
    /// With `None`, the host makes a title from the file's name.
    pub title: Option<String>,
    /// A description for users.
    pub about: String,
    /// What users can set.
    pub params: Vec<Param>,
    /// The order that its worlds start in.
    pub order: Order,
    /// Messages of one line each.
    pub warnings: Vec<String>,
}

/// Computes cells in bulk. An error stops the run before the generation that it is about.
pub trait Instance: Send + Sync + 'static {
    /// How many states there are and how far a cell looks.
    fn shape(&self) -> Shape;

    /// Up to 8 real values that each cell has. An instance with fields runs on finite worlds, all
    /// cells at once, and has no events.
    fn fields(&self) -> Vec<Field> {
        Vec::new()
    }

    /// Computes a rectangle's next states, and the next values of all its fields.
    fn step(&self, rect: &mut Rect) -> Result<(), String>;

    /// Updates the listed cells in place and in order, each to what [`step`](Self::step) would make
    /// of it at that moment. By default it calls `step` for each.
    fn update(&self, sites: &mut Sites) -> Result<(), String> {
        step_each(sites, self)
    }

    /// An instance that has events gets [`apply`](Self::apply) instead of `step` and `update`.
    fn events(&self) -> Option<Events> {
        None
    }

    /// Carries out the listed events in place and in order.
    fn apply(&self, _list: &mut EventList) -> Result<(), String> {
        Err("an instance that has `events` needs `apply`".into())
    }

    /// The worlds that suit it, and what it conserves in them.
    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// The numbers that describe its worlds.
    fn measures(&self) -> Measures {
        Measures::default()
    }

    /// The value of the measure with this index. One that is not finite is left blank.
    fn measure(&self, _index: usize, _totals: &Totals) -> Result<f64, String> {
        Err("an instance that has `measures` needs `measure`".into())
    }

    /// Writes each cell's value of a quantity, row by row with no padding.
    fn quantify(&self, _index: usize, _rect: &Rect, _values: &mut [f64]) -> Result<(), String> {
        Err("an instance whose measures have quantities needs `quantify`".into())
    }

    /// Fills a row of a random world. Returns false, for every row, if it has no start of its own.
    fn start(&self, _row: &mut StartRow) -> Result<bool, String> {
        Ok(false)
    }

    /// A state's name, for the window.
    fn state_name(&self, _state: u8) -> Option<String> {
        None
    }

    /// A state's color as `0xRRGGBB`, used where no palette gives one.
    fn state_color(&self, _state: u8) -> Option<u32> {
        None
    }

    /// What stands for a state other than 0 when the view is close.
    fn state_icon(&self, _state: u8) -> Option<crate::Icon> {
        None
    }
}

/// Makes this library a rulelab plugin for the given [`Language`]. Call it once.
#[macro_export]
macro_rules! export_language {
    ($language:ty) => {
        #[doc(hidden)]
        #[unsafe(no_mangle)]
        pub extern "C" fn rulelab_plugin() -> *const $crate::abi::Table {
            $crate::glue::language_table::<$language>()
        }
    };
}

/// Updates each listed cell through a rectangle of its own.
fn step_each(sites: &mut Sites, instance: &(impl Instance + ?Sized)) -> Result<(), String> {
    let board = &mut sites.board;
    let range = usize::from(instance.shape().range);
    let side = 2 * range + 1;
    let src_stride = 64 + 2 * range;
    let mut square = Vec::new();
    let mut src = vec![0; side * src_stride];
    let mut dst = [0; 64];
    for &[column, row] in sites.list {
        let (column, row) = (column as usize, row as usize);
        board.copy_square(column, row, range, &mut square);
        for (line, cells) in src.chunks_mut(src_stride).zip(square.chunks(side)) {
            line[..side].copy_from_slice(cells);
        }
        instance.step(&mut Rect {
            src: &src,
            src_stride,
            dst: &mut dst,
            dst_stride: 64,
            src_fields: &[],
            dst_fields: Vec::new(),
            width: 1,
            height: 1,
            range,
            place: board.place.offset(column, row),
            world: board.world,
            isa: abi::ISA_BASELINE,
        })?;
        board.cells[row * board.stride + column] = dst[0];
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Grid;

    struct CopyLeft;

    impl Instance for CopyLeft {
        fn shape(&self) -> Shape {
            Shape::new(4)
        }

        fn step(&self, rect: &mut Rect) -> Result<(), String> {
            for row in 0..rect.height() {
                let left = rect.source(row, -1, 0);
                rect.output(row).copy_from_slice(left);
            }
            Ok(())
        }
    }

    struct Drift;

    impl Instance for Drift {
        fn shape(&self) -> Shape {
            Shape::new(2).fields_alone(true)
        }

        fn fields(&self) -> Vec<Field> {
            vec![Field::new("dye", 0.0, 0.0..=1.0)]
        }

        fn step(&self, rect: &mut Rect) -> Result<(), String> {
            for row in 0..rect.height() {
                let upstream = rect.field_source(0, row, -1, 1);
                rect.field_output(0, row).copy_from_slice(upstream);
            }
            Ok(())
        }
    }

    #[test]
    fn an_instance_with_fields_alone_moves_rows_of_them_and_the_states_stay() {
        let mut grid = Grid::new(3, 2);
        grid.cells.fill(1);
        grid.fields = vec![vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]];
        grid.step(&Drift).unwrap();
        assert_eq!(grid.fields, [[6.0, 4.0, 5.0, 3.0, 1.0, 2.0]]);
        assert_eq!(grid.cells, [1; 6]);
    }

    #[test]
    fn by_default_an_update_steps_each_cell_in_turn() {
        let mut grid = Grid::new(4, 1);
        grid.cells = vec![0, 1, 2, 3];
        grid.update(&CopyLeft, &[[0, 0], [1, 0], [3, 0]]).unwrap();
        assert_eq!(grid.cells, [3, 3, 2, 2]);
    }
}
