//! Keeps previews on the disk. A file that is lost or damaged is simply made again.

use std::cmp::Reverse;
use std::fs;
use std::io::{Read, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::Preview;
use crate::catalog::{Workbench, fingerprint};

const MOST_FILES: usize = 20_000;
/// No preview is larger, so a file that would be is not ours.
const MOST_BYTES: u64 = 1 << 20;

pub struct PreviewCache {
    folder: PathBuf,
}

impl PreviewCache {
    pub fn new(workbench: &Workbench) -> Self {
        Self { folder: workbench.cache().join("previews") }
    }

    /// Another version of rulelab may have other built-in rules.
    fn path_of(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{:016x}", fingerprint((env!("CARGO_PKG_VERSION"), key))))
    }

    pub fn get(&self, key: u64) -> Option<Preview> {
        let mut bytes = Vec::new();
        let file = fs::File::open(self.path_of(key)).ok()?;
        GzDecoder::new(file).take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
        let preview: Preview = postcard::from_bytes(&bytes).ok()?;
        let picture = &preview.thumbnail;
        let is_whole = picture.width.checked_mul(picture.height) == Some(picture.pixels.len());
        if is_whole && !picture.pixels.is_empty() { Some(preview) } else { None }
    }

    pub fn put(&self, key: u64, preview: &Preview) {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        if let Ok(bytes) = postcard::to_stdvec(preview)
            && encoder.write_all(&bytes).is_ok()
            && let Ok(compressed) = encoder.finish()
        {
            // In a workbench that cannot be written, previews are made each time.
            let _ = Workbench::put(&self.path_of(key), &compressed);
        }
    }

    /// Deletes the oldest files beyond the limit.
    pub fn prune(&self) {
        let mut files: Vec<_> =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().collect();
        if files.len() > MOST_FILES {
            files.sort_by_cached_key(|file| {
                Reverse(file.metadata().and_then(|it| it.modified()).ok())
            });
            for file in &files[MOST_FILES..] {
                let _ = fs::remove_file(file.path());
            }
        }
    }
}
