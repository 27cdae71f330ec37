//! The saves that the user asks for. The worker sends the cells, and a job writes them.

use std::path::{Path, PathBuf};

use super::experiment::Experiment;
use super::{PresetDetails, SaveCommand, SaveOptions};
use crate::catalog::{File, Pin, SavedPreset, Workbench};
use crate::format::picture::{self, Crop};
use crate::format::table::Series;
use crate::format::{Output, write_atomically};
use crate::session::job::Job;
use crate::session::save::{Recording, preset_file_name};
use crate::session::{Context, Export};
use crate::worker::CaptureRequest;
use crate::world::{Location, Observable, Result};

/// Each job gives the name of the file that it has written. The jobs outlive the worlds that they
/// came from, so opening another file drops no save.
#[derive(Default)]
pub struct Saver {
    writing: Option<Job<String>>,
    /// Each ends when its recording has.
    animations: Vec<Job<String>>,
}

impl Saver {
    /// Whether a file other than an animation is being written. No other may be started then.
    pub fn is_writing(&self) -> bool {
        self.writing.is_some()
    }

    pub fn is_idle(&self) -> bool {
        self.writing.is_none() && self.animations.is_empty()
    }

    /// The outcomes of the saves that have ended.
    pub fn poll(&mut self) -> Vec<Result<String>> {
        let mut outcomes = Vec::from_iter(Job::take_finished(&mut self.writing));
        for job in std::mem::take(&mut self.animations) {
            match job.take_result() {
                Some(outcome) => outcomes.push(outcome),
                None => self.animations.push(job),
            }
        }
        outcomes
    }

    /// Copies what is to be saved, and starts to write it. If that file is to be the experiment's
    /// current preset, the job is returned instead of kept.
    pub fn start(
        &mut self,
        command: SaveCommand,
        experiment: &mut Experiment,
        context: &Context,
    ) -> Result<Option<Job<String>>> {
        match command {
            SaveCommand::File(path, options) => self.save_file(path, options, experiment, context),
            SaveCommand::Preset(details) => {
                let rule = experiment.runner().rule().id();
                let current = experiment.editor().origin().preset.as_ref();
                let name = preset_file_name(rule, current, experiment.presets(), &details.title);
                let path = context.workbench.path_of(&name);
                Workbench::make_folder(path.parent().unwrap_or(&path))?;
                write_preset(path, Some(details), experiment, context).map(Some)
            }
            SaveCommand::StopRecording => {
                experiment.stop_recording();
                Ok(None)
            }
        }
    }

    fn save_file(
        &mut self,
        path: PathBuf,
        options: SaveOptions,
        experiment: &mut Experiment,
        context: &Context,
    ) -> Result<Option<Job<String>>> {
        let output = Output::of(&path).map_err(|cause| Location::path(&path).problem(cause))?;
        if let Some(note) = Export::check_holds_fields(experiment.runner().traits(), output, &path)?
        {
            experiment.remark(&format!("{note}."));
        }
        let job = match output {
            Output::World => {
                let is_current = current_preset_at(&path, experiment, context).is_some();
                let job = write_preset(path, None, experiment, context)?;
                if is_current {
                    return Ok(Some(job));
                }
                job
            }
            Output::Pattern(format) => {
                let export = experiment.export()?;
                write(path, context, move |path| export.write_pattern(format, path))
            }
            Output::Npy => {
                let export = experiment.export()?;
                write(path, context, move |path| export.write_npy(path))
            }
            Output::Npz => {
                let export = experiment.export()?;
                write(path, context, move |path| export.write_npz(path))
            }
            Output::Png => {
                let crop = Crop::new(
                    experiment.occupied()?,
                    experiment.layer(),
                    experiment.runner().traits().lattice,
                    options.scale,
                    Crop::PNG_SIDE,
                );
                let frame = experiment.render(crop.view)?;
                let colors = experiment.colors_of(&frame);
                write(path, context, move |path| {
                    write_atomically(path, |out| picture::write_png(crop, &frame, &colors, out))
                })
            }
            Output::Csv => write_series(path, options.every, experiment, context),
            Output::Gif => {
                self.animations.push(record(path, options, experiment, context)?);
                return Ok(None);
            }
        };
        self.writing = Some(job);
        Ok(None)
    }
}

