//! What the manual promises about fields and kernels.

use rulelab_sdk::language::{Instance, Language};
use rulelab_sdk::testing::{self, Grid};
use rulelab_sdk::{Field, Values, abi};

use super::{compile, noise};
use crate::Formula;

const GRAY_SCOTT: &str = "param feed = 0.04 in 0.0..0.1
param kill = 0.06 in 0.0..0.1
field u = 1.0 in 0.0..1.0
field v = 0.0 in 0.0..0.5
let reaction = u * v * v
next u = u + 0.2 * laplacian(u) - reaction + feed * (1 - u)
next v = v + 0.1 * laplacian(v) + reaction - (feed + kill) * v";

const LENIA: &str = "field a = 0.0 in 0.0..1.0
let ring = 2 * r
let core = (4 * (ring % 1) * (1 - ring % 1))^4
kernel shell = core * (if ring < 1 then 1 else 0.5) within 13
let growth = 2 * max(0, 1 - (shell(a) - 0.5)^2 / (9 * 0.03^2))^4 - 1
next a = clamp(a + growth / 10, 0, 1)";

/// One row of cells with these fields.
fn row(fields: &[&[f32]]) -> Grid {
    let mut grid = Grid::new(fields[0].len(), 1);
    grid.fields = fields.iter().map(|values| values.to_vec()).collect();
    grid
}

#[test]
fn all_lines_read_the_old_generation_and_a_field_without_next_stays() {
    let text = "next a = b\nnext b = a\nany -> a > c\n\
        field a = 0 in 0..1\nfield b = 0 in 0..1\nfield c = 0 in 0..1";
    let mut world = row(&[&[1.0, 2.0], &[3.0, 4.0], &[1.5, 1.5]]);
    world.step(&compile(text)).unwrap();
    assert_eq!(world.fields, [[3.0, 4.0], [1.0, 2.0], [1.5, 1.5]]);
    assert_eq!(world.cells, [0, 1]);
}

#[test]
fn beyond_a_dead_edge_a_field_is_at_rest_and_a_let_is_zero() {
    for (value, expected) in [
        ("at(1, 0).u", [2.0, 8.0]),
        ("at(1, 0).copy", [2.0, 0.0]),
        ("laplacian(u)", [22.0, 17.0]),
        ("laplacian(copy)", [-2.0, -7.0]),
        ("cross(u)", [6.5, 6.25]),
        ("cross(copy)", [0.5, 0.25]),
    ] {
        let head = "field u = 8 in 0..1\nlet copy = u\nkernel cross = r within 1.1";
        let mut world = row(&[&[1.0, 2.0]]);
        world.wraps = false;
        world.step(&compile(&format!("{head}\nnext u = {value}"))).unwrap();
        assert_eq!(world.fields, [expected], "{value}");
    }
}

#[test]
fn the_rest_and_the_range_follow_the_parameters_and_the_next_line_is_to_blame() {
    let text = "param top = 2 in 1..9\nfield u = top / 2 in -top..top\nfield v = 0 in 0..1\n\
        next u = u / v";
    let instance = testing::compile::<Formula>(text, Values::new().with("top", 5)).unwrap();
    let u = Field::from_text("u".into(), 2.5, -5.0..=5.0, "test.ca:4:6".into());
    let v = Field::from_text("v".into(), 0.0, 0.0..=1.0, "test.ca:3:7".into());
    assert_eq!(instance.fields(), [u, v]);
    assert_eq!(Grid::new(1, 1).step(&instance).unwrap_err(), "test.ca:4:6: `u` is inf at (0, 0)");
}

#[test]
fn a_start_writes_only_what_has_a_line() {
    let head = "field u = 7 in 0..1\nfield v = 0 in 0..1\nnext u = v\nlet half = x / 2\n";
    let mut world = super::grid(&["101"]);
    assert_eq!(world.start(&compile(head)), Ok(false));
    assert_eq!(world.start(&compile(&format!("{head}start v = half"))), Ok(true));
    assert_eq!(world.fields, [[7.0; 3], [-0.5, 0.0, 0.5]]);
    assert_eq!(world.cells, [1, 0, 1]);
    let fault = world.start(&compile(&format!("{head}start v = 1 / x"))).unwrap_err();
    assert!(fault.starts_with("test.ca:5:13: the start at (0, 0) is inf"), "{fault}");
}

#[test]
fn measures_read_fields_and_their_neighbors() {
    let text = "field u = 0 in 0..1\nnext u = u\nmeasure mass = total(u)\nmeasure level = mean(u)\n\
        measure rising = total(at(2, 0).u > u)";
    assert_eq!(row(&[&[0.5, 1.0, 2.0, 0.5]]).measure(&compile(text)).unwrap(), [4.0, 1.0, 2.0]);
}

#[test]
fn a_kernel_hides_a_function_and_one_that_is_ruled_out_may_be_unfit() {
    let text = "param wide = false\nfield u = 0 in 0..1\nkernel sum = 1 within 1\n\
        kernel unfit = 0 within 999\nnext u = if wide then unfit(u) else 2 * sum(u)";
    let mut world = row(&[&[1.0, 2.0]]);
    world.step(&compile(text)).unwrap();
    assert_eq!(world.fields, [[2.0, 4.0]]);
    assert!(testing::compile::<Formula>(text, Values::new().with("wide", true)).is_err());
}

#[test]
fn a_copy_keeps_its_order() {
    let formula = Formula::compile("a.ca", GRAY_SCOTT).unwrap();
    let values = Values::new().with("feed", 0.02).with("kill", 0.06);
    assert_eq!(
        formula.with_defaults(&values, rulelab_sdk::Order::Async),
        Some(GRAY_SCOTT.replace("0.04", "0.02"))
    );
}

#[test]
fn tiles_and_rectangles_leave_no_seams() {
    let of_lets = "field u = 0.5 in 0..1\nkernel k = 1 - r within 4\nlet a = u * at(1, 2).u\n\
        let b = k(a) + random()\nnext u = laplacian(b) + k(a)\nany -> highest(other.b) > 1";
    for (text, field_count) in [(GRAY_SCOTT, 2), (LENIA, 1), (of_lets, 1)] {
        let instance = compile(text);
        for wraps in [true, false] {
            let mut whole = Grid::new(2100, 30);
            whole.wraps = wraps;
            whole.fields = noise(1, field_count, 2100 * 30);
            let mut in_parts = whole.clone();
            in_parts.isa = abi::ISA_BASELINE;
            whole.step(&instance).unwrap();
            in_parts.step_in_parts(&instance, 61, 7).unwrap();
            assert!(whole.fields == in_parts.fields && whole.cells == in_parts.cells, "{text}");
        }
    }
}

/// Saved worlds depend on these bits: they must never change.
#[test]
fn pinned_bits() {
    let digests = [(GRAY_SCOTT, 2), (LENIA, 1)].map(|(text, field_count)| {
        let instance = compile(text);
        let mut world = Grid::new(40, 30);
        world.fields = noise(1, field_count, 40 * 30);
        for _ in 0..3 {
            world.step(&instance).unwrap();
        }
        let bits = world.fields.iter().flatten().map(|value| u64::from(value.to_bits()));
        bits.fold(0u64, |digest, bits| digest.wrapping_mul(1_000_003).wrapping_add(bits))
    });
    assert_eq!(digests, [13_373_062_227_543_686_823, 746_617_661_849_666_367]);
}
