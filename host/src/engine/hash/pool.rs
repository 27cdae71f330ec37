//! Stores each distinct item once, and finds it again through an open-addressing table.
//!
//! Many threads can add items at once, with no lock. A thread writes its item under a number that
//! it alone has, and then tries to swap that number into an empty slot. If another thread is there
//! first with an equal item, that one counts. A pool grows only while no thread is using it, so
//! whoever shares it makes room first, and stops before that runs out.

use std::hint::select_unpredictable;
use std::mem::take;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use rayon::ThreadPool;
use rayon::prelude::*;

use crate::engine::vector::{prefer_huge_pages, prefetch};

/// How many items a large pool reserves address space for.
const RESERVE: usize = 1 << 25;
/// A smaller table would not earn back the time that huge pages take to clear.
const LARGE_BYTES: usize = 4 << 20;
/// A thread takes this many numbers at a time.
pub const CLAIMED_AT_ONCE: usize = 128;
/// Fewer items than these are filled in or entered by one thread.
const WORTH_SHARING: usize = 1 << 16;

pub trait Entry: Copy + Default + PartialEq {
    /// The form that threads can share. Its default holds the default entry.
    type Stored: Default + Send + Sync;

    fn hash(&self) -> u64;
    fn load(stored: &Self::Stored) -> Self;
    fn store(&self, stored: &Self::Stored);
}

/// Both halves of a wide product, as in wyhash. The constants are digits of pi.
#[inline(always)]
pub fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Items are numbered in the order of their making, which keeps related ones close in memory.
/// Number 0 is the default item, and is not in the table. Nor are numbers that a thread has claimed
/// and not used, which hold the default too.
pub struct Pool<T: Entry> {
    items: Vec<T::Stored>,
    /// A number in the low bits, and in the spare ones above it a part of the item's hash. That
    /// spares most looks at the wrong item, each of which would miss the cache.
    slots: Vec<AtomicU32>,
    /// How many numbers have been given out.
    claimed: AtomicUsize,
}

/// One thread's way to look up and add items.
pub struct Access<'a, T: Entry> {
    items: &'a [T::Stored],
    slots: &'a [AtomicU32],
    claimed: &'a AtomicUsize,
    /// The numbers that only this thread may use.
    own: Range<usize>,
    /// Whether no other thread has access, so that a plain store can stand for a swap.
    is_alone: bool,
}

impl<T: Entry> Pool<T> {
    /// The most items that a pool can hold, so that a number always leaves a spare bit in its slot.
    pub const MOST: usize = 1 << 30;

    /// An item and three slots, as in a table that has just grown.
    pub const ITEM_BYTES: usize = size_of::<T::Stored>() + 3 * size_of::<u32>();

    pub fn new() -> Self {
        Self { items: vec![T::Stored::default()], slots: Vec::new(), claimed: 1.into() }
    }

    pub fn len(&self) -> usize {
        self.claimed.load(Relaxed)
    }

    pub fn bytes(&self) -> usize {
        self.len() * Self::ITEM_BYTES
    }

    pub fn stored(&self) -> &[T::Stored] {
        &self.items[..self.len()]
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> T {
        T::load(&self.items[number as usize])
    }

    /// Whether this many more items would fit.
    pub fn has_room(&self, more: usize) -> bool {
        self.len() + more <= self.items.len().min(2 * self.slots.len() / 3)
    }

    pub fn make_room(&mut self, more: usize, threads: Option<&ThreadPool>) {
        let needed = self.len() + more;
        if needed > self.items.len() {
            // Threads wait while a pool grows, so with them it does so less often.
            let length = needed + more + needed / if threads.is_some() { 32 } else { 128 };
            lengthen(&mut self.items, length, threads);
        }
        if !self.has_room(more) {
            self.rebuild(needed, threads);
        }
    }

    /// There must be room for all that is added through it, and for `CLAIMED_AT_ONCE` more.
    #[inline(always)]
    pub fn access(&self, is_alone: bool) -> Access<'_, T> {
        Access {
            items: &self.items,
            slots: &self.slots,
            claimed: &self.claimed,
            own: 0..0,
            is_alone,
        }
    }

