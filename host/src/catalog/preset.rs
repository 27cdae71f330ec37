//! A preset file, checked as far as is possible without its rule.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;

use super::document::{self, Item, Located, Table};
use super::{File, Label, appearance, labels};
use crate::format::{Pattern, has_extension, pattern_from_input, read_pattern};
use crate::world::{
    Appearance, Edges, Location, MemoryLimit, Palette, Result, Size, Speed, Update, quoted,
};

/// The contents of the files that parameters name, by file name.
pub type Files = BTreeMap<String, Arc<[u8]>>;

/// Whatever the file leaves out is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preset {
    /// From the `rule` key, or else from the folder.
    pub rule: Option<Located<String>>,
    pub title: Option<String>,
    pub about: Option<String>,
    pub button: Option<i64>,
    pub speed: Option<Speed>,
    /// A step is 2^this generations.
    pub step_log: Option<u8>,
    pub size: Option<Size>,
    pub cell_pixels: Option<f64>,
    pub edges: Option<Edges>,
    pub update: Option<Update>,
    /// Each key with its value as `--set` would spell it.
    pub params: Vec<(String, Located<String>)>,
    pub seed: Option<u64>,
    pub density: Option<f64>,
    pub generation: Option<u64>,
    pub pattern: Option<Located<Pattern>>,
    pub palette: Option<Palette>,
    pub appearance: Option<Located<Appearance>>,
    pub center: Option<[f64; 2]>,
    pub follow: Option<bool>,
    pub labels: Vec<Label>,
    /// What to blame if the rule refuses the parameters, or the engine the world.
    pub params_location: Option<Location>,
    pub world_location: Option<Location>,
    /// Where the files that parameters name may lie.
    pub folder: Option<PathBuf>,
    /// The files that the preset itself carries.
    pub files: Files,
    pub model: Option<CarriedModel>,
}

/// The files that a rule string may name, besides the workbench's.
#[derive(Default)]
pub struct NearbyFiles {
    /// Where the pattern or the preset lies.
    pub folder: Option<PathBuf>,
    pub carried: Files,
}

/// The script that a saved world brings along, so that it runs the same anywhere.
#[derive(Clone, Debug, PartialEq)]
pub struct CarriedModel {
    /// The extension of its language's files.
    pub language: String,
    pub source: String,
    pub controls: Option<String>,
}

impl Preset {
    pub const MAX_STEP_LOG: u8 = 50;
    pub const LAST_BUTTON: i64 = 1000;

    pub fn parse(file: &File, memory: MemoryLimit) -> Result<Self> {
        if Path::new(&file.name).ends_with("controls.toml") {
            return Err(file.location().problem("this is a rule's controls file, not a preset"));
        }
        let keys = [
            "rule", "title", "about", "button", "speed", "step", "world", "params", "start",
            "palette", "view", "label", "files", "model",
        ];
        document::read_within(file, memory, &keys, |root| {
            let world = root.table("world", &["size", "cell_pixels", "edges", "update"])?;
            let start = root.table("start", &["seed", "density", "generation", "cells", "file"])?;
            let view = root.table("view", &[["center", "follow"], appearance::KEYS].concat())?;
            let count = |item: Item| Ok(item.integer(0..=i64::MAX)? as u64);
            let params =
                root.optional("params", Item::table)?.map(Table::items).unwrap_or_default();
            let folder = file.path.as_deref().and_then(Path::parent).map(Path::to_owned);
            let pattern_path = start.optional("file", Item::text)?;
            let pattern_path =
                pattern_path.map(|name| folder.clone().unwrap_or_default().join(name));
            let location_of =
                |key| Some(root.get(key).map_or_else(|| file.location(), Item::location));
            Ok(Self {
                rule: Some(rule(root, file)?),
                title: root.optional("title", Item::text)?,
                about: root.optional("about", Item::text)?,
                button: root.optional("button", |item| item.integer(0..=Self::LAST_BUTTON))?,
                speed: root.optional("speed", Item::parsed)?,
                step_log: root.optional("step", step_log)?,
                size: world.optional("size", size)?,
                cell_pixels: world.optional("cell_pixels", |item| item.real(0.001..=256.0))?,
                edges: world.optional("edges", Item::parsed)?,
                update: world.optional("update", Item::choice)?,
                params: params
                    .into_iter()
                    .map(|item| Ok((item.key.into(), item.located()?)))
                    .collect::<Result<_>>()?,
                seed: start.optional("seed", count)?,
                density: start.optional("density", |item| item.real(0.0..=1.0))?,
                generation: start.optional("generation", count)?,
                pattern: pattern(start, pattern_path.as_deref(), memory)?,
                palette: root.palette()?,
                appearance: appearance::read(view)?,
                center: view.optional("center", Item::position)?,
                follow: view.optional("follow", Item::bool)?,
                labels: labels::read(root)?,
                params_location: location_of("params"),
                world_location: location_of("world"),
                files: root.optional("files", files)?.unwrap_or_default(),
                model: root.optional("model", model)?,
                folder,
            })
        })
    }

