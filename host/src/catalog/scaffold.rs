//! Writes the files of a new rule, overwriting nothing.

use std::path::PathBuf;

use super::{Editable, Language, Source, Workbench, built_in_file};
use crate::world::{Problem, Result, check_key, label_for};

/// What a new rule is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Template {
    /// A few lines that need no compiler
    Formula,
    /// A table of transitions in Golly's format, which needs no compiler
    Table,
    /// Built with cargo
    Rust,
    /// Built with your C compiler
    C,
}

/// Each file's path and text, in which `{{id}}` and `{{title}}` stand for the rule's.
type TemplateFiles = &'static [(&'static str, &'static str)];

pub(super) const MANIFEST: &str = include_str!("../../templates/Cargo.toml.in");
const CONTROLS: (&str, &str) =
    ("presets/{{id}}/controls.toml", include_str!("../../templates/controls.toml.in"));
const PRESET: (&str, &str) =
    ("presets/{{id}}/start.toml", include_str!("../../templates/start.toml.in"));
const TABLE_PRESET: &str = "presets/table/{{id}}.toml";

impl Template {
    /// The language that has to be compiled, if it is one.
    pub fn compiled_language(self) -> Option<Language> {
        match self {
            Self::Formula | Self::Table => None,
            Self::Rust => Some(Language::Rust),
            Self::C => Some(Language::C),
        }
    }

    /// The source comes first.
    fn files(self) -> TemplateFiles {
        match self {
            Self::Formula => &[("rules/{{id}}.ca", include_str!("../../templates/formula.ca.in"))],
            Self::Table => &[
                ("rules/{{id}}.rule", include_str!("../../templates/table.rule.in")),
                (TABLE_PRESET, include_str!("../../templates/table.toml.in")),
            ],
            Self::Rust => &[
                ("rules/{{id}}/src/lib.rs", include_str!("../../templates/lib.rs.in")),
                ("rules/{{id}}/Cargo.toml", MANIFEST),
                CONTROLS,
                PRESET,
            ],
            Self::C => &[
                ("rules/{{id}}/{{id}}.c", include_str!("../../templates/rule.c.in")),
                CONTROLS,
                PRESET,
            ],
        }
    }
}

/// The files of a rule that is yet to be written.
pub struct Draft {
    pub id: String,
    /// Each by its name from the workbench folder on. The source comes first.
    pub files: Vec<(String, Vec<u8>)>,
    pub compiled_language: Option<Language>,
    /// The name of the file that starts it, if its id is not enough.
    pub preset: Option<String>,
}

#[derive(Debug)]
pub struct NewRule {
    pub id: String,
    pub source: Editable,
    /// All that were written, the source first.
    pub files: Vec<PathBuf>,
    /// The file that starts it, if its id is not enough.
    pub preset: Option<PathBuf>,
}

/// Writes a small working rule. `rules` are those that there are already, with their ids.
pub fn scaffold(
    workbench: &Workbench,
    id: &str,
    template: Template,
    rules: &[(String, Source)],
) -> Result<NewRule> {
    let fill_in = |text: &str| text.replace("{{id}}", id).replace("{{title}}", &label_for(id));
    let files = template.files().iter().map(|(name, text)| (fill_in(name), fill_in(text).into()));
    let draft = Draft {
        id: id.to_owned(),
        files: files.collect(),
        compiled_language: template.compiled_language(),
        preset: if template == Template::Table { Some(fill_in(TABLE_PRESET)) } else { None },
    };
    draft.write(workbench, rules)
}

impl Draft {
    /// Fails unless the id is valid, and neither it nor any of the files is taken.
    pub fn check(&self, workbench: &Workbench, rules: &[(String, Source)]) -> Result<()> {
        let id = &self.id;
        check_key("rule id", id)?;
        if id == "sdk" || Workbench::is_device(id) {
            return Err(Problem::new(format!("the id `{id}` is reserved; choose another")));
        }
        // The built-in scripts are newer than the command that starts a rule in Rust or C.
        let gives_way = |source: &Source| {
            source.is_built_in() && source.script().is_some() && self.compiled_language.is_some()
        };
        if rules.iter().any(|(other, source)| other == id && !gives_way(source)) {
            return Err(Problem::new(format!("there is already a rule `{id}`; choose another id")));
        }
        let folders = [format!("rules/{id}"), format!("presets/{id}")];
        let is_on_disk = |name: &&String| workbench.path_of(name).symlink_metadata().is_ok();
        let is_built_in =
            |name: &&String| self.compiled_language.is_none() && built_in_file(name).is_some();
        let mut names = folders.iter().chain(self.files.iter().map(|(name, _)| name));
        match names.find(|name| is_on_disk(name) || is_built_in(name)) {
            Some(name) => Err(Problem::new(format!("{name} already exists; choose another id"))),
            None => Ok(()),
        }
    }

    pub fn write(self, workbench: &Workbench, rules: &[(String, Source)]) -> Result<NewRule> {
        self.check(workbench, rules)?;
        if self.compiled_language.is_some() {
            workbench.sdk()?;
        }
        // The source is written last, so that a watching window finds the rule complete.
        for (name, bytes) in self.files.iter().rev() {
            workbench.add(name, bytes)?;
        }
        Ok(NewRule {
            id: self.id,
            source: workbench.editable(&self.files[0].0),
            files: self.files.iter().map(|(name, _)| workbench.path_of(name)).collect(),
            preset: self.preset.map(|name| workbench.path_of(&name)),
        })
    }
}
