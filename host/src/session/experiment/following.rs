//! Keeping an experiment in step with its worker, its rule's source and its files.

use std::sync::Arc;
use std::time::Instant;

use super::{Experiment, Framing};
use crate::catalog::{Scan, Source};
use crate::session::job::Job;
use crate::session::runner::News;
use crate::session::{Plan, Probe, Shelf};
use crate::worker::Tempo;
use crate::world::{Edit, Parsed, Problem};

impl Experiment {
    /// Takes in what has happened, and starts what is due. A hidden experiment stands still.
    pub(in crate::session) fn poll(
        &mut self,
        scan: &Arc<Scan>,
        source: Option<&Source>,
        shown: bool,
    ) -> bool {
        self.runner.fill = self.fill();
        let tempo = Tempo { speed: self.plan.speed, stride: 1 << self.plan.step_log };
        self.runner.tempo = (self.running && shown && self.journeys.is_empty()).then_some(tempo);
        let (frame, state) =
            (self.runner.frame.clone(), (self.is_busy(), self.is_stuck(), self.saving.len()));
        let news = self.runner.poll();
        let eventful = !news.is_empty() || !Arc::ptr_eq(&frame, &self.runner.frame);
        news.into_iter().for_each(|news| self.hear(news));
        if !self.journeys.is_empty() && self.runner.is_settled() {
            self.journey();
        }
        self.saving.retain(|job| {
            let saved = job.finished().map(|saved| match saved {
                Ok(remark) => self.remark = Some((remark, Instant::now())),
                Err(problem) => self.notice = Some(problem),
            });
            saved.is_none()
        });
        if let Some(source) = source {
            self.follow_source(source);
        }
        self.follow_files(scan)
            || eventful
            || state != (self.is_busy(), self.is_stuck(), self.saving.len())
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Refused(edit, cause) => {
                if let Edit::Move { area, .. } = edit {
                    self.unmoved.get_or_insert(area);
                }
                self.notice = Some(cause.into());
            }
            News::WouldDrop(edit, cells) => self.dropping = Some((edit, cells)),
            News::Stopped(cause) => {
                (self.running, self.notice) =
                    (false, Some(format!("The run has stopped: {cause}").into()))
            }
            News::Copied(errand, cells) => self.deliver(errand, cells),
            News::Parsed(Parsed::Mine(params)) => self.set_params(params, true),
            News::Parsed(Parsed::Wrong(cause)) => self.notation_problem = Some(cause),
            News::Parsed(Parsed::NotMine) => {
                let example = self.rule().string(self.traits());
                self.notation_problem =
                    Some(format!("this rule's strings look like {example}, with no grid"));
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
            let opened = self.opened.clone();
            self.stocking = Some(Job::start(move || {
                shelf.refreshed(&mut Probe::new(&context, rule), &scan, opened.as_deref())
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
        self.set_params(self.setup().params, true);
    }

    /// Applies only what differs between two versions of a preset, so the user's own changes stay.
    fn apply_changes(&mut self, old: &Plan, new: &Plan) {
        fn carry<T: PartialEq + Clone>(target: &mut T, old: &T, new: &T) -> bool {
            (old != new).then(|| target.clone_from(new)).is_some()
        }
        let (before, mut setup, plan) = (self.scenery(), self.setup(), &mut self.plan);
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
        carry(&mut plan.step_log, &old.step_log, &new.step_log);
        carry(&mut plan.palette, &old.palette, &new.palette);
        // What Reset returns a slider to.
        plan.setup = new.setup.clone();
        let resized = carry(&mut setup.size, &old.setup.size, &new.setup.size);
        let zoomed = carry(&mut plan.cell_pixels, &old.cell_pixels, &new.cell_pixels);
        let follows = carry(&mut plan.follow, &old.follow, &new.follow);
        if carry(&mut plan.center, &old.center, &new.center) || follows || resized || zoomed {
            self.framing = Some(Framing { exact: zoomed, ..Framing::of(plan) });
        }
        if carry(&mut plan.start, &old.start, &new.start) {
            self.start_with(setup, before)
        } else {
            self.configure(setup)
        }
    }
}
