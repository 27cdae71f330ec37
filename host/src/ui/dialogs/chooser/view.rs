//! The file dialog's widgets and keys.

use std::path::Path;

use egui::{
    Align, Button, ComboBox, Frame, Id, Key, Label, Layout, Modal, Modifiers, Popup, Rect,
    Response, RichText, ScrollArea, Sense, TextEdit, Ui, vec2,
};

use super::browser::{Browser, Purpose, Question};
use super::listing::Contents;
use crate::format::Output;
use crate::ui::theme;
use crate::ui::widgets::{
    Answer, Buttons, button_row, emphasized, focus_and_select, list_item, named, note, skip_to_end,
    warning,
};

const WIDTH: f32 = 780.0;
const PLACES_WIDTH: f32 = 140.0;
const LIST_HEIGHT: f32 = 400.0;
/// The height of everything above and below the list, with a margin around the dialog.
const HEIGHT_AROUND_LIST: f32 = 240.0;
const ROW_HEIGHT: f32 = 25.0;
const ROWS_IN_A_PAGE: isize = 15;

pub struct View {
    pub browser: Browser,
    pub is_canceled: bool,
    /// The key that has opened the dialog is still in this frame's input, and must not answer it.
    is_first_frame: bool,
    /// The row to bring into view when the list is next drawn.
    scroll_to: Option<usize>,
}

impl View {
    pub fn new(browser: Browser) -> Self {
        Self { browser, is_canceled: false, is_first_frame: true, scroll_to: None }
    }

    pub fn show(&mut self, context: &egui::Context) {
        if self.browser.update_rows() {
            self.scroll_to = Some(0);
        }
        // While a menu is open, Escape closes only that.
        let escaped = !Popup::is_any_open(context)
            && context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        let screen = context.content_rect().size();
        let frame = Frame::window(&context.global_style());
        Modal::new(Id::unique("file dialog")).frame(frame).show(context, |ui| {
            ui.set_width(WIDTH.min(screen.x - 50.0).max(2.0 * PLACES_WIDTH));
            ui.heading(self.browser.purpose.title());
            self.folder_bar(ui);
            let height = (screen.y - HEIGHT_AROUND_LIST).clamp(2.0 * ROW_HEIGHT, LIST_HEIGHT);
            ui.horizontal_top(|ui| {
                let layout = Layout::top_down_justified(Align::Min);
                ui.allocate_ui_with_layout(vec2(PLACES_WIDTH, height), layout, |ui| {
                    self.places(ui)
                });
                ui.allocate_ui_with_layout(vec2(ui.available_width(), height), layout, |ui| {
                    Frame::new().fill(ui.visuals().extreme_bg_color).show(ui, |ui| {
                        ui.set_min_size(ui.available_size());
                        self.list(ui);
                    });
                });
            });
            match &self.browser.question {
                Question::FileName => self.ask_for_file(ui),
                Question::FolderName(_) => self.ask_for_folder(ui),
                Question::WhetherToReplace(path) => self.ask_to_replace(ui, &path.clone()),
            }
            if let Some(refusal) = &self.browser.refusal {
                warning(ui, refusal);
            }
        });
        if escaped {
            match self.browser.question {
                Question::FileName => self.is_canceled = true,
                _ => self.browser.ask(Question::FileName),
            }
        }
        self.is_first_frame = false;
    }

    fn folder_bar(&mut self, ui: &mut Ui) {
        let folder = self.browser.listing.folder.clone();
        ui.horizontal(|ui| {
            let up = ui.add_enabled(folder.parent().is_some(), Button::new("Up"));
            if up.on_hover_text("Go to the folder that holds this one (Alt+Up)").clicked() {
                self.browser.go_up();
            }
            if ui.button("New folder").clicked() {
                // The keyboard goes to the new field only if no other widget has it.
                ui.memory_mut(|memory| memory.stop_text_input());
                self.browser.ask(Question::FolderName(String::new()));
            }
            ui.separator();
            ScrollArea::horizontal().id_salt(&folder).stick_to_right(true).show(ui, |ui| {
                let ancestors: Vec<&Path> = folder.ancestors().collect();
                for ancestor in ancestors.into_iter().rev() {
                    let name = ancestor.file_name().unwrap_or(ancestor.as_os_str());
                    let button = Button::new(name.to_string_lossy()).selected(ancestor == folder);
                    if ui.add(button).clicked() {
                        self.browser.go_to(ancestor.into());
                    }
                }
            });
        });
    }

