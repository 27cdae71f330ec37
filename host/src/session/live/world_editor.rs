//! Turns the user's commands into edits of one world. What the worker confirms is committed, with
//! a point for Undo; what it refuses changes nothing.

use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use super::runner::Runner;
use super::{DropAnswer, EditCommand, Effect, Framing, Gesture};
use crate::catalog::Controls;
use crate::engine::Refusal;
use crate::format::Pattern;
use crate::session::config::Start;
use crate::session::history::{RunOrigin, TimelinePoint, UndoPoint, UndoScope};
use crate::session::{
    Context, FileFinder, LoadedPreset, PresetStore, Probe, RunConfig, SettingsChange,
};
use crate::worker::Motion;
use crate::worker::request::Render;
use crate::world::{
    Appearance, Edges, Edit, Field, FieldSetting, Fill, Palette, Params, Problem, Rect, Result,
    Speed, States, Stroke, Target, View, WorldSettings, fresh_seed,
};

pub struct WorldEditor {
    runner: Runner,
    origin: RunOrigin,
    controls: Arc<Controls>,
    context: Context,
    question: Option<DropQuestion>,
    /// The gesture of the last edit. Its further edits get no undo point of their own.
    gesture: Option<Gesture>,
    /// The last gesture that might erase, and whether it does.
    erasing: Option<(Gesture, bool)>,
    /// Whether the world is more than what opening its preset or file again would give.
    has_users_work: bool,
    undo_points: Vec<UndoPoint>,
    effects: Vec<Effect>,
}

/// A change that waits for the user's consent, since it would lose cells.
struct DropQuestion {
    change: SettingsChange,
    cells: u128,
}

/// How an edit joins the undo history.
#[derive(Clone, Copy)]
enum UndoAs {
    Step(UndoScope),
    PartOf(Gesture),
}

const ONE_STEP: UndoAs = UndoAs::Step(UndoScope::World);

impl WorldEditor {
    pub fn new(
        runner: Runner,
        origin: RunOrigin,
        controls: Arc<Controls>,
        context: Context,
    ) -> Self {
        let mut editor = Self {
            runner,
            origin,
            controls,
            context,
            question: None,
            gesture: None,
            erasing: None,
            has_users_work: false,
            undo_points: Vec::new(),
            effects: Vec::new(),
        };
        editor.frame_start();
        editor
    }

    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// For everything that is no edit: motion, seeks and copies.
    pub fn runner_mut(&mut self) -> &mut Runner {
        &mut self.runner
    }

    pub fn origin(&self) -> &RunOrigin {
        &self.origin
    }

    pub fn config(&self) -> &RunConfig {
        &self.origin.config
    }

    pub fn has_users_work(&self) -> bool {
        self.has_users_work
    }

    pub fn note_users_work(&mut self) {
        self.has_users_work = true;
    }

    pub fn cells_to_drop(&self) -> Option<u128> {
        self.question.as_ref().map(|question| question.cells)
    }

    pub fn fill(&self) -> Fill {
        self.config().start.fill(&self.controls.fill)
    }

