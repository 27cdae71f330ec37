//! The table of a plugin that holds one [`Rule`].

use std::ffi::{CStr, c_char, c_void};

use super::instance::{self, borrow};
use super::params::{declare, read_values};
use super::text::{answer, c_string, guard, leak, leak_text, note_panics};
use crate::abi::Growable;
use crate::language::{EventList, Instance, Sites, StartRow};
use crate::{Events, Measures, Needs, Rect, Rule, Shape, StartCell, Totals, abi, rect};

/// Builds the plugin's table, which lives as long as the process. The host asks once.
pub fn table<R: Rule>() -> *const abi::Table {
    note_panics();
    let params = R::PARAMS.iter().map(declare).collect::<Vec<_>>().leak();
    leak(abi::Table {
        abi_major: abi::MAJOR,
        abi_minor: abi::MINOR,
        id: leak_text(R::ID),
        title: leak_text(R::TITLE),
        params: params.as_ptr(),
        param_count: params.len(),
        create: Some(create::<R>),
        destroy: Some(instance::destroy::<PerCell<R>>),
        step: Some(instance::step::<PerCell<R>>),
        extension: Some(extension::<R>),
        ..Default::default()
    })
}

/// A rule, which speaks of one cell, as an instance, which computes many.
struct PerCell<R> {
    rule: R,
    events: Option<Events>,
    measures: Measures,
}

impl<R: Rule> Instance for PerCell<R> {
    fn shape(&self) -> Shape {
        self.rule.shape()
    }

    fn step(&self, rect: &mut Rect) -> Result<(), String> {
        rect::step(&self.rule, rect);
        Ok(())
    }

    fn update(&self, sites: &mut Sites) -> Result<(), String> {
        sites.update(&self.rule);
        Ok(())
    }

    fn events(&self) -> Option<Events> {
        self.events.clone()
    }

    fn apply(&self, list: &mut EventList) -> Result<(), String> {
        let events = self.events.as_ref().ok_or("the rule has no events")?;
        list.react(&self.rule, &events.neighbors);
        Ok(())
    }

    fn needs(&self) -> Needs {
        self.rule.needs()
    }

    fn measures(&self) -> Measures {
        self.measures.clone()
    }

    fn measure(&self, index: usize, totals: &Totals) -> Result<f64, String> {
        Ok(self.rule.measure(&self.measures.names[index], totals))
    }

    fn quantify(&self, index: usize, rect: &Rect, values: &mut [f64]) -> Result<(), String> {
        for (row, line) in values.chunks_mut(rect.width).enumerate() {
            for (column, value) in line.iter_mut().enumerate() {
                *value = self.rule.quantity(index, &rect.cell(column, row));
            }
        }
        Ok(())
    }

    fn start(&self, row: &mut StartRow) -> Result<bool, String> {
        let mut has_start = false;
        for (column, cell) in row.cells.iter_mut().enumerate() {
            let start = StartCell { place: row.place.offset(column, 0), world: row.world };
            let state = self.rule.start(&start);
            has_start |= state.is_some();
            *cell = state.unwrap_or(0);
        }
        Ok(has_start)
    }

    fn state_name(&self, state: u8) -> Option<String> {
        self.rule.state_name(state)
    }

    fn state_color(&self, state: u8) -> Option<u32> {
        self.rule.state_color(state)
    }
}

unsafe extern "C" fn create<R: Rule>(
    values: *const *const abi::Value,
    instance: *mut *mut c_void,
    shape: *mut abi::Shape,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: the host passes one value for each declared parameter, and its own variables.
    unsafe {
        guard(error, || {
            let rule = R::new(&read_values(R::PARAMS, values))?;
            let per_cell = PerCell { events: rule.events(), measures: rule.measures(), rule };
            instance::hand_over(per_cell, instance, shape)?;
            Ok(abi::OK)
        })
    }
}

unsafe extern "C" fn extension<R: Rule>(name: *const c_char) -> *const c_void {
    // SAFETY: the host passes a C string.
    let name = unsafe { CStr::from_ptr(name) };
    if name == abi::NOTATION {
        let (parse, format) = (Some(parse::<R> as _), Some(format::<R> as _));
        return leak(abi::Notation { parse, format, ..Default::default() }).cast();
    }
    instance::extension::<PerCell<R>>(name)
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
    unsafe { answer(text, || borrow::<PerCell<R>>(instance).rule.notation()) }
}
