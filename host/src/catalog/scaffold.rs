//! Starts a new rule from a template.

use std::path::PathBuf;

use super::{Language, Workbench, label_for};
use crate::world::{Problem, Result, check_key};

/// Each file's path and text, in which `{{id}}` and `{{title}}` stand for the rule's.
type Template = &'static [(&'static str, &'static str)];

const RUST: Template = &[
    ("rules/{{id}}/src/lib.rs", include_str!("../../templates/lib.rs.in")),
    ("rules/{{id}}/Cargo.toml", include_str!("../../templates/Cargo.toml.in")),
];
const C: Template = &[("rules/{{id}}/{{id}}.c", include_str!("../../templates/rule.c.in"))];
const PRESETS: Template = &[
    ("presets/{{id}}/controls.toml", include_str!("../../templates/controls.toml.in")),
    ("presets/{{id}}/start.toml", include_str!("../../templates/start.toml.in")),
];

/// Writes a working rule, overwriting nothing. Returns the new files, the source first.
pub fn scaffold(
    workbench: &Workbench,
    id: &str,
    language: Language,
    taken: &[String],
) -> Result<Vec<PathBuf>> {
    check_key("rule id", id)?;
    if id == "sdk" || Workbench::is_device(id) {
        return Err(Problem::new(format!("the id `{id}` is reserved; choose another")));
    }
    if taken.iter().any(|other| other == id) {
        return Err(Problem::new(format!("there is already a rule `{id}`; choose another id")));
    }
    for folder in [format!("rules/{id}"), format!("presets/{id}")] {
        if workbench.dir.join(&folder).symlink_metadata().is_ok() {
            return Err(Problem::new(format!("{folder} already exists; choose another id")));
        }
    }
    workbench.sdk()?;
    let fill_in = |text: &str| text.replace("{{id}}", id).replace("{{title}}", &label_for(id));
    let source = if language == Language::Rust { RUST } else { C };
    let files: Vec<_> =
        source.iter().chain(PRESETS).map(|(name, text)| (fill_in(name), fill_in(text))).collect();
    // The source is written last, so that a watching window finds the rule complete.
    for (name, text) in files.iter().rev() {
        workbench.add(name, text.as_bytes())?;
    }
    Ok(files.iter().map(|(name, _)| workbench.dir.join(name)).collect())
}
