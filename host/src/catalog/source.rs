//! Where a rule's library comes from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::compile::folder_fingerprint;
use super::file::{fingerprint, stamp};
use super::walk::{FOLDER_DEPTH, WatchedFolders, walk};
use super::{Editable, File, Home, Language, ScriptSource, Workbench, embedded, script};
use crate::format::has_extension;

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// How messages name the source, such as `rules/vote`.
    pub name: String,
    /// This is `None` for a ready library, whose id is known only once it is loaded.
    pub id: Option<String>,
    pub origin: Origin,
    /// Differs whenever the library would. It covers the dependencies that the last build reported.
    pub fingerprint: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// An index into the embedded libraries.
    BuiltIn(usize),
    /// An index into the embedded languages.
    BuiltInLanguage(usize),
    Folder {
        path: PathBuf,
        language: Language,
        files: Vec<PathBuf>,
    },
    Library(PathBuf),
    Script(ScriptSource),
}

impl Source {
    /// Lists the built-ins, then what is in `rules/`. Also returns the other files there.
    pub(super) fn find_all(
        workbench: &Workbench,
        watched: &mut WatchedFolders,
    ) -> (Vec<Self>, Vec<File>) {
        let rules = workbench.dir.join("rules");
        let mut sources = Self::built_in();
        let mut folders: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        let mut others = Vec::new();
        for path in walk(&rules, FOLDER_DEPTH + 1, watched) {
            match path.ancestors().find(|above| above.parent() == Some(&rules)) {
                Some(folder) if folder != path => {
                    folders.entry(folder.to_owned()).or_default().push(path);
                }
                _ if Self::is_library(&path) => {
                    sources.push(Self::library(&path, workbench.name_of(&path)));
                }
                _ => others.push(File::at(&path, workbench.name_of(&path))),
            }
        }
        sources.extend(script::find_all(&mut others));
        folders.remove(&rules.join("sdk"));
        for (_, language) in embedded::LANGUAGES {
            // A checkout holds the language's source, which is no rule.
            folders.retain(|path, files| {
                !path.ends_with(language.id) || !is_copy_of(language, path, files)
            });
        }
        for (path, files) in folders {
            sources.extend(Self::folder(workbench, path, files, watched));
        }
        (sources, others)
    }

    fn built_in() -> Vec<Self> {
        let source = |(index, rule): (usize, &embedded::BuiltIn)| Self {
            name: format!("the built-in rule `{}`", rule.id),
            id: Some(rule.id.to_owned()),
            origin: Origin::BuiltIn(index),
            fingerprint: 0,
        };
        embedded::RULES.iter().enumerate().map(source).collect()
    }

    pub fn is_library(path: &Path) -> bool {
        has_extension(path, &["so", "dylib", "dll"])
    }

    pub fn library(path: &Path, name: String) -> Self {
        Self { name, id: None, origin: Origin::Library(path.to_owned()), fingerprint: stamp(path) }
    }

    /// A source folder anywhere, for `rulelab check PATH`.
    pub fn folder_at(workbench: &Workbench, path: &Path) -> Option<Self> {
        let path = std::fs::canonicalize(path).ok()?;
        let mut watched = WatchedFolders::new();
        let files = walk(&path, FOLDER_DEPTH, &mut watched);
        Self::folder(workbench, path, files, &mut watched)
    }

    fn folder(
        workbench: &Workbench,
        path: PathBuf,
        files: Vec<PathBuf>,
        watched: &mut WatchedFolders,
    ) -> Option<Self> {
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
            Some(index) => Self { name, id, origin: Origin::BuiltIn(index), fingerprint: 0 },
            None => {
                let fingerprint = folder_fingerprint(workbench, &path, watched);
                Self { name, id, origin: Origin::Folder { path, language, files }, fingerprint }
            }
        })
    }

    pub fn is_built_in(&self) -> bool {
        matches!(
            self.origin,
            Origin::BuiltIn(_) | Origin::Script(ScriptSource { home: Home::BuiltIn, .. })
        )
    }

    /// Whether it is a user's rule that has this `id` from before a built-in came to have it.
    pub fn hides_later_built_in(&self, id: &str) -> bool {
        if embedded::LATER_RULES.contains(&id) {
            !self.is_built_in()
        } else {
            // A script of this id is an edited copy of the built-in one.
            is_later_built_in(id) && self.script().is_none()
        }
    }

    pub fn script(&self) -> Option<&ScriptSource> {
        if let Origin::Script(script) = &self.origin { Some(script) } else { None }
    }

    pub fn is_guest(&self) -> bool {
        self.script().is_some_and(ScriptSource::is_guest)
    }

    /// What tells its rule, whose id this is, from all others in a window. It is the id, but for a
    /// guest, since the workbench may have a rule of that id too.
    pub fn key(&self, id: &str) -> String {
        if self.is_guest() {
            format!("{id}.{:08x}", fingerprint(&self.name) as u32)
        } else {
            id.to_owned()
        }
    }

    /// The file to open in an editor.
    pub fn main_file(&self, workbench: &Workbench) -> Option<Editable> {
        let id = self.id.as_ref()?;
        match &self.origin {
            Origin::Script(ScriptSource { home: Home::Carried { .. }, .. }) => None,
            Origin::Script(script) => Some(workbench.editable_file(&script.file)),
            Origin::BuiltIn(index) if embedded::RULES[*index].language == Language::C => {
                Some(workbench.editable(&format!("rules/{id}/{id}.c")))
            }
            Origin::Folder { language: Language::C, files, .. } => {
                let file = files.iter().find(|file| has_extension(file, &["c"]))?;
                Some(workbench.editable(&workbench.name_of(file)))
            }
            _ => Some(workbench.editable(&format!("rules/{id}/src/lib.rs")))
                .filter(|file| file.path.exists()),
        }
    }
}

/// The built-ins that came after the first release give way to whatever users had under their names.
pub fn is_later_built_in(id: &str) -> bool {
    embedded::LATER_RULES.contains(&id)
        || embedded::SCRIPTS
            .iter()
            .any(|(name, _)| Path::new(name).file_stem() == Some(id.as_ref()))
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
