//! `window.toml`: what the window remembers from one start to the next.

use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, value};

use super::document::{self, Item};
use super::file::is_same_file;
use super::{File, Workbench};
use crate::format::decode;
use crate::world::Result;

const FILE_NAME: &str = "window.toml";
const KEYS: [&str; 9] = [
    "theme",
    "text_scale",
    "size",
    "panel",
    "plots",
    "grid",
    "system_file_dialog",
    "recent",
    "folders",
];
const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Preferences {
    pub theme: Theme,
    pub text_scale: f64,
    /// In points. `None` until the window has been open.
    pub size: Option<[u32; 2]>,
    pub shows_panel: bool,
    pub shows_plots: bool,
    pub shows_grid: bool,
    /// Whether to use the system's file dialog, if there is one.
    pub system_file_dialog: bool,
    /// The files that were opened or saved, the newest first.
    pub recent: Vec<PathBuf>,
    /// The folders that the gallery shows.
    pub folders: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Theme {
    Dark,
    Light,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: Theme::Dark,
            text_scale: 1.0,
            size: None,
            shows_panel: true,
            shows_plots: false,
            shows_grid: true,
            system_file_dialog: true,
            recent: Vec::new(),
            folders: Vec::new(),
        }
    }
}

impl Preferences {
    pub const SMALLEST_TEXT: f64 = 0.7;
    pub const LARGEST_TEXT: f64 = 2.5;

    /// Whether `path` is the file in which this workbench keeps them.
    pub fn are_at(path: &Path, workbench: &Workbench) -> bool {
        is_same_file(path, &workbench.dir.join(FILE_NAME))
    }

    pub fn read(workbench: &Workbench) -> Result<Self> {
        let default = Self::default();
        let Some(file) = file_in(workbench) else { return Ok(default) };
        document::read(&file, &KEYS, |root| {
            let switch =
                |key, default| root.optional(key, Item::bool).map(|on| on.unwrap_or(default));
            let scale = |item: Item| item.real(Self::SMALLEST_TEXT..=Self::LARGEST_TEXT);
            Ok(Self {
                theme: root.optional("theme", Item::choice)?.unwrap_or(default.theme),
                text_scale: root.optional("text_scale", scale)?.unwrap_or(default.text_scale),
                size: root.optional("size", size)?,
                shows_panel: switch("panel", default.shows_panel)?,
                shows_plots: switch("plots", default.shows_plots)?,
                shows_grid: switch("grid", default.shows_grid)?,
                system_file_dialog: switch("system_file_dialog", default.system_file_dialog)?,
                recent: root.optional("recent", paths)?.unwrap_or_default(),
                folders: root.optional("folders", paths)?.unwrap_or_default(),
            })
        })
    }

    /// Writes what differs from `earlier` into the file. The rest of it stays, with its comments and
    /// with what another window has written. A file that cannot be read is left alone.
    pub fn write_changes(&self, earlier: &Self, workbench: &Workbench) -> Result<()> {
        Self::read(workbench)?;
        let mut document = DocumentMut::new();
        if let Some(file) = file_in(workbench) {
            let text = decode(&file.bytes()?).replace("\r\n", "\n").replace('\r', "\n");
            document = text.parse().map_err(|error| file.location().problem(error))?;
        }
        for ((key, new), (_, old)) in self.entries().into_iter().zip(earlier.entries()) {
            if new.to_string() != old.to_string() {
                document[key] = new;
            }
        }
        Workbench::put(&workbench.dir.join(FILE_NAME), document.to_string().as_bytes())
    }

    fn entries(&self) -> [(&'static str, toml_edit::Item); KEYS.len()] {
        // TOML cannot hold a path that is not Unicode.
        let list =
            |paths: &[PathBuf]| Array::from_iter(paths.iter().filter_map(|path| path.to_str()));
        let size = self.size.map(|size| value(Array::from_iter(size.map(i64::from))));
        [
            ("theme", value(if self.theme == Theme::Dark { "dark" } else { "light" })),
            ("text_scale", value(self.text_scale)),
            ("size", size.unwrap_or_default()),
            ("panel", value(self.shows_panel)),
            ("plots", value(self.shows_plots)),
            ("grid", value(self.shows_grid)),
            ("system_file_dialog", value(self.system_file_dialog)),
            ("recent", value(list(&self.recent))),
            ("folders", value(list(&self.folders))),
        ]
    }

    pub fn note_recent(&mut self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else { return };
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}

fn file_in(workbench: &Workbench) -> Option<File> {
    let path = workbench.dir.join(FILE_NAME);
    if path.exists() { Some(File::at(&path, FILE_NAME.into())) } else { None }
}

fn size(item: Item) -> Result<[u32; 2]> {
    let [width, height] = item.pair("[1366, 768]")?.map(|side| side.integer(1..=32_767));
    Ok([width? as u32, height? as u32])
}

fn paths(item: Item) -> Result<Vec<PathBuf>> {
    item.list()?.into_iter().map(|item| Ok(item.text()?.into())).collect()
}

#[test]
fn two_windows_keep_each_others_changes_and_a_broken_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let workbench = Workbench::locate(Some(folder.path())).unwrap();
    let path = folder.path().join(FILE_NAME);
    crate::support::write(&path, "# Mine\r\ngrid = false\r\n");
    let start = Preferences::read(&workbench).unwrap();
    let mut first = Preferences { theme: Theme::Light, size: Some([900, 700]), ..start.clone() };
    first.note_recent(&folder.path().join("a \"b\".rle"));
    first.write_changes(&start, &workbench).unwrap();
    Preferences { text_scale: 1.5, ..start.clone() }.write_changes(&start, &workbench).unwrap();
    assert_eq!(Preferences::read(&workbench), Ok(Preferences { text_scale: 1.5, ..first.clone() }));
    assert!(std::fs::read_to_string(&path).unwrap().starts_with("# Mine\ngrid = false\n"));

    crate::support::write(&path, "theme = 'pink'");
    let problem = first.write_changes(&start, &workbench).unwrap_err();
    crate::support::assert_says(&problem.to_string(), "window.toml:1: ");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "theme = 'pink'");
}

#[test]
fn the_settings_of_the_second_release_are_still_read() {
    let dir = crate::support::project("tests/worlds/format-2/workbench");
    let read = Preferences::read(&Workbench { dir }).unwrap();
    let defaults = Preferences::default().entries();
    for ((key, value), (_, default)) in read.entries().into_iter().zip(defaults) {
        assert_ne!(value.to_string(), default.to_string(), "{key}");
    }
}
