//! A sweep's contact sheet.

use std::collections::BTreeMap;
use std::path::Path;

use super::design::Design;
use super::summary::outcome_word;
use crate::format::contact_sheet::{self, Tile};
use crate::format::write_atomically;
use crate::session::{Ending, Outcome};
use crate::world::{Fate, Location, Problem, Result};

const MOST_THUMBNAILS: u64 = 1000;
/// More values of the last key than this do not stand in one row.
const WIDEST: usize = 24;

#[derive(Default)]
pub struct Sheet {
    /// By combination: its tile, and each of its runs' outcome in words.
    tiles: BTreeMap<u64, (Tile, Vec<String>)>,
}

impl Sheet {
    pub fn check_fit(design: &Design, path: &Path) -> Result<()> {
        let count = design.combinations();
        if count <= MOST_THUMBNAILS {
            return Ok(());
        }
        Err(Location::path(path).problem(format!(
            "a contact sheet holds up to {MOST_THUMBNAILS} combinations, not {count}; write only the .csv"
        )))
    }

    /// `None` is a run that failed.
    pub fn add(&mut self, combination: u64, outcome: Option<Outcome>) {
        let (tile, captions) = self.tiles.entry(combination).or_default();
        captions.push(caption(outcome.as_ref()));
        if tile.thumbnail.is_none() {
            tile.thumbnail = outcome.and_then(|outcome| outcome.thumbnail);
        }
    }

    /// Returns why some files could not be written.
    pub fn write(mut self, design: &Design, title: &str, paths: &[&Path]) -> Vec<Problem> {
        let mut tiles = Vec::new();
        for combination in 0..design.combinations() {
            let (tile, captions) = self.tiles.remove(&combination).unwrap_or_default();
            let caption = vec![design.labels(combination).join(" "), tally(&captions)];
            tiles.push(Tile { caption, ..tile });
        }
        let columns = match design.axes.iter().rfind(|axis| axis.values.len() > 1) {
            Some(last) if last.values.len() <= WIDEST && last.values.len() < tiles.len() => {
                last.values.len()
            }
            _ => (2 * tiles.len()).isqrt().clamp(1, WIDEST).max(tiles.len().min(4)),
        };
        let write = |path: &&Path| {
            write_atomically(path, |out| contact_sheet::write(title, &tiles, columns, out))
        };
        paths.iter().filter_map(|path| write(path).err()).collect()
    }
}

/// One run's outcome on a contact sheet.
fn caption(outcome: Option<&Outcome>) -> String {
    match outcome.map(|outcome| outcome.ending) {
        Some(Ending::Judged(Fate::Periodic { period } | Fate::Spaceship { period, .. })) => {
            format!("period {period}")
        }
        _ => outcome_word(outcome).into(),
    }
}

/// "frozen" if all agree, else as in "2 active, 1 frozen". The pictured run's comes first.
fn tally(words: &[String]) -> String {
    let mut counts: Vec<(&String, usize)> = Vec::new();
    for word in words {
        match counts.iter_mut().find(|(known, _)| *known == word) {
            Some((_, count)) => *count += 1,
            None => counts.push((word, 1)),
        }
    }
    match counts[..] {
        [] => "not run".into(),
        [(word, _)] => word.clone(),
        _ => counts
            .iter()
            .map(|(word, count)| format!("{count}× {word}"))
            .collect::<Vec<_>>()
            .join(", "),
    }
}
