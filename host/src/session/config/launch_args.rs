//! What the command line asks for, and which rule and layers that comes to.

use std::path::PathBuf;

use crate::catalog::{File, Located, Preset, Scan, default_rule};
use crate::format::{Pattern, RuleString};
use crate::session::{Context, Probe, RuleRegistry};
use crate::world::{Location, MemoryLimit, Problem, Result, did_you_mean, quoted};

/// What a pattern that names no rule is taken to be, by the custom of all Life programs.
const UNNAMED_RULE: &str = "B3/S23";

#[derive(Clone, Default)]
pub struct LaunchArgs {
    /// The file that is to be the scan's `opened`.
    pub file: Option<PathBuf>,
    pub preset: Option<String>,
    /// The other flags, as the top layer.
    pub flags: Preset,
    /// Leaves out the rule's default preset.
    pub without_default: bool,
}

pub struct Resolved {
    /// A rule's id or notation.
    pub rule: Located<String>,
    /// From the bottom up, without the flags.
    pub layers: Vec<(File, Preset)>,
    pub flags: Preset,
}

impl LaunchArgs {
    pub fn of_rule(id: &str) -> Self {
        let rule = Some(Located { value: id.to_owned(), location: Location::file("--rule") });
        Self { flags: Preset { rule, ..Preset::default() }, ..Self::default() }
    }

    /// Reads the files, and decides on the rule string. This loads no rule, unless a preset must
    /// be looked for under a rule that is given by its notation.
    pub(in crate::session) fn resolve(
        &self,
        context: &Context,
        scan: &Scan,
        index: &RuleRegistry,
    ) -> Result<Resolved> {
        self.resolve_with(self.file.as_ref().and(scan.opened.clone()), context, scan, index)
    }

    /// Like [`Self::resolve`], with `opened` in the place of `file`.
    pub(in crate::session) fn resolve_with(
        &self,
        opened: Option<File>,
        context: &Context,
        scan: &Scan,
        index: &RuleRegistry,
    ) -> Result<Resolved> {
        let flags = self.flags.clone();
        let read = |file: &File| {
            rule_file(context, index, file).map_or_else(|| read(file, context.memory()), Ok)
        };
        let mut file = opened.map(|file| read(&file).map(|own| (file, own))).transpose()?;
        let in_file = file.as_mut().and_then(|(file, own)| match (&own.rule, &mut own.pattern) {
            (None, Some(pattern)) => {
                let pattern = &mut pattern.value;
                if flags.rule.as_ref().is_some_and(|rule| index.source(&rule.value).is_none()) {
                    pattern.rule.rule.clear();
                } else if pattern.rule.rule.is_empty() && flags.rule.is_none() {
                    (pattern.rule.rule, pattern.rule_location) =
                        (UNNAMED_RULE.into(), file.location());
                }
                Some(Located {
                    value: pattern.rule.rule.clone(),
                    location: pattern.rule_location.clone(),
                })
            }
            (named, _) => named.clone(),
        });
        let mut rule = flags.rule.clone().or(in_file);
        let mut layers = Vec::new();
        if let Some(name) = &self.preset {
            let known = rule.as_ref().map(|rule| load(context, index, rule, None)).transpose()?;
            let found = find_preset(scan, name, known.as_ref().map(|probe| probe.rule.id()));
            let found = found.map_err(|problem| problem.or_at(&Location::file("--preset")))?;
            let preset = Preset::parse(found, context.memory())?;
            rule = rule.or(preset.rule.clone());
            layers.push((found.clone(), preset));
        }
        layers.extend(file);
        let rule = rule.map_or_else(|| starting_rule(scan), Ok)?;
        Ok(Resolved { rule, layers, flags })
    }
}

impl Resolved {
    pub fn load(&self, context: &Context, index: &RuleRegistry) -> Result<Probe> {
        load(
            context,
            index,
            &self.rule,
            self.layers.last().and_then(|(_, own)| own.folder.as_deref()),
        )
    }

    /// Whether the rule's default preset applies: there is no file, preset or notation.
    pub fn wants_default(&self, index: &RuleRegistry) -> bool {
        let id = self.rule.value.split(':').next().unwrap_or_default();
        self.layers.is_empty() && index.source(id.trim()).is_some()
    }

    pub fn all_layers(&self) -> Vec<&Preset> {
        self.layers.iter().map(|(_, layer)| layer).chain([&self.flags]).collect()
    }
}

pub fn read(file: &File, memory: MemoryLimit) -> Result<Preset> {
    if file.is_toml() { Preset::parse(file, memory) } else { Preset::of_pattern(file, memory) }
}

/// A file that some rule takes as a parameter stands for that rule, running it.
fn rule_file(context: &Context, index: &RuleRegistry, file: &File) -> Option<Preset> {
    let path = file.path.as_deref().filter(|path| path.is_file() && !file.is_toml())?;
    let extension = path.extension()?.to_str().filter(|own| !Pattern::has_extension(own))?;
    let (id, key) = index.taker_of(context, extension)?;
    let located = |value: &str| Located { value: value.into(), location: file.location() };
    Some(Preset {
        rule: Some(located(&id)),
        title: Some(file.stem().into()),
        params: vec![(key, located(file.stem()))],
        params_location: Some(file.location()),
        folder: path.parent().map(Into::into),
        ..Preset::default()
    })
}

fn load(
    context: &Context,
    index: &RuleRegistry,
    rule: &Located<String>,
    beside: Option<&std::path::Path>,
) -> Result<Probe> {
    let string: RuleString = rule.value.parse().map_err(|cause| rule.location.problem(cause))?;
    index.resolve(context, &string.rule, beside).map_err(|problem| problem.or_at(&rule.location))
}

pub(in crate::session) fn starting_rule(scan: &Scan) -> Result<Located<String>> {
    let named = default_rule(scan.settings())?
        .map_or_else(|| default_rule(Scan::built_in().settings()), |rule| Ok(Some(rule)))?;
    named.ok_or_else(|| Problem::new("no rule is named; use --rule"))
}

/// `name` is `RULE/NAME`, or a name under `rule`, under the default rule, or under just one rule.
fn find_preset<'a>(scan: &'a Scan, name: &str, rule: Option<&str>) -> Result<&'a File> {
    let name = name.strip_suffix(".toml").unwrap_or(name);
    match (name.split_once('/'), rule) {
        (Some((own, _)), Some(rule)) if own != rule => {
            Err(format!("{} is a preset of `{own}`, but the rule is `{rule}`", quoted(name)).into())
        }
        (Some((rule, name)), _) => Ok(scan.preset(rule, name)?),
        (None, Some(rule)) => Ok(scan.preset(rule, name)?),
        (None, None) => {
            match &scan.presets().filter(|(_, file)| file.stem() == name).collect::<Vec<_>>()[..] {
                [(_, only)] => Ok(only),
                [] => {
                    let hint = did_you_mean(name, scan.presets().map(|(_, file)| file.stem()));
                    Err(format!("there is no preset {}; {hint}", quoted(name)).into())
                }
                several => scan.preset(&starting_rule(scan)?.value, name).map_err(|_| {
                    let names: Vec<String> =
                        several.iter().map(|(rule, _)| format!("{rule}/{name}")).collect();
                    format!("several rules have such a preset; use one of: {}", names.join(", "))
                        .into()
                }),
            }
        }
    }
}
