//! The `table` and `jvn29` rules: against known facts, and against Golly.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::golly::{PATTERNS, digest};
use crate::support::naive::{Live, normalized, read_rle, soup};
use crate::support::{assert_says, project};
use crate::workbench::{Outcome, Workbench};

/// A workbench whose `rules/` has the `.rule` files of `folder`.
fn with_rules_of(folder: &Path) -> Workbench {
    let bench = Workbench::new();
    for entry in fs::read_dir(folder).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".rule") {
            bench.write(&format!("rules/{name}"), fs::read(folder.join(&name)).unwrap());
        }
    }
    bench
}

fn after(preset: &str, steps: u64) -> Live {
    Workbench::new().cells(&format!("--preset {preset} --steps {steps}"))
}

#[test]
fn both_rules_pass_check() {
    let bench = Workbench::new();
    for id in ["table", "jvn29"] {
        assert_says(&bench.succeeds(&format!("check {id}")), "ok");
    }
}

#[test]
fn the_tutorial_works_as_written() {
    let page = fs::read_to_string(project("docs/rule-tables.md")).unwrap();
    let listings = page.split("```text\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let [rule, pattern, landed, dissolve] = Vec::from_iter(listings)[..] else {
        panic!("the page has four listings")
    };
    let bench = Workbench::new();
    bench.write("Grains.rule", rule);
    bench.write("shelf.rle", pattern);
    bench.succeeds("run shelf.rle --steps 10 --out landed.rle");
    assert_says(&bench.read("landed.rle"), &format!("rule = Grains\n{landed}"));

    bench.write("Grains.rule", rule.replace("@NAMES", &format!("{dissolve}@NAMES")));
    assert_eq!(bench.json("shelf.rle --steps 10")["counts"], serde_json::json!([null, 3, 2, 2]));
}

