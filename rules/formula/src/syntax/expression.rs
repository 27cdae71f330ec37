//! Reads an expression. Each function reads the operators that bind less tightly than the next's.

use super::cursor::Cursor;
use super::token::TokenKind;
use super::tree::DRAWING_FUNCTIONS;
use super::tree::{Call, Expr, ExprKind, Name, Operator, Span};
use crate::error::{Position, Result};
use crate::limits;

const COMPARISONS: [(&str, Operator); 6] = [
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<", Operator::Less),
    ("<=", Operator::LessOrEqual),
    (">", Operator::Greater),
    (">=", Operator::GreaterOrEqual),
];

pub fn parse(cursor: &mut Cursor) -> Result<Expr> {
    chain(cursor, &[("or", Operator::Or)], conjunction)
}

/// One or more expressions with commas between them.
pub fn list(cursor: &mut Cursor) -> Result<Vec<Expr>> {
    let mut all = vec![parse(cursor)?];
    while cursor.accept(",") {
        all.push(parse(cursor)?);
    }
    Ok(all)
}

fn conjunction(cursor: &mut Cursor) -> Result<Expr> {
    chain(cursor, &[("and", Operator::And)], negation)
}

fn negation(cursor: &mut Cursor) -> Result<Expr> {
    let position = cursor.peek().position;
    if cursor.accept("not") {
        return node(ExprKind::Not(Box::new(nested(cursor, negation)?)), position);
    }
    comparison(cursor)
}

fn comparison(cursor: &mut Cursor) -> Result<Expr> {
    let left = Box::new(sum(cursor)?);
    let position = cursor.peek().position;
    let kind = if cursor.accept("in") {
        membership(cursor, left)?
    } else if let Some(operator) = accept_operator(cursor, &COMPARISONS) {
        ExprKind::Binary(operator, left, Box::new(sum(cursor)?))
    } else {
        return Ok(*left);
    };
    if cursor.is_at("in") || COMPARISONS.iter().any(|(symbol, _)| cursor.is_at(symbol)) {
        return Err(cursor.error(
            "comparisons cannot be chained; write `n in 2..3`, or join two of them with `and`",
        ));
    }
    node(kind, position)
}

/// What follows `in`.
fn membership(cursor: &mut Cursor, value: Box<Expr>) -> Result<ExprKind> {
    if cursor.is_at("{") {
        let spans = braced_list(cursor, |cursor| nested(cursor, span))?;
        return Ok(ExprKind::InSpans(value, spans));
    }
    let first = span(cursor)?;
    if first.high.is_some() {
        return Ok(ExprKind::InSpans(value, vec![first]));
    }
    let Expr { kind: ExprKind::Name(text), position, .. } = first.low else {
        let forms = "a range such as `2..3`, a list such as `{2, 5}`, or a set parameter";
        return Err(first.low.position.error(format!("`in` needs {forms}")));
    };
    Ok(ExprKind::InSet(value, Name { text, position }))
}

fn span(cursor: &mut Cursor) -> Result<Span<Expr>> {
    let low = sum(cursor)?;
    let high = if cursor.accept("..") { Some(sum(cursor)?) } else { None };
    Ok(Span { low, high })
}

/// `{a, b}`, which may be empty.
pub fn braced_list<T>(
    cursor: &mut Cursor,
    mut item: impl FnMut(&mut Cursor) -> Result<T>,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    cursor.expect("{", "{2, 3}")?;
    while !cursor.accept("}") {
        items.push(item(cursor)?);
        if !cursor.is_at("}") && !cursor.accept(",") {
            return Err(cursor.unexpected("`,` or `}`"));
        }
    }
    Ok(items)
}

/// An expression that stops before a comparison, `in` or `..`.
pub fn sum(cursor: &mut Cursor) -> Result<Expr> {
    chain(cursor, &[("+", Operator::Add), ("-", Operator::Subtract)], product)
}

fn product(cursor: &mut Cursor) -> Result<Expr> {
    let operators = [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Modulo)];
    chain(cursor, &operators, signed)
}

fn signed(cursor: &mut Cursor) -> Result<Expr> {
    let position = cursor.peek().position;
    if cursor.accept("-") {
        return node(ExprKind::Negate(Box::new(nested(cursor, signed)?)), position);
    }
    if cursor.accept("+") {
        return nested(cursor, signed);
    }
    power(cursor)
}

fn power(cursor: &mut Cursor) -> Result<Expr> {
    let base = member(cursor)?;
    let position = cursor.peek().position;
    if !cursor.accept("^") {
        return Ok(base);
    }
    let exponent = nested(cursor, signed)?;
    node(ExprKind::Binary(Operator::Power, Box::new(base), Box::new(exponent)), position)
}

fn member(cursor: &mut Cursor) -> Result<Expr> {
    let mut cell = primary(cursor)?;
    while cursor.accept(".") {
        let name = cursor.name("the name of a `let` or a field, as in `other.payoff`")?;
        let position = cell.position;
        cell = node(ExprKind::Member(Box::new(cell), name), position)?;
    }
    Ok(cell)
}

