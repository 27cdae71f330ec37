//! A living world: a rule's instance, its cells and its clock.

use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::builder::{Carryover, SpaceBuilder};
use super::editor::Editor;
use super::finite::{Board, FieldSheet};
use super::refusal::Refusal;
use super::space::Space;
use super::step::{StepContext, StepError, StepGoal};
use super::{Machine, quantities};
use crate::plugin::{Instance, Plugin, Totals};
use crate::world::{
    Cells, Census, Clip, Content, Edit, Fill, Frame, PeekedCell, Rect, Sample, Traits, Value, View,
    World, WorldSettings, quoted,
};

pub struct Simulation {
    plugin: Arc<Plugin>,
    machine: Rc<Machine>,
    rule: Rule,
    settings: WorldSettings,
    seed: u64,
    generation: u64,
    space: Space,
}

/// A rule's instance, and the size of the files that it was made from.
struct Rule {
    instance: Instance,
    file_bytes: usize,
}

impl Rule {
    /// Files that are past the memory limit are refused before the rule reads them.
    fn new(
        plugin: &Arc<Plugin>,
        machine: &Machine,
        settings: &WorldSettings,
    ) -> Result<Self, String> {
        let mut file_bytes = 0;
        for value in settings.params.values() {
            if let Value::File { name, contents, .. } = value {
                file_bytes += contents.len();
                machine
                    .resources
                    .memory
                    .check(format_args!("the file {}", quoted(name)), file_bytes)?;
            }
        }
        let mut instance = Instance::new(plugin, &settings.params)?;
        if settings.edges.is_endless() {
            instance.hide_background();
        }
        Ok(Self { instance, file_bytes })
    }

    fn context<'a>(&'a self, machine: &'a Machine, generation: u64, seed: u64) -> StepContext<'a> {
        StepContext { rule: &self.instance, machine, generation, seed, file_bytes: self.file_bytes }
    }
}

/// What is cheap enough to report with every frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub generation: u64,
    pub seed: u64,
    pub population: u128,
    /// Of the population, on the plane only.
    pub bounds: Option<Rect>,
    pub engine: String,
}

impl Simulation {
    pub fn new(
        plugin: &Arc<Plugin>,
        machine: &Rc<Machine>,
        world: &World,
        fill: &Fill,
    ) -> Result<Self, String> {
        let &World { ref settings, seed, generation, .. } = world;
        let mut space = Space::default();
        let rule = start(plugin, machine, &mut space, world, fill)?;
        plugin.beacon.set_generation(generation);
        Ok(Self {
            plugin: plugin.clone(),
            machine: machine.clone(),
            rule,
            settings: settings.clone(),
            seed,
            generation,
            space,
        })
    }

    /// Whether such a world could run, without making it.
    pub fn admit(
        plugin: &Arc<Plugin>,
        machine: &Machine,
        settings: &WorldSettings,
    ) -> Result<Traits, String> {
        let rule = Rule::new(plugin, machine, settings)?;
        SpaceBuilder::new(rule.context(machine, 0, 0), settings)?;
        Ok(rule.instance.traits.clone())
    }

