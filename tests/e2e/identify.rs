//! `rulelab identify`, against the objects that the Life community has named.

use serde_json::{Value as Json, json};

use crate::support::assert_says;
use crate::support::naive::{normalized, read_rle};
use crate::workbench::Workbench;

fn identified(bench: &Workbench, options: &str) -> Json {
    serde_json::from_str(&bench.succeeds(&format!("identify {options} --json"))).unwrap()
}

fn of_cells(cells: &str, rule: &str) -> Json {
    let bench = Workbench::new();
    bench.write("a.rle", format!("x = 0, y = 0, rule = {rule}\n{cells}"));
    identified(&bench, "a.rle")
}

/// As in "8 block, 6 glider".
fn census(found: &Json) -> String {
    let entry = |object: &Json| {
        let name = object["name"].as_str().or(object["apgcode"].as_str()).unwrap();
        format!("{} {name}", object["count"])
    };
    Vec::from_iter(found["objects"].as_array().unwrap().iter().map(entry)).join(", ")
}

/// The censuses are the LifeWiki's. Conway found the R-pentomino, and Charles Corderman the acorn.
#[test]
fn methuselahs_leave_their_known_objects() {
    let r_pentomino = "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf";
    for rule in ["B3/S23", "LifeHistory"] {
        let found = of_cells("b2o$2o$bo!", rule);
        assert_eq!(
            (census(&found), &found["settled"], &found["pattern"]),
            (r_pentomino.into(), &json!(true), &Json::Null)
        );
        let glider = json!({"apgcode": "xq4_153", "count": 6, "period": 4, "name": "glider", "kind": "spaceship", "speed": "c/4 diagonal"});
        assert_eq!((&found["objects"][1], &found["lifespan"]), (&glider, &json!(1103)));
    }
    assert_eq!(of_cells("bo$3bo$2o2b3o!", "B3/S23")["lifespan"], 5206);
    assert_eq!(
        census(&of_cells("bo$3bo$2o2b3o!", "B3/S23")),
        "41 blinker, 34 block, 30 beehive, 13 glider, 8 boat, 5 loaf, 3 ship, 2 barge, 2 pond, 1 mango"
    );
}

#[test]
fn neighbors_are_one_object_only_if_they_act_on_each_other() {
    for (cells, whole, objects) in [
        ("2ob2o$2ob2o!", "bi-block", "2 block"),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "traffic light", "4 blinker"),
        ("2o$o2bo$2b2o!", "aircraft carrier", "1 aircraft carrier"),
        ("2o$o$3bo$2b2o!", "beacon", "1 beacon"),
        ("bo2bo$o$o3bo$4o!", "lightweight spaceship", "1 lightweight spaceship"),
        ("2bo4bo$2ob4ob2o$2bo4bo!", "pentadecathlon", "1 pentadecathlon"),
    ] {
        let found = of_cells(cells, "B3/S23");
        assert_eq!((&found["pattern"]["name"], census(&found)), (&json!(whole), objects.into()));
    }
}

#[test]
fn a_glider_that_is_yet_to_hit_a_block_has_not_settled() {
    // The block lies 300 cells down its way.
    let found = of_cells("bo$2bo$3o300$301b2o$301b2o!", "B3/S23");
    assert!(found["generations"].as_u64().unwrap() > 1200 && found["settled"] == true);
    assert!(!census(&found).contains("1 glider"), "{found}");
    assert_eq!(census(&of_cells("bo$2bo$3o300$341b2o$341b2o!", "B3/S23")), "1 glider, 1 block");
}

/// Catagolue's codes for these must be the ones that rulelab gives their cells.
#[test]
fn published_codes_open_and_identify_as_themselves() {
    let bench = Workbench::new();
    let table = include_str!("../../host/src/format/apgcode.rs");
    let codes = Vec::from_iter(
        table.lines().filter_map(|line| line.strip_prefix("    (\"x")?.split('"').next()),
    );
    assert!(codes.len() > 30);
    for code in codes.iter().map(|rest| format!("x{rest}")) {
        let found = identified(&bench, &code);
        assert_eq!(found["pattern"]["apgcode"], *code);
        assert!(found["pattern"]["name"].is_string());
    }
}

#[test]
fn a_code_may_be_in_a_file_and_name_its_rule() {
    let bench = Workbench::new();
    bench.write("ship.txt", "\u{feff}  https://example.org/object/xq4_153/b36s23\r\n");
    assert_eq!(normalized(&bench.cells("ship.txt --steps 0")), read_rle("3o$2bo$bo!"));
    assert_eq!(bench.json("ship.txt --steps 0")["params"]["birth"], json!([3, 6]));
    let far_apart = normalized(&bench.cells("xs8_33yzy133zzw1 --steps 0"));
    assert_eq!(far_apart, read_rle("2o44b2o$2o44b2o9$2bo!"));
    assert_eq!(of_cells("2o44b2o$2o44b2o!", "B3/S23")["pattern"]["apgcode"], "xs8_33yzy133");
    bench.fails("run xs4_33y --steps 0", "cut short after a `y`");
}

