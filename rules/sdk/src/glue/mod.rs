//! The C functions behind [`export!`](crate::export). Not for direct use.
//!
//! Every function here relies on the host keeping the promises of `include/rulelab.h`.

mod params;
mod text;

use std::ffi::{CStr, c_char, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::{ptr, slice};

use self::params::{declare, read_file_text, read_value};
use self::text::{LAST_PANIC, answer, c_string, guard, leak, leak_text};
use crate::abi::Growable;
use crate::chance::Place;
use crate::{Rect, Rule, Shape, Values, abi, rect, sites};

/// Builds the plugin's table, which lives as long as the process. The host asks once.
pub fn table<R: Rule>() -> *const abi::Table {
    // A dynamic library has its own copy of std, so this hook sees only the rule's panics.
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map_or(String::new(), |at| format!(" at {at}"));
        let message = panic.payload_as_str().unwrap_or("no message");
        LAST_PANIC.set(format!("panicked{place}: {message}"));
    }));
    let params = R::PARAMS.iter().map(declare).collect::<Vec<_>>().leak();
    leak(abi::Table {
        abi_major: abi::MAJOR,
        abi_minor: abi::MINOR,
        id: leak_text(R::ID),
        title: leak_text(R::TITLE),
        params: params.as_ptr(),
        param_count: params.len(),
        create: Some(create::<R>),
        destroy: Some(destroy::<R>),
        step: Some(step::<R>),
        extension: Some(extension::<R>),
        ..Default::default()
    })
}

unsafe extern "C" fn create<R: Rule>(
    values: *const *const abi::Value,
    instance: *mut *mut c_void,
    shape: *mut abi::Shape,
    error: *mut abi::Text,
) -> i32 {
    let body = || {
        let mut all = Values::new();
        for (index, param) in R::PARAMS.iter().enumerate() {
            // SAFETY: the host passes one value for each declared parameter.
            unsafe {
                let value = abi::Value::read(*values.add(index));
                all = all.with(param.key, read_value(&value));
                if let Some(text) = read_file_text(&value) {
                    all.file_texts.insert(param.key.to_owned(), text);
                }
            }
        }
        let rule = R::new(&all)?;
        let Shape { states, range, pure, quiescent } = rule.shape();
        let answer = abi::Shape {
            states: states.into(),
            range: range.into(),
            flags: u32::from(pure) * abi::PURE + u32::from(quiescent) * abi::QUIESCENT,
            ..Default::default()
        };
        // SAFETY: both point to the host's variables.
        unsafe {
            answer.write(shape);
            *instance = Box::into_raw(Box::new(Instance { rule, range: range.into() })).cast();
        }
        Ok(abi::OK)
    };
    // SAFETY: `error` is the host's buffer.
    unsafe { guard(error, body) }
}

struct Instance<R> {
    rule: R,
    /// As the host was told. Slices are built from it, so `Rule::shape` is not asked again.
    range: usize,
}

unsafe extern "C" fn destroy<R: Rule>(instance: *mut c_void) {
    // SAFETY: `create` made this box, and the host destroys it once.
    let instance = unsafe { Box::from_raw(instance.cast::<Instance<R>>()) };
    // There is no way to report a panic from here.
    let _ = panic::catch_unwind(AssertUnwindSafe(|| drop(instance)));
}

unsafe extern "C" fn step<R: Rule>(
    instance: *const c_void,
    rect: *const abi::Rect,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: the instance is alive, and the slices span exactly what the header lets a rule use.
    unsafe {
        let Instance { rule, range } = &*instance.cast::<Instance<R>>();
        let raw = abi::Rect::read(rect);
        let (width, height) = (raw.width as usize, raw.height as usize);
        let (src_stride, dst_stride) = (raw.src_stride as usize, raw.dst_stride as usize);
        let padded = width.next_multiple_of(64);
        let halo = range * (src_stride + 1);
        let src_length = (height - 1) * src_stride + padded + 2 * halo;
        let mut rect = Rect {
            src: slice::from_raw_parts(raw.src.sub(halo), src_length),
            dst: slice::from_raw_parts_mut(raw.dst, (height - 1) * dst_stride + padded),
            place: Place::new(raw.seed, raw.generation, raw.x, raw.y),
            range: *range,
            src_stride,
            dst_stride,
            width,
            height,
        };
        guard(error, || {
            rect::step(rule, &mut rect, raw.isa);
            Ok(abi::OK)
        })
    }
}

