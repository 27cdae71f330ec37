use std::sync::mpsc::{self, Receiver};
use std::thread;

/// Slow work on its own thread. If the job is dropped, the result is too.
pub struct Job<T>(Receiver<T>);

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (done, result) = mpsc::channel();
        thread::spawn(move || drop(done.send(work())));
        Self(result)
    }

    pub fn finished(&self) -> Option<T> {
        self.0.try_recv().ok()
    }

    /// Takes the result out of `slot`, emptying it, if the job there has finished.
    pub fn take_finished(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.finished()?;
        *slot = None;
        Some(result)
    }
}
