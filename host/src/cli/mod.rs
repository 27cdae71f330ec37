//! The command line: one module for each subcommand.

mod args;
mod bench;
mod check;
mod completions;
mod identify;
mod init;
mod list;
mod new;
mod output;
mod progress;
mod run;
mod signals;
mod start;
mod sweep;
mod window;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::output::{tell, usage_error};
use crate::format::apgcode;
use crate::system::console;
use crate::worker;
use crate::world::{Problem, Result, did_you_mean};

/// A cellular-automaton workbench. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "rulelab", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    world: args::WorldArgs,
    #[command(flatten)]
    window: window::Args,
    #[command(flatten)]
    global: args::GlobalArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Advance a world without a window
    Run(Box<run::Args>),
    /// Run every combination of some settings, and report each outcome
    Sweep(Box<sweep::Args>),
    /// Tell what a pattern is, and count the objects that it settles into
    Identify(Box<identify::Args>),
    /// Show the rules, their parameters and their presets
    List(list::Args),
    /// Copy the built-in presets into the workbench folder, overwriting nothing
    Init,
    /// Start a rule of your own in the workbench folder
    New(new::Args),
    /// Test a rule, a library or a TOML file; with no argument, everything
    Check(check::Args),
    /// Measure how fast a rule runs
    Bench(bench::Args),
    /// Print a script that completes rulelab's commands in a shell
    Completions(completions::Args),
}

/// Runs the program on this process's arguments. The status is 0, 1 for a bad file or rule, 2 for
/// bad usage, or 130 after a signal to end.
pub fn main() -> ExitCode {
    let result = match worker::serve_if_asked() {
        Some(served) => served.map_err(Problem::new),
        None => {
            console::attach_to_parent();
            dispatch(Cli::parse())
        }
    };
    match result {
        Err(problem) => {
            tell(problem);
            ExitCode::FAILURE
        }
        Ok(()) if signals::is_interrupted() => signals::INTERRUPTED_STATUS.into(),
        Ok(()) => ExitCode::SUCCESS,
    }
}

fn dispatch(cli: Cli) -> Result<()> {
    if cli.command.is_some() && cli.world != args::WorldArgs::default() {
        usage_error(
            "a file and the options for a world go after the command, as in `rulelab run --rule life --steps 10`",
        );
    }
    if cli.command.is_some() && cli.window != window::Args::default() {
        usage_error(
            "--lesson, --present, --kiosk and --idle are for the window; leave out the command",
        );
    }
    let context = cli.global.context()?;
    match cli.command {
        None => {
            check_is_no_command(cli.world.file.as_deref());
            window::run(context, &cli.world, &cli.window).inspect_err(window::alert_if_unseen)
        }
        Some(Command::Run(args)) => run::run(&context, &args),
        Some(Command::Sweep(args)) => sweep::run(&context, &args),
        Some(Command::Identify(args)) => identify::run(&context, &args),
        Some(Command::Completions(args)) => completions::run(&context, &args, Cli::command()),
        Some(Command::List(args)) => list::run(&context, &args),
        Some(Command::Init) => init::run(&context),
        Some(Command::New(args)) => new::run(&context, &args),
        Some(Command::Check(args)) => check::run(&context, &args),
        Some(Command::Bench(args)) => bench::run(&context, &args),
    }
}

/// A misspelled command would be taken for a file that is missing.
fn check_is_no_command(file: Option<&Path>) {
    if let Some(word) = file
        && word.extension().is_none()
        && !word.exists()
        && !apgcode::is_code(&word.to_string_lossy())
    {
        let cli = Cli::command();
        let commands = cli.get_subcommands().map(clap::Command::get_name);
        let hint = did_you_mean(&word.to_string_lossy(), commands);
        usage_error(format!("`{}` is neither a file nor a command; {hint}", word.display()));
    }
}
