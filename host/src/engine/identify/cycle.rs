//! Finds when a figure returns to its shape, and names the object that it then is.

use super::figure::Figure;
use super::lab::Lab;
use crate::format::apgcode;
use crate::world::{Object, ObjectKind, Rect};

/// Finding an object's code takes all its phases at once, each in eight orientations.
const MOST_CELLS_IN_A_CODE: usize = 1 << 18;

/// How a figure returns to its shape.
pub struct Cycle {
    first: Figure,
    pub period: u64,
    pub by: (i64, i64),
    /// Of all its phases.
    pub bounds: Rect,
    /// The cells of all its phases together.
    pub cells: usize,
}

impl Cycle {
    /// `None` unless `figure` has its shape again within this many generations.
    pub fn of(lab: &Lab, figure: &Figure, longest: u64) -> Result<Option<Self>, String> {
        // Hardly an oscillator or a ship ever swells so much, while chaos soon does.
        let area =
            |phase: &Figure| phase.bounds().map_or(0, |bounds| bounds.width() * bounds.height());
        let most_area = 16 * area(figure) + (200 * lab.rule.traits.range as u64).pow(2);
        let mut bounds = figure.bounds().unwrap_or_default();
        let mut cells = 0;
        let mut phase = figure.clone();
        for period in 1..=longest {
            cells += phase.population();
            match lab.next(&phase)? {
                Some(next) if (1..=most_area).contains(&area(&next)) => phase = next,
                _ => break,
            }
            if let Some(by) = figure.moved_to(&phase) {
                return Ok(Some(Self { first: figure.clone(), period, by, bounds, cells }));
            }
            bounds = bounds.union(phase.bounds().unwrap_or(bounds));
        }
        Ok(None)
    }

    pub fn object(&self, lab: &Lab) -> Result<Object, String> {
        let period = self.period;
        let kind = ObjectKind::of(period, self.by);
        let mut apgcode = None;
        if lab.rule.states() == 2 && self.cells <= MOST_CELLS_IN_A_CODE {
            let positions = |form: &Figure| form.cells().map(|(position, _)| position).collect();
            let forms = Vec::from_iter(self.forms(lab)?.iter().map(positions));
            apgcode = apgcode::encode(kind, period, &forms);
        }
        let name = apgcode.as_deref().and_then(apgcode::name_of).map(String::from);
        Ok(Object { kind, period, apgcode, name })
    }

    /// Its phases in each orientation in which they follow one another too. That is every
    /// orientation, unless the rule has a direction or a hexagonal lattice.
    fn forms(&self, lab: &Lab) -> Result<Vec<Figure>, String> {
        let mut own = vec![self.first.clone()];
        for index in 0..self.period as usize {
            own.push(lab.next(&own[index])?.unwrap_or_default());
        }
        let mut forms = Vec::new();
        for number in 0..8 {
            let mut follows = true;
            let images = Vec::from_iter(own.iter().map(|phase| phase.image(number).normalized()));
            for [phase, expected] in images.array_windows() {
                follows = follows
                    && lab.next(phase)?.is_some_and(|next| next.moved_to(expected).is_some());
            }
            if follows {
                forms.extend(images);
            }
        }
        Ok(forms)
    }
}
