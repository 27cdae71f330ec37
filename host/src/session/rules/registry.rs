//! Which source stands for each rule id, and which rule a rule string means.

use std::path::Path;
use std::time::Duration;

use super::discovery::Inspection;
use super::file_params::has_file_named;
use super::search::{Search, libraries};
use super::{LibraryInspector, Probe};
use crate::catalog::{
    CarriedModel, File, Home, LanguagePlugin, Located, NearbyFiles, Origin, Scan, Source,
    is_later_built_in,
};
use crate::format::decode;
use crate::session::Context;
use crate::world::{Location, Problem, Result, check_key, did_you_mean, quoted};

/// No language may claim these. The list must not grow, or it would disable a user's language.
const RESERVED_EXTENSIONS: [&str; 13] =
    ["toml", "rle", "mc", "cells", "lif", "life", "mcl", "gz", "zip", "txt", "npy", "npz", "png"];

#[derive(Clone, Default)]
pub struct RuleRegistry {
    /// In the order in which notations are tried: the built-in libraries' ids, then the others by id.
    pub rules: Vec<(String, Source)>,
    languages: Vec<LanguagePlugin>,
    /// Why some libraries cannot be used.
    pub problems: Vec<Problem>,
    built_in_count: usize,
}

impl RuleRegistry {
    /// Waits until every library has been inspected.
    pub fn complete(context: &Context, scan: &Scan) -> Self {
        let inspector = LibraryInspector::default();
        inspector.inspect(context, &scan.sources);
        inspector.wait(Duration::MAX);
        Self::new(scan, &inspector)
    }

    /// Leaves out the libraries whose ids `inspector` has not learned yet.
    pub fn new(scan: &Scan, inspector: &LibraryInspector) -> Self {
        let mut registry = Self { languages: LanguagePlugin::built_in(), ..Self::default() };
        for source in &scan.sources {
            let info = inspector.info(source);
            if let Inspection::Failed(problem) = info.inspection {
                registry.problems.push(problem);
            }
            if let Some(id) = source.id.clone().or(info.id) {
                registry.add(id, source);
            }
            if let Some(syntax) = info.language {
                registry.add_language(&syntax.file_extension, source, scan);
            }
        }
        registry.rules[registry.built_in_count..].sort_by(|a, b| a.0.cmp(&b.0));
        registry
    }

    fn add(&mut self, id: String, source: &Source) {
        match self.rules.iter_mut().find(|(known_id, _)| *known_id == id) {
            Some((_, known)) if known.is_built_in() => *known = source.clone(),
            Some(_) if source.is_built_in() => {}
            Some((_, known)) => {
                let cause = format!(
                    "it has the same id, `{id}`, as {}, which is used instead; remove one of them",
                    known.name
                );
                self.problems.push(Location::file(&source.name).problem(cause));
            }
            None => {
                if let Origin::BuiltIn(_) = source.origin {
                    self.built_in_count += 1;
                }
                self.rules.push((id, source.clone()));
            }
        }
    }

    fn add_language(&mut self, extension: &str, source: &Source, scan: &Scan) {
        let owner = match self.languages.iter().find(|known| known.extension == extension) {
            Some(known) => Some(known.source.name.as_str()),
            None if RESERVED_EXTENSIONS.contains(&extension) => Some("rulelab itself"),
            None => None,
        };
        if let Some(owner) = owner {
            let cause =
                format!("it claims `.{extension}` files, but {owner} reads those; remove it");
            return self.problems.push(Location::file(&source.name).problem(cause));
        }
        let language =
            LanguagePlugin { extension: extension.into(), source: Box::new(source.clone()) };
        for file in scan.data.values() {
            if Path::new(&file.name).parent() == Some("rules".as_ref())
                && language.claims(&file.name)
            {
                let rule = language.rule_in(file.clone(), Home::Workbench);
                self.add(rule.id.clone().unwrap_or_default(), &rule);
            }
        }
        self.languages.push(language);
    }

    /// The rule that `file` holds, if it is a script. It is a guest unless it lies in `rules/`.
    pub fn script_in(&self, file: &File) -> Option<Source> {
        let path = file.path.as_deref().filter(|path| path.is_file())?;
        let language = self.languages.iter().find(|language| language.claims(path))?;
        let mut own = self.rules.iter().map(|(_, source)| source);
        let own = own.find(|source| source.script().is_some_and(|script| script.is_at(path)));
        Some(own.cloned().unwrap_or_else(|| language.rule_in(file.clone(), Home::Elsewhere)))
    }

