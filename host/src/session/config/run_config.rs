//! Presets, patterns and flags, laid over one another and checked against their rule.

use std::path::PathBuf;
use std::sync::Arc;

use super::SettingsChange;
use crate::catalog::{Controls, Files, Label, Located, NearbyFiles, Preset, Viewpoint};
use crate::format::{Pattern, RuleString};
use crate::session::rules::{FileFinder, Probe, Rule, attached, wrong_notation};
use crate::worker::request::{Admit, Inspect};
use crate::world::{
    Advice, Appearance, Background, Cells, Color, ColorMap, Content, Edges, Fill, Grid, Layer,
    Location, Palette, Params, Parsed, Problem, Rect, Result, Shown, Size, Speed, StateStyle,
    Traits, World, WorldSettings, fresh_seed, quoted,
};

/// From this many cells on, several of them share each pixel of a screen.
const LARGE_PATTERN_SIDE: u64 = 4096;

/// A world that is known to be able to start, and how to show it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunConfig {
    pub title: Option<String>,
    pub about: Option<String>,
    pub speed: Speed,
    /// A step is 2^this generations.
    pub step_log: u8,
    pub viewpoint: Viewpoint,
    pub palette: Option<Palette>,
    pub appearance: Appearance,
    /// They describe the start, so they go with it.
    pub labels: Vec<Label>,
    /// The settings as the files and flags give them. A live world may have moved on from these.
    pub settings: WorldSettings,
    pub start: Start,
    /// Where the files that parameters name may lie.
    pub folder: Option<PathBuf>,
    /// The files that a saved world brought along, except those that are on the disk just the same.
    pub files: Files,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    /// `None` for a fresh one each time.
    pub seed: Option<u64>,
    pub density: Option<f64>,
    pub generation: u64,
    /// `None` for a random fill.
    pub cells: Option<Arc<Cells>>,
    /// Whether those cells have states, although the rule has only fields.
    pub has_unused_states: bool,
    /// Whether they are from a pattern file that names its rule, as those for Golly do.
    pub is_from_pattern_file: bool,
}

impl Start {
    /// What to show at first: on the plane, the pattern or the random fill.
    pub fn area(&self, settings: &WorldSettings) -> Rect {
        let pattern = self.cells.as_ref().filter(|_| settings.edges.is_endless());
        pattern.and_then(|cells| cells.census().bounds).unwrap_or(settings.size.rect())
    }

    /// The rule's `fill`, with this start's density.
    pub fn fill(&self, fill: &Fill) -> Fill {
        match self.density {
            Some(density) => Fill { density, yields_to_rule: false, ..fill.clone() },
            None => fill.clone(),
        }
    }

    /// Settles on a seed if there is none, so that a restart repeats the run.
    pub fn world(&mut self, settings: WorldSettings) -> World {
        let content = self.cells.clone().map_or(Content::Random, Content::Cells);
        let seed = *self.seed.get_or_insert_with(fresh_seed);
        World { settings, seed, generation: self.generation, content }
    }
}

impl RunConfig {
    /// Later layers win.
    pub fn compose(probe: &mut Probe, layers: &[&Preset]) -> Result<Self> {
        let (mut config, _) = Self::merge(probe, layers)?;
        config.check_world_and_place(probe, layers)?;
        Ok(config)
    }

    /// What the rule is like under these layers, whether or not their world could start.
    pub fn traits_of(probe: &mut Probe, layers: &[&Preset]) -> Result<Traits> {
        let (_, traits) = Self::merge(probe, layers)?;
        Ok(traits)
    }

    /// Everything but the cells, with the traits that the rule has under these parameters.
    fn merge(probe: &mut Probe, layers: &[&Preset]) -> Result<(Self, Traits)> {
        let mut config = Self::from_plain_keys(layers);
        let usual_order = probe.rule.description.update;
        config.settings.update = last(layers, |layer| layer.update).unwrap_or(usual_order);
        config.settings.params = probe.rule.description.defaults();
        let pattern = last_pattern(layers);
        let mut shape = Shape::default();
        let mut settings_that_about_describes = None;
        for layer in layers {
            config.add_layer(probe, layer, &mut shape)?;
            if layer.about.is_some() {
                let update = layer.update.unwrap_or(usual_order);
                settings_that_about_describes =
                    Some(WorldSettings { update, ..config.settings.clone() });
            }
        }
        if let Some(described) = settings_that_about_describes
            && pattern.is_none()
        {
            config.note_changes(&described, &config.settings.clone());
        }
        let traits = config.attach_and_check_params(probe, layers)?;
        // What no layer has asked for is chosen to suit the rule.
        let needs = &traits.needs;
        let has_size = shape.size.is_some();
        let usual_edges =
            if pattern.is_some() && !has_size { Edges::Infinite } else { Edges::Wrap };
        config.settings.edges = shape.edges.unwrap_or(needs.edges_near(usual_edges));
        config.settings.size = shape.size.unwrap_or(needs.size_near(Size::default()));
        if layers.iter().all(|layer| layer.update.is_none()) {
            config.settings.update = needs.order_near(usual_order);
        }
        Ok((config, traits))
    }

