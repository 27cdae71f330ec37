//! Lists rules, presets, lessons and files, without loading a rule or reading a pattern.

use std::path::Path;
use std::sync::Arc;

use crate::catalog::{File, Heading, Lesson, Openable, Scan, fingerprint, stamp};
use crate::format::Pattern;
use crate::session::RuleRegistry;
use crate::session::job::Job;
use crate::world::{Result, label_for};

/// Of a larger folder, only this many files are listed.
const MOST_FILES: usize = 20_000;
/// The search for them gives up after this many entries, as it must in a home folder.
const MOST_ENTRIES: usize = 500_000;

pub struct Card {
    pub title: String,
    /// What it belongs to: a preset's rule, or a file's folder.
    pub group: String,
    /// If it is empty, the preview may have one.
    pub description: String,
    /// What the preview shows, and what a click opens unless this is a lesson.
    pub subject: Openable,
    pub lesson: Option<File>,
    /// Differs whenever the preview would, but for a change to the rule of a file in some folder.
    pub preview_key: u64,
    /// All its words, in lowercase.
    searched_text: String,
}

impl Card {
    fn new(title: String, group: String, about: &str, subject: Openable, version: u64) -> Self {
        Self {
            searched_text: format!("{title}\n{group}\n{about}").to_lowercase(),
            description: first_paragraph(about),
            preview_key: fingerprint((&subject, version)),
            lesson: None,
            title,
            group,
            subject,
        }
    }

    /// `group` is shown under its name.
    pub fn of_file(path: &Path, group: String) -> Self {
        let title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self::new(title, group, "", Openable::File(path.into()), stamp(path))
    }

    /// Whether it has each of these lowercase words.
    pub fn matches(&self, words: &[&str]) -> bool {
        words.iter().all(|word| self.searched_text.contains(word))
    }
}

/// On one line.
pub(super) fn first_paragraph(text: &str) -> String {
    let lines = text.trim().lines().take_while(|line| !line.trim().is_empty());
    let words: Vec<&str> = lines.flat_map(str::split_whitespace).take(80).collect();
    words.join(" ")
}

#[derive(Default)]
pub struct WorkbenchCards {
    pub rules: Vec<Arc<Card>>,
    pub presets: Vec<Arc<Card>>,
    pub lessons: Vec<Arc<Card>>,
    /// Those of the above that are not built in.
    pub own: Vec<Arc<Card>>,
}

impl WorkbenchCards {
    /// `titles` has each rule's id and title, in the order in which to list them.
    pub fn new(scan: &Scan, registry: &RuleRegistry, titles: &[(String, String)]) -> Self {
        let mut cards = Self::default();
        let data = fingerprint(&scan.data);
        for (id, title) in titles {
            let Some(source) = registry.source(id) else { continue };
            let is_owned = |file: &&File| file.path.is_some() || !source.hides_later_built_in(id);
            let controls = scan.controls(id).filter(is_owned);
            let presets: Vec<&File> = scan.presets_of(id).filter(is_owned).collect();
            let rule_version = fingerprint((source.fingerprint, controls, data));

            let about = controls.and_then(|file| Heading::of(file).about).unwrap_or_default();
            let count = match presets.len() {
                1 => "1 preset".into(),
                count => format!("{count} presets"),
            };
            let version = fingerprint((rule_version, &presets));
            let card = Card::new(title.clone(), count, &about, Openable::Rule(id.clone()), version);
            let card = cards.noted(card, !source.is_built_in());
            cards.rules.push(card);

            for file in presets {
                let heading = Heading::of(file);
                let card = Card::new(
                    heading.title.unwrap_or_else(|| label_for(file.stem())),
                    title.clone(),
                    &heading.about.unwrap_or_default(),
                    Openable::Preset { rule: id.clone(), name: file.name.clone() },
                    fingerprint((rule_version, file)),
                );
                let card = cards.noted(card, file.is_users_own());
                cards.presets.push(card);
            }
        }
        for file in Lesson::files(scan) {
            let card = cards.noted(lesson_card(file, scan, &cards.presets), file.is_users_own());
            cards.lessons.push(card);
        }
        cards
    }

