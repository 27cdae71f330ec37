//! The gallery: a card for every rule, preset and lesson, and for the files in some folders.

mod grid;
mod previews;
mod shelves;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{
    Button, CentralPanel, Frame, Id, Key, Label, Margin, Modifiers, Panel, Popup, ScrollArea, Ui,
};

use self::grid::Grid;
use self::previews::Previews;
use self::shelves::{Shelf, Shelves};
use super::theme;
use super::widgets::{
    counted, focus_and_select, named, note, scroll_area, section, text_field, warning,
};
use crate::catalog::Preferences;
use crate::session::{Card, Session};

const SHELVES_WIDTH: f32 = 200.0;

#[derive(Default)]
pub struct Gallery {
    pub is_open: bool,
    shelves: Shelves,
    shelf: Shelf,
    search: String,
    /// The cards of the shelf, or of all shelves if there is a search.
    listed: Vec<Arc<Card>>,
    /// What `listed` was made for, so that it is not made again for each frame.
    listed_for: Option<(Shelf, String)>,
    grid: Grid,
    previews: Previews,
    /// Whether a card has been opened, so that its neighbors are the next and the previous.
    has_opened_card: bool,
    /// The last frame that it was drawn in.
    last_pass: Option<u64>,
}

pub enum Request {
    Open(Arc<Card>),
    AddFolder,
}

impl Gallery {
    /// Opens the gallery at a folder, which joins the remembered `folders`.
    pub fn show_folder(&mut self, folder: &Path, folders: &mut Vec<PathBuf>) {
        let Ok(folder) = std::path::absolute(folder) else { return };
        let folder: PathBuf = folder.components().collect();
        if !folders.contains(&folder) {
            folders.push(folder.clone());
        }
        self.shelves.read_again(&folder);
        self.shelf = Shelf::Folder(folder);
        self.search.clear();
        self.is_open = true;
    }

    pub fn has_neighbor(&self, offset: isize) -> bool {
        let index = self.grid.selected.checked_add_signed(offset);
        self.has_opened_card && index.is_some_and(|index| index < self.listed.len())
    }

    /// Selects the card before or after the one that was opened, and returns it.
    pub fn go_to_neighbor(&mut self, offset: isize) -> Option<Arc<Card>> {
        self.grid.select(self.grid.selected.checked_add_signed(offset)?, self.listed.len());
        self.listed.get(self.grid.selected).cloned()
    }

    /// Call it for each frame in which the gallery is closed.
    pub fn rest(&mut self) {
        self.previews.rest();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        preferences: &mut Preferences,
    ) -> Option<Request> {
        let pass = ui.cumulative_pass_nr();
        let has_just_opened = self.last_pass.is_none_or(|last| last + 1 < pass);
        self.last_pass = Some(pass);
        let mut has_changed = self.shelves.update(&session.state(), preferences, has_just_opened);
        has_changed |= has_just_opened;
        if self.shelves.is_reading() {
            ui.request_repaint();
        }

        let colors = theme::colors(ui);
        let frame = |fill| Frame::new().fill(fill).inner_margin(Margin::symmetric(14, 8));
        let keys = Panel::top("gallery's search")
            .resizable(false)
            .frame(frame(colors.panel))
            .show(ui, |ui| ui.horizontal(|ui| self.search_bar(ui, has_just_opened)).inner)
            .inner;
        let mut request = None;
        let panel = Panel::left("shelves").exact_size(SHELVES_WIDTH).resizable(false);
        panel.frame(frame(colors.panel)).show(ui, |ui| {
            ScrollArea::vertical().show(ui, |ui| request = self.shelf_list(ui, preferences));
        });
        self.update_list(has_changed);
        let mut opened = None;
        for key in keys {
            opened = opened.or(self.grid.press(key, &self.listed));
        }
        Panel::bottom("selected card")
            .resizable(false)
            .frame(frame(colors.panel))
            .show(ui, |ui| self.foot(ui));
        CentralPanel::default().frame(Frame::new().fill(colors.outside)).show(ui, |ui| {
            if self.listed.is_empty() {
                frame(colors.outside).show(ui, |ui| ui.label(self.why_empty()));
            }
            let clicked = self.grid.show(ui, &self.listed, &mut self.previews);
            opened = opened.take().or(clicked);
        });
        self.previews.update(ui, session);
        self.has_opened_card |= opened.is_some();
        opened.map(Request::Open).or(request)
    }