#[test]
fn a_table_is_named_without_its_extension_and_blamed_by_line() {
    let bench = Workbench::new();
    bench.cells("--rule Ant.rule --size 20x10 --steps 1");
    assert_says(&bench.read("out.rle"), "rule = Ant:T20,10\n");
    bench.write("rules/Ant.rule", "@RULE Ant\n@TABLE\nn_states:1");
    bench.fails("run out.rle --steps 1", "Ant.rule:3: `n_states` is `1`; use a number from 2");
    assert!(bench.run("check rules/Ant.rule").err.starts_with("rules/Ant.rule:3: `n_states`"));
    bench.fails(
        "run --rule Bee --steps 1",
        &format!("put `Bee.rule` beside the pattern or in {}", bench.path("rules").display()),
    );
    bench.write("far/Life.rule", fs::read(project("presets/table/Ant.rule")).unwrap());
    assert_eq!(bench.json("far/Life.rule --steps 1")["rule"], "table");
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let text =
        "@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n# Pâté\n0,1,0,1\n";
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{text}");
    let variants: [Vec<u8>; 8] = [
        marked.clone().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.chars().map(|character| character as u8).collect(),
        [marked.as_bytes(), b"# P\xe2t\xe9\n"].concat(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
    ];
    let bench = Workbench::new();
    bench.write("dot.rle", "x = 1, y = 1, rule = Spread\no!");
    for bytes in variants {
        bench.write("Spread.rule", &bytes);
        assert_eq!(bench.json("dot.rle --steps 3")["population"], 4, "{bytes:?}");
    }
}

#[test]
fn a_transition_that_passes_for_a_gradient_is_pointed_out_and_the_table_still_runs() {
    let bench = Workbench::new();
    let settings = "n_states:2\nneighborhood:vonNeumann\nsymmetries:none";
    bench.write("Late.rule", format!("@TABLE\n{settings}\n@COLORS\n0,1,0,0,0,1\n"));
    for line in ["run Late.rule --steps 1", "check Late.rule"] {
        let outcome = bench.run(line);
        assert_eq!(outcome.status, Some(0), "{}", outcome.err);
        assert_says(&outcome.err, "Late.rule:6: warning: this is read as a color");
    }
}

#[test]
#[ignore = "needs Golly"]
fn no_rule_file_of_gollys_gets_a_warning() {
    let bench = with_rules_of(&Path::new(PATTERNS).join("../Rules"));
    for entry in fs::read_dir(bench.path("rules")).unwrap() {
        let outcome = bench.run(&format!("check '{}'", entry.unwrap().path().display()));
        assert_eq!((outcome.status, &*outcome.err), (Some(0), ""));
    }
}

#[test]
fn life_as_a_table_equals_life() {
    let bench = Workbench::new();
    let variables: String =
        "abcdefgh".chars().map(|name| format!("var {name}={{0,1}}\n")).collect();
    let lines = "0111000001\n1110000001\n1111000001\n1,a,b,c,d,e,f,g,h,0";
    let settings = "n_states:2\nneighborhood:Moore\nsymmetries:permute";
    bench.write("rules/Conway.rule", format!("@TABLE\n{settings}\n{variables}{lines}"));
    bench.write("soup.rle", soup(70, 50, true, 2, 1).rle());
    for world in ["", "--size 70x50 --engine bytes", "--size 70x50 --update async --seed 1"] {
        let under = |rule| bench.cells(&format!("soup.rle --rule {rule} --steps 40 {world}"));
        assert!(!under("life").is_empty() && under("Conway") == under("life"), "{world}");
    }
}

#[test]
fn the_crystal_grows_by_its_known_formula() {
    // Generation n adds 4 × 3^(w − 1) cells, where w counts the ones of n in binary.
    for steps in [1, 2, 3, 7, 8, 45] {
        let added: usize = (1..=steps).map(|n: u64| 4 * 3usize.pow(n.count_ones() - 1)).sum();
        assert_eq!(after("crystal", steps).len(), 1 + added);
    }
}

#[test]
fn the_ants_highway_has_period_104() {
    let ant = |cells: &Live| cells.clone().into_iter().find(|&(_, state)| state > 1).unwrap();
    let (before, later) = (after("ant", 11_000), after("ant", 11_000 + 104 * 1000));
    let ((y, x), state) = ant(&before);
    assert_eq!(ant(&later), ((y + 2000, x - 2000), state));
    assert_eq!(later.len(), before.len() + 12 * 1000);
}

#[test]
fn the_sandpile_settles_as_when_toppled_one_cell_at_a_time() {
    // The order of toppling does not matter. The frame collects what falls off.
    let mut grains = [[4u32; 130]; 130];
    let inside = || (1..=128).flat_map(|y| (1..=128).map(move |x| (y, x)));
    while inside().any(|(y, x)| grains[y][x] > 3) {
        for (y, x) in inside() {
            let share = grains[y][x] / 4;
            grains[y][x] %= 4;
            for (y, x) in [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)] {
                grains[y][x] += share;
            }
        }
    }
    let cells = inside().map(|(y, x)| ((y as i64 - 65, x as i64 - 65), grains[y][x] as u8));
    assert!(after("sandpile", 12_000) == cells.filter(|&(_, state)| state > 0).collect());
}

#[test]
fn von_neumanns_presets_do_what_they_say() {
    let right_of = |left: i64, cells: Live| -> Vec<u8> {
        cells.into_iter().filter(|&((_, x), _)| x > left).map(|(_, state)| state).collect()
    };
    assert_eq!(right_of(6, after("codes", 20)), [9, 10, 11, 12, 17, 18, 19, 20, 25]);
    assert_eq!(right_of(18, after("arm", 0)), [0u8; 0]);
    assert_eq!(right_of(18, after("arm", 600)), [25, 9, 17, 9, 25]);
    let length = |steps| after("growing-wire", steps).len();
    assert_eq!(length(100 + 12 * 50), length(100) + 50);

    let bench = Workbench::new();
    let arrives = |steps: &u64| {
        right_of(12, bench.cells(&format!("--preset signals --steps {steps}"))) == [27]
    };
    let first = (0..100).find(arrives).unwrap();
    assert_eq!((first + 1..).take(63).find(arrives), Some(first + 63));
}

