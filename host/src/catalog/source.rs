//! Where a rule's library comes from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::file::{fingerprint, has_extension, stamp};
use super::{File, Scan, Workbench, embedded};

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// For messages: `rules/name`.
    pub name: String,
    /// Only loading a ready library tells its id.
    pub id: Option<String>,
    pub origin: Origin,
    /// Differs whenever the library would.
    pub fingerprint: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// An index into the embedded libraries.
    BuiltIn(usize),
    /// Embedded C source, built when it is first used.
    BuiltInC,
    Folder {
        path: PathBuf,
        language: Language,
        files: Vec<PathBuf>,
    },
    Library(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    Rust,
    C,
}

impl Source {
    pub(super) fn find_all(workbench: &Workbench, scan: &mut Scan) -> Vec<Self> {
        let rules = workbench.dir.join("rules");
        let mut sources = Self::built_in();
        let mut folders: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        for path in scan.walk(&rules, 6) {
            match path.ancestors().find(|above| above.parent() == Some(&rules)) {
                Some(folder) if folder != path => {
                    folders.entry(folder.to_owned()).or_default().push(path)
                }
                _ if Self::is_library(&path) => {
                    sources.push(Self::library(&path, workbench.name_of(&path)))
                }
                _ => {
                    drop(scan.data.insert(path.clone(), File::at(&path, workbench.name_of(&path))))
                }
            }
        }
        folders.remove(&rules.join("sdk"));
        sources.extend(
            folders.into_iter().filter_map(|(path, files)| Self::folder(workbench, path, files)),
        );
        sources
    }

    fn built_in() -> Vec<Self> {
        let source = |id: &str, origin, fingerprint| Self {
            name: format!("the built-in rule `{id}`"),
            id: Some(id.to_owned()),
            origin,
            fingerprint,
        };
        let compiled = embedded::RULES
            .iter()
            .enumerate()
            .map(|(index, rule)| source(rule.id, Origin::BuiltIn(index), 0));
        let in_c = embedded::C_RULES.iter().filter_map(|&(name, text)| {
            Some(source(
                name.split('/').nth(1)?,
                Origin::BuiltInC,
                fingerprint((text, sdk_fingerprint())),
            ))
        });
        compiled.chain(in_c).collect()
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
        let files = Scan::default().walk(&path, 5);
        Self::folder(workbench, path, files)
    }

    fn folder(workbench: &Workbench, path: PathBuf, files: Vec<PathBuf>) -> Option<Self> {
        let id = path.file_name()?.to_string_lossy().into_owned();
        let language = if files.contains(&path.join("Cargo.toml")) {
            Language::Rust
        } else {
            files.iter().any(|file| has_extension(file, &["c"])).then_some(Language::C)?
        };
        let contents: Vec<File> = files.iter().map(|file| File::at(file, String::new())).collect();
        let same_as = |rule: &embedded::BuiltIn| {
            rule.sources.iter().all(|&(name, bytes)| {
                let file = contents.iter().find(|file| file.path == Some(path.join(name)));
                file.is_some_and(|file| file.bytes().is_ok_and(|own| *own == *bytes))
            })
        };
        // A built-in's unchanged source needs no build: the embedded library serves.
        let unchanged = embedded::RULES.iter().position(|rule| rule.id == id && same_as(rule));
        let (name, id) = (workbench.name_of(&path), Some(id));
        Some(match unchanged {
            Some(index) => Self { name, id, origin: Origin::BuiltIn(index), fingerprint: 0 },
            None => {
                let fingerprint = fingerprint((contents, sdk_fingerprint()));
                Self { name, id, origin: Origin::Folder { path, language, files }, fingerprint }
            }
        })
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.origin, Origin::BuiltIn(_) | Origin::BuiltInC)
    }

    /// The file to open in an editor, as [`Workbench::editable`] takes it.
    pub fn main_file(&self, workbench: &Workbench) -> Option<String> {
        let id = self.id.as_ref()?;
        match &self.origin {
            Origin::BuiltInC => Some(format!("rules/{id}/{id}.c")),
            Origin::Folder { language: Language::C, files, .. } => files
                .iter()
                .find(|file| has_extension(file, &["c"]))
                .map(|file| workbench.name_of(file)),
            _ => Some(format!("rules/{id}/src/lib.rs"))
                .filter(|name| workbench.dir.join(name).exists()),
        }
    }
}

fn sdk_fingerprint() -> u64 {
    fingerprint(embedded::SDK)
}
