//! A world without a window.

use std::sync::Arc;

use crate::catalog::{Controls, Pin, Preset, Scan};
use crate::session::config::{LaunchArgs, Layers, PresetStore, RunConfig};
use crate::session::rules::{Probe, Rule, RuleRegistry};
use crate::session::{Context, Export};
use crate::worker::request::{Apply, Request, TakeCensus, TakeSnapshot};
use crate::worker::{Advanced, Judging, Message, Until, Watch, Worker};
use crate::world::{
    Color, Condition, Edit, Layer, Observable, Params, Problem, Rect, Result, Traits, Verdict,
};

/// All that it takes to start a world, as often as wanted.
pub struct RunTemplate {
    pub rule: Arc<Rule>,
    pub layers: Layers,
    pub controls: Arc<Controls>,
}

impl RunTemplate {
    pub fn new(
        context: &Context,
        scan: &Scan,
        rules: &RuleRegistry,
        args: &LaunchArgs,
    ) -> Result<(Self, Probe)> {
        let mut layers = args.resolve(context, scan, rules)?;
        let probe = layers.load_rule(context, rules)?;
        let controls = Arc::new(PresetStore::read_controls(scan, &probe.rule)?);
        if let Some(name) = &controls.default_preset
            && layers.wants_default_preset(&probe.rule)
            && !args.without_default
        {
            let file = scan.preset(probe.rule.id(), &name.value)?;
            layers.files.push((file.clone(), Preset::parse(file, context.memory())?));
        }
        Ok((Self { rule: probe.rule.clone(), layers, controls }, probe))
    }

    /// What was asked for but has no effect, and what was read only in part.
    pub fn warnings(&self) -> Vec<Problem> {
        [self.layers.warnings(), self.rule.warnings(), self.controls.warnings.clone()].concat()
    }

    /// Refuses a parameter that would be wrong whatever is laid on top.
    pub fn check_params(&self) -> Result<()> {
        for (key, text) in self.layers.all().iter().flat_map(|layer| &layer.params) {
            let set = self.rule.description.set(&mut Params::new(), key, &text.value);
            set.map_err(|cause| text.location.problem(cause))?;
        }
        Ok(())
    }

    /// What the rule would be like with `top` laid over everything else.
    pub fn traits(&self, probe: &mut Probe, top: &Preset) -> Result<Traits> {
        let mut layers = self.layers.all();
        layers.push(top);
        RunConfig::traits_of(probe, &layers)
    }

    pub fn first_generation(&self) -> u64 {
        RunConfig::first_generation(&self.layers.all())
    }

    pub fn until(&self, condition: Condition) -> Until {
        Until { condition, totals: self.controls.measures.clone() }
    }

    /// Starts a world with `top` laid over everything else.
    pub fn start(&self, probe: &mut Probe, top: &Preset) -> Result<HeadlessRun> {
        let mut layers = self.layers.all();
        layers.push(top);
        let mut config = RunConfig::compose(probe, &layers)?;
        let world = config.start.world(config.settings.clone());
        let fill = config.start.fill(&self.controls.fill);
        let seed = world.seed;
        let applied = probe.ask(Apply(Edit::Start { world, fill }))?;
        let applied = applied.map_err(|refusal| self.rule.refusal(refusal))?;
        let layer = config.layer(&self.controls, &applied.traits);
        Ok(HeadlessRun {
            rule: self.rule.clone(),
            colors: config.frame_colors(layer, &self.controls, &applied.traits),
            layer,
            controls: self.controls.clone(),
            traits: applied.traits,
            generation: applied.generation,
            worker: probe.take_worker()?,
            config,
            seed,
        })
    }
}

pub struct HeadlessRun {
    pub rule: Arc<Rule>,
    pub config: RunConfig,
    pub traits: Traits,
    /// What pictures show, and the color for each byte of their frames.
    pub layer: Layer,
    pub colors: Vec<Color>,
    pub seed: u64,
    pub generation: u64,
    controls: Arc<Controls>,
    worker: Worker,
}

impl HeadlessRun {
    pub fn open(
        context: &Context,
        scan: &Scan,
        rules: &RuleRegistry,
        args: &LaunchArgs,
    ) -> Result<Self> {
        let (template, mut probe) = RunTemplate::new(context, scan, rules, args)?;
        template.start(&mut probe, &Preset::default())
    }

    /// What could not be known to have no effect until the world had started.
    pub fn warnings(&self) -> Vec<Problem> {
        self.config.overridden_in(&self.rule, &self.controls, &self.traits)
    }

    /// Lets the next world use the same worker.
    pub fn return_worker(self, probe: &mut Probe) {
        probe.give_worker(self.worker);
    }

    pub fn ask<R: Request>(&mut self, request: R) -> Result<R::Reply> {
        self.worker.ask(request).map_err(|fault| self.rule.problem(fault))
    }

    /// Says what [`Self::advance`] is to measure from now on.
    pub fn watch(&self, watch: Watch) {
        self.worker.send(Message::Watch(watch));
    }

    /// Fails if the rule does. `goes_on` hears of the generation now and then, and may end the run
    /// early; so may a limit, for which see [`Self::check_limit`].
    pub fn advance(
        &mut self,
        generations: u64,
        goes_on: impl FnMut(u64) -> bool,
    ) -> Result<Advanced> {
        let target = self.generation.saturating_add(generations);
        let advanced =
            self.worker.advance_to(target, goes_on).map_err(|fault| self.rule.problem(fault))?;
        self.generation = advanced.generation;
        Ok(advanced)
    }

    /// Runs on for as long as a repeat is suspected, and returns the verdict if it is confirmed.
    pub fn follow_up_repeat(
        &mut self,
        goes_on: impl FnMut(u64) -> bool,
    ) -> Result<Option<Verdict>> {
        self.worker.send(Message::Judge(Judging::VerdictEndsRun));
        Ok(self.advance(0, goes_on)?.verdict)
    }

    /// Fails if a limit ended the run. The world is intact then.
    pub fn check_limit(&self, advanced: &Advanced) -> Result<()> {
        match advanced.limit() {
            Some(limit) => Err(self
                .rule
                .refusal(format!("stopped at generation {}: {limit}", advanced.generation))),
            None => Ok(()),
        }
    }

    /// A finite world, or the bounds of the pattern on the plane, if there is one.
    pub fn occupied(&mut self) -> Result<Option<Rect>> {
        if self.config.settings.edges.is_endless() {
            Ok(self.ask(TakeCensus)?.bounds)
        } else {
            Ok(Some(self.config.settings.size.rect()))
        }
    }

    /// What a picture shows: all that is occupied, or else the area of a random fill.
    pub fn picture_area(&mut self) -> Result<Rect> {
        Ok(self.occupied()?.unwrap_or(self.config.settings.size.rect()))
    }

    pub fn measures(&self) -> Vec<Observable> {
        self.controls.all_measures(&self.traits)
    }

    pub fn rule_string(&self) -> String {
        self.rule.string(&self.traits)
    }

    pub fn export(&mut self) -> Result<Export> {
        Ok(Export {
            world: self.ask(TakeSnapshot)?,
            rule: self.rule.clone(),
            traits: self.traits.clone(),
            controls: self.controls.clone(),
            config: self.config.clone(),
            pin: Pin::AsBefore,
        })
    }
}
