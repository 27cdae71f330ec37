//! Bringing in a new version of the rule.

use std::sync::Arc;

use super::{Link, News, Runner};
use crate::session::history::replay::Replay;
use crate::session::job::Job;
use crate::session::rules::loaded::Rule;
use crate::worker::Request;
use crate::world::{Result, World};

/// A new version of the rule, on its way in. The old one runs on until `Handover`.
pub enum Reload {
    Offered(Arc<Rule>),
    /// Waiting for a copy of the world to try it on.
    Sampling(Arc<Rule>),
    Trial(Job<Result<Arc<Rule>>>),
    Passed(Arc<Rule>),
    /// Waiting for the world itself. Edits are held back meanwhile.
    Handover(Arc<Rule>),
}

impl Runner {
    pub(super) fn advance_reload(&mut self) -> Option<News> {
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

    pub(super) fn use_snapshot(&mut self, world: World) -> Option<News> {
        self.checkpoint(world);
        match self.reload.take()? {
            Reload::Sampling(rule) => {
                let replay = Replay { rule: rule.clone(), ..self.replay() };
                self.reload = Some(Reload::Trial(Job::start(move || {
                    let mut trial = replay.hand_over()?;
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
        self.rule = rule;
        let replay = self.replay();
        self.link = Link::Restoring(Job::start(move || replay.hand_over()));
        News::Reloaded
    }
}
