//! Random commands, sent with no pause between them, against a model that keeps every generation.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Lab, REDO, UNDO};
use crate::catalog::{Brush, Scan, Workbench};
use crate::session::{Command, EditCommand, Gesture, OpenRequest, PlaybackCommand};
use crate::support::faults::faulty;
use crate::support::library_name;
use crate::support::naive::{self, Grid, Live, read_rle};
use crate::world::{Clip, Rect, Run, Value};

const CASES: u64 = 40;
const ACTIONS: usize = 80;
const WIDTH: i64 = 14;
const HEIGHT: i64 = 10;
const RULES: [&str; 2] = ["faulty", "life"];

/// The world at the end of one generation.
#[derive(Clone)]
struct Moment {
    grid: Grid,
    birth: Vec<u8>,
}

/// One rule's world, as the manual describes it.
#[derive(Clone)]
struct ModelWorld {
    /// By generation.
    timeline: Vec<Moment>,
    position: usize,
    pattern: Grid,
    /// The cells that Restart would bring back, if anything is drawn before the run.
    canvas: Grid,
    is_drawn: bool,
    /// The generation at which drawing counts as before the run; after Clear, the next one's.
    drawing_generation: Option<usize>,
}

impl ModelWorld {
    fn new(pattern: &Grid) -> Self {
        Self {
            timeline: vec![Moment { grid: pattern.clone(), birth: vec![3] }],
            position: 0,
            pattern: pattern.clone(),
            canvas: pattern.clone(),
            is_drawn: false,
            drawing_generation: Some(0),
        }
    }

    fn end(&self) -> usize {
        self.timeline.len() - 1
    }

    fn at_end(&self) -> Self {
        Self { position: self.end(), ..self.clone() }
    }

    fn shown(&self) -> (u64, Grid) {
        (self.position as u64, self.timeline[self.position].grid.clone())
    }

    fn go_to(&mut self, generation: usize) {
        while self.end() < generation {
            let mut next = self.timeline[self.end()].clone();
            let birth = next.birth.clone();
            next.grid.step(&|at, _| naive::life(&birth, &[2, 3], 2, "moore", at));
            self.timeline.push(next);
        }
        self.position = generation;
    }

    fn begin_run(&mut self, grid: Grid) {
        let birth = self.timeline[self.position].birth.clone();
        self.timeline = vec![Moment { grid, birth }];
        self.position = 0;
    }

    fn set_cells(&mut self, area: Rect, state: u8) {
        let position = self.position;
        set_cells(&mut self.timeline[position].grid, area, state);
        if *self.drawing_generation.get_or_insert(position) == position {
            set_cells(&mut self.canvas, area, state);
            self.is_drawn = true;
        }
    }
}

fn set_cells(grid: &mut Grid, area: Rect, state: u8) {
    for y in area.top..area.bottom {
        for x in area.left..area.right {
            grid.cells[((y + HEIGHT / 2) * WIDTH + x + WIDTH / 2) as usize] = state;
        }
    }
}

struct UndoStep {
    rule: &'static str,
    world: ModelWorld,
    shown_before: &'static str,
}

struct Model {
    worlds: BTreeMap<&'static str, ModelWorld>,
    shown: &'static str,
    undo: Vec<UndoStep>,
    redo: Vec<UndoStep>,
    /// What each file that was saved must hold.
    files: Vec<(String, Live)>,
}

impl Model {
    fn world(&mut self) -> &mut ModelWorld {
        self.worlds.get_mut(self.shown).unwrap()
    }

    fn note_undo_step(&mut self, rule: &'static str, world: ModelWorld) {
        self.undo.push(UndoStep { rule, world, shown_before: self.shown });
        self.redo.clear();
    }

    /// An edit in the past first gives up the future, which is an undo step of its own.
    fn begin_edit(&mut self) -> &mut ModelWorld {
        let mut world = self.world().clone();
        if world.position < world.end() {
            self.note_undo_step(self.shown, world.at_end());
            world.timeline.truncate(world.position + 1);
        }
        self.note_undo_step(self.shown, world.clone());
        *self.world() = world;
        self.world()
    }

