//! The two temporary files that a host hands to a worker: a copy of the library, and the beacon.

use std::env::consts::DLL_SUFFIX;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::{Duration, SystemTime};

use tempfile::NamedTempFile;

use super::shared_beacon::SharedBeacon;

/// Windows cannot delete a library that is loaded, and both it and macOS scan each new one for
/// malware. So there, where the temporary folder is the user's own, workers share one copy of each.
pub const ARE_LIBRARIES_SHARED: bool = cfg!(any(windows, target_os = "macos"));
/// A shared copy is deleted once it is this old.
const SHARED_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Dropping it deletes the files that no other worker shares.
pub struct WorkerFiles {
    pub library: PathBuf,
    beacon: NamedTempFile,
    _private_library: Option<NamedTempFile>,
}

impl WorkerFiles {
    pub fn create(library: &[u8]) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("rulelab-");
        let mut beacon = builder.make(create_beacon_file)?;
        // Written, not just sized: touching a hole on a full disk would be a crash.
        beacon.write_all(&SharedBeacon::BLANK)?;
        if ARE_LIBRARIES_SHARED {
            return Ok(Self { library: shared_copy(library)?, beacon, _private_library: None });
        }
        let mut copy = builder.suffix(DLL_SUFFIX).tempfile()?;
        copy.write_all(library)?;
        Ok(Self { library: copy.path().to_owned(), beacon, _private_library: Some(copy) })
    }

    pub fn beacon(&self) -> &Path {
        self.beacon.path()
    }
}

fn create_beacon_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // The file then goes when both processes have ended, however they did.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::custom_flags(
        &mut options,
        windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE,
    );
    options.open(path)
}

/// The path of a file that holds just these bytes, and is named after them.
fn shared_copy(library: &[u8]) -> io::Result<PathBuf> {
    static CLEANING: Once = Once::new();

    let folder = std::env::temp_dir().join("rulelab-libraries");
    fs::create_dir_all(&folder)?;
    CLEANING.call_once(|| delete_old_files(&folder));
    let path = folder.join(format!("{:032x}{DLL_SUFFIX}", xxhash_rust::xxh3::xxh3_128(library)));
    let is_there = || fs::read(&path).is_ok_and(|bytes| bytes == library);
    if is_there() {
        return Ok(path);
    }
    let mut draft = NamedTempFile::new_in(&folder)?;
    draft.write_all(library)?;
    // Another worker may be doing the same. Its copy is as good, and must not be replaced while
    // it is being loaded.
    let draft = match draft.into_temp_path().persist_noclobber(&path) {
        Err(refusal) if !is_there() => refusal.path,
        _ => return Ok(path),
    };
    draft.persist(&path)?;
    Ok(path)
}

fn delete_old_files(folder: &Path) {
    let oldest = SystemTime::now() - SHARED_LIFETIME;
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.metadata().and_then(|file| file.modified()).is_ok_and(|time| time < oldest) {
            // On Windows this fails for a library that is in use, which then stays.
            let _ = fs::remove_file(entry.path());
        }
    }
}
