//! `rulelab sweep`

use std::process::Command;

use crate::support::faults::faulty;
use crate::support::naive::{self, Grid};
use crate::support::{assert_says, library_name};
use crate::tables::{Row, column, rows};
use crate::workbench::Workbench;

#[test]
fn every_row_is_what_a_naive_run_from_its_values_and_seed_comes_to() {
    let bench = Workbench::new();
    let world = "--rule life --size 9x8";
    let sweep = format!(
        "sweep {world} --vary 'birth=3;3,6' --vary density=0.1..0.5:0.2 --seeds 6 --steps 40"
    );
    let table = bench.succeeds(&format!("{sweep} --threads 1"));
    assert_eq!(table, bench.succeeds(&format!("{sweep} --threads 5")));
    assert!(
        table.starts_with(
            "birth,density,seed,outcome,generation,period,population,activity,state_0,state_1,live_share\n3,0.1,1,"
        )
    );
    for row in rows(&table) {
        let values = format!(
            "--set birth={} --density {} --seed {}",
            row["birth"], row["density"], row["seed"]
        );
        let live = bench.cells(&format!("{world} {values} --steps 0"));
        let cells = (0..72).map(|index| live.contains_key(&(index / 9 - 4, index % 9 - 4)).into());
        let mut grid = Grid { width: 9, height: 8, wraps: true, cells: cells.collect() };
        let birth: Vec<u8> = row["birth"].split(',').map(|count| count.parse().unwrap()).collect();
        let mut past = Vec::new();
        let (outcome, period) = loop {
            match past.iter().rev().position(|cells| *cells == grid.cells) {
                _ if grid.live().is_empty() => break ("empty", String::new()),
                Some(0) => break ("frozen", "1".into()),
                Some(back) => break ("periodic", (back + 1).to_string()),
                None if past.len() == 40 => break ("active", String::new()),
                None => past.push(grid.cells.clone()),
            }
            grid.step(&|at, _| naive::life(&birth, &[2, 3], 2, "moore", at));
        };
        let changed =
            past.last().map(|last| last.iter().zip(&grid.cells).filter(|(a, b)| a != b).count());
        let activity = changed.map_or(String::new(), |changed| (changed as f64 / 72.0).to_string());
        let expected = [
            outcome.into(),
            past.len().to_string(),
            period,
            grid.live().len().to_string(),
            activity,
        ];
        let found = ["outcome", "generation", "period", "population", "activity"]
            .map(|name| row[name].clone());
        assert_eq!(found, expected, "{row:?}");
    }
    let outcomes = column(&table, "outcome");
    assert!(
        ["empty", "frozen", "periodic", "active"]
            .iter()
            .all(|kind| outcomes.contains(&kind.to_string()))
    );
}

#[test]
fn a_run_ends_once_its_outcome_is_known_but_never_on_a_chance_repeat() {
    let bench = Workbench::new();
    let outcome = |options: &str| {
        let row = rows(&bench.succeeds(&format!("sweep {options}"))).remove(0);
        [&row["outcome"], &row["period"], &row["generation"]].map(String::as_str).join(" ")
    };
    let endless = "--steps 1000000000000";
    assert_eq!(outcome(&format!("--preset figure-eight {endless}")), "periodic 8 8");
    assert_eq!(outcome(&format!("--preset life/glider {endless}")), "periodic 4 4");
    assert_eq!(
        outcome("--preset life/glider --edges infinite --vary size=8x8 --steps 99"),
        "periodic 4 4"
    );
    // Too large a world for its whole period to be kept: the repeat is confirmed a period later.
    assert_eq!(outcome("--preset life/glider --size 200x200 --steps 800"), "periodic 800 800");
    assert!(outcome(&format!("--preset cca --size 200x200 {endless}")).starts_with("periodic 14 "));
    // Both have so few possible states that they must repeat.
    assert_eq!(outcome("--rule B012345678/S --size 2x2 --update async --steps 500"), "active  500");
    assert_eq!(outcome("--rule forest-fire --size 2x1 --steps 500"), "active  500");
    assert!(
        outcome(&format!("--rule R1/T4/C9/NM --update async {endless}")).starts_with("frozen 1 ")
    );
}

#[test]
fn a_run_that_fails_is_reported_and_the_others_go_on() {
    let bench = Workbench::new();
    bench.write(&library_name("faulty"), faulty(&["FAULT=SEGFAULTS", "WHEN=STEP_AT_LEVEL_9"]));
    let outcome = bench.run(
        "sweep --rule faulty --vary level=8,9,7 --steps 3 --threads 1 --out a.csv --out a.png",
    );
    assert_says(&outcome.err, "failed: level=9 seed=1: rules/faulty");
    assert_says(&outcome.err, "1 of 3 runs failed");
    assert_eq!(outcome.status, Some(1));
    assert_eq!(column(&bench.read("a.csv"), "outcome"), ["active", "failed", "active"]);
    assert!(bench.path("a.png").exists());
}

