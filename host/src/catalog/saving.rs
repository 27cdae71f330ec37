//! Writes presets and saved worlds. Over an existing file, only values change: its comments and
//! its layout stay.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use clap::ValueEnum;
use toml_edit::{Array, InlineTable};

use super::document::{self, Gap};
use super::toml_editor::TomlEditor;
use super::{CarriedModel, File, Files, Label};
use crate::format::{LimitedWriter, Text, decode, write_bare_cells};
use crate::world::{
    Appearance, Cells, Color, Location, MemoryLimit, Palette, Result, Speed, Value, WorldSettings,
};

/// What a preset file is to say. Keys that are `None` are left out.
pub struct SavedPreset {
    pub rule: String,
    pub title: Option<String>,
    pub about: Option<String>,
    pub pin: Pin,
    pub speed: Speed,
    pub step_log: u8,
    pub settings: WorldSettings,
    /// Whether to leave out the parameters and the order, which are then the rule's own.
    pub has_rules_defaults: bool,
    pub seed: u64,
    pub density: Option<f64>,
    /// With none, the old file's pattern stays.
    pub cells: Option<SavedCells>,
    pub viewpoint: Viewpoint,
    pub palette: Option<Palette>,
    pub appearance: Appearance,
    pub labels: Vec<Label>,
    /// Whether the world is of a kind that the first release cannot run, such as one with fields.
    pub needs_format_2: bool,
    pub files: Files,
    pub model: Option<CarriedModel>,
}

/// What becomes of a preset's `button`.
#[derive(Clone, Copy, PartialEq)]
pub enum Pin {
    AsBefore,
    Off,
    /// The button's place in the row.
    At(i64),
}

pub struct SavedCells {
    pub generation: u64,
    pub cells: Arc<Cells>,
    /// How many states the rule has.
    pub states: usize,
}

/// Where the camera is. `None` fits the world in the window.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewpoint {
    pub cell_pixels: Option<f64>,
    pub center: Option<[f64; 2]>,
    pub follow: bool,
}

