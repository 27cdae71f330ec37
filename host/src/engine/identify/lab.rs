//! The rule under which patterns are tried, and ways to run them.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::figure::Figure;
use crate::engine::{Machine, Simulation, StepError, StepGoal};
use crate::plugin::{Instance, Plugin};
use crate::world::{Content, Edges, Fill, Update, World, WorldSettings};

pub struct Lab {
    plugin: Arc<Plugin>,
    pub machine: Rc<Machine>,
    /// As it runs on the plane.
    pub rule: Instance,
    on_plane: WorldSettings,
}

impl Lab {
    pub fn new(plugin: &Arc<Plugin>, machine: &Rc<Machine>, world: &World) -> Result<Self, String> {
        let settings = &world.settings;
        let mut rule = Instance::new(plugin, &settings.params)?;
        if settings.edges.is_endless() {
            rule.hide_background();
        }
        let traits = &rule.traits;
        let obstacle = if !traits.fields.is_empty() {
            Some("it has fields")
        } else if traits.background.is_some() && !(traits.pure && traits.quiescent) {
            Some("it gives birth in empty space")
        } else if !traits.pure {
            Some("its cells depend on chance, place or time")
        } else if settings.update != Update::Sync {
            Some("its cells are updated in random order, and not all at once (`sync`)")
        } else if !traits.quiescent || !traits.needs.allows(Edges::Infinite) {
            Some("it cannot run on the infinite plane")
        } else {
            None
        };
        if let Some(obstacle) = obstacle {
            return Err(format!("objects cannot be identified under this rule, since {obstacle}"));
        }
        let on_plane = WorldSettings { edges: Edges::Infinite, ..settings.clone() };
        Ok(Self { plugin: plugin.clone(), machine: machine.clone(), rule, on_plane })
    }

    pub fn start(&self, world: &World) -> Result<Simulation, String> {
        Simulation::new(&self.plugin, &self.machine, world, &Fill::default())
    }

    /// A world with nothing but `figure`, on the plane.
    pub fn alone(&self, figure: &Figure) -> World {
        let content = Content::Cells(Arc::new(figure.to_cells()));
        World { settings: self.on_plane.clone(), seed: 0, generation: 0, content }
    }

    pub fn start_alone(&self, figure: &Figure) -> Result<Simulation, String> {
        self.start(&self.alone(figure))
    }

    /// The next generation of `figure`, alone on the plane. `None` if it is too wide.
    pub fn next(&self, figure: &Figure) -> Result<Option<Figure>, String> {
        figure.next(&self.rule, self.machine.resources.isa)
    }

    pub fn advance(&self, world: &mut Simulation, mut generations: u64) -> Result<(), String> {
        while generations > 0 {
            let deadline = Instant::now() + Duration::from_millis(100);
            match world.advance(StepGoal { generations, repeats: false, deadline }) {
                Ok(done) => generations -= done,
                Err(StepError::Fault(cause) | StepError::Limit(cause)) => return Err(cause),
            }
        }
        Ok(())
    }
}
