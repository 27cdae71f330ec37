//! One rule in the window: its world, its settings and its files.

use std::sync::Arc;

use super::choice::Resolved;
use super::job::Job;
use super::rule::Rule;
use super::runner::{News, Runner};
use super::shelf::Stocked;
use super::{Context, Index, Plan, Probe, Shelf, attach};
use crate::catalog::{Brush, Controls, Scan, Source};
use crate::worker::{Request, Status};
use crate::world::{
    Color, Edit, Fill, Frame, Params, Parsed, Problem, Result, Setup, Speed, Stroke, Traits, Value,
    View, fresh_seed,
};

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
    has_opened_file: bool,
    context: Context,
    runner: Runner,
    /// The fingerprint of the last source that was tried.
    tried: u64,
    loading: Option<Job<Result<Arc<Rule>>>>,
    stocking: Option<Job<Shelf>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// `None` to fit the world.
    pub cell_pixels: Option<f64>,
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
        let has_opened_file =
            resolved.layers.iter().any(|(file, _)| Some(file) == scan.opened.as_ref());
        // The built-ins first, as the last good versions of any files that are broken at launch.
        let shelf = Shelf::default().refreshed(&mut probe, &Arc::new(Scan::built_in()), false);
        let shelf = shelf.refreshed(&mut probe, scan, has_opened_file);
        let default = shelf.default_preset().filter(|_| resolved.wants_default(index));
        let layers: Vec<_> =
            default.iter().map(|own| &own.preset).chain(resolved.all_layers()).collect();
        let mut plan = Plan::compose(&mut probe, &layers)?;
        let start = plan.start.edit(plan.setup.clone(), &shelf.controls.fill);
        Ok(Self {
            running: true,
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
            has_opened_file,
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

    pub fn colors(&self) -> Vec<Color> {
        self.plan
            .palette
            .as_ref()
            .unwrap_or(&self.shelf.controls.palette)
            .resolve(&self.traits().states)
    }

    /// Whether the world will never change again. With chance, a still generation proves nothing.
    pub fn is_frozen(&self) -> bool {
        self.traits().pure && self.status().world.changed == Some(0)
    }

    /// Whether a new version of the rule is on its way in, or the world on its way back.
    pub fn is_busy(&self) -> bool {
        self.loading.is_some() || self.runner.is_busy()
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

    pub fn toggle_running(&mut self) {
        (self.running, self.interrupted) = (!self.running, false);
    }

    pub fn step(&mut self) {
        (self.running, self.interrupted, self.runner.speed) = (false, false, None);
        self.runner.request(Request::Advance(1));
    }

    pub fn choose(&mut self, preset: Arc<Stocked>) {
        self.plan = preset.plan.clone();
        (self.framing, self.preset) = (Some(Framing::of(&self.plan)), Some(preset));
        self.start_with(self.plan.setup.clone());
    }

    /// Back to the start of this run, with the same seed and the present settings.
    pub fn restart(&mut self) {
        self.start_with(self.setup());
    }

    pub fn restart_with_seed(&mut self, seed: u64) {
        self.plan.start.seed = Some(seed);
        self.restart();
    }

    fn start_with(&mut self, setup: Setup) {
        let edit = self.plan.start.edit(setup, &self.shelf.controls.fill);
        self.edit(edit);
    }

    /// Begins a new run, which Restart then repeats.
    pub fn randomize(&mut self) {
        let (seed, start) = (fresh_seed(), &mut self.plan.start);
        (start.seed, start.generation, start.cells) = (Some(seed), 0, None);
        self.edit(Edit::Randomize { fill: self.fill(), seed });
    }

    pub fn clear(&mut self) {
        self.edit(Edit::Clear { fill: self.fill() });
    }

    pub fn paint(&mut self, brush: &Brush, from: (i64, i64), to: (i64, i64), seed: u64) {
        let &Brush { radius, density, paints, spares, .. } = brush;
        self.edit(Edit::Paint(Stroke { from, to, radius, density, paints, spares, seed }));
    }

    pub fn set_param(&mut self, key: &str, value: Value) {
        let mut params = self.setup().params;
        params.insert(key.to_owned(), value);
        self.set_params(params);
    }

    fn set_params(&mut self, mut params: Params) {
        match attach::attach(
            &self.context.workbench,
            self.plan.folder.as_deref(),
            &self.rule().description,
            &mut params,
        ) {
            Ok(()) => self.configure(Setup { params, ..self.setup() }),
            Err(cause) => self.notice = Some(cause.into()),
        }
    }

    /// The answer comes later, as new parameters or as `notation_problem`.
    pub fn set_notation(&mut self, text: &str) {
        self.runner.request(Request::Parse(text.trim().to_owned()));
    }

    pub fn configure(&mut self, setup: Setup) {
        let old = self.setup();
        if setup == old {
            return;
        }
        if setup.size != old.size {
            self.framing.get_or_insert(Framing { cell_pixels: None, center: None });
        }
        let refill = (setup.params.iter()).any(|(key, value)| {
            self.shelf.controls.refills(key) && old.params.get(key) != Some(value)
        });
        self.edit(Edit::Configure {
            setup,
            fill: self.fill(),
            refill,
            random_ground: self.plan.start.cells.is_none(),
        });
    }

    fn edit(&mut self, edit: Edit) {
        if edit.setup().is_some() {
            (self.notice, self.notation_problem) = (None, None);
        }
        self.runner.edit(edit);
    }

    /// Takes in what has happened, and starts what is due. A hidden experiment stands still.
    pub(super) fn poll(&mut self, scan: &Arc<Scan>, source: Option<&Source>, shown: bool) -> bool {
        self.runner.fill = self.fill();
        self.runner.speed = self.speed().filter(|_| shown);
        let before = (self.runner.frame.clone(), self.is_busy());
        let news = self.runner.poll();
        let eventful = !news.is_empty() || !Arc::ptr_eq(&before.0, &self.runner.frame);
        news.into_iter().for_each(|news| self.hear(news));
        if let Some(source) = source {
            self.follow_source(source);
        }
        self.follow_files(scan) || eventful || before.1 != self.is_busy()
    }

    fn speed(&self) -> Option<Speed> {
        self.running.then_some(self.plan.speed)
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Refused(cause) => self.notice = Some(cause.into()),
            News::Parsed(Parsed::Mine(params)) => self.set_params(params),
            News::Parsed(Parsed::Wrong(cause)) => self.notation_problem = Some(cause),
            News::Parsed(Parsed::NotMine) => {
                self.notation_problem = Some("this is not one of this rule's strings".into())
            }
            News::Faulted(problem) => {
                (self.interrupted, self.running) = (self.interrupted || self.running, false);
                let cause = format!(
                    "{}\nThe world is back as it was just before, and paused.",
                    problem.cause
                );
                self.notice = Some(Problem { cause, ..problem });
            }
            News::Lost(problem) | News::Rejected(problem) => self.reload_problem = Some(problem),
            News::Reloaded => {
                self.running |= std::mem::take(&mut self.interrupted);
                (self.notice, self.reload_problem) = (None, None);
            }
        }
    }

    fn follow_source(&mut self, source: &Source) {
        match Job::take_finished(&mut self.loading) {
            Some(Ok(rule)) if rule.id() == self.rule().id() => self.runner.offer(rule),
            Some(Err(problem)) => self.reload_problem = Some(problem),
            _ => {}
        }
        // A newer save does not wait for an older one, which may hang as it loads.
        if source.fingerprint != self.tried {
            self.tried = source.fingerprint;
            let (context, source) = (self.context.clone(), source.clone());
            self.loading = Some(Job::start(move || Ok(Probe::load(&context, &source)?.rule)));
        }
    }

    /// Returns whether the shelf changed.
    fn follow_files(&mut self, scan: &Arc<Scan>) -> bool {
        let restocked =
            Job::take_finished(&mut self.stocking).map(|shelf| self.restock(shelf)).is_some();
        if self.stocking.is_none() && self.shelf.is_stale(scan, self.rule().source.fingerprint) {
            let (context, rule, shelf, scan) =
                (self.context.clone(), self.rule().clone(), self.shelf.clone(), scan.clone());
            let with_opened = self.has_opened_file;
            self.stocking = Some(Job::start(move || {
                shelf.refreshed(&mut Probe::new(&context, rule), &scan, with_opened)
            }));
        }
        restocked
    }

    fn restock(&mut self, shelf: Shelf) {
        self.shelf = shelf;
        if let Some(old) = self.preset.clone()
            && let Some(new) = self.shelf.get(&old.file.name)
        {
            if (new.revision, &new.file) != (old.revision, &old.file) {
                self.apply_changes(&old.plan, &new.plan);
            }
            self.preset = Some(new);
        }
        // The files that parameters name may have changed too.
        self.set_params(self.setup().params);
    }

    /// Applies only what differs between two versions of a preset, so the user's own changes stay.
    fn apply_changes(&mut self, old: &Plan, new: &Plan) {
        fn carry<T: PartialEq + Clone>(target: &mut T, old: &T, new: &T) -> bool {
            (old != new).then(|| target.clone_from(new)).is_some()
        }
        let (mut setup, plan) = (self.setup(), &mut self.plan);
        for (key, value) in
            new.setup.params.iter().filter(|&(key, value)| old.setup.params.get(key) != Some(value))
        {
            setup.params.insert(key.clone(), value.clone());
        }
        carry(&mut setup.edges, &old.setup.edges, &new.setup.edges);
        carry(&mut setup.update, &old.setup.update, &new.setup.update);
        carry(&mut plan.title, &old.title, &new.title);
        carry(&mut plan.about, &old.about, &new.about);
        carry(&mut plan.speed, &old.speed, &new.speed);
        carry(&mut plan.palette, &old.palette, &new.palette);
        let resized = carry(&mut setup.size, &old.setup.size, &new.setup.size);
        let zoomed = carry(&mut plan.cell_pixels, &old.cell_pixels, &new.cell_pixels);
        if carry(&mut plan.center, &old.center, &new.center) || resized || zoomed {
            self.framing = Some(Framing::of(plan));
        }
        // What Reset returns a slider to.
        plan.setup = new.setup.clone();
        if carry(&mut plan.start, &old.start, &new.start) {
            self.start_with(setup)
        } else {
            self.configure(setup)
        }
    }
}

impl Framing {
    fn of(plan: &Plan) -> Self {
        Self { cell_pixels: plan.cell_pixels, center: plan.center }
    }
}
