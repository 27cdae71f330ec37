//! Saved worlds, tables and animations, and what becomes of them when things go wrong.

#[cfg(unix)]
use std::process::{Command, Stdio};

use crate::support::naive::{self, Live, read_rle};
use crate::support::{self, gif_frames, library_name, wait_until};
use crate::workbench::Workbench;

#[test]
fn a_saved_world_resumes_exactly_for_every_rule_order_and_engine() {
    let bench = Workbench::new();
    let listing: serde_json::Value = serde_json::from_str(&bench.succeeds("list --json")).unwrap();
    let mut compared = 0;
    for rule in listing["rules"].as_array().unwrap() {
        for (world, engine) in [
            ("--edges wrap --update sync", "bytes"),
            ("--edges dead --update async", "bytes"),
            ("--edges wrap --update sync", "bits"),
            ("--edges infinite --update sync", "bytes"),
            ("--edges infinite --update sync", "bits"),
            ("--edges infinite --update sync", "hash"),
        ] {
            bench.write("start.toml", format!("rule = {}\nworld.size = [37, 21]", rule["id"]));
            let start = format!("start.toml {world} --engine {engine} --seed 5");
            let first = bench.run(&format!("run {start} --steps 37 --out saved.toml"));
            if ["engine needs", "fills empty space", "one cell or pair after another", "has fields"]
                .iter()
                .any(|refusal| first.err.contains(refusal))
            {
                continue;
            }
            assert_eq!(first.status, Some(0), "{start}: {}", first.err);
            let resumed = format!("saved.toml --engine {engine} --steps 23");
            let straight = format!("{start} --steps 60");
            let outcome = |options| {
                let json = bench.json(&format!("{options} --out out.npz"));
                (json, std::fs::read(bench.path("out.npz")).unwrap())
            };
            assert!(outcome(resumed) == outcome(straight), "{} {start}", rule["id"]);
            compared += 1;
        }
    }
    assert!(compared >= 19);
}

#[test]
fn empty_huge_and_distant_worlds_open_again() {
    let bench = Workbench::new();
    for (start, steps) in [
        ("--rule B/S --edges infinite", 1u64),
        ("--rule B/S --size 1x1", 1),
        ("--preset gosper-glider-gun", 1 << 50),
        ("--preset life/glider", 1 << 61),
        ("--rule rps --set colors=255 --size 300x2 --density 0.01", 0),
    ] {
        let saved = bench.json(&format!("{start} --steps {steps} --out a.toml --out a.mc"));
        let mut opened = bench.json("a.toml --steps 0 --out b.mc");
        opened["engine"] = saved["engine"].clone();
        assert_eq!((saved, bench.read("a.mc")), (opened, bench.read("b.mc")), "{start}");
    }
}

/// `tests/worlds` has worlds that were saved in format 1. They must never be written again.
#[test]
fn worlds_of_format_1_reach_their_cells() {
    let bench = Workbench::new();
    let folder = support::project("tests/worlds/format-1");
    let worlds = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let worlds: Vec<_> = worlds.filter(|path| path.extension() == Some("toml".as_ref())).collect();
    assert!(worlds.len() >= 5);
    for world in worlds {
        bench.write("world.toml", std::fs::read(&world).unwrap());
        let expected = read_rle(&std::fs::read_to_string(world.with_extension("rle")).unwrap());
        assert!(
            !expected.is_empty() && bench.cells("world.toml --steps 23") == expected,
            "{world:?}"
        );
    }
}

