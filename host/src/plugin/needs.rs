//! Reads the extension "needs".

use std::ffi::c_void;

use rulelab_sdk::abi;

use super::text::copy;
use crate::world::{Edges, Needs, Obstacle, Size, Update, quoted};

/// The extensions that this host can use.
const ABILITIES: [&str; 10] = [
    "base", "events", "fields", "language", "measures", "needs", "notation", "sites", "start",
    "states",
];

/// # Safety
/// `instance` is alive, and belongs to the library that `table` is from.
pub(super) unsafe fn read(
    table: &abi::Needs,
    instance: *const c_void,
    flags: u32,
    has_events: bool,
    has_fields: bool,
) -> Result<Needs, String> {
    let mut list = abi::NeedList::default();
    if let Some(describe) = table.describe {
        // SAFETY: the caller's promise, and `list` outlives the call.
        unsafe { describe(instance, &mut list) };
    }
    // SAFETY: the rule's strings are null or valid.
    let abilities = unsafe { copy(list.abilities) }.unwrap_or_default();
    if let Some(lacking) = abilities.split_whitespace().find(|name| !ABILITIES.contains(name)) {
        return Err(format!(
            "it needs the ability {}, which this rulelab lacks; update rulelab",
            quoted(lacking)
        ));
    }
    let mut orders =
        allowed(list.order_mask, [(abi::IN_SYNC, Update::Sync), (abi::IN_ASYNC, Update::Async)]);
    let mut edges = allowed(
        list.edge_mask,
        [
            (abi::ON_WRAP, Edges::Wrap),
            (abi::ON_DEAD, Edges::Dead),
            (abi::ON_PLANE, Edges::Infinite),
        ],
    );
    if has_events {
        orders.retain(|&order| order == Update::Async);
    }
    if has_fields {
        orders.retain(|&order| order == Update::Sync);
    }
    if has_fields || !orders.contains(&Update::Sync) {
        edges.retain(|&edges| edges != Edges::Infinite);
    }
    if orders.is_empty() || edges.is_empty() {
        let reason = if has_fields {
            "fields need a finite world that is updated all at once, and so cannot go with events"
        } else {
            "events need random order, and that needs a finite world"
        };
        return Err(format!("no world meets its `needs`; {reason}"));
    }
    let [width, height] =
        [list.width_multiple, list.height_multiple].map(|multiple| multiple.max(1));
    let smallest = Size::new(width.into(), height.into())
        .map_err(|cause| format!("no world meets its `needs`, since {cause}"))?;
    let is_conserved =
        |&state: &u8| list.conserved[usize::from(state / 64)] >> (state % 64) & 1 == 1;
    // A rule that works in blocks, or whose cells trade with each other, counts on plain seams.
    let to_other_grids = if smallest.cells() > 1 {
        Some(Obstacle::NeedsSize)
    } else if !has_events && list.conserved != [0; 4] {
        Some(Obstacle::Conserves)
    } else {
        None
    };
    let unless_it_runs_on =
        |wanted| (!edges.contains(&wanted)).then_some(Obstacle::NeedsOtherEdges);
    // In an endless world a rule is told of no edges, so only its neighborhood may matter.
    let to_endless_grids = to_other_grids
        .or(unless_it_runs_on(Edges::Infinite))
        .or((flags & abi::PURE == 0).then_some(Obstacle::Impure));
    Ok(Needs {
        orders,
        obstacle_to_seams: to_other_grids
            .or((list.edge_mask != 0).then_some(Obstacle::NeedsOtherEdges)),
        obstacle_to_tubes: to_endless_grids.or(unless_it_runs_on(Edges::Wrap)),
        obstacle_to_strips: to_endless_grids
            .or(unless_it_runs_on(Edges::Dead))
            .or((flags & abi::SEES_EDGES != 0).then_some(Obstacle::SeesEdges)),
        edges,
        width_multiple: smallest.width(),
        height_multiple: smallest.height(),
        conserved: (0..=u8::MAX).filter(is_conserved).collect(),
    })
}

/// The values whose bits are in `mask`. No bits at all allow every value.
fn allowed<T>(mask: u32, values: impl IntoIterator<Item = (u32, T)>) -> Vec<T> {
    let is_allowed = |(bit, _): &(u32, T)| mask == 0 || mask & bit != 0;
    values.into_iter().filter(is_allowed).map(|(_, value)| value).collect()
}
