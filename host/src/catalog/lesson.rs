//! A lesson: presets in an order, each with the words that go with it.

use std::path::{Path, PathBuf};

use super::document::{self, Item, Table};
use super::{File, Scan};
use crate::world::{Location, Result, did_you_mean, label_for, quoted};

#[derive(Clone, Debug, PartialEq)]
pub struct Lesson {
    pub title: String,
    pub about: String,
    /// There is at least one.
    pub pages: Vec<Page>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    pub shows: Openable,
    /// These two stand in for the preset's own.
    pub title: Option<String>,
    pub text: Option<String>,
    /// Whether the world waits for Run.
    pub is_paused: bool,
}

/// Something that starts a world.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Openable {
    /// A rule by its id, with whatever world it has.
    Rule(String),
    /// One of the workbench's presets, by its file's name.
    Preset {
        rule: String,
        name: String,
    },
    File(PathBuf),
}

impl Lesson {
    /// Whether this TOML file is meant as a lesson, and not as a preset.
    pub fn is_in(file: &File) -> bool {
        file.is_toml() && document::peek(file, |root| root.get("page").map(drop)).is_some()
    }

    /// The files of the workbench's lessons.
    pub fn files(scan: &Scan) -> impl Iterator<Item = &File> {
        scan.files_beside_presets().filter(|file| Self::is_in(file))
    }

    /// The file of the workbench's lesson with this name, or else the file at this path.
    pub fn find(name: &Path, scan: &Scan) -> Result<File> {
        let text = name.to_string_lossy();
        if name.is_file() {
            return Ok(File::at(name, text.into_owned()));
        }
        let stem = text.strip_suffix(".toml").unwrap_or(&text);
        let found = scan.files_beside_presets().find(|file| file.stem() == stem);
        found.cloned().ok_or_else(|| {
            let hint = did_you_mean(stem, Self::files(scan).map(File::stem));
            format!("there is no lesson or file {}; {hint}", quoted(&text)).into()
        })
    }

    pub fn parse(file: &File, scan: &Scan) -> Result<Self> {
        document::read(file, &["title", "about", "page"], |root| {
            let keys = ["preset", "file", "title", "text", "paused"];
            let tables = root.optional("page", |item| item.tables_of(&keys))?;
            let mut pages = Vec::new();
            for (table, location) in tables.unwrap_or_default() {
                pages.push(Page {
                    shows: subject(table, &location, file, scan)?,
                    title: table.optional("title", Item::text)?,
                    text: table.optional("text", Item::text)?,
                    is_paused: table.optional("paused", Item::bool)?.unwrap_or(false),
                });
            }
            if pages.is_empty() {
                return Err(file.location().line(1).problem(
                    "a lesson needs at least one [[page]], with a line like preset = \"life/glider\"",
                ));
            }
            Ok(Self {
                title: root.optional("title", Item::text)?.unwrap_or(label_for(file.stem())),
                about: root.optional("about", Item::text)?.unwrap_or_default(),
                pages,
            })
        })
    }
}

fn subject(page: Table, location: &Location, lesson: &File, scan: &Scan) -> Result<Openable> {
    match (page.get("preset"), page.get("file")) {
        (Some(preset), None) => preset_named(preset, scan),
        (None, Some(file)) => {
            let folder = lesson.path.as_deref().and_then(Path::parent).unwrap_or("".as_ref());
            let path = folder.join(file.text()?);
            if !path.is_file() {
                return Err(file.problem(format!("there is no file {}", path.display())));
            }
            Ok(Openable::File(path))
        }
        (Some(_), Some(file)) => Err(file.problem("give either `preset` or `file`, not both")),
        (None, None) => {
            Err(location.problem("a page needs `preset` or `file`, as in preset = \"life/glider\""))
        }
    }
}

fn preset_named(item: Item, scan: &Scan) -> Result<Openable> {
    let text = item.text()?;
    let wanted = text.trim().trim_end_matches(".toml").replace('\\', "/");
    let name_of = |(rule, file): (&str, &File)| format!("{rule}/{}", file.stem());
    if let Some((rule, file)) = scan.presets().find(|&preset| name_of(preset) == wanted) {
        return Ok(Openable::Preset { rule: rule.into(), name: file.name.clone() });
    }
    let hint =
        match (wanted.split_once('/'), scan.presets().find(|(_, file)| file.stem() == wanted)) {
            (Some((rule, _)), _) if scan.presets_of(rule).next().is_some() => {
                did_you_mean(&wanted, scan.presets_of(rule).map(|file| name_of((rule, file))))
            }
            (_, Some(preset)) => format!("name its rule too, as in `{}`", name_of(preset)),
            _ => "write the rule's id and the preset's file name, as in `life/glider`".into(),
        };
    Err(item.problem(format!("there is no preset {}; {hint}", quoted(&text))))
}

#[test]
fn a_wrong_page_is_refused_at_its_line_with_a_remedy() {
    for (page, message) in [
        (
            "preset = 'life/glidr'",
            "a.toml:2: there is no preset `life/glidr`; did you mean `life/glider`?",
        ),
        (
            "preset = 'glider'",
            "a.toml:2: there is no preset `glider`; name its rule too, as in `life/glider`",
        ),
        ("file = 'gone.rle'", "a.toml:2: there is no file gone.rle"),
        ("text = 'Hello'", "a.toml:1: a page needs `preset` or `file`"),
        (
            "presett = 'life/glider'",
            "a.toml:2: unknown key `presett` in [page]; did you mean `preset`?",
        ),
    ] {
        let file = File::of_text("a.toml", format!("[[page]]\n{page}"));
        let problem = Lesson::parse(&file, &Scan::built_in()).unwrap_err();
        crate::support::assert_says(&problem.to_string(), message);
    }
}
