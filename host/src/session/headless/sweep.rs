//! Many runs of one template, side by side, each until its outcome is known.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;

use crossbeam_channel::Sender;

use super::RunTemplate;
use super::recorder::{Measuring, Recorded, Recorder};
use crate::catalog::Preset;
use crate::format::contact_sheet::Thumbnail;
use crate::session::job::catch_panic;
use crate::session::{Context, Probe};
use crate::worker::request::{Render, TakeSample};
use crate::world::{Fate, Problem, Result, Sample, View};

pub struct Sweep<'a> {
    pub context: &'a Context,
    pub template: &'a RunTemplate,
    pub runs: u64,
    /// The most generations in a run.
    pub steps: u64,
    pub measuring: &'a Measuring,
    /// Describes the run with this index.
    pub trial: &'a (dyn Fn(u64) -> Trial + Sync),
    pub is_interrupted: &'a (dyn Fn() -> bool + Sync),
}

pub struct Trial {
    /// What sets this run apart.
    pub layer: Preset,
    /// The same, as the first fields of its rows in a table.
    pub labels: Vec<String>,
    pub wants_thumbnail: bool,
}

pub struct Outcome {
    pub ending: Ending,
    /// Where that was seen.
    pub generation: u64,
    /// Of the last generation that was computed.
    pub sample: Sample,
    pub recorded: Recorded,
    pub thumbnail: Option<Thumbnail>,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// There was no verdict in time.
    Active,
    Judged(Fate),
    /// The sweep's condition held.
    Stopped,
}

/// What the threads of a sweep share.
#[derive(Default)]
struct Progress {
    next_run: AtomicU64,
    cancelled: AtomicBool,
}

impl Sweep<'_> {
    /// Gives `report` the runs in order, however many threads there are. It returns whether to go
    /// on. If the sweep ends early, the runs that have been completed by then are still reported.
    pub fn run(&self, mut report: impl FnMut(u64, Result<Outcome>) -> bool) {
        let mut context = self.context.clone();
        let threads = context.options.resources.threads;
        let lanes = (threads as u64).min(self.runs).max(1) as usize;
        context.options.resources.threads = threads / lanes;
        let progress = Progress::default();
        let (sender, finished) = crossbeam_channel::bounded(lanes);
        thread::scope(|scope| {
            for sender in vec![sender; lanes] {
                scope.spawn(|| self.run_lane(&context, &progress, sender));
            }
            let mut out_of_turn = BTreeMap::new();
            let mut next_to_report = 0;
            for (index, outcome) in finished {
                out_of_turn.insert(index, outcome);
                while let Some(outcome) = out_of_turn.remove(&next_to_report) {
                    if !report(next_to_report, outcome) {
                        progress.cancelled.store(true, Relaxed);
                    }
                    next_to_report += 1;
                }
            }
            for (index, outcome) in out_of_turn {
                report(index, outcome);
            }
        });
    }

    /// Takes one run after another, on one worker.
    fn run_lane(
        &self,
        context: &Context,
        progress: &Progress,
        finished: Sender<(u64, Result<Outcome>)>,
    ) {
        let goes_on = || !(self.is_interrupted)() && !progress.cancelled.load(Relaxed);
        let fresh_probe = || Probe::new(context, self.template.rule.clone());
        let mut probe = fresh_probe();
        while goes_on() {
            let index = progress.next_run.fetch_add(1, Relaxed);
            if index >= self.runs {
                return;
            }
            let outcome = match catch_panic(|| self.run_one(&mut probe, index, &goes_on)) {
                Ok(Some(outcome)) => Ok(outcome),
                Ok(None) => return,
                // What interrupts a sweep may kill its workers too, which says nothing of the run.
                Err(_) if (self.is_interrupted)() => return,
                Err(problem) => {
                    probe = fresh_probe();
                    Err(problem)
                }
            };
            let _ = finished.send((index, outcome));
        }
    }

    /// Returns `None` if the sweep was ended in the middle of the run.
    fn run_one(
        &self,
        probe: &mut Probe,
        index: u64,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Option<Outcome>> {
        let trial = (self.trial)(index);
        let mut run = self.template.start(probe, &trial.layer)?;
        run.watch(self.measuring.watch());
        let mut recorder = Recorder::new(self.measuring, trial.labels, run.generation)?;
        let last = run.generation.saturating_add(self.steps);
        let (mut ending, mut generation) = loop {
            let piece = self.measuring.longest_piece().min(last - run.generation);
            let advanced = run.advance(piece, |_| goes_on())?;
            run.check_limit(&advanced)?;
            for sample in &advanced.samples {
                recorder.add(sample)?;
            }
            let is_at_end = run.generation >= last;
            // A suspected repeat is followed up past the end, where the condition does not count.
            let is_stopped = advanced.has_met_condition() && run.generation <= last;
            match advanced.verdict {
                // A run that has gone on for the sake of its rows keeps its verdict.
                Some(verdict) if is_stopped && verdict.generation < run.generation => {
                    break (Ending::Judged(verdict.fate), verdict.generation);
                }
                _ if is_stopped => break (Ending::Stopped, run.generation),
                Some(verdict) if is_at_end || !self.measuring.wants_rows() => {
                    break (Ending::Judged(verdict.fate), verdict.generation);
                }
                _ if !goes_on() => return Ok(None),
                _ if is_at_end => break (Ending::Active, last),
                _ => {}
            }
        };
        let sample = run.ask(TakeSample)?;
        let mut thumbnail = None;
        if trial.wants_thumbnail {
            let view = View::fitting(run.picture_area()?, Thumbnail::SAMPLES).showing(run.layer);
            thumbnail = Some(Thumbnail::of(&run.ask(Render(view))?, &run.colors));
        }
        // Only now that the last generation has been read may a run with rows go past it.
        if ending == Ending::Active
            && self.measuring.wants_rows()
            && let Some(verdict) = run.follow_up_repeat(|_| goes_on())?
        {
            ending = Ending::Judged(verdict.fate);
            generation = verdict.generation;
        }
        let warnings = run.warnings();
        run.return_worker(probe);
        let recorded = recorder.finish()?;
        Ok(Some(Outcome { ending, generation, sample, recorded, thumbnail, warnings }))
    }
}