    fn places(&mut self, ui: &mut Ui) {
        let mut clicked = None;
        ScrollArea::vertical().id_salt("places").auto_shrink(false).show(ui, |ui| {
            for place in &self.browser.places {
                let is_here = place.folder == self.browser.listing.folder;
                if ui.add(Button::selectable(is_here, &place.name).truncate()).clicked() {
                    clicked = Some(place.folder.clone());
                }
            }
        });
        if let Some(folder) = clicked {
            self.browser.go_to(folder);
        }
    }

    fn list(&mut self, ui: &mut Ui) {
        let listing = &self.browser.listing;
        let message = match &listing.contents {
            Contents::Reading(_) => {
                ui.ctx().request_repaint();
                note("Reading the folder…")
            }
            Contents::Unreadable(error) => {
                RichText::new(format!("⚠ Cannot read {}: {error}", listing.folder.display()))
                    .color(theme::colors(ui).warning)
            }
            Contents::Read(entries) if entries.is_empty() => note("This folder is empty."),
            Contents::Read(_) if listing.row_count() == 0 => {
                note("Nothing in this folder matches.")
            }
            Contents::Read(_) => return self.rows(ui),
        };
        Frame::new().inner_margin(10).show(ui, |ui| ui.label(message));
    }

    /// Lays out only the rows that are in view, so that a huge folder costs no more than a small one.
    fn rows(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt("rows").auto_shrink(false).animated(false);
        area.show_rows(ui, ROW_HEIGHT, self.browser.listing.row_count(), |ui, visible| {
            if let Some(row) = self.scroll_to.take() {
                let offset = (row as f32 - visible.start as f32) * ROW_HEIGHT;
                let corner = ui.max_rect().min + vec2(0.0, offset);
                ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, ROW_HEIGHT)), None);
            }
            for row in visible {
                let Some(entry) = self.browser.listing.row(row) else { break };
                let is_highlighted = self.browser.highlighted == Some(row);
                let icon = if entry.is_folder { "🗀" } else { "🗋" };
                // The arrow keys go through the rows, so Tab need not stop at each of them.
                let button = Button::selectable(is_highlighted, format!("{icon}  {}", entry.name))
                    .truncate()
                    .sense(Sense::CLICK);
                let response = named(ui.add(button), &entry.name);
                if response.double_clicked() && is_highlighted {
                    self.browser.accept();
                } else if response.clicked() {
                    self.browser.highlight(row);
                }
            }
        });
    }

    fn ask_for_file(&mut self, ui: &mut Ui) {
        let id = Id::unique("file dialog's name");
        if self.is_first_frame {
            focus_and_select(ui, id, &self.browser.name);
        }
        focus_by_default(ui, id);
        // The field would take these keys to move its cursor, so they are taken before it shows.
        let mut commands = Vec::new();
        if ui.memory(|memory| memory.has_focus(id)) && !self.is_first_frame {
            commands = take_list_commands(ui);
        }
        let hint = match self.browser.purpose {
            Purpose::Open | Purpose::Folder => "Part of a name, or a path",
            Purpose::Save(_) => "A name or a path",
        };
        if text_field(ui, id, "Name", hint, &mut self.browser.name).changed() {
            self.browser.name_edited();
            self.browser.update_rows();
            self.scroll_to = Some(0);
        }
        let typed = self.browser.name.clone();
        for command in commands {
            match command {
                ListCommand::GoUp => self.browser.go_up(),
                ListCommand::Accept => self.browser.accept(),
                ListCommand::Move(rows) => {
                    self.browser.move_highlight(rows);
                    self.scroll_to = self.browser.highlighted;
                }
            }
        }
        if self.browser.name != typed {
            focus_and_select(ui, id, &self.browser.name);
        }
        ui.horizontal(|ui| self.foot(ui));
    }

    fn foot(&mut self, ui: &mut Ui) {
        let purpose = self.browser.purpose;
        if purpose != Purpose::Folder {
            self.kind_menu(ui);
        }
        ui.checkbox(&mut self.browser.filter.hidden_files, "Hidden files");
        let has_target = self.browser.highlighted.is_some() || !self.browser.name.is_empty();
        let buttons = match purpose {
            Purpose::Open => Buttons { can_confirm: has_target, ..Buttons::new("Open") },
            Purpose::Save(_) => Buttons { can_confirm: has_target, ..Buttons::new("Save") },
            Purpose::Folder => Buttons::new("Add this folder"),
        };
        match button_row(ui, &buttons) {
            Some(Answer::Confirm) if purpose == Purpose::Folder => self.browser.choose_folder(),
            Some(Answer::Confirm) => self.browser.accept(),
            Some(_) => self.is_canceled = true,
            None => {}
        }
    }

    /// Chooses which files are listed when opening, and the format when saving.
    fn kind_menu(&mut self, ui: &mut Ui) {
        let menu = ComboBox::from_id_salt("kind").width(230.0);
        let label = ui.label("Kind");
        let shown = if let Purpose::Save(current) = self.browser.purpose {
            let formats = Output::ALL
                .map(|(format, extension, name)| (format, format!("{name} (.{extension})")));
            let selected = formats.iter().find(|(format, _)| *format == current);
            menu.selected_text(selected.map_or("", |(_, text)| text)).show_ui(ui, |ui| {
                for (format, text) in &formats {
                    if list_item(ui, *format == current, text).clicked() {
                        self.browser.set_format(*format);
                    }
                }
            })
        } else {
            let text =
                |all_files| if all_files { "All files" } else { "Patterns, presets and rules" };
            let all_files = &mut self.browser.filter.all_files;
            menu.selected_text(text(*all_files)).show_ui(ui, |ui| {
                for option in [false, true] {
                    if list_item(ui, *all_files == option, text(option)).clicked() {
                        *all_files = option;
                    }
                }
            })
        };
        shown.response.labelled_by(label.id);
    }

    fn ask_for_folder(&mut self, ui: &mut Ui) {
        let Question::FolderName(name) = &mut self.browser.question else { return };
        let id = Id::unique("file dialog's new folder");
        let entered = ui.memory(|memory| memory.has_focus(id))
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        focus_by_default(ui, id);
        text_field(ui, id, "Name of the new folder", "", name);
        let name = name.trim().to_owned();
        let buttons = Buttons { can_confirm: !name.is_empty(), ..Buttons::new("Create") };
        let answer = ui.horizontal(|ui| button_row(ui, &buttons)).inner;
        if answer == Some(Answer::Confirm) || (entered && buttons.can_confirm) {
            self.browser.create_folder(&name);
        } else if answer.is_some() {
            self.browser.ask(Question::FileName);
        }
    }

    fn ask_to_replace(&mut self, ui: &mut Ui, path: &Path) {
        let name = path.file_name().unwrap_or_default().display();
        let question =
            RichText::new(format!("{name} exists. Replace it?")).color(theme::colors(ui).warning);
        ui.horizontal(|ui| ui.add(Label::new(question).truncate()));
        ui.horizontal(|ui| {
            skip_to_end(ui, &["Cancel", "Replace"]);
            let keep = ui.button("Cancel");
            // An Enter that is held a little too long must not destroy a file.
            focus_by_default(ui, keep.id);
            if keep.clicked() {
                self.browser.ask(Question::FileName);
            }
            if ui.add(emphasized("Replace")).clicked() {
                self.browser.chosen = Some(path.into());
            }
        });
    }
}

