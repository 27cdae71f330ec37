//! Seeded random clicks, keys and drags, with no waiting between them.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::ui::Presentation;

const TEXTS: [&str; 14] = [
    "0",
    "1",
    "3",
    "64",
    "-5",
    "0.5",
    "1e99",
    "NaN",
    "",
    "é\"\n",
    "B36/S23",
    "R2/T5/C4/NN",
    "glider",
    "a b",
];
const SIZES: [[f32; 2]; 5] =
    [[680.0, 440.0], [1366.0, 768.0], [1920.0, 1080.0], [300.0, 200.0], [700.0, 1200.0]];

struct Monkey {
    window: Window,
    random: Xoshiro256PlusPlus,
}

impl Monkey {
    fn new(seed: u64, options: WindowOptions) -> Self {
        let window = Window::running("rps", &[], options);
        Self { window, random: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    fn act(&mut self) {
        match self.random.random_range(0..100) {
            0..55 => self.click_a_widget(),
            55..65 => {
                let key = *Key::ALL.choose(&mut self.random).unwrap();
                let common =
                    [key, Key::Enter, Key::Escape, Key::Tab, Key::ArrowRight, Key::PageDown];
                let modifiers = [Modifiers::NONE, Modifiers::NONE, Modifiers::COMMAND];
                let key = *common.choose(&mut self.random).unwrap();
                self.window
                    .harness
                    .key_press_modifiers(*modifiers.choose(&mut self.random).unwrap(), key);
            }
            65..75 => {
                let letter = self.random.random_range(' '..='~');
                self.window.send([Event::Text(letter.into())]);
            }
            75..82 => self.type_in_a_field(),
            82..97 => self.use_the_pointer(),
            97..99 => self.window.send([Event::Paste("bo$2bo$3o!".into())]),
            _ => {
                let [width, height] = *SIZES.choose(&mut self.random).unwrap();
                self.window.resize(width, height);
            }
        }
        self.window.harness.step();
        self.keep_it_in_its_folder();
        let state = self.window.app().session.state();
        let mut causes = state.notices.iter().map(|notice| &notice.problem.cause);
        assert_eq!(causes.find(|cause| cause.contains("an error of its own")), None);
    }

    /// It must not wander through the machine's files, or quit.
    fn keep_it_in_its_folder(&mut self) {
        let app = self.window.app();
        app.dialogs.chooser.close();
        app.dialogs.quit = Quit::NotAsked;
    }

    fn click_a_widget(&mut self) {
        let roles = [Role::Button, Role::CheckBox, Role::ComboBox, Role::Slider, Role::ColorWell];
        let widgets: Vec<egui::Rect> = (self.window.harness)
            .query_all_by(|node| roles.contains(&node.role()) && !node.is_disabled())
            .map(|node| node.rect())
            .collect();
        // The last ones lie on top, in an open menu or a dialog.
        let first = if self.random.random() { widgets.len().saturating_sub(12) } else { 0 };
        if let Some(place) = widgets[first..].choose(&mut self.random) {
            let point = place.left_center().lerp(place.right_center(), self.random.random());
            self.drag(PointerButton::Primary, point, point);
        }
    }

    fn type_in_a_field(&mut self) {
        let roles = [Role::TextInput, Role::SpinButton, Role::MultilineTextInput];
        let fields: Vec<_> =
            self.window.harness.query_all_by(|node| roles.contains(&node.role())).collect();
        let Some(field) = fields.choose(&mut self.random) else { return };
        field.focus();
        self.window.harness.run_steps(2);
        self.window.send([Event::Text(TEXTS.choose(&mut self.random).unwrap().to_string())]);
        self.window.harness.key_press(Key::Enter);
    }

    fn use_the_pointer(&mut self) {
        let screen = self.window.harness.ctx.content_rect();
        let [from, to] = [(); 2]
            .map(|()| screen.lerp_inside(egui::vec2(self.random.random(), self.random.random())));
        match self.random.random_range(0..5) {
            0 => self.drag(PointerButton::Secondary, from, from),
            1 => self.drag(PointerButton::Secondary, from, to),
            2 => {
                let wheel = Event::MouseWheel {
                    unit: egui::MouseWheelUnit::Line,
                    delta: [0.0, self.random.random_range(-5.0..5.0)].into(),
                    phase: egui::TouchPhase::Move,
                    source: egui::MouseWheelSource::Unknown,
                    modifiers: Modifiers::NONE,
                };
                self.window.send([Event::PointerMoved(from), wheel]);
            }
            _ => self.drag(PointerButton::Primary, from, to),
        }
    }

    fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let event = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        for events in [
            [Event::PointerMoved(from), event(from, true)],
            [Event::PointerMoved(to), event(to, false)],
        ] {
            self.window.harness.input_mut().events.extend(events);
            self.window.harness.step();
        }
    }
}

/// Runs the test of this name again in a process of its own, unless this is that process. There its
/// memory can be counted, and a click on "Outside editor" starts nothing that stays open.
fn is_alone(test: &str) -> bool {
    const VARIABLE: &str = "RULELAB_MONKEY_IS_ALONE";
    if std::env::var_os(VARIABLE).is_some() {
        return true;
    }
    let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
    alone.args(["--include-ignored", "--nocapture", test]).env(VARIABLE, "1").env("VISUAL", "true");
    assert!(alone.status().unwrap().success());
    false
}

#[test]
fn a_monkey_causes_no_panic() {
    if !is_alone("a_monkey_causes_no_panic") {
        return;
    }
    let mut monkey = Monkey::new(1, WindowOptions::default());
    for _ in 0..400 {
        monkey.act();
    }
}

#[test]
fn a_monkey_does_not_get_out_of_a_kiosk() {
    let presentation = Some(Presentation::locked(std::time::Duration::from_secs(3600)));
    let mut monkey = Monkey::new(2, WindowOptions { presentation, lesson: None });
    for _ in 0..400 {
        monkey.act();
        let app = monkey.window.app();
        assert!(app.is_locked() && !app.editor.is_open() && !app.gallery.is_open);
    }
    assert_eq!(monkey.window.app().session.save_all(), []);
    assert_eq!(std::fs::read_dir(monkey.window.folder.path()).unwrap().count(), 0);
}

/// `RULELAB_MONKEY_SECONDS` and `RULELAB_MONKEY_SEED` choose another run.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "takes two minutes"]
fn a_long_monkey_causes_no_panic_and_no_growth_of_memory() {
    use std::time::{Duration, Instant};
    /// What Undo may keep, with a margin.
    const MOST_GROWTH_MIB: u64 = 300;

    if !is_alone("a_long_monkey") {
        return;
    }
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let mut monkey = Monkey::new(number("RULELAB_MONKEY_SEED", 3), WindowOptions::default());
    let quarter = Duration::from_secs(number("RULELAB_MONKEY_SECONDS", 120)) / 4;
    let mut least_by_quarter = Vec::new();
    let mut actions = 0;
    for _ in 0..4 {
        let (started, mut least) = (Instant::now(), u64::MAX);
        while started.elapsed() < quarter {
            monkey.act();
            actions += 1;
            least = least.min(resident_mib());
        }
        least_by_quarter.push(least);
    }
    println!("{actions} actions; the least MiB in each quarter: {least_by_quarter:?}");
    assert!(least_by_quarter[3] < least_by_quarter[1] + MOST_GROWTH_MIB);
}

#[cfg(target_os = "linux")]
fn resident_mib() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmRSS:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1024
}
