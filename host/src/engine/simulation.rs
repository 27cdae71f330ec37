//! A living world: a rule's instance, its cells and its clock.

use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::space::{Space, SpaceBuilder};
use super::step::{StepContext, StepError, StepGoal};
use super::{Machine, brush, region};
use crate::plugin::{Instance, Plugin};
use crate::world::block::for_each_block;
use crate::world::{
    Cells, Census, Clip, Content, Edges, Edit, Fill, Frame, Rect, Traits, View, World,
    WorldSettings,
};

pub struct Simulation {
    plugin: Arc<Plugin>,
    machine: Rc<Machine>,
    rule: Instance,
    settings: WorldSettings,
    seed: u64,
    generation: u64,
    space: Space,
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

/// Why an edit changed nothing.
pub enum Refusal {
    Because(String),
    /// It would lose this many cells, and the user has not agreed.
    WouldDrop(u128),
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self::Because(cause)
    }
}

impl Simulation {
    pub fn new(
        plugin: &Arc<Plugin>,
        machine: &Rc<Machine>,
        world: &World,
        fill: &Fill,
    ) -> Result<Self, String> {
        let &World { ref settings, seed, generation, .. } = world;
        let rule = Instance::new(plugin, &settings.params)?;
        let builder =
            SpaceBuilder::new(StepContext { rule: &rule, machine, generation, seed }, settings)?;
        let space = match &world.content {
            Content::Cells(cells) if settings.edges == Edges::Infinite => {
                builder.of_tree(cells.tree(), fill, |_| false)?
            }
            content => {
                let mut board = builder.board()?;
                match content {
                    Content::Cells(cells) => board.load(cells)?,
                    Content::Random => builder.redraw(&mut board, fill, |_| true),
                }
                builder.of_board(board, fill)?
            }
        };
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
        let rule = Instance::new(plugin, &settings.params)?;
        SpaceBuilder::new(StepContext { rule: &rule, machine, generation: 0, seed: 0 }, settings)?;
        Ok(rule.traits.clone())
    }

