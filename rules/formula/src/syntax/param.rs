//! Reads what follows `param`.

use super::cursor::Cursor;
use super::expression::braced_list;
use super::token::TokenKind;
use super::tree::{Name, ParamKind, StatementKind};
use crate::error::{Position, Result, did_you_mean};
use crate::limits;

const NUMBER_FORM: &str = "param threshold = 3 in 1..8";
const SET_FORM: &str = "param birth = {3} in 0..8";
const CHOICE_FORM: &str = "param shape = moore of moore, hex";
/// The ABI's limits are doubles, which hold every whole number up to here.
const LARGEST_WHOLE: i64 = 1 << 53;

pub fn parse(cursor: &mut Cursor) -> Result<StatementKind> {
    let name = cursor.name(&format!("a name, as in `{NUMBER_FORM}`"))?;
    check_key("parameter", &name)?;
    if cursor.is_at("-") {
        return Err(cursor.error("a name cannot hold `-`; write `_`"));
    }
    cursor.expect("=", NUMBER_FORM)?;
    let value = cursor.span_until(&["in", "of"]);
    let is_truth = cursor.is_at("true") || cursor.is_at("false");
    let kind = if is_truth && cursor.peek_ahead(1).text != "of" {
        ParamKind::Toggle { default: cursor.advance().text == "true" }
    } else if cursor.peek().kind == TokenKind::Word {
        choice(cursor)?
    } else if cursor.is_at("{") {
        set(cursor)?
    } else {
        slider(cursor)?
    };
    Ok(StatementKind::Param(name, kind, value))
}

/// Parameters and choices become keys in files and commands.
pub(super) fn check_key(what: &str, name: &Name) -> Result<()> {
    let is_allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_');
    if name.text.bytes().all(is_allowed) && !name.text.starts_with('_') {
        return Ok(());
    }
    Err(name.position.error(format!(
        "a {what}'s name is also used in files and commands, so `{}` must start with a letter \
         from a to z, and hold only those, digits and `_`",
        name.text
    )))
}

struct Number {
    real: f64,
    /// `None` if it has a point or an exponent.
    whole: Option<i64>,
    position: Position,
}

fn number(cursor: &mut Cursor) -> Result<Number> {
    let position = cursor.peek().position;
    let sign = if cursor.accept("-") { -1 } else { 1 };
    let (real, whole) = match cursor.peek().kind {
        TokenKind::Whole(whole) if whole > LARGEST_WHOLE => {
            return Err(cursor.error("a parameter's whole numbers must be at most 2^53"));
        }
        TokenKind::Whole(whole) => ((sign * whole) as f64, Some(sign * whole)),
        TokenKind::Real(real) => (sign as f64 * real, None),
        _ => return Err(cursor.unexpected(&format!("a number, as in `{NUMBER_FORM}`"))),
    };
    cursor.advance();
    Ok(Number { real, whole, position })
}

/// `in LOW..HIGH`
fn limits(cursor: &mut Cursor, form: &str) -> Result<[Number; 2]> {
    cursor.expect("in", form)?;
    let min = number(cursor)?;
    cursor.expect("..", form)?;
    let max = number(cursor)?;
    cursor.expect_end()?;
    if min.real > max.real {
        return Err(min.position.error("the smaller limit comes first"));
    }
    Ok([min, max])
}

fn check_within(number: &Number, [min, max]: &[Number; 2]) -> Result<()> {
    if (min.real..=max.real).contains(&number.real) {
        return Ok(());
    }
    let Number { real, position, .. } = number;
    Err(position.error(format!(
        "{real} lies outside the limits {}..{}; change it, or widen them",
        min.real, max.real
    )))
}

fn slider(cursor: &mut Cursor) -> Result<ParamKind> {
    let default = number(cursor)?;
    if cursor.is_at("%") {
        return Err(cursor.error("a formula has no percentages; for 1 percent, write `0.01`"));
    }
    let limits = limits(cursor, NUMBER_FORM)?;
    check_within(&default, &limits)?;
    let [min, max] = limits;
    Ok(match (default.whole, min.whole, max.whole) {
        (Some(default), Some(min), Some(max)) => ParamKind::Whole { default, min, max },
        _ => ParamKind::Real { default: default.real, min: min.real, max: max.real },
    })
}

fn set(cursor: &mut Cursor) -> Result<ParamKind> {
    let spans = braced_list(cursor, |cursor| {
        let low = number(cursor)?;
        let high = if cursor.accept("..") { Some(number(cursor)?) } else { None };
        Ok((low, high))
    })?;
    let limits = limits(cursor, SET_FORM)?;
    let member = |number: &Number| match number.whole {
        Some(whole @ 0..=63) => check_within(number, &limits).map(|()| whole as u8),
        _ => Err(number.position.error("a set holds whole numbers from 0 to 63")),
    };
    let mut default = Vec::new();
    for (low, high) in &spans {
        let members = member(low)?..=member(high.as_ref().unwrap_or(low))?;
        if members.is_empty() {
            return Err(low.position.error("the smaller number comes first"));
        }
        default.extend(members);
    }
    Ok(ParamKind::Set { default, min: member(&limits[0])?, max: member(&limits[1])? })
}

fn choice(cursor: &mut Cursor) -> Result<ParamKind> {
    let chosen = cursor.name("a choice")?;
    cursor.expect("of", CHOICE_FORM)?;
    let mut options: Vec<String> = Vec::new();
    for option in cursor.names("a choice")? {
        check_key("choice", &option)?;
        if options.contains(&option.text) {
            return Err(option
                .position
                .error(format!("the choice `{}` stands twice", option.text)));
        }
        if options.len() == limits::CHOICES {
            let limit = limits::CHOICES;
            return Err(option.position.error(format!("there may be at most {limit} choices")));
        }
        options.push(option.text);
    }
    let Some(default) = options.iter().position(|option| *option == chosen.text) else {
        let known: Vec<&str> = options.iter().map(String::as_str).collect();
        let hint = did_you_mean(&chosen.text, &known);
        return Err(chosen.position.error(format!("`{}` is not a choice; {hint}", chosen.text)));
    };
    Ok(ParamKind::Choice { default, options })
}
