//! An environment's irradiance for every normal: a cube of values, and its suns apart.
//!
//! Where a sun sets behind a surface's horizon, irradiance has a crease that no table could follow. So the shader
//! adds the few sharpest beams itself.

use super::{
    beams::{Beam, Beams, VectorIrradiance},
    panorama::Level,
};
use crate::shaders::{MOST_SUNS, Sun};
use glam::{UVec2, Vec2, Vec3, Vec3A};
use rayon::prelude::*;
use std::f32::consts::PI;

/// A smaller panorama is enlarged to this, since each texel counts as a point.
const LEAST_SIZE: UVec2 = UVec2::new(512, 256);
/// The cube's side is doubled from the first of these until interpolation is close enough, or it reaches the last.
const LEAST_SIDE: u32 = 32;
const MOST_SIDE: u32 = 512;
/// As a share of the irradiance.
const INTERPOLATION_ERROR: f32 = 0.004;
/// The most that a square of texels may be off by sharing one horizon, as a share of its irradiance.
const HORIZON_ERROR: f32 = 0.002;
/// In radians from its middle. Dark beams raise no doubt, but they count towards the pi that all is divided by.
const WIDEST_SHARED: f32 = 0.04;
/// A beam is a sun if a table with texels of `SUN_TEXEL` radians could be off for it alone by this share of the
/// darkest irradiance.
const SUN_ERROR: f32 = 0.001;
const SUN_TEXEL: f32 = 1.0 / 64.0;

/// All of it is over pi, so it is what a white matte surface shows.
pub struct Irradiance {
    /// Of the cube's first level.
    pub side: u32,
    /// Each level's six faces, one under another. The first lacks the suns, and the second has them.
    pub levels: [Level<'static>; 2],
    pub suns: Vec<Sun>,
}

impl Irradiance {
    /// The result is divided by `scale`.
    pub fn of(panorama: &Level, scale: f32) -> Self {
        let Beams { all: beams, darkest } = match panorama.size.cmpge(LEAST_SIZE).all() {
            true => Beams::of(panorama, scale),
            false => Beams::of(&panorama.resized(panorama.size.max(LEAST_SIZE), false), scale),
        };
        let mut sky = beams.clone();
        let suns = take_suns(&mut sky, darkest);

        let mut side = LEAST_SIDE;
        let mut matte = cube(&sky, side);
        loop {
            // The error falls with the square of a texel's width.
            let excess = interpolation_error(&matte, darkest / PI) / INTERPOLATION_ERROR;
            if excess <= 1.0 || side == MOST_SIDE {
                break;
            }
            side = (side * (excess.sqrt().ceil() as u32).min(MOST_SIDE).next_power_of_two()).min(MOST_SIDE);
            matte = cube(&sky, side);
        }
        Self { side, levels: [matte, cube(&beams, side / 2)], suns }
    }
}

/// Darkens the beams that become suns.
fn take_suns(beams: &mut [Beam], darkest: f32) -> Vec<Sun> {
    let table_error =
        |beam: &Beam| beam.irradiance().max_element() * SUN_TEXEL / 4.0 * (SUN_TEXEL / (2.0 * beam.width)).min(1.0);
    let mut sharpest = Vec::from_iter(beams.iter_mut().filter(|beam| table_error(beam) > SUN_ERROR * darkest));
    sharpest.sort_by(|a, b| table_error(b).total_cmp(&table_error(a)));
    let take_out = |beam: &mut Beam| {
        let sun = Sun { direction: beam.direction.into(), color: beam.irradiance() / PI, ..Sun::default() };
        beam.darken();
        sun
    };
    sharpest.into_iter().take(MOST_SUNS as usize).map(take_out).collect()
}

/// The most that the cube is off between its texels, as a share of the value there or of `least`. Linear
/// interpolation errs by an eighth of the second difference.
fn interpolation_error(cube: &Level, least: f32) -> f32 {
    let side = cube.size.x as usize;
    let of_face = |face: &[Vec3]| {
        let error_at = |at: usize| {
            let along = |step: usize| (face[at - step] - 2.0 * face[at] + face[at + step]).abs();
            ((along(1) + along(side)) / (8.0 * face[at].max(Vec3::splat(least)))).max_element()
        };
        let inner = (1..side - 1).flat_map(|y| (1..side - 1).map(move |x| y * side + x));
        inner.map(error_at).fold(0.0, f32::max)
    };
    cube.texels.par_chunks(side * side).map(of_face).reduce(|| 0.0, f32::max)
}

fn cube(beams: &[Beam], side: u32) -> Level<'static> {
    let face = |index: usize| {
        let mut face = Face { index, side, texels: vec![Vec3::ZERO; (side * side) as usize] };
        face.fill(UVec2::ZERO, side, VectorIrradiance::default(), &Vec::from_iter(beams));
        face.texels
    };
    let texels: Vec<_> = (0..6).into_par_iter().flat_map_iter(face).collect();
    Level { size: UVec2::new(side, 6 * side), texels: texels.into() }
}

