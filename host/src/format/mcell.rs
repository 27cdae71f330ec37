//! Mirek Wójtowicz's MCell format: tagged lines, with RLE after each `#L`.

use std::sync::Arc;

use super::Pattern;
use super::lines::numbered;
use super::rle::Body;
use crate::world::{Cells, Edges, Location, Result, Size};

pub(super) fn parse(text: &str, start: &Location) -> Result<Pattern> {
    let mut pattern = Pattern::new(Arc::default(), start);
    let (mut body, mut board, mut edges, mut for_golly) =
        (Body::default(), None, Edges::Dead, false);
    let mut last = start.clone();
    for (location, line) in numbered(text, start) {
        let (tag, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let result = match tag.to_ascii_uppercase().as_str() {
            "#L" => body.read(rest).map(|()| last = location.clone()),
            "#BOARD" => rest.parse::<Size>().map(|size| board = Some(size)),
            // Golly's own name for the rule wins. A long `#RULE` goes on over several lines.
            "#GOLLY" | "#RULE" if !for_golly => {
                for_golly = tag.eq_ignore_ascii_case("#GOLLY");
                if for_golly {
                    pattern.rule.rule.clear();
                }
                pattern.rule.rule += rest.trim();
                pattern.rule_location = location.clone();
                Ok(())
            }
            "#WRAP" => {
                edges = if rest.trim() == "0" { Edges::Dead } else { Edges::Wrap };
                Ok(())
            }
            "#D" | "#N" => {
                pattern.add_comment(&line[1..]);
                Ok(())
            }
            _ => Ok(()),
        };
        result.map_err(|cause| location.problem(cause))?;
    }
    body.finish().map_err(|cause| last.problem(cause))?;
    pattern.rule.grid = board.map(|size| (size, edges));
    Ok(Pattern { loose: Some(body.extent), cells: Arc::new(Cells::Runs(body.runs)), ..pattern })
}
