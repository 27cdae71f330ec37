//! Reads TOML so that every complaint has a line, and every unknown key a suggestion.

mod outline;

use std::ops::RangeInclusive;
use std::str::FromStr;

use clap::ValueEnum;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(super) use self::outline::{Gap, Limit, Outline};
use super::File;
use crate::format::{Input, Pattern, Text, parse_pattern};
use crate::world::{
    Location, MemoryLimit, Palette, ParamKind, Problem, Rect, Result, Value, did_you_mean, quoted,
};

/// The newest `format` that this version reads.
pub const FORMAT: i64 = 2;

/// The limit on a file that holds no cells, such as `controls.toml`.
const MAX_SETTINGS_MIB: u64 = 4;

/// A value that can be checked only later, with where it came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Located<T> {
    pub value: T,
    pub location: Location,
}

/// Parses a file that holds no cells, checks its `format` and that it has only these `keys`, and
/// calls `read`.
pub fn read<T>(file: &File, keys: &[&str], read: impl FnOnce(Table) -> Result<T>) -> Result<T> {
    let input = Input::Bytes(file.bytes_within(MAX_SETTINGS_MIB)?);
    let text = Text::decode(&input, &file.location(), MemoryLimit::UNLIMITED)?;
    parse(file, &Outline::read(&text, Limit::Fixed)?, keys, read)
}

/// Like [`read`], for a file that may hold cells.
pub fn read_within<T>(
    file: &File,
    memory: MemoryLimit,
    keys: &[&str],
    read: impl FnOnce(Table) -> Result<T>,
) -> Result<T> {
    let input = file.open(memory)?;
    let text = Text::decode(&input, &file.location(), memory)?;
    parse(file, &Outline::read(&text, Limit::Memory(memory))?, keys, read)
}

/// Calls `read` on a file of settings, even one whose keys are wrong.
pub fn peek<T>(file: &File, read: impl FnOnce(Table) -> Option<T>) -> Option<T> {
    let input = Input::Bytes(file.bytes_within(MAX_SETTINGS_MIB).ok()?);
    let text = Text::decode(&input, &file.location(), MemoryLimit::UNLIMITED).ok()?;
    let outline = Outline::read(&text, Limit::Fixed).ok()?;
    let root = DeTable::parse(&outline.text).ok()?;
    read(Table { entries: Some(root.get_ref()), source: &Source::new(file, &outline) })
}

fn parse<T>(
    file: &File,
    outline: &Outline,
    keys: &[&str],
    read: impl FnOnce(Table) -> Result<T>,
) -> Result<T> {
    let source = Source::new(file, outline);
    let root = DeTable::parse(&outline.text).map_err(|error| source.syntax_error(&error))?;
    let table = Table { entries: Some(root.get_ref()), source: &source };
    // First, because a newer format may well have keys that are unknown here.
    if let Some(item) = table.get("format") {
        let format = item.integer(1..=i64::MAX)?;
        if format > FORMAT {
            let cause = format!(
                "this is format {format}, but this rulelab reads up to {FORMAT}; update rulelab"
            );
            return Err(item.problem(cause));
        }
    }
    table.allow(&[keys, &["format"]].concat(), None)?;
    read(table)
}

struct Source<'a> {
    location: Location,
    text: &'a str,
    gap: Option<&'a Gap<'a>>,
    /// The offsets of the line ends in `text`.
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    fn new(file: &File, outline: &'a Outline<'a>) -> Self {
        Self {
            location: file.location(),
            text: &outline.text,
            gap: outline.gap.as_ref(),
            line_ends: outline.text.match_indices('\n').map(|(offset, _)| offset).collect(),
        }
    }

    /// Which line of `text` holds `offset`, counted from 0.
    fn line_index(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset)
    }

    fn at(&self, offset: usize) -> Location {
        let left_out = self.gap.filter(|gap| gap.offset <= offset).map_or(0, |gap| gap.line_ends);
        self.location.line(self.line_index(offset) + left_out + 1)
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Problem {
        let offset = error.span().map_or(0, |span| span.start.min(self.text.trim_end().len()));
        let location = self.at(offset);
        let line = self.text.lines().nth(self.line_index(offset)).unwrap_or_default();
        if line.trim_end().ends_with('=') {
            return location.problem(format!("the value is missing in {}", quoted(line.trim())));
        }
        let hint = if line.contains(['“', '”', '‘', '’']) {
            "; use straight quotes (\")"
        } else if line.trim_start().starts_with("```") {
            "; remove the lines with backticks, which are Markdown"
        } else if line.contains('\u{a0}') {
            "; replace the no-break space with a plain one"
        } else {
            ""
        };
        location.problem(format!("{} in {}{hint}", error.message().trim(), quoted(line.trim())))
    }
}

