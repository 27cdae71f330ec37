//! One rule in the window: its world, its settings and its files.

mod editing;
mod following;
mod keeping;
mod recording;
mod saving;
mod traveling;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use self::following::Attachments;
use self::keeping::Keeper;
use self::recording::Recording;
pub use self::saving::{Errand, Options};
use self::traveling::Journey;
use super::config::launch_args::Resolved;
use super::config::preset_store::LoadedPreset;
use super::history::initial_edits::InitialEdits;
use super::history::series::PlotSeries;
use super::job::Job;
use super::rules::file_params::{FileFinder, attached};
use super::rules::loaded::Rule;
use super::runner::Runner;
use super::{Context, PresetStore, Probe, RuleRegistry, RunConfig, Wanted};
use crate::catalog::{Controls, File, Scan, Viewpoint};
use crate::format::RuleString;
use crate::worker::{Request, Status};
use crate::world::{
    Color, Edit, Fate, Fill, Frame, Problem, Rect, Result, Traits, View, WorldSettings,
};

pub struct Experiment {
    pub running: bool,
    /// The plan in force. Its `settings` is the one that it began with; see [`Self::settings`].
    pub config: RunConfig,
    pub shelf: PresetStore,
    /// The preset that the plan came from, as last applied.
    pub preset: Option<Arc<LoadedPreset>>,
    /// A change of camera that the window has yet to make.
    pub framing: Option<Framing>,
    /// Where the camera is, as the window last told.
    pub viewpoint: Viewpoint,
    pub recording: Option<Recording>,
    /// Why the last edit was refused, or how the rule failed. The user may dismiss it.
    pub notice: Option<Problem>,
    /// Why the last rule string was not taken.
    pub notation_problem: Option<String>,
    /// Why the rule's newest source is not the one running.
    reload_problem: Option<Problem>,
    /// Why no worker has the world.
    loss: Option<Problem>,
    /// Whether a fault, rather than the user, stopped the run.
    interrupted: bool,
    /// The name of the file that was opened with this rule.
    opened: Option<String>,
    /// A change that waits for the user's consent, and how many cells it would lose.
    pub dropping: Option<(Edit, u128)>,
    /// Pattern text that the window has yet to put on the clipboard.
    pub copied: Option<String>,
    /// The rule string that was last entered.
    entered: RuleString,
    /// The cells under another rule, which the session has yet to open.
    pub(super) transplant: Option<Wanted>,
    /// Where a selection still is, because moving it was refused.
    pub unmoved: Option<Rect>,
    /// A piece of good news, and when it came.
    pub remark: Option<(String, Instant)>,
    /// The parameter that was last set, and when, so that a slider's drag is undone as one.
    last_param: Option<(String, Instant)>,
    /// Those that wait for the world to settle.
    journeys: Vec<Journey>,
    /// Each gives the name of the file that it has written.
    saving: Vec<Job<Result<String>>>,
    /// Each gives its file, and whether that becomes the current preset.
    presetting: Vec<Job<Result<(File, bool)>>>,
    /// Such a file, which is not to be applied when it shows up.
    own_save: Option<File>,
    /// Why the last save failed, which a later one puts right.
    failed_save: Option<Problem>,
    sketch: InitialEdits,
    keeper: Keeper,
    attachments: Attachments,
    context: Context,
    runner: Runner,
    /// The fingerprint of the last source that was tried.
    tried: u64,
    loading: Option<Job<Result<Arc<Rule>>>>,
    stocking: Option<Job<PresetStore>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    pub area: Rect,
    /// `None` to fit the area.
    pub cell_pixels: Option<f64>,
    /// Whether to keep `cell_pixels` even where the area would almost fit.
    pub exact: bool,
    pub follow: bool,
    pub center: Option<[f64; 2]>,
}

impl Experiment {
    /// Blocks until the world has started. Only the files that were asked for must be good.
    pub(super) fn open(
        mut probe: Probe,
        scan: &Arc<Scan>,
        index: &RuleRegistry,
        resolved: &Resolved,
    ) -> Result<Self> {
        let opened = scan
            .opened
            .as_ref()
            .filter(|opened| resolved.layers.iter().any(|(file, _)| file == *opened))
            .map(|file| file.name.clone());
        // The built-ins first, as the last good versions of any files that are broken at launch.
        let shelf = PresetStore::default().refreshed(&mut probe, &Arc::new(Scan::built_in()), None);
        let shelf = shelf.refreshed(&mut probe, scan, opened.as_deref());
        let default = shelf.default_preset().filter(|_| resolved.wants_default(index));
        let layers: Vec<_> =
            default.iter().map(|own| &own.preset).chain(resolved.all_layers()).collect();
        let mut config = RunConfig::compose(&mut probe, &layers)?;
        let (world, fill) = config.start.world(config.settings.clone(), &shelf.controls.fill);
        Ok(Self {
            // Someone else's pattern, or a world in the middle of its run, is to be looked at first.
            running: resolved.layers.iter().all(|(file, _)| file.is_toml())
                && (config.start.generation == 0 || config.start.cells.is_none()),
            sketch: InitialEdits::on(&world),
            runner: Runner::start(&probe.context, probe.rule.clone(), world, fill)?,
            preset: resolved.layers.last().map_or(default, |(file, _)| shelf.get(&file.name)),
            framing: Some(Framing::of(&config)),
            notice: None,
            notation_problem: None,
            reload_problem: None,
            loss: None,
            interrupted: false,
            tried: probe.rule.source.fingerprint,
            context: probe.context,
            loading: None,
            stocking: None,
            opened,
            dropping: None,
            copied: None,
            entered: RuleString::default(),
            transplant: None,
            unmoved: None,
            remark: None,
            last_param: None,
            journeys: Vec::new(),
            saving: Vec::new(),
            presetting: Vec::new(),
            own_save: None,
            failed_save: None,
            keeper: Keeper::default(),
            attachments: Attachments::default(),
            recording: None,
            viewpoint: config.viewpoint,
            config,
            shelf,
        })
    }

