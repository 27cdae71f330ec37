//! The real window on X11.
#![cfg(target_os = "linux")]

use std::process::Command;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, InputFocus, PropMode,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use crate::screen::{RED, RED_WORLD, Running, Screen};
use crate::support::{replace_in, wait_until};
use crate::workbench::Workbench;

/// The background of selected text.
const SELECTED: u32 = 0x285580;

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn spray_move_a_slider_switch_rules_and_edit_a_preset() {
    let bench = Workbench::new();
    bench.succeeds("init");
    let preset = bench.path("presets/rps/medium-world.toml");
    let palette = "[palette]\ncolors = ['#010101', '#110000', '#220000', '#330000', '#440000', '#550000', '#660000', '#00ff00']\n[params]";
    replace_in(&preset, "[params]", palette);
    let screen = Screen::new(&bench);
    let mut window = screen.open("");

    wait_until("the world shows", || screen.count(0x110000) > 10_000);
    let first = screen.count(0x110000);
    wait_until("the world runs", || screen.count(0x110000) != first);
    assert_eq!((screen.count(0x010101), screen.count(0x00ff00)), (0, 0));

    screen
        .act("mousemove 600 300 key 2 mousedown 1 mousemove 1000 600 mouseup 1 mousemove 200 880");
    wait_until("the spray shows", || screen.count(0x010101) > 5000);
    screen.act("mousemove 200 318 click 1");
    wait_until("the slider brings a seventh color", || screen.count(0x00ff00) > 1000);
    assert!(screen.count(0x010101) > 5000);

    screen.act("mousemove 188 54 click 1");
    wait_until("Life shows", || screen.count(0xf5e9a8) > 1000 && screen.count(0x00ff00) == 0);
    screen.act("mousemove 80 54 click 1");
    wait_until("the first world is back", || {
        screen.count(0x00ff00) > 1000 && screen.count(0x010101) > 5000
    });

    replace_in(&preset, "#010101", "#0000ff");
    wait_until("the edit shows", || screen.count(0x0000ff) > 5000 && screen.count(0x00ff00) > 1000);
    screen.act("key ctrl+q");
    window.wait_for_exit();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_mutation_takes_one_click_and_one_line_and_no_compiler() {
    let bench = Workbench::new();
    // All cells have the first color, and only a mutation can bring the third.
    let palette = "palette.colors = ['#000000', '#ff0001', '#000000', '#00ff00']";
    bench.write("a.toml", format!("rule = 'rps'\nstart.density = 0\n{palette}"));
    let screen = Screen::new(&bench);
    let mut command = bench.command("a.toml");
    command
        .env_clear()
        .env("HOME", bench.path("empty"))
        .env("PATH", "")
        .env("DISPLAY", &screen.display);
    let mut window = Running(command.spawn().unwrap());
    wait_until("the world shows", || screen.count(RED) > 10_000);
    screen.act("mousemove 222 15 click 1 mousemove 260 74 click 1");
    // This is the color of the editor's background.
    wait_until("the editor shows", || screen.count(0x0d0f14) > 200_000);
    screen.act("key ctrl+End");
    let mut typing = Command::new("xdotool");
    typing
        .args(["type", "any -> 1 + random(colors) if chance(0.01)"])
        .env("DISPLAY", &screen.display);
    assert!(typing.status().unwrap().success());
    assert_eq!(screen.count(0x00ff00), 0);
    screen.act("key ctrl+s");
    wait_until("mutants show", || screen.count(0x00ff00) > 100);
    screen.act("key ctrl+q");
    window.wait_for_exit();
    assert!(bench.read("rules/my-rps.ca").ends_with("\nany -> 1 + random(colors) if chance(0.01)"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_killed_window_offers_its_world_at_the_next_start() {
    let bench = Workbench::new();
    bench.write(
        "red.toml",
        "rule = 'life'\npalette.colors = ['#000000', '#ff0001']\nstart.seed = 4",
    );
    let screen = Screen::new(&bench);
    let window = screen.open("red.toml");
    // A world that was only looked at is not autosaved, so this steps it and lets it run on.
    wait_until("the world shows", || screen.count(RED) > 1000);
    screen.act("mousemove 900 20 key n space");
    let saved = || autosaved_world(&bench);
    wait_until("it is autosaved", || saved().is_some());
    let first = saved();
    wait_until("it is autosaved again", || saved() != first);
    drop(window);
    bench.write("saved.toml", saved().unwrap());
    let generation = &bench.json("saved.toml --steps 0")["generation"];
    assert_eq!(
        bench.cells("saved.toml --steps 0"),
        bench.cells(&format!("red.toml --steps {generation}"))
    );

    let _window = screen.open("");
    wait_until("the offer is taken", || {
        screen.act("mousemove 680 92 click 1");
        screen.count(RED) > 1000
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn sigint_autosaves_a_fresh_drawing() {
    assert_signal_autosaves("INT");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn sigterm_autosaves_a_fresh_drawing() {
    assert_signal_autosaves("TERM");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn sighup_autosaves_a_fresh_drawing() {
    assert_signal_autosaves("HUP");
}

/// Signals the host and its workers together, as a terminal or a scheduler does.
fn assert_signal_autosaves(signal: &str) {
    for _ in 0..5 {
        let bench = Workbench::new();
        let screen = Screen::new(&bench);
        let mut window = screen.open_red_world();
        screen.act("key c");
        wait_until("the world is cleared", || screen.count(RED) == 0);
        screen.act("mousemove 1000 400 click 1");
        screen.wait_for_one_cell();

        let host = window.0.id();
        let workers = children_of(host);
        assert!(!workers.is_empty());
        // On a busy machine the timed autosave may come first, and then this try proves nothing.
        if autosaved_world(&bench).is_some() {
            continue;
        }
        let command = format!("kill -{signal} {host} {}", workers.join(" "));
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
        wait_until("the window closes", || window.0.try_wait().unwrap().is_some());
        assert_eq!(window.0.wait().unwrap().code(), Some(130));
        bench.write("saved.toml", autosaved_world(&bench).expect("the world is autosaved"));
        assert_eq!(bench.json("saved.toml --steps 0")["population"], 1);
        return;
    }
    panic!("the timed autosave came before the signal in every try");
}

/// The text of Life's autosaved world.
fn autosaved_world(bench: &Workbench) -> Option<String> {
    let folder = std::fs::read_dir(bench.path("autosave")).ok()?.next()?.ok()?;
    std::fs::read_to_string(folder.path().join("life.toml")).ok()
}

fn children_of(parent: u32) -> Vec<String> {
    let parent_line = format!("PPid:\t{parent}");
    let mut children = Vec::new();
    for process in std::fs::read_dir("/proc").unwrap().flatten() {
        let status = std::fs::read_to_string(process.path().join("status")).unwrap_or_default();
        if status.lines().any(|line| line == parent_line) {
            children.push(process.file_name().into_string().unwrap());
        }
    }
    children
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn whole_paths_are_typed_to_open_and_to_save() {
    let bench = Workbench::new();
    bench.write("far/blue.toml", RED_WORLD.replace("#ff0001", "#0100ff"));
    bench.write("window.toml", "system_file_dialog = false");
    let screen = Screen::new(&bench);
    let _window = screen.open_red_world();
    screen.act("key ctrl+o");
    wait_until("the dialog dims the world", || screen.count(RED) == 0);
    screen.act(&format!("type {}", bench.path("far/blue.toml").display()));
    screen.act("key Return");
    wait_until("the file shows", || screen.count(0x0100ff) > 1000);
    screen.act("key ctrl+s");
    wait_until("the dialog dims the world", || screen.count(0x0100ff) == 0);
    screen.act("type copy.rle");
    screen.act("key Return");
    wait_until("it is saved beside the other", || bench.path("far/copy.rle").exists());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_systems_file_dialog_is_used_where_there_is_one_and_the_title_names_the_file() {
    use std::os::unix::fs::PermissionsExt;
    let bench = Workbench::new();
    bench.write("red.toml", RED_WORLD);
    bench.write("blue é.toml", RED_WORLD.replace("#ff0001", "#0100ff"));
    // This stands in for zenity, and gives a name with no extension when saving.
    let [opened, saved] =
        ["blue é.toml", "copy"].map(|name| bench.path(name).display().to_string());
    let script =
        format!("#!/bin/sh\ncase $* in *--save*) echo '{saved}';; *) echo '{opened}';; esac");
    bench.write("bin/zenity", script);
    std::fs::set_permissions(bench.path("bin/zenity"), PermissionsExt::from_mode(0o755)).unwrap();
    let screen = Screen::new(&bench);
    let mut command = bench.command("red.toml");
    command.env("PATH", bench.path("bin")).env("DISPLAY", &screen.display);
    command
        .env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", bench.path("no-bus").display()));
    let _window = Running(command.spawn().unwrap());
    wait_until("the world shows", || screen.count(RED) > 1000);

    screen.act("key ctrl+o");
    wait_until("the file shows", || screen.count(0x0100ff) > 1000);
    let title = || screen.run("xdotool", &format!("getwindowname {}", screen.window_id()));
    wait_until("the title names it", || title() == "blue é.toml – Life – rulelab\n");
    screen.act("key ctrl+s");
    wait_until("it is saved", || bench.path("copy.toml").exists());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_size_is_remembered_and_comes_back_after_the_full_screen() {
    let bench = Workbench::new();
    let screen = Screen::new(&bench);
    let has_size = |size: &str| {
        let geometry =
            || screen.run("xdotool", &format!("getwindowgeometry {}", screen.window_id()));
        wait_until(size, || geometry().contains(size));
    };
    let mut window = screen.open_red_world();
    screen.act(&format!("windowsize {} 1000 700", screen.window_id()));
    let is_noted = || {
        std::fs::read_to_string(bench.path("window.toml")).is_ok_and(|text| text.contains("700"))
    };
    wait_until("the size is noted", is_noted);
    for size in ["1280x900", "1000x700", "1280x900"] {
        screen.act("key F11");
        has_size(size);
    }
    screen.act("key ctrl+q");
    window.wait_for_exit();
    wait_until("the window is gone", || screen.count(RED) == 0);
    let _window = screen.open_red_world();
    has_size("1000x700");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_kiosk_returns_to_its_lessons_first_page_and_has_one_way_out() {
    let bench = Workbench::new();
    bench.write("presets/life/red.toml", RED_WORLD);
    bench.write("blue.toml", RED_WORLD.replace("#ff0001", "#0100ff"));
    bench.write("tour.toml", "[[page]]\npreset = 'life/red'\n[[page]]\nfile = 'blue.toml'");
    let screen = Screen::new(&bench);
    let mut window = screen.open("tour.toml --kiosk --idle 2");
    wait_until("the first page shows", || screen.count(RED) > 1000);
    screen.act("key ctrl+q Escape F5 ctrl+o Right");
    wait_until("the second page shows", || screen.count(0x0100ff) > 1000);
    wait_until("the first is back", || screen.count(RED) > 1000);
    screen.act("key ctrl+shift+q");
    window.wait_for_exit();
    assert!(!bench.path("autosave").exists() && !bench.path("window.toml").exists());
}

#[test]
fn a_wrong_lesson_or_flag_is_refused_before_any_window() {
    let bench = Workbench::new();
    bench.write("presets/mine.toml", "[[page]]\npreset = 'life/glidr'");
    let wrong_preset = "presets/mine.toml:2: there is no preset `life/glidr`";
    bench.fails("--lesson mine", wrong_preset);
    bench.fails("check presets/mine.toml", wrong_preset);
    bench.fails("--lesson first-step", "did you mean `first-steps`?");
    bench.fails("run presets/mine.toml --steps 1", "this is a lesson");
    for usage in ["--lesson first-steps --rule life", "--idle 5", "--kiosk list"] {
        assert_eq!(bench.command(usage).output().unwrap().status.code(), Some(2), "{usage}");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn shortcuts_work_on_french_german_and_russian_keyboards() {
    // The keycodes of A, Z and Q. On all of these keyboards, that of C is 54.
    for (layout, a, z, q) in [("fr", 24, 25, 38), ("de", 38, 29, 24), ("ru", 38, 52, 24)] {
        let bench = Workbench::new();
        let screen = Screen::new(&bench);
        screen.run("setxkbmap", layout);
        let mut window = screen.open_red_world();
        for (keys, effect, shows_red) in [
            (format!("ctrl+{a}"), "the selection tints every cell", false),
            ("Escape".into(), "the selection is gone", true),
            ("54".into(), "the world is cleared", false),
            (format!("ctrl+{z}"), "the clearing is undone", true),
        ] {
            screen.act(&format!("key {keys}"));
            wait_until(&format!("{layout}: {effect}"), || (screen.count(RED) > 0) == shows_red);
        }
        screen.act(&format!("key ctrl+{q}"));
        window.wait_for_exit();
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn dead_keys_and_altgr_type() {
    let bench = Workbench::new();
    let screen = Screen::new(&bench);
    let _window = screen.open_red_world();
    // Keycode 50 is Shift, 108 is AltGr and 65 is the space bar.  Each title starts with a different
    // digit, so that each gets a file of its own.
    for (layout, keys, title) in [
        ("us -variant intl", "10 48 26 50+49 57 50+48 50+30 48 65", "1éñÜ'"),
        ("de", "11 108+24 108+17 21 38", "2@[á"),
        ("fr", "50+12 34 26 108+19", "3ê@"),
        ("ru", "13 55 56 43", "4мир"),
    ] {
        screen.run("setxkbmap", layout);
        screen.act("key ctrl+40");
        wait_until("the preset's title is selected", || screen.count(SELECTED) > 200);
        screen.act(&format!("key {keys} Return"));
        wait_until(&format!("{title} is saved"), || {
            preset_titles(&bench).iter().any(|saved| saved == title)
        });
        wait_until("the form is gone", || screen.count(SELECTED) == 0);
    }
}

fn preset_titles(bench: &Workbench) -> Vec<String> {
    let mut titles = Vec::new();
    for file in std::fs::read_dir(bench.path("presets/life")).into_iter().flatten() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap_or_default();
        if let Ok(preset) = text.parse::<toml::Table>()
            && let Some(toml::Value::String(title)) = preset.get("title")
        {
            titles.push(title.clone());
        }
    }
    titles
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn what_is_released_outside_the_window_does_not_stay_down() {
    let bench = Workbench::new();
    let screen = Screen::new(&bench);
    let _window = screen.open_red_world();
    screen.act(&format!("windowsize {} 1100 900 key c", screen.window_id()));
    wait_until("the world is cleared", || screen.count(RED) == 0);

    // If Shift stayed down, the press would pan and paint nothing.
    screen.act("keydown shift");
    let connection = screen.connect();
    connection.set_input_focus(InputFocus::NONE, NONE, CURRENT_TIME).unwrap().check().unwrap();
    screen.act("keyup shift");
    connection
        .set_input_focus(InputFocus::NONE, InputFocus::POINTER_ROOT, CURRENT_TIME)
        .unwrap()
        .check()
        .unwrap();
    screen.act("mousemove 1000 400 mousedown 1");
    let cell = screen.wait_for_one_cell();

    // If the button stayed down, the way to the next click would be painted.
    screen.act("mousemove 1200 400 mouseup 1 mousemove 1000 700 mousemove 500 700 click 1");
    wait_until("a second cell is painted", || screen.count(RED) > cell * 3 / 2);
    assert!(screen.count(RED) < 3 * cell);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_dropped_file_opens_and_a_dropped_folder_does_no_harm() {
    let bench = Workbench::new();
    let screen = Screen::new(&bench);
    let _window = screen.open_red_world();
    bench.write("a folder/blue.toml", RED_WORLD.replace("#ff0001", "#0100ff"));
    for name in ["a%20folder", "a%20folder/blue.toml"] {
        drop_on_window(&screen, &format!("file://{}\r\n", bench.path(name).display()));
    }
    wait_until("the file shows", || screen.count(0x0100ff) > 1000);
}

/// Plays a file manager's part in the XDND protocol.
fn drop_on_window(screen: &Screen, uri_list: &str) {
    let connection = screen.connect();
    let atom =
        |name: &str| connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let window = screen.window_id();
    let mut proxy = NONE;
    wait_until("the window accepts drops", || {
        let property =
            connection.get_property(false, window, atom("XdndProxy"), AtomEnum::WINDOW, 0, 1);
        proxy = property
            .unwrap()
            .reply()
            .unwrap()
            .value32()
            .and_then(|mut ids| ids.next())
            .unwrap_or(NONE);
        proxy != NONE
    });
    let source = connection.generate_id().unwrap();
    let root = connection.setup().roots[0].root;
    connection
        .create_window(
            0,
            source,
            root,
            0,
            0,
            1,
            1,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &Default::default(),
        )
        .unwrap();
    connection.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME).unwrap();
    let message =
        ClientMessageEvent::new(32, window, atom("XdndDrop"), [source, 0, CURRENT_TIME, 0, 0]);
    connection.send_event(false, proxy, EventMask::NO_EVENT, message).unwrap();

    wait_until("the drop is finished", || {
        connection.flush().unwrap();
        match connection.poll_for_event().unwrap() {
            Some(Event::SelectionRequest(request)) => {
                let (requestor, property) = (request.requestor, request.property);
                connection
                    .change_property8(
                        PropMode::REPLACE,
                        requestor,
                        property,
                        request.target,
                        uri_list.as_bytes(),
                    )
                    .unwrap();
                let reply = SelectionNotifyEvent {
                    response_type: SELECTION_NOTIFY_EVENT,
                    requestor,
                    property,
                    ..Default::default()
                };
                connection.send_event(false, requestor, EventMask::NO_EVENT, reply).unwrap();
                false
            }
            Some(Event::ClientMessage(message)) => message.type_ == atom("XdndFinished"),
            _ => false,
        }
    });
}
