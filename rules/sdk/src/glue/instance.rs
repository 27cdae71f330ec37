//! The calls that take an instance, whether a rule or a language has made it.

use std::ffi::{CStr, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::{ptr, slice};

use super::boxed::{Boxed, borrow, unbox};
use super::rect::with_rect;
use super::text::{answer, guard, leak};
use super::{events, fields, measures};
use crate::abi::Growable;
use crate::chance::Place;
use crate::language::{Board, Instance, Sites, StartRow};
use crate::{World, abi};

pub unsafe extern "C" fn step<I: Instance>(
    instance: *const c_void,
    rect: *const abi::Rect,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: the instance is alive, and the rectangle has the halo that it has asked for.
    unsafe {
        let Boxed { instance, range, fields, .. } = unbox::<I>(instance);
        let raw = abi::Rect::read(rect);
        guard(error, || {
            with_rect(&raw, *range, fields, |rect| instance.step(rect))?;
            Ok(abi::OK)
        })
    }
}

/// The extensions that every instance has.
pub fn extension<I: Instance>(name: &CStr) -> *const c_void {
    if name == abi::SITES {
        leak(abi::Sites { update: Some(update::<I>), ..Default::default() }).cast()
    } else if name == abi::START {
        leak(abi::Start { fill: Some(start::<I>), ..Default::default() }).cast()
    } else if name == abi::STATES {
        let (name, color) = (Some(state_name::<I> as _), Some(state_color::<I> as _));
        let icon = Some(state_icon::<I> as _);
        leak(abi::States { name, color, icon, ..Default::default() }).cast()
    } else if name == abi::NEEDS {
        leak(abi::Needs { describe: Some(needs::<I>), ..Default::default() }).cast()
    } else if name == abi::EVENTS {
        leak(events::table::<I>()).cast()
    } else if name == abi::FIELDS {
        leak(fields::table::<I>()).cast()
    } else if name == abi::MEASURES {
        leak(measures::table::<I>()).cast()
    } else {
        ptr::null()
    }
}

unsafe extern "C" fn needs<I: Instance>(instance: *const c_void, list: *mut abi::NeedList) {
    // SAFETY: the instance is alive, and `list` points to the host's variable.
    unsafe { unbox::<I>(instance).needs.in_abi().write(list) }
}

unsafe extern "C" fn update<I: Instance>(
    instance: *const c_void,
    list: *const abi::SiteList,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: the instance is alive, and the world and the list have the sizes that they state.
    unsafe {
        let list = abi::SiteList::read(list);
        let (width, height) = (list.width as usize, list.height as usize);
        let stride = list.stride as usize;
        let board = Board {
            cells: slice::from_raw_parts_mut(list.cells, (height - 1) * stride + width),
            wraps: list.edges == abi::EDGES_WRAP,
            place: Place::new(list.seed, list.generation, list.x, list.y),
            world: &World::new(list.world),
            stride,
            width,
            height,
        };
        let mut sites = Sites { board, list: slice::from_raw_parts(list.sites.cast(), list.count) };
        guard(error, || {
            borrow::<I>(instance).update(&mut sites)?;
            Ok(abi::OK)
        })
    }
}

unsafe extern "C" fn start<I: Instance>(
    instance: *const c_void,
    row: *const abi::StartRow,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: the instance is alive, and the row is as wide as it says.
    unsafe {
        let raw = abi::StartRow::read(row);
        let width = raw.width as usize;
        let fields = unbox::<I>(instance).fields.pointers(raw.fields);
        let mut row = StartRow {
            cells: slice::from_raw_parts_mut(raw.cells, width),
            fields: fields.iter().map(|&first| slice::from_raw_parts_mut(first, width)).collect(),
            place: Place::new(raw.seed, raw.generation, raw.x, raw.y),
            world: &World::new(raw.world),
        };
        guard(error, || {
            let has_start = borrow::<I>(instance).start(&mut row)?;
            Ok(if has_start { abi::OK } else { abi::NONE })
        })
    }
}

unsafe extern "C" fn state_name<I: Instance>(
    instance: *const c_void,
    state: u8,
    name: *mut abi::Text,
) -> i32 {
    // SAFETY: the instance is alive, and `name` is the host's buffer.
    unsafe { answer(name, || borrow::<I>(instance).state_name(state)) }
}

unsafe extern "C" fn state_color<I: Instance>(
    instance: *const c_void,
    state: u8,
    rgb: *mut u32,
) -> i32 {
    // SAFETY: the instance is alive.
    let instance = unsafe { borrow::<I>(instance) };
    let Ok(Some(color)) = panic::catch_unwind(AssertUnwindSafe(|| instance.state_color(state)))
    else {
        return abi::NONE;
    };
    // SAFETY: `rgb` points to the host's variable.
    unsafe { *rgb = color };
    abi::OK
}

unsafe extern "C" fn state_icon<I: Instance>(
    instance: *const c_void,
    state: u8,
    answer: *mut abi::Icon,
) -> i32 {
    // SAFETY: the instance is alive.
    let instance = unsafe { borrow::<I>(instance) };
    let Ok(Some(icon)) = panic::catch_unwind(AssertUnwindSafe(|| instance.state_icon(state)))
    else {
        return abi::NONE;
    };
    // SAFETY: `answer` points to the host's variable.
    unsafe { icon.in_abi().write(answer) };
    abi::OK
}