    pub fn nearby_files(&self) -> NearbyFiles {
        let of_pattern = self.pattern.iter().flat_map(|pattern| pattern.value.files.clone());
        let carried = of_pattern.chain(self.files.clone()).collect();
        NearbyFiles { folder: self.folder.clone(), carried }
    }

    /// A pattern file, as a preset that only holds cells.
    pub fn of_pattern(file: &File, memory: MemoryLimit) -> Result<Self> {
        if has_extension(Path::new(&file.name), &["lua", "py"]) {
            let advice = "run it in Golly, and save the pattern there";
            return Err(file
                .location()
                .problem(format!("this is a script, which is not supported; {advice}")));
        }
        let pattern = pattern_from_input(file.open(memory)?, &file.location(), memory)?;
        Ok(Self {
            title: pattern.name.clone(),
            pattern: Some(Located { value: pattern, location: file.location() }),
            folder: file.path.as_deref().and_then(Path::parent).map(Path::to_owned),
            ..Self::default()
        })
    }
}

fn rule(root: Table, file: &File) -> Result<Located<String>> {
    match (root.optional("rule", Item::located)?, file.folder_rule()) {
        (Some(named), Some(folder)) if !named.value.eq_ignore_ascii_case(&folder) => {
            let rule = quoted(&named.value);
            Err(named.location.problem(format!("the rule is {rule}, but the file is in the folder of `{folder}`; move it, or write rule = \"{folder}\"")))
        }
        (_, Some(folder)) => Ok(Located { value: folder, location: file.location() }),
        (Some(named), None) => Ok(named),
        (None, None) => Err(file
            .location()
            .line(1)
            .problem("a preset outside presets/<rule>/ must name its rule, as in rule = \"life\"")),
    }
}

fn model(item: Item) -> Result<CarriedModel> {
    let table = item.table_of(&["language", "source", "controls"])?;
    let required = |key: &str| {
        let text = table.optional(key, Item::text)?;
        text.ok_or_else(|| item.problem(format!("`[model]` needs `{key}`")))
    };
    Ok(CarriedModel {
        language: required("language")?,
        source: required("source")?,
        controls: table.optional("controls", Item::text)?,
    })
}

fn files(item: Item) -> Result<Files> {
    let mut files = Files::new();
    for file in item.table()?.items() {
        files.insert(file.key.to_owned(), file_contents(file)?);
    }
    Ok(files)
}

/// Either text, or `{ base64 = "…" }`.
fn file_contents(item: Item) -> Result<Arc<[u8]>> {
    let Some(encoded) = item.table_of(&["base64"]).ok().and_then(|table| table.get("base64"))
    else {
        return Ok(item.as_str()?.as_bytes().into());
    };
    match base64::prelude::BASE64_STANDARD.decode(encoded.as_str()?) {
        Ok(bytes) => Ok(bytes.into()),
        Err(error) => Err(item.problem(format!("the base64 is damaged: {error}"))),
    }
}

fn step_log(item: Item) -> Result<u8> {
    let step = item.integer(1..=1 << Preset::MAX_STEP_LOG)? as u64;
    if step.is_power_of_two() {
        Ok(step.ilog2() as u8)
    } else {
        Err(item.problem(format!(
            "`step` must be a power of two, such as {}",
            step.next_power_of_two()
        )))
    }
}

fn size(item: Item) -> Result<Size> {
    if item.text().is_ok() {
        return item.parsed();
    }
    let [width, height] = item.pair("[200, 100]")?.map(|side| side.integer(1..=Size::MAX_SIDE));
    Size::new(width?, height?).map_err(|cause| item.problem(cause))
}

fn pattern(
    start: Table,
    path: Option<&Path>,
    memory: MemoryLimit,
) -> Result<Option<Located<Pattern>>> {
    let (item, value) = match (start.get("cells"), start.get("file").zip(path)) {
        (Some(_), Some((file, _))) => {
            return Err(file.problem("give either `cells` or `file`, not both"));
        }
        (Some(cells), None) => (cells, cells.pattern(memory)?),
        (None, Some((file, path))) => {
            (file, read_pattern(path, memory).map_err(|problem| file.problem(problem))?)
        }
        (None, None) => return Ok(None),
    };
    Ok(Some(Located { value, location: item.location() }))
}

/// The pattern file that a preset names, even if the rest of the preset is wrong.
pub(super) fn pattern_path(file: &File) -> Option<PathBuf> {
    if !file.is_toml() {
        return None;
    }
    let name =
        document::peek(file, |root| root.get("start")?.table().ok()?.get("file")?.text().ok())?;
    Some(file.path.as_ref()?.parent()?.join(name))
}

/// The rule to start with, from `presets/workbench.toml`.
pub fn default_rule(file: Option<&File>) -> Result<Option<Located<String>>> {
    let read = |file| {
        document::read(file, &["default_rule"], |root| root.optional("default_rule", Item::located))
    };
    file.map_or(Ok(None), read)
}