#[test]
fn text_stays_text_and_a_named_file_travels_along() {
    let bench = Workbench::new();
    let elsewhere = Workbench::new();
    let library = support::compile("tests/plugins/frozen/frozen.c", &[]);
    for bench in [&bench, &elsewhere] {
        bench.write(&library_name("frozen"), &library);
    }
    let nasty = r#""a\"\"\"\n[start]\r\n''' \\ \u001a!""#;
    for contents in [&b"line\r\n'''\"\"\"\n"[..], b"\xff\0\x1a"] {
        bench.write("rules/data.frozen", contents);
        let preset =
            format!("rule = 'frozen'\ntitle = {nasty}\nabout = {nasty}\nworld.size = [9, 7]");
        bench.write("a.toml", preset + &format!("\nparams = {{ word = {nasty}, table = 'data' }}"));
        bench.succeeds("run a.toml --seed 1 --steps 2 --out b.toml --out b.rle");
        elsewhere.write("b.toml", bench.read("b.toml"));
        assert_eq!(elsewhere.json("b.toml --steps 3"), bench.json("a.toml --seed 1 --steps 5"));
        assert_eq!(elsewhere.cells("b.toml --steps 3"), bench.cells("a.toml --seed 1 --steps 5"));
        assert_eq!(bench.cells("b.rle --steps 0"), bench.cells("b.toml --steps 0"));
        let title = |name| bench.read(name).parse::<toml::Table>().unwrap()["title"].clone();
        assert_eq!(title("a.toml"), title("b.toml"));
    }
    let table = bench.succeeds("sweep --rule frozen --vary 'word==1+1;-2;@a,b' --steps 0");
    let words: Vec<_> = table.lines().skip(1).map(|row| row.split(",1,").next().unwrap()).collect();
    assert_eq!(words, ["'=1+1", "-2", "\"'@a,b\""]);
}

#[test]
fn a_table_has_the_counts_and_the_activity_of_a_naive_run() {
    let bench = Workbench::new();
    // The pattern stays clear of these edges, so it runs as on the plane.
    let mut grid = naive::soup(90, 90, false, 1, 0);
    let soup = naive::soup(12, 12, false, 2, 3);
    for (from, to) in soup.cells.chunks(12).zip(grid.cells[39 * 91..].chunks_mut(90)) {
        to[..12].copy_from_slice(from);
    }
    bench.write("soup.rle", grid.rle());
    let mut past = vec![grid.live()];
    for _ in 0..30 {
        grid.step(&naive::conway);
        past.push(grid.live());
    }
    for (world, engine, every) in [
        ("--size 90x90", "bytes", 1),
        ("--size 90x90", "bits", 4),
        ("--edges infinite", "bytes", 7),
        ("--edges infinite", "bits", 1),
        ("--edges infinite", "hash", 4),
    ] {
        bench.succeeds(&format!(
            "run soup.rle {world} --engine {engine} --steps 30 --every {every} --out t.csv"
        ));
        let finite = world.contains("size");
        let mut expected =
            String::from("generation,population,activity,state_0,state_1,live_share\n");
        for (generation, now) in past.iter().enumerate().step_by(every) {
            let share = |before: &Live| {
                let both = now.keys().filter(|cell| before.contains_key(cell)).count();
                let either = now.len() + before.len() - both;
                ((either - both) as f64 / if finite { 8100 } else { either } as f64).to_string()
            };
            let activity =
                generation.checked_sub(1).map_or(String::new(), |last| share(&past[last]));
            let empty = if finite { (8100 - now.len()).to_string() } else { String::new() };
            let share =
                if finite { (now.len() as f64 / 8100.0).to_string() } else { String::new() };
            expected += &format!("{generation},{0},{activity},{empty},{0},{share}\n", now.len());
        }
        assert_eq!(bench.read("t.csv"), expected, "{world} {engine}");
    }
}

#[test]
fn an_animation_shows_every_nth_generation_and_all_that_the_pattern_covers() {
    let bench = Workbench::new();
    let mut grid = naive::soup(9, 7, true, 2, 1);
    bench.write("soup.rle", grid.rle());
    bench.succeeds("run soup.rle --size 9x7 --steps 7 --every 2 --out a.gif");
    let mut expected = Vec::new();
    for _ in 0..8 {
        expected.push(grid.cells.clone());
        grid.step(&naive::conway);
    }
    assert_eq!(gif_frames(&bench.path("a.gif")), Vec::from_iter(expected.into_iter().step_by(2)));

    bench.succeeds("run --preset life/glider --steps 200 --scale 2 --out a.gif");
    let lit = |pixels: &Vec<u8>| pixels.iter().filter(|&&state| state == 1).count();
    assert_eq!(Vec::from_iter(gif_frames(&bench.path("a.gif")).iter().map(lit)), [20; 201]);
    bench.succeeds("run --preset life/glider --steps 40000000 --every 20000000 --out a.gif");
    let frames = gif_frames(&bench.path("a.gif"));
    assert!(
        frames.len() == 3
            && frames.iter().all(|frame| frame.len() <= 2048 * 2048 && lit(frame) > 0)
    );
}

