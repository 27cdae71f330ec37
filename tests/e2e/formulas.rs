//! Formulas as rules: from files, in saved worlds, and beside what users had before.

use crate::fields::arrays;
use crate::manual::{listings, manual};
use crate::support::formula::{Features, RandomFormula};
use crate::support::{assert_says, replace_in};
use crate::workbench::Workbench;

const LIFE: &str = "# My Life\nstates dead, alive\ndead -> alive if count(alive) == 3\n\
    alive -> dead if not count(alive) in 2..3\n";

#[test]
fn a_formula_for_life_gets_every_engine_with_no_hint() {
    let bench = Workbench::new();
    bench.write("rules/mine.ca", LIFE);
    assert_eq!(bench.json("--rule mine --steps 1")["engine"], "bits");
    bench.write("r.rle", "b2o$2o$bo!");
    // The R-pentomino settles at generation 1103, with 116 cells.
    for engine in ["bytes", "bits", "hash"] {
        let result = bench.json(&format!("r.rle --rule mine --engine {engine} --steps 1103"));
        assert_eq!(result["population"], 116);
    }
}

#[test]
fn the_deterministic_twins_equal_their_built_ins() {
    let bench = Workbench::new();
    for (rule, settings) in [
        (
            "rps",
            &[
                "",
                "--set colors=24 --set threshold=1",
                "--set range=9 --set threshold=99 --set colors=3",
                "--set colors=255 --set threshold=1 --set neighborhood=von-neumann --set range=2",
            ][..],
        ),
        (
            "life",
            &[
                "",
                "--set birth=2 --set survival=3,4,5 --set states=256",
                "--set neighborhood=hex --set birth=0,2",
            ],
        ),
        ("forest-fire", &["--set growth=1 --set lightning=1"]),
    ] {
        bench.succeeds(&format!("new twin-{rule} --from {rule}"));
        assert!(bench.path(&format!("rules/twin-{rule}.ca")).exists());
        bench.succeeds(&format!("check twin-{rule}"));
        for settings in settings {
            for world in ["--update sync --edges wrap", "--update async --edges dead"] {
                let options = format!("{settings} {world} --size 70x45 --seed 5 --steps 8");
                let [built_in, twin] = ["", "twin-"]
                    .map(|prefix| bench.cells(&format!("--rule {prefix}{rule} {options}")));
                assert!(built_in == twin && !twin.is_empty(), "{rule} {options}");
            }
        }
    }
}

#[test]
fn random_formulas_pass_check() {
    let bench = Workbench::new();
    for seed in 0..6 {
        let features = [Features::LikeLife, Features::All][seed as usize % 2];
        bench.write("random.ca", RandomFormula::new(seed, features).text);
        let outcome = bench.run("check random.ca");
        // Only a fault of the formula's own, which has a line and a cell, may be found.
        let is_own_fault = features == Features::All && outcome.err.contains(" at (");
        assert!(outcome.status == Some(0) || is_own_fault, "{}", outcome.err);
    }
}

#[test]
fn it_reads_alike_however_an_editor_saved_it() {
    let bench = Workbench::new();
    let text = LIFE.replace("alive", "vivant_é");
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let latin = |text: &str| text.chars().map(|letter| letter as u8).collect::<Vec<u8>>();
    let expected = bench.cells("--rule B3/S23 --density 0.5 --size 30x30 --seed 1 --steps 5");
    for (name, bytes) in [
        ("a.ca", format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes()),
        ("My Model.CA", text.replace('\n', " \r").into_bytes()),
        ("c.ca", utf16(&format!("\u{feff}{text}"))),
        ("d.ca", latin(text.trim_end())),
    ] {
        bench.write(name, bytes);
        assert!(
            bench.cells(&format!("'{name}' --size 30x30 --seed 1 --steps 5")) == expected,
            "{name}"
        );
    }
}

#[test]
fn errors_and_warnings_name_their_place() {
    let bench = Workbench::new();
    bench.write("rules/a.ca", LIFE.replace("== 3", "= 3"));
    bench
        .fails("run --rule a --steps 1", "rules/a.ca:3:31: unexpected `=`; to compare, write `==`");
    bench.write(
        "rules/a.ca",
        "param n = 2 in 1..9\nstates n\n\nany -> 2 if x == 3 and y == 1 and generation == 7",
    );
    bench.fails(
        "run --rule a --steps 9",
        "rules/a.ca:4:8: the rule failed at generation 7: the result at (3, 1) is 2",
    );
    bench.fails("run --rule a --set n=1 --steps 9", "rules/a.ca:2:8: the number of states is 1");
    bench.write("rules/a.ca", "start 2 * (y == 5)\n0 -> 1");
    bench.fails("run --rule a --steps 0", "rules/a.ca:1:9: the rule failed in `start`");
    bench.write("rules/a.ca", "any -> 1\n0 -> 0");
    for command in ["run --rule a --steps 0", "check a"] {
        assert_says(&bench.run(command).err, "rules/a.ca:2:1: this transition never applies");
    }
    bench.write("big.ca", "#".repeat(5 << 20));
    bench.fails("run big.ca --steps 0", "4 MiB");
}

