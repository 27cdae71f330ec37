//! `rulelab completions`

use std::collections::BTreeSet;

use clap::Command;
use clap::builder::PossibleValuesParser;

use super::output::print;
use crate::catalog::Scan;
use crate::session::Context;
use crate::world::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

/// `program` describes the whole command line.
pub fn run(context: &Context, args: &Args, program: Command) -> Result<()> {
    // Only names are read, since this runs whenever a shell starts.
    let scan = Scan::of(&context.workbench, None);
    let rules = words(scan.sources.iter().filter_map(|source| source.id.as_deref()));
    let presets = words(scan.presets().map(|(_, file)| file.stem()));
    let with_names = |command: Command| {
        command
            .mut_arg("rule", |arg| arg.value_parser(rules.clone()))
            .mut_arg("preset", |arg| arg.value_parser(presets.clone()))
    };
    let mut command =
        with_names(program).mut_subcommand("run", with_names).mut_subcommand("sweep", with_names);
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "rulelab", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())
}

/// Leaves out the names that a shell could take for anything but a word.
fn words<'a>(names: impl Iterator<Item = &'a str>) -> PossibleValuesParser {
    let plain = |name: &&str| name.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c));
    names.filter(plain).map(str::to_owned).collect::<BTreeSet<_>>().into()
}
