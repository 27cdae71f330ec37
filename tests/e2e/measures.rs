//! Measures, and the options that stop a run, average it and record it.

use serde_json::json;

use crate::support::assert_says;
use crate::support::naive::soup;
use crate::tables::{column, mean_and_deviation, numbers, rows};
use crate::workbench::Workbench;

#[test]
fn the_ecosystem_counts_its_organisms_its_food_and_its_waste() {
    let (bench, grid) = (Workbench::new(), soup(30, 20, true, 32, 1));
    bench.write("in.rle", grid.rle());
    let total =
        |part: fn(u8) -> u8| grid.cells.iter().map(|&state| u32::from(part(state))).sum::<u32>();
    let [organisms, food, waste] =
        [|state| state / 16, |state| state % 4, |state| state / 4 % 4].map(total);
    let result = bench.json("in.rle --rule ecosystem --size 30x20 --steps 0 --out rows.csv");
    assert_eq!(result["measures"], json!({ "organisms": organisms, "food": food, "waste": waste }));
    let table = bench.read("rows.csv");
    assert_says(&table, "state_31,organisms,food,waste\n");
    assert!(table.ends_with(&format!(",{organisms},{food},{waste}\n")));
}

#[test]
fn every_built_in_but_the_rule_table_has_a_measure() {
    let bench = Workbench::new();
    let list: serde_json::Value = serde_json::from_str(&bench.succeeds("list --json")).unwrap();
    for id in list["rules"].as_array().unwrap().iter().map(|rule| rule["id"].as_str().unwrap()) {
        let result = bench.json(&format!("--rule {id} --steps 1"));
        assert_eq!(result["measures"].as_object().unwrap().is_empty(), id == "table", "{id}");
    }
}

#[test]
fn controls_add_measures_and_are_told_what_is_wrong_with_one() {
    let bench = Workbench::new();
    let controls = "presets/wireworld/controls.toml";
    bench.write("in.rle", "x = 7, y = 1\nA2B3C!");
    bench.write(controls, "[[measure]]\nname = 'some'\nstates = '2..'\n[[measure]]\nname = 'signed'\nweights = [0.5, -2]");
    let measures = |world: &str| {
        bench.json(&format!("in.rle --rule wireworld {world} --steps 0"))["measures"].clone()
    };
    assert_eq!(measures("--size 9x1"), json!({ "some": 5, "signed": -0.5 }));
    assert_eq!(measures("--edges infinite"), json!({ "some": 5, "signed": null }));
    assert_says(&bench.run("run --rule wireworld --steps 0").err, "replaces the built-in controls");
    for (keys, message) in [
        ("states = '1'", "controls.toml:1: a measure needs a `name`"),
        ("name = 'a'", "needs `states` to count"),
        ("name = 'a'\nstates = '1'\nweights = [1]", "controls.toml:4: give either"),
        ("name = 'a'\nweights = [nan]", "controls.toml:3: `weights`"),
        ("name = '=1+1'\nstates = '1'", "controls.toml:2: `=1+1` is not a valid name"),
        ("name = 'state_1'\nstates = '1'", "tables have such a column"),
        (
            "name = 'a'\nstates = '1'\n[[measure]]\nname = 'a'",
            "controls.toml:5: there is a measure `a` already",
        ),
    ] {
        bench.write(controls, format!("[[measure]]\n{keys}"));
        bench.fails("run --rule wireworld --steps 0", message);
    }
}

