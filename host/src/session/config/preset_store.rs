//! One rule's controls and presets: for each file its last good version, and what is wrong now.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::RunConfig;
use super::launch_args::read_preset_or_pattern;
use crate::catalog::{Controls, File, Preset, Scan};
use crate::session::rules::{Probe, Rule};
use crate::world::{Problem, Result, label_for};

#[derive(Clone, Default)]
pub struct PresetStore {
    pub controls: Arc<Controls>,
    controls_problem: Option<Problem>,
    /// By file name.
    entries: BTreeMap<String, Entry>,
    /// The scan and the version of the rule that the entries were checked against.
    scan: Arc<Scan>,
    rule_fingerprint: u64,
}

#[derive(Clone)]
struct Entry {
    file: File,
    revision: u64,
    last_good: Option<Arc<LoadedPreset>>,
    problem: Option<Problem>,
}

/// A preset that is ready to start.
pub struct LoadedPreset {
    pub file: File,
    /// Grows when the file, or one that it may name, changes; not when only the rule does.
    revision: u64,
    pub preset: Preset,
    pub config: RunConfig,
}

impl LoadedPreset {
    pub fn title(&self) -> String {
        self.config.title.clone().unwrap_or_else(|| label_for(self.file.stem()))
    }

    /// What its pattern holds that was not read.
    pub fn warnings(&self) -> &[Problem] {
        self.preset.pattern.as_ref().map_or(&[], |pattern| &pattern.value.warnings)
    }

    /// Whether both were read from the same files, perhaps for different versions of the rule.
    pub fn is_same_version(&self, other: &Self) -> bool {
        self.revision == other.revision && self.file == other.file
    }
}

impl PresetStore {
    /// The store for `scan`, with the preset that the user has `opened` by its path, if any.
    pub fn refreshed(&self, probe: &mut Probe, scan: &Arc<Scan>, opened: Option<&File>) -> Self {
        let rule = probe.rule.clone();
        let mut store = Self {
            scan: scan.clone(),
            rule_fingerprint: rule.source.fingerprint,
            ..Self::default()
        };
        let data_changed = scan.data != self.scan.data;
        let rule_changed = store.rule_fingerprint != self.rule_fingerprint;
        for file in rule.preset_files(scan).chain(opened.filter(|file| file.is_toml())) {
            let entry = match self.entries.get(&file.name) {
                None => Entry::load(probe, file, 0, None),
                Some(old) if old.file != *file || data_changed => {
                    Entry::load(probe, file, old.revision + 1, old.last_good.clone())
                }
                Some(old) if rule_changed => {
                    Entry::load(probe, file, old.revision, old.last_good.clone())
                }
                Some(old) => old.clone(),
            };
            store.entries.insert(file.name.clone(), entry);
        }
        match Self::read_controls(scan, &rule) {
            Ok(controls) => store.controls = Arc::new(controls),
            Err(problem) => {
                store.controls = self.controls.clone();
                store.controls_problem = Some(problem);
            }
        }
        store
    }

    pub fn read_controls(scan: &Scan, rule: &Rule) -> Result<Controls> {
        let Some(file) = rule.controls_file(scan) else { return Ok(Controls::default()) };
        let mut controls = Controls::parse(file, &rule.description)?;
        if rule.source.is_guest() {
            // Its presets have stayed with its author.
            controls.default_preset = None;
        }
        if let Some(name) = &controls.default_preset {
            scan.preset(rule.id(), &name.value).map_err(|cause| name.location.problem(cause))?;
        }
        Ok(controls)
    }

    /// Whether [`Self::refreshed`] has anything to do.
    pub fn is_stale(&self, scan: &Arc<Scan>, rule: &Rule) -> bool {
        !Arc::ptr_eq(&self.scan, scan) || self.rule_fingerprint != rule.source.fingerprint
    }

    /// The presets with buttons first, in their order, then the others by title.
    pub fn presets(&self) -> Vec<Arc<LoadedPreset>> {
        let mut presets: Vec<_> =
            self.entries.values().filter_map(|entry| entry.last_good.clone()).collect();
        presets.sort_by_cached_key(|loaded| {
            (loaded.preset.button.unwrap_or(i64::MAX), loaded.title().to_lowercase())
        });
        presets
    }

    pub fn get(&self, name: &str) -> Option<Arc<LoadedPreset>> {
        self.entries.get(name)?.last_good.clone()
    }

    /// The place of the button that the preset in this file has, or would have after all others.
    pub fn button_for(&self, name: &str) -> i64 {
        let last = self.presets().iter().filter_map(|loaded| loaded.preset.button).max();
        let own = self.get(name).and_then(|loaded| loaded.preset.button);
        own.unwrap_or((last.unwrap_or(0) + 1).min(Preset::LAST_BUTTON))
    }

    pub fn default_preset(&self) -> Option<Arc<LoadedPreset>> {
        let name = &self.controls.default_preset.as_ref()?.value;
        self.entries.values().find(|entry| entry.file.stem() == name)?.last_good.clone()
    }

    /// What the controls say to no effect, and what the presets' patterns hold that was not read.
    pub fn warnings(&self) -> impl Iterator<Item = &Problem> {
        let presets = self.entries.values().filter_map(|entry| entry.last_good.as_ref());
        self.controls.warnings.iter().chain(presets.flat_map(|preset| preset.warnings()))
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        let of_presets = self.entries.values().filter_map(|entry| entry.problem.as_ref());
        self.controls_problem.iter().chain(of_presets)
    }
}

impl Entry {
    fn load(
        probe: &mut Probe,
        file: &File,
        revision: u64,
        last_good: Option<Arc<LoadedPreset>>,
    ) -> Self {
        // An editor may empty a file before it writes it, and applying that would reset every key.
        let emptied = file.is_empty() && last_good.as_ref().is_some_and(|old| !old.file.is_empty());
        let loaded = if emptied {
            Err(file.location().problem("the file is empty"))
        } else {
            load_preset(probe, file, revision)
        };
        let file = file.clone();
        match loaded {
            Ok(loaded) => Self { file, revision, last_good: Some(Arc::new(loaded)), problem: None },
            Err(problem) => Self { file, revision, last_good, problem: Some(problem) },
        }
    }
}

fn load_preset(probe: &mut Probe, file: &File, revision: u64) -> Result<LoadedPreset> {
    let preset = read_preset_or_pattern(file, probe.context.memory())?;
    if let Some(named) = &preset.rule
        && !probe.is_meant_by(&named.value, &preset.nearby_files())
    {
        return Err(named.location.problem(format!(
            "this is no longer a preset of `{}`; open it again to switch rules",
            probe.rule.id()
        )));
    }
    let config =
        RunConfig::compose(probe, &[&preset]).map_err(|problem| problem.or_at(&file.location()))?;
    Ok(LoadedPreset { file: file.clone(), revision, preset, config })
}
