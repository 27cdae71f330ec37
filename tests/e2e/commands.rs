//! The command line's contract.

use serde_json::json;

use crate::support::assert_says;
use crate::workbench::{Workbench, isas};

#[test]
fn json_has_the_promised_keys() {
    let bench = Workbench::new();
    bench.write("blinker.rle", "#CXRLE Pos=1,-2 Gen=10\nx = 3, y = 1, rule = B36/S23:P10,8\n3o!");
    let expected = json!({
        "rule": "life", "params": { "birth": [3, 6], "survival": [2, 3], "states": 2, "neighborhood": "moore" },
        "seed": 5, "generation": 11, "population": 3, "counts": [77, 3], "bounds": [2, -3, 1, 3], "engine": "bytes",
        "measures": { "live_share": 3.0 / 80.0 }, "stopped": false,
    });
    assert_eq!(bench.json("blinker.rle --steps 1 --seed 5 --engine bytes --out out.rle"), expected);
    assert_eq!(
        bench.read("out.rle"),
        "#CXRLE Pos=2,-3 Gen=11\nx = 1, y = 3, rule = B36/S23:P10,8\no$o$o!\n"
    );
    assert_eq!(bench.json("blinker.rle --rule B/S --steps 1")["bounds"], json!(null));
}

#[test]
fn later_settings_win() {
    let bench = Workbench::new();
    let colors_and_cells = |options: &str| {
        let json = bench.json(&format!("{options} --steps 0"));
        (json["params"]["colors"].as_u64().unwrap(), json["population"].as_u64().unwrap())
    };
    bench.write("mine.toml", "rule = 'rps'\n[params]\ncolors = 5");
    assert_eq!(colors_and_cells(""), (6, 200 * 200));
    assert_eq!(colors_and_cells("--rule R1/T1/C9/NN"), (9, 256 * 256));
    assert_eq!(colors_and_cells("mine.toml"), (5, 256 * 256));
    assert_eq!(colors_and_cells("mine.toml --preset small-world"), (5, 100 * 100));
    assert_eq!(
        colors_and_cells("mine.toml --preset rps/small-world --set colors=4 --size 3x2"),
        (4, 6)
    );
    bench.write("presets/rps/medium-world.toml", "[params]\ncolors = 7");
    assert_eq!(colors_and_cells(""), (7, 256 * 256));
    bench.write("presets/workbench.toml", "default_rule = 'life'");
    assert_eq!(bench.json("--steps 0")["rule"], "life");
}

#[test]
fn a_fresh_seed_is_reported_and_repeats_the_run() {
    let bench = Workbench::new();
    let first = bench.json("--steps 3");
    assert_eq!(bench.json(&format!("--steps 3 --seed {}", first["seed"])), first);
}

#[test]
fn a_picture_has_the_palette_and_the_cell_size() {
    let bench = Workbench::new();
    bench.write("dot.toml", "rule = 'life'\n[world]\nsize = [3, 2]\ncell_pixels = 2\n[palette]\ncolors = ['#010203', '#fa0']\n[start]\ncells = 'o!'");
    bench.succeeds("run dot.toml --steps 0 --out dot.png");
    let mut decoder =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(bench.path("dot.png")).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut pixels = [0; 6 * 4 * 3];
    let frame = decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (6, 4));
    for (index, pixel) in pixels.chunks(3).enumerate() {
        assert_eq!(
            pixel,
            if [14, 15, 20, 21].contains(&index) { [255, 170, 0] } else { [1, 2, 3] }
        );
    }
}

#[test]
fn list_shows_rules_parameters_and_presets() {
    let bench = Workbench::new();
    assert_says(&bench.succeeds("list"), "gosper-glider-gun");
    let list: serde_json::Value = serde_json::from_str(&bench.succeeds("list --json")).unwrap();
    let rps = list["rules"].as_array().unwrap().iter().find(|rule| rule["id"] == "rps").unwrap();
    assert_eq!(
        rps["params"][0],
        json!({ "key": "colors", "kind": "integer", "min": 2, "max": 255, "default": 3 })
    );
    assert_eq!(rps["presets"][0]["name"], "small-world");
}

