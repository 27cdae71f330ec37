//! All that the window's thread and the controller's share: the queue of commands one way, and
//! the state and the effects the other way.

use std::collections::VecDeque;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crossbeam_channel::{Receiver, Select, Sender};

use super::{Command, Effect, SessionState, Viewport};

pub struct Mailbox {
    contents: Mutex<Contents>,
    /// Wakes the controller when the window has left something.
    bell: (Sender<()>, Receiver<()>),
}

#[derive(Default)]
struct Contents {
    in_flight: Option<Command>,
    waiting: VecDeque<Command>,
    finished_commands: u64,
    viewport: Option<Viewport>,
    state: Arc<SessionState>,
    effects: Vec<Effect>,
    is_closed: bool,
}

/// What the controller has left for the window.
pub struct Delivery {
    pub state: Arc<SessionState>,
    /// The commands that this state does not include yet.
    pub pending: Vec<Command>,
    pub finished_commands: u64,
    pub effects: Vec<Effect>,
}

impl Mailbox {
    pub fn new() -> Self {
        Self { contents: Mutex::default(), bell: crossbeam_channel::bounded(1) }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn ring(&self) {
        let _ = self.bell.0.try_send(());
    }

    /// Adds a command to the queue. A slider's ticks merge while an earlier one is in flight.
    pub fn send(&self, command: Command) {
        let mut contents = self.contents();
        contents.waiting.pop_back_if(|last| command.replaces(last));
        contents.waiting.push_back(command);
        self.ring();
    }

    pub fn look(&self, viewport: Viewport) {
        self.contents().viewport = Some(viewport);
        self.ring();
    }

    /// Returns `None` if the state is still `known`.
    pub fn collect(&self, known: &Arc<SessionState>) -> Option<Delivery> {
        let mut contents = self.contents();
        if Arc::ptr_eq(&contents.state, known) {
            return None;
        }
        Some(Delivery {
            state: contents.state.clone(),
            pending: contents.in_flight.iter().chain(&contents.waiting).cloned().collect(),
            finished_commands: contents.finished_commands,
            effects: mem::take(&mut contents.effects),
        })
    }

    /// Tells the controller to end, whatever is still waiting.
    pub fn close(&self) {
        self.contents().is_closed = true;
        self.ring();
    }

    pub fn is_closed(&self) -> bool {
        self.contents().is_closed
    }

    /// Takes the next command, which is in flight until [`Self::finish_command`].
    pub fn begin_command(&self) -> Option<Command> {
        let mut contents = self.contents();
        contents.in_flight = contents.waiting.pop_front();
        contents.in_flight.clone()
    }

    /// Whether a command is waiting, and the first satisfies `condition`.
    pub fn next_command_is(&self, condition: impl FnOnce(&Command) -> bool) -> bool {
        self.contents().waiting.front().is_some_and(condition)
    }

    /// Drops waiting commands from the front for as long as they satisfy `condition`.
    pub fn discard_while(&self, condition: impl Fn(&Command) -> bool) {
        let mut contents = self.contents();
        while contents.waiting.pop_front_if(|command| condition(command)).is_some() {}
    }

    pub fn take_viewport(&self) -> Option<Viewport> {
        self.contents().viewport.take()
    }

    pub fn publish(&self, state: SessionState, effects: Vec<Effect>) {
        self.contents().publish(state, effects);
    }

    /// Publishes the state that includes the command in flight. That is one step, so the window
    /// sees a command either as pending or as done.
    pub fn finish_command(&self, state: SessionState, effects: Vec<Effect>) {
        let mut contents = self.contents();
        contents.in_flight = None;
        contents.finished_commands += 1;
        contents.publish(state, effects);
    }

    /// Makes `select` wake up when the window leaves something. Call [`Self::answer_bell`] then.
    pub fn register<'a>(&'a self, select: &mut Select<'a>) {
        select.recv(&self.bell.1);
    }

    pub fn answer_bell(&self) {
        let _ = self.bell.1.try_recv();
    }
}

impl Contents {
    fn publish(&mut self, state: SessionState, effects: Vec<Effect>) {
        self.state = Arc::new(state);
        self.effects.extend(effects);
    }
}
