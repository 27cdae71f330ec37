//! The extension "measures".

use std::ffi::c_void;
use std::slice;

use super::boxed::{Boxed, unbox};
use super::rect::with_rect;
use super::text::guard;
use crate::abi::Growable;
use crate::language::Instance;
use crate::{Rect, Totals, abi};

pub fn table<I: Instance>() -> abi::Measures {
    abi::Measures {
        describe: Some(describe::<I>),
        quantify: Some(quantify::<I>),
        finish: Some(finish::<I>),
        ..Default::default()
    }
}

unsafe extern "C" fn describe<I: Instance>(instance: *const c_void, list: *mut abi::MeasureList) {
    // SAFETY: the instance is alive.
    let measures = unsafe { &unbox::<I>(instance).measures };
    let answer = abi::MeasureList {
        names: measures.pointers.as_ptr(),
        quantities: u32::try_from(measures.quantities).unwrap_or(u32::MAX),
        range: measures.range.into(),
        ..Default::default()
    };
    // SAFETY: `list` points to the host's variable.
    unsafe { answer.write(list) };
}

unsafe extern "C" fn quantify<I: Instance>(
    instance: *const c_void,
    rect: *const abi::Rect,
    quantity: u32,
    values: *mut f64,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: the instance is alive, the rectangle has the halo that its measures have asked for,
    // and there is a value for each cell.
    unsafe {
        let Boxed { instance, measures, fields, .. } = unbox::<I>(instance);
        let raw = abi::Rect::read(rect);
        let values = slice::from_raw_parts_mut(values, raw.width as usize * raw.height as usize);
        guard(error, || {
            let quantify = |rect: &mut Rect| instance.quantify(quantity as usize, rect, values);
            with_rect(&raw, measures.range.into(), fields, quantify)?;
            Ok(abi::OK)
        })
    }
}

unsafe extern "C" fn finish<I: Instance>(
    instance: *const c_void,
    totals: *const abi::Totals,
    values: *mut f64,
    error: *mut abi::Text,
) -> i32 {
    // SAFETY: the instance is alive, and the three arrays are as long as it has told the host.
    unsafe {
        let Boxed { instance, states, measures, .. } = unbox::<I>(instance);
        let raw = abi::Totals::read(totals);
        let totals = Totals {
            cells: raw.cells,
            counts: slice::from_raw_parts(raw.counts, *states),
            sums: match measures.quantities {
                0 => &[],
                count => slice::from_raw_parts(raw.sums, count),
            },
        };
        let values = slice::from_raw_parts_mut(values, measures.names.len());
        guard(error, || {
            for (index, value) in values.iter_mut().enumerate() {
                *value = instance.measure(index, &totals)?;
            }
            Ok(abi::OK)
        })
    }
}
