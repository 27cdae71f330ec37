//! One rule in the window: its world, whether that runs, and its files as they change.

use std::mem;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::preset_follower::PresetFollower;
use super::runner::{Runner, RunnerEvent};
use super::source_follower::{Followed, follow_defaults, follow_source};
use super::workspace::Workspace;
use super::world_editor::WorldEditor;
use super::{
    EditCommand, Effect, ExperimentState, NoticeKind, PlaybackCommand, RefusedText, Viewport,
};
use crate::catalog::{Located, Pin, Preset, Viewpoint};
use crate::format::{Pattern, RuleString};
use crate::session::history::{UndoPoint, UndoScope};
use crate::session::rules::HotReload;
use crate::session::save::{Autosaver, EncoderStatus, Recording};
use crate::session::{Context, Export, PresetStore, RunConfig, SettingsChange};
use crate::worker::request::{CopyArea, Parse, RandomRule, Render, TakeCensus, TakeSnapshot};
use crate::worker::{EarlyEnd, Motion, Tempo, Until};
use crate::world::{
    Appearance, Color, Condition, Description, Frame, Layer, Palette, Parsed, Problem, Rect,
    Result, Traits, View, World,
};

/// A run that has been left alone for this long is worth an autosave, though nobody has changed it.
const LONG_RUN: Duration = Duration::from_secs(600);

pub struct Experiment {
    editor: WorldEditor,
    playback: Playback,
    files: PresetFollower,
    reload: HotReload,
    recording: Option<Recording>,
    pause_condition: Option<Condition>,
    /// The camera, once the window has told of it.
    viewpoint: Option<Viewpoint>,
    /// How long the present preset or file has run, up to `last_seen_running`.
    running_time: Duration,
    last_seen_running: Option<Instant>,
    refused_rule_string: Option<RefusedText>,
    events: Vec<ExperimentEvent>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Playback {
    Running,
    Paused,
    /// Paused by a fault of the rule. The rule's next version runs on.
    Interrupted,
}

/// What the controller is to pass on to the undo stack or the window.
pub enum ExperimentEvent {
    Undoable(Box<UndoPoint>),
    Effect(Effect),
    Notice(NoticeKind, Problem),
    /// These replace the warnings that are shown.
    Warnings(Vec<Problem>),
    /// A new version of the rule or of a file is in force, so older complaints no longer hold.
    Mended,
}

impl Experiment {
    /// The `warnings` are about the files that it was opened from.
    pub fn new(
        editor: WorldEditor,
        store: PresetStore,
        playback: Playback,
        warnings: Vec<Problem>,
    ) -> Self {
        Self {
            reload: HotReload::new(editor.runner().rule()),
            editor,
            playback,
            files: PresetFollower::new(store),
            recording: None,
            pause_condition: None,
            viewpoint: None,
            running_time: Duration::ZERO,
            last_seen_running: None,
            refused_rule_string: None,
            events: vec![ExperimentEvent::Warnings(warnings)],
        }
    }

    pub fn runner(&self) -> &Runner {
        self.editor.runner()
    }

    pub fn editor(&self) -> &WorldEditor {
        &self.editor
    }

    pub fn presets(&self) -> &PresetStore {
        self.files.store()
    }

    /// The path of a preset that carries a script, and so has to be opened as a world of its own.
    pub fn preset_with_own_model(&self, name: &str) -> Option<PathBuf> {
        let preset = self.presets().get(name)?;
        let carried = &preset.preset.model.as_ref()?.source;
        let runs_already =
            self.runner().rule().script.as_ref().is_some_and(|own| own.text == *carried);
        if runs_already { None } else { preset.file.path.clone() }
    }

    /// What pictures of the world show.
    pub fn layer(&self) -> Layer {
        self.editor.config().layer(&self.presets().controls, self.runner().traits())
    }

    pub fn colors_of(&self, frame: &Frame) -> Vec<Color> {
        self.editor.config().frame_colors(
            frame.view.layer,
            &self.presets().controls,
            self.runner().traits(),
        )
    }

    pub fn show(&mut self, appearance: &Appearance) {
        self.editor.set_appearance(appearance);
    }

    pub fn set_palette(&mut self, palette: Option<Palette>) {
        self.editor.set_palette(palette);
    }

