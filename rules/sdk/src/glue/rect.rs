//! Turns the host's rectangle of pointers into one of slices.

use std::slice;

use super::declared::DeclaredFields;
use crate::chance::Place;
use crate::{Rect, World, abi};

/// Calls `work` with the host's rectangle, whose halo is `range` wide. It has no output if `dst` is
/// null.
#[inline(always)]
pub unsafe fn with_rect<T>(
    raw: &abi::Rect,
    range: usize,
    fields: &DeclaredFields,
    work: impl FnOnce(&mut Rect) -> T,
) -> T {
    let (width, height) = (raw.width as usize, raw.height as usize);
    let (src_stride, dst_stride) = (raw.src_stride as usize, raw.dst_stride as usize);
    let padded = width.next_multiple_of(64);
    let halo = range * (src_stride + 1);
    let src_length = (height - 1) * src_stride + padded + 2 * halo;
    let dst_length = (height - 1) * dst_stride + padded;
    // SAFETY: the slices span exactly what the header lets a rule use.
    unsafe {
        let source = |&first: &*const f32| slice::from_raw_parts(first.sub(halo), src_length);
        let output = |&first: &*mut f32| slice::from_raw_parts_mut(first, dst_length);
        let src_fields: Vec<&[f32]> = fields.pointers(raw.src_fields).iter().map(source).collect();
        work(&mut Rect {
            src: slice::from_raw_parts(raw.src.sub(halo), src_length),
            dst: if raw.dst.is_null() {
                &mut []
            } else {
                slice::from_raw_parts_mut(raw.dst, dst_length)
            },
            place: Place::new(raw.seed, raw.generation, raw.x, raw.y),
            src_fields: &src_fields,
            dst_fields: fields.pointers(raw.dst_fields).iter().map(output).collect(),
            isa: raw.isa,
            world: &World::new(raw.world),
            range,
            src_stride,
            dst_stride,
            width,
            height,
        })
    }
}
