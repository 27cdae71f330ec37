//! Resolves a formula's names and checks its types, before any parameter has a value.

mod events;
mod expression;
mod fields;
mod functions;
mod measure;
mod model;
mod needs;
mod order;
mod scope;
mod search;
mod states;

pub use functions::FUNCTIONS;
pub use model::*;

use self::expression::Checker;
use self::scope::{Meaning, Scope};
use self::states::from_state;
use crate::error::{Position, Result, did_you_mean};
use crate::limits;
use crate::neighborhood::Shape;
use crate::syntax::{DRAWING_FUNCTIONS, Expr, Name, Need, Statement, StatementKind};

pub fn check(statements: &[Statement]) -> Result<Model> {
    refuse_repeats(statements)?;
    fields::refuse_other_worlds(statements)?;
    let scope = scope_of(statements)?;
    let checker = Checker::new(&scope);
    let mut model = Model {
        params: Vec::new(),
        state_count: Term::whole(2, Position::START),
        state_names: Vec::new(),
        colors: Vec::new(),
        neighbors: Neighbors {
            chosen_by: None,
            shapes: vec![Shape::Moore],
            range: Term::whole(1, Position::START),
        },
        starts_asynchronous: false,
        lets: Vec::new(),
        fields: Vec::new(),
        has_fields_alone: false,
        kernels: Vec::new(),
        transitions: Vec::new(),
        events: Vec::new(),
        start: None,
        needs: Vec::new(),
        conserved: Vec::new(),
        measures: Vec::new(),
    };
    // A field's `next` may stand above its declaration.
    for statement in statements {
        if let StatementKind::Field(field) = &statement.kind {
            model.fields.push(fields::declare(checker, field)?);
        }
    }
    for statement in statements {
        add_statement(&mut model, checker, statement)?;
    }
    events::refuse_mixture(&model)?;
    needs::refuse_plane_alone(statements)?;
    model.starts_asynchronous = needs::starting_order(statements)?;
    refuse_standstill(statements, &model)?;
    model.params = scope.params;
    model.lets = scope.lets;
    model.has_fields_alone = fields::are_alone(statements, &model);
    Ok(model)
}

fn refuse_standstill(statements: &[Statement], model: &Model) -> Result<()> {
    let has_next = model.fields.iter().any(|field| field.next.is_some());
    if has_next || !model.transitions.is_empty() || !model.events.is_empty() {
        return Ok(());
    }
    let end = statements.last().map_or(Position::START, |last| last.position);
    Err(end.error(match model.fields.first() {
        Some(Field { name, .. }) => format!(
            "nothing in the formula changes; add a line such as `next {name} = 0.9 * {name}`"
        ),
        None => {
            "the formula has no transition; add a line such as `0 -> 1 if count(1) == 3`".into()
        }
    }))
}

fn refuse_repeats(statements: &[Statement]) -> Result<()> {
    let mut seen: Vec<(&str, usize)> = Vec::new();
    for Statement { kind, position, .. } in statements {
        let keyword = match kind {
            StatementKind::States { .. } => "states",
            StatementKind::Neighbors { .. } => "neighbors",
            StatementKind::Update { .. } => "update",
            StatementKind::Start(_) => "start",
            StatementKind::Needs(Need::Order { .. }) => "needs update",
            StatementKind::Needs(Need::Edges(_)) => "needs edges",
            _ => continue,
        };
        if let Some((_, line)) = seen.iter().find(|(other, _)| *other == keyword) {
            let message = format!("line {line} already has `{keyword}`; keep one of the two");
            return Err(position.error(message));
        }
        seen.push((keyword, position.line));
    }
    Ok(())
}