    /// Puts the step's world in place, and returns the step that leads back.
    fn swap(&mut self, step: UndoStep) -> UndoStep {
        let replaced = self.worlds.insert(step.rule, step.world).unwrap();
        UndoStep { world: replaced.at_end(), ..step }
    }
}

struct Case {
    lab: Lab,
    model: Model,
    random: Xoshiro256PlusPlus,
    libraries: Arc<[(String, Vec<u8>)]>,
    /// When time passes, autosaves come, but a step of several generations or an opening could
    /// give way to the next command. So a case has either the one or the others.
    time_passes: bool,
    stride: usize,
    kills: usize,
}

impl Case {
    fn new(seed: u64, libraries: Arc<[(String, Vec<u8>)]>) -> Self {
        let pattern = naive::soup(WIDTH, HEIGHT, true, 2, seed);
        // At one step a second, a rule that has just opened is paused before its first step.
        let preset = format!(
            "speed = 1\nworld.size = [{WIDTH}, {HEIGHT}]\nstart.cells = '''{}'''",
            pattern.rle()
        );
        let names = RULES.map(|rule| format!("presets/{rule}/start.toml"));
        let controls = RULES.map(|rule| format!("presets/{rule}/controls.toml"));
        let mut files: Vec<(&str, &[u8])> = Vec::new();
        files.extend(libraries.iter().map(|(name, library)| (&**name, &**library)));
        files.extend(names.iter().map(|name| (&**name, preset.as_bytes())));
        files.extend(controls.iter().map(|name| (&**name, &b"default_preset = 'start'"[..])));
        let mut lab = Lab::new("faulty", &files);
        lab.send(Command::SelectRule("life".into()));
        lab.rewind();
        let model = Model {
            worlds: RULES.map(|rule| (rule, ModelWorld::new(&pattern))).into(),
            shown: "life",
            undo: Vec::new(),
            redo: Vec::new(),
            files: Vec::new(),
        };
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let time_passes = seed.is_multiple_of(2);
        Self { lab, model, random, libraries, time_passes, stride: 1, kills: 0 }
    }

    fn act(&mut self) {
        match self.random.random_range(0..40) {
            0..5 => self.stroke(),
            5 => self.paste(),
            6 => self.delete(),
            7..10 => self.drag_slider(),
            10..18 => self.step(),
            18..21 => self.step_back(),
            21..24 => self.seek(),
            24..28 => self.undo(),
            28..30 => self.redo(),
            30 => self.clear(),
            31 => self.restart(),
            32 => self.switch_rule(),
            33 => self.save(),
            34 => self.reload(),
            35 => self.kill_worker(),
            _ if self.time_passes => self.lab.pass_seconds(6),
            36 => self.open(),
            37 => self.go_to(),
            _ => self.change_stride(),
        }
    }

    /// A piece of one row.
    fn row(&mut self) -> Rect {
        let left = self.random.random_range(-WIDTH / 2..WIDTH / 2 - 4);
        let top = self.random.random_range(-HEIGHT / 2..HEIGHT / 2);
        Rect::new(left, top, self.random.random_range(1..=5), 1)
    }

    fn stroke(&mut self) {
        let state = u8::from(self.random.random_bool(0.7));
        let brush = Brush::plain("", [state].into_iter().collect());
        let gesture = Gesture::begin();
        self.model.begin_edit();
        for _ in 0..self.random.random_range(1..=3) {
            let row = self.row();
            let stroke = brush.stroke((row.left, row.top), (row.right - 1, row.top), 1);
            self.lab.send(EditCommand::Paint(stroke, gesture));
            self.model.world().set_cells(row, state);
        }
    }

    fn paste(&mut self) {
        let frame = self.row();
        let run = Run { x: frame.left, y: frame.top, length: frame.width(), state: 1 };
        self.lab.send(EditCommand::Paste(Arc::new(Clip {
            runs: vec![run],
            frame,
            fields: Vec::new(),
        })));
        self.model.begin_edit().set_cells(frame, 1);
    }