#[test]
fn the_variants_of_jvn29_are_refused_by_name_but_may_be_tables() {
    let bench = Workbench::new();
    bench.write("a.rle", "x = 1, y = 1, rule = Nobili32\nA!");
    bench.fails("run a.rle --steps 1", "`Nobili32` is wrong: it is a 32-state variant");
    bench.write("Nobili32.rule", fs::read(project("presets/table/Crystal.rule")).unwrap());
    assert_eq!(bench.cells("a.rle --rule table --steps 1").len(), 5);
}

/// Runs Golly's algorithm for `rule` on `file`, and returns what it writes to `out`.
fn bgolly(bench: &Workbench, rule: &str, file: &Path, options: &str, out: &str) -> String {
    let algorithm = if rule == "jvn29" { "JvN" } else { "RuleLoader" };
    let mut bgolly = Command::new("bgolly");
    bgolly.current_dir(bench.path("")).args(["-q", "-q", "-M", "2000", "-s", "rules/"]);
    bgolly.args(["-a", algorithm, "-o", out]).args(options.split(' ')).arg(file);
    let outcome = Outcome::of(&mut bgolly);
    assert_eq!(outcome.status, Some(0), "{}: {}", file.display(), outcome.err);
    bench.read(out)
}

#[track_caller]
fn assert_soup_equals_bgolly(bench: &Workbench, id: &str, rule: &str, side: i64, states: u8) {
    let rle = soup(side, side, false, states.into(), 3).rle();
    bench.write("soup.rle", rle.replacen('\n', &format!(", rule = {rule}\n"), 1));
    let expected = read_rle(&bgolly(bench, id, Path::new("soup.rle"), "-m 1", "golly.rle"));
    assert!(normalized(&bench.cells("soup.rle --steps 1")) == normalized(&expected), "{rule}");
}

#[test]
#[ignore = "needs Golly"]
fn a_soup_of_all_29_states_equals_bgolly() {
    assert_soup_equals_bgolly(&Workbench::new(), "jvn29", "JvN29", 600, 29);
}

#[test]
#[ignore = "needs Golly"]
fn every_symmetry_equals_bgolly_where_several_values_fit() {
    let bench = Workbench::new();
    let square = "none permute rotate4 rotate4reflect reflect_horizontal";
    for (neighborhood, lines, symmetries) in [
        ("vonNeumann", "1,z,B,B,2,z\nc,B,z,c,0,z\n2,z,1,B,c,B", square),
        ("Moore", "1,z,B,B,c,d,e,2,f,z\n2,d,z,1,e,B,f,g,c,B", square),
        ("Moore", "1,z,B,B,c,d,e,2,f,z\n2,d,z,1,e,B,f,g,c,B", "rotate8 rotate8reflect"),
        ("hexagonal", "1,z,B,B,c,2,d,z\n2,z,1,d,B,c,e,B", "none permute rotate2 rotate3"),
        ("hexagonal", "1,z,B,B,c,2,d,z\n2,z,1,d,B,c,e,B", "rotate6 rotate6reflect"),
        ("oneDimensional", "1,z,B,z\nc,2,B,B", "none permute reflect"),
    ] {
        let any: String = "cdefg".chars().map(|name| format!("var {name}={{z,0}}\n")).collect();
        for symmetry in symmetries.split(' ') {
            let name = format!("{neighborhood}-{symmetry}");
            let text = format!(
                "@RULE {name}\n@TABLE\nn_states:4\nneighborhood:{neighborhood}\n\
                 symmetries:{symmetry}\nvar z={{3,1,2}}\nvar B={{2,0,3}}\n{any}{lines}\n"
            );
            bench.write(&format!("rules/{name}.rule"), text);
            assert_soup_equals_bgolly(&bench, "table", &name, 60, 4);
        }
    }
}

