//! Which file a preset is saved to.

use std::sync::Arc;

use crate::catalog::Workbench;
use crate::session::{LoadedPreset, PresetStore};

/// The file, from the workbench folder on, of the preset that has this title, or else of a new one.
pub fn preset_file_name(
    rule: &str,
    current: Option<&Arc<LoadedPreset>>,
    store: &PresetStore,
    title: &str,
) -> String {
    let folder = format!("presets/{rule}/");
    let presets = store.presets();
    let mut candidates = current.into_iter().chain(&presets);
    let namesake = candidates
        .find(|preset| preset.file.name.starts_with(&folder) && preset.title() == title.trim());
    match namesake {
        Some(preset) => preset.file.name.clone(),
        None => format!("{folder}{}.toml", file_stem(title)),
    }
}

/// A name that is safe on every system, and is not one of the reserved ones.
fn file_stem(title: &str) -> String {
    let title = title.to_lowercase().replace('\'', "");
    let words: Vec<&str> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").chars().take(50).collect();
    match stem.as_str() {
        "" => "preset".into(),
        "controls" | "workbench" => stem + "-preset",
        _ if Workbench::is_device(&stem) => stem + "-preset",
        _ => stem,
    }
}