    pub fn rule(&self) -> &Arc<Rule> {
        &self.runner.rule
    }

    pub fn controls(&self) -> Arc<Controls> {
        self.shelf.controls.clone()
    }

    pub fn settings(&self) -> WorldSettings {
        self.runner.settings()
    }

    pub fn traits(&self) -> &Traits {
        &self.runner.traits
    }

    pub fn status(&self) -> &Status {
        &self.runner.status
    }

    pub fn frame(&self) -> &Arc<Frame> {
        &self.runner.frame
    }

    /// A finite world, or the bounds of the pattern on the plane.
    pub fn occupied(&self) -> Rect {
        self.status().world.bounds.unwrap_or(self.settings().size.rect())
    }

    pub fn colors(&self) -> Vec<Color> {
        self.config
            .palette
            .as_ref()
            .unwrap_or(&self.shelf.controls.palette)
            .resolve(&self.traits().states)
    }

    pub fn fate(&self) -> Option<Fate> {
        self.status().verdict.map(|verdict| verdict.fate)
    }

    /// Whether the world will never change again.
    pub fn is_frozen(&self) -> bool {
        matches!(self.fate(), Some(Fate::Empty | Fate::Frozen))
    }

    pub fn chart(&self) -> &PlotSeries {
        &self.runner.chart
    }

    /// Asks for a cell's state. Returns the last cell whose state has come, with that state.
    pub fn inspect(&mut self, cell: Option<(i64, i64)>) -> Option<((i64, i64), u8)> {
        self.runner.peek = cell;
        cell.and(self.runner.peeked)
    }

    fn finder(&self) -> FileFinder<'_> {
        FileFinder::new(
            &self.context.workbench,
            &self.rule().description,
            self.config.folder.as_deref(),
        )
    }

    /// The live files that parameters name. A built-in one has no path, but its name from the
    /// workbench folder on.
    pub fn named_files(&self) -> Vec<Result<PathBuf, String>> {
        let files = attached(&self.rule().description, &self.settings().params).into_keys();
        let place = |file: String| {
            self.finder().path(&file).ok_or_else(|| format!("presets/{}/{file}", self.rule().id()))
        };
        files.filter(|file| !self.config.files.contains_key(file)).map(place).collect()
    }

    /// Whether a new version of the rule is on its way in, or the world on its way back.
    pub fn is_busy(&self) -> bool {
        self.loading.is_some() || self.runner.is_busy() || !self.journeys.is_empty()
    }

    /// Like [`Self::is_busy`], but not for a quick move along the timeline.
    pub fn is_loading(&self) -> bool {
        self.loading.is_some() || (self.runner.is_busy() && !self.runner.is_seeking_briefly())
    }

    /// What stays wrong until a file is mended.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.reload_problem.iter().chain(&self.loss).chain(self.shelf.problems())
    }

    fn fill(&self) -> Fill {
        self.config.start.fill(&self.shelf.controls.fill)
    }

    pub fn look(&mut self, view: View) {
        self.runner.view = Some(view);
    }

    /// While a long step is under way, this stops it.
    pub fn toggle_running(&mut self) {
        if self.running || self.status().stepping { self.pause() } else { self.running = true }
    }

    pub(super) fn pause(&mut self) {
        (self.running, self.interrupted, self.runner.tempo) = (false, false, None);
        self.runner.request(Request::Run(None));
    }

    /// In the past, this follows the run as it went, edits included.
    pub fn step(&mut self) {
        let (from, stride) = (self.position(), 1 << self.config.step_log);
        if from < *self.span().end() {
            return self.seek(from.saturating_add(stride));
        }
        (self.running, self.interrupted, self.runner.tempo) = (false, false, None);
        self.runner.request(Request::Advance(stride));
    }

    /// Grows whenever the world changes other than by running.
    pub(super) fn revision(&self) -> u64 {
        self.runner.version().0
    }

    /// Whether the rule has been in one call for suspiciously long.
    pub fn is_stuck(&self) -> bool {
        self.runner.is_stuck()
    }
}

impl Framing {
    fn fitting(area: Rect) -> Self {
        Self { area, cell_pixels: None, center: None, exact: false, follow: false }
    }

    fn of(config: &RunConfig) -> Self {
        Self {
            area: config.start.area(&config.settings),
            cell_pixels: config.viewpoint.cell_pixels,
            center: config.viewpoint.center,
            follow: config.viewpoint.follow,
            exact: false,
        }
    }
}
