//! The files that the shown rule reloads, which the user may want to edit.

use crate::catalog::{Editable, Source};
use crate::session::{NamedFile, Session};

#[derive(Default)]
pub struct LiveFiles {
    pub preset: Option<Editable>,
    pub controls: Option<Editable>,
    pub source: Option<Editable>,
    /// Those that parameters name.
    pub named: Vec<Editable>,
}

impl LiveFiles {
    pub fn of(session: &Session) -> Self {
        let workbench = session.workbench();
        let state = session.state();
        let mut files = Self::default();
        let source = state.current_source.as_ref();
        files.source = source.and_then(|source| source.main_file(workbench));
        // A guest has no folder of presets.
        if !source.is_some_and(|source| source.is_guest()) {
            files.controls =
                Some(workbench.editable(&format!("presets/{}/controls.toml", state.current_rule)));
        }
        let Some(experiment) = &state.experiment else { return files };
        files.preset = experiment.preset().map(|preset| workbench.editable_file(&preset.file));
        for file in experiment.named_files(workbench) {
            files.named.push(match file {
                NamedFile::OnDisk(path) => {
                    Editable { name: workbench.name_of(&path), path, built_in: &[] }
                }
                NamedFile::BuiltIn(name) => workbench.editable(&name),
            });
        }
        files
    }

    /// The file with this name, which may be any of the workbench's.
    pub fn find(session: &Session, name: &str) -> Option<Editable> {
        let Self { preset, controls, source, named } = Self::of(session);
        let mut own = [preset, controls, source].into_iter().flatten().chain(named);
        let is_text = name.starts_with("presets/")
            || (name.starts_with("rules/") && !Source::is_library(name.as_ref()));
        let in_workbench =
            Some(session.workbench().editable(name)).filter(|file| is_text && file.path.is_file());
        own.find(|file| file.name == name).or(in_workbench)
    }
}
