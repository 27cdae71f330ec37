//! The editor beside the world, for all the files that rulelab reloads.

mod document;
mod draft;
mod external;
mod highlight;
mod redo;
mod tab;
mod text_area;

use egui::Ui;

use self::external::ExternalEditor;
pub use self::tab::is_about;
use self::tab::{Request, Tab, place_of};
use crate::catalog::Editable;
use crate::session::Session;
use crate::ui::widgets::toggle;
use crate::world::{Location, Problem, Result};

#[derive(Default)]
pub struct Editor {
    tabs: Vec<Tab>,
    /// The index of the tab that shows.
    current: usize,
    external: ExternalEditor,
    /// Why the last file did not open or save. The user may dismiss it.
    problem: Option<Problem>,
}

impl Editor {
    pub fn is_open(&self) -> bool {
        !self.tabs.is_empty()
    }

    pub fn shown_file(&self) -> Option<&Editable> {
        self.tabs.get(self.current).map(|tab| &tab.document.file)
    }

    /// A file that is too large for this editor opens in the user's own.
    pub fn open(&mut self, file: Editable, session: &Session) {
        if let Some(index) = self.tabs.iter().position(|tab| tab.document.file.path == file.path) {
            self.current = index;
            return;
        }
        match Tab::open(session.workbench(), file.clone()) {
            Ok(tab) => {
                self.current = self.tabs.len();
                self.tabs.push(tab);
            }
            Err(_) if file.path.is_file() => self.external.open(Ok(file.path)),
            Err(problem) => self.report(Err(problem)),
        }
    }

    /// Opens a file at the place that a problem names.
    pub fn open_at(&mut self, file: Editable, problem: &Problem, session: &Session) {
        self.open(file, session);
        if let Some(tab) =
            self.tabs.get_mut(self.current).filter(|tab| is_about(problem, &tab.document.file))
        {
            tab.go_to = place_of(problem);
        }
    }

    /// Whether Ctrl+S is meant for the editor, and not for the world.
    pub fn takes_save(&self, context: &egui::Context) -> bool {
        self.tabs.get(self.current).is_some_and(|tab| {
            tab.document.is_unsaved() || context.memory(|memory| memory.has_focus(tab.id()))
        })
    }

    pub fn apply(&mut self, session: &mut Session) {
        if let Some(tab) = self.tabs.get_mut(self.current) {
            self.problem = None;
            let saved = tab.apply(session);
            self.report(saved.map(drop));
        }
    }

    pub fn unsaved_names(&self) -> Vec<&str> {
        let unsaved = self.tabs.iter().filter(|tab| tab.document.is_unsaved());
        unsaved.map(|tab| tab.document.file.name.as_str()).collect()
    }

    /// Saves every file that has changes. Returns false, and shows the file, if one cannot be saved.
    pub fn apply_all(&mut self, session: &mut Session) -> bool {
        while let Some(index) = self.tabs.iter().position(|tab| tab.document.is_unsaved()) {
            self.current = index;
            self.apply(session);
            if self.tabs[index].document.is_unsaved() {
                return false;
            }
        }
        true
    }

    /// Closes every file, as the user has chosen, with whatever changes it has.
    pub fn discard_all(&mut self) {
        for mut tab in self.tabs.drain(..).filter(|tab| tab.document.is_unsaved()) {
            tab.draft.remove();
        }
    }

    /// For a window that ends without being able to ask. Says what has become of each change.
    pub fn leave_drafts(&mut self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for Tab { document, draft, .. } in
            self.tabs.iter_mut().filter(|tab| tab.document.is_unsaved())
        {
            let kept =
                "your changes are not saved; open the file in the window's editor to get them back";
            problems.push(match draft.update(document) {
                Ok(()) => Location::file(&document.file.name).problem(kept),
                Err(problem) => problem,
            });
        }
        problems
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let now = ui.input(|input| input.time);
        for index in 0..self.tabs.len() {
            let followed = self.tabs[index].follow(now);
            self.report(followed);
        }
        let label = ui.horizontal_wrapped(|ui| self.show_names(ui)).inner;
        let Some(tab) = self.tabs.get_mut(self.current) else { return };
        match ui.push_id(tab.id(), |ui| tab.show(ui, label, session)).inner {
            Ok(None) => {}
            Ok(Some(Request::OpenOutside)) => self.external.open(tab.document.file.on_disk()),
            Ok(Some(Request::Close)) => {
                self.tabs.remove(self.current);
                self.current = self.current.min(self.tabs.len().saturating_sub(1));
            }
            Err(problem) => self.report(Err(problem)),
        }
    }

    /// Returns the id of the button of the tab that shows.
    fn show_names(&mut self, ui: &mut Ui) -> egui::Id {
        let mut shown = ui.scope_id();
        for (index, Tab { document, .. }) in self.tabs.iter().enumerate() {
            let mark = if document.is_unsaved() { " •" } else { "" };
            let button = toggle(
                ui,
                index == self.current,
                &format!("{}{mark}", short_name(&document.file.name)),
            );
            let button = button.on_hover_text(document.file.path.display().to_string());
            if button.clicked() {
                self.current = index;
            }
            if index == self.current {
                shown = button.id;
            }
        }
        shown
    }

    pub fn problem(&mut self) -> &mut Option<Problem> {
        if let Some(failure) = self.external.take_failure() {
            self.problem = Some(failure);
        }
        &mut self.problem
    }

    fn report(&mut self, outcome: Result<()>) {
        if let Err(problem) = outcome {
            self.problem = Some(problem);
        }
    }
}

/// Leaves out `rules/` or `presets/`, and the folders of a file that lies elsewhere.
fn short_name(name: &str) -> &str {
    let in_workbench = name.strip_prefix("rules/").or(name.strip_prefix("presets/"));
    in_workbench.or(name.rsplit(['/', '\\']).next()).unwrap_or(name)
}
