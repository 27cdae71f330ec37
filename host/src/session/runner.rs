//! Keeps one world alive across workers: through crashes, hangs and new versions of its rule.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use super::Context;
use super::history::{Direction, History, Point, Scenery};
use super::job::Job;
use super::record::{Record, Restored};
use super::rule::Rule;
use crate::plugin::Call;
use crate::worker::{Errand, Event, Fault, Request, Status, Tempo, Worker};
use crate::world::{Cells, Edit, Fill, Frame, Parsed, Problem, Result, Setup, Traits, View, World};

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
    context: Context,
    link: Link,
    reload: Option<Reload>,
    record: Record,
    /// As of the last edit that was applied.
    applied: Setup,
    /// Edits that have not been answered yet.
    queue: VecDeque<Queued>,
    errands: VecDeque<Errand>,
    /// The last generation that the worker has told of.
    generation: u64,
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
    Copied(Errand, Result<(Cells, u64), String>),
    Parsed(Parsed),
    /// The rule failed, and the world is being brought back.
    Faulted(Problem),
    /// No worker can be had for this version of the rule. The world waits for the next.
    Lost(Problem),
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
}

/// A new version of the rule, on its way in. The old one runs on until `Handover`.
enum Reload {
    Offered(Arc<Rule>),
    /// Waiting for a copy of the world to try it on.
    Sampling(Arc<Rule>),
    Trial(Job<Result<Arc<Rule>>>),
    Passed(Arc<Rule>),
    /// Waiting for the world itself. Edits are held back meanwhile.
    Handover(Arc<Rule>),
}

impl Runner {
    /// Blocks until the world has started.
    pub fn start(context: &Context, rule: Arc<Rule>, start: Edit, fill: Fill) -> Result<Self> {
        let Restored { worker, world, traits } = Record::new(start).hand_over(context, &rule)?;
        Ok(Self {
            frame: Arc::default(),
            status: Status::default(),
            tempo: None,
            view: None,
            generation: world.generation,
            history: History::default(),
            context: context.clone(),
            link: Link::live(worker),
            reload: None,
            applied: world.setup.clone(),
            record: Record::checkpoint(world, fill),
            queue: VecDeque::new(),
            errands: VecDeque::new(),
            rule,
            traits,
            fill,
        })
    }

    /// The settings as they will be, unless an edit on its way is refused.
    pub fn setup(&self) -> Setup {
        let setup =
            self.queue.iter().rev().find_map(|queued| queued.edit.setup()).unwrap_or(&self.applied);
        Setup { params: self.rule.description.adapt(&setup.params), ..setup.clone() }
    }

    pub fn edit(&mut self, edit: Edit, before: Option<Scenery>) {
        self.queue.push_back(Queued { edit, before, suspected: false });
        self.tell();
    }

    /// The answer comes as news, from whichever worker holds the world by then.
    pub fn copy(&mut self, errand: Errand) {
        self.errands.push_back(errand);
        self.tell();
    }

    /// Sends a request that is of no use later, if there is a worker for it now.
    pub fn request(&mut self, request: Request) {
        self.tell();
        if let (Link::Live(live), false) = (&self.link, self.is_handing_over()) {
            live.worker.send(request);
        }
    }

    pub fn point(&self, scenery: Scenery) -> Point {
        Point {
            record: self.record.clone(),
            generation: self.generation,
            rule: self.rule.clone(),
            scenery,
        }
    }

    /// Whether every edit has been answered, and the world is in one place.
    pub fn is_settled(&self) -> bool {
        self.queue.is_empty() && self.errands.is_empty() && !self.is_busy()
    }

