//! The window's icon, which is the packages' too.

use std::io::Cursor;

use macroquad::miniquad::conf::Icon;

const SIDE: usize = 256;

pub fn icon() -> Option<Icon> {
    let file = Cursor::new(include_bytes!("../../../icon.png"));
    let mut rgba = vec![0; 4 * SIDE * SIDE];
    png::Decoder::new(file).read_info().ok()?.next_frame(&mut rgba).ok()?;
    Some(Icon { small: shrink(&rgba), medium: shrink(&rgba), big: shrink(&rgba) })
}

/// Each pixel of the result is the one in the middle of its part of the picture.
fn shrink<const BYTES: usize>(rgba: &[u8]) -> [u8; BYTES] {
    let side = (BYTES / 4).isqrt();
    let middle_of = |part: usize| (2 * part + 1) * SIDE / (2 * side);
    let mut bytes = [0; BYTES];
    for (index, pixel) in bytes.chunks_exact_mut(4).enumerate() {
        let start = 4 * (middle_of(index / side) * SIDE + middle_of(index % side));
        pixel.copy_from_slice(&rgba[start..start + 4]);
    }
    bytes
}

#[test]
fn the_icon_is_opaque_but_for_its_corners() {
    let big = icon().unwrap().big;
    assert_eq!((big[3], big[4 * (32 * 64 + 32) + 3]), (0, 255));
}
