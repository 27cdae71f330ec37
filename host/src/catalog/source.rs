//! Where a rule comes from: a built-in library, a folder to build, a ready library or a script.

use std::path::{Path, PathBuf};

use super::file::{fingerprint, is_same_file, stamp};
use super::{Editable, File, Language, Workbench, embedded, id_from};
use crate::format::{decode, has_extension};
use crate::world::Result;

/// A language may have a lower limit of its own.
pub(super) const MAX_SCRIPT_MIB: u64 = 4;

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

/// A rule that is one text file, which the plugin of a language runs.
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptSource {
    pub file: File,
    pub language: LanguagePlugin,
    pub home: Home,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Home {
    /// An unchanged copy in the workbench counts too.
    BuiltIn,
    Workbench,
    /// A file outside `rules/`, which has been opened by its path.
    Elsewhere,
    /// In a saved world, perhaps with its controls.
    Carried {
        controls: Option<File>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct LanguagePlugin {
    /// Without the dot.
    pub extension: String,
    pub source: Box<Source>,
}

impl Source {
    pub fn is_library(path: &Path) -> bool {
        has_extension(path, &["so", "dylib", "dll"])
    }

    pub fn library(path: &Path, name: String) -> Self {
        Self { name, id: None, origin: Origin::Library(path.to_owned()), fingerprint: stamp(path) }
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

impl LanguagePlugin {
    pub fn built_in() -> Vec<Self> {
        let mut languages = Vec::new();
        for (index, (extension, plugin)) in embedded::LANGUAGES.iter().enumerate() {
            let source = Source {
                name: format!("the built-in language `{}`", plugin.id),
                id: None,
                origin: Origin::BuiltInLanguage(index),
                fingerprint: 0,
            };
            languages.push(Self { extension: (*extension).into(), source: Box::new(source) });
        }
        languages
    }

    pub fn claims(&self, name: impl AsRef<Path>) -> bool {
        has_extension(name.as_ref(), &[&self.extension])
    }

    /// The rule that `file` holds, with an id made from its name.
    pub fn rule_in(&self, file: File, home: Home) -> Source {
        self.rule_with_id(file.stem().to_owned(), file, home)
    }

    pub fn rule_with_id(&self, name: String, file: File, home: Home) -> Source {
        let contents =
            if file.is_small() { fingerprint(file.bytes().ok()) } else { fingerprint(&file) };
        Source {
            name: file.name.clone(),
            id: Some(id_from(&name)),
            fingerprint: fingerprint((contents, self.source.fingerprint)),
            origin: Origin::Script(ScriptSource { file, language: self.clone(), home }),
        }
    }
}

impl ScriptSource {
    pub fn text(&self) -> Result<String> {
        Ok(decode(&self.file.bytes_within(MAX_SCRIPT_MIB)?).into_owned())
    }

    /// Whether it is no rule of the workbench, though one there may have the same id.
    pub fn is_guest(&self) -> bool {
        matches!(self.home, Home::Elsewhere | Home::Carried { .. })
    }

    pub fn is_at(&self, path: &Path) -> bool {
        self.file.path.as_ref().is_some_and(|own| is_same_file(own, path))
    }
}

/// The built-ins that came after the first release give way to whatever users had under their names.
pub fn is_later_built_in(id: &str) -> bool {
    embedded::LATER_RULES.contains(&id)
        || embedded::SCRIPTS
            .iter()
            .any(|(name, _)| Path::new(name).file_stem() == Some(id.as_ref()))
}
