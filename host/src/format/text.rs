//! Text as editors really save it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes UTF-8, UTF-16 or Windows-1252, with or without a byte order mark, and ends every line
/// with `\n`.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let zeros = |start| bytes.iter().take(200).skip(start).step_by(2).filter(|&&b| b == 0).count();
    let mostly = bytes.len().min(200) / 4;
    let text = if let Some((encoding, length)) = Encoding::for_bom(bytes) {
        encoding.decode_without_bom_handling(&bytes[length..]).0
    } else if zeros(1) > mostly {
        UTF_16LE.decode_without_bom_handling(bytes).0
    } else if zeros(0) > mostly {
        UTF_16BE.decode_without_bom_handling(bytes).0
    } else {
        str::from_utf8(bytes)
            .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::from)
    };
    // DOS tools end a file with Ctrl+Z, and some programs add a second byte order mark.
    let clean = text.trim_start_matches('\u{feff}').trim_end_matches(['\x1a', '\0']);
    if clean.len() == text.len() && !text.contains('\r') {
        return text;
    }
    clean.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into()
}
