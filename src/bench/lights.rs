//! Generated lights.

use crate::scene::{Bounds, Light, LightKind};
use glam::{DVec3, Vec3};
use std::f64::consts::PI;

/// `count` coloured lights spread evenly through `bounds`, every fourth a spot, with ranges such that about
/// `overlap` reach any point. However many there are, the scene is about as bright.
pub fn scatter_lights(bounds: Bounds, count: usize, overlap: f64) -> Vec<Light> {
    // A flat model still needs lights above it.
    let radius = if bounds.radius() > 0.0 { bounds.radius() } else { 1.0 };
    let size = (bounds.max - bounds.min).max(DVec3::splat(0.5 * radius)) * 1.05;
    let overlap = overlap.min(count as f64);
    let range = (overlap * size.element_product() / (count as f64 * 4.0 / 3.0 * PI)).cbrt() * 1.1;
    // The additive sequence on the root of x^4 = x + 1 fills a cube evenly at any length (Roberts 2018).
    let step = DVec3::new(1.0, 2.0, 3.0).map(|power| 1.220_744_084_605_76f64.powf(-power));
    let light = |index: usize| {
        let place = (0.5 + index as f64 * step).fract();
        let turn = index as f32 * 2.399_963;
        let is_spot = index % 4 == 3;
        Light {
            kind: if is_spot { LightKind::Spot } else { LightKind::Point },
            color: 0.65 + 0.35 * Vec3::new(0.0, 2.1, 4.2).map(|phase| (turn + phase).cos()),
            intensity: (4.0 * range * range / overlap) as f32 * if is_spot { 3.0 } else { 1.0 },
            position: bounds.center() + (place - 0.5) * size,
            direction: Vec3::new(0.6 * turn.sin(), -1.0, 0.6 * turn.cos()).normalize(),
            range: Some(range as f32),
            inner_angle: 30.0,
            outer_angle: 45.0,
            ..Light::default()
        }
    };
    (0..count).map(light).collect()
}
