//! Run-length encoded patterns, with Golly's extensions: more states, grids and `#CXRLE`.

use std::io::{self, Write};
use std::sync::Arc;

use super::Pattern;
use super::lines::{self, REACH};
use crate::world::{Cells, Location, Rect, Result, Run, Runs, quoted};

/// A few bytes of RLE can stand for any number of cells, and each one takes memory.
const MAX_ALIVE: u64 = 1 << 30;
const MAX_ALIVE_IN_ROW: u64 = 1 << 22;

pub(super) fn parse(text: &str, start: &Location) -> Result<Pattern> {
    let mut pattern = Pattern::new(Arc::new(Cells::Runs(Runs::default())), start);
    let mut body = Body::default();
    let (mut position, mut frame) = (None, None);
    let lines = lines::trimmed(text);
    let header = (lines.clone().enumerate())
        .take_while(|(_, line)| {
            line.starts_with('#') || !ends_a_body(line) || header_of(line).is_some()
        })
        .find_map(|(index, line)| header_of(line).map(|_| index));
    for (index, line) in lines.enumerate() {
        let location = start.line(start.line.unwrap_or(1) + index);
        let result = if let Some(comment) = line.strip_prefix('#') {
            read_comment(comment, &location, &mut pattern, &mut position)
        } else if body.ended || header.is_some_and(|header| index < header) {
            Ok(())
        } else if let Some(fields) = header_of(line).filter(|_| Some(index) == header) {
            read_header(fields, &location, &mut pattern).and_then(|(size, rest)| {
                frame = size;
                body.read(rest)
            })
        } else {
            body.read(line)
        };
        result.map_err(|cause| location.problem(cause))?;
    }
    if header.is_none() && !body.started {
        return Err(start.problem("this holds no pattern; expected RLE such as `bo$2bo$3o!`"));
    }
    let last = start.line(start.line.unwrap_or(1) + text.lines().count().saturating_sub(1));
    body.finish().map_err(|cause| last.problem(cause))?;
    // With no `!`, only the header can tell a whole file from a part of one.
    let (rows, stated) = (body.y as u64 + 1, frame.unwrap_or_default().height());
    if !body.ended && rows < stated {
        return Err(last.problem(format!(
            "the pattern is cut short: it has no `!`, and only {rows} of its {stated} rows"
        )));
    }
    match position {
        Some((x, y)) => body.runs.shift(x, y),
        None => pattern.loose = Some(frame.unwrap_or_default().union(body.extent)),
    }
    pattern.capitals = !body.other_states;
    pattern.cells = Arc::new(Cells::Runs(body.runs));
    Ok(pattern)
}

/// Prose before a header may end in `!` too, but is not all RLE.
fn ends_a_body(line: &str) -> bool {
    line.ends_with('!')
        && line.bytes().all(|byte| byte.is_ascii_digit() || b"bo$!.".contains(&byte))
}

/// The line from its `x =` on, if it is a header.
fn header_of(line: &str) -> Option<&str> {
    line.strip_prefix(['x', 'X'])?.trim_start().starts_with('=').then_some(line)
}

/// Returns the stated size, and any cells that a lost line break left on the header's line.
fn read_header<'a>(
    line: &'a str,
    location: &Location,
    pattern: &mut Pattern,
) -> Result<(Option<Rect>, &'a str), String> {
    let (line, cells) = match line.rsplit_once(char::is_whitespace) {
        Some((head, tail)) if tail.contains(['$', '!']) => (head, tail),
        _ => (line, ""),
    };
    let (sizes, rule) = line.split_at(line.to_ascii_lowercase().find("rule").unwrap_or(line.len()));
    if let Some((_, rule)) = rule.split_once('=') {
        pattern.rule = rule.trim_end_matches([',', ';']).parse()?;
        pattern.rule_location = location.clone();
    }
    let mut numbers = sizes.split('=').skip(1).map(|field| {
        let digits = field.trim_start().split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse().ok().filter(|&side| side <= REACH as u64)
    });
    let size = numbers.next().flatten().zip(numbers.next().flatten());
    Ok((size.map(|(width, height)| Rect::new(0, 0, width, height)), cells))
}

