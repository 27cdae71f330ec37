//! Reading and writing whole files safely.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use crate::world::{Problem, Result, Spot};

/// Reads a file, or refuses it without reading if it is larger than `limit_mib`.
pub fn read_limited(path: &Path, limit_mib: u64) -> io::Result<Vec<u8>> {
    let limit = limit_mib << 20;
    let too_large = || io::Error::other(format!("it is larger than the limit, {limit_mib} MiB"));
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > limit {
        return Err(too_large());
    }
    // A pipe or a device has no length.
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Writes a file so that it holds either its old contents or all of the new ones.
pub fn write_atomically(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let write = || {
        // Through a symbolic link, not over it.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut file = draft_of(&path)?;
        if let Ok(old) = fs::metadata(&path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        let mut buffered = BufWriter::new(file.as_file_mut());
        contents(&mut buffered)?;
        buffered.into_inner()?.sync_all()?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// Fails where [`write_atomically`] would fail to begin, so that no long run is wasted.
pub fn check_writable(path: &Path) -> Result<()> {
    draft_of(path).map(drop).map_err(|error| cannot_write(path, &error))
}

fn draft_of(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        _ => {}
    }
    // Opened by hand, to get the usual permissions rather than a temporary file's.
    let folder = path.parent().unwrap_or(Path::new(""));
    tempfile::Builder::new().prefix(".rulelab-").make_in(folder, |path| File::create_new(path))
}

fn cannot_write(path: &Path, error: &io::Error) -> Problem {
    let cause = if error.kind() == io::ErrorKind::NotFound {
        "its folder does not exist".into()
    } else {
        error.to_string()
    };
    Spot::path(path).problem(format!("cannot write it: {cause}"))
}
