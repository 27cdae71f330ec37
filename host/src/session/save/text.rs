//! A world as pattern text that goes to no file.

use std::sync::Arc;

use super::Export;
use crate::format::{Format, Pattern, RuleString, array_text, write_pattern};
use crate::world::{BaseRule, Problem, Result};

/// A piece of a world, which has no grid or time of its own. It is RLE unless it has fields.
pub fn clipboard_text(export: &Export) -> Result<String> {
    let mut pattern = export.pattern();
    pattern.rule.grid = None;
    let text = bare_text(pattern, export, Format::Rle)?;
    if !export.traits.fields.is_empty() {
        return Ok(text);
    }
    // The first line gives the position and the generation.
    Ok(text.split_inclusive('\n').skip(1).collect())
}

/// The cells under another rule, on the same grid unless `rule` names one. With a `base`, they lose
/// their marks. Without fields, the text is a macrocell file, which suits a pattern of any size.
pub fn text_under_rule(
    export: &Export,
    rule: RuleString,
    base: Option<&BaseRule>,
) -> Result<String> {
    let mut pattern = export.pattern();
    pattern.rule = RuleString { grid: rule.grid.or(pattern.rule.grid), ..rule };
    if let Some(base) = base {
        pattern.cells = Arc::new(base.unmarked(&pattern.cells));
    }
    bare_text(pattern, export, Format::Macrocell)
}

fn bare_text(pattern: Pattern, export: &Export, format: Format) -> Result<String> {
    let pattern = Pattern { name: None, comments: Vec::new(), ..pattern };
    let mut text = Vec::new();
    let written = match pattern.cells.with_fields() {
        Some(array) => array_text::write(array, Some(&pattern.rule), &mut text),
        None => write_pattern(&pattern, format, export.traits.states.len(), &mut text),
    };
    written.map_err(Problem::new)?;
    String::from_utf8(text).map_err(Problem::new)
}
