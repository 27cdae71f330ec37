//! The C ABI, field for field as in `include/rulelab.h`, which documents it.
//!
//! Rules written with [`Rule`](crate::Rule) never need this module. Its structs grow at their
//! ends, so other crates start from `default()`, which also sets `size`.
#![allow(missing_docs)]

use std::ffi::{CStr, c_char, c_void};
use std::{mem, ptr};

pub const MAJOR: u16 = 1;
pub const MINOR: u16 = 1;
pub const ENTRY: &CStr = c"rulelab_plugin";

pub const OK: i32 = 0;
pub const ERROR: i32 = 1;
pub const NONE: i32 = 2;

pub const KIND_INTEGER: u32 = 1;
pub const KIND_REAL: u32 = 2;
pub const KIND_BOOL: u32 = 3;
pub const KIND_CHOICE: u32 = 4;
pub const KIND_SET: u32 = 5;
pub const KIND_TEXT: u32 = 6;
pub const KIND_FILE: u32 = 7;

pub const PURE: u32 = 1;
pub const QUIESCENT: u32 = 2;
pub const SEES_EDGES: u32 = 4;
pub const MAY_FAIL: u32 = 8;
pub const FIELDS_ALONE: u32 = 16;
pub const HEXAGONAL: u32 = 32;
pub const MAX_ICON_SIDE: u32 = 32;
pub const MAX_RANGE: u32 = 500;

pub const ISA_SCALAR: u32 = 0;
pub const ISA_BASELINE: u32 = 1;
pub const ISA_AVX2: u32 = 2;
pub const ISA_AVX512: u32 = 3;

pub const EDGES_WRAP: u32 = 0;
pub const EDGES_DEAD: u32 = 1;
pub const EDGES_JOINED: u32 = 2;

pub const ORDER_SYNC: u32 = 0;
pub const ORDER_ASYNC: u32 = 1;

pub const IN_SYNC: u32 = 1;
pub const IN_ASYNC: u32 = 2;
pub const ON_WRAP: u32 = 1;
pub const ON_DEAD: u32 = 2;
pub const ON_PLANE: u32 = 4;

pub const MAX_RATE: f64 = 1e6;
pub const MAX_FIELDS: u32 = 8;
pub const MAX_MEASURES: u32 = 64;
pub const MAX_QUANTITIES: u32 = 256;

pub const BASE: &CStr = c"base";
pub const EVENTS: &CStr = c"events";
pub const FIELDS: &CStr = c"fields";
pub const MEASURES: &CStr = c"measures";
pub const NEEDS: &CStr = c"needs";
pub const LANGUAGE: &CStr = c"language";
pub const START: &CStr = c"start";
pub const NOTATION: &CStr = c"notation";
pub const SITES: &CStr = c"sites";
pub const STATES: &CStr = c"states";

/// A struct of the ABI. The other side's version of it may be shorter or longer than this one, so
/// never make a reference from the other side's pointer: copy with `read` and `write`.
///
/// # Safety
/// The type starts with its size as a `u32`, and any of its fields may be all zeros.
#[doc(hidden)]
pub unsafe trait Growable: Copy + Default {
    /// The size that it first had, which is the least that either side may send.
    const FIRST_SIZE: usize;

    /// Copies the other side's struct, with zero in the fields that it lacks. `size` stays theirs.
    ///
    /// # Safety
    /// `theirs` points to as many bytes as its `size` says.
    #[inline(always)]
    unsafe fn read(theirs: *const Self) -> Self {
        // SAFETY: no more than `size` bytes are read, and zeros are valid in every field.
        unsafe {
            let size = theirs.cast::<u32>().read_unaligned() as usize;
            if size >= size_of::<Self>() {
                return theirs.read_unaligned();
            }
            let mut ours: Self = mem::zeroed();
            ptr::copy_nonoverlapping(theirs.cast::<u8>(), (&raw mut ours).cast(), size);
            ours
        }
    }

