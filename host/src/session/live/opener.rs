//! Opens a rule, a file or pasted text beside the running world, which a failure leaves untouched.

use std::path::Path;
use std::sync::Arc;

use super::OpenRequest;
use super::experiment::{Experiment, Playback};
use super::runner::Runner;
use super::workspace::Workspace;
use super::world_editor::WorldEditor;
use crate::catalog::{File, Located, NearbyFiles, Scan};
use crate::format::{Pattern, RuleString, array, pattern_from_bytes, read_pattern};
use crate::session::history::{InitialEdits, RunOrigin};
use crate::session::save::text_under_rule;
use crate::session::{Context, Export, LaunchArgs, Layers, PresetStore, RuleRegistry, RunConfig};
use crate::worker::request::Inspect;
use crate::world::{BaseRule, Clip, Location, Problem, Result, Traits};

const PASTED: &str = "the pasted text";

/// Holds what opening needs of the workspace, so that it can go to another thread.
pub struct Opener {
    context: Context,
    scan: Arc<Scan>,
    rules: Arc<RuleRegistry>,
}

pub enum Opened {
    World(Box<Experiment>),
    /// A pattern to be placed in the present world, with its text and what of that was not read.
    Piece {
        clip: Clip,
        text: String,
        warnings: Vec<Problem>,
    },
    /// An array names no rule, so it starts a run of the shown one.
    Array(Box<Located<Pattern>>),
}

/// The rule in the window, which decides whether pasted text is a piece or a world.
pub struct PasteTarget {
    pub rule: String,
    pub traits: Traits,
}

/// What a rule string stands for.
struct NamedRule {
    id: String,
    base: Option<BaseRule>,
}

impl Opener {
    pub fn new(workspace: &Workspace) -> Self {
        Self {
            context: workspace.context().clone(),
            scan: workspace.scan().clone(),
            rules: workspace.rules().clone(),
        }
    }

    pub fn resolve(&self, args: &LaunchArgs) -> Result<Layers> {
        args.resolve(&self.context, &self.scan, &self.rules)
    }

    pub fn launch(&self, args: &LaunchArgs) -> Result<Experiment> {
        self.start(self.resolve(args)?, args)
    }

    pub fn open(mut self, request: OpenRequest, target: Option<PasteTarget>) -> Result<Opened> {
        let experiment = match request {
            OpenRequest::File(path) if target.is_some() && self.is_array(&path) => {
                let value = read_pattern(&path, self.context.memory())?;
                return Ok(Opened::Array(Box::new(Located {
                    value,
                    location: Location::path(&path),
                })));
            }
            OpenRequest::File(path) => {
                self.scan = Arc::new(Scan::of(&self.context.workbench, [&*path]));
                self.launch(&LaunchArgs::of_file(&path))?
            }
            OpenRequest::Autosave(path) => {
                let file = File::of_text_at(&self.context.workbench.name_of(&path), &path);
                let mut experiment = self.start_from(&file)?;
                experiment.pause();
                experiment
            }
            OpenRequest::Text(text) => return self.open_text(text),
            OpenRequest::Paste(text) => return self.paste(text, target),
        };
        Ok(Opened::World(Box::new(experiment)))
    }

    /// Takes the cells of `export` over to the rule that `string` means. If they do not suit that
    /// rule, it starts without them.
    pub fn switch_rule(self, string: RuleString, export: &Export) -> Result<Opened> {
        let has_marks = || {
            self.describe(&string.rule, &NearbyFiles::default())
                .is_ok_and(|rule| rule.base.is_some())
        };
        let base = export.traits.base.as_ref().filter(|_| !has_marks());
        let text = text_under_rule(export, string.clone(), base)?;
        let carried = self.start_from(&File::of_text(PASTED, text)).ok();
        let suited =
            carried.filter(|experiment| !experiment.editor().config().start.has_unused_states);
        let experiment = match suited {
            Some(experiment) => experiment,
            None => self.start_afresh(&string)?,
        };
        Ok(Opened::World(Box::new(experiment)))
    }

    fn start_afresh(&self, string: &RuleString) -> Result<Experiment> {
        let mut experiment = self.launch(&LaunchArgs::of_rule(&string.to_string()))?;
        experiment.remark("The cells do not suit this rule, so it starts afresh.");
        Ok(experiment)
    }

    /// A rule that takes such files itself comes first.
    fn is_array(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        array::kind_by_name(&path.to_string_lossy()).is_some()
            && self.rules.rule_for_extension(&self.context, &extension).is_none()
    }

    fn open_text(&self, text: String) -> Result<Opened> {
        Ok(Opened::World(Box::new(self.start_from(&File::of_text(PASTED, text))?)))
    }