    pub fn change_context(&mut self, context: &Context) -> Result<()> {
        self.editor.change_context(context)
    }

    pub fn paths_to_follow(&self) -> Vec<PathBuf> {
        let mut paths = self.files.paths_to_follow(&self.editor);
        let guest = self.runner().rule().source.script().filter(|script| script.is_guest());
        paths.extend(guest.and_then(|script| script.file.path.clone()));
        paths
    }

    pub fn is_running(&self) -> bool {
        self.playback == Playback::Running
    }

    pub fn set_running(&mut self, runs: bool) {
        if runs { self.playback = Playback::Running } else { self.pause() }
    }

    pub fn is_stepping(&self) -> bool {
        matches!(self.runner().motion(), Motion::AdvanceTo(_))
    }

    /// Whether a job is under way whose end should be noticed promptly.
    pub fn has_jobs(&self) -> bool {
        self.reload.is_under_way() || self.files.is_refreshing() || self.recording.is_some()
    }

    /// What stays wrong until a file is mended.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        let of_rule = self.reload.problem().into_iter().chain(self.runner().worker().err());
        of_rule.chain(self.files.problems())
    }

    pub fn state(&self) -> ExperimentState {
        let runner = self.runner();
        let worker = runner.worker().ok();
        ExperimentState {
            rule: runner.rule().clone(),
            traits: runner.traits().clone(),
            settings: runner.settings().clone(),
            presets: self.files.store().clone(),
            origin: self.editor.origin().clone(),
            frame: runner.monitor().frame.clone(),
            status: runner.monitor().status.clone(),
            peeked: runner.monitor().peeked.clone(),
            counted: runner.monitor().counted,
            is_running: self.is_running(),
            is_stepping: self.is_stepping(),
            is_reloading: self.reload.is_under_way(),
            is_stuck: worker.is_some_and(|worker| worker.is_stuck()),
            position: runner.timeline().generation(),
            span: runner.timeline().span(),
            series: runner.timeline().series().clone(),
            marks: runner.timeline().marks().clone(),
            pause_condition: self.pause_condition.clone(),
            recorded_frames: self.recording.as_ref().map(Recording::frames),
            cells_to_drop: self.editor.cells_to_drop(),
            refused_rule_string: self.refused_rule_string.clone(),
            #[cfg(test)]
            worker_process: worker.and_then(|worker| worker.process_id()),
        }
    }

    pub fn note_resumed_file(&mut self, path: PathBuf) {
        self.editor.note_resumed_file(path);
    }

    pub fn note_users_work(&mut self) {
        self.editor.note_users_work();
    }

    pub fn remark(&mut self, text: &str) {
        self.events.push(ExperimentEvent::Effect(Effect::Remark(text.into())));
    }

    pub fn take_events(&mut self) -> Vec<ExperimentEvent> {
        let mut events = mem::take(&mut self.events);
        let undo_points = self.editor.take_undo_points().into_iter().map(Box::new);
        events.extend(undo_points.map(ExperimentEvent::Undoable));
        events.extend(self.editor.take_effects().into_iter().map(ExperimentEvent::Effect));
        events
    }

    pub fn look(&mut self, viewport: &Viewport) {
        self.viewpoint = Some(viewport.viewpoint);
        self.editor.runner_mut().look(viewport);
    }

    pub fn edit(&mut self, command: EditCommand) -> Result<()> {
        if command.changes_settings() {
            self.refused_rule_string = None;
        }
        let chooses_preset = matches!(command, EditCommand::ChoosePreset(_));
        self.editor.execute(command, self.files.store())?;
        if chooses_preset {
            self.running_time = Duration::ZERO;
            self.events.push(ExperimentEvent::Warnings(self.file_warnings()));
        }
        Ok(())
    }

    /// Returns the string if it is not this rule's.
    pub fn set_rule_string(&mut self, text: &str) -> Result<Option<RuleString>> {
        self.refused_rule_string = None;
        let string: RuleString = match text.parse() {
            Ok(string) => string,
            Err(cause) => {
                self.refuse_rule_string(text, cause);
                return Ok(None);
            }
        };
        if string.rule.is_empty() {
            return Ok(None);
        }
        match self.editor.runner_mut().ask(Parse(string.rule.clone()))? {
            Parsed::NotMine => return Ok(Some(string)),
            Parsed::Wrong(cause) => self.refuse_rule_string(text, cause),
            Parsed::Mine(params) => {
                let (size, edges) = string.grid.map(|grid| (grid.size, grid.edges)).unzip();
                self.editor.change_settings(SettingsChange {
                    params,
                    size,
                    edges,
                    update: None,
                })?;
            }
        }
        Ok(None)
    }

