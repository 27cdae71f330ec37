//! Makes previews in the background, for the cards that are in view.
//!
//! One thread looks in the cache, and another computes what is missing there. So a slow rule never
//! holds back a picture that is already made.

use std::collections::HashSet;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::preview_cache::PreviewCache;
use super::{Card, Preview};
use crate::engine::EngineChoice;
use crate::session::job::catch_panic;
use crate::session::{Context, Limits, RuleRegistry};
use crate::world::{MemoryLimit, Result};

/// A world that needs more gets no preview.
const LIMITS: Limits = Limits {
    memory: MemoryLimit { mib: 256 },
    hang_timeout: Duration::from_secs(3),
    engine: EngineChoice::Auto,
};
/// Dropping waits this long for a preview to end, so that its worker's files are removed.
const CLOSING_PATIENCE: Duration = Duration::from_secs(2);

/// A card's `preview_key`, with its preview or why it has none.
type Outcome = (u64, Result<Preview>);

pub struct Previewer {
    shared: Arc<Shared>,
    outcomes: Receiver<Outcome>,
    computing: JoinHandle<()>,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    wanted: Vec<Arc<Card>>,
    rules: Arc<RuleRegistry>,
    /// The keys that the cache lacks.
    missing: HashSet<u64>,
    /// The keys that a thread has taken up, until their outcomes are received.
    taken: HashSet<u64>,
    is_closed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    LookUp,
    Compute,
}

impl Previewer {
    pub fn start(context: &Context) -> Self {
        let mut context = context.for_background().with_limits(LIMITS);
        context.options.resources.threads = 1;
        let shared = Arc::new(Shared::default());
        let (sender, outcomes) = crossbeam_channel::unbounded();
        let spawn = |work: fn(&Shared, &Context, &Sender<Outcome>)| {
            let (shared, context, sender) = (shared.clone(), context.clone(), sender.clone());
            thread::spawn(move || work(&shared, &context, &sender))
        };
        spawn(look_up);
        let computing = spawn(compute);
        Self { shared, outcomes, computing }
    }

    /// Replaces the list of cards that need previews, so that those which have left the view wait.
    pub fn want(&self, cards: Vec<Arc<Card>>, rules: &Arc<RuleRegistry>) {
        let mut queue = self.shared.lock();
        queue.wanted = cards;
        queue.rules = rules.clone();
        self.shared.changed.notify_all();
    }

    pub fn take_outcomes(&self) -> Vec<Outcome> {
        let outcomes: Vec<Outcome> = self.outcomes.try_iter().collect();
        let mut queue = self.shared.lock();
        for (key, _) in &outcomes {
            queue.wanted.retain(|card| card.preview_key != *key);
            queue.taken.remove(key);
            queue.missing.remove(key);
        }
        outcomes
    }
}

impl Drop for Previewer {
    fn drop(&mut self) {
        self.shared.lock().is_closed = true;
        self.shared.changed.notify_all();
        let started = Instant::now();
        while !self.computing.is_finished() && started.elapsed() < CLOSING_PATIENCE {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a card that is at this stage. Returns `None` once the previewer is dropped.
    fn take_next(&self, stage: Stage) -> Option<(Arc<Card>, Arc<RuleRegistry>)> {
        let mut queue = self.lock();
        while !queue.is_closed {
            let is_next = |card: &&Arc<Card>| {
                let is_missing = queue.missing.contains(&card.preview_key);
                !queue.taken.contains(&card.preview_key) && is_missing == (stage == Stage::Compute)
            };
            if let Some(card) = queue.wanted.iter().find(is_next).cloned() {
                queue.taken.insert(card.preview_key);
                return Some((card, queue.rules.clone()));
            }
            queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }
}

fn look_up(shared: &Shared, context: &Context, outcomes: &Sender<Outcome>) {
    let cache = PreviewCache::new(&context.workbench);
    while let Some((card, _)) = shared.take_next(Stage::LookUp) {
        let key = card.preview_key;
        if let Some(preview) = cache.get(key) {
            let _ = outcomes.send((key, Ok(preview)));
        } else {
            let mut queue = shared.lock();
            queue.missing.insert(key);
            queue.taken.remove(&key);
            shared.changed.notify_all();
        }
    }
}

/// A failure is not cached, since a rule that a file lacks today may be there tomorrow.
fn compute(shared: &Shared, context: &Context, outcomes: &Sender<Outcome>) {
    let cache = PreviewCache::new(&context.workbench);
    cache.prune();
    while let Some((card, rules)) = shared.take_next(Stage::Compute) {
        let outcome = catch_panic(|| Preview::make(context, &rules, &card.subject));
        if let Ok(preview) = &outcome {
            cache.put(card.preview_key, preview);
        }
        let _ = outcomes.send((card.preview_key, outcome));
    }
}
