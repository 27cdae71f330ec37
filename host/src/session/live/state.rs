//! What the window reads: a copy of a session's state at one moment.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Command, EditCommand, Notice, PlaybackCommand};
use crate::catalog::{Brush, Controls, Label, Scan, Source, Workbench};
use crate::session::history::{RunOrigin, SettingsMark, SharedSeries};
use crate::session::rules::Rule;
use crate::session::save::{AutosaveOffer, preset_file_name};
use crate::session::{
    FileFinder, Limits, LoadedPreset, NamedFile, PresetStore, RuleRegistry, RunConfig,
};
use crate::worker::Status;
use crate::world::{
    AreaCount, Color, ColorMap, Condition, Fate, Frame, Layer, Observable, PeekedCell, Problem,
    Rect, Syntax, Traits, WorldSettings,
};

#[derive(Clone, Default)]
pub struct SessionState {
    /// Each rule's key and title, with the default rule first.
    pub rules: Vec<(String, String)>,
    pub scan: Arc<Scan>,
    pub registry: Arc<RuleRegistry>,
    /// `None` only until the session has begun.
    pub limits: Option<Limits>,
    /// The key of the rule that is shown, which is its id unless it is a guest.
    pub current_rule: String,
    pub current_source: Option<Source>,
    /// What the languages say about their files, for the editor.
    pub syntaxes: Vec<Arc<Syntax>>,
    /// `None` while that rule is opening, or does not load.
    pub experiment: Option<Arc<ExperimentState>>,
    pub is_opening: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    pub notices: Vec<Notice>,
    /// What stays wrong until a file is mended.
    pub problems: Vec<Problem>,
    /// The worlds of windows that have ended, the newest first.
    pub autosave_offers: Vec<AutosaveOffer>,
}

#[derive(Clone)]
pub struct ExperimentState {
    pub rule: Arc<Rule>,
    pub traits: Traits,
    pub settings: WorldSettings,
    pub presets: Arc<PresetStore>,
    pub(super) origin: RunOrigin,
    pub frame: Arc<Frame>,
    pub status: Status,
    /// The last cell under the pointer that the worker has told of.
    pub peeked: Option<PeekedCell>,
    /// The last count of the selection that the worker has told of.
    pub counted: Option<AreaCount>,
    pub is_running: bool,
    /// Whether a long step is under way.
    pub is_stepping: bool,
    /// Whether a new version of the rule is on its way in.
    pub is_reloading: bool,
    /// Whether the rule has been in one call for suspiciously long.
    pub is_stuck: bool,
    /// The generation that the world is at, or that a seek is taking it to.
    pub position: u64,
    /// The generations that the timeline reaches.
    pub span: RangeInclusive<u64>,
    pub series: SharedSeries,
    pub marks: Arc<[SettingsMark]>,
    pub pause_condition: Option<Condition>,
    /// How many frames an animation has so far, while one is being recorded.
    pub recorded_frames: Option<u64>,
    /// How many cells a change of size would lose, while that waits for the user's answer.
    pub cells_to_drop: Option<u128>,
    /// The last rule string, if it was not taken.
    pub refused_rule_string: Option<RefusedText>,
    #[cfg(test)]
    pub worker_process: Option<u32>,
}

/// What the user has typed, kept for mending.
#[derive(Clone, Debug, PartialEq)]
pub struct RefusedText {
    pub text: String,
    pub cause: String,
}

impl SessionState {
    pub fn current_title(&self) -> &str {
        let current = self.rules.iter().find(|(key, _)| *key == self.current_rule);
        current.map_or(&self.current_rule, |(_, title)| title)
    }

