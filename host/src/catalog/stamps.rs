//! The `[[stamp]]` sections of `controls.toml`: small patterns that the user can place.

use super::document::Table;
use crate::format::Pattern;
use crate::world::{MemoryLimit, Result};

/// A stamp is a single object. Larger patterns belong in presets.
const MEMORY: MemoryLimit = MemoryLimit { mib: 4 };

#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    pub label: String,
    pub help: String,
    pub pattern: Pattern,
}

pub fn read(root: Table) -> Result<Vec<Stamp>> {
    let tables = root.optional("stamp", |item| item.tables_of(&["label", "help", "cells"]))?;
    let mut stamps = Vec::new();
    for (table, location) in tables.unwrap_or_default() {
        let (Some(label), Some(cells)) = (table.get("label"), table.get("cells")) else {
            return Err(location.problem(
                "a stamp needs `label` and `cells`, as in label = \"Glider\" and cells = \"bo$2bo$3o!\"",
            ));
        };
        stamps.push(Stamp {
            label: label.text()?,
            help: table.optional("help", |item| item.text())?.unwrap_or_default(),
            pattern: cells.pattern(MEMORY)?,
        });
    }
    Ok(stamps)
}
