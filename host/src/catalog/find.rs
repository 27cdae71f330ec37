//! Finds the sources of rules, among the built-ins and in the workbench's `rules/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::compile::folder_fingerprint;
use super::source::MAX_SCRIPT_MIB;
use super::walk::{FOLDER_DEPTH, WatchedFolders, walk};
use super::{File, Home, Language, LanguagePlugin, Origin, Source, Workbench, embedded};
use crate::format::has_extension;

/// Lists the built-ins, then what is in `rules/`. Also returns the other files there.
pub fn all_sources(
    workbench: &Workbench,
    watched: &mut WatchedFolders,
) -> (Vec<Source>, Vec<File>) {
    let rules = workbench.dir.join("rules");
    let mut sources = built_in_rules();
    let mut folders: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    let mut others = Vec::new();
    for path in walk(&rules, FOLDER_DEPTH + 1, watched) {
        match path.ancestors().find(|above| above.parent() == Some(&rules)) {
            Some(folder) if folder != path => {
                folders.entry(folder.to_owned()).or_default().push(path);
            }
            _ if Source::is_library(&path) => {
                sources.push(Source::library(&path, workbench.name_of(&path)));
            }
            _ => others.push(File::at(&path, workbench.name_of(&path))),
        }
    }
    sources.extend(take_scripts(&mut others));
    folders.remove(&rules.join("sdk"));
    for (_, language) in embedded::LANGUAGES {
        // A checkout holds the language's source, which is no rule.
        folders.retain(|path, files| {
            !path.ends_with(language.id) || !is_copy_of(language, path, files)
        });
    }
    for (path, files) in folders {
        sources.extend(of_folder(workbench, path, files, watched));
    }
    (sources, others)
}

/// A source folder anywhere, for `rulelab check PATH`.
pub fn source_in_folder(workbench: &Workbench, path: &Path) -> Option<Source> {
    let path = dunce::canonicalize(path).ok()?;
    let mut watched = WatchedFolders::new();
    let files = walk(&path, FOLDER_DEPTH, &mut watched);
    of_folder(workbench, path, files, &mut watched)
}

fn built_in_rules() -> Vec<Source> {
    let source = |(index, rule): (usize, &embedded::BuiltIn)| Source {
        name: format!("the built-in rule `{}`", rule.id),
        id: Some(rule.id.to_owned()),
        origin: Origin::BuiltIn(index),
        fingerprint: 0,
    };
    embedded::RULES.iter().enumerate().map(source).collect()
}

/// The built-in scripts, and those among `files` in `rules/`, which are taken out. A file takes
/// the place of the built-in of its name.
fn take_scripts(files: &mut Vec<File>) -> Vec<Source> {
    let mut sources = Vec::new();
    for language in LanguagePlugin::built_in() {
        let own: Vec<File> = files.extract_if(.., |file| language.claims(&file.name)).collect();
        for &(name, bytes) in embedded::SCRIPTS {
            if language.claims(name) && own.iter().all(|file| file.name != name) {
                sources.push(language.rule_in(File::built_in(name, bytes), Home::BuiltIn));
            }
        }
        for file in own {
            let is_unchanged = embedded::SCRIPTS.iter().any(|&(name, original)| {
                name == file.name
                    && file.bytes_within(MAX_SCRIPT_MIB).is_ok_and(|bytes| *bytes == *original)
            });
            let home = if is_unchanged { Home::BuiltIn } else { Home::Workbench };
            sources.push(language.rule_in(file, home));
        }
    }
    sources
}

fn of_folder(
    workbench: &Workbench,
    path: PathBuf,
    files: Vec<PathBuf>,
    watched: &mut WatchedFolders,
) -> Option<Source> {
    let id = path.file_name()?.to_string_lossy().into_owned();
    let language = if files.contains(&path.join("Cargo.toml")) {
        Language::Rust
    } else if files.iter().any(|file| has_extension(file, &["c"])) {
        Language::C
    } else {
        return None;
    };
    // A built-in's unchanged source needs no build: the embedded library serves.
    let unchanged = embedded::RULES.iter().position(|rule| {
        rule.id == id && rule.language == language && is_copy_of(rule, &path, &files)
    });
    let name = workbench.name_of(&path);
    let id = Some(id);
    Some(match unchanged {
        Some(index) => Source { name, id, origin: Origin::BuiltIn(index), fingerprint: 0 },
        None => {
            let fingerprint = folder_fingerprint(workbench, &path, watched);
            Source { name, id, origin: Origin::Folder { path, language, files }, fingerprint }
        }
    })
}

/// Whether building `folder`, which holds `files`, would compile just what `rule` was built from.
fn is_copy_of(rule: &embedded::BuiltIn, folder: &Path, files: &[PathBuf]) -> bool {
    // Every C file in a folder is compiled, so one more of them makes another library.
    let c_files = files.iter().filter(|file| has_extension(file, &["c"])).count();
    if rule.language == Language::C && c_files != rule.sources.len() {
        return false;
    }
    rule.sources.iter().all(|&(name, original)| {
        let copy = File::at(&folder.join(name), name.into());
        copy.bytes().is_ok_and(|bytes| *bytes == *original)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::Scan;

    #[test]
    fn the_built_in_c_rule_can_be_copied_out_for_editing() {
        let folder = tempfile::tempdir().unwrap();
        let workbench = Workbench { dir: folder.path().to_owned() };
        let last_source = || {
            let mut sources = Scan::of(&workbench, None).sources.into_iter();
            sources.rfind(|source| source.id.as_deref() == Some("wireworld")).unwrap()
        };
        let built_in = last_source();
        let copy = built_in.main_file(&workbench).unwrap().on_disk().unwrap();
        let original = crate::support::project("rules/wireworld/wireworld.c");
        assert_eq!(std::fs::read(copy).unwrap(), std::fs::read(original).unwrap());

        let copied = last_source();
        assert_eq!(copied.name, "rules/wireworld");
        assert_eq!(copied.main_file(&workbench), built_in.main_file(&workbench));
        assert_eq!((copied.origin, copied.fingerprint), (built_in.origin, built_in.fingerprint));
    }
}
