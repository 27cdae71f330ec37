//! The host's handle on a worker: starts it, talks to it, and notices when it dies or hangs.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use crossbeam_channel::{Receiver, RecvTimeoutError, Select, Sender};

use super::files::WorkerFiles;
use super::message::Setup;
use super::request::Request;
use super::shared_beacon::SharedBeacon;
use super::subprocess::Subprocess;
use super::{Advanced, Cause, Contents, Event, Fault, Message, Motion, server};
use crate::engine::Resources;
use crate::plugin::Reading;
use crate::world::Script;

/// A waiting host looks at the beacon this often.
const TICK: Duration = Duration::from_millis(50);
/// A process whose pipe has closed gets this long to report how it ended.
const EXIT_PATIENCE: Duration = Duration::from_secs(2);
/// A worker waits for a host that is this many events behind, since each may hold a whole world.
const MOST_WAITING_EVENTS: usize = 4;
/// A call that lasts this long is worth mentioning to the user.
const SUSPICIOUSLY_LONG: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Options {
    pub resources: Resources,
    /// Runs the rule on a thread, for debuggers. Nothing is contained then.
    pub in_process: bool,
    /// How long one call into the rule may take.
    pub hang_timeout: Duration,
    /// Where the libraries that the rule's own library needs may lie.
    pub library_folder: Option<PathBuf>,
    /// Receives each line that a rule prints.
    pub output: Arc<dyn Fn(&str) + Send + Sync>,
}

/// Dropping it ends the worker.
pub struct Worker {
    messages: Sender<Message>,
    events: Receiver<Event>,
    /// `None` for a worker on a thread.
    process: Option<Subprocess>,
    beacon: SharedBeacon,
    hang_timeout: Duration,
    call_timer: CallTimer,
    _files: WorkerFiles,
}

impl Worker {
    /// Starts a worker on a copy of `library`, and waits for it to load. With a `script`,
    /// the library is the language that runs it.
    pub fn start(
        library: &[u8],
        script: Option<&Script>,
        options: &Options,
    ) -> Result<(Self, Contents), Fault> {
        let mut worker = Self::spawn(library, script, options).map_err(|error| {
            Fault::cannot_start(format!("cannot start a worker process: {error}"))
        })?;
        loop {
            match worker.receive(TICK)? {
                Some(Event::Loaded(contents)) => return Ok((worker, contents)),
                Some(Event::Failed(reason)) => return Err(Fault::cannot_start(reason)),
                _ => {}
            }
        }
    }

    fn spawn(library: &[u8], script: Option<&Script>, options: &Options) -> io::Result<Self> {
        let files = WorkerFiles::create(library)?;
        let beacon = SharedBeacon::open(files.beacon())?;
        let (messages, inbox) = crossbeam_channel::unbounded();
        let (outbox, events) = crossbeam_channel::bounded(MOST_WAITING_EVENTS);
        let setup = Setup { resources: options.resources, script: script.cloned() };
        let process = if options.in_process {
            // The library is never unloaded, and it may use its beacon for as long.
            let beacon = Box::leak(Box::new(SharedBeacon::open(files.beacon())?));
            let library_copy = files.library.clone();
            thread::spawn(move || {
                server::serve(&library_copy, beacon.get(), setup, &inbox, &mut |event| {
                    let _ = outbox.send(event);
                })
            });
            None
        } else {
            let output = options.output.clone();
            let print = move |line: &str| output(line);
            Some(Subprocess::spawn(
                &files,
                options.library_folder.as_deref(),
                setup,
                inbox,
                outbox,
                print,
            )?)
        };
        Ok(Self {
            messages,
            events,
            process,
            beacon,
            hang_timeout: options.hang_timeout,
            call_timer: CallTimer::new(Instant::now()),
            _files: files,
        })
    }

    pub fn send(&self, message: Message) {
        // If the worker is gone, the next `poll` says how.
        let _ = self.messages.send(message);
    }

    /// The next event, if one comes within `timeout`.
    pub fn poll(&mut self, timeout: Duration) -> Result<Option<Event>, Fault> {
        match self.receive(timeout)? {
            Some(Event::Failed(message)) => Err(self.fault(Cause::Reported(message))),
            event => Ok(event),
        }
    }