type Entry = (&'static str, Option<toml_edit::Value>);

impl SavedPreset {
    /// Refuses a place from which a preset of `rule` could not be opened again.
    pub fn check_place(path: &Path, rule: &str) -> Result<()> {
        let cause = match File::at(path, String::new()).folder_rule() {
            _ if path.ends_with("controls.toml") || path.ends_with("workbench.toml") => {
                "that name is reserved; choose another".into()
            }
            Some(folder) if folder != rule => {
                format!(
                    "this folder is for presets of `{folder}`; use presets/{rule}, or another folder"
                )
            }
            _ => return Ok(()),
        };
        Err(Location::path(path).problem(cause))
    }

    /// The title and the generation of a world that was saved afresh, without reading its cells.
    pub fn peek(path: &Path) -> Option<(Option<String>, Option<u64>)> {
        let mut head = Vec::new();
        std::fs::File::open(path).ok()?.take(64 << 10).read_to_end(&mut head).ok()?;
        let head = File::of_text("", decode(&head).split("\ncells = ").next()?.to_owned());
        document::peek(&head, |root| {
            let title = root.get("title").and_then(|title| title.text().ok());
            let start = root.get("start").and_then(|start| start.table().ok());
            let generation =
                start.and_then(|start| start.get("generation")?.integer(0..=i64::MAX).ok());
            Some((title, generation.map(|generation| generation as u64)))
        })
    }

    /// Writes the file, given the one that it replaces. An old file that cannot be read is ignored.
    ///
    /// No cells are held as text. The TOML is edited with a marker line in their place, and they are
    /// written straight to `out` when its turn comes.
    pub fn write_over(&self, old: Option<&File>, out: &mut dyn Write) -> io::Result<()> {
        let memory = MemoryLimit::UNLIMITED;
        let input = old.and_then(|file| file.open(memory).ok());
        let old =
            input.as_ref().and_then(|input| Text::decode(input, &Location::file(""), memory).ok());
        // Random, so that no title or comment can hold them.
        let [old_marker, new_marker] =
            [(); 2].map(|()| format!("{:032x}\n", rand::random::<u128>()));
        let (editor, old_cells) = match &old {
            Some(old) => TomlEditor::open(old, &old_marker),
            None => (TomlEditor::default(), None),
        };
        let text = self.edit(editor, &new_marker);

        let out = &mut LimitedWriter::new(out);
        let marker = if self.cells.is_some() { &new_marker } else { &old_marker };
        let Some((before, after)) = text.split_once(marker) else {
            return out.write_all(text.as_bytes());
        };
        out.write_all(before.as_bytes())?;
        if let Some(saved) = &self.cells {
            write_bare_cells(saved.cells.clone(), saved.states, out)?;
        } else if let Some(gap) = old_cells {
            copy_cells(&gap, out)?;
        }
        out.write_all(after.as_bytes())
    }

    /// The file's text, with `marker` in the place of any new cells.
    fn edit(&self, mut file: TomlEditor, marker: &str) -> String {
        let WorldSettings { params, size, edges, update } = &self.settings;
        let Viewpoint { cell_pixels, center, follow } = self.viewpoint;
        let speed =
            if self.speed == Speed::UNLIMITED { "unlimited".into() } else { number(self.speed.0) };
        // Labels go with the cells that they name, so a file that keeps its own keeps both.
        let has_labels = match self.cells {
            Some(_) => !self.labels.is_empty(),
            None => file.has_key("label"),
        };
        // The lowest format that can hold it, so that older releases open all that they can.
        let is_format_2 = self.needs_format_2 || self.model.is_some() || has_labels;
        let format: i64 = if is_format_2 { 2 } else { 1 };
        let button = if let Pin::At(place) = self.pin { Some(place.into()) } else { None };
        let root = [
            ("format", Some(format.into())),
            ("rule", Some(self.rule.as_str().into())),
            ("title", self.title.as_ref().map(Into::into)),
            ("about", self.about.as_ref().filter(|about| !about.trim().is_empty()).map(Into::into)),
            ("button", button),
            ("speed", Some(speed)),
            ("step", if self.step_log > 0 { Some((1i64 << self.step_log).into()) } else { None }),
        ];
        let mut kept =
            vec!["world", "params", "start", "view", "palette", "label", "files", "model"];
        if self.pin == Pin::AsBefore {
            kept.push("button");
        }
        file.root(root, &kept);
        let world: [Entry; 4] = [
            ("size", Some(list([size.width(), size.height()].map(|side| side as i64)))),
            ("cell_pixels", cell_pixels.filter(|&pixels| pixels >= 0.001).map(number)),
            ("edges", Some(edges.to_string().into())),
            ("update", word(update).filter(|_| !self.has_rules_defaults)),
        ];
        file.section("world", world, &[]);
        let params = params.iter().filter(|_| !self.has_rules_defaults);
        file.section("params", params.map(|(key, value)| (&**key, Some(param(value)))), &[]);
        let mut start: Vec<Entry> = vec![
            ("seed", Some((self.seed as i64).into())),
            ("density", self.density.map(Into::into)),
        ];
        let kept: &[&str] =
            if self.cells.is_some() { &[] } else { &["generation", "cells", "file"] };
        if let Some(saved) = &self.cells {
            start.extend([
                ("generation", Some((saved.generation as i64).into())),
                ("cells", Some(marker.into())),
            ]);
        }
        let center = center.map(|center| list(center.map(number)));
        let follow = if follow { Some(true.into()) } else { None };
        let view: [Entry; 4] = [
            ("center", center),
            ("follow", follow),
            ("show", self.appearance.shown.as_ref().map(|shown| shown.to_string().into())),
            ("color_map", self.appearance.color_map.as_ref().and_then(word)),
        ];
        file.section("view", view, &[]);
        let colors = |colors: &[Color]| {
            if colors.is_empty() { None } else { Some(list(colors.iter().map(Color::to_string))) }
        };
        let palette = self.palette.iter().flat_map(|palette| {
            [("colors", colors(&palette.colors)), ("gradient", colors(&palette.gradient))]
        });
        file.section("palette", palette, &[]);
        if self.cells.is_some() {
            file.set_labels(&self.labels);
        }
        file.section("start", start, kept);
        file.section(
            "files",
            self.files.iter().map(|(name, bytes)| (&**name, Some(contents(bytes)))),
            &[],
        );
        let model = self.model.iter().flat_map(|CarriedModel { language, source, controls }| {
            [
                ("language", Some(language.into())),
                ("source", Some(source.into())),
                ("controls", controls.as_ref().map(Into::into)),
            ]
        });
        file.section("model", model, &[]);
        file.into_text()
    }
}

fn copy_cells(gap: &Gap, out: &mut dyn Write) -> io::Result<()> {
    let mut lines = gap.cells.lines();
    let mut line_ends = 0;
    while let Some(line) = lines.next_line().map_err(|problem| io::Error::other(problem.cause))? {
        out.write_all(line.raw.as_bytes())?;
        if line_ends < gap.line_ends {
            out.write_all(b"\n")?;
            line_ends += 1;
        }
    }
    Ok(())
}

fn list(values: impl IntoIterator<Item = impl Into<toml_edit::Value>>) -> toml_edit::Value {
    Array::from_iter(values).into()
}

/// Writes a whole number without a point, since that reads better.
fn number(real: f64) -> toml_edit::Value {
    if (real as i32) as f64 == real { i64::from(real as i32).into() } else { real.into() }
}

fn word(choice: &impl ValueEnum) -> Option<toml_edit::Value> {
    Some(choice.to_possible_value()?.get_name().into())
}

fn param(value: &Value) -> toml_edit::Value {
    match value {
        &Value::Integer(number) => number.into(),
        &Value::Real(number) => number.into(),
        &Value::Bool(on) => on.into(),
        &Value::Set(bits) => list(Value::members(bits).map(i64::from)),
        Value::Text(text) | Value::File { name: text, .. } => text.into(),
    }
}

fn contents(bytes: &[u8]) -> toml_edit::Value {
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => {
            let encoded = base64::prelude::BASE64_STANDARD.encode(bytes);
            InlineTable::from_iter([("base64", encoded)]).into()
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::catalog::Preset;
    use crate::world::Run;

    const LINES: &str = "[world]|[params]|[start]|[view]|[[view]]|[world.x]|[other]|world.size = [9, 9]|\
        params = { a = 1, old = 2 }|start.seed = 3|view = 1|size = '3x3'|a = 7|a.b = 1|title = 'Old'|\
        file = 'gone.rle'|cells = 'o!'|cells = '''\no$\no!'''\nb = 1|start.cells = \"\"\"\no!\n\"\"\"\nc = 1|\
        format = 9|button = 2|center = [1,\n2]|files.x = ''|oops|[[label]]|label = 3|\
        [[label]]\ntext = 'A \"b\"'\nat = [1.5, -2]";

    fn saved() -> SavedPreset {
        SavedPreset {
            rule: "life".into(),
            title: None,
            about: Some("Two\nlines".into()),
            pin: Pin::AsBefore,
            speed: Speed(2.5),
            step_log: 3,
            settings: WorldSettings {
                params: [("a".into(), Value::Set(6))].into(),
                ..WorldSettings::default()
            },
            has_rules_defaults: false,
            seed: 1,
            density: None,
            cells: Some(SavedCells {
                generation: 5,
                cells: Arc::new(Cells::Runs(Run::of_row(0, 0, &[1, 1]).collect())),
                states: 2,
            }),
            viewpoint: Viewpoint::default(),
            palette: None,
            appearance: Appearance::default(),
            labels: vec![Label { text: "A \"b\"".into(), at: [1.5, -2.0] }],
            needs_format_2: false,
            files: [("a.b".into(), [0xff].into())].into(),
            model: None,
        }
    }

    fn over(saved: &SavedPreset, old: &str) -> String {
        let mut text = Vec::new();
        saved.write_over(Some(&File::of_text("a.toml", old.into())), &mut text).unwrap();
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn without_cells_a_file_keeps_its_own_labels_and_gets_no_others() {
        let settings_alone = SavedPreset { cells: None, ..saved() };
        assert!(!over(&settings_alone, "").contains("label"));
        let kept = over(&settings_alone, "[[label]]\ntext = 'Mine'\nat = [0, 0]\n");
        assert!(kept.contains("text = 'Mine'") && kept.contains("format = 2"), "{kept}");
    }

    #[test]
    fn over_any_file_it_says_the_same_and_keeps_the_comments() {
        let says = |text: &str| {
            let file = File::of_text("a.toml", text.into());
            let Preset {
                title,
                about,
                speed,
                size,
                seed,
                center,
                files,
                params,
                pattern,
                labels,
                ..
            } = Preset::parse(&file, MemoryLimit { mib: 100 }).expect(text);
            let params: Vec<_> = params.into_iter().map(|(key, text)| (key, text.value)).collect();
            let cells = pattern.map(|pattern| pattern.value.cells);
            (title, about, speed, size, seed, center, files, params, cells, labels)
        };
        let expected = says(&over(&saved(), ""));
        let lines = Vec::from_iter(LINES.split('|'));
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..3000 {
            let chosen = lines.sample(&mut random, 4).enumerate();
            let old: String =
                chosen.map(|(n, line)| format!("# above {n}\n{line} # beside {n}\n")).collect();
            let new = over(&saved(), &old);
            assert_eq!(says(&new), expected, "{old}");
            assert_eq!(new.matches("# ").count(), 8, "{old}\n{new}");
        }
    }

    #[test]
    fn without_cells_the_old_ones_stay_as_they_were_spelled() {
        for cells in [
            "'''\n#C one\n\no$\no!\n'''",
            "\"\"\"\no$\n  o!\"\"\"",
            "\"\"\"\n\"\"\"",
            "\"\"\"\n#C \"two\"\no\\\n!\"\"\"",
            "'o!'",
        ] {
            let line = format!("cells = {cells} # beside\n");
            let new = over(&SavedPreset { cells: None, ..saved() }, &format!("[start]\n{line}"));
            assert!(new.contains(&line), "{new}");
        }
    }
}
