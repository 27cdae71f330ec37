//! The gallery's lists of cards, kept up to date with the workbench and the user's folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::catalog::{Preferences, golly_pattern_folder};
use crate::session::{Card, FolderCards, RuleRegistry, SessionState, WorkbenchCards};

#[derive(Clone, Default, PartialEq)]
pub enum Shelf {
    #[default]
    Rules,
    Presets,
    Lessons,
    /// The user's rules, presets and lessons, and the recent files.
    Own,
    Folder(PathBuf),
}

#[derive(Default)]
pub struct Shelves {
    workbench: WorkbenchCards,
    /// The session makes a new registry whenever a file or a title changes.
    registry: Arc<RuleRegistry>,
    golly: Option<PathBuf>,
    folders: Vec<(PathBuf, FolderCards)>,
}

impl Shelves {
    /// Folders are not watched, so they are read again when the gallery `opens`. Returns whether
    /// any cards have changed.
    pub fn update(&mut self, state: &SessionState, preferences: &Preferences, opens: bool) -> bool {
        let mut has_changed = false;
        if opens || !Arc::ptr_eq(&self.registry, &state.registry) {
            self.registry = state.registry.clone();
            self.workbench = WorkbenchCards::new(&state.scan, &state.registry, &state.rules);
            for path in preferences.recent.iter().filter(|path| path.is_file()) {
                self.workbench.own.push(Arc::new(Card::of_file(path, "Recent file".into())));
            }
            has_changed = true;
        }
        if opens {
            self.golly = golly_pattern_folder();
            for (folder, cards) in &mut self.folders {
                cards.read(folder);
            }
        }
        let wanted: Vec<&PathBuf> = self.golly.iter().chain(&preferences.folders).collect();
        self.folders.retain(|(folder, _)| wanted.contains(&folder));
        for folder in wanted {
            if self.folders.iter().all(|(known, _)| known != folder) {
                let mut cards = FolderCards::default();
                cards.read(folder);
                self.folders.push((folder.clone(), cards));
            }
        }
        for (_, cards) in &mut self.folders {
            has_changed |= cards.poll();
        }
        has_changed
    }

    pub fn read_again(&mut self, folder: &Path) {
        self.folders.retain(|(known, _)| known != folder);
    }

    pub fn is_reading(&self) -> bool {
        self.folders.iter().any(|(_, cards)| cards.is_reading())
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        self.folders.iter().map(|(folder, _)| folder.clone()).collect()
    }

    pub fn name_of(&self, shelf: &Shelf) -> String {
        match shelf {
            Shelf::Rules => "Rules".into(),
            Shelf::Presets => "Presets".into(),
            Shelf::Lessons => "Lessons".into(),
            Shelf::Own => "Your files".into(),
            Shelf::Folder(folder) if Some(folder) == self.golly.as_ref() => {
                "Golly's patterns".into()
            }
            Shelf::Folder(folder) => {
                folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into()
            }
        }
    }

    fn folder_of(&self, shelf: &Shelf) -> Option<&FolderCards> {
        let Shelf::Folder(folder) = shelf else { return None };
        self.folders.iter().find(|(known, _)| known == folder).map(|(_, cards)| cards)
    }

    pub fn cards(&self, shelf: &Shelf) -> &[Arc<Card>] {
        match shelf {
            Shelf::Rules => &self.workbench.rules,
            Shelf::Presets => &self.workbench.presets,
            Shelf::Lessons => &self.workbench.lessons,
            Shelf::Own => &self.workbench.own,
            Shelf::Folder(_) => self.folder_of(shelf).map_or(&[], |folder| &folder.cards),
        }
    }

    pub fn remark_on(&self, shelf: &Shelf) -> Option<&str> {
        self.folder_of(shelf)?.remark.as_deref()
    }

    /// The cards of all shelves that have each word of a lowercase text. Titles count most.
    pub fn search(&self, text: &str) -> Vec<Arc<Card>> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let WorkbenchCards { rules, presets, lessons, own } = &self.workbench;
        let in_folders = self.folders.iter().flat_map(|(_, folder)| &folder.cards);
        let all = [rules, presets, lessons, own].into_iter().flatten().chain(in_folders);
        let mut seen = HashSet::new();
        let mut found: Vec<Arc<Card>> = all
            .filter(|card| card.matches(&words) && seen.insert(card.preview_key))
            .cloned()
            .collect();
        found.sort_by_cached_key(|card| {
            let title = card.title.to_lowercase();
            (title != text, !title.contains(text))
        });
        found
    }
}
