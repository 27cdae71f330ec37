//! Reads a `.rule` file, in the format that Golly's Help describes.

mod fault;
mod icons;
mod looks;
mod matcher;
mod strays;
mod table;
mod text;
mod transition;
mod tree;
mod variables;

use rulelab_sdk::Icon;

pub use self::fault::Fault;
use self::matcher::Matcher;
use self::text::Section;
use self::tree::Tree;
use crate::neighborhood::{Cells, Neighborhood};

pub struct RuleFile {
    logic: Logic,
    /// By state.
    pub names: Vec<Option<String>>,
    pub colors: Vec<Option<u32>>,
    /// From state 1 on.
    pub icons: Vec<Icon>,
    /// About lines that have no effect, though they may be meant as transitions or icons.
    pub warnings: Vec<Fault>,
}

enum Logic {
    Table(Matcher),
    Tree(Tree),
}

impl RuleFile {
    pub fn read(text: &str) -> Result<Self, Fault> {
        let text = text.replace(text::INVISIBLE, "");
        let section = |name| Section::find(&text, name);
        let mut warnings = Vec::new();
        // Of a table and a tree, the first counts.
        let logic = match (section("@TABLE"), section("@TREE")) {
            (Some(table), Some(tree)) if tree.line < table.line => {
                let cause = "this table has no effect, since a @TREE comes first; remove one";
                warnings.push(Fault { line: table.line, cause: cause.into() });
                Logic::Tree(Tree::read(tree)?)
            }
            (Some(table), _) => {
                let (matcher, syntax) = table::read(table)?;
                warnings = strays::find(&text, table, &syntax);
                Logic::Table(matcher)
            }
            (None, Some(tree)) => Logic::Tree(Tree::read(tree)?),
            (None, None) => {
                let cause = "there is no table or tree; put a line `@TABLE` or `@TREE` before it";
                return Err(Fault { line: 1, cause: cause.into() });
            }
        };
        let mut file =
            Self { logic, names: Vec::new(), colors: Vec::new(), icons: Vec::new(), warnings };
        for heading in ["@NAMES", "@COLORS"] {
            let entries = file.neighborhood().ring.len() + 2;
            if let Some(section) = section(heading) {
                section.read(|line| looks::check(line, heading, entries))?;
            }
        }
        file.names = looks::names(section("@NAMES"), file.states());
        file.colors = looks::colors(section("@COLORS"), file.states());
        // A rule runs the same without its icons.
        match section("@ICONS").map(icons::read) {
            Some(Ok(icons)) => file.icons = icons,
            Some(Err(Fault { line, cause })) => {
                file.warnings
                    .push(Fault { line, cause: format!("the icons are not drawn: {cause}") });
            }
            None => {}
        }
        Ok(file)
    }

    pub fn states(&self) -> usize {
        match &self.logic {
            Logic::Table(table) => table.states,
            Logic::Tree(tree) => tree.states,
        }
    }

    pub fn neighborhood(&self) -> &'static Neighborhood {
        match &self.logic {
            Logic::Table(table) => table.neighborhood,
            Logic::Tree(tree) => tree.neighborhood,
        }
    }

    /// What the middle of `cells` becomes.
    pub fn next(&self, cells: Cells) -> u8 {
        match &self.logic {
            Logic::Table(table) => table.next(cells),
            Logic::Tree(tree) => tree.next(cells),
        }
    }
}
