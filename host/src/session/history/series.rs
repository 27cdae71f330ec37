//! The samples of one run, for the plots.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::world::Sample;

/// Beyond either limit, the older half of the samples is thinned out.
const MOST_COUNTS: usize = 1 << 20;
const MOST_SAMPLES: usize = 1 << 16;

#[derive(Clone, Default)]
pub struct PlotSeries {
    /// By rising generation.
    samples: Vec<Sample>,
    states: usize,
    measure_names: Vec<String>,
}

/// The series as the window sees it. It is too large to copy for each frame, so clones share it.
#[derive(Clone, Default)]
pub struct SharedSeries(Arc<Mutex<PlotSeries>>);

impl SharedSeries {
    pub fn read(&self) -> impl std::ops::Deref<Target = PlotSeries> {
        self.write()
    }

    pub(super) fn write(&self) -> MutexGuard<'_, PlotSeries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PlotSeries {
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// The most states that the rule has had.
    pub fn states(&self) -> usize {
        self.states
    }

    /// All measures that the rule has had.
    pub fn measure_names(&self) -> &[String] {
        &self.measure_names
    }

    /// The first sample, and then each that is at least `every` generations after the last taken.
    pub fn spaced(&self, every: u64) -> Vec<Sample> {
        let mut spaced = Vec::new();
        let mut due = 0;
        for sample in &self.samples {
            if sample.generation >= due {
                due = sample.generation.saturating_add(every);
                spaced.push(sample.clone());
            }
        }
        spaced
    }

    /// Takes the place of any samples from its generation on.
    pub fn add(&mut self, mut sample: Sample) {
        self.cut(sample.generation);
        // An edit changes the counts, but not what the step before it did.
        let replaced = self.samples.pop_if(|last| last.generation == sample.generation);
        sample.activity = sample.activity.or(replaced.and_then(|old| old.activity));
        self.states = self.states.max(sample.counts.len());
        self.note_measure_names(&mut sample);
        self.samples.push(sample);
        if self.samples.len() > MOST_SAMPLES.min(MOST_COUNTS / self.numbers_in_a_sample()) {
            self.thin();
        }
    }

    /// Lets samples share their names, which each brings anew from the worker.
    fn note_measure_names(&mut self, sample: &mut Sample) {
        match self.samples.last() {
            Some(last) if last.measure_names == sample.measure_names => {
                sample.measure_names = last.measure_names.clone();
            }
            _ => {
                for name in &*sample.measure_names {
                    if !self.measure_names.contains(name) {
                        self.measure_names.push(name.clone());
                    }
                }
            }
        }
    }

    fn numbers_in_a_sample(&self) -> usize {
        self.states + self.samples.last().map_or(0, |sample| sample.measure_values.len())
    }

    /// Evens out the older half, so that no stretch of the run is lost altogether.
    fn thin(&mut self) {
        let half = self.samples.len() / 2;
        let first = self.samples[0].generation;
        let end = self.samples[half].generation;
        // The spacing is a power of two, so that each thinning keeps a subset of the last one's.
        let spacing = (end - first).div_ceil(half as u64 / 2).next_power_of_two();
        self.samples.dedup_by_key(|sample| {
            if sample.generation < end { sample.generation / spacing } else { sample.generation }
        });
    }

    /// Drops what came after `generation`.
    pub fn cut(&mut self, generation: u64) {
        self.samples
            .truncate(self.samples.partition_point(|sample| sample.generation <= generation));
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.samples.len() * (size_of::<Sample>() + self.numbers_in_a_sample() * size_of::<u128>())
    }
}

#[test]
fn a_long_run_keeps_its_start_its_recent_past_and_no_wide_gap() {
    let mut series = PlotSeries::default();
    for generation in 0..100_000 {
        series.add(Sample { generation, counts: vec![0; 256], ..Sample::default() });
    }
    let generations: Vec<u64> = series.samples.iter().map(|sample| sample.generation).collect();
    assert!(generations.len() <= 4096 && generations[0] == 0);
    assert!(generations.ends_with(&Vec::from_iter(98_000..100_000)));
    assert!(generations.windows(2).all(|pair| pair[1] - pair[0] < 250));
}
