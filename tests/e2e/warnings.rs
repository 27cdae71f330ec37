//! Nothing is silent: settings that have no effect, and files that could be overlooked.

use serde_json::{Value as Json, json};

use crate::support::assert_says;
use crate::workbench::Workbench;

const TABLE: &str = "@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0,1,0,2\n";

#[track_caller]
fn warnings_of(bench: &Workbench, line: &str) -> String {
    let outcome = bench.run(line);
    assert_eq!(outcome.status, Some(0), "{}", outcome.err);
    outcome.err
}

#[test]
fn a_density_with_a_pattern_gets_a_warning() {
    let bench = Workbench::new();
    bench.write("a.rle", "3o!");
    for (line, flag) in [
        ("run a.rle --density 0.1", "--density"),
        ("run --preset glider --density 0.1", "--density"),
        ("run --rule wireworld --density 0.1", "--density"),
        ("sweep a.rle --vary density=0.1,0.2", "--vary"),
    ] {
        let warning = format!("warning: {flag}: the world starts from a pattern");
        assert_says(&warnings_of(&bench, &format!("{line} --steps 1")), &warning);
    }
    assert_eq!(warnings_of(&bench, "run --rule life --density 0.1 --steps 1 --out a.toml"), "");
    assert_eq!(warnings_of(&bench, "run a.toml --steps 1"), "");
}

#[test]
fn a_pattern_that_is_read_in_part_gets_a_warning() {
    let bench = Workbench::new();
    bench.write("two.rle", "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n");
    for line in ["run two.rle --steps 0", "sweep two.rle --steps 1", "check two.rle"] {
        assert_says(&warnings_of(&bench, line), "warning: two.rle:3: ");
    }
}

const SOUP: &str = "--rule R1/T1/C4/NM --size 400x250 --seed 1 --steps 0";

fn with_fill(fill: &str) -> Workbench {
    let bench = Workbench::new();
    bench.write("presets/rps/controls.toml", format!("[fill]\ndensity = 1\n{fill}"));
    bench
}

#[test]
fn repeated_states_and_equal_weights_draw_the_cells_of_a_plain_list() {
    let plain = with_fill("states = [1, 2, 4]").cells(SOUP);
    assert_eq!(with_fill("states = [4, 1, 2]\nweights = [5, 5, 5]").cells(SOUP), plain);
    let repeats = with_fill("states = [1, 1, 2, 4]");
    assert_eq!(repeats.cells(SOUP), plain);
    for line in [&format!("run {SOUP}"), "check presets/rps/controls.toml"] {
        let warnings = warnings_of(&repeats, line);
        assert_says(&warnings, "controls.toml:3: `states` names state 1 more than once");
        assert_says(&warnings, "add `weights`");
    }
}

#[test]
fn weights_set_the_shares_of_the_states() {
    for (fill, shares) in [
        ("states = [3, 1, 2]\nweights = [6, 1, 3]", [0.1, 0.3, 0.6, 0.0]),
        ("states = [1, 2, 1]\nweights = [0.5, 1, 2.5]", [0.75, 0.25, 0.0, 0.0]),
        ("weights = [1, 0, 4]", [0.2, 0.0, 0.8, 0.0]),
        ("states = '3..9'\nweights = [1, 3, 9, 9, 9, 9, 9]", [0.0, 0.0, 0.25, 0.75]),
    ] {
        let counts = with_fill(fill).json(SOUP)["counts"].clone();
        for (state, share) in (1..).zip::<[f64; 4]>(shares) {
            // Four standard deviations of the binomial distribution.
            let tolerance = 4.0 * (1e5 * share * (1.0 - share)).sqrt();
            let error = counts[state].as_f64().unwrap() - 1e5 * share;
            assert!(error.abs() <= tolerance, "{fill}: {counts}");
        }
    }
    for (fill, message) in [
        (
            "states = '1..3'\nweights = [1, 2]",
            ":4: `weights` needs one number for each of `states`",
        ),
        ("weights = [0, 0]", ":3: `weights` needs at least one number above 0"),
        ("weights = [1, -1]", ":3: `weights` must be a number from 0"),
        ("weights = 2", ":3: `weights` must be a list"),
    ] {
        with_fill(fill).fails(&format!("run {SOUP}"), message);
    }
}

#[test]
fn a_rule_file_may_have_its_extension_in_capitals() {
    let bench = Workbench::new();
    bench.write("X.RULE", TABLE);
    bench.write("a.rle", "x = 1, y = 1, rule = X\nA!");
    assert_eq!(bench.json("X.RULE --steps 0")["rule"], "table");
    assert_eq!(bench.json("a.rle --steps 1")["counts"], json!([null, 1, 1]));
}

#[test]
fn list_and_check_see_the_tables_in_the_workbench() {
    let bench = Workbench::new();
    bench.write("rules/Mine.rule", TABLE);
    assert_says(&bench.succeeds("list"), "rules/Mine.rule");
    let list: Json = serde_json::from_str(&bench.succeeds("list --json")).unwrap();
    for rule in list["rules"].as_array().unwrap() {
        let mine = json!([{ "name": "Mine", "param": "file", "path": "rules/Mine.rule" }]);
        assert_eq!(rule["files"], if rule["id"] == "table" { mine } else { json!([]) });
    }
    bench.succeeds("check table");
    bench.write("rules/Broken.rule", TABLE.replace("0,1,0,2", "0,1,0,7"));
    bench.fails("check table", "rules/Broken.rule:5: ");
}

#[test]
fn a_digit_in_a_cells_file_is_not_silently_taken_for_a_count() {
    let bench = Workbench::new();
    for (name, warns) in [("k.cells", true), ("k.lif", false)] {
        bench.write(name, "! My glider\n.O.\n..O\nO9O\n");
        let output = bench.command(&format!("run {name} --steps 0")).output().unwrap();
        let messages = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success());
        assert_eq!(messages.contains(":4: a digit here was read as a count"), warns, "{messages}");
    }
}

#[test]
fn check_finds_a_table_by_the_names_that_list_gives() {
    let bench = Workbench::new();
    bench.write("rules/Mine.rule", TABLE);
    for name in ["Mine", "Mine.rule"] {
        assert_says(&bench.succeeds(&format!("check {name}")), &format!("{name}: ok"));
    }
}
