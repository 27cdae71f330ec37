//! The data of the extension "events".

use std::ffi::c_void;
use std::slice;

use rulelab_sdk::abi;

const MAX_NEIGHBORS: u32 = 1 << 20;

/// How often an instance's events happen, and between which cells.
pub struct EventPlan {
    /// The events for each cell in a generation, on average.
    pub rate: f64,
    /// Each as (dx, dy). There is at least one.
    pub neighbors: Vec<[i32; 2]>,
}

/// Events that have been drawn. Each list has a value for each event, as in the header.
#[derive(Clone, Default, PartialEq)]
pub struct EventBatch {
    pub first_number: u64,
    pub own: Vec<u32>,
    pub other: Vec<u32>,
    pub neighbor: Vec<u32>,
    pub bits: Vec<u32>,
}

impl EventPlan {
    /// `None` if the instance has no events.
    ///
    /// # Safety
    /// `instance` is alive, and belongs to the library that `table` is from.
    pub(super) unsafe fn read(
        table: &abi::Events,
        instance: *const c_void,
        range: u32,
    ) -> Result<Option<Self>, String> {
        let Some(describe) = table.describe else { return Ok(None) };
        let mut plan = abi::EventPlan::default();
        // SAFETY: the caller's promise, and `plan` outlives the call.
        match unsafe { describe(instance, &mut plan) } {
            abi::NONE => return Ok(None),
            abi::OK if table.apply.is_some() => {}
            abi::OK => return Err("its extension \"events\" has no `apply` function".into()),
            _ => return Err("describing its events failed".into()),
        }
        let abi::EventPlan { rate, neighbor_count, .. } = plan;
        if !(0.0..=abi::MAX_RATE).contains(&rate) {
            return Err(format!(
                "its events have the rate {rate}; it must be 0 to {}",
                abi::MAX_RATE
            ));
        }
        if plan.neighbors.is_null() || !(1..=MAX_NEIGHBORS).contains(&neighbor_count) {
            return Err(format!("its events need a list of 1 to {MAX_NEIGHBORS} neighbors"));
        }
        // SAFETY: the array has as many pairs as the plan says.
        let neighbors: &[[i32; 2]] =
            unsafe { slice::from_raw_parts(plan.neighbors.cast(), neighbor_count as usize) };
        let is_out_of_range =
            |offset: &&[i32; 2]| offset.iter().any(|step| step.unsigned_abs() > range);
        if let Some([dx, dy]) = neighbors.iter().find(is_out_of_range) {
            return Err(format!(
                "its events have the neighbor ({dx}, {dy}), beyond its range of {range}"
            ));
        }
        Ok(Some(Self { rate, neighbors: neighbors.to_vec() }))
    }
}

impl EventBatch {
    pub fn count(&self) -> usize {
        self.own.len()
    }
}
