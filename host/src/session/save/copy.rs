//! Copies a rule under a new id, with its controls and with a world as its first preset.

use std::path::Path;

use super::Export;
use crate::catalog::{
    Draft, NewRule, SavedPreset, check_compiler, controls_for_copy, copy_source, id_from,
};
use crate::format::decode;
use crate::session::{Context, Probe, RuleRegistry};
use crate::worker::request::WithDefaults;
use crate::world::{Problem, Result, Value, WorldSettings, label_for};

const PRESET: &str = "start";

/// With no `id`, it makes one up. The world's cells are left out if they are a random fill.
pub fn copy_rule(
    context: &Context,
    rules: &RuleRegistry,
    export: &Export,
    id: Option<&str>,
) -> Result<NewRule> {
    let mut draft = match id {
        Some(id) => draft_of(export, id)?,
        None => draft_with_free_id(context, rules, export)?,
    };
    if let Some(language) = draft.compiled_language {
        check_compiler(language)
            .map_err(|cause| format!("the rule was not copied, since {cause}"))?;
    }
    let preset = draft.preset.clone().unwrap_or_default();
    let mut saved = export.settings(Path::new(&preset));
    // The copy is the workbench's own, so its preset carries nothing.
    saved.model = None;
    saved.cells = export.world.cells().map(|_| export.cells());
    // Settings in the preset would win over the script's text, and so over the user's edits of it.
    saved.has_rules_defaults = write_defaults(context, rules, &mut draft, &saved.settings)?;
    match rule_file(export) {
        Some(RuleFile { key, .. }) => {
            saved.files.clear();
            saved.title = Some(label_for(&draft.id));
            saved.settings.params.insert(key.into(), Value::Text(draft.id.clone()));
        }
        None => saved.rule.clone_from(&draft.id),
    }
    draft.files.push((preset, text_of(&saved)?));
    draft.write(&context.workbench, &rules.rules)
}

/// Makes `settings` the defaults in a script's text. Returns false if the draft is no script, or
/// its language cannot do that.
fn write_defaults(
    context: &Context,
    rules: &RuleRegistry,
    draft: &mut Draft,
    settings: &WorldSettings,
) -> Result<bool> {
    let (name, bytes) = &mut draft.files[0];
    let Some(source) = rules.script_of_text(name, decode(bytes).into_owned()) else {
        return Ok(false);
    };
    let Some(text) = Probe::load(context, &source)?.ask(WithDefaults(settings.clone()))? else {
        return Ok(false);
    };
    *bytes = text.into();
    Ok(true)
}

fn text_of(saved: &SavedPreset) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    saved.write_over(None, &mut text).map_err(Problem::new)?;
    Ok(text)
}

/// `my-life`, then `my-life-2`, and so on.
fn draft_with_free_id(context: &Context, rules: &RuleRegistry, export: &Export) -> Result<Draft> {
    let original = rule_file(export).map_or(export.rule.id(), |file| file.name);
    let original = id_from(&original.chars().take(48).collect::<String>());
    let base = match original.strip_prefix("my-") {
        Some(rest) => {
            rest.trim_end_matches(|last: char| last.is_ascii_digit()).trim_end_matches('-')
        }
        None => &original,
    };
    let is_free = |draft: &Draft| {
        let preset = draft.preset.as_deref().unwrap_or_default();
        draft.check(&context.workbench, &rules.rules).is_ok()
            && !context.workbench.path_of(preset).exists()
    };
    let mut draft = draft_of(export, &format!("my-{base}"))?;
    let mut number = 1;
    while !is_free(&draft) {
        number += 1;
        draft = draft_of(export, &format!("my-{base}-{number}"))?;
    }
    Ok(draft)
}

/// All files but the preset.
fn draft_of(export: &Export, id: &str) -> Result<Draft> {
    let rule = &export.rule;
    if let Some(RuleFile { extension, contents, .. }) = rule_file(export) {
        return Ok(Draft {
            id: id.to_owned(),
            files: vec![(format!("rules/{id}.{extension}"), contents.to_vec())],
            compiled_language: None,
            preset: Some(format!("presets/{}/{id}.toml", rule.id())),
        });
    }
    let mut draft = copy_source(&rule.source, &rule.description, rule.script.as_ref(), id)?;
    let original = export.controls.text.as_deref().unwrap_or_default();
    let controls = controls_for_copy(original, &draft, PRESET);
    draft.files.push((format!("presets/{id}/controls.toml"), controls.into()));
    draft.preset = Some(format!("presets/{id}/{PRESET}.toml"));
    Ok(draft)
}

/// The file that a rule such as `table` runs. To its user, that file is the rule.
struct RuleFile<'a> {
    key: &'a str,
    name: &'a str,
    extension: &'a str,
    contents: &'a [u8],
}

fn rule_file(export: &Export) -> Option<RuleFile<'_>> {
    let (key, extension) = export.rule.description.file_params().next()?;
    match export.world.settings.params.get(key)? {
        Value::File { name, contents, .. }
            if export
                .traits
                .notation
                .as_ref()
                .is_some_and(|notation| name.starts_with(notation)) =>
        {
            Some(RuleFile { key, name, extension, contents })
        }
        _ => None,
    }
}
