//! The formula language: a whole cellular automaton in a few lines of text.
//!
//! A formula goes through these stages. Each can be printed with `{:#?}`.
//!
//! | Module | Makes | When |
//! |---|---|---|
//! | `syntax` | statements and expressions | once |
//! | `check` | a `Model`, with names resolved and types checked | once |
//! | `lower` | a `graph` of what one cell computes | for each set of parameters |
//! | `tape` | instructions on strips of cells | for each set of parameters |
//! | `run` | the next states | for each rectangle |
//!
//! An `instance` has either `transitions` or `events`, and beside them its `start`, `needs` and
//! `measures`. The `next` lines of fields count as transitions.
#![deny(unsafe_code)]
#![warn(clippy::undocumented_unsafe_blocks)]

mod check;
mod error;
mod events;
mod graph;
mod instance;
mod limits;
mod lower;
mod math;
mod measures;
mod needs;
mod neighborhood;
mod pair_table;
mod params;
mod rewrite;
mod run;
mod schedule;
mod start;
mod syntax;
mod tape;
#[cfg(test)]
mod tests;
mod transitions;
mod warnings;

use rulelab_sdk::language::{Description, Language};
use rulelab_sdk::{Order, Values};

use self::check::Model;
use self::error::Error;
use self::graph::Value;
use self::instance::FormulaInstance;
use self::syntax::Header;

/// A formula whose text has been checked. It is public for the fuzzer, and no part of any promise.
#[doc(hidden)]
pub struct Formula {
    /// The file's name, for messages.
    name: String,
    text: String,
    model: Model,
    warnings: Vec<Error>,
}

impl Formula {
    fn read(name: &str, text: &str) -> Result<Self, Error> {
        let model = check::check(&syntax::parse(text)?)?;
        let defaults: Vec<Value> = model.params.iter().map(params::default_value).collect();
        // What is wrong with the formula's own values is an error in its text.
        FormulaInstance::new(name, &model, &defaults)?;
        // A formula that runs is not refused because the search for warnings outgrew a limit.
        let warnings = warnings::find(&model, &defaults).unwrap_or_default();
        Ok(Self { name: name.to_owned(), text: text.to_owned(), model, warnings })
    }
}

impl Language for Formula {
    const ID: &str = "formula";
    const TITLE: &str = "Formula";
    const FILE_EXTENSION: &str = "ca";
    const LINE_COMMENT: &str = "#";
    const KEYWORDS: &[&str] = &[
        "param",
        "states",
        "named",
        "color",
        "neighbors",
        "update",
        "let",
        "field",
        "next",
        "kernel",
        "within",
        "start",
        "rate",
        "needs",
        "conserves",
        "measure",
        "any",
        "if",
        "then",
        "else",
        "and",
        "or",
        "not",
        "in",
        "of",
    ];
    const BUILT_INS: &[&str] = &{
        const VALUES: [&str; 11] = [
            "self",
            "other",
            "x",
            "y",
            "dx",
            "dy",
            "generation",
            "width",
            "height",
            "true",
            "false",
        ];
        let mut all = [""; VALUES.len() + check::FUNCTIONS.len()];
        let (values, functions) = all.split_at_mut(VALUES.len());
        values.copy_from_slice(&VALUES);
        functions.copy_from_slice(&check::FUNCTIONS);
        all
    };
    const REFERENCE: &str = include_str!("reference.txt");

    type Instance = FormulaInstance;

    fn compile(name: &str, text: &str) -> Result<Self, String> {
        Self::read(name, text).map_err(|error| error.in_file(name))
    }

    fn describe(&self) -> Description {
        let mut description = Description::default();
        let header = Header::read(&self.text);
        description.title = header.title;
        description.about = header.about;
        description.params = self.model.params.iter().map(params::declare).collect();
        description.order = if self.model.starts_asynchronous { Order::Async } else { Order::Sync };
        description.warnings =
            self.warnings.iter().map(|warning| warning.in_file(&self.name)).collect();
        description
    }

    fn create(&self, values: &Values) -> Result<FormulaInstance, String> {
        let mut params = Vec::new();
        for param in &self.model.params {
            params.push(params::value(param, values)?);
        }
        FormulaInstance::new(&self.name, &self.model, &params)
            .map_err(|error| error.in_file(&self.name))
    }

    fn with_defaults(&self, values: &Values, order: Order) -> Option<String> {
        rewrite::with_defaults(&self.text, values, order == Order::Async)
    }
}

rulelab_sdk::export_language!(Formula);
