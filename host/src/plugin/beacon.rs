//! What a rule is doing right now, kept where it can still be read after a crash.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Any bytes are a valid beacon, so it can live in a file that another process reads.
#[derive(Debug, Default)]
#[repr(C)]
pub struct Beacon {
    generation: AtomicU64,
    /// The last [`Call`] that began.
    call: AtomicU64,
    /// How many calls have begun. While this exceeds `returned`, one is under way.
    entered: AtomicU64,
    returned: AtomicU64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    Load,
    Create,
    Start,
    Step,
    Notation,
    Destroy,
    Measure,
}

#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// The world's generation; during a step, the one that the step started from.
    pub generation: u64,
    /// The call under way, if any.
    pub call: Option<Call>,
    /// The last call that began, whether or not it has returned.
    pub last_call: Option<Call>,
    /// Grows whenever a call returns.
    pub returned: u64,
}

impl Beacon {
    pub fn set_generation(&self, generation: u64) {
        self.generation.store(generation, Relaxed);
    }

    pub(super) fn during<T>(&self, call: Call, body: impl FnOnce() -> T) -> T {
        self.call.store(call as u64, Relaxed);
        self.entered.fetch_add(1, Relaxed);
        let result = body();
        self.returned.fetch_add(1, Relaxed);
        result
    }

    pub fn read(&self) -> Reading {
        let calls = [
            Call::Load,
            Call::Create,
            Call::Start,
            Call::Step,
            Call::Notation,
            Call::Destroy,
            Call::Measure,
        ];
        let returned = self.returned.load(Relaxed);
        let last_call = calls.get(self.call.load(Relaxed) as usize).copied();
        let busy = self.entered.load(Relaxed) != returned;
        let call = if busy { last_call } else { None };
        Reading { generation: self.generation.load(Relaxed), call, last_call, returned }
    }
}
