//! Reads a pattern from text, by choosing the reader for its format.

use super::detect::detect;
use super::recognize::Detected;
use super::{Pattern, Text, apgcode, array, array_text, fence, macrocell, mcell, plain, rle};
use crate::world::Result;

/// Tells the format by the content.
pub fn parse_pattern(text: &Text) -> Result<Pattern> {
    let (text, cells_outside) = fence::unfenced(text)?;
    // What has no header may be a grid of numbers, for which there is a better message.
    let explain = |problem| array::refuse_text_grid(&text).and(Err(problem));
    let mut pattern = match detect(&text)? {
        Detected::Rle { header: None } => rle::parse(&text, None).or_else(explain)?,
        Detected::Rle { header } => rle::parse(&text, header)?,
        Detected::Apgcode => apgcode::parse(&text)?,
        Detected::Arrays => array_text::parse(&text)?,
        Detected::Macrocell => macrocell::parse(&text)?,
        Detected::MCell => mcell::parse(&text)?,
        Detected::Life => plain::parse_life(&text)?,
        Detected::Drawing => plain::parse_drawing(&text).or_else(explain)?,
    };
    pattern.warnings.extend(cells_outside);
    Ok(pattern)
}
