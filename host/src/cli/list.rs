//! `rulelab list`

use std::sync::Arc;
use std::thread;

use serde_json::{Value as Json, json};

use super::output::{json_value, print, warn};
use super::start::scan_workbench;
use crate::catalog::Lesson;
use crate::catalog::{File, Scan, Source};
use crate::session::{Context, FileFinder, PresetStore, Probe};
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
    store: PresetStore,
    /// The user's files that the rule takes, each with the key of its parameter.
    files: Vec<(String, File)>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let (scan, rules) = scan_workbench(context, None);
    let scan = Arc::new(scan);
    // The rules are loaded side by side, since any of them may hang or need a build.
    let results: Vec<Result<Listing>> = thread::scope(|scope| {
        let mut threads = Vec::new();
        for (_, source) in &rules.rules {
            threads.push(scope.spawn(|| Listing::load(context, &scan, source)));
        }
        threads.into_iter().filter_map(|thread| thread.join().ok()).collect()
    });
    let mut listings = Vec::new();
    for result in results {
        match result {
            Ok(listing) => {
                warn(listing.store.problems());
                listings.push(listing);
            }
            Err(problem) => warn([&problem]),
        }
    }
    if args.json {
        let rules: Vec<Json> = listings.iter().map(Listing::json).collect();
        return print(json!({ "dir": context.workbench.dir.to_string_lossy(), "rules": rules }));
    }
    for listing in &listings {
        listing.print()?;
    }
    let lessons: Vec<&str> = Lesson::files(&scan).map(File::stem).collect();
    print(format!("Lessons: {}", lessons.join(", ")))?;
    let missing = if context.workbench.dir.exists() {
        ""
    } else {
        " (not there yet; `rulelab init` makes it)"
    };
    print(format!("Workbench folder: {}{missing}", context.workbench.dir.display()))
}

impl Listing {
    fn load(context: &Context, scan: &Arc<Scan>, source: &Source) -> Result<Self> {
        let mut probe = Probe::load(context, source)?;
        let store = PresetStore::default().refreshed(&mut probe, scan, None);
        let rule = probe.rule.description.clone();
        let available = FileFinder::new(&context.workbench, &rule, None).available(scan);
        let files = available.into_iter().map(|(key, file)| (key.into(), file.clone())).collect();
        Ok(Self { rule, built_in: source.is_built_in(), store, files })
    }

    fn title(&self) -> &str {
        self.store.controls.title.as_ref().unwrap_or(&self.rule.title)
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
        if !self.store.presets().is_empty() {
            print("  Presets")?;
        }
        for preset in self.store.presets() {
            print(format!(
                "    {:<22} {}",
                preset.file.stem(),
                preset.title().replace(char::is_control, " ")
            ))?;
        }
        if !self.files.is_empty() {
            print("  Files")?;
        }
        for (_, file) in &self.files {
            print(format!("    {:<22} {}", file.stem(), file.name).replace(char::is_control, " "))?;
        }
        print("")
    }

    fn json(&self) -> Json {
        let mut presets = Vec::new();
        for preset in self.store.presets() {
            let name = preset.file.stem();
            let about = &preset.config.about;
            presets.push(json!({ "name": name, "title": preset.title(), "about": about }));
        }
        let files = self
            .files
            .iter()
            .map(|(key, file)| json!({ "name": file.stem(), "param": key, "path": file.name }));
        json!({
            "id": self.rule.id,
            "title": self.title(),
            "built_in": self.built_in,
            "params": self.rule.params.iter().map(param_json).collect::<Json>(),
            "presets": presets,
            "files": files.collect::<Json>(),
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
