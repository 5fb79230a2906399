//! A panorama as a few thousand directional lights, which are the narrower where it is the brighter (after Debevec
//! 2005). Each holds the exact sum of its texels' light, so it errs only while it lies across a surface's horizon.

use super::panorama::Level;
use glam::{UVec2, Vec2, Vec3, Vec3A, Vec4};
use rayon::prelude::*;
use std::f32::consts::{PI, TAU};

/// The panorama is first cut into this many beams each way.
const FIRST_CUT: UVec2 = UVec2::new(64, 32);
/// A beam is quartered while its irradiance times its width is over this share of the darkest surface's irradiance.
const MOST_ERROR: f32 = 4e-4;
/// In radians. A sun is three of these across.
const LEAST_WIDTH: f32 = PI / 1024.0;
/// Errors are held to a share of the darkest irradiance down to this share of the mean.
const DARKEST_SHARE: f32 = 1.0 / 300.0;

/// The integral of radiance times direction over some of the sky. Each axis holds red, green and blue, and then the
/// same for a radiance of 1.
#[derive(Clone, Copy, Default)]
pub struct VectorIrradiance([Vec4; 3]);

impl VectorIrradiance {
    /// On a surface that has all of that sky above it.
    pub fn towards(&self, normal: Vec3A) -> Vec4 {
        normal.x * self.0[0] + normal.y * self.0[1] + normal.z * self.0[2]
    }

    pub fn add(&mut self, other: &Self) {
        (0..3).for_each(|axis| self.0[axis] += other.0[axis]);
    }
}

#[derive(Clone, Copy)]
pub struct Beam {
    /// Towards the centre of its light.
    pub direction: Vec3A,
    pub light: VectorIrradiance,
    /// In radians.
    pub width: f32,
}

impl Beam {
    /// On a surface that faces it.
    pub fn irradiance(&self) -> Vec3 {
        self.light.towards(self.direction).truncate()
    }

    pub fn darken(&mut self) {
        self.light.0.iter_mut().for_each(|axis| *axis *= Vec4::W);
    }
}

pub struct Beams {
    pub all: Vec<Beam>,
    /// The least irradiance that any surface gets, in any colour channel.
    pub darkest: f32,
}

impl Beams {
    /// The radiance is divided by `scale`. The panorama must have at least 64 x 32 texels.
    pub fn of(panorama: &Level, scale: f32) -> Self {
        let sky = Sky::new(panorama, scale);
        let patches = (0..FIRST_CUT.element_product()).into_par_iter().map(|index| {
            let cell = UVec2::new(index % FIRST_CUT.x, index / FIRST_CUT.x);
            let patch = Patch { first: cell * panorama.size / FIRST_CUT, end: (cell + 1) * panorama.size / FIRST_CUT };
            (patch, sky.beam(patch))
        });
        let (patches, coarse): (Vec<_>, Vec<_>) = patches.unzip();
        let darkest = darkest_irradiance(&coarse);
        let refine = |(patch, beam)| {
            let mut beams = Vec::new();
            sky.refine(patch, beam, MOST_ERROR * darkest, &mut beams);
            beams
        };
        Self { all: patches.into_par_iter().zip(coarse).flat_map_iter(refine).collect(), darkest }
    }
}

fn darkest_irradiance(beams: &[Beam]) -> f32 {
    let irradiance =
        |normal: Vec3A| -> Vec4 { beams.iter().map(|beam| beam.light.towards(normal).max(Vec4::ZERO)).sum() };
    // Some beams' directions serve as the normals to try.
    let found: Vec<_> = beams.par_iter().step_by(11).map(|beam| irradiance(beam.direction).truncate()).collect();
    let mean = found.iter().sum::<Vec3>().max_element() / found.len() as f32;
    let least = found.iter().map(|irradiance| irradiance.min_element()).fold(f32::MAX, f32::min);
    least.max(DARKEST_SHARE * mean).max(f32::MIN_POSITIVE)
}

/// A rectangle of texels.
#[derive(Clone, Copy)]
struct Patch {
    first: UVec2,
    /// Past the last.
    end: UVec2,
}

struct Sky<'a> {
    panorama: &'a Level<'a>,
    scale: f32,
    /// The cosine and sine of each column's angle from -Z towards +X.
    headings: Vec<Vec2>,
    /// The same of each row's angle from +Y.
    descents: Vec<Vec2>,
}

impl<'a> Sky<'a> {
    fn new(panorama: &'a Level<'a>, scale: f32) -> Self {
        let UVec2 { x: width, y: height } = panorama.size;
        let headings = (0..width).map(|x| Vec2::from_angle(TAU * ((x as f32 + 0.5) / width as f32 - 0.5))).collect();
        let descents = (0..height).map(|y| Vec2::from_angle(PI * (y as f32 + 0.5) / height as f32)).collect();
        Self { panorama, scale, headings, descents }
    }

    fn beam(&self, Patch { first, end }: Patch) -> Beam {
        let texel_angles = Vec2::new(TAU, PI) / self.panorama.size.as_vec2();
        let columns = first.x as usize..end.x as usize;
        let mut light = VectorIrradiance::default();
        for y in first.y as usize..end.y as usize {
            let texels = &self.panorama.texels[y * self.headings.len()..][columns.clone()];
            let [mut sum, mut rightwards, mut ahead] = [Vec4::ZERO; 3];
            for (texel, heading) in texels.iter().zip(&self.headings[columns.clone()]) {
                let radiance = (*texel / self.scale).extend(1.0);
                sum += radiance;
                rightwards += heading.y * radiance;
                ahead += heading.x * radiance;
            }
            let Vec2 { x: up, y: across } = self.descents[y];
            let solid_angle = texel_angles.element_product() * across;
            light.add(&VectorIrradiance([across * rightwards, up * sum, -across * ahead].map(|it| it * solid_angle)));
        }
        let center = |part: fn(Vec4) -> f32| Vec3A::from_array(light.0.map(part)).try_normalize();
        let direction = center(|axis| axis.truncate().element_sum()).or(center(|axis| axis.w)).unwrap_or(Vec3A::Y);
        Beam { direction, light, width: ((end - first).as_vec2() * texel_angles).max_element() }
    }

    fn refine(&self, patch: Patch, beam: Beam, most_error: f32, beams: &mut Vec<Beam>) {
        let Patch { first, end } = patch;
        let is_least = beam.width < 1.5 * LEAST_WIDTH || end - first == UVec2::ONE;
        if is_least || beam.irradiance().max_element() * beam.width <= most_error {
            return beams.push(beam);
        }
        let middle = (first + end) / 2;
        for (left, right) in [(first.x, middle.x), (middle.x, end.x)] {
            for (top, bottom) in [(first.y, middle.y), (middle.y, end.y)] {
                let quarter = Patch { first: UVec2::new(left, top), end: UVec2::new(right, bottom) };
                if left < right && top < bottom {
                    self.refine(quarter, self.beam(quarter), most_error, beams);
                }
            }
        }
    }
}
