//! Where an installed Golly keeps its rule files and its patterns.

use std::env;
use std::path::PathBuf;

use directories::BaseDirs;

/// Golly's own folder, for one that is installed elsewhere. If it is empty, no Golly is looked for.
const VARIABLE: &str = "RULELAB_GOLLY";

/// In the order in which Golly searches: the user's rules, then those that it came with.
pub fn golly_rule_folders() -> Vec<PathBuf> {
    golly_folders().into_iter().map(|folder| folder.join("Rules")).collect()
}

/// The collection of patterns that Golly came with, if it is installed.
pub fn golly_pattern_folder() -> Option<PathBuf> {
    let mut folders = golly_folders().into_iter().rev().map(|folder| folder.join("Patterns"));
    folders.find(|folder| folder.is_dir())
}

fn golly_folders() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    match env::var_os(VARIABLE) {
        Some(folder) if folder.is_empty() => {}
        Some(folder) => folders.push(PathBuf::from(folder)),
        None if cfg!(any(windows, target_os = "macos")) => {
            folders.extend(BaseDirs::new().map(|dirs| dirs.data_dir().join("Golly")));
        }
        None => {
            folders.extend(BaseDirs::new().map(|dirs| dirs.home_dir().join(".golly")));
            folders.extend(["/usr/local/share/golly", "/usr/share/golly"].map(PathBuf::from));
        }
    }
    folders
}
