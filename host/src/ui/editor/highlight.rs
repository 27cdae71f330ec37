//! Colors a text by its words, strings, numbers and comments. That is all that the languages here
//! need, and all that a plugin can say about its own.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use egui::Color32;

use crate::format::has_extension;
use crate::ui::theme::Colors;
use crate::world::Syntax;

const RUST: &str = "as break const continue crate else enum false fn for if impl in let loop match \
    mod move mut pub ref return self Self static struct trait true type unsafe use where while";
const RUST_TYPES: &str = "bool f32 f64 i32 i64 str u8 u16 u32 u64 usize Option Result String";
const C: &str = "break case const continue default define do else enum for if include return sizeof \
    static struct switch typedef while";
const C_TYPES: &str =
    "char double float int long size_t void int32_t int64_t uint8_t uint32_t uint64_t";
const TABLE: &str = "RULE TABLE TREE NAMES COLORS ICONS var n_states neighborhood symmetries";
const TOML: &str = "world params start view palette fill slider brush stamp label files model";

/// The syntax of a file, by its extension. `languages` are those of plugins.
pub fn syntax_of(path: &Path, languages: &[Arc<Syntax>]) -> Arc<Syntax> {
    let is = |extensions: &[&str]| has_extension(path, extensions);
    if let Some(language) = languages.iter().find(|language| is(&[&language.file_extension])) {
        return language.clone();
    }
    let (line_comment, keywords, built_ins) = if is(&["rs"]) {
        ("//", RUST, RUST_TYPES)
    } else if is(&["c", "h"]) {
        ("//", C, C_TYPES)
    } else if is(&["rule"]) {
        ("#", TABLE, "")
    } else if is(&["toml"]) {
        ("#", TOML, "true false")
    } else {
        ("", "", "")
    };
    let words = |list: &str| list.split_whitespace().map(str::to_owned).collect();
    Arc::new(Syntax {
        line_comment: line_comment.into(),
        keywords: words(keywords),
        built_ins: words(built_ins),
        ..Syntax::default()
    })
}

/// Cuts all of `text` into pieces, each with its color.
pub fn pieces(text: &str, syntax: &Syntax, colors: &Colors) -> Vec<(Range<usize>, Color32)> {
    let mut pieces: Vec<(Range<usize>, Color32)> = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let (length, color) = next_piece(&text[start..], syntax, colors);
        match pieces.last_mut() {
            Some((last, last_color)) if *last_color == color => last.end += length,
            _ => pieces.push((start..start + length, color)),
        }
        start += length;
    }
    pieces
}

/// The length in bytes and the color of the piece that `rest` starts with.
fn next_piece(rest: &str, syntax: &Syntax, colors: &Colors) -> (usize, Color32) {
    let through = |end: &str, from: usize| {
        rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
    };
    let comment = syntax.line_comment.as_str();
    if !comment.is_empty() && rest.starts_with(comment) {
        return (through("\n", 0), colors.code_comment);
    }
    if comment == "//" && rest.starts_with("/*") {
        return (through("*/", 2), colors.code_comment);
    }
    if let Some(quotes) = ["\"\"\"", "'''"].into_iter().find(|quotes| rest.starts_with(quotes)) {
        return (through(quotes, 3), colors.good);
    }
    if rest.starts_with('"') {
        return (string_length(rest), colors.good);
    }
    let word = &rest
        [..rest.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(rest.len())];
    let is_among = |words: &[String]| words.iter().any(|known| known == word);
    match word.chars().next() {
        None => (rest.ceil_char_boundary(1), colors.text),
        Some(first) if first.is_ascii_digit() => (word.len(), colors.code_number),
        _ if is_among(&syntax.keywords) => (word.len(), colors.code_keyword),
        _ if is_among(&syntax.built_ins) => (word.len(), colors.highlight),
        _ => (word.len(), colors.text),
    }
}

/// A string that is not closed ends with its line.
fn string_length(rest: &str) -> usize {
    let mut is_escaped = false;
    for (at, character) in rest.char_indices().skip(1) {
        if matches!(character, '"' | '\n') && !is_escaped {
            return at + 1;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    rest.len()
}

#[test]
fn a_comment_sign_in_a_string_starts_no_comment() {
    let text = "fill = \"#é\\\"\" # 1 \"\n2é";
    let colors = &crate::ui::theme::DARK;
    let pieces = pieces(text, &syntax_of("a.TOML".as_ref(), &[]), colors);
    let pieces: Vec<_> = pieces.into_iter().map(|(range, color)| (&text[range], color)).collect();
    let expected = [
        ("fill", colors.code_keyword),
        (" = ", colors.text),
        ("\"#é\\\"\"", colors.good),
        (" ", colors.text),
        ("# 1 \"\n", colors.code_comment),
        ("2é", colors.code_number),
    ];
    assert_eq!(pieces, expected);
}
