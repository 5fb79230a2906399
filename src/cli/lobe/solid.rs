//! Each lobe in 3D, as a shaded surface over a disc.

use super::{
    chart::{AXIS, GRID},
    measure::{Lighting, Measured, in_plane},
    plot::COLORS,
    polar::{RAY, Radius},
};
use crate::cli::figure::Area;
use anyhow::Result;
use glam::{Mat3, Vec2, Vec3};
use plotters::prelude::*;

/// Where the drawing is seen from, in degrees: from the side of the plane of incidence, and above the surface.
const TURN: f32 = 25.0;
const ELEVATION: f32 = 22.0;
const DISC_RADIUS: f32 = 0.85;
/// Grey, since there the colours stand for channels.
const LONE_LOBE: RGBColor = RGBColor(140, 150, 168);
const DISC: RGBColor = RGBColor(240, 242, 245);

pub fn draw(area: &Area, lobes: &[Measured], lighting: Lighting, radius: Radius) -> Result<()> {
    let columns = (lobes.len() as f32).sqrt().ceil() as usize;
    let cells = area.split_evenly((lobes.len().div_ceil(columns), columns));
    let colors = if lobes.len() == 1 { &[LONE_LOBE][..] } else { &COLORS };
    let mut cells = cells.iter().zip(lobes).zip(colors);
    cells.try_for_each(|((cell, lobe), &color)| draw_one(cell, lobe, color, lighting, radius))
}

fn draw_one(area: &Area, lobe: &Measured, color: RGBColor, lighting: Lighting, radius: Radius) -> Result<()> {
    // In view space x runs to the right, y away and z up.
    let view_from_lobe = Mat3::from_rotation_x(ELEVATION.to_radians()) * Mat3::from_rotation_z(-TURN.to_radians());
    let size = glam::UVec2::from(area.dim_in_pixel()).as_vec2();
    let scale = (size / Vec2::new(1.95, 1.45)).min_element();
    let pixel = |point: Vec3| {
        let seen = view_from_lobe * point * scale;
        ((size.x / 2.0 + seen.x).round() as i32, (size.y / 2.0 + 0.33 * scale - seen.z).round() as i32)
    };
    let segment = |from, to, style: ShapeStyle| area.draw(&PathElement::new([pixel(from), pixel(to)], style));

    let rim = (0..=360).step_by(3).map(|angle| Vec2::from_angle((angle as f32).to_radians()) * DISC_RADIUS);
    area.draw(&Polygon::new(Vec::from_iter(rim.map(|point| pixel(point.extend(0.0)))), DISC))?;
    for axis in [Vec3::X, Vec3::Y] {
        segment(-DISC_RADIUS * axis, DISC_RADIUS * axis, GRID.stroke_width(2))?;
    }

    let corner = |(view, f): (Vec3, Vec3)| view * radius.of(f.element_sum() / 3.0);
    let mut faces = Vec::new();
    for pair in lobe.spokes.windows(2) {
        for (one, other) in pair[0].windows(2).zip(pair[1].windows(2)) {
            faces.push([one[0], one[1], other[1], other[0]].map(corner));
        }
    }
    let distance = |face: &[Vec3; 4]| (view_from_lobe * (face[0] + face[2])).y;
    faces.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
    for face in faces {
        let normal = view_from_lobe * (face[2] - face[0]).cross(face[3] - face[1]).normalize_or(Vec3::Z);
        area.draw(&Polygon::new(face.map(pixel), shaded(color, normal)))?;
    }

    // The normal and the light's ray show from where they leave the lobe.
    for (degrees, style) in [(0.0, AXIS.stroke_width(2)), (-lighting.incidence, RAY.stroke_width(4))] {
        let nearest = lobe.slice.iter().min_by(|a, b| (a.0 - degrees).abs().total_cmp(&(b.0 - degrees).abs()));
        let direction = in_plane(degrees);
        segment(corner((direction, nearest.map_or(Vec3::ZERO, |(_, f)| *f))), direction, style)?;
    }
    Ok(area.draw(&Circle::new(pixel(in_plane(-lighting.incidence)), (scale / 30.0) as i32 + 2, RAY.filled()))?)
}

/// Lit from the upper left, on either side.
fn shaded(RGBColor(red, green, blue): RGBColor, normal: Vec3) -> RGBColor {
    let facing = (normal * -normal.y.signum()).dot(Vec3::new(-0.3, -0.6, 0.74)).max(0.0);
    let color = Vec3::from([red, green, blue].map(f32::from)) * (0.55 + 0.55 * facing);
    let color = color.lerp(Vec3::splat(255.0), 0.1 + 0.35 * facing.powi(6));
    RGBColor(color.x as u8, color.y as u8, color.z as u8)
}
