//! Lessons, presenting, the kiosk, and the tools for showing things.

use std::time::Duration;

use super::*;
use crate::ui::Presentation;
use crate::world::Color;

const LESSON: &str = "From still lifes to spirals";

impl Window {
    fn kiosk(rule: &str, idle_seconds: u64) -> Self {
        let presentation = Some(Presentation::locked(Duration::from_secs(idle_seconds)));
        Self::running(rule, &[], WindowOptions { presentation, lesson: None })
    }

    fn preset_name(&mut self) -> String {
        self.experiment().preset().unwrap().file.stem().into()
    }

    fn pass_seconds(&mut self, seconds: f64) {
        let now = self.harness.ctx.input(|input| input.time);
        self.harness.input_mut().time = Some(now + seconds);
        self.harness.run_steps(2);
    }

    fn color_at(&mut self, x: i64, y: i64) -> Color {
        let scene = self.app().scene.as_ref().unwrap();
        let mut frame = (*scene.frame).clone();
        scene.colors[usize::from(*frame.sample(x, y))]
    }
}

#[test]
fn the_lesson_walks_from_still_lifes_to_spirals_and_back() {
    let mut window = Window::new("rps");
    window.menu(&["Help", LESSON]);
    window.shows("Shapes that stay");
    window.mentions("Each cell counts its eight neighbors");
    let mut seen = vec![window.preset_name()];
    for page in 2..=10 {
        window.click("Next");
        window.shows(&format!("{page} of 10"));
        seen.push(window.preset_name());
        assert_eq!(window.experiment().is_running, page != 2 && page != 5);
    }
    assert_eq!(
        seen.join(" "),
        "still-lifes figure-eight glider glider-on-a-torus glider-at-a-wall gosper-glider-gun boom crash coexist medium-world"
    );
    assert!(window.harness.get_by_label("Next").accesskit_node().is_disabled());

    // Nobody waits between presses.
    for _ in 0..8 {
        window.harness.key_press(Key::PageUp);
    }
    window.shows("A shape that comes back");
    window.shows("Population 18");
    assert_eq!(window.app().session.state().notices, []);
    window.click("End lesson");
    window.mentions("Simon Norton");
}

#[test]
fn a_lesson_opens_from_a_file_and_follows_its_changes_from_page_to_page() {
    let text = "[[page]]\nfile = 'row.rle'\ntext = 'Three.'\n[[page]]\npreset = 'life/glider'\n";
    let mut window =
        Window::with_files("rps", &[("far/a.toml", text.as_bytes()), ("far/row.rle", b"3o!")]);
    let path = window.folder.path().join("far/a.toml");
    window.app().open_path(path.clone());
    window.shows("Three.");
    window.shows("Population 3");
    support::write(&path, format!("{text}text = 'Five.'"));
    window.click("Next");
    window.shows("Five.");
    support::write(&path, text.replace("glider", "glidr"));
    window.click("Previous");
    window.mentions("far/a.toml:5: there is no preset `life/glidr`");
    window.shows("Three.");
}

#[test]
fn presenting_enlarges_the_essentials_and_escape_brings_the_rest_back() {
    let mut window = Window::new("rps");
    window.press(Modifiers::NONE, Key::F5);
    for label in ["Large world", "Threshold (K)", "Dead cells", "Radius", "Run", "Leave"] {
        window.shows(label);
    }
    window.mentions("Six colors");
    assert!(!window.has("File menu") && !window.has("Edit preset"));
    assert!(window.app().is_full_screen() && window.harness.ctx.zoom_factor() > 1.2);
    window.press(Modifiers::NONE, Key::Escape);
    window.shows("File menu");
    assert!(!window.app().is_full_screen() && window.harness.ctx.zoom_factor() == 1.0);
}

#[test]
fn no_key_click_or_drop_gets_a_visitor_out_of_a_kiosk_or_to_a_file() {
    let mut window = Window::kiosk("table", 3600);
    let outside = tempfile::tempdir().unwrap();
    support::write(&outside.path().join("row.rle"), "3o!");
    for &key in Key::ALL {
        for modifiers in [Modifiers::NONE, Modifiers::COMMAND, Modifiers::SHIFT, Modifiers::ALT] {
            // Tab would let Enter and Space press buttons, as the monkey does.
            if key != Key::Tab {
                window.harness.key_press_modifiers(modifiers, key);
            }
        }
    }
    window.send([Event::Text((' '..='~').collect()), Event::Paste("3o!".into()), Event::Copy]);
    window.app().open_path(outside.path().join("row.rle"));
    window.app().open_path(outside.path().into());
    window.app().current().unwrap().1.wants_menu = true;
    assert_eq!(window.experiment().rule.id(), "table");
    assert!(window.harness.query_all_by_role(Role::TextInput).next().is_none());
    for label in
        ["File menu", "Leave", "Cancel", "Close", "Search", "Select all", "Edit preset", "Plots"]
    {
        assert!(!window.has(label), "{label}");
    }
    assert!(window.app().is_locked() && window.app().dialogs.quit == Quit::NotAsked);

    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Q);
    window.until("it may quit", |window| window.app().dialogs.quit == Quit::Saved);
    window.app().save_preferences();
    assert_eq!(std::fs::read_dir(window.folder.path()).unwrap().count(), 0, "nothing is written");
}