#[test]
fn a_saved_world_runs_the_formula_that_it_carries() {
    let author = Workbench::new();
    let formula = "# Quotes ''' \"\"\" \\\nparam p = 0.2 in 0.0..1.0\nany -> 1 - self if chance(p)\n#\ncells = '''\n";
    let formula = formula.replace("\ncells", " cells");
    author.write("rules/noise.ca", &formula);
    author.write(
        "presets/noise/controls.toml",
        "default_preset = 'small'\n[palette]\ncolors = ['#010203']",
    );
    author.write("presets/noise/small.toml", "world.size = [20, 20]\nstart.seed = 1");
    author.succeeds("run --rule noise --steps 3 --out world.toml --out presets/noise/later.toml");
    assert!(author.read("presets/noise/later.toml").starts_with("format = 1"));
    assert!(author.read("world.toml").starts_with("format = 2"));
    assert_eq!(author.run("run world.toml --steps 1").err, "");

    let recipient = Workbench::new();
    recipient.write("world.toml", author.read("world.toml"));
    let expected = author.cells("--rule noise --steps 9");
    assert!(recipient.cells("world.toml --steps 6 --out again.toml --out a.png") == expected);
    author.succeeds("run --rule noise --steps 9 --out a.png");
    assert!(
        std::fs::read(author.path("a.png")).unwrap()
            == std::fs::read(recipient.path("a.png")).unwrap()
    );

    recipient.write("rules/noise.ca", "any -> 0");
    assert!(recipient.cells("again.toml --steps 0") == expected);
    assert!(recipient.cells("world.toml --steps 6") == expected);
    assert_says(&recipient.run("run world.toml --steps 0").err, "differs from rules/noise.ca");
    assert_eq!(recipient.read("rules/noise.ca"), "any -> 0");
    recipient.write("rules/noise.ca", "param p = 0.0 in 0..1\nany -> 0");
    assert_eq!(recipient.json("world.toml --rule noise --steps 1")["population"], 0);
    replace_in(&recipient.path("world.toml"), "chance(p)", "chance(q)");
    recipient.fails("run world.toml --steps 0", "world.toml (source):3:27: unknown name `q`");
}

#[test]
fn a_pattern_finds_its_formula_beside_it() {
    let bench = Workbench::new();
    bench.write("elsewhere/mine.ca", LIFE);
    let start = "elsewhere/mine.ca --size 30x30 --seed 1";
    bench.succeeds(&format!("run {start} --steps 2 --out elsewhere/a.rle"));
    assert!(bench.cells("elsewhere/a.rle --steps 3") == bench.cells(&format!("{start} --steps 5")));
    bench.write("rules/mine.ca", "1 -> 0");
    assert_says(&bench.run("run elsewhere/a.rle --steps 0").err, "`mine` means rules/mine.ca");
}

#[test]
fn a_built_in_formula_changes_nothing_that_users_had() {
    let bench = Workbench::new();
    bench.write("rules/Ising.rule", "@TABLE\nn_states:5\nneighborhood:Moore\nsymmetries:none");
    bench.write("a.rle", "x = 1, y = 1, rule = Ising\nD!");
    assert_eq!(bench.json("a.rle --steps 1")["rule"], "table");
    assert_eq!(bench.json("--preset quench --steps 1")["rule"], "ising");

    bench.write("presets/life/outbreak.toml", "");
    assert_eq!(bench.json("--preset outbreak --steps 0")["rule"], "life");

    bench.succeeds("new epidemic --lang c");
    bench.succeeds("check epidemic");
    assert!(bench.json("--rule epidemic --steps 1")["params"].get("infection").is_none());
}

#[test]
fn formulas_and_tables_are_started_and_copied_with_no_compiler() {
    let bench = Workbench::new();
    let run = |line: &str| bench.run_without_compilers(line);
    for (id, how) in [
        ("a", "--lang formula"),
        ("b", "--lang table"),
        ("c", "--from a"),
        ("d", "--from b"),
        ("e", "--from ising"),
    ] {
        assert_eq!(run(&format!("new {id} {how}")).status, Some(0), "{how}");
        assert_eq!(run(&format!("check {id}")).status, Some(0), "{how}");
    }
    assert!(bench.read("rules/e.ca").starts_with("# E\n"));
    // The table's template is Brian's Brain.
    let options = "--size 40x40 --seed 2 --density 0.3 --steps 0 --out a.rle";
    bench.succeeds(&format!("run --rule d {options}"));
    assert!(bench.cells("a.rle --steps 9") == bench.cells("a.rle --rule /2/3 --steps 9"));
    assert_says(&run("new f --from wireworld").err, "install a C compiler");
    assert!(!bench.path("rules/f").exists());
    assert_says(&run("new g").err, "install Rust");
}

