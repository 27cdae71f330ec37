//! Where in a run its settings or its rule were changed, for the plots.

use std::sync::Arc;

use super::Journal;
use crate::session::config::SettingsChange;

/// Only the newest so many changes are marked. A drag of a slider makes one for each move.
const MOST_CHANGES: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub struct SettingsMark {
    pub generation: u64,
    /// What was changed there, as in "threshold = 2".
    pub text: String,
}

/// By rising generation.
pub fn marks_of(journal: &Journal) -> Arc<[SettingsMark]> {
    let history: Vec<_> = journal.settings_history().collect();
    let recent = &history[history.len().saturating_sub(MOST_CHANGES)..];
    let mut marks = Vec::new();
    let mut before = recent[0].1;
    for changes in recent[1..].chunk_by(|a, b| a.0 == b.0) {
        let (generation, after) = changes[changes.len() - 1];
        let text = SettingsChange::between(before, after).in_words().join(", ");
        if !text.is_empty() {
            marks.push(SettingsMark { generation, text });
        }
        before = after;
    }
    for generation in journal.reloads() {
        marks.push(SettingsMark { generation, text: "a new version of the rule".into() });
    }
    marks.sort_by_key(|mark| mark.generation);
    marks.into()
}
