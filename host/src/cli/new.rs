//! `rulelab new`

use super::output::{print, tell};
use super::scan_workbench;
use crate::catalog::{Language, scaffold};
use crate::session::Context;
use crate::world::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The rule's name in files and commands: lowercase letters, digits, `-` and `_`
    id: String,
    /// The language to write it in
    #[arg(long, default_value = "rust", ignore_case = true)]
    lang: Language,
}

pub fn run(context: &Context, Args { id, lang }: &Args) -> Result<()> {
    let (_, rules) = scan_workbench(context, None);
    for path in scaffold(&context.workbench, id, *lang, &rules.ids())? {
        print(path.display())?;
    }
    tell(format!("Start it with `rulelab --rule {id}`, then edit the first file and save."));
    Ok(())
}
