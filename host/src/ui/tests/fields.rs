//! Showing, reading and painting fields.

use super::*;
use crate::world::{ColorMap, Layer};

const POND: &[u8] = b"states water, lily
field depth = 0.0 in 0.0..4.0
field light = 1.0 in 0.0..1.0
next light = light
start 0
start depth = x == 0";

impl Window {
    fn point_at(&mut self, x: i64, y: i64) {
        let point = self.middle_of(x, y);
        self.send([Event::PointerMoved(point)]);
    }

    #[track_caller]
    fn has_frame_of(&mut self, layer: Layer) {
        self.until("the frame shows it", |window| window.experiment().frame.view.layer == layer);
    }
}

#[test]
fn the_states_and_one_field_are_turned_on_and_off() {
    let mut window = Window::with_files("pond", &[("rules/pond.ca", POND)]);
    window.click("Colors");
    window.has_frame_of(Layer::StatesOverField(0));
    for (label, layer) in [
        ("Show light", Layer::StatesOverField(1)),
        ("Show states", Layer::Field(1)),
        ("Show depth", Layer::Field(0)),
        ("Show states", Layer::StatesOverField(0)),
        ("Show depth", Layer::States),
        ("Show states", Layer::Field(0)),
    ] {
        window.click(label);
        window.has_frame_of(layer);
    }
    window.click("Color map");
    window.click("Gray");
    assert_eq!(window.experiment().color_map(), ColorMap::Gray);
    assert_eq!(window.harness.state().scene.as_ref().unwrap().colors[200].0, [200; 3]);
}

#[test]
fn a_brush_sets_a_field_and_the_pointer_reads_it() {
    let mut window = Window::with_files("pond", &[("rules/pond.ca", POND)]);
    window.click("Set depth");
    window.enter(Role::SpinButton, "Value of depth", "2.625");
    let [from, to] = [20, 40].map(|x| window.middle_of(x, 10));
    window.drag(from, to);
    window.point_at(30, 10);
    window.shows("depth = 2.625");
    window.has_population(0);

    window.click("Erase");
    window.send([Event::Text("i".into())]);
    let [from, to] = [-40, -20].map(|x| window.middle_of(x, -30));
    window.drag(from, to);
    window.point_at(-30, -30);
    window.shows("x -30, y -30: water (0)");
    window.shows("depth = 2.625");
}

#[test]
fn a_value_that_a_formula_refuses_is_named() {
    let blur = b"param weight = 1 in 0..9
field a = 0.0 in 0.0..1.0
kernel around = weight within 2
next a = around(a)";
    let mut window = Window::with_files("blur", &[("rules/blur.ca", blur)]);
    window.enter(Role::SpinButton, "Weight", "0");
    window.mentions("with `weight` set to 0, in the kernel `around`, the weights add up to 0");
    assert_eq!(window.param("weight"), Value::Integer(1));
}