    /// Fills the fields that the other side's struct has room for. `size` stays theirs.
    ///
    /// # Safety
    /// `theirs` points to as many writable bytes as its `size` says.
    unsafe fn write(self, theirs: *mut Self) {
        // SAFETY: no more than `size` bytes are written.
        unsafe {
            let size = theirs.cast::<u32>().read_unaligned();
            let common = size_of::<Self>().min(size as usize);
            ptr::copy_nonoverlapping((&raw const self).cast::<u8>(), theirs.cast(), common);
            theirs.cast::<u32>().write_unaligned(size);
        }
    }
}

/// Declares C structs that start with their size: their first fields, then those added since.
macro_rules! sized_structs {
    ($(
        $name:ident { $($field:ident: $type:ty,)* }
        $(+ since_1_1 { $($added:ident: $added_type:ty,)* })?
    )*) => {$(
        #[repr(C)]
        #[derive(Clone, Copy, Debug)]
        #[non_exhaustive]
        pub struct $name {
            pub size: u32,
            $(pub $field: $type,)*
            $($(pub $added: $added_type,)*)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    size: size_of::<Self>() as u32,
                    $($field: Default::default(),)*
                    $($($added: Default::default(),)*)?
                }
            }
        }

        // SAFETY: `size` comes first, and the fields are numbers, pointers and optional functions.
        unsafe impl Growable for $name {
            const FIRST_SIZE: usize = {
                #[repr(C)]
                struct Original(u32, $($type,)*);
                size_of::<Original>()
            };
        }

        // An older struct's size counts the padding at its end, so a field there would seem present.
        $($(const _: () = assert!(
            mem::offset_of!($name, $added) >= $name::FIRST_SIZE,
            "this field lies in the padding of the older struct; start the addition with a u64"
        );)*)?
    )*};
}

pub type Create =
    unsafe extern "C" fn(*const *const Value, *mut *mut c_void, *mut Shape, *mut Text) -> i32;
pub type CreateFromProgram = unsafe extern "C" fn(
    *const c_void,
    *const *const Value,
    *mut *mut c_void,
    *mut Shape,
    *mut Text,
) -> i32;
pub type WithDefaults =
    unsafe extern "C" fn(*const c_void, *const *const Value, u32, *mut Text) -> i32;
pub type Quantify =
    unsafe extern "C" fn(*const c_void, *const Rect, u32, *mut f64, *mut Text) -> i32;
pub type Finish = unsafe extern "C" fn(*const c_void, *const Totals, *mut f64, *mut Text) -> i32;

