//! Carries out the window's commands, one at a time and in order, on a thread of its own.
//!
//! Between commands it follows the files and autosaves. While a command waits for a step or a
//! job, frames keep coming and worlds keep being autosaved, but nothing else changes a world. All
//! of that pauses during a request to a worker, and during a replay.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::Select;

use super::experiment::{Experiment, ExperimentEvent};
use super::experiments::Experiments;
use super::mailbox::Mailbox;
use super::notices::Notices;
use super::opener::{Opened, Opener, PasteTarget};
use super::saver::Saver;
use super::workspace::Workspace;
use super::{
    Command, EditCommand, Effect, NoticeKind, OpenRequest, PlaybackCommand, SaveCommand,
    SessionState,
};
use crate::catalog::{self, NewRule, Template};
use crate::session::history::{UndoStack, UndoStep};
use crate::session::job::{Job, catch_panic};
use crate::session::save::{Autosaver, clipboard_text, copy_rule};
use crate::session::{Clock, Context, Direction, LaunchArgs, Limits, SETTLING_LIMIT, identify};
use crate::worker::Motion;
use crate::world::{Edges, Identification, Problem, Rect, Result};

/// A step, a seek or an opening that takes longer than this gives way to later commands.
const PATIENCE: Duration = Duration::from_millis(250);
/// With nothing from the window or a worker, the controller looks around this often.
const IDLE_TICK: Duration = Duration::from_millis(20);
/// The same, while it expects a job to end.
const BUSY_TICK: Duration = Duration::from_millis(2);

pub struct Controller {
    mailbox: Arc<Mailbox>,
    clock: Clock,
    /// What the session began with.
    launch_args: LaunchArgs,
    workspace: Workspace,
    experiments: Experiments,
    undo: UndoStack,
    saver: Saver,
    autosaver: Autosaver,
    notices: Notices,
    identifying: Option<Job<Identification>>,
    /// The effects that have not been published yet.
    effects: Vec<Effect>,
    /// Whether the command in flight is waiting for a file or a text to open.
    is_opening_file: bool,
}

impl Controller {
    /// Blocks until the first world has started.
    pub fn launch(
        context: Context,
        args: LaunchArgs,
        mailbox: Arc<Mailbox>,
        clock: Clock,
    ) -> Result<Self> {
        let autosaver = Autosaver::new(&context.workbench, clock.now());
        let mut workspace = Workspace::new(context, args.file.iter().cloned().collect());
        let experiments = Experiments::launch(&mut workspace, args.clone())?;
        let mut controller = Self {
            mailbox,
            clock,
            launch_args: args,
            workspace,
            experiments,
            undo: UndoStack::default(),
            saver: Saver::default(),
            autosaver,
            notices: Notices::default(),
            identifying: None,
            effects: Vec::new(),
            is_opening_file: false,
        };
        controller.collect_events();
        controller.publish();
        Ok(controller)
    }

    /// Runs until the session is dropped.
    pub fn run(mut self) {
        while !self.mailbox.is_closed() {
            if let Some(command) = self.mailbox.begin_command() {
                let kind = command.notice_kind();
                if let Err(problem) = catch_panic(|| self.execute(command)) {
                    self.notices.show(kind, problem);
                }
                self.poll_everything();
                self.mailbox.finish_command(self.state(), mem::take(&mut self.effects));
            } else {
                if self.poll_everything() {
                    self.publish();
                }
                let has_jobs = self.experiments.iter().any(|(_, experiment)| experiment.has_jobs());
                self.sleep(if has_jobs { BUSY_TICK } else { IDLE_TICK });
            }
        }
    }

