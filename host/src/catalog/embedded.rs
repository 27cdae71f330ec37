//! What `build.rs` put into the executable.

/// Files by relative path, with `/` between its parts.
pub type Files = &'static [(&'static str, &'static [u8])];

pub struct BuiltIn {
    pub id: &'static str,
    pub language: super::Language,
    pub library: &'static [u8],
    /// What the library was built from, by paths within the rule's folder.
    pub sources: Files,
    /// The same rule as a script, if there is one.
    pub twin: Files,
}

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));
