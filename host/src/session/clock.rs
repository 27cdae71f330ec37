//! The session's source of time, which tests replace so that they need not wait.

use std::sync::Arc;
use std::time::Instant;

#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> Instant + Send + Sync>);

impl Clock {
    pub fn new(now: impl Fn() -> Instant + Send + Sync + 'static) -> Self {
        Self(Arc::new(now))
    }

    pub fn system() -> Self {
        Self::new(Instant::now)
    }

    pub fn now(&self) -> Instant {
        self.0()
    }
}
