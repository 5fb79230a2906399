//! Where each light's shadow maps look. `shaders/inputs/shadows.glsl` finds a point in them the same way.

use super::view::View;
use crate::{
    scene::{Bounds, Camera, Light, LightKind, Projection},
    shaders::{self, MAX_CASCADES},
};
use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4, Vec3Swizzles};

/// A spot that is wider than this, in degrees from its axis, gets a point light's six maps.
const WIDEST_SPOT: f32 = 55.0;
/// Each cascade is at least this many times finer than the one before.
const CASCADE_RATIO: f64 = 2.5;

/// What cascades need to know of the camera that they are placed for.
#[derive(Clone, Copy)]
pub struct Watcher {
    camera: Camera,
    world_from_view: DAffine3,
    /// Of the picture, at a distance of 1.
    half_diagonal: f64,
}

impl Watcher {
    pub fn of(view: &View) -> Self {
        let half_diagonal =
            f64::from(view.steady_projection.x_axis.x.recip().hypot(view.steady_projection.y_axis.y.recip()));
        Self { camera: view.camera, world_from_view: view.view_from_world.inverse(), half_diagonal }
    }
}

/// One light's maps. Its space has x to the right, y down and z along the light.
pub struct LightMaps {
    light_from_world: DAffine3,
    /// With the matrix and the cascades still to fill in.
    record: shaders::Shadow,
    /// The centre and half-width of each, before it is snapped to texels.
    cascades: Vec<(DVec2, f64)>,
}

impl LightMaps {
    /// What is nearer to a lamp than `clearance` casts no shadow.
    pub fn new(light: &Light, clearance: f64, bounds: Bounds, watcher: &Watcher) -> Self {
        let is_narrow = light.kind == LightKind::Spot && light.outer_angle <= WIDEST_SPOT;
        let is_cube = light.kind.has_position() && !is_narrow;
        let forward = if is_cube { DVec3::Z } else { light.direction.as_dvec3().normalize() };
        // Lining the maps up with the world keeps a box's edges along their texels.
        let right = forward.cross(DVec3::Y).try_normalize().unwrap_or(DVec3::X);
        let rotation = DAffine3::from_mat3(DMat3::from_cols(right, forward.cross(right), forward).transpose());

        if light.kind == LightKind::Directional {
            let light_from_world = rotation * DAffine3::from_translation(-bounds.center());
            let seen = bounds.transformed(&light_from_world);
            let softness = light.angular_size();
            let depth = (seen.max.z + 0.01 * seen.radius()) as f32;
            // The margin is for penumbras, and leaves the edge empty so that all beyond it is lit.
            let half_width =
                seen.max.xy().max_element() * 1.02 + (f64::from(softness) * 2.0 * seen.max.z).min(seen.radius() / 2.0);
            let cascades = cascades(half_width.max(1e-3 * seen.radius()), &light_from_world, bounds, watcher);
            let record = shaders::Shadow {
                kind: shaders::SHADOW_DIRECTIONAL,
                map_count: cascades.len() as u32,
                depth_scale: 0.5 / depth,
                depth_end: depth,
                softness,
                ..Default::default()
            };
            return Self { light_from_world, record, cascades };
        }

        let margin = if light.round_radius() > 0.0 { 1.2 } else { 1.03 };
        let record = shaders::Shadow {
            kind: if is_cube { shaders::SHADOW_CUBE } else { shaders::SHADOW_SPOT },
            map_count: if is_cube { 6 } else { 1 },
            zoom: 1.0 / (margin * if is_cube { 1.0 } else { light.outer_angle.max(0.01).to_radians().tan() }),
            depth_scale: near_plane(light, bounds, &watcher.camera).max(clearance) as f32,
            softness: light.round_radius(),
            ..Default::default()
        };
        Self { light_from_world: rotation * DAffine3::from_translation(-light.position), record, cascades: Vec::new() }
    }

    pub fn count(&self) -> u32 {
        self.record.map_count
    }