    fn delete(&mut self) {
        let area = self.row().union(self.row());
        self.lab.send(EditCommand::Delete(area));
        self.model.begin_edit().set_cells(area, 0);
    }

    fn drag_slider(&mut self) {
        if self.model.shown != "life" {
            return;
        }
        let world = self.model.begin_edit();
        let moment = &mut world.timeline[world.position];
        let before = moment.birth.clone();
        let gesture = Gesture::begin();
        // Ticks may merge, so a drag that came back to its start may or may not be an undo step.
        for _ in 0..self.random.random_range(1..=4) {
            moment.birth = vec![3, self.random.random_range(4..=7)];
            if moment.birth == before {
                moment.birth = vec![3];
            }
            let value = Value::Set(moment.birth.iter().map(|count| 1 << count).sum());
            self.lab.send(EditCommand::SetParam { key: "birth".into(), value, gesture });
        }
    }

    fn step(&mut self) {
        self.send_stride();
        self.lab.send(PlaybackCommand::Step);
        let world = self.model.world();
        let limit = if world.position < world.end() { world.end() } else { usize::MAX };
        world.go_to((world.position + self.stride).min(limit));
    }

    fn step_back(&mut self) {
        self.send_stride();
        self.lab.send(PlaybackCommand::StepBack);
        let world = self.model.world();
        world.position = world.position.saturating_sub(self.stride);
    }

    /// Each rule and each opened file has a step size of its own.
    fn send_stride(&mut self) {
        self.lab.send(PlaybackCommand::SetStepLog(self.stride.ilog2() as u8));
    }

    fn change_stride(&mut self) {
        self.stride = 1 << self.random.random_range(0..4);
    }

    fn seek(&mut self) {
        let world = self.model.world();
        let generation = self.random.random_range(0..=world.end() + 2);
        self.lab.send(PlaybackCommand::Seek(generation as u64));
        world.position = generation.min(world.end());
    }

    fn go_to(&mut self) {
        let world = self.model.world();
        let generation = self.random.random_range(0..=world.end() + 20);
        self.lab.send(PlaybackCommand::GoTo(generation as u64));
        world.go_to(generation);
    }

    fn undo(&mut self) {
        self.lab.send(UNDO);
        if let Some(step) = self.model.undo.pop() {
            self.model.shown = step.shown_before;
            let way_back = self.model.swap(step);
            self.model.redo.push(way_back);
        }
    }

    fn redo(&mut self) {
        self.lab.send(REDO);
        if let Some(step) = self.model.redo.pop() {
            self.model.shown = step.rule;
            let way_back = self.model.swap(step);
            self.model.undo.push(way_back);
        }
    }

    fn clear(&mut self) {
        self.lab.send(EditCommand::Clear);
        let world = self.model.begin_edit();
        world.canvas.cells.fill(0);
        world.is_drawn = false;
        world.drawing_generation = None;
        world.begin_run(world.canvas.clone());
    }

    fn restart(&mut self) {
        self.lab.send(EditCommand::Restart);
        let world = self.model.begin_edit();
        if !world.is_drawn {
            world.canvas = world.pattern.clone();
        }
        world.drawing_generation = Some(0);
        world.begin_run(world.canvas.clone());
    }

    fn switch_rule(&mut self) {
        self.model.shown = RULES[self.random.random_range(0..RULES.len())];
        self.lab.send(Command::SelectRule(self.model.shown.into()));
    }

    fn open(&mut self) {
        let pattern = naive::soup(WIDTH, HEIGHT, true, 2, self.random.random());
        let header_end = format!(", rule = B3/S23:T{WIDTH},{HEIGHT}\n");
        let text = pattern.rle().replacen('\n', &header_end, 1);
        self.lab.send(Command::Open(OpenRequest::Text(text)));
        let replaced = self.model.worlds.insert("life", ModelWorld::new(&pattern)).unwrap();
        self.model.note_undo_step("life", replaced.at_end());
        self.model.shown = "life";
    }

    fn save(&mut self) {
        let name = format!("saved-{}.rle", self.model.files.len());
        self.lab.save_as(&name);
        let cells = self.model.world().shown().1.live();
        self.model.files.push((name, cells));
    }

