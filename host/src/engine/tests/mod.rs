//! The engines against a naive simulator. The built-in rules are loaded into the test's own
//! process, so a case costs about as much as its cells do.

mod calls;
mod configure;
mod fields;
mod finite;
mod formulas;
mod infinite;
mod memory;
mod model;
mod random_edits;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::{EngineChoice, Machine, Refusal, Resources, Simulation, StepError, StepGoal};
use crate::catalog::{Scan, Workbench};
use crate::plugin::{Isa, Loaded, Plugin};
use crate::support::naive::Live;
use crate::world::{
    Cells, Content, Edges, Edit, Fill, MemoryLimit, Params, Parsed, Run, Script, Size, Update,
    World, WorldSettings,
};

thread_local! {
    static NEW_SPACES: Cell<usize> = const { Cell::new(0) };
    static COLLECTIONS: Cell<usize> = const { Cell::new(0) };
}

/// Called whenever HashLife collects its garbage.
pub(super) fn count_collection() {
    COLLECTIONS.set(COLLECTIONS.get() + 1);
}

/// Called whenever cells are put into a new board or a new plane.
pub(super) fn count_new_space() {
    NEW_SPACES.set(NEW_SPACES.get() + 1);
}

/// A built-in rule with a beacon of its own.
fn load_plugin(id: &str) -> Arc<Plugin> {
    let folder = tempfile::tempdir().unwrap();
    let workbench = Workbench::locate(Some(folder.path())).unwrap();
    let scan = Scan::of(&workbench, None);
    let source = scan.sources.iter().find(|source| source.id.as_deref() == Some(id)).unwrap();
    let path = folder.path().join(format!("{id}.{}", std::env::consts::DLL_EXTENSION));
    let built = source.build(&workbench).unwrap();
    std::fs::write(&path, built.library).unwrap();
    load_from(&path, built.script.as_ref()).unwrap()
}

fn load_from(library: &Path, script: Option<&Script>) -> Result<Arc<Plugin>, String> {
    match crate::plugin::load(library, script, Box::leak(Box::default()))? {
        Loaded::Rule(plugin) => Ok(plugin.into()),
        Loaded::Language(_) => panic!("this is a language"),
    }
}

/// A built-in rule, loaded once for all tests.
fn plugin(id: &str) -> Arc<Plugin> {
    static LOADED: Mutex<BTreeMap<String, Arc<Plugin>>> = Mutex::new(BTreeMap::new());
    LOADED.lock().unwrap().entry(id.into()).or_insert_with(|| load_plugin(id)).clone()
}

/// Reads a rule string such as `B3/S23`, or an id and its parameters such as `rps colors=4`.
fn find_rule(text: &str) -> (Arc<Plugin>, Params) {
    if text.starts_with(char::is_lowercase) {
        let mut words = text.split(' ');
        let plugin = plugin(words.next().unwrap());
        let mut params = plugin.description.defaults();
        for word in words {
            let (key, value) = word.split_once('=').unwrap();
            plugin.description.set(&mut params, key, value).unwrap();
        }
        return (plugin, params);
    }
    for plugin in ["life", "rps", "larger-than-life", "isotropic"].map(plugin) {
        if let Parsed::Mine(params) = plugin.parse(text) {
            return (plugin, params);
        }
    }
    panic!("no rule reads {text}");
}

/// All that it takes to start a simulation.
#[derive(Clone)]
struct Setup {
    plugin: Arc<Plugin>,
    world: World,
    fill: Fill,
    resources: Resources,
}

impl Setup {
    /// A random world with seed 9, on `auto` and one thread.
    fn new(rule: &str, width: i64, height: i64, edges: Edges) -> Self {
        let (plugin, params) = find_rule(rule);
        let size = Size::new(width, height).unwrap();
        let settings = WorldSettings { params, size, edges, update: Update::Sync };
        Self {
            plugin,
            world: World { settings, seed: 9, generation: 0, content: Content::Random },
            fill: Fill::default(),
            resources: Resources {
                engine: EngineChoice::Auto,
                threads: 1,
                isa: Isa::best(),
                memory: MemoryLimit { mib: 4096 },
            },
        }
    }

    fn plane(rule: &str, cells: &Live) -> Self {
        Self::new(rule, 1, 1, Edges::Infinite).cells(cells)
    }

    fn cells(mut self, cells: &Live) -> Self {
        self.world.content = Content::Cells(Arc::new(cells_of(cells)));
        self
    }

    fn engine(mut self, engine: EngineChoice) -> Self {
        self.resources.engine = engine;
        self
    }

    fn threads(mut self, threads: usize) -> Self {
        self.resources.threads = threads;
        self
    }

    fn isa(mut self, isa: Isa) -> Self {
        self.resources.isa = isa;
        self
    }

    fn memory(mut self, mib: u64) -> Self {
        self.resources.memory = MemoryLimit { mib };
        self
    }

    fn update(mut self, update: Update) -> Self {
        self.world.settings.update = update;
        self
    }

    fn try_start(&self) -> Result<Simulation, String> {
        let machine = Rc::new(Machine::new(self.resources));
        Simulation::new(&self.plugin, &machine, &self.world, &self.fill)
    }

    fn start(&self) -> Simulation {
        self.try_start().unwrap()
    }

    fn after(&self, generations: u64) -> Simulation {
        let mut simulation = self.start();
        advance(&mut simulation, generations);
        simulation
    }
}

fn try_advance(simulation: &mut Simulation, generations: u64) -> Result<(), StepError> {
    let last = simulation.generation() + generations;
    while simulation.generation() < last {
        let deadline = Instant::now() + Duration::from_millis(4);
        let generations = last - simulation.generation();
        simulation.advance(StepGoal { generations, repeats: false, deadline })?;
    }
    Ok(())
}

fn advance(simulation: &mut Simulation, generations: u64) {
    try_advance(simulation, generations).unwrap();
}

/// The edit that a slider makes: other parameters, and all else as it is.
fn change_of_rule(simulation: &Simulation, rule: &str) -> Edit {
    let settings = WorldSettings { params: find_rule(rule).1, ..simulation.settings().clone() };
    Edit::Configure {
        settings,
        fill: Fill::default(),
        refill: false,
        random_ground: false,
        may_drop: false,
    }
}

fn set_rule(simulation: &mut Simulation, rule: &str) {
    simulation.apply(&change_of_rule(simulation, rule)).unwrap();
}

fn live(simulation: &mut Simulation) -> Live {
    live_of(simulation.cells().runs())
}

fn live_of(runs: impl Iterator<Item = Run>) -> Live {
    runs.flat_map(|run| (run.x..run.rect().right).map(move |x| ((run.y, x), run.state))).collect()
}

fn runs_of(live: &Live) -> Vec<Run> {
    let mut runs = Vec::new();
    for (&(y, x), &state) in live {
        Run::append(&mut runs, x, y, state);
    }
    runs
}

fn cells_of(live: &Live) -> Cells {
    Cells::Runs(runs_of(live).into_iter().collect())
}