#[test]
fn edits_to_a_copy_take_effect_or_are_told_why_not() {
    let bench = Workbench::new();
    bench.succeeds("new mine --from rps");
    let formula = bench.path("rules/mine.ca");
    // These are the default preset's settings, and not the rule's own.
    replace_in(&formula, "colors = 6 in", "colors = 9 in");
    replace_in(&formula, "\nupdate async\n", "\nstart 1\n");
    replace_in(&formula, "threshold", "needed");
    bench.succeeds("run --rule mine --steps 0 --out a.toml");
    assert!(bench.read("a.toml").contains("update = \"sync\""));
    assert_eq!(bench.json("a.toml --steps 0")["params"]["colors"], 9);
    let warnings = bench.run("run --rule mine --steps 0").err;
    assert_says(&warnings, "this slider is left out: unknown parameter `threshold`");
    assert_says(&warnings, "this `[fill]` replaces the rule's own `start`");
}

#[test]
fn a_rule_in_c_or_rust_is_copied_as_its_source() {
    let bench = Workbench::new();
    for (copy, original) in [("wires", "wireworld"), ("more-wires", "wires"), ("pond", "ecosystem")]
    {
        bench.succeeds(&format!("new {copy} --from {original}"));
        let after = |rule: &str| bench.cells(&format!("--rule {rule} --seed 1 --steps 9"));
        assert!(after(copy) == after(original));
    }
}

#[test]
fn every_example_in_the_tutorial_and_the_reference_runs() {
    let bench = Workbench::new();
    let [readme, tutorial, reference] =
        ["README.md", "docs/tutorial.md", "docs/formulas.md"].map(manual);
    let mut examples: Vec<String> = [&readme, &tutorial, &reference]
        .into_iter()
        .flat_map(|page| listings(page, "formula"))
        .map(Into::into)
        .collect();
    examples.push(manual("rules/rps/rps.ca") + listings(&tutorial, "text")[0]);
    assert_eq!(examples.len(), 13);
    for example in examples {
        bench.write("example.ca", &example);
        let checked = bench.run("check example.ca");
        assert_eq!((checked.status, &*checked.err), (Some(0), ""), "{example}");
        let after = |steps: u32| {
            arrays(&bench, &format!("example.ca --size 40x40 --seed 1 --steps {steps}"))
        };
        assert!(after(0) != after(1), "{example}");
    }
}

/// The first column of the reference's tables, each piece among whatever else it needs.
#[test]
fn every_form_in_the_reference_is_accepted() {
    let bench = Workbench::new();
    let reference = manual("docs/formulas.md");
    let forms_under = |heading: &str| -> Vec<String> {
        let section =
            reference.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
        let cells = section.lines().filter_map(|line| line.strip_prefix("| ")?.split(" |").next());
        cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(Into::into).collect()
    };
    let (statements, shapes): (Vec<_>, Vec<_>) =
        forms_under("Statements").into_iter().partition(|form| form.contains(' '));
    let (states, mut others): (Vec<_>, Vec<_>) =
        statements.into_iter().partition(|form| form.starts_with("states"));
    let expressions = forms_under("Expressions");
    assert!(states.len() == 3 && shapes.len() == 4 && expressions.len() > 40);
    others.extend(
        expressions.iter().enumerate().map(|(index, form)| format!("let v{index} = {form}")),
    );
    for (states, shape) in states.iter().cycle().zip(shapes) {
        let names = if states.contains("alive") { "" } else { "let dead = 0\nlet alive = 1\n" };
        let text = format!("{states}\n{names}{}", others.join("\n"));
        bench.write("all.ca", text.replace("neighbors von_neumann", &format!("neighbors {shape}")));
        bench.succeeds("run all.ca --size 9x9 --steps 1");
    }
}

#[test]
fn a_color_that_a_palette_replaces_gets_a_warning() {
    let bench = Workbench::new();
    bench.succeeds("new mine --from rps");
    assert_eq!(bench.run("run --rule mine --steps 0").err, "");
    bench.write("rules/mine.ca", bench.read("rules/mine.ca") + "color rock = \"#ff0000\"\n");
    assert_says(&bench.run("run --rule mine --steps 0").err, "replaces colors that are given here");
}

#[test]
fn a_formula_that_notepad_has_renamed_gets_a_hint() {
    let bench = Workbench::new();
    bench.write("model.ca.txt", "states dead, alive\nany -> alive");
    bench.fails("run model.ca.txt --steps 1", "If this is a `.ca` file, take `.txt` off its name");
}