#[test]
fn a_total_of_neighbors_is_the_same_on_every_engine_and_blank_where_it_is_endless() {
    let bench = Workbench::new();
    bench.write(
        "rules/mine.ca",
        "0 -> 1 if count(1) == 3\n1 -> 0 if not count(1) in 2..3\n\
         measure rim = total(self == 0 and count(1) > 0)\nmeasure moment = total(self * x / 3)\n\
         measure lonely = total(count(1) == 0 and x < 0)\nmeasure share = mean(self)",
    );
    bench.write("r.rle", "b2o$2o$bo!");
    let live = bench.cells("r.rle --rule mine --steps 300");
    let around =
        live.keys().flat_map(|&(y, x)| (0..9).map(move |n| (y + n / 3 - 1, x + n % 3 - 1)));
    let rim: std::collections::BTreeSet<_> =
        around.filter(|cell| !live.contains_key(cell)).collect();
    let results = ["bytes", "bits", "hash"].map(|engine| {
        bench.json(&format!("r.rle --rule mine --steps 300 --engine {engine}"))["measures"].clone()
    });
    let moment = live.keys().map(|&(_, x)| x as f64 / 3.0).sum::<f64>();
    assert!((results[0]["moment"].as_f64().unwrap() - moment).abs() < 1e-3);
    let expected =
        json!({ "rim": rim.len(), "moment": results[0]["moment"], "lonely": null, "share": null });
    assert!(results.iter().all(|result| *result == expected), "{results:?}");
}

#[test]
fn a_run_stops_at_the_first_generation_where_its_condition_holds() {
    let bench = Workbench::new();
    let world = "--rule epidemic --size 30x30 --seed 2 --steps 400";
    bench.succeeds(&format!("run {world} --out all.csv"));
    let all = rows(&bench.read("all.csv"));
    type Column<'a> = &'a dyn Fn(&str) -> f64;
    let first = |holds: &dyn Fn(Column) -> bool| {
        all.iter().position(|row| holds(&|name| row[name].parse().unwrap_or(f64::NAN))).unwrap()
    };
    for (condition, generation) in [
        ("sick == 0", first(&|get| get("state_1") == 0.0)),
        ("population>0", 0),
        (
            "activity <= 0.01 and immune_share > 0.5",
            first(&|get| get("activity") <= 0.01 && get("immune_share") > 0.5),
        ),
        (
            "sick < 0 and sick > 0 OR Healthy < state_2",
            first(&|get| get("state_0") < get("state_2")),
        ),
    ] {
        let result =
            bench.json(&format!("{world} --until '{condition}' --out part.csv --out part.gif"));
        assert_eq!((&result["generation"], &result["stopped"]), (&json!(generation), &json!(true)));
        assert_eq!(rows(&bench.read("part.csv")), all[..=generation]);
        let swept = &rows(&bench.succeeds(&format!("sweep {world} --until '{condition}'")))[0];
        assert_eq!(
            (&*swept["outcome"], &swept["generation"]),
            ("stopped", &generation.to_string())
        );
        assert_eq!(swept["immune_share"], all[generation]["immune_share"]);
    }
    assert_eq!(bench.json(&format!("{world} --until 'sick > 900'"))["stopped"], false);
    // The R-pentomino is at its largest in generation 821, which HashLife must not leap over.
    let result =
        bench.json("--preset life/r-pentomino --engine hash --steps 5000 --until 'alive >= 319'");
    assert_eq!(result["generation"], 821);
}

#[test]
fn a_series_does_not_change_whether_a_verdict_or_the_condition_came_first() {
    let bench = Workbench::new();
    for (condition, outcomes) in [
        ("generation >= 300", ["periodic", "empty", "frozen"]),
        ("generation >= 200", ["periodic", "stopped", "frozen"]),
        ("population == 0", ["periodic", "stopped", "frozen"]),
    ] {
        let endings = |options: &str| {
            let world = "--rule life --size 16x16 --steps 501 --seeds 3";
            let table = bench.succeeds(&format!("sweep {world} --until '{condition}' {options}"));
            let columns = ["outcome", "generation", "period"];
            Vec::from_iter(rows(&table).iter().map(|row| columns.map(|name| row[name].clone())))
        };
        let plain = endings("");
        assert_eq!(Vec::from_iter(plain.iter().map(|[outcome, ..]| outcome)), outcomes);
        assert_eq!(endings("--series long.csv"), plain, "{condition}");
        assert_eq!(endings("--average-from 0"), plain, "{condition}");
    }
}

