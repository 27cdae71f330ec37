//! The same rule at ranges above 1, arranged to count for 64 cells at once.

use rulelab_sdk::Rect;

use crate::RockPaperScissors;

const LANES: usize = 64;

#[inline(always)]
pub fn step(rule: &RockPaperScissors, rect: &mut Rect) {
    let range = i32::from(rule.range);
    let offsets: Vec<(i32, i32)> = (-range..=range)
        .flat_map(|dy| (-range..=range).map(move |dx| (dx, dy)))
        .filter(|&(dx, dy)| rule.neighborhood.contains(dx, dy, range))
        .collect();
    let mut neighbors = Vec::new();
    for row in 0..rect.height() {
        neighbors.clear();
        neighbors.extend(offsets.iter().map(|&(dx, dy)| rect.source(row, dx, dy).as_chunks().0));
        for (chunk, states) in rect.source(row, 0, 0).as_chunks::<LANES>().0.iter().enumerate() {
            let mut rivals = [0; LANES];
            for lane in 0..LANES {
                rivals[lane] = rule.rival(states[lane]);
            }
            let mut counts = [0u8; LANES];
            for neighbor in &neighbors {
                let neighbor: &[u8; LANES] = &neighbor[chunk];
                for lane in 0..LANES {
                    counts[lane] =
                        counts[lane].saturating_add((neighbor[lane] == rivals[lane]).into());
                }
            }
            let next = &mut rect.output(row)[chunk * LANES..][..LANES];
            for lane in 0..LANES {
                next[lane] = rule.outcome(states[lane], counts[lane]);
            }
        }
    }
}