    pub fn first_generation(layers: &[&Preset]) -> u64 {
        let generation = |layer: &Preset| {
            layer.generation.or(layer.pattern.as_ref().map(|pattern| pattern.value.generation))
        };
        last(layers, generation).unwrap_or(0)
    }

    /// Everything that needs no rule: for each key, the last layer that has it.
    fn from_plain_keys(layers: &[&Preset]) -> Self {
        let about = |layer: &Preset| match (&layer.about, &layer.pattern) {
            (None, Some(pattern)) => Some(pattern.value.comments.join("\n")),
            (about, _) => about.clone(),
        };
        let pattern_names_rule =
            last_pattern(layers).is_some_and(|pattern| !pattern.value.rule.rule.is_empty());
        Self {
            title: last(layers, |layer| layer.title.clone()),
            about: last(layers, about),
            speed: last(layers, |layer| layer.speed).unwrap_or_default(),
            step_log: last(layers, |layer| layer.step_log).unwrap_or(0),
            viewpoint: Viewpoint {
                cell_pixels: last(layers, |layer| layer.cell_pixels),
                center: last(layers, |layer| layer.center),
                follow: last(layers, |layer| layer.follow).unwrap_or(false),
            },
            files: layers.iter().flat_map(|layer| layer.nearby_files().carried).collect(),
            palette: last(layers, |layer| layer.palette.clone()),
            appearance: Appearance {
                shown: last(layers, |layer| layer.appearance.as_ref()?.value.shown.clone()),
                color_map: last(layers, |layer| layer.appearance.as_ref()?.value.color_map),
            },
            labels: layers.iter().flat_map(|layer| layer.labels.clone()).collect(),
            folder: last(layers, |layer| layer.folder.clone()),
            settings: WorldSettings::default(),
            start: Start {
                seed: last(layers, |layer| layer.seed),
                density: last(layers, |layer| layer.density),
                generation: Self::first_generation(layers),
                cells: None,
                has_unused_states: false,
                is_from_pattern_file: pattern_names_rule,
            },
        }
    }

    fn add_layer(&mut self, probe: &mut Probe, layer: &Preset, shape: &mut Shape) -> Result<()> {
        if let Some(Located { value: pattern, .. }) = &layer.pattern {
            self.add_rule_string(probe, &pattern.rule, shape)
                .map_err(|problem| problem.or_at(&pattern.rule_location))?;
        }
        if let Some(Located { value, location }) = &layer.rule {
            let string = value.parse().map_err(|cause| location.problem(cause))?;
            self.add_rule_string(probe, &string, shape)
                .map_err(|problem| problem.or_at(location))?;
        }
        for (key, Located { value, location }) in &layer.params {
            let set = probe.rule.description.set(&mut self.settings.params, key, value);
            set.map_err(|cause| location.problem(cause))?;
        }
        let array_size = layer.pattern.as_ref().and_then(|pattern| pattern.value.array_size);
        if let Some(size) = layer.size.or(array_size) {
            shape.size = Some(size);
            if shape.edges == Some(Edges::Infinite) {
                shape.edges = None;
            }
        }
        shape.edges = layer.edges.or(shape.edges);
        Ok(())
    }

    fn add_rule_string(
        &mut self,
        probe: &mut Probe,
        string: &RuleString,
        shape: &mut Shape,
    ) -> Result<()> {
        if let Some(params) = self.params_of(probe, &string.rule)? {
            self.settings.params = params;
        }
        if let Some(Grid { size, edges }) = string.grid {
            *shape = Shape { size: Some(size), edges: Some(edges) };
        }
        Ok(())
    }

