//! Turns a source into the bytes of a library, building it if it is stale.
//!
//! A library is cached under a hash of every file that went into it: those in the rule's folder,
//! and the dependencies elsewhere that the compiler reported. The files are looked at before and
//! after each build. If one changed in between, it is unknown which version the compiler read, so
//! the library is not cached and the build is repeated.

mod c;
mod c_compiler;
mod cache;
mod cargo;
mod compiler;
mod dep_file;
mod library;
mod snapshot;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::cache::{BuildCache, LastBuild};
use self::compiler::Compilation;
use self::library::{Built, read_library};
use self::snapshot::Snapshot;
use super::walk::WatchedFolders;
use super::{Language, Origin, Source, Workbench, embedded};
use crate::world::{Location, Result, Script, check_key};

/// If the files keep changing for this many builds, the last result is used but not cached.
const MAX_ATTEMPTS: usize = 3;

impl Source {
    pub fn build(&self, workbench: &Workbench) -> Result<Built> {
        let location = Location::file(&self.name);
        match &self.origin {
            Origin::BuiltIn(index) => Ok(Built::ready(embedded::RULES[*index].library)),
            Origin::BuiltInLanguage(index) => {
                Ok(Built::ready(embedded::LANGUAGES[*index].1.library))
            }
            Origin::Script(source) => {
                let id = self.id.clone().unwrap_or_default();
                let script = Script { id, name: self.name.clone(), text: source.text()? };
                Ok(Built { script: Some(script), ..source.language.source.build(workbench)? })
            }
            Origin::Library(path) => {
                read_library(path).map(Built::ready).map_err(|cause| location.problem(cause))
            }
            Origin::Folder { path, language, .. } => {
                check_key("rule id", self.id.as_deref().unwrap_or_default())
                    .map_err(|cause| location.problem(format!("rename the folder: {cause}")))?;
                build_folder(workbench, path, *language).map_err(|problem| problem.or_at(&location))
            }
        }
    }
}

/// Whether [`Source::build`] would have to run a compiler.
pub fn needs_compiling(source: &Source, workbench: &Workbench) -> bool {
    matches!(&source.origin, Origin::Folder { path, .. } if cached_library(workbench, path).is_none())
}

/// Fails, saying what to install, if the language's compiler cannot be run. It takes a moment.
pub fn check_compiler(language: Language) -> Result<(), String> {
    match language {
        Language::Rust => cargo::check_installed(),
        Language::C => c::check_installed(),
    }
}

/// The [`Source::fingerprint`] of a rule's folder. Its dependencies join `watched`.
pub(super) fn folder_fingerprint(
    workbench: &Workbench,
    folder: &Path,
    watched: &mut WatchedFolders,
) -> u64 {
    let last = BuildCache::of(workbench, folder).last_build();
    last.fingerprint_of(&Snapshot::take(folder, &last.dependencies(), watched))
}

/// The library of the last build, if nothing has changed since.
fn cached_library(workbench: &Workbench, folder: &Path) -> Option<Vec<u8>> {
    let cache = BuildCache::of(workbench, folder);
    cache.library(&Snapshot::take(
        folder,
        &cache.last_build().dependencies(),
        &mut WatchedFolders::new(),
    ))
}

/// Builds the files as they are now, which may be later than the scan that found the folder.
fn build_folder(workbench: &Workbench, folder: &Path, language: Language) -> Result<Built> {
    let cache = BuildCache::of(workbench, folder);
    let look = |dependencies: &_| Snapshot::take(folder, dependencies, &mut WatchedFolders::new());
    // A rule that is already built neither waits for other builds nor writes to the workbench.
    if let Some(library) = cached_library(workbench, folder) {
        return Ok(Built::ready(library));
    }
    let _lock = match language {
        Language::Rust => cache::lock(&workbench.cache().join("target.lock")),
        Language::C => cache.lock(),
    };
    let sdk = workbench.sdk()?;
    let mut attempts = 0;
    loop {
        let last = cache.last_build();
        let before = look(&last.dependencies());
        if let Some(library) = cache.library(&before) {
            return Ok(Built::ready(library));
        }
        let Compilation { result, mut dependencies } = match language {
            Language::Rust => {
                // Cargo goes by file times, so it would miss an older file moved into place. It
                // always compiles the rule's own `src`.
                if before.has_backdated_file(&last.snapshot, &folder.join("src")) {
                    cargo::clean(workbench);
                }
                cargo::compile(workbench, folder)?
            }
            Language::C => c::compile(workbench, folder, &sdk)?,
        };
        dependencies.retain(|path| !workbench.is_generated(path));
        if result.is_err() {
            // The compiler may have stopped before it reached some of them.
            dependencies.extend(last.dependencies());
        }

        let after = look(&dependencies);
        let held_still = look(&last.dependencies()).has_same_files(&before)
            && !after.has_new_file_changed_since(&before, result.is_ok());
        if held_still && let Ok(built) = &result {
            cache.store_library(&after, &built.library);
        }
        let fingerprint = last.fingerprint_of(&before);
        let snapshot = if held_still { after } else { before };
        cache.store_last_build(&LastBuild::new(dependencies, snapshot, fingerprint));
        attempts += 1;
        if held_still || attempts == MAX_ATTEMPTS {
            return result;
        }
    }
}
