//! `rulelab init`

use super::print;
use crate::session::Context;
use crate::world::Result;

pub fn run(context: &Context) -> Result<()> {
    let files = context.workbench.init()?;
    let copied = files.iter().filter(|(_, new)| *new).count();
    let (folder, kept) = (context.workbench.dir.join("presets"), files.len() - copied);
    print(format!(
        "Copied {copied} files to {}, and kept {kept} that were there.",
        folder.display()
    ))
}
