//! A formula with its parameters fixed, as the host sees it.

use rulelab_sdk::language::{EventList, Instance, Sites, StartRow};
use rulelab_sdk::{Events, Field, Measures, Needs, Rect, Shape, Totals};

use crate::check::Model;
use crate::error::Result;
use crate::events::EventRule;
use crate::graph::Value;
use crate::lower::{Lowering, Setting};
use crate::measures::MeasureSet;
use crate::needs;
use crate::neighborhood;
use crate::start::Start;
use crate::transitions::TransitionRule;

const HAS_EVENTS: &str = "this formula has events, and no transitions";

pub struct FormulaInstance {
    /// The file's name, for messages.
    name: String,
    dynamics: Dynamics,
    fields: Vec<Field>,
    start: Start,
    needs: Needs,
    measures: MeasureSet,
    state_names: Vec<String>,
    colors: Vec<(i64, u32)>,
    is_hexagonal: bool,
}

enum Dynamics {
    Transitions(Box<TransitionRule>),
    Events(Box<EventRule>),
}

impl FormulaInstance {
    pub fn new(name: &str, model: &Model, params: &[Value]) -> Result<Self> {
        let dynamics = if model.events.is_empty() {
            Dynamics::Transitions(Box::new(TransitionRule::new(model, params)?))
        } else {
            Dynamics::Events(Box::new(EventRule::new(model, params)?))
        };
        // All that is left reads no cells.
        let mut lowering = Lowering::new(model, params, Setting::Start)?;
        let mut colors = Vec::new();
        for (state, rgb) in &model.colors {
            colors.push((lowering.fixed(state)?, *rgb));
        }
        Ok(Self {
            name: name.to_owned(),
            dynamics,
            needs: needs::of(model, &mut lowering)?,
            fields: declared_fields(name, model, &mut lowering)?,
            start: Start::new(model, &mut lowering)?,
            measures: MeasureSet::new(model, params)?,
            state_names: model.state_names.clone(),
            colors,
            is_hexagonal: model.neighbors.shape(params) == neighborhood::Shape::Hex,
        })
    }

    fn in_file<T>(&self, result: Result<T>) -> Result<T, String> {
        result.map_err(|error| error.in_file(&self.name))
    }
}

fn declared_fields(name: &str, model: &Model, lowering: &mut Lowering) -> Result<Vec<Field>> {
    let mut fields = Vec::new();
    for (field, rest) in model.fields.iter().zip(lowering.rests.clone()) {
        let shown = lowering.range_of(field)?;
        fields.push(Field::from_text(field.name.clone(), rest, shown, field.origin.in_file(name)));
    }
    Ok(fields)
}

impl Instance for FormulaInstance {
    fn shape(&self) -> Shape {
        let shape = match &self.dynamics {
            Dynamics::Transitions(rule) => rule.shape,
            Dynamics::Events(rule) => rule.shape,
        };
        shape.hexagonal(self.is_hexagonal)
    }

    fn fields(&self) -> Vec<Field> {
        self.fields.clone()
    }

    fn step(&self, rect: &mut Rect) -> Result<(), String> {
        let Dynamics::Transitions(rule) = &self.dynamics else { return Err(HAS_EVENTS.into()) };
        self.in_file(rule.step(rect))
    }

    fn update(&self, sites: &mut Sites) -> Result<(), String> {
        let Dynamics::Transitions(rule) = &self.dynamics else { return Err(HAS_EVENTS.into()) };
        if !self.fields.is_empty() {
            return Err("this formula has fields, so all its cells change at once".into());
        }
        self.in_file(rule.update(sites))
    }

    fn events(&self) -> Option<Events> {
        let Dynamics::Events(rule) = &self.dynamics else { return None };
        Some(rule.plan.clone())
    }

    fn apply(&self, list: &mut EventList) -> Result<(), String> {
        let Dynamics::Events(rule) = &self.dynamics else {
            return Err("this formula has no events".into());
        };
        self.in_file(rule.apply(list))
    }

    fn needs(&self) -> Needs {
        self.needs.clone()
    }

    fn measures(&self) -> Measures {
        self.measures.declared.clone()
    }

    fn measure(&self, index: usize, totals: &Totals) -> Result<f64, String> {
        Ok(self.measures.value(index, totals))
    }

    fn quantify(&self, index: usize, rect: &Rect, values: &mut [f64]) -> Result<(), String> {
        self.in_file(self.measures.quantify(index, rect, values))
    }

    fn start(&self, row: &mut StartRow) -> Result<bool, String> {
        self.in_file(self.start.fill(row))
    }

    fn state_name(&self, state: u8) -> Option<String> {
        self.state_names.get(usize::from(state)).cloned()
    }

    fn state_color(&self, state: u8) -> Option<u32> {
        let &(_, rgb) = self.colors.iter().rfind(|&&(colored, _)| colored == state.into())?;
        Some(rgb)
    }
}
