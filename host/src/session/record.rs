//! What it takes to rebuild a world: a checkpoint, and the edits since.

use std::sync::Arc;

use super::rule::{Rule, expect};
use super::{Context, attach};
use crate::worker::{Event, Request, Worker};
use crate::world::{Cells, Content, Edit, Fill, Problem, Result, Traits, World};

/// Each edit with the generation at which it was applied. The first is always an `Edit::Start`.
#[derive(Clone)]
pub struct Record(Vec<(u64, Edit)>);

/// A fresh worker that holds the world.
pub struct Restored {
    pub worker: Worker,
    pub world: World,
    pub traits: Traits,
}

impl Record {
    pub fn new(start: Edit) -> Self {
        Self(vec![(0, start)])
    }

    pub fn checkpoint(world: World, fill: Fill) -> Self {
        Self::new(Edit::Start { world, fill })
    }

    pub fn push(&mut self, generation: u64, edit: Edit) {
        match edit {
            Edit::Start { .. } => *self = Self::new(edit),
            _ => self.0.push((generation, edit)),
        }
    }

    /// The cells of the checkpoint, which several records may share.
    pub fn cells(&self) -> Option<&Arc<Cells>> {
        match self.0.first()? {
            (_, Edit::Start { world: World { content: Content::Cells(cells), .. }, .. }) => {
                Some(cells)
            }
            _ => None,
        }
    }

    /// About how much memory the edits take.
    pub fn edit_bytes(&self) -> usize {
        let pasted = |(_, edit): &(u64, Edit)| {
            if let Edit::Paste(clip) = edit { size_of_val(&clip.runs[..]) } else { 0 }
        };
        size_of_val(&self.0[..]) + self.0.iter().map(pasted).sum::<usize>()
    }

    /// Rebuilds the world as it was at generation `until`.
    ///
    /// A rule that fails at random may fail sooner this time. Then the world stops there, and at
    /// worst at the checkpoint, and the later edits are applied all the same.
    pub fn restore(&self, context: &Context, rule: &Rule, until: u64) -> Result<Restored> {
        let mut done = 0;
        self.replay(context, rule, until, u64::MAX, &mut done).or_else(|problem| match done {
            0 => Err(problem),
            _ => (self.replay(context, rule, until, done - 1, &mut 0))
                .or_else(|_| self.hand_over(context, rule)),
        })
    }

    /// Gives the world to another version of the rule, which must not recompute any of it.
    pub fn hand_over(&self, context: &Context, rule: &Rule) -> Result<Restored> {
        self.replay(context, rule, 0, 0, &mut 0)
    }

    /// Takes at most `budget` steps. `begun` counts them, a failing one included.
    fn replay(
        &self,
        context: &Context,
        rule: &Rule,
        until: u64,
        budget: u64,
        begun: &mut u64,
    ) -> Result<Restored> {
        let mut worker = rule.start(context).map_err(|fault| rule.problem(fault))?;
        let (mut generation, mut traits) = (0, None);
        for (target, edit) in
            self.0.iter().map(|(at, edit)| (*at, Some(edit))).chain([(until, None)])
        {
            let steps = target.saturating_sub(generation).min(budget - *begun);
            if steps > 0 {
                if let Err(fault) = worker.ask(Request::Advance(steps)) {
                    *begun += fault.generation.saturating_sub(generation) + 1;
                    return Err(rule.problem(fault));
                }
                (*begun, generation) = (*begun + steps, generation + steps);
            }
            let Some(edit) = edit else { break };
            match worker
                .ask(Request::Edit(adapted(context, rule, edit)?))
                .map_err(|fault| rule.problem(fault))?
            {
                Event::Applied { after, traits: now, .. } => {
                    (generation, traits) = (after, Some(now))
                }
                Event::Refused(cause) if traits.is_none() => return Err(rule.problem(cause)),
                _ => {}
            }
        }
        let event = worker.ask(Request::Snapshot).map_err(|fault| rule.problem(fault))?;
        let world =
            expect(
                event,
                |event| if let Event::Snapshot(world) = event { Some(world) } else { None },
            )?;
        Ok(Restored {
            worker,
            world,
            traits: traits.ok_or_else(|| Problem::new("there is no world"))?,
        })
    }
}

/// `edit` with parameters that this version of the rule has.
fn adapted(context: &Context, rule: &Rule, edit: &Edit) -> Result<Edit> {
    let mut edit = edit.clone();
    if let Some(setup) = edit.setup_mut() {
        let mut params = rule.description.adapt(&setup.params);
        // Only a new version can bring a file that has not been read yet.
        if params != setup.params {
            attach::attach(&context.workbench, None, &rule.description, &mut params)
                .map_err(|cause| rule.problem(cause))?;
        }
        setup.params = params;
    }
    Ok(edit)
}
