//! The window's handle on a session.

use std::mem;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::controller::Controller;
use super::mailbox::Mailbox;
use super::{Command, Effect, ExperimentState, NoticeKind, SessionState, Viewport};
use crate::catalog::Workbench;
use crate::session::{Clock, Console, Context, LaunchArgs, Lines, Previewer};
use crate::world::{Problem, Result};

/// A command that takes longer than this is worth mentioning to the user.
const NOTICEABLE_DELAY: Duration = Duration::from_millis(200);
/// A controller that waits for a hung rule is left behind after this long.
const CLOSING_PATIENCE: Duration = Duration::from_secs(5);

/// Only [`Self::new`], [`Self::save_all`] and dropping it block.
pub struct Session {
    mailbox: Arc<Mailbox>,
    controller: JoinHandle<()>,
    context: Context,
    console: Console,
    clock: Clock,
    /// The state as the controller last published it.
    confirmed: Arc<SessionState>,
    /// The same, with the values that waiting commands will set.
    state: Arc<SessionState>,
    effects: Vec<Effect>,
    finished_commands: u64,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Idle,
    /// Holds the time at which the command in flight began.
    Working(Instant),
    Slow,
}

impl Session {
    /// Fails only if `args` themselves are wrong. A broken rule or preset shows in the state.
    pub fn new(mut context: Context, args: LaunchArgs, clock: Clock) -> Result<Self> {
        let console = Console::default();
        context.console = Some(console.clone());
        let mailbox = Arc::new(Mailbox::new());
        let controller = Controller::launch(context.clone(), args, mailbox.clone(), clock.clone())?;
        let mut session = Self {
            mailbox,
            controller: thread::spawn(move || controller.run()),
            context,
            console,
            clock,
            confirmed: Arc::default(),
            state: Arc::default(),
            effects: Vec::new(),
            finished_commands: 0,
            progress: Progress::Idle,
        };
        session.poll();
        Ok(session)
    }

    pub fn workbench(&self) -> &Workbench {
        &self.context.workbench
    }

    pub fn start_previewer(&self) -> Previewer {
        Previewer::start(&self.context)
    }

    /// What the shown rule and its compiler have printed.
    pub fn output(&self) -> Lines {
        let source = self.state.current_source.as_ref();
        source.map(|source| self.console.lines_of(source)).unwrap_or_default()
    }

    /// The state as of the last [`Self::poll`].
    pub fn state(&self) -> Arc<SessionState> {
        self.state.clone()
    }

    /// The shown rule's part of the state, if that rule is open.
    pub fn experiment(&self) -> Option<Arc<ExperimentState>> {
        self.state.experiment.clone()
    }

    /// Shows a problem that the window has found with the user's input.
    pub fn report(&mut self, problem: impl Into<Problem>) {
        self.send(Command::Report(NoticeKind::Refusal, problem.into()));
    }

    pub fn send(&mut self, command: impl Into<Command>) {
        let command = command.into();
        Arc::make_mut(&mut self.state).preview(&command);
        self.mailbox.send(command);
        if self.progress == Progress::Idle {
            self.progress = Progress::Working(self.clock.now());
        }
    }

    /// Asks for the next frame. Call it for each frame that the window draws.
    pub fn look(&self, viewport: Viewport) {
        self.mailbox.look(viewport);
    }

    /// Takes in what has happened since the last call. Returns whether anything has.
    pub fn poll(&mut self) -> bool {
        let now = self.clock.now();
        let mut changed = false;
        if let Some(delivery) = self.mailbox.collect(&self.confirmed) {
            self.state = delivery.state.clone();
            self.confirmed = delivery.state;
            for command in &delivery.pending {
                Arc::make_mut(&mut self.state).preview(command);
            }
            self.effects.extend(delivery.effects);
            if delivery.pending.is_empty() {
                self.progress = Progress::Idle;
            } else if delivery.finished_commands != self.finished_commands {
                self.progress = Progress::Working(now);
            }
            self.finished_commands = delivery.finished_commands;
            changed = true;
        }
        if let Progress::Working(since) = self.progress
            && now - since > NOTICEABLE_DELAY
        {
            self.progress = Progress::Slow;
            changed = true;
        }
        changed
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        mem::take(&mut self.effects)
    }

    /// Whether the state includes every command that has been sent.
    pub fn is_idle(&self) -> bool {
        self.progress == Progress::Idle
    }

    /// Whether one command has been keeping the user waiting.
    pub fn is_slow(&self) -> bool {
        self.progress == Progress::Slow
    }

    /// Carries out all waiting commands and `Command::PrepareToQuit`. Returns what is not saved.
    pub fn save_all(&mut self) -> Vec<Problem> {
        self.send(Command::PrepareToQuit);
        while !self.is_idle() && !self.controller.is_finished() {
            thread::sleep(Duration::from_millis(2));
            self.poll();
        }
        let outcome = self.take_effects().into_iter().rev().find_map(|effect| match effect {
            Effect::ReadyToQuit { unsaved } => Some(unsaved),
            _ => None,
        });
        outcome.unwrap_or_else(|| vec![Problem::new("the worlds could not be autosaved")])
    }
}

impl Drop for Session {
    /// Ends the workers and removes their files. It saves nothing.
    fn drop(&mut self) {
        self.mailbox.close();
        let started = Instant::now();
        while !self.controller.is_finished() && started.elapsed() < CLOSING_PATIENCE {
            thread::sleep(Duration::from_millis(1));
        }
    }
}
