//! Reads what follows `needs`.

use rulelab_sdk::Edges;

use super::cursor::Cursor;
use super::expression;
use super::tree::{Expr, Need};
use crate::error::Result;

pub fn parse(cursor: &mut Cursor) -> Result<Need<Expr>> {
    if cursor.accept("update") {
        return Ok(Need::Order { is_asynchronous: order(cursor)? });
    }
    if cursor.accept("edges") {
        return edges(cursor);
    }
    let (of_width, of_height) = match cursor.peek().text {
        "size" => (true, true),
        "width" => (true, false),
        "height" => (false, true),
        _ => {
            return Err(cursor.unexpected("`update sync`, `edges wrap` or `size multiple of 2`"));
        }
    };
    cursor.advance();
    cursor.expect("multiple", "needs size multiple of 2")?;
    cursor.expect("of", "needs size multiple of 2")?;
    Ok(Need::Multiple { of_width, of_height, number: expression::parse(cursor)? })
}

/// Returns whether it is asynchronous.
pub fn order(cursor: &mut Cursor) -> Result<bool> {
    let is_asynchronous = cursor.accept("async");
    if !is_asynchronous && !cursor.accept("sync") {
        return Err(cursor.unexpected("`async` for random order, or `sync` for all cells at once"));
    }
    Ok(is_asynchronous)
}

fn edges(cursor: &mut Cursor) -> Result<Need<Expr>> {
    let mut kinds = Vec::new();
    while kinds.is_empty() || cursor.accept(",") {
        kinds.push(match cursor.peek().text {
            "wrap" => Edges::Wrap,
            "dead" => Edges::Dead,
            "infinite" => Edges::Infinite,
            _ => return Err(cursor.unexpected("`wrap`, `dead` or `infinite`")),
        });
        cursor.advance();
    }
    Ok(Need::Edges(kinds))
}
