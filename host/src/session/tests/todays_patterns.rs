//! Cells between a rule and its History form, other grids, random rules and hexagonal brushes.

use super::*;
use crate::support::assert_says;
use crate::support::naive::{Live, normalized, read_rle};
use crate::world::Axis;

/// A glider of all three kinds of live cell, beside dead cells of all three kinds.
const MARKED_GLIDER: &str = "x = 7, y = 3, rule = LifeHistory\n.A3.B$2.C3.D$E2A3.F!";

impl Lab {
    fn live(&mut self) -> Live {
        normalized(&self.world().1.live())
    }

    /// The cells that pasting this text offers to place.
    fn floated(&mut self, text: &str) -> Option<Live> {
        self.effects.clear();
        self.send(Command::Open(OpenRequest::Paste(text.into())));
        self.settle();
        let clip = self.effects.iter().find_map(|effect| match effect {
            Effect::FloatPaste(clip, _) => Some(clip),
            _ => None,
        })?;
        let cells = |run: &crate::world::Run| {
            Vec::from_iter((run.x..run.rect().right).map(|x| ((run.y, x), run.state)))
        };
        Some(normalized(&clip.runs.iter().flat_map(cells).collect()))
    }
}

#[test]
fn cells_paste_between_a_rule_and_its_history() {
    let mut lab = Lab::with_glider("size = [30, 30]");
    assert_eq!(lab.floated(MARKED_GLIDER), Some(read_rle(GLIDER)));
    assert_eq!(lab.floated("xq4_153"), Some(read_rle("3o$2bo$bo!")));
    // Another rule's history is a world of its own.
    assert_eq!(lab.floated(&MARKED_GLIDER.replace("Life", "tlife")), None);
    assert_eq!(lab.shown_rule(), "history");
    assert_eq!(
        lab.floated(&format!("x = 3, y = 3, rule = tlife\n{GLIDER}")),
        Some(read_rle(GLIDER))
    );
    assert_eq!(lab.floated(MARKED_GLIDER), Some(read_rle(MARKED_GLIDER)));
}

#[test]
fn a_rule_string_carries_cells_to_a_history_and_back() {
    let mut lab = Lab::with_glider("size = [30, 30]");
    lab.send(Command::SetRuleString("LifeHistory".into()));
    assert_eq!((lab.shown_rule(), lab.live()), ("history".into(), read_rle(GLIDER)));
    for _ in 0..4 {
        lab.step();
    }
    let with_envelope = lab.live();
    assert!(with_envelope.len() > 5);
    lab.send(Command::SetRuleString("HighLifeHistory".into()));
    assert_eq!((lab.shown_rule(), lab.live()), ("history".into(), with_envelope));
    lab.send(Command::SetRuleString("Star Wars".into()));
    assert_eq!((lab.shown_rule(), lab.live()), ("life".into(), read_rle(GLIDER)));
}

#[test]
fn a_rule_that_came_inside_a_pattern_can_be_pasted_into_its_world() {
    let mut lab = Lab::new("life", &[]);
    let header = "x = 2, y = 1, rule = Still\nAB!\n";
    let table = "@RULE Still\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none";
    assert_eq!(lab.floated(&format!("{header}{table}")), None);
    assert_eq!(lab.floated(header), Some(read_rle("AB!")));
}

#[test]
fn a_tube_asks_before_it_drops_cells_and_takes_none_beside_it() {
    let mut lab = Lab::with_glider("edges = 'infinite'");
    lab.paint(0, (-90, 1), (-90, 1));
    lab.paint(0, (0, 40), (0, 40));
    lab.resize(30, 10, Edges::Tube(Axis::X));
    assert_eq!(lab.state().cells_to_drop, Some(1));
    lab.send(EditCommand::AnswerDropQuestion(crate::session::DropAnswer::DropCells));
    lab.paint(0, (500, -20), (500, 20));
    lab.until("the stroke is cut off", |lab| lab.state().status.world.population == 5 + 1 + 10);
    lab.send(EditCommand::Move { area: Rect::new(0, 0, 3, 3), transform: None, by: (0, 3) });
    assert_says(&lab.complaints(), "outside the world of height 10");
}

#[test]
fn each_family_picks_random_rules_that_it_takes() {
    for rule in ["life", "isotropic", "larger-than-life", "elementary"] {
        let mut lab = Lab::new(rule, &[]);
        let mut picked = std::collections::BTreeSet::new();
        for seed in 0..6 {
            lab.send(Command::RandomRule(seed));
            picked.insert(lab.state().traits.notation.clone());
            assert_eq!((lab.complaints(), lab.state().refused_rule_string), (String::new(), None));
        }
        assert!(picked.len() > 4 && lab.shown_rule() == rule, "{picked:?}");
    }
}

#[test]
fn among_hexagons_a_brush_is_a_hexagon_and_a_line_has_no_gaps() {
    let mut lab = Lab::with_glider("size = [30, 30]");
    lab.send(Command::SetRuleString("B2/S34H".into()));
    lab.send(EditCommand::Clear);
    let brush = crate::catalog::Brush { radius: 2, ..lab.state().brushes()[0].clone() };
    lab.send(EditCommand::Paint(brush.stroke((0, 0), (0, 0), 1), Gesture::begin()));
    assert_eq!(lab.live(), read_rle("3o$4o$5o$b4o$2b3o!"));
    lab.send(EditCommand::Clear);
    // Northeast is no neighbor, so that way takes two steps for each.
    lab.paint(0, (0, 3), (3, 0));
    assert_eq!(lab.live().len(), 7);
}
