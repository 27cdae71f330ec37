//! The host's modules import one way, in the order that `docs/architecture.md` lists them.

use std::fs;

use walkdir::WalkDir;

use crate::manual::manual;
use crate::support::project;

/// The first column of the page's first table.
fn documented_modules() -> Vec<String> {
    let page = manual("docs/architecture.md");
    let rows = page.lines().skip_while(|line| !line.starts_with("| `"));
    let rows = rows.take_while(|line| line.starts_with('|'));
    rows.map(|row| row.split('`').nth(1).unwrap().to_owned()).collect()
}

#[test]
fn the_map_lists_every_module() {
    let library = fs::read_to_string(project("host/src/lib.rs")).unwrap();
    let declared = library.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    let declared: Vec<&str> = declared.filter(|&name| name != "support").collect();
    assert_eq!(declared, documented_modules());
}

#[test]
fn no_module_imports_one_above_it() {
    let modules = documented_modules();
    for (place, module) in modules.iter().enumerate() {
        // Tests may use any module to set up their cases.
        let files = WalkDir::new(project("host/src").join(module)).into_iter();
        for entry in files.filter_entry(|entry| entry.file_name() != "tests") {
            let entry = entry.unwrap();
            if entry.file_type().is_dir() {
                continue;
            }
            let text = fs::read_to_string(entry.path()).unwrap();
            let file = entry.path().display();
            // This form would hide the names from the search below.
            assert!(!text.contains("crate::{"), "{file}: import each module in a line of its own");
            for above in &modules[..place] {
                assert!(!text.contains(&format!("crate::{above}")), "{file} imports `{above}`");
            }
        }
    }
}
