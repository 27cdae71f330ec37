//! The host's own loops over cells, in the widest instructions allowed.
#![allow(unsafe_code)]

use crate::plugin::Isa;

/// Compiles `body`, which must be `#[inline(always)]`, once for each instruction set.
#[inline(always)]
pub fn with<T>(isa: Isa, body: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2")]
        fn avx2<T>(body: impl FnOnce() -> T) -> T {
            body()
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
        fn avx512<T>(body: impl FnOnce() -> T) -> T {
            body()
        }
        match isa.min(Isa::best()) {
            // SAFETY: `Isa::best` found these features.
            Isa::Avx512 => return unsafe { avx512(body) },
            // SAFETY: `Isa::best` found these features.
            Isa::Avx2 => return unsafe { avx2(body) },
            Isa::Scalar | Isa::Baseline => {}
        }
    }
    let _ = isa;
    body()
}

pub fn highest(isa: Isa, cells: &[u8]) -> u8 {
    with(
        isa,
        #[inline(always)]
        || cells.iter().fold(0, |highest, &state| highest.max(state)),
    )
}

/// In how many places two rows of equal length differ.
pub fn differences(isa: Isa, a: &[u8], b: &[u8]) -> u64 {
    with(
        isa,
        #[inline(always)]
        || {
            let mut total = 0;
            // Sums that fit in a byte keep one cell to a lane.
            for (a, b) in a.chunks(192).zip(b.chunks(192)) {
                let differing =
                    a.iter().zip(b).fold(0u8, |sum, (a, b)| sum.wrapping_add(u8::from(a != b)));
                total += u64::from(differing);
            }
            total
        },
    )
}
