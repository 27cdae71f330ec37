//! All that the window knows, and what it does with a request to open something.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::canvas::selection::Floating;
use super::canvas::{Canvas, Scene};
use super::dialogs::Dialogs;
use super::editor::Editor;
use super::gallery::Gallery;
use super::lesson::OpenLesson;
use super::output::OutputPane;
use super::presentation::Presentation;
use super::remembered::Remembered;
use crate::catalog::{File, Lesson, Openable, Preferences};
use crate::session::{
    Card, Command, EditCommand, Effect, ExperimentState, NoticeKind, OpenRequest, PlaybackCommand,
    Session,
};
use crate::world::Problem;

/// How the command line wants the window to begin.
#[derive(Default)]
pub struct WindowOptions {
    pub presentation: Option<Presentation>,
    pub lesson: Option<OpenLesson>,
}

/// Which tab the sidebar shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Controls,
    Tools,
    World,
    Colors,
}

pub struct App {
    pub session: Session,
    /// Each rule's canvas, by the rule's key.
    pub canvases: HashMap<String, Canvas>,
    pub dialogs: Dialogs,
    pub editor: Editor,
    pub gallery: Gallery,
    pub output: OutputPane,
    pub tab: Tab,
    pub lesson: Option<OpenLesson>,
    pub presentation: Option<Presentation>,
    pub preferences: Preferences,
    remembered: Remembered,
    /// Whether the user has asked for the full screen, which a presentation has anyway.
    pub wants_full_screen: bool,
    /// What to draw beneath the panels.
    pub scene: Option<Scene>,
    /// A piece of good news, and the time at which it came.
    pub remark: Option<(String, f64)>,
    /// Asks the window for the clipboard's text, as a paste event.
    pub wants_paste: bool,
    /// The time of this frame, in egui's seconds.
    now: f64,
}

impl App {
    pub fn new(mut session: Session, options: WindowOptions) -> Self {
        let (remembered, preferences) = Remembered::read(&mut session);
        let mut app = Self {
            session,
            canvases: HashMap::new(),
            dialogs: Dialogs::default(),
            editor: Editor::default(),
            gallery: Gallery::default(),
            output: OutputPane::default(),
            tab: Tab::default(),
            lesson: options.lesson,
            presentation: options.presentation,
            preferences,
            remembered,
            wants_full_screen: false,
            scene: None,
            remark: None,
            wants_paste: false,
            now: 0.0,
        };
        if app.is_locked() {
            app.session.send(Command::StopAutosaving);
        }
        let experiment = app.session.experiment();
        if let Some(path) = experiment.as_ref().and_then(|shown| shown.opened_file())
            && path.is_file()
        {
            app.preferences.note_recent(path);
        }
        app.turn_to_page(0);
        app
    }

    /// Whether this is a kiosk, in which visitors reach no file and cannot quit.
    pub fn is_locked(&self) -> bool {
        self.presentation.as_ref().is_some_and(|presentation| presentation.kiosk.is_some())
    }

    pub fn is_full_screen(&self) -> bool {
        self.wants_full_screen || self.presentation.is_some()
    }

    pub fn shows_panel(&mut self) -> &mut bool {
        match &mut self.presentation {
            Some(presentation) => &mut presentation.shows_panel,
            None => &mut self.preferences.shows_panel,
        }
    }

    pub fn shows_plots(&mut self) -> &mut bool {
        match &mut self.presentation {
            Some(presentation) => &mut presentation.shows_plots,
            None => &mut self.preferences.shows_plots,
        }
    }

    pub fn shows_editor(&self) -> bool {
        self.editor.is_open() && self.presentation.is_none() && !self.gallery.is_open
    }

    /// Puts away whatever hides the editor.
    pub fn reveal_editor(&mut self) {
        self.presentation = None;
        self.gallery.is_open = false;
    }

    pub fn is_dragging(&self) -> bool {
        self.canvases.values().any(Canvas::is_dragging)
    }

    /// The current rule's state and canvas once it has opened, and the session for commands.
    pub fn current(&mut self) -> Option<(Arc<ExperimentState>, &mut Canvas, &mut Session)> {
        let experiment = self.session.experiment()?;
        let canvas = self.canvases.entry(experiment.rule.key()).or_default();
        Some((experiment, canvas, &mut self.session))
    }

    /// For the window's title bar: the file that the world came from, and its rule.
    pub fn title(&self) -> String {
        let state = self.session.state();
        let mut parts = Vec::new();
        if let Some(experiment) = &state.experiment {
            let of_preset = experiment.preset().map(|preset| Path::new(&preset.file.name));
            let file = experiment.opened_file().map(PathBuf::as_path).or(of_preset);
            parts.extend(file.and_then(Path::file_name).map(|name| name.to_string_lossy()));
        }
        parts.extend([state.current_title().into(), "rulelab".into()]);
        parts.join(" – ").replace(char::is_control, " ")
    }

    /// Takes in what the session has done since the last frame.
    pub fn catch_up(&mut self, context: &egui::Context) {
        self.now = context.input(|input| input.time);
        self.session.poll();
        for effect in self.session.take_effects() {
            self.apply(effect, context);
        }
        if !self.is_locked() {
            self.remembered.follow(&self.preferences, self.now, &mut self.session);
        }
        let has_input = context.input(|input| !input.events.is_empty() || input.pointer.any_down());
        let is_halted = self.is_halted();
        if let Some(kiosk) = self.presentation.as_mut().and_then(|shown| shown.kiosk.as_mut())
            && kiosk.is_time_to_start_over(self.now, has_input, is_halted)
        {
            self.start_over(context);
        }
    }

