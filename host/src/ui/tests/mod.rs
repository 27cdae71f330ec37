//! The interface without a display, with widgets found by their labels.

mod editor;
mod fields;
mod gallery;
mod layout;
mod menus;
#[cfg(unix)]
mod monkey;
mod teaching;
mod todays_patterns;

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::app::{App, WindowOptions};
use super::dialogs::Quit;
use crate::session::ExperimentState;
use crate::session::tests::session_with;
use crate::support::{self, wait_until};
use crate::world::{Edges, Update, Value};

/// The harness keeps this many points around the window.
const MARGIN: f32 = 8.0;

fn harness_for(app: App) -> Harness<'static, App> {
    let builder = Harness::builder().with_size([1280.0 + 2.0 * MARGIN, 930.0 + 2.0 * MARGIN]);
    builder.with_step_dt(0.001).build_ui_state(super::layout::show, app)
}

struct Window {
    harness: Harness<'static, App>,
    folder: tempfile::TempDir,
}

impl Window {
    fn new(rule: &str) -> Self {
        Self::with_files(rule, &[])
    }

    fn with_files(rule: &str, files: &[(&str, &[u8])]) -> Self {
        let mut window = Self::running(rule, files, WindowOptions::default());
        window.click("Pause");
        window.shows("Paused");
        window
    }

    fn running(rule: &str, files: &[(&str, &[u8])], options: WindowOptions) -> Self {
        let (session, folder) = session_with(rule, files);
        Self { harness: harness_for(App::new(session, options)), folder }
    }

    fn app(&mut self) -> &mut App {
        self.harness.state_mut()
    }

    /// Resizes the window, in points.
    fn resize(&mut self, width: f32, height: f32) {
        self.harness.set_size(egui::vec2(width, height) + egui::Vec2::splat(2.0 * MARGIN));
        self.harness.run_steps(3);
    }

    fn has(&mut self, label: &str) -> bool {
        self.harness.step();
        self.harness.query_all_by_label(label).next().is_some()
    }

    /// Goes through a menu and its submenus, as in `["Rule", "Switch to", "Life"]`.
    #[track_caller]
    fn menu(&mut self, path: &[&str]) {
        self.click(&format!("{} menu", path[0]));
        for label in &path[1..] {
            self.harness.run_steps(2);
            // The menu lies on top, so its item comes after any button of the same name.
            let item = self.harness.get_all_by_label(label).last().unwrap();
            assert!(!item.accesskit_node().is_disabled(), "{label} is disabled");
            item.click();
        }
        self.harness.run_steps(3);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(2);
    }

    fn text_of(&mut self, label: &str) -> String {
        self.harness.step();
        self.harness.get_by_role_and_label(Role::TextInput, label).value().unwrap_or_default()
    }

    fn file(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    fn experiment(&mut self) -> Arc<ExperimentState> {
        self.until("all commands are done", |window| window.harness.state().session.is_idle());
        self.harness.state().session.experiment().unwrap()
    }

    fn param(&mut self, key: &str) -> Value {
        self.experiment().settings.params[key].clone()
    }

    #[track_caller]
    fn until(&mut self, what: &str, mut condition: impl FnMut(&mut Self) -> bool) {
        wait_until(what, || {
            self.harness.step();
            condition(self)
        });
    }

    /// Waits for a widget with exactly this label, so "Population 5" is not "Population 512".
    #[track_caller]
    fn shows(&mut self, label: &str) {
        self.until(label, |window| window.harness.query_all_by_label(label).next().is_some());
    }

    #[track_caller]
    fn has_population(&mut self, population: u128) {
        self.until("the population is right", |window| {
            window.experiment().status.world.population == population
        });
    }

    /// Waits for a long text, such as a message, that has these whole words in it.
    #[track_caller]
    fn mentions(&mut self, words: &str) {
        self.until(words, |window| {
            window.harness.query_all_by_label_contains(words).any(|node| {
                let text = node.value().unwrap_or_default();
                has_whole_words(&text, words)
            })
        });
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.shows(label);
        self.until("it is enabled", |window| {
            !window.harness.get_by_label(label).accesskit_node().is_disabled()
        });
        self.harness.get_by_label(label).click_accesskit();
        self.harness.run_steps(2);
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.harness.run_steps(2);
    }

    fn enter(&mut self, role: Role, label: &str, text: &str) {
        self.harness.get_by_role_and_label(role, label).focus();
        self.harness.run_steps(2);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.run_steps(2);
        self.send([Event::Text(text.into())]);
        self.harness.key_press(Key::Enter);
        self.harness.run_steps(2);
    }

    /// A whole stroke within one frame.
    fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.send([
            Event::PointerMoved(from),
            button(from, true),
            Event::PointerMoved(to),
            button(to, false),
        ]);
    }