    pub fn refuse_rule_string(&mut self, text: &str, cause: String) {
        self.refused_rule_string = Some(RefusedText { text: text.into(), cause });
    }

    pub fn random_rule(&mut self, seed: u64) -> Result<Option<String>> {
        self.editor.runner_mut().ask(RandomRule(seed))
    }

    pub fn start_from_array(&mut self, array: &Located<Pattern>) -> Result<()> {
        self.editor
            .start_from_array(&array.value)
            .map_err(|problem| problem.or_at(&array.location))?;
        self.pause();
        Ok(())
    }

    pub fn pause_when(&mut self, condition: Option<Condition>) -> Result<()> {
        if let Some(condition) = &condition {
            condition.check(self.runner().traits(), &self.presets().controls.measures)?;
        }
        self.pause_condition = condition;
        Ok(())
    }

    /// A seek stops short if `goes_on` says so.
    pub fn play(&mut self, command: PlaybackCommand, goes_on: &dyn Fn() -> bool) -> Result<()> {
        let stride = self.editor.config().stride();
        match command {
            PlaybackCommand::SetSpeed(speed) => self.editor.set_speed(speed),
            PlaybackCommand::SetStepLog(log) => {
                self.editor.set_step_log(log.min(Preset::MAX_STEP_LOG));
            }
            PlaybackCommand::RunOrPause => {
                if self.playback == Playback::Running || self.is_stepping() {
                    self.pause();
                } else {
                    self.playback = Playback::Running;
                }
            }
            PlaybackCommand::SetRunning(runs) => self.set_running(runs),
            PlaybackCommand::Step => {
                self.note_users_work();
                self.step(stride, goes_on)?;
            }
            PlaybackCommand::StepBack => {
                let generation = self.pause_and_hold()?;
                self.seek(generation.saturating_sub(stride), goes_on)?;
            }
            PlaybackCommand::Seek(generation) => self.seek(generation, goes_on)?,
            PlaybackCommand::GoTo(generation) => {
                self.note_users_work();
                self.seek(generation, goes_on)?;
                let runner = self.editor.runner_mut();
                let end = *runner.timeline().span().end();
                if generation > end && runner.timeline().generation() == end {
                    runner.set_motion(Motion::AdvanceTo(generation));
                }
            }
        }
        Ok(())
    }

    fn step(&mut self, stride: u64, goes_on: &dyn Fn() -> bool) -> Result<()> {
        let from = match self.runner().motion() {
            Motion::AdvanceTo(target) => target,
            Motion::Stop | Motion::Run(_) => self.pause_and_hold()?,
        };
        let target = from.saturating_add(stride);
        if from < *self.runner().timeline().span().end() {
            return self.seek(target, goes_on);
        }
        self.editor.runner_mut().set_motion(Motion::AdvanceTo(target));
        Ok(())
    }

    fn seek(&mut self, generation: u64, goes_on: &dyn Fn() -> bool) -> Result<()> {
        self.pause();
        self.editor.end_gesture();
        self.editor.runner_mut().seek(generation, goes_on)
    }

    pub fn pause(&mut self) {
        self.playback = Playback::Paused;
        self.editor.runner_mut().set_motion(Motion::Stop);
    }

    /// Returns the generation at which the world has stopped.
    pub fn pause_and_hold(&mut self) -> Result<u64> {
        self.pause();
        self.editor.runner_mut().hold()
    }

    /// The end of this run, for an action that replaces the whole experiment.
    pub fn end_point(&mut self) -> UndoPoint {
        self.editor.end_point(UndoScope::Everything)
    }

    /// Undoes or redoes, which leaves the world paused. Returns the point that leads back.
    pub fn go_to(&mut self, point: &UndoPoint) -> Result<UndoPoint> {
        self.pause();
        self.editor.go_to(point)
    }

    /// The world as the window shows it.
    pub fn export(&mut self) -> Result<Export> {
        let world = self.editor.runner_mut().ask(TakeSnapshot)?;
        Ok(self.export_of(world, self.runner().traits()))
    }

