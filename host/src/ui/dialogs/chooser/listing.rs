//! What a folder holds, and which of it the file dialog shows.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::format::Pattern;

/// Most folders are read within this time, and so never show as being read.
const BRIEF_WAIT: Duration = Duration::from_millis(20);

/// What can be opened besides patterns.
pub const OPENED_EXTENSIONS: [&str; 6] = ["toml", "rule", "ca", "npy", "npz", "png"];

pub struct Entry {
    pub path: PathBuf,
    pub name: String,
    pub is_folder: bool,
    /// For sorting and searching.
    lowercase_name: String,
    is_hidden: bool,
    can_be_opened: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    /// Only names that contain this are shown.
    pub search: String,
    /// Whether folders are shown whatever the search is.
    pub all_folders: bool,
    /// Whether to show kinds of file that rulelab cannot open.
    pub all_files: bool,
    pub hidden_files: bool,
}

pub enum Contents {
    /// A thread does the reading, as a folder may be huge or on a slow network.
    Reading(Receiver<io::Result<Vec<Entry>>>),
    Read(Vec<Entry>),
    Unreadable(io::Error),
}

pub struct Listing {
    pub folder: PathBuf,
    pub contents: Contents,
    /// The indices of the entries that pass the filter.
    rows: Vec<usize>,
    /// The filter that `rows` was made with, so that it need not be made again in each frame.
    filter: Option<Filter>,
}

impl Listing {
    pub fn new(folder: PathBuf) -> Self {
        let (sender, receiver) = mpsc::channel();
        let path = folder.clone();
        thread::spawn(move || {
            // The user may have gone to another folder by now.
            let _ = sender.send(read_folder(&path));
        });
        let contents = Contents::Reading(receiver);
        let mut listing = Self { folder, contents, rows: Vec::new(), filter: None };
        listing.receive(BRIEF_WAIT);
        listing
    }

    fn receive(&mut self, patience: Duration) {
        let Contents::Reading(receiver) = &self.contents else { return };
        match receiver.recv_timeout(patience) {
            Ok(Ok(entries)) => self.contents = Contents::Read(entries),
            Ok(Err(error)) => self.contents = Contents::Unreadable(error),
            Err(_) => {}
        }
    }

    /// Brings the rows up to date. Returns whether they were made anew.
    pub fn update(&mut self, filter: &Filter) -> bool {
        self.receive(Duration::ZERO);
        let Contents::Read(entries) = &self.contents else { return false };
        if self.filter.as_ref() == Some(filter) {
            return false;
        }
        let search = filter.search.to_lowercase();
        self.rows.clear();
        for (index, entry) in entries.iter().enumerate() {
            let is_wanted_kind = entry.is_folder || entry.can_be_opened || filter.all_files;
            let is_found =
                (entry.is_folder && filter.all_folders) || entry.lowercase_name.contains(&search);
            if is_wanted_kind && is_found && (filter.hidden_files || !entry.is_hidden) {
                self.rows.push(index);
            }
        }
        self.filter = Some(filter.clone());
        true
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn row(&self, row: usize) -> Option<&Entry> {
        let Contents::Read(entries) = &self.contents else { return None };
        entries.get(*self.rows.get(row)?)
    }
}

/// Folders come first, and then the order is by name.
fn read_folder(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for item in fs::read_dir(folder)? {
        let item = item?;
        let path = item.path();
        let name = item.file_name().to_string_lossy().into_owned();
        // The type comes with the listing, so only a link costs another look at the disk.
        let is_folder = match item.file_type() {
            Ok(kind) if !kind.is_symlink() => kind.is_dir(),
            _ => path.is_dir(),
        };
        entries.push(Entry {
            is_folder,
            lowercase_name: name.to_lowercase(),
            is_hidden: is_hidden(&item),
            can_be_opened: can_be_opened(&path),
            name,
            path,
        });
    }
    entries.sort_by(|a, b| {
        b.is_folder.cmp(&a.is_folder).then_with(|| a.lowercase_name.cmp(&b.lowercase_name))
    });
    Ok(entries)
}

fn can_be_opened(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    Pattern::has_extension(&extension) || OPENED_EXTENSIONS.contains(&extension.as_str())
}

#[cfg(not(windows))]
fn is_hidden(item: &DirEntry) -> bool {
    item.file_name().as_encoded_bytes().starts_with(b".")
}

#[cfg(windows)]
fn is_hidden(item: &DirEntry) -> bool {
    use std::os::windows::fs::MetadataExt;
    const FILE_ATTRIBUTE_HIDDEN: u32 = 2;
    item.metadata().is_ok_and(|metadata| metadata.file_attributes() & FILE_ATTRIBUTE_HIDDEN != 0)
}