    /// Applies all of `edit`, or none of it.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), Refusal> {
        match edit {
            Edit::Start { world, fill } => {
                self.rule = start(&self.plugin, &self.machine, &mut self.space, world, fill)?;
                self.settings = world.settings.clone();
                self.seed = world.seed;
                self.generation = world.generation;
            }
            Edit::Configure { settings, fill, refill, random_ground, may_drop } => {
                let carryover = Carryover {
                    old_extent: self.settings.extent(),
                    old_states: self.rule.instance.states(),
                    fill,
                    refill: *refill,
                    ground: if *random_ground { fill.clone() } else { fill.blank() },
                    may_drop: *may_drop,
                };
                self.configure(settings, &carryover)?;
            }
            Edit::Randomize { fill, seed } => self.randomize(fill, *seed)?,
            Edit::Clear { fill } => self.randomize(&fill.blank(), self.seed)?,
            Edit::Paint(stroke) => self.editor().paint(stroke)?,
            Edit::Paste(clip) => self.editor().paste(clip)?,
            Edit::FillArea { area, fill, sets, seed } => {
                self.editor().fill_area(*area, fill, sets, *seed)?
            }
            Edit::Move { area, turn, by, fill } => {
                self.editor().move_area(*area, *turn, *by, fill)?
            }
        }
        self.plugin.beacon.set_generation(self.generation);
        Ok(())
    }

    fn configure(
        &mut self,
        settings: &WorldSettings,
        carryover: &Carryover,
    ) -> Result<(), Refusal> {
        let rule = Rule::new(&self.plugin, &self.machine, settings)?;
        let context = rule.context(&self.machine, self.generation, self.seed);
        let builder = SpaceBuilder::new(context, settings)?;
        // The builder has checked a finite world's memory, but it does not know what a plane holds.
        if settings.edges.is_endless() && rule.file_bytes > self.rule.file_bytes {
            let old_context = self.rule.context(&self.machine, self.generation, self.seed);
            let added = rule.file_bytes - self.rule.file_bytes;
            self.space.make_room(old_context, "the world with that file", &[], added)?;
        }
        builder.configure(&mut self.space, carryover)?;
        self.rule = rule;
        self.settings = settings.clone();
        Ok(())
    }

    /// Redraws all that `fill` does not spare, and starts again at generation 0.
    fn randomize(&mut self, fill: &Fill, seed: u64) -> Result<(), String> {
        let context = self.rule.context(&self.machine, 0, seed);
        SpaceBuilder::new(context, &self.settings)?.randomize(&mut self.space, fill)?;
        self.seed = seed;
        self.generation = 0;
        Ok(())
    }

    fn editor(&mut self) -> Editor<'_> {
        Editor {
            space: &mut self.space,
            context: self.rule.context(&self.machine, self.generation, self.seed),
            settings: &self.settings,
        }
    }

    /// Advances toward `goal`, and returns by how many generations.
    pub fn advance(&mut self, goal: StepGoal) -> Result<u64, StepError> {
        let generations = goal.generations.min(World::MAX_NUMBER - self.generation);
        if generations == 0 {
            return Err(StepError::Limit("this is the last generation, 2^63 - 1".into()));
        }
        let context = self.rule.context(&self.machine, self.generation, self.seed);
        let done = self.space.advance(context, StepGoal { generations, ..goal })?;
        self.generation += done;
        self.plugin.beacon.set_generation(self.generation);
        Ok(done)
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn traits(&self) -> &Traits {
        &self.rule.instance.traits
    }

    pub fn engine(&self) -> &'static str {
        self.space.engine()
    }

    pub fn settings(&self) -> &WorldSettings {
        &self.settings
    }

    pub fn population(&mut self) -> u128 {
        self.space.population(&self.machine)
    }

    /// Whether all cells are in state 0, with their fields at rest.
    pub fn is_empty(&mut self) -> bool {
        let has_fields_at_rest = |board: &Board| board.fields.iter().all(FieldSheet::is_at_rest);
        self.population() == 0 && self.space.board_with_fields().is_none_or(has_fields_at_rest)
    }

    /// Whether the last generation changed nothing, and there has been no edit since.
    pub fn is_still(&self) -> bool {
        self.space.is_still()
    }

    /// How many cells of a finite world the last generation changed, unless it has been edited since.
    pub fn changed(&self) -> Option<u64> {
        let Space::Finite(finite) = &self.space else { return None };
        finite.changed(self.machine.resources.isa)
    }

    pub fn summary(&mut self) -> Summary {
        Summary {
            generation: self.generation,
            seed: self.seed,
            population: self.population(),
            bounds: if let Space::Plane(plane) = &self.space {
                plane.engine.bounds()
            } else {
                None
            },
            engine: self.engine().into(),
        }
    }

    pub fn census(&mut self) -> Census {
        self.space.census(&self.machine)
    }

    /// Adds the rule's measures to a sample of the present generation. An error is the rule's fault.
    pub fn add_measures(&mut self, sample: &mut Sample) -> Result<(), String> {
        let rule = &self.rule.instance;
        if rule.traits.measures.is_empty() {
            return Ok(());
        }
        let context = self.rule.context(&self.machine, self.generation, self.seed);
        let sums = quantities::sums(&mut self.space, context, &self.settings)?;
        let count = |state| sample.count(state).map_or(f64::INFINITY, |count| count as f64);
        let counts: Vec<f64> = (0..rule.states()).map(count).collect();
        let totals = Totals { cells: counts.iter().sum(), counts: &counts, sums: &sums };
        let mut values = vec![f64::NAN; rule.traits.measures.len()];
        rule.finish_measures(&totals, &mut values)?;
        // Adding zero turns -0 into 0, which would otherwise be written with its sign.
        let known = |value: f64| if value.is_finite() { Some(value + 0.0) } else { None };
        sample.measure_values = values.into_iter().map(known).collect();
        sample.measure_names = rule.traits.measures.clone();
        Ok(())
    }

    pub fn render(&mut self, view: View) -> Frame {
        self.space.render(view, self.rule.context(&self.machine, self.generation, self.seed))
    }

    /// `None` if the world has no such cell.
    pub fn peek(&mut self, (x, y): (i64, i64)) -> Option<PeekedCell> {
        let cell = Rect::new(x, y, 1, 1).intersection(self.settings.extent())?;
        let state = *self.render(View::covering(cell, 0)).states.first()?;
        let sheets = self.space.board_with_fields().into_iter().flat_map(|board| &board.fields);
        let values = sheets.map(|sheet| (sheet.field.name.clone(), sheet.values.row(x, y)[0]));
        Some(PeekedCell { position: (x, y), state, values: values.collect() })
    }

    pub fn copy(&mut self, area: Rect) -> Result<Clip, String> {
        self.editor().copy(area)
    }

    pub fn cells(&mut self) -> Cells {
        self.space.cells(&self.machine)
    }

    pub fn snapshot(&mut self) -> World {
        let cells = self.cells();
        self.with(cells)
    }

    /// This world, but for its cells.
    pub fn with(&self, cells: Cells) -> World {
        let content = Content::Cells(Arc::new(cells));
        World {
            settings: self.settings.clone(),
            seed: self.seed,
            generation: self.generation,
            content,
        }
    }
}

/// Puts `world` in place of `space`, or changes nothing. Returns the world's rule.
fn start(
    plugin: &Arc<Plugin>,
    machine: &Machine,
    space: &mut Space,
    world: &World,
    fill: &Fill,
) -> Result<Rule, String> {
    let rule = Rule::new(plugin, machine, &world.settings)?;
    let context = rule.context(machine, world.generation, world.seed);
    SpaceBuilder::new(context, &world.settings)?.start(space, &world.content, fill)?;
    Ok(rule)
}
