//! Rules with fields on the command line: their files, pictures, tables and faults.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::process::Command;

use crate::arrays::npy;
use crate::support::{self, assert_says, library_name};
use crate::workbench::{Outcome, Workbench, isas};

const GRAZING: &str = include_str!("../plugins/fields.ca");

const RAMP: &str = "param gain = 1.0 in 0.0..1e30
field a = 0.0 in 0.0..4.0
field b = 2.5 in 0.0..4.0
next a = a * gain
start a = x + 2
measure mass = total(a)
";

fn bench_with_rules() -> Workbench {
    let bench = Workbench::new();
    bench.write("rules/grazing.ca", GRAZING);
    bench.write("rules/ramp.ca", RAMP);
    bench
}

pub fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, file) in arrays {
        archive
            .start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(file).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn npy_of_field(height: usize, values: &[f32]) -> Vec<u8> {
    let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    npy("<f4", false, &format!("({height}, {})", values.len() / height), &bytes)
}

/// Each array's values, as bytes.
pub fn arrays_in(archive: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).unwrap();
    let mut arrays = BTreeMap::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).unwrap();
        let mut file = Vec::new();
        entry.read_to_end(&mut file).unwrap();
        arrays.insert(entry.name().unwrap().replace(".npy", ""), file.split_off(128));
    }
    arrays
}

pub fn field_in(archive: &[u8], name: &str) -> Vec<f32> {
    arrays_in(archive)[name].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}

/// The `.npz` that a run ends with.
pub fn arrays(bench: &Workbench, options: &str) -> Vec<u8> {
    bench.succeeds(&format!("run {options} --out out.npz"));
    std::fs::read(bench.path("out.npz")).unwrap()
}

#[test]
fn one_rule_in_three_languages_has_the_same_bits_on_any_processor_and_across_a_save() {
    let bench = bench_with_rules();
    let flags = ["-lm".into()];
    bench.write(&library_name("fields"), support::compile("tests/plugins/fields.c", &flags));
    bench.add_rust_rule("fields-rust", include_str!("../plugins/fields.rs"));
    let rules = ["grazing", "fields-c", "fields-rust"];
    for rule in rules {
        bench.succeeds(&format!("check {rule}"));
    }
    for world in ["--size 131x150", "--size 70x33 --edges dead --set radius=9", "--size 3x2"] {
        let expected = arrays(&bench, &format!("--rule grazing {world} --seed 7 --steps 9"));
        let measures =
            &bench.json(&format!("--rule grazing {world} --seed 7 --steps 9"))["measures"];
        assert!(field_in(&expected, "grass").iter().any(|&grass| grass > 0.0 && grass < 1.0));
        for rule in rules {
            let start = format!("--rule {rule} {world} --seed 7");
            for (isa, threads) in isas().iter().zip([1, 4, 2, 3]) {
                let options = format!("{start} --steps 9 --isa {isa} --threads {threads}");
                assert!(arrays(&bench, &options) == expected, "{options}");
            }
            bench.succeeds(&format!("run {start} --steps 4 --out saved.toml"));
            assert!(bench.read("saved.toml").starts_with("format = 2\n"));
            assert!(arrays(&bench, "saved.toml --steps 5") == expected, "{start}");
            let food = |measures: &serde_json::Value| measures["food"].as_f64().unwrap() as f32;
            assert_eq!(food(&bench.json("saved.toml --steps 5")["measures"]), food(measures));
        }
    }
}

#[test]
fn check_finds_each_fault_in_a_rule_with_fields() {
    let bench = Workbench::new();
    let library = library_name("faulty");
    let build = |fault: &str| {
        bench.write(
            &library,
            support::compile("tests/plugins/faulty_fields.c", &[format!("-DFAULT={fault}")]),
        );
    };
    build("NONE");
    bench.succeeds(&format!("check {library}"));
    for (fault, message) in [
        ("LEAVES_UNWRITTEN", "leaves the field `heat` unwritten"),
        ("WRITES_OUTSIDE", "writes outside its rectangle"),
        ("READS_TOO_FAR", "vary between tilings"),
        ("FALSELY_QUIESCENT", "claims to be quiescent"),
        ("BAD_NAME", "`state` is not a valid name for a field"),
        ("BAD_RANGE", "spans 0 to 0"),
        ("TOO_MANY", "it has 9 fields"),
        ("NEEDS_THE_PLANE", "fields need a finite world"),
    ] {
        build(fault);
        bench.fails(&format!("check {library}"), message);
    }
}

