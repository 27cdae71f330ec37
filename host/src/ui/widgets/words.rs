//! Numbers and states as the window writes them.

use crate::world::Traits;

/// As in "alive (1)", or "State 7" if the rule gives it no name.
pub fn state_name(traits: &Traits, state: usize) -> String {
    match traits.states.get(state).and_then(|style| style.name.as_ref()) {
        Some(name) if name.ends_with(&format!(" {state}")) => name.clone(),
        Some(name) => format!("{name} ({state})"),
        None => format!("State {state}"),
    }
}

/// 1234567 as "1,234,567".
pub fn grouped(number: u128) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A measure's value: grouped if it is whole or large, and else with four digits.
pub fn number_text(number: f64) -> String {
    let size = number.abs();
    let sign = if number < 0.0 { "-" } else { "" };
    if size >= 1e15 || (size < 1e-4 && size > 0.0) {
        format!("{number:.3e}")
    } else if size >= 1000.0 || size.fract() == 0.0 {
        format!("{sign}{}", grouped(size.round() as u128))
    } else {
        let decimals = (3.0 - size.log10().floor()) as usize;
        format!("{number:.decimals$}")
    }
}

/// As in "1 cell" or "1,200 cells".
pub fn counted(count: u128, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{} {noun}s", grouped(count)) }
}

/// Text that names a key, such as "Ctrl+S", as it holds on this system.
pub fn with_system_keys(text: &str) -> String {
    if cfg!(target_os = "macos") { text.replace("Ctrl+", "Cmd+") } else { text.to_owned() }
}
