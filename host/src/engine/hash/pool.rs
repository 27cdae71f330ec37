//! Stores each distinct item once, and finds it again through an open-addressing table.

use crate::engine::vector::prefetch;

/// How many items a large pool reserves address space for.
const RESERVE: usize = 1 << 25;

pub trait Entry: Copy + Default {
    fn hash(&self) -> u64;
    fn same(&self, other: &Self) -> bool;
}

/// Both halves of a wide product, as in wyhash. The constants are digits of pi.
#[inline(always)]
pub fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Items are numbered in the order of their making, which keeps related ones close in memory.
/// Number 0 is the default item, and is not in the table.
pub struct Pool<T> {
    items: Vec<T>,
    /// A number in the low bits, and in the spare ones above it a part of the item's hash. That
    /// spares most looks at the wrong item, each of which would miss the cache.
    slots: Vec<u32>,
}

impl<T: Entry> Pool<T> {
    /// The most items that a pool can hold, so that a number always leaves a spare bit in its slot.
    pub const MOST: usize = 1 << 30;

    /// An item and three slots, as in a table that has just grown.
    pub const ITEM_BYTES: usize = size_of::<T>() + 3 * size_of::<u32>();

    pub fn new() -> Self {
        Self { items: vec![T::default()], slots: vec![0; 1024] }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn bytes(&self) -> usize {
        self.items.len() * Self::ITEM_BYTES
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> &T {
        &self.items[number as usize]
    }

    /// The caller may change only what neither `hash` nor `same` looks at.
    #[inline(always)]
    pub fn get_mut(&mut self, number: u32) -> &mut T {
        &mut self.items[number as usize]
    }

    /// The first slot to try, and the spare bits.
    #[inline(always)]
    fn place(&self, item: &T) -> (usize, u32) {
        let hash = item.hash();
        let mask = self.slots.len() - 1;
        ((hash >> 32) as usize & mask, hash as u32 & !(mask as u32))
    }

    /// Starts fetching what `intern` will need.
    #[inline(always)]
    pub fn expect(&self, item: &T) {
        prefetch(&self.slots[self.place(item).0]);
    }

    #[inline(always)]
    pub fn intern(&mut self, item: T) -> u32 {
        let (mut index, tag) = self.place(&item);
        let mask = self.slots.len() - 1;
        while self.slots[index] != 0 {
            let number = self.slots[index] ^ tag;
            if number as usize <= mask && self.items[number as usize].same(&item) {
                return number;
            }
            index = (index + 1) & mask;
        }
        let number = self.items.len() as u32;
        self.slots[index] = tag | number;
        self.items.push(item);
        if 3 * self.items.len() > 2 * mask {
            self.rebuild();
        }
        number
    }

    /// Keeps the items for which `keep` gives a new form, numbered in their old order.
    pub fn retain(&mut self, mut keep: impl FnMut(u32, T) -> Option<T>) {
        let mut kept = 0;
        for number in 0..self.items.len() {
            if let Some(item) = keep(number as u32, self.items[number]) {
                self.items[kept] = item;
                kept += 1;
            }
        }
        self.items.truncate(kept);
        self.rebuild();
    }

    #[inline(never)]
    fn rebuild(&mut self) {
        // Growing in place by remapping would split the huge pages, and every look would then also
        // miss the TLB. Linux gives the reserve no memory until it is used.
        if cfg!(target_os = "linux")
            && self.items.len() > 1 << 16
            && self.items.capacity() < RESERVE
        {
            let mut roomy = Vec::new();
            if roomy.try_reserve_exact(RESERVE).is_ok() {
                roomy.append(&mut self.items);
                self.items = roomy;
            }
        }
        // The old table goes first, so that both never exist at once.
        self.slots = Vec::new();
        self.slots = vec![0; (3 * self.items.len() / 2 + 3).next_power_of_two().max(1024)];
        let mask = self.slots.len() - 1;
        for number in 1..self.items.len() {
            if let Some(soon) = self.items.get(number + 16) {
                self.expect(soon);
            }
            let (mut index, tag) = self.place(&self.items[number]);
            while self.slots[index] != 0 {
                index = (index + 1) & mask;
            }
            self.slots[index] = tag | number as u32;
        }
    }
}