sized_structs! {
    Text {
        capacity: u32,
        data: *mut c_char,
    }
    Param {
        kind: u32,
        key: *const c_char,
        default_value: *const c_char,
        min: f64,
        max: f64,
        choices: *const *const c_char,
        extension: *const c_char,
    }
    Value {
        kind: u32,
        key: *const c_char,
        integer: i64,
        real: f64,
        set: u64,
        text: *const c_char,
        data: *const u8,
        data_length: usize,
    } + since_1_1 {
        file_text_length: u64,
        file_text: *const c_char,
    }
    Shape {
        states: u32,
        range: u32,
        flags: u32,
    } + since_1_1 {
        work: u64,
    }
    Rect {
        isa: u32,
        width: u32,
        height: u32,
        src: *const u8,
        src_stride: isize,
        dst: *mut u8,
        dst_stride: isize,
        x: i64,
        y: i64,
        generation: u64,
        seed: u64,
    } + since_1_1 {
        world: *const World,
        src_fields: *const *const f32,
        dst_fields: *const *mut f32,
    }
    World {
        edges: u32,
        width: u32,
        height: u32,
        left: i64,
        top: i64,
        locate: Option<unsafe extern "C" fn(*const World, *mut i64, *mut i64) -> i32>,
    }
    Table {
        abi_major: u16,
        abi_minor: u16,
        id: *const c_char,
        title: *const c_char,
        params: *const Param,
        param_count: usize,
        create: Option<Create>,
        destroy: Option<unsafe extern "C" fn(*mut c_void)>,
        step: Option<unsafe extern "C" fn(*const c_void, *const Rect, *mut Text) -> i32>,
        extension: Option<unsafe extern "C" fn(*const c_char) -> *const c_void>,
    }
    Sink {
        context: *mut c_void,
        set: Option<unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char)>,
    }
    Notation {
        parse: Option<unsafe extern "C" fn(*const c_char, *const Sink, *mut Text) -> i32>,
        format: Option<unsafe extern "C" fn(*const c_void, *mut Text) -> i32>,
    } + since_1_1 {
        random: Option<unsafe extern "C" fn(u64, *mut Text) -> i32>,
        parse_fallback: Option<unsafe extern "C" fn(*const c_char, *const Sink, *mut Text) -> i32>,
    }
    Base {
        rule: Option<unsafe extern "C" fn(*const c_void, *mut Text) -> i32>,
        state: Option<unsafe extern "C" fn(*const c_void, u8, *mut u8) -> i32>,
    }
    SiteList {
        edges: u32,
        width: u32,
        height: u32,
        cells: *mut u8,
        stride: isize,
        sites: *const u32,
        count: usize,
        x: i64,
        y: i64,
        generation: u64,
        seed: u64,
    } + since_1_1 {
        world: *const World,
    }
    Sites {
        update: Option<unsafe extern "C" fn(*const c_void, *const SiteList, *mut Text) -> i32>,
    }
    States {
        name: Option<unsafe extern "C" fn(*const c_void, u8, *mut Text) -> i32>,
        color: Option<unsafe extern "C" fn(*const c_void, u8, *mut u32) -> i32>,
    } + since_1_1 {
        icon: Option<unsafe extern "C" fn(*const c_void, u8, *mut Icon) -> i32>,
    }
    Icon {
        side: u32,
        is_tinted: u32,
        pixels: Pixels,
    }
    StartRow {
        width: u32,
        cells: *mut u8,
        x: i64,
        y: i64,
        generation: u64,
        seed: u64,
        world: *const World,
        fields: *const *mut f32,
    }
    Start {
        fill: Option<unsafe extern "C" fn(*const c_void, *const StartRow, *mut Text) -> i32>,
    }
    NeedList {
        order_mask: u32,
        edge_mask: u32,
        width_multiple: u32,
        height_multiple: u32,
        conserved: [u64; 4],
        abilities: *const c_char,
    }
    Needs {
        describe: Option<unsafe extern "C" fn(*const c_void, *mut NeedList)>,
    }
    EventPlan {
        neighbor_count: u32,
        neighbors: *const i32,
        rate: f64,
    }
    EventList {
        isa: u32,
        cells: *mut u8,
        stride: isize,
        world: *const World,
        count: usize,
        own: *const u32,
        other: *const u32,
        neighbor: *const u32,
        bits: *const u32,
        first_number: u64,
        generation: u64,
        seed: u64,
    }
    Events {
        describe: Option<unsafe extern "C" fn(*const c_void, *mut EventPlan) -> i32>,
        apply: Option<unsafe extern "C" fn(*const c_void, *const EventList, *mut Text) -> i32>,
    }
    Field {
        rest: f32,
        name: *const c_char,
        low: f32,
        high: f32,
        origin: *const c_char,
    }
    FieldList {
        count: u32,
        fields: *const Field,
    }
    Fields {
        describe: Option<unsafe extern "C" fn(*const c_void, *mut FieldList)>,
    }
    MeasureList {
        quantities: u32,
        names: *const *const c_char,
        range: u32,
    }
    Totals {
        cells: f64,
        counts: *const f64,
        sums: *const f64,
    }
    Measures {
        describe: Option<unsafe extern "C" fn(*const c_void, *mut MeasureList)>,
        quantify: Option<Quantify>,
        finish: Option<Finish>,
    }
    Source {
        name: *const c_char,
        text: *const c_char,
        text_length: usize,
    }
    Program {
        order: u32,
        handle: *const c_void,
        title: *const c_char,
        about: *const c_char,
        warnings: *const c_char,
        params: *const Param,
        param_count: usize,
    }
    Language {
        file_extension: *const c_char,
        compile: Option<unsafe extern "C" fn(*const Source, *mut Program, *mut Text) -> i32>,
        create: Option<CreateFromProgram>,
        destroy: Option<unsafe extern "C" fn(*mut c_void)>,
        step: Option<unsafe extern "C" fn(*const c_void, *const Rect, *mut Text) -> i32>,
        extension: Option<unsafe extern "C" fn(*const c_void, *const c_char) -> *const c_void>,
        with_defaults: Option<WithDefaults>,
        line_comment: *const c_char,
        keywords: *const c_char,
        built_ins: *const c_char,
        reference: *const c_char,
    }
}

