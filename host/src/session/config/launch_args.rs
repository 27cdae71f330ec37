//! What the command line or Open asks for, and which rule and layers of settings that comes to.

use std::path::{Path, PathBuf};

use crate::catalog::{
    File, Lesson, Located, NearbyFiles, Openable, Preset, Scan, Source, built_in_file,
    default_rule, is_later_built_in,
};
use crate::format::{Pattern, RuleString};
use crate::session::rules::Rule;
use crate::session::{Context, Probe, RuleRegistry};
use crate::world::{Advice, Location, MemoryLimit, Problem, Result, did_you_mean, quoted};

/// What a pattern that names no rule is taken to be, by the custom of all Life programs.
const UNNAMED_RULE: &str = "B3/S23";

/// The presets that the first release's rules have gained since.
const LATER_PRESETS: [&str; 2] =
    ["presets/life/glider-at-a-wall.toml", "presets/life/glider-on-a-torus.toml"];

#[derive(Clone, Default)]
pub struct LaunchArgs {
    /// A pattern, a preset, a script or a file that a rule takes. The scan must follow it.
    pub file: Option<PathBuf>,
    pub preset: Option<String>,
    /// The other flags, as the top layer.
    pub flags: Preset,
    /// Leaves out the rule's default preset.
    pub without_default: bool,
    /// Whether the rule in `flags` is known to be an id, and no notation or file of that spelling.
    pub rule_is_id: bool,
}

/// Settings that are to be laid over one another, and the rule that they are for.
pub struct Layers {
    /// A rule's id or notation.
    pub rule: Located<String>,
    /// The rule, where that needs no search.
    pub source: Option<Source>,
    /// From the bottom up.
    pub files: Vec<(File, Preset)>,
    pub flags: Preset,
    /// Says which of two rules with one id runs.
    hidden_rule: Option<Problem>,
}

impl LaunchArgs {
    pub fn of(subject: &Openable) -> Self {
        match subject {
            Openable::Rule(id) => Self::of_id(id),
            Openable::Preset { name, .. } => {
                let preset = Some(name.trim_start_matches("presets/").to_owned());
                Self { preset, ..Self::default() }
            }
            Openable::File(path) => Self::of_file(path),
        }
    }

    pub fn of_id(id: &str) -> Self {
        Self { rule_is_id: true, ..Self::of_rule(id) }
    }

    pub fn of_rule(text: &str) -> Self {
        let rule = Some(Located { value: text.to_owned(), location: Location::file("--rule") });
        Self { flags: Preset { rule, ..Preset::default() }, ..Self::default() }
    }

    pub fn of_file(path: &Path) -> Self {
        Self { file: Some(path.to_owned()), ..Self::default() }
    }

    /// Reads the files, and decides on the rule string.
    pub fn resolve(&self, context: &Context, scan: &Scan, rules: &RuleRegistry) -> Result<Layers> {
        let file = self.file.as_ref().and_then(|path| scan.followed(path));
        self.resolve_with(file, context, scan, rules)
    }

    /// Like [`Self::resolve`], with `file` in the place of [`Self::file`].
    pub fn resolve_with(
        &self,
        file: Option<&File>,
        context: &Context,
        scan: &Scan,
        rules: &RuleRegistry,
    ) -> Result<Layers> {
        let mut rule = self.flags.rule.clone();
        let mut source = None;
        let mut files = Vec::new();
        if let Some(file) = file {
            if let Some(script) = rules.script_in(file) {
                if let Some(flag) = &rule {
                    return Err(flag.location.problem(format!(
                        "{} is a rule itself; leave out one of the two",
                        file.name
                    )));
                }
                rule = script.id.clone().map(|value| Located { value, location: file.location() });
                source = Some(script);
            } else {
                let mut layer = match read_as_rule_file(context, rules, file) {
                    Some(layer) => layer,
                    None => read_preset_or_pattern(file, context.memory())?,
                };
                let in_file = self.settle_rule_of(file, &mut layer, rules);
                rule = rule.or(in_file);
                files.push((file.clone(), layer));
            }
        }
        if let Some(name) = &self.preset {
            let id = match (&source, &rule) {
                (Some(script), _) => script.id.clone(),
                (None, Some(rule)) => {
                    Some(load(context, rules, rule, &nearby_files(&files))?.rule.id().to_owned())
                }
                (None, None) => None,
            };
            let file = find_preset(scan, name, id.as_deref())
                .map_err(|problem| problem.or_at(&Location::file("--preset")))?;
            let preset = Preset::parse(file, context.memory())?;
            rule = rule.or(preset.rule.clone());
            files.insert(0, (file.clone(), preset));
        }
        let rule = match rule {
            Some(rule) => rule,
            None => default_rule_in(scan)?,
        };
        let mut layers =
            Layers { rule, source, files, flags: self.flags.clone(), hidden_rule: None };
        layers.take_carried_rule(scan, rules)?;
        if layers.source.is_none() && self.names_id(&layers) {
            layers.source = rules.source(&layers.rule.value).cloned();
        }
        layers.note_script_beside(rules);
        Ok(layers)
    }

