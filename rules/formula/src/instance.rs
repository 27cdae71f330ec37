//! A formula with its parameters fixed, as the host sees it.

use rulelab_sdk::language::{EventList, Instance, Sites, StartRow};
use rulelab_sdk::{Events, Measures, Needs, Rect, Shape, Totals};

use crate::check::Model;
use crate::error::Result;
use crate::events::EventRule;
use crate::graph::Value;
use crate::lower::{Lowering, Setting};
use crate::measures::MeasureSet;
use crate::needs;
use crate::run::{Outputs, Program};
use crate::transitions::TransitionRule;

const HAS_EVENTS: &str = "this formula has events, and no transitions";

pub struct FormulaInstance {
    /// The file's name, for messages.
    name: String,
    dynamics: Dynamics,
    start: Option<Program>,
    needs: Needs,
    measures: MeasureSet,
    state_names: Vec<String>,
    colors: Vec<(i64, u32)>,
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
            start: start_program(model, lowering)?,
            measures: MeasureSet::new(model, params)?,
            state_names: model.state_names.clone(),
            colors,
        })
    }

    fn in_file<T>(&self, result: Result<T>) -> Result<T, String> {
        result.map_err(|error| error.in_file(&self.name))
    }
}

fn start_program(model: &Model, mut lowering: Lowering) -> Result<Option<Program>> {
    let Some(start) = &model.start else { return Ok(None) };
    let outputs = Outputs::of_state(lowering.state_from(start)?);
    Ok(Some(Program::new(&lowering.graph, outputs, lowering.faults, start.position)?))
}

impl Instance for FormulaInstance {
    fn shape(&self) -> Shape {
        match &self.dynamics {
            Dynamics::Transitions(rule) => rule.shape,
            Dynamics::Events(rule) => rule.shape,
        }
    }

    fn step(&self, rect: &mut Rect) -> Result<(), String> {
        let Dynamics::Transitions(rule) = &self.dynamics else { return Err(HAS_EVENTS.into()) };
        self.in_file(rule.step(rect))
    }

    fn update(&self, sites: &mut Sites) -> Result<(), String> {
        let Dynamics::Transitions(rule) = &self.dynamics else { return Err(HAS_EVENTS.into()) };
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
        self.needs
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
        let Some(start) = &self.start else { return Ok(false) };
        self.in_file(start.fill(row))?;
        Ok(true)
    }

    fn state_name(&self, state: u8) -> Option<String> {
        self.state_names.get(usize::from(state)).cloned()
    }

    fn state_color(&self, state: u8) -> Option<u32> {
        let &(_, rgb) = self.colors.iter().rfind(|&&(colored, _)| colored == state.into())?;
        Some(rgb)
    }
}
