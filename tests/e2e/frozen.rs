//! What was written for release 0.2.0 still gives the same cells. Its files must never be edited.

use std::fs;
use std::path::PathBuf;

use crate::fields::{arrays, arrays_in};
use crate::support::{compile, library_name, project};
use crate::workbench::{Workbench, isas};

const PLUGINS: &str = "tests/plugins/frozen-1.1";
const MODES: [&str; 3] = ["cells", "events", "fields"];

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        fs::read_dir(project(folder)).unwrap().map(|file| file.unwrap().path()).collect();
    files.retain(|file| file.extension() == Some(extension.as_ref()));
    files
}

/// Each of the `files` has the arrays beside it that it must reach in 23 generations.
fn assert_each_reaches_its_arrays(files: &[PathBuf], name: &str, options: &str) {
    let bench = Workbench::new();
    for file in files {
        bench.write(name, fs::read(file).unwrap());
        let expected = arrays_in(&fs::read(file.with_extension("npz")).unwrap());
        for isa in isas() {
            let reached = arrays(&bench, &format!("{name} {options} --steps 23 --isa {isa}"));
            assert!(arrays_in(&reached) == expected, "{} {isa}", file.display());
        }
    }
}

#[test]
fn worlds_of_format_2_reach_their_bits() {
    let worlds = files_in("tests/worlds/format-2", "toml");
    assert!(worlds.len() >= 15);
    assert_each_reaches_its_arrays(&worlds, "world.toml", "");
}

#[test]
fn formulas_reach_their_bits() {
    let formulas = files_in("tests/worlds/formulas", "ca");
    assert!(formulas.len() >= 4);
    assert_each_reaches_its_arrays(&formulas, "model.ca", "--size 70x18 --seed 1");
}

#[test]
fn every_key_of_format_2_is_still_read() {
    let bench = Workbench::new();
    for name in [
        "rules/pond.ca",
        "presets/pond/controls.toml",
        "presets/pond/all.toml",
        "presets/tour.toml",
    ] {
        bench.write(name, fs::read(project("tests/worlds/format-2/workbench").join(name)).unwrap());
    }
    for target in ["pond", "presets/tour.toml"] {
        let outcome = bench.run(&format!("check {target}"));
        assert_eq!((outcome.status, &*outcome.err), (Some(0), ""));
    }
    let json = bench.json("--rule pond --steps 0 --out saved.toml");
    assert_eq!([&json["measures"]["soaked"], &json["measures"]["balance"]], [2.0, -8.0]);
    let saved = bench.read("saved.toml");
    assert!(
        ["klein-x", "Puddle", "salt", "magma", "softness"].iter().all(|word| saved.contains(word))
    );
}

/// The cells, fields and measures of `rule` equal those of the formula for that `mode`.
#[track_caller]
fn assert_is_twin(bench: &Workbench, rule: &str, mode: &str) {
    bench.write("twin.ca", fs::read(project(PLUGINS).join(mode).with_extension("ca")).unwrap());
    for edges in ["wrap", "dead"] {
        let [found, expected] = [rule, "twin.ca"].map(|rule| {
            let json = bench.json(&format!(
                "{rule} --size 70x9 --edges {edges} --seed 3 --steps 5 --out a.npz"
            ));
            (json["measures"].clone(), arrays_in(&fs::read(bench.path("a.npz")).unwrap()))
        });
        assert_eq!(found.0, expected.0, "{rule}");
        assert!(found.1 == expected.1, "{rule}");
    }
}

#[test]
fn the_plugin_and_the_language_of_abi_1_1_still_run() {
    let bench = Workbench::new();
    let source = format!("{PLUGINS}/frozen.c");
    bench.write(&library_name("rule"), compile(&source, &[]));
    bench.write(&library_name("language"), compile(&source, &["-DLANGUAGE".into()]));
    bench.succeeds("check frozen");
    for (number, mode) in MODES.iter().enumerate() {
        assert_is_twin(&bench, &format!("--rule frozen --set mode={mode}"), mode);
        bench.write("a.mode", format!("{number}\n"));
        assert_is_twin(&bench, "a.mode", mode);
    }
}

#[test]
fn rust_for_the_sdk_0_1_1_still_builds_and_runs() {
    let bench = Workbench::new();
    let source = fs::read_to_string(project(PLUGINS).join("frozen.rs")).unwrap();
    bench.add_rust_rule("frozen", "");
    // A copy of a built-in rule of the first release names the SDK's version.
    crate::support::replace_in(
        &bench.path("rules/frozen/Cargo.toml"),
        "{ path",
        "{ version = \"0.1.0\", path",
    );
    for (rule, mode) in ["Cells", "Swaps", "Fields"].iter().zip(MODES) {
        bench.write("rules/frozen/src/lib.rs", format!("{source}rulelab_sdk::export!({rule});"));
        assert_is_twin(&bench, "--rule frozen", mode);
    }
}
