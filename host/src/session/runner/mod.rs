//! Keeps one world alive across workers: through crashes, hangs and new versions of its rule.

mod reload;
mod travel;

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::reload::Reload;
use self::travel::Future;
use super::Context;
use super::experiment::Errand;
use super::history::journal::Journal;
use super::history::replay::{Replay, Restored};
use super::history::series::PlotSeries;
use super::history::undo::{History, Point, Scenery};
use super::job::Job;
use super::rules::loaded::Rule;
use crate::plugin::Call;
use crate::worker::{Event, Extraction, Fault, Request, Shot, Status, Tempo, Watch, Worker};
use crate::world::{
    Edit, Fill, Frame, Parsed, Problem, Result, Traits, View, World, WorldSettings,
};

pub struct Runner {
    pub rule: Arc<Rule>,
    pub traits: Traits,
    pub frame: Arc<Frame>,
    pub status: Status,
    /// For cells whose state a new version of the rule lacks.
    pub fill: Fill,
    /// What the worker should be doing; it is told in `poll`.
    pub tempo: Option<Tempo>,
    pub view: Option<View>,
    /// The cell to keep an eye on, and the last that was seen, with its state.
    pub peek: Option<(i64, i64)>,
    pub peeked: Option<((i64, i64), u8)>,
    pub chart: PlotSeries,
    /// The next frame that a recording wants.
    shot: Option<Shot>,
    context: Context,
    link: Link,
    reload: Option<Reload>,
    record: Journal,
    /// As of the last edit that was applied.
    applied: WorldSettings,
    /// Edits that have not been answered yet.
    queue: VecDeque<Queued>,
    errands: VecDeque<Errand>,
    /// The last generation that the worker has told of.
    generation: u64,
    /// Grows whenever the world changes other than by running.
    revision: u64,
    future: Option<Future>,
    /// Where on the timeline the world is going, and since when.
    seeking: Option<(u64, Instant)>,
    pub history: History,
}

struct Queued {
    edit: Edit,
    /// What Undo brings back, unless the edit only continues the last one.
    before: Option<Scenery>,
    suspected: bool,
}

/// What the user should hear of.
pub enum News {
    Refused(Edit, String),
    /// The edit would lose this many cells, and changed nothing.
    WouldDrop(Edit, u128),
    Stopped(String),
    Copied(Errand, Result<Extraction, String>),
    Shot(Frame),
    Parsed(Parsed),
    /// The rule failed, and the world is being brought back.
    Faulted(Problem),
    /// No worker can be had for this version of the rule. The world waits for the next.
    Lost(Problem),
    /// A new worker has the world.
    Restored,
    /// A new version failed its trial step, and the old one stays.
    Rejected(Problem),
    Reloaded,
}

enum Link {
    Live(Box<Live>),
    Restoring(Job<Result<Restored>>),
    Lost,
}

/// A worker, and what it has been told.
struct Live {
    worker: Worker,
    edits_sent: usize,
    errands_sent: usize,
    snapshots_due: usize,
    tempo: Option<Tempo>,
    view: Option<View>,
    peek: Option<(i64, i64)>,
    shot_sent: bool,
}

impl Runner {
    /// Blocks until the world has started.
    pub fn start(context: &Context, rule: Arc<Rule>, world: World, fill: Fill) -> Result<Self> {
        let replay = Replay {
            context: context.clone(),
            record: Journal::new(world, fill, &rule),
            rule,
            fill,
        };
        let (Restored { worker, world, traits }, Replay { record, rule, .. }) =
            (replay.hand_over()?, replay);
        Ok(Self {
            frame: Arc::default(),
            status: Status::default(),
            tempo: None,
            view: None,
            peek: None,
            peeked: None,
            chart: PlotSeries::default(),
            shot: None,
            revision: 0,
            future: None,
            seeking: None,
            generation: world.generation,
            history: History::default(),
            context: context.clone(),
            link: Link::live(worker),
            reload: None,
            applied: world.settings,
            record,
            queue: VecDeque::new(),
            errands: VecDeque::new(),
            rule,
            traits,
            fill,
        })
    }

    /// The settings as they will be, unless an edit on its way is refused.
    pub fn settings(&self) -> WorldSettings {
        let settings = self
            .queue
            .iter()
            .rev()
            .find_map(|queued| queued.edit.settings())
            .unwrap_or(&self.applied);
        WorldSettings { params: self.rule.description.adapt(&settings.params), ..settings.clone() }
    }

