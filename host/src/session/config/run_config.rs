//! Presets, patterns and flags, laid over one another and checked against their rule.

use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;

use crate::catalog::{Files, Preset, Viewpoint};
use crate::format::RuleString;
use crate::session::Probe;
use crate::session::rules::file_params::FileFinder;
use crate::session::rules::registry::wrong_notation;
use crate::world::{
    Cells, Content, Edges, Fill, Location, Palette, Params, Parsed, Problem, Rect, Result, Size,
    Speed, World, WorldSettings, fresh_seed,
};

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
    pub settings: WorldSettings,
    pub start: Start,
    /// Where the files that parameters name may lie.
    pub folder: Option<PathBuf>,
    /// Those that a saved world brought along, unless they are at hand too, and so stay live.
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
}

impl Start {
    /// What to show at first: on the plane, the pattern or the random fill.
    pub fn area(&self, settings: &WorldSettings) -> Rect {
        let pattern = self.cells.as_ref().filter(|_| settings.edges == Edges::Infinite);
        pattern.and_then(|cells| cells.census().bounds).unwrap_or(settings.size.rect())
    }

    pub fn fill(&self, fill: &Fill) -> Fill {
        Fill { density: self.density.unwrap_or(fill.density), ..*fill }
    }

    /// Settles on a seed, which later starts repeat.
    pub fn world(&mut self, settings: WorldSettings, fill: &Fill) -> (World, Fill) {
        let content = self.cells.clone().map_or(Content::Random, Content::Cells);
        let seed = *self.seed.get_or_insert_with(fresh_seed);
        (World { settings, seed, generation: self.generation, content }, self.fill(fill))
    }
}

impl RunConfig {
    /// Later layers win.
    pub fn compose(probe: &mut Probe, layers: &[&Preset]) -> Result<Self> {
        fn last<T>(layers: &[&Preset], key: impl Fn(&Preset) -> Option<T>) -> Option<T> {
            layers.iter().rev().find_map(|layer| key(layer))
        }
        let rule = probe.rule.clone();
        let pattern = layers.iter().rev().find_map(|layer| layer.pattern.as_ref());
        let generation = |layer: &Preset| {
            layer.generation.or(layer.pattern.as_ref().map(|own| own.value.generation))
        };
        let mut config = Self {
            title: last(layers, |layer| layer.title.clone()),
            about: last(layers, |layer| {
                layer
                    .about
                    .clone()
                    .or_else(|| Some(layer.pattern.as_ref()?.value.comments.join("\n")))
            }),
            speed: last(layers, |layer| layer.speed).unwrap_or_default(),
            step_log: last(layers, |layer| layer.step_log).unwrap_or(0),
            viewpoint: Viewpoint {
                cell_pixels: last(layers, |layer| layer.cell_pixels),
                center: last(layers, |layer| layer.center),
                follow: last(layers, |layer| layer.follow).unwrap_or(false),
            },
            files: layers.iter().flat_map(|layer| layer.files.clone()).collect(),
            palette: last(layers, |layer| layer.palette.clone()),
            folder: last(layers, |layer| layer.folder.clone()),
            settings: WorldSettings {
                params: rule.description.defaults(),
                update: last(layers, |layer| layer.update).unwrap_or_default(),
                ..WorldSettings::default()
            },
            start: Start {
                seed: last(layers, |layer| layer.seed),
                density: last(layers, |layer| layer.density),
                generation: last(layers, generation).unwrap_or(0),
                cells: None,
            },
        };
        let mut grid = Grid::default();
        let mut described = None;
        for layer in layers {
            config.add_layer(probe, layer, &mut grid)?;
            if layer.about.is_some() {
                let update = layer.update.unwrap_or_default();
                described = Some(WorldSettings { update, ..config.settings.clone() });
            }
        }
        if let Some(described) = described.filter(|_| pattern.is_none()) {
            config.note_changes(&described, &config.settings.clone());
        }
        config.settings.size = grid.size.unwrap_or_default();
        config.settings.edges =
            grid.edges.unwrap_or(if pattern.is_some() { Edges::Infinite } else { Edges::Wrap });

        let blame = |location: Option<Location>| {
            move |problem: Problem| Problem { location: problem.location.or(location), ..problem }
        };
        let blame_params = blame(
            last(layers, |layer| layer.params_location.clone())
                .or(Some(Location::file(&rule.source.name))),
        );
        let workbench = probe.context.workbench.clone();
        let finder = FileFinder::new(&workbench, &rule.description, config.folder.as_deref());
        config.files = finder.not_at_hand(config.files);
        finder
            .attach(&mut config.settings.params, &config.files)
            .map_err(Problem::from)
            .and_then(|()| probe.inspect(&config.settings.params))
            .map_err(|refusal| blame_params(finder.blame(&config.settings.params, refusal)))?;
        let world_location = last(layers, |layer| layer.world_location.clone())
            .or(pattern.map(|own| own.location.clone()));
        let traits = probe.admit(&config.settings).map_err(blame(world_location))?;
        if let Some(pattern) = pattern {
            let placed = pattern.value.place(&config.settings, traits.states.len());
            config.start.cells = Some(placed.map_err(|cause| pattern.location.problem(cause))?);
        }
        Ok(config)
    }

