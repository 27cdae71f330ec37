//! Writes a world to a pattern file or a preset.

use std::path::Path;
use std::sync::Arc;

use crate::catalog::{CarriedModel, Controls, File, Pin, Preset, SavedCells, SavedPreset};
use crate::format::array::{npy, npz};
use crate::format::{
    AtomicFile, Format, Output, Pattern, RuleString, cannot_write, write_atomically, write_pattern,
};
use crate::session::rules::{FileFinder, Rule, attached};
use crate::session::{Context, Probe, RunConfig};
use crate::world::{
    Appearance, Cells, Edges, Location, Rect, Result, Size, Traits, Update, Value, World,
};

/// A copy of a world, with all that a file tells about it.
pub struct Export {
    pub rule: Arc<Rule>,
    pub traits: Traits,
    pub controls: Arc<Controls>,
    pub config: RunConfig,
    pub world: World,
    pub pin: Pin,
}

impl Export {
    pub fn pattern(&self) -> Pattern {
        let settings = &self.world.settings;
        let cells = self.world.cells().cloned().unwrap_or_default();
        let grid = if settings.edges == Edges::Infinite { None } else { Some(settings.grid()) };
        Pattern {
            rule: RuleString { rule: self.rule.string(&self.traits), grid },
            generation: self.world.generation,
            files: self.config.files.clone(),
            name: self.config.title.clone(),
            comments: self
                .config
                .about
                .iter()
                .flat_map(|text| text.lines())
                .map(Into::into)
                .collect(),
            ..Pattern::new(cells, &Location::file(""))
        }
    }

    /// Whether a pattern file would hold all that decides the future.
    pub fn pattern_resumes(&self, format: Format) -> bool {
        let settings = &self.world.settings;
        // Only RLE has a place for a rule file that came with a pattern.
        let is_carried = |name: &String| self.config.files.contains_key(name);
        if format != Format::Rle
            && attached(&self.rule.description, &settings.params).keys().any(is_carried)
        {
            return false;
        }
        let named =
            self.traits.notation.is_some() || settings.params == self.rule.description.defaults();
        // A flashing background depends only on the generation, which the file has.
        let is_pure = self.traits.pure || self.traits.background.is_some();
        // A guest's id may mean another rule, or none.
        named && !self.rule.source.is_guest() && is_pure && settings.update == Update::Sync
    }

    /// Refuses a kind of file that can hold nothing of a rule's worlds. If it leaves out their
    /// fields, this returns a note that says so.
    pub fn check_holds_fields(
        rule: &Traits,
        output: Output,
        path: &Path,
    ) -> Result<Option<String>> {
        if rule.fields.is_empty() || !matches!(output, Output::Pattern(_) | Output::Npy) {
            return Ok(None);
        }
        if rule.fields_alone {
            return Err(Location::path(path).problem("this kind of file holds only states, and this rule has only fields; use .npz or .toml"));
        }
        Ok(Some(format!(
            "{} holds the states, but not the fields; a .npz or a .toml holds both",
            path.display()
        )))
    }

    pub fn write_pattern(&self, format: Format, path: &Path) -> Result<()> {
        write_atomically(path, |out| {
            write_pattern(&self.pattern(), format, self.traits.states.len(), out)
        })
    }

    pub fn write_npy(&self, path: &Path) -> Result<()> {
        let cells = self.world.cells().cloned().unwrap_or_default();
        let area = self.array_area(&cells, path)?;
        write_atomically(path, |out| npy::write(&cells, area, out))
    }

    /// Like [`Self::write_npy`], with the fields.
    pub fn write_npz(&self, path: &Path) -> Result<()> {
        let cells = self.world.cells().cloned().unwrap_or_default();
        let area = self.array_area(&cells, path)?;
        let mut draft = AtomicFile::begin(path)?;
        let written = npz::write(&cells, area, &mut draft).and_then(|()| draft.finish());
        written.map_err(|error| cannot_write(path, &error))
    }

    /// An array holds a finite world whole. Of the plane, it holds the bounds of the pattern.
    fn array_area(&self, cells: &Cells, path: &Path) -> Result<Rect> {
        let settings = &self.world.settings;
        let bounds = if settings.edges.is_endless() { cells.census().bounds } else { None };
        let area = bounds.unwrap_or(settings.size.rect());
        Size::new(area.width() as i64, area.height() as i64).map_err(|cause| {
            Location::path(path)
                .problem(format!("the pattern is too wide for an array: {cause}; use .rle or .mc"))
        })?;
        Ok(area)
    }