    fn execute(&mut self, command: Command) -> Result<()> {
        if command.needs_world() {
            self.wait_for_current_rule();
        }
        match command {
            Command::Edit(edit) => self.edit(edit)?,
            Command::Playback(playback) => self.play(playback)?,
            Command::PauseWhen(condition) => {
                self.notices.clear(&[NoticeKind::Refusal]);
                self.experiments.current_mut()?.pause_when(condition)?;
            }
            Command::Show(appearance) => self.experiments.current_mut()?.show(&appearance),
            Command::SetPalette(palette) => self.experiments.current_mut()?.set_palette(palette),
            Command::Save(save) => self.save(save)?,
            Command::History(direction) => self.undo_or_redo(direction)?,
            Command::SelectRule(id) => self.select_rule(&id),
            Command::SetRuleString(text) => self.set_rule_string(&text)?,
            Command::RandomRule(seed) => {
                if let Some(text) = self.experiments.current_mut()?.random_rule(seed)? {
                    self.set_rule_string(&text)?;
                    self.edit(EditCommand::Restart)?;
                }
            }
            Command::Open(request) => self.open(request)?,
            Command::NewRule { id, template } => self.create_rule(&id, template)?,
            Command::CopyRule => self.copy_rule()?,
            Command::Rescan => self.rescan(),
            Command::Identify(area) => self.identify(area),
            Command::StopIdentifying => self.identifying = None,
            Command::Copy(area) => self.copy(area)?,
            Command::Cut(area) => {
                // What is cleared must be what was copied.
                self.experiments.current_mut()?.pause_and_hold()?;
                self.copy(area)?;
                self.edit(EditCommand::Delete(area))?;
            }
            Command::Report(kind, problem) => self.notices.show(kind, problem),
            Command::DismissNotice(kind) => self.notices.clear(&[kind]),
            Command::DismissAutosaveOffers => self.autosaver.folder_mut().dismiss_offers(),
            Command::SetLimits(limits) => self.set_limits(limits)?,
            Command::StopAutosaving => self.autosaver.turn_off(),
            Command::StartOver => self.start_over()?,
            Command::PrepareToQuit => {
                let unsaved = catch_panic(|| Ok(self.save_everything()));
                let unsaved = unsaved.unwrap_or_else(|problem| vec![problem]);
                self.effects.push(Effect::ReadyToQuit { unsaved });
            }
        }
        Ok(())
    }

    fn edit(&mut self, command: EditCommand) -> Result<()> {
        self.notices.clear(&[NoticeKind::Open]);
        if command.changes_settings() {
            self.notices.clear(&[NoticeKind::Refusal, NoticeKind::Fault]);
        }
        let is_move =
            |command: &Command| matches!(command, Command::Edit(EditCommand::Move { .. }));
        if let EditCommand::ChoosePreset(name) = &command
            && let Some(path) =
                self.experiments.current().and_then(|shown| shown.preset_with_own_model(name))
        {
            return self.open(OpenRequest::File(path));
        }
        let moves = matches!(command, EditCommand::Move { .. });
        let outcome = self.experiments.current_mut()?.edit(command);
        if moves && outcome.is_err() {
            // The moves that follow start from where this one would have ended.
            self.mailbox.discard_while(is_move);
        }
        outcome
    }

    fn play(&mut self, command: PlaybackCommand) -> Result<()> {
        if let PlaybackCommand::Seek(_) | PlaybackCommand::StepBack = command {
            // Why the run had stopped does not hold in its past.
            self.notices.clear(&[NoticeKind::Refusal]);
        }
        let deadline = self.clock.now() + PATIENCE;
        let goes_on =
            || !has_turned_away(&self.mailbox, &self.clock, deadline, Command::abandons_seek);
        let experiment = self.experiments.current_mut()?;
        experiment.play(command, &goes_on)?;
        if let Motion::AdvanceTo(target) = experiment.runner().motion()
            && matches!(command, PlaybackCommand::Step | PlaybackCommand::GoTo(_))
        {
            // What follows a step must see its result. Only a long one goes on in the background,
            // where later commands can stop it or edit the world on its way.
            let is_one_generation = target == experiment.runner().timeline().generation() + 1;
            self.wait_until(|controller| {
                let is_overdue = controller.clock.now() > deadline && !is_one_generation;
                is_overdue || !controller.experiments.current().is_some_and(Experiment::is_stepping)
            });
        }
        Ok(())
    }

