//! A rule's library as bytes, and reading one from the disk.

use std::borrow::Cow;
use std::path::Path;

use object::{FileKind, Object, ObjectSection, ObjectSegment};

use crate::format::read_limited;
use crate::world::Script;

const MAX_LIBRARY_MIB: u64 = 512;

pub struct Built {
    pub library: Cow<'static, [u8]>,
    /// What to run, if the library is a language.
    pub script: Option<Script>,
    /// The compiler's warnings, if it ran.
    pub warnings: String,
}

impl Built {
    pub(super) fn ready(library: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { library: library.into(), script: None, warnings: String::new() }
    }
}

/// Reads a library, and refuses a damaged one by name: the system's loader would just crash.
pub fn read_library(path: &Path) -> Result<Vec<u8>, String> {
    let bytes =
        read_limited(path, MAX_LIBRARY_MIB).map_err(|error| format!("cannot read it: {error}"))?;
    match FileKind::parse(&*bytes) {
        _ if bytes.is_empty() => Err("it is empty: cut short, or not written yet".into()),
        Ok(FileKind::MachOFat32 | FileKind::MachOFat64) => Ok(bytes),
        Err(_) if !bytes.starts_with(b"\x7fELF") && !bytes.starts_with(b"MZ") => {
            Err("it is not a dynamic library".into())
        }
        _ => match object::File::parse(&*bytes) {
            Ok(file) => {
                check_is_whole(&file)?;
                Ok(bytes)
            }
            Err(error) => Err(format!("it is cut short or half written ({error})")),
        },
    }
}

/// Every format ends with something that the loader needs, and that is never all zeros. A writer
/// that sizes the file first leaves zeros there.
fn check_is_whole(file: &object::File) -> Result<(), &'static str> {
    let stored = file.segments().filter(|segment| segment.file_range().1 > 0);
    let last = stored.max_by_key(|segment| segment.file_range().0);
    let last = last.map(|segment| segment.data()).transpose().map_err(|_| "it is cut short")?;
    let has_blank_segment = last.is_some_and(|bytes| bytes.iter().all(|&byte| byte == 0));
    let has_blank_sections = file.sections().map(|section| section.size()).max() == Some(0);
    if has_blank_segment || has_blank_sections {
        return Err("it is half written: its end holds only zeros");
    }
    Ok(())
}