    /// The shader's record, and each map's `clip_from_world`, for maps of `map_size` texels a side.
    pub fn finish(&self, first_map: u32, map_size: u32, view: &View) -> (shaders::Shadow, Vec<DMat4>) {
        let light_from_view = DMat4::from(self.light_from_world * view.view_from_world.inverse()).as_mat4();
        let mut record = shaders::Shadow { light_from_view, first_map, ..self.record };
        let scale = f64::from(record.depth_scale);
        let zoom = f64::from(record.zoom);
        let mut rows = Vec::new();
        for (&(center, half_width), slot) in self.cascades.iter().zip(&mut record.cascades) {
            // Moving by whole texels keeps a shadow's edge from crawling.
            let texel = 2.0 * half_width / f64::from(map_size);
            let center = (center / texel).round() * texel;
            *slot = center.extend(half_width.recip()).extend(0.0).as_vec4();
            let depth = DVec4::new(0.0, 0.0, -scale, scale * f64::from(self.record.depth_end));
            rows.push([
                DVec4::X.with_w(-center.x) / half_width,
                DVec4::Y.with_w(-center.y) / half_width,
                depth,
                DVec4::W,
            ]);
        }
        if self.cascades.is_empty() {
            rows.extend((0..self.count() as usize).map(|face| {
                let axis = |step| DVec4::AXES[(face / 2 + step) % 3];
                let sign = if face % 2 == 0 { 1.0 } else { -1.0 };
                [axis(0) * sign * zoom, axis(1) * zoom, DVec4::W * scale, axis(2) * sign]
            }));
        }
        let matrix =
            |[x, y, z, w]: [DVec4; 4]| DMat4::from_cols(x, y, z, w).transpose() * DMat4::from(self.light_from_world);
        (record, rows.into_iter().map(matrix).collect())
    }
}

/// A lamp's maps leave out what is nearer than this, so that a ceiling that it lies in can't hide it by rounding.
/// Rounding grows with the distance from the eye, so in a large scene this follows that, in steps that are seldom taken.
fn near_plane(light: &Light, bounds: Bounds, camera: &Camera) -> f64 {
    let reach = light.reach().map_or(bounds.radius(), |range| bounds.radius().min(range.into()));
    let from_eye = camera.position.distance(light.position).max(camera.position.distance(camera.target));
    let in_steps = 16f64.powf((1e-3 * from_eye).log(16.0).floor());
    in_steps.min(1e-4 * reach)
}

/// The first holds the whole scene, wherever the camera is. Each further one holds a nearer part of the view in a
/// sphere, whose size doesn't change as the camera turns and goes in steps as it moves (Valient 2008).
fn cascades(whole: f64, light_from_world: &DAffine3, bounds: Bounds, watcher: &Watcher) -> Vec<(DVec2, f64)> {
    let in_steps = |length: f64| ((3.0 * length.log2()).ceil() / 3.0).exp2();
    let Watcher { camera: Camera { position: eye, target, projection, .. }, half_diagonal, .. } = *watcher;
    let clearance = eye.distance(eye.clamp(bounds.min, bounds.max));
    let focus = eye.distance(target);
    let is_perspective = matches!(projection, Projection::Perspective { .. });
    let light_from_view = *light_from_world * watcher.world_from_view;
    let around_view_to = |distance: f64| {
        let (middle, radius) = match is_perspective {
            true => {
                let start = clearance / half_diagonal.hypot(1.0);
                let middle = distance.min(start.midpoint(distance) * (1.0 + half_diagonal * half_diagonal));
                (middle, (distance - middle).hypot(distance * half_diagonal).max(middle - start))
            }
            // An orthographic view is as wide at any distance, so these grow around what it looks at.
            false => (focus, 4.0 * half_diagonal * distance / focus),
        };
        (light_from_view.transform_point3(DVec3::NEG_Z * middle).xy(), in_steps(radius / 0.9))
    };

    let first = (focus / 3.0).max(if is_perspective { 1.2 * clearance } else { 0.0 });
    let ratio = (whole / around_view_to(first).1).powf(1.0 / f64::from(MAX_CASCADES - 1)).max(CASCADE_RATIO);
    let nearer = (0..MAX_CASCADES as i32 - 1).rev().map(|step| around_view_to(first * ratio.powi(step)));
    [(DVec2::ZERO, whole)].into_iter().chain(nearer.filter(|(_, half_width)| *half_width < 0.6 * whole)).collect()
}
