//! An error or a warning about one line of a file.

/// What is wrong with a file, and what would work.
pub struct Fault {
    pub line: usize,
    pub cause: String,
}