#[test]
fn init_copies_the_presets_and_overwrites_nothing() {
    let bench = Workbench::new();
    bench.write("presets/life/glider.toml", "title = 'Mine'");
    assert_says(&bench.succeeds("init"), "kept 1");
    assert_eq!(bench.read("presets/life/glider.toml"), "title = 'Mine'");
    assert_says(&bench.read("presets/rps/small-world.toml"), "Small world");
}

#[test]
fn bad_usage_is_status_2_and_bad_values_status_1() {
    let bench = Workbench::new();
    for usage in [
        "run",
        "run --steps -1",
        "run --steps 1 --size big",
        "run --steps 1 --set colors",
        "run --steps 1 --out x.doc",
        "--rule life list",
    ] {
        assert_eq!(bench.run(usage).status, Some(2), "{usage}");
    }
    for (options, message) in [
        ("--rule lief", "unknown rule `lief`; did you mean `life`?"),
        ("--rule B9/S23", "cannot have 9 neighbors"),
        ("--rule R1/T3/C999/NM", "`colors` must be a whole number from 2 to 255"),
        ("--rule B3/S23:T10,", "is not readable"),
        ("--preset glidr", "did you mean `glider`?"),
        ("--preset life/glider --rule rps", "is a preset of `life`"),
        ("--set color=3", "did you mean `colors`?"),
        ("--size 0x5", "from 1 to 65536"),
        ("--size 65536x65536", "too large"),
        ("--size 9000x9000 --memory 10", "raise it with --memory"),
        ("missing.rle", "missing.rle: cannot read it"),
        ("--out nowhere/x.rle", "its folder does not exist"),
    ] {
        bench.fails(&format!("run --steps 1 {options}"), message);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_points_to_run() {
    let bench = Workbench::new();
    bench.fails("", "rulelab run");
    let outcome = crate::workbench::Outcome::of(bench.command("").env("DISPLAY", ":9876"));
    assert_eq!(outcome.status, Some(1));
    assert!(
        outcome.err.contains("rulelab run") && !outcome.err.contains("panicked"),
        "{}",
        outcome.err
    );
}

#[test]
fn bench_measures_every_instruction_set() {
    let table = Workbench::new().succeeds("bench rps");
    isas().iter().for_each(|isa| assert_says(&table, isa));
}

#[test]
fn bench_says_where_a_file_must_go() {
    let bench = Workbench::new();
    bench.write("mine.ca", "1 -> 0");
    bench.fails("bench mine.ca", "put it into the workbench's `rules` folder");
}

#[test]
fn completions_know_the_presets_whose_names_are_plain_words() {
    let bench = Workbench::new();
    bench.write("presets/life/my-own.toml", "");
    bench.write("presets/life/$(danger).toml", "");
    let script = bench.succeeds("completions bash");
    assert_says(&script, " my-own ");
    assert_says(&script, " larger-than-life ");
    assert!(!script.contains("danger"));
}

#[test]
fn a_saved_world_tells_how_it_differs_from_its_preset() {
    let bench = Workbench::new();
    bench.succeeds("run --preset medium-world --set colors=3 --update sync --steps 0 --out a.toml");
    bench.succeeds("run --preset medium-world --seed 1 --steps 0 --out b.toml");
    let text = |name| std::fs::read_to_string(bench.path(name)).unwrap();
    assert_says(&text("a.toml"), "With colors = 3, update = sync. Before that change: Six");
    assert_says(&text("b.toml"), "about = \"Six colors");
}

#[test]
fn check_tells_the_windows_settings_from_a_preset_of_that_name() {
    let bench = Workbench::new();
    bench.write("window.toml", "theme = 'light'");
    bench.write("presets/life/window.toml", "title = 'A window'");
    bench.succeeds("check window.toml");
    bench.succeeds("check presets/life/window.toml");
    bench.write("window.toml", "thme = 'light'");
    bench.fails("check window.toml", "did you mean `theme`?");
}
