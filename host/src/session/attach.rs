//! Finds the files that file parameters name.

use std::path::{Path, PathBuf};

use crate::catalog::Workbench;
use crate::format::read_limited;
use crate::world::{Description, Kind, Params, Value, quoted};

const MAX_MIB: u64 = 64;

/// The file `name`, with or without its extension, `beside` the pattern or in `rules/`.
pub fn find(
    workbench: &Workbench,
    beside: Option<&Path>,
    name: &str,
    extension: &str,
) -> Option<PathBuf> {
    // A downloaded pattern must not be able to name just any file.
    if name.contains(['/', '\\', ':']) {
        return None;
    }
    let file =
        format!("{}.{extension}", name.strip_suffix(&format!(".{extension}")).unwrap_or(name));
    let folders = beside.map(Path::to_owned).into_iter().chain([workbench.dir.join("rules")]);
    folders.map(|folder| folder.join(&file)).find(|path| path.is_file())
}

/// Reads each file that `params` name. One that is gone keeps the contents that it had.
pub fn attach(
    workbench: &Workbench,
    beside: Option<&Path>,
    rule: &Description,
    params: &mut Params,
) -> Result<(), String> {
    for param in &rule.params {
        let (Kind::File { extension }, Some(Value::File { name, contents })) =
            (&param.kind, params.get_mut(&param.key))
        else {
            continue;
        };
        match find(workbench, beside, name, extension) {
            _ if name.is_empty() => {}
            Some(path) => {
                let bytes = read_limited(&path, MAX_MIB);
                *contents = bytes
                    .map_err(|error| format!("cannot read {}: {error}", path.display()))?
                    .into();
            }
            None if contents.is_empty() => {
                return Err(format!(
                    "there is no .{extension} file {}; put it beside the pattern or in rules/",
                    quoted(name)
                ));
            }
            None => {}
        }
    }
    Ok(())
}