    /// Undoes or redoes, and returns what goes with the world there. The runner must be settled.
    pub fn go(&mut self, direction: Direction, now: Scenery) -> Option<Scenery> {
        let point = self.history.go(direction, self.point(now))?;
        let (context, rule, fill, scenery) =
            (self.context.clone(), self.rule.clone(), self.fill, point.scenery.clone());
        self.link = Link::Restoring(Job::start(move || point.restore(&context, &rule, fill)));
        Some(scenery)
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
                        (Link::live(worker), traits, world.setup.clone());
                    self.generation = world.generation;
                    self.record = Record::checkpoint(world, self.fill);
                }
                Some(Err(problem)) => {
                    self.link = Link::Lost;
                    news.push(News::Lost(problem));
                }
                None => {}
            }
        }
        while let Link::Live(live) = &mut self.link {
            match live.worker.poll(Duration::ZERO) {
                Ok(Some(event)) => news.extend(self.receive(event)),
                Ok(None) => break,
                Err(fault) => news.push(self.recover(&fault)),
            }
        }
        news.extend(self.advance_reload());
        if matches!(self.link, Link::Lost) {
            let failed = |errand| {
                News::Copied(
                    errand,
                    Err("nothing can be saved or copied until the rule is mended".into()),
                )
            };
            news.extend(self.errands.drain(..).map(failed));
        }
        self.tell();
        news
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
        if mem::replace(&mut live.tempo, self.tempo) != self.tempo {
            live.worker.send(Request::Run(self.tempo));
        }
        self.errands
            .iter()
            .skip(live.errands_sent)
            .for_each(|errand| live.worker.send(Request::Copy(errand.clone())));
        live.errands_sent = self.errands.len();
        if let Some(view) = self.view.filter(|&view| live.view.replace(view) != Some(view)) {
            live.worker.send(Request::Look(view));
        }
    }

    fn receive(&mut self, event: Event) -> Option<News> {
        let Link::Live(live) = &mut self.link else { return None };
        match event {
            Event::Frame(frame, status) => {
                self.generation = status.world.generation;
                (self.frame, self.status, live.view) = (Arc::new(frame), status, None);
            }
            Event::Applied { before, after, traits } => {
                let Queued { edit, before: scenery, .. } = self.queue.pop_front()?;
                (live.edits_sent, self.traits, self.generation) =
                    (live.edits_sent - 1, traits, after);
                if let Some(scenery) = scenery {
                    self.history.remember(Point { generation: before, ..self.point(scenery) });
                }
                if let Some(setup) = edit.setup() {
                    self.applied = setup.clone();
                }
                self.record.push(before, edit);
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
            Event::Copied(cells) => {
                live.errands_sent -= 1;
                return Some(News::Copied(self.errands.pop_front()?, cells));
            }
            Event::Parsed(parsed) => return Some(News::Parsed(parsed)),
            Event::Checkpoint(world) => self.record = Record::checkpoint(world, self.fill),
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
                || (fault.call != Some(Call::Step) && queued.edit.setup().is_some())
        });
        // A copy that was too much for the worker would be again.
        if fault.call.is_none() {
            self.errands.clear();
        }
        self.reload = self.reload.take().map(|reload| match reload {
            Reload::Sampling(rule) => Reload::Offered(rule),
            Reload::Handover(rule) => Reload::Passed(rule),
            other => other,
        });
        let (context, rule, record, until) =
            (self.context.clone(), self.rule.clone(), self.record.clone(), fault.generation);
        (self.link, self.tempo) =
            (Link::Restoring(Job::start(move || record.restore(&context, &rule, until))), None);
        News::Faulted(self.rule.problem(fault))
    }

    fn advance_reload(&mut self) -> Option<News> {
        match (self.reload.take()?, &mut self.link) {
            (Reload::Offered(rule), Link::Live(live)) => {
                live.ask_for_snapshot();
                self.reload = Some(Reload::Sampling(rule));
            }
            (Reload::Passed(rule), Link::Live(live)) => {
                live.worker.send(Request::Run(None));
                live.tempo = None;
                live.ask_for_snapshot();
                self.reload = Some(Reload::Handover(rule));
            }
            (Reload::Offered(rule) | Reload::Passed(rule), Link::Lost) => {
                return Some(self.adopt(rule));
            }
            (Reload::Trial(job), _) => match job.finished() {
                Some(Ok(rule)) => self.reload = Some(Reload::Passed(rule)),
                Some(Err(problem)) => return Some(News::Rejected(problem)),
                None => self.reload = Some(Reload::Trial(job)),
            },
            (waiting, _) => self.reload = Some(waiting),
        }
        None
    }

    fn use_snapshot(&mut self, world: World) -> Option<News> {
        self.record = Record::checkpoint(world, self.fill);
        match self.reload.take()? {
            Reload::Sampling(rule) => {
                let (context, record) = (self.context.clone(), self.record.clone());
                self.reload = Some(Reload::Trial(Job::start(move || {
                    let mut trial = record.hand_over(&context, &rule)?;
                    trial.worker.ask(Request::Advance(1)).map_err(|fault| rule.problem(fault))?;
                    Ok(rule)
                })));
            }
            Reload::Handover(rule) => return Some(self.adopt(rule)),
            other => self.reload = Some(other),
        }
        None
    }

    fn adopt(&mut self, rule: Arc<Rule>) -> News {
        let (context, record) = (self.context.clone(), self.record.clone());
        self.rule = rule.clone();
        self.link = Link::Restoring(Job::start(move || record.hand_over(&context, &rule)));
        News::Reloaded
    }
}

impl Link {
    fn live(worker: Worker) -> Self {
        Self::Live(Box::new(Live {
            worker,
            edits_sent: 0,
            errands_sent: 0,
            snapshots_due: 0,
            tempo: None,
            view: None,
        }))
    }
}

impl Live {
    fn ask_for_snapshot(&mut self) {
        self.worker.send(Request::Snapshot);
        self.snapshots_due += 1;
    }
}