/// Defines every name, and checks the lets.
fn scope_of(statements: &[Statement]) -> Result<Scope> {
    let mut scope = Scope::default();
    let mut lets = Vec::new();
    let mut field_count = 0;
    let mut kernel_count = 0;
    for statement in statements {
        match &statement.kind {
            StatementKind::Param(name, kind, _) => {
                check_count(scope.params.len(), limits::PARAMS, "parameters", name)?;
                scope.define(name, Meaning::Param(scope.params.len()))?;
                scope.params.push(Param { name: name.text.clone(), kind: kind.clone() });
            }
            StatementKind::States { names, .. } => {
                for (state, name) in names.iter().enumerate() {
                    check_count(state, limits::STATES, "states", name)?;
                    scope.define(name, Meaning::State(state))?;
                }
            }
            StatementKind::Field(field) => {
                check_count(field_count, limits::FIELDS, "fields", &field.name)?;
                scope.define(&field.name, Meaning::Field(field_count))?;
                field_count += 1;
            }
            StatementKind::Kernel { name, .. } => {
                // Draws are numbered before names are known, so a call of such a kernel would count.
                if DRAWING_FUNCTIONS.contains(&name.text.as_str()) {
                    let message =
                        format!("a kernel cannot be named `{}`; choose another name", name.text);
                    return Err(name.position.error(message));
                }
                scope.define(name, Meaning::Kernel(kernel_count))?;
                kernel_count += 1;
            }
            StatementKind::Let(name, value) => lets.push((name, value)),
            StatementKind::Measure(name, _) => scope.measure_names.push(name.text.clone()),
            _ => {}
        }
    }
    let lets = order::sort(&lets)?;
    for (index, (name, _)) in lets.iter().enumerate() {
        scope.define(name, Meaning::Let(index))?;
    }
    for (_, value) in lets {
        let term = Checker { has_distance: true, ..Checker::new(&scope) }.term(value)?;
        scope.lets.push(term);
    }
    Ok(scope)
}

fn check_count(so_far: usize, limit: usize, what: &str, next: &Name) -> Result<()> {
    if so_far < limit {
        return Ok(());
    }
    Err(next.position.error(format!("a formula may have at most {limit} {what}")))
}

fn add_statement(model: &mut Model, checker: Checker, statement: &Statement) -> Result<()> {
    let position = statement.position;
    match &statement.kind {
        StatementKind::Param(..)
        | StatementKind::Let(..)
        | StatementKind::Field(_)
        | StatementKind::Update { .. } => {}
        StatementKind::Next(name, value) => fields::add_next(model, checker, name, value)?,
        StatementKind::Kernel { name, weight, radius } => {
            model.kernels.push(fields::kernel(checker, name, weight, radius)?);
        }
        StatementKind::States { count, names } => {
            model.state_count = match count {
                Some(count) => checker.fixed_whole(count, "the number of states")?,
                None => Term::whole(names.len() as i64, position),
            };
            model.state_names = names.iter().map(|name| name.text.clone()).collect();
        }
        StatementKind::Color { state, rgb } => {
            model.colors.push((checker.fixed_whole(state, "the state of a color")?, *rgb));
        }
        StatementKind::Neighbors { shape, range } => {
            model.neighbors = neighbors(checker, shape, range.as_ref())?;
        }
        StatementKind::Needs(need) => model.needs.push(needs::check(checker, need)?),
        StatementKind::Conserves(states) => {
            for state in states {
                model.conserved.push(needs::conserved(checker, state)?);
            }
        }
        StatementKind::Measure(name, value) => {
            check_count(model.measures.len(), limits::MEASURES, "measures", name)?;
            measure::check_name(checker, name, model)?;
            model.measures.push((name.text.clone(), measure::check(checker, value)?));
        }
        StatementKind::Event { changes, rate, condition } => {
            model.events.push(events::check(checker, changes, rate, condition.as_ref(), position)?);
        }
        StatementKind::Transition { from, to, condition } => model.transitions.push(Transition {
            from: from_state(checker, from)?,
            to: checker.term(to)?,
            condition: condition.as_ref().map(|test| checker.truth(test)).transpose()?,
            position,
        }),
        StatementKind::Start(value) => model.start = Some(start(checker, value, position)?),
        StatementKind::StartField(name, value) => {
            fields::add_start(model, checker, name, start(checker, value, position)?)?;
        }
    }
    Ok(())
}

fn start(checker: Checker, value: &Expr, position: Position) -> Result<Term> {
    let start = checker.term(value)?;
    if start.reads.any_of(Reads::CELLS) {
        return Err(position.error(
            "`start` makes the first cells, so it cannot read `self`, a field or a neighbor; \
             use `x`, `y`, `width`, `height` and chance, and share a value through a `let`",
        ));
    }
    Ok(start)
}

fn neighbors(checker: Checker, shape: &Name, range: Option<&Expr>) -> Result<Neighbors> {
    let (chosen_by, names) = match checker.scope.choice(&shape.text) {
        Some((index, options)) => (Some(index), options),
        None => (None, std::slice::from_ref(&shape.text)),
    };
    let mut shapes = Vec::new();
    for name in names {
        shapes.push(Shape::named(name).ok_or_else(|| {
            let hint = did_you_mean(name, &Shape::NAMES);
            shape.position.error(format!("unknown shape `{name}`; {hint}"))
        })?);
    }
    let range = match range {
        Some(range) => checker.fixed_whole(range, "the range")?,
        None => Term::whole(1, shape.position),
    };
    Ok(Neighbors { chosen_by, shapes, range })
}
