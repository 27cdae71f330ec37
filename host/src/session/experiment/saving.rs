//! Copying and saving the world. The worker sends the cells, and a job writes them.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::Experiment;
use crate::catalog::{File, SavedPreset, Workbench};
use crate::format::picture::{self, Crop};
use crate::format::table::Series;
use crate::format::{Format, Output, Pattern, RuleString, write_atomically};
use crate::session::job::Job;
use crate::session::{Export, RunConfig, Wanted};
use crate::worker::{Extract, Extraction};
use crate::world::{Location, Problem, Rect, Result, World};

/// What a copy is wanted for.
#[derive(Clone)]
pub enum Errand {
    /// With `cut`, the area is to be cleared once the copy is safe.
    Clipboard {
        area: Rect,
        cut: bool,
    },
    Pattern(PathBuf, Format),
    Picture(PathBuf, Crop),
    /// A `title` makes it the current preset.
    Preset {
        path: PathBuf,
        title: Option<String>,
        cells: bool,
    },
    Autosave(PathBuf),
    /// The cells are to go on under another rule.
    Transplant(RuleString),
}

impl Errand {
    pub fn extract(&self) -> Extract {
        match *self {
            Self::Clipboard { area, .. } => Extract::Area(area),
            Self::Picture(_, crop) => Extract::Picture(crop.view),
            _ => Extract::World,
        }
    }
}

/// The user's choices for pictures, animations and tables.
#[derive(Clone, Copy)]
pub struct Options {
    /// What an animation shows.
    pub area: Rect,
    /// Pixels a cell.
    pub scale: usize,
    /// Generations from one frame or row to the next.
    pub every: u64,
}

impl Experiment {
    /// The text comes later, as `copied`.
    pub fn copy(&mut self, area: Rect, cut: bool) {
        // What is cleared must be what was copied.
        if cut {
            self.pause();
        }
        self.runner.send_errand(Errand::Clipboard { area, cut });
    }

    /// The outcome comes later, as a remark or a notice. For a `.gif`, recording begins.
    pub fn save_as(&mut self, path: PathBuf, options: Options) {
        let errand = match Output::of(&path) {
            Ok(Output::World) => Errand::Preset { path, title: None, cells: true },
            Ok(Output::Pattern(format)) => Errand::Pattern(path, format),
            Ok(Output::Png) => {
                Errand::Picture(path, Crop::new(self.occupied(), options.scale, Crop::PNG_SIDE))
            }
            Ok(Output::Gif) => return self.record(path, options),
            Ok(Output::Csv) => return self.save_chart(path, options.every),
            Err(cause) => return self.fail_to_save(Location::path(&path).problem(cause)),
        };
        self.runner.send_errand(errand);
    }

    /// The file for a preset of this title, from the workbench folder on, and whether it exists.
    pub fn preset_file(&self, title: &str) -> (String, bool) {
        let (folder, presets) = (format!("presets/{}/", self.rule().id()), self.shelf.presets());
        let namesake = (self.preset.iter().chain(&presets))
            .find(|own| own.file.name.starts_with(&folder) && own.title() == title.trim());
        let name = namesake.map_or_else(
            || format!("{folder}{}.toml", file_stem(title)),
            |own| own.file.name.clone(),
        );
        let exists =
            Workbench::built_in(&name).is_some() || self.context.workbench.dir.join(&name).exists();
        (name, exists)
    }

    /// Whether a preset in this file would start otherwise than this world did, without the cells.
    pub fn needs_cells_in(&self, name: &str) -> bool {
        let same = self.preset.as_ref().is_some_and(|own| own.file.name == name);
        self.sketch.is_drawn() || (self.config.start.cells.is_some() && !same)
    }

    pub fn save_preset(&mut self, title: &str, cells: bool) {
        let path = self.context.workbench.dir.join(self.preset_file(title).0);
        match path.parent().map_or(Ok(()), Workbench::make_folder) {
            Ok(()) => {
                let title = Some(title.trim().to_owned());
                self.runner.send_errand(Errand::Preset { path, title, cells })
            }
            Err(problem) => self.notice = Some(problem),
        }
    }

    fn save_chart(&mut self, path: PathBuf, every: u64) {
        let (mut samples, states, mut due) =
            (self.chart().samples().to_vec(), self.chart().states(), 0);
        samples.retain(|sample| {
            let kept = sample.generation >= due;
            due = if kept { sample.generation.saturating_add(every) } else { due };
            kept
        });
        self.write(path, move |path| {
            write_atomically(path, |out| {
                let mut series = Series::begin(states, out)?;
                samples.iter().try_for_each(|sample| series.add(sample))?;
                series.finish().map(drop)
            })
        });
    }

    pub(super) fn write(
        &mut self,
        path: PathBuf,
        write: impl FnOnce(&Path) -> Result<()> + Send + 'static,
    ) {
        let name = self.context.workbench.name_of(&path);
        self.saving.push(Job::start(move || write(&path).map(|()| name)));
    }

    pub(super) fn deliver(&mut self, errand: Errand, copy: Result<Extraction, String>) {
        match (errand, copy) {
            // The reason is on the screen already.
            (Errand::Autosave(_), Err(_)) => self.keeper.postpone(),
            (_, Err(cause)) => self.notice = Some(cause.into()),
            (Errand::Picture(path, crop), Ok(Extraction::Picture(frame))) => {
                let colors = self.colors();
                self.write(path, move |path| {
                    write_atomically(path, |out| picture::write_png(crop, &frame, &colors, out))
                });
            }
            (errand, Ok(Extraction::World(world))) => self.deliver_world(errand, world),
            (_, Ok(Extraction::Picture(_))) => {}
        }
    }

