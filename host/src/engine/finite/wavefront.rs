//! Advances a large world by several generations in one pass over its memory.
//!
//! A world that is larger than the cache would be fetched from memory again for every generation,
//! and its threads would wait for one another after each. So it is cut into strips, which form a
//! ring. A strip holds an even and an odd generation, and can advance as soon as its two neighbors
//! have caught up with it. The rest of the world does not matter.
//!
//! Each thread takes an arc of the ring and moves a front along it. At each position, the strip at
//! the front takes its first step, the one behind it its second, and so on, while all of them are
//! still in the cache. The strips at an arc's ends cannot advance without the next arc, so the wave
//! narrows by one strip at either end with each generation. That leaves a wedge around each
//! boundary, which a second phase fills. Here are two arcs and three generations, with `w` for the
//! waves and a dot for the wedges:
//!
//! ```text
//! third step    ...wwww... ...wwww...
//! second step   ..wwwwww.. ..wwwwww..
//! first step    .wwwwwwww. .wwwwwwww.
//! ```
//!
//! Threads share no strip within a phase, so they meet only twice in a pass.

use rayon::ThreadPool;
use rayon::prelude::*;

use crate::engine::Machine;

/// Advances the middle of three strips from the generation given, counted from the pass's start.
pub type Step<'a, Strip> = &'a (dyn Fn([&mut Strip; 3], usize) -> Result<(), String> + Sync);

/// The most generations that one pass over this many strips can take on all threads.
pub fn most_generations(strips: usize, machine: &Machine) -> usize {
    // An arc of fewer than six strips could take only one generation.
    let arcs = machine.resources.threads.min(strips / 6).max(1);
    (strips / arcs / 2).saturating_sub(1)
}

/// Advances every strip by `generations`. There must be at least 2 × (`generations` + 1) strips.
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
        for front in 0..length {
            for generation in 0..generations.min(front) {
                let index = front - generation;
                if index > generation && index + generation + 1 < length {
                    advance(arc, index, generation)?;
                }
            }
        }
        Ok(())
    };
    let fill_wedge = |arc: &mut [&mut Strip]| {
        for generation in 0..generations {
            for index in wedge - 1 - generation..=wedge + generation {
                advance(arc, index, generation)?;
            }
        }
        Ok(())
    };
    let mut ring: Vec<&mut Strip> = strips.iter_mut().collect();
    on_arcs(&mut ring, &lengths, pool, wave)?;
    // Each arc now starts with a whole wedge.
    ring.rotate_right(wedge);
    on_arcs(&mut ring, &lengths, pool, fill_wedge)
}

/// Cuts `ring` into arcs of these `lengths`, and does `work` on each.
fn on_arcs<T: Send>(
    mut ring: &mut [T],
    lengths: &[usize],
    pool: Option<&ThreadPool>,
    work: impl Fn(&mut [T]) -> Result<(), String> + Sync + Send,
) -> Result<(), String> {
    let arcs: Vec<&mut [T]> =
        lengths.iter().filter_map(|&length| ring.split_off_mut(..length)).collect();
    match pool {
        Some(pool) if arcs.len() > 1 => pool.install(|| arcs.into_par_iter().try_for_each(work)),
        _ => {
            for arc in arcs {
                work(arc)?;
            }
            Ok(())
        }
    }
}