    /// Whether the rule comes from where only an id can stand: the window's list, the name of a
    /// preset's folder, or `workbench.toml`.
    fn names_id(&self, layers: &Layers) -> bool {
        let is_in_folder =
            |(file, _): &(File, Preset)| file.is_toml() && file.folder_rule().is_some();
        self.rule_is_id
            || (self.flags.rule.is_none() && layers.files.last().is_none_or(is_in_folder))
    }

    /// The rule that a file names. A pattern's gives way to a notation in `--rule`.
    fn settle_rule_of(
        &self,
        file: &File,
        layer: &mut Preset,
        rules: &RuleRegistry,
    ) -> Option<Located<String>> {
        let (None, Some(Located { value: pattern, .. })) = (&layer.rule, &mut layer.pattern) else {
            return layer.rule.clone();
        };
        match &self.flags.rule {
            Some(flag) if rules.source(&flag.value).is_none() => pattern.rule.rule.clear(),
            // An array is only cells, so a preset's rule and parameters hold for it.
            None if pattern.array_size.is_some() && self.preset.is_some() => return None,
            None if pattern.rule.rule.is_empty() => {
                pattern.rule.rule = UNNAMED_RULE.into();
                pattern.rule_location = file.location();
            }
            _ => {}
        }
        Some(Located { value: pattern.rule.rule.clone(), location: pattern.rule_location.clone() })
    }
}

impl Layers {
    /// A saved world runs the script that it carries, unless `--rule` asks for one of the workbench.
    fn take_carried_rule(&mut self, scan: &Scan, rules: &RuleRegistry) -> Result<()> {
        let Some((file, Preset { model: Some(model), rule: Some(named), .. })) = self.files.last()
        else {
            return Ok(());
        };
        let id = &named.value;
        let is_overridden = self.flags.rule.is_some() && rules.source(id).is_some();
        if self.source.is_some() || is_overridden || !self.rule.value.eq_ignore_ascii_case(id) {
            return Ok(());
        }
        // The same rule from the workbench can be edited, and has presets.
        if let Some(own) = rules.same_as(id, model, scan) {
            self.source = Some(own.clone());
            return Ok(());
        }
        self.source = Some(rules.carried(id, model, file)?);
        self.hidden_rule = rules.source(id).map(|own| {
            file.location().problem(format!(
                "this world runs the model that it carries, which differs from {} or its controls; \
                 for that one, {} {id}",
                own.name,
                Advice::OpenWithRule
            ))
        });
        Ok(())
    }

    /// The workbench's rule wins over a script of its id that lies beside a pattern or a preset.
    fn note_script_beside(&mut self, rules: &RuleRegistry) {
        let id = &self.rule.value;
        if let Some((file, Preset { folder: Some(folder), model: None, .. })) = self.files.last()
            && let Some(own) = rules.source(id).filter(|_| self.flags.rule.is_none())
            && let Some(beside) = rules.script_beside(folder, id)
            && beside.fingerprint != own.fingerprint
        {
            self.hidden_rule = Some(file.location().problem(format!(
                "`{id}` means {}, and not {}; to use that file, give it another name",
                own.name, beside.name
            )));
        }
    }

    pub fn load_rule(&self, context: &Context, rules: &RuleRegistry) -> Result<Probe> {
        if let Some(source) = &self.source {
            return Probe::load(context, source);
        }
        load(context, rules, &self.rule, &nearby_files(&self.files))
    }

    /// Whether the default preset of `rule` applies: there is no file, preset or notation.
    pub fn wants_default_preset(&self, rule: &Rule) -> bool {
        let id = self.rule.value.split(':').next().unwrap_or_default();
        self.files.is_empty() && id.trim().eq_ignore_ascii_case(rule.id())
    }

    /// From the bottom up.
    pub fn all(&self) -> Vec<&Preset> {
        self.files.iter().map(|(_, layer)| layer).chain([&self.flags]).collect()
    }

    /// Whether the world starts from given cells, so that a density has no effect on it.
    pub fn has_pattern(&self) -> bool {
        self.files.iter().any(|(_, layer)| layer.pattern.is_some())
    }

    /// What was asked for but has no effect, and what was read only in part.
    pub fn warnings(&self) -> Vec<Problem> {
        let patterns = self.files.iter().filter_map(|(_, layer)| layer.pattern.as_ref());
        let mut warnings: Vec<_> =
            patterns.flat_map(|pattern| pattern.value.warnings.clone()).collect();
        warnings.extend(self.hidden_rule.clone());
        warnings.extend(self.unused_array_size());
        if self.flags.density.is_some() && self.has_pattern() {
            warnings.push(Self::unused_density(&Location::file("--density")));
        }
        warnings
    }

    /// An array and a size may differ on purpose, or because its rows and columns are swapped.
    fn unused_array_size(&self) -> Option<Problem> {
        let (_, layer) = self.files.last()?;
        let array = layer.pattern.as_ref()?;
        let own = array.value.array_size?;
        let size = self
            .flags
            .size
            .or(layer.size)
            .filter(|&size| size != own && size.rect().contains(own.rect()))?;
        Some(
            array.location.problem(format!(
                "the array is {own}, and is put in the middle of the {size} world"
            )),
        )
    }

