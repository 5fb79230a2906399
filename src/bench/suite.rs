//! The built-in suite: generated scenes that each stress one thing, and the check of their pictures.

use super::{Report, Timing, hall, milliseconds, scatter_lights, time_scene};
use crate::{
    Picture, Renderer, Shot,
    scene::{Camera, Light, LightKind, Projection, Scene, Settings, presets},
};
use anyhow::{Result, bail};
use glam::{DVec3, UVec2, Vec3};
use image::{RgbImage, buffer::ConvertBuffer};
use std::{f64::consts::TAU, time::Instant};
use strum::VariantArray;

/// Goes up whenever a scene changes.
pub const SUITE_VERSION: u32 = 1;
/// The size at which scores can be compared.
pub const SUITE_SIZE: UVec2 = UVec2::new(3840, 2160);

/// Each scene's last frame, shrunk, one under another. `cargo run --example suite_pictures` writes it.
const EXPECTED: &[u8] = include_bytes!("../../assets/suite.png");
const THUMBNAIL: UVec2 = UVec2::new(32, 18);
/// The mean difference from the expected thumbnail, in sRGB codes, past which a picture is wrong.
const MOST_DIFFERENCE: f64 = 3.0;
/// In a smaller picture, aliasing alone could make that difference.
const LEAST_CHECKED_HEIGHT: u32 = 360;

/// A scene of the suite.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum SuiteScene {
    /// 8,192 lights on simple materials.
    Lights,
    /// Every lobe on every pixel.
    Layers,
    /// 65 million triangles.
    Geometry,
    /// 64 textures, 4 on every pixel.
    Textures,
    /// A sun and four spots with shadows, ambient occlusion, reflections and anti-aliasing.
    Full,
    /// Glass and skin.
    Translucent,
}

impl SuiteScene {
    /// The scene as it is at the start.
    pub fn build(self) -> Scene {
        let mut scene = if self == Self::Geometry { hall::hall(32, 64_000) } else { hall::hall(6, 8000) };
        let (lights, overlap) = match self {
            Self::Lights => (8192, 256.0),
            Self::Layers => (256, 64.0),
            Self::Full => (64, 12.0),
            Self::Geometry | Self::Textures | Self::Translucent => (16, 8.0),
        };
        scene.lights = scatter_lights(scene.bounds(), lights, overlap);
        scene.lights.push(Light { kind: LightKind::Ambient, intensity: 0.05, ..Light::default() });
        scene.settings = Settings {
            shadows: false,
            ambient_occlusion: false,
            reflections: false,
            anti_aliasing: false,
            ..Settings::default()
        };
        match self {
            Self::Layers => scene.materials.iter_mut().for_each(|material| {
                material.metallic = 0.3;
                material.anisotropy = 0.7;
                material.sheen_color = Vec3::splat(0.2);
                material.coat = 1.0;
                material.coat_anisotropy = 0.5;
                material.coat_roughness = 0.2;
            }),
            Self::Textures => hall::add_textures(&mut scene, 1024),
            Self::Full => add_effects(&mut scene),
            Self::Translucent => {
                let presets =
                    ["glass", "skin", "frosted-glass", "marble"].into_iter().filter_map(presets::preset).cycle();
                scene.materials[hall::FIRST_SCULPTURE_MATERIAL..]
                    .iter_mut()
                    .zip(presets)
                    .for_each(|(old, new)| *old = new);
            }
            Self::Lights | Self::Geometry => {}
        }
        scene.add_tangents(false);
        scene
    }

    /// Times it with its camera and lights moving, after `adjust` has had its say. Unless that changes the scene,
    /// which it tells by returning true, the last frame is checked.
    pub fn run(
        self,
        renderer: &mut Renderer,
        timing: &Timing,
        adjust: impl FnOnce(&mut Scene) -> bool,
    ) -> Result<(Report, Picture)> {
        let start = Instant::now();
        let mut scene = self.build();
        let is_standard = !adjust(&mut scene);
        let load_ms = milliseconds(start.elapsed());
        let resting: Vec<DVec3> = scene.lights.iter().map(|light| light.position).collect();
        let animate = |scene: &mut Scene, time: f32| animate(scene, &resting, time.into());
        let (report, picture) = time_scene(renderer, &self.to_string(), scene.clone(), timing, animate)?;

        let mut picture_is_right = None;
        if is_standard
            && timing.size.x * THUMBNAIL.y == timing.size.y * THUMBNAIL.x
            && timing.size.y >= LEAST_CHECKED_HEIGHT
        {
            picture_is_right = Some(self.is_right(&picture)?);
        } else if is_standard {
            animate(&mut scene, 1.0);
            let size = THUMBNAIL * LEAST_CHECKED_HEIGHT / THUMBNAIL.y;
            picture_is_right = Some(self.is_right(&renderer.render(&scene, &Shot { size, ..Shot::default() })?)?);
        }
        Ok((Report { load_ms, picture_is_right, ..report }, picture))
    }

    /// Whether a picture is this scene's last frame.
    pub fn is_right(self, picture: &Picture) -> Result<bool> {
        let all = image::load_from_memory(EXPECTED)?.into_rgb8();
        let found = thumbnail(picture)?;
        let Some(expected) = all.chunks(found.len()).nth(self as usize) else { return Ok(false) };
        let difference: u32 = expected.iter().zip(found.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        Ok(f64::from(difference) <= MOST_DIFFERENCE * found.len() as f64)
    }
}

fn add_effects(scene: &mut Scene) {
    scene.settings = Settings::default();
    scene
        .lights
        .iter_mut()
        .for_each(|light| light.intensity *= if light.kind == LightKind::Ambient { 4.0 } else { 0.2 });
    let direction = Vec3::new(0.5, -1.0, -0.3).normalize();
    scene.lights.push(Light {
        kind: LightKind::Directional,
        direction,
        intensity: 2.0,
        shadows: true,
        radius: 1.0,
        ..Light::default()
    });
    for (x, z) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        let position = DVec3::new(8.0 * x, 6.0, 8.0 * z);
        let direction = -position.normalize().as_vec3();
        scene.lights.push(Light {
            kind: LightKind::Spot,
            position,
            direction,
            intensity: 80.0,
            shadows: true,
            ..Light::default()
        });
    }
}

/// A picture shrunk so far that its size and the driver's rounding no longer show.
pub fn thumbnail(picture: &Picture) -> Result<RgbImage> {
    let Picture::Srgb(image) = picture else { bail!("a linear picture has no thumbnail") };
    Ok(image::imageops::thumbnail(image, THUMBNAIL.x, THUMBNAIL.y).convert())
}

/// The camera swings through a twelfth of a turn, and each light goes once round a small circle.
fn animate(scene: &mut Scene, resting: &[DVec3], time: f64) {
    let (sin, cos) = (TAU * (0.03 + time / 12.0)).sin_cos();
    let position = DVec3::new(9.5 * sin, 3.6, 9.5 * cos);
    let target = DVec3::new(0.0, 0.3, 0.0);
    scene.camera = Camera { position, target, up: DVec3::Y, projection: Projection::Perspective { fov: 50.0 } }.into();
    for (index, (light, rest)) in scene.lights.iter_mut().zip(resting).enumerate() {
        let (sin, cos) = (TAU * time + index as f64).sin_cos();
        light.position = rest + 0.4 * DVec3::new(sin, 0.0, cos);
    }
}