    /// The new version behaves as the old one, since it comes in at a moment of its own.
    fn reload(&mut self) {
        let libraries = self.libraries.clone();
        let (name, library) = &libraries[self.random.random_range(0..libraries.len())];
        self.lab.write("draft", library);
        std::fs::rename(self.lab.path("draft"), self.lab.path(name)).unwrap();
        if self.random.random_bool(0.5) {
            // The watcher takes a moment, and the commands after this should meet the reload.
            let rule = name.trim_start_matches("rules/").split('.').next().unwrap();
            self.wait_for_reload_to_begin(rule);
        }
    }

    fn wait_for_reload_to_begin(&mut self, rule: &str) {
        let state = self.lab.state();
        if state.rule.id() == rule {
            let source = |lab: &Lab| lab.session.state().current_source.clone().unwrap();
            let path = self.lab.path(&library_name(rule));
            let fingerprint = crate::catalog::Source::library(&path, String::new()).fingerprint;
            self.lab.until("the change is seen", |lab| source(lab).fingerprint == fingerprint);
        }
    }

    /// Whichever worker the window last heard of, at whatever it is doing.
    fn kill_worker(&mut self) {
        // A third kill in a row would be taken for the request's own fault.
        if self.kills == 2 || !cfg!(unix) {
            return;
        }
        self.kills += 1;
        self.lab.poll();
        let state = self.lab.session.state();
        if let Some(process) = state.experiment.as_ref().and_then(|shown| shown.worker_process) {
            let kill = format!("kill -KILL {process} 2>/dev/null");
            std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        }
    }

    fn quit_and_compare(mut self, seed: u64) {
        // Quitting would cut a slow seek short, which this keeps apart from the last action.
        self.send_stride();
        assert_eq!(self.lab.session.save_all(), [], "seed {seed}");
        assert_eq!(self.lab.shown_rule(), self.model.shown, "seed {seed}");
        assert_eq!(self.lab.world(), self.model.world().shown(), "seed {seed}");
        assert_eq!(self.lab.state().span, 0..=self.model.world().end() as u64, "seed {seed}");
        let state = self.lab.session.state();
        assert_eq!(state.can_redo, !self.model.redo.is_empty(), "seed {seed}");
        for complaint in self.lab.complaints().lines() {
            let is_about_a_kill = complaint.contains("was killed") || complaint.contains("is back");
            assert!(self.kills > 0 && is_about_a_kill, "seed {seed}: {complaint}");
        }
        for (name, cells) in &self.model.files {
            let text = std::fs::read_to_string(self.lab.path(name)).unwrap();
            assert_eq!(read_rle(&text), *cells, "seed {seed}: {name}");
        }
        // A world that is still as its file starts it need not be autosaved.
        let mut autosaved = self.lab.autosaved_worlds();
        for (rule, world) in &self.model.worlds {
            let present = world.at_end().shown();
            let saved = autosaved.extract_if(.., |(key, _)| key == rule).next();
            let saved = saved.map_or((0, world.pattern.clone()), |(_, world)| world);
            assert_eq!(saved, present, "seed {seed}: {rule}");
        }
        assert_eq!(autosaved, [], "seed {seed}");
    }
}

/// Life as a ready library, which a test can write again to reload it.
fn life_library() -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let workbench = Workbench::locate(Some(folder.path())).unwrap();
    let scan = Scan::of(&workbench, None);
    let source = scan.sources.iter().find(|source| source.id.as_deref() == Some("life"));
    source.unwrap().build(&workbench).unwrap().library.into_owned()
}

#[test]
fn random_commands_end_as_the_model_does() {
    let libraries: Arc<[_]> =
        [(library_name("faulty"), faulty(&[])), (library_name("life"), life_library())].into();
    let cases = std::env::var("RULELAB_MODEL_CASES").map_or(CASES, |count| count.parse().unwrap());
    for seed in 0..cases {
        let mut case = Case::new(seed, libraries.clone());
        for _ in 0..ACTIONS {
            case.act();
        }
        case.quit_and_compare(seed);
    }
}