    pub fn edit(&mut self, edit: Edit, before: Option<Scenery>) {
        self.queue.push_back(Queued { edit, before, suspected: false });
        self.tell();
    }

    /// The answer comes as news, from whichever worker holds the world by then.
    pub fn send_errand(&mut self, errand: Errand) {
        self.errands.push_back(errand);
        self.tell();
    }

    pub fn has_errands(&self) -> bool {
        !self.errands.is_empty()
    }

    /// The frame comes as news, and the world then waits for the next call. `None` ends that.
    pub fn film(&mut self, shot: Option<Shot>) {
        self.shot = shot;
        if let Link::Live(live) = &mut self.link {
            live.shot_sent = false;
        }
        self.tell();
    }

    /// Differs whenever the world does.
    pub fn version(&self) -> (u64, u64) {
        (self.revision, self.generation)
    }

    /// Sends a request that is of no use later, if there is a worker for it now.
    pub fn request(&mut self, request: Request) {
        self.tell();
        if let (Link::Live(live), false) = (&self.link, self.is_handing_over()) {
            live.worker.send(request);
        }
    }

    /// Whether every edit has been answered, and the world is in one place.
    pub fn is_settled(&self) -> bool {
        self.queue.is_empty() && self.errands.is_empty() && !self.is_busy()
    }

    pub fn is_stuck(&self) -> bool {
        matches!(&self.link, Link::Live(live) if live.worker.is_stuck())
    }

    pub fn offer(&mut self, rule: Arc<Rule>) {
        self.reload = Some(Reload::Offered(rule));
    }

    pub fn is_busy(&self) -> bool {
        self.reload.is_some() || matches!(self.link, Link::Restoring(_))
    }

    fn is_handing_over(&self) -> bool {
        matches!(self.reload, Some(Reload::Handover(_)))
    }

    pub fn poll(&mut self) -> Vec<News> {
        let mut news = Vec::new();
        if let Link::Restoring(job) = &self.link {
            match job.finished() {
                Some(Ok(Restored { worker, world, traits })) => {
                    (self.link, self.traits, self.applied) =
                        (Link::live(worker), traits, world.settings.clone());
                    (self.seeking, self.revision) = (None, self.revision + 1);
                    self.checkpoint(world);
                    news.push(News::Restored);
                }
                Some(Err(problem)) => {
                    (self.link, self.seeking) = (Link::Lost, None);
                    news.push(News::Lost(problem));
                }
                None => {}
            }
        }
        while let Link::Live(live) = &mut self.link {
            match live.worker.poll(Duration::ZERO) {
                Ok(Some(event)) => news.extend(self.receive(event)),
                Ok(None) => break,
                Err(fault) => {
                    news.push(self.recover(&fault));
                    // A copy that was too much for the worker would be again.
                    if fault.call.is_none() {
                        news.extend(
                            self.fail_errands(&format!("nothing was saved or copied: {fault}")),
                        );
                    }
                }
            }
        }
        news.extend(self.advance_reload());
        if matches!(self.link, Link::Lost) {
            news.extend(
                self.fail_errands("nothing can be saved or copied until the rule is mended"),
            );
        }
        self.tell();
        news
    }

    fn fail_errands(&mut self, cause: &str) -> Vec<News> {
        self.errands.drain(..).map(|errand| News::Copied(errand, Err(cause.into()))).collect()
    }

    /// Brings the worker up to date with what is wanted of it.
    fn tell(&mut self) {
        let handing_over = self.is_handing_over();
        let Link::Live(live) = &mut self.link else { return };
        if handing_over {
            return;
        }
        self.queue
            .iter()
            .skip(live.edits_sent)
            .for_each(|queued| live.worker.send(Request::Edit(queued.edit.clone())));
        live.edits_sent = self.queue.len();
        if !mem::replace(&mut live.shot_sent, true) {
            live.worker.send(Request::Film(self.shot));
        }
        if mem::replace(&mut live.peek, self.peek) != self.peek {
            live.worker.send(Request::Peek(self.peek));
        }
        if mem::replace(&mut live.tempo, self.tempo) != self.tempo {
            live.worker.send(Request::Run(self.tempo));
        }
        self.errands
            .iter()
            .skip(live.errands_sent)
            .for_each(|errand| live.worker.send(Request::Extract(errand.extract())));
        live.errands_sent = self.errands.len();
        if let Some(view) = self.view.filter(|&view| live.view.replace(view) != Some(view)) {
            live.worker.send(Request::Look(view));
        }
    }

