//! What each name means.

use std::collections::HashMap;

use super::functions::FUNCTIONS;
use super::model::{Param, Term, Variable};
use crate::error::{Error, Position, Result, nearest};
use crate::syntax::{Name, ParamKind};

const VARIABLES: [(&str, Variable); 8] = [
    ("self", Variable::OwnState),
    ("x", Variable::X),
    ("y", Variable::Y),
    ("generation", Variable::Generation),
    ("width", Variable::Width),
    ("height", Variable::Height),
    ("dx", Variable::Dx),
    ("dy", Variable::Dy),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Param(usize),
    State(usize),
    Let(usize),
    Field(usize),
    Kernel(usize),
    Variable(Variable),
    Truth(bool),
    Other,
    Distance,
}

#[derive(Default)]
pub struct Scope {
    pub params: Vec<Param>,
    /// The lets that have been checked so far.
    pub lets: Vec<Term>,
    /// No expression can read these. They are known only so that an error can say so.
    pub measure_names: Vec<String>,
    defined: HashMap<String, (Meaning, Position)>,
}

impl Scope {
    pub fn define(&mut self, name: &Name, meaning: Meaning) -> Result<()> {
        let Name { text, position } = name;
        // These two start an expression, so their place is wherever a name could stand.
        if text == "if" || text == "not" {
            return Err(position.error(format!("`{text}` cannot be a name; choose another")));
        }
        if let Some((_, other)) = self.defined.insert(text.clone(), (meaning, *position)) {
            let line = other.min(*position).line;
            let message = format!("the name `{text}` is already used in line {line}");
            return Err(other.max(*position).error(message + "; choose another"));
        }
        Ok(())
    }

    /// A user's name hides a built-in one.
    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        if let Some(&(meaning, _)) = self.defined.get(name) {
            return Some(meaning);
        }
        match name {
            "true" | "false" => Some(Meaning::Truth(name == "true")),
            "other" => Some(Meaning::Other),
            "r" => Some(Meaning::Distance),
            _ => {
                let &(_, variable) = VARIABLES.iter().find(|(known, _)| *known == name)?;
                Some(Meaning::Variable(variable))
            }
        }
    }

    /// The index and the options of the choice that `name` stands for, if it does.
    pub fn choice(&self, name: &str) -> Option<(usize, &[String])> {
        let Meaning::Param(index) = self.meaning(name)? else { return None };
        match &self.params[index].kind {
            ParamKind::Choice { options, .. } => Some((index, options)),
            _ => None,
        }
    }

    pub fn kernel_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for (name, (meaning, _)) in &self.defined {
            if let Meaning::Kernel(_) = meaning {
                names.push(name.as_str());
            }
        }
        names.sort_unstable();
        names
    }

    pub fn unknown(&self, name: &str, position: Position) -> Error {
        let mut defined: Vec<(Position, &str)> =
            self.defined.iter().map(|(name, &(_, position))| (position, name.as_str())).collect();
        defined.sort();
        let mut known: Vec<&str> = defined.into_iter().map(|(_, name)| name).collect();
        known.extend(VARIABLES.map(|(name, _)| name));
        known.extend(["other", "true", "false"]);
        let has_named_states =
            self.defined.values().any(|(meaning, _)| matches!(meaning, Meaning::State(_)));
        let has_fields =
            self.defined.values().any(|(meaning, _)| matches!(meaning, Meaning::Field(_)));
        let advice = if FUNCTIONS.contains(&name) {
            format!("it is a function, so write `{name}(…)`")
        } else if self.measure_names.iter().any(|measure| measure == name) {
            "no expression can read a measure, so write its `total` or `mean` again".into()
        } else if name == "any" {
            "`any` stands only before `->`".into()
        } else if let Some(nearest) = nearest(name, known) {
            format!("did you mean `{nearest}`?")
        } else if matches!(name, "state" | "this" | "me" | "cell") {
            "the cell's state is `self`".into()
        } else if matches!(name, "neighbor" | "neighbour") {
            "the neighbor's state is `other`".into()
        } else if matches!(name, "neighbors" | "neighbours") {
            "to count the neighbors in a state, write it like `count(alive)`".into()
        } else if has_fields {
            "define it with `field`, `let` or `param`".into()
        } else if has_named_states {
            "add it to `states`, or define it with `let` or `param`".into()
        } else {
            "name the states, as in `states dead, alive`, or define it with `let` or `param`".into()
        };
        position.error(format!("unknown name `{name}`; {advice}"))
    }
}