    /// Keeps `about` true, which was written for the `old` settings.
    pub fn note_changes(&mut self, old: &WorldSettings, new: &WorldSettings) {
        let params = new.params.iter().filter(|&(key, value)| old.params.get(key) != Some(value));
        let mut changes: Vec<_> = params.map(|(key, value)| format!("{key} = {value}")).collect();
        if let Some(order) = new.update.to_possible_value().filter(|_| new.update != old.update) {
            changes.push(format!("update = {}", order.get_name()));
        }
        if let Some(about) = self.about.as_mut().filter(|about| !about.trim().is_empty())
            && !changes.is_empty()
        {
            *about = format!("With {}. Before that change: {about}", changes.join(", "));
        }
    }

    fn add_layer(&mut self, probe: &mut Probe, layer: &Preset, grid: &mut Grid) -> Result<()> {
        let in_pattern = layer
            .pattern
            .as_ref()
            .map(|pattern| (pattern.value.rule.clone(), &pattern.value.rule_location));
        let named = layer.rule.as_ref().map(|named| match named.value.parse::<RuleString>() {
            Ok(string) => Ok((string, &named.location)),
            Err(cause) => Err(named.location.problem(cause)),
        });
        for (string, location) in in_pattern.into_iter().chain(named.transpose()?) {
            if let Some(params) =
                self.params_of(probe, &string.rule).map_err(|problem| problem.or_at(location))?
            {
                self.settings.params = params;
            }
            if let Some((size, edges)) = string.grid {
                *grid = Grid { size: Some(size), edges: Some(edges) };
            }
        }
        for (key, text) in &layer.params {
            probe
                .rule
                .description
                .set(&mut self.settings.params, key, &text.value)
                .map_err(|cause| text.location.problem(cause))?;
        }
        if layer.size.is_some() {
            *grid = Grid {
                size: layer.size,
                edges: grid.edges.filter(|&edges| edges == Edges::Dead).or(Some(Edges::Wrap)),
            };
        }
        grid.edges = layer.edges.or(grid.edges);
        Ok(())
    }

    /// `None` for the rule's own id, and for another rule's string, which `--rule` has overridden.
    fn params_of(&self, probe: &mut Probe, text: &str) -> Result<Option<Params>> {
        if text.is_empty() || text.eq_ignore_ascii_case(probe.rule.id()) {
            return Ok(None);
        }
        match probe.parse(text)? {
            Parsed::Mine(params) => Ok(Some(params)),
            Parsed::Wrong(cause) => Err(wrong_notation(text, &cause)),
            Parsed::NotMine => Ok(probe.params_for_file(text, self.folder.as_deref())),
        }
    }
}

#[derive(Default)]
struct Grid {
    size: Option<Size>,
    edges: Option<Edges>,
}
