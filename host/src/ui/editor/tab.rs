//! One file in the editor, with its buttons, its questions and its messages.

use std::sync::Arc;

use egui::{Color32, Frame, Id, Label, Panel, RichText, ScrollArea, Sense, Ui};

use super::document::{Disk, Document};
use super::draft::Draft;
use super::highlight::syntax_of;
use super::text_area::{Place, TextArea};
use crate::catalog::{Editable, Workbench};
use crate::session::{Command, Session};
use crate::ui::advice::in_window_words;
use crate::ui::theme;
use crate::ui::widgets::{emphasized, note, toggle, with_system_keys};
use crate::world::{Problem, Result, Syntax};

/// The draft is written once typing has paused for this many seconds.
const DRAFT_DELAY: f64 = 0.5;

pub struct Tab {
    pub document: Document,
    pub draft: Draft,
    pub go_to: Option<Place>,
    /// Whether the user has asked to close it, and has yet to say what becomes of its changes.
    pub is_closing: bool,
    /// When the text last changed, in egui's seconds.
    changed_at: f64,
    shows_reference: bool,
}

/// What a tab needs the editor to do.
pub enum Request {
    Close,
    OpenOutside,
}

impl Tab {
    pub fn open(workbench: &Workbench, file: Editable) -> Result<Self> {
        let document = Document::open(file)?;
        let draft = Draft::of(workbench, &document);
        let go_to = Some(Place { line: 1, column: None });
        Ok(Self {
            document,
            draft,
            go_to,
            is_closing: false,
            changed_at: 0.0,
            shows_reference: false,
        })
    }

    pub fn id(&self) -> Id {
        Id::unique(("editor", &self.document.file.path))
    }

    /// Does what is due in each frame, whether or not the tab shows.
    pub fn follow(&mut self, now: f64) -> Result<()> {
        self.document.follow_disk();
        if now - self.changed_at >= DRAFT_DELAY {
            self.draft.update(&self.document)
        } else {
            Ok(())
        }
    }

    /// Saves the file, and has the session take it in at once. Returns whether it was saved.
    pub fn apply(&mut self, session: &mut Session) -> Result<bool> {
        let is_saved = self.document.save()?;
        if is_saved {
            self.draft.update(&self.document)?;
            session.send(Command::Rescan);
        }
        Ok(is_saved)
    }

    fn overwrite(&mut self, session: &mut Session) -> Result<()> {
        self.document.overwrite()?;
        session.send(Command::Rescan);
        self.draft.update(&self.document)
    }