    /// Whether the world has frozen, or a fault or a limit has stopped it.
    fn is_halted(&self) -> bool {
        let state = self.session.state();
        let Some(experiment) = &state.experiment else { return true };
        let has_failed = state
            .notices
            .iter()
            .any(|notice| matches!(notice.kind, NoticeKind::Fault | NoticeKind::Refusal));
        experiment.is_frozen() || (has_failed && !experiment.is_running)
    }

    fn start_over(&mut self, context: &egui::Context) {
        self.session.send(Command::StartOver);
        self.canvases.clear();
        self.turn_to_page(0);
        egui::Popup::close_all(context);
        context.memory_mut(|memory| {
            memory.stop_text_input();
            // A number that is left half typed would otherwise be entered into the new world.
            memory.data.clear();
        });
    }

    /// For the window's end, when there are no more frames to wait for.
    pub fn save_preferences(&mut self) {
        if !self.is_locked() {
            self.remembered.write(&self.preferences, &mut self.session);
        }
    }

    pub fn say(&mut self, text: &str) {
        match &mut self.remark {
            // One action may have several things to say.
            Some((shown, since)) if *since == self.now => *shown += &format!("\n{text}"),
            _ => self.remark = Some((text.into(), self.now)),
        }
    }

    /// Opens what the user has chosen or dropped: a world, a lesson, or a folder for the gallery.
    pub fn open_path(&mut self, path: PathBuf) {
        if self.is_locked() {
            return;
        }
        if path.is_dir() {
            self.gallery.show_folder(&path, &mut self.preferences.folders);
            return;
        }
        let file = File::at(&path, self.session.workbench().name_of(&path));
        if Lesson::is_in(&file) {
            self.preferences.note_recent(&path);
            self.start_lesson(file);
        } else {
            self.open(Openable::File(path));
        }
    }

    pub fn open_card(&mut self, card: &Card) {
        match (&card.lesson, &card.subject) {
            (Some(file), _) => self.start_lesson(file.clone()),
            (None, Openable::File(path)) => self.open_path(path.clone()),
            (None, subject) => {
                self.open(subject.clone());
                if let Openable::Preset { .. } = subject {
                    self.session.send(PlaybackCommand::SetRunning(true));
                }
            }
        }
    }

    /// Opens a world of the user's own choice, which ends a lesson.
    pub fn open(&mut self, subject: Openable) {
        self.lesson = None;
        self.show_world_of(subject);
    }

    fn show_world_of(&mut self, subject: Openable) {
        self.gallery.is_open = false;
        match subject {
            Openable::Rule(id) => self.session.send(Command::SelectRule(id)),
            Openable::Preset { rule, name } => {
                self.session.send(Command::SelectRule(rule));
                self.session.send(EditCommand::ChoosePreset(name));
            }
            Openable::File(path) => self.session.send(Command::Open(OpenRequest::File(path))),
        }
    }

    pub fn start_lesson(&mut self, file: File) {
        self.gallery.is_open = false;
        match OpenLesson::read(file, &self.session.state().scan) {
            Ok(lesson) => {
                self.lesson = Some(lesson);
                self.tab = Tab::default();
                *self.shows_panel() = true;
                self.turn_to_page(0);
            }
            Err(problem) => self.report_opening(problem),
        }
    }

    pub fn turn_to_page(&mut self, index: usize) {
        let Some(lesson) = &mut self.lesson else { return };
        let reread = lesson.turn_to(index, &self.session.state().scan);
        let page = lesson.page().clone();
        self.show_world_of(page.shows);
        self.session.send(PlaybackCommand::SetRunning(!page.is_paused));
        if let Err(problem) = reread {
            self.report_opening(problem);
        }
    }

    fn report_opening(&mut self, problem: Problem) {
        self.session.send(Command::Report(NoticeKind::Open, problem));
    }

    fn apply(&mut self, effect: Effect, context: &egui::Context) {
        match effect {
            Effect::MoveCamera(rule, framing) => {
                self.canvases.entry(rule).or_default().wanted_framing = Some(framing);
            }
            Effect::RestoreSelection(area) => {
                if let Some((_, canvas, _)) = self.current() {
                    canvas.selection.area = Some(area);
                }
            }
            Effect::FloatPaste(clip, text) => {
                if let Some((_, canvas, _)) = self.current() {
                    canvas.selection.floating = Some(Floating { clip, text: Some(text) });
                }
            }
            Effect::CopyToClipboard(text) => context.copy_text(text),
            Effect::Remark(text) => self.say(&text),
            Effect::Opened(path) => self.preferences.note_recent(&path),
            Effect::Identified(found) => {
                self.dialogs.identify.is_working = false;
                self.dialogs.identify.found = Some(found);
            }
            Effect::RuleCreated(source) => {
                self.dialogs.new_rule = None;
                self.gallery.is_open = false;
                self.editor.open(source, &self.session);
            }
            Effect::NewRuleRefused(problem) => {
                if let Some(form) = &mut self.dialogs.new_rule {
                    form.refuse(&problem);
                }
            }
            Effect::ReadyToQuit { unsaved } => self.dialogs.quit.saving_ended(unsaved),
        }
    }
}
