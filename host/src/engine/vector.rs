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
    #[inline(never)]
    fn baseline<T>(_: Isa, body: impl FnOnce() -> T) -> T {
        body()
    }
    baseline(isa, body)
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

pub fn add(isa: Isa, sums: &mut [f32], values: &[f32]) {
    with(
        isa,
        #[inline(always)]
        || {
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum += value;
            }
        },
    );
}

/// Turns the values that are too small to be normal into 0, and returns whether all are finite.
///
/// A field that decays would otherwise settle at the smallest number there is, on which some
/// processors take a hundred times as long.
pub fn flush_and_check(isa: Isa, values: &mut [f32]) -> bool {
    // Writing each value back would take longer than a simple rule does, so this first only looks.
    let (least, greatest, has_negative_zero) = with(
        isa,
        #[inline(always)]
        || {
            let mut least = u32::MAX;
            let mut greatest = 0;
            let mut lowest_bits = 0;
            for value in &*values {
                // Without their sign, the bits are ordered as the magnitudes are, with NaN last.
                let magnitude = value.abs().to_bits();
                // Subtracting 1 takes zero out of the running.
                least = least.min(magnitude.wrapping_sub(1));
                greatest = greatest.max(magnitude);
                lowest_bits = lowest_bits.min(value.to_bits() as i32);
            }
            (least, greatest, lowest_bits == i32::MIN)
        },
    );
    if least < f32::MIN_POSITIVE.to_bits() - 1 || has_negative_zero {
        for value in values {
            if value.abs() < f32::MIN_POSITIVE {
                *value = 0.0;
            }
        }
    }
    greatest < f32::INFINITY.to_bits()
}

/// Bit n is the lowest bit of cell n. The cells are in states 0 and 1.
#[inline(always)]
pub fn pack(cells: &[u8]) -> u64 {
    // The product gathers one bit of each byte in its top byte.
    let gather =
        |eight: [u8; 8]| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let (eights, rest) = cells.as_chunks();
    let tail = rest.iter().rev().fold(0, |bits, &state| bits << 1 | u64::from(state));
    eights.iter().rev().fold(tail, |bits, &eight| bits << 8 | gather(eight))
}

/// The inverse of [`pack`].
#[inline(always)]
pub fn unpack(bits: u64, cells: &mut [u8]) {
    // Each byte of the product keeps its own bit, which the sum then carries to its top.
    let spread = |byte: u8| {
        (((u64::from(byte) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201)
            + 0x7f7f_7f7f_7f7f_7f7f)
            >> 7
            & 0x0101_0101_0101_0101
    };
    let all = bits.to_le_bytes().map(|byte| spread(byte).to_le_bytes());
    cells.copy_from_slice(&all.as_flattened()[..cells.len()]);
}

/// Starts loading `item` into the cache.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it changes nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(
            std::ptr::from_ref(item).cast(),
        );
    }
}

/// Asks for huge pages under a large table that is read at random, and has not been written yet.
/// With small pages, most reads would first miss the processor's cache of addresses.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub fn prefer_huge_pages<T>(table: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        if size_of_val(table) < 2 * HUGE_PAGE {
            return;
        }
        // The advice covers every page of the table. Advice for a part would split its mapping,
        // which could then grow only by being copied.
        // SAFETY: this asks only for a number.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let start = table.as_mut_ptr().cast::<u8>();
        let before = start.addr() % page;
        let length = before + size_of_val(table);
        // SAFETY: this advice changes no byte, and all of these pages are mapped.
        unsafe { libc::madvise(start.wrapping_sub(before).cast(), length, libc::MADV_HUGEPAGE) };
    }
}