unsafe extern "C" fn extension<R: Rule>(name: *const c_char) -> *const c_void {
    // SAFETY: the host passes a C string.
    let name = unsafe { CStr::from_ptr(name) };
    if name == abi::NOTATION {
        let (parse, format) = (Some(parse::<R> as _), Some(format::<R> as _));
        leak(abi::Notation { parse, format, ..Default::default() }).cast()
    } else if name == abi::SITES {
        leak(abi::Sites { update: Some(update::<R>), ..Default::default() }).cast()
    } else if name == abi::STATES {
        let (name, color) = (Some(state_name::<R> as _), Some(state_color::<R> as _));
        leak(abi::States { name, color, ..Default::default() }).cast()
    } else {
        ptr::null()
    }
}

unsafe extern "C" fn update<R: Rule>(
    instance: *const c_void,
    list: *const abi::SiteList,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: the instance is alive, and the world and the list have the sizes that they state.
    unsafe {
        let list = abi::SiteList::read(list);
        let (width, height) = (list.width as usize, list.height as usize);
        let stride = list.stride as usize;
        let mut world = sites::World {
            cells: slice::from_raw_parts_mut(list.cells, (height - 1) * stride + width),
            wraps: list.edges == abi::EDGES_WRAP,
            place: Place::new(list.seed, list.generation, list.x, list.y),
            stride,
            width,
            height,
        };
        guard(error, || {
            world.update(rule::<R>(instance), slice::from_raw_parts(list.sites.cast(), list.count));
            Ok(abi::OK)
        })
    }
}

unsafe extern "C" fn parse<R: Rule>(
    text: *const c_char,
    sink: *const abi::Sink,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: the host passes a C string and a working sink, which copies its arguments.
    unsafe {
        guard(error, || {
            let parsed = R::parse(&CStr::from_ptr(text).to_string_lossy());
            let sink = abi::Sink::read(sink);
            let (Some(values), Some(set)) = (parsed, sink.set) else { return Ok(abi::NONE) };
            for (key, value) in values?.by_key {
                set(sink.context, c_string(&key).as_ptr(), c_string(&value.spelled()).as_ptr());
            }
            Ok(abi::OK)
        })
    }
}

unsafe extern "C" fn format<R: Rule>(instance: *const c_void, text: *mut abi::Text) -> i32 {
    // SAFETY: the instance is alive, and `text` is the host's buffer.
    unsafe { answer(text, || rule::<R>(instance).notation()) }
}

unsafe extern "C" fn state_name<R: Rule>(
    instance: *const c_void,
    state: u8,
    name: *mut abi::Text,
) -> i32 {
    // SAFETY: the instance is alive, and `name` is the host's buffer.
    unsafe { answer(name, || rule::<R>(instance).state_name(state)) }
}

unsafe extern "C" fn state_color<R: Rule>(
    instance: *const c_void,
    state: u8,
    rgb: *mut u32,
) -> i32 {
    // SAFETY: the instance is alive.
    let rule = unsafe { rule::<R>(instance) };
    let Ok(Some(color)) = panic::catch_unwind(AssertUnwindSafe(|| rule.state_color(state))) else {
        return abi::NONE;
    };
    // SAFETY: `rgb` points to the host's variable.
    unsafe { *rgb = color };
    abi::OK
}

unsafe fn rule<'a, R>(instance: *const c_void) -> &'a R {
    // SAFETY: the caller has the pointer from `create`.
    unsafe { &(*instance.cast::<Instance<R>>()).rule }
}
