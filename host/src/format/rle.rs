//! Run-length encoded patterns, with Golly's extensions: more states, grids and `#CXRLE`.

use std::io::{self, Write};

use super::header::{self, REACH, after_tag, rule_after_tag};
use super::notes::Notes;
use super::recognize::is_rle_header;
use super::rle_body::{Body, Letters, MAX_ALIVE, MAX_ALIVE_IN_ROW, Progress, TOO_MANY};
use super::{Pattern, Text, collector, decode};
use crate::world::{Rect, Result};

struct Reader {
    notes: Notes,
    body: Body,
    /// The number of the header's line.
    header: Option<usize>,
    /// The size that the header states.
    frame: Rect,
    /// From `#CXRLE Pos=`.
    position: Option<(i64, i64)>,
    /// The name and the text of a rule file that follows the cells, from its `@RULE` on.
    rule_file: Option<(String, String)>,
}

/// `header` is from [`find_header`].
pub(super) fn parse(text: &Text, header: Option<usize>) -> Result<Pattern> {
    let mut reader = Reader {
        notes: Notes::new(text),
        body: Body::new(Letters::Golly, text.memory),
        header,
        frame: Rect::default(),
        position: None,
        rule_file: None,
    };
    let mut last_line = 0;
    let mut lines = text.lines();
    while let Some(line) = lines.next_line()? {
        last_line = line.number;
        let result = reader.read_line(line.trimmed(), line.number);
        result.map_err(|cause| text.location(line.number).problem(cause))?;
    }
    if header.is_none() && reader.body.progress == Progress::NotStarted {
        let cause = "this holds no pattern; expected RLE such as `bo$2bo$3o!`";
        return Err(text.start().problem(cause));
    }
    reader.finish().map_err(|cause| text.location(last_line).problem(cause))
}

/// The number of the header's line, unless a pattern with no header comes first.
pub(super) fn find_header(text: &Text) -> Result<Option<usize>> {
    let mut lines = text.lines();
    while let Some(line) = lines.next_line()? {
        if is_rle_header(line.trimmed()) {
            return Ok(Some(line.number));
        }
        if ends_a_body(line.trimmed()) {
            break;
        }
    }
    Ok(None)
}

/// Prose before a header may end in `!` too, but is not all RLE.
fn ends_a_body(line: &str) -> bool {
    line.ends_with('!')
        && line.contains('o')
        && line.bytes().all(|byte| byte.is_ascii_digit() || b"bo$!.".contains(&byte))
}

const RULE_TAG: &str = "@RULE ";

const AFTER_THE_END: &str =
    "it comes after the `!` that ends the pattern; give each pattern a file of its own";

impl Reader {
    fn read_line(&mut self, line: &str, number: usize) -> Result<(), String> {
        if self.body.progress == Progress::Ended {
            if self.rule_file.is_none()
                && let Some(name) = after_tag(line, RULE_TAG).filter(|name| !name.is_empty())
            {
                self.rule_file = Some((name.trim().into(), String::new()));
            }
            if let Some((_, text)) = &mut self.rule_file {
                text.extend([line, "\n"]);
                return self.notes.pattern.memory.check_so_far("its rule file", text.len());
            }
            self.notes.skip(line, number, AFTER_THE_END);
        }
        if let Some(comment) = line.strip_prefix('#') {
            return self.read_comment(comment, number);
        }
        let cells = match self.header {
            _ if self.body.progress == Progress::Ended => return Ok(()),
            Some(header) if number < header => {
                self.notes.skip(
                    line,
                    number,
                    "it comes before the header, which starts with `x =`",
                );
                return Ok(());
            }
            Some(header) if number == header => self.read_header(line, number)?,
            _ => line,
        };
        let after_end = self.body.read(cells)?;
        if !after_end.is_empty() {
            self.notes.skip(after_end, number, AFTER_THE_END);
        }
        Ok(())
    }

