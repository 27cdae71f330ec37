//! Rebuilds a world from its record, in a fresh worker.

use std::sync::Arc;

use crate::catalog::Files;
use crate::session::Context;
use crate::session::history::journal::Journal;
use crate::session::job::Interest;
use crate::session::rules::file_params;
use crate::session::rules::loaded::{Rule, expect};
use crate::worker::{Event, Request, Worker};
use crate::world::{Edit, Fill, Problem, Result, Traits, World};

/// A fresh worker that holds the world.
pub struct Restored {
    pub worker: Worker,
    pub world: World,
    pub traits: Traits,
}

pub struct Replay {
    pub context: Context,
    pub record: Journal,
    /// The present version of the rule, which gets the world in the end.
    pub rule: Arc<Rule>,
    /// For cells whose state that version lacks.
    pub fill: Fill,
}

impl Replay {
    /// The world as it was at generation `until`.
    ///
    /// A rule that fails at random may fail sooner this time. Then the world stops there, and at
    /// worst at the checkpoint, and the later edits are applied all the same.
    pub fn restore(self, until: u64, interest: &Interest) -> Result<Restored> {
        let (author, mut done) = (self.record.tail().0.rule.clone(), 0);
        let run = |budget, begun: &mut u64| self.run(&author, until, budget, begun, interest);
        let restored = run(u64::MAX, &mut done).or_else(|problem| match done {
            0 => Err(problem),
            _ => run(done - 1, &mut 0).or_else(|_| run(0, &mut 0)),
        })?;
        if Arc::ptr_eq(&author, &self.rule) {
            return Ok(restored);
        }
        Self { record: Journal::new(restored.world, self.fill, &author), ..self }.hand_over()
    }

    /// Gives the world to a version of the rule that must not recompute any of it.
    pub fn hand_over(&self) -> Result<Restored> {
        self.run(&self.rule, 0, 0, &mut 0, &Interest::lasting())
    }

    /// Takes at most `budget` steps. `begun` counts them, a failing one included.
    fn run(
        &self,
        rule: &Rule,
        until: u64,
        budget: u64,
        begun: &mut u64,
        interest: &Interest,
    ) -> Result<Restored> {
        let mut worker = rule.start(&self.context).map_err(|fault| rule.problem(fault))?;
        let (mut generation, mut traits, (checkpoint, edits)) = (0, None, self.record.tail());
        let edits = edits.iter().map(|edit| (edit.0, Some(&edit.1)));
        for (target, edit) in
            [(0, Some(&*checkpoint.start))].into_iter().chain(edits).chain([(until, None)])
        {
            let steps = target.saturating_sub(generation).min(budget - *begun);
            if steps > 0 {
                if let Err(fault) = worker.advance(steps, |_| interest.lasts()) {
                    *begun += fault.generation.saturating_sub(generation) + 1;
                    return Err(rule.problem(fault));
                }
                (*begun, generation) = (*begun + steps, generation + steps);
            }
            let Some(edit) = edit.filter(|_| interest.lasts()) else { break };
            let request = Request::Edit(adapted(&self.context, rule, edit)?);
            match worker.ask(request).map_err(|fault| rule.problem(fault))? {
                Event::Applied { after, traits: now, .. } => {
                    (generation, traits) = (after, Some(now))
                }
                Event::Refused(cause) if traits.is_none() => return Err(rule.problem(cause)),
                _ => {}
            }
        }
        let event = worker.ask(Request::Snapshot).map_err(|fault| rule.problem(fault))?;
        let world = expect(event, |event| match event {
            Event::Snapshot(world) => Some(world),
            _ => None,
        })?;
        let traits = traits.ok_or_else(|| Problem::new("there is no world"))?;
        Ok(Restored { worker, world, traits })
    }
}

/// `edit` with parameters that this version of the rule has.
fn adapted(context: &Context, rule: &Rule, edit: &Edit) -> Result<Edit> {
    let mut edit = edit.clone();
    if let Some(settings) = edit.settings_mut() {
        let mut params = rule.description.adapt(&settings.params);
        // Only a new version can bring a file that has not been read yet.
        if params != settings.params {
            file_params::FileFinder::new(&context.workbench, &rule.description, None)
                .attach(&mut params, &Files::new())
                .map_err(|cause| rule.problem(cause))?;
        }
        settings.params = params;
    }
    Ok(edit)
}
