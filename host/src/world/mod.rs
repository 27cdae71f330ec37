//! Plain data that every other module shares. Nothing here does I/O.

mod advice;
mod appearance;
mod array;
mod average;
mod background;
pub mod block;
mod cells;
mod census;
mod clip;
mod color;
mod condition;
mod description;
mod edges;
mod edit;
mod fields;
mod grid;
mod identification;
mod lattice;
mod layer;
mod memory;
mod needs;
mod observable;
mod palette;
mod params;
mod problem;
mod rect;
mod runs;
mod sample;
mod script;
mod settings;
mod size;
mod states;
pub mod tree;
mod tree_builder;
mod view;

pub use advice::Advice;
pub use appearance::{Appearance, ColorMap, Shown};
pub use array::Array;
pub use average::Average;
pub use background::Background;
pub use cells::Cells;
pub use census::Census;
pub use clip::{Clip, Transform};
pub use color::Color;
pub use condition::{Condition, ResolvedCondition};
pub use description::{
    BaseRule, Description, Icon, Parsed, StateStyle, Traits, check_key, label_for,
};
pub use edges::{Axis, Edges, Seams};
pub use edit::{Content, Edit, Fill, Stroke, World, fresh_seed};
pub use fields::{Field, FieldSetting, FieldValues, STATE_NAME, Target, cell_bytes};
pub use grid::Grid;
pub use identification::{
    Identification, Object, ObjectCensus, ObjectKind, greatest_common_divisor,
};
pub use lattice::Lattice;
pub use layer::Layer;
pub use memory::MemoryLimit;
pub use needs::{Needs, Obstacle};
pub use observable::{Observable, StateTotal, check_measure_name};
pub use palette::Palette;
pub use params::{Param, ParamKind, Params, Value};
pub use problem::{Location, Problem, Result, did_you_mean, quoted};
pub use rect::{ORIGIN_Y, Rect};
pub use runs::{Run, Runs};
pub use sample::{Fate, Sample, Verdict};
pub use script::{Script, Syntax};
pub use settings::{Speed, Update, WorldSettings};
pub use size::Size;
pub use states::States;
pub use tree::Tree;
pub use tree_builder::{TreeBuilder, surrounded};
pub use view::{AreaCount, Frame, PeekedCell, View};
