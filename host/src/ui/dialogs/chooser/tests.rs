//! The file dialog alone, with widgets found by their labels.

use std::path::PathBuf;

use egui::{Event, Key, Modifiers, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::{Chooser, Chosen};
use crate::format::Output;
use crate::support::{self, wait_until};

struct Dialog {
    harness: Harness<'static, (Chooser, Option<Chosen>)>,
    folder: tempfile::TempDir,
}

impl Dialog {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a-glider.rle", "glider.rle", "Gun.RLE", "notes.pdf", ".old.rle", "more/x.mc"]
        {
            support::write(&folder.path().join(name), "");
        }
        let chooser = Chooser { last_folder: Some(folder.path().into()), ..Chooser::default() };
        let show = |ui: &mut egui::Ui, (chooser, chosen): &mut (Chooser, Option<Chosen>)| {
            crate::ui::theme::install(ui.ctx());
            if let Some(choice) = chooser.show(ui.ctx()) {
                *chosen = Some(choice);
            }
        };
        let builder = Harness::builder().with_size([1366.0, 768.0]).with_step_dt(0.01);
        Self { harness: builder.build_ui_state(show, (chooser, None)), folder }
    }

    fn open(&mut self) {
        self.harness.state_mut().0.ask_to_open();
        self.settle();
    }

    fn save(&mut self) {
        self.harness.state_mut().0.ask_to_save(Output::World);
        self.settle();
    }

    fn settle(&mut self) {
        wait_until("the folder is read", || {
            self.harness.run_steps(3);
            !self.shows("Reading the folder…")
        });
        self.harness.run_steps(2);
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn shows(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    fn mentions(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.settle();
    }

    fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.settle();
    }

    fn write(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.settle();
    }

    fn enter(&mut self, text: &str) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.write(text);
        self.press(Key::Enter);
    }

    fn choose_kind(&mut self, kind: &str) {
        self.harness.get_by_role(Role::ComboBox).click();
        self.settle();
        self.click(kind);
    }

    fn chosen(&mut self) -> Option<Chosen> {
        self.harness.state_mut().1.take()
    }
}

#[test]
fn other_kinds_and_hidden_files_show_on_request() {
    let mut dialog = Dialog::new();
    dialog.open();
    assert!(dialog.shows("Gun.RLE") && dialog.shows("more"));
    assert!(!dialog.shows("notes.pdf") && !dialog.shows(".old.rle"));
    dialog.choose_kind("All files");
    assert!(dialog.shows("notes.pdf") && !dialog.shows(".old.rle"));
    dialog.click("Hidden files");
    assert!(dialog.shows(".old.rle"));
    dialog.click("Cancel");
    assert!(!dialog.harness.state().0.is_open() && dialog.chosen().is_none());
}

#[test]
fn enter_opens_the_exact_name_or_else_the_first_match() {
    let mut dialog = Dialog::new();
    dialog.open();
    dialog.write("gUn");
    assert!(dialog.shows("Gun.RLE") && !dialog.shows("glider.rle"));
    dialog.press(Key::Enter);
    assert_eq!(dialog.chosen(), Some(Chosen::Open(dialog.path("Gun.RLE"))));
    dialog.open();
    dialog.enter("glider.rle");
    assert_eq!(dialog.chosen(), Some(Chosen::Open(dialog.path("glider.rle"))));
}

#[test]
fn a_path_opens_and_its_folder_is_remembered() {
    let mut dialog = Dialog::new();
    dialog.open();
    dialog.enter("more/missing.mc");
    assert!(dialog.mentions("Cannot open") && dialog.chosen().is_none());
    let path = dialog.path("more/x.mc");
    dialog.enter(path.to_str().unwrap());
    assert_eq!(dialog.chosen(), Some(Chosen::Open(path)));
    dialog.open();
    assert!(dialog.shows("x.mc"));
    dialog.enter("..");
    assert!(dialog.shows("glider.rle"));
}

#[test]
fn keys_and_double_clicks_go_through_folders() {
    let mut dialog = Dialog::new();
    dialog.open();
    dialog.press(Key::ArrowDown);
    dialog.press(Key::Enter);
    assert!(dialog.shows("x.mc"));
    dialog.harness.key_press_modifiers(Modifiers::ALT, Key::ArrowUp);
    dialog.settle();
    dialog.harness.get_by_label("glider.rle").click();
    dialog.click("glider.rle");
    assert_eq!(dialog.chosen(), Some(Chosen::Open(dialog.path("glider.rle"))));
}

#[test]
fn a_folder_that_cannot_be_read_says_so_and_can_be_left() {
    let mut dialog = Dialog::new();
    dialog.open();
    std::fs::remove_dir_all(dialog.path("more")).unwrap();
    dialog.click("more");
    dialog.click("Open");
    assert!(dialog.mentions(&format!("Cannot read {}", dialog.path("more").display())));
    dialog.click("Up");
    assert!(dialog.shows("glider.rle"));
}

#[test]
fn a_file_is_saved_in_a_new_folder_in_the_chosen_format() {
    let mut dialog = Dialog::new();
    dialog.save();
    dialog.click("New folder");
    dialog.enter("more");
    assert!(dialog.mentions("Cannot create"));
    dialog.enter("runs");
    dialog.choose_kind("Picture (.png)");
    dialog.click("Save");
    assert_eq!(dialog.chosen(), Some(Chosen::Save(dialog.path("runs/world.png"))));

    dialog.save();
    dialog.enter("a.jpg");
    assert!(dialog.mentions("must end in"));
    dialog.enter("missing/a.rle");
    assert!(dialog.mentions("There is no folder") && dialog.chosen().is_none());
}

#[test]
fn nothing_is_replaced_unasked() {
    let mut dialog = Dialog::new();
    support::write(&dialog.path("mine.toml"), "");
    dialog.save();
    // This replaces the proposed name, and gets its extension.
    dialog.write("mine");
    for refusal in [Key::Enter, Key::Escape] {
        dialog.press(Key::Enter);
        assert!(dialog.shows("mine.toml exists. Replace it?"));
        dialog.press(refusal);
        assert!(dialog.shows("Save") && dialog.chosen().is_none());
    }
    dialog.press(Key::Enter);
    dialog.press(Key::ArrowRight);
    dialog.press(Key::Enter);
    assert_eq!(dialog.chosen(), Some(Chosen::Save(dialog.path("mine.toml"))));
}

#[test]
fn a_long_list_lays_out_only_the_rows_in_view() {
    let mut dialog = Dialog::new();
    for number in 0..2000 {
        std::fs::File::create(dialog.path(&format!("soup-{number:04}.rle"))).unwrap();
    }
    dialog.open();
    assert!(dialog.harness.query_all_by_label_contains("soup-").count() < 30);
    dialog.press(Key::ArrowUp);
    assert!(dialog.shows("soup-1999.rle"));
    dialog.write("soup-0");
    assert!(dialog.shows("soup-0000.rle"));
}
