//! Lets instructions share registers, so that few are needed and all stay in the cache.

use super::{Instruction, Lane, Slot};

/// Renumbers the registers of one stage, whose `lanes` these are, to those of `shared`. It adds to
/// them where it must. An instruction's output is never one of its operands.
pub fn allocate(instructions: &mut [Instruction], lanes: &[Lane], shared: &mut Vec<Lane>) {
    let mut last_use = vec![0; lanes.len()];
    for (index, instruction) in instructions.iter().enumerate() {
        for operand in &instruction.operands {
            if let Slot::Register(register) = *operand {
                last_use[register] = index;
            }
        }
    }
    let mut free: Vec<usize> = (0..shared.len()).collect();
    let mut assigned = vec![0; lanes.len()];
    for (index, instruction) in instructions.iter_mut().enumerate() {
        if let Slot::Register(register) = &mut instruction.output {
            let lane = lanes[*register];
            assigned[*register] = match free.iter().rposition(|&other| shared[other] == lane) {
                Some(place) => free.remove(place),
                None => {
                    shared.push(lane);
                    shared.len() - 1
                }
            };
            *register = assigned[*register];
        }
        for operand in &mut instruction.operands {
            if let Slot::Register(register) = operand {
                let is_last_use = last_use[*register] == index;
                *register = assigned[*register];
                if is_last_use && !free.contains(register) {
                    free.push(*register);
                }
            }
        }
    }
}
