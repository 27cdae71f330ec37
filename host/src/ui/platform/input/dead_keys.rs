//! X11's dead keys, which type nothing themselves and put an accent on the next letter.

/// The keysym of `dead_grave`. Those of the other accents follow it, in the order of `ACCENTS`.
const FIRST_KEYSYM: u32 = 0xfe50;

/// X11's own tables give the ASCII quotes for a lone acute and a lone diaeresis, because on the US
/// International layout those dead keys take the place of the quotes.
const ACCENTS: [Accent; 13] = [
    Accent { combining: '\u{300}', alone: '`' },
    Accent { combining: '\u{301}', alone: '\'' },
    Accent { combining: '\u{302}', alone: '^' },
    Accent { combining: '\u{303}', alone: '~' },
    Accent { combining: '\u{304}', alone: '¯' },
    Accent { combining: '\u{306}', alone: '˘' },
    Accent { combining: '\u{307}', alone: '˙' },
    Accent { combining: '\u{308}', alone: '"' },
    Accent { combining: '\u{30a}', alone: '°' },
    Accent { combining: '\u{30b}', alone: '˝' },
    Accent { combining: '\u{30c}', alone: 'ˇ' },
    Accent { combining: '\u{327}', alone: '¸' },
    Accent { combining: '\u{328}', alone: '˛' },
];

#[derive(Clone, Copy, PartialEq)]
pub struct Accent {
    /// Unicode's combining mark.
    combining: char,
    /// What the key types when it has no letter to go on.
    pub alone: char,
}

impl Accent {
    pub fn from_keysym(keysym: u32) -> Option<Self> {
        ACCENTS.get(keysym.checked_sub(FIRST_KEYSYM)? as usize).copied()
    }

    /// What is typed when `character` follows the dead key.
    pub fn put_on(self, character: char) -> String {
        match unicode_normalization::char::compose(character, self.combining) {
            Some(accented) => accented.into(),
            None if character == ' ' => self.alone.into(),
            None => format!("{}{character}", self.alone),
        }
    }
}