    /// `label` is the widget that shows the file's name.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        label: Id,
        session: &mut Session,
    ) -> Result<Option<Request>> {
        let syntax = syntax_of(&self.document.file.path, &session.state().syntaxes);
        let pressed = ui.horizontal(|ui| self.buttons(ui, &syntax, session)).inner;
        let answered = self.questions(ui, session);
        let messages = messages_about(&self.document.file, session, theme::colors(ui));
        // An error in a run is about the version that is in force.
        let problems = &session.state().problems;
        let is_refused = messages.iter().any(|(problem, _)| problems.contains(problem));
        self.show_below(ui, &syntax, &messages, is_refused);
        let mut marks = Vec::new();
        for (problem, color) in &messages {
            if let Some(place) =
                place_of(problem).filter(|place| self.document.is_line_saved(place.line))
            {
                marks.push((place, *color));
            }
        }
        let area = TextArea {
            id: self.id(),
            label,
            syntax: &syntax,
            marks: &marks,
            go_to: self.go_to.take(),
        };
        if area.show(ui, &mut self.document.text) {
            self.changed_at = ui.input(|input| input.time);
        }
        Ok(pressed?.or(answered?))
    }

    fn buttons(
        &mut self,
        ui: &mut Ui,
        syntax: &Syntax,
        session: &mut Session,
    ) -> Result<Option<Request>> {
        let mut request = None;
        let is_unsaved = self.document.is_unsaved();
        let apply = ui.add_enabled(is_unsaved, emphasized("Apply"));
        if apply
            .on_hover_text(with_system_keys("Save the file, and run it on the same cells (Ctrl+S)"))
            .clicked()
        {
            self.apply(session)?;
        }
        if ui.button("Outside editor").on_hover_text("Open this file in your own editor.").clicked()
        {
            request = Some(Request::OpenOutside);
        }
        if !syntax.reference.is_empty() && toggle(ui, self.shows_reference, "Reference").clicked() {
            self.shows_reference = !self.shows_reference;
        }
        if ui.button("Close").clicked() {
            self.is_closing = true;
        }
        Ok(request)
    }

    fn questions(&mut self, ui: &mut Ui, session: &mut Session) -> Result<Option<Request>> {
        if !self.draft.offers.is_empty() {
            let question = "An earlier window left changes to this file that were not saved.";
            match ask(ui, question, &["Bring them back", "Drop them"]) {
                Some(0) => self.draft.take_offer(&mut self.document)?,
                Some(_) => self.draft.drop_offer(),
                None => {}
            }
        }
        match self.document.disk() {
            Disk::Unchanged => {}
            Disk::Deleted => {
                ask(ui, "The file has been deleted. Apply writes it again.", &[]);
            }
            Disk::Unreadable => {
                let question =
                    "The file has changed on the disk, and cannot be read here any more.";
                if ask(ui, question, &["Save mine over it"]).is_some() {
                    self.overwrite(session)?;
                }
            }
            Disk::Changed(_) => {
                let question = "The file has changed on the disk, and you have changes here too.";
                match ask(ui, question, &["Save mine over it", "Load the file"]) {
                    Some(0) => self.overwrite(session)?,
                    Some(_) => self.document.revert(),
                    None => {}
                }
            }
        }
        if self.is_closing && self.document.is_unsaved() {
            let answers = ["Save and close", "Close without saving", "Keep editing"];
            match ask(ui, "Your changes are not saved.", &answers) {
                Some(0) => self.is_closing = self.apply(session)?,
                Some(1) => self.draft.remove(),
                Some(_) => self.is_closing = false,
                None => return Ok(None),
            }
        }
        Ok(if self.is_closing { Some(Request::Close) } else { None })
    }

    /// The messages and the reference, which take their room from the bottom of the text.
    fn show_below(
        &mut self,
        ui: &mut Ui,
        syntax: &Arc<Syntax>,
        messages: &[(Problem, Color32)],
        is_refused: bool,
    ) {
        let frame = Frame::new().inner_margin(egui::Margin::symmetric(2, 6));
        if self.shows_reference {
            let panel = Panel::bottom("reference")
                .resizable(true)
                .default_size(ui.available_height() * 0.45);
            panel.frame(frame).show(ui, |ui| {
                ScrollArea::both().auto_shrink(false).show(ui, |ui| {
                    let reference = RichText::new(&syntax.reference).monospace();
                    ui.add(Label::new(reference).extend().selectable(true));
                });
            });
        }
        Panel::bottom("editor messages")
            .resizable(false)
            .show_separator_line(false)
            .frame(frame)
            .show(ui, |ui| {
                for (problem, color) in messages.iter().take(4) {
                    let place = place_of(problem);
                    let line =
                        place.map_or(String::new(), |place| format!("Line {}: ", place.line));
                    // A compiler's whole output follows the first line, and is shown over the world.
                    let text = format!(
                        "⚠ {line}{}",
                        in_window_words(problem.cause.lines().next().unwrap_or_default())
                    );
                    let label =
                        Label::new(RichText::new(text).color(*color)).wrap().sense(Sense::click());
                    if ui.add(label).clicked() {
                        self.go_to = place;
                    }
                }
                ui.label(note(with_system_keys(if self.document.is_unsaved() {
                    "Not applied yet. Press Ctrl+S."
                } else if is_refused {
                    "Saved. The last good version stays in force until this is mended."
                } else {
                    "Change the text, and press Ctrl+S to see the effect."
                })));
            });
    }
}

/// Returns the index of the answer that was clicked.
fn ask(ui: &mut Ui, question: &str, answers: &[&str]) -> Option<usize> {
    ui.colored_label(theme::colors(ui).warning, question);
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        for (index, answer) in answers.iter().enumerate() {
            if ui.button(*answer).clicked() {
                clicked = Some(index);
            }
        }
    });
    clicked
}

pub fn is_about(problem: &Problem, file: &Editable) -> bool {
    problem.location.as_ref().is_some_and(|location| *location.file == file.name)
}

pub fn place_of(problem: &Problem) -> Option<Place> {
    let location = problem.location.as_ref()?;
    Some(Place { line: location.line?, column: location.column })
}

/// The errors and then the warnings that name this file, each with its color.
fn messages_about(
    file: &Editable,
    session: &Session,
    colors: &theme::Colors,
) -> Vec<(Problem, Color32)> {
    let state = session.state();
    let errors = state.problems.iter().chain(state.notices.iter().map(|notice| &notice.problem));
    let mut messages: Vec<_> = errors.map(|error| (error.clone(), colors.error)).collect();
    messages.retain(|(problem, _)| is_about(problem, file));
    // Warnings are about the version that runs, which is not this text while that has errors.
    if messages.is_empty()
        && let Some(experiment) = &state.experiment
    {
        let warnings =
            experiment.rule.warnings().into_iter().chain(experiment.controls().warnings.clone());
        messages.extend(
            warnings
                .filter(|warning| is_about(warning, file))
                .map(|warning| (warning, colors.warning)),
        );
    }
    messages
}
