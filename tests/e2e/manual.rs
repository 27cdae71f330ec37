//! Reads the manual, so that tests can run its examples.

use crate::support::project;

pub fn manual(page: &str) -> String {
    std::fs::read_to_string(project(page)).unwrap().replace('\r', "")
}

pub fn listings<'a>(page: &'a str, kind: &str) -> Vec<&'a str> {
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(kind)?.strip_prefix('\n')).collect()
}
