//! The commands, flags and JSON keys that have been released. These lists may only grow.

use serde_json::Value as Json;

use crate::support::assert_says;
use crate::workbench::Workbench;

const EVERYWHERE: &str = "--dir --threads --engine --isa --memory --hang-timeout --in-process";
const WORLD: &str = "[FILE] --rule --preset --set --size --edges --update --density --seed";

#[test]
fn every_command_keeps_its_flags() {
    let bench = Workbench::new();
    for (command, flags) in [
        ("", format!("{WORLD} --version")),
        ("run", format!("{WORLD} --steps --out --scale --every --json")),
        ("sweep", format!("{WORLD} --vary --seeds --steps --out --shard")),
        ("list", "--json".into()),
        ("init", String::new()),
        ("new", "<ID> --lang".into()),
        ("check", "[ID|PATH]".into()),
        ("bench", "[ID]".into()),
        ("completions", "<SHELL>".into()),
    ] {
        let help = bench.succeeds(&format!("{command} --help"));
        for flag in flags.split_whitespace().chain(EVERYWHERE.split(' ')) {
            assert!(help.split_whitespace().any(|word| word == flag), "{command} {flag}");
        }
    }
    assert_says(&bench.succeeds("completions bash"), "--shard");
}

#[test]
fn json_keeps_its_keys() {
    let bench = Workbench::new();
    let json = |line| serde_json::from_str::<Json>(&bench.succeeds(line)).unwrap();
    let (run, list) = (json("run --steps 1 --json"), json("list --json"));
    let rule = |id| list["rules"].as_array().unwrap().iter().find(|rule| rule["id"] == id).unwrap();
    for (object, keys) in [
        (&run, "rule params seed generation population counts bounds engine step_seconds"),
        (&list, "dir rules"),
        (rule("life"), "id title built_in params presets files"),
        (&rule("life")["params"][0], "key kind default min max"),
        (&rule("life")["params"][3], "key kind default choices"),
        (&rule("life")["presets"][0], "name title about"),
    ] {
        for key in keys.split(' ') {
            assert!(object.get(key).is_some(), "{key} in {object}");
        }
    }
}

/// `tests/worlds/format-1/workbench` has a file with every key of format 1.
#[test]
fn every_key_of_format_1_is_still_read() {
    let bench = Workbench::new();
    for name in ["workbench.toml", "rps/controls.toml", "rps/all.toml", "rps/dot.rle"] {
        let old = crate::support::project("tests/worlds/format-1/workbench").join(name);
        bench.write(&format!("presets/{name}"), std::fs::read(old).unwrap());
    }
    bench.succeeds("check presets/rps/controls.toml");
    let json = bench.json("--steps 0");
    let found = ["seed", "generation", "counts", "bounds"].map(|key| json[key].to_string());
    assert_eq!(found, ["7", "5", "[11,0,1,0,0]", "[0,0,1,1]"]);
}
