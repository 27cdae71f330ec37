//! A beacon in a file, which the host and the worker both map.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::path::Path;

use crate::plugin::Beacon;

pub struct SharedBeacon(memmap2::MmapRaw);

impl SharedBeacon {
    /// What the file must hold at first.
    pub const BLANK: [u8; size_of::<Beacon>()] = [0; size_of::<Beacon>()];

    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options().read(true).write(true).open(path)?;
        memmap2::MmapOptions::new().len(size_of::<Beacon>()).map_raw(&file).map(Self)
    }

    pub fn get(&self) -> &Beacon {
        // SAFETY: the map is page-aligned and large enough, any bytes are a valid beacon, and
        // both processes use only its atomics. The file is private.
        unsafe { &*self.0.as_ptr().cast() }
    }
}
