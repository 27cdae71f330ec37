//! The lesson that the window is going through.

use crate::catalog::{File, Lesson, Openable, Page, Scan};
use crate::session::ExperimentState;
use crate::world::Result;

pub struct OpenLesson {
    file: File,
    pub lesson: Lesson,
    /// The index of the page that shows.
    pub index: usize,
}

impl OpenLesson {
    pub fn read(file: File, scan: &Scan) -> Result<Self> {
        Ok(Self { lesson: Lesson::parse(&file, scan)?, file, index: 0 })
    }

    pub fn page(&self) -> &Page {
        &self.lesson.pages[self.index]
    }

    pub fn has_page(&self, offset: isize) -> bool {
        self.index.checked_add_signed(offset).is_some_and(|index| index < self.lesson.pages.len())
    }

    /// Reads the file again first, so that its author sees each change. If it is broken, the last
    /// good version goes on, and this tells what is wrong.
    pub fn turn_to(&mut self, index: usize, scan: &Scan) -> Result<()> {
        if let Some(path) = self.file.path.clone() {
            self.file = File::at(&path, self.file.name.clone());
        }
        let outcome = Lesson::parse(&self.file, scan).map(|lesson| self.lesson = lesson);
        self.index = index.min(self.lesson.pages.len() - 1);
        outcome
    }

    /// The page, unless the user has gone on to a world that it does not speak of.
    pub fn page_about(&self, experiment: &ExperimentState) -> Option<&Page> {
        let is_shown = match &self.page().shows {
            Openable::Rule(id) => experiment.rule.key() == *id,
            Openable::Preset { name, .. } => {
                experiment.preset().is_some_and(|preset| preset.file.name == *name)
            }
            Openable::File(path) => experiment.opened_file() == Some(path),
        };
        if is_shown { Some(self.page()) } else { None }
    }
}
