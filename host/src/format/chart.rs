//! Charts of averages against one key, as SVG.

use std::io::{self, Write};
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use crate::world::{Average, Color as StateColor};

const PANEL_SIZE: (u32, u32) = (480, 340);
const HEAD_HEIGHT: u32 = 64;
const LEGEND_ROW: u32 = 20;
const FONT: &str = "sans-serif";
/// Values of the key that span this factor or more may call for a logarithmic axis.
const WIDE_SPAN: f64 = 8.0;

pub struct Chart<'a> {
    pub title: &'a str,
    pub note: &'a str,
    pub key: &'a str,
    /// The key's values, which need not be numbers.
    pub values: &'a [String],
    /// All have the same lines.
    pub panels: Vec<Panel>,
}

pub struct Panel {
    pub title: String,
    /// Whether bars show each average's spread.
    pub has_bars: bool,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub label: String,
    /// One for each of the key's values.
    pub points: Vec<Average>,
}

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Linear,
    Logarithmic,
    /// The values are words, which stand side by side.
    Categories,
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

impl Chart<'_> {
    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut svg = String::new();
        self.draw(&mut svg).map_err(io::Error::other)?;
        out.write_all(svg.as_bytes())
    }

    fn draw(&self, svg: &mut String) -> Drawn {
        let columns = match self.panels.len() {
            ..=2 | 4 => 2,
            _ => 3,
        };
        let rows = self.panels.len().div_ceil(columns).max(1);
        let legend =
            self.panels.first().map(|panel| &panel.lines[..]).filter(|lines| lines.len() > 1);
        let legend = legend.unwrap_or_default();
        let head_height = HEAD_HEIGHT + LEGEND_ROW * legend.len().div_ceil(columns) as u32;
        let size = (PANEL_SIZE.0 * columns as u32, head_height + PANEL_SIZE.1 * rows as u32);
        let whole = SVGBackend::with_string(svg, size).into_drawing_area();
        whole.fill(&WHITE)?;
        // A long title shrinks until it fits.
        let title_size = (2.2 * f64::from(size.0) / self.title.chars().count() as f64).min(22.0);
        whole.draw(&Text::new(printable(self.title), (16, 14), (FONT, title_size)))?;
        whole.draw(&Text::new(self.note, (16, 42), (FONT, 15)))?;
        for (index, line) in legend.iter().enumerate() {
            let x = 24 + PANEL_SIZE.0 as i32 * (index % columns) as i32;
            let y = (HEAD_HEIGHT + LEGEND_ROW * (index / columns) as u32) as i32;
            whole.draw(&Circle::new((x, y + 6), 5, color_of(index).filled()))?;
            whole.draw(&Text::new(printable(&line.label), (x + 14, y), (FONT, 16)))?;
        }
        let (scale, positions) = self.positions();
        let (low, high) = extremes(positions.iter().copied());
        let (_, body) = whole.split_vertically(head_height);
        for (panel, area) in self.panels.iter().zip(body.split_evenly((rows, columns))) {
            match scale {
                Scale::Linear => {
                    self.draw_panel(panel, &area, with_margin(low, high), scale, &positions)?
                }
                Scale::Categories => {
                    self.draw_panel(panel, &area, low - 0.5..high + 0.5, scale, &positions)?
                }
                Scale::Logarithmic => {
                    let range = (low / 1.2..high * 1.2).log_scale();
                    self.draw_panel(panel, &area, range, scale, &positions)?;
                }
            }
        }
        whole.present()
    }

    /// Where each of the key's values lies on the horizontal axis.
    fn positions(&self) -> (Scale, Vec<f64>) {
        let parse = |text: &String| text.parse().ok().filter(|&number| is_drawable(number));
        let Some(numbers) = self.values.iter().map(parse).collect::<Option<Vec<f64>>>() else {
            return (Scale::Categories, (0..self.values.len()).map(|index| index as f64).collect());
        };
        let (low, high) = extremes(numbers.iter().copied());
        // On a linear axis, most such values would crowd into the first third.
        let crowded = numbers.iter().filter(|&&number| number < low + (high - low) / 3.0).count();
        let is_logarithmic = low > 1e-100
            && high / low >= WIDE_SPAN
            && 2 * crowded >= numbers.len()
            && numbers.len() > 2;
        (if is_logarithmic { Scale::Logarithmic } else { Scale::Linear }, numbers)
    }

    fn draw_panel<X>(
        &self,
        panel: &Panel,
        area: &Area,
        x_range: X,
        scale: Scale,
        positions: &[f64],
    ) -> Drawn
    where
        X: AsRangedCoord<Value = f64>,
        X::CoordDescType: ValueFormatter<f64>,
    {
        let lines: Vec<Vec<Point>> =
            panel.lines.iter().map(|line| points(line, positions, panel.has_bars)).collect();
        let ends = lines
            .iter()
            .flatten()
            .flat_map(|point| [point.y - point.spread, point.y + point.spread]);
        let (low, high) = extremes(ends);
        let mut chart = ChartBuilder::on(area)
            .caption(&panel.title, (FONT, 18))
            .margin(14)
            .x_label_area_size(44)
            .y_label_area_size(60)
            .build_cartesian_2d(x_range, with_margin(low, high))?;
        let (x_axis, y_axis) = (chart.x_range(), chart.y_range());
        let label_at = |&x: &f64| match scale {
            Scale::Categories if x.fract() != 0.0 || x < 0.0 => String::new(),
            Scale::Categories => {
                self.values.get(x as usize).map(|text| printable(text)).unwrap_or_default()
            }
            Scale::Linear => linear_label(x, &x_axis),
            Scale::Logarithmic => short(x),
        };
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 15))
            .x_labels(if scale == Scale::Categories { self.values.len() + 1 } else { 8 })
            .y_labels(8)
            .x_desc(self.key)
            .x_label_formatter(&label_at)
            .y_label_formatter(&|&y| linear_label(y, &y_axis))
            .draw()?;
        for (index, points) in lines.iter().enumerate() {
            let color = color_of(index);
            if scale != Scale::Categories {
                let places = points.iter().map(|point| (point.x, point.y));
                chart.draw_series(LineSeries::new(places, color.stroke_width(2)))?;
            }
            chart.draw_series(points.iter().map(|&Point { x, y, spread }| {
                ErrorBar::new_vertical(x, y - spread, y, y + spread, color.filled(), 7)
            }))?;
        }
        Ok(())
    }
}

