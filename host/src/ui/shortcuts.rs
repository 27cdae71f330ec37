//! What the keys and the buttons do.

use egui::{Event, Key, Modifiers};

use super::app::App;
use super::canvas::Canvas;
use super::toolbar::TOP_SPEED;
use crate::catalog::Preset;
use crate::format::Output;
use crate::session::{Direction, Experiment, Wanted};
use crate::world::{Speed, Transform};

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    RunOrPause,
    Step,
    StepBack,
    Restart,
    Randomize,
    Clear,
    Slower,
    Faster,
    ShorterSteps,
    LongerSteps,
    ZoomIn,
    ZoomOut,
    Fit,
    Follow,
    Smaller,
    Larger,
    Select,
    SelectAll,
    Cut,
    Copy,
    Paste,
    Delete,
    Fill,
    FillAtRandom,
    Transform(Transform),
    Go(Direction),
    Open,
    SaveAs,
    SavePreset,
    Pick,
    Instruments,
    Panel,
    About,
    Keys,
    Quit,
}

/// Single characters are matched as typed, so that they hold on every keyboard layout. On macOS,
/// Ctrl stands for the Command key.
pub const KEYS: [(&str, Action, &str); 38] = [
    ("Space", Action::RunOrPause, "Run or pause; stop a long step"),
    ("N", Action::Step, "Take one step"),
    ("M", Action::StepBack, "Take one step back"),
    ("R", Action::Restart, "Restart with the same seed and settings"),
    ("X", Action::Randomize, "Fill the world at random, with a new seed"),
    ("C", Action::Clear, "Clear the world"),
    (",", Action::Slower, "Slower"),
    (".", Action::Faster, "Faster"),
    ("<", Action::ShorterSteps, "Halve the generations in a step"),
    (">", Action::LongerSteps, "Double the generations in a step"),
    ("+", Action::ZoomIn, "Zoom in"),
    ("-", Action::ZoomOut, "Zoom out"),
    ("F", Action::Fit, "Fit the world or the pattern in the window"),
    ("G", Action::Follow, "Keep the pattern in view as it moves or grows"),
    ("[", Action::Smaller, "Smaller brush"),
    ("]", Action::Larger, "Larger brush"),
    ("I", Action::Pick, "Paint with the state under the pointer"),
    ("S", Action::Select, "Select instead of painting; drag a selection to move it"),
    ("Ctrl+A", Action::SelectAll, "Select everything"),
    ("Ctrl+X", Action::Cut, "Cut the selection, as RLE"),
    ("Ctrl+C", Action::Copy, "Copy the selection, as RLE"),
    ("Ctrl+V", Action::Paste, "Paste pattern text, then click to place it"),
    ("Delete", Action::Delete, "Clear the selection"),
    ("B", Action::Fill, "Fill the selection with what the brush paints"),
    ("Z", Action::FillAtRandom, "Fill the selection at random"),
    ("T", Action::Transform(Transform::Clockwise), "Rotate the selection or the paste clockwise"),
    ("L", Action::Transform(Transform::LeftRight), "Flip it left to right"),
    ("U", Action::Transform(Transform::UpDown), "Flip it upside down"),
    ("Ctrl+Z", Action::Go(Direction::Back), "Undo, back to the generation of the edit"),
    ("Ctrl+Y", Action::Go(Direction::Forward), "Redo"),
    ("Ctrl+O", Action::Open, "Open a pattern or a preset"),
    ("Ctrl+S", Action::SaveAs, "Save the world, a pattern, a picture or a table"),
    ("Ctrl+D", Action::SavePreset, "Save the settings as a preset"),
    ("P", Action::Panel, "Hide or show the panel"),
    ("O", Action::Instruments, "Hide or show the timeline and the plots"),
    ("A", Action::About, "About the rule and the pattern"),
    ("?", Action::Keys, "Keys and mouse"),
    ("Ctrl+Q", Action::Quit, "Quit"),
];

/// The rest of the list in the window.
pub const OTHER_INPUT: [(&str, &str); 6] = [
    ("Drag", "Paint with the brush"),
    ("Right-drag", "Pan (so do middle-drag and Shift+drag)"),
    ("Wheel", "Zoom at the pointer"),
    ("Arrows", "Pan, or move the selection"),
    ("1 to 9", "Choose a brush"),
    ("Esc", "Close these windows; drop the paste or selection"),
];

pub fn handle(context: &egui::Context, app: &mut App) {
    let events = context.input(|input| input.events.clone());
    let busy = context.wants_keyboard_input() || app.dialogs.chooser.is_open();
    for event in events {
        match event {
            Event::Key { key: Key::Q, pressed: true, modifiers, .. } if modifiers.command => {
                app.quitting = true
            }
            _ if busy => {}
            Event::Text(text) => text
                .to_ascii_uppercase()
                .chars()
                .for_each(|character| type_character(character, app)),
            Event::Key { key, pressed: true, modifiers, .. } => press(key, modifiers, app),
            Event::Copy => Action::Copy.perform(app),
            Event::Cut => Action::Cut.perform(app),
            Event::Paste(text) => app.session.open(Wanted::Paste(text)),
            _ => {}
        }
    }
}

fn perform_named(name: &str, app: &mut App) {
    KEYS.iter().filter(|(own, ..)| *own == name).for_each(|(_, action, _)| action.perform(app));
}

