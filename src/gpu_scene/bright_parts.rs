//! Finds the suns, windows and soft boxes of a panorama, for which the raster method has lights that cast shadows.

use super::panorama::Level;
use crate::scene::{Environment, Light, LightKind};
use glam::{Quat, UVec2, Vec3};
use std::f32::consts::{PI, TAU};

const MOST_PARTS: usize = 3;
/// Only light beyond this many times the mean radiance goes into a part.
const LEAST_CONTRAST: f32 = 2.0;
/// Of the whole panorama's power.
const LEAST_SHARE: f32 = 0.1;
/// A part reaches this many degrees from its middle. Shadow maps can't draw the shadow of a wider light.
const WIDEST_DEGREES: f32 = 20.0;
/// The sun's.
const NARROWEST_DEGREES: f32 = 0.27;

pub struct BrightParts {
    parts: Vec<Part>,
    /// The panorama without them.
    pub rest: Level<'static>,
}

struct Part {
    towards: Vec3,
    /// On a surface that faces it.
    irradiance: Vec3,
    /// In degrees.
    radius: f32,
}

/// What one texel has beyond the threshold.
struct Excess {
    texel: usize,
    towards: Vec3,
    radiance: Vec3,
    solid_angle: f32,
}

impl Excess {
    fn power(&self) -> f32 {
        self.radiance.element_sum() * self.solid_angle
    }

    fn is_near(&self, middle: Vec3) -> bool {
        self.towards.dot(middle) > WIDEST_DEGREES.to_radians().cos()
    }
}

impl BrightParts {
    /// `None` if it has none.
    pub fn of(mut panorama: Level<'static>) -> Option<Self> {
        let mean = panorama.mean().element_sum();
        let mut excesses = excesses(&panorama, LEAST_CONTRAST * mean);
        let mut parts = Vec::new();
        while parts.len() < MOST_PARTS {
            let middle = brightest_direction(&excesses);
            let taken = Vec::from_iter(excesses.extract_if(.., |excess| excess.is_near(middle)));
            if taken.iter().map(Excess::power).sum::<f32>() <= LEAST_SHARE * 2.0 * TAU * mean {
                break;
            }
            for excess in &taken {
                panorama.texels.to_mut()[excess.texel] -= excess.radiance;
            }
            parts.push(Part::of(&taken));
        }
        (!parts.is_empty()).then_some(Self { parts, rest: panorama })
    }

    pub fn lights(&self, environment: &Environment) -> impl Iterator<Item = Light> {
        self.parts.iter().map(|part| Light {
            kind: LightKind::Directional,
            color: part.irradiance,
            intensity: environment.intensity,
            direction: Quat::from_rotation_y(environment.rotation.to_radians()) * -part.towards,
            radius: part.radius,
            shadows: true,
            ..Light::default()
        })
    }
}

impl Part {
    fn of(excesses: &[Excess]) -> Self {
        let towards = mean_direction(excesses.iter());
        let mut irradiance = Vec3::ZERO;
        let mut power = 0.0;
        let mut squared_angles = 0.0;
        for excess in excesses {
            irradiance += excess.radiance * excess.solid_angle * excess.towards.dot(towards);
            power += excess.power();
            squared_angles += excess.power() * excess.towards.distance_squared(towards);
        }
        // Over an even disc, the mean squared distance from the middle is half the squared radius.
        let radius = (2.0 * squared_angles / power).sqrt().to_degrees();
        Self { towards, irradiance, radius: radius.max(NARROWEST_DEGREES) }
    }
}

fn excesses(panorama: &Level, threshold: f32) -> Vec<Excess> {
    let UVec2 { x: width, y: height } = panorama.size;
    let bright = panorama.texels.iter().enumerate().filter(|(_, radiance)| radiance.element_sum() > threshold);
    let excess = |(texel, &radiance): (usize, &Vec3)| {
        let column = (texel as u32 % width) as f32;
        let row = (texel as u32 / width) as f32;
        let (across, up) = (PI * (row + 0.5) / height as f32).sin_cos();
        let (right, ahead) = (TAU * ((column + 0.5) / width as f32 - 0.5)).sin_cos();
        let band = 2.0 * across * (0.5 * PI / height as f32).sin();
        Excess {
            texel,
            towards: Vec3::new(across * right, up, -across * ahead),
            radiance: radiance * (1.0 - threshold / radiance.element_sum()),
            solid_angle: band * TAU / width as f32,
        }
    };
    bright.map(excess).collect()
}

/// The middle of the cone that holds most power. The candidates are evenly spaced along the running sum of power, and
/// the best is moved to the mean of what it holds (mean shift: Fukunaga and Hostetler 1975).
fn brightest_direction(excesses: &[Excess]) -> Vec3 {
    const CANDIDATES: f32 = 24.0;
    const SHIFTS: usize = 3;
    let near = |middle: Vec3| excesses.iter().filter(move |excess| excess.is_near(middle));
    let spacing = excesses.iter().map(Excess::power).sum::<f32>() / CANDIDATES;
    let mut best = Vec3::Y;
    let mut best_power = 0.0;
    let mut passed = 0.0;
    for excess in excesses {
        passed += excess.power();
        if passed >= spacing {
            passed = 0.0;
            let power = near(excess.towards).map(Excess::power).sum();
            if power > best_power {
                best = excess.towards;
                best_power = power;
            }
        }
    }
    (0..SHIFTS).fold(best, |middle, _| mean_direction(near(middle)))
}

fn mean_direction<'a>(excesses: impl Iterator<Item = &'a Excess>) -> Vec3 {
    excesses.map(|excess| excess.towards * excess.power()).sum::<Vec3>().normalize_or(Vec3::Y)
}
