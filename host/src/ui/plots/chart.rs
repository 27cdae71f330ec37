//! Draws one plot of curves against the generation.

use egui::{Color32, Response, Ui, vec2};
use egui_plot::{AxisHints, GridInput, GridMark, Line, LineStyle, Plot, PlotUi, Points, VLine};

use super::curve::{Curve, stretches, thin};
use crate::session::SettingsMark;
use crate::ui::theme;
use crate::ui::widgets::{color32, named};
use crate::world::{Observable, Sample};

/// The most points that the curves of one plot have together.
const MOST_POINTS: usize = 12_000;
const MOST_POINTS_IN_A_CURVE: usize = 500;
/// A stretch that takes less than one part in this many of the plot would not show as a line.
const SHORTEST_LINE: f64 = 150.0;

/// The share of the generations that is left free at the right.
const RIGHT_MARGIN: f64 = 0.1;

/// What all plots of the panel share.
pub struct Chart<'a> {
    pub samples: &'a [Sample],
    /// The generation that the world is at, while that is in the past.
    pub cursor: Option<u64>,
    pub marks: &'a [SettingsMark],
    pub is_logarithmic: bool,
}

impl<'a> Chart<'a> {
    /// The samples to draw, if a plot has this many curves.
    pub fn chosen(&self, curves: usize) -> Vec<usize> {
        thin(self.samples, (MOST_POINTS / curves.max(1)).min(MOST_POINTS_IN_A_CURVE))
    }

    /// The generations at the left and the right end.
    fn span(&self) -> (f64, f64) {
        let first = self.samples.first().map_or(0.0, |sample| sample.generation as f64);
        let last = self.samples.last().map_or(0.0, |sample| sample.generation as f64);
        // Beyond 2^53, adding ten generations may change nothing, and an axis must have a length.
        (first, last.max(first + 10.0).max(first * (1.0 + 1e-9)))
    }

    /// The marks that lie so close to a generation that the pointer may mean them.
    pub fn marks_near(&self, generation: u64) -> impl Iterator<Item = &SettingsMark> {
        let (first, last) = self.span();
        let is_near = move |mark: &&SettingsMark| {
            mark.generation.abs_diff(generation) as f64 <= (last - first) / 80.0
        };
        self.marks.iter().filter(is_near)
    }

    /// Returns the sample under the pointer.
    pub fn show(
        &self,
        ui: &mut Ui,
        name: &str,
        height: f32,
        curves: &[&Curve],
    ) -> Option<(Response, &'a Sample)> {
        let is_logarithmic = self.is_logarithmic;
        let is_share = curves.iter().any(|curve| curve.observable == Observable::Activity);
        let label_at = move |position: f64| {
            let value = if is_logarithmic { 10f64.powf(position) } else { position };
            if is_share { format!("{}%", brief(100.0 * value)) } else { brief(value) }
        };
        // Labels that would overlap are all left out.
        let rows = f64::from((height - 40.0) / 19.0).clamp(2.0, 7.0);
        let (first, last) = self.span();
        let mut plot = Plot::new((name, is_logarithmic))
            .height(height)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .show_x(false)
            .show_y(false)
            .include_x(first)
            // The last number of the axis needs room for its right half.
            .include_x(last + RIGHT_MARGIN * (last - first))
            .set_margin_fraction(vec2(0.0, 0.05))
            .grid_spacing(4.0..=500.0)
            .x_grid_spacer(move |input| {
                round_marks(GridInput { bounds: (first, last), ..input }, 4.5, 1.0)
            })
            .y_grid_spacer(move |input| {
                round_marks(input, rows, if is_logarithmic { 1.0 } else { 0.0 })
            })
            .custom_x_axes(vec![
                AxisHints::new_x()
                    .label_spacing(10.0..=11.0)
                    .formatter(|mark, _| brief(mark.value)),
            ])
            .custom_y_axes(vec![
                AxisHints::new_y()
                    .min_thickness(42.0)
                    .label_spacing(8.0..=9.0)
                    .formatter(move |mark, _| label_at(mark.value)),
            ]);
        let chosen = self.chosen(curves.len());
        let lines: Vec<_> = curves
            .iter()
            .map(|curve| stretches(self.samples, &chosen, |sample| self.position(curve, sample)))
            .collect();
        if is_logarithmic {
            // The axis runs from one power of ten to another.
            let positions = || lines.iter().flatten().flatten().map(|&[_, position]| position);
            let lowest = positions().reduce(f64::min).unwrap_or(0.0).floor();
            plot =
                plot.include_y(lowest).include_y(positions().fold(lowest + 1.0, f64::max).ceil());
        } else {
            plot = plot.include_y(0.0).include_y(0.01);
        }
        let colors = theme::colors(ui);
        let shown = plot.show(ui, |plot| {
            for mark in
                self.marks.iter().filter(|mark| (first..=last).contains(&(mark.generation as f64)))
            {
                plot.vline(upright(mark.generation, colors.warning.gamma_multiply(0.6)));
            }
            for (curve, stretches) in curves.iter().zip(lines) {
                draw_curve(plot, curve, stretches, (last - first) / SHORTEST_LINE);
            }
            if let Some(cursor) = self.cursor {
                plot.vline(upright(cursor, colors.muted).style(LineStyle::dashed_dense()));
            }
            let sample = self.sample_under_pointer(plot)?;
            plot.vline(upright(sample.generation, colors.muted));
            Some(sample)
        });
        Some((named(shown.response, &format!("Plot of {name}")), shown.inner?))
    }

