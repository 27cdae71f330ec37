//! Turns a model into a graph, for one set of values of its parameters.

mod arithmetic;
mod context;
mod events;
mod fault;
mod fields;
mod neighbors;
mod term;

use std::rc::Rc;

pub use context::Setting;
pub use events::{LoweredEvent, Rewrite};
pub use fault::{Fault, Outcome};

use self::context::Context;
use self::fault::FaultKind;
use crate::check::{Model, Reads, Term, Transition};
use crate::error::Result;
use crate::graph::{Binary, Bounds, Graph, Input, NodeId, Unary, Value, Weights};
use crate::limits;
use crate::neighborhood::Offset;

/// What a cell becomes.
#[derive(Clone, Copy)]
pub struct NextState {
    /// From 0 to 255. It means nothing if there is a fault.
    pub state: NodeId,
    pub fault: NodeId,
    /// The result as a real, before it was made a state, for a fault's message.
    pub result: NodeId,
}

pub struct Lowering<'a> {
    pub graph: Graph,
    pub faults: Vec<Fault>,
    pub state_count: u16,
    pub offsets: Rc<[Offset]>,
    /// Each field's value in empty space.
    pub rests: Vec<f32>,
    /// The values of each cell that measures add up.
    pub totals: Vec<Outcome>,
    model: &'a Model,
    /// A set is a whole number with a bit for each member, and a choice is an index.
    params: &'a [Value],
    setting: Setting,
    /// Those of the model's lets that have been lowered.
    lets: Vec<Option<Outcome>>,
    /// Those of its kernels that have been weighed.
    kernels: Vec<Option<Weights>>,
    terms_visited: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(model: &'a Model, params: &'a [Value], setting: Setting) -> Result<Self> {
        let mut lowering = Self {
            graph: Graph::default(),
            faults: Vec::new(),
            state_count: 0,
            model,
            params,
            setting,
            offsets: Rc::default(),
            totals: Vec::new(),
            lets: vec![None; model.lets.len()],
            rests: Vec::new(),
            kernels: vec![None; model.kernels.len()],
            terms_visited: 0,
        };
        // The states, the neighbors and the kernels may depend on these, and the other lets on them.
        lowering.lower_lets(|reads| reads.only(Reads::PARAMS | Reads::DISTANCE))?;
        for field in &model.fields {
            let rest = lowering.rest_of(field)?;
            lowering.rests.push(rest);
        }
        let most_states = limits::STATES as i64;
        lowering.state_count =
            lowering.fixed_within(&model.state_count, 2, most_states, "the number of states")?
                as u16;
        let neighbors = &model.neighbors;
        let range =
            lowering.fixed_within(&neighbors.range, 1, limits::RANGE.into(), "the range")?;
        lowering.offsets = neighbors.shape(params).offsets(range as i32).into();
        lowering.lower_lets(|reads| setting != Setting::Start || !reads.any_of(Reads::CELLS))?;
        Ok(lowering)
    }

    fn lower_lets(&mut self, is_wanted: impl Fn(Reads) -> bool) -> Result<()> {
        for (index, value) in self.model.lets.iter().enumerate() {
            if self.lets[index].is_none() && is_wanted(value.reads) {
                self.lets[index] = Some(self.lower(value)?);
            }
        }
        Ok(())
    }

    pub fn lower(&mut self, term: &Term) -> Result<Outcome> {
        self.term(term, Context::Cell)
    }

    /// The value of a whole term that reads only parameters.
    pub fn fixed(&mut self, term: &Term) -> Result<i64> {
        Ok(self.fixed_value(term)?.whole())
    }

    fn fixed_value(&mut self, term: &Term) -> Result<Value> {
        let outcome = self.lower(term)?;
        match self.constant(outcome.fault).whole() {
            0 => Ok(self.constant(outcome.value)),
            code => Err(self.faults[code as usize - 1].error(0.0, "")),
        }
    }

    fn constant(&self, node: NodeId) -> Value {
        self.graph.value_of(node).expect("what reads only parameters is constant")
    }

    pub fn fixed_within(&mut self, term: &Term, low: i64, high: i64, what: &str) -> Result<i64> {
        let value = self.fixed(term)?;
        if (low..=high).contains(&value) {
            return Ok(value);
        }
        Err(term.position.error(format!("{what} is {value}, but it must be from {low} to {high}")))
    }

    /// The first transition that applies wins, so each is laid over those after it.
    pub fn next_state(&mut self) -> Result<NextState> {
        let mut cases = Vec::new();
        for transition in &self.model.transitions {
            let applies = self.applies(transition)?;
            if !self.graph.is_zero(applies.value) || !self.graph.is_zero(applies.fault) {
                cases.push((applies, self.state_from(&transition.to)?));
            }
        }
        let state = self.own_state();
        let mut next = self.faultless(state);
        let mut result = self.graph.unary(Unary::ToReal, state);
        for (applies, case) in cases.into_iter().rev() {
            next = self.choose(applies, Outcome { value: case.state, fault: case.fault }, next);
            result = self.graph.select(applies.value, case.result, result);
        }
        Ok(NextState { state: next.value, fault: next.fault, result })
    }

    /// Whether the cell is in the transition's state, and meets its condition.
    fn applies(&mut self, transition: &Transition) -> Result<Outcome> {
        let [always, never] = [1, 0].map(|truth| self.graph.whole(truth));
        let mut matches = always;
        if let Some(from) = &transition.from {
            let from = self.fixed(from)?;
            matches = self.is_in_state(from);
        }
        let matches = self.faultless(matches);
        let Some(condition) = &transition.condition else { return Ok(matches) };
        let condition = self.lower(condition)?;
        let fault = self.graph.select(matches.value, condition.fault, never);
        Ok(Outcome { value: self.graph.and(matches.value, condition.value), fault })
    }

    /// Lowers a term whose value must be a state.
    pub fn state_from(&mut self, term: &Term) -> Result<NextState> {
        self.state_in(term, Context::Cell)
    }

    fn state_in(&mut self, term: &Term, context: Context) -> Result<NextState> {
        let outcome = self.term(term, context)?;
        let last = i64::from(self.state_count) - 1;
        let result = self.to_real(outcome.value);
        let mut whole = outcome.value;
        let mut is_wrong = self.graph.whole(0);
        if self.graph[whole].bounds.is_real() {
            whole = self.graph.unary(Unary::Floor, result);
            let rounded = self.graph.unary(Unary::ToReal, whole);
            let is_whole = self.graph.binary(Binary::Equal, rounded, result);
            is_wrong = self.graph.not(is_whole);
        }
        let is_outside = self.graph.is_outside(whole, 0, last);
        is_wrong = self.graph.or(is_wrong, is_outside);
        let fault = Fault { position: term.position, kind: FaultKind::NoState(self.state_count) };
        let fault = self.failing_if(outcome, is_wrong, fault).fault;
        Ok(NextState { state: self.graph.clamp(whole, 0, u8::MAX.into()), fault, result })
    }

    /// What `results` simplify to in empty space, far from any edge.
    pub fn in_empty_space<const N: usize>(&mut self, results: [NodeId; N]) -> [NodeId; N] {
        self.graph.in_empty_space(&self.rests, results)
    }

    pub fn is_in_state(&mut self, state: i64) -> NodeId {
        let state = self.graph.whole(state);
        let own = self.own_state();
        self.graph.binary(Binary::Equal, own, state)
    }

    fn own_state(&mut self) -> NodeId {
        self.graph.input(Input::State, Bounds::Whole(0, i64::from(self.state_count) - 1))
    }

    fn faultless(&mut self, value: NodeId) -> Outcome {
        Outcome { value, fault: self.graph.whole(0) }
    }

    /// The outcome of an operation that cannot fail itself.
    fn derived(&mut self, value: NodeId, operands: &[Outcome]) -> Outcome {
        let mut fault = self.graph.whole(0);
        for operand in operands {
            fault = self.first_fault(fault, operand.fault);
        }
        Outcome { value, fault }
    }

    /// Adds a fault that happens if `condition` holds.
    fn failing_if(&mut self, outcome: Outcome, condition: NodeId, fault: Fault) -> Outcome {
        if self.graph.is_zero(condition) {
            return outcome;
        }
        let index = self.faults.iter().position(|known| *known == fault).unwrap_or_else(|| {
            self.faults.push(fault);
            self.faults.len() - 1
        });
        let [code, none] = [index as i64 + 1, 0].map(|code| self.graph.whole(code));
        let own = self.graph.select(condition, code, none);
        Outcome { fault: self.first_fault(outcome.fault, own), ..outcome }
    }

    /// Takes only the chosen branch's fault.
    fn choose(&mut self, condition: Outcome, first: Outcome, second: Outcome) -> Outcome {
        let value = self.graph.select(condition.value, first.value, second.value);
        let fault = self.graph.select(condition.value, first.fault, second.fault);
        Outcome { value, fault: self.first_fault(condition.fault, fault) }
    }

    /// The earlier fault is the likely cause of the later one.
    pub fn first_fault(&mut self, earlier: NodeId, later: NodeId) -> NodeId {
        if self.graph.is_zero(later) {
            return earlier;
        }
        let none = self.graph.whole(0);
        let is_fine = self.graph.binary(Binary::Equal, earlier, none);
        self.graph.select(is_fine, later, earlier)
    }
}