fn primary(cursor: &mut Cursor) -> Result<Expr> {
    let token = cursor.peek();
    let kind = match token.kind {
        TokenKind::Whole(number) => ExprKind::Whole(number),
        TokenKind::Real(number) => ExprKind::Real(number as f32),
        TokenKind::Word if token.text == "if" => return nested(cursor, conditional),
        TokenKind::Word if token.text == "not" => {
            return Err(cursor.error("`not` needs parentheses here, as in `(not A)`"));
        }
        TokenKind::Word if cursor.peek_ahead(1).text == "(" => return nested(cursor, call),
        TokenKind::Word => ExprKind::Name(token.text.to_owned()),
        TokenKind::Symbol if token.text == "(" => return nested(cursor, parenthesized),
        _ => return Err(cursor.unexpected("a number, a name or `(`")),
    };
    cursor.advance();
    node(kind, token.position)
}

fn parenthesized(cursor: &mut Cursor) -> Result<Expr> {
    let opening = cursor.advance().position;
    let inner = parse(cursor)?;
    close(cursor, opening, "`)`")?;
    Ok(inner)
}

fn close(cursor: &mut Cursor, opening: Position, wanted: &str) -> Result<()> {
    if cursor.accept(")") {
        Ok(())
    } else if cursor.is_at_end() {
        Err(opening.error("this `(` is not closed; add `)`"))
    } else {
        Err(cursor.unexpected(wanted))
    }
}

fn conditional(cursor: &mut Cursor) -> Result<Expr> {
    const FORM: &str = "if A then B else C";
    let position = cursor.advance().position;
    let condition = parse(cursor)?;
    cursor.expect("then", FORM)?;
    let first = parse(cursor)?;
    if cursor.is_at_end() || cursor.is_at(")") || cursor.is_at(",") {
        return Err(position.error(format!(
            "this `if` has no `else`; say what the value is otherwise, as in `{FORM}`"
        )));
    }
    cursor.expect("else", FORM)?;
    let second = parse(cursor)?;
    node(ExprKind::If(Box::new([condition, first, second])), position)
}

fn call(cursor: &mut Cursor) -> Result<Expr> {
    let name = cursor.advance();
    let mut call = Call {
        function: name.text.to_owned(),
        arguments: Vec::new(),
        draw: cursor.draws,
        decimal_comma: None,
    };
    if DRAWING_FUNCTIONS.contains(&name.text) {
        cursor.draws += 1;
        if cursor.draws > limits::DRAWS {
            let limit = limits::DRAWS;
            return Err(name
                .position
                .error(format!("a formula may draw in at most {limit} places")));
        }
    }
    let opening = cursor.advance().position;
    if !cursor.is_at(")") && !cursor.is_at_end() {
        loop {
            call.arguments.push(parse(cursor)?);
            call.decimal_comma = call.decimal_comma.or(cursor.decimal_comma());
            if !cursor.accept(",") {
                break;
            }
        }
    }
    close(cursor, opening, "`,` or `)`")?;
    node(ExprKind::Call(call), name.position)
}

/// Operands with any of these operators between them, grouped from the left.
fn chain(
    cursor: &mut Cursor,
    operators: &[(&str, Operator)],
    operand: fn(&mut Cursor) -> Result<Expr>,
) -> Result<Expr> {
    let mut left = operand(cursor)?;
    loop {
        let position = cursor.peek().position;
        let Some(operator) = accept_operator(cursor, operators) else { return Ok(left) };
        if operator == Operator::Modulo && (cursor.is_at_end() || cursor.is_at(")")) {
            return Err(position.error("`%` is the remainder; for 1 percent, write `0.01`"));
        }
        let right = operand(cursor)?;
        left = node(ExprKind::Binary(operator, Box::new(left), Box::new(right)), position)?;
    }
}

fn accept_operator(cursor: &mut Cursor, operators: &[(&str, Operator)]) -> Option<Operator> {
    let &(_, operator) = operators.iter().find(|(symbol, _)| cursor.is_at(symbol))?;
    cursor.advance();
    Some(operator)
}

/// All recursion goes through here, so that no text can overflow the stack.
fn nested<T>(cursor: &mut Cursor, read: fn(&mut Cursor) -> Result<T>) -> Result<T> {
    if cursor.nesting == limits::NESTING {
        return Err(cursor.error(format!(
            "this is nested more than {} deep; name a part of it with `let`",
            limits::NESTING
        )));
    }
    cursor.nesting += 1;
    let result = read(cursor);
    cursor.nesting -= 1;
    result
}

fn node(kind: ExprKind, position: Position) -> Result<Expr> {
    let depth = 1 + kind.operands().iter().map(|operand| operand.depth).max().unwrap_or(0);
    if depth > limits::CHAIN {
        return Err(position.error(format!(
            "this is a chain of more than {} operations; name a part of it with `let`",
            limits::CHAIN
        )));
    }
    Ok(Expr { kind, position, depth })
}
