//! Plain data that every other module shares. Nothing here does I/O.

pub mod block;
mod cells;
mod clip;
mod description;
mod edit;
mod memory;
mod palette;
mod params;
mod problem;
mod rect;
mod runs;
mod sample;
mod script;
mod settings;
mod states;
pub mod tree;
mod tree_builder;
mod view;

pub use cells::{Cells, Census};
pub use clip::{Clip, Transform};
pub use description::{Description, Parsed, StateStyle, Traits, check_key, label_for};
pub use edit::{Content, Edit, Fill, Stroke, World, fresh_seed};
pub use memory::MemoryLimit;
pub use palette::{Color, Palette};
pub use params::{Param, ParamKind, Params, Value};
pub use problem::{Location, Problem, Result, did_you_mean, quoted};
pub use rect::Rect;
pub use runs::{Run, Runs};
pub use sample::{Fate, Sample, Verdict};
pub use script::{Script, Syntax};
pub use settings::{Edges, Size, Speed, Update, WorldSettings};
pub use states::States;
pub use tree::Tree;
pub use tree_builder::{TreeBuilder, surrounded};
pub use view::{Frame, View};
