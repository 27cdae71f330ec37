//! The objects that a periodic group of cells consists of, and whether they will ever meet.

use super::cycle::Cycle;
use super::figure::Figure;
use super::lab::Lab;
use super::separate::{is_in_one_piece, separate};
use crate::world::{Grid, Object, Rect};

/// An object, and where its cycle lies.
#[derive(Clone)]
pub struct Found {
    pub object: Object,
    pub bounds: Rect,
    pub by: (i64, i64),
}

impl Found {
    fn of(lab: &Lab, cycle: &Cycle) -> Result<Self, String> {
        Ok(Self { object: cycle.object(lab)?, bounds: cycle.bounds, by: cycle.by })
    }

    pub fn velocity(&self) -> [f64; 2] {
        [self.by.0, self.by.1].map(|by| by as f64 / self.object.period as f64)
    }
}

/// `None` unless `figure` repeats within the `longest` period. It is one object, unless it falls
/// into parts that each repeat and move alike. A gun and its eater do not.
pub fn objects_in(lab: &Lab, figure: &Figure, longest: u64) -> Result<Option<Vec<Found>>, String> {
    let Some(cycle) = Cycle::of(lab, figure, longest)? else { return Ok(None) };
    let whole = Found::of(lab, &cycle)?;
    if is_in_one_piece(figure) {
        return Ok(Some(vec![whole]));
    }
    let mut parts = Vec::new();
    let groups = separate(lab, &mut lab.start_alone(figure)?, cycle.period)?;
    for group in groups.unwrap_or_default() {
        // The groups are those of one period later.
        let group = group.moved((-cycle.by.0, -cycle.by.1));
        match Cycle::of(lab, &group, cycle.period)?.map(|own| Found::of(lab, &own)).transpose()? {
            Some(part) if part.velocity() == whole.velocity() => parts.push(part),
            _ => return Ok(Some(vec![whole])),
        }
    }
    Ok(Some(if parts.is_empty() { vec![whole] } else { parts }))
}

pub fn stays_within(ship: &Found, grid: Grid) -> bool {
    let [is_wide, is_tall] = grid.endless_axes();
    !grid.edges.has_dead_edge() || ((is_wide || ship.by.0 == 0) && (is_tall || ship.by.1 == 0))
}

/// Whether the bounds of two objects will ever be near enough for a cell to see both.
pub fn may_meet(ship: &Found, other: &Found, range: i64, grid: Grid) -> bool {
    if ship.velocity() == other.velocity() {
        return false;
    }
    // Bounds move evenly here, while the real ones move once in a period.
    let slack = |found: &Found| found.by.0.abs().max(found.by.1.abs());
    let a = ship.bounds.grown(2 * range + slack(ship) + slack(other));
    let b = other.bounds;
    let gaps = [(b.left - a.right, b.right - a.left), (b.top - a.bottom, b.bottom - a.top)];
    let (mut from, mut until) = (0.0, f64::INFINITY);
    for axis in (0..2).filter(|&axis| grid.endless_axes()[axis]) {
        let (near, far) = (gaps[axis].0 as f64, gaps[axis].1 as f64);
        let closing = ship.velocity()[axis] - other.velocity()[axis];
        if closing != 0.0 {
            from = (near / closing).min(far / closing).max(from);
            until = (near / closing).max(far / closing).min(until);
        } else if near > 0.0 || far < 0.0 {
            return false;
        }
    }
    from <= until
}