    fn paste(&self, text: String, target: Option<PasteTarget>) -> Result<Opened> {
        let location = Location::file(PASTED);
        let mut pattern = pattern_from_bytes(text.as_bytes(), &location, self.context.memory())?;
        if pattern.cells.with_fields().is_none() && pattern.cells.census().bounds.is_none() {
            return Err(location.problem("it has no live cells"));
        }
        let Some(target) = target else { return self.open_text(text) };
        let suits = self.fit_to(&target, &mut pattern);
        if !suits.map_err(|problem| problem.or_at(&pattern.rule_location))? {
            return self.open_text(text);
        }
        let Traits { states, fields, fields_alone, .. } = &target.traits;
        let cells = pattern.cells_for(states.len(), fields);
        if cells.as_ref().is_ok_and(|cells| cells.bounds(fields).is_none()) {
            return Err(location.problem("it has no live cells, and its fields are at rest"));
        }
        if *fields_alone && pattern.cells.with_fields().is_none() {
            return Err(location.problem("it has only states, and this rule has only fields"));
        }
        match cells.and_then(|cells| Clip::of(&cells, fields)) {
            Ok(clip) => Ok(Opened::Piece { clip, text, warnings: pattern.warnings }),
            // What does not suit the present world may still be a world of its own.
            Err(_) => self.open_text(text),
        }
    }

    /// Whether the pattern's rule is the target's, but for parameters and marks. If only the pattern
    /// has marks, it loses them.
    fn fit_to(&self, target: &PasteTarget, pattern: &mut Pattern) -> Result<bool> {
        let string = &pattern.rule.rule;
        // A guest is in no registry, and the file of a rule may have come with another pattern.
        if string.is_empty()
            || *string == target.rule
            || Some(string) == target.traits.notation.as_ref()
        {
            return Ok(true);
        }
        let files = NearbyFiles { folder: None, carried: pattern.files.clone() };
        let named = self.describe(string, &files)?;
        let is_based_on = |base: &BaseRule, id: &str| {
            self.describe(&base.rule, &files).is_ok_and(|base| base.id == id)
        };
        if named.id == target.rule {
            return Ok(true);
        }
        if let Some(base) = named.base.filter(|base| is_based_on(base, &target.rule)) {
            pattern.cells = Arc::new(base.unmarked(&pattern.cells));
            return Ok(true);
        }
        Ok(target.traits.base.as_ref().is_some_and(|base| is_based_on(base, &named.id)))
    }

    fn describe(&self, string: &str, files: &NearbyFiles) -> Result<NamedRule> {
        let mut probe = self.rules.resolve(&self.context, string, files)?;
        let params = probe.params_meant_by(string, files)?;
        let base = probe.ask(Inspect(params))?.ok().and_then(|traits| traits.base);
        Ok(NamedRule { id: probe.rule.id().into(), base })
    }

    /// Opens a file that is read once and not followed.
    fn start_from(&self, file: &File) -> Result<Experiment> {
        let args = LaunchArgs::default();
        let layers = args.resolve_with(Some(file), &self.context, &self.scan, &self.rules)?;
        let mut experiment = self.start(layers, &args)?;
        // There is no file from which the user could open it again.
        experiment.note_users_work();
        Ok(experiment)
    }

    /// Blocks until the world has started. Only the files that were asked for must be good.
    fn start(&self, mut layers: Layers, args: &LaunchArgs) -> Result<Experiment> {
        let mut probe = layers.load_rule(&self.context, &self.rules)?;
        let opened = args.file.as_ref().and_then(|path| self.scan.followed(path));
        // The built-ins come first, as the last good versions of files that are broken already.
        let store = PresetStore::default().refreshed(&mut probe, &Arc::new(Scan::built_in()), None);
        let store = store.refreshed(&mut probe, &self.scan, opened);
        if layers.wants_default_preset(&probe.rule)
            && let Some(default) = store.default_preset()
        {
            layers.files.push((default.file.clone(), default.preset.clone()));
        }
        let mut config = RunConfig::compose(&mut probe, &layers.all())?;
        let world = config.start.world(config.settings.clone());
        let runner = Runner::start(probe, &world, config.start.fill(&store.controls.fill))?;

        // Someone else's pattern, or a world in the middle of its run, is to be looked at first.
        let is_pattern = layers.files.iter().any(|(file, _)| !file.is_toml());
        let is_resumed = config.start.generation > 0 && config.start.cells.is_some();
        let playback = if is_pattern || is_resumed { Playback::Paused } else { Playback::Running };
        let has_own_step = layers.all().iter().any(|layer| layer.step_log.is_some());
        let mut long_step = None;
        if is_pattern && !has_own_step {
            long_step = config.step_log_for_size(runner.traits());
        }
        config.step_log = long_step.unwrap_or(config.step_log);
        let origin = RunOrigin {
            resumes: None,
            config,
            preset: layers.files.last().and_then(|(file, _)| store.get(&file.name)),
            opened: args.file.clone(),
            is_from_opened: true,
            initial_edits: InitialEdits::on(&world),
        };
        let mut warnings =
            [layers.warnings(), runner.rule().warnings(), store.controls.warnings.clone()].concat();
        warnings.extend(origin.config.overridden_in(
            runner.rule(),
            &store.controls,
            runner.traits(),
        ));
        let editor = WorldEditor::new(runner, origin, store.controls.clone(), self.context.clone());
        let mut experiment = Experiment::new(editor, store, playback, warnings);
        if long_step.is_some() {
            experiment.remark("This pattern is huge, so each step takes many generations.");
        }
        Ok(experiment)
    }
}
