//! The live session, with real workers, real files and real compilers.

mod autosave;
mod editing;
mod events;
mod fields;
mod files;
mod formulas;
mod measures;
mod model;
mod ordering;
mod rules;
mod saving;
mod timeline;
mod todays_patterns;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::{
    Clock, Command, Context, Direction, EditCommand, Effect, ExperimentState, Gesture, LaunchArgs,
    OpenRequest, PlaybackCommand, SaveCommand, SaveOptions, Session, SettingsChange, Viewport,
};
use crate::catalog::{Viewpoint, Workbench};
use crate::engine::{EngineChoice, Resources};
use crate::plugin::Isa;
use crate::support::naive::Grid;
use crate::support::{self, wait_until};
use crate::worker::Options;
use crate::world::{Edges, MemoryLimit, Rect, Size, Value, View};

const UNDO: Command = Command::History(Direction::Undo);
const REDO: Command = Command::History(Direction::Redo);
const GLIDER: &str = "bo$2bo$3o!";

/// A workbench folder that holds these files.
fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        support::write(&folder.path().join(name), contents);
    }
    folder
}

/// A session on `rule` in a fresh workbench that holds these files.
pub fn session_with(rule: &str, files: &[(&str, &[u8])]) -> (Session, tempfile::TempDir) {
    let folder = folder_with(files);
    let session =
        Session::new(context_in(folder.path()), LaunchArgs::of_rule(rule), Clock::system());
    (session.unwrap(), folder)
}

fn context_in(folder: &Path) -> Context {
    let memory = MemoryLimit { mib: 500 };
    let options = Options {
        library_folder: None,
        resources: Resources { engine: EngineChoice::Auto, threads: 2, isa: Isa::best(), memory },
        in_process: false,
        hang_timeout: Duration::from_secs(2),
        output: Arc::new(|_| {}),
    };
    Context { workbench: Workbench::locate(Some(folder)).unwrap(), options, console: None }
}

/// A paused session, whose clock stands still unless a test moves it.
struct Lab {
    session: Session,
    folder: Arc<tempfile::TempDir>,
    now: Arc<Mutex<Instant>>,
    effects: Vec<Effect>,
    view: View,
    looks: i64,
}

impl Lab {
    fn new(rule: &str, files: &[(&str, &[u8])]) -> Self {
        let folder = Arc::new(folder_with(files));
        Self::start(context_in(folder.path()), folder, rule)
    }

    /// Life, with a glider in a world of these settings.
    fn with_glider(world: &str) -> Self {
        let preset = format!("[world]\n{world}\n[start]\ncells = '''#CXRLE Pos=0,0\n{GLIDER}'''");
        Self::new("life", &[("presets/life/soup.toml", preset.as_bytes())])
    }

    /// A session in the same workbench.
    fn another_window(&self, rule: &str) -> Self {
        Self::start(context_in(self.folder.path()), self.folder.clone(), rule)
    }

    fn start(context: Context, folder: Arc<tempfile::TempDir>, rule: &str) -> Self {
        let now = Arc::new(Mutex::new(Instant::now()));
        let clock = Clock::new({
            let now = now.clone();
            move || *now.lock().unwrap()
        });
        let session = Session::new(context, LaunchArgs::of_rule(rule), clock).unwrap();
        let view = View::covering(Rect::new(0, 0, 1, 1), 0);
        let mut lab = Self { session, folder, now, effects: Vec::new(), view, looks: 0 };
        lab.rewind();
        lab
    }

