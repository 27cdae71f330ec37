//! What `build.rs` put into the executable.

use super::Language;

/// Files by relative path, with `/` between its parts.
pub type Files = &'static [(&'static str, &'static [u8])];

pub struct BuiltIn {
    pub id: &'static str,
    pub language: Language,
    pub library: &'static [u8],
    /// What the library was built from, by paths within the rule's folder.
    pub sources: Files,
    /// The same rule as a script, if there is one.
    pub twin: Files,
}

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The contents of the built-in file whose path within a workbench would be `name`.
pub fn built_in_file(name: &str) -> Option<&'static [u8]> {
    let find = |files: Files, wanted: &str| {
        files.iter().find(|(name, _)| *name == wanted).map(|(_, bytes)| *bytes)
    };
    let Some(in_rules) = name.strip_prefix("rules/") else {
        return find(PRESETS, name);
    };
    if let Some(script) = find(SCRIPTS, name) {
        return Some(script);
    }
    // Only a rule in C can be copied out, since a rule in Rust is embedded without its manifest.
    let (id, file) = in_rules.split_once('/')?;
    let rule = RULES.iter().find(|rule| rule.id == id && rule.language == Language::C)?;
    find(rule.sources, file)
}
