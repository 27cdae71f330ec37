use std::hint::select_unpredictable;

/// A set of numbers from 0 to 63, such as the neighbor counts that give birth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Set([u8; 8]);

impl Set {
    /// The set of `members`.
    ///
    /// # Panics
    /// If one is above 63.
    pub const fn of(members: &[u8]) -> Self {
        let (mut bits, mut index) = (0, 0);
        while index < members.len() {
            assert!(members[index] < 64, "a set holds numbers from 0 to 63");
            bits |= 1 << members[index];
            index += 1;
        }
        Self::from_bits(bits)
    }

    /// Whether `number` is a member.
    #[inline(always)]
    pub fn contains(&self, number: u8) -> bool {
        // Processors cannot shift each byte of a vector by its own amount, but they can select.
        let pick =
            |bit: u8, clear: u8, set: u8| select_unpredictable(number & bit == 0, clear, set);
        // Read byte by byte: from one 64-bit load the compiler would make a shift again.
        let bytes = &self.0;
        let low = pick(16, pick(8, bytes[0], bytes[1]), pick(8, bytes[2], bytes[3]));
        let high = pick(16, pick(8, bytes[4], bytes[5]), pick(8, bytes[6], bytes[7]));
        let byte = pick(0xc0, pick(32, low, high), 0);
        byte & pick(4, 0x0f, 0xf0) & pick(2, 0x33, 0xcc) & pick(1, 0x55, 0xaa) != 0
    }

    /// The members, from the smallest up.
    pub fn members(self) -> impl Iterator<Item = u8> {
        (0..64).filter(move |&number| self.contains(number))
    }

    pub(crate) const fn from_bits(bits: u64) -> Self {
        Self(bits.to_le_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contains_exactly_its_members() {
        for member in 0..64 {
            for number in 0..=255 {
                assert_eq!(Set::of(&[member]).contains(number), number == member);
            }
        }
    }
}
