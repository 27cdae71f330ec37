//! Every faulty plugin, and what must be said about it.

use std::env::consts::DLL_EXTENSION;

use super::{c_compiler, compile, write};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shows {
    /// Before the first generation.
    AtOnce,
    AtGeneration1000,
    /// A run cannot tell; only `rulelab check` can.
    OnlyInCheck,
}

pub struct Fault {
    pub library: Vec<u8>,
    pub shows: Shows,
    pub message: String,
}

/// `tests/plugins/faulty.c` with these definitions.
pub fn faulty(definitions: &[&str]) -> Vec<u8> {
    let flags: Vec<_> = definitions.iter().map(|definition| format!("-D{definition}")).collect();
    compile("tests/plugins/faulty.c", &flags)
}

/// `tests/plugins/gas.c` with this fault, or with `NONE`.
pub fn gas(fault: &str) -> Vec<u8> {
    compile("tests/plugins/gas.c", &[format!("-DFAULT={fault}")])
}

/// A rule that loads only beside `libhelper`, and that library.
pub fn caller_and_helper() -> (Vec<u8>, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("helper.c");
    let helper = folder.path().join("libhelper").with_extension(DLL_EXTENSION);
    write(&source, "void not_defined_anywhere(void) {}");
    let mut build = c_compiler();
    assert!(build.arg("-shared").arg(source).arg("-o").arg(&helper).status().unwrap().success());
    let search_path = format!("-L{}", folder.path().display());
    let flags = ["-DFAULT=MISSING_SYMBOL".into(), search_path, "-lhelper".into()];
    (compile("tests/plugins/faulty.c", &flags), std::fs::read(helper).unwrap())
}

pub fn all() -> Vec<Fault> {
    let mut all = Vec::new();
    let mut add =
        |library, shows, message: &str| all.push(Fault { library, shows, message: message.into() });
    for (fault, what) in [
        // On Windows it depends on the C runtime whether this is a crash or an exit.
        ("ABORTS", if cfg!(windows) { "" } else { "aborted" }),
        ("SEGFAULTS", "crashed (segmentation fault)"),
        ("EXITS", "exited with status 0"),
        ("HANGS", "hung"),
    ] {
        for (when, shows, place) in [
            ("AT_LOAD", Shows::AtOnce, "while loading"),
            ("IN_CREATE", Shows::AtOnce, "in `create`"),
            ("AT_1000", Shows::AtGeneration1000, "at generation 1000"),
        ] {
            // The loader of Windows catches this itself.
            let message = if cfg!(windows) && fault == "SEGFAULTS" && when == "AT_LOAD" {
                "the system cannot load it".to_owned()
            } else {
                format!("{what} {place}")
            };
            add(faulty(&[&format!("FAULT={fault}"), &format!("WHEN={when}")]), shows, &message);
        }
    }
    add(faulty(&["FAULT=FAILS", "WHEN=IN_CREATE"]), Shows::AtOnce, "no thanks");
    add(faulty(&["FAULT=FAILS", "WHEN=AT_1000"]), Shows::AtGeneration1000, "no thanks");
    add(
        faulty(&["FAULT=INVALID_STATE", "WHEN=AT_1000"]),
        Shows::AtGeneration1000,
        "invalid state 7",
    );
    add(faulty(&["ENTRY=misspelled"]), Shows::AtOnce, "exports no `rulelab_plugin`");
    for (fault, shows, message) in [
        ("WRONG_VERSION", Shows::AtOnce, "built for ABI version 2.0"),
        ("BAD_DESCRIPTION", Shows::AtOnce, "the default of `spare` must be true or false"),
        ("WRITES_OUTSIDE", Shows::OnlyInCheck, "writes outside its rectangle"),
        ("LEAVES_UNWRITTEN", Shows::OnlyInCheck, "unwritten"),
        ("VARIES_BY_CALL", Shows::OnlyInCheck, "vary between runs"),
        ("VARIES_BY_PROCESS", Shows::OnlyInCheck, "vary between runs"),
        ("VARIES_BY_THREAD", Shows::OnlyInCheck, "vary between threads"),
        ("VARIES_BY_TILING", Shows::OnlyInCheck, "vary between tilings"),
        ("FALSELY_PURE", Shows::OnlyInCheck, "claims to be pure"),
        ("FALSELY_QUIESCENT", Shows::OnlyInCheck, "claims to be quiescent"),
        ("SITES_DISAGREE", Shows::OnlyInCheck, "`sites` disagrees with `step`"),
        ("NOTATION_DRIFTS", Shows::OnlyInCheck, "does not round-trip"),
    ] {
        add(faulty(&[&format!("FAULT={fault}")]), shows, message);
    }
    // On Windows, such a library cannot be linked.
    if cfg!(unix) {
        add(faulty(&["FAULT=MISSING_SYMBOL"]), Shows::AtOnce, "not_defined_anywhere");
    }
    let good = faulty(&[]);
    let half = good[..good.len() / 2].to_vec();
    add([half.clone(), vec![0; good.len() - half.len()]].concat(), Shows::AtOnce, "half written");
    add(half, Shows::AtOnce, "cut short");
    add(Vec::new(), Shows::AtOnce, "it is empty");
    add(
        b"This is a letter, and no library at all.".to_vec(),
        Shows::AtOnce,
        "not a dynamic library",
    );
    all
}
