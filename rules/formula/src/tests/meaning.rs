//! What the manual promises that a formula means.

use rulelab_sdk::language::{Instance, Language};
use rulelab_sdk::testing::{self, Grid};
use rulelab_sdk::{Order, Values, chance};

use super::{compile, grid};
use crate::Formula;

#[test]
fn operators_and_functions() {
    for claim in [
        "1 + 2 * 3 == 7 and 7 - 2 - 1 == 4",
        "-2^2 == -4 and 2^3^2 == 512 and (-2)^3 == -8 and (-2.0)^3 == -8",
        "2^-1 == 0.5 and 7 / 2 == 3.5 and 4^0.5 == 2",
        "-7 % 3 == 2 and 7 % -3 == -2 and 7.5 % 2 == 1.5",
        "div(7, 2) == 3 and div(-7, 2) == -4 and div(7, -2) == -4 and div(2^40 + 3, 2) == 2^39 + 1",
        "(1 < 2) + (2 < 3) == 2 and true + false == 1",
        "not 1 in 2..3 and 2 in 2..3 and 3 in 2..3 and 2.5 in 2..3",
        "5 in {1, 4..6} and not 3 in {1, 4..6} and not 0 in {}",
        "true or false and false",
        "(if false then 1 else if true then 2 else 3) == 2",
        "floor(-0.5) == -1 and abs(-3) == 3 and clamp(9, 1, 4) == 4 and max(1, 5, 3) == 5",
        "2^62 + (2^62 - 1) == 9223372036854775807 and 2^53 + 1 != 2^53",
        "0.1 + 0.2 == 0.3 and 1e-3 == .001 and 16777217.0 == 16777216",
        "exp(0) == 1 and log(1) == 0 and sqrt(9) == 3 and sin(0) == 0 and cos(0) == 1",
        "self == 0 or 1 % self == 0",
        "(if self > 0 then 1 % self else 5) == 5",
    ] {
        for (condition, expected) in [(claim.to_owned(), 1), (format!("not ({claim})"), 0)] {
            let mut world = grid(&["0"]);
            world.step(&compile(&format!("any -> 1 if {condition}"))).unwrap();
            assert_eq!(world.cells, [expected], "{condition}");
        }
    }
}

#[track_caller]
fn assert_step(text: &str, mut world: Grid, expected: &[&str]) {
    world.step(&compile(text)).unwrap();
    assert_eq!(world.cells, grid(expected).cells);
}

#[test]
fn the_first_transition_that_applies_wins_and_otherwise_the_cell_stays() {
    assert_step("states 4\n1 -> 2\nany -> 3 if self < 2", grid(&["012"]), &["322"]);
}

#[test]
fn the_middle_is_the_origin_and_y_points_down() {
    assert_step("any -> x == 0 and y == 1", grid(&["0000"; 3]), &["0000", "0000", "0010"]);
    assert_step("any -> at(0, 1)", grid(&["0", "0", "1"]), &["0", "1", "0"]);
}

#[test]
fn a_let_is_zero_beyond_a_dead_edge_and_may_be_defined_later() {
    let mut world = grid(&["000"]);
    world.wraps = false;
    assert_step("states 9\nany -> sum(other.one)\nlet one = 1 - self", world, &["121"]);
}

#[test]
fn keywords_and_built_ins_can_be_names() {
    let text = "param states = 3 in 2..9\nstates states named start, color, in\n\
        let count = count(color)\nlet x = count\nstart -> in if x in 1..8\ncolor -> start";
    assert_step(text, grid(&["0100"]), &["2020"]);
}

#[test]
fn layout_does_not_matter() {
    for text in [
        "any -> 1\n\n  # why\n\tif self == 0 # so\n1 -> 0",
        "    any -> 1\n        if self == 0\n    1 -> 0  ",
        "any\u{a0}->\u{a0}1 if self==0\r\n1\n  ->0\r\n",
    ] {
        assert_step(text, grid(&["01"]), &["10"]);
    }
}

