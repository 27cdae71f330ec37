//! A zip archive of a pattern and its rule files, as Golly's users share them.
//!
//! It is read in memory. Nothing is unpacked to the disk, and no script in it is run.

use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::Arc;

use zip::ZipArchive;

use super::array::{is_zip, npz};
use super::file::MAX_FILE_MIB;
use super::{Input, Pattern, Text, cannot_read, has_extension, parse_pattern};
use crate::world::{Location, MemoryLimit, Result, quoted};

const PATTERNS: [&str; 7] = ["rle", "mc", "cells", "lif", "life", "mcl", "gz"];
const RULES: [&str; 3] = ["rule", "table", "tree"];
const SCRIPTS: [&str; 3] = ["lua", "py", "pl"];

const MOST_FILES: usize = 10_000;

struct Archive<'a, R> {
    zip: ZipArchive<R>,
    file: &'a Location,
    memory: MemoryLimit,
    /// How much has been unpacked so far.
    bytes: u64,
}

/// A file's index in the archive, and its path there.
type Entry = (usize, String);

/// Returns `None` for any other file, and for numpy's archives.
pub fn read(input: &Input, file: &Location, memory: MemoryLimit) -> Result<Option<Pattern>> {
    let mut start = Vec::new();
    input.reader().take(4).read_to_end(&mut start).map_err(|error| cannot_read(file, &error))?;
    let Some(mut reader) = input.seekable().filter(|_| is_zip(&start)) else { return Ok(None) };
    if has_extension(file.file.as_ref().as_ref(), &["npz"]) || npz::holds_arrays(&mut reader) {
        return Ok(None);
    }
    let zip = ZipArchive::new(reader)
        .map_err(|error| file.problem(format!("this archive is damaged or cut short ({error})")))?;
    if zip.len() > MOST_FILES {
        return Err(file.problem(format!("it holds more files than the limit, {MOST_FILES}")));
    }
    Archive { zip, file, memory, bytes: 0 }.pattern().map(Some)
}

impl<R: Read + Seek> Archive<'_, R> {
    fn pattern(mut self) -> Result<Pattern> {
        let entries = self.entries();
        let with_extension = |extensions: &[&str]| -> Vec<&Entry> {
            entries.iter().filter(|(_, name)| has_extension(name.as_ref(), extensions)).collect()
        };
        let mut files = BTreeMap::new();
        for entry in with_extension(&RULES) {
            let path = Path::new(&entry.1);
            let stem = path.file_stem().unwrap_or_default().display();
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            let contents = Arc::from(self.unpack(entry)?);
            files.entry(format!("{stem}.{}", extension.display())).or_insert(contents);
        }
        let patterns = with_extension(&PATTERNS);
        let script = with_extension(&SCRIPTS).first().map(|(_, name)| quoted(name));
        let found = match patterns.first() {
            Some(entry) => Some(self.parse(entry)?),
            // Golly does not go by extensions, so some patterns have none. But neither has a README.
            None => {
                let mut bare =
                    entries.iter().filter(|(_, name)| Path::new(name).extension().is_none());
                bare.find_map(|entry| self.parse(entry).ok())
            }
        };
        let mut pattern = match (found, files.keys().next(), &script) {
            (Some(pattern), ..) => pattern,
            (None, Some(rule_file), _) => self.empty_pattern(rule_file),
            (None, None, Some(script)) => {
                return Err(self.file.problem(format!(
                    "it holds no pattern, only the script {script}, which is not supported; run it in Golly, and save the pattern there"
                )));
            }
            (None, None, None) => {
                return Err(self
                    .file
                    .problem("this zip archive holds no pattern and no rule file"));
            }
        };
        if let [(_, first), (_, second), ..] = patterns[..] {
            pattern.warnings.push(self.file.problem(format!(
                "of its {} patterns, {} was opened; for another, such as {}, unpack the archive",
                patterns.len(),
                quoted(first),
                quoted(second)
            )));
        }
        if let Some(script) = script {
            pattern.warnings.push(self.file.problem(format!("its script {script} was not run")));
        }
        files.append(&mut pattern.files);
        Ok(Pattern { files, ..pattern })
    }

    /// Those nearest the top come first. Folders, hidden files and what macOS adds are left out.
    fn entries(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (index, name) in self.zip.file_names().enumerate() {
            let name = name.map(String::from).unwrap_or_default().replace('\\', "/");
            let is_litter =
                |part: &str| part.is_empty() || part.starts_with('.') || part == "__MACOSX";
            if !name.trim_start_matches("./").split('/').any(is_litter) {
                entries.push((index, name));
            }
        }
        entries.sort_by_key(|(index, name)| (name.matches('/').count(), *index));
        entries
    }

    fn location_of(&self, name: &str) -> Location {
        Location::file(&format!("{} ({})", self.file.file, name.replace(char::is_control, " ")))
    }

    fn unpack(&mut self, (index, name): &Entry) -> Result<Vec<u8>> {
        let location = self.location_of(name);
        let entry = self.zip.by_index(*index);
        let entry = entry.map_err(|error| location.problem(format!("cannot read it: {error}")))?;
        let size = entry.size();
        self.bytes = self.bytes.saturating_add(size);
        if self.bytes > MAX_FILE_MIB << 20 {
            let limit = MAX_FILE_MIB;
            return Err(location.problem(format!("it unpacks to more than the limit, {limit} MiB")));
        }
        let fits = self.memory.check("unpacking it", self.bytes as usize);
        fits.map_err(|cause| location.problem(cause))?;
        let mut bytes = Vec::new();
        let result = entry.take(size + 1).read_to_end(&mut bytes);
        result.map_err(|error| cannot_read(&location, &error))?;
        if bytes.len() as u64 != size {
            return Err(location.problem("it is damaged: its size is not what the archive states"));
        }
        Ok(bytes)
    }

    fn parse(&mut self, entry: &Entry) -> Result<Pattern> {
        let location = self.location_of(&entry.1);
        let input = Input::Bytes(self.unpack(entry)?.into()).unpacked();
        let input = input.map_err(|error| cannot_read(&location, &error))?;
        parse_pattern(&Text::decode(&input, &location, self.memory)?)
    }

    fn empty_pattern(&self, rule_file: &str) -> Pattern {
        let mut pattern =
            Pattern { memory: self.memory, ..Pattern::new(Arc::default(), self.file) };
        let (stem, _) = rule_file.rsplit_once('.').unwrap_or_default();
        pattern.rule.rule = stem.into();
        pattern
            .warnings
            .push(self.file.problem("it holds a rule but no pattern, so the world is empty"));
        pattern
    }
}
