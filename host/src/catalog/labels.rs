//! The `[[label]]` sections of a preset: words that the window writes on the world.

use toml_edit::{Array, ArrayOfTables, value};

use super::document::Table;
use crate::world::Result;

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub text: String,
    /// The cell on which the text is centered.
    pub at: [f64; 2],
}

pub fn read(root: Table) -> Result<Vec<Label>> {
    let tables = root.optional("label", |item| item.tables_of(&["text", "at"]))?;
    let mut labels = Vec::new();
    for (table, location) in tables.unwrap_or_default() {
        let (Some(text), Some(at)) = (table.get("text"), table.get("at")) else {
            return Err(location.problem(
                "a label needs `text` and `at`, as in text = \"Block\" and at = [0, -3]",
            ));
        };
        labels.push(Label { text: text.text()?, at: at.position()? });
    }
    Ok(labels)
}

pub fn write(labels: &[Label]) -> ArrayOfTables {
    let mut tables = ArrayOfTables::new();
    for label in labels {
        let mut table = toml_edit::Table::new();
        table.insert("text", value(&label.text));
        table.insert("at", value(Array::from_iter(label.at)));
        tables.push(table);
    }
    tables
}

/// Whether an old file's `tables` say the same as `labels`, and so can stay as they were written.
pub fn are_written_in(labels: &[Label], tables: &ArrayOfTables) -> bool {
    let number = |value: &toml_edit::Value| {
        value.as_float().or(value.as_integer().map(|whole| whole as f64))
    };
    let label_in = |table: &toml_edit::Table| {
        let at = table.get("at")?.as_array()?.iter().map(number).collect::<Option<Vec<_>>>()?;
        let text = table.get("text")?.as_str()?.to_owned();
        if table.len() == 2 { Some(Label { text, at: at.try_into().ok()? }) } else { None }
    };
    tables.iter().map(label_in).eq(labels.iter().cloned().map(Some))
}
