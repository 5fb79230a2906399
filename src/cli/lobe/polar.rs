//! The lobe's slice through the plane of incidence.

use super::{
    chart::{AXIS, GRID, LABEL_SIZE, Line, power_of_ten},
    measure::{Lighting, in_plane},
};
use crate::cli::figure::{self, Area};
use anyhow::Result;
use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

pub const RAY: RGBColor = RGBColor(232, 176, 20);
/// The radius is about linear in f below this, and logarithmic above.
const KNEE: f32 = 0.02;

/// Turns f into a radius from 0 to 1. A highlight can be 100,000 times the diffuse lobe beside it.
#[derive(Clone, Copy)]
pub struct Radius {
    largest: f32,
}

impl Radius {
    pub fn reaching(values: impl Iterator<Item = f32>) -> Self {
        Self { largest: 1.25 * values.fold(0.1, f32::max) }
    }

    pub fn of(self, f: f32) -> f32 {
        ((f / KNEE).ln_1p() / (self.largest / KNEE).ln_1p()).clamp(0.0, 1.0)
    }
}

pub fn draw(area: &Area, lines: &[Line], lighting: Lighting, radius: Radius) -> Result<()> {
    let (width, height) = area.dim_in_pixel();
    let reach = width as f32 / 2.0 - 60.0;
    let center = (width as i32 / 2, height as i32 - 90);
    let place = |degrees: f32, share: f32| {
        let point = in_plane(degrees) * share * reach;
        (center.0 + point.x.round() as i32, center.1 - point.z.round() as i32)
    };
    let ring = |share| {
        PathElement::new(Vec::from_iter((-90..=90).map(|angle| place(angle as f32, share))), GRID.stroke_width(2))
    };
    let font = figure::text(LABEL_SIZE).pos(Pos::new(HPos::Center, VPos::Center));

    area.draw(&ring(1.0))?;
    for exponent in (-1..).take_while(|&exponent| 10f32.powi(exponent) < radius.largest) {
        let share = radius.of(10f32.powi(exponent));
        area.draw(&ring(share))?;
        area.draw_text(&power_of_ten(exponent), &font, (place(90.0, share).0, center.1 + 30))?;
    }
    for degrees in (-90..=90).step_by(30) {
        let color = if i32::abs(degrees) == 90 { AXIS } else { GRID };
        area.draw(&PathElement::new([center, place(degrees as f32, 1.0)], color.stroke_width(2)))?;
        area.draw_text(&format!("{degrees}°"), &font, place(degrees as f32, 1.08))?;
    }
    area.draw(&PathElement::new([center, place(-lighting.incidence, 1.0)], RAY.stroke_width(4)))?;
    area.draw(&Circle::new(place(-lighting.incidence, 1.0), 13, RAY.filled()))?;
    lines.iter().try_for_each(|line| line.draw(area, |degrees, f| place(degrees, radius.of(f))))
}
