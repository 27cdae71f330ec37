//! Write a rule for rulelab: implement [`Rule`] and call [`export!`].
//!
//! ```
//! use rulelab_sdk::{Cell, Neighborhood, Param, Rule, Shape, Values};
//!
//! /// A cell is on when enough of its neighbors are.
//! struct Vote {
//!     quorum: u8,
//! }
//!
//! impl Rule for Vote {
//!     const ID: &str = "vote";
//!     const TITLE: &str = "Vote";
//!     const PARAMS: &[Param] = &[Param::integer("quorum", 1..=9, 5)];
//!
//!     fn new(values: &Values) -> Result<Self, String> {
//!         Ok(Self { quorum: values.integer("quorum")? })
//!     }
//!
//!     fn shape(&self) -> Shape {
//!         Shape::new(2).pure(true).quiescent(true)
//!     }
//!
//!     #[inline(always)]
//!     fn next(&self, cell: &Cell) -> u8 {
//!         u8::from(cell.state() + cell.count(Neighborhood::Moore, 1) >= self.quorum)
//!     }
//! }
//!
//! rulelab_sdk::export!(Vote);
//! ```
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

pub mod abi;
mod board;
mod cell;
mod chance;
mod events;
mod field;
#[doc(hidden)]
pub mod glue;
mod icon;
pub mod isotropic;
mod kernel;
pub mod language;
mod measures;
mod needs;
mod params;
mod per_cell;
mod rect;
mod set;
mod sites;
mod start;
pub mod testing;
mod world;

pub use cell::{Cell, Neighborhood, next_in_cycle};
pub use chance::{Probabilities, Probability, chance};
pub use events::{Event, Events};
pub use field::Field;
pub use icon::Icon;
pub use kernel::{Kernel, KernelError};
pub use measures::{Measures, Totals};
pub use needs::{Edges, Needs, Order};
pub use params::{Param, Value, Values};
pub use rect::Rect;
pub use set::Set;
pub use start::StartCell;
pub use world::World;

/// A cellular automaton with its parameters fixed. A slider change makes a new one.
///
/// A panic in any method is caught and shown as an error.
pub trait Rule: Sized + Send + Sync + 'static {
    /// The rule's name in files and commands: lowercase letters, digits, `-` and `_`.
    const ID: &'static str;
    /// The name that people see.
    const TITLE: &'static str;
    /// What users can set. Each gets a control in the window.
    const PARAMS: &'static [Param] = &[];
    /// Up to 8 real values that each cell has beside its state. A rule with fields runs on finite
    /// worlds, all cells at once, and has no events.
    const FIELDS: &'static [Field] = &[];

    /// Makes the rule from values that lie within their limits, or says why it cannot.
    fn new(values: &Values) -> Result<Self, String>;

    /// How many states there are and how far a cell looks.
    fn shape(&self) -> Shape;

    /// What `cell` becomes. A rule has either this, or [`events`](Self::events). One with fields
    /// may leave it out, and its states then stay.
    ///
    /// Mark it `#[inline(always)]` and keep to `u8` arithmetic, comparisons and this crate's
    /// helpers: the compiler then computes up to 64 cells with each instruction.
    fn next(&self, cell: &Cell) -> u8 {
        assert!(!Self::FIELDS.is_empty(), "the rule needs either `next`, or `events` and `react`");
        cell.state()
    }

    /// What the fields of `cell` become. `next` has a value for each of [`FIELDS`](Self::FIELDS), and
    /// arrives holding the present ones. A value that is not finite pauses the run.
    ///
    /// Mark it `#[inline(always)]`. To give the same bits on every processor, keep to arithmetic,
    /// comparisons, `abs`, `clamp` and `sqrt`: `exp`, `powi` and their like differ between systems.
    #[inline(always)]
    fn next_fields(&self, _cell: &Cell, _next: &mut [f32]) {}

    /// Up to 8 kernels, each with the index of the field that it weighs, for
    /// [`Cell::weighted_mean`]. Their reach and their work need not be in the [`Shape`].
    fn kernels(&self) -> Vec<(&Kernel, usize)> {
        Vec::new()
    }

    /// Computes a whole rectangle. Override it, with `#[inline(always)]`, when neighboring cells
    /// can share work. The result must equal that of [`next`](Self::next).
    #[inline(always)]
    fn step(&self, rect: &mut Rect) {
        rect.each_cell(self);
    }

    /// Makes this a rule of random events, each of which may rewrite a cell and one neighbor. It
    /// then runs on finite worlds only, and a generation is one unit of time.
    fn events(&self) -> Option<Events> {
        None
    }

    /// Decides what one event does. Mark it `#[inline(always)]`.
    fn react(&self, _event: &mut Event) {
        panic!("a rule that has `events` needs `react`")
    }

    /// The worlds that suit the rule, and what it conserves in them.
    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// The numbers that describe a world of this rule, for plots and tables.
    fn measures(&self) -> Measures {
        Measures::default()
    }

    /// The value of the measure with this name. One that is not finite is left blank.
    fn measure(&self, _name: &str, _totals: &Totals) -> f64 {
        panic!("a rule that has `measures` needs `measure`")
    }

    /// What `cell` adds to [`Totals::sum`], for a rule that has [`Measures::quantities`].
    fn quantity(&self, _index: usize, _cell: &Cell) -> f64 {
        panic!("a rule whose measures have quantities needs `quantity`")
    }

    /// A cell's state in a random world, for Restart and Randomize. Give every cell one, or
    /// give none any, which leaves it to the host. A `[fill]`, a density or a pattern replaces it.
    fn start(&self, _cell: &StartCell) -> Option<u8> {
        None
    }

    /// A cell's value of a field in a random world. Give every cell one, or give none any, which
    /// leaves the field at rest.
    fn start_field(&self, _field: usize, _cell: &StartCell) -> Option<f32> {
        None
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
    fn state_icon(&self, _state: u8) -> Option<Icon> {
        None
    }

    /// Reads a rule string: `None` if it is another rule's, an error if it is this rule's but
    /// wrong. Parameters left out take their defaults.
    fn parse(_text: &str) -> Option<Result<Values, String>> {
        None
    }

    /// Like [`parse`](Self::parse), for strings that this rule takes only if no other rule, and no
    /// file of that name, does. Put a notation here that is new in a later version of the rule, so
    /// that users' files keep their meaning.
    fn parse_fallback(_text: &str) -> Option<Result<Values, String>> {
        None
    }

    /// The rule string that either of those reads back as this rule.
    fn notation(&self) -> Option<String> {
        None
    }

    /// The string of a rule picked at random, for the window's **Random rule**. Give every seed
    /// one, or give none any. [`chance`] turns the seed into random bits.
    fn random_notation(_seed: u64) -> Option<String> {
        None
    }

    /// For a rule that runs another and adds marks to its cells, that rule's string. The host then
    /// carries cells over between the two. Each state of the base must mean the same here.
    fn base_rule(&self) -> Option<String> {
        None
    }

    /// What `state` is under the [`base_rule`](Self::base_rule). State 0 stays 0. `None` for a
    /// state that acts like none of the base's, such as a wall.
    fn base_state(&self, state: u8) -> Option<u8> {
        Some(state)
    }
}