    /// Applies all of `edit`, or none of it.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), Refusal> {
        let states = self.rule.states();
        let extent = self.settings.extent();
        match edit {
            Edit::Start { world, fill } => {
                *self = Self::new(&self.plugin, &self.machine, world, fill)?
            }
            Edit::Configure { settings, fill, refill, random_ground, may_drop } => {
                let ground = if *random_ground { *fill } else { fill.blank() };
                self.configure(settings, fill, *refill, &ground, *may_drop)?;
            }
            Edit::Randomize { fill, seed } => self.begin_anew(fill, *seed)?,
            Edit::Clear { fill } => self.begin_anew(&fill.blank(), self.seed)?,
            Edit::Paint(stroke) => {
                brush::paint(self.space.blocks_mut(&self.machine), stroke, extent, states)?
            }
            Edit::Paste(clip) => {
                self.check_paste(clip)?;
                region::paste(self.space.blocks_mut(&self.machine), clip);
            }
            Edit::FillArea { area, fill, seed } => self.fill_area(*area, fill, *seed)?,
            Edit::Move { area, turn, by, fill } => {
                let lifted = self.copy(*area)?;
                let clip = turn.map(|turn| lifted.turned(turn)).unwrap_or(lifted).moved(by.0, by.1);
                self.check_paste(&clip)?;
                self.fill_area(*area, &fill.blank(), self.seed)?;
                region::paste(self.space.blocks_mut(&self.machine), &clip);
            }
        }
        self.plugin.beacon.set_generation(self.generation);
        Ok(())
    }

    fn configure(
        &mut self,
        settings: &WorldSettings,
        fill: &Fill,
        refill: bool,
        ground: &Fill,
        may_drop: bool,
    ) -> Result<(), Refusal> {
        let rule = Instance::new(&self.plugin, &settings.params)?;
        let builder = SpaceBuilder::new(
            StepContext {
                rule: &rule,
                machine: &self.machine,
                generation: self.generation,
                seed: self.seed,
            },
            settings,
        )?;
        let redraws = |state| refill && !fill.spares.contains(state);
        self.space = if settings.edges == Edges::Infinite {
            builder.of_tree(self.space.cells(&self.machine).tree(), fill, redraws)?
        } else {
            let mut board = builder.board()?;
            let old = self.settings.extent();
            if !may_drop && !settings.extent().contains(old) {
                self.space.copy_to(&mut board, &self.machine);
                match self.space.population(&self.machine)
                    - u128::from(board.population(self.machine.resources.isa))
                {
                    0 => {}
                    lost => return Err(Refusal::WouldDrop(lost)),
                }
            }
            if !old.contains(settings.extent()) {
                builder.redraw(&mut board, ground, |_| true);
            }
            self.space.copy_to(&mut board, &self.machine);
            if refill {
                builder.redraw(&mut board, fill, redraws);
            }
            builder.of_board(board, fill)?
        };
        self.rule = rule;
        self.settings = settings.clone();
        Ok(())
    }

    /// Redraws all that `fill` does not spare, at generation 0. The plane is emptied around it.
    fn begin_anew(&mut self, fill: &Fill, seed: u64) -> Result<(), String> {
        let builder = SpaceBuilder::new(
            StepContext { rule: &self.rule, machine: &self.machine, generation: 0, seed },
            &self.settings,
        )?;
        let mut board = builder.board()?;
        if self.settings.edges != Edges::Infinite {
            self.space.copy_to(&mut board, &self.machine);
        }
        // An empty plane has nothing to spare, or nothing could ever fill it.
        builder.redraw(&mut board, fill, |state| {
            self.settings.edges == Edges::Infinite || !fill.spares.contains(state)
        });
        self.space = builder.of_board(board, fill)?;
        self.seed = seed;
        self.generation = 0;
        Ok(())
    }

    fn fill_area(&mut self, area: Rect, fill: &Fill, seed: u64) -> Result<(), String> {
        let Some(area) = area.intersection(self.settings.extent()) else { return Ok(()) };
        let states = self.rule.states();
        let keys =
            region::blocks_to_fill(self.space.blocks(area, &self.machine), area, fill, states)?;
        self.space.check_room(if fill.density > 0.0 { keys.len() } else { 0 }, &self.machine)?;
        region::fill(self.space.blocks_mut(&self.machine), keys, area, fill, states, seed);
        Ok(())
    }

    fn check_paste(&self, clip: &Clip) -> Result<(), String> {
        let last = self.rule.states() - 1;
        if let Some(run) = clip.runs.iter().find(|run| usize::from(run.state) > last) {
            return Err(format!(
                "the pattern has cells in state {}, but the rule's states end at {last}",
                run.state
            ));
        }
        if !clip.runs.iter().all(|run| self.settings.extent().contains(run.rect())) {
            let width = clip.frame.width();
            let height = clip.frame.height();
            let size = self.settings.size;
            let world = if self.settings.edges == Edges::Infinite {
                "plane".into()
            } else {
                format!("{size} world")
            };
            return Err(format!(
                "part of the {width}x{height} pattern would lie outside the {world}; nothing was changed"
            ));
        }
        let mut blocks = 0;
        for_each_block(clip.runs.iter().copied(), |_, _| blocks += 1);
        self.space.check_room(blocks, &self.machine)
    }

    /// Advances toward `goal`, and returns by how many generations.
    pub fn advance(&mut self, goal: StepGoal) -> Result<u64, StepError> {
        let generations = goal.generations.min(World::MAX_NUMBER - self.generation);
        if generations == 0 {
            return Err(StepError::Limit("this is the last generation, 2^63 - 1".into()));
        }
        let context = StepContext {
            rule: &self.rule,
            machine: &self.machine,
            generation: self.generation,
            seed: self.seed,
        };
        let done = self.space.advance(context, StepGoal { generations, ..goal })?;
        self.generation += done;
        self.plugin.beacon.set_generation(self.generation);
        Ok(done)
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn traits(&self) -> &Traits {
        &self.rule.traits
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

    pub fn render(&mut self, view: View) -> Frame {
        self.space.render(view, &self.machine)
    }

    pub fn copy(&mut self, area: Rect) -> Result<Clip, String> {
        region::copy(self.space.blocks(area, &self.machine), area)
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