    fn deliver_world(&mut self, errand: Errand, world: World) {
        let config = RunConfig { viewpoint: self.viewpoint, ..self.config.clone() };
        let export =
            Export { rule: self.rule().clone(), traits: self.traits().clone(), config, world };
        match errand {
            Errand::Clipboard { area, cut } => match clipboard_text(&export) {
                Ok(text) => {
                    self.copied = Some(text);
                    self.remark = Some(("Copied as RLE.".into(), Instant::now()));
                    cut.then(|| self.clear_area(area));
                }
                Err(problem) => self.notice = Some(problem),
            },
            Errand::Pattern(path, format) => {
                self.write(path, move |path| export.write_pattern(format, path))
            }
            Errand::Preset { path, title, cells } => self.write_preset(export, path, title, cells),
            Errand::Autosave(path) => self.keeper.write(export, path),
            Errand::Transplant(rule) => match transplanted(&export, rule.clone()) {
                Ok(text) => self.transplant = Some(Wanted::Transplant(rule, text)),
                Err(problem) => self.notation_problem = Some(problem.cause),
            },
            Errand::Picture(..) => {}
        }
    }

    fn write_preset(
        &mut self,
        mut export: Export,
        path: PathBuf,
        title: Option<String>,
        cells: bool,
    ) {
        let (context, name) = (self.context.clone(), self.context.workbench.name_of(&path));
        let current =
            self.preset.as_ref().map(|own| own.file.clone()).filter(|own| own.is_at(&path, &name));
        let adopts = title.is_some() || current.is_some();
        if current.is_none() {
            export.config.note_changes(&self.config.settings, &export.world.settings);
        }
        if let Some(title) = title {
            // The old words would describe other settings.
            export.config.about.take_if(|_| current.is_none() && !cells);
            export.config.title = Some(title);
        }
        let own = current.map_or((path, name), |own| {
            (own.path.unwrap_or_else(|| context.workbench.dir.join(&own.name)), own.name)
        });
        self.presetting.push(Job::start(move || {
            let (path, name) = own;
            SavedPreset::check_place(&path, export.rule.id())?;
            let old = File::replaced_by(&path, &name);
            match cells {
                true => export.write_world(&path, old.as_ref())?,
                false => export.write_settings(&context, &path, old.as_ref())?,
            }
            Ok((File::at(&path, name), adopts))
        }));
    }

    pub fn fail_to_save(&mut self, problem: Problem) {
        (self.notice, self.failed_save) = (Some(problem.clone()), Some(problem));
    }

    /// Takes in the outcomes of saves. Returns whether there were any.
    pub(super) fn follow_saves(&mut self) -> bool {
        let mut outcomes = Job::take_all_finished(&mut self.saving);
        for saved in Job::take_all_finished(&mut self.presetting) {
            outcomes.push(saved.map(|(file, adopts)| {
                let name = file.name.clone();
                self.own_save = adopts.then_some(file).or(self.own_save.take());
                name
            }));
        }
        // Failures last, so that no success of the same moment hides them.
        outcomes.sort_by_key(Result::is_err);
        for outcome in &outcomes {
            match outcome {
                Ok(name) => {
                    self.notice.take_if(|notice| Some(&*notice) == self.failed_save.as_ref());
                    self.remark = Some((format!("Saved {name}."), Instant::now()));
                }
                Err(problem) => self.fail_to_save(problem.clone()),
            }
        }
        !outcomes.is_empty()
    }

    /// Whether something that was asked for is not on the disk yet.
    pub(in crate::session) fn is_saving(&self) -> bool {
        self.runner.has_errands()
            || self.keeper.is_writing()
            || !(self.saving.is_empty() && self.presetting.is_empty())
    }
}

/// Macrocell text, which suits a pattern of any size.
fn transplanted(export: &Export, named: RuleString) -> Result<String> {
    let (pattern, mut text) = (export.pattern(), Vec::new());
    let rule = RuleString { grid: named.grid.or(pattern.rule.grid), ..named };
    let pattern = Pattern { rule, name: None, comments: Vec::new(), ..pattern };
    pattern
        .write(Format::Macrocell, export.traits.states.len(), &mut text)
        .map_err(Problem::new)?;
    String::from_utf8(text).map_err(Problem::new)
}

fn clipboard_text(export: &Export) -> Result<String> {
    let (mut piece, mut text) =
        (Pattern { name: None, comments: Vec::new(), ..export.pattern() }, Vec::new());
    piece.rule.grid = None;
    piece.write(Format::Rle, export.traits.states.len(), &mut text).map_err(Problem::new)?;
    // A piece has no place or time of its own.
    Ok(String::from_utf8_lossy(&text).split_inclusive('\n').skip(1).collect())
}

/// A name that is safe on every system, and is not one of the reserved ones.
fn file_stem(title: &str) -> String {
    let title = title.to_lowercase().replace('\'', "");
    let words: Vec<&str> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("-").chars().take(50).collect();
    match stem.as_str() {
        "" => "preset".into(),
        "controls" | "workbench" => stem + "-preset",
        _ if Workbench::is_device(&stem) => stem + "-preset",
        _ => stem,
    }
}
