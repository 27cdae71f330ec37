//! Checks the statements about fields and kernels.

use rulelab_sdk::Edges;

use super::expression::Checker;
use super::model::{Field, Kernel, Model, Reads, Term, TermKind, Variable};
use super::scope::Meaning;
use crate::error::{Result, did_you_mean};
use crate::syntax::{self, Expr, Name, Need, Statement, StatementKind};

/// A field with no `next` and no `start` yet.
pub fn declare(checker: Checker, written: &syntax::Field) -> Result<Field> {
    Ok(Field {
        name: written.name.text.clone(),
        rest: checker.fixed_number(&written.rest, "a field's value at rest")?,
        low: checker.fixed_number(&written.low, "a field's range")?,
        high: checker.fixed_number(&written.high, "a field's range")?,
        next: None,
        start: None,
        origin: written.name.position,
    })
}

pub fn add_next(model: &mut Model, checker: Checker, name: &Name, value: &Expr) -> Result<()> {
    let field = field_named(model, checker, name)?;
    refuse_repeat(field.next.as_ref(), "next", name)?;
    field.next = Some(checker.term(value)?);
    field.origin = name.position;
    Ok(())
}

pub fn add_start(model: &mut Model, checker: Checker, name: &Name, start: Term) -> Result<()> {
    let field = field_named(model, checker, name)?;
    refuse_repeat(field.start.as_ref(), "start", name)?;
    field.start = Some(start);
    Ok(())
}

fn field_named<'a>(model: &'a mut Model, checker: Checker, name: &Name) -> Result<&'a mut Field> {
    let Name { text, position } = name;
    let advice = match checker.scope.meaning(text) {
        Some(Meaning::Field(index)) => return Ok(&mut model.fields[index]),
        _ if text == "self" || text == "state" => {
            "the state has transitions such as `any -> 1`, and a start such as `start random(2)`"
                .into()
        }
        Some(Meaning::Let(_)) => {
            format!("a `let` is not remembered, so declare it as `field {text} = 0.0 in 0.0..1.0`")
        }
        _ if model.fields.is_empty() => {
            format!("declare it, as in `field {text} = 0.0 in 0.0..1.0`")
        }
        _ => did_you_mean(text, &Vec::from_iter(model.fields.iter().map(|field| &*field.name))),
    };
    Err(position.error(format!("`{text}` is not a field; {advice}")))
}

fn refuse_repeat(earlier: Option<&Term>, keyword: &str, name: &Name) -> Result<()> {
    let Some(earlier) = earlier else { return Ok(()) };
    Err(name.position.error(format!(
        "line {} already has `{keyword} {}`; join the two, as with `if A then B else C`",
        earlier.position.line, name.text
    )))
}

pub fn kernel(checker: Checker, name: &Name, weight: &Expr, radius: &Expr) -> Result<Kernel> {
    let checked = Checker { has_distance: true, ..checker }.term(weight)?;
    if checker.scope.meaning("r") != Some(Meaning::Distance) && mentions_r(weight) {
        return Err(weight.position.error(
            "the formula's own `r` hides the kernel's distance here; give it another name",
        ));
    }
    if !checked.reads.only(Reads::PARAMS | Reads::DISTANCE) {
        return Err(weight.position.error(format!(
            "a kernel's weights may depend only on `r`, numbers and parameters; \
             name what it weighs where you use it, as in `{}(heat)`",
            name.text
        )));
    }
    Ok(Kernel {
        name: name.text.clone(),
        weight: checked,
        radius: checker.fixed_number(radius, "a kernel's radius")?,
        position: name.position,
    })
}

fn mentions_r(expr: &Expr) -> bool {
    expr.as_name() == Some("r") || expr.kind.operands().into_iter().any(mentions_r)
}

/// Fields need a finite world, in which all cells change at once.
pub fn refuse_other_worlds(statements: &[Statement]) -> Result<()> {
    let is_field = |statement: &&Statement| matches!(statement.kind, StatementKind::Field(_));
    let Some(field) = statements.iter().find(is_field) else { return Ok(()) };
    for statement in statements {
        let problem = match &statement.kind {
            StatementKind::Event { .. } => {
                "there can be no events; write a transition with `if chance(…)` in place of the rate"
            }
            StatementKind::Update { is_asynchronous: true }
            | StatementKind::Needs(Need::Order { is_asynchronous: true }) => {
                "all cells change at once; remove this line"
            }
            StatementKind::Needs(Need::Edges(kinds))
                if kinds.iter().all(|&kind| kind == Edges::Infinite) =>
            {
                "the world must be finite; allow `wrap` or `dead`"
            }
            _ => continue,
        };
        let line = field.position.line;
        return Err(statement.position.error(format!("line {line} has a field, so {problem}")));
    }
    Ok(())
}

/// Whether there are fields, and nothing in the formula speaks of states.
pub fn are_alone(statements: &[Statement], model: &Model) -> bool {
    let is_about_states = |statement: &Statement| {
        matches!(
            statement.kind,
            StatementKind::States { .. }
                | StatementKind::Color { .. }
                | StatementKind::Transition { .. }
                | StatementKind::Start(_)
                | StatementKind::Conserves(_)
        )
    };
    let reads_state = |kind: &TermKind| {
        matches!(
            kind,
            TermKind::Variable(Variable::OwnState)
                | TermKind::Read(_, None)
                | TermKind::CountState(_)
        )
    };
    !model.fields.is_empty()
        && !statements.iter().any(is_about_states)
        && !model.has_term(reads_state)
}