    /// The number of `item`, which is added if it is new.
    pub fn intern(&mut self, item: T) -> u32 {
        self.make_room(CLAIMED_AT_ONCE, None);
        self.access(true).intern(item)
    }

    /// Keeps the items for which `keep` gives a new form, numbered in their old order.
    pub fn retain(&mut self, mut keep: impl FnMut(u32, T::Stored) -> Option<T::Stored>) {
        let mut kept = 0;
        for number in 0..self.len() {
            if let Some(item) = keep(number as u32, take(&mut self.items[number])) {
                self.items[kept] = item;
                kept += 1;
            }
        }
        self.items.truncate(kept);
        self.claimed.store(kept, Relaxed);
        // `make_room` builds a new table before the next look-up.
        self.slots = Vec::new();
    }

    /// Makes a table that can hold `count` items.
    #[inline(never)]
    fn rebuild(&mut self, count: usize, threads: Option<&ThreadPool>) {
        let length = (3 * count / 2 + 3).next_power_of_two();
        self.slots.clear();
        lengthen(&mut self.slots, length, threads);
        let count = self.len();
        match threads.filter(|_| count > WORTH_SHARING) {
            Some(threads) => threads.install(|| {
                (1..count).into_par_iter().step_by(WORTH_SHARING).for_each(|first| {
                    self.access(false).enter(first..count.min(first + WORTH_SHARING));
                });
            }),
            None => self.access(true).enter(1..count),
        }
    }
}

/// Fills a table up to `length` with defaults.
fn lengthen<T: Default + Send>(table: &mut Vec<T>, length: usize, threads: Option<&ThreadPool>) {
    reserve_if_large(table, length);
    let added = length - table.len();
    match threads.filter(|_| added > WORTH_SHARING) {
        Some(threads) => {
            threads.install(|| table.par_extend((0..added).into_par_iter().map(|_| T::default())));
        }
        None => table.resize_with(length, T::default),
    }
}

/// Lets a large table grow where it is, on huge pages. Linux gives the reserve no memory until it is used,
/// and moves a table that outgrows it without a copy.
fn reserve_if_large<T>(table: &mut Vec<T>, length: usize) {
    if cfg!(target_os = "linux")
        && length * size_of::<T>() > LARGE_BYTES
        && table.capacity() < RESERVE
    {
        let mut roomy = Vec::new();
        if roomy.try_reserve_exact(RESERVE.max(length)).is_ok() {
            prefer_huge_pages(roomy.spare_capacity_mut());
            roomy.append(table);
            *table = roomy;
        }
    }
}

impl<'a, T: Entry> Access<'a, T> {
    #[inline(always)]
    pub fn stored(&self, number: u32) -> &'a T::Stored {
        &self.items[number as usize]
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> T {
        T::load(self.stored(number))
    }

    /// The search starts at an even slot, so that the first two are read together.
    #[inline(always)]
    fn first_slot(&self, hash: u64) -> usize {
        (2 * (hash >> 33) as usize) & (self.slots.len() - 1)
    }