    fn camera(&mut self) -> super::canvas::camera::Camera {
        self.harness.state_mut().current().unwrap().1.camera
    }

    fn middle_of(&mut self, x: i64, y: i64) -> Pos2 {
        self.camera().middle_of((x, y))
    }
}

fn has_whole_words(text: &str, words: &str) -> bool {
    text.match_indices(words).any(|(start, _)| {
        !text[..start].ends_with(char::is_alphanumeric)
            && !text[start + words.len()..].starts_with(char::is_alphanumeric)
    })
}

#[test]
fn the_three_buttons_set_size_cell_size_and_colors() {
    let mut window = Window::new("rps");
    for (button, population, zoom, colors) in [
        ("Small world", 10_000, 8.0, 3),
        ("Large world", 160_000, 2.0, 8),
        ("Medium world", 40_000, 4.0, 6),
    ] {
        window.click(button);
        window.has_population(population);
        assert_eq!((window.camera().zoom, window.param("colors")), (zoom, Value::Integer(colors)));
    }
}

#[test]
fn a_typed_value_may_pass_the_slider_but_not_the_limit_and_resets() {
    let mut window = Window::new("rps");
    window.enter(Role::SpinButton, "Colors (N)", "100");
    assert_eq!(window.param("colors"), Value::Integer(100));
    window.enter(Role::SpinButton, "Colors (N)", "999");
    assert_eq!(window.param("colors"), Value::Integer(255));
    window.click("Reset Colors (N)");
    assert_eq!(window.param("colors"), Value::Integer(6));
}

#[test]
fn a_frozen_world_says_so_and_what_to_try() {
    let mut window = Window::new("rps");
    window.click("von Neumann");
    window.click("Run");
    window.shows("The world has stopped changing.");
    window.mentions("Lower K");
    window.click("Moore");
    window.until("it thaws", |window| !window.experiment().is_frozen());
}

#[test]
fn toggles_and_the_rule_string_keep_in_step() {
    let mut window = Window::new("life");
    window.click("Type a rule");
    window.click("Birth 6");
    window.until("the string follows", |window| {
        window.harness.get_by_role_and_label(Role::TextInput, "Rule string").value().as_deref()
            == Some("B36/S23")
    });
    window.enter(Role::TextInput, "Rule string", "345/2/4");
    window.until("the toggles follow", |window| window.param("survival") == Value::Set(0b111000));
    let good = window.text_of("Rule string");
    window.enter(Role::TextInput, "Rule string", "B9/S");
    window.mentions("cannot have 9 neighbors");
    assert_eq!(window.param("states"), Value::Integer(4));
    window.enter(Role::TextInput, "Rule string", "Nonsense");
    window.mentions("unknown rule `Nonsense`");
    assert_eq!(window.text_of("Rule string"), "Nonsense");
    window.click("Reset Rule string");
    window.until("the rule's own is back", |window| window.text_of("Rule string") == good);

    let population = window.experiment().status.world.population;
    window.enter(Role::TextInput, "Rule string", "R1/T2/C5/NM:P300,300");
    window.shows("Colors (N)");
    window.until("the cells have come along", |window| {
        window.experiment().status.world.population == population
    });
    assert_eq!(
        (window.param("colors"), window.experiment().settings.edges),
        (Value::Integer(5), Edges::Dead)
    );
}

