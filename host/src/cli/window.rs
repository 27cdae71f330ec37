//! `rulelab` with no command: the window.

use std::path::PathBuf;
use std::time::Duration;

use super::args::{WorldArgs, seconds};
use super::output::{fail_if_any, usage_error};
use super::signals;
use crate::catalog::{File, Lesson, Scan};
use crate::session::{Clock, Context, LaunchArgs, Session};
use crate::system::console;
use crate::ui::{self, OpenLesson, Presentation, WindowOptions};
use crate::world::{Problem, Result};

const USUAL_IDLE_LIMIT: Duration = Duration::from_secs(120);

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Options for the window")]
#[group(id = "window")]
pub struct Args {
    /// Go through a lesson: one of the workbench's, such as first-steps, or a file
    #[arg(long, value_name = "NAME|FILE")]
    lesson: Option<PathBuf>,
    /// Fill the screen, with large text and few controls. F5 switches this
    #[arg(long)]
    present: bool,
    /// Present, and lock: no files, no editor, no saves. Ctrl+Shift+Q quits
    #[arg(long)]
    kiosk: bool,
    /// Return a kiosk to its start after this long without input [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "kiosk")]
    idle: Option<Duration>,
}

pub fn run(context: Context, world: &WorldArgs, args: &Args) -> Result<()> {
    let mut launch_args = world.launch_args()?;
    let lesson = lesson(&context, world, args)?;
    if let Some(lesson) = &lesson {
        launch_args = LaunchArgs::of(&lesson.page().shows);
    }
    let presentation = if args.kiosk {
        Some(Presentation::locked(args.idle.unwrap_or(USUAL_IDLE_LIMIT)))
    } else if args.present {
        Some(Presentation::unlocked())
    } else {
        None
    };
    ui::check_display()?;
    let session = Session::new(context, launch_args, Clock::system())?;
    signals::catch()?;
    let options = WindowOptions { presentation, lesson };
    fail_if_any(&ui::run(session, options, signals::is_interrupted)?)
}

/// The lesson that `--lesson` names, or that is given as the file.
fn lesson(context: &Context, world: &WorldArgs, args: &Args) -> Result<Option<OpenLesson>> {
    let is_lesson = |path: &&PathBuf| Lesson::is_in(&File::at(path, path.display().to_string()));
    let as_file = world.file.as_ref().filter(is_lesson);
    let Some(name) = args.lesson.as_ref().or(as_file) else { return Ok(None) };
    let file = if args.lesson.is_some() { None } else { as_file.cloned() };
    if *world != WorldArgs::of_file(file) {
        usage_error(
            "a lesson names its own worlds; leave out the file and the options for a world",
        );
    }
    let scan = Scan::of(&context.workbench, None);
    OpenLesson::read(Lesson::find(name, &scan)?, &scan).map(Some)
}

/// After a double click there is no terminal that could tell why the window failed.
pub fn alert_if_unseen(problem: &Problem) {
    if console::is_error_stream_lost() {
        ui::alert(&problem.to_string());
    }
}