    /// Writes a preset with the cells. It keeps the comments of `old`, the file that it replaces.
    pub fn write_world(&self, path: &Path, old: Option<&File>) -> Result<()> {
        let mut saved = SavedPreset { cells: Some(self.cells()), ..self.settings(path) };
        if self.rule.source.is_built_in() {
            // The parameters that built-ins have gained are empty unless they are used. Without
            // them, the first release can open the world.
            let defaults = self.rule.description.defaults();
            let is_unused = |key: &String, value: &Value| {
                matches!(value, Value::Text(text) | Value::File { name: text, .. } if text.is_empty())
                    && defaults.get(key) == Some(value)
            };
            saved.settings.params.retain(|key, value| !is_unused(key, value));
        }
        write_atomically(path, |out| saved.write_over(old, out))
    }

    /// Writes a preset with no cells, apart from those that `old` has.
    pub fn write_settings(&self, context: &Context, path: &Path, old: Option<&File>) -> Result<()> {
        let mut saved = self.settings(path);
        // Left out, a file stays live.
        let finder = FileFinder::new(&context.workbench, &self.rule.description, path.parent());
        saved.files = finder.not_at_hand(saved.files);
        let failed = |error| cannot_write(path, &error);
        let mut draft = AtomicFile::begin(path)?;
        saved.write_over(old, &mut draft).map_err(failed)?;
        // The draft is opened as if it stood at `path`, before it replaces what is there.
        let name = context.workbench.name_of(path);
        let mut file = File::of_text_at(&name, draft.draft_path().map_err(failed)?);
        file.path = Some(path.to_owned());
        let mut probe = Probe::new(context, self.rule.clone());
        Preset::parse(&file, context.memory())
            .and_then(|preset| RunConfig::compose(&mut probe, &[&preset]))
            .map_err(|problem| {
                let advice = "save it with the cells, or under another name";
                file.location().problem(format!(
                    "not saved, as it would not open: {}; {advice}",
                    problem.cause
                ))
            })?;
        draft.finish().map_err(failed)
    }

    pub(super) fn cells(&self) -> SavedCells {
        SavedCells {
            generation: self.world.generation,
            cells: self.world.cells().cloned().unwrap_or_default(),
            states: self.traits.states.len(),
        }
    }

    /// The choices that the rule still allows, since a file with any other would not open.
    fn appearance(&self) -> Appearance {
        if self.traits.fields.is_empty() {
            return Appearance::default();
        }
        let Appearance { shown, color_map } = self.config.appearance.clone();
        Appearance { shown: shown.filter(|shown| shown.layer(&self.traits).is_ok()), color_map }
    }

    /// A script travels with its world, except into its own presets, which must follow its edits.
    fn model_for(&self, path: &Path) -> Option<CarriedModel> {
        let source = self.rule.source.script()?;
        if !source.is_guest() && File::at(path, String::new()).folder_rule().is_some() {
            return None;
        }
        Some(CarriedModel {
            language: source.language.extension.clone(),
            source: self.rule.script.as_ref()?.text.clone(),
            controls: self.controls.text.clone(),
        })
    }

    /// What a preset at `path` says, but for the cells.
    pub(super) fn settings(&self, path: &Path) -> SavedPreset {
        let Self { config, world, .. } = self;
        SavedPreset {
            rule: self.rule.id().into(),
            title: config.title.clone(),
            about: config.about.clone(),
            pin: self.pin,
            speed: config.speed,
            step_log: config.step_log,
            settings: world.settings.clone(),
            has_rules_defaults: false,
            seed: world.seed,
            density: config.start.density,
            cells: None,
            viewpoint: config.viewpoint,
            palette: config.palette.clone(),
            appearance: self.appearance(),
            labels: config.labels.clone(),
            needs_format_2: !self.traits.fields.is_empty()
                || !world.settings.edges.is_plain()
                || (self.traits.background.is_some() && world.settings.edges.is_endless()),
            files: attached(&self.rule.description, &world.settings.params),
            model: self.model_for(path),
        }
    }
}
