//! Changes the values in a preset's TOML, and keeps its comments and its layout.

use toml_edit::{DocumentMut, Item, Table};

use super::document::{Gap, Limit, Outline};
use super::{Label, labels};
use crate::format::{Text, array_text};

#[derive(Default)]
pub struct TomlEditor {
    document: DocumentMut,
    /// The comments of keys that are gone. They move to the end.
    orphans: String,
}

impl TomlEditor {
    /// Starts from `old`, with `marker` in the place of the cells if they can stay in the file.
    /// Of a broken file, only the comments are kept.
    pub fn open<'a>(old: &Text<'a>, marker: &str) -> (Self, Option<Gap<'a>>) {
        if let Ok(Outline { mut text, gap }) = Outline::read(old, Limit::Fixed) {
            if let Some(gap) = &gap {
                text.insert_str(gap.offset, marker);
            }
            if let Ok(document) = text.parse() {
                return (Self { document, orphans: String::new() }, gap);
            }
        }
        let mut editor = Self::default();
        let mut lines = old.lines();
        while let Ok(Some(line)) = lines.next_line() {
            if let Some(comment) = comment_in(line.raw) {
                editor.orphans += &comment.replace(char::is_control, " ");
                editor.orphans.push('\n');
            }
        }
        (editor, None)
    }

    pub fn set_labels(&mut self, new: &[Label]) {
        let root = self.document.as_table_mut();
        let old = root.get("label").and_then(Item::as_array_of_tables);
        if old.is_some_and(|old| labels::are_written_in(new, old)) {
            return;
        }
        remove(root, "label", &mut self.orphans);
        if !new.is_empty() {
            root.insert("label", Item::ArrayOfTables(labels::write(new)));
        }
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.document.contains_key(key)
    }

    /// Like [`Self::section`], for the keys above the first section.
    pub fn root<'a>(
        &mut self,
        entries: impl IntoIterator<Item = (&'a str, Option<toml_edit::Value>)>,
        kept: &[&str],
    ) {
        update_table(self.document.as_table_mut(), entries, kept, &mut self.orphans);
    }

    /// Makes `[name]` hold `entries`, and of its old keys only those that are `kept`.
    pub fn section<'a>(
        &mut self,
        name: &str,
        entries: impl IntoIterator<Item = (&'a str, Option<toml_edit::Value>)>,
        kept: &[&str],
    ) {
        let root = self.document.as_table_mut();
        if !root.get(name).is_some_and(Item::is_table) {
            // An inline table becomes a section, which can hold long text and comments.
            let old = remove(root, name, &mut self.orphans).and_then(|old| old.into_table().ok());
            root.insert(name, old.unwrap_or_default().into());
        }
        let Some(table) = root.get_mut(name).and_then(Item::as_table_mut) else { return };
        update_table(table, entries, kept, &mut self.orphans);
        if table.is_empty() {
            remove(root, name, &mut self.orphans);
        }
    }

    pub fn into_text(self) -> String {
        format!("{}\n{}", self.document.to_string().trim(), self.orphans)
    }
}

fn update_table<'a>(
    table: &mut Table,
    entries: impl IntoIterator<Item = (&'a str, Option<toml_edit::Value>)>,
    kept: &[&str],
    orphans: &mut String,
) {
    let mut gone: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    gone.retain(|key| !kept.contains(&&**key));
    for (key, mut new) in entries.into_iter().filter_map(|(key, value)| Some((key, value?))) {
        gone.retain(|other| other != key);
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) if same(old, &new) => {}
            Some(old) => {
                *new.decor_mut() = std::mem::take(old.decor_mut());
                comments_of(old, orphans);
                *old = new;
            }
            None => {
                remove(table, key, orphans);
                table.insert(key, new.into());
            }
        }
    }
    for key in &gone {
        remove(table, key, orphans);
    }
}

/// Whether a value may stay as its author spelled it.
fn same(a: &toml_edit::Value, b: &toml_edit::Value) -> bool {
    use toml_edit::Value::{Array, Boolean, Float, Integer, String};
    match (a, b) {
        (String(a), String(b)) => a.value() == b.value(),
        (Integer(a), Integer(b)) => a.value() == b.value(),
        (Float(a), Float(b)) => a.value() == b.value(),
        (Boolean(a), Boolean(b)) => a.value() == b.value(),
        (Array(a), Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        _ => false,
    }
}

fn remove(table: &mut Table, key: &str, orphans: &mut String) -> Option<Item> {
    let (key, mut item) = table.remove_entry(key)?;
    keep_comments(key.leaf_decor().prefix(), orphans);
    match &mut item {
        Item::Value(value) => comments_of(value, orphans),
        Item::Table(inner) => empty(inner, orphans),
        Item::ArrayOfTables(all) => {
            for inner in all.iter_mut() {
                empty(inner, orphans);
            }
        }
        Item::None => {}
    }
    Some(item)
}

fn empty(table: &mut Table, orphans: &mut String) {
    keep_comments(table.decor().prefix(), orphans);
    keep_comments(table.decor().suffix(), orphans);
    update_table(table, [], &[], orphans);
}

fn comments_of(value: &toml_edit::Value, orphans: &mut String) {
    keep_comments(value.decor().prefix(), orphans);
    if let Some(array) = value.as_array() {
        for member in array {
            comments_of(member, orphans);
        }
        keep_comments(Some(array.trailing()), orphans);
    }
    keep_comments(value.decor().suffix(), orphans);
}

fn keep_comments(space: Option<&toml_edit::RawString>, orphans: &mut String) {
    let lines = space.and_then(|space| space.as_str()).unwrap_or_default().lines().map(str::trim);
    orphans.extend(lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]));
}

/// The comment on a line of a broken file, as far as one line can tell.
fn comment_in(line: &str) -> Option<&str> {
    let unquoted = |&at: &usize| {
        ['"', '\''].iter().all(|&quote| line[..at].matches(quote).count().is_multiple_of(2))
    };
    let comment = &line[line.match_indices('#').map(|(at, _)| at).find(unquoted)?..];
    if comment.starts_with("#CXRLE") || array_text::is_header(comment) {
        None
    } else {
        Some(comment)
    }
}
