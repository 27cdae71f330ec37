//! The fuzz target `notations`: no rule string may panic, one that is read must make a
//! rule, and what that rule writes must read back as the same rule.
//!
//! A rule's type is private, and two rules cannot export from one program. So they are compiled
//! here again, with this crate standing in for the SDK and giving `export!` another meaning.
#![no_main]

extern crate rulelab_sdk as sdk;
extern crate self as rulelab_sdk;

pub use sdk::{Cell, Measures, Param, Rect, Rule, Shape, Totals, Values, testing};

#[macro_export]
macro_rules! export {
    ($rule:ty) => {
        pub fn exercise(text: &str) {
            $crate::round_trip::<$rule>(text);
        }
    };
}

#[path = "../../../rules/isotropic/src/lib.rs"]
mod isotropic;
#[path = "../../../rules/larger-than-life/src/lib.rs"]
mod larger_than_life;

fn round_trip<R: Rule>(text: &str) {
    // Text parameters take the same input from `--set`.
    for key in ["birth", "map"] {
        let _ = testing::create::<R>(Values::new().with(key, text));
    }
    let Some(Ok(values)) = R::parse(text) else { return };
    let rule: R = testing::create(values.clone()).expect("what is read makes a rule");
    let written = rule.notation().expect("every rule has a notation");
    assert_eq!(R::parse(&written), Some(Ok(values)), "{written}");
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    isotropic::exercise(text);
    larger_than_life::exercise(text);
});