/// A table, which is empty if the file leaves it out.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    entries: Option<&'a DeTable<'a>>,
    source: &'a Source<'a>,
}

impl<'a> Table<'a> {
    pub fn items(self) -> Vec<Item<'a>> {
        let item = |(key, value): (&'a Spanned<std::borrow::Cow<'a, str>>, _)| Item {
            key: key.get_ref(),
            value,
            source: self.source,
        };
        let mut items: Vec<Item> = self.entries.into_iter().flatten().map(item).collect();
        items.sort_by_key(|item| item.value.span().start);
        items
    }

    pub fn get(self, key: &str) -> Option<Item<'a>> {
        self.items().into_iter().find(|item| item.key == key)
    }

    /// Reads `key` if it is there.
    pub fn optional<T>(
        self,
        key: &str,
        read: impl FnOnce(Item<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The table at `key`, which may have only these `keys`.
    pub fn table(self, key: &str, keys: &[&str]) -> Result<Self> {
        Ok(self
            .optional(key, |item| item.table_of(keys))?
            .unwrap_or(Self { entries: None, ..self }))
    }

    fn allow(self, keys: &[&str], section: Option<&str>) -> Result<()> {
        let Some(unknown) = self.items().into_iter().find(|item| !keys.contains(&item.key)) else {
            return Ok(());
        };
        let place = section.map(|name| format!(" in [{name}]")).unwrap_or_default();
        let key = quoted(unknown.key);
        let hint = did_you_mean(unknown.key, keys);
        Err(unknown.problem(format!("unknown key {key}{place}; {hint}")))
    }

    pub fn palette(self) -> Result<Option<Palette>> {
        self.optional("palette", |item| {
            let table = item.table_of(&["colors", "gradient"])?;
            let colors = |key| {
                table.optional(key, |item| item.list()?.into_iter().map(Item::parsed).collect())
            };
            Ok(Palette {
                colors: colors("colors")?.unwrap_or_default(),
                gradient: colors("gradient")?.unwrap_or_default(),
            })
        })
    }
}

#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    source: &'a Source<'a>,
}

impl<'a> Item<'a> {
    pub fn location(self) -> Location {
        self.source.at(self.value.span().start)
    }

    /// Reads a string as a pattern.
    pub fn pattern(self, memory: MemoryLimit) -> Result<Pattern> {
        if let Some(gap) = self.source.gap
            && self.value.span().contains(&gap.offset)
        {
            return parse_pattern(&gap.cells);
        }
        let input = Input::Bytes(self.as_str()?.as_bytes().into());
        parse_pattern(&Text::of_utf8(&input, &self.text_location(), memory))
    }

    /// Where a string's first line stands: TOML drops a line break right after `"""`.
    fn text_location(self) -> Location {
        let start = self.value.span().start;
        let dropped = ["\"\"\"\n", "'''\n"]
            .iter()
            .any(|opening| self.source.text[start..].starts_with(opening));
        self.source.at(start + 4 * usize::from(dropped))
    }

    pub fn problem(self, cause: impl std::fmt::Display) -> Problem {
        self.location().problem(cause)
    }

    fn expected<T>(self, what: &str) -> Result<T> {
        let written = self.source.text.get(self.value.span()).unwrap_or_default();
        Err(self.problem(format!("`{}` must be {what}, not {}", self.key, quoted(written))))
    }

