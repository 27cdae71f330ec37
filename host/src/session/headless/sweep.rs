//! Many runs of one recipe, side by side, each until its outcome is known.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use crate::catalog::Preset;
use crate::format::contact_sheet::Thumbnail;
use crate::session::{Context, Probe, RunTemplate};
use crate::worker::Watch;
use crate::world::{Fate, Result, Sample, View};

pub struct Sweep<'a> {
    pub context: &'a Context,
    pub template: &'a RunTemplate,
    pub runs: u64,
    /// The most generations in a run.
    pub steps: u64,
}

pub struct Trial {
    /// What sets this run apart.
    pub layer: Preset,
    pub pictured: bool,
}

pub struct Outcome {
    /// `None` if it was still unknown at the end.
    pub fate: Option<Fate>,
    /// Where the run ended.
    pub generation: u64,
    pub sample: Sample,
    pub thumbnail: Option<Thumbnail>,
}

impl Sweep<'_> {
    /// Gives `report` the runs in order, however many threads there are. Either `goes_on` or
    /// `report` may end the sweep; the runs that have been completed by then are still reported.
    pub fn run(
        &self,
        trial: &(dyn Fn(u64) -> Trial + Sync),
        goes_on: &(dyn Fn() -> bool + Sync),
        mut report: impl FnMut(u64, Result<Outcome>) -> bool,
    ) {
        let mut context = self.context.clone();
        let threads = &mut context.options.resources.threads;
        let lanes = (*threads as u64).min(self.runs).max(1) as usize;
        *threads /= lanes;
        let (next, useless, (sender, finished)) =
            (AtomicU64::new(0), AtomicBool::new(false), mpsc::channel());
        let goes_on = || goes_on() && !useless.load(Relaxed);
        thread::scope(|scope| {
            for sender in vec![sender; lanes] {
                let (context, next, goes_on) = (&context, &next, &goes_on);
                scope.spawn(move || {
                    let fresh = || Probe::new(context, self.template.rule.clone());
                    let mut probe = fresh();
                    while let index = next.fetch_add(1, Relaxed)
                        && index < self.runs
                        && let Some(outcome) =
                            self.one(&mut probe, &trial(index), goes_on).transpose()
                    {
                        if outcome.is_err() {
                            probe = fresh();
                        }
                        let _ = sender.send((index, outcome));
                    }
                });
            }
            let (mut early, mut due) = (BTreeMap::new(), 0);
            for (index, outcome) in finished {
                early.insert(index, outcome);
                while let Some(outcome) = early.remove(&due) {
                    useless.fetch_or(!report(due, outcome), Relaxed);
                    due += 1;
                }
            }
            for (index, outcome) in early {
                report(index, outcome);
            }
        });
    }

    /// `None` if the sweep has been ended.
    fn one(
        &self,
        probe: &mut Probe,
        trial: &Trial,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Option<Outcome>> {
        if !goes_on() {
            return Ok(None);
        }
        let mut batch = self.template.start(probe, &trial.layer)?;
        batch.watch(Watch::Verdict);
        let last = batch.generation.saturating_add(self.steps);
        let verdict = batch.advance(self.steps, |_| goes_on())?.verdict;
        if verdict.is_none() && !goes_on() {
            return Ok(None);
        }
        let (sample, mut thumbnail) = (batch.sample()?, None);
        if trial.pictured {
            let area = batch.occupied()?.unwrap_or(batch.config.settings.size.rect());
            let frame = batch.render(View::fitting(area, Thumbnail::SAMPLES))?;
            thumbnail = Some(Thumbnail::of(&frame, &batch.colors));
        }
        batch.give_back(probe);
        let generation = verdict.map_or(last, |verdict| verdict.generation);
        Ok(Some(Outcome {
            fate: verdict.map(|verdict| verdict.fate),
            generation,
            sample,
            thumbnail,
        }))
    }
}