#[test]
fn bad_sweeps_are_refused_before_they_begin() {
    let bench = Workbench::new();
    for (options, message) in [
        ("--vary colors=3..200 --seeds 9999", "1979802 runs, but the limit is 1000000"),
        ("--vary density=0..1:1e-12", "limited to 1000000 runs"),
        ("--vary colours=3", "did you mean `colors`?"),
        ("--vary colors=3..999", "`colors` must be a whole number"),
        ("--vary colors=5..3", "must rise"),
        ("--vary colors=3..x", "write it like 3..8"),
        ("--vary update=often", "use sync or async"),
        ("--set colors=x", "--set: `colors` must be"),
        ("--vary colors=3..200 --vary threshold=1..8 --out a.png", "up to 1000 combinations"),
    ] {
        bench.fails(&format!("sweep --steps 1000000000 {options}"), message);
    }
    for options in ["--shard 0/2", "--shard 3/2", "--out a.gif", "--vary colors=3 --vary colors=4"]
    {
        assert_eq!(bench.run(&format!("sweep --steps 1 {options}")).status, Some(2), "{options}");
    }
}

#[test]
fn the_contact_sheet_shows_each_combination_in_its_place() {
    let bench = Workbench::new();
    bench.write(
        "a.toml",
        "rule = 'life'\nworld.size = [8, 8]\npalette.colors = ['#0000ff', '#ff0000']",
    );
    bench.succeeds("sweep a.toml --vary 'birth=3;4' --vary density=0,1,1 --steps 0 --out a.png");
    let file = std::io::Cursor::new(std::fs::read(bench.path("a.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let count = |column: usize, wanted: &dyn Fn([u8; 3]) -> bool| {
        let rows = pixels.as_chunks::<3>().0.chunks(width);
        rows.flat_map(|row| &row[column * width / 3..][..width / 3])
            .filter(|&&pixel| wanted(pixel))
            .count()
    };
    for (column, color) in [[0, 0, 255], [255, 0, 0], [255, 0, 0]].into_iter().enumerate() {
        assert_eq!(count(column, &|pixel| pixel == color), 2 * 200 * 200);
        assert!(
            count(column, &|pixel| pixel.iter().all(|&channel| channel < 128)) > 200,
            "no caption"
        );
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_shards_of_gnu_parallel_together_are_the_whole_sweep() {
    let bench = Workbench::new();
    let sweep = "sweep --size 40x40 --vary colors=3..7 --vary threshold=1..3 --seeds 3 --steps 100";
    let shard = bench.command(&format!("{sweep} --threads 1 --shard {{}}/4 --out part-{{}}.csv"));
    let mut parallel = Command::new("parallel");
    parallel.args(["--will-cite", "--quote"]).arg(shard.get_program()).args(shard.get_args());
    parallel
        .args([":::", "1", "2", "3", "4"])
        .current_dir(bench.path(""))
        .env("HOME", bench.path(""));
    assert!(parallel.status().unwrap().success());
    let mut parts: Vec<Row> =
        (1..=4).flat_map(|part| rows(&bench.read(&format!("part-{part}.csv")))).collect();
    let mut whole = rows(&bench.succeeds(sweep));
    parts.sort();
    whole.sort();
    assert!(whole.len() == 45 && parts == whole);
}

/// The expected values were measured with another simulator, on a 200² torus over 2000 generations.
#[test]
#[ignore = "takes half a minute"]
fn rock_paper_scissors_lives_and_freezes_where_it_is_known_to() {
    let bench = Workbench::new();
    for (update, neighborhood, threshold, lives, freezes) in [
        ("sync", "moore", "1", "3..16", ""),
        ("sync", "moore", "2", "3..5", "12..16"),
        ("sync", "moore", "3", "3..5", "7..16"),
        ("sync", "von-neumann", "1", "3..16", ""),
        ("async", "moore", "1", "3,8,16", ""),
        ("async", "moore", "2", "3,6,9", "11..16"),
        ("async", "moore", "3", "3,5", "6..16"),
        ("async", "von-neumann", "1", "3,13", ""),
        ("sync,async", "moore", "4", "", "3..16"),
        ("sync,async", "von-neumann", "2..4", "", "3..16"),
    ] {
        for (colors, frozen) in
            [(lives, false), (freezes, true)].into_iter().filter(|own| !own.0.is_empty())
        {
            let table = bench.succeeds(&format!(
                "sweep --rule rps --size 200x200 --vary update={update} --set neighborhood={neighborhood} \
                 --vary threshold={threshold} --vary colors={colors} --seeds 3 --steps 2000"
            ));
            assert!(
                rows(&table).iter().all(|row| (row["outcome"] == "frozen") == frozen),
                "{table}"
            );
        }
    }
}

#[test]
fn a_warning_that_several_runs_have_is_given_once() {
    let sweep = "sweep --rule gray-scott --size 32x32 --vary density=0.2,0.5 --steps 1";
    let outcome = Workbench::new().run(sweep);
    assert_eq!(outcome.status, Some(0));
    assert_eq!(outcome.err.matches("its fields start at rest").count(), 1, "{}", outcome.err);
}
