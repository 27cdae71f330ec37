//! Keeps one rule's presets, and the files that its parameters name, in step with the disk.

use std::path::PathBuf;
use std::sync::Arc;

use super::workspace::Workspace;
use super::world_editor::WorldEditor;
use crate::catalog::{File, Scan};
use crate::session::job::Job;
use crate::session::{PresetStore, Probe};
use crate::world::{Problem, Result};

pub struct PresetFollower {
    store: Arc<PresetStore>,
    refresh: Option<Job<PresetStore>>,
    /// The paths at which the files that parameters name may lie, with what the scan found there.
    named_files: Vec<(PathBuf, Option<File>)>,
    /// The scan and the world's revision for which `named_files` holds.
    checked: Option<(Arc<Scan>, u64)>,
    /// Why the newest version of such a file is not in force.
    named_file_problem: Option<Problem>,
}

impl PresetFollower {
    pub fn new(store: PresetStore) -> Self {
        Self {
            store: Arc::new(store),
            refresh: None,
            named_files: Vec::new(),
            checked: None,
            named_file_problem: None,
        }
    }

    pub fn store(&self) -> &Arc<PresetStore> {
        &self.store
    }

    pub fn is_refreshing(&self) -> bool {
        self.refresh.is_some()
    }

    /// The files that the workspace must follow for this rule's sake.
    pub fn paths_to_follow(&self, editor: &WorldEditor) -> Vec<PathBuf> {
        let named = self.named_files.iter().map(|(path, _)| path);
        named.chain(editor.opened_file()).cloned().collect()
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.named_file_problem.iter().chain(self.store.problems())
    }

    /// Reads changed presets in the background, and applies the current one's changes. Returns
    /// the outcome, if a refresh has ended.
    pub fn follow_presets(
        &mut self,
        editor: &mut WorldEditor,
        workspace: &Workspace,
    ) -> Option<Result<()>> {
        if self.refresh.is_none() && self.store.is_stale(workspace.scan(), editor.runner().rule()) {
            let refresh = self.refresher(editor, workspace);
            self.refresh = Some(Job::start(move || Ok(refresh())));
        }
        let refreshed = Job::take_finished(&mut self.refresh)?;
        Some(refreshed.and_then(|store| self.replace_store(store, editor)))
    }

    /// Applies the files that parameters name, if they have changed. Returns whether they have.
    pub fn follow_named_files(&mut self, editor: &mut WorldEditor, scan: &Arc<Scan>) -> bool {
        let revision = editor.runner().timeline().version().revision;
        if let Some((checked_scan, checked_revision)) = &self.checked
            && Arc::ptr_eq(checked_scan, scan)
            && *checked_revision == revision
        {
            return false;
        }
        self.checked = Some((scan.clone(), revision));
        let mut files = Vec::new();
        for path in editor.finder().paths_to_follow(&editor.runner().settings().params) {
            let file = scan.followed(&path).cloned();
            files.push((path, file));
        }
        if files == self.named_files {
            return false;
        }
        self.named_files = files;
        self.named_file_problem = editor.reread_files().err();
        true
    }

    /// Makes the preset `name`, which has just been saved from this world, the current one. It is
    /// read at once, so that its changes are never taken for the user's and applied.
    pub fn adopt_saved_preset(
        &mut self,
        name: &str,
        editor: &mut WorldEditor,
        workspace: &Workspace,
    ) {
        self.refresh = None;
        self.store = Arc::new(self.refresher(editor, workspace)());
        editor.set_controls(self.store.controls.clone());
        if let Some(preset) = self.store.get(name) {
            editor.adopt_saved_preset(preset);
        }
    }

    fn refresher(
        &self,
        editor: &WorldEditor,
        workspace: &Workspace,
    ) -> impl FnOnce() -> PresetStore + use<> {
        let store = self.store.clone();
        let scan = workspace.scan().clone();
        let opened = editor.opened_file().cloned();
        let mut probe = Probe::new(workspace.context(), editor.runner().rule().clone());
        move || store.refreshed(&mut probe, &scan, opened.and_then(|path| scan.followed(&path)))
    }

    fn replace_store(&mut self, store: PresetStore, editor: &mut WorldEditor) -> Result<()> {
        let old_store = std::mem::replace(&mut self.store, Arc::new(store));
        editor.set_controls(self.store.controls.clone());
        let Some(applied) = editor.origin().preset.clone() else { return Ok(()) };
        let Some(newest) = self.store.get(&applied.file.name) else { return Ok(()) };
        if newest.is_same_version(&applied) {
            editor.set_preset(newest);
            return Ok(());
        }
        // A version that was refused, or that Undo has left behind, waits for the next save.
        match old_store.get(&applied.file.name) {
            Some(seen) if seen.is_same_version(&newest) => Ok(()),
            _ => editor.follow_preset(newest),
        }
    }
}
