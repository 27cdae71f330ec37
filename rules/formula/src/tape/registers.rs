//! Lets instructions share registers, so that few are needed and all stay in the cache.

use super::{Action, Instruction, Lane, Slot};
use crate::graph::Value;

/// This many constants keep a register for good. Any others are filled in for each strip.
const MOST_CONSTANTS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Register {
    pub lane: Lane,
    /// The value that it always holds, if no instruction writes to it.
    pub constant: Option<Value>,
}

/// Renumbers the registers of one stage, whose `lanes` these are, to those of `shared`. It adds to
/// them where it must. An instruction's output is never one of its operands.
pub fn allocate(
    instructions: Vec<Instruction>,
    lanes: &[Lane],
    shared: &mut Vec<Register>,
) -> Vec<Instruction> {
    let mut last_use = vec![0; lanes.len()];
    for (index, instruction) in instructions.iter().enumerate() {
        for operand in &instruction.operands {
            if let Slot::Register(register) = *operand {
                last_use[register] = index;
            }
        }
    }
    let mut free: Vec<usize> =
        (0..shared.len()).filter(|&index| shared[index].constant.is_none()).collect();
    let mut assigned = vec![0; lanes.len()];
    let mut kept = Vec::new();
    for (index, mut instruction) in instructions.into_iter().enumerate() {
        if let Slot::Register(register) = &mut instruction.output {
            let lane = lanes[*register];
            if let Action::Fill(value) = instruction.action
                && let Some(constant) = constant_register(shared, lane, value)
            {
                assigned[*register] = constant;
                continue;
            }
            assigned[*register] = match free.iter().rposition(|&other| shared[other].lane == lane) {
                Some(place) => free.remove(place),
                None => {
                    shared.push(Register { lane, constant: None });
                    shared.len() - 1
                }
            };
            *register = assigned[*register];
        }
        for operand in &mut instruction.operands {
            if let Slot::Register(register) = operand {
                let is_last_use = last_use[*register] == index;
                *register = assigned[*register];
                if is_last_use && shared[*register].constant.is_none() && !free.contains(register) {
                    free.push(*register);
                }
            }
        }
        kept.push(instruction);
    }
    kept
}

fn constant_register(shared: &mut Vec<Register>, lane: Lane, value: Value) -> Option<usize> {
    let wanted = Register { lane, constant: Some(value) };
    let count = shared.iter().filter(|register| register.constant.is_some()).count();
    if !shared.contains(&wanted) && count < MOST_CONSTANTS {
        shared.push(wanted);
    }
    shared.iter().position(|register| *register == wanted)
}
