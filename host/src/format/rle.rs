//! Run-length encoded patterns, with Golly's extensions: more states, grids and `#CXRLE`.

use std::io::{self, Write};
use std::sync::Arc;

use super::Pattern;
use crate::world::{Cells, Rect, Result, Run, Runs, Spot, World, quoted};

pub(super) fn parse(text: &str, start: &Spot) -> Result<Pattern> {
    let mut pattern = Pattern::new(Arc::new(Cells::Runs(Runs::default())), start);
    let mut body = Body::default();
    let (mut position, mut frame) = (None, None);
    // Forums and mail put `>` before quoted lines.
    let lines = text.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']).trim());
    let header = (lines.clone().enumerate())
        .take_while(|(_, line)| {
            line.starts_with('#') || !ends_a_body(line) || header_of(line).is_some()
        })
        .find_map(|(index, line)| header_of(line).map(|_| index));
    for (index, line) in lines.enumerate() {
        let spot = start.line(start.line.unwrap_or(1) + index);
        let result = if let Some(comment) = line.strip_prefix('#') {
            read_comment(comment, &spot, &mut pattern, &mut position)
        } else if body.ended || header.is_some_and(|header| index < header) {
            Ok(())
        } else if let Some(fields) = header_of(line).filter(|_| Some(index) == header) {
            read_header(fields, &spot, &mut pattern).and_then(|(size, rest)| {
                frame = size;
                body.read(rest)
            })
        } else {
            body.read(line)
        };
        result.map_err(|cause| spot.problem(cause))?;
    }
    if header.is_none() && !body.started {
        return Err(start.problem("this holds no pattern; expected RLE such as `bo$2bo$3o!`"));
    }
    // At the very end of a two-state pattern, `x` or `y` can only be a live cell.
    if !body.capitals_seen && body.prefix.take().is_some() {
        body.cells(1).map_err(|cause| start.problem(cause))?;
    }
    if !body.ended && (body.count.is_some() || body.prefix.is_some()) {
        let last = start.line(start.line.unwrap_or(1) + text.lines().count().saturating_sub(1));
        return Err(last.problem("the pattern is cut short in the middle of a run"));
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
    let line =
        ["[code]", "[CODE]", "`"].iter().fold(line, |line, tag| line.trim_start_matches(tag));
    line.strip_prefix(['x', 'X'])?.trim_start().starts_with('=').then_some(line)
}

/// Returns the stated size, and any cells that a lost line break left on the header's line.
fn read_header<'a>(
    line: &'a str,
    spot: &Spot,
    pattern: &mut Pattern,
) -> Result<(Option<Rect>, &'a str), String> {
    let (line, cells) = match line.rsplit_once(char::is_whitespace) {
        Some((head, tail)) if tail.contains(['$', '!']) => (head, tail),
        _ => (line, ""),
    };
    let (sizes, rule) = line.split_at(line.to_ascii_lowercase().find("rule").unwrap_or(line.len()));
    if let Some((_, rule)) = rule.split_once('=') {
        pattern.rule = rule.trim_end_matches([',', ';']).parse()?;
        pattern.rule_spot = spot.clone();
    }
    let mut numbers = sizes.split('=').skip(1).map(|field| {
        let digits = field.trim_start().split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse().ok().filter(|&side| side <= Body::REACH as u64)
    });
    let size = numbers.next().flatten().zip(numbers.next().flatten());
    Ok((size.map(|(width, height)| Rect::new(0, 0, width, height)), cells))
}

