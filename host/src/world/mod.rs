//! Plain data that every other module shares. Nothing here does I/O.

mod cells;
mod description;
mod edit;
mod palette;
mod params;
mod problem;
mod rect;
mod runs;
mod setup;
mod states;
mod view;

pub use cells::{Cells, Census};
pub use description::{Description, Parsed, StateStyle, Traits, check_key};
pub use edit::{Content, Edit, Fill, Stroke, World, fresh_seed};
pub use palette::{Color, Palette};
pub use params::{Kind, Param, Params, Value};
pub use problem::{Problem, Result, Spot, did_you_mean, quoted};
pub use rect::Rect;
pub use runs::{Run, Runs};
pub use setup::{Edges, Setup, Size, Speed, Update};
pub use states::States;
pub use view::{Frame, View};