#[test]
fn an_archive_sets_the_size_and_a_field_that_it_lacks_is_at_rest() {
    let bench = bench_with_rules();
    let by_column: Vec<u8> =
        [0.1f64, 4.0, 2.0, 5.0, 3.0, -6.0].iter().flat_map(|value| value.to_be_bytes()).collect();
    bench.write("in.npz", npz(&[("a", npy(">f8", true, "(2, 3)", &by_column))]));
    let written = arrays(&bench, "in.npz --rule ramp --set gain=2 --steps 1");
    assert_eq!(field_in(&written, "a"), [0.2, 4.0, 6.0, 8.0, 10.0, -12.0]);
    assert_eq!(field_in(&written, "b"), [2.5; 6]);
    let written = arrays(&bench, "in.npz --rule ramp --size 5x2 --steps 0");
    assert_eq!(field_in(&written, "a")[..5], [0.0, 0.1, 2.0, 3.0, 0.0]);

    bench.write("glider.rle", "bo$2bo$3o!");
    bench.succeeds("run glider.rle --size 9x9 --steps 0 --out glider.npz");
    assert_eq!(bench.cells("glider.npz --steps 4"), bench.cells("glider.rle --size 9x9 --steps 4"));
}

#[test]
fn a_wrong_archive_is_refused_with_its_cause() {
    let bench = bench_with_rules();
    let good = || npy_of_field(2, &[0.0; 6]);
    let mut cut = npz(&[("a", good())]);
    cut.truncate(cut.len() - 30);
    for (archive, message) in [
        (npz(&[("A", good())]), "the rule has no field `A`; did you mean `a`?"),
        (npz(&[("arr_0", good())]), "has been given no name"),
        (npz(&[]), "it holds no array"),
        (
            npz(&[("a", good()), ("b", npy_of_field(3, &[0.0; 6]))]),
            "`b`: its shape is (3, 2), but that of `a` is (2, 3)",
        ),
        (npz(&[("a", npy_of_field(2, &[0.0, 0.0, 0.0, f32::NAN]))]), "`a`: it holds NaN at [1, 1]"),
        (
            npz(&[("a", npy("<f8", false, "(1, 1)", &1e300f64.to_le_bytes()))]),
            "it holds 1e300 at [0, 0]",
        ),
        (npz(&[("a", npy("<c8", false, "(1, 1)", &[0; 8]))]), "astype(\"float32\")"),
        (npz(&[("state", good())]), "`state`: it holds floating-point numbers"),
        (npz(&[("a", npy("<f4", false, "(30000, 30000)", &[]))]), "needs 4292 MiB"),
        (npz(&[("a", b"hello, world".to_vec())]), "does not start like a file from numpy.save"),
        (cut, "damaged or cut short"),
        (good(), "save it under that field's name with numpy.savez"),
    ] {
        bench.write("in.npz", archive);
        bench.fails("run in.npz --rule ramp --steps 0", message);
    }
    bench.write("in.npz", npz(&[("a", good())]));
    bench.fails("run in.npz --steps 0", "the rule has no fields");
}

#[test]
fn a_format_that_cannot_hold_fields_says_so() {
    let bench = bench_with_rules();
    for name in ["a.rle", "a.mc", "a.cells", "a.npy"] {
        bench.fails(
            &format!("run --rule ramp --steps 1 --out {name}"),
            "only fields; use .npz or .toml",
        );
        assert!(!bench.path(name).exists());
        let outcome = bench.run(&format!("run --rule grazing --size 20x20 --steps 1 --out {name}"));
        assert_says(&outcome.err, &format!("note: {name} holds the states, but not the fields"));
        assert!(outcome.status == Some(0) && bench.path(name).exists());
    }
}

#[test]
fn states_are_of_no_use_to_a_rule_that_has_only_fields() {
    let bench = bench_with_rules();
    bench.write("glider.rle", "bo$2bo$3o!");
    assert_says(&bench.run("run glider.rle --rule ramp --steps 0").err, "states have no effect");
    bench.fails("run --rule ramp --steps 1 --until population==0", "`population` counts states");
    bench.succeeds("run --rule grazing --size 9x9 --steps 1 --until population==0");
}

#[test]
fn a_saved_world_keeps_its_values_when_the_resting_value_changes() {
    let bench = Workbench::new();
    bench.write(
        "rules/sea.ca",
        "param level = 0.5 in 0.0..1.0\nfield a = level in 0.0..1.0\nnext a = a + (x == 0)",
    );
    bench.succeeds("run --rule sea --size 3x1 --steps 1 --out saved.toml");
    assert_eq!(
        field_in(&arrays(&bench, "saved.toml --set level=0 --steps 0"), "a"),
        [0.5, 1.5, 0.5]
    );
}

