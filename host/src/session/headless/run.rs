//! A world without a window.

use std::sync::Arc;

use crate::catalog::{Controls, Preset, Scan};
use crate::session::config::launch_args::Resolved;
use crate::session::rules::loaded::{Rule, expect};
use crate::session::{Context, Export, LaunchArgs, PresetStore, Probe, RuleRegistry, RunConfig};
use crate::worker::{Advanced, Event, Extract, Extraction, Request, Watch, Worker};
use crate::world::{Census, Color, Edges, Edit, Frame, Params, Rect, Result, Sample, Traits, View};

/// All that it takes to start a world, as often as wanted.
pub struct RunTemplate {
    pub rule: Arc<Rule>,
    controls: Controls,
    resolved: Resolved,
}

impl RunTemplate {
    pub fn new(
        context: &Context,
        scan: &Scan,
        index: &RuleRegistry,
        choice: &LaunchArgs,
    ) -> Result<(Self, Probe)> {
        let mut resolved = choice.resolve(context, scan, index)?;
        let probe = resolved.load(context, index)?;
        let controls = PresetStore::read_controls(scan, &probe)?;
        if let Some(name) = &controls.default_preset
            && resolved.wants_default(index)
            && !choice.without_default
        {
            let file = scan.preset(probe.rule.id(), &name.value)?;
            resolved.layers.push((file.clone(), Preset::parse(file, context.memory())?));
        }
        Ok((Self { rule: probe.rule.clone(), controls, resolved }, probe))
    }

    pub fn flags(&self) -> &Preset {
        &self.resolved.flags
    }

    /// Refuses a parameter that would be wrong whatever is laid on top.
    pub fn check_flags(&self) -> Result<()> {
        self.resolved.all_layers().iter().flat_map(|layer| &layer.params).try_for_each(
            |(key, text)| {
                let set = self.rule.description.set(&mut Params::new(), key, &text.value);
                set.map_err(|cause| text.location.problem(cause))
            },
        )
    }

    /// With `top` laid over everything else.
    pub fn start(&self, probe: &mut Probe, top: &Preset) -> Result<HeadlessRun> {
        let mut config =
            RunConfig::compose(probe, &[&self.resolved.all_layers()[..], &[top]].concat())?;
        let (rule, mut worker) = (self.rule.clone(), probe.take_worker()?);
        let (world, fill) = config.start.world(config.settings.clone(), &self.controls.fill);
        let (seed, generation) = (world.seed, world.generation);
        let start = Request::Edit(Edit::Start { world, fill });
        let event = worker.ask(start).map_err(|fault| rule.problem(fault))?;
        let traits = expect(event, |event| {
            if let Event::Applied { traits, .. } = event { Some(traits) } else { None }
        })?;
        let colors =
            config.palette.as_ref().unwrap_or(&self.controls.palette).resolve(&traits.states);
        Ok(HeadlessRun { seed, generation, rule, config, traits, colors, worker })
    }
}

pub struct HeadlessRun {
    pub rule: Arc<Rule>,
    pub config: RunConfig,
    pub traits: Traits,
    pub colors: Vec<Color>,
    pub seed: u64,
    pub generation: u64,
    worker: Worker,
}

impl HeadlessRun {
    pub fn open(
        context: &Context,
        scan: &Scan,
        index: &RuleRegistry,
        choice: &LaunchArgs,
    ) -> Result<Self> {
        let (template, mut probe) = RunTemplate::new(context, scan, index, choice)?;
        template.start(&mut probe, &Preset::default())
    }

    /// Lets the next world use the same worker.
    pub fn give_back(self, probe: &mut Probe) {
        probe.give_worker(self.worker);
    }

    fn ask<T>(&mut self, request: Request, pick: impl FnOnce(Event) -> Option<T>) -> Result<T> {
        expect(self.worker.ask(request).map_err(|fault| self.rule.problem(fault))?, pick)
    }

    /// What `advance` is to measure from now on.
    pub fn watch(&self, watch: Watch) {
        self.worker.send(Request::Watch(watch));
    }

    /// `goes_on` hears of the generation now and then, and may end the run early. A problem with
    /// no spot is a limit, which leaves the world intact.
    pub fn advance(
        &mut self,
        generations: u64,
        goes_on: impl FnMut(u64) -> bool,
    ) -> Result<Advanced> {
        let event = self.worker.advance(generations, goes_on);
        self.generation = self.worker.generation();
        match event.map_err(|fault| self.rule.problem(fault))? {
            Event::Stopped(cause) => {
                Err(format!("stopped at generation {}: {cause}", self.generation).into())
            }
            event => expect(event, |event| {
                if let Event::Advanced(advanced) = event { Some(advanced) } else { None }
            }),
        }
    }

    pub fn census(&mut self) -> Result<Census> {
        self.ask(Request::Census, |event| {
            if let Event::Census(census) = event { Some(census) } else { None }
        })
    }

    pub fn sample(&mut self) -> Result<Sample> {
        self.ask(Request::Sample, |event| {
            if let Event::Sample(sample) = event { Some(sample) } else { None }
        })
    }

    /// A finite world, or the bounds of the pattern on the plane, if there is one.
    pub fn occupied(&mut self) -> Result<Option<Rect>> {
        match self.config.settings.edges {
            Edges::Infinite => Ok(self.census()?.bounds),
            _ => Ok(Some(self.config.settings.size.rect())),
        }
    }

    pub fn render(&mut self, view: View) -> Result<Frame> {
        self.ask(Request::Extract(Extract::Picture(view)), |event| match event {
            Event::Extracted(Ok(Extraction::Picture(frame))) => Some(frame),
            _ => None,
        })
    }

    pub fn rule_string(&self) -> String {
        self.rule.string(&self.traits)
    }

    pub fn export(&mut self) -> Result<Export> {
        let world = self.ask(Request::Snapshot, |event| {
            if let Event::Snapshot(world) = event { Some(world) } else { None }
        })?;
        Ok(Export {
            rule: self.rule.clone(),
            traits: self.traits.clone(),
            config: self.config.clone(),
            world,
        })
    }
}
