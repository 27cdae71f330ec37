//! A formula's measures, with its parameters fixed.

use rulelab_sdk::{Measures, Rect, Totals};

use crate::check::Model;
use crate::error::Result;
use crate::graph::{Calculation, Input, Value};
use crate::limits;
use crate::lower::{Lowering, Outcome, Setting};
use crate::neighborhood::Offset;
use crate::run::{Outputs, Program};

#[derive(Default)]
pub struct MeasureSet {
    pub declared: Measures,
    /// Each gives a measure's value and its fault.
    calculations: Vec<Calculation<2>>,
    totals: Vec<Total>,
    /// The values that the host has to ask each cell for.
    quantities: Vec<Program>,
}

struct Total {
    source: Source,
    is_real: bool,
    /// Whether empty space is sure to add nothing, so that there is a total on the plane.
    spares_empty_space: bool,
}

enum Source {
    /// The value depends on the state alone, so the host's counts will do.
    Weights(Vec<f64>),
    Quantity(usize),
}

impl MeasureSet {
    pub fn new(model: &Model, params: &[Value]) -> Result<Self> {
        let Some((_, first)) = model.measures.first() else { return Ok(Self::default()) };
        let mut lowering = Lowering::new(model, params, Setting::Anywhere)?;
        let mut set = Self::default();
        for (_, term) in &model.measures {
            let Outcome { value, fault } = lowering.lower(term)?;
            let calculation = Calculation::new(&lowering.graph, [value, fault]);
            set.calculations.push(calculation.ok_or_else(|| limits::too_large(term.position))?);
        }
        for outcome in lowering.totals.clone() {
            let [in_empty_space] = lowering.in_empty_space([outcome.value]);
            let graph = &lowering.graph;
            let source = match weights(&lowering, outcome) {
                Some(weights) => Source::Weights(weights),
                None => {
                    let outputs = Outputs::of_quantity(graph, outcome);
                    set.quantities.push(Program::new(
                        graph,
                        outputs,
                        lowering.faults.clone(),
                        first.position,
                    )?);
                    Source::Quantity(set.quantities.len() - 1)
                }
            };
            set.totals.push(Total {
                source,
                is_real: graph[outcome.value].bounds.is_real(),
                spares_empty_space: graph
                    .value_of(in_empty_space)
                    .is_some_and(|value| value.real() == 0.0),
            });
        }
        let range = set.quantities.iter().map(|program| program.tape.range).max().unwrap_or(1);
        set.declared = Measures::new(model.measures.iter().map(|(name, _)| name))
            .quantities(set.quantities.len())
            .range(range as u16);
        Ok(set)
    }

    pub fn quantify(&self, index: usize, rect: &Rect, values: &mut [f64]) -> Result<()> {
        self.quantities[index].quantify(rect, values)
    }

    /// It is not a number if it has a fault, or needs a total that is unknown.
    pub fn value(&self, index: usize, totals: &Totals) -> f64 {
        match self.calculations[index].run(|input, _| self.read(input, totals)) {
            Some([Value::Whole(number), Value::Whole(0)]) => number as f64,
            // Through its shortest decimal, so that 0.911 does not become 0.9110000133514404.
            Some([Value::Real(number), Value::Whole(0)]) => {
                number.to_string().parse().unwrap_or(f64::NAN)
            }
            _ => f64::NAN,
        }
    }

    fn read(&self, input: Input, totals: &Totals) -> Option<Value> {
        let (Input::Total(index) | Input::Mean(index)) = input else { return None };
        let total = &self.totals[index];
        let sum = match &total.source {
            Source::Weights(weights) => totals.weighted(|state| weights[usize::from(state)]),
            Source::Quantity(_) if totals.cells().is_infinite() && !total.spares_empty_space => {
                return None;
            }
            Source::Quantity(quantity) => totals.sum(*quantity),
        };
        if !sum.is_finite() {
            None
        } else if input == Input::Mean(index) {
            totals.cells().is_finite().then(|| Value::Real((sum / totals.cells()) as f32))
        } else if total.is_real {
            Some(Value::Real(sum as f32))
        } else {
            (sum.abs() <= Lowering::LARGEST_TOTAL as f64).then_some(Value::Whole(sum as i64))
        }
    }
}

/// The value for each state, if it depends on nothing else.
fn weights(lowering: &Lowering, Outcome { value, fault }: Outcome) -> Option<Vec<f64>> {
    let calculation = Calculation::new(&lowering.graph, [value, fault])?;
    let mut weights = Vec::new();
    for state in 0..lowering.state_count {
        let [value, fault] = calculation.run(|input, offset| {
            let is_own_state = input == Input::State && offset == Offset::default();
            is_own_state.then_some(Value::Whole(state.into()))
        })?;
        weights.push(if fault.whole() == 0 { value.in_64_bits() } else { f64::NAN });
    }
    Some(weights)
}
