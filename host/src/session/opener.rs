//! Opens a file or pasted text beside the running world, which a failure leaves untouched.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::{Context, Experiment, LaunchArgs, RuleRegistry};
use crate::catalog::{File, Scan};
use crate::format::{Pattern, RuleString};
use crate::world::{Clip, Location, Result};

pub enum Wanted {
    File(PathBuf),
    /// An autosaved world, whose file is not followed.
    Leftover(PathBuf),
    /// Pattern text, as a new world.
    Text(String),
    /// The same, for a rule string that the user has entered. If the cells do not suit the rule,
    /// it starts without them.
    Transplant(RuleString, String),
    /// Pattern text, to be placed in the present world unless it is another rule's.
    Paste(String),
}

pub enum Opened {
    /// With the scan that includes its file.
    World(Box<Experiment>, Arc<Scan>),
    /// With its text.
    Piece(Clip, String),
}

/// `current` is the id of the rule in the window, and its number of states.
pub fn open(
    context: &Context,
    index: &RuleRegistry,
    wanted: Wanted,
    current: Option<(String, usize)>,
) -> Result<Opened> {
    let pasted = |text| File::of_text("the pasted text", text);
    let leftover = matches!(wanted, Wanted::Leftover(_));
    let scan = match wanted {
        Wanted::Leftover(path) => {
            let name = context.workbench.name_of(&path);
            let text = File::at(&path, name.clone()).text()?;
            Scan::of(&context.workbench, None).with_opened(File::of_text(&name, text))
        }
        Wanted::File(path) => Scan::of(&context.workbench, Some(&path)),
        // The user has seen no text, so its lines mean nothing.
        Wanted::Transplant(rule, text) => {
            let opened = open(context, index, Wanted::Text(text), None)
                .or_else(|_| afresh(context, index, &rule));
            return opened.map_err(|problem| Location::file("Rule string").problem(problem.cause));
        }
        Wanted::Text(text) => Scan::of(&context.workbench, None).with_opened(pasted(text)),
        Wanted::Paste(text) => {
            let location = pasted(String::new()).location();
            let pattern = Pattern::from_bytes(text.as_bytes(), &location, context.memory())?;
            if pattern.cells.census().bounds.is_none() {
                return Err(location.problem("it has no live cells"));
            }
            let rule = &pattern.rule.rule;
            let named = (!rule.is_empty())
                .then(|| index.resolve(context, rule, None))
                .transpose()
                .map_err(|problem| problem.or_at(&pattern.rule_location))?;
            let Some((_, states)) =
                current.filter(|(id, _)| named.is_none_or(|probe| probe.rule.id() == id))
            else {
                return open(context, index, Wanted::Text(text), None);
            };
            // What does not suit the present world may still be a world of its own.
            return match pattern.cells_for(states).and_then(|cells| Clip::of(&cells)) {
                Ok(clip) => Ok(Opened::Piece(clip, text)),
                Err(_) => open(context, index, Wanted::Text(text), None),
            };
        }
    };
    let scan = Arc::new(scan);
    let resolved =
        LaunchArgs::default().resolve_with(scan.opened.clone(), context, &scan, index)?;
    let mut experiment = Experiment::open(resolved.load(context, index)?, &scan, index, &resolved)?;
    if leftover {
        (experiment.preset, experiment.running) = (None, false);
    }
    Ok(Opened::World(Box::new(experiment), scan))
}

fn afresh(context: &Context, index: &RuleRegistry, rule: &RuleString) -> Result<Opened> {
    let scan = Arc::new(Scan::of(&context.workbench, None));
    let resolved = LaunchArgs::of_rule(&rule.to_string()).resolve(context, &scan, index)?;
    let mut experiment = Experiment::open(resolved.load(context, index)?, &scan, index, &resolved)?;
    experiment.remark =
        Some(("The cells do not suit this rule, so it starts afresh.".into(), Instant::now()));
    Ok(Opened::World(Box::new(experiment), scan))
}
