//! The event sequences are those that miniquad's source produces on each window system.

use egui::{pos2, vec2};

use super::WindowSystem::{MacOs, Wayland, Windows, X11};
use super::*;
use crate::ui::theme::POINTS_PER_NOTCH;

const PLAIN: KeyMods = KeyMods { shift: false, ctrl: false, alt: false, logo: false };
const SHIFT: KeyMods = KeyMods { shift: true, ..PLAIN };
const CTRL: KeyMods = KeyMods { ctrl: true, ..PLAIN };
const ALT: KeyMods = KeyMods { alt: true, ..PLAIN };
const CTRL_ALT: KeyMods = KeyMods { alt: true, ..CTRL };
const COMMAND: KeyMods = KeyMods { logo: true, ..PLAIN };

const DEAD_ACUTE: u32 = 0xfe51;
const DEAD_CIRCUMFLEX: u32 = 0xfe52;
const DEAD_TILDE: u32 = 0xfe53;

fn down(code: KeyCode, mods: KeyMods) -> RawEvent {
    RawEvent::KeyDown { code, mods, x11: None }
}

fn character(character: char, mods: KeyMods) -> RawEvent {
    RawEvent::Char { character, mods }
}

/// A key that types, with its two events in the order of this window system.
fn key(system: WindowSystem, code: KeyCode, typed: char, mods: KeyMods) -> Vec<RawEvent> {
    match system {
        X11 => vec![character(typed, mods), down(code, mods)],
        _ => vec![down(code, mods), character(typed, mods)],
    }
}

fn x11_down(keycode: u8, keysym: u32, mods: KeyMods) -> RawEvent {
    RawEvent::KeyDown { code: KeyCode::Unknown, mods, x11: Some(X11Key { keycode, keysym }) }
}

fn left_button(pressed: bool) -> RawEvent {
    RawEvent::Button { button: MouseButton::Left, pressed, position: pos2(20.0, 40.0) }
}

fn translate(system: WindowSystem, events: Vec<RawEvent>) -> Vec<Event> {
    InputAdapter::new(system).translate(events, 2.0)
}

/// The keys and shortcuts that egui sees pressed, as in "Ctrl+A Enter".
fn pressed(system: WindowSystem, events: Vec<RawEvent>) -> String {
    let mut names = Vec::new();
    for event in translate(system, events) {
        match event {
            Event::Key { key, pressed: true, modifiers, .. } => {
                let prefix = if modifiers.command { "Ctrl+" } else { "" };
                names.push(format!("{prefix}{}", key.name()));
            }
            Event::Copy | Event::Cut => names.push(format!("{event:?}")),
            _ => {}
        }
    }
    names.join(" ")
}

fn typed(system: WindowSystem, events: Vec<RawEvent>) -> String {
    let mut all = String::new();
    for event in translate(system, events) {
        if let Event::Text(text) = event {
            all += &text;
        }
    }
    all
}

#[test]
fn a_shortcut_follows_its_letter_on_any_layout() {
    for (layout, system, code, character, mods, expected) in [
        ("AZERTY", Windows, KeyCode::Q, '\u{1}', CTRL, "Ctrl+A"),
        ("AZERTY", Windows, KeyCode::A, '\u{11}', CTRL, "Ctrl+Q"),
        ("AZERTY", MacOs, KeyCode::Q, 'a', COMMAND, "Ctrl+A"),
        ("AZERTY", X11, KeyCode::A, 'a', CTRL, "Ctrl+A"),
        ("AZERTY", Wayland, KeyCode::A, 'a', CTRL, "Ctrl+A"),
        ("QWERTZ", Windows, KeyCode::Y, '\u{1a}', CTRL, "Ctrl+Z"),
        ("QWERTZ", MacOs, KeyCode::Y, 'z', COMMAND, "Ctrl+Z"),
        ("Dvorak", Windows, KeyCode::I, '\u{3}', CTRL, "Copy"),
        ("Dvorak", MacOs, KeyCode::B, 'x', COMMAND, "Cut"),
        ("Russian", Windows, KeyCode::Z, '\u{1a}', CTRL, "Ctrl+Z"),
        ("Russian", MacOs, KeyCode::Z, 'я', COMMAND, "Ctrl+Z"),
        ("Russian", Wayland, KeyCode::Unknown, 'Я', CTRL, "Ctrl+Z"),
        ("US and Russian", X11, KeyCode::Z, 'я', CTRL, "Ctrl+Z"),
    ] {
        let events = key(system, code, character, mods);
        assert_eq!(pressed(system, events.clone()), expected, "{layout} on {system:?}");
        assert_eq!(typed(system, events), "", "{layout} on {system:?}");
    }
}

