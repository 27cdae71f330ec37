//! `controls.toml`: a rule's panel, colors, random fill and measures.

use std::collections::BTreeMap;

use super::document::{self, Item, Located, Table};
use super::{Brush, File, Stamp, appearance, brush, built_in_file, fill, measures, stamps};
use crate::format::decode;
use crate::world::{
    Advice, Appearance, Description, Field, Fill, Location, Observable, Palette, ParamKind,
    Problem, Result, StateTotal, Traits, label_for,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Controls {
    pub title: Option<String>,
    pub about: String,
    pub default_preset: Option<Located<String>>,
    /// What to suggest when the world has stopped changing.
    pub when_frozen: Option<String>,
    pub palette: Palette,
    pub appearance: Option<Located<Appearance>>,
    pub fill: Fill,
    /// Where `[fill]` is, if it takes the place of a start that the rule may have.
    overriding_fill: Option<Location>,
    /// Only those that the file lists; see [`Self::all_sliders`].
    sliders: Vec<Slider>,
    brushes: Vec<Located<Brush>>,
    pub stamps: Vec<Stamp>,
    /// Only those that the file lists; see [`Self::all_measures`].
    pub measures: Vec<StateTotal>,
    /// What the file says to no effect.
    pub warnings: Vec<Problem>,
    /// The file's text, for a saved world to carry. `None` if there is no file.
    pub text: Option<String>,
}

/// The control for one parameter. Only a number's is really a slider.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slider {
    pub param: String,
    pub label: String,
    pub help: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub step: Option<f64>,
    pub logarithmic: bool,
    pub refill: bool,
    /// For a choice: what to call each key.
    pub labels: BTreeMap<String, String>,
}

impl Controls {
    pub fn parse(file: &File, rule: &Description) -> Result<Self> {
        let keys = [
            "title",
            "about",
            "default_preset",
            "when_frozen",
            "palette",
            "view",
            "fill",
            "slider",
            "brush",
            "stamp",
            "measure",
        ];
        document::read(file, &keys, |root| {
            let mut warnings = Vec::new();
            let fill = fill::read(root.table("fill", &fill::KEYS)?, &mut warnings)?;
            warnings.extend(replaced_by_measures(file, root));
            Ok(Self {
                title: root.optional("title", Item::text)?,
                about: root.optional("about", Item::text)?.unwrap_or_default(),
                default_preset: root.optional("default_preset", Item::located)?,
                when_frozen: root.optional("when_frozen", Item::text)?,
                palette: root.palette()?.unwrap_or_default(),
                appearance: appearance::read(root.table("view", &appearance::KEYS)?)?,
                overriding_fill: root
                    .get("fill")
                    .filter(|_| !fill.yields_to_rule)
                    .map(Item::location),
                fill,
                sliders: sliders(root, rule, &mut warnings)?,
                brushes: brush::read(root, &mut warnings)?,
                stamps: stamps::read(root)?,
                measures: measures::read(root, rule, &mut warnings)?,
                warnings,
                text: Some(decode(&file.bytes()?).into_owned()),
            })
        })
    }

    /// A control for each of the rule's parameters: the listed ones first.
    pub fn all_sliders(&self, rule: &Description) -> Vec<Slider> {
        let listed =
            self.sliders.iter().filter(|slider| rule.param(&slider.param).is_ok()).cloned();
        let others = (rule.params.iter())
            .filter(|param| self.sliders.iter().all(|slider| slider.param != param.key))
            .map(|param| Slider {
                param: param.key.clone(),
                label: label_for(&param.key),
                ..Slider::default()
            });
        listed.chain(others).collect()
    }

    /// The listed brushes, or else one to draw and one to erase, and then one for each field.
    pub fn all_brushes(&self, rule: &Traits) -> Vec<Brush> {
        let mut brushes: Vec<Brush> =
            self.brushes.iter().map(|brush| brush.value.clone()).collect();
        let eraser = Brush::eraser(self.fill.background, &rule.fields);
        let of_fields = rule.fields.iter().map(Brush::of_field);
        if brushes.is_empty() && rule.fields_alone {
            return of_fields.chain([eraser]).collect();
        }
        if brushes.is_empty() {
            brushes = vec![Brush::plain("Draw", self.fill.states), eraser];
        }
        brushes.extend(of_fields);
        brushes
    }

    /// Tells of each field that is named here, and that the rule lacks.
    pub fn unknown_fields(&self, rule: &Traits) -> Vec<Problem> {
        let mut warnings = Vec::new();
        if let Some(Located { value: Appearance { shown: Some(shown), .. }, location }) =
            &self.appearance
            && let Err(cause) = shown.layer(rule)
        {
            warnings.push(location.problem(format!("`show` has no effect: {cause}")));
        }
        for Located { value: brush, location } in &self.brushes {
            for setting in &brush.sets {
                if let Err(cause) = Field::find(&rule.fields, &setting.name) {
                    warnings.push(
                        location.problem(format!("part of this brush has no effect: {cause}")),
                    );
                }
            }
        }
        warnings
    }