    /// Returns the keys that are meant for the cards.
    fn search_bar(&mut self, ui: &mut Ui, has_just_opened: bool) -> Vec<Key> {
        let id = Id::unique("gallery's search field");
        let is_covered =
            Popup::is_any_open(ui) || ui.memory(|memory| memory.top_modal_layer().is_some());
        let focused = ui.memory(|memory| memory.focused());
        let mut keys = Vec::new();
        if !is_covered && (has_just_opened || focused.is_none_or(|focused| focused == id)) {
            if focused != Some(id) {
                focus_and_select(ui, id, &self.search);
            }
            // The Enter that has opened the gallery is still in its first frame's input.
            keys = grid::take_keys(ui);
            keys.retain(|&key| key != Key::Enter || !has_just_opened);
        }
        let is_escaped =
            !is_covered && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        let back = named(ui.button("⏴ Back to the world"), "Back to the world");
        if back.clicked() || is_escaped {
            self.is_open = false;
        }
        ui.add_space(SHELVES_WIDTH - back.rect.width() - 6.0);
        let label = ui.label("Search");
        let field = text_field(&mut self.search).id(id).hint_text("spiral, gun, sand…");
        ui.add(field.desired_width(ui.available_width().min(340.0))).labelled_by(label.id);
        ui.label(note(counted(self.listed.len() as u128, "card")));
        keys
    }

    fn shelf_list(&mut self, ui: &mut Ui, preferences: &mut Preferences) -> Option<Request> {
        for shelf in [Shelf::Rules, Shelf::Presets, Shelf::Lessons, Shelf::Own] {
            self.shelf_button(ui, shelf);
        }
        section(ui, "Folders");
        for folder in self.shelves.folders() {
            self.shelf_button(ui, Shelf::Folder(folder));
        }
        ui.add_space(4.0);
        let wants_folder = ui.button("Add a folder…").clicked();
        if let Shelf::Folder(folder) = &self.shelf
            && preferences.folders.contains(folder)
            && ui
                .button("Forget this folder")
                .on_hover_text("Its files stay as they are.")
                .clicked()
        {
            preferences.folders.retain(|known| known != folder);
            self.shelf = Shelf::Rules;
        }
        if wants_folder { Some(Request::AddFolder) } else { None }
    }

    fn shelf_button(&mut self, ui: &mut Ui, shelf: Shelf) {
        let is_chosen = self.shelf == shelf && self.search.trim().is_empty();
        let name = self.shelves.name_of(&shelf);
        let count = self.shelves.cards(&shelf).len().to_string();
        let button = Button::selectable(is_chosen, &name).right_text(note(count)).truncate();
        let mut button = named(ui.add(button.min_size([ui.available_width(), 28.0].into())), &name);
        if let Shelf::Folder(folder) = &shelf {
            button = button.on_hover_text(folder.display().to_string());
        }
        if button.clicked() {
            self.shelf = shelf;
            self.search.clear();
        }
    }

    fn update_list(&mut self, have_cards_changed: bool) {
        let wanted = (self.shelf.clone(), self.search.trim().to_lowercase());
        let is_same_list = self.listed_for.as_ref() == Some(&wanted);
        if is_same_list && !have_cards_changed {
            return;
        }
        let selected = self.listed.get(self.grid.selected).map(|card| card.subject.clone());
        self.listed = match &wanted {
            (shelf, search) if search.is_empty() => self.shelves.cards(shelf).to_vec(),
            (_, search) => self.shelves.search(search),
        };
        if is_same_list {
            let index =
                self.listed.iter().position(|card| Some(&card.subject) == selected.as_ref());
            self.grid.selected = index.unwrap_or(0);
        } else {
            self.grid.select(0, self.listed.len());
            self.has_opened_card = false;
        }
        self.listed_for = Some(wanted);
    }

    fn why_empty(&self) -> &'static str {
        match &self.shelf {
            _ if self.shelves.is_reading() => "Reading the folders…",
            _ if !self.search.trim().is_empty() => "Nothing has all of these words.",
            Shelf::Folder(_) => "There are no patterns in this folder.",
            _ => "Your own rules and presets will be here, and the files that you open or save.",
        }
    }

    /// The selected card's description, of which the card has room only for the start.
    fn foot(&self, ui: &mut Ui) {
        let area = scroll_area(58.0).auto_shrink(false);
        area.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            if let Some(remark) = self.shelves.remark_on(&self.shelf) {
                warning(ui, remark);
            }
            if let Some(card) = self.listed.get(self.grid.selected) {
                let description = self.previews.description_of(card);
                ui.add(Label::new(format!("{}: {description}", card.title)).wrap());
            }
            ui.label(note(
                "The arrow keys choose, and Enter opens. In the world, Page Down opens the next.",
            ));
        });
    }
}
