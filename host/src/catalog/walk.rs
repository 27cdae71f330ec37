//! Lists the files in a folder, and notes which folders must be watched to see them change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// How many levels of a rule's folder, or of a dependency's, are looked at.
pub const FOLDER_DEPTH: usize = 5;

/// The folders in which a change would change what has been found.
pub type WatchedFolders = BTreeSet<PathBuf>;

/// The files under `root`, without editors' litter and build output. Notes what to watch.
pub fn walk(root: &Path, depth: usize, watched: &mut WatchedFolders) -> Vec<PathBuf> {
    watch_around(root, watched);
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let litter =
            name.starts_with(['.', '#', '~']) || name.ends_with('~') || name == "Cargo.lock";
        entry.depth() == 0 || !(litter || entry.path().join("CACHEDIR.TAG").exists())
    };
    let entries =
        walkdir::WalkDir::new(root).follow_links(true).max_depth(depth).sort_by_file_name();
    let mut files = Vec::new();
    for entry in entries.into_iter().filter_entry(wanted).flatten() {
        if entry.path_is_symlink() {
            watch_around(entry.path(), watched);
        }
        if entry.file_type().is_dir() {
            watched.insert(entry.into_path());
        } else if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    files
}

/// Watches the nearest folder above `path` that exists, and the one where a link leads.
pub fn watch_around(path: &Path, watched: &mut WatchedFolders) {
    for path in [std::path::absolute(path), dunce::canonicalize(path)].into_iter().flatten() {
        if let Some(folder) = path.ancestors().skip(1).find(|folder| folder.is_dir()) {
            watched.insert(folder.to_owned());
        }
    }
}