    /// `None` for the rule's own id, and for another rule's string, which `--rule` has overridden.
    fn params_of(&self, probe: &mut Probe, text: &str) -> Result<Option<Params>> {
        if text.is_empty() || text.eq_ignore_ascii_case(probe.rule.id()) {
            return Ok(None);
        }
        let files = NearbyFiles { folder: self.folder.clone(), carried: self.files.clone() };
        match probe.read(text, &files)? {
            Parsed::Mine(params) => Ok(Some(params)),
            Parsed::Wrong(cause) => Err(wrong_notation(text, &cause)),
            Parsed::NotMine => Ok(None),
        }
    }

    fn attach_and_check_params(&mut self, probe: &mut Probe, layers: &[&Preset]) -> Result<Traits> {
        let rule = probe.rule.clone();
        let workbench = probe.context.workbench.clone();
        let finder = FileFinder::new(&workbench, &rule.description, self.folder.as_deref());
        self.files = finder.not_at_hand(std::mem::take(&mut self.files));
        let params = &mut self.settings.params;
        let refusal = match finder.attach(params, &self.files, probe.context.memory()) {
            Ok(()) => match probe.ask(Inspect(params.clone()))? {
                Ok(traits) => return Ok(traits),
                Err(refusal) => refusal,
            },
            Err(cause) => cause,
        };
        let location = last(layers, |layer| layer.params_location.clone());
        let location = location.unwrap_or_else(|| Location::file(&rule.source.name));
        Err(finder.locate_refusal(params, refusal).or_at(&location))
    }

    fn check_world_and_place(&mut self, probe: &mut Probe, layers: &[&Preset]) -> Result<()> {
        let pattern = last_pattern(layers);
        let traits = probe.ask(Admit(self.settings.clone()))?.map_err(|cause| {
            // Another engine would run this world, so no file or other flag is at fault.
            if Advice::UseAutoEngine.is_in(&cause) {
                return Location::file("--engine").problem(cause);
            }
            let location = last(layers, |layer| layer.world_location.clone());
            Problem {
                location: location.or(pattern.map(|pattern| pattern.location.clone())),
                cause,
            }
        })?;
        check_appearance(layers, &traits)?;
        if let Some(pattern) = pattern {
            let placed = pattern.value.place(&self.settings, traits.states.len(), &traits.fields);
            self.start.has_unused_states =
                traits.fields_alone && pattern.value.cells.census().population() > 0;
            self.start.cells = Some(placed.map_err(|cause| pattern.location.problem(cause))?);
        }
        Ok(())
    }

    /// Keeps `about` true, which was written for the `old` settings.
    pub fn note_changes(&mut self, old: &WorldSettings, new: &WorldSettings) {
        let (_, change) = SettingsChange::between(old, new).split_off_shape();
        let changes = change.in_words();
        if let Some(about) = &mut self.about
            && !about.trim().is_empty()
            && !changes.is_empty()
        {
            *about = format!("With {}. Before that change: {about}", changes.join(", "));
        }
    }

    /// Takes over what differs between two versions of a preset in how the world is shown and
    /// paced. What the user has changed otherwise stays.
    pub fn follow_presentation(&mut self, old: &Self, new: &Self) {
        fn follow<T: PartialEq + Clone>(target: &mut T, old: &T, new: &T) {
            if old != new {
                target.clone_from(new);
            }
        }
        follow(&mut self.title, &old.title, &new.title);
        follow(&mut self.about, &old.about, &new.about);
        follow(&mut self.speed, &old.speed, &new.speed);
        follow(&mut self.step_log, &old.step_log, &new.step_log);
        follow(&mut self.palette, &old.palette, &new.palette);
        follow(&mut self.appearance.shown, &old.appearance.shown, &new.appearance.shown);
        follow(
            &mut self.appearance.color_map,
            &old.appearance.color_map,
            &new.appearance.color_map,
        );
        follow(&mut self.labels, &old.labels, &new.labels);
        follow(&mut self.viewpoint, &old.viewpoint, &new.viewpoint);
    }

    /// A color for each state: from this palette, else from the rule's controls.
    pub fn colors(&self, controls: &Controls, traits: &Traits) -> Vec<Color> {
        self.palette.as_ref().unwrap_or(&controls.palette).resolve(&traits.states)
    }

    /// What pictures show: the first that the rule has of this choice, its controls' and the usual.
    pub fn layer(&self, controls: &Controls, traits: &Traits) -> Layer {
        let of_controls =
            controls.appearance.as_ref().and_then(|listed| listed.value.shown.as_ref());
        let mut chosen = self.appearance.shown.iter().chain(of_controls);
        chosen.find_map(|shown| shown.layer(traits).ok()).unwrap_or(Shown::usual_layer(traits))
    }