struct Face {
    index: usize,
    side: u32,
    texels: Vec<Vec3>,
}

impl Face {
    /// Fills a square of texels. A beam that is above the horizon of all of its normals joins `above` once for them
    /// all, so only the few that are near some horizon are handed down to its quarters.
    fn fill(&mut self, corner: UVec2, width: u32, mut above: VectorIrradiance, undecided: &[&Beam]) {
        let reach = (width - 1) as f32 / 2.0;
        let middle = corner.as_vec2() + 0.5 + reach;
        let normal = self.direction(middle);
        let corners = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
        let spread = corners.map(|side| self.direction(middle + reach * side).distance(normal));
        let margin = spread.into_iter().fold(0.0, f32::max);

        let mut near_horizon = Vec::new();
        let mut doubt = Vec3::ZERO;
        for &beam in undecided {
            let height = beam.direction.dot(normal);
            if height >= margin {
                above.add(&beam.light);
            } else if height > -margin {
                near_horizon.push(beam);
                doubt += beam.irradiance() * (margin - height.abs());
            }
        }
        let is_in_doubt = doubt.cmpgt(HORIZON_ERROR * above.towards(normal).truncate()).any();
        if width > 1 && (is_in_doubt || margin > WIDEST_SHARED) {
            for quarter in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
                self.fill(corner + quarter * width / 2, width / 2, above, &near_horizon);
            }
            return;
        }

        near_horizon.iter().filter(|beam| beam.direction.dot(normal) > 0.0).for_each(|beam| above.add(&beam.light));
        for y in corner.y..corner.y + width {
            for x in corner.x..corner.x + width {
                let irradiance = above.towards(self.direction(UVec2::new(x, y).as_vec2() + 0.5));
                // A radiance of 1 gives pi. Dividing by what it gives here keeps a uniform sky exact.
                self.texels[(y * self.side + x) as usize] = (irradiance.truncate() / irradiance.w).max(Vec3::ZERO);
            }
        }
    }

    /// Vulkan specification, "Cube Map Face Selection". The outermost texels lie on the face's edges, for `cube_level`
    /// in environment.glsl.
    fn direction(&self, place: Vec2) -> Vec3A {
        let Vec2 { x: s, y: t } = 2.0 * (place - 0.5) / (self.side - 1) as f32 - 1.0;
        let direction = match self.index {
            0 => Vec3A::new(1.0, -t, -s),
            1 => Vec3A::new(-1.0, -t, s),
            2 => Vec3A::new(s, 1.0, t),
            3 => Vec3A::new(s, -1.0, -t),
            4 => Vec3A::new(s, -t, 1.0),
            _ => Vec3A::new(-s, -t, -1.0),
        };
        direction.normalize()
    }
}