    /// The world at the end of its run, even while the window shows the past.
    fn export_present(&mut self) -> Result<Export> {
        match self.runner().timeline().present_world() {
            Some((world, traits)) => Ok(self.export_of(world.clone(), traits)),
            None => self.export(),
        }
    }

    /// Pauses the world, and autosaves it unless its file is up to date or it was only looked at.
    pub fn autosave_now(&mut self, autosaver: &mut Autosaver) -> Result<()> {
        // A world that has no worker may have its autosave all the same.
        let _ = self.pause_and_hold();
        let version = self.runner().timeline().version();
        if !self.editor.has_users_work() || !autosaver.wants(&self.runner().rule().key(), version) {
            return Ok(());
        }
        autosaver.save_now(version, &self.export_present()?)
    }

    /// Starts an autosave in the background, if one is due.
    pub fn autosave_if_due(&mut self, autosaver: &mut Autosaver, now: Instant) {
        if let Some(then) = self.last_seen_running.take() {
            self.running_time += now - then;
        }
        if self.runner().motion() != Motion::Stop {
            self.last_seen_running = Some(now);
        }
        if self.running_time > LONG_RUN {
            self.note_users_work();
        }
        let rule = self.runner().rule().key();
        let version = self.runner().timeline().version();
        let can_answer = self.runner().worker().is_ok_and(|worker| !worker.is_stuck());
        if can_answer && self.editor.has_users_work() && autosaver.is_due(&rule, version, now) {
            autosaver.start(&rule, version, self.export_present(), now);
        }
    }

    pub fn export_area(&mut self, area: Rect) -> Result<Export> {
        let world = self.editor.runner_mut().ask(CopyArea(area))??;
        Ok(self.export_of(world, self.runner().traits()))
    }

    fn export_of(&self, world: World, traits: &Traits) -> Export {
        let config = self.editor.config();
        let viewpoint = self.viewpoint.unwrap_or(config.viewpoint);
        let labels = self.editor.origin().labels().to_vec();
        Export {
            rule: self.runner().rule().clone(),
            traits: traits.clone(),
            controls: self.presets().controls.clone(),
            config: RunConfig { viewpoint, labels, ..config.clone() },
            world,
            pin: Pin::AsBefore,
        }
    }

    /// A finite world, or the bounds of the pattern on the plane. The world is held there.
    pub fn occupied(&mut self) -> Result<Rect> {
        let runner = self.editor.runner_mut();
        runner.hold()?;
        let is_endless = runner.settings().edges.is_endless();
        let bounds = if is_endless { runner.ask(TakeCensus)?.bounds } else { None };
        Ok(bounds.unwrap_or(runner.settings().size.rect()))
    }

    pub fn render(&mut self, view: View) -> Result<Frame> {
        self.editor.runner_mut().hold()?;
        self.editor.runner_mut().ask(Render(view))
    }

    pub fn start_recording(&mut self, recording: Recording) {
        self.recording = Some(recording);
        self.playback = Playback::Running;
        self.feed_recording();
    }

    pub fn stop_recording(&mut self) {
        if self.recording.take().is_some() {
            self.editor.runner_mut().request_capture(None);
        }
    }

    fn feed_recording(&mut self) {
        let Some(recording) = &mut self.recording else { return };
        match recording.feed_encoder() {
            EncoderStatus::Ready(request) => {
                self.editor.runner_mut().request_capture(Some(request))
            }
            EncoderStatus::Waiting => {}
            // The encoder's job tells how it has ended.
            EncoderStatus::Ended => self.stop_recording(),
        }
    }

    pub fn adopt_saved_preset(&mut self, name: &str, workspace: &Workspace) {
        self.files.adopt_saved_preset(name, &mut self.editor, workspace);
    }