#[test]
fn pictures_show_the_chosen_field_in_its_color_map() {
    let bench = bench_with_rules();
    let pixels = |options: &str| {
        bench.succeeds(&format!("run --rule ramp --size 5x1 --steps 0 --out a.png {options}"));
        let mut decoder =
            png::Decoder::new(Cursor::new(std::fs::read(bench.path("a.png")).unwrap()));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut pixels = [[0; 3]; 5];
        decoder.read_info().unwrap().next_frame(pixels.as_flattened_mut()).unwrap();
        pixels
    };
    // The ends of viridis, as van der Walt and Smith published it.
    assert_eq!([pixels("")[0], pixels("")[4]], [[0x44, 0x01, 0x54], [0xfd, 0xe7, 0x25]]);
    assert_eq!(pixels("--color-map gray").map(|[red, ..]| red), [0, 64, 128, 191, 255]);
    bench.write("presets/ramp/controls.toml", "[view]\nshow = 'b'\ncolor_map = 'Gray'");
    assert_eq!(pixels(""), [[159; 3]; 5]);
    bench.succeeds("run --rule ramp --size 5x1 --set gain=0.5 --show a --steps 1 --out a.gif");
    assert_eq!(
        support::gif_frames(&bench.path("a.gif")),
        [[0, 64, 128, 191, 255], [0, 32, 64, 96, 128]]
    );

    bench.fails("run --rule ramp --steps 0 --show c", "--show: the rule has no field `c`");
    bench.fails("run --rule life --steps 0 --color-map magma", "the rule has none");
    bench.write("presets/ramp/controls.toml", "[view]\nshow = 'c'\n[[brush]]\nsets = { d = 1 }");
    let warnings = bench.run("run --rule ramp --steps 0 --density 0.5").err;
    for warning in [
        "controls.toml:2: `show` has no effect",
        "controls.toml:4: part of this brush",
        "fields start at rest",
    ] {
        assert_says(&warnings, warning);
    }
}

#[test]
fn a_run_that_overflows_fails_but_leaves_the_last_whole_generation() {
    let bench = bench_with_rules();
    let line = "run --rule ramp --size 5x1 --set gain=1e15 --steps 9 --out last.toml";
    bench.fails(line, "rules/ramp.ca:4:");
    bench.fails(
        line,
        "stopped at generation 2: in the next generation, the field `a` is not finite at (-1, 0)",
    );
    assert_eq!(bench.json("last.toml --steps 0")["generation"], 2);
}

#[test]
fn a_sweep_measures_and_judges_fields() {
    let bench = bench_with_rules();
    bench.succeeds(
        "sweep --rule ramp --size 5x1 --vary gain=0,1,2 --steps 3 --out a.csv --out a.png",
    );
    let mut table = csv::Reader::from_path(bench.path("a.csv")).unwrap();
    let rows: Vec<BTreeMap<String, String>> = table.deserialize().map(Result::unwrap).collect();
    let found: Vec<_> =
        rows.iter().map(|row| ["outcome", "mass", "activity"].map(|key| &*row[key])).collect();
    assert_eq!(found, [["empty", "0", "0.8"], ["frozen", "10", "0"], ["active", "80", "0.8"]]);
}

#[test]
#[ignore = "needs Python with numpy and pandas"]
fn numpy_and_rulelab_read_each_others_archives() {
    let bench = bench_with_rules();
    let program = r#"
import subprocess, sys, numpy as np
random = np.random.default_rng(1)
state = random.integers(0, 2, (5, 70))
for number, kind in enumerate(["<f4", ">f4", "<f8", ">f8", "<i8", "u1", "bool"]):
    grass = (3 * random.random((5, 70))).astype(kind, order="CF"[number % 2])
    [np.savez, np.savez_compressed][number // 2 % 2]("in.npz", grass=grass, state=state)
    subprocess.run([sys.argv[1], *"run in.npz --dir . --rule grazing --steps 0 --out out.npz".split()], check=True)
    back = np.load("out.npz")
    assert list(back) == ["state", "grass", "scent"]
    assert [back[name].dtype for name in back] == [np.uint8, np.float32, np.float32]
    assert (back["state"] == state).all() and (back["grass"] == grass.astype("f4")).all(), kind
    assert back["scent"].shape == (5, 70) and not back["scent"].any()
"#;
    let mut python = Command::new("python3");
    python.args(["-c", program, env!("CARGO_BIN_EXE_rulelab")]).current_dir(bench.path(""));
    let outcome = Outcome::of(&mut python);
    assert_eq!(outcome.status, Some(0), "{}", outcome.err);
}
