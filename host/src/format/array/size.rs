//! The limits on an array's size.

use crate::world::{MemoryLimit, Size};

/// Refuses a size past the limits, before anything is allocated for it.
pub fn checked_size(
    width: u64,
    height: u64,
    cell_bytes: usize,
    memory: MemoryLimit,
) -> Result<Size, String> {
    let [width, height] = [width, height].map(|side| i64::try_from(side).unwrap_or(i64::MAX));
    let size = Size::new(width, height)?;
    memory.check(format_args!("a {size} array"), cell_bytes * size.cells())?;
    Ok(size)
}