    pub fn color_map(&self, controls: &Controls) -> ColorMap {
        let of_controls = controls.appearance.as_ref().and_then(|listed| listed.value.color_map);
        self.appearance.color_map.or(of_controls).unwrap_or_default()
    }

    /// A color for each byte of a frame that shows `layer`.
    pub fn frame_colors(&self, layer: Layer, controls: &Controls, traits: &Traits) -> Vec<Color> {
        self.color_map(controls).frame_colors(layer, self.colors(controls, traits))
    }

    /// What a script says of its start and its colors to no effect, since a file overrides it.
    pub fn overridden_in(&self, rule: &Rule, controls: &Controls, traits: &Traits) -> Vec<Problem> {
        let mut warnings = Vec::from_iter(controls.unused_start(traits));
        warnings.extend(controls.unknown_fields(traits));
        let is_random = self.start.cells.is_none();
        if is_random
            && self.start.density.is_some()
            && traits.has_start
            && !traits.fields.is_empty()
        {
            warnings.push(rule.problem("a density replaces the rule's own `start`, so its fields start at rest; to use that start, give no density"));
        }
        if !is_random && self.start.has_unused_states && traits.fields_alone {
            warnings.push(rule.problem("the rule has only fields, so the pattern's states have no effect; a .npz file can give it fields"));
        }
        if let Some(Background::Alive { complement }) = &traits.background
            && self.start.is_from_pattern_file
            && !self.settings.edges.is_endless()
        {
            let rule = complement.as_deref().unwrap_or("with live and dead exchanged");
            warnings.push(Problem::new(format!(
                "this rule has birth on 0 and survival among all live neighbors, so Golly means the complement of these cells, \
                 while a finite world runs them as they are; for Golly's cells, change to the rule {rule}, or to infinite edges"
            )));
        }
        if let Some(name) = self.files.keys().next()
            && self.start.is_from_pattern_file
            && attached(&rule.description, &self.settings.params).is_empty()
        {
            warnings.push(Problem::new(format!(
                "{}, which came with the pattern, has no effect, since its rule string means `{}`",
                quoted(name),
                rule.id()
            )));
        }
        let is_overridden =
            |(style, shown): (&StateStyle, Color)| style.color.is_some_and(|own| own != shown);
        let colors = self.colors(controls, traits);
        if rule.script.is_some() && traits.states.iter().zip(colors).any(is_overridden) {
            let file = if self.palette.is_some() { "the preset" } else { "controls.toml" };
            warnings.push(rule.problem(format!(
                "the `[palette]` in {file} replaces colors that are given here; to see them, remove that section"
            )));
        }
        warnings
    }

    /// For a pattern that is seen from so far that single generations would show nothing: a step in
    /// which a glider moves about a pixel. `None` if it is not that large, or too slow for such steps.
    pub fn step_log_for_size(&self, traits: &Traits) -> Option<u8> {
        let suits_hashlife = self.settings.edges == Edges::Infinite
            && traits.pure
            && traits.quiescent
            && traits.range == 1;
        let area = self.start.area(&self.settings);
        let side = area.width().max(area.height());
        if !suits_hashlife || side < LARGE_PATTERN_SIDE {
            return None;
        }
        Some(((side / 256).ilog2() as u8).min(Preset::MAX_STEP_LOG))
    }

    /// The generations in one step.
    pub fn stride(&self) -> u64 {
        1 << self.step_log
    }
}

/// The size and the edges, as far as the layers so far have given them.
#[derive(Default)]
struct Shape {
    size: Option<Size>,
    edges: Option<Edges>,
}

/// Refuses a choice of what to show that means nothing under this rule.
fn check_appearance(layers: &[&Preset], traits: &Traits) -> Result<()> {
    for Located { value, location } in layers.iter().filter_map(|layer| layer.appearance.as_ref()) {
        if let Some(shown) = &value.shown {
            shown.layer(traits).map_err(|cause| location.problem(cause))?;
        }
        if value.color_map.is_some() && traits.fields.is_empty() {
            return Err(location.problem(
                "a color map is for fields, and the rule has none; for states, use `[palette]`",
            ));
        }
    }
    Ok(())
}

/// The value from the last layer that has one.
fn last<T>(layers: &[&Preset], value_of: impl Fn(&Preset) -> Option<T>) -> Option<T> {
    layers.iter().rev().find_map(|layer| value_of(layer))
}

fn last_pattern<'a>(layers: &[&'a Preset]) -> Option<&'a Located<Pattern>> {
    layers.iter().rev().find_map(|layer| layer.pattern.as_ref())
}
