//! Rows of cells in a buffer, as a rule's `step` reads and writes them.

/// Rows within a buffer: row `n` starts at `cells[first + n * stride]`.
#[derive(Clone, Copy)]
pub struct Rows<T> {
    pub cells: T,
    pub first: usize,
    pub stride: usize,
}