enum ListCommand {
    GoUp,
    Move(isize),
    Accept,
}

fn take_list_commands(ui: &Ui) -> Vec<ListCommand> {
    let mut commands = Vec::new();
    ui.input_mut(|input| {
        input.events.retain(|event| {
            let egui::Event::Key { key, pressed: true, modifiers, .. } = event else { return true };
            commands.push(match key {
                Key::ArrowUp if modifiers.alt => ListCommand::GoUp,
                Key::ArrowUp => ListCommand::Move(-1),
                Key::ArrowDown => ListCommand::Move(1),
                Key::PageUp => ListCommand::Move(-ROWS_IN_A_PAGE),
                Key::PageDown => ListCommand::Move(ROWS_IN_A_PAGE),
                Key::Enter => ListCommand::Accept,
                _ => return true,
            });
            false
        });
    });
    commands
}

/// Gives the keyboard to this widget, unless another has it.
fn focus_by_default(ui: &Ui, id: Id) {
    if ui.memory(|memory| memory.focused().is_none()) && !Popup::is_any_open(ui.ctx()) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
}

fn text_field(ui: &mut Ui, id: Id, label: &str, hint: &'static str, text: &mut String) -> Response {
    ui.horizontal(|ui| {
        let label = ui.label(label);
        let field = TextEdit::singleline(text).id(id).hint_text(hint).margin(vec2(6.0, 4.0));
        ui.add(field.desired_width(f32::INFINITY)).labelled_by(label.id)
    })
    .inner
}