#[test]
fn a_letter_of_another_script_types_itself_and_is_named_by_its_position() {
    for (system, events, text, name) in [
        (X11, vec![character('т', PLAIN), x11_down(57, 0x6d4, PLAIN)], "т", "N"),
        (X11, vec![character('ρ', PLAIN), x11_down(27, 0x7f1, PLAIN)], "ρ", "R"),
        (Wayland, key(Wayland, KeyCode::Unknown, 'б', PLAIN), "б", "Comma"),
        (Windows, key(Windows, KeyCode::N, 'т', PLAIN), "т", "N"),
        (MacOs, key(MacOs, KeyCode::LeftBracket, 'х', PLAIN), "х", "OpenBracket"),
        (Windows, key(Windows, KeyCode::LeftBracket, 'ü', PLAIN), "ü", ""),
    ] {
        assert_eq!(typed(system, events.clone()), text);
        assert_eq!(pressed(system, events), name);
    }
}

#[test]
fn punctuation_in_the_place_of_q_does_not_quit() {
    // Dvorak has its apostrophe there, which with Ctrl types nothing on Windows.
    assert_eq!(pressed(Windows, vec![down(KeyCode::Q, CTRL)]), "");
    assert_eq!(pressed(MacOs, key(MacOs, KeyCode::Q, '\'', COMMAND)), "Ctrl+Quote");
}

#[test]
fn altgr_and_option_type_and_are_no_shortcut() {
    let windows = vec![
        down(KeyCode::LeftControl, CTRL),
        down(KeyCode::RightAlt, CTRL_ALT),
        down(KeyCode::Q, CTRL_ALT),
        character('@', CTRL_ALT),
        // AltGr+A types nothing on a German keyboard.
        down(KeyCode::A, CTRL_ALT),
    ];
    let x11 = vec![down(KeyCode::RightAlt, PLAIN), character('@', PLAIN), down(KeyCode::Q, PLAIN)];
    for (system, events) in
        [(Windows, windows), (X11, x11), (MacOs, key(MacOs, KeyCode::L, '@', ALT))]
    {
        assert_eq!(typed(system, events.clone()), "@");
        assert_eq!(pressed(system, events), "");
    }
}

#[test]
fn editing_keys_type_nothing() {
    for (system, code, character, mods, expected) in [
        (MacOs, KeyCode::Left, '\u{f702}', PLAIN, "Left"),
        (MacOs, KeyCode::KpEnter, '\u{3}', PLAIN, "Enter"),
        (Windows, KeyCode::Enter, '\n', CTRL, "Ctrl+Enter"),
        (Windows, KeyCode::Backspace, '\u{8}', PLAIN, "Backspace"),
        (X11, KeyCode::Delete, '\u{7f}', PLAIN, "Delete"),
    ] {
        let events = key(system, code, character, mods);
        assert_eq!(pressed(system, events.clone()), expected);
        assert_eq!(typed(system, events), "");
    }
}

