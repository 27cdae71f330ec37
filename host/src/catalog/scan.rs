//! One look at the workbench folder. Two scans are equal unless something that matters changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::find::all_sources;
use super::preset::pattern_path;
use super::walk::{WatchedFolders, walk, watch_around};
use super::{File, Source, Workbench, embedded};
use crate::format::apgcode;
use crate::world::{did_you_mean, quoted};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scan {
    /// Every TOML file, by its name from the workbench folder on.
    toml: BTreeMap<String, File>,
    /// The files that were asked for by their paths, which may lie anywhere and need not exist.
    followed: BTreeMap<PathBuf, File>,
    /// The built-ins first, in the order in which their notations are tried.
    pub sources: Vec<Source>,
    /// All other files, which a preset or a file parameter may name.
    pub data: BTreeMap<PathBuf, File>,
    /// The folders in which a change would change this scan.
    pub(super) folders: WatchedFolders,
}

impl Scan {
    /// The built-in presets alone.
    pub fn built_in() -> Self {
        let mut scan = Self::default();
        for &(name, bytes) in embedded::PRESETS {
            let file = File::built_in(name, bytes);
            if file.is_toml() {
                scan.toml.insert(name.into(), file);
            }
        }
        scan
    }

    /// Looks at the workbench folder, and at the `followed` files too.
    pub fn of<'a>(workbench: &Workbench, followed: impl IntoIterator<Item = &'a Path>) -> Self {
        let mut scan = Self::built_in();
        for path in walk(&workbench.dir.join("presets"), 3, &mut scan.folders) {
            let file = File::at(&path, workbench.name_of(&path));
            if file.is_toml() {
                scan.toml.insert(file.name.clone(), file);
            } else {
                scan.data.insert(path, file);
            }
        }
        for path in followed {
            scan.follow(path);
        }
        let (sources, others) = all_sources(workbench, &mut scan.folders);
        scan.sources = sources;
        scan.data.extend(others.into_iter().filter_map(|file| Some((file.path.clone()?, file))));
        scan
    }

    fn follow(&mut self, path: &Path) {
        watch_around(path, &mut self.folders);
        // A preset of the workbench keeps its one name, however its path is spelled.
        let listed = dunce::canonicalize(path).ok().and_then(|real| {
            let real_path_of = |file: &File| dunce::canonicalize(file.path.as_ref()?).ok();
            self.toml.values().find(|file| real_path_of(file).as_ref() == Some(&real))
        });
        let name = path.display().to_string();
        let file = match listed {
            Some(listed) => listed.clone(),
            // An apgcode is short enough to be given in the place of a file.
            None if apgcode::is_code(&name) && !path.exists() => File::of_text(&name, name.clone()),
            None => File::at(path, name),
        };
        if file.is_small()
            && let Some(pattern) = pattern_path(&file)
        {
            watch_around(&pattern, &mut self.folders);
            self.data.insert(pattern.clone(), File::at(&pattern, String::new()));
        }
        self.followed.insert(path.to_owned(), file);
    }

    /// The file at `path`, if the scan was told to follow it.
    pub fn followed(&self, path: &Path) -> Option<&File> {
        self.followed.get(path)
    }

    pub fn settings(&self) -> Option<&File> {
        self.toml.get("presets/workbench.toml")
    }

    pub fn controls(&self, rule: &str) -> Option<&File> {
        self.toml.get(&format!("presets/{rule}/controls.toml"))
    }

    /// Every preset with its rule's id.
    pub fn presets(&self) -> impl Iterator<Item = (&str, &File)> {
        self.toml.iter().filter_map(|(name, file)| {
            let (rule, rest) = name.strip_prefix("presets/")?.split_once('/')?;
            (rest != "controls.toml" && !rest.contains('/')).then_some((rule, file))
        })
    }

    /// The TOML files that lie in `presets/` itself, but for the settings.
    pub(super) fn files_beside_presets(&self) -> impl Iterator<Item = &File> {
        self.toml.values().filter(|file| {
            let name = file.name.trim_start_matches("presets/");
            name != "workbench.toml" && !name.contains('/')
        })
    }

    pub fn presets_of(&self, rule: &str) -> impl Iterator<Item = &File> {
        self.presets().filter(move |&(id, _)| id == rule).map(|(_, file)| file)
    }

    pub fn preset(&self, rule: &str, name: &str) -> Result<&File, String> {
        self.presets_of(rule).find(|file| file.stem() == name).ok_or_else(|| {
            let hint = did_you_mean(name, self.presets_of(rule).map(File::stem));
            format!("the rule `{rule}` has no preset {}; {hint}", quoted(name))
        })
    }

    /// This scan with the changes on which two later ones agree. A file that differs between
    /// those two is still being written, so it stays as it was, and holds back no other.
    pub(super) fn with_settled_changes(&self, earlier: &Self, later: &Self) -> Self {
        let scans = [self, earlier, later];
        let sources = scans.map(|scan| {
            scan.sources.iter().map(|source| (source.name.clone(), source.clone())).collect()
        });
        let mut sources = settled(sources.each_ref());
        // The order of sources matters, so it is the later scan's.
        let mut ordered: Vec<Source> =
            later.sources.iter().filter_map(|source| sources.remove(&source.name)).collect();
        ordered.extend(sources.into_values());
        Self {
            toml: settled(scans.map(|scan| &scan.toml)),
            followed: settled(scans.map(|scan| &scan.followed)),
            data: settled(scans.map(|scan| &scan.data)),
            sources: ordered,
            folders: later.folders.clone(),
        }
    }
}

/// For each key, what `earlier` and `later` agree on, which may be that it is gone. Where they
/// differ, the `known` value stays.
fn settled<K: Ord + Clone, V: PartialEq + Clone>(
    [known, earlier, later]: [&BTreeMap<K, V>; 3],
) -> BTreeMap<K, V> {
    let mut result = BTreeMap::new();
    for key in known.keys().chain(later.keys()) {
        let source = if earlier.get(key) == later.get(key) { later } else { known };
        if let Some(value) = source.get(key) {
            result.insert(key.clone(), value.clone());
        }
    }
    result
}

#[test]
fn a_file_that_never_settles_holds_back_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let workbench = Workbench::locate(Some(folder.path())).unwrap();
    let scan_with = |busy: &str, calm: &str| {
        crate::support::write(&folder.path().join("presets/life/busy.toml"), busy);
        crate::support::write(&folder.path().join("presets/life/calm.toml"), calm);
        Scan::of(&workbench, None)
    };
    let known = scan_with("1", "old");
    let merged = known.with_settled_changes(&scan_with("2", "new"), &scan_with("3", "new"));
    assert_eq!(merged, scan_with("1", "new"));
}
