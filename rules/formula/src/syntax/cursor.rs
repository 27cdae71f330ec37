//! Steps through one statement's tokens, and explains a token that is out of place.

use std::fmt::Display;
use std::ops::Range;

use super::token::{Token, TokenKind};
use super::tree::Name;
use crate::error::{Error, Position, Result, nearest};

pub struct Cursor<'a> {
    /// The last one is an `End`.
    tokens: &'a [Token<'a>],
    index: usize,
    /// How many expressions are open around the next token.
    pub nesting: usize,
    /// How many draws of chance the text has had so far.
    pub draws: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token<'a>], draws: u32) -> Self {
        Self { tokens, index: 0, nesting: 0, draws }
    }

    pub fn peek(&self) -> Token<'a> {
        self.peek_ahead(0)
    }

    pub fn peek_ahead(&self, count: usize) -> Token<'a> {
        self.tokens[(self.index + count).min(self.tokens.len() - 1)]
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        if token.kind != TokenKind::End {
            self.index += 1;
        }
        token
    }

    /// From the next token up to the last one before any of these words.
    pub fn span_until(&self, words: &[&str]) -> Range<Position> {
        let is_before =
            |token: &&Token| token.kind != TokenKind::End && !words.contains(&token.text);
        let last = self.tokens[self.index..].iter().skip(1).take_while(is_before).last();
        self.peek().position..last.unwrap_or(&self.peek()).end()
    }

    /// Whether the statement's first line has this word or symbol.
    pub fn first_line_has(&self, text: &str) -> bool {
        let line = self.tokens[0].position.line;
        self.tokens.iter().any(|token| token.position.line == line && token.text == text)
    }

    pub fn is_at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    pub fn is_at_end(&self) -> bool {
        self.peek().kind == TokenKind::End
    }

    /// Passes over this word or symbol if it comes next. Returns whether it did.
    pub fn accept(&mut self, text: &str) -> bool {
        let is_next = self.is_at(text);
        if is_next {
            self.advance();
        }
        is_next
    }

    /// `example` shows the whole form that this word or symbol is part of.
    pub fn expect(&mut self, text: &str, example: &str) -> Result<()> {
        if self.accept(text) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`{text}`, as in `{example}`")))
    }

    pub fn expect_end(&self) -> Result<()> {
        if self.is_at_end() { Ok(()) } else { Err(self.unexpected("the end of the line")) }
    }

    /// `wanted` describes the name for a message.
    pub fn name(&mut self, wanted: &str) -> Result<Name> {
        if self.peek().kind != TokenKind::Word {
            return Err(self.unexpected(wanted));
        }
        let token = self.advance();
        Ok(Name { text: token.text.to_owned(), position: token.position })
    }

    /// One name or more, with commas between them.
    /// One or more names with commas between them. `wanted` describes one for a message.
    pub fn names(&mut self, wanted: &str) -> Result<Vec<Name>> {
        let mut names = vec![self.name(wanted)?];
        while self.accept(",") {
            names.push(self.name(wanted)?);
        }
        if self.is_at("-") {
            return Err(self.error("a name cannot hold `-`; write `_`"));
        }
        Ok(names)
    }

    pub fn error(&self, message: impl Display) -> Error {
        self.peek().position.error(message)
    }

    /// If the next token is a comma with digits right against it on both sides, the place where they
    /// start, and the number that they probably mean.
    pub fn decimal_comma(&self) -> Option<(Position, String)> {
        let before = self.tokens[self.index.checked_sub(1)?];
        let comma = self.peek();
        let after = self.peek_ahead(1);
        let is_between_digits = matches!(before.kind, TokenKind::Whole(_))
            && matches!(after.kind, TokenKind::Whole(_) | TokenKind::Real(_));
        let is_tight = before.end() == comma.position && comma.end() == after.position;
        if comma.text == "," && is_between_digits && is_tight {
            return Some((before.position, format!("{}.{}", before.text, after.text)));
        }
        None
    }

    /// Says that the next token is not what is `wanted`, or names the usual mistake behind it.
    pub fn unexpected(&self, wanted: &str) -> Error {
        if let Some((position, number)) = self.decimal_comma() {
            return decimal_comma_error(position, &number);
        }
        let token = self.peek();
        if token.kind == TokenKind::End {
            return self.error(format!("the line ends too soon; expected {wanted}"));
        }
        let found = if token.kind == TokenKind::Quoted {
            "text in quotes".to_owned()
        } else {
            format!("`{}`", token.text)
        };
        match self.advice() {
            Some(advice) => self.error(format!("unexpected {found}; {advice}")),
            None => self.error(format!("unexpected {found}; expected {wanted}")),
        }
    }

    fn advice(&self) -> Option<String> {
        let token = self.peek();
        let previous = self.tokens[self.index.checked_sub(1)?];
        let follows_number = matches!(previous.kind, TokenKind::Whole(_) | TokenKind::Real(_));
        let advice = match token.text {
            _ if previous.position.line < token.position.line => {
                "an indented line continues the one before; to start a new statement, remove the spaces"
            }
            "=" => "to compare, write `==`",
            "==" if self.index == 2 => "to give a name its value, write `=`",
            ")" if self.nesting == 0 => "there is no `(` for it",
            "(" if follows_number => "to multiply, write `*`",
            "else" if self.nesting == 0 => {
                "write a choice as `if A then B else C`, or the other case as a later transition"
            }
            "if" if self.nesting > 0 || !self.first_line_has("->") => {
                "write a choice as `if A then B else C`"
            }
            "elif" | "elsif" | "elseif" => "write `else if`",
            "when" | "where" => "start a condition with `if`",
            "is" | "equals" => "to compare, write `==`",
            "mod" => "write `%`",
            "to" => "write a range as `2..3`",
            "not" => "put `not` before the whole test, as in `not n in 2..3`",
            word if token.kind == TokenKind::Word => {
                let keyword = nearest(word, ["and", "or", "if", "then", "else", "in", "within"]);
                let keyword = keyword.filter(|&keyword| keyword != word)?;
                return Some(format!("did you mean `{keyword}`?"));
            }
            _ => return None,
        };
        Some(advice.to_owned())
    }
}

pub fn decimal_comma_error(position: Position, number: &str) -> Error {
    position.error(format!("a decimal has a point, not a comma; write `{number}`"))
}