    /// Returns any cells that a lost line break left on the header's line.
    fn read_header<'a>(&mut self, line: &'a str, number: usize) -> Result<&'a str, String> {
        let (line, cells) = match line.rsplit_once(char::is_whitespace) {
            Some((head, tail)) if tail.contains(['$', '!']) => (head, tail),
            _ => (line, ""),
        };
        let rule_start = line.to_ascii_lowercase().find("rule").unwrap_or(line.len());
        let (sizes, rule) = line.split_at(rule_start);
        if let Some((_, rule)) = rule.split_once('=') {
            self.notes.set_rule(rule.trim_end_matches([',', ';']), number)?;
        } else if !rule.is_empty() {
            let cause =
                "the rule has no `=`, so the rest of this line was skipped; write `rule = B3/S23`";
            self.notes.warn(number, cause);
        }
        let mut sides = sizes.split('=').skip(1).map(|field| {
            let digits = field.trim_start().split(|c: char| !c.is_ascii_digit()).next()?;
            digits.parse().ok().filter(|&side| side <= REACH as u64)
        });
        if let (Some(Some(width)), Some(Some(height))) = (sides.next(), sides.next()) {
            self.frame = Rect::new(0, 0, width, height);
        }
        for word in sizes.split(['=', ',', ' ', '\t']) {
            self.notes.skip(word, number, "it is on the header's line; start a new line before it");
        }
        Ok(cells)
    }

    fn read_comment(&mut self, comment: &str, number: usize) -> Result<(), String> {
        // As in Golly, nothing after the end changes the pattern.
        let applies = self.body.progress != Progress::Ended;
        if let Some(fields) = after_tag(comment, "CXRLE") {
            return if applies { self.read_extension(fields) } else { Ok(()) };
        }
        if applies && let Some(rule) = comment.strip_prefix('r').and_then(rule_after_tag) {
            return self.notes.set_rule(rule, number);
        }
        match comment.split_once(char::is_whitespace) {
            // Positions from XLife, which Golly ignores too.
            Some(("P" | "R", _)) => Ok(()),
            _ => self.notes.add_tagged_comment(comment),
        }
    }

    /// Reads what follows `#CXRLE`.
    fn read_extension(&mut self, line: &str) -> Result<(), String> {
        let line = line.to_ascii_lowercase().replace(char::is_whitespace, "");
        let field = |key| {
            let (_, rest) = line.split_once(key)?;
            rest.split(char::is_alphabetic).next()
        };
        if let Some(position) = field("pos=") {
            let position = header::position(position)?;
            self.position = Some(position);
            if self.body.progress == Progress::NotStarted {
                self.body.origin = position;
            }
        }
        if let Some(generation) = field("gen=") {
            self.notes.pattern.generation = header::generation(generation)?;
        }
        Ok(())
    }

    fn finish(self) -> Result<Pattern, String> {
        let Self { mut notes, mut body, frame, position, rule_file, .. } = self;
        if let Some((name, text)) = rule_file {
            notes.pattern.files.insert(format!("{name}.rule"), text.into_bytes().into());
        }
        body.end_last_run()?;
        // With no `!`, only the header can tell a whole file from a part of one.
        let rows = body.y as u64 + 1;
        let stated = frame.height();
        if body.progress != Progress::Ended && rows < stated {
            return Err(format!(
                "the pattern is cut short: it has no `!`, and only {rows} of its {stated} rows"
            ));
        }
        notes.pattern.capitals = !body.other_states;
        if position.is_none() {
            notes.pattern.loose = Some(frame.union(body.extent));
        }
        let origin = body.origin;
        let mut cells = body.into_cells()?;
        // The position may have come in the middle of the cells.
        if let Some((x, y)) = position
            && (x, y) != origin
        {
            cells = collector::moved(&cells, x - origin.0, y - origin.1, notes.pattern.memory)?;
        }
        Ok(notes.finish(cells))
    }
}

/// Writes `pattern`, with the letters for a rule that has this many `states`.
pub(super) fn write(pattern: &Pattern, states: usize, out: &mut dyn Write) -> io::Result<()> {
    let census = pattern.cells.census();
    let bounds = census.bounds.unwrap_or_default();
    if census.population() > MAX_ALIVE.into() {
        return Err(io::Error::other(TOO_MANY));
    }
    if !Rect::centered(2 * REACH as u64, 2 * REACH as u64).contains(bounds)
        || bounds.width().max(bounds.height()) >= REACH as u64
    {
        return Err(io::Error::other(
            "the pattern reaches too far for RLE: the limit is 2^59 cells; use macrocell (.mc)",
        ));
    }
    // Cells with no rule are part of a preset, which holds the generation too.
    let names_rule = !pattern.rule.rule.is_empty();
    write!(out, "#CXRLE Pos={},{}", bounds.left, bounds.top)?;
    if names_rule {
        write!(out, " Gen={}", pattern.generation)?;
    }
    writeln!(out)?;
    header::write_comments(pattern, "#N ", "#C ", out)?;
    write!(out, "x = {}, y = {}", bounds.width(), bounds.height())?;
    if names_rule {
        write!(out, ", rule = {}", pattern.rule)?;
    }
    writeln!(out)?;

    let symbols: Vec<String> = (0..=255).map(|state| letters_of(state, states)).collect();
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
    let mut x = bounds.left;
    let mut y = bounds.top;
    let mut alive_in_row = 0;
    for run in pattern.cells.runs() {
        if run.y > y {
            put((run.y - y) as u64, "$")?;
            x = bounds.left;
            y = run.y;
            alive_in_row = 0;
        }
        alive_in_row += run.length;
        if alive_in_row > MAX_ALIVE_IN_ROW {
            return Err(io::Error::other(TOO_MANY));
        }
        put((run.x - x) as u64, &symbols[0])?;
        put(run.length, &symbols[usize::from(run.state)])?;
        x = run.x + run.length as i64;
    }
    put(1, "!")?;
    line.push(b'\n');
    out.write_all(&line)?;
    write_rule_file(pattern, out)
}

/// A rule that came inside a pattern is nowhere else, so it goes along.
fn write_rule_file(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    let name = &pattern.rule.rule;
    let find =
        |(extension, heading)| Some((pattern.files.get(&format!("{name}.{extension}"))?, heading));
    let kinds = [("rule", ""), ("table", "@TABLE\n"), ("tree", "@TREE\n")];
    let Some((bytes, heading)) = kinds.into_iter().find_map(find) else { return Ok(()) };
    let text = decode(bytes);
    writeln!(out)?;
    let first_line = text.lines().next().unwrap_or_default();
    if after_tag(first_line, RULE_TAG).map(str::trim) != Some(name) {
        write!(out, "{RULE_TAG}{name}\n{heading}")?;
    }
    out.write_all(text.as_bytes())
}

fn letters_of(state: u8, states: usize) -> String {
    let capital = || char::from(b'A' + (state - 1) % 24);
    match state {
        0 if states == 2 => "b".into(),
        1 if states == 2 => "o".into(),
        0 => ".".into(),
        1..=24 => capital().into(),
        _ => String::from_iter([char::from(b'o' + (state - 1) / 24), capital()]),
    }
}