    /// The rule's own measures, and the listed ones.
    pub fn all_measures(&self, rule: &Traits) -> Vec<Observable> {
        Observable::measures(&rule.measures, &self.measures)
    }

    /// Says that a rule's own start has no effect, if that is so.
    pub fn unused_start(&self, rule: &Traits) -> Option<Problem> {
        let location = self.overriding_fill.as_ref().filter(|_| rule.has_start)?;
        Some(location.problem(
            "this `[fill]` replaces the rule's own `start`; to use that, remove `states`, `weights` and `density` here",
        ))
    }

    pub fn refills(&self, param: &str) -> bool {
        self.sliders.iter().any(|slider| slider.param == param && slider.refill)
    }
}

impl Slider {
    pub fn label_of(&self, choice: &str) -> String {
        self.labels.get(choice).cloned().unwrap_or_else(|| label_for(choice))
    }
}

/// Whoever writes a file with nothing but measures expects them to be added to a built-in's controls.
fn replaced_by_measures(file: &File, root: Table) -> Option<Problem> {
    built_in_file(&file.name)?;
    let [only] = root.items()[..] else { return None };
    (only.key == "measure").then(|| {
        only.problem(format!(
            "this file replaces the built-in controls, with their default preset, fill and measures; \
             to keep those, move it away, {}, and add your lines to the copy",
            Advice::CopyControls
        ))
    })
}

fn sliders(root: Table, rule: &Description, warnings: &mut Vec<Problem>) -> Result<Vec<Slider>> {
    let keys = ["param", "label", "help", "min", "max", "step", "logarithmic", "refill", "labels"];
    let tables = root.optional("slider", |item| item.tables_of(&keys))?;
    let mut sliders: Vec<Slider> = Vec::new();
    for (table, location) in tables.unwrap_or_default() {
        let slider = match slider(table, &location, rule) {
            Ok(slider) => slider,
            // A script's parameters change with each edit, and that must not cost it its controls.
            Err(mut problem) if rule.is_script => {
                problem.cause = format!("this slider is left out: {}", problem.cause);
                warnings.push(problem);
                continue;
            }
            Err(problem) => return Err(problem),
        };
        if sliders.iter().any(|other| other.param == slider.param) {
            return Err(location.problem(format!("`{}` already has a slider", slider.param)));
        }
        sliders.push(slider);
    }
    Ok(sliders)
}

fn slider(table: Table, location: &Location, rule: &Description) -> Result<Slider> {
    let named = table
        .get("param")
        .ok_or_else(|| location.problem("a slider needs `param`, the key of a parameter"))?;
    let param = rule.param(&named.text()?).map_err(|cause| named.problem(cause))?;
    let key = &param.key;
    let limits = |item: Item| {
        let cause = || format!("`{}` is for numbers, but `{key}` is {}", item.key, param.kind);
        param.kind.limits().ok_or_else(|| item.problem(cause()))
    };
    let within = |item: Item| limits(item).and_then(|(min, max)| item.real(min..=max));
    let min = table.optional("min", within)?;
    let max = table.optional("max", within)?;
    if let Some((min, max)) = min.zip(max).filter(|(min, max)| min > max) {
        return Err(
            location.problem(format!("the slider's `min`, {min}, is above its `max`, {max}"))
        );
    }
    let step = |item: Item| limits(item).and_then(|_| item.real(1e-12..=1e12));
    let label = |item: Item| match &param.kind {
        ParamKind::Choice(keys) => {
            let index =
                ParamKind::choose(key, item.key, keys).map_err(|cause| item.problem(cause))?;
            Ok((keys[index].clone(), item.text()?))
        }
        other => Err(item.problem(format!("`labels` is for choices, but `{key}` is {other}"))),
    };
    Ok(Slider {
        param: key.clone(),
        label: table.optional("label", Item::text)?.unwrap_or_else(|| label_for(key)),
        help: table.optional("help", Item::text)?.unwrap_or_default(),
        step: table.optional("step", step)?,
        logarithmic: table
            .optional("logarithmic", |item| limits(item).and_then(|_| item.bool()))?
            .unwrap_or(false),
        refill: table.optional("refill", Item::bool)?.unwrap_or(false),
        labels: table
            .optional("labels", |item| item.table()?.items().into_iter().map(label).collect())?
            .unwrap_or_default(),
        min,
        max,
    })
}
