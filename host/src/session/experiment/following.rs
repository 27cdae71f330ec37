//! Keeping an experiment in step with its worker, its rule's source and its files.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Errand, Experiment, Framing};
use crate::catalog::{Scan, Source};
use crate::session::job::Job;
use crate::session::runner::News;
use crate::session::{PresetStore, Probe, RunConfig};
use crate::worker::Tempo;
use crate::world::{Edit, Parsed, Problem};

/// The files that parameters name may lie anywhere, so they are looked at this often.
const GLANCE: Duration = Duration::from_millis(100);

impl Experiment {
    /// Takes in what has happened, and starts what is due. A hidden experiment stands still.
    pub(in crate::session) fn poll(
        &mut self,
        scan: &Arc<Scan>,
        source: Option<&Source>,
        shown: bool,
    ) -> bool {
        self.runner.fill = self.fill();
        let tempo = Tempo { speed: self.config.speed, stride: 1 << self.config.step_log };
        self.runner.tempo = (self.running && shown && self.journeys.is_empty()).then_some(tempo);
        if self.runner.tempo.is_some() && self.runner.would_diverge() {
            self.runner.leave_past(self.position(), Some(self.scenery()));
        }
        let state =
            |own: &Self| (own.is_busy(), own.is_loading(), own.is_stuck(), own.runner.peeked);
        let (frame, before) = (self.runner.frame.clone(), state(self));
        let news = self.runner.poll();
        let eventful = !news.is_empty() || !Arc::ptr_eq(&frame, &self.runner.frame);
        news.into_iter().for_each(|news| self.hear(news));
        self.travel();
        self.pass_on(None);
        let saved = self.follow_saves();
        self.follow_attachments();
        if let Some(source) = source {
            self.follow_source(source);
        }
        self.follow_files(scan) || eventful || saved || before != state(self)
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Refused(edit, cause) => {
                self.sketch.forget(&edit);
                if let Edit::Move { area, .. } = edit {
                    self.unmoved.get_or_insert(area);
                }
                let params =
                    edit.settings().map(|settings| settings.params.clone()).unwrap_or_default();
                self.notice = Some(self.finder().blame(&params, cause.into()));
            }
            News::WouldDrop(edit, cells) => self.dropping = Some((edit, cells)),
            News::Stopped(cause) => {
                (self.running, self.notice) =
                    (false, Some(format!("The run has stopped: {cause}").into()))
            }
            News::Copied(errand, copy) => self.deliver(errand, copy),
            News::Shot(frame) => self.pass_on(Some(frame)),
            News::Parsed(Parsed::Mine(params)) => self.take_notation(params),
            News::Parsed(Parsed::Wrong(cause)) => self.notation_problem = Some(cause),
            News::Parsed(Parsed::NotMine) => {
                self.runner.send_errand(Errand::Transplant(self.entered.clone()))
            }
            News::Faulted(problem) => {
                (self.interrupted, self.running) = (self.interrupted || self.running, false);
                let cause = format!(
                    "{}\nThe world is back as it was just before, and paused.",
                    problem.cause
                );
                self.notice = Some(Problem { cause, ..problem });
            }
            News::Lost(problem) => self.loss = Some(problem),
            News::Restored => self.loss = None,
            News::Rejected(problem) => self.reload_problem = Some(problem),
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

    /// A change counts once it has held from one glance to the next, so that a save is seen whole.
    fn follow_attachments(&mut self) {
        if self.attachments.glanced.elapsed() < GLANCE {
            return;
        }
        let params = self.settings().params;
        let (stamps, own) = (self.finder().stamps(&params), &mut self.attachments);
        own.glanced = Instant::now();
        if std::mem::replace(&mut own.seen, stamps) == own.seen && own.read != own.seen {
            // The first look only tells what there is.
            let known = std::mem::replace(&mut own.read, own.seen.clone());
            self.notice.take_if(|_| !known.is_empty());
            self.set_params(params, true);
        }
    }

    /// Returns whether the shelf changed.
    fn follow_files(&mut self, scan: &Arc<Scan>) -> bool {
        // Until a save of our own is known, its file could be taken for the user's.
        if !self.presetting.is_empty() {
            return false;
        }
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

    fn restock(&mut self, shelf: PresetStore) {
        self.shelf = shelf;
        let own = self
            .own_save
            .as_ref()
            .and_then(|file| self.shelf.get(&file.name).filter(|new| new.file == *file));
        if let Some(own) = own {
            let RunConfig { title, about, settings, .. } = own.config.clone();
            self.config = RunConfig { title, about, settings, ..self.config.clone() };
            (self.preset, self.own_save) = (Some(own), None);
        } else if let Some(old) = self.preset.clone()
            && let Some(new) = self.shelf.get(&old.file.name)
        {
            if (new.revision, &new.file) != (old.revision, &old.file) {
                self.apply_changes(&old.config, &new.config);
            }
            self.preset = Some(new);
        }
    }

    /// Applies only what differs between two versions of a preset, so the user's own changes stay.
    fn apply_changes(&mut self, old: &RunConfig, new: &RunConfig) {
        fn carry<T: PartialEq + Clone>(target: &mut T, old: &T, new: &T) -> bool {
            (old != new).then(|| target.clone_from(new)).is_some()
        }
        let (before, mut settings, config) = (self.scenery(), self.settings(), &mut self.config);
        for (key, value) in new
            .settings
            .params
            .iter()
            .filter(|&(key, value)| old.settings.params.get(key) != Some(value))
        {
            settings.params.insert(key.clone(), value.clone());
        }
        carry(&mut settings.edges, &old.settings.edges, &new.settings.edges);
        carry(&mut settings.update, &old.settings.update, &new.settings.update);
        carry(&mut config.title, &old.title, &new.title);
        carry(&mut config.about, &old.about, &new.about);
        carry(&mut config.speed, &old.speed, &new.speed);
        carry(&mut config.step_log, &old.step_log, &new.step_log);
        carry(&mut config.palette, &old.palette, &new.palette);
        if old.settings.params != new.settings.params {
            config.files = new.files.clone();
        }
        // What Reset returns a slider to.
        config.settings = new.settings.clone();
        let resized = carry(&mut settings.size, &old.settings.size, &new.settings.size);
        let zoomed = old.viewpoint.cell_pixels != new.viewpoint.cell_pixels;
        if carry(&mut config.viewpoint, &old.viewpoint, &new.viewpoint) || resized {
            self.framing = Some(Framing { exact: zoomed, ..Framing::of(config) });
        }
        if carry(&mut config.start, &old.start, &new.start) {
            self.start_with(settings, before)
        } else {
            self.configure(settings)
        }
    }
}

/// What is known of the files that parameters name.
pub struct Attachments {
    glanced: Instant,
    seen: Vec<u64>,
    read: Vec<u64>,
}

impl Default for Attachments {
    fn default() -> Self {
        Self { glanced: Instant::now(), seen: Vec::new(), read: Vec::new() }
    }
}