fn read_comment(
    comment: &str,
    location: &Location,
    pattern: &mut Pattern,
    position: &mut Option<(i64, i64)>,
) -> Result<(), String> {
    if comment.get(..5).is_some_and(|tag| tag.eq_ignore_ascii_case("CXRLE")) {
        let fields = comment[5..].to_ascii_lowercase().replace(char::is_whitespace, "");
        let field = |key| {
            let (_, rest) = fields.split_once(key)?;
            rest.split(char::is_alphabetic).next()
        };
        *position = field("pos=").map(lines::position).transpose()?.or(*position);
        pattern.generation = field("gen=").map_or(Ok(pattern.generation), lines::generation)?;
        return Ok(());
    }
    match comment.split_once(char::is_whitespace) {
        Some(("r", rule)) => {
            (pattern.rule, pattern.rule_location) = (rule.parse()?, location.clone())
        }
        // Positions from XLife, which Golly ignores too.
        Some(("P" | "R", _)) => {}
        _ => pattern.add_comment(comment),
    }
    Ok(())
}

/// The runs so far. A line may break anywhere, even inside a number.
#[derive(Default)]
pub(super) struct Body {
    pub runs: Runs,
    pub extent: Rect,
    alive: u64,
    /// The last row with live cells, and how many.
    alive_in_row: (i64, u64),
    x: i64,
    y: i64,
    count: Option<i64>,
    /// A letter from `p` to `y`: either the start of a high state, or a live cell.
    prefix: Option<u8>,
    started: bool,
    ended: bool,
    capitals_seen: bool,
    /// Whether there is any cell but `B` and `O`.
    other_states: bool,
}