    fn undo_or_redo(&mut self, direction: Direction) -> Result<()> {
        let Some(step) = self.undo.next(direction) else { return Ok(()) };
        let way_back = match (&step.point, self.experiments.get_mut(&step.rule)) {
            (Some(point), Some(experiment)) => match experiment.go_to(point) {
                Ok(way_back) => Some(way_back),
                Err(problem) if self.undo.step_failed(direction) => {
                    return Err(format!("{problem}\nThis step has been skipped.").into());
                }
                Err(problem) => {
                    return Err(format!("{problem}\nTry again to skip this step.").into());
                }
            },
            _ => None,
        };
        let shown = match direction {
            Direction::Undo => &step.shown_before,
            Direction::Redo => &step.rule,
        };
        self.experiments.select(shown, &self.workspace);
        self.undo.took_step(direction, way_back);
        Ok(())
    }

    fn set_limits(&mut self, limits: Limits) -> Result<()> {
        let context = self.workspace.context().with_limits(limits);
        self.experiments.change_context(&context)?;
        self.workspace.set_context(context);
        self.notices.clear(&[NoticeKind::Refusal, NoticeKind::Fault, NoticeKind::Open]);
        Ok(())
    }

    fn start_over(&mut self) -> Result<()> {
        self.workspace.follow(self.launch_args.file.iter().cloned().collect());
        self.workspace.rescan();
        self.experiments = Experiments::launch(&mut self.workspace, self.launch_args.clone())?;
        self.undo = UndoStack::default();
        self.notices = Notices::default();
        Ok(())
    }

    fn rescan(&mut self) {
        self.workspace.rescan();
        self.experiments.note_changed_files();
    }

    fn select_rule(&mut self, id: &str) {
        if id != self.experiments.current_key() {
            self.notices.clear(&[NoticeKind::Refusal, NoticeKind::Open, NoticeKind::Warning]);
        }
        self.experiments.select(id, &self.workspace);
    }

    fn create_rule(&mut self, id: &str, template: Template) -> Result<()> {
        let workbench = &self.workspace.context().workbench;
        match catalog::scaffold(workbench, id, template, &self.workspace.rules().rules) {
            Ok(new) => self.show_new_rule(new),
            Err(problem) => {
                self.effects.push(Effect::NewRuleRefused(problem));
                Ok(())
            }
        }
    }

    fn copy_rule(&mut self) -> Result<()> {
        let original = self.experiments.current_mut()?;
        let was_running = original.is_running();
        let export = original.export()?;
        let new = copy_rule(self.workspace.context(), self.workspace.rules(), &export, None)?;
        let remark = format!("You are now changing a copy, {}.", new.source.name);
        self.show_new_rule(new)?;
        self.experiments.current_mut()?.set_running(was_running);
        self.effects.push(Effect::Remark(remark));
        Ok(())
    }

    fn show_new_rule(&mut self, new: NewRule) -> Result<()> {
        self.effects.push(Effect::RuleCreated(new.source));
        self.workspace.rescan();
        match new.preset {
            Some(path) => self.open(OpenRequest::File(path)),
            None => {
                self.select_rule(&new.id);
                Ok(())
            }
        }
    }

    fn set_rule_string(&mut self, text: &str) -> Result<()> {
        self.notices.clear(&[NoticeKind::Refusal, NoticeKind::Fault, NoticeKind::Open]);
        let experiment = self.experiments.current_mut()?;
        let Some(string) = experiment.set_rule_string(text)? else { return Ok(()) };
        let export = experiment.export()?;
        let opener = Opener::new(&self.workspace);
        let switching = Job::start(move || opener.switch_rule(string, &export));
        if let Err(problem) = self.finish_opening(switching) {
            // The user has seen no text, so the problem's place would mean nothing.
            self.experiments.current_mut()?.refuse_rule_string(text, problem.cause);
        }
        Ok(())
    }