#[test]
fn guns_and_ships_get_their_period_and_speed() {
    let bench = Workbench::new();
    for (options, expected) in [
        ("--preset gosper-glider-gun", "Alone on the plane: gun, period 30."),
        ("xq4_6frc", "spaceship, period 4, c/2 orthogonal, xq4_6frc (lightweight spaceship)"),
        ("--preset t-ship", "spaceship, period 5, c/5 orthogonal"),
        ("--preset bosco", "oscillator, period 166"),
    ] {
        assert_says(&bench.succeeds(&format!("identify {options}")), expected);
    }
    assert_eq!(of_cells("2A$2B!", "/2/3")["pattern"]["speed"], "c orthogonal");
}

#[test]
fn a_gun_whose_gliders_are_stopped_far_away_is_none() {
    let bench = Workbench::new();
    let later = bench.cells("--preset gosper-glider-gun --edges infinite --steps 300");
    let &(y, x) = later.keys().last().unwrap();
    let mut cells = bench.cells("--preset gosper-glider-gun --edges infinite --steps 0");
    // A block on the spot that the first glider has reached by then.
    cells.extend([(y, x), (y + 1, x), (y, x + 1), (y + 1, x + 1)].map(|place| (place, 1)));
    let lines = cells.keys().map(|(y, x)| format!("{x} {y}\n"));
    bench.write("blocked.lif", format!("#Life 1.06\n{}", String::from_iter(lines)));
    assert_eq!(identified(&bench, "blocked.lif --steps 0")["pattern"], Json::Null);
    let gun = identified(&bench, "--preset gosper-glider-gun");
    assert_eq!((&gun["pattern"]["kind"], &gun["settled"]), (&json!("gun"), &Json::Null));
}

#[test]
fn objects_on_a_finite_world_are_counted_across_its_seams() {
    let in_corners = "#CXRLE Pos=-10,-10\no18bo9$8b3o10$o18bo!";
    assert_eq!(census(&of_cells(in_corners, "B3/S23:T20,20")), "1 blinker, 1 block");
    for grid in ["T100,101", "T0,20", "K20*,30"] {
        let found = of_cells("bo$2bo$3o!", &format!("B3/S23:{grid}"));
        assert_eq!(
            (census(&found), &found["settled"]),
            ("1 glider".into(), &json!(true)),
            "{grid}"
        );
    }
    let bench = Workbench::new();
    let found = identified(&bench, "--rule B3/S23 --size 100x80 --seed 1");
    assert_eq!((&found["settled"], &found["unidentified_cells"]), (&json!(true), &json!(0)));
    // A still life's code has its population, and a blinker has 3 cells.
    let cells = |object: &Json| {
        let code = object["apgcode"].as_str().unwrap();
        let each =
            if code == "xp2_7" { 3 } else { code[2..code.find('_').unwrap()].parse().unwrap() };
        each * object["count"].as_u64().unwrap()
    };
    let later = bench
        .json(&format!("--rule B3/S23 --size 100x80 --seed 1 --steps {}", found["generations"]));
    assert_eq!(
        later["population"],
        found["objects"].as_array().unwrap().iter().map(cells).sum::<u64>()
    );
}

#[test]
fn what_does_not_settle_or_cannot_be_identified_says_so() {
    let bench = Workbench::new();
    bench.write("seeds.rle", "x = 0, y = 0, rule = B2/S\n2o$o!");
    let found = identified(&bench, "seeds.rle --steps 50");
    assert!(
        found["settled"] == false && found["unidentified_cells"].as_u64().unwrap() > 0,
        "{found}"
    );
    assert_says(&bench.succeeds("identify seeds.rle --steps 50"), "It has not settled after");
    bench.write("lone.rle", "o!");
    assert_says(&bench.succeeds("identify lone.rle"), "It dies out after 1 generation.");
    bench.fails("identify --preset glider-and-wall", "state 6 (wall)");
    bench.fails("identify --rule forest-fire", "depend on chance");
    bench.fails("identify --rule lenia", "it has fields");
    let colors = "--rule rps --size 30x30 --update sync --seed 1";
    assert_says(&bench.succeeds(&format!("identify {colors}")), "Only a rule with two states");
    let found = identified(&bench, colors);
    assert!(found["pattern"].is_null() && found["settled"].is_null(), "{found}");
    assert_eq!(found["objects"], serde_json::json!([]));
}

/// The periods and the lifespan are those in the files' comments.
#[test]
#[ignore = "needs Golly"]
fn gollys_machines_and_collections_settle() {
    let bench = Workbench::new();
    let of_file =
        |name: &str| identified(&bench, &format!("{}/Life/{name}.rle", crate::golly::PATTERNS));
    for (name, period) in [
        ("Guns/pseudo-p34-gun", 102),
        ("Guns/loafer-gun-p210", 210),
        ("Oscillators/billiard-table", 22),
    ] {
        let found = of_file(name);
        let longest = found["objects"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|object| object["period"].as_u64())
            .max();
        assert_eq!((&found["settled"], longest), (&json!(true), Some(period)), "{name}");
    }
    assert_eq!(of_file("Methuselahs/blom")["lifespan"], 23314);
}