    pub fn unused_density(flag: &Location) -> Problem {
        flag.problem(
            "the world starts from a pattern, so the density has no effect on its start; \
             for a random start, name no pattern, and a preset that has none",
        )
    }
}

pub(super) fn read_preset_or_pattern(file: &File, memory: MemoryLimit) -> Result<Preset> {
    if !file.is_toml() {
        return Preset::of_pattern(file, memory)
            .map_err(|problem| with_notepad_hint(problem, file));
    }
    let preset = Preset::parse(file, memory);
    if preset.is_err() && Lesson::is_in(file) {
        return Err(file
            .location()
            .problem("this is a lesson, and not one world; open it in the window"));
    }
    preset
}

/// Notepad adds `.txt` to a name like `model.ca`, and Explorer hides that.
fn with_notepad_hint(mut problem: Problem, file: &File) -> Problem {
    if let Some(name) = file.name.strip_suffix(".txt")
        && let Some(extension) =
            Path::new(name).extension().and_then(|extension| extension.to_str())
        && !Pattern::has_extension(extension)
    {
        problem.cause += &format!("\nIf this is a `.{extension}` file, take `.txt` off its name.");
    }
    problem
}

/// A file that some rule takes as a parameter stands for that rule, running it.
fn read_as_rule_file(context: &Context, rules: &RuleRegistry, file: &File) -> Option<Preset> {
    let path = file.path.as_deref()?;
    let extension = path.extension()?.to_str()?;
    if !path.is_file() || file.is_toml() || Pattern::has_extension(extension) {
        return None;
    }
    let (id, key) = rules.rule_for_extension(context, extension)?;
    Some(preset_of_rule_file(&id, &key, file))
}

/// The settings under which the rule `id` runs `file`, which its parameter `key` takes.
pub fn preset_of_rule_file(id: &str, key: &str, file: &File) -> Preset {
    let located = |value: &str| Located { value: value.into(), location: file.location() };
    Preset {
        rule: Some(located(id)),
        title: Some(file.stem().into()),
        params: vec![(key.into(), located(file.stem()))],
        params_location: Some(file.location()),
        folder: file.path.as_deref().and_then(Path::parent).map(Into::into),
        ..Preset::default()
    }
}

fn nearby_files(files: &[(File, Preset)]) -> NearbyFiles {
    files.last().map(|(_, layer)| layer.nearby_files()).unwrap_or_default()
}

fn load(
    context: &Context,
    rules: &RuleRegistry,
    rule: &Located<String>,
    files: &NearbyFiles,
) -> Result<Probe> {
    let string: RuleString = rule.value.parse().map_err(|cause| rule.location.problem(cause))?;
    rules.resolve(context, &string.rule, files).map_err(|problem| problem.or_at(&rule.location))
}

/// The rule to start with when none is named: the workbench's choice, or else the built-in one.
pub fn default_rule_in(scan: &Scan) -> Result<Located<String>> {
    if let Some(rule) = default_rule(scan.settings())? {
        return Ok(rule);
    }
    let built_in = default_rule(Scan::built_in().settings())?;
    built_in.ok_or_else(|| Problem::new("no rule is named; use --rule"))
}

/// `name` is `RULE/NAME`, or a name under `rule`, under the default rule, or under just one rule.
fn find_preset<'a>(scan: &'a Scan, name: &str, rule: Option<&str>) -> Result<&'a File> {
    let name = name.strip_suffix(".toml").unwrap_or(name);
    match (name.split_once(['/', '\\']), rule) {
        (Some((folder, _)), Some(rule)) if folder != rule => {
            let name = quoted(name);
            Err(format!("{name} is a preset of `{folder}`, but the rule is `{rule}`").into())
        }
        (Some((folder, name)), _) => Ok(scan.preset(folder, name)?),
        (None, Some(rule)) => Ok(scan.preset(rule, name)?),
        (None, None) => find_preset_of_any_rule(scan, name),
    }
}

fn find_preset_of_any_rule<'a>(scan: &'a Scan, name: &str) -> Result<&'a File> {
    let mut matches: Vec<_> = scan.presets().filter(|(_, file)| file.stem() == name).collect();
    // A name that meant one preset in the first release still means that one.
    let is_older = |&(rule, file): &(&str, &File)| {
        let is_later = is_later_built_in(rule) || LATER_PRESETS.contains(&file.name.as_str());
        !is_later || built_in_file(&file.name).is_none()
    };
    if matches.iter().any(is_older) {
        matches.retain(is_older);
    }
    match matches[..] {
        [(_, only)] => Ok(only),
        [] => {
            let hint = did_you_mean(name, scan.presets().map(|(_, file)| file.stem()));
            Err(format!("there is no preset {}; {hint}", quoted(name)).into())
        }
        _ => scan.preset(&default_rule_in(scan)?.value, name).map_err(|_| {
            let names: Vec<_> = matches.iter().map(|(rule, _)| format!("{rule}/{name}")).collect();
            format!("several rules have such a preset; use one of: {}", names.join(", ")).into()
        }),
    }
}
