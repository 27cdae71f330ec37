//! Identifying, other grids, random rules and hexagons, as the panels offer them.

use super::*;
use crate::world::{Lattice, Rect};

#[test]
fn the_world_or_the_selection_is_identified() {
    let preset = b"world.edges = 'infinite'\nspeed = 1\nstart.cells = '2o8b3o$2o!'";
    let mut window = Window::with_files("life", &[("presets/life/soup.toml", preset)]);
    window.click("Tools");
    window.click("Identify");
    window.shows("It settles into 2 objects.");
    window.shows("blinker");
    window.shows("xs4_33");

    let (_, canvas, _) = window.harness.state_mut().current().unwrap();
    canvas.selection.area = Some(Rect::new(-1, -1, 4, 4));
    window.click("Identify");
    window.shows("Alone on the plane: still life, xs4_33 (block).");
}

#[test]
fn a_sphere_is_chosen_from_the_list_and_made_square() {
    let mut window =
        Window::with_files("life", &[("presets/life/soup.toml", b"world.size = [40, 30]")]);
    window.click("World");
    window.harness.get_by_role_and_label(Role::ComboBox, "Other edges").click();
    window.click("Sphere");
    window.until("it is a sphere", |window| {
        let settings = &window.experiment().settings;
        format!("{} {}", settings.edges, settings.size) == "sphere 40x40"
    });
}

#[test]
fn the_button_picks_another_rule() {
    let mut window = Window::new("isotropic");
    let before = window.param("birth");
    window.click("Type a rule");
    window.click("Random rule");
    window.until("the rule has changed", |window| window.param("birth") != before);
}

#[test]
fn the_pointer_finds_the_hexagon_that_is_drawn() {
    let preset = b"world.size = [20, 20]\nparams.neighborhood = 'hex'\nparams.survival = [0]\nstart.density = 0";
    let mut window = Window::with_files("life", &[("presets/life/soup.toml", preset)]);
    window
        .until("it is drawn with hexagons", |window| window.camera().lattice == Lattice::Hexagonal);
    let middle = window.middle_of(3, -7);
    let width = window.camera().zoom as f32;
    assert!((window.middle_of(3, -6).x - (middle.x - width / 2.0)).abs() < 0.01);
    // This is near the hexagon's tip, beyond where a square would end.
    assert_eq!(window.camera().cell_at(middle + egui::vec2(0.0, 0.55 * width)), (3, -7));
    window.drag(middle, middle);
    window.has_population(1);
}
