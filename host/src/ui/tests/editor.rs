//! The editor beside the world.

use super::*;

const COPY: &str = "rules/my-life.ca";

impl Window {
    /// On a copy of Life, whose formula is in the editor.
    fn editing() -> Self {
        let mut window = Self::new("life");
        window.click("Glider");
        window.menu(&["Rule", "Change this rule"]);
        window.shows("my-life.ca");
        window.until("the copy runs", |window| window.experiment().rule.id() == "my-life");
        window
    }

    fn replace_text(&mut self, text: &str) {
        self.harness.get_by_role(Role::MultilineTextInput).focus();
        self.harness.run_steps(2);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.run_steps(2);
        self.send([Event::Paste(text.into())]);
    }

    fn text(&mut self) -> String {
        self.harness.step();
        self.harness.get_by_role(Role::MultilineTextInput).value().unwrap()
    }
}

#[test]
fn an_error_is_shown_at_its_line_and_a_good_save_acts_on_the_same_cells() {
    let mut window = Window::editing();
    let original = window.text();
    window.replace_text("\n1 -> 0 if cuont(1) == 1");
    window.press(Modifiers::COMMAND, Key::S);
    window.shows("⚠ Line 2: unknown function `cuont`; did you mean `count`?");
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.text(), original);

    window.replace_text("1 -> 0 if count(1) == 1\n1 -> 1 if count(1) == 1");
    window.press(Modifiers::COMMAND, Key::S);
    window.mentions("Line 2: this transition never applies");
    window.shows("Population 5");
    window.click("Step");
    window.shows("Population 3");
}

#[test]
fn changes_on_both_sides_get_a_question() {
    let mut window = Window::editing();
    support::write(&window.folder.path().join(COPY), "1 -> 0");
    window.until("it follows the file", |window| window.text() == "1 -> 0");
    window.replace_text("1 -> 1");
    support::write(&window.folder.path().join(COPY), "1 -> 0 # theirs");
    window.press(Modifiers::COMMAND, Key::S);
    window.shows("Load the file");
    assert_eq!((window.text(), window.file(COPY)), ("1 -> 1".into(), "1 -> 0 # theirs".into()));
    window.click("Save mine over it");
    assert_eq!(window.file(COPY), "1 -> 1");
}

#[test]
fn unsaved_text_is_asked_about_before_closing_or_quitting() {
    let mut window = Window::editing();
    window.replace_text("1 -> 1");
    window.click("Close");
    window.click("Keep editing");
    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Save and quit");
    window.until("it may quit", |window| window.harness.state().dialogs.quit == Quit::Saved);
    assert_eq!(window.file(COPY), "1 -> 1");
}

#[test]
fn text_that_a_signal_left_unsaved_is_offered_again() {
    let mut window = Window::editing();
    window.replace_text("1 -> 1");
    let app = window.harness.state_mut();
    assert_eq!(app.editor.leave_drafts().len(), 1);
    app.editor = Default::default();
    window.menu(&["Rule", "Edit the source"]);
    window.click("Bring them back");
    assert_eq!(window.text(), "1 -> 1");
}

#[test]
fn a_built_in_file_is_written_only_when_it_is_applied() {
    let mut window = Window::new("life");
    window.menu(&["Rule", "Edit controls"]);
    assert!(
        window.text().starts_with("title = \"Life\"")
            && !window.folder.path().join("presets").exists()
    );
    window.replace_text("[[brush]]\nlabel = 'Pencil'");
    window.click("Apply");
    window.shows("Pencil");
}

#[test]
fn a_new_rule_is_a_formula_that_runs_at_once() {
    let mut window = Window::new("life");
    window.menu(&["Rule", "New rule…"]);
    window.enter(Role::TextInput, "Id", "waves");
    window.shows("waves.ca");
    window.shows("Recovery");
    window.click("Reference");
    window.mentions("NEIGHBORS");
    assert_eq!(window.harness.state().session.state().problems, []);
}

#[test]
fn a_new_rule_gets_a_free_id_or_one_like_the_typed_name() {
    let mut window = Window::new("life");
    for (typed, id) in [("", "my-rule"), ("", "my-rule-2"), (" My  Spirals", "my-spirals")] {
        window.menu(&["Rule", "New rule…"]);
        window.enter(Role::TextInput, "Id", typed);
        window.shows(&format!("{id}.ca"));
        window.until("it runs", |window| {
            window.app().session.experiment().is_some_and(|shown| shown.rule.id() == id)
        });
    }
}

#[test]
fn redo_outlasts_a_move_of_the_cursor() {
    let mut window = Window::editing();
    let original = window.text();
    window.replace_text("1 -> 0");
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.text(), original);
    window.press(Modifiers::COMMAND, Key::End);
    window.press(Modifiers::NONE, Key::ArrowUp);
    window.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(window.text(), "1 -> 0");
}
