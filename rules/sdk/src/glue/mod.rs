//! The C functions behind [`export!`](crate::export) and
//! [`export_language!`](crate::export_language). Not for direct use.
//!
//! Every function here relies on the host keeping the promises of `include/rulelab.h`.

mod boxed;
mod declared;
mod events;
mod fields;
mod instance;
mod language;
mod measures;
mod params;
mod rect;
mod rule;
mod text;

pub use language::language_table;
pub use rule::table;
