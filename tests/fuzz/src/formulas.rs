//! The fuzz target `formulas`: no text may panic, and one that is accepted must give the same valid
//! states with any instructions, and in a batch as one cell at a time.
#![no_main]

use rulelab_formula::Formula;
use rulelab_sdk::language::{Instance, Language};
use rulelab_sdk::testing::{self, Grid};
use rulelab_sdk::{Values, abi, chance};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    if let Err(message) = Formula::compile("a.ca", &text) {
        assert!(message.starts_with("a.ca:") && !message.contains(char::is_control), "{message}");
        return;
    }
    let instance = testing::compile::<Formula>(&text, Values::new()).unwrap();
    let mut start = Grid::new(5, 4);
    start.wraps = bytes.len().is_multiple_of(2);
    for (x, cell) in (0..).zip(&mut start.cells) {
        *cell = (chance(1, 0, x, 0, 0) % 2) as u8;
    }
    if start.clone().start(&instance) == Ok(true) {
        start.start(&instance).unwrap();
    }
    if instance.events().is_some() {
        let events: Vec<[u32; 3]> =
            (0..40_u32).map(|n| [n * 7 % 20, n % 4, n.wrapping_mul(0x9e37_79b1)]).collect();
        let [plain, fast] = [abi::ISA_BASELINE, abi::ISA_AVX2].map(|isa| {
            let mut grid = start.clone();
            grid.isa = isa;
            grid.apply(&instance, &events).map(|()| grid.cells)
        });
        return assert_eq!(plain, fast);
    }
    let [plain, fast] = [abi::ISA_BASELINE, abi::ISA_AVX2].map(|isa| {
        let mut grid = start.clone();
        grid.isa = isa;
        grid.step(&instance).map(|()| grid.cells)
    });
    assert_eq!(plain, fast);
    let Ok(next) = plain else {
        assert!(instance.shape() == instance.shape().may_fail(true));
        return;
    };
    start.update(&instance, &[[2, 1]]).unwrap();
    assert_eq!(start.cells[7], next[7]);
});