    /// Makes `select` wake up when `poll` has something to return.
    pub fn register<'a>(&'a self, select: &mut Select<'a>) {
        select.recv(&self.events);
    }

    /// Waits for the reply, and discards the events that come before it.
    pub fn ask<R: Request>(&mut self, request: R) -> Result<R::Reply, Fault> {
        self.ask_and_collect(request, &mut Vec::new())
    }

    /// Waits for the reply, and adds the events that come before it to `events`.
    pub fn ask_and_collect<R: Request>(
        &mut self,
        request: R,
        events: &mut Vec<Event>,
    ) -> Result<R::Reply, Fault> {
        self.send(Message::Ask(request.into_any()));
        loop {
            match self.poll(TICK)? {
                Some(Event::Reply(reply)) => {
                    return R::reply_from(reply).ok_or_else(|| self.fault(Cause::NoAnswer));
                }
                Some(event) => events.push(event),
                None => {}
            }
        }
    }

    /// Like [`Self::ask`], but ends the worker and returns `None` once the reply `is_wanted` no more.
    pub fn ask_while<R: Request>(
        mut self,
        request: R,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Option<R::Reply>, Fault> {
        self.send(Message::Ask(request.into_any()));
        while is_wanted() {
            if let Some(Event::Reply(reply)) = self.poll(TICK)? {
                return R::reply_from(reply).map(Some).ok_or_else(|| self.fault(Cause::NoAnswer));
            }
        }
        Ok(None)
    }

    /// Computes up to the generation `target`, and discards other events meanwhile. `goes_on`
    /// hears of the generation now and then, and may end the run early.
    pub fn advance_to(
        &mut self,
        target: u64,
        mut goes_on: impl FnMut(u64) -> bool,
    ) -> Result<Advanced, Fault> {
        self.send(Message::Move(Motion::AdvanceTo(target)));
        loop {
            if let Some(Event::Advanced(advanced)) = self.poll(TICK)? {
                return Ok(advanced);
            }
            if !goes_on(self.beacon.get().read().generation) {
                self.send(Message::Move(Motion::Stop));
            }
        }
    }

    /// Whether one call into the rule has been going on for suspiciously long.
    pub fn is_stuck(&self) -> bool {
        self.call_timer.duration > SUSPICIOUSLY_LONG
    }

    #[cfg(test)]
    pub fn process_id(&self) -> Option<u32> {
        self.process.as_ref().map(Subprocess::id)
    }

    fn fault(&self, cause: Cause) -> Fault {
        Fault::new(cause, self.beacon.get().read())
    }

    fn receive(&mut self, timeout: Duration) -> Result<Option<Event>, Fault> {
        match self.events.recv_timeout(timeout) {
            Ok(event) => Ok(Some(event)),
            Err(RecvTimeoutError::Timeout) => {
                self.check_for_hang()?;
                Ok(None)
            }
            Err(RecvTimeoutError::Disconnected) => {
                let status = self.process.as_mut().and_then(|process| process.end(EXIT_PATIENCE));
                Err(self.fault(status.map_or(Cause::NoAnswer, Cause::of_exit)))
            }
        }
    }

    fn check_for_hang(&mut self) -> Result<(), Fault> {
        // A thread may be stopped in a debugger, and could not be killed anyway.
        let Some(process) = &mut self.process else { return Ok(()) };
        let reading = self.beacon.get().read();
        self.call_timer.update(reading, Instant::now());
        if self.call_timer.duration < self.hang_timeout {
            return Ok(());
        }
        process.end(Duration::ZERO);
        Err(Fault::new(Cause::Hang(self.hang_timeout), reading))
    }
}

/// Times the call into the rule that is under way, from occasional readings of the beacon.
struct CallTimer {
    duration: Duration,
    calls_returned: u64,
    last_reading: Instant,
}

impl CallTimer {
    fn new(now: Instant) -> Self {
        Self { duration: Duration::ZERO, calls_returned: 0, last_reading: now }
    }

    fn update(&mut self, reading: Reading, now: Instant) {
        if reading.call.is_some() && reading.returned == self.calls_returned {
            // A long gap between readings means that the machine slept, not that the rule hung.
            self.duration += (now - self.last_reading).min(10 * TICK);
        } else {
            self.duration = Duration::ZERO;
        }
        self.calls_returned = reading.returned;
        self.last_reading = now;
    }
}