    /// Where a sample lies on the vertical axis. A logarithmic one has no place for 0 and below.
    fn position(&self, curve: &Curve, sample: &Sample) -> Option<f64> {
        // The span of an axis must not overflow.
        let value = curve.observable.read(sample).filter(|value| value.abs() < 1e100)?;
        match self.is_logarithmic {
            true if value > 0.0 => Some(value.log10()),
            true => None,
            false => Some(value),
        }
    }

    fn sample_under_pointer(&self, plot: &PlotUi) -> Option<&'a Sample> {
        if !plot.response().hovered() {
            return None;
        }
        let x = plot.pointer_coordinate()?.x;
        let after = self.samples.partition_point(|sample| (sample.generation as f64) < x);
        let distance = |sample: &&Sample| (sample.generation as f64 - x).abs();
        let around = self.samples[after.saturating_sub(1)..].iter().take(2);
        around.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

fn upright(generation: u64, color: Color32) -> VLine {
    VLine::new("", generation as f64).color(color)
}

/// Stretches that span fewer generations than `shortest_line` are drawn as dots.
fn draw_curve(plot: &mut PlotUi, curve: &Curve, stretches: Vec<Vec<[f64; 2]>>, shortest_line: f64) {
    let color = color32(curve.color);
    let colors = theme::colors(plot.ctx());
    // A color that is much like the plot's own needs a rim to show.
    let needs_rim = (color.intensity() - colors.field.intensity()).abs() < 0.22;
    let mut dots = Vec::new();
    for points in stretches {
        if points[points.len() - 1][0] - points[0][0] < shortest_line {
            dots.extend(points);
            continue;
        }
        if needs_rim {
            plot.line(
                Line::new("", points.clone()).color(colors.muted).width(3.0).allow_hover(false),
            );
        }
        plot.line(Line::new("", points).color(color).width(1.5).allow_hover(false));
    }
    let radius = if dots.len() < 40 { 2.2 } else { 1.1 };
    if needs_rim {
        plot.points(
            Points::new("", dots.clone())
                .color(colors.muted)
                .radius(radius + 0.7)
                .allow_hover(false),
        );
    }
    plot.points(Points::new("", dots).color(color).radius(radius).allow_hover(false));
}

/// Round numbers, with at most this many gaps in the whole range.
fn round_marks(
    GridInput { bounds: (min, max), .. }: GridInput,
    gaps: f64,
    least_step: f64,
) -> Vec<GridMark> {
    let least = ((max - min) / gaps).max(least_step);
    let unit = 10f64.powf(least.log10().floor());
    let step_size =
        unit * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * unit >= least).unwrap_or(10.0);
    // Adding zero turns -0 into 0, which would otherwise be labeled with its sign.
    let values =
        (0..8).map(|index| ((min / step_size).ceil() + f64::from(index)) * step_size + 0.0);
    values.filter(|&value| value <= max).map(|value| GridMark { value, step_size }).collect()
}

/// 12500 as "12.5k", without the rounding errors of the marks' arithmetic.
fn brief(number: f64) -> String {
    let rounded = |number: f64| format!("{number:.6e}").parse().unwrap_or(number);
    match number.abs() {
        0.0 | 1e-3..1e4 => rounded(number).to_string(),
        1e4..1e6 => format!("{}k", rounded(number / 1e3)),
        1e6..1e9 => format!("{}M", rounded(number / 1e6)),
        _ => format!("{:e}", rounded(number)),
    }
}

#[test]
fn one_sample_of_a_far_generation_has_an_axis() {
    let samples = [Sample { generation: 1 << 62, ..Sample::default() }];
    let chart = Chart { samples: &samples, cursor: None, marks: &[], is_logarithmic: false };
    let (first, last) = chart.span();
    assert!(first < last);
    egui_kittest::Harness::new_ui(|ui| {
        chart.show(ui, "counts", 100.0, &[]);
    })
    .run_steps(2);
}
