//! Reads what follows `field`, `next`, `kernel` and `start`.

use super::cursor::Cursor;
use super::expression;
use super::token::TokenKind;
use super::tree::{Field, Name, StatementKind};
use crate::error::Result;

const FIELD_FORM: &str = "field heat = 0.0 in 0.0..1.0";
const NEXT_FORM: &str = "next heat = heat + 0.1 * laplacian(heat)";
const KERNEL_FORM: &str = "kernel ring = 4 * r * (1 - r) within 13";

pub fn field(cursor: &mut Cursor) -> Result<StatementKind> {
    let name = name_and_equals(cursor, FIELD_FORM)?;
    check_name(&name)?;
    let rest = expression::sum(cursor)?;
    cursor.expect("in", FIELD_FORM)?;
    let low = expression::sum(cursor)?;
    cursor.expect("..", FIELD_FORM)?;
    let high = expression::sum(cursor)?;
    Ok(StatementKind::Field(Box::new(Field { name, rest, low, high })))
}

fn check_name(Name { text, position }: &Name) -> Result<()> {
    if text == "state" {
        return Err(position
            .error("in files, `state` stands for the cells' states; give the field another name"));
    }
    if !text.is_ascii() {
        return Err(position.error(format!(
            "a field's name is also used in files and commands, so `{text}` must hold only the \
             letters from a to z and A to Z, digits and `_`"
        )));
    }
    Ok(())
}

pub fn next(cursor: &mut Cursor) -> Result<StatementKind> {
    let name = name_and_equals(cursor, NEXT_FORM)?;
    Ok(StatementKind::Next(name, expression::parse(cursor)?))
}

pub fn kernel(cursor: &mut Cursor) -> Result<StatementKind> {
    let name = name_and_equals(cursor, KERNEL_FORM)?;
    let weight = expression::parse(cursor)?;
    cursor.expect("within", KERNEL_FORM)?;
    Ok(StatementKind::Kernel { name, weight, radius: expression::parse(cursor)? })
}

pub fn start(cursor: &mut Cursor) -> Result<StatementKind> {
    if cursor.peek().kind == TokenKind::Word && cursor.peek_ahead(1).text == "=" {
        let name = name_and_equals(cursor, "start heat = random()")?;
        return Ok(StatementKind::StartField(name, expression::parse(cursor)?));
    }
    Ok(StatementKind::Start(expression::parse(cursor)?))
}

fn name_and_equals(cursor: &mut Cursor, form: &str) -> Result<Name> {
    let name = cursor.name(&format!("a name, as in `{form}`"))?;
    cursor.expect("=", form)?;
    Ok(name)
}
