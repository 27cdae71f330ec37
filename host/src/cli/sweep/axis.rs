//! One `--vary KEY=VALUES`.

use clap::ValueEnum;

use super::options::MOST_RUNS;
use crate::catalog::{Located, Preset};
use crate::cli::output::warn;
use crate::world::{Description, Location, ParamKind, Size, Update, did_you_mean, quoted};

/// These can be varied for any rule, unless it has a parameter of the same name.
const SETTINGS: [&str; 4] = ["density", "edges", "size", "update"];

pub struct Axis {
    pub key: String,
    /// Each as `--set`, or the flag of that name, would spell it.
    pub values: Vec<String>,
    pub is_param: bool,
}

impl Axis {
    pub fn new(rule: &Description, key: &str, text: &str) -> Result<Self, String> {
        let kind = rule.param(key).ok().map(|param| &param.kind);
        let values = match kind {
            None if !SETTINGS.contains(&key) => {
                let keys = rule.params.iter().map(|param| &*param.key).chain(SETTINGS);
                return Err(format!(
                    "unknown parameter {}; {}",
                    quoted(key),
                    did_you_mean(key, keys)
                ));
            }
            Some(ParamKind::Set { .. }) => text.split(';').map(Into::into).collect(),
            Some(ParamKind::Integer { .. } | ParamKind::Real { .. }) => numbers(text)?,
            None if key == "density" => numbers(text)?,
            None if key == "size" => numbers(text)?.into_iter().map(square_if_one_side).collect(),
            // Text may hold commas of its own.
            _ => text.split(if text.contains(';') { ';' } else { ',' }).map(Into::into).collect(),
        };
        let spell = |value: String| match kind {
            Some(kind) => kind.parse(key, &value).map(|value| value.to_string()),
            None => {
                let mut layer = Preset::default();
                set(key, &value, &mut layer)?;
                Ok(layer.density.map_or(value.trim().to_lowercase(), |share| share.to_string()))
            }
        };
        let values = values.into_iter().map(spell).collect::<Result<_, _>>()?;
        Ok(Self { key: key.into(), values, is_param: kind.is_some() })
    }

    pub fn varies_world(&self) -> bool {
        self.key != "density" && !self.is_param
    }

    pub fn varies_fill_density(&self) -> bool {
        self.key == "density" && !self.is_param
    }

    /// Enters the value with this index in `layer`.
    pub fn apply(&self, index: usize, layer: &mut Preset) {
        let value = self.values[index].clone();
        let location = Location::file("--vary");
        if self.is_param {
            layer.params_location = Some(location.clone());
            layer.params.push((self.key.clone(), Located { value, location }));
        } else {
            // This cannot fail, since `new` has set each value once.
            let _ = set(&self.key, &value, layer);
        }
    }
}

fn set(setting: &str, value: &str, layer: &mut Preset) -> Result<(), String> {
    let wrong = |words| format!("`{setting}` cannot be {}; use {words}", quoted(value));
    let value = value.trim();
    match setting {
        "size" => layer.size = Some(value.parse::<Size>()?),
        "edges" => layer.edges = Some(value.parse()?),
        "update" => {
            layer.update = Some(Update::from_str(value, true).map_err(|_| wrong("sync or async"))?)
        }
        _ => layer.density = ParamKind::Real { min: 0.0, max: 1.0 }.parse(setting, value)?.number(),
    }
    Ok(())
}

fn square_if_one_side(size: String) -> String {
    match size.trim().parse::<u64>() {
        Ok(side) => format!("{side}x{side}"),
        Err(_) => size,
    }
}

/// Numbers and ranges, with commas between.
fn numbers(text: &str) -> Result<Vec<String>, String> {
    let mut all = Vec::new();
    for part in text.split([',', ';']) {
        let Some((first, rest)) = part.split_once("..") else {
            all.push(part.into());
            continue;
        };
        let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
        if let Some(factor) = step.trim().strip_prefix(['x', 'X', '×', '*']) {
            add_logarithmic_range(part, [first, last, factor], &mut all)?;
            continue;
        }
        let ([first, last, step], decimals) =
            scaled([first, last, step]).ok_or_else(|| no_range(part))?;
        if step <= 0 || last < first {
            return Err(format!("the range {} must rise, by a step above 0", quoted(part)));
        }
        let count = (last - first) / step + 1;
        if count + all.len() as i128 > MOST_RUNS.into() {
            return Err(format!(
                "{} has {count} values, but a sweep is limited to {MOST_RUNS} runs",
                quoted(part)
            ));
        }
        if count == 1 && last > first && !rest.contains(':') {
            warn([&Location::file("--vary").problem(format!(
                "the range {} rises by 1, so it has only its first value; add a step, as in 0..1:0.25",
                quoted(part)
            ))]);
        }
        let spell = |number: i128| {
            if decimals == 0 { number.to_string() } else { format!("{number}e-{decimals}") }
        };
        all.extend((0..count).map(|index| spell(first + index * step)));
    }
    Ok(all)
}

fn no_range(text: &str) -> String {
    format!("{} is no range; write it like 3..8, 0..1:0.25, 0.01..10:x2 or 2,3,5", quoted(text))
}

/// Adds the values from the first to the last, each so many times the one before.
fn add_logarithmic_range(
    text: &str,
    numbers: [&str; 3],
    all: &mut Vec<String>,
) -> Result<(), String> {
    let parse = |number: &str| number.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let [Some(first), Some(last), Some(factor)] = numbers.map(parse) else {
        return Err(no_range(text));
    };
    if first <= 0.0 || last < first || factor <= 1.0 {
        return Err(format!(
            "the range {} must start above 0 and rise, by a factor above 1",
            quoted(text)
        ));
    }
    let steps = (last.ln() - first.ln()) / factor.ln();
    if steps + all.len() as f64 >= MOST_RUNS as f64 || first * factor == first {
        return Err(format!(
            "{} has too many values; a sweep is limited to {MOST_RUNS} runs",
            quoted(text)
        ));
    }
    let mut value = first;
    loop {
        // Twelve digits hide the rounding errors, so that 0.1 times 3 makes exactly 0.3.
        let rounded: f64 = if value.fract() == 0.0 {
            value
        } else {
            format!("{value:.11e}").parse().unwrap_or(value)
        };
        if rounded > last && value > last {
            return Ok(());
        }
        all.push(rounded.to_string());
        value *= factor;
    }
}

/// The numbers as multiples of one power of ten, so that three steps of 0.1 make exactly 0.3.
fn scaled(texts: [&str; 3]) -> Option<([i128; 3], usize)> {
    let plain = |text: &str| match text.trim().parse::<i64>() {
        Ok(whole) => Some(whole.to_string()),
        Err(_) => text.trim().parse::<f64>().ok().map(|real| real.to_string()),
    };
    let texts: Vec<String> = texts.into_iter().map(plain).collect::<Option<_>>()?;
    let parts = || texts.iter().map(|text| text.split_once('.').unwrap_or((text, "")));
    let decimals = parts().map(|(_, fraction)| fraction.len()).max()?;
    let number = |(whole, fraction)| {
        format!("{whole}{fraction:0<decimals$}")
            .parse()
            .ok()
            .filter(|number: &i128| number.unsigned_abs() < 1 << 120)
    };
    Some((parts().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()?, decimals))
}
