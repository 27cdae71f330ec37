//! The fuzz target `parsers`: no input may panic, and what is read must survive writing.
//!
//! The modules are private to their crates, so they are compiled here again.
#![no_main]
#![allow(dead_code, unused_imports)]

#[path = "../../../host/src/format/mod.rs"]
mod format;
#[path = "../../../rules/life/src/notation.rs"]
mod life;
#[path = "../../../rules/rps/src/notation.rs"]
mod rps;
#[path = "../../../host/src/world/mod.rs"]
mod world;

use format::{Format, pattern_from_bytes, write_bare_cells, write_pattern};
use world::{Color, Location, MemoryLimit, ParamKind, Size, States, WorldSettings};

const MEMORY: MemoryLimit = MemoryLimit { mib: 1024 };

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        let _ = life::parse(text);
        let _ = rps::parse(text);
        let _ = text.parse::<States>();
        let _ = text.parse::<world::Condition>();
        let _ = text.parse::<Color>();
        let _ = text.parse::<Size>();
        let _ = text.parse::<world::Edges>();
        if let Ok(string) = format!("rule:{text}").parse::<format::RuleString>()
            && string.grid.is_some_and(|grid| grid.edges != world::Edges::Infinite)
        {
            assert_eq!(string.to_string().parse(), Ok(string));
        }
        let _ = ParamKind::Set { min: 0, max: 63 }.parse("key", text);
    }
    let location = Location::file("input");
    let Ok(mut pattern) = pattern_from_bytes(bytes, &location, MEMORY) else { return };
    let _ = life::parse(&pattern.rule.rule);
    let _ = rps::parse(&pattern.rule.rule);
    let _ = pattern.place(&WorldSettings::default(), 2, &[]);
    if let Some(array) = pattern.cells.with_fields().filter(|array| array.bytes() < 1 << 16) {
        let mut written = Vec::new();
        write_bare_cells(pattern.cells.clone(), 256, &mut written).expect("arrays can be written");
        let again =
            pattern_from_bytes(&written, &location, MEMORY).expect("what is written can be read");
        assert_eq!(again.cells.with_fields(), Some(array));
    }
    let census = pattern.cells.census();
    if census.population() > 2000 {
        return;
    }
    // Only a rule's own string is ever written.
    pattern.rule.rule = "rule".into();
    let mut formats = vec![Format::Rle, Format::Macrocell];
    if census.bounds.is_none_or(|bounds| bounds.width().max(bounds.height()) < 300) {
        formats.push(Format::Plaintext);
    }
    for format in formats {
        let mut written = Vec::new();
        if write_pattern(&pattern, format, (census.highest_state() + 1).max(2), &mut written)
            .is_ok()
        {
            let again = pattern_from_bytes(&written, &location, MEMORY)
                .expect("what is written can be read");
            assert_eq!(again.warnings, []);
            assert_eq!(again.cells.census().counts, census.counts);
            assert!(
                format == Format::Plaintext
                    || again.cells.tree().runs().eq(pattern.cells.tree().runs())
            );
        }
    }
});