/// What the host must know about a rule to run it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    states: u16,
    range: u16,
    pure: bool,
    quiescent: bool,
    sees_edges: bool,
    may_fail: bool,
    fields_alone: bool,
    hexagonal: bool,
    work: u64,
}

impl Shape {
    /// A rule with 2 to 256 `states` whose cells see their eight neighbors.
    pub const fn new(states: u16) -> Self {
        Self {
            states,
            range: 1,
            pure: false,
            quiescent: false,
            sees_edges: false,
            may_fail: false,
            fields_alone: false,
            hexagonal: false,
            work: 0,
        }
    }

    /// Cells see this far in each direction: 1 to 500.
    pub const fn range(self, range: u16) -> Self {
        Self { range, ..self }
    }

    /// Claims that the next state depends on the neighborhood alone: not on the position, the
    /// generation or chance. The host may then remember results, and ask about any neighborhood.
    pub const fn pure(self, pure: bool) -> Self {
        Self { pure, ..self }
    }

    /// Claims that empty space (state 0, with every field at rest) stays empty.
    pub const fn quiescent(self, quiescent: bool) -> Self {
        Self { quiescent, ..self }
    }

    /// Says that the next state also depends on [`Cell::has_neighbor`]. The claims to be pure and
    /// quiescent then hold only out of sight of a dead edge.
    pub const fn sees_edges(self, sees_edges: bool) -> Self {
        Self { sees_edges, ..self }
    }

    /// Qualifies a claim to be pure: the rule fails on some neighborhoods, so the host must not try
    /// any that the world lacks.
    pub const fn may_fail(self, may_fail: bool) -> Self {
        Self { may_fail, ..self }
    }

    /// Says that a rule with fields neither reads nor changes the states. It then need not write
    /// them, and the host shows only the fields.
    pub const fn fields_alone(self, fields_alone: bool) -> Self {
        Self { fields_alone, ..self }
    }

    /// Has the cells drawn as hexagons, for a rule whose neighborhood is [`Neighborhood::Hex`] or like it.
    pub const fn hexagonal(self, hexagonal: bool) -> Self {
        Self { hexagonal, ..self }
    }

    /// For a costly rule, about how many simple operations a cell takes. The host then asks for
    /// fewer cells at a time, so that no call looks hung.
    pub const fn work(self, work: u64) -> Self {
        Self { work, ..self }
    }
}

/// Makes this library a rulelab plugin for the given [`Rule`]. Call it once.
#[macro_export]
macro_rules! export {
    ($rule:ty) => {
        #[doc(hidden)]
        #[unsafe(no_mangle)]
        pub extern "C" fn rulelab_plugin() -> *const $crate::abi::Table {
            // Cargo goes by file times. The host sets this so that it goes by contents too.
            let _ = option_env!("RULELAB_SOURCE_FINGERPRINT");
            $crate::glue::table::<$rule>()
        }
    };
}