#[test]
fn a_kiosk_returns_to_its_start_once_its_visitor_has_left() {
    let mut window = Window::kiosk("rps", 60);
    window.click("Large world");
    window.click("Pause");
    window.click("Dead cells");
    window.experiment();
    window.harness.get_by_role_and_label(Role::SpinButton, "Colors (N)").focus();
    window.harness.run_steps(2);
    window.send([Event::Text("20".into())]);
    window.pass_seconds(50.0);
    window.send([Event::PointerMoved(pos2(600.0, 400.0))]);
    window.pass_seconds(50.0);
    assert_eq!(window.preset_name(), "large-world");
    window.pass_seconds(11.0);
    assert_eq!(window.preset_name(), "medium-world");
    let state = window.app().session.state();
    assert!(window.experiment().is_running && !state.can_undo);
    assert_eq!(window.app().current().unwrap().1.brush_index, 0);
    assert_eq!(window.param("colors"), Value::Integer(6), "what was half typed is forgotten");

    let seed = window.experiment().config().start.seed;
    window.pass_seconds(1000.0);
    assert_eq!(window.experiment().config().start.seed, seed, "untouched, it runs on");
}

#[test]
fn a_click_on_a_live_cell_erases_it_and_a_stamp_is_one_object() {
    let mut window = Window::new("life");
    window.click("Glider");
    window.has_population(5);
    let [live, dead, far] = [(1, 0), (0, 0), (-9, -9)].map(|(x, y)| window.middle_of(x, y));
    for (cell, population) in [(live, 4), (live, 5), (dead, 6)] {
        window.drag(cell, cell);
        window.has_population(population);
    }
    let (from, to) = (window.middle_of(0, 2), window.middle_of(6, 2));
    window.drag(from, to);
    window.has_population(3);
    window.click("Tools");
    window.click("Stamp Beehive");
    window.drag(far, far);
    window.has_population(9);
}

#[test]
fn the_density_deals_a_random_world_again_and_spares_a_pattern() {
    let mut window = Window::new("life");
    window.click("World");
    let cells = window.experiment().settings.size.cells() as f64;
    let has_share = |window: &mut Window, share: f64| {
        window.until("it has that share", |window| {
            (window.experiment().status.world.population as f64 / cells - share).abs() < 0.02
        });
    };
    window.enter(Role::SpinButton, "Density", "90");
    has_share(&mut window, 0.9);
    window.click("Randomize");
    has_share(&mut window, 0.9);
    window.click("Glider");
    window.has_population(5);
    window.enter(Role::SpinButton, "Density", "10");
    assert_eq!(window.experiment().density(), Some(0.1));
    window.has_population(5);
}

#[test]
fn a_picked_color_is_shown_and_can_be_reset() {
    let mut window = Window::new("life");
    window.click("Colors");
    let before = window.experiment().colors();
    window.click("Color of alive (1)");
    let red = window.harness.get_all_by_role(Role::SpinButton).next().unwrap();
    red.focus();
    window.harness.run_steps(2);
    window.send([Event::Text("7".into())]);
    window.until("it is taken", |window| window.experiment().colors()[1].0[0] == 7);
    window.press(Modifiers::NONE, Key::Escape);
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(window.experiment().colors()[0], before[0]);
    window.click("Reset the colors");
    assert_eq!(window.experiment().colors(), before);
}

#[test]
fn age_tells_a_blinkers_middle_from_its_ends_and_a_trail_marks_where_they_were() {
    let preset = b"world.size = [9, 9]\nstart.cells = \"#CXRLE Pos=-1,0\\n3o!\"";
    let mut window = Window::with_files("life", &[("presets/life/soup.toml", preset)]);
    window.click("Colors");
    window.click("Age");
    window.click("Restart");
    window.shows("Generation 0");
    for generation in 1..=3 {
        window.click("Step");
        window.shows(&format!("Generation {generation}"));
    }
    let colors_at =
        |window: &mut Window| [(0, 0), (0, 1), (1, 0), (3, 3)].map(|(x, y)| window.color_at(x, y));
    let [middle, end, just_died, ground] = colors_at(&mut window);
    assert!(middle != end && just_died == ground);
    window.click("Trail");
    let [middle, end, just_died, ground] = colors_at(&mut window);
    assert!(middle == end && just_died != ground && just_died != end);
}

#[test]
fn a_world_of_ones_own_choice_ends_a_lesson() {
    let mut window = Window::new("rps");
    window.menu(&["Help", LESSON]);
    window.shows("1 of 10");
    window.menu(&["Rule", "Switch to", "Rock-paper-scissors"]);
    window.shows("Large world");
    assert!(!window.has("Next"));
}

#[test]
fn an_editor_that_is_hidden_takes_no_save_and_comes_back_for_the_question_at_quitting() {
    let mut window = Window::new("rps");
    window.click("Edit preset");
    window.harness.get_by_role(Role::MultilineTextInput).focus();
    window.harness.run_steps(2);
    window.send([Event::Text("#".into())]);
    window.press(Modifiers::NONE, Key::F5);
    window.press(Modifiers::COMMAND, Key::S);
    window.click("Cancel");
    assert!(!window.folder.path().join("presets").exists());
    window.press(Modifiers::COMMAND, Key::Q);
    window.shows("Save and quit");
    assert!(window.app().shows_editor());
}
