//! Curves against an angle, on plain axes.

use super::measure::Curve;
use crate::cli::figure::{self, Area};
use anyhow::Result;
use glam::Vec3;
use plotters::{coord::combinators::WithKeyPoints, coord::types::RangedCoordi32, prelude::*};
use std::ops::Range;

pub const GRID: RGBColor = RGBColor(222, 225, 230);
pub const AXIS: RGBColor = RGBColor(120, 126, 136);
pub const LABEL_SIZE: u32 = 30;
/// Dots this close make a line, with none of the spikes that plotters' wide strokes have at sharp turns.
pub const SOLID: u32 = 1;
/// How many powers of ten a logarithmic axis shows below its top.
const DECADES: f32 = 5.0;
/// Axes count in thousandths, since plotters takes chosen ticks only on an axis of integers.
const UNITS: i32 = 1000;

pub struct Line {
    /// Degrees and values.
    pub points: Vec<(f32, f32)>,
    pub color: RGBColor,
    /// Of its dots.
    pub spacing: u32,
}

impl Line {
    pub fn new(curve: &Curve, color: RGBColor, part: impl Fn(Vec3) -> f32) -> Self {
        Self { points: curve.iter().map(|&(angle, value)| (angle, part(value))).collect(), color, spacing: SOLID }
    }

    /// `place` gives each point's pixel in the area.
    pub fn draw(&self, area: &Area, place: impl Fn(f32, f32) -> (i32, i32)) -> Result<()> {
        let pixels = Vec::from_iter(self.points.iter().map(|&(x, y)| place(x, y)));
        let color = self.color;
        for dots in DottedLineSeries::new(pixels, 0, self.spacing, move |at| Circle::new(at, 3, color.filled())) {
            area.draw(&dots)?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    /// From 0 to 1, or to 2 if a curve needs it.
    Fraction,
    Logarithmic,
}

pub fn against_incidence(area: &Area, lines: &[Line]) -> Result<()> {
    draw(area, lines, ticks(0.0..90.0, 15.0), "incidence", Scale::Fraction)
}

pub fn against_view(area: &Area, lines: &[Line], scale: Scale) -> Result<()> {
    draw(area, lines, ticks(-90.0..90.0, 45.0), "view, along the slice", scale)
}

fn ticks(range: Range<f32>, step: f32) -> WithKeyPoints<RangedCoordi32> {
    let range = in_units(range.start)..in_units(range.end);
    range.clone().with_key_points((range.start..=range.end).step_by(in_units(step) as usize).collect())
}

fn in_units(value: f32) -> i32 {
    (value * UNITS as f32).round() as i32
}

fn draw(area: &Area, lines: &[Line], angles: WithKeyPoints<RangedCoordi32>, angle: &str, scale: Scale) -> Result<()> {
    let Some(peak) = lines.iter().flat_map(|line| &line.points).map(|(_, value)| *value).reduce(f32::max) else {
        return Ok(area.draw_text("No such term in this model.", &figure::text(LABEL_SIZE).color(&AXIS), (0, 20))?);
    };
    let (range, step) = match scale {
        Scale::Logarithmic => {
            let top = peak.max(1.0).log10().ceil();
            (top - DECADES.max(top + 1.0)..top, 1.0)
        }
        Scale::Fraction if peak <= 1.04 => (0.0..1.05, 0.2),
        Scale::Fraction => (0.0..peak.min(2.0) + 0.05, if peak < 1.5 { 0.2 } else { 0.5 }),
    };
    let height = |value: f32| if scale == Scale::Logarithmic { value.log10() } else { value };
    let label = |&units: &i32| match scale {
        Scale::Logarithmic => power_of_ten(units / UNITS),
        Scale::Fraction => format!("{:.1}", units as f32 / UNITS as f32),
    };

    let mut builder = ChartBuilder::on(area);
    let builder = builder.x_label_area_size(92).y_label_area_size(if scale == Scale::Fraction { 64 } else { 100 });
    let mut chart = builder.margin_top(12).margin_right(16).build_cartesian_2d(angles, ticks(range.clone(), step))?;
    let mut mesh = chart.configure_mesh();
    mesh.bold_line_style(GRID.stroke_width(2)).axis_style(AXIS.stroke_width(2));
    mesh.set_tick_mark_size(LabelAreaPosition::Bottom, 12);
    mesh.label_style(figure::text(LABEL_SIZE)).axis_desc_style(figure::text(LABEL_SIZE)).x_desc(angle);
    mesh.x_label_formatter(&|units| format!("{}°", units / UNITS)).y_label_formatter(&label).draw()?;
    if scale == Scale::Fraction {
        let across = chart.x_range();
        chart.draw_series([PathElement::new([(across.start, UNITS), (across.end, UNITS)], AXIS.stroke_width(2))])?;
    }

    let (left, top) = area.get_base_pixel();
    for line in lines {
        // A curve that leaves the chart ends at its edge.
        let is_inside = |&(_, value): &(f32, f32)| (range.start..=range.end).contains(&height(value));
        let near = |index: usize| line.points[index.saturating_sub(1)..].iter().take(3).any(is_inside);
        let points = (0..line.points.len()).filter(|&index| near(index)).map(|index| line.points[index]).collect();
        Line { points, ..*line }.draw(area, |degrees, value| {
            let (x, y) =
                chart.backend_coord(&(in_units(degrees), in_units(height(value).clamp(range.start, range.end))));
            (x - left, y - top)
        })?;
    }
    Ok(())
}

pub fn power_of_ten(exponent: i32) -> String {
    if exponent.abs() <= 3 { 10f64.powi(exponent).to_string() } else { format!("1e{exponent}") }
}