    /// Takes in what the worker has sent, and decides whether the world should run. A hidden
    /// world only finishes a step that it has begun. Returns whether anything has changed.
    pub fn poll_worker(&mut self, is_shown: bool) -> bool {
        let is_stuck = |runner: &Runner| runner.worker().is_ok_and(|worker| worker.is_stuck());
        let was_stuck = is_stuck(self.runner());
        let mut changed = self.editor.runner_mut().poll();
        for event in self.editor.runner_mut().take_events() {
            self.handle(event);
            changed = true;
        }
        self.feed_recording();
        let totals = &self.files.store().controls.measures;
        let until = self
            .pause_condition
            .clone()
            .map(|condition| Until { condition, totals: totals.clone() });
        self.editor.runner_mut().set_until(until);
        if self.playback == Playback::Running && is_shown {
            self.editor.branch_if_diverging();
            let config = self.editor.config();
            let tempo = Tempo { speed: config.speed, stride: config.stride() };
            self.editor.runner_mut().set_motion(Motion::Run(tempo));
        } else if !self.is_stepping() {
            self.editor.runner_mut().set_motion(Motion::Stop);
        }
        changed || is_stuck(self.runner()) != was_stuck
    }

    /// Lets a world that commands have held go on.
    pub fn release(&mut self) {
        self.editor.runner_mut().release();
    }

    fn handle(&mut self, event: RunnerEvent) {
        match event {
            RunnerEvent::Faulted(problem) => {
                if self.playback == Playback::Running {
                    self.playback = Playback::Interrupted;
                }
                self.events.push(ExperimentEvent::Notice(NoticeKind::Fault, problem));
            }
            RunnerEvent::Stopped(EarlyEnd::Condition(generation)) => {
                self.playback = Playback::Paused;
                if let Some(condition) = &self.pause_condition {
                    self.remark(&format!("Paused at generation {generation}, where {condition}."));
                }
            }
            RunnerEvent::Stopped(EarlyEnd::Limit(limit)) => {
                self.playback = Playback::Paused;
                let mut message = format!("The run has stopped: {limit}");
                if !self.runner().traits().fields.is_empty() {
                    message += "\nIf the values have grown wild, drag the timeline back to where they were calm, then mend the cause; or mend it and press Restart.";
                }
                let problem = self.runner().rule().refusal(message);
                self.events.push(ExperimentEvent::Notice(NoticeKind::Refusal, problem));
            }
            RunnerEvent::Captured(frame) => {
                let colors = self.colors_of(&frame);
                if let Some(recording) = &mut self.recording {
                    recording.add(frame, colors);
                }
            }
        }
    }

    /// Follows the rule's source, its presets and its files. Returns whether anything has changed.
    pub fn follow_files(&mut self, workspace: &Workspace) -> bool {
        let revision_before = self.runner().timeline().version().revision;
        let warnings_before = self.file_warnings();
        let followed =
            follow_source(&mut self.reload, &mut self.editor, self.files.store(), workspace);
        if let Followed::Adopted { old } = &followed {
            self.resume_after_reload(&old.description);
        }
        let mut changed = !matches!(followed, Followed::Nothing);
        changed |= self.files.follow_named_files(&mut self.editor, workspace.scan());
        let refreshed = self.files.follow_presets(&mut self.editor, workspace);
        changed |= refreshed.is_some();
        if self.file_warnings() != warnings_before {
            self.events.push(ExperimentEvent::Warnings(self.file_warnings()));
        }
        if let Some(Err(problem)) = refreshed {
            self.events.push(ExperimentEvent::Notice(NoticeKind::Refusal, problem));
        } else if self.runner().timeline().version().revision != revision_before {
            self.events.push(ExperimentEvent::Mended);
        }
        changed
    }

    /// What the rule, its controls and the current preset say to no effect.
    fn file_warnings(&self) -> Vec<Problem> {
        let of_preset = self.editor.origin().preset.iter().flat_map(|preset| preset.warnings());
        let of_files = of_preset.chain(&self.presets().controls.warnings).cloned();
        let rule = self.runner().rule();
        let overridden = self.editor.config().overridden_in(
            rule,
            &self.presets().controls,
            self.runner().traits(),
        );
        rule.warnings().into_iter().chain(of_files).chain(overridden).collect()
    }

    fn resume_after_reload(&mut self, old: &Description) {
        // The old version may have failed during the handover, which no longer matters.
        for event in self.editor.runner_mut().take_events() {
            self.handle(event);
        }
        if self.playback == Playback::Interrupted {
            self.playback = Playback::Running;
        }
        self.events.push(ExperimentEvent::Mended);
        if let Err(problem) = follow_defaults(&mut self.editor, old) {
            self.events.push(ExperimentEvent::Notice(NoticeKind::Warning, problem));
        }
    }
}
