//! Opening and saving keep to `--memory`.

use std::process::Command;

use super::gzipped;
use crate::support::assert_says;
use crate::support::naive::soup;
use crate::workbench::{Outcome, Workbench};

/// Runs rulelab so that each of its processes dies if it allocates more than `mib`. About 20 MiB
/// go to the threads' stacks.
fn run_within(bench: &Workbench, mib: u64, line: &str) -> Outcome {
    let rulelab = bench.command(&format!("{line} --threads 1"));
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("ulimit -c 0; ulimit -d {}; exec \"$@\"", mib << 10)).arg("sh");
    shell.arg(rulelab.get_program()).args(rulelab.get_args()).current_dir(bench.path(""));
    Outcome::of(&mut shell)
}

/// A gzip file of `head` and then 64 MiB of `piece`.
fn bomb(head: &str, piece: &str) -> Vec<u8> {
    let mebibyte = gzipped(piece.repeat((1 << 20) / piece.len()).as_bytes());
    [gzipped(head.as_bytes()), mebibyte.repeat(64)].concat()
}

#[test]
fn a_file_that_is_too_large_is_refused_within_the_limit() {
    let bench = Workbench::new();
    let wide_row = format!("{}\n", "AB".repeat(35)).repeat(15_000) + "$";
    let far_apart: String = (1..30_000u64).map(|n| format!("{}bo", n * n * 7919)).collect();
    let preset = |rest: String| format!("rule = 'life'\n{rest}").into_bytes();
    for (name, bytes) in [
        ("runs.rle", bomb("x = 1, y = 1\n", &wide_row[wide_row.len() - (1 << 20)..])),
        ("line.rle", bomb("x = 1, y = 1\n", " ")),
        ("comments.rle", bomb("x = 1, y = 1\n", "#C\n")),
        ("comments.cells", bomb("", "!\n")),
        ("far-apart.rle", format!("{far_apart}!").into_bytes()),
        ("leaves.mc", bomb("[M2]\n", "*$\n")),
        ("parts.mc", bomb("[M2]\n", "1 0 0 0 1\n")),
        ("row.cells", bomb("!\n", "O.")),
        ("list.lif", bomb("#Life 1.06\n", "1 1\n")),
        ("drawing.lif", bomb("#Life 1.05\n", "********\n")),
        ("rule.mcl", bomb("#MCell\n", "#RULE 1234567\n")),
        ("array.toml", preset(format!("params.birth = [{}]", "1,".repeat(1 << 20)))),
        ("tables.toml", preset(format!("a = [{}]", "{a.a=1},\n".repeat(100_000)))),
        ("stray-quotes.toml", preset(format!("a = b'''\nc = [{}]", "1,".repeat(1 << 20)))),
        ("files.toml", preset(format!("files.a = '''\n{}'''", "0123456789\n".repeat(4 << 20)))),
        ("cells.toml", preset(format!("start.cells = '''\n{}'''", wide_row.repeat(8)))),
        ("named.toml", preset("start.file = 'leaves.mc'".into())),
    ] {
        bench.write(name, bytes);
        let outcome = run_within(&bench, 64, &format!("run {name} --steps 0 --memory 1"));
        assert_eq!(outcome.status, Some(1), "{name}: {}", outcome.err);
        assert_says(&outcome.err, name);
        assert_says(&outcome.err, "raise it with --memory");
    }
}

#[test]
fn files_of_settings_have_a_fixed_limit() {
    for name in ["presets/rps/controls.toml", "presets/workbench.toml"] {
        for (members, message) in [(1 << 20, "more keys and values"), (3 << 20, "limit, 4 MiB")] {
            let bench = Workbench::new();
            bench.write(name, format!("a = [{}]", "1,".repeat(members)));
            let outcome = run_within(&bench, 64, "run --steps 0");
            assert_says(&outcome.err, name);
            assert_says(&outcome.err, message);
        }
    }
}

#[test]
fn text_that_is_not_kept_takes_no_memory() {
    let bench = Workbench::new();
    let blank_line = " ".repeat(1023) + "\n";
    bench.write("padded.rle", bomb("x = 3, y = 1\n3o\n", &blank_line));
    let cells = format!("start.cells = '''\n3o\n{}!'''", blank_line.repeat(40 << 10));
    bench.write("padded.toml", format!("rule = 'life' # kept\n{cells}"));
    for name in ["padded.rle", "padded.toml"] {
        let line = format!("run {name} --steps 0 --memory 1 --json --out padded.toml");
        let outcome = run_within(&bench, 48, &line);
        assert_says(&outcome.out, "\"population\":3");
        assert_says(&bench.read("padded.toml"), "rule = 'life' # kept\n");
        bench.write("padded.toml", format!("rule = 'life' # kept\n{cells}"));
    }
}

#[test]
fn a_world_that_just_fits_is_saved_and_opens_again_under_the_same_limit() {
    let bench = Workbench::new();
    bench.succeeds(
        "run --rule B3/S23 --size 3600x3600 --edges infinite --seed 1 --steps 0 --out soup.mc",
    );
    for (start, extensions) in [
        ("--rule R1/T1/C255/NM --size 1340x1340", &["toml", "rle", "mc"][..]),
        ("--rule B3/S23 --size 1700x1700 --density 0.5", &["toml", "rle", "mc", "cells"]),
        ("soup.mc --engine bits", &["toml", "mc"]),
    ] {
        let outputs: String = extensions.iter().map(|end| format!(" --out a.{end}")).collect();
        let saved = bench.json(&format!("{start} --seed 1 --steps 0 --memory 4{outputs}"));
        for extension in extensions {
            let opened = bench.json(&format!("a.{extension} --steps 0 --memory 4"));
            assert_eq!(opened["population"], saved["population"], "{start} {extension}");
        }
    }
}

#[test]
fn runs_that_repeat_open_as_a_tree_with_the_same_cells() {
    let bench = Workbench::new();
    // Each cell takes 5 bytes as a run, so these take more than 2 MiB.
    let row = "15bo".repeat(1000) + "$\n";
    let noise = soup(70, 70, false, 2, 1).rle();
    let noise = noise.split_once('\n').unwrap().1;
    for head in ["", "#CXRLE Pos=-37,5\n", "$\n#CXRLE Pos=-37,5\n"] {
        bench.write("a.rle", format!("x = 1, y = 1\n{head}{}{noise}", row.repeat(450)));
        bench.succeeds("run a.rle --steps 0 --engine hash --memory 1 --out tight.mc");
        bench.succeeds("run a.rle --steps 0 --engine hash --out roomy.mc");
        assert!(bench.read("tight.mc") == bench.read("roomy.mc"), "{head}");
    }
}
