//! The extension "events".

use std::ffi::c_void;
use std::slice;

use super::boxed::{borrow, unbox};
use super::text::guard;
use crate::abi::Growable;
use crate::language::{Board, EventList, Instance, Place};
use crate::{World, abi};

pub fn table<I: Instance>() -> abi::Events {
    abi::Events { describe: Some(describe::<I>), apply: Some(apply::<I>), ..Default::default() }
}

unsafe extern "C" fn describe<I: Instance>(
    instance: *const c_void,
    plan: *mut abi::EventPlan,
) -> i32 {
    // SAFETY: the instance is alive.
    let Some(events) = (unsafe { &unbox::<I>(instance).events }) else { return abi::NONE };
    let answer = abi::EventPlan {
        neighbor_count: events.neighbors.len() as u32,
        neighbors: events.neighbors.as_ptr().cast(),
        rate: events.rate,
        ..Default::default()
    };
    // SAFETY: `plan` points to the host's variable.
    unsafe { answer.write(plan) };
    abi::OK
}

unsafe extern "C" fn apply<I: Instance>(
    instance: *const c_void,
    list: *const abi::EventList,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: the instance is alive, and the world and the arrays have the sizes that they state.
    unsafe {
        let raw = abi::EventList::read(list);
        let abi::World { width, height, left, top, edges, .. } = abi::World::read(raw.world);
        let (width, height, stride) = (width as usize, height as usize, raw.stride as usize);
        let board = Board {
            cells: slice::from_raw_parts_mut(raw.cells, (height - 1) * stride + width),
            wraps: edges == abi::EDGES_WRAP,
            place: Place::new(raw.seed, raw.generation, left, top),
            world: &World::new(raw.world),
            stride,
            width,
            height,
        };
        let mut list = EventList {
            board,
            own: slice::from_raw_parts(raw.own, raw.count),
            other: slice::from_raw_parts(raw.other, raw.count),
            neighbor: slice::from_raw_parts(raw.neighbor, raw.count),
            bits: slice::from_raw_parts(raw.bits, raw.count),
            first_number: raw.first_number,
            isa: raw.isa,
        };
        guard(error, || {
            borrow::<I>(instance).apply(&mut list)?;
            Ok(abi::OK)
        })
    }
}