fn read_comment(
    comment: &str,
    spot: &Spot,
    pattern: &mut Pattern,
    position: &mut Option<(i64, i64)>,
) -> Result<(), String> {
    if comment.get(..5).is_some_and(|tag| tag.eq_ignore_ascii_case("CXRLE")) {
        let fields = comment[5..].to_ascii_lowercase().replace(char::is_whitespace, "");
        let field = |key| {
            let (_, rest) = fields.split_once(key)?;
            rest.split(char::is_alphabetic).next()
        };
        if let Some(text) = field("pos=") {
            let coordinate =
                |text: &str| text.parse().ok().filter(|n| (-Body::REACH..=Body::REACH).contains(n));
            let pair = text.split_once(',').and_then(|(x, y)| coordinate(x).zip(coordinate(y)));
            let cause =
                || format!("Pos={} must be two whole numbers within 2^59 of 0", quoted(text));
            *position = Some(pair.ok_or_else(cause)?);
        }
        if let Some(text) = field("gen=") {
            let number = text.replace(',', "").parse().ok().filter(|&n| n <= World::MAX_NUMBER);
            let cause =
                || format!("Gen={} must be a whole number from 0 to 2^63 - 1", quoted(text));
            pattern.generation = number.ok_or_else(cause)?;
        }
        return Ok(());
    }
    let (tag, rest) = comment.split_once(char::is_whitespace).unwrap_or((comment, ""));
    match tag {
        "N" | "n" if pattern.name.is_none() => pattern.name = Some(rest.trim().to_owned()),
        "r" => (pattern.rule, pattern.rule_spot) = (rest.parse()?, spot.clone()),
        // Positions from XLife, which Golly ignores too.
        "P" | "R" => {}
        "C" | "c" | "O" | "o" | "D" | "d" => pattern.comments.push(rest.to_owned()),
        _ => pattern.comments.push(comment.trim().to_owned()),
    }
    Ok(())
}

/// The runs so far. A line may break anywhere, even inside a number.
#[derive(Default)]
struct Body {
    runs: Runs,
    extent: Rect,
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
    /// Half of all coordinates, which leaves the other half for `Pos=`.
    const REACH: i64 = Rect::REACH / 2;

    fn read(&mut self, line: &str) -> Result<(), String> {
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
                '$' => {
                    (self.x, self.y) =
                        (0, Self::within_reach(self.y + self.count.take().unwrap_or(1))?)
                }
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

    fn cells(&mut self, state: u8) -> Result<(), String> {
        let length = self.count.take().unwrap_or(1);
        let run = Run { x: self.x, y: self.y, length: length as u64, state };
        self.x = Self::within_reach(self.x + length)?;
        self.other_states |= state != 2 && state != 15;
        if state != 0 && length > 0 {
            self.extent = self.extent.union(run.rect());
            self.runs.push(run);
        }
        Ok(())
    }

    fn within_reach(number: i64) -> Result<i64, String> {
        if number < Self::REACH {
            Ok(number)
        } else {
            Err("the pattern is larger than the limit, 2^59 cells a side".into())
        }
    }
}

/// Writes `pattern`, with the letters for a rule that has this many `states`.
pub fn write(pattern: &Pattern, states: usize, out: &mut dyn Write) -> io::Result<()> {
    let bounds = pattern.cells.census().bounds.unwrap_or_default();
    writeln!(out, "#CXRLE Pos={},{} Gen={}", bounds.left, bounds.top, pattern.generation)?;
    if let Some(name) = &pattern.name {
        writeln!(out, "#N {}", name.replace(char::is_control, " "))?;
    }
    for line in pattern.comments.iter().flat_map(|comment| comment.split(['\n', '\r'])) {
        writeln!(out, "{}", format!("#C {line}").trim_end())?;
    }
    writeln!(out, "x = {}, y = {}, rule = {}", bounds.width(), bounds.height(), pattern.rule)?;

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
    let (mut x, mut y) = (bounds.left, bounds.top);
    for run in pattern.cells.runs() {
        if run.y > y {
            put((run.y - y) as u64, "$")?;
            (x, y) = (bounds.left, run.y);
        }
        put((run.x - x) as u64, &symbols[0])?;
        put(run.length, &symbols[usize::from(run.state)])?;
        x = run.x + run.length as i64;
    }
    put(1, "!")?;
    line.push(b'\n');
    out.write_all(&line)
}