#[test]
fn a_bad_output_is_refused_before_the_run() {
    let bench = Workbench::new();
    bench.write("presets/life/a.toml", "");
    let endless = "run --steps 1000000000000 --out";
    bench.fails(&format!("{endless} nowhere/a.gif"), "its folder does not exist");
    bench.fails(&format!("{endless} a.cells"), "only states 0 and 1");
    bench.fails(&format!("{endless} presets/life/b.toml"), "for presets of `life`");
    bench.fails(&format!("{endless} controls.toml"), "reserved");
    bench.fails(&format!("{endless} {}.csv", "a".repeat(300)), "cannot write it");
}

const OUTPUTS: [&str; 5] = ["a.toml", "a.rle", "a.csv", "a.gif", "a.png"];

fn with_old_outputs() -> (Workbench, String) {
    let bench = Workbench::new();
    for name in OUTPUTS {
        bench.write(name, "# old");
    }
    (bench, OUTPUTS.map(|name| format!(" --out {name}")).concat())
}

#[test]
#[cfg(unix)]
fn a_full_disk_leaves_the_earlier_files_whole_and_says_so() {
    let (bench, _) = with_old_outputs();
    let large = "--size 2000x2000 --steps 1";
    for (name, options) in OUTPUTS.into_iter().zip([
        large,
        large,
        "--size 2x2 --steps 9999999",
        "--size 900x900 --steps 9 --out b.csv",
        large,
    ]) {
        let run = bench.command(&format!("run --rule R1/T1/C99/NM {options} --out {name}"));
        // The limit, in blocks of 512 bytes, leaves room for the rule's library.
        let mut shell = Command::new("sh");
        shell
            .args(["-c", "trap '' XFSZ; ulimit -f 3000; exec \"$@\"", "sh"])
            .arg(run.get_program());
        let outcome =
            crate::workbench::Outcome::of(shell.args(run.get_args()).current_dir(bench.path("")));
        support::assert_says(&outcome.err, &format!("{name}: cannot write it: File too large"));
        support::assert_says(&outcome.err, "the earlier file is unchanged");
        assert!(outcome.status == Some(1) && bench.read(name) == "# old" && !bench.has_draft(0));
    }
    assert_eq!(bench.read("b.csv").lines().count(), 11);
    bench.write("a.toml", "#one\ntitle = '#no' ## two\nbroken");
    bench.succeeds("run --size 1x1 --steps 0 --out a.toml");
    assert!(bench.read("a.toml").ends_with("\n#one\n## two\n"));
}

#[test]
fn a_kill_during_a_save_leaves_the_earlier_files_whole() {
    let (_, all) = with_old_outputs();
    for (options, outputs) in
        [("--size 64x64 --steps 1000000000", &*all), ("--size 6000x6000 --steps 0", " --out a.rle")]
    {
        let (bench, _) = with_old_outputs();
        let mut run =
            bench.command(&format!("run --rule R1/T1/C9/NM {options}{outputs}")).spawn().unwrap();
        wait_until("it is writing", || bench.has_draft(1));
        run.kill().unwrap();
        run.wait().unwrap();
        assert_eq!(OUTPUTS.map(|name| bench.read(name)), ["# old"; 5]);
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_a_run_with_its_outputs_whole() {
    let (bench, outputs) = with_old_outputs();
    let start = "--rule forest-fire --size 40x30 --seed 3";
    let run = bench
        .command(&format!("run {start} --steps 1000000000{outputs}"))
        .stdout(Stdio::null())
        .spawn();
    let mut run = run.unwrap();
    wait_until("it is writing", || bench.has_draft(1));
    Command::new("sh").arg("-c").arg(format!("kill -INT {}", run.id())).status().unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
    let generation = bench.json("a.toml --steps 0")["generation"].as_u64().unwrap() as usize;
    assert_eq!(bench.read("a.csv").lines().count(), generation + 2);
    assert_eq!(gif_frames(&bench.path("a.gif")).len(), generation + 1);
    assert_eq!(
        read_rle(&bench.read("a.rle")),
        bench.cells(&format!("{start} --steps {generation}"))
    );
}
