//! One rule in the window: its world, its settings and its files.

mod editing;
mod following;

use std::sync::Arc;
use std::time::Instant;

use super::choice::Resolved;
use super::job::Job;
use super::rule::Rule;
use super::runner::Runner;
use super::shelf::Stocked;
use super::{Context, Direction, Index, Plan, Probe, Shelf};
use crate::catalog::{Controls, Scan};
use crate::worker::{Request, Status};
use crate::world::{Color, Edit, Fill, Frame, Problem, Rect, Result, Setup, Traits, View};

pub struct Experiment {
    pub running: bool,
    /// The plan in force. Its `setup` is the one that it began with; see [`Self::setup`].
    pub plan: Plan,
    pub shelf: Shelf,
    /// The preset that the plan came from, as last applied.
    pub preset: Option<Arc<Stocked>>,
    /// A change of camera that the window has yet to make.
    pub framing: Option<Framing>,
    /// Why the last edit was refused, or how the rule failed. The user may dismiss it.
    pub notice: Option<Problem>,
    /// Why the last rule string was not taken.
    pub notation_problem: Option<String>,
    /// Why the rule's newest source is not the one running.
    reload_problem: Option<Problem>,
    /// Whether a fault, rather than the user, stopped the run.
    interrupted: bool,
    /// The name of the file that was opened with this rule.
    opened: Option<String>,
    /// A change that waits for the user's consent, and how many cells it would lose.
    pub dropping: Option<(Edit, u128)>,
    /// Pattern text that the window has yet to put on the clipboard.
    pub copied: Option<String>,
    /// Where a selection still is, because moving it was refused.
    pub unmoved: Option<Rect>,
    /// A piece of good news, and when it came.
    pub remark: Option<(String, Instant)>,
    /// The parameter that was last set, and when, so that a slider's drag is undone as one.
    last_param: Option<(String, Instant)>,
    /// Undos and redos that wait for the world to settle.
    journeys: Vec<Direction>,
    saving: Vec<Job<Result<String>>>,
    context: Context,
    runner: Runner,
    /// The fingerprint of the last source that was tried.
    tried: u64,
    loading: Option<Job<Result<Arc<Rule>>>>,
    stocking: Option<Job<Shelf>>,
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
        index: &Index,
        resolved: &Resolved,
    ) -> Result<Self> {
        let opened = scan
            .opened
            .as_ref()
            .filter(|opened| resolved.layers.iter().any(|(file, _)| file == *opened))
            .map(|file| file.name.clone());
        // The built-ins first, as the last good versions of any files that are broken at launch.
        let shelf = Shelf::default().refreshed(&mut probe, &Arc::new(Scan::built_in()), None);
        let shelf = shelf.refreshed(&mut probe, scan, opened.as_deref());
        let default = shelf.default_preset().filter(|_| resolved.wants_default(index));
        let layers: Vec<_> =
            default.iter().map(|own| &own.preset).chain(resolved.all_layers()).collect();
        let mut plan = Plan::compose(&mut probe, &layers)?;
        let start = plan.start.edit(plan.setup.clone(), &shelf.controls.fill);
        Ok(Self {
            // Someone else's pattern is to be looked at first.
            running: !resolved.layers.iter().any(|(file, _)| !file.is_toml()),
            runner: Runner::start(
                &probe.context,
                probe.rule.clone(),
                start,
                plan.start.fill(&shelf.controls.fill),
            )?,
            preset: resolved.layers.last().map_or(default, |(file, _)| shelf.get(&file.name)),
            framing: Some(Framing::of(&plan)),
            notice: None,
            notation_problem: None,
            reload_problem: None,
            interrupted: false,
            tried: probe.rule.source.fingerprint,
            context: probe.context,
            loading: None,
            stocking: None,
            opened,
            dropping: None,
            copied: None,
            unmoved: None,
            remark: None,
            last_param: None,
            journeys: Vec::new(),
            saving: Vec::new(),
            plan,
            shelf,
        })
    }

    pub fn rule(&self) -> &Arc<Rule> {
        &self.runner.rule
    }

    pub fn controls(&self) -> Arc<Controls> {
        self.shelf.controls.clone()
    }

    pub fn setup(&self) -> Setup {
        self.runner.setup()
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
        self.status().world.bounds.unwrap_or(self.setup().size.rect())
    }

    pub fn colors(&self) -> Vec<Color> {
        self.plan
            .palette
            .as_ref()
            .unwrap_or(&self.shelf.controls.palette)
            .resolve(&self.traits().states)
    }

    /// Whether the world will never change again. With chance, a still generation proves nothing.
    pub fn is_frozen(&self) -> bool {
        self.traits().pure && self.status().world.still
    }

    /// Whether a new version of the rule is on its way in, or the world on its way back.
    pub fn is_busy(&self) -> bool {
        self.loading.is_some() || self.runner.is_busy() || !self.journeys.is_empty()
    }

    /// What stays wrong until a file is mended.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.reload_problem.iter().chain(self.shelf.problems())
    }

    fn fill(&self) -> Fill {
        self.plan.start.fill(&self.shelf.controls.fill)
    }

    pub fn look(&mut self, view: View) {
        self.runner.view = Some(view);
    }

    /// While a long step is under way, this stops it.
    pub fn toggle_running(&mut self) {
        if self.running || self.status().stepping { self.pause() } else { self.running = true }
    }

    fn pause(&mut self) {
        (self.running, self.interrupted, self.runner.tempo) = (false, false, None);
        self.runner.request(Request::Run(None));
    }

    pub fn step(&mut self) {
        (self.running, self.interrupted, self.runner.tempo) = (false, false, None);
        self.runner.request(Request::Advance(1 << self.plan.step_log));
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

    fn of(plan: &Plan) -> Self {
        Self {
            area: plan.start.area(&plan.setup),
            cell_pixels: plan.cell_pixels,
            center: plan.center,
            follow: plan.follow,
            exact: false,
        }
    }
}
