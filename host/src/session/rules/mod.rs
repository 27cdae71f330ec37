//! Which rules there are, loading one, and the files that its parameters name.

pub mod discovery;
pub mod file_params;
pub mod loaded;
pub mod registry;
pub mod variations;
