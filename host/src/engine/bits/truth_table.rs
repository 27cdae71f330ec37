//! Any rule of range 1 as a table of 512 answers, held in vector registers of an x86 processor.
//!
//! The table has 64 bytes. The six cells above and beside a cell pick a byte, and the three below it
//! pick a bit of that.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::array::from_fn;

use bytemuck::cast;

use crate::plugin::Isa;

#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub struct TruthTable {
    bytes: [u8; 64],
    /// Each quarter of `bytes` as its difference from the quarter before.
    differences: [[u8; 16]; 4],
    /// Whether one instruction can pick among all 64 bytes, which takes AVX-512 VBMI.
    can_permute: bool,
}

impl TruthTable {
    /// `None` if that takes instructions beyond `isa`, or that this processor lacks.
    pub fn new(isa: Isa, answers: &[bool; 512]) -> Option<Self> {
        let isa = isa.min(Isa::best());
        if isa < Isa::Avx2 {
            return None;
        }
        #[cfg(target_arch = "x86_64")]
        let can_permute = isa == Isa::Avx512 && is_x86_feature_detected!("avx512vbmi");
        #[cfg(not(target_arch = "x86_64"))]
        let can_permute = false;
        let byte = |low: usize| (0..8).map(|high| u8::from(answers[high << 6 | low]) << high).sum();
        let bytes: [u8; 64] = from_fn(byte);
        let differences: [u8; 64] =
            from_fn(|index| bytes[index] ^ if index < 16 { 0 } else { bytes[index - 16] });
        Some(Self { bytes, differences: cast(differences), can_permute })
    }

    /// `inputs` has the cells at each place of the 3×3 block, in reading order, as bits. Within each
    /// byte, the three places of a row must be the same cells, shifted by one bit each. The length of
    /// `out` is a multiple of 32.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub fn look_up(&self, inputs: &[&[u8]; 9], out: &mut [u8]) {
        #[cfg(target_arch = "x86_64")]
        if self.can_permute {
            // SAFETY: `new` found these features.
            unsafe { self.look_up_by_permuting(inputs, out) }
        } else {
            // SAFETY: `new` found AVX2.
            unsafe { self.look_up_by_shuffling(inputs, out) }
        }
    }
}

#[cfg(target_arch = "x86_64")]
impl TruthTable {
    /// Takes the eight bits of each byte in turn, for 32 bytes at once.
    #[target_feature(enable = "avx2")]
    fn look_up_by_shuffling(&self, inputs: &[&[u8]; 9], out: &mut [u8]) {
        for (n, out) in out.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            let cells = |place: usize| cast(inputs[place].as_chunks::<32>().0[n]);
            // The western places hold what bits 0 to 5 see, and the eastern ones what 6 and 7 do.
            let western = [cells(0), cells(3), cells(6)];
            let eastern = [cells(2), cells(5), cells(8)];
            let mut answers = _mm256_setzero_si256();
            self.add_two_answers::<0, 0>(western, &mut answers);
            self.add_two_answers::<0, 2>(western, &mut answers);
            self.add_two_answers::<0, 4>(western, &mut answers);
            self.add_two_answers::<2, 4>(eastern, &mut answers);
            *out = cast(answers);
        }
    }

    /// For the two blocks that begin at bit `FIRST` of each byte of `rows`. Each `SIDE` has a copy
    /// of this function, which the compiler then inlines.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn add_two_answers<const SIDE: u8, const FIRST: i32>(
        &self,
        [above, level, below]: [__m256i; 3],
        answers: &mut __m256i,
    ) {
        // From four cells of the row below, the bit that the first three pick, and that of the last three.
        const BIT_OF_FIRST: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        const BIT_OF_LAST: [u8; 16] = [1, 1, 2, 2, 4, 4, 8, 8, 16, 16, 32, 32, 64, 64, 128, 128];
        let below = bits_from(below, FIRST, 15);
        for (first, bit_of) in [(FIRST, BIT_OF_FIRST), (FIRST + 1, BIT_OF_LAST)] {
            let index =
                _mm256_or_si256(bits_from(above, first, 7), bits_from(level, first - 3, 7 << 3));
            let bit = pick_bytes(bit_of, below);
            let is_alive = _mm256_cmpeq_epi8(_mm256_and_si256(self.bytes_at(index), bit), bit);
            // The mean with 0 or 255 shifts the earlier answers down, and puts this one on top.
            *answers = _mm256_avg_epu8(*answers, is_alive);
        }
    }

    /// AVX2 picks among only 16 bytes, but gives 0 for a negative index. So the index is tried on
    /// each quarter, less 16 each time. The differences up to the right quarter add up to its byte.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn bytes_at(&self, mut index: __m256i) -> __m256i {
        let mut bytes = _mm256_setzero_si256();
        for difference in self.differences {
            bytes = _mm256_xor_si256(bytes, pick_bytes(difference, index));
            index = _mm256_sub_epi8(index, _mm256_set1_epi8(16));
        }
        bytes
    }

    /// Each bit gets a byte. Six inputs pick a byte of the table, and three a bit of that.
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
    fn look_up_by_permuting(&self, inputs: &[&[u8]; 9], out: &mut [u8]) {
        // SAFETY: the table has 64 bytes.
        let table = unsafe { _mm512_loadu_si512(self.bytes.as_ptr().cast()) };
        let out = out.as_chunks_mut().0;
        let powers = _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64);
        for (n, out) in out.iter_mut().enumerate() {
            let number = |inputs: &[&[u8]]| {
                let mut sum = _mm512_setzero_si512();
                for (place, input) in inputs.iter().enumerate() {
                    let weight = _mm512_set1_epi8(1 << place);
                    sum = _mm512_mask_add_epi8(
                        sum,
                        u64::from_le_bytes(input.as_chunks().0[n]),
                        sum,
                        weight,
                    );
                }
                sum
            };
            let byte = _mm512_permutexvar_epi8(number(&inputs[..6]), table);
            let bit = _mm512_shuffle_epi8(powers, number(&inputs[6..]));
            *out = _mm512_test_epi8_mask(byte, bit).to_le_bytes();
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx2")]
fn pick_bytes(table: [u8; 16], indices: __m256i) -> __m256i {
    _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(cast(table)), indices)
}

/// Moves bit `first` of each byte to its bottom, and keeps the bits of `mask`.
#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx2")]
fn bits_from(bytes: __m256i, first: i32, mask: i8) -> __m256i {
    let moved = match first {
        ..0 => _mm256_sll_epi16(bytes, _mm_cvtsi32_si128(-first)),
        _ => _mm256_srl_epi16(bytes, _mm_cvtsi32_si128(first)),
    };
    _mm256_and_si256(moved, _mm256_set1_epi8(mask))
}