    pub fn as_str(self) -> Result<&'a str> {
        self.value.get_ref().as_str().map_or_else(|| self.expected("text in quotes"), Ok)
    }

    pub fn text(self) -> Result<String> {
        Ok(self.as_str()?.to_owned())
    }

    /// As `--set` would spell it, so that one parser serves both.
    pub fn spelled(self) -> Result<String> {
        Ok(match self.value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Boolean(on) => on.to_string(),
            DeValue::Float(number) => number.as_str().into(),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| number.as_str().into(), |number| number.to_string()),
            DeValue::Array(_) => {
                self.list()?.into_iter().map(Self::spelled).collect::<Result<Vec<_>>>()?.join(",")
            }
            DeValue::Datetime(_) | DeValue::Table(_) => {
                return self.expected("a number, text or a list");
            }
        })
    }

    pub fn located(self) -> Result<Located<String>> {
        Ok(Located { value: self.spelled()?, location: self.location() })
    }

    fn of_kind(self, kind: &ParamKind) -> Result<Value> {
        kind.parse(self.key, &self.spelled()?).map_err(|cause| self.problem(cause))
    }

    pub fn integer(self, limits: RangeInclusive<i64>) -> Result<i64> {
        match self.of_kind(&ParamKind::Integer { min: *limits.start(), max: *limits.end() })? {
            Value::Integer(number) => Ok(number),
            _ => self.expected("a whole number"),
        }
    }

    pub fn real(self, limits: RangeInclusive<f64>) -> Result<f64> {
        let value = self.of_kind(&ParamKind::Real { min: *limits.start(), max: *limits.end() })?;
        value.number().map_or_else(|| self.expected("a number"), Ok)
    }

    pub fn bool(self) -> Result<bool> {
        Ok(self.of_kind(&ParamKind::Bool)? == Value::Bool(true))
    }

    /// One of the words that the command line takes for `T`.
    pub fn choice<T: ValueEnum>(self) -> Result<T> {
        let word = |variant: &T| Some(variant.to_possible_value()?.get_name().to_owned());
        let words: Vec<String> = T::value_variants().iter().filter_map(word).collect();
        let index = ParamKind::choose(self.key, &self.text()?, &words)
            .map_err(|cause| self.problem(cause))?;
        Ok(T::value_variants()[index].clone())
    }

    pub fn parsed<T: FromStr<Err = String>>(self) -> Result<T> {
        self.spelled()?.parse().map_err(|cause| self.problem(cause))
    }

    pub fn list(self) -> Result<Vec<Self>> {
        let Some(values) = self.value.get_ref().as_array() else { return self.expected("a list") };
        Ok(values.iter().map(|value| Self { value, ..self }).collect())
    }

    pub fn pair(self, example: &str) -> Result<[Self; 2]> {
        let pair = self.list().ok().and_then(|list| list.try_into().ok());
        pair.map_or_else(|| self.expected(&format!("two numbers, like {example}")), Ok)
    }

    /// A place in the world, in cells.
    pub fn position(self) -> Result<[f64; 2]> {
        let reach = Rect::REACH as f64;
        let [x, y] = self.pair("[0, 0]")?.map(|coordinate| coordinate.real(-reach..=reach));
        Ok([x?, y?])
    }

    pub fn table(self) -> Result<Table<'a>> {
        let Some(entries) = self.value.get_ref().as_table() else {
            return self.expected(&format!("a section that starts with [{}]", self.key));
        };
        Ok(Table { entries: Some(entries), source: self.source })
    }

    pub fn table_of(self, keys: &[&str]) -> Result<Table<'a>> {
        let table = self.table()?;
        table.allow(keys, Some(self.key))?;
        Ok(table)
    }

    /// The tables of a `[[key]]` array, each with its location.
    pub fn tables_of(self, keys: &[&str]) -> Result<Vec<(Table<'a>, Location)>> {
        let list = self
            .list()
            .or_else(|_| self.expected(&format!("sections that start with [[{}]]", self.key)))?;
        list.into_iter().map(|item| Ok((item.table_of(keys)?, item.location()))).collect()
    }
}