    fn receive(&mut self, event: Event) -> Option<News> {
        let Link::Live(live) = &mut self.link else { return None };
        match event {
            Event::Frame(frame, status, samples) => {
                (self.frame, self.status, live.view) = (Arc::new(frame), status, None);
                // The chart has the past already, and more.
                if self.future.is_none() {
                    samples.into_iter().for_each(|sample| self.chart.add(sample));
                }
                self.reach(self.status.world.generation);
            }
            Event::Peeked(cell, state) => self.peeked = Some((cell, state)),
            Event::Shot(frame) => {
                self.shot = None;
                return Some(News::Shot(frame));
            }
            Event::Applied { before, after, traits } => {
                let Queued { edit, before: scenery, .. } = self.queue.pop_front()?;
                (live.edits_sent, self.traits) = (live.edits_sent - 1, traits);
                self.leave_past(before, scenery.clone());
                (self.generation, self.revision) = (after, self.revision + 1);
                let chart = edit.begins_run().then(|| Arc::new(mem::take(&mut self.chart)));
                if let Some(scenery) = scenery {
                    let record = self.record.clone();
                    self.history.remember(Point { record, generation: before, chart, scenery });
                }
                if let Some(settings) = edit.settings() {
                    self.applied = settings.clone();
                }
                self.record.push(before, edit, &self.rule);
            }
            Event::Refused(cause) => {
                let queued = self.queue.pop_front()?;
                live.edits_sent -= 1;
                return Some(News::Refused(queued.edit, cause));
            }
            Event::WouldDrop(cells) => {
                let queued = self.queue.pop_front()?;
                live.edits_sent -= 1;
                return Some(News::WouldDrop(queued.edit, cells));
            }
            Event::Stopped(cause) => {
                (live.tempo, self.tempo) = (None, None);
                return Some(News::Stopped(cause));
            }
            Event::Extracted(copy) => {
                live.errands_sent -= 1;
                return Some(News::Copied(self.errands.pop_front()?, copy));
            }
            Event::Parsed(parsed) => return Some(News::Parsed(parsed)),
            Event::Checkpoint(world) => self.checkpoint(world),
            Event::Snapshot(world) => {
                live.snapshots_due -= 1;
                return (live.snapshots_due == 0).then(|| self.use_snapshot(world)).flatten();
            }
            _ => {}
        }
        None
    }

    fn recover(&mut self, fault: &Fault) -> News {
        // An edit that killed the worker would only kill it again. After a fault in a step, the
        // waiting edit is probably innocent, so it gets one more try.
        self.queue.pop_front_if(|queued| {
            mem::replace(&mut queued.suspected, true)
                || (fault.call != Some(Call::Step) && queued.edit.settings().is_some())
        });
        self.reload = self.reload.take().map(|reload| match reload {
            Reload::Sampling(rule) => Reload::Offered(rule),
            Reload::Handover(rule) => Reload::Passed(rule),
            other => other,
        });
        self.restore(fault.generation);
        News::Faulted(self.rule.problem(fault))
    }

    fn checkpoint(&mut self, world: World) {
        self.reach(world.generation);
        self.record.add_checkpoint(world, self.fill, &self.rule);
    }

    fn replay(&self) -> Replay {
        let (context, record) = (self.context.clone(), self.record.clone());
        Replay { context, record, rule: self.rule.clone(), fill: self.fill }
    }

    /// Replaces the worker with one that has replayed the record up to this generation.
    fn restore(&mut self, until: u64) {
        let replay = self.replay();
        let job = Job::start_with(move |interest| replay.restore(until, interest));
        (self.link, self.tempo) = (Link::Restoring(job), None);
    }
}

impl Link {
    fn live(worker: Worker) -> Self {
        worker.send(Request::Watch(Watch::Live));
        Self::Live(Box::new(Live {
            worker,
            edits_sent: 0,
            errands_sent: 0,
            snapshots_due: 0,
            tempo: None,
            view: None,
            peek: None,
            shot_sent: false,
        }))
    }
}

impl Live {
    fn ask_for_snapshot(&mut self) {
        self.worker.send(Request::Snapshot);
        self.snapshots_due += 1;
    }
}
