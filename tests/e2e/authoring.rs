//! From `rulelab new` to a finished rule.

use std::process::Command;

use crate::support::{assert_says, project, replace_in};
use crate::workbench::{Outcome, Workbench};

#[test]
fn both_templates_evolve_alike_and_pass_check() {
    let bench = Workbench::new();
    bench.succeeds("new in-rust");
    bench.succeeds("new in-c --lang c");
    let after = |rule: &str, steps| bench.cells(&format!("--rule {rule} --seed 1 --steps {steps}"));
    assert!(
        after("in-rust", 200) == after("in-c", 200) && after("in-c", 200) != after("in-c", 201)
    );
    for rule in ["in-rust", "in-c"] {
        let outcome = bench.run(&format!("check {rule}"));
        assert_eq!((outcome.status, &*outcome.err), (Some(0), ""));
    }
    let mut test = Command::new("cargo");
    assert_says(
        &Outcome::of(test.args(["test", "--offline"]).current_dir(bench.path("rules/in-rust"))).out,
        "1 passed",
    );

    let source = bench.path("rules/in-rust/src/lib.rs");
    replace_in(
        &source,
        "let firing =",
        "assert!(cell.generation() < 1000, \"too old\");\nlet firing =",
    );
    replace_in(&source, ".pure(true)", "");
    bench.fails(
        "run --rule in-rust --steps 2000",
        "failed at generation 1000: panicked at src/lib.rs:32:9: too old",
    );
    replace_in(&source, "firing >= 1", "firin >= 1");
    bench.fails(
        "run --rule in-rust --steps 1",
        "rules/in-rust/src/lib.rs:35: cannot find value `firin`",
    );
    replace_in(&bench.path("rules/in-c/in-c.c"), "firing >= 1", "firin >= 1");
    bench.fails("check in-c", "rules/in-c/in-c.c:24: ");
}

#[test]
fn new_refuses_a_taken_or_invalid_id_and_overwrites_nothing() {
    let bench = Workbench::new();
    bench.write("presets/kept/start.toml", "title = 'Mine'");
    for (id, message) in [
        ("life", "already a rule"),
        ("kept", "already exists"),
        ("sdk", "reserved"),
        ("../up", "not a valid"),
        ("Big", "not a valid"),
        ("''", "not a valid"),
    ] {
        bench.fails(&format!("new {id}"), message);
    }
    assert_eq!(bench.read("presets/kept/start.toml"), "title = 'Mine'");
    assert!(!bench.path("rules").exists());
}

#[test]
fn only_a_stale_source_needs_a_compiler_and_a_missing_one_is_named() {
    let bench = Workbench::new();
    let without_compilers = |line| bench.run_without_compilers(line);
    bench.succeeds("new in-rust");
    bench.succeeds("new in-c --lang c");
    assert_says(&without_compilers("run --rule in-rust --steps 1").err, "install Rust");
    assert_says(&without_compilers("run --rule in-c --steps 1").err, "install a C compiler");
    bench.succeeds("run --rule in-c --steps 1");
    assert_eq!(without_compilers("run --rule in-c --steps 1").status, Some(0));
    for file in ["Cargo.toml", "src/lib.rs", "src/notation.rs"] {
        bench.write(
            &format!("rules/life/{file}"),
            std::fs::read(project("rules/life").join(file)).unwrap(),
        );
    }
    assert_eq!(without_compilers("run --rule life --steps 1").status, Some(0));
    replace_in(&bench.path("rules/life/src/lib.rs"), "&[3]", "&[3, 6]");
    assert_says(&without_compilers("run --rule life --steps 1").err, "install Rust");
}

