//! A file's bytes, which can be read several times over without being held in memory.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::file::{MAX_FILE_MIB, too_large};
use crate::world::MemoryLimit;

const MAX_BYTES: u64 = MAX_FILE_MIB << 20;

pub enum Input<'a> {
    Bytes(Cow<'a, [u8]>),
    /// Kept open, so that every pass reads the same file even if a save replaces it meanwhile.
    File(File),
    Gzip(Box<Input<'a>>),
}

impl Input<'_> {
    pub fn open(path: &Path, memory: MemoryLimit) -> io::Result<Self> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.len() > MAX_BYTES {
            return Err(too_large(MAX_FILE_MIB));
        }
        if metadata.is_file() {
            return Ok(Self::File(file));
        }
        // A pipe can be read only once.
        let mut bytes = Vec::new();
        file.take(MAX_BYTES.min(memory.bytes() as u64) + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(too_large(MAX_FILE_MIB));
        }
        memory.check("holding it", bytes.len()).map_err(io::Error::other)?;
        Ok(Self::Bytes(bytes.into()))
    }

    /// The contents of a gzip file, or any other file as it is.
    pub(super) fn unpacked(self) -> io::Result<Self> {
        let mut magic = Vec::new();
        self.reader().take(2).read_to_end(&mut magic)?;
        if magic.starts_with(&[0x1f, 0x8b]) { Ok(Self::Gzip(Box::new(self))) } else { Ok(self) }
    }

    /// A reader that can move about, as an archive needs. A compressed file has none.
    pub(super) fn seekable(&self) -> Option<Box<dyn SeekRead + '_>> {
        match self {
            Self::Bytes(bytes) => Some(Box::new(Cursor::new(&bytes[..]))),
            Self::File(file) => Some(Box::new(BufReader::new(file))),
            Self::Gzip(_) => None,
        }
    }

    /// Starts at the first byte. Several readers may be in use at once.
    pub(super) fn reader(&self) -> Box<dyn Read + '_> {
        match self {
            Self::Bytes(bytes) => Box::new(&bytes[..]),
            Self::File(file) => {
                Box::new(BufReader::with_capacity(64 << 10, FileReader { file, position: 0 }))
            }
            Self::Gzip(packed) => {
                Box::new(GzipReader { decoder: MultiGzDecoder::new(packed.reader()), length: 0 })
            }
        }
    }
}

pub(super) trait SeekRead: Read + Seek {}

impl<T: Read + Seek> SeekRead for T {}

/// Keeps a position of its own, since all readers of a file share the system's.
struct FileReader<'a> {
    file: &'a File,
    position: u64,
}

impl Read for FileReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.position))?;
        let count = self.file.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

struct GzipReader<R> {
    decoder: MultiGzDecoder<R>,
    length: u64,
}

impl<R: Read> Read for GzipReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| {
            io::Error::other(format!("its gzip data is damaged or cut short ({error})"))
        })?;
        self.length += count as u64;
        if self.length > MAX_BYTES {
            let limit = MAX_FILE_MIB;
            let cause = format!("it decompresses to more than the limit, {limit} MiB");
            return Err(io::Error::other(cause));
        }
        Ok(count)
    }
}