#[test]
fn a_fast_stroke_has_no_gaps_and_erases_alike() {
    let mut window = Window::new("life");
    window.click("Clear");
    let (from, to) = (window.middle_of(-60, -20), window.middle_of(59, 31));
    window.drag(from, to);
    window.shows("Population 120");
    window.click("Erase");
    window.drag(from, to);
    window.shows("Population 0");
}

#[test]
fn each_rule_keeps_its_world_and_settings() {
    let mut window = Window::new("rps");
    window.click("World");
    window.click("Dead");
    window.click("All at once");
    window.enter(Role::TextInput, "Size", "30 x 20");
    window.click("Drop them");
    window.click("Restart");
    for _ in 0..3 {
        window.click("Step");
    }
    window.click("Controls");
    window.click("Life");
    window.shows("Survival");
    window.menu(&["Rule", "Switch to", "Forest fire"]);
    window.shows("Lightning");
    window.click("Rock-paper-scissors");
    window.shows("Generation 3");
    window.has_population(600);
    let settings = window.experiment().settings.clone();
    assert_eq!((settings.edges, settings.update), (Edges::Dead, Update::Sync));
}

#[test]
fn the_list_keys_and_wheel_work() {
    let mut window = Window::new("life");
    window.click("All presets");
    window.click("Figure eight");
    window.shows("Population 18");
    window.send([Event::Text("n".into()), Event::Text("a".into()), Event::Text("?".into())]);
    window.shows("Generation 1");
    window.mentions("John Conway's Game of Life");
    window.shows("Zoom at the pointer");
    window.harness.key_press(Key::Escape);
    window.harness.run_steps(3);

    let pointer = pos2(500.0, 300.0);
    let before = window.camera();
    let wheel = Event::MouseWheel {
        unit: egui::MouseWheelUnit::Line,
        delta: [0.0, 3.0].into(),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Unknown,
        modifiers: Modifiers::NONE,
    };
    window.send([Event::PointerMoved(pointer), wheel]);
    assert!(
        window.camera().zoom > before.zoom
            && window.camera().cell_at(pointer) == before.cell_at(pointer)
    );
}

#[test]
fn a_russian_letter_is_the_shortcut_of_its_key() {
    let press = |key| Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    let mut window = Window::new("life");
    window.click("Glider");
    window.shows("Population 5");
    // The name of a key that types nothing must not be taken for letters: its C would clear.
    window.send([press(Key::Escape), Event::Text("é".into())]);
    window.send([press(Key::N), Event::Text("т".into())]);
    window.shows("Generation 1");
    window.shows("Population 5");
}

#[test]
fn the_panel_follows_its_file_and_shows_its_errors() {
    let mut window = Window::new("rps");
    let controls = window.folder.path().join("presets/rps/controls.toml");
    support::write(&controls, "[[slider]]\nparam = 'colors'\nlabel = 'Species'");
    window.shows("Species");
    support::write(&controls, "[[slider]]\nparam = 'colors'\nlable = 'Kinds'");
    window.mentions("presets/rps/controls.toml:3: unknown key `lable`");
    window.shows("Species");
}