    /// The rule that a file of this name would hold, if it is a script.
    pub fn script_of_text(&self, name: &str, text: String) -> Option<Source> {
        let language = self.languages.iter().find(|language| language.claims(name))?;
        Some(language.rule_in(File::of_text(name, text), Home::Elsewhere))
    }

    /// The rule that the saved world in `file` carries, as a guest.
    pub fn carried(&self, id: &str, model: &CarriedModel, file: &File) -> Result<Source> {
        let CarriedModel { language, source, controls } = model;
        let Some(language) = self.languages.iter().find(|known| known.extension == *language)
        else {
            let files = quoted(&format!(".{language}"));
            let cause =
                format!("its model needs the language of {files} files; put that plugin in rules/");
            return Err(file.location().problem(cause));
        };
        let part = |name: &str, text: &String| {
            File::of_text(&format!("{} ({name})", file.name), text.clone())
        };
        let home = Home::Carried { controls: controls.as_ref().map(|text| part("controls", text)) };
        Ok(language.rule_with_id(id.into(), part("source", source), home))
    }

    /// The workbench's rule of this id, if it is just the same as a carried one.
    pub fn same_as(&self, id: &str, model: &CarriedModel, scan: &Scan) -> Option<&Source> {
        let own = self.source(id)?;
        let script = own.script()?;
        let controls = scan.controls(own.id.as_ref()?).map(File::bytes).transpose().ok()?;
        let is_same = script.language.extension == model.language
            && script.text().ok()? == model.source
            && controls.as_deref().map(decode).as_deref() == model.controls.as_deref();
        if is_same { Some(own) } else { None }
    }

    pub fn ids(&self) -> Vec<String> {
        self.rules.iter().map(|(id, _)| id.clone()).collect()
    }

    /// Patterns spell ids in any letter case, as in `rule = Life`.
    pub fn source(&self, id: &str) -> Option<&Source> {
        let (_, source) = self.rules.iter().find(|(known, _)| known.eq_ignore_ascii_case(id))?;
        Some(source)
    }

    pub fn check_id(&self, id: &Located<String>) -> Result<()> {
        match self.source(&id.value) {
            Some(_) => Ok(()),
            None => Err(self.unknown(&id.value).or_at(&id.location)),
        }
    }

    pub fn unknown(&self, text: &str) -> Problem {
        Problem::new(format!("unknown rule {}; {}", quoted(text), did_you_mean(text, self.ids())))
    }

    /// Loads the rule that `text` means: by its id, or else as [`Search`] finds it.
    pub fn resolve(&self, context: &Context, text: &str, files: &NearbyFiles) -> Result<Probe> {
        let beside = files.folder.as_deref();
        let search = || {
            let (built_in, others) = self.rules.split_at(self.built_in_count);
            let script = beside.and_then(|folder| self.script_beside(folder, text));
            let mut search = Search::new(context, text);
            let found = search.run(built_in, others, files, script.as_ref());
            found.unwrap_or_else(|| Err(search.into_problem(self.unknown(text))))
        };
        let Some(source) = self.source(text) else {
            return search();
        };
        // The later built-ins are newer than the rule files that users may have under their names.
        if source.is_built_in()
            && source.id.as_deref().is_some_and(is_later_built_in)
            && has_file_named(&context.workbench, files, text)
            && let Ok(probe) = search()
        {
            return Ok(probe);
        }
        Probe::load(context, source)
    }

    /// The script that a pattern or a preset in `folder` may mean by `id`.
    pub fn script_beside(&self, folder: &Path, id: &str) -> Option<Source> {
        check_key("id", id).ok()?;
        self.languages.iter().find_map(|language| {
            let path = folder.join(format!("{id}.{}", language.extension));
            self.script_in(&File::at(&path, path.display().to_string()))
        })
    }

    /// The id of the first rule that takes files with this extension, and its parameter's key.
    pub fn rule_for_extension(
        &self,
        context: &Context,
        extension: &str,
    ) -> Option<(String, String)> {
        libraries(&self.rules).find_map(|source| {
            let rule = Probe::load(context, source).ok()?.rule;
            let mut params = rule.description.file_params();
            let (key, _) = params.find(|(_, taken)| taken.eq_ignore_ascii_case(extension))?;
            Some((rule.id().into(), key.into()))
        })
    }
}