    fn open(&mut self, request: OpenRequest) -> Result<()> {
        self.notices.clear(&[NoticeKind::Open]);
        // The file may be the one that is being saved.
        self.wait_until(|controller| !controller.saver.is_writing());
        let target = self.experiments.current().map(|experiment| PasteTarget {
            rule: experiment.runner().rule().id().to_owned(),
            traits: experiment.runner().traits().clone(),
        });
        let path = match &request {
            OpenRequest::File(path) | OpenRequest::Autosave(path) => Some(path.clone()),
            OpenRequest::Text(_) | OpenRequest::Paste(_) => None,
        };
        let is_users_file = matches!(request, OpenRequest::File(_));
        let opener = Opener::new(&self.workspace);
        let has_opened = self.finish_opening(Job::start(move || opener.open(request, target)))?;
        if has_opened && let Some(path) = path {
            if self.autosaver.folder_mut().note_restored(&path) {
                // Its offer will end, so this window's autosave has to take its place.
                self.experiments.current_mut()?.note_users_work();
            }
            if is_users_file {
                self.effects.push(Effect::Opened(path.clone()));
            }
            self.experiments.current_mut()?.note_resumed_file(path);
        }
        Ok(())
    }

    /// Waits for `job`, and shows what it has opened. Returns false if the user has turned away.
    fn finish_opening(&mut self, job: Job<Opened>) -> Result<bool> {
        let deadline = self.clock.now() + PATIENCE;
        self.is_opening_file = true;
        let opened = self.wait_for(&job, |controller| controller.has_abandoned_opening(deadline));
        self.is_opening_file = false;
        match opened? {
            Some(Opened::World(experiment)) => self.replace_world(experiment),
            Some(Opened::Piece { clip, text, warnings }) => {
                self.effects.push(Effect::FloatPaste(clip, text));
                self.notices.show_warnings(&warnings);
            }
            Some(Opened::Array(array)) => {
                self.experiments.current_mut()?.start_from_array(&array)?
            }
            None => return Ok(false),
        }
        Ok(true)
    }

    fn replace_world(&mut self, experiment: Box<Experiment>) {
        let rule = experiment.runner().rule().key();
        let point = self.experiments.get_mut(&rule).map(Experiment::end_point);
        let shown_before = self.experiments.current_key().to_owned();
        let replaces_hidden_world = point.is_some() && rule != shown_before;
        self.undo.push(UndoStep { rule: rule.clone(), point, shown_before });
        self.experiments.replace(experiment);
        if replaces_hidden_world {
            let remark = format!("This has replaced your world of `{rule}`. Undo brings it back.");
            self.effects.push(Effect::Remark(remark));
        }
        self.notices.clear(&[NoticeKind::Refusal, NoticeKind::Fault]);
        // An older scan would make the file that was just read look changed.
        self.workspace.follow(self.experiments.paths_to_follow());
        self.workspace.rescan();
    }

    fn identify(&mut self, area: Option<Rect>) {
        let export = self.experiments.current_mut().and_then(|experiment| match area {
            Some(area) => experiment.export_area(area),
            None => experiment.export(),
        });
        let context = self.workspace.context().clone();
        let rules = self.workspace.rules().clone();
        self.identifying = Some(Job::start_cancelable(move |is_wanted| {
            let mut export = export?;
            // On a finite world, birth on 0 is literal, so those cells would mean something else alone.
            if area.is_some() && export.traits.quiescent {
                export.world.settings.edges = Edges::Infinite;
            }
            identify(&context, &rules, &export, SETTLING_LIMIT, is_wanted)
        }));
    }

    fn copy(&mut self, area: Rect) -> Result<()> {
        let export = self.experiments.current_mut()?.export_area(area)?;
        self.effects.push(Effect::CopyToClipboard(clipboard_text(&export)?));
        let remark = if export.traits.fields.is_empty() {
            "Copied as RLE."
        } else {
            "Copied, with its fields."
        };
        self.effects.push(Effect::Remark(remark.into()));
        Ok(())
    }

    fn save(&mut self, command: SaveCommand) -> Result<()> {
        if !matches!(command, SaveCommand::StopRecording) {
            self.notices.clear(&[NoticeKind::Save]);
            // Two saves of one file must end in their order.
            self.wait_until(|controller| !controller.saver.is_writing());
        }
        let experiment = self.experiments.current_mut()?;
        let current_preset = self.saver.start(command, experiment, self.workspace.context())?;
        // The world follows its preset's file, so nothing may happen until the two agree again.
        if let Some(job) = current_preset
            && let Some(name) = self.wait_for(&job, |_| false)?
        {
            self.note_saved(&name);
            self.workspace.rescan();
            self.experiments.current_mut()?.adopt_saved_preset(&name, &self.workspace);
        }
        Ok(())
    }

