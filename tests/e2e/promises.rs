//! The commands, flags, JSON keys and CSV columns that have been released. These lists may only grow.

use serde_json::Value as Json;

use crate::support::assert_says;
use crate::workbench::Workbench;

const EVERYWHERE: &str = "--dir --threads --engine --isa --memory --hang-timeout --in-process";
const WORLD: &str =
    "[FILE] --rule --preset --set --size --edges --update --density --seed --show --color-map";

#[test]
fn every_command_keeps_its_flags() {
    let bench = Workbench::new();
    for (command, flags) in [
        ("", format!("{WORLD} --version --lesson --present --kiosk --idle")),
        ("run", format!("{WORLD} --steps --out --scale --every --json --until --hexagons")),
        (
            "sweep",
            format!(
                "{WORLD} --vary --seeds --steps --out --shard --until --average-from --series --every"
            ),
        ),
        ("identify", format!("{WORLD} --steps --json")),
        ("list", "--json".into()),
        ("init", String::new()),
        ("new", "<ID> --lang --from".into()),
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
    let until = json("run --rule epidemic --steps 1 --until generation==1 --json");
    let identified = json("identify --preset glider --json");
    let census = json("identify --preset r-pentomino --json");
    for (object, keys) in [
        (&run, "rule params seed generation population counts bounds engine step_seconds"),
        (&until, "measures stopped"),
        (&census, "pattern settled generations lifespan objects unidentified_cells"),
        (&census["objects"][0], "apgcode count period name kind speed"),
        (&identified["pattern"], "apgcode period name kind speed"),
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

#[test]
fn tables_keep_their_columns() {
    let bench = Workbench::new();
    bench.write(
        "a.ca",
        "states 2\nparam k = 1 in 1..2\nany -> count(1) == k\nmeasure m = total(self)",
    );
    bench.succeeds("run a.ca --size 8x8 --steps 2 --out run.csv");
    bench.succeeds("sweep a.ca --size 8x8 --vary k=1..2 --steps 2 --average-from 1 --out sweep.csv --series series.csv");
    let head = |name: &str| bench.read(name).lines().next().unwrap().to_owned();
    assert_eq!(head("run.csv"), "generation,population,activity,state_0,state_1,m");
    assert_eq!(
        head("sweep.csv"),
        "k,seed,outcome,generation,period,population,activity,state_0,state_1,m,mean_population,sd_population,mean_activity,sd_activity,mean_state_0,sd_state_0,mean_state_1,sd_state_1,mean_m,sd_m"
    );
    assert_eq!(head("series.csv"), "k,seed,generation,population,activity,state_0,state_1,m");
}

#[test]
fn a_parameter_with_the_name_of_a_column_is_pointed_out() {
    let bench = Workbench::new();
    bench.write("a.ca", "states 2\nparam period = 1 in 1..2\nany -> count(1) == period");
    assert_says(
        &bench.run("sweep a.ca --size 8x8 --vary period=1..2 --steps 2").err,
        "two columns `period`",
    );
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