    /// The part of a hash that goes into a slot's spare bits.
    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !(self.slots.len() as u32 - 1)
    }

    /// Starts fetching an item.
    #[inline(always)]
    pub fn prefetch(&self, number: u32) {
        prefetch(self.stored(number));
    }

    /// Fills `guesses` with the likely numbers of `items`, and starts fetching those. `hashes` is
    /// working space.
    ///
    /// A look-up reads a slot and then an item, and either may miss the cache. So each stage is done
    /// for all items before the next, and with no branch, since a wrong guess would end the overlap.
    #[inline(always)]
    pub fn guess_all(&self, items: &[T], hashes: &mut [u64], guesses: &mut [u32]) {
        let Self { items: stored, slots, .. } = *self;
        let pairs = slots.as_chunks::<2>().0;
        let Some(last_pair) = pairs.len().checked_sub(1) else { return };
        let pair_of = |hash: u64| &pairs[(hash >> 33) as usize & last_pair];
        let tag_bits = self.tag(u64::MAX);
        let limit = stored.len().min(slots.len());
        let hashes = &mut hashes[..items.len()];
        for (hash, item) in hashes.iter_mut().zip(items) {
            *hash = item.hash();
            prefetch(pair_of(*hash));
        }
        for (guess, &hash) in guesses.iter_mut().zip(&*hashes) {
            // A slot with another tag gives a number beyond the limit.
            let tag = hash as u32 & tag_bits;
            let [first, second] = pair_of(hash);
            let least = (first.load(Acquire) ^ tag).min(second.load(Acquire) ^ tag);
            *guess = select_unpredictable((least as usize) < limit, least, 0);
            prefetch(&stored[*guess as usize]);
        }
    }

    /// Fills `numbers` with those of `items`. `hashes` is working space.
    #[inline(always)]
    pub fn intern_all(&mut self, items: &[T], hashes: &mut [u64], numbers: &mut [u32]) {
        self.guess_all(items, hashes, numbers);
        for (number, &item) in numbers.iter_mut().zip(items) {
            if self.get(*number) != item {
                *number = self.intern(item);
            }
        }
    }

    /// The number of `item`, which is added if it is new.
    #[inline(always)]
    pub fn intern(&mut self, item: T) -> u32 {
        if item == T::default() {
            return 0;
        }
        let hash = item.hash();
        let mask = self.slots.len() - 1;
        let tag = self.tag(hash);
        let mut index = self.first_slot(hash);
        loop {
            let slot = self.slots[index].load(Acquire);
            if slot == 0 {
                match self.add(item, index, tag) {
                    Some(number) => return number,
                    None => continue,
                }
            }
            let number = slot ^ tag;
            if number as usize <= mask && self.get(number) == item {
                return number;
            }
            index = (index + 1) & mask;
        }
    }

    /// `None` if another thread has taken the slot meanwhile.
    #[inline(always)]
    fn add(&mut self, item: T, index: usize, tag: u32) -> Option<u32> {
        if self.own.is_empty() {
            let first = self.claimed.fetch_add(CLAIMED_AT_ONCE, Acquire);
            self.own = first..first + CLAIMED_AT_ONCE;
        }
        let number = self.own.start as u32;
        item.store(self.stored(number));
        if !self.fill_slot(index, tag | number) {
            T::default().store(self.stored(number));
            return None;
        }
        self.own.start += 1;
        Some(number)
    }

    /// Returns whether the slot was still empty.
    #[inline(always)]
    fn fill_slot(&self, index: usize, value: u32) -> bool {
        if self.is_alone {
            self.slots[index].store(value, Release);
            return true;
        }
        self.slots[index].compare_exchange(0, value, Release, Relaxed).is_ok()
    }

    /// Puts items into a new table.
    fn enter(&self, numbers: Range<usize>) {
        const AHEAD: usize = 16;
        for number in numbers.clone() {
            if numbers.contains(&(number + AHEAD)) {
                prefetch(&self.slots[self.first_slot(self.get((number + AHEAD) as u32).hash())]);
            }
            let item = self.get(number as u32);
            if item == T::default() {
                continue;
            }
            let hash = item.hash();
            let mut index = self.first_slot(hash);
            while self.slots[index].load(Relaxed) != 0
                || !self.fill_slot(index, self.tag(hash) | number as u32)
            {
                index = (index + 1) & (self.slots.len() - 1);
            }
        }
    }
}

impl<T: Entry> Drop for Access<'_, T> {
    /// Gives back its unused numbers, unless another thread has claimed later ones.
    fn drop(&mut self) {
        if !self.own.is_empty() {
            let _ = self.claimed.compare_exchange(self.own.end, self.own.start, Release, Relaxed);
        }
    }
}
