//! What only Windows gets wrong.
#![cfg(windows)]

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::windows::fs::OpenOptionsExt;
use std::process::Stdio;

use windows_sys::Win32::Storage::FileSystem::FILE_SHARE_READ;

use crate::support::faults::faulty;
use crate::support::{assert_says, library_name, wait_until};
use crate::workbench::Workbench;

/// Opens a file as Excel does.
fn hold(bench: &Workbench, name: &str) -> fs::File {
    fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(bench.path(name)).unwrap()
}

#[test]
fn an_output_that_is_open_elsewhere_is_refused_before_the_run() {
    let bench = Workbench::new();
    bench.write("t.csv", "old");
    let _held = hold(&bench, "t.csv");
    bench.fails("run --steps 1000000000000 --out t.csv", "it is open in another program");
    assert_eq!(bench.read("t.csv"), "old");
}

#[test]
fn an_output_that_is_opened_during_the_run_loses_nothing() {
    let bench = Workbench::new();
    bench.write("t.csv", "old");
    bench.write(
        &library_name("faulty"),
        faulty(&["FAULT=WAITS_FOR_FILE", "WHEN=AT_1000", "ANNOUNCE"]),
    );
    let mut run = bench.command("run --rule faulty --size 8x8 --steps 1001 --out t.csv");
    let mut run = run.stderr(Stdio::piped()).spawn().unwrap();
    let mut errors = BufReader::new(run.stderr.take().unwrap()).lines();
    errors.next().unwrap().unwrap();
    let _held = hold(&bench, "t.csv");
    bench.write("go-on", "");
    assert_says(&errors.map(Result::unwrap).collect::<String>(), "t.csv.unsaved");
    assert_eq!(run.wait().unwrap().code(), Some(1));
    assert_eq!(bench.read("t.csv.unsaved").lines().count(), 1003);
}

#[test]
fn killed_hosts_leave_one_copy_of_a_library_and_nothing_else() {
    let bench = Workbench::new();
    bench.write(&library_name("faulty"), faulty(&["FAULT=HANGS", "WHEN=AT_1000", "ANNOUNCE"]));
    fs::create_dir(bench.path("tmp")).unwrap();
    let count = |folder: &str| fs::read_dir(bench.path(folder)).unwrap().count();
    for _ in 0..2 {
        let mut run = bench.command("run --rule faulty --steps 2000 --hang-timeout 100");
        let mut host = run.env("TMP", bench.path("tmp")).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(host.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(count("tmp") > 1);
        host.kill().unwrap();
        host.wait().unwrap();
        wait_until("the worker has ended", || count("tmp") == 1);
    }
    assert_eq!(count("tmp/rulelab-libraries"), 1);
}
