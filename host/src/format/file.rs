//! Reading and writing files safely.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::world::{Location, Problem, Result};

/// The limit for a file, and for what it decompresses to.
pub const MAX_FILE_MIB: u64 = 1024;

/// No common file system takes more characters in a name.
const LONGEST_NAME: usize = 255;

/// Reads a file, or refuses it without reading if it is larger than `limit_mib`.
pub fn read_limited(path: &Path, limit_mib: u64) -> io::Result<Vec<u8>> {
    let limit = limit_mib << 20;
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > limit {
        return Err(too_large(limit_mib));
    }
    // A pipe or a device has no length.
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large(limit_mib)) } else { Ok(bytes) }
}

pub(super) fn too_large(limit_mib: u64) -> io::Error {
    io::Error::other(format!("it is larger than the limit, {limit_mib} MiB"))
}

/// In any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

pub fn cannot_read(file: &Location, error: &io::Error) -> Problem {
    file.problem(format!("cannot read it: {error}"))
}

/// Writes a file so that it holds either its old contents or all of the new ones.
pub fn write_atomically(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut draft = AtomicFile::begin(path)?;
    contents(&mut draft).and_then(|()| draft.finish()).map_err(|error| cannot_write(path, &error))
}

/// A file's next contents, under a hidden name until they are whole. Dropping it changes nothing.
pub struct AtomicFile {
    file: BufWriter<NamedTempFile>,
    target: PathBuf,
}

impl AtomicFile {
    pub fn begin(path: &Path) -> Result<Self> {
        let begin = || {
            // Through a symbolic link, not over it.
            let target = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let permissions = match fs::metadata(&target) {
                _ if path.to_string_lossy().ends_with(std::path::is_separator) => {
                    return Err(io::Error::other("it names a folder"));
                }
                _ if target
                    .file_name()
                    .is_some_and(|name| name.to_string_lossy().chars().count() > LONGEST_NAME) =>
                {
                    return Err(io::Error::other("its name is too long"));
                }
                Ok(old) if !old.is_file() => {
                    return Err(io::Error::other("it is not a plain file"));
                }
                Ok(old) if old.permissions().readonly() => {
                    return Err(io::Error::other("it is read-only"));
                }
                Ok(old) => Some(old.permissions()),
                Err(error) if error.kind() == io::ErrorKind::NotFound => None,
                Err(error) => return Err(error),
            };
            // Opened by hand, to get the usual permissions rather than a temporary file's.
            let file = tempfile::Builder::new()
                .prefix(".rulelab-")
                .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
            if let Some(old) = permissions {
                file.as_file().set_permissions(old)?;
            }
            Ok(Self { file: BufWriter::new(file), target })
        };
        begin().map_err(|error| cannot_write(path, &error))
    }

    /// Where what has been written so far can be read back.
    pub fn draft_path(&mut self) -> io::Result<&Path> {
        self.file.flush()?;
        Ok(self.file.get_ref().path())
    }

    pub fn finish(self) -> io::Result<()> {
        let file = self.file.into_inner()?;
        file.as_file().sync_all()?;
        let mut draft = file.into_temp_path();
        draft.disable_cleanup(true);
        if let Err(error) = fs::rename(&draft, &self.target) {
            // The contents may be hours of work, so they stay under a name that can be found.
            let visible = self.target.with_added_extension("unsaved");
            let kept = if fs::rename(&draft, &visible).is_ok() { &*visible } else { &*draft };
            let cause = cause_of(&error);
            return Err(io::Error::other(format!(
                "{cause}; the new contents are in {}",
                kept.display()
            )));
        }
        // The new name survives a power cut only once its folder is on the disk, where that works.
        if let Some(folder) = self.target.parent()
            && let Ok(folder) = File::open(folder)
        {
            let _ = folder.sync_all();
        }
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

pub(super) fn too_large_to_open() -> io::Error {
    io::Error::other(format!("it would be larger than rulelab opens, {} MiB", MAX_FILE_MIB))
}

/// Refuses to write a file that would be too large to open again.
pub struct LimitedWriter<'a> {
    out: &'a mut dyn Write,
    length: u64,
}

impl<'a> LimitedWriter<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, length: 0 }
    }
}

impl Write for LimitedWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.length += written as u64;
        if self.length > MAX_FILE_MIB << 20 {
            return Err(too_large_to_open());
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Fails if the file could not be written now. It changes nothing.
pub fn check_writable(path: &Path) -> Result<()> {
    AtomicFile::begin(path)?;
    // Windows cannot replace a file that a program such as Excel holds open.
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        use windows_sys::Win32::Storage::FileSystem::DELETE;

        if path.exists() {
            let opened = File::options().access_mode(DELETE).open(path);
            opened.map_err(|error| cannot_write(path, &error))?;
        }
    }
    Ok(())
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Problem {
    let kept = if path.is_file() { "; the earlier file is unchanged" } else { "" };
    Location::path(path).problem(format!("cannot write it: {}{kept}", cause_of(error)))
}

fn cause_of(error: &io::Error) -> String {
    const SHARING_VIOLATION: i32 = 32;
    if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) {
        return "it is open in another program; close it there".into();
    }
    match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".into(),
        // Without the draft's name, which means nothing to the user.
        _ => error.to_string().split(" at path ").take(1).collect(),
    }
}

#[test]
fn contents_that_cannot_take_their_place_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().join("result.csv");
    let problem = write_atomically(&target, |out| {
        fs::create_dir(&target)?;
        out.write_all(b"a night's work")
    });
    crate::support::assert_says(&problem.unwrap_err().to_string(), "result.csv.unsaved");
    assert_eq!(fs::read(folder.path().join("result.csv.unsaved")).unwrap(), b"a night's work");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