    /// A rule that has just opened runs, so this takes it back to its start, paused.
    fn rewind(&mut self) {
        self.settle();
        if self.session.state().experiment.is_some() {
            self.send(PlaybackCommand::Seek(0));
            if self.state().span.start() != self.state().span.end() {
                self.send(EditCommand::Restart);
            }
            self.settle();
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        support::write(&self.path(name), contents);
    }

    fn pass_seconds(&self, seconds: u64) {
        *self.now.lock().unwrap() += Duration::from_secs(seconds);
    }

    fn send(&mut self, command: impl Into<Command>) {
        self.session.send(command);
    }

    /// Does what the window does for each frame.
    fn poll(&mut self) {
        self.session.poll();
        self.effects.extend(self.session.take_effects());
        let rule = self.session.state().current_rule.clone();
        let viewpoint = Viewpoint::default();
        self.session.look(Viewport {
            rule,
            view: self.view,
            peek: None,
            selection: None,
            viewpoint,
        });
    }

    #[track_caller]
    fn until(&mut self, what: &str, mut condition: impl FnMut(&mut Self) -> bool) {
        wait_until(what, || {
            self.poll();
            condition(self)
        });
    }

    #[track_caller]
    fn settle(&mut self) {
        self.until("all commands are done", |lab| {
            lab.session.is_idle() && !lab.session.state().is_opening
        });
    }

    /// The shown rule's state, once everything that was asked for so far has been done.
    #[track_caller]
    fn state(&mut self) -> ExperimentState {
        self.settle();
        Arc::unwrap_or_clone(self.session.experiment().expect("a world is shown"))
    }

    fn shown_rule(&mut self) -> String {
        self.settle();
        self.session.state().current_rule.clone()
    }

    fn param(&mut self, key: &str) -> Option<Value> {
        self.state().settings.params.get(key).cloned()
    }

    /// Everything that the window would be complaining of.
    fn complaints(&mut self) -> String {
        self.settle();
        let state = self.session.state();
        let notices = state.notices.iter().map(|notice| &notice.problem);
        let problems = state.problems.iter().chain(notices).map(|problem| format!("{problem}\n"));
        let refused = state.experiment.as_ref().and_then(|shown| shown.refused_rule_string.clone());
        problems.chain(refused.map(|refused| refused.cause)).collect()
    }

    /// The generation and the cells, once everything that was asked for so far has been done.
    #[track_caller]
    fn world(&mut self) -> (u64, Grid) {
        let settings = self.state().settings;
        // A view that differs from the recent ones can only be answered by a new frame.
        self.looks += 1;
        let mut area = settings.size.rect();
        area.bottom += self.looks % 50;
        self.view = View::covering(area, 0);
        self.until("a frame arrives", |lab| lab.state().frame.view == lab.view);
        let state = self.state();
        let grid = Grid {
            width: settings.size.width() as i64,
            height: settings.size.height() as i64,
            wraps: settings.edges == Edges::Wrap,
            cells: state.frame.states[..settings.size.cells()].to_vec(),
        };
        (state.status.world.generation, grid)
    }

    /// The world one step later.
    fn step(&mut self) -> (u64, Grid) {
        self.send(PlaybackCommand::Step);
        self.world()
    }

    #[cfg(unix)]
    fn kill_worker(&mut self) {
        let process = self.state().worker_process.unwrap().to_string();
        let status = std::process::Command::new("kill").args(["-KILL", &process]).status();
        assert!(status.unwrap().success());
    }

    fn paint(&mut self, brush: usize, from: (i64, i64), to: (i64, i64)) {
        let state = self.session.state();
        let brush = &state.experiment.as_ref().unwrap().brushes()[brush];
        self.send(EditCommand::Paint(brush.stroke(from, to, 1), Gesture::begin()));
    }

    fn set_param(&mut self, key: &str, value: Value) {
        self.send(EditCommand::SetParam { key: key.into(), value, gesture: Gesture::begin() });
    }

    fn resize(&mut self, width: i64, height: i64, edges: Edges) {
        self.send(EditCommand::ChangeSettings(SettingsChange {
            size: Some(Size::new(width, height).unwrap()),
            edges: Some(edges),
            ..SettingsChange::default()
        }));
    }

    fn choose(&mut self, preset: &str) {
        let rule = self.session.state().current_rule.clone();
        self.send(EditCommand::ChoosePreset(format!("presets/{rule}/{preset}.toml")));
    }

    fn open(&mut self, name: &str) {
        self.send(Command::Open(OpenRequest::File(self.path(name))));
    }

    fn save_as(&mut self, name: &str) {
        let options = SaveOptions {
            area: Rect::new(-5, -5, 10, 10),
            scale: 2,
            every: 3,
            frames: None,
            follows: false,
        };
        self.send(SaveCommand::File(self.path(name), options));
    }

    #[track_caller]
    fn wait_for_save(&mut self) {
        let is_saved =
            |effect: &Effect| matches!(effect, Effect::Remark(text) if text.starts_with("Saved"));
        self.until("it is saved", |lab| lab.effects.iter().any(is_saved));
        self.effects.clear();
    }

    /// The worlds that the next window would offer, by rule.
    fn autosaved_worlds(self) -> Vec<(String, (u64, Grid))> {
        let Self { session, folder, .. } = self;
        drop(session);
        let mut next = Self::start(context_in(folder.path()), folder, "wireworld");
        let mut offers = next.session.state().autosave_offers.clone();
        offers.sort_by(|a, b| a.rule.cmp(&b.rule));
        let restore = |offer: crate::session::save::AutosaveOffer| {
            next.send(Command::Open(OpenRequest::Autosave(offer.path)));
            (offer.rule, next.world())
        };
        offers.into_iter().map(restore).collect()
    }
}