impl Body {
    pub fn read(&mut self, line: &str) -> Result<(), String> {
        for symbol in line.chars().filter(|symbol| !symbol.is_whitespace()) {
            self.started = true;
            self.capitals_seen |= symbol.is_ascii_uppercase();
            if let Some(prefix) = self.prefix.take() {
                if let 'A'..='X' = symbol {
                    let state = 24 * u32::from(prefix - b'o') + (symbol as u32 - 'A' as u32) + 1;
                    let too_high = |_| {
                        format!("`{}{symbol}` is state {state}; the last is 255", prefix as char)
                    };
                    self.cells(state.try_into().map_err(too_high)?)?;
                    continue;
                }
                self.cells(1)?;
            }
            match symbol {
                '0'..='9' => {
                    let count = self.count.unwrap_or(0) * 10 + (symbol as i64 - '0' as i64);
                    self.count = Some(Self::within_reach(count)?);
                }
                'b' | '.' => self.cells(0)?,
                'A'..='X' => self.cells(symbol as u8 - b'A' + 1)?,
                'p'..='y' => self.prefix = Some(symbol as u8),
                'o' | 'z' => self.cells(1)?,
                '$' => (self.x, self.y) = (0, Self::within_reach(self.y + self.take_count())?),
                '!' => {
                    self.ended = true;
                    break;
                }
                _ => {
                    let symbol = quoted(&symbol.to_string());
                    return Err(format!(
                        "{symbol} is not RLE; expected a count, `b`, `o`, `.`, `A` to `X`, `$` or `!`"
                    ));
                }
            }
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<(), String> {
        // At the very end of a two-state pattern, `x` or `y` can only be a live cell.
        if !self.capitals_seen && self.prefix.take().is_some() {
            self.cells(1)?;
        }
        if !self.ended && (self.count.is_some() || self.prefix.is_some()) {
            return Err("the pattern is cut short in the middle of a run".into());
        }
        Ok(())
    }

    /// A count of 0 is 1, as in Golly. Otherwise `0$` would go back over its own row.
    fn take_count(&mut self) -> i64 {
        self.count.take().unwrap_or(1).max(1)
    }

    fn cells(&mut self, state: u8) -> Result<(), String> {
        let length = self.take_count();
        let run = Run { x: self.x, y: self.y, length: length as u64, state };
        self.x = Self::within_reach(self.x + length)?;
        self.other_states |= state != 2 && state != 15;
        if state != 0 {
            let before = if self.alive_in_row.0 == run.y { self.alive_in_row.1 } else { 0 };
            (self.alive, self.alive_in_row) =
                (self.alive + run.length, (run.y, before + run.length));
            if self.alive > MAX_ALIVE || self.alive_in_row.1 > MAX_ALIVE_IN_ROW {
                return Err(too_many());
            }
            self.extent = self.extent.union(run.rect());
            self.runs.push(run);
        }
        Ok(())
    }

    fn within_reach(number: i64) -> Result<i64, String> {
        if number < REACH {
            Ok(number)
        } else {
            Err("the pattern is larger than the limit, 2^59 cells a side".into())
        }
    }
}

fn too_many() -> String {
    "the pattern has too many live cells for RLE: the limit is 2^30, and 2^22 in a row; use macrocell (.mc)".into()
}

/// Writes `pattern`, with the letters for a rule that has this many `states`.
pub(super) fn write(pattern: &Pattern, states: usize, out: &mut dyn Write) -> io::Result<()> {
    let census = pattern.cells.census();
    let bounds = census.bounds.unwrap_or_default();
    if census.population() > MAX_ALIVE.into() {
        return Err(io::Error::other(too_many()));
    }
    if !Rect::centered(2 * REACH as u64, 2 * REACH as u64).contains(bounds)
        || bounds.width().max(bounds.height()) >= REACH as u64
    {
        return Err(io::Error::other(
            "the pattern reaches too far for RLE: the limit is 2^59 cells; use macrocell (.mc)",
        ));
    }
    // Cells with no rule are part of a preset, which holds the generation too.
    let [generation, rule] = match pattern.rule.rule.as_str() {
        "" => Default::default(),
        _ => [format!(" Gen={}", pattern.generation), format!(", rule = {}", pattern.rule)],
    };
    writeln!(out, "#CXRLE Pos={},{}{generation}", bounds.left, bounds.top)?;
    lines::write_comments(pattern, "#N ", "#C ", out)?;
    writeln!(out, "x = {}, y = {}{rule}", bounds.width(), bounds.height())?;

    let symbol = |state: usize| match state {
        0 | 1 if states == 2 => ["b", "o"][state].to_owned(),
        0 => ".".to_owned(),
        _ => {
            let prefix = (state > 24).then(|| (b'o' + ((state - 1) / 24) as u8) as char);
            prefix.into_iter().chain([(b'A' + ((state - 1) % 24) as u8) as char]).collect()
        }
    };
    let symbols: Vec<String> = (0..=255).map(symbol).collect();
    let mut line = Vec::new();
    let mut put = |count: u64, symbol: &str| -> io::Result<()> {
        let before = line.len();
        match count {
            0 => {}
            1 => line.extend(symbol.bytes()),
            _ => write!(line, "{count}{symbol}")?,
        }
        // The format allows 70 characters a line.
        if line.len() > 70 {
            out.write_all(line.drain(..before).as_slice())?;
            out.write_all(b"\n")?;
        }
        Ok(())
    };
    let (mut x, mut y, mut alive_in_row) = (bounds.left, bounds.top, 0);
    for run in pattern.cells.runs() {
        if run.y > y {
            put((run.y - y) as u64, "$")?;
            (x, y, alive_in_row) = (bounds.left, run.y, 0);
        }
        alive_in_row += run.length;
        if alive_in_row > MAX_ALIVE_IN_ROW {
            return Err(io::Error::other(too_many()));
        }
        put((run.x - x) as u64, &symbols[0])?;
        put(run.length, &symbols[usize::from(run.state)])?;
        x = run.x + run.length as i64;
    }
    put(1, "!")?;
    line.push(b'\n');
    out.write_all(&line)
}
