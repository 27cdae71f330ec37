//! The workbench folder as it is now: its files, and the rules among them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::catalog::{Heading, LanguagePlugin, Scan, Source, Watcher};
use crate::session::config::default_rule_in;
use crate::session::rules::{LibraryInspector, RuleTitles};
use crate::session::{Context, RuleRegistry};
use crate::world::{Problem, Syntax, label_for};

pub struct Workspace {
    context: Context,
    watcher: Watcher,
    scan: Arc<Scan>,
    inspector: LibraryInspector,
    /// How many inspections had ended when `rules` was made.
    inspected: u64,
    rules: Arc<RuleRegistry>,
    own_titles: RuleTitles,
    /// Each rule's id and title, with the default rule first.
    titles: Vec<(String, String)>,
    /// What is wrong with `workbench.toml`.
    settings_problem: Option<Problem>,
}

impl Workspace {
    pub fn new(context: Context, followed: Vec<PathBuf>) -> Self {
        let mut workspace = Self {
            watcher: Watcher::start(context.workbench.clone(), followed),
            context,
            scan: Arc::default(),
            inspector: LibraryInspector::default(),
            inspected: 0,
            rules: Arc::default(),
            own_titles: RuleTitles::default(),
            titles: Vec::new(),
            settings_problem: None,
        };
        workspace.poll();
        workspace
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    pub fn set_context(&mut self, context: Context) {
        self.context = context;
    }

    pub fn scan(&self) -> &Arc<Scan> {
        &self.scan
    }

    pub fn rules(&self) -> &Arc<RuleRegistry> {
        &self.rules
    }

    pub fn titles(&self) -> &[(String, String)] {
        &self.titles
    }

    pub fn syntaxes(&self) -> Vec<Arc<Syntax>> {
        self.inspector.syntaxes()
    }

    pub fn settings_problem(&self) -> Option<&Problem> {
        self.settings_problem.as_ref()
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.settings_problem.iter().chain(&self.rules.problems)
    }

    /// Takes in changed files and inspected libraries. Returns whether there were any.
    pub fn poll(&mut self) -> bool {
        let scan = self.watcher.scan();
        if !Arc::ptr_eq(&scan, &self.scan) {
            let languages = LanguagePlugin::built_in().into_iter().map(|language| *language.source);
            let sources: Vec<Source> = languages.chain(scan.sources.iter().cloned()).collect();
            self.inspector.inspect(&self.context, &sources);
            self.scan = scan;
        } else if !self.own_titles.poll() && self.inspector.finished() == self.inspected {
            return false;
        }
        self.update_rules();
        true
    }

    /// Waits until the ids of all libraries are known, but no longer than `patience`. Returns
    /// whether they are.
    pub fn wait_for_libraries(&mut self, patience: Duration) -> bool {
        let is_complete = self.inspector.wait(patience);
        self.update_rules();
        is_complete
    }

    /// Follows these files too, wherever they lie, in the place of the earlier ones.
    pub fn follow(&self, paths: Vec<PathBuf>) {
        self.watcher.follow(paths);
    }

    /// Looks at the disk at once, for the sake of a file that has just been written or opened.
    pub fn rescan(&mut self) {
        self.watcher.rescan();
        self.poll();
    }

    fn update_rules(&mut self) {
        self.inspected = self.inspector.finished();
        self.rules = Arc::new(RuleRegistry::new(&self.scan, &self.inspector));
        let default_rule = default_rule_in(&self.scan);
        let mut ids = self.rules.ids();
        ids.sort_by_key(|id| !default_rule.as_ref().is_ok_and(|rule| rule.value == *id));
        self.read_own_titles();
        self.titles = ids.into_iter().map(|id| (id.clone(), self.title_of(&id))).collect();
        self.settings_problem = default_rule.and_then(|rule| self.rules.check_id(&rule)).err();
    }

    /// The inspector knows the titles of ready libraries, and controls give most of the others.
    fn read_own_titles(&mut self) {
        let mut untitled = Vec::new();
        for (id, source) in &self.rules.rules {
            if source.id.is_some() && self.title_in_controls(id).is_none() {
                untitled.push(source.clone());
            }
        }
        self.own_titles.read(&self.context, untitled);
    }

    fn title_in_controls(&self, id: &str) -> Option<String> {
        let file = self.scan.controls(id)?;
        let is_for_another_rule =
            file.path.is_none() && self.rules.source(id)?.hides_later_built_in(id);
        if is_for_another_rule { None } else { Heading::of(file).title }
    }

    /// A file that is broken for the moment leaves the title as it was.
    fn title_of(&self, id: &str) -> String {
        let own = self.rules.source(id).and_then(|source| {
            self.own_titles.of(source).or_else(|| self.inspector.title_of(source))
        });
        let earlier = self.titles.iter().find(|(known, _)| known == id);
        let title = self.title_in_controls(id).or(own).or(earlier.map(|(_, title)| title.clone()));
        title.unwrap_or_else(|| label_for(id))
    }
}