    /// Returns what could not be saved.
    fn save_everything(&mut self) -> Vec<Problem> {
        for (_, experiment) in self.experiments.iter_mut() {
            experiment.stop_recording();
            experiment.pause();
        }
        let is_done = |controller: &mut Self| {
            controller.saver.is_idle() && !controller.autosaver.is_writing()
        };
        self.wait_until(is_done);
        let mut unsaved = Vec::from_iter(self.notices.get(NoticeKind::Save).cloned());
        let mut superseded_files = Vec::new();
        for (id, experiment) in self.experiments.iter_mut() {
            match experiment.autosave_now(&mut self.autosaver) {
                Ok(()) => superseded_files.extend(experiment.editor().origin().resumes.clone()),
                Err(problem) => {
                    unsaved
                        .push(format!("The world of `{id}` was not autosaved: {problem}").into());
                }
            }
        }
        self.autosaver.folder_mut().retire_offers(&superseded_files);
        unsaved
    }

    fn wait_for_current_rule(&mut self) {
        let deadline = self.clock.now() + PATIENCE;
        if self.experiments.is_opening() {
            self.wait_until(|controller| {
                !controller.experiments.is_opening() || controller.has_abandoned_opening(deadline)
            });
        }
    }

    fn has_abandoned_opening(&self, deadline: Instant) -> bool {
        has_turned_away(&self.mailbox, &self.clock, deadline, Command::abandons_opening)
    }