#[test]
fn a_wrong_condition_is_refused_with_its_cause() {
    let bench = Workbench::new();
    for (condition, message) in [
        ("sikc == 0", "did you mean `sick`?"),
        ("state_3 > 0", "states end at 2"),
        ("sick = 0", "use ==,"),
        ("sick", "compares nothing"),
        ("sick == 0 and", "a comparison is missing"),
        ("sick == 0 && immune > 1", "write `and`"),
        ("1 < sick < 3", "compares twice"),
        ("sick_share > 0,5", "`0,5` is no number"),
        ("sick + immune > 5", "is arithmetic"),
        ("state - 1 > 5", "is arithmetic"),
        ("sick) == 0", "is no measure or state"),
        ("sick_share > 5%", "is no number"),
    ] {
        for command in ["run", "sweep"] {
            let outcome =
                bench.run(&format!("{command} --rule epidemic --steps 1 --until '{condition}'"));
            assert_says(&outcome.err, message);
            assert!(outcome.out.is_empty() && outcome.status != Some(0));
        }
    }
}

#[test]
fn a_series_and_its_averages_are_those_of_single_runs_even_past_a_verdict() {
    let bench = Workbench::new();
    let world = "--rule rps --size 12x10 --update sync --set threshold=2";
    let sweep = format!("sweep {world} --vary colors=3,9 --seeds 3 --steps 1100 --average-from 5");
    let table = bench.succeeds(&format!("{sweep} --series long.csv --every 3 --threads 4"));
    let long = bench.read("long.csv");
    assert_eq!(table, bench.succeeds(&format!("{sweep} --threads 1")));
    assert!(column(&table, "outcome").iter().all(|outcome| outcome != "active"));
    assert!(long.starts_with("colors,seed,generation,population,activity,state_0,"));
    let mut series = rows(&long).into_iter();
    for row in rows(&table) {
        let values = format!("--set colors={} --seed {}", row["colors"], row["seed"]);
        bench.succeeds(&format!("run {world} {values} --steps 1100 --out one.csv"));
        let one = bench.read("one.csv");
        for expected in rows(&one).iter().step_by(3) {
            let found = series.next().unwrap();
            assert_eq!((&found["colors"], &found["seed"]), (&row["colors"], &row["seed"]));
            assert!(expected.iter().all(|(name, value)| found[name] == *value), "{found:?}");
        }
        for name in ["activity", "state_1", "diversity"] {
            let values = numbers(&one, name);
            let (mean, deviation) = mean_and_deviation(&values[values.len() - 1096..]);
            let field = |prefix: &str| row[&format!("{prefix}{name}")].parse::<f64>().unwrap();
            assert_eq!(field(""), values[values.len() - 1]);
            assert!(
                (field("mean_") - mean).abs() < 1e-9 && (field("sd_") - deviation).abs() < 1e-9
            );
        }
    }
    assert!(series.next().is_none());

    let mut joined = Vec::new();
    for shard in 1..=6 {
        let part =
            bench.succeeds(&format!("{sweep} --series part.csv --every 3 --shard {shard}/6"));
        assert_eq!(part.lines().next(), table.lines().next());
        joined.extend(rows(&bench.read("part.csv")));
    }
    assert!(joined == rows(&long));
    let names = std::fs::read_dir(bench.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(names.into_iter().all(|name| !name.to_string_lossy().starts_with(".rulelab")));
}

#[test]
fn a_logarithmic_range_has_round_values() {
    let bench = Workbench::new();
    let sweep = |vary: &str| {
        format!("sweep --rule may-leonard --size 4x4 --steps 0 --vary exchange={vary}")
    };
    assert_eq!(
        column(&bench.succeeds(&sweep("0.1..8.1:x3")), "exchange"),
        ["0.1", "0.3", "0.9", "2.7", "8.1"]
    );
    assert_eq!(
        numbers(&bench.succeeds(&sweep("0,1e-3..0.5:x10")), "exchange"),
        [0.0, 0.001, 0.01, 0.1]
    );
    let sizes = bench.succeeds("sweep --rule life --steps 0 --vary size=3x1,2..9:x2");
    assert_eq!(column(&sizes, "size"), ["3x1", "2x2", "4x4", "8x8"]);
    bench.fails(&sweep("1 --vary update=sync"), "--size, --vary: this rule");
    assert_says(&bench.run(&sweep("0.1..0.9")).err, "has only its first value");
    bench.fails(&sweep("0..1:x2"), "must start above 0");
    bench.fails(&sweep("1..2:x1"), "by a factor above 1");
    bench.fails(&sweep("1..2:x1.0000000001"), "too many values");
}

#[test]
fn a_chart_has_a_panel_for_each_measure_and_keeps_text_as_text() {
    let bench = Workbench::new();
    bench.write("a.ca", "# <script>&\nparam p = 0.5 in 0.0..1.0\nany -> chance(p)\nmeasure on = mean(self)\nmeasure none = 1 / 0");
    let sweep = "sweep a.ca --size 9x9 --steps 2 --seeds 3 --out a.svg";
    bench.succeeds(&format!("{sweep} --vary p=0..1:0.25 --vary edges=wrap,dead"));
    let svg = bench.read("a.svg");
    for text in ["&lt;script&gt;&amp;", "on at the end", "none at the end", "edges=dead"] {
        assert_says(&svg, text);
    }
    // Each line rises with p, so its points go right and up.
    let lines = svg
        .lines()
        .filter(|line| line.contains("stroke-width=\"2\"") && line.matches(',').count() == 5);
    let points =
        lines.map(|line| line.split("points=\"").nth(1).unwrap().split(['"', ' ', ',']).take(10));
    let lines: Vec<Vec<u32>> =
        points.map(|numbers| numbers.map(|number| number.parse().unwrap()).collect()).collect();
    assert_eq!(lines.len(), 2);
    assert!(
        lines
            .iter()
            .all(|at| (0..8).step_by(2).all(|n| at[n] < at[n + 2] && at[n + 1] > at[n + 3]))
    );
    bench.succeeds(&format!("{sweep} --vary size=5x5,6x6 --set p=0"));
    // An axis around a flat line at zero has its middle mark at 0, not at a rounding error.
    assert!(!bench.read("a.svg").contains("e-17"));
    assert_says(&bench.read("a.svg"), "6x6");
    bench.fails(sweep, "add a --vary");
    bench.succeeds("sweep --rule B3/S23 --edges infinite --size 9x9 --vary density=0.2,0.4 --steps 2 --out a.svg");
    assert_says(&bench.read("a.svg"), "population at the end");
}

#[test]
fn no_table_has_two_columns_of_one_name() {
    let bench = Workbench::new();
    bench.write("a.ca", "0 -> 1\nmeasure size = total(self)\nmeasure mean_size = 1");
    let outcome = bench.run("sweep a.ca --vary size=2x2 --steps 1");
    assert_says(&outcome.err, "the measured `size` is left out");
    assert_eq!(column(&outcome.out, "size"), ["2x2"]);
    bench.fails("sweep a.ca --steps 1 --average-from 0", "two columns `mean_size`");
}

#[test]
fn a_series_changes_neither_the_outcome_nor_the_last_activity() {
    let bench = Workbench::new();
    // One period of this world is too large to keep, so its repeat is confirmed past the last step.
    bench.write("slow.ca", "states 100\nany -> (self + 1) % 100\nstart (x * x + y) % 100");
    bench.write("glider.rle", "bo$2bo$3o!");
    for world in ["slow.ca --size 300x300 --steps 110", "glider.rle --steps 248"] {
        let [plain, with_series] = ["", "--series long.csv --every 100"]
            .map(|options| rows(&bench.succeeds(&format!("sweep {world} {options}"))).remove(0));
        assert_eq!(plain["outcome"], "periodic");
        for name in ["outcome", "generation", "period", "activity"] {
            assert_eq!(plain[name], with_series[name], "{world}");
        }
    }
}

#[test]
fn a_shard_of_a_huge_sweep_starts_at_once_and_says_if_a_column_is_missing() {
    let bench = Workbench::new();
    bench.write("a.ca", "param a = 0 in 0..999\nparam b = 0 in 0..999\nstates 2 + (a == 999) + 2 * (a * b == 1)\n0 -> 1");
    let sweep = "sweep a.ca --size 2x2 --steps 0 --vary a=0..999 --vary b=0..999";
    let outcome = bench.run(&format!("{sweep} --shard 1002/1000000"));
    assert_says(&outcome.out, "activity,state_0,state_1,state_2\n1,1,1,");
    assert_says(&outcome.err, "some runs have `state_3`");
}
