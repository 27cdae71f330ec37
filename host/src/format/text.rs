//! Turns bytes into text. No other place in the host does.

use std::borrow::Cow;
use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Some programs add a second byte order mark, which the decoder leaves in the text.
pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';
/// DOS tools end a file with Ctrl+Z, or fill it up with zeros.
pub(super) const PADDING: [char; 2] = ['\x1a', '\0'];

/// Decodes UTF-8, UTF-16 or a legacy encoding such as Windows-1252, and ends every line with `\n`.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Reading from a slice cannot fail.
    let (text, ..) = encoding_of(bytes).unwrap_or(UTF_8).decode(bytes);
    let trimmed = text.trim_start_matches(BYTE_ORDER_MARK).trim_end_matches(PADDING);
    if trimmed.len() == text.len() && !text.contains('\r') {
        return text;
    }
    let mut clean = String::with_capacity(trimmed.len());
    let mut line_ends = LineEnds::default();
    line_ends.append(trimmed, &mut clean);
    line_ends.flush(&mut clean);
    clean.into()
}

/// Reads as much of `bytes` as it takes to tell their encoding.
pub(super) fn encoding_of(mut bytes: impl Read) -> io::Result<&'static Encoding> {
    const CHUNK: usize = 8 << 10;
    /// chardetng takes its prior from a country's domain. With a western one, it keeps to
    /// Windows-1252 when all that it has to go by is one accented letter.
    const WESTERN_EUROPE: &[u8] = b"fr";

    let mut read_chunk = |sample: &mut Vec<u8>| (&mut bytes).take(CHUNK as u64).read_to_end(sample);
    let mut sample = Vec::with_capacity(2 * CHUNK);
    read_chunk(&mut sample)?;
    if let Some((encoding, _)) = Encoding::for_bom(&sample) {
        return Ok(encoding);
    }
    // No library detects UTF-16 that has no byte order mark. This is YAML's rule for it: the first
    // character is ASCII, so the place of its zero byte gives the byte order.
    match sample[..] {
        [1..=127, 0, ..] => return Ok(UTF_16LE),
        [0, 1..=127, ..] => return Ok(UTF_16BE),
        _ => {}
    }
    // The detector is far too slow for a whole large file, and learns nothing from ASCII.
    while sample.is_ascii() {
        sample.clear();
        if read_chunk(&mut sample)? == 0 {
            return Ok(UTF_8);
        }
    }
    let at_end = read_chunk(&mut sample)? < CHUNK;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, at_end);
    Ok(detector.guess(Some(WESTERN_EUROPE), Utf8Detection::Allow))
}

/// Reads `bytes` as UTF-8. A read of four bytes or more gives only whole characters.
pub(super) fn decoding(bytes: impl Read, encoding: &'static Encoding) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(bytes)
}

/// Turns CR and CR LF into LF, in text that comes in pieces. A file that was converted more than
/// once has up to three CRs before each LF, which are one line end too.
#[derive(Default)]
pub(super) struct LineEnds {
    /// How many CRs the text so far ends with. Only the first of them has been passed on.
    returns: usize,
}

impl LineEnds {
    pub fn append(&mut self, piece: &str, out: &mut String) {
        for (index, part) in piece.split('\r').enumerate() {
            if index > 0 {
                if self.returns == 0 || self.returns == 3 {
                    out.push('\n');
                }
                self.returns = (self.returns + 1).min(3);
            }
            if self.returns > 0 && part.starts_with('\n') {
                self.returns = 0;
                out.push_str(&part[1..]);
            } else if !part.is_empty() {
                self.flush(out);
                out.push_str(part);
            }
        }
    }

    /// Passes on the CRs that were held back in case an LF followed.
    pub fn flush(&mut self, out: &mut String) {
        for _ in 1..self.returns {
            out.push('\n');
        }
        self.returns = 0;
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn one_character_of_windows_1252_is_enough() {
        for byte in 0xa0..=0xff {
            for (before, after) in [("Caf", ""), ("", "cole"), ("10", "C"), ("M", "LLER")] {
                let text = format!("title = \"{before}{}{after}\"\n", char::from(byte));
                assert_eq!(decode(&WINDOWS_1252.encode(&text).0), text);
            }
        }
        let russian = "#C Планер движется по диагонали\n";
        assert_eq!(decode(&WINDOWS_1251.encode(russian).0), russian);
    }

    #[test]
    fn an_accent_may_come_late_and_lie_across_chunks() {
        for length in [8190, 8191, 8192, 100_000] {
            let text = " ".repeat(length) + &"Café ".repeat(4000);
            assert!(decode(text.as_bytes()) == text);
            assert!(decode(&WINDOWS_1252.encode(&text).0) == text);
        }
    }

    #[test]
    fn a_line_end_may_be_split_between_pieces() {
        let text = "a\r\nb\r\r\nc\r\rd\n\re\r\n\n\r\r";
        for cut in 0..text.len() {
            let mut out = String::new();
            let mut line_ends = LineEnds::default();
            line_ends.append(&text[..cut], &mut out);
            line_ends.append(&text[cut..], &mut out);
            line_ends.flush(&mut out);
            assert_eq!(out, "a\nb\nc\n\nd\n\ne\n\n\n\n");
        }
    }
}
