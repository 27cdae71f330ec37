//! The box in which the host holds an instance, from `create` to `destroy`.

use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};

use super::declared::{DeclaredFields, DeclaredMeasures};
use crate::abi::Growable;
use crate::language::Instance;
use crate::{Events, Needs, abi};

/// What the host's pointer points to. All but the instance is as the host was told. Slices are built
/// from that, so it is not asked for again.
pub struct Boxed<I> {
    pub instance: I,
    pub range: usize,
    pub states: usize,
    pub events: Option<Events>,
    pub fields: DeclaredFields,
    pub measures: DeclaredMeasures,
    pub needs: Needs,
}

/// Ends a `create` call, given the host's two variables.
pub unsafe fn hand_over<I: Instance>(
    made: I,
    instance: *mut *mut c_void,
    shape: *mut abi::Shape,
) -> Result<(), String> {
    let claims = made.shape();
    let answer = abi::Shape {
        states: claims.states.into(),
        range: claims.range.into(),
        work: claims.work,
        flags: u32::from(claims.pure) * abi::PURE
            + u32::from(claims.quiescent) * abi::QUIESCENT
            + u32::from(claims.sees_edges) * abi::SEES_EDGES
            + u32::from(claims.may_fail) * abi::MAY_FAIL
            + u32::from(claims.fields_alone) * abi::FIELDS_ALONE
            + u32::from(claims.hexagonal) * abi::HEXAGONAL,
        ..Default::default()
    };
    let boxed = Box::new(Boxed {
        range: claims.range.into(),
        states: claims.states.into(),
        events: made.events(),
        fields: DeclaredFields::new(&made.fields()),
        measures: DeclaredMeasures::new(made.measures(), claims.range),
        needs: made.needs(),
        instance: made,
    });
    // SAFETY: the caller's promise.
    unsafe {
        let is_first_abi = abi::Shape::read(shape).size as usize == abi::Shape::FIRST_SIZE;
        if is_first_abi && boxed.events.is_some() {
            return Err("this rule has `events`, which need a rulelab with ABI 1.1".into());
        }
        if is_first_abi && boxed.fields.count() > 0 {
            return Err("this rule has `fields`, which need a rulelab with ABI 1.1".into());
        }
        answer.write(shape);
        *instance = Box::into_raw(boxed).cast();
    }
    Ok(())
}

pub unsafe fn unbox<'a, I>(instance: *const c_void) -> &'a Boxed<I> {
    // SAFETY: the caller has the pointer from `hand_over`.
    unsafe { &*instance.cast::<Boxed<I>>() }
}

pub unsafe fn borrow<'a, I>(instance: *const c_void) -> &'a I {
    // SAFETY: the caller has the pointer from `hand_over`.
    unsafe { &unbox::<I>(instance).instance }
}

pub unsafe extern "C" fn destroy<I: Instance>(instance: *mut c_void) {
    // SAFETY: `hand_over` made this box, and the host destroys it once.
    let boxed = unsafe { Box::from_raw(instance.cast::<Boxed<I>>()) };
    // There is no way to report a panic from here.
    let _ = panic::catch_unwind(AssertUnwindSafe(|| drop(boxed)));
}