fn write(
    path: PathBuf,
    context: &Context,
    write_to: impl FnOnce(&Path) -> Result<()> + Send + 'static,
) -> Job<String> {
    let name = context.workbench.name_of(&path);
    Job::start(move || write_to(&path).map(|()| name))
}

/// Starts to record an animation, and returns the job that writes it.
fn record(
    path: PathBuf,
    SaveOptions { area, scale, every, frames, follows }: SaveOptions,
    experiment: &mut Experiment,
    context: &Context,
) -> Result<Job<String>> {
    let lattice = experiment.runner().traits().lattice;
    let mut crop = Crop::new(area, experiment.layer(), lattice, scale, Crop::GIF_SIDE);
    if follows {
        crop.view = crop.view.centered_on(experiment.occupied()?);
    }
    let first_frame = experiment.render(crop.view)?;
    let speed = experiment.editor().config().speed;
    let next = CaptureRequest { view: crop.view, after: every, follows };
    let (mut recording, encode) = Recording::new(crop, speed, next, frames);
    let colors = experiment.colors_of(&first_frame);
    recording.add(first_frame, colors);
    experiment.start_recording(recording);
    Ok(write(path, context, encode))
}

fn write_series(
    path: PathBuf,
    every: u64,
    experiment: &Experiment,
    context: &Context,
) -> Job<String> {
    let series = experiment.runner().timeline().series().read();
    let samples = series.spaced(every);
    let totals = &experiment.presets().controls.measures;
    let measures = Observable::measures(series.measure_names(), totals);
    let columns = Observable::columns(series.states(), measures);
    write(path, context, move |path| {
        write_atomically(path, |out| {
            let mut table = Series::begin(&columns, out)?;
            for sample in &samples {
                table.add(sample)?;
            }
            table.finish()?;
            Ok(())
        })
    })
}

/// The file of the experiment's preset, if writing to `path` would replace it.
fn current_preset_at(path: &Path, experiment: &Experiment, context: &Context) -> Option<File> {
    let file = &experiment.editor().origin().preset.as_ref()?.file;
    if file.is_at(path, &context.workbench.name_of(path)) { Some(file.clone()) } else { None }
}

/// With no `details`, it is a saved world, with the words of the preset that the run came from.
fn write_preset(
    mut path: PathBuf,
    details: Option<PresetDetails>,
    experiment: &mut Experiment,
    context: &Context,
) -> Result<Job<String>> {
    let mut export = experiment.export()?;
    let mut name = context.workbench.name_of(&path);
    if let Some(current) = current_preset_at(&path, experiment, context) {
        // The preset keeps the name by which it is known, however the path was spelled.
        path = current.path.unwrap_or_else(|| context.workbench.path_of(&current.name));
        name = current.name;
    } else {
        export.config.note_changes(&experiment.editor().config().settings, &export.world.settings);
    }
    let with_cells = details.as_ref().is_none_or(|details| details.with_cells);
    if let Some(PresetDetails { title, about, is_pinned, .. }) = details {
        export.config.title = Some(title.trim().into());
        export.config.about = Some(about.trim().into());
        export.pin =
            if is_pinned { Pin::At(experiment.presets().button_for(&name)) } else { Pin::Off };
    }
    let context = context.clone();
    Ok(Job::start(move || {
        SavedPreset::check_place(&path, export.rule.id())?;
        let old = File::replaced_by(&path, &name);
        if with_cells {
            export.write_world(&path, old.as_ref())?;
        } else {
            export.write_settings(&context, &path, old.as_ref())?;
        }
        Ok(name)
    }))
}
