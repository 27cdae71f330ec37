//! Chooses the instruction set at run time. This is the crate's only `unsafe` code.
//!
//! There is no variant for AVX-512, which would double the time to compile for little gain: strips
//! wait for loads and stores, not for arithmetic.
#![allow(unsafe_code)]

use rulelab_sdk::abi;

use super::layout::LANES;
use super::loops;
use crate::graph::{Binary, Value};

/// The vectors in a block. They fill half of AVX2's registers.
pub const VECTORS: usize = LANES / 8;

pub type Block = [[f32; 8]; VECTORS];

/// An instruction set that this processor has.
pub trait InstructionSet: Copy {
    /// As one of the ABI's `ISA_` values.
    const ISA: u32;

    /// Eight reals. The compiler keeps plain arrays in memory across a branch, but not its own vectors.
    type Reals: Copy;

    /// Runs `body`, of which all that is inlined is compiled for this instruction set. Each body is
    /// a function of its own, since one large function takes several times as long to compile.
    fn compile(self, body: impl FnOnce());

    fn lookup_bytes(self, output: &mut [u8], indices: &[u8], values: &[Value]);

    fn load(self, reals: [f32; 8]) -> Self::Reals;

    fn store(self, reals: Self::Reals) -> [f32; 8];

    /// [`Binary::of_reals`] in each lane.
    fn operate(self, operation: Binary, left: Self::Reals, right: Self::Reals) -> Self::Reals;
}

/// Starts loading the block at `address` into the cache. It need not be valid.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn prefetch(address: *const Block) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<Block>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has this instruction, and it changes nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast::<i8>().wrapping_add(offset)) };
    }
}

/// Runs `body` with the widest instructions that both `isa` and the processor allow. It must be
/// `#[inline(always)]`.
#[inline(always)]
pub fn compiled_for(isa: u32, body: impl FnOnce()) {
    match wide_within(isa) {
        Some(wide) => wide.compile(body),
        None => Baseline.compile(body),
    }
}

/// The wide instruction set, if both `isa` and the processor allow it.
pub fn wide_within(isa: u32) -> Option<impl InstructionSet> {
    #[cfg(target_arch = "x86_64")]
    let wide = avx2::Avx2::detect();
    #[cfg(not(target_arch = "x86_64"))]
    let wide = None::<Baseline>;
    wide.filter(|_| matches!(isa, abi::ISA_AVX2 | abi::ISA_AVX512))
}

#[derive(Clone, Copy)]
pub struct Baseline;

impl InstructionSet for Baseline {
    const ISA: u32 = abi::ISA_BASELINE;

    type Reals = [f32; 8];

    #[inline(always)]
    fn load(self, reals: [f32; 8]) -> [f32; 8] {
        reals
    }

    #[inline(always)]
    fn store(self, reals: [f32; 8]) -> [f32; 8] {
        reals
    }

    #[inline(always)]
    fn operate(self, operation: Binary, mut left: [f32; 8], right: [f32; 8]) -> [f32; 8] {
        for lane in 0..8 {
            left[lane] = operation.of_reals(left[lane], right[lane]);
        }
        left
    }

    #[inline(never)]
    fn compile(self, body: impl FnOnce()) {
        body();
    }

    #[inline(always)]
    fn lookup_bytes(self, output: &mut [u8], indices: &[u8], values: &[Value]) {
        loops::lookup(output, indices, values);
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        __m256, __m256i, _CMP_UNORD_Q, _mm256_add_ps, _mm256_adds_epu8, _mm256_cmp_ps,
        _mm256_div_ps, _mm256_max_ps, _mm256_min_ps, _mm256_mul_ps, _mm256_or_ps, _mm256_or_si256,
        _mm256_set1_epi8, _mm256_shuffle_epi8, _mm256_sub_epi8, _mm256_sub_ps,
    };
    use std::mem::transmute;

    use super::{Binary, InstructionSet, Value, abi};

    #[derive(Clone, Copy)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Self> {
            if is_x86_feature_detected!("avx2") { Some(Self(())) } else { None }
        }
    }

    #[target_feature(enable = "avx2")]
    fn with_avx2(body: impl FnOnce()) {
        body();
    }

    impl InstructionSet for Avx2 {
        const ISA: u32 = abi::ISA_AVX2;

        type Reals = __m256;

        #[inline(always)]
        fn load(self, reals: [f32; 8]) -> __m256 {
            // SAFETY: both types are any eight reals.
            unsafe { transmute(reals) }
        }

        #[inline(always)]
        fn store(self, reals: __m256) -> [f32; 8] {
            // SAFETY: both types are any eight reals.
            unsafe { transmute(reals) }
        }

        #[inline(always)]
        fn operate(self, operation: Binary, left: __m256, right: __m256) -> __m256 {
            // SAFETY: there is an `Avx2` only if the processor has it.
            unsafe {
                // `min` and `max` give their right operand if either is not a number. This mask has
                // all bits set, which is not a number either.
                let left_is_nan = _mm256_cmp_ps::<_CMP_UNORD_Q>(left, left);
                match operation {
                    Binary::Add => _mm256_add_ps(left, right),
                    Binary::Subtract => _mm256_sub_ps(left, right),
                    Binary::Multiply => _mm256_mul_ps(left, right),
                    Binary::Divide => _mm256_div_ps(left, right),
                    Binary::Min => _mm256_or_ps(_mm256_min_ps(left, right), left_is_nan),
                    Binary::Max => _mm256_or_ps(_mm256_max_ps(left, right), left_is_nan),
                    _ => unreachable!("no chain has {operation:?}"),
                }
            }
        }

        #[inline(always)]
        fn compile(self, body: impl FnOnce()) {
            // SAFETY: there is an `Avx2` only if the processor has it.
            unsafe { with_avx2(body) }
        }

        #[inline(always)]
        fn lookup_bytes(self, output: &mut [u8], indices: &[u8], values: &[Value]) {
            // SAFETY: there is an `Avx2` only if the processor has it.
            unsafe { shuffle(output, indices, values) }
        }
    }

    /// The compiler does not find this instruction, which looks up 32 bytes in a table of 16.
    /// Strips are a multiple of 32 long.
    #[target_feature(enable = "avx2")]
    fn shuffle(output: &mut [u8], indices: &[u8], values: &[Value]) {
        // SAFETY: both types are any 32 bytes.
        let vector = |bytes: [u8; 32]| unsafe { transmute::<[u8; 32], __m256i>(bytes) };
        // SAFETY: both types are any 32 bytes.
        let bytes = |vector: __m256i| unsafe { transmute::<__m256i, [u8; 32]>(vector) };
        for (number, sixteen) in values.chunks(16).enumerate() {
            let mut table = [0; 32];
            for (index, value) in sixteen.iter().enumerate() {
                table[index] = value.whole() as u8;
                table[index + 16] = table[index];
            }
            let table = vector(table);
            let first = _mm256_set1_epi8((16 * number) as i8);
            let (outputs, _) = output.as_chunks_mut();
            for (out, &index) in outputs.iter_mut().zip(indices.as_chunks().0) {
                // An index beyond these sixteen gets its top bit set, for which a shuffle gives 0.
                let within = _mm256_sub_epi8(vector(index), first);
                let within = _mm256_adds_epu8(within, _mm256_set1_epi8(0x70));
                let found = _mm256_shuffle_epi8(table, within);
                *out =
                    bytes(if number == 0 { found } else { _mm256_or_si256(vector(*out), found) });
            }
        }
    }
}
