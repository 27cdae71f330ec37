//! Finds and reads the files that file parameters name.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::catalog::{
    File, Files, NearbyFiles, Scan, Workbench, built_in_file, golly_rule_folders,
};
use crate::format::read_limited;
use crate::world::{Description, Location, MemoryLimit, Params, Problem, Value, quoted};

const MAX_MIB: u64 = 64;

/// Looks beside the pattern or the preset, then in `rules/`, then among the rule's presets, and last
/// in an installed Golly.
pub struct FileFinder<'a> {
    workbench: &'a Workbench,
    rule: &'a Description,
    beside: Option<&'a Path>,
}

/// Where a file that a parameter names is.
#[derive(Clone)]
pub enum NamedFile {
    OnDisk(PathBuf),
    /// With its name from the workbench folder on.
    BuiltIn(String),
}

impl<'a> FileFinder<'a> {
    pub fn new(workbench: &'a Workbench, rule: &'a Description, beside: Option<&'a Path>) -> Self {
        Self { workbench, rule, beside }
    }

    /// The parameters, if `name` is a file that this rule takes: a `carried` one, or one of the user's.
    pub fn params_for(&self, name: &str, carried: &Files) -> Option<Params> {
        let is_own = |file: &str| self.own_path(file).is_some() || self.built_in(file).is_some();
        self.params_where(name, |file| is_plain_name(file) && carried.contains_key(file))
            .or_else(|| self.params_where(name, is_own))
    }

    /// The same for the files of an installed Golly.
    pub fn params_for_golly(&self, name: &str) -> Option<Params> {
        self.params_where(name, |file| find_in(&golly_rule_folders(), file).is_some())
    }

    fn params_where(&self, name: &str, exists: impl Fn(&str) -> bool) -> Option<Params> {
        let mut file_params = self.rule.file_params();
        let (key, _) = file_params.find(|(_, extension)| exists(&file_name(name, extension)))?;
        let mut params = self.rule.defaults();
        self.rule.set(&mut params, key, name).ok()?;
        Some(params)
    }

