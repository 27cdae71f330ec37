//! Brushes: the `[[brush]]` sections of `controls.toml`, and those that a rule gets without asking.

use super::document::{Item, Located, Table};
use super::fill;
use crate::world::{Field, FieldSetting, Problem, Result, States, Stroke, Target};

const FIELD_RADIUS: u32 = 8;
const FIELD_SOFTNESS: f64 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Brush {
    pub label: String,
    pub help: String,
    pub paints: States,
    pub spares: States,
    pub sets: Vec<FieldSetting>,
    pub radius: u32,
    pub density: f64,
    /// The share of the radius over which the effect on fields fades out.
    pub softness: f64,
}

impl Brush {
    pub fn plain(label: &str, paints: States) -> Self {
        Self {
            label: label.into(),
            help: String::new(),
            paints,
            spares: States::default(),
            sets: Vec::new(),
            radius: 0,
            density: 1.0,
            softness: FIELD_SOFTNESS,
        }
    }

    /// Sets one field, at first to the end of its range that is farther from rest.
    pub fn of_field(field: &Field) -> Self {
        let value = if field.share_of_range(field.rest) > 0.5 { field.low } else { field.high };
        Self {
            sets: vec![FieldSetting { name: field.name.clone(), target: Target::Value(value) }],
            radius: FIELD_RADIUS,
            ..Self::plain(&format!("Set {}", field.name), States::default())
        }
    }

    /// Paints the `background`, and puts all `fields` to rest.
    pub fn eraser(background: States, fields: &[Field]) -> Self {
        Self {
            sets: FieldSetting::of_each(fields, |_| Target::Rest),
            radius: if fields.is_empty() { 0 } else { FIELD_RADIUS },
            ..Self::plain("Erase", background)
        }
    }

    /// Whether it sets single cells for certain, so that a click on such a cell can mean "erase".
    pub fn is_pencil(&self) -> bool {
        self.radius == 0 && self.density == 1.0 && self.sets.is_empty()
    }

    /// A straight piece of a drag. Pieces with one `seed` hit the same cells where they overlap.
    pub fn stroke(&self, from: (i64, i64), to: (i64, i64), seed: u64) -> Stroke {
        let &Self { radius, density, paints, spares, softness, .. } = self;
        Stroke {
            from,
            to,
            radius,
            density,
            paints,
            spares,
            sets: self.sets.clone(),
            softness,
            seed,
            ..Stroke::default()
        }
    }
}

/// Each has the location of its `sets`, which can be checked only once the rule's fields are known.
pub fn read(root: Table, warnings: &mut Vec<Problem>) -> Result<Vec<Located<Brush>>> {
    let keys = ["label", "help", "paints", "spares", "sets", "radius", "density", "softness"];
    let tables = root.optional("brush", |item| item.tables_of(&keys))?;
    let mut brushes = Vec::new();
    for (table, location) in tables.unwrap_or_default() {
        fill::warn_of_repeats(table.get("paints"), "list each state once", warnings)?;
        if let (Some(softness), None) = (table.get("softness"), table.get("sets")) {
            warnings.push(softness.problem(
                "`softness` has no effect on states; it is for a brush that `sets` fields",
            ));
        }
        let location = table.get("sets").map_or(location, Item::location);
        brushes.push(Located { value: brush(table)?, location });
    }
    Ok(brushes)
}

fn brush(table: Table) -> Result<Brush> {
    let sets = table.optional("sets", settings)?.unwrap_or_default();
    let mut default = Brush::plain("Draw", [1].into_iter().collect());
    if !sets.is_empty() {
        default.paints = States::default();
        default.radius = FIELD_RADIUS;
    }
    let radius = |item: Item| Ok(item.integer(0..=Stroke::MAX_RADIUS.into())? as u32);
    let share = |item: Item| item.real(0.0..=1.0);
    Ok(Brush {
        label: table.optional("label", Item::text)?.unwrap_or(default.label),
        help: table.optional("help", Item::text)?.unwrap_or(default.help),
        paints: table.optional("paints", Item::parsed)?.unwrap_or(default.paints),
        spares: table.optional("spares", Item::parsed)?.unwrap_or(default.spares),
        sets,
        radius: table.optional("radius", radius)?.unwrap_or(default.radius),
        density: table.optional("density", share)?.unwrap_or(default.density),
        softness: table.optional("softness", share)?.unwrap_or(default.softness),
    })
}

fn settings(item: Item) -> Result<Vec<FieldSetting>> {
    let table = item.table().map_err(|_| {
        item.problem("`sets` gives values to fields by their names, as in { u = 0.5, v = 0.25 }")
    })?;
    let setting = |item: Item| Ok(FieldSetting { name: item.key.into(), target: target(item)? });
    table.items().into_iter().map(setting).collect()
}

fn target(item: Item) -> Result<Target> {
    let text = item.spelled()?;
    if text.eq_ignore_ascii_case("rest") {
        return Ok(Target::Rest);
    }
    let number = |word: &str| word.parse().ok().filter(|value: &f32| value.is_finite());
    let numbers: Vec<Option<f32>> = text.split(',').map(number).collect();
    match numbers[..] {
        [Some(value)] => Ok(Target::Value(value)),
        [Some(low), Some(high)] if item.list().is_ok() => Ok(Target::Between(low, high)),
        _ => Err(item.problem(format!(
            "`{}` must be a number, two numbers to draw between, like [0.0, 1.0], or \"rest\"",
            item.key
        ))),
    }
}