/// A world's `locate` for wrapping and dead edges, in tests. No part of the ABI.
///
/// # Safety
/// All three pointers are valid, and the world's struct is of this version.
#[doc(hidden)]
pub unsafe extern "C" fn locate(world: *const World, x: *mut i64, y: *mut i64) -> i32 {
    // SAFETY: the caller's promise.
    let (world, x, y) = unsafe { (&*world, &mut *x, &mut *y) };
    let wrap = |position: i64, first: i64, length: u32| {
        first + position.wrapping_sub(first).rem_euclid(length.into())
    };
    let wrapped = (wrap(*x, world.left, world.width), wrap(*y, world.top, world.height));
    if world.edges != EDGES_WRAP && wrapped != (*x, *y) {
        return NONE;
    }
    *x = wrapped.0;
    *y = wrapped.1;
    OK
}

/// Whether the host's tables have a column of this name, so that no measure can. No part of the ABI.
#[doc(hidden)]
pub fn is_column_name(name: &str) -> bool {
    let is_count = name.strip_prefix("state_").is_some_and(|state| state.parse::<u8>().is_ok());
    is_count
        || matches!(name, "generation" | "population" | "activity" | "seed" | "outcome" | "period")
}

/// An icon's pixels, row by row, with `side` of them in each row.
#[repr(transparent)]
#[derive(Clone, Copy, Debug)]
pub struct Pixels(pub [u32; (MAX_ICON_SIDE * MAX_ICON_SIDE) as usize]);

impl Default for Pixels {
    fn default() -> Self {
        Self([0; _])
    }
}

/// The widest `ISA_` value that this processor can run. For the host; no part of the ABI.
#[doc(hidden)]
pub fn best_isa() -> u32 {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        if has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl") {
            return ISA_AVX512;
        }
        if has!("avx2") {
            return ISA_AVX2;
        }
    }
    ISA_BASELINE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_beyond_the_senders_size_read_as_zero() {
        let sent = Value { data_length: 3, file_text_length: 7, ..Default::default() };
        for (size, expected) in [(Value::FIRST_SIZE, 0), (size_of::<Value>(), 7)] {
            // SAFETY: the struct is at least as large as it says.
            let read = unsafe { Value::read(&Value { size: size as u32, ..sent }) };
            assert_eq!((read.size, read.data_length), (size as u32, 3));
            assert_eq!(read.file_text_length, expected);
        }
    }

    #[test]
    fn fields_beyond_the_receivers_size_are_not_written() {
        let size = Value::FIRST_SIZE as u32;
        let mut theirs = Value { size, file_text_length: 1, ..Default::default() };
        let ours = Value { data_length: 3, file_text_length: 7, ..Default::default() };
        // SAFETY: the struct is at least as large as it says.
        unsafe { ours.write(&mut theirs) };
        assert_eq!((theirs.size, theirs.data_length, theirs.file_text_length), (size, 3, 1));
    }
}