#[test]
#[ignore = "needs Golly"]
fn every_rule_file_of_gollys_equals_bgolly_on_a_soup() {
    let (bench, mut count) = (with_rules_of(&Path::new(PATTERNS).join("../Rules")), 0);
    for entry in fs::read_dir(bench.path("rules")).unwrap().collect::<Vec<_>>() {
        let Ok(contents) = fs::read(entry.unwrap().path()) else { continue };
        // Under another name, since `Life` and `WireWorld` are ids.
        let name = String::from_utf8_lossy(&contents).split_whitespace().nth(1).unwrap().to_owned();
        let copy = format!("Copy-{name}");
        bench.write(&format!("rules/{copy}.rule"), contents);
        let json = bench.json(&format!("--rule {copy} --size 4x4 --steps 0"));
        let states = json["counts"].as_array().unwrap().len() as u8;
        assert_soup_equals_bgolly(&bench, "table", &copy, 60, states);
        count += 1;
    }
    assert!(count >= 50, "{count}");
}

#[test]
#[ignore = "needs Golly"]
fn the_collection_equals_bgolly_or_is_refused_by_name() {
    let bench = with_rules_of(&Path::new(PATTERNS).join("../Rules"));
    let (mut equal, mut refused, mut wrong) = (0, 0, Vec::new());
    let folders = "Life/Bounded-Grids Loops Margolus Other-Rules Patersons-Worms Self-Rep \
        Turmites WireWorld";
    let walk = |folder| walkdir::WalkDir::new(Path::new(PATTERNS).join(folder)).sort_by_file_name();
    for entry in folders.split(' ').flat_map(walk) {
        let (path, name) =
            entry.map(|e| (e.path().to_owned(), e.path().display().to_string())).unwrap();
        let says = |text| fs::read_to_string(&path).is_ok_and(|all| all.contains(text));
        let life_like = name.contains("b2ein") || name.contains("/Life/") && !says("LifeHistory");
        if path.is_dir() || name.ends_with(".zip") || life_like {
            continue;
        }
        let rule = if name.contains("/WireWorld/") { "--rule table" } else { "" };
        if !rule.is_empty() {
            bench.succeeds(&format!("run '{name}' --steps 32 --out by-id.mc"));
        }
        let ours = bench.run(&format!("run '{name}' {rule} --steps 32 --json --out ours.mc"));
        let Ok(json) = serde_json::from_str::<serde_json::Value>(&ours.out) else {
            assert_says(&ours.err, "which is not supported");
            refused += 1;
            continue;
        };
        let (rule, until) = (json["rule"].as_str().unwrap(), format!("-m {}", json["generation"]));
        let (ours, theirs) =
            (bench.read("ours.mc"), bgolly(&bench, rule, &path, &until, "golly.mc"));
        assert!(
            !name.contains("/WireWorld/") || digest(&bench.read("by-id.mc")) == digest(&theirs)
        );
        let rule_line =
            |text: &str| text.lines().find(|line| line.starts_with("#R")).map(String::from);
        if digest(&ours) == digest(&theirs) && rule_line(&ours) == rule_line(&theirs) {
            equal += 1;
        } else {
            wrong.push(name);
        }
    }
    println!("{equal} patterns equal bgolly, and {refused} are refused");
    assert!(wrong.is_empty() && equal >= 92, "{equal} equal, but not {wrong:#?}");
}

#[test]
#[ignore = "needs Golly"]
fn the_small_replicator_builds_its_copy() {
    let bench = Workbench::new();
    let file = Path::new(PATTERNS).join("Self-Rep/JvN/small-JvN-self-replicator.rle");
    let population = |steps: u64| {
        let options = format!("'{}' --steps {steps} --memory 2000 --out ours.mc", file.display());
        bench.json(&options)["population"].as_u64()
    };
    assert_eq!([0, 221_693].map(population), [Some(24_866), Some(49_750)]);
    let theirs = bgolly(&bench, "jvn29", &file, "-m 221693", "golly.mc");
    assert_eq!(digest(&bench.read("ours.mc")), digest(&theirs));
}