#[test]
fn a_selection_is_cut_and_pasted_exactly_where_it_is_shown() {
    let mut window = Window::new("life");
    window.click("Glider");
    window.shows("Population 5");
    window.click("Tools");
    window.click("Select");
    let [from, to, elsewhere] = [(-1, -1), (5, 4), (-8, 7)].map(|(x, y)| window.middle_of(x, y));
    window.drag(from, to);
    window.harness.input_mut().events.push(Event::Cut);
    let mut copied = String::new();
    window.until("it is copied", |window| {
        for command in &window.harness.output().platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                copied.clone_from(text);
                return true;
            }
        }
        false
    });
    assert_eq!(copied, "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    window.shows("Population 0");

    window.send([Event::Paste(copied)]);
    window.until("it floats", |window| {
        window.harness.state_mut().current().unwrap().1.selection.floating.is_some()
    });
    window.drag(elsewhere, elsewhere);
    window.until("it lands", |window| {
        window.experiment().occupied() == crate::world::Rect::new(-9, 6, 3, 3)
    });
    window.click("Stamps of presets");
    window.click("Stamp all of Figure eight");
    window.drag(to, to);
    window.shows("Population 23");
    window.click("Undo");
    window.shows("Population 5");
}

#[test]
fn long_steps_switch_to_hashlife_and_follow_keeps_up() {
    let mut window = Window::new("life");
    window.click("Glider gun");
    assert_eq!(window.experiment().status.world.engine, "bits");
    window.click("World");
    window.click("Follow");
    window.enter(Role::SpinButton, "Step size", "1,000,000,000");
    window.click("Step");
    window.shows("Generation 1,073,741,824");
    window.shows("× 1,073,741,824");
    assert_eq!(window.experiment().status.world.engine, "hash");
    let bounds = window.experiment().occupied();
    window.until("all of it shows", |window| window.camera().visible().contains(bounds));
    window.until("the stream is visible", |window| {
        window.experiment().frame.states.iter().filter(|&&state| state == 1).count() > 400
    });
}

#[test]
fn the_instruments_tell_of_a_glider_and_go_back() {
    let mut window = Window::new("life");
    window.click("Glider");
    window.click("Plots");
    for generation in 1..=4 {
        assert_eq!(window.experiment().fate(), None);
        window.click("Step");
        window.shows(&format!("Generation {generation}"));
    }
    window.shows("Spaceship, period 4, moving (1, 1)");
    let (cell, plot) =
        (window.middle_of(2, 1), window.harness.get_by_label("Plot of counts").rect());
    window.send([Event::PointerMoved(cell)]);
    window.shows("x 2, y 1: alive (1)");
    window.click("To the start");
    window.shows("Generation 0");
    window.shows("x 2, y 1: alive (1)");
    window.click("Later");
    window.shows("Generation 1");
    window.send([Event::PointerMoved(pos2(plot.right() - 5.0, plot.top() + 20.0))]);
    window.shows("At generation 4");
    window.shows("alive (1): 5");
}

#[test]
fn one_of_many_states_is_picked_and_a_preset_is_saved() {
    let mut window = Window::new("life");
    window.click("Type a rule");
    window.enter(Role::TextInput, "Rule string", "23/3/256");
    window.click("Clear");
    window.click("Tools");
    window.click("Paint dying (7)");
    let cell = window.middle_of(3, 3);
    window.drag(cell, cell);
    window.shows("x 3, y 3: dying (7)");
    window.menu(&["File", "Save as preset…"]);
    window.shows("It will resume this very world.");
    window.click("Save");
    window.shows("Saved presets/life/my-preset.toml.");
    window.until("it is the current one", |window| {
        window.experiment().preset().unwrap().title() == "My preset"
    });
}

#[test]
fn a_drag_of_a_slider_is_undone_as_one() {
    let mut window = Window::new("rps");
    let slider = window.harness.get_by_role_and_label(Role::Slider, "Threshold (K)").rect();
    let before = window.param("threshold");
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let along = |share: f32| slider.left_center().lerp(slider.right_center(), share);
    window.send([Event::PointerMoved(along(0.5)), button(along(0.5), true)]);
    let mut values = vec![window.param("threshold")];
    for share in [0.7, 0.9] {
        window.send([Event::PointerMoved(along(share))]);
        values.push(window.param("threshold"));
    }
    window.send([button(along(0.9), false)]);
    assert!(before != values[0] && values[0] != values[1] && values[1] != values[2]);
    window.enter(Role::SpinButton, "Threshold (K)", "1");
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.param("threshold"), values[2]);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.param("threshold"), before);
}

