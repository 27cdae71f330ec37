//! Finds the files that file parameters name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::catalog::{Files, Workbench, stamp};
use crate::format::read_limited;
use crate::world::{Description, Location, Params, Problem, Value, quoted};

const MAX_MIB: u64 = 64;

/// Looks beside the pattern or the preset, then in `rules/`, then among the rule's presets.
pub struct FileFinder<'a> {
    workbench: &'a Workbench,
    rule: &'a Description,
    beside: Option<&'a Path>,
}

impl<'a> FileFinder<'a> {
    pub fn new(workbench: &'a Workbench, rule: &'a Description, beside: Option<&'a Path>) -> Self {
        Self { workbench, rule, beside }
    }

    /// The parameters, if `name` is a file that this rule takes.
    pub fn params_for(&self, name: &str) -> Option<Params> {
        let exists = |extension| !matches!(self.read(&file_name(name, extension)), Ok(None));
        let (key, _) = self.rule.file_params().find(|(_, extension)| exists(extension))?;
        let mut params = self.rule.defaults();
        self.rule.set(&mut params, key, name).ok().map(|()| params)
    }

    /// Reads each file that `params` name, unless it is `carried`. One that is gone keeps the
    /// contents that it had.
    pub fn attach(&self, params: &mut Params, carried: &Files) -> Result<(), String> {
        for (key, file) in named(self.rule, params) {
            let Some(Value::File { contents, .. }) = params.get_mut(key) else { continue };
            match carried
                .get(&file)
                .map_or_else(|| self.read(&file), |own| Ok(Some(own.clone())))?
            {
                Some(bytes) => *contents = bytes,
                None if contents.is_empty() => {
                    let (file, places) = (quoted(&file), places(self.workbench));
                    return Err(format!("there is no file {file}; put it {places}"));
                }
                None => {}
            }
        }
        Ok(())
    }

    /// A refusal that starts like `Name.rule:12: ` is about that line of a file that `params` name.
    pub fn blame(&self, params: &Params, refusal: Problem) -> Problem {
        let within = |(_, file): (_, String)| {
            let (line, cause) =
                refusal.cause.strip_prefix(&file)?.strip_prefix(':')?.split_once(": ")?;
            let name = self.path(&file).map_or(file, |path| self.workbench.name_of(&path));
            Some(Location::file(&name).line(line.parse().ok()?).problem(cause))
        };
        named(self.rule, params).into_iter().find_map(within).unwrap_or(refusal)
    }

    /// Leaves out the files that can be found just as they are.
    pub fn not_at_hand(&self, mut files: Files) -> Files {
        files.retain(|name, bytes| self.read(name).ok().flatten().as_ref() != Some(bytes));
        files
    }

    /// Changes when one of the files that `params` name does.
    pub fn stamps(&self, params: &Params) -> Vec<u64> {
        let paths = named(self.rule, params).into_iter().filter_map(|(_, file)| self.path(&file));
        paths.map(|path| stamp(&path)).collect()
    }

    /// Where the user's own copy is.
    pub fn path(&self, file: &str) -> Option<PathBuf> {
        // A downloaded pattern must not be able to name just any file.
        if file.contains(['/', '\\', ':']) {
            return None;
        }
        let own = [PathBuf::from("rules"), Path::new("presets").join(&self.rule.id)];
        let folders = own.map(|folder| self.workbench.dir.join(folder));
        let folders = self.beside.map(Path::to_owned).into_iter().chain(folders);
        folders.map(|folder| folder.join(file)).find(|path| path.is_file())
    }

    fn read(&self, file: &str) -> Result<Option<Arc<[u8]>>, String> {
        let Some(path) = self.path(file) else {
            return Ok(
                Workbench::built_in(&format!("presets/{}/{file}", self.rule.id)).map(Arc::from)
            );
        };
        read_limited(&path, MAX_MIB)
            .map(|bytes| Some(bytes.into()))
            .map_err(|error| format!("cannot read {}: {error}", path.display()))
    }
}

/// Where to put a file that is missing, for a message.
pub fn places(workbench: &Workbench) -> String {
    format!("beside the pattern or in {}", workbench.dir.join("rules").display())
}

/// The files that `params` have read.
pub fn attached(rule: &Description, params: &Params) -> Files {
    let with_contents = |(key, file): (&str, String)| match params.get(key)? {
        Value::File { contents, .. } => Some((file, contents.clone())),
        _ => None,
    };
    named(rule, params).into_iter().filter_map(with_contents).collect()
}

/// The key of each parameter that names a file, with that file's whole name.
fn named<'a>(rule: &'a Description, params: &Params) -> Vec<(&'a str, String)> {
    let named = rule.file_params().filter_map(|(key, extension)| match params.get(key)? {
        Value::File { name, .. } if !name.is_empty() => Some((key, file_name(name, extension))),
        _ => None,
    });
    named.collect()
}

/// `name` may come with or without its extension.
fn file_name(name: &str, extension: &str) -> String {
    format!("{}.{extension}", name.strip_suffix(&format!(".{extension}")).unwrap_or(name))
}
