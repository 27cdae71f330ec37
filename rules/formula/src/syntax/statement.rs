//! Reads one statement.

use super::cursor::Cursor;
use super::token::TokenKind;
use super::tree::{Statement, StatementKind};
use super::{expression, field, needs, param, transition};
use crate::error::{Error, Result, nearest};

const KEYWORDS: [&str; 13] = [
    "param",
    "states",
    "color",
    "neighbors",
    "update",
    "let",
    "field",
    "next",
    "kernel",
    "start",
    "needs",
    "conserves",
    "measure",
];

pub fn parse(cursor: &mut Cursor) -> Result<Statement> {
    let position = cursor.peek().position;
    let kind =
        if is_transition(cursor) { transition::parse(cursor)? } else { declaration(cursor)? };
    cursor.expect_end()?;
    Ok(Statement { kind, position, end: cursor.peek().position })
}

/// A state may be named like a keyword, so the arrow decides.
fn is_transition(cursor: &Cursor) -> bool {
    cursor.first_line_has("->") || cursor.peek_ahead(1).text == "->"
}

fn declaration(cursor: &mut Cursor) -> Result<StatementKind> {
    let keyword = cursor.peek().text;
    if !KEYWORDS.contains(&keyword) {
        return Err(unknown_statement(cursor));
    }
    cursor.advance();
    match keyword {
        "param" => param::parse(cursor),
        "states" => states(cursor),
        "color" => color(cursor),
        "neighbors" => neighbors(cursor),
        "update" => Ok(StatementKind::Update { is_asynchronous: needs::order(cursor)? }),
        "needs" => Ok(StatementKind::Needs(needs::parse(cursor)?)),
        "conserves" => Ok(StatementKind::Conserves(expression::list(cursor)?)),
        "measure" => {
            const FORM: &str = "measure crowd = total(self == alive)";
            let name = cursor.name(&format!("a name, as in `{FORM}`"))?;
            param::check_key("measure", &name)?;
            cursor.expect("=", FORM)?;
            Ok(StatementKind::Measure(name, expression::parse(cursor)?))
        }
        "let" => {
            let name = cursor.name("a name, as in `let n = count(alive)`")?;
            cursor.expect("=", "let n = count(alive)")?;
            Ok(StatementKind::Let(name, expression::parse(cursor)?))
        }
        "field" => field::field(cursor),
        "next" => field::next(cursor),
        "kernel" => field::kernel(cursor),
        _ => field::start(cursor),
    }
}

fn unknown_statement(cursor: &Cursor) -> Error {
    let first = cursor.peek();
    if first.kind == TokenKind::Word && cursor.peek_ahead(1).text == "=" {
        let name = first.text;
        return cursor.error(format!(
            "to name a value, write `let {name} = …`, or to change a field, `next {name} = …`"
        ));
    }
    if matches!(first.text, "and" | "or" | "if" | "then" | "else" | "+" | "-" | "*" | ")" | "->") {
        let word = first.text;
        return cursor.error(format!(
            "a statement cannot start with `{word}`; to continue the line before, indent this one"
        ));
    }
    let meant = match first.text {
        "parameter" => Some("param"),
        "neighborhood" | "neighbourhood" => Some("neighbors"),
        word => nearest(word, KEYWORDS),
    };
    match meant {
        Some(keyword) => {
            cursor.error(format!("unknown statement `{}`; did you mean `{keyword}`?", first.text))
        }
        None => cursor.error(format!(
            "this is no statement; write a transition such as `dead -> alive`, or start with one of: {}",
            KEYWORDS.join(", ")
        )),
    }
}

fn states(cursor: &mut Cursor) -> Result<StatementKind> {
    let starts_with_name = cursor.peek().kind == TokenKind::Word && !cursor.is_at("if");
    let second = cursor.peek_ahead(1);
    if starts_with_name && second.text == "," {
        return Ok(StatementKind::States { count: None, names: cursor.names("a state's name")? });
    }
    if starts_with_name && second.kind == TokenKind::Word && second.text != "named" {
        return Err(second.position.error("put commas between the names: `states dead, alive`"));
    }
    let count = Some(expression::parse(cursor)?);
    let names = if cursor.accept("named") { cursor.names("a state's name")? } else { Vec::new() };
    Ok(StatementKind::States { count, names })
}

fn color(cursor: &mut Cursor) -> Result<StatementKind> {
    const FORM: &str = "color alive = \"#ffcc00\"";
    let state = expression::parse(cursor)?;
    cursor.expect("=", FORM)?;
    let quoted = cursor.peek().text;
    let digits = quoted.strip_prefix("\"#").and_then(|rest| rest.strip_suffix('"'));
    let digits = digits.filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
    let Some(rgb) = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) else {
        let advice = "a color is `#` and six hexadecimal digits, in quotes";
        return Err(cursor.error(format!("{advice}, as in `{FORM}`")));
    };
    cursor.advance();
    Ok(StatementKind::Color { state, rgb })
}

fn neighbors(cursor: &mut Cursor) -> Result<StatementKind> {
    let shape = cursor.name("a shape, as in `neighbors moore 2`")?;
    if shape.text.eq_ignore_ascii_case("von") {
        return Err(shape.position.error("write this shape as one word: `von_neumann`"));
    }
    let range = if cursor.is_at_end() { None } else { Some(expression::parse(cursor)?) };
    Ok(StatementKind::Neighbors { shape, range })
}
