//! `rulelab init`

use super::output::print;
use crate::session::Context;
use crate::world::Result;

pub fn run(context: &Context) -> Result<()> {
    let files = context.workbench.init()?;
    let copied = files.iter().filter(|(_, new)| *new).count();
    let kept = files.len() - copied;
    let folder = context.workbench.dir.join("presets");
    print(format!(
        "Copied {copied} files to {}, and kept {kept} that were there.",
        folder.display()
    ))
}
