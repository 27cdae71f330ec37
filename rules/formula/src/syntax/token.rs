//! Cuts the text into statements, and those into tokens.

use crate::error::{Position, Result};
use crate::limits;

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// Quoted text keeps its quotes.
    pub text: &'a str,
    pub position: Position,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// Keywords too, since a word is a keyword only in its place.
    Word,
    Whole(i64),
    Real(f64),
    Quoted,
    Symbol,
    /// Follows the last token of each statement.
    End,
}

impl Token<'_> {
    /// The position just after it.
    pub fn end(&self) -> Position {
        Position { column: self.position.column + self.text.chars().count(), ..self.position }
    }
}

/// The longer ones come first.
const SYMBOLS: [&str; 21] = [
    "->", "==", "!=", "<=", ">=", "..", "=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")", "{",
    "}", ",", ".",
];

/// What other languages and word processors write, with what a formula has in its place.
const MISTAKES: &[(&[&str], &str)] = &[
    (&["&&", "&", "∧"], "write `and`"),
    (&["||", "|", "∨"], "write `or`"),
    (&["==="], "write `==`"),
    (&["!==", "<>", "=/=", "~=", "≠"], "write `!=`"),
    (&["=<", "≤"], "write `<=`"),
    (&["=>"], "write `->` for a transition, or `>=` to compare"),
    (&["≥"], "write `>=`"),
    (&["-->", "→", "⇒", "–>", "—>", "−>"], "write `->`, a hyphen and a greater-than sign"),
    (&["**", "²", "³"], "write a power with `^`, as in `x^2`"),
    (&["//", "/*"], "start a comment with `#`; to divide and round down, write `div(a, b)`"),
    (&["...", "..=", "…"], "write a range with two dots, as in `2..3`; both ends are included"),
    (&["−", "–", "—", "‐", "‑"], "it is a typographic dash; write the plain minus `-`"),
    (&["“", "”", "„", "‘", "’", "«", "»"], "it is a typographic quote; write the plain quote `\"`"),
    (&["'"], "write the double quote `\"`"),
    (&["×", "·", "⋅", "∗"], "write `*`"),
    (&["÷"], "write `/`"),
    (&["[", "]"], "write `( )` to group, or `{ }` for a set"),
    (&[";"], "leave it out, and give each statement a line of its own"),
    (&["?", ":"], "write a choice as `if A then B else C`"),
];

/// The tokens of each statement. A line that is indented continues the statement before it.
pub fn statements(text: &str) -> Result<Vec<Vec<Token<'_>>>> {
    let mut statements: Vec<Vec<Token>> = Vec::new();
    // A formula that was copied from a web page may be indented as a whole.
    let mut margin = usize::MAX;
    for (index, line) in text.lines().enumerate() {
        let tokens = tokens_of(line, index + 1)?;
        let Some(first) = tokens.first() else { continue };
        margin = margin.min(first.position.column);
        match statements.last_mut() {
            Some(statement) if first.position.column > margin => statement.extend(tokens),
            _ => statements.push(tokens),
        }
    }
    for statement in &mut statements {
        let position = statement[statement.len() - 1].end();
        statement.push(Token { kind: TokenKind::End, text: "", position });
    }
    Ok(statements)
}

fn tokens_of(line: &str, number: usize) -> Result<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut position = Position { line: number, column: 1 };
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        if first == '#' {
            break;
        }
        if first.is_whitespace() {
            rest = &rest[first.len_utf8()..];
            position.column += 1;
            continue;
        }
        let (kind, length) = next_token(rest).map_err(|message| position.error(message))?;
        let token = Token { kind, text: &rest[..length], position };
        tokens.push(token);
        rest = &rest[length..];
        position = token.end();
    }
    Ok(tokens)
}

/// The kind and the length in bytes of the token that `rest` starts with.
fn next_token(rest: &str) -> Result<(TokenKind, usize), String> {
    for (spellings, advice) in MISTAKES {
        if let Some(spelling) = spellings.iter().find(|spelling| rest.starts_with(**spelling)) {
            return Err(format!("a formula has no `{spelling}`; {advice}"));
        }
    }
    if starts_with_digit(rest.strip_prefix('.').unwrap_or(rest)) {
        return number(rest);
    }
    if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
        return Ok((TokenKind::Symbol, symbol.len()));
    }
    match rest.chars().next().unwrap_or_default() {
        '"' => match rest[1..].find('"') {
            Some(length) => Ok((TokenKind::Quoted, length + 2)),
            None => Err("this quote is not closed; end it with the plain quote `\"`".into()),
        },
        '!' => Err("a formula has no `!`; write `not`".into()),
        first if is_letter(first) => word(rest),
        first if first.is_ascii_graphic() => Err(format!("a formula has no `{first}`")),
        first => Err(format!(
            "a formula has no character U+{:04X}, which may be invisible; type this part again",
            u32::from(first)
        )),
    }
}

fn is_letter(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

fn word(rest: &str) -> Result<(TokenKind, usize), String> {
    let after = rest.trim_start_matches(|next: char| is_letter(next) || next.is_ascii_digit());
    let length = rest.len() - after.len();
    if rest[..length].chars().count() > limits::NAME_LENGTH {
        return Err(format!("a name may have at most {} letters", limits::NAME_LENGTH));
    }
    Ok((TokenKind::Word, length))
}

fn number(rest: &str) -> Result<(TokenKind, usize), String> {
    fn skip_digits(text: &str) -> &str {
        text.trim_start_matches(|next: char| next.is_ascii_digit())
    }
    let mut after = skip_digits(rest);
    let mut is_whole = true;
    if after.starts_with('.') && !after.starts_with("..") {
        after = skip_digits(&after[1..]);
        is_whole = false;
    }
    if let Some(exponent) = after.strip_prefix(['e', 'E']) {
        let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if starts_with_digit(digits) {
            after = skip_digits(digits);
            is_whole = false;
        }
    }
    let text = &rest[..rest.len() - after.len()];
    if after.starts_with(is_letter) {
        return Err("a name cannot start with a digit; to multiply, write `2 * x`".into());
    }
    let kind = if is_whole {
        TokenKind::Whole(text.parse().map_err(|_| "a whole number must be below 2^63")?)
    } else {
        let real = text.parse().ok().filter(|&real: &f64| (real as f32).is_finite());
        TokenKind::Real(real.ok_or("a real number must be below 3.4e38")?)
    };
    Ok((kind, text.len()))
}
