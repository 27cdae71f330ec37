//! One open file: its text in the editor, and how that stands to what is on the disk.

use std::io;

use crate::catalog::{Editable, Workbench, fingerprint, stamp};
use crate::format::{cannot_read, decode, read_limited};
use crate::world::{Location, Result};

/// The whole text is laid out for each change, which gets slow beyond this.
const MAX_MIB: u64 = 1;

pub struct Document {
    pub file: Editable,
    pub text: String,
    /// The version of the file that `text` started from.
    base: String,
    disk: Disk,
    /// The [`stamp`] of the file when it was last read or written.
    stamp: u64,
    /// Whether the file's lines end as on Windows. They do so again when it is saved.
    has_crlf: bool,
}

#[derive(PartialEq)]
pub enum Disk {
    /// It holds the version that the text started from, or a built-in stands in for it.
    Unchanged,
    /// Something else has written this, while there were unsaved changes here.
    Changed(String),
    Deleted,
    /// Something else has made it unreadable, or too large.
    Unreadable,
}

impl Document {
    pub fn open(file: Editable) -> Result<Self> {
        let stamp = stamp(&file.path);
        let bytes =
            read(&file).map_err(|error| cannot_read(&Location::file(&file.name), &error))?;
        let bytes = bytes.unwrap_or_default();
        let text = decode(&bytes).into_owned();
        Ok(Self {
            file,
            base: text.clone(),
            text,
            disk: Disk::Unchanged,
            stamp,
            has_crlf: has_crlf(&bytes),
        })
    }

    pub fn disk(&self) -> &Disk {
        &self.disk
    }

    /// Whether closing it would lose text.
    pub fn is_unsaved(&self) -> bool {
        self.text != self.base || self.disk != Disk::Unchanged
    }

    /// Whether a line, counted from 1, is still as it was saved, so that messages about it hold.
    pub fn is_line_saved(&self, line: usize) -> bool {
        let index = line.saturating_sub(1);
        self.text.lines().nth(index) == self.base.lines().nth(index)
    }

    /// Takes in what another program has written, unless that would lose changes made here.
    pub fn follow_disk(&mut self) {
        let stamp = stamp(&self.file.path);
        if stamp == self.stamp {
            return;
        }
        self.stamp = stamp;
        let bytes = match read(&self.file) {
            Ok(Some(bytes)) => bytes,
            missing => {
                self.disk = if missing.is_ok() { Disk::Deleted } else { Disk::Unreadable };
                return;
            }
        };
        self.has_crlf = has_crlf(&bytes);
        let newer = decode(&bytes).into_owned();
        if newer == self.base {
            self.disk = Disk::Unchanged;
        } else if self.text == self.base || self.text == newer {
            self.start_from(newer);
        } else {
            self.disk = Disk::Changed(newer);
        }
    }

    /// Writes the text, unless the file has changed and the user has yet to choose a version.
    /// Returns whether it did.
    pub fn save(&mut self) -> Result<bool> {
        self.follow_disk();
        if let Disk::Changed(_) | Disk::Unreadable = self.disk {
            return Ok(false);
        }
        self.overwrite()?;
        Ok(true)
    }

    /// Writes the text, whatever the file holds.
    pub fn overwrite(&mut self) -> Result<()> {
        let text = self.text.replace("\r\n", "\n");
        let bytes = if self.has_crlf { text.replace('\n', "\r\n") } else { text.clone() };
        Workbench::put(&self.file.path, bytes.as_bytes())?;
        self.stamp = stamp(&self.file.path);
        self.start_from(text);
        Ok(())
    }

    /// Tells the version that the text started from apart from others.
    pub fn base_version(&self) -> u64 {
        fingerprint(&self.base)
    }

    /// Takes text that was written earlier, starting from that version of the file.
    pub fn restore(&mut self, text: String, base_version: u64) {
        if base_version != self.base_version() && self.disk == Disk::Unchanged {
            self.disk = Disk::Changed(std::mem::take(&mut self.base));
        }
        self.text = text;
    }

    /// Drops the changes made here.
    pub fn revert(&mut self) {
        match &self.disk {
            Disk::Changed(newer) => self.start_from(newer.clone()),
            Disk::Unchanged | Disk::Deleted | Disk::Unreadable => self.text.clone_from(&self.base),
        }
    }

    fn start_from(&mut self, text: String) {
        self.text.clone_from(&text);
        self.base = text;
        self.disk = Disk::Unchanged;
    }
}

/// `None` if there is neither a file nor a built-in to stand in for it.
fn read(file: &Editable) -> io::Result<Option<Vec<u8>>> {
    match read_limited(&file.path, MAX_MIB) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Ok(Some(file.built_in.to_vec()).filter(|bytes| !bytes.is_empty()))
        }
        Err(error) => Err(error),
    }
}

fn has_crlf(bytes: &[u8]) -> bool {
    bytes.windows(2).any(|pair| pair == b"\r\n")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn open(contents: &str) -> (Document, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let file = Workbench { dir: folder.path().to_owned() }.editable("a.ca");
        fs::write(&file.path, contents).unwrap();
        (Document::open(file).unwrap(), folder)
    }

    fn on_disk(document: &Document) -> String {
        fs::read_to_string(&document.file.path).unwrap()
    }

    #[test]
    fn it_follows_the_file_and_keeps_its_line_ends() {
        let (mut document, _folder) = open("one\n");
        fs::write(&document.file.path, "\u{feff}one\r\ntwo\r\n").unwrap();
        document.follow_disk();
        assert_eq!((document.text.as_str(), document.is_unsaved()), ("one\ntwo\n", false));
        document.text += "three\n";
        assert_eq!(document.save(), Ok(true));
        assert_eq!(on_disk(&document), "one\r\ntwo\r\nthree\r\n");
    }

    #[test]
    fn with_changes_on_both_sides_neither_is_lost_until_the_user_chooses() {
        for keeps_mine in [false, true] {
            let (mut document, _folder) = open("old");
            document.text = "mine".into();
            fs::write(&document.file.path, "theirs").unwrap();
            assert_eq!(document.save(), Ok(false));
            assert_eq!((document.text.as_str(), on_disk(&document).as_str()), ("mine", "theirs"));
            if keeps_mine {
                document.overwrite().unwrap()
            } else {
                document.revert()
            }
            let expected = if keeps_mine { "mine" } else { "theirs" };
            assert_eq!((document.text.as_str(), on_disk(&document).as_str()), (expected, expected));
            assert!(!document.is_unsaved());
        }
    }

    #[test]
    fn neither_a_file_that_grew_too_large_nor_one_newer_than_a_draft_is_overwritten_unasked() {
        let (mut document, _folder) = open("old");
        let old_version = document.base_version();
        fs::write(&document.file.path, vec![b'#'; 2 << 20]).unwrap();
        assert_eq!(document.save(), Ok(false));
        fs::write(&document.file.path, "newer").unwrap();
        document.follow_disk();
        document.restore("draft".into(), old_version);
        assert_eq!((document.save(), on_disk(&document)), (Ok(false), "newer".into()));
    }

    #[test]
    fn the_text_of_a_deleted_file_counts_as_unsaved() {
        let (mut document, _folder) = open("only copy");
        fs::remove_file(&document.file.path).unwrap();
        document.follow_disk();
        assert!(document.is_unsaved());
        assert_eq!((document.save(), on_disk(&document)), (Ok(true), "only copy".into()));
    }
}
