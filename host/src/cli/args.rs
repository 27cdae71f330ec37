//! The options that several commands share.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::value_parser;

use crate::catalog::{Located, Preset, Workbench};
use crate::engine::{EngineChoice, Resources};
use crate::format;
use crate::plugin::Isa;
use crate::session::{Context, LaunchArgs};
use crate::worker::Options;
use crate::world::{
    Appearance, ColorMap, Condition, Edges, Location, MemoryLimit, Result, Shown, Size, Update,
    World,
};

#[derive(clap::Args, Default, PartialEq)]
pub struct WorldArgs {
    /// A pattern, an apgcode, a preset, a formula, a .rule file, or an array (.npy, .npz or .png)
    pub file: Option<PathBuf>,
    /// A rule's id, or a rule string such as B36/S23
    #[arg(long, value_name = "ID|NOTATION")]
    rule: Option<String>,
    /// A preset from the workbench; `rulelab list` shows them
    #[arg(long, value_name = "[RULE/]NAME")]
    preset: Option<String>,
    /// Set a parameter; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// The world's size in cells
    #[arg(long, value_name = "WxH", value_parser = Size::split)]
    size: Option<(i64, i64)>,
    /// What lies beyond the world's edge. A torus may be shifted, as in wrap-x+3 or wrap-y-2
    #[arg(long, value_parser = EdgesParser)]
    edges: Option<Edges>,
    /// The order in which cells are updated
    #[arg(long, ignore_case = true)]
    update: Option<Update>,
    /// The share of cells that a random fill sets, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    density: Option<f64>,
    /// What the window and pictures show of a rule that has fields: a field, `state`, or both, as in state,u
    #[arg(long, value_name = "NAME")]
    show: Option<Shown>,
    /// The colors of the field that is shown
    #[arg(long, value_name = "NAME", ignore_case = true)]
    color_map: Option<ColorMap>,
    /// The seed of all chance [default: a fresh one; in a sweep, 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=World::MAX_NUMBER))]
    seed: Option<u64>,
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it like threshold=2")?;
    Ok((key.trim().into(), value.into()))
}

/// The option that `run` and `sweep` stop by.
#[derive(clap::Args)]
pub struct UntilArg {
    /// Stop at the first generation where this holds, as in "sick == 0 or population < 10"
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    pub until: Option<Condition>,
}

/// Refuses an output that cannot be written, before the run rather than after it.
pub fn check_writable(outputs: &[PathBuf]) -> Result<()> {
    for path in outputs {
        format::check_writable(path)?;
    }
    Ok(())
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("write a number from 0 to 1")
}

impl WorldArgs {
    pub fn of_file(file: Option<PathBuf>) -> Self {
        Self { file, ..Self::default() }
    }

    /// The flags to blame if the world cannot run.
    fn world_flags(&self) -> Option<Location> {
        let flags = [
            ("--size", self.size.is_some()),
            ("--update", self.update.is_some()),
            ("--edges", self.edges.is_some()),
        ];
        let given: Vec<&str> =
            flags.into_iter().filter(|&(_, is_given)| is_given).map(|(flag, _)| flag).collect();
        if given.is_empty() { None } else { Some(Location::file(&given.join(", "))) }
    }

    fn appearance(&self) -> Option<Located<Appearance>> {
        let flag = match (&self.show, self.color_map) {
            (Some(_), _) => "--show",
            (None, Some(_)) => "--color-map",
            (None, None) => return None,
        };
        let value = Appearance { shown: self.show.clone(), color_map: self.color_map };
        Some(Located { value, location: Location::file(flag) })
    }

    pub fn launch_args(&self) -> Result<LaunchArgs> {
        let from =
            |flag, value: &String| Located { value: value.clone(), location: Location::file(flag) };
        let size = self.size.map(|(width, height)| Size::new(width, height));
        let flags = Preset {
            rule: self.rule.as_ref().map(|rule| from("--rule", rule)),
            params: self
                .set
                .iter()
                .map(|(key, value)| (key.clone(), from("--set", value)))
                .collect(),
            params_location: (!self.set.is_empty()).then(|| Location::file("--set")),
            size: size.transpose().map_err(|cause| Location::file("--size").problem(cause))?,
            edges: self.edges,
            world_location: self.world_flags(),
            update: self.update,
            seed: self.seed,
            density: self.density,
            appearance: self.appearance(),
            ..Preset::default()
        };
        Ok(LaunchArgs {
            file: self.file.clone(),
            preset: self.preset.clone(),
            flags,
            ..LaunchArgs::default()
        })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct GlobalArgs {
    /// The workbench folder, which holds rules/ and presets/ [default: $RULELAB_DIR, else your data directory]
    #[arg(long, global = true)]
    dir: Option<PathBuf>,
    /// The most threads to compute on [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// How to compute; all engines give the same cells
    #[arg(long, global = true, default_value = "auto", ignore_case = true)]
    engine: EngineChoice,
    /// The widest vector instructions to use [default: the processor's best]
    #[arg(long, global = true, ignore_case = true)]
    isa: Option<Isa>,
    /// The most memory that a world may take
    #[arg(long, global = true, value_name = "MIB", default_value_t = 4096, value_parser = value_parser!(u64).range(1..=1 << 30))]
    memory: u64,
    /// How long one call into a rule may take before it counts as hung
    #[arg(long, global = true, value_name = "SECONDS", default_value = "8", value_parser = seconds)]
    hang_timeout: Duration,
    /// Run the rule on a thread of this process, for debuggers and profilers
    #[arg(long, global = true)]
    in_process: bool,
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number of seconds above 0")
}

impl GlobalArgs {
    pub fn context(&self) -> Result<Context> {
        let isa = self.isa.unwrap_or_else(Isa::best);
        if isa > Isa::best() {
            return Err(Location::file("--isa")
                .problem(format!("this processor has nothing wider than {}", Isa::best())));
        }
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let resources = Resources {
            engine: self.engine,
            threads: self.threads.map_or_else(cores, usize::from),
            isa,
            memory: MemoryLimit { mib: self.memory },
        };
        let from_environment =
            std::env::var_os("RULELAB_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from);
        Ok(Context {
            workbench: Workbench::locate(self.dir.as_deref().or(from_environment.as_deref()))?,
            options: Options {
                library_folder: None,
                resources,
                in_process: self.in_process,
                hang_timeout: self.hang_timeout,
                output: Arc::new(|line| super::output::tell(line)),
            },
            console: None,
        })
    }
}

/// Reads any edges, and lists for the help and for completions those that are one fixed word.
#[derive(Clone)]
struct EdgesParser;

impl TypedValueParser for EdgesParser {
    type Value = Edges;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<Edges, clap::Error> {
        str::parse::<Edges>.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let words = Edges::WORDS.into_iter();
        Some(Box::new(words.map(|(word, _, help)| PossibleValue::new(word).help(help))))
    }
}