    /// Returns the result of `job`, or `None` if it is given up first.
    fn wait_for<T: Send + 'static>(
        &mut self,
        job: &Job<T>,
        gives_up: impl Fn(&Self) -> bool,
    ) -> Result<Option<T>> {
        let mut result = None;
        self.wait_until(|controller| {
            result = job.take_result();
            result.is_some() || gives_up(controller)
        });
        result.transpose()
    }

    /// Keeps the worlds and the window going until `is_done`, or until the session is dropped.
    fn wait_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        // A short wait shows nothing, so that the window does not flicker with each step.
        let quiet_until = Instant::now() + PATIENCE / 5;
        let mut changed = true;
        loop {
            changed |= self.poll_worlds();
            self.release_worlds();
            if is_done(self) || self.mailbox.is_closed() {
                return;
            }
            if Instant::now() > quiet_until && mem::take(&mut changed) {
                self.publish();
            }
            self.sleep(BUSY_TICK);
        }
    }

    /// Does all that is due between commands. Returns whether the state has changed.
    fn poll_everything(&mut self) -> bool {
        let polled = catch_panic(|| {
            let mut changed = self.collect_events();
            if self.workspace.poll() {
                self.experiments.note_changed_files();
                changed = true;
            }
            self.experiments.retry_if_due(&self.workspace);
            for (_, experiment) in self.experiments.iter_mut() {
                changed |= experiment.follow_files(&self.workspace);
            }
            self.workspace.follow(self.experiments.paths_to_follow());
            changed |= self.poll_worlds();
            // A slow world would otherwise compute a generation between any two pieces of a stroke.
            if !self.mailbox.next_command_is(|command| matches!(command, Command::Edit(_))) {
                self.release_worlds();
            }
            Ok(changed)
        });
        polled.unwrap_or_else(|problem| {
            self.notices.show(NoticeKind::Refusal, problem);
            true
        })
    }

    /// Does what may happen in the middle of a command. Returns whether the state has changed.
    fn poll_worlds(&mut self) -> bool {
        let mut changed = self.experiments.poll_opening();
        if let Some(viewport) = self.mailbox.take_viewport()
            && let Some(experiment) = self.experiments.get_mut(&viewport.rule)
        {
            experiment.look(&viewport);
        }
        changed |= self.poll_saves();
        changed |= self.poll_autosave();
        if let Some(found) = Job::take_finished(&mut self.identifying) {
            self.effects.push(Effect::Identified(found));
            changed = true;
        }
        let current = self.experiments.current_key().to_owned();
        for (id, experiment) in self.experiments.iter_mut() {
            changed |= experiment.poll_worker(id == current);
        }
        self.collect_events() || changed
    }

    fn release_worlds(&mut self) {
        for (_, experiment) in self.experiments.iter_mut() {
            experiment.release();
        }
    }

    fn collect_events(&mut self) -> bool {
        let mut any = false;
        for (id, experiment) in self.experiments.iter_mut() {
            for event in experiment.take_events() {
                match event {
                    ExperimentEvent::Undoable(point) => self.undo.push(UndoStep {
                        rule: id.to_owned(),
                        point: Some(*point),
                        shown_before: id.to_owned(),
                    }),
                    ExperimentEvent::Effect(effect) => self.effects.push(effect),
                    ExperimentEvent::Notice(kind, problem) => self.notices.show(kind, problem),
                    ExperimentEvent::Warnings(warnings) => self.notices.show_warnings(&warnings),
                    ExperimentEvent::Mended => {
                        self.notices.clear(&[NoticeKind::Refusal, NoticeKind::Fault]);
                    }
                }
                any = true;
            }
        }
        any
    }

    fn poll_saves(&mut self) -> bool {
        let outcomes = self.saver.poll();
        let any = !outcomes.is_empty();
        for outcome in outcomes {
            match outcome {
                Ok(name) => self.note_saved(&name),
                Err(problem) => self.notices.show(NoticeKind::Save, problem),
            }
        }
        any
    }

    fn note_saved(&mut self, name: &str) {
        self.effects.push(Effect::Remark(format!("Saved {name}.")));
    }

    fn poll_autosave(&mut self) -> bool {
        let now = self.clock.now();
        for (_, experiment) in self.experiments.iter_mut() {
            experiment.autosave_if_due(&mut self.autosaver, now);
        }
        match self.autosaver.poll(now) {
            Some(Ok(())) => self.notices.clear(&[NoticeKind::Autosave]),
            Some(Err(problem)) => {
                let problem = format!("Autosave has failed: {problem}").into();
                self.notices.show(NoticeKind::Autosave, problem);
            }
            None => return false,
        }
        true
    }

    /// Waits for the window or a worker, but no longer than `timeout`.
    fn sleep(&self, timeout: Duration) {
        let mut select = Select::new();
        self.mailbox.register(&mut select);
        for (_, experiment) in self.experiments.iter() {
            if let Ok(worker) = experiment.runner().worker() {
                worker.register(&mut select);
            }
        }
        let _ = select.ready_timeout(timeout);
        self.mailbox.answer_bell();
    }

    fn publish(&mut self) {
        self.mailbox.publish(self.state(), mem::take(&mut self.effects));
    }

    fn state(&self) -> SessionState {
        let current_rule = self.experiments.current_key().to_owned();
        let current_source = self.experiments.current_source(&self.workspace).cloned();
        SessionState {
            rules: self.experiments.titles(&self.workspace),
            scan: self.workspace.scan().clone(),
            registry: self.workspace.rules().clone(),
            limits: Some(self.workspace.context().limits()),
            current_rule,
            current_source,
            syntaxes: self.workspace.syntaxes(),
            experiment: self.experiments.current().map(|shown| Arc::new(shown.state())),
            is_opening: self.is_opening_file || self.experiments.is_opening(),
            can_undo: self.undo.next(Direction::Undo).is_some(),
            can_redo: self.undo.next(Direction::Redo).is_some(),
            notices: self.notices.all().to_vec(),
            problems: self.experiments.problems(&self.workspace),
            autosave_offers: self.autosaver.offers().to_vec(),
        }
    }
}

/// Whether the command in flight is overdue, and the next one `abandons` it.
fn has_turned_away(
    mailbox: &Mailbox,
    clock: &Clock,
    deadline: Instant,
    abandons: fn(&Command) -> bool,
) -> bool {
    mailbox.is_closed() || (clock.now() > deadline && mailbox.next_command_is(abandons))
}
