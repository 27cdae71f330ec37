//! The instruction sets that a rule may be told to use.

use std::sync::LazyLock;

use rulelab_sdk::abi;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
pub enum Isa {
    /// One call for each cell
    Scalar = abi::ISA_SCALAR as isize,
    /// What every processor of this kind has
    Baseline = abi::ISA_BASELINE as isize,
    Avx2 = abi::ISA_AVX2 as isize,
    Avx512 = abi::ISA_AVX512 as isize,
}

impl Isa {
    /// The instruction sets that this processor has, from the narrowest up.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [Self::Scalar, Self::Baseline, Self::Avx2, Self::Avx512];
        all.into_iter().filter(|&isa| isa as u32 <= abi::best_isa())
    }

    pub fn best() -> Self {
        static BEST: LazyLock<Isa> =
            LazyLock::new(|| Isa::available().last().unwrap_or(Isa::Baseline));
        *BEST
    }
}

impl std::fmt::Display for Isa {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