#[test]
fn dead_keys_compose_on_x11() {
    let dead = |keysym| vec![x11_down(48, keysym, PLAIN)];
    let plain = |code, character| key(X11, code, character, PLAIN);
    let shift = vec![down(KeyCode::LeftShift, PLAIN)];
    for (keys, expected) in [
        (vec![dead(DEAD_ACUTE), plain(KeyCode::E, 'e'), plain(KeyCode::E, 'e')], "ée"),
        (vec![dead(DEAD_CIRCUMFLEX), shift, key(X11, KeyCode::O, 'O', SHIFT)], "Ô"),
        (vec![dead(DEAD_ACUTE), plain(KeyCode::Space, ' ')], "'"),
        (vec![dead(DEAD_TILDE), plain(KeyCode::Slash, '/')], "~/"),
        (vec![dead(DEAD_CIRCUMFLEX), dead(DEAD_CIRCUMFLEX), plain(KeyCode::E, 'e')], "^e"),
        (vec![dead(DEAD_TILDE), dead(DEAD_ACUTE), plain(KeyCode::E, 'e')], "~é"),
        (vec![dead(DEAD_ACUTE), plain(KeyCode::Escape, '\u{1b}'), plain(KeyCode::E, 'e')], "e"),
        (vec![dead(DEAD_ACUTE), vec![RawEvent::FocusLost], plain(KeyCode::E, 'e')], "e"),
    ] {
        assert_eq!(typed(X11, keys.concat()), expected);
    }
}

#[test]
fn what_windows_has_composed_is_typed() {
    let events = vec![
        down(KeyCode::Equal, PLAIN),
        down(KeyCode::E, PLAIN),
        character('é', PLAIN),
        down(KeyCode::Equal, PLAIN),
        down(KeyCode::X, PLAIN),
        character('´', PLAIN),
        character('x', PLAIN),
    ];
    assert_eq!(typed(Windows, events), "é´x");
}

#[test]
fn a_click_has_shift_only_while_it_is_held() {
    for (system, on_press, on_release) in [
        (X11, PLAIN, SHIFT),
        (Wayland, PLAIN, SHIFT),
        (Windows, SHIFT, PLAIN),
        (MacOs, SHIFT, PLAIN),
    ] {
        let release = RawEvent::KeyUp { code: KeyCode::LeftShift, mods: on_release };
        for (between, held) in [
            (vec![], true),
            (vec![release], false),
            (vec![RawEvent::FocusLost, RawEvent::FocusGained], false),
        ] {
            let events =
                [vec![down(KeyCode::LeftShift, on_press)], between, vec![left_button(true)]];
            let Some(Event::PointerButton { modifiers, .. }) =
                translate(system, events.concat()).pop()
            else {
                panic!("no click on {system:?}");
            };
            assert_eq!(modifiers.shift, held, "{system:?}");
        }
    }
}

#[test]
fn a_stroke_ends_once_when_its_button_can_no_longer_be_seen() {
    let entered = RawEvent::Button {
        button: MouseButton::Unknown,
        pressed: false,
        position: pos2(500.0, 2.0),
    };
    for ending in [RawEvent::ButtonsHeld(Vec::new()), entered, RawEvent::FocusLost] {
        let events = vec![
            left_button(true),
            RawEvent::ButtonsHeld(vec![MouseButton::Left]),
            RawEvent::PointerMoved(pos2(2.0, 60.0)),
            ending,
            left_button(false),
        ];
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let last = pos2(1.0, 30.0);
        let expected =
            [button(pos2(10.0, 20.0), true), Event::PointerMoved(last), button(last, false)];
        assert_eq!(translate(X11, events), expected);
    }
}

#[test]
fn the_wheel_scrolls_alike_everywhere() {
    // Each is one notch up and one to the left, or as much on a trackpad.
    for (system, delta) in [
        (X11, vec2(1.0, 1.0)),
        (Wayland, vec2(-10.0, 10.0)),
        (Windows, vec2(-120.0, 120.0)),
        (MacOs, vec2(40.0, 40.0)),
    ] {
        let points = match translate(system, vec![RawEvent::Wheel(delta)])[..] {
            [Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. }] => delta,
            [Event::MouseWheel { unit: MouseWheelUnit::Line, delta, .. }] => {
                delta * egui::InputOptions::default().line_scroll_speed
            }
            _ => panic!("no scrolling on {system:?}"),
        };
        assert_eq!(points, Vec2::splat(POINTS_PER_NOTCH), "{system:?}");
    }
}
