//! The data of the extension "measures".

use std::ffi::c_void;

use rulelab_sdk::abi;

use super::text::copy;
use crate::world::{Description, check_measure_name};

/// The values of each cell that an instance's measures need totaled.
#[derive(Clone, Copy)]
pub struct Quantities {
    pub count: u32,
    /// How far they look.
    pub range: usize,
}

/// What measures are made from, as in the header.
pub struct Totals<'a> {
    pub cells: f64,
    pub counts: &'a [f64],
    pub sums: &'a [f64],
}

/// The names of an instance's measures, and their quantities.
///
/// # Safety
/// `instance` is alive, and belongs to the library that `table` is from.
pub(super) unsafe fn read(
    table: &abi::Measures,
    instance: *const c_void,
    rule: &Description,
    rule_range: u32,
) -> Result<(Vec<String>, Quantities), String> {
    let mut list = abi::MeasureList::default();
    if let Some(describe) = table.describe {
        // SAFETY: the caller's promise, and `list` outlives the call.
        unsafe { describe(instance, &mut list) };
    }
    let mut names = Vec::new();
    // SAFETY: the list is null or ends with a null, and the loop stops there.
    let name_at = |index| unsafe { copy(*list.names.wrapping_add(index).as_ref()?) };
    while let Some(name) = name_at(names.len()) {
        check_measure_name(&name, rule)?;
        if names.contains(&name) {
            return Err(format!("two measures have the name `{name}`"));
        }
        if names.len() == abi::MAX_MEASURES as usize {
            return Err(format!("it has more measures than the limit, {}", abi::MAX_MEASURES));
        }
        names.push(name);
    }
    let count = if names.is_empty() { 0 } else { list.quantities };
    let range = if list.range == 0 { rule_range } else { list.range };
    if count > abi::MAX_QUANTITIES || range > abi::MAX_RANGE {
        return Err(format!(
            "its measures have {count} quantities of range {range}; the limits are {} and {}",
            abi::MAX_QUANTITIES,
            abi::MAX_RANGE
        ));
    }
    if !names.is_empty() && table.finish.is_none() {
        return Err("it has measures, but no `finish` function".into());
    }
    if count > 0 && table.quantify.is_none() {
        return Err("its measures have quantities, but no `quantify` function".into());
    }
    Ok((names, Quantities { count, range: range as usize }))
}