fn type_character(character: char, app: &mut App) {
    match character {
        ' ' => perform_named("Space", app),
        '=' => perform_named("+", app),
        'H' => perform_named("?", app),
        '1'..='9' => app
            .current()
            .into_iter()
            .for_each(|(_, canvas)| canvas.choose_brush(character as usize - '1' as usize)),
        _ => perform_named(&character.to_string(), app),
    }
}

fn press(key: Key, modifiers: Modifiers, app: &mut App) {
    let (dx, dy) = match key {
        Key::Z if modifiers.command && modifiers.shift => {
            return Action::Go(Direction::Forward).perform(app);
        }
        _ if modifiers.command => return perform_named(&format!("Ctrl+{}", key.name()), app),
        Key::Delete | Key::Backspace => return Action::Delete.perform(app),
        Key::Escape => {
            app.dialogs.close_all();
            return app.current().into_iter().for_each(|(_, canvas)| canvas.cancel());
        }
        Key::ArrowLeft => (-1, 0),
        Key::ArrowRight => (1, 0),
        Key::ArrowUp => (0, -1),
        Key::ArrowDown => (0, 1),
        _ => return,
    };
    match app.current() {
        Some((experiment, canvas)) if canvas.selection.area.is_some() => {
            canvas.selection.shift(None, (dx, dy), experiment)
        }
        Some((_, canvas)) => canvas.camera.pan(egui::vec2(dx as f32, dy as f32) * -60.0),
        None => {}
    }
}

impl Action {
    pub fn help(self) -> String {
        let entry = KEYS.iter().find(|(_, action, _)| *action == self);
        entry.map_or(String::new(), |(name, _, help)| format!("{help} ({name})"))
    }

    pub fn perform(self, app: &mut App) {
        match self {
            Self::About => app.dialogs.about ^= true,
            Self::Keys => app.dialogs.keys ^= true,
            Self::Panel => app.panel_hidden ^= true,
            Self::Open => app.dialogs.chooser.ask_to_open(),
            Self::SaveAs => app.dialogs.chooser.ask_to_save(Output::World),
            Self::SavePreset => app
                .session
                .experiment()
                .into_iter()
                .for_each(|own| app.dialogs.files.ask_for_preset(own)),
            Self::Instruments => app.instruments = Some(app.instruments != Some(true)),
            Self::Paste => app.wants_paste = true,
            Self::Quit => app.quitting = true,
            _ => app
                .current()
                .into_iter()
                .for_each(|(experiment, canvas)| self.perform_on(experiment, canvas)),
        }
    }

    fn perform_on(self, experiment: &mut Experiment, canvas: &mut Canvas) {
        let (rate, brush) = (experiment.config.speed.0.min(TOP_SPEED), canvas.brush(experiment));
        let (middle, step_log) = (canvas.camera.screen.center(), experiment.config.step_log);
        match (self, canvas.selection.area) {
            (Self::RunOrPause, _) => experiment.toggle_running(),
            (Self::Step, _) => experiment.step(),
            (Self::StepBack, _) => experiment.step_back(),
            (Self::Pick, _) => {
                canvas.inspected.into_iter().for_each(|(_, state)| canvas.pick(state))
            }
            (Self::Restart, _) => experiment.restart(),
            (Self::Randomize, _) => experiment.randomize(),
            (Self::Clear, _) => experiment.clear(),
            (Self::Slower, _) => experiment.config.speed = Speed((rate / 2.0).round().max(1.0)),
            (Self::Faster, _) => {
                experiment.config.speed =
                    if rate * 2.0 >= TOP_SPEED { Speed::UNLIMITED } else { Speed(rate * 2.0) }
            }
            (Self::ShorterSteps, _) => experiment.config.step_log = step_log.saturating_sub(1),
            (Self::LongerSteps, _) => {
                experiment.config.step_log = (step_log + 1).min(Preset::MAX_STEP_LOG)
            }
            (Self::ZoomIn, _) => canvas.camera.zoom_by(2.0, middle),
            (Self::ZoomOut, _) => canvas.camera.zoom_by(0.5, middle),
            (Self::Fit, _) => canvas.fit(experiment),
            (Self::Follow, _) => canvas.camera.following ^= true,
            (Self::Smaller, _) => {
                canvas.set_radius(experiment, brush.radius.saturating_sub(1 + brush.radius / 8))
            }
            (Self::Larger, _) => canvas.set_radius(experiment, brush.radius + 1 + brush.radius / 8),
            (Self::Select, _) => {
                (canvas.selection.active, canvas.selection.area) = (!canvas.selection.active, None)
            }
            (Self::SelectAll, _) => {
                (canvas.selection.active, canvas.selection.area) =
                    (true, Some(experiment.occupied()))
            }
            (Self::Transform(turn), _) => canvas.selection.turn(turn, experiment),
            (Self::Go(direction), _) => experiment.go(direction),
            (Self::Cut | Self::Copy, Some(area)) => experiment.copy(area, self == Self::Cut),
            (Self::Delete, Some(area)) => experiment.clear_area(area),
            (Self::Fill, Some(area)) => experiment.fill_area(area, Some(&brush)),
            (Self::FillAtRandom, Some(area)) => experiment.fill_area(area, None),
            _ => {}
        }
    }
}