#[test]
fn the_top_comment_is_the_title_and_the_about_text() {
    let text = "\n# Vote\n#\n# One\n# two.\n#\n# Three.\n\n# Not this.\nupdate async\n0 -> 1";
    let description = Formula::compile("a.ca", text).unwrap().describe();
    assert_eq!(description.title.as_deref(), Some("Vote"));
    assert_eq!(description.about, "One two.\n\nThree.");
    assert_eq!(description.order, Order::Async);
}

#[test]
fn parameters_of_each_kind_arrive() {
    let text = "param lit = false\nparam birth = {3} in 0..8\nparam radius = 1 in 1..3\n\
        param shape = moore of moore, von_neumann\nneighbors shape radius\nstates 30 named off\n\
        color off = \"#0000Ff\"\nany -> count(off) if lit and 2 in birth and shape != moore";
    let values = Values::new().with("lit", true).with("shape", "von-neumann").with("radius", 2);
    let values = values.with("birth", rulelab_sdk::Set::of(&[2]));
    let instance = testing::compile::<Formula>(text, values).unwrap();
    let mut world = grid(&["0"]);
    world.step(&instance).unwrap();
    assert_eq!(world.cells, [12]);
    assert_eq!((instance.state_name(0).unwrap(), instance.state_name(1)), ("off".into(), None));
    assert_eq!((instance.state_color(0), instance.state_color(1)), (Some(0xff), None));
}

#[test]
fn a_wide_neighborhood_is_counted_in_full() {
    let text = "neighbors circle 30\nany -> count(0) == 2932 and sum(other + 1) == 2932";
    let cells = (-30..=30).flat_map(|y| (-30..=30).map(move |x| x * x + y * y));
    assert_eq!(cells.filter(|&square| square <= 930).count(), 2933);
    assert_step(text, grid(&["00"]), &["11"]);
    assert_step("let far = at(250, 0)\nany -> at(250, 0).far", grid(&["001"]), &["100"]);
}

/// Saved worlds depend on these cells: they must never change.
#[test]
fn chance_has_test_vectors() {
    for (result, expected) in [
        ("random(256)", [91, 237, 224, 203]),
        ("floor(random() * 256)", [91, 237, 224, 203]),
        ("0 * chance(0.5) + random(100)", [75, 10, 65, 89]),
        ("sum(dx * dx * chance(0.5))", [1, 3, 3, 2]),
        ("pick()", [2, 3, 4, 4]),
    ] {
        let mut world = grid(&["1234"]);
        world.seed = 7;
        world.generation = 100;
        world.step(&compile(&format!("states 256\nany -> {result}"))).unwrap();
        assert_eq!(world.cells, expected, "{result}");
    }
    let from_the_sdk = [-2, -1, 0, 1].map(|x| (chance(7, 100, x, 0, 0) >> 24) as u8);
    assert_eq!(from_the_sdk, [91, 237, 224, 203]);
}

#[test]
fn two_cells_agree_on_a_draw_across_the_seam() {
    let text = "states 256\nlet mine = random(256)\nany -> if y == 0 then mine else at(1, 1).mine";
    let mut world = Grid::new(5, 2);
    world.step(&compile(text)).unwrap();
    let (seen, own) = world.cells.split_at_mut(5);
    own.rotate_left(1);
    assert_eq!(seen, own);
    assert_ne!(own[0], own[1]);
}

#[test]
fn a_start_reads_the_size_and_draws_apart_from_the_first_step() {
    let mut world = Grid::new(5, 3);
    assert_eq!(world.start(&compile("0 -> 1")), Ok(false));
    let framed = "let edge = floor(width / 2)\nstart abs(x) == edge or y == height - 2\n0 -> 1";
    assert_eq!(world.start(&compile(framed)), Ok(true));
    assert_eq!(world.cells, grid(&["10001", "10001", "11111"]).cells);

    let noise = compile("states 256\nlet noise = random(256)\nstart noise\nany -> noise");
    world.start(&noise).unwrap();
    let first = world.cells.clone();
    world.step(&noise).unwrap();
    assert_ne!(world.cells, first);
}
