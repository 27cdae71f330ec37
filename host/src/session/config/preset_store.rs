//! One rule's controls and presets: for each file its last good version, and what is wrong now.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::launch_args;
use crate::catalog::{Controls, File, Preset, Scan, label_for};
use crate::session::{Probe, RunConfig};
use crate::world::{Problem, Result};

#[derive(Clone, Default)]
pub struct PresetStore {
    pub controls: Arc<Controls>,
    controls_problem: Option<Problem>,
    /// By file name.
    entries: BTreeMap<String, Entry>,
    /// What the entries were checked against.
    scan: Arc<Scan>,
    rule_fingerprint: u64,
}

#[derive(Clone)]
struct Entry {
    file: File,
    /// Grows when the file, or one that it may name, changes; not when only the rule does.
    revision: u64,
    good: Option<Arc<LoadedPreset>>,
    problem: Option<Problem>,
}

/// A preset that is ready to start.
pub struct LoadedPreset {
    pub file: File,
    pub revision: u64,
    pub preset: Preset,
    pub config: RunConfig,
}

impl LoadedPreset {
    pub fn title(&self) -> String {
        self.config.title.clone().unwrap_or_else(|| label_for(self.file.stem()))
    }
}

impl PresetStore {
    /// The shelf for `scan`. `opened` names the file that the user opened with this rule, if any.
    pub fn refreshed(&self, probe: &mut Probe, scan: &Arc<Scan>, opened: Option<&str>) -> Self {
        let rule = probe.rule.clone();
        let mut shelf = Self {
            scan: scan.clone(),
            rule_fingerprint: rule.source.fingerprint,
            ..Self::default()
        };
        let opened =
            scan.opened.as_ref().filter(|file| Some(&*file.name) == opened && file.is_toml());
        for file in scan.presets_of(rule.id()).chain(opened) {
            let old = self.entries.get(&file.name);
            let changed = old.is_none_or(|old| old.file != *file) || scan.data != self.scan.data;
            let revision = old.map_or(0, |old| old.revision + u64::from(changed));
            let entry = match old {
                Some(old) if !changed && shelf.rule_fingerprint == self.rule_fingerprint => {
                    old.clone()
                }
                _ => {
                    // Applying a save that has only begun would reset every key.
                    let emptied = file.is_empty()
                        && old.is_some_and(|old| {
                            old.good.as_ref().is_some_and(|good| !good.file.is_empty())
                        });
                    let stocked = if emptied {
                        Err(file.location().problem("the file is empty"))
                    } else {
                        stock(probe, file, revision)
                    };
                    let problem = stocked.as_ref().err().cloned();
                    let good = stocked.ok().or_else(|| old?.good.clone());
                    Entry { file: file.clone(), revision, good, problem }
                }
            };
            shelf.entries.insert(file.name.clone(), entry);
        }
        match Self::read_controls(scan, probe) {
            Ok(controls) => shelf.controls = Arc::new(controls),
            Err(problem) => {
                (shelf.controls, shelf.controls_problem) = (self.controls.clone(), Some(problem))
            }
        }
        shelf
    }

    pub fn read_controls(scan: &Scan, probe: &Probe) -> Result<Controls> {
        let id = probe.rule.id();
        let Some(file) = scan.controls(id) else { return Ok(Controls::default()) };
        let controls = Controls::parse(file, &probe.rule.description)?;
        if let Some(name) = &controls.default_preset {
            scan.preset(id, &name.value).map_err(|cause| name.location.problem(cause))?;
        }
        Ok(controls)
    }

    /// Whether `refreshed` has anything to do.
    pub fn is_stale(&self, scan: &Arc<Scan>, rule_fingerprint: u64) -> bool {
        !Arc::ptr_eq(&self.scan, scan) || self.rule_fingerprint != rule_fingerprint
    }

    /// Buttons first, in their order, then the others by title.
    pub fn presets(&self) -> Vec<Arc<LoadedPreset>> {
        let mut presets: Vec<_> =
            self.entries.values().filter_map(|entry| entry.good.clone()).collect();
        presets.sort_by_cached_key(|own| {
            (own.preset.button.unwrap_or(i64::MAX), own.title().to_lowercase())
        });
        presets
    }

    pub fn get(&self, name: &str) -> Option<Arc<LoadedPreset>> {
        self.entries.get(name)?.good.clone()
    }

    pub fn default_preset(&self) -> Option<Arc<LoadedPreset>> {
        let name = &self.controls.default_preset.as_ref()?.value;
        self.entries.values().find(|entry| entry.file.stem() == name)?.good.clone()
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.controls_problem
            .iter()
            .chain(self.entries.values().filter_map(|entry| entry.problem.as_ref()))
    }
}

fn stock(probe: &mut Probe, file: &File, revision: u64) -> Result<Arc<LoadedPreset>> {
    let preset = launch_args::read(file, probe.context.memory())?;
    if let Some(named) = preset
        .rule
        .as_ref()
        .filter(|named| !probe.is_meant_by(&named.value, preset.folder.as_deref()))
    {
        return Err(named.location.problem(format!(
            "this is no longer a preset of `{}`; open it again to switch rules",
            probe.rule.id()
        )));
    }
    let config =
        RunConfig::compose(probe, &[&preset]).map_err(|problem| problem.or_at(&file.location()))?;
    Ok(Arc::new(LoadedPreset { file: file.clone(), revision, preset, config }))
}
