//! Advances a ring of strips by several generations, in an order that keeps each strip in the
//! cache and lets threads work without waiting for one another.
//!
//! A strip holds an even and an odd generation, and needs only its two neighbors to advance. Each
//! thread takes an arc of the ring and sends a wave through it that narrows by a strip at either
//! end with each generation. A second phase fills the wedges left between the arcs.

use rayon::ThreadPool;
use rayon::prelude::*;

use crate::engine::Machine;

/// Advances the middle of three strips from the generation given, counted from the pass's start.
pub type Step<'a, Strip> = &'a (dyn Fn([&mut Strip; 3], usize) -> Result<(), String> + Sync);

/// The most generations that one pass over this many strips can take on all threads.
pub fn most_generations(strips: usize, machine: &Machine) -> usize {
    (strips / machine.resources.threads.min(strips / 6).max(1) / 2).saturating_sub(1)
}

/// There must be at least 2 × (`generations` + 1) strips.
pub fn ring<Strip: Send>(
    strips: &mut [Strip],
    generations: usize,
    pool: Option<&ThreadPool>,
    step: Step<Strip>,
) -> Result<(), String> {
    let wedge = generations + 1;
    let count = pool.map_or(1, ThreadPool::current_num_threads).min(strips.len() / (2 * wedge));
    let lengths: Vec<usize> = (0..count).map(|arc| (strips.len() + arc) / count).collect();
    let advance =
        |arc: &mut [&mut Strip], index: usize, generation| match &mut arc[index - 1..=index + 1] {
            [before, strip, after] => step([before, strip, after], generation),
            _ => Ok(()),
        };
    let wave = |arc: &mut [&mut Strip]| {
        let length = arc.len();
        let order = (0..length).flat_map(|front| {
            (0..generations.min(front)).map(move |generation| (front - generation, generation))
        });
        order
            .filter(|&(index, generation)| index > generation && index + generation + 1 < length)
            .try_for_each(|(index, generation)| advance(arc, index, generation))
    };
    let fill_wedge = |arc: &mut [&mut Strip]| {
        (0..generations).try_for_each(|generation| {
            (wedge - 1 - generation..=wedge + generation)
                .try_for_each(|index| advance(arc, index, generation))
        })
    };
    let mut ring: Vec<&mut Strip> = strips.iter_mut().collect();
    on_arcs(&mut ring, &lengths, pool, wave)?;
    ring.rotate_right(wedge);
    on_arcs(&mut ring, &lengths, pool, fill_wedge)
}

fn on_arcs<T: Send>(
    mut ring: &mut [T],
    lengths: &[usize],
    pool: Option<&ThreadPool>,
    work: impl Fn(&mut [T]) -> Result<(), String> + Sync + Send,
) -> Result<(), String> {
    let arcs: Vec<&mut [T]> =
        lengths.iter().filter_map(|&length| ring.split_off_mut(..length)).collect();
    match pool.filter(|_| arcs.len() > 1) {
        Some(pool) => pool.install(|| arcs.into_par_iter().try_for_each(work)),
        None => arcs.into_iter().try_for_each(work),
    }
}