    /// Shows the value that a waiting command will set, so that a slider stays under the pointer.
    /// If the command is refused, the next state simply lacks it.
    pub(super) fn preview(&mut self, command: &Command) {
        if let Command::DismissNotice(kind) = command {
            self.notices.retain(|notice| notice.kind != *kind);
        }
        let Some(experiment) = self.experiment.as_mut().map(Arc::make_mut) else { return };
        match command {
            Command::Edit(EditCommand::SetParam { key, value, .. }) => {
                if let Some(shown) = experiment.settings.params.get_mut(key) {
                    *shown = value.clone();
                }
            }
            Command::Show(appearance) => {
                experiment.origin.config.appearance =
                    appearance.or(&experiment.config().appearance);
            }
            Command::SetPalette(palette) => experiment.origin.config.palette = palette.clone(),
            Command::Edit(EditCommand::SetDensity(density, _)) => {
                experiment.origin.config.start.density = Some(*density);
            }
            Command::Edit(EditCommand::AnswerDropQuestion(_)) => experiment.cells_to_drop = None,
            Command::Playback(PlaybackCommand::SetSpeed(speed)) => {
                experiment.origin.config.speed = *speed;
            }
            Command::Playback(PlaybackCommand::SetStepLog(step_log)) => {
                experiment.origin.config.step_log = *step_log;
            }
            Command::Playback(PlaybackCommand::Seek(generation)) => {
                experiment.position =
                    (*generation).clamp(*experiment.span.start(), *experiment.span.end());
            }
            _ => {}
        }
    }
}

impl ExperimentState {
    pub fn config(&self) -> &RunConfig {
        &self.origin.config
    }

    /// The preset that the run came from.
    pub fn preset(&self) -> Option<&Arc<LoadedPreset>> {
        self.origin.preset.as_ref()
    }

    /// The file that the run was opened from, unless one of the rule's presets has replaced it.
    pub fn opened_file(&self) -> Option<&PathBuf> {
        self.origin.opened.as_ref().filter(|_| self.origin.is_from_opened)
    }

    pub fn controls(&self) -> &Controls {
        &self.presets.controls
    }

    /// The rule's description: that of its controls, or else its own.
    pub fn about_rule(&self) -> &str {
        let in_controls = self.controls().about.trim();
        if in_controls.is_empty() { self.rule.description.about.trim() } else { in_controls }
    }

    pub fn labels(&self) -> &[Label] {
        self.origin.labels()
    }

    pub fn measures(&self) -> Vec<Observable> {
        self.controls().all_measures(&self.traits)
    }

    /// A color for each state.
    pub fn colors(&self) -> Vec<Color> {
        self.config().colors(self.controls(), &self.traits)
    }

    /// What the window is to show of the world.
    pub fn layer(&self) -> Layer {
        self.config().layer(self.controls(), &self.traits)
    }

    pub fn color_map(&self) -> ColorMap {
        self.config().color_map(self.controls())
    }

    /// A color for each byte of the last frame.
    pub fn frame_colors(&self) -> Vec<Color> {
        self.config().frame_colors(self.frame.view.layer, self.controls(), &self.traits)
    }

    /// The density of random fills, unless the rule draws its random worlds itself.
    pub fn density(&self) -> Option<f64> {
        let fill = self.config().start.fill(&self.controls().fill);
        let has_no_use = self.traits.fields_alone || (self.traits.has_start && fill.yields_to_rule);
        if has_no_use { None } else { Some(fill.density) }
    }

    pub fn brushes(&self) -> Vec<Brush> {
        self.controls().all_brushes(&self.traits)
    }

    /// A finite world, or the bounds of the pattern on the plane.
    pub fn occupied(&self) -> Rect {
        self.status.world.bounds.unwrap_or(self.settings.size.rect())
    }

    pub fn fate(&self) -> Option<Fate> {
        self.status.verdict.map(|verdict| verdict.fate)
    }

    /// Whether the world will never change again.
    pub fn is_frozen(&self) -> bool {
        matches!(self.fate(), Some(Fate::Empty | Fate::Frozen))
    }

    /// The files that parameters name, as far as editing them has an effect.
    pub fn named_files(&self, workbench: &Workbench) -> Vec<NamedFile> {
        let config = self.config();
        FileFinder::new(workbench, &self.rule.description, config.folder.as_deref())
            .live_files(&self.settings.params, &config.files)
    }

    /// The file that a preset of this title would be saved to, from the workbench folder on.
    pub fn preset_file_name(&self, title: &str) -> String {
        preset_file_name(self.rule.id(), self.preset(), &self.presets, title)
    }

    /// Whether a preset in this file would start otherwise than this run did, without the cells.
    pub fn needs_cells_in(&self, file_name: &str) -> bool {
        let is_own_file = self.preset().is_some_and(|preset| preset.file.name == file_name);
        self.origin.initial_edits.has_drawing()
            || (self.config().start.cells.is_some() && !is_own_file)
    }
}
