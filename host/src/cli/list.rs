//! `rulelab list`

use std::sync::Arc;
use std::thread;

use serde_json::{Value as Json, json};

use super::{json_value, print, survey, tell};
use crate::catalog::{Scan, Source};
use crate::session::{Context, PresetStore, Probe};
use crate::world::{Description, Param, ParamKind, Result};

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

struct Listing {
    rule: Description,
    built_in: bool,
    shelf: PresetStore,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let (scan, index) = survey(context, None);
    let scan = Arc::new(scan);
    // Side by side, since any of them may hang or need a build.
    let listings: Vec<Listing> = thread::scope(|scope| {
        let threads: Vec<_> = index
            .rules
            .iter()
            .map(|(_, source)| scope.spawn(|| listing(context, &scan, source)))
            .collect();
        let results = threads.into_iter().filter_map(|thread| thread.join().ok());
        results
            .filter_map(|result| result.map_err(|problem| tell(format!("warning: {problem}"))).ok())
            .collect()
    });
    listings
        .iter()
        .flat_map(|listing| listing.shelf.problems())
        .for_each(|problem| tell(format!("warning: {problem}")));
    if args.json {
        let rules: Vec<Json> = listings.iter().map(Listing::json).collect();
        return print(json!({ "dir": context.workbench.dir.to_string_lossy(), "rules": rules }));
    }
    listings.iter().try_for_each(Listing::print)?;
    let missing = if context.workbench.dir.exists() {
        ""
    } else {
        " (not there yet; `rulelab init` makes it)"
    };
    print(format!("Workbench folder: {}{missing}", context.workbench.dir.display()))
}

fn listing(context: &Context, scan: &Arc<Scan>, source: &Source) -> Result<Listing> {
    let mut probe = Probe::load(context, source)?;
    let shelf = PresetStore::default().refreshed(&mut probe, scan, None);
    Ok(Listing { rule: probe.rule.description.clone(), built_in: source.is_built_in(), shelf })
}

impl Listing {
    fn title(&self) -> &str {
        self.shelf.controls.title.as_ref().unwrap_or(&self.rule.title)
    }

    fn print(&self) -> Result<()> {
        print(format!("{}: {}", self.rule.id, self.title()))?;
        if !self.rule.params.is_empty() {
            print("  Parameters")?;
        }
        for Param { key, kind, default } in &self.rule.params {
            let default = Some(default.to_string()).filter(|text| !text.is_empty());
            print(format!(
                "    {key:<22} {kind} (default: {})",
                default.as_deref().unwrap_or("none")
            ))?;
        }
        if !self.shelf.presets().is_empty() {
            print("  Presets")?;
        }
        for preset in self.shelf.presets() {
            print(format!(
                "    {:<22} {}",
                preset.file.stem(),
                preset.title().replace(char::is_control, " ")
            ))?;
        }
        print("")
    }

    fn json(&self) -> Json {
        let presets = self.shelf.presets();
        let presets = presets.iter().map(
            |own| json!({ "name": own.file.stem(), "title": own.title(), "about": own.config.about }),
        );
        json!({
            "id": self.rule.id,
            "title": self.title(),
            "built_in": self.built_in,
            "params": self.rule.params.iter().map(param_json).collect::<Json>(),
            "presets": presets.collect::<Json>(),
        })
    }
}

fn param_json(param: &Param) -> Json {
    let mut json = match &param.kind {
        ParamKind::Integer { min, max } => json!({ "kind": "integer", "min": min, "max": max }),
        ParamKind::Real { min, max } => json!({ "kind": "real", "min": min, "max": max }),
        ParamKind::Set { min, max } => json!({ "kind": "set", "min": min, "max": max }),
        ParamKind::Choice(keys) => json!({ "kind": "choice", "choices": keys }),
        ParamKind::File { extension } => json!({ "kind": "file", "extension": extension }),
        ParamKind::Bool => json!({ "kind": "bool" }),
        ParamKind::Text => json!({ "kind": "text" }),
    };
    json["key"] = param.key.as_str().into();
    json["default"] = json_value(&param.default);
    json
}