struct Point {
    x: f64,
    y: f64,
    spread: f64,
}

/// Those that have a value, from left to right.
fn points(line: &Line, positions: &[f64], has_bars: bool) -> Vec<Point> {
    let point = |(average, &x): (&Average, &f64)| {
        let y = average.mean().filter(|&mean| is_drawable(mean))?;
        let spread = average.deviation().filter(|&spread| has_bars && is_drawable(spread));
        Some(Point { x, y, spread: spread.unwrap_or(0.0) })
    };
    let mut points: Vec<Point> = line.points.iter().zip(positions).filter_map(point).collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    points
}

/// The span of an axis must not overflow.
fn is_drawable(number: f64) -> bool {
    number.abs() < 1e100
}

fn extremes(numbers: impl Iterator<Item = f64>) -> (f64, f64) {
    let widen =
        |(low, high): (f64, f64), (number, _): (f64, f64)| (low.min(number), high.max(number));
    numbers.map(|number| (number, number)).reduce(widen).unwrap_or((0.0, 1.0))
}

fn with_margin(low: f64, high: f64) -> Range<f64> {
    let size = low.abs().max(high.abs());
    // Marks cannot be placed on a span that is lost in the rounding of its ends.
    let is_flat = high - low <= (1e-9 * size).max(1e-12);
    let margin = if is_flat { (0.1 * size).max(0.5) } else { 0.05 * (high - low) };
    low - margin..high + margin
}

/// Marks are found by adding up steps, so the one at zero can come out as 1e-17.
fn linear_label(number: f64, axis: &Range<f64>) -> String {
    let span = axis.end - axis.start;
    short(if number.abs() < 1e-9 * span { 0.0 } else { number })
}

/// Without the rounding errors of the marks' arithmetic.
fn short(number: f64) -> String {
    let rounded: f64 = format!("{number:.9e}").parse().unwrap_or(number);
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) {
        (rounded + 0.0).to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// The library escapes markup, but XML has no way to write most control characters.
fn printable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

fn color_of(line: usize) -> RGBColor {
    let StateColor([red, green, blue]) = StateColor::of_line(line);
    RGBColor(red, green, blue)
}