#[test]
fn a_failed_last_autosave_keeps_the_window_open() {
    let mut window = Window::new("life");
    window.click("Step");
    let obstacle = window.folder.path().join("autosave");
    support::write(&obstacle, "a file in the way");
    window.harness.key_press_modifiers(Modifiers::COMMAND, Key::Q);
    window.mentions("The world of `life` was not autosaved");
    window.click("Cancel");
    assert!(window.harness.state().dialogs.quit == Quit::NotAsked);

    std::fs::remove_file(obstacle).unwrap();
    window.harness.key_press_modifiers(Modifiers::COMMAND, Key::Q);
    window.until("it may quit", |window| window.harness.state().dialogs.quit == Quit::Saved);
}

#[test]
fn the_form_for_a_new_rule_tells_why_an_id_is_refused() {
    let mut window = Window::new("life");
    window.menu(&["Rule", "New rule…"]);
    window.enter(Role::TextInput, "Id", "life");
    window.mentions("there is already a rule `life`");
    window.enter(Role::TextInput, "Id", "café");
    window.mentions("use a lowercase letter from a to z");
}

#[test]
fn nothing_reaches_the_world_through_the_file_dialog() {
    let mut window = Window::new("life");
    window.click("Glider");
    window.shows("Population 5");
    window.harness.key_press_modifiers(Modifiers::COMMAND, Key::O);
    window.shows("Open a file");
    window.harness.run_steps(2);
    // The first stroke is beside the dialog, and the second is on it.
    for (from, to) in
        [(pos2(1200.0, 800.0), pos2(1100.0, 850.0)), (pos2(800.0, 190.0), pos2(900.0, 190.0))]
    {
        window.drag(from, to);
    }
    // With the keyboard on a button, these letters would step the world and clear it.
    window.harness.get_by_label("Cancel").focus();
    window.harness.run_steps(2);
    window.send([Event::Text("nc".into())]);
    window.harness.key_press(Key::Escape);
    window.until("it closes", |window| !window.harness.state().dialogs.chooser.is_open());
    assert_eq!(window.experiment().status.world.population, 5);
    window.shows("Generation 0");
}

#[test]
fn the_bundled_fonts_have_our_symbols() {
    let window = Window::new("life");
    let font = egui::FontId::proportional(15.0);
    for symbol in "→≤✔⏸▶⏴⏵⏮⏭⟲⚠•🗀🗋".chars() {
        assert!(window.harness.ctx.fonts_mut(|fonts| fonts.has_glyph(&font, symbol)), "{symbol}");
    }
}

#[test]
fn the_ecosystem_shows_its_measures_and_pauses_on_one() {
    let mut window = Window::new("ecosystem");
    window.click("Plots");
    window.shows("Plot of measures");
    window.shows("Line of Waste");
    window.click("Clear");
    window.shows("Organisms 0");
    assert!(window.harness.query_by_label_contains("Population").is_none());
    window.click("Log");
    window.click("States");
    window.shows("Plot of counts");
    window.click("Restart");
    window.enter(Role::TextInput, "Pause when", "wast > 0");
    window.mentions("did you mean `waste`?");
    window.enter(Role::TextInput, "Pause when", "waste > 0");
    window.click("Run");
    window.mentions("where waste > 0");
    window.shows("Paused");
}

#[test]
fn only_the_settings_that_suit_a_rule_are_offered() {
    let mut window = Window::new("sand");
    window.click("World");
    window.shows("Dead");
    window.shows("Random events");
    assert!(
        ["Infinite", "All at once"]
            .iter()
            .all(|label| window.harness.query_by_label(label).is_none())
    );
}