/// The compiler is a script that saves a file before and after it first compiles.
#[test]
#[cfg(unix)]
fn a_save_during_a_build_never_leaves_the_wrong_code_in_the_cache() {
    for (before, after, states) in [
        // The compiler reads a version that is gone again when it ends.
        ("cp four.h rules/mine/near.h", "cp two.h rules/mine/near.h", 4),
        // A header changes after it was read, and before it is known to be a dependency.
        (":", "cp four.h far.h", 6),
        (":", ":", 4),
    ] {
        let bench = Workbench::new();
        for name in ["two.h", "far.h", "rules/mine/near.h"] {
            bench.write(name, "+ 2\n");
        }
        bench.write("four.h", "+ 4\n");
        let code = include_str!("../plugins/echo.c").replace("\"echo\"", "\"mine\"");
        let sum = "states =\n#include \"near.h\"\n#include \"../../far.h\"\n;";
        bench.write("rules/mine/mine.c", code.replace("states = 2;", sum));
        let script = format!(
            "case \"$*\" in *-shared*) echo >> builds ;; esac
            if [ -e began ]; then exec cc \"$@\"; fi
            touch began; {before}; cc \"$@\"; {after}"
        );
        bench.write("cc.sh", script);
        for _ in 0..2 {
            let mut command = bench.command("run --rule mine --size 4x4 --steps 0 --json");
            let outcome = Outcome::of(command.env("CC", "sh cc.sh"));
            let json: serde_json::Value = serde_json::from_str(&outcome.out).expect(&outcome.err);
            assert_eq!(json["counts"].as_array().unwrap().len(), states, "{after}");
        }
        let builds = if after == ":" { 1 } else { 2 };
        assert_eq!(bench.read("builds").lines().count(), builds, "{after}");
    }
}

#[test]
fn no_built_in_needs_a_compiler_or_a_writable_workbench() {
    let bench = Workbench::new();
    // Not even root can create a folder inside a file.
    bench.write("file", "");
    let run = |arguments: &[&str]| {
        let mut command = crate::workbench::rulelab();
        command.args(arguments).arg("--dir").arg(bench.path("file/workbench"));
        let outcome = Outcome::of(command.env("PATH", "").env_remove("CARGO").env_remove("CC"));
        assert_eq!((outcome.status, &*outcome.err), (Some(0), ""), "{arguments:?}");
        outcome.out
    };
    let list: serde_json::Value = serde_json::from_str(&run(&["list", "--json"])).unwrap();
    let rules = list["rules"].as_array().unwrap();
    assert!(rules.iter().any(|rule| rule["id"] == "wireworld"));
    for rule in rules {
        run(&["run", "--rule", rule["id"].as_str().unwrap(), "--steps", "1"]);
    }
}

#[test]
fn a_copy_of_wireworld_is_built_only_once_it_differs() {
    let bench = Workbench::new();
    let without_compiler = || bench.run_without_compilers("run --rule wireworld --steps 1");
    let source = "rules/wireworld/wireworld.c";
    bench.write(source, std::fs::read(project(source)).unwrap());
    assert_eq!(without_compiler().status, Some(0));
    bench.write("rules/wireworld/more.c", "int more;");
    assert_says(&without_compiler().err, "install a C compiler");
    std::fs::remove_file(bench.path("rules/wireworld/more.c")).unwrap();

    bench.write("wire.rle", "x = 2, y = 1, rule = WireWorld\nAC!");
    assert_eq!(bench.json("wire.rle --steps 1")["counts"], serde_json::json!([null, 1, 1, 0]));
    replace_in(&bench.path(source), "heads == 1 || ", "");
    assert_eq!(bench.json("wire.rle --steps 1")["counts"], serde_json::json!([null, 0, 1, 1]));
}

#[test]
fn every_built_in_passes_check() {
    assert_says(&Workbench::new().succeeds("check"), "wireworld: ok");
}

/// Each of the tutorial's listings follows a line that ends with its file's name and a colon.
#[test]
fn the_tutorial_works() {
    let bench = Workbench::new();
    bench.succeeds("new vote");
    bench.succeeds("new vote-c --lang c");
    let tutorial =
        std::fs::read_to_string(project("docs/writing-rules.md")).unwrap().replace('\r', "");
    let parts: Vec<&str> = tutorial.split("```").collect();
    let listings = parts.chunks_exact(2).filter_map(|pair| {
        let name = pair[0].trim_end().strip_suffix("`:")?.rsplit('`').next()?;
        Some((name, pair[1].split_once('\n')?.1))
    });
    assert_eq!(listings.map(|(name, text)| bench.write(name, text)).count(), 4);
    for file in ["controls.toml", "start.toml"] {
        bench.write(&format!("presets/vote-c/{file}"), bench.read(&format!("presets/vote/{file}")));
    }
    bench.succeeds("check vote");
    bench.succeeds("check vote-c");
    let after = |rule: &str, steps| bench.cells(&format!("--rule {rule} --seed 1 --steps {steps}"));
    assert!(after("vote", 30) == after("vote-c", 30) && after("vote", 30) != after("vote", 0));
    let mut test = Command::new("cargo");
    assert_says(
        &Outcome::of(test.args(["test", "--offline"]).current_dir(bench.path("rules/vote"))).out,
        "1 passed",
    );
}
