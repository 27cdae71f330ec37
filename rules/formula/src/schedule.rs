//! Which line an event follows.
//!
//! The host draws events at one rate, each with 32 random bits. The lines that match an event's two
//! states take shares of those bits, one after another in the order of the text. So lines that cannot
//! match the same pair share their draws. Saved worlds depend on all of this, so it must never change.

use std::collections::BTreeSet;

use crate::lower::LoweredEvent;

#[derive(Debug)]
pub struct Schedule {
    /// The most that the rates of the lines that match one pair add up to.
    pub rate: f64,
    lines: Vec<Line>,
    /// The states that lines name, and one that stands for all others.
    distinct_states: Vec<u8>,
}

#[derive(Debug)]
struct Line {
    from: Option<i64>,
    other_from: Option<Option<i64>>,
    rate: f64,
    /// How many of the 2³² values of the bits it takes.
    share: u64,
}

impl Line {
    /// `other` is `None` if the cell has no neighbor in this event.
    #[inline(always)]
    fn matches(&self, own: u8, other: Option<u8>) -> bool {
        let allows =
            |wanted: Option<i64>, state: u8| wanted.is_none_or(|wanted| wanted == state.into());
        allows(self.from, own)
            && self.other_from.is_none_or(|wanted| other.is_some_and(|other| allows(wanted, other)))
    }
}

impl Schedule {
    pub fn new(events: &[LoweredEvent], state_count: u16) -> Self {
        let line = |&LoweredEvent { from, other_from, rate, .. }: &LoweredEvent| Line {
            from,
            other_from,
            rate: rate.into(),
            share: 0,
        };
        let lines: Vec<Line> = events.iter().map(line).collect();
        let named: BTreeSet<i64> = lines
            .iter()
            .flat_map(|line| [line.from, line.other_from.flatten()])
            .flatten()
            .collect();
        let (mut distinct_states, unnamed): (Vec<u8>, Vec<u8>) = (0..=u8::MAX)
            .take(state_count.into())
            .partition(|&state| named.contains(&state.into()));
        distinct_states.extend(unnamed.first());
        let mut schedule = Self { rate: 0.0, lines, distinct_states };
        let rate_of = |(own, other)| schedule.matching(own, other).map(|(_, line)| line.rate).sum();
        schedule.rate = schedule.distinct_pairs().map(rate_of).fold(0.0, f64::max);
        for line in &mut schedule.lines {
            line.share = (line.rate / schedule.rate * 2f64.powi(32)) as u64;
        }
        schedule
    }

    /// The index of the line that an event follows, if any.
    #[inline(always)]
    pub fn line_for(&self, own: u8, other: Option<u8>, bits: u32) -> Option<usize> {
        let mut end = 0;
        for (index, line) in self.matching(own, other) {
            end += line.share;
            if u64::from(bits) < end {
                return Some(index);
            }
        }
        None
    }

    pub fn has_neighbor(&self, line: usize) -> bool {
        self.lines[line].other_from.is_some()
    }

    /// The values of the bits at which some pair's line changes, in rising order. `None` if there
    /// are more than `most`.
    pub fn thresholds(&self, most: usize) -> Option<Vec<u32>> {
        let mut thresholds = BTreeSet::new();
        for (own, other) in self.distinct_pairs() {
            let mut end = 0;
            for (_, line) in self.matching(own, other) {
                end += line.share;
                thresholds.extend(u32::try_from(end).ok().filter(|&end| end > 0));
            }
            if thresholds.len() > most {
                return None;
            }
        }
        Some(thresholds.into_iter().collect())
    }

    #[inline(always)]
    fn matching(&self, own: u8, other: Option<u8>) -> impl Iterator<Item = (usize, &Line)> {
        self.lines.iter().enumerate().filter(move |(_, line)| line.matches(own, other))
    }

    fn distinct_pairs(&self) -> impl Iterator<Item = (u8, Option<u8>)> {
        let others = || self.distinct_states.iter().copied().map(Some).chain([None]);
        self.distinct_states.iter().flat_map(move |&own| others().map(move |other| (own, other)))
    }
}
