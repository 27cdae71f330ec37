//! A world without a window.

use std::sync::Arc;
use std::time::Duration;

use super::rule::{Rule, expect};
use super::{Choice, Context, Index, Plan, Shelf};
use crate::catalog::{Preset, Scan};
use crate::format::Pattern;
use crate::worker::{Event, Request, Worker};
use crate::world::{Census, Color, Content, Frame, Result, Traits, View, World};

pub struct Batch {
    pub rule: Arc<Rule>,
    pub plan: Plan,
    pub traits: Traits,
    pub colors: Vec<Color>,
    pub seed: u64,
    pub generation: u64,
    worker: Worker,
}

impl Batch {
    pub fn open(context: &Context, scan: &Scan, index: &Index, choice: &Choice) -> Result<Self> {
        let mut resolved = choice.resolve(context, scan, index)?;
        let mut probe = resolved.load(context, index)?;
        let controls = Shelf::read_controls(scan, &probe)?;
        if let Some(name) = controls
            .default_preset
            .as_ref()
            .filter(|_| resolved.wants_default(index) && !choice.without_default)
        {
            let file = scan.preset(probe.rule.id(), &name.value)?;
            resolved.layers.push((file.clone(), Preset::parse(file)?));
        }
        let mut plan = Plan::compose(&mut probe, &resolved.all_layers())?;
        let (rule, mut worker) = (probe.rule.clone(), probe.take_worker()?);
        let start = Request::Edit(plan.start.edit(plan.setup.clone(), &controls.fill));
        let event = worker.ask(start).map_err(|fault| rule.problem(fault))?;
        let traits = expect(event, |event| {
            if let Event::Applied { traits, .. } = event { Some(traits) } else { None }
        })?;
        let colors = plan.palette.as_ref().unwrap_or(&controls.palette).resolve(&traits.states);
        Ok(Self {
            seed: plan.start.seed(),
            generation: plan.start.generation,
            rule,
            plan,
            traits,
            colors,
            worker,
        })
    }

    fn ask<T>(&mut self, request: Request, pick: impl FnOnce(Event) -> Option<T>) -> Result<T> {
        expect(self.worker.ask(request).map_err(|fault| self.rule.problem(fault))?, pick)
    }

    /// Returns the time spent stepping, and the engine. `progress` gets the generations done so far.
    pub fn advance(
        &mut self,
        generations: u64,
        mut progress: impl FnMut(u64),
    ) -> Result<(Duration, String)> {
        let from = self.generation;
        let event = self
            .worker
            .wait(Request::Advance(generations), |now| progress(now.saturating_sub(from)));
        self.generation = self.worker.generation();
        match event.map_err(|fault| self.rule.problem(fault))? {
            Event::Stopped(cause) => {
                Err(format!("stopped at generation {}: {cause}", self.generation).into())
            }
            event => expect(event, |event| {
                if let Event::Advanced { time, engine } = event {
                    Some((time, engine))
                } else {
                    None
                }
            }),
        }
    }

    pub fn census(&mut self) -> Result<Census> {
        self.ask(Request::Census, |event| {
            if let Event::Census(census) = event { Some(census) } else { None }
        })
    }

    pub fn render(&mut self, view: View) -> Result<Frame> {
        self.ask(Request::Render(view), |event| {
            if let Event::Frame(frame, _) = event { Some(frame) } else { None }
        })
    }

    pub fn rule_string(&self) -> String {
        self.rule.string(&self.traits)
    }

    pub fn pattern(&mut self) -> Result<Pattern> {
        let cells = self.ask(Request::Snapshot, |event| match event {
            Event::Snapshot(World { content: Content::Cells(cells), .. }) => Some(cells),
            _ => None,
        })?;
        Ok(self.plan.pattern(self.rule_string(), &self.plan.setup, cells, self.generation))
    }
}
