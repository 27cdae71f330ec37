//! A living world: a rule's instance, its cells and its clock.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::board::{Board, Layout};
use super::random::Filler;
use super::{Machine, asynchronous, brush, synchronous};
use crate::plugin::{Instance, Moment, Plugin};
use crate::world::{
    Census, Content, Edges, Edit, Fill, Frame, Rect, Setup, Traits, Update, View, World,
};

pub struct Simulation {
    plugin: Arc<Plugin>,
    machine: Rc<Machine>,
    rule: Instance,
    setup: Setup,
    seed: u64,
    generation: u64,
    current: Board,
    /// The last generation, unless `edited`; the next one is written here.
    other: Board,
    edited: bool,
    order: Vec<[u16; 2]>,
    work: Option<Duration>,
}

/// What is cheap enough to report with every frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub generation: u64,
    pub seed: u64,
    pub population: u128,
    /// How many cells the last generation changed, unless there has been an edit since.
    pub changed: Option<u64>,
    pub engine: String,
}

impl Simulation {
    pub fn new(
        plugin: &Arc<Plugin>,
        machine: &Rc<Machine>,
        world: &World,
        fill: &Fill,
    ) -> Result<Self, String> {
        let rule = Instance::new(plugin, &world.setup.params)?;
        let layout = layout(&world.setup, &rule, machine)?;
        let mut simulation = Self {
            plugin: plugin.clone(),
            machine: machine.clone(),
            rule,
            setup: world.setup.clone(),
            seed: world.seed,
            generation: world.generation,
            current: Board::new(layout),
            other: Board::new(layout),
            edited: true,
            order: Vec::new(),
            work: None,
        };
        match &world.content {
            Content::Random => simulation.redraw(fill, |_| true),
            Content::Cells(cells) => {
                simulation.current.load(cells)?;
                simulation.redraw_invalid(fill);
            }
        }
        plugin.beacon.set_generation(world.generation);
        Ok(simulation)
    }

    /// Whether such a world could run, without making it.
    pub fn admit(plugin: &Arc<Plugin>, machine: &Machine, setup: &Setup) -> Result<Traits, String> {
        let rule = Instance::new(plugin, &setup.params)?;
        layout(setup, &rule, machine).map(|_| rule.traits.clone())
    }

    /// Applies all of `edit`, or none of it.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), String> {
        match edit {
            Edit::Start { world, fill } => {
                *self = Self::new(&self.plugin, &self.machine, world, fill)?
            }
            Edit::Configure { setup, fill, refill, random_ground } => {
                let ground =
                    Fill { density: if *random_ground { fill.density } else { 0.0 }, ..*fill };
                self.configure(setup, &ground)?;
                if *refill {
                    self.redraw(fill, |state| !fill.spares.contains(state));
                }
                self.redraw_invalid(fill);
            }
            Edit::Randomize { fill, seed } => {
                (self.seed, self.generation) = (*seed, 0);
                self.redraw(fill, |state| !fill.spares.contains(state));
            }
            Edit::Clear { fill } => {
                self.generation = 0;
                self.redraw(&Fill { density: 0.0, ..*fill }, |_| true);
            }
            Edit::Paint(stroke) => {
                for span in brush::spans(stroke, self.current.rect()) {
                    for (_, cells) in self.current.rows_mut(span) {
                        brush::paint(stroke, self.rule.states(), span, cells);
                    }
                }
            }
        }
        self.edited = true;
        self.plugin.beacon.set_generation(self.generation);
        Ok(())
    }

    fn configure(&mut self, setup: &Setup, ground: &Fill) -> Result<(), String> {
        let rule = Instance::new(&self.plugin, &setup.params)?;
        let layout = layout(setup, &rule, &self.machine)?;
        (self.rule, self.setup, self.work) = (rule, setup.clone(), None);
        if layout != self.current.layout {
            self.other = Board::new(layout);
            let old = std::mem::replace(&mut self.current, Board::new(layout));
            if layout.size != old.layout.size {
                self.redraw(ground, |_| true);
            }
            self.current.copy_from(&old);
        }
        Ok(())
    }

    fn redraw(&mut self, fill: &Fill, redraws: impl Fn(u8) -> bool) {
        let filler = Filler::new(fill, self.rule.states(), self.seed, self.generation);
        let all = self.current.rect();
        self.current.rows_mut(all).for_each(|(y, row)| filler.fill_row(y, row, &redraws));
    }

    fn redraw_invalid(&mut self, fill: &Fill) {
        let (states, isa) = (self.rule.states(), self.machine.resources.isa);
        if synchronous::check_states(&self.rule, isa, self.current.lines_mut()).is_err() {
            self.redraw(fill, |state| usize::from(state) >= states);
            self.current.seal();
        }
    }

    /// Advances by at least one generation and at most `_most`, and returns by how many. After an
    /// error, which is the rule's fault, the cells are unusable.
    pub fn advance(&mut self, _most: u64) -> Result<u64, String> {
        let Rect { left: x, top: y, .. } = self.current.rect();
        let moment = Moment { x, y, generation: self.generation, seed: self.seed };
        let Self { rule, machine, current, other, .. } = self;
        match self.setup.update {
            Update::Sync => {
                if self.edited {
                    current.seal();
                }
                synchronous::step(rule, machine, current, other, moment, &mut self.work)?;
                std::mem::swap(current, other);
            }
            Update::Async => {
                other.copy_from(current);
                asynchronous::step(rule, machine.resources.isa, current, moment, &mut self.order)?;
            }
        }
        (self.edited, self.generation) = (false, self.generation + 1);
        self.plugin.beacon.set_generation(self.generation);
        Ok(1)
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn traits(&self) -> &Traits {
        &self.rule.traits
    }

    pub fn engine(&self) -> &'static str {
        "bytes"
    }

    pub fn summary(&self) -> Summary {
        let isa = self.machine.resources.isa;
        Summary {
            generation: self.generation,
            seed: self.seed,
            population: self.current.population(isa).into(),
            changed: (!self.edited).then(|| self.current.differences(&self.other, isa)),
            engine: self.engine().into(),
        }
    }

    pub fn census(&self) -> Census {
        self.current.census()
    }

    pub fn render(&self, view: View) -> Frame {
        self.current.render(view, self.machine.resources.isa)
    }

    pub fn snapshot(&self) -> World {
        let content = Content::Cells(Arc::new(self.current.cells()));
        World { setup: self.setup.clone(), seed: self.seed, generation: self.generation, content }
    }
}

/// Refuses a world that cannot be run, before anything is allocated for it.
fn layout(setup: &Setup, rule: &Instance, machine: &Machine) -> Result<Layout, String> {
    let &Setup { size, edges, update, .. } = setup;
    if edges == Edges::Infinite {
        return Err("there is no engine for infinite edges; give the world a size".into());
    }
    let layout = Layout { size, edges, range: rule.traits.range };
    let order = if update == Update::Async { size.cells() * size_of::<[u16; 2]>() } else { 0 };
    machine.resources.check_memory(format_args!("a {size} world"), 2 * layout.bytes() + order)?;
    Ok(layout)
}
