//! The command line: one module for each subcommand.

mod args;
mod bench;
mod check;
mod completions;
mod init;
mod list;
mod new;
mod progress;
mod run;
mod sweep;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::catalog::Scan;
use crate::session::{Context, RuleRegistry, Session};
use crate::world::{Problem, Result, Value, did_you_mean};
use crate::{ui, worker};

/// A cellular-automaton workbench. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "rulelab", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    world: args::WorldArgs,
    #[command(flatten)]
    everywhere: args::Everywhere,
}

#[derive(Subcommand)]
enum Command {
    /// Advance a world without a window
    Run(Box<run::Args>),
    /// Run every combination of some settings, and report each outcome
    Sweep(Box<sweep::Args>),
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
/// bad usage, or 130 after Ctrl+C.
pub fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    let result = match (arguments.next(), arguments.next()) {
        (Some(flag), Some(folder)) if flag == worker::CHILD_FLAG => {
            worker::run_child(folder.into()).map_err(Problem::new)
        }
        _ => dispatch(Cli::parse()),
    };
    result.map_or_else(
        |problem| {
            tell(problem);
            ExitCode::FAILURE
        },
        |()| {
            if progress::is_interrupted() {
                progress::INTERRUPTED_STATUS.into()
            } else {
                ExitCode::SUCCESS
            }
        },
    )
}

fn dispatch(cli: Cli) -> Result<()> {
    if cli.command.is_some() && cli.world != args::WorldArgs::default() {
        usage_error(
            "a file and the options for a world go after the command, as in `rulelab run --rule life --steps 10`",
        );
    }
    let context = cli.everywhere.context()?;
    match cli.command {
        None => {
            let choice = cli.world.choice()?;
            if let Some(word) =
                choice.file.as_ref().filter(|file| file.extension().is_none() && !file.exists())
            {
                let hint = did_you_mean(
                    &word.to_string_lossy(),
                    Cli::command().get_subcommands().map(|command| command.get_name().to_owned()),
                );
                usage_error(format!(
                    "`{}` is neither a file nor a command; {hint}",
                    word.display()
                ));
            }
            ui::check_display()?;
            ui::run(Session::new(context, choice)?)
        }
        Some(Command::Run(args)) => run::run(&context, &args),
        Some(Command::Sweep(args)) => sweep::run(&context, &args),
        Some(Command::Completions(args)) => completions::run(&context, &args),
        Some(Command::List(args)) => list::run(&context, &args),
        Some(Command::Init) => init::run(&context),
        Some(Command::New(args)) => new::run(&context, &args),
        Some(Command::Check(args)) => check::run(&context, &args),
        Some(Command::Bench(args)) => bench::run(&context, &args),
    }
}

fn usage_error(message: impl Display) -> ! {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{message}\n")).exit()
}

/// The rules in the workbench. Unusable libraries are mentioned, and stop nothing.
fn survey(context: &Context, opened: Option<&std::path::Path>) -> (Scan, RuleRegistry) {
    let scan = Scan::of(&context.workbench, opened);
    let index = RuleRegistry::complete(context, &scan);
    index.problems.iter().for_each(|problem| tell(format!("warning: {problem}")));
    (scan, index)
}

/// Fails with every problem, not only the first.
fn all_or_problems(results: impl Iterator<Item = Result<()>>) -> Result<()> {
    let problems: Vec<String> =
        results.filter_map(Result::err).map(|own| own.to_string()).collect();
    if problems.is_empty() { Ok(()) } else { Err(problems.join("\n").into()) }
}

/// Prints a result. A reader that has gone away, such as `head`, is no error.
fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write to standard output: {error}").into())
        }
        _ => Ok(()),
    }
}

/// Prints a message.
fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

fn json_value(value: &Value) -> serde_json::Value {
    match value {
        &Value::Integer(number) => number.into(),
        &Value::Real(number) => number.into(),
        &Value::Bool(on) => on.into(),
        &Value::Set(bits) => Value::members(bits).collect(),
        Value::Text(text) | Value::File { name: text, .. } => text.as_str().into(),
    }
}