    /// Reads each file that `params` name, unless it is `carried`. One that is gone keeps the
    /// contents that it had.
    pub fn attach(
        &self,
        params: &mut Params,
        carried: &Files,
        memory: MemoryLimit,
    ) -> Result<(), String> {
        for (key, file) in named_files(self.rule, params) {
            let Some(Value::File { contents, .. }) = params.get_mut(key) else { continue };
            let found = match carried.get(&file) {
                Some(bytes) => Some(bytes.clone()),
                None => self.read(&file, memory)?,
            };
            match found {
                // Equal contents keep their allocation, which the history then shares.
                Some(bytes) if bytes != *contents => *contents = bytes,
                None if contents.is_empty() => {
                    let places = places(self.workbench);
                    return Err(format!("there is no file {}; put it {places}", quoted(&file)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Places a refusal that starts like `Name.rule:12: ` at that line of a file that `params` name.
    pub fn locate_refusal(&self, params: &Params, refusal: String) -> Problem {
        for (_, file) in named_files(self.rule, params) {
            if let Some(rest) = refusal.strip_prefix(&format!("{file}:"))
                && let Some((line, cause)) = rest.split_once(": ")
                && let Ok(line) = line.parse()
            {
                let name = self.path(&file).map_or(file, |path| self.workbench.name_of(&path));
                return Location::file(&name).line(line).problem(cause);
            }
        }
        refusal.into()
    }

    /// Leaves out the files that can be found just as they are.
    pub fn not_at_hand(&self, mut files: Files) -> Files {
        files.retain(|name, bytes| {
            // A larger file cannot be the same, and need not be read.
            let same_size = MemoryLimit { mib: bytes.len().div_ceil(1 << 20) as u64 };
            self.read(name, same_size).ok().flatten().as_ref() != Some(bytes)
        });
        files
    }

    /// The files that `params` name and that are not `carried`, so that editing them has an effect.
    pub fn live_files(&self, params: &Params, carried: &Files) -> Vec<NamedFile> {
        let files = named_files(self.rule, params).into_iter().map(|(_, file)| file);
        let place = |file: String| match self.path(&file) {
            Some(path) => NamedFile::OnDisk(path),
            None => NamedFile::BuiltIn(self.built_in_name(&file)),
        };
        files.filter(|file| !carried.contains_key(file)).map(place).collect()
    }

    /// Every path at which a change could change what `params` read.
    pub fn paths_to_follow(&self, params: &Params) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for (_, file) in named_files(self.rule, params) {
            if is_plain_name(&file) {
                paths.extend(self.folders().map(|folder| folder.join(&file)));
                paths.extend(self.path(&file));
            }
        }
        paths
    }

    /// The user's files in the workbench that this rule takes, each with its parameter's key.
    pub fn available<'s>(&self, scan: &'s Scan) -> Vec<(&'a str, &'s File)> {
        let mut available = Vec::new();
        for (path, file) in &scan.data {
            let is_in_reach = self.folders().any(|folder| path.parent() == Some(&folder));
            let extension = path.extension().unwrap_or_default();
            let mut params = self.rule.file_params();
            if let Some((key, _)) = params.find(|(_, taken)| extension.eq_ignore_ascii_case(taken))
                && is_in_reach
            {
                available.push((key, file));
            }
        }
        available
    }

    fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let rules = self.workbench.dir.join("rules");
        let presets = self.workbench.dir.join("presets").join(&self.rule.id);
        self.beside.map(Path::to_owned).into_iter().chain([rules, presets])
    }

    fn own_path(&self, file: &str) -> Option<PathBuf> {
        find_in(&Vec::from_iter(self.folders()), file)
    }

    /// Where the file is, unless it is built in.
    fn path(&self, file: &str) -> Option<PathBuf> {
        match self.own_path(file) {
            None if self.built_in(file).is_none() => find_in(&golly_rule_folders(), file),
            own => own,
        }
    }

    fn built_in(&self, file: &str) -> Option<&'static [u8]> {
        built_in_file(&self.built_in_name(file))
    }

    fn built_in_name(&self, file: &str) -> String {
        format!("presets/{}/{file}", self.rule.id)
    }

    fn read(&self, file: &str, memory: MemoryLimit) -> Result<Option<Arc<[u8]>>, String> {
        let Some(path) = self.path(file) else {
            return Ok(self.built_in(file).map(Arc::from));
        };
        if let Ok(metadata) = fs::metadata(&path)
            && metadata.len() <= MAX_MIB << 20
        {
            memory.check(format_args!("the file {}", quoted(file)), metadata.len() as usize)?;
        }
        match read_limited(&path, MAX_MIB) {
            Ok(bytes) => Ok(Some(bytes.into())),
            Err(error) => Err(format!("cannot read {}: {error}", path.display())),
        }
    }
}

/// A downloaded pattern must not be able to name just any file.
fn is_plain_name(file: &str) -> bool {
    !file.contains(['/', '\\', ':'])
}

fn find_in(folders: &[PathBuf], file: &str) -> Option<PathBuf> {
    if !is_plain_name(file) {
        return None;
    }
    let exact = folders.iter().map(|folder| folder.join(file)).find(|path| path.is_file());
    exact.or_else(|| folders.iter().find_map(|folder| find_in_any_case(folder, file)))
}

/// Finds `X.RULE` for `X.rule`. Only the extension may differ.
fn find_in_any_case(folder: &Path, file: &str) -> Option<PathBuf> {
    let wanted = Path::new(file);
    // The folder of a bare file name is the empty path, which cannot be listed as it is.
    let entries = fs::read_dir(folder.join(".")).ok()?.flatten();
    let paths = entries.map(|entry| folder.join(entry.file_name()));
    paths
        .filter(|path| path.file_stem() == wanted.file_stem() && path.is_file())
        .filter(|path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(file)))
        .min()
}

/// Whether any rule could find a file of this name, but for its extension. It loads no rule.
pub(super) fn has_file_named(workbench: &Workbench, nearby: &NearbyFiles, stem: &str) -> bool {
    let entries = |folder: &Path| fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
    let mut folders = vec![workbench.dir.join("rules")];
    folders.extend(nearby.folder.clone());
    folders.extend(entries(&workbench.dir.join("presets")).map(|entry| entry.path()));
    let mut paths = folders.iter().flat_map(|folder| entries(folder)).map(|entry| entry.path());
    let has_stem = |path: &Path| path.file_stem() == Some(stem.as_ref());
    nearby.carried.keys().any(|name| has_stem(name.as_ref()))
        || paths.any(|path| has_stem(&path) && path.is_file())
}

/// Where to put a file that is missing, for a message.
pub(super) fn places(workbench: &Workbench) -> String {
    format!("beside the pattern or in {}", workbench.dir.join("rules").display())
}

/// The files that `params` have read.
pub fn attached(rule: &Description, params: &Params) -> Files {
    let mut files = Files::new();
    for (key, file) in named_files(rule, params) {
        if let Some(Value::File { contents, .. }) = params.get(key) {
            files.insert(file, contents.clone());
        }
    }
    files
}

/// The key of each parameter that names a file, with that file's whole name.
fn named_files<'a>(rule: &'a Description, params: &Params) -> Vec<(&'a str, String)> {
    let named = rule.file_params().filter_map(|(key, extension)| match params.get(key)? {
        Value::File { name, .. } if !name.is_empty() => Some((key, file_name(name, extension))),
        _ => None,
    });
    named.collect()
}

/// `name` may come with or without its extension.
fn file_name(name: &str, extension: &str) -> String {
    match name.rsplit_once('.') {
        Some((stem, ending)) if ending.eq_ignore_ascii_case(extension) => {
            format!("{stem}.{extension}")
        }
        _ => format!("{name}.{extension}"),
    }
}