    pub fn finder(&self) -> FileFinder<'_> {
        let rule = &self.runner.rule().description;
        FileFinder::new(&self.context.workbench, rule, self.config().folder.as_deref())
    }

    pub fn take_undo_points(&mut self) -> Vec<UndoPoint> {
        mem::take(&mut self.undo_points)
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        mem::take(&mut self.effects)
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.origin.config.speed = speed;
    }

    pub fn set_step_log(&mut self, step_log: u8) {
        self.origin.config.step_log = step_log;
    }

    pub fn set_appearance(&mut self, appearance: &Appearance) {
        self.origin.config.appearance = appearance.or(&self.config().appearance);
    }

    pub fn set_palette(&mut self, palette: Option<Palette>) {
        self.origin.config.palette = palette;
        self.has_users_work = true;
    }

    pub fn set_controls(&mut self, controls: Arc<Controls>) {
        self.controls = controls;
        self.runner.set_fill(self.fill());
    }

    pub fn execute(&mut self, command: EditCommand, presets: &PresetStore) -> Result<()> {
        match command {
            EditCommand::ChoosePreset(name) => {
                let preset = presets.get(&name);
                self.choose_preset(preset.ok_or_else(|| format!("there is no preset {name}"))?)
            }
            EditCommand::Restart => self.restart(self.config().clone()),
            EditCommand::RestartWithSeed(seed) => {
                let mut config = self.config().clone();
                config.start.seed = Some(seed);
                self.has_users_work = true;
                self.restart(config)
            }
            EditCommand::Randomize(seed) => self.randomize(seed),
            EditCommand::SetDensity(density, gesture) => self.set_density(density, gesture),
            EditCommand::Clear => self.apply(&Edit::Clear { fill: self.fill() }, ONE_STEP),
            EditCommand::Paint(stroke, gesture) => self.paint(stroke, gesture),
            EditCommand::PaintOrErase(stroke, gesture) => self.paint_or_erase(stroke, gesture),
            EditCommand::Paste(clip) => self.apply(&Edit::Paste(clip), ONE_STEP),
            EditCommand::Delete(area) => {
                let sets = FieldSetting::of_each(&self.runner.traits().fields, |_| Target::Rest);
                self.fill_area(area, self.fill().blank(), sets)
            }
            EditCommand::FillAtRandom(area) => self.fill_at_random(area),
            EditCommand::FillWithBrush(area, brush) => {
                self.check_brush(brush.paints, &brush.sets)?;
                self.fill_area(area, Fill::solid(brush.paints, brush.spares), brush.sets)
            }
            EditCommand::Move { area, transform, by } => {
                let edit = Edit::Move { area, turn: transform, by, fill: self.fill() };
                self.apply(&edit, ONE_STEP).inspect_err(|_| {
                    self.effects.push(Effect::RestoreSelection(area));
                })
            }
            EditCommand::SetParam { key, value, gesture } => {
                let params = Params::from([(key, value)]);
                let change = SettingsChange { params, ..SettingsChange::default() };
                self.change_settings_as(self.with_files(change)?, UndoAs::PartOf(gesture))
            }
            EditCommand::ChangeSettings(change) => self.change_settings(change),
            EditCommand::AnswerDropQuestion(answer) => self.answer(answer),
        }
    }

    fn choose_preset(&mut self, preset: Arc<LoadedPreset>) -> Result<()> {
        let config = preset.config.clone();
        self.start(config, &preset.config.settings, UndoScope::Everything)?;
        self.origin.preset = Some(preset);
        self.origin.resumes = None;
        self.origin.is_from_opened = false;
        self.has_users_work = false;
        self.frame_start();
        Ok(())
    }

    /// Begins a run from these cells, in a finite world of their size, with all else as it is.
    pub fn start_from_array(&mut self, array: &Pattern) -> Result<()> {
        let traits = self.runner.traits();
        let mut settings = self.runner.settings().clone();
        settings.size = array.array_size.unwrap_or(settings.size);
        if settings.edges.is_endless() {
            settings.edges = traits.needs.edges_near(Edges::Wrap);
        }
        if traits.fields_alone && array.cells.with_fields().is_none() {
            return Err(Problem::new(
                "it has only states, and this rule has only fields; a .npz file can hold those",
            ));
        }
        let mut config = self.config().clone();
        config.start.cells = Some(array.place(&settings, traits.states.len(), &traits.fields)?);
        config.start.generation = 0;
        config.labels.clear();
        self.start(config, &settings, UndoScope::World)?;
        self.origin.resumes = None;
        self.move_camera(Framing::fitting(settings.size.rect()));
        Ok(())
    }

    fn restart(&mut self, config: RunConfig) -> Result<()> {
        let drawing = self.origin.initial_edits.clone();
        self.start(config, &self.runner.settings().clone(), UndoScope::World)?;
        if !drawing.has_drawing() {
            return Ok(());
        }
        // A piece that no longer fits the world is no reason to leave out the others.
        let mut outcome = Ok(());
        for edit in drawing.edits() {
            if let Err(refusal) = self.runner.apply(edit, false)? {
                outcome = Err(format!("part of the drawing is left out: {refusal}").into());
            }
        }
        self.origin.initial_edits = drawing.redrawn_at(self.runner.timeline().generation());
        outcome
    }

    /// Begins the run that `config` describes, under these settings.
    fn start(
        &mut self,
        mut config: RunConfig,
        settings: &WorldSettings,
        scope: UndoScope,
    ) -> Result<()> {
        let world = config.start.world(self.adapted(settings));
        let fill = config.start.fill(&self.controls.fill);
        self.apply(&Edit::Start { world, fill: fill.clone() }, UndoAs::Step(scope))?;
        self.origin.config = config;
        self.runner.set_fill(fill);
        self.question = None;
        Ok(())
    }

    fn randomize(&mut self, seed: u64) -> Result<()> {
        self.apply(&Edit::Randomize { fill: self.fill(), seed }, ONE_STEP)?;
        let start = &mut self.origin.config.start;
        start.seed = Some(seed);
        start.generation = 0;
        if start.cells.take().is_some() {
            self.origin.config.labels.clear();
        }
        self.origin.resumes = None;
        let settings = self.runner.settings();
        if settings.edges.is_endless() {
            self.move_camera(Framing::fitting(settings.size.rect()));
        }
        Ok(())
    }

    fn set_density(&mut self, density: f64, gesture: Gesture) -> Result<()> {
        let start = Start { density: Some(density), ..self.config().start.clone() };
        let fill = start.fill(&self.controls.fill);
        let is_random = start.cells.is_none() && !self.origin.initial_edits.begins_with_clear();
        if let Some(seed) = start.seed.filter(|_| is_random) {
            self.apply(&Edit::Randomize { fill: fill.clone(), seed }, UndoAs::PartOf(gesture))?;
        }
        self.origin.config.start = start;
        self.runner.set_fill(fill);
        Ok(())
    }

    fn paint_or_erase(&mut self, mut stroke: Stroke, gesture: Gesture) -> Result<()> {
        if self.erasing.is_none_or(|(known, _)| known != gesture) {
            let (x, y) = stroke.from;
            let cell = Rect::new(x, y, 1, 1);
            let mut erases = false;
            if self.runner.settings().extent().contains(cell) {
                self.runner.hold()?;
                let frame = self.runner.ask(Render(View::covering(cell, 0)))?;
                erases = frame.states.iter().any(|&state| stroke.paints.contains(state));
            }
            self.erasing = Some((gesture, erases));
        }
        if self.erasing == Some((gesture, true)) {
            stroke.paints = self.controls.fill.background;
        }
        self.paint(stroke, gesture)
    }

    fn paint(&mut self, stroke: Stroke, gesture: Gesture) -> Result<()> {
        let stroke = Stroke { lattice: self.runner.traits().lattice, ..stroke };
        self.check_brush(stroke.paints, &stroke.sets)?;
        // A click beside the world is no edit, and must not clear Redo.
        if !stroke.may_touch(self.runner.settings().extent()) {
            return Ok(());
        }
        self.apply(&Edit::Paint(stroke), UndoAs::PartOf(gesture))
    }

    fn check_brush(&self, paints: States, sets: &[FieldSetting]) -> Result<()> {
        let traits = self.runner.traits();
        let sets_a_field =
            sets.iter().any(|setting| Field::find(&traits.fields, &setting.name).is_ok());
        if sets_a_field || !paints.below(traits.states.len()).is_empty() {
            Ok(())
        } else if sets.is_empty() {
            Err(Problem::new("the rule has none of the states that this brush paints"))
        } else {
            Err(Problem::new("the rule has none of the fields that this brush sets"))
        }
    }

    /// Each field gets values from all over its range.
    fn fill_at_random(&mut self, area: Rect) -> Result<()> {
        let traits = self.runner.traits();
        let sets =
            FieldSetting::of_each(&traits.fields, |field| Target::Between(field.low, field.high));
        let fill = if traits.fields_alone { self.fill().blank() } else { self.fill() };
        self.fill_area(area, fill, sets)
    }

    fn fill_area(&mut self, area: Rect, fill: Fill, sets: Vec<FieldSetting>) -> Result<()> {
        self.apply(&Edit::FillArea { area, fill, sets, seed: fresh_seed() }, ONE_STEP)
    }

    /// Reads the files that the changed parameters name, too.
    pub fn change_settings(&mut self, change: SettingsChange) -> Result<()> {
        self.change_settings_as(self.with_files(change)?, ONE_STEP)
    }

    /// Applies the present contents of the files that parameters name.
    pub fn reread_files(&mut self) -> Result<()> {
        let old = self.runner.settings();
        let mut new = old.clone();
        self.finder().attach(&mut new.params, &self.config().files, self.context.memory())?;
        let change = SettingsChange::between(old, &new);
        if change == SettingsChange::default() {
            return Ok(());
        }
        self.change_settings_as(change, ONE_STEP)
    }

    fn with_files(&self, mut change: SettingsChange) -> Result<SettingsChange> {
        self.finder().attach(&mut change.params, &self.config().files, self.context.memory())?;
        Ok(change)
    }

    /// A change that is waiting for consent joins this one, so that no later change undoes it.
    fn change_settings_as(&mut self, change: SettingsChange, undo: UndoAs) -> Result<()> {
        let change = self.waiting_change().followed_by(change);
        let Some(cells) = self.configure(&change, DropAnswer::KeepOldSize, undo)? else {
            self.question = None;
            return Ok(());
        };
        // Only the size and the edges need consent, unless the rest cannot do without them.
        let (shape, rest) = change.clone().split_off_shape();
        let change = match self.configure(&rest, DropAnswer::KeepOldSize, undo) {
            Ok(_) => shape,
            Err(_) => change,
        };
        self.question = Some(DropQuestion { change, cells });
        Ok(())
    }

    fn waiting_change(&self) -> SettingsChange {
        self.question.as_ref().map(|question| question.change.clone()).unwrap_or_default()
    }

    fn answer(&mut self, answer: DropAnswer) -> Result<()> {
        let Some(DropQuestion { change, .. }) = self.question.take() else { return Ok(()) };
        let change = match answer {
            DropAnswer::DropCells => change,
            DropAnswer::KeepOldSize => change.split_off_shape().1,
        };
        self.configure(&change, answer, ONE_STEP)?;
        Ok(())
    }

    /// Returns how many cells would be lost, if the change was not made for that reason.
    fn configure(
        &mut self,
        change: &SettingsChange,
        answer: DropAnswer,
        undo: UndoAs,
    ) -> Result<Option<u128>> {
        let old = self.runner.settings().clone();
        let settings = self.adapted(&change.applied_to(&old));
        if settings == old {
            return Ok(None);
        }
        let extent = settings.extent();
        let is_endless = settings.edges.is_endless();
        let changed = SettingsChange::between(&old, &settings).params;
        let edit = Edit::Configure {
            settings,
            fill: self.fill(),
            refill: changed.keys().any(|key| self.controls.refills(key)),
            random_ground: self.config().start.cells.is_none(),
            may_drop: answer == DropAnswer::DropCells,
        };
        match self.try_apply(&edit, undo)? {
            Ok(()) => {}
            Err(Refusal::WouldDrop(cells)) => return Ok(Some(cells)),
            Err(refusal) => return Err(self.explain(&edit, &refusal)),
        }
        if extent != old.extent() && !is_endless {
            self.move_camera(Framing::fitting(extent));
        }
        Ok(None)
    }

    /// A command or a preset may be older than the running version of the rule.
    fn adapted(&self, settings: &WorldSettings) -> WorldSettings {
        let params = self.runner.rule().description.adapt(&settings.params);
        WorldSettings { params, ..settings.clone() }
    }

    /// Applies what differs between the current preset and its `new` version, so that the user's
    /// own changes stay. If that is refused, the file's next version is compared with the old one.
    pub fn follow_preset(&mut self, new: Arc<LoadedPreset>) -> Result<()> {
        let Some(old) = self.origin.preset.clone() else { return Ok(()) };
        let (was, now) = (&old.config, &new.config);
        self.origin.config.follow_presentation(was, now);
        let change = SettingsChange::between(&was.settings, &now.settings);
        if was.start != now.start {
            let change = self.waiting_change().followed_by(change.clone());
            let config = RunConfig { start: now.start.clone(), ..self.config().clone() };
            self.start(config, &change.applied_to(self.runner.settings()), UndoScope::World)?;
        } else if change != SettingsChange::default() {
            self.change_settings_as(change.clone(), ONE_STEP)?;
        }
        if !change.params.is_empty() {
            self.origin.config.files = now.files.clone();
        }
        if was.viewpoint != now.viewpoint || change.size.is_some() {
            let exact = was.viewpoint.cell_pixels != now.viewpoint.cell_pixels;
            self.move_camera(Framing {
                exact,
                ..Framing::of(self.config(), self.runner.settings())
            });
        }
        self.set_preset(new);
        Ok(())
    }

    /// Makes `preset` the one that the run is compared with, and changes nothing in the world.
    pub fn set_preset(&mut self, preset: Arc<LoadedPreset>) {
        self.origin.config.settings = preset.config.settings.clone();
        self.origin.preset = Some(preset);
    }

    /// Like [`Self::set_preset`], for a preset that has just been saved from this world.
    pub fn adopt_saved_preset(&mut self, preset: Arc<LoadedPreset>) {
        self.origin.config.title = preset.config.title.clone();
        self.origin.config.about = preset.config.about.clone();
        self.origin.is_from_opened = false;
        self.set_preset(preset);
    }

    /// The path of the file that this run was opened from.
    pub fn opened_file(&self) -> Option<&PathBuf> {
        self.origin.opened.as_ref()
    }

    pub fn note_resumed_file(&mut self, path: PathBuf) {
        self.origin.resumes = Some(path);
    }

    /// Hands the world over to a new version of the rule. If that has fewer states, cells are
    /// redrawn, and if it lacks a field, those values are lost. So Undo gets a way back for when the
    /// rule has been mended.
    pub fn adopt_rule(&mut self, probe: Probe) -> Result<()> {
        let old = self.runner.traits().clone();
        let before = self.runner.timeline().end_point();
        self.runner.adopt(probe)?;
        let new = self.runner.traits();
        let has_lost_field =
            old.fields.iter().any(|field| Field::find(&new.fields, &field.name).is_err());
        if new.states.len() < old.states.len() || has_lost_field {
            self.note_undo_point(before, UndoScope::World);
            self.gesture = None;
        }
        Ok(())
    }

    pub fn change_context(&mut self, context: &Context) -> Result<()> {
        self.runner.change_context(context)?;
        self.context = context.clone();
        Ok(())
    }

    /// Lets the run go on from the past. If that replaces its old future, Undo leads back there.
    pub fn branch_if_diverging(&mut self) {
        if let Some(old_end) = self.runner.branch_if_diverging() {
            self.note_undo_point(old_end, UndoScope::World);
        }
    }

    /// The next edit is a step of its own for Undo, even within a drag.
    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// The end of this run, as a point to come back to.
    pub fn end_point(&mut self, scope: UndoScope) -> UndoPoint {
        UndoPoint { timeline: self.runner.end_point(), origin: self.origin.clone(), scope }
    }

    /// Undoes or redoes. Returns the point that leads back.
    pub fn go_to(&mut self, point: &UndoPoint) -> Result<UndoPoint> {
        let way_back = self.end_point(point.scope);
        let old_extent = self.runner.settings().extent();
        self.runner.go_to(&point.timeline)?;
        let starts_otherwise = point.origin.config.start != self.config().start;
        match point.scope {
            UndoScope::Everything => self.origin = point.origin.clone(),
            UndoScope::World => {
                self.origin.config.start = point.origin.config.start.clone();
                if starts_otherwise {
                    self.origin.config.labels = point.origin.config.labels.clone();
                }
                self.origin.config.files = point.origin.config.files.clone();
                self.origin.resumes = point.origin.resumes.clone();
                self.origin.initial_edits = point.origin.initial_edits.clone();
            }
        }
        self.runner.set_fill(self.fill());
        self.question = None;
        self.gesture = None;
        self.has_users_work = true;
        if starts_otherwise || self.runner.settings().extent() != old_extent {
            self.frame_start();
        }
        Ok(way_back)
    }

    fn apply(&mut self, edit: &Edit, undo: UndoAs) -> Result<()> {
        self.try_apply(edit, undo)?.map_err(|refusal| self.explain(edit, &refusal))
    }

    /// Every edit passes through here. The outer error is a fault of the rule.
    fn try_apply(&mut self, edit: &Edit, undo: UndoAs) -> Result<Result<(), Refusal>> {
        let (scope, gesture) = match undo {
            UndoAs::Step(scope) => (scope, None),
            UndoAs::PartOf(gesture) => (UndoScope::World, Some(gesture)),
        };
        let continues_gesture = gesture.is_some() && gesture == self.gesture;
        let points = match self.runner.apply(edit, !continues_gesture)? {
            Ok(points) => points,
            Err(refusal) => return Ok(Err(refusal)),
        };
        if let Some(old_end) = points.old_end {
            self.note_undo_point(old_end, UndoScope::World);
        }
        if let Some(before) = points.before {
            self.note_undo_point(before, scope);
        }
        self.gesture = gesture;
        self.has_users_work |= !matches!(edit, Edit::Start { .. });
        let is_running = matches!(self.runner.motion(), Motion::Run(_));
        self.origin.initial_edits.note(edit, self.runner.timeline().generation(), is_running);
        Ok(Ok(()))
    }

    fn explain(&self, edit: &Edit, refusal: &Refusal) -> Problem {
        let rule = self.runner.rule();
        let Some(settings) = edit.settings() else { return rule.refusal(refusal) };
        if rule.script.is_none() {
            return self.finder().locate_refusal(&settings.params, refusal.to_string());
        }
        let mut problem = rule.refusal(refusal);
        let changed =
            Vec::from_iter(SettingsChange::between(self.runner.settings(), settings).params);
        // A script blames one of its lines, though the user may only have moved a slider.
        if let (Some(_), [(key, value)]) = (&problem.location, changed.as_slice()) {
            problem.cause = format!("with `{key}` set to {value}, {}", problem.cause);
        }
        problem
    }

    fn note_undo_point(&mut self, timeline: TimelinePoint, scope: UndoScope) {
        self.undo_points.push(UndoPoint { timeline, origin: self.origin.clone(), scope });
    }

    fn frame_start(&mut self) {
        self.move_camera(Framing::of(self.config(), self.runner.settings()));
    }

    fn move_camera(&mut self, framing: Framing) {
        self.effects.push(Effect::MoveCamera(self.runner.rule().key(), framing));
    }
}
