//! Writes a world to a pattern file or a preset.

use std::path::Path;
use std::sync::Arc;

use crate::catalog::{File, Preset, Saved};
use crate::format::{Format, Pattern, RuleString, cannot_write, write_atomically};
use crate::session::rules::file_params::{Finder, attached};
use crate::session::rules::loaded::Rule;
use crate::session::{Context, Plan, Probe};
use crate::world::{Edges, Result, Spot, Traits, Update, World};

/// A copy of a world, with all that a file tells about it.
pub struct Export {
    pub rule: Arc<Rule>,
    pub traits: Traits,
    pub plan: Plan,
    pub world: World,
}

impl Export {
    pub fn pattern(&self) -> Pattern {
        let (setup, cells) = (&self.world.setup, self.world.cells().cloned().unwrap_or_default());
        let grid = (setup.edges != Edges::Infinite).then_some((setup.size, setup.edges));
        Pattern {
            rule: RuleString { rule: self.rule.string(&self.traits), grid },
            generation: self.world.generation,
            name: self.plan.title.clone(),
            comments: self
                .plan
                .about
                .iter()
                .flat_map(|text| text.lines())
                .map(Into::into)
                .collect(),
            ..Pattern::new(cells, &Spot::file(""))
        }
    }

    /// Whether a pattern file would hold all that decides the future.
    pub fn pattern_resumes(&self) -> bool {
        let setup = &self.world.setup;
        let named =
            self.traits.notation.is_some() || setup.params == self.rule.description.defaults();
        named && self.traits.pure && setup.update == Update::Sync
    }

    pub fn write_pattern(&self, format: Format, path: &Path) -> Result<()> {
        write_atomically(path, |out| self.pattern().write(format, self.traits.states.len(), out))
    }

    /// Writes a preset with the cells. It keeps the comments of `old`, the file that it replaces.
    pub fn write_world(&self, path: &Path, old: Option<&File>) -> Result<()> {
        let cells = self.world.cells().cloned().unwrap_or_default();
        let cells = Pattern::text_of(cells, self.traits.states.len());
        let cells =
            Some((self.world.generation, cells.map_err(|error| cannot_write(path, &error))?));
        write_text(path, &Saved { cells, ..self.settings() }.over(&text_of(old)))
    }

    /// Writes a preset with no cells, apart from those that `old` has.
    pub fn write_settings(&self, context: &Context, path: &Path, old: Option<&File>) -> Result<()> {
        let mut saved = self.settings();
        // Left out, a file stays live.
        let finder = Finder::new(&context.workbench, &self.rule.description, path.parent());
        saved.files = finder.not_at_hand(saved.files);
        let text = saved.over(&text_of(old));
        let mut file = File::of_text(&context.workbench.name_of(path), text.clone());
        file.path = Some(path.to_owned());
        let mut probe = Probe::new(context, self.rule.clone());
        Preset::parse(&file).and_then(|preset| Plan::compose(&mut probe, &[&preset])).map_err(
            |problem| {
                let advice = "save it with the cells, or under another name";
                file.spot().problem(format!(
                    "not saved, as it would not open: {}; {advice}",
                    problem.cause
                ))
            },
        )?;
        write_text(path, &text)
    }

    fn settings(&self) -> Saved {
        let (plan, world) = (&self.plan, &self.world);
        Saved {
            rule: self.rule.id().into(),
            title: plan.title.clone(),
            about: plan.about.clone(),
            speed: plan.speed,
            step_log: plan.step_log,
            setup: world.setup.clone(),
            seed: world.seed,
            density: plan.start.density,
            cells: None,
            viewpoint: plan.viewpoint,
            palette: plan.palette.clone(),
            files: attached(&self.rule.description, &world.setup.params),
        }
    }
}

fn text_of(file: Option<&File>) -> String {
    file.and_then(|file| file.text().ok()).unwrap_or_default()
}

fn write_text(path: &Path, text: &str) -> Result<()> {
    write_atomically(path, |out| {
        Pattern::check_length(text.len() as u64)?;
        out.write_all(text.as_bytes())
    })
}
