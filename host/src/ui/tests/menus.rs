//! The menus, and the dialogs that they lead to.

use super::*;
use crate::support::{assert_says, gif_frames};

impl Window {
    fn right_click(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Secondary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        for event in [
            Event::PointerMoved(from),
            button(from, true),
            Event::PointerMoved(to),
            button(to, false),
        ] {
            self.send([event]);
        }
    }

    /// Answers the file dialog with a path in the workbench.
    fn choose_file(&mut self, name: &str) {
        self.shows("Name");
        self.harness.run_steps(3);
        let path = self.folder.path().join(name);
        self.enter(Role::TextInput, "Name", path.to_str().unwrap());
    }
}

#[test]
fn an_opened_file_is_in_the_title_and_among_the_recent_ones() {
    let mut window = Window::with_files("rps", &[("far/row.rle", b"3o!")]);
    assert_eq!(window.app().title(), "medium-world.toml – Rock-paper-scissors – rulelab");
    window.menu(&["File", "Open…"]);
    window.choose_file("far/row.rle");
    window.shows("Population 3");
    assert_eq!(window.app().title(), "row.rle – Life – rulelab");
    window.click("Glider");
    window.shows("Population 5");
    assert_eq!(window.app().title(), "glider.toml – Life – rulelab");
    window.menu(&["File", "Open recent", "row.rle"]);
    window.shows("Population 3");
}

#[test]
fn the_edit_menu_follows_the_selection_and_the_status_bar_counts_it() {
    let mut window = Window::new("life");
    window.click("All presets");
    window.click("Still lifes");
    window.has_population(26);
    window.click("Edit menu");
    assert!(window.harness.get_by_label("Cut").accesskit_node().is_disabled());
    window.press(Modifiers::NONE, Key::Escape);
    window.menu(&["Edit", "Select by dragging"]);
    let (from, to) = (window.middle_of(-1, -1), window.middle_of(10, 3));
    window.drag(from, to);
    window.shows("Selected 12 × 5, 10 live cells");
    window.menu(&["Edit", "Delete"]);
    window.shows("Selected 12 × 5, 0 live cells");
    window.menu(&["Edit", "Undo"]);
    window.shows("Population 26");
}

#[test]
fn a_right_click_opens_a_menu_and_a_right_drag_pans() {
    let mut window = Window::new("life");
    window.click("Glider");
    window.has_population(5);
    let (start, center) = (window.middle_of(-5, -5), window.camera().center());
    window.right_click(start, start + egui::vec2(40.0, 0.0));
    assert!(!window.has("Select all") && window.camera().center() != center);
    window.right_click(start, start + egui::vec2(1.0, 0.0));
    window.harness.get_by_label("Select all").click();
    window.shows("Selected 3 × 3, 5 live cells");
    window.right_click(start, start);
    window.harness.get_by_label("Delete").click();
    window.shows("Population 0");
}

#[test]
fn a_preset_gets_its_description_and_its_button_and_enter_replaces_nothing() {
    let mut window = Window::new("rps");
    window.press(Modifiers::COMMAND, Key::D);
    window.click("Pin it as a button");
    window.enter(Role::MultilineTextInput, "Description", "Look at the middle.");
    window.enter(Role::TextInput, "Title", "Ours");
    window.shows("Ours");
    window.shows("Look at the middle.");
    let first = window.file("presets/rps/ours.toml");
    assert_says(&first, "button = 4");

    window.enter(Role::SpinButton, "Colors (N)", "9");
    window.press(Modifiers::COMMAND, Key::D);
    window.shows("Replace");
    window.press(Modifiers::NONE, Key::Enter);
    window.press(Modifiers::NONE, Key::Enter);
    window.experiment();
    assert_eq!(window.file("presets/rps/ours.toml"), first);
    window.click("Replace");
    window.until("it is replaced", |window| {
        window.file("presets/rps/ours.toml").contains("colors = 9")
    });
    for kept in ["button = 4", "about = \"Look at the middle.\""] {
        assert_says(&window.file("presets/rps/ours.toml"), kept);
    }
}

#[test]
fn a_changed_built_in_is_restored_and_the_change_is_kept_aside() {
    let (name, changed) = ("presets/rps/medium-world.toml", "params.colors = 11");
    let mut window = Window::with_files("rps", &[(name, changed.as_bytes())]);
    assert_eq!(window.param("colors"), Value::Integer(11));
    window.menu(&["Rule", "Restore the original", "Restore medium-world.toml…"]);
    window.click("Restore");
    window.until("the built-in is back", |window| window.param("colors") == Value::Integer(6));
    assert_eq!(window.file(&format!("{name}.bak")), changed);
}

#[test]
fn a_gif_of_one_period_has_each_phase_once() {
    let mut window = Window::new("life");
    window.click("All presets");
    window.click("Figure eight");
    window.send([Event::Text("nnnnnnnnn".into())]);
    window.shows("Periodic, period 8");
    window.menu(&["File", "Record a GIF…"]);
    window.choose_file("eight.gif");
    window.shows("8 frames, which loop seamlessly");
    window.press(Modifiers::NONE, Key::Enter);
    window.shows("Saved eight.gif.");
    let frames = gif_frames(&window.folder.path().join("eight.gif"));
    assert_eq!((frames.len(), std::collections::HashSet::<_>::from_iter(&frames).len()), (8, 8));
}

#[test]
fn a_lack_of_memory_names_a_button_and_not_a_flag_and_goes_when_it_is_mended() {
    let mut window = Window::new("life");
    window.menu(&["Run", "Limits…"]);
    window.enter(Role::SpinButton, "Memory", "1");
    window.click("World");
    window.enter(Role::TextInput, "Size", "4000");
    window.mentions("but the limit is 1; raise it in Limits");
    window.click("Limits…");
    window.enter(Role::SpinButton, "Memory", "200");
    window.until("the message goes", |window| !window.has("Dismiss"));
    window.enter(Role::TextInput, "Size", "4000");
    assert_eq!(window.experiment().settings.size.width(), 4000);
}

#[test]
fn each_dialog_can_be_canceled_with_its_button_or_with_escape() {
    let mut window = Window::new("life");
    for path in [
        ["File", "Open…"],
        ["File", "Save as…"],
        ["File", "Save as preset…"],
        ["Rule", "New rule…"],
        ["Run", "Limits…"],
    ] {
        for uses_key in [false, true] {
            window.menu(&path);
            window.shows("Cancel");
            if uses_key {
                window.press(Modifiers::NONE, Key::Escape)
            } else {
                window.click("Cancel")
            }
            assert!(!window.has("Cancel"), "{path:?}");
        }
    }
    assert_eq!(std::fs::read_dir(window.folder.path()).unwrap().count(), 0);
}

#[test]
fn a_form_has_the_keyboard_each_time_that_it_opens() {
    let mut window = Window::new("life");
    for (path, field) in [
        (["Rule", "New rule…"], "Id"),
        (["File", "Save as preset…"], "Title"),
        (["File", "Save as…"], "Name"),
    ] {
        for typed in ["one", "two"] {
            window.menu(&path);
            window.shows("Cancel");
            window.send([Event::Text(typed.into())]);
            let text = window.text_of(field);
            assert!(text.starts_with(typed), "{path:?} has {text:?} after {typed:?}");
            window.press(Modifiers::NONE, Key::Escape);
        }
    }
}
