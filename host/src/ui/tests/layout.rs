//! What is in view, what stays in its place, and what the window remembers.

use super::*;
use crate::catalog::Theme;

impl Window {
    fn place_of(&mut self, label: &str) -> egui::Rect {
        self.shows(label);
        self.harness.get_all_by_label(label).next().unwrap().rect()
    }

    fn focused_place(&mut self) -> egui::Rect {
        let context = &self.harness.ctx;
        context.read_response(context.memory(|memory| memory.focused()).unwrap()).unwrap().rect
    }
}

#[test]
fn a_small_laptop_shows_all_that_a_beginner_needs_beside_a_wide_world() {
    let mut window = Window::new("rps");
    // The desktop's bars take some of its 768 rows.
    window.resize(1366.0, 700.0);
    assert!(window.camera().screen.width() > 0.6 * 1366.0);
    let labels = "Rock-paper-scissors|Life|Small world|Medium world|Large world|Edit preset|Colors (N)|\
        Threshold (K)|Range|Moore|von Neumann|Random color|Dead cells|Revive|Radius|Run|Step";
    let above_status = window.place_of("Paused").top();
    for label in labels.split('|') {
        assert!(window.place_of(label).bottom() < above_status, "{label}");
    }
    window.mentions("Six colors, updated in random order");

    let before = window.camera().zoom;
    window.resize(2560.0, 1440.0);
    window.click("Small world");
    window.click("Medium world");
    window.has_population(40_000);
    assert!(window.camera().zoom >= 2.0 * before);
}

#[test]
fn no_control_moves_when_the_caption_changes() {
    let mut window = Window::new("life");
    let before = window.place_of("Birth 3");
    for (preset, words) in [("AND gate", "Why Life can compute"), ("Figure eight", "Simon Norton")]
    {
        window.click("All presets");
        window.click(preset);
        window.mentions(words);
        assert_eq!(window.place_of("Birth 3"), before);
    }
}

#[test]
fn tab_goes_through_the_menus_the_panel_and_the_toolbar_as_they_are_read() {
    let mut window = Window::new("rps");
    let last = window.place_of("Present");
    let mut places = Vec::new();
    while places.last() != Some(&last) {
        window.press(Modifiers::NONE, Key::Tab);
        places.push(window.focused_place());
        assert!(places.len() < 60);
    }
    assert_eq!(places[0], window.place_of("File menu"));
    let goes_back = |pair: &&[egui::Rect]| {
        let is_same_row = pair[0].y_range().contains(pair[1].center().y);
        if is_same_row { pair[1].left() < pair[0].left() } else { pair[1].top() < pair[0].top() }
    };
    let returns: Vec<_> = places.windows(2).filter(goes_back).map(|pair| pair[1]).collect();
    assert_eq!(returns, [window.place_of("Run")], "only from the panel's foot to the toolbar");
}

#[test]
fn a_number_is_selected_when_it_is_entered_and_a_wrong_one_stays_for_mending() {
    let mut window = Window::new("rps");
    window.click("World");
    window.harness.get_by_role_and_label(Role::TextInput, "Seed").click();
    window.harness.run_steps(3);
    window.send([Event::Text("12x".into())]);
    window.press(Modifiers::NONE, Key::Enter);
    window.mentions("the seed must be a whole number");
    assert_eq!(window.text_of("Seed"), "12x");
    window.enter(Role::TextInput, "Seed", "12");
    window.until("it restarts", |window| window.experiment().status.world.seed == 12);
    assert!(window.harness.query_by_label_contains("must be a whole number").is_none());
}

#[test]
fn the_theme_the_text_and_the_panels_are_remembered() {
    let mut window = Window::new("life");
    window.menu(&["View", "Light theme"]);
    window.press(Modifiers::COMMAND, Key::Plus);
    window.press(Modifiers::COMMAND, Key::Plus);
    window.press(Modifiers::COMMAND, Key::Minus);
    window.send([Event::Text("op".into())]);
    window.until("it is written", |window| window.folder.path().join("window.toml").exists());

    let mut next = Window::running(
        "life",
        &[("window.toml", window.file("window.toml").as_bytes())],
        WindowOptions::default(),
    );
    next.shows("Plot of measures");
    assert!(!next.has("Edit preset") && next.app().preferences.theme == Theme::Light);
    assert_eq!(
        (next.harness.ctx.theme(), next.harness.ctx.zoom_factor()),
        (egui::Theme::Light, 1.1)
    );
}

#[test]
fn broken_preferences_are_named_and_left_alone() {
    let mut window =
        Window::with_files("life", &[("window.toml", b"theme = 'light'\ngird = true")]);
    window.mentions("window.toml:2: unknown key `gird`; did you mean `grid`?");
    window.menu(&["View", "Light theme"]);
    window.app().save_preferences();
    assert_eq!(window.file("window.toml"), "theme = 'light'\ngird = true");
}

#[test]
fn the_glider_is_no_speck_after_a_large_pattern() {
    let mut window = Window::with_files("life", &[("wide.rle", b"2o3000b2o$2o3000b2o!")]);
    let path = window.folder.path().join("wide.rle");
    window.app().open_path(path);
    window.has_population(8);
    window.click("Glider");
    window.has_population(5);
    assert_eq!(window.camera().zoom, 16.0);
    assert!(window.camera().visible().contains(window.experiment().occupied()));
}

#[test]
fn the_offer_to_restore_leaves_the_world_uncovered() {
    let world = b"rule = 'life'\ntitle = 'Mine'\nstart.cells = '3o!'";
    let mut window =
        Window::with_files("rps", &[("autosave/old/lock", b""), ("autosave/old/life.toml", world)]);
    assert!(window.place_of("No, thanks").bottom() < window.camera().screen.top());
    window.click("Restore Mine, just now");
    window.shows("Population 3");
    assert!(!window.has("No, thanks"));
}

#[test]
fn the_list_of_keys_has_room_for_its_words() {
    let mut window = Window::new("rps");
    window.press(Modifiers::NONE, Key::F1);
    window.harness.run_steps(5);
    let help = window.harness.get_by_label("Paint with the brush").rect();
    assert!(help.height() < 25.0, "{help}");
}