    fn noted(&mut self, card: Card, is_own: bool) -> Arc<Card> {
        let card = Arc::new(card);
        if is_own {
            self.own.push(card.clone());
        }
        card
    }
}

/// A lesson's picture is that of its last page, which is what it leads to.
fn lesson_card(file: &File, scan: &Scan, presets: &[Arc<Card>]) -> Card {
    let version = fingerprint(file);
    let card = match Lesson::parse(file, scan) {
        Ok(Lesson { title, about, mut pages }) => {
            let group = format!("A lesson in {} steps", pages.len());
            let last = pages.swap_remove(pages.len() - 1).shows;
            let version_of_last = match &last {
                Openable::File(path) => Some(stamp(path)),
                _ => presets.iter().find(|card| card.subject == last).map(|card| card.preview_key),
            };
            Card::new(title, group, &about, last, fingerprint((version, version_of_last)))
        }
        Err(problem) => {
            let subject = Openable::File(file.path.clone().unwrap_or_default());
            Card::new(label_for(file.stem()), "A lesson".into(), &problem.cause, subject, version)
        }
    };
    let searched_text = format!("{}\n{}", card.searched_text, file.stem().to_lowercase());
    Card { lesson: Some(file.clone()), searched_text, ..card }
}

/// The patterns, saved worlds and formulas in a folder and below it.
#[derive(Default)]
pub struct FolderCards {
    pub cards: Vec<Arc<Card>>,
    /// Why the list is empty or not complete.
    pub remark: Option<String>,
    reading: Option<Job<(Vec<Arc<Card>>, bool)>>,
}

impl FolderCards {
    /// Reads in the background, since a folder may be huge or on a slow network.
    pub fn read(&mut self, folder: &Path) {
        let folder = folder.to_owned();
        self.reading =
            Some(Job::start_cancelable(move |is_wanted| list_folder(&folder, is_wanted)));
    }

    pub fn is_reading(&self) -> bool {
        self.reading.is_some()
    }

    /// Returns whether the cards have just come.
    pub fn poll(&mut self) -> bool {
        match Job::take_finished(&mut self.reading) {
            None => return false,
            Some(Err(problem)) => {
                self.remark = Some(problem.to_string());
                self.cards.clear();
            }
            Some(Ok((cards, is_complete))) => {
                self.remark = None;
                if !is_complete {
                    let count = cards.len();
                    self.remark = Some(format!(
                        "Only the first {count} files are shown. Add a smaller folder to see others."
                    ));
                }
                self.cards = cards;
            }
        }
        true
    }
}

/// Also returns whether those are all.
fn list_folder(folder: &Path, is_wanted: &dyn Fn() -> bool) -> Result<(Vec<Arc<Card>>, bool)> {
    std::fs::read_dir(folder)
        .map_err(|error| format!("Cannot read {}: {error}", folder.display()))?;
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut cards = Vec::new();
    for (seen, entry) in entries.filter_entry(is_visible).flatten().enumerate() {
        let path = entry.path();
        let is_listed = is_shown_kind(path) && path.is_file();
        if seen == MOST_ENTRIES || (is_listed && cards.len() == MOST_FILES) || !is_wanted() {
            return Ok((cards, false));
        }
        if is_listed {
            let within = path.parent().and_then(|parent| parent.strip_prefix(folder).ok());
            let group = within.unwrap_or("".as_ref()).display().to_string();
            cards.push(Arc::new(Card::of_file(path, group)));
        }
    }
    Ok((cards, true))
}

/// Text files and pictures can be opened too, but in a folder they are seldom patterns.
fn is_shown_kind(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    (Pattern::has_extension(&extension) && extension != "txt")
        || ["toml", "ca", "npy", "npz"].contains(&extension.as_str())
}
