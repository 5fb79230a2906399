//! A scene's lights in view space, in the forms that shading and culling take.

use super::{View, tone_map};
use crate::{
    gpu_scene::{GpuScene, studio},
    scene::{Light, LightKind},
    shaders::{self, LightVolume},
};
use glam::{Mat4, Vec3};

/// Stands for an unlimited range. Its square is still finite.
const EVERYWHERE: f32 = 1e18;

#[derive(Default)]
pub struct Lights {
    pub shaded: Vec<shaders::Light>,
    /// One for each of `shaded`.
    pub volumes: Vec<LightVolume>,
    /// Exposed radiance.
    pub ambient: Vec3,
}

impl Lights {
    /// `shadowed` holds the indices of the lights that have shadow maps, in order.
    pub fn new(scene: &GpuScene, view: &View, shadowed: &[usize]) -> Self {
        let mut lights = Self::default();
        for (index, light) in scene.lights.iter().enumerate() {
            lights.add(light, shadowed.binary_search(&index).map_or(shaders::NO_SHADOW, |place| place as u32), view);
        }
        lights
    }

    fn add(&mut self, light: &Light, shadow: u32, view: &View) {
        let color = light.color * light.intensity * view.parameters.exposure;
        if light.kind == LightKind::Ambient {
            self.ambient += color;
            return;
        }
        let apex = view.view_from_world.transform_point3(light.position).as_vec3();
        let axis = view.view_from_world.transform_vector3(light.direction.as_dvec3()).as_vec3();
        let is_local = light.kind != LightKind::Directional;
        let range = light.range.filter(|_| is_local);
        let mut shaded = shaders::Light {
            position: if is_local { apex } else { -axis },
            is_local: is_local.into(),
            color,
            inverse_range_squared: range.map_or(0.0, |range| range.powi(-2)),
            cone_axis: Vec3::ZERO,
            cone_offset: 1.0,
            shadow,
            ..Default::default()
        };
        let range = range.unwrap_or(EVERYWHERE).min(EVERYWHERE);
        let mut volume = LightVolume { sphere: apex.extend(range), apex, range, ..Default::default() };

        if light.kind == LightKind::Spot {
            let (sin_angle, cos_angle) = light.outer_angle.to_radians().sin_cos();
            let slope = (light.inner_angle.to_radians().cos() - cos_angle).max(1e-6).recip();
            (shaded.cone_axis, shaded.cone_offset) = (-axis * slope, -cos_angle * slope);
            volume = LightVolume { axis, cos_angle, sin_angle, ..volume };
            // The least sphere around a cone with a rounded end (Wronski 2017).
            if range < EVERYWHERE && cos_angle > 0.0 {
                let (along, radius) =
                    if cos_angle < sin_angle { (cos_angle, sin_angle) } else { (0.5 / cos_angle, 0.5 / cos_angle) };
                volume.sphere = (apex + axis * along * range).extend(radius * range);
            }
        }
        self.shaded.push(shaded);
        self.volumes.push(volume);
    }
}

pub fn surroundings(scene: &GpuScene, view: &View, ambient: Vec3) -> shaders::Surroundings {
    let (intensity, rotation) =
        scene.environment.as_ref().map_or((0.0, 0.0), |given| (given.intensity, given.rotation));
    let exposed = intensity * view.parameters.exposure;
    let suns = &scene.environment_maps.suns;
    shaders::Surroundings {
        environment_from_view: Mat4::from_rotation_y(-rotation.to_radians()) * view.parameters.world_from_view,
        backdrop: tone_map::backdrop(&scene.settings, view.output),
        studio_backdrop: studio::BACKDROP * exposed,
        ambient,
        scale: scene.environment_maps.scale * exposed,
        background_roughness: scene.settings.background_blur,
        suns: std::array::from_fn(|index| suns.get(index).copied().unwrap_or_default()),
        sun_count: suns.len() as u32,
        ..Default::default()
    }
}
