//! Keeps an experiment's rule in step with its source, by way of a `HotReload`.

use std::sync::Arc;

use super::workspace::Workspace;
use super::world_editor::WorldEditor;
use crate::catalog::{Home, Source};
use crate::session::rules::{HotReload, ReloadProgress, Rule};
use crate::session::{PresetStore, SettingsChange};
use crate::world::{Description, Result};

/// What one look at the source has led to.
pub enum Followed {
    Nothing,
    /// A reload has begun, gone on or failed.
    Progress,
    /// A new version has taken over the world.
    Adopted {
        old: Arc<Rule>,
    },
}

/// Starts a reload if the source has changed, or else takes one that is under way a stage further.
pub fn follow_source(
    reload: &mut HotReload,
    editor: &mut WorldEditor,
    presets: &PresetStore,
    workspace: &Workspace,
) -> Followed {
    if let Some(source) = newest_source(editor, presets, workspace)
        && reload.follow(workspace.context(), &source)
    {
        return Followed::Progress;
    }
    match reload.poll() {
        None => return Followed::Nothing,
        Some(ReloadProgress::Failed) => {}
        // A rewritten library may hold another rule, which the registry will soon know.
        Some(ReloadProgress::Built(probe)) if probe.rule.id() != editor.runner().rule().id() => {}
        Some(ReloadProgress::Built(probe)) => {
            let world = editor.runner_mut().world_for_trial();
            reload.start_trial(probe, world, editor.fill());
        }
        Some(ReloadProgress::Passed(probe)) => {
            let old = editor.runner().rule().clone();
            match editor.adopt_rule(probe) {
                Ok(()) => return Followed::Adopted { old },
                Err(problem) => reload.fail(problem),
            }
        }
    }
    Followed::Progress
}

/// The rule's source as it is now, if it can still be found.
fn newest_source(
    editor: &WorldEditor,
    presets: &PresetStore,
    workspace: &Workspace,
) -> Option<Source> {
    let rule = editor.runner().rule();
    match rule.source.script() {
        Some(script) if script.home == Home::Elsewhere => {
            let file = workspace.scan().followed(script.file.path.as_ref()?)?;
            Some(script.language.rule_in(file.clone(), Home::Elsewhere))
        }
        Some(script) if script.is_guest() => {
            let saved = presets.get(&editor.origin().preset.as_ref()?.file.name)?;
            workspace.rules().carried(rule.id(), saved.preset.model.as_ref()?, &saved.file).ok()
        }
        _ => workspace.rules().source(rule.id()).cloned(),
    }
}

/// Takes over the values and the order that a script has changed since its `old` version. Its
/// author has just written them, and expects to see their effect.
pub fn follow_defaults(editor: &mut WorldEditor, old: &Description) -> Result<()> {
    let rule = editor.runner().rule().clone();
    if rule.script.is_none() {
        return Ok(());
    }
    let mut change = SettingsChange::default();
    for param in &rule.description.params {
        if old.param(&param.key).is_ok_and(|was| was.default != param.default) {
            change.params.insert(param.key.clone(), param.default.clone());
        }
    }
    if rule.description.update != old.update {
        change.update = Some(rule.description.update);
    }
    if change == SettingsChange::default() { Ok(()) } else { editor.change_settings(change) }
}
