//! A scene's lights in view space, in the forms that shading and culling take.

use super::{gbuffer::Gbuffer, shadows::Shadows, tone_map, view::View};
use crate::{
    gpu::{Buffer, Image, Recorder},
    gpu_scene::{EnvironmentMaps, GpuScene},
    scene::{Light, LightKind, Method},
    shaders::{self, BATCH_SIZE, EnvironmentInput, LightVolume, VisibilityInput},
};
use anyhow::Result;
use glam::{Mat4, Vec3};

/// Stands for an unlimited range. Its square is still finite.
const EVERYWHERE: f32 = 1e18;

/// All that lights a frame.
pub struct LightingInputs<'a> {
    pub scene: &'a GpuScene,
    pub view: &'a View,
    pub shadows: &'a Shadows,
    pub occlusion: &'a Image,
    /// Only a draft may have any.
    pub bounced_light: Option<Image>,
    /// There is at least one. The first adds emission and the environment too, or those alone.
    pub batches: Vec<Batch>,
    /// The scene's index of each light of the batches. Those that cast shadows come first.
    pub order: Vec<usize>,
    /// Whether any of them has a radius.
    pub are_sized: bool,
    whole_environment: Surround<'a>,
    environment_beside_lights: Surround<'a>,
}

/// Ambient light and one form of the environment.
struct Surround<'a> {
    uniform: Buffer<shaders::Environment>,
    maps: &'a EnvironmentMaps,
}

impl Surround<'_> {
    fn input(&self) -> EnvironmentInput<'_> {
        let EnvironmentMaps { panorama, glossy, irradiance, .. } = self.maps;
        EnvironmentInput { environment: &self.uniform, panorama, glossy, irradiance }
    }
}

/// The lights that one pass adds.
pub struct Batch {
    pub lights: Buffer<shaders::Light>,
    pub volumes: Buffer<LightVolume>,
    pub count: u32,
    /// How many of them cast shadows.
    pub shadow_count: u32,
    /// How many of those have their shadows filtered ahead of lighting.
    pub mask_count: u32,
    pub is_first: bool,
    /// Those that cast shadows are all in this one.
    pub has_first_light: bool,
}

impl<'a> LightingInputs<'a> {
    pub fn new(
        rec: &mut Recorder,
        scene: &'a GpuScene,
        view: &'a View,
        shadows: &'a Shadows,
        occlusion: &'a Image,
    ) -> Result<Self> {
        let mut ambient = Vec3::ZERO;
        let mut order = shadows.lights.clone();
        // Rays find area lights, emitters and all of the environment for themselves.
        let is_raster = view.plan.method == Method::Raster;
        let stand_in_count = if is_raster { scene.stand_ins.len() } else { 0 };
        for index in 0..scene.lights.len() + stand_in_count {
            let light = scene.light(index);
            if light.kind == LightKind::Ambient {
                ambient += exposed_color(light, view);
            } else if (is_raster || scene.is_lamp(index)) && shadows.lights.binary_search(&index).is_err() {
                order.push(index);
            }
        }

        let mut runs = Vec::from_iter(order.chunks(BATCH_SIZE as usize));
        let may_emit = scene.materials.any.extras || scene.materials.editable;
        let has_much_beside_lights = view.plan.ambient || view.plan.bounced_light || view.plan.reflections || may_emit;
        if runs.is_empty() || (rec.gpu().tuning.splits_lighting && has_much_beside_lights && !view.plan.traced()) {
            runs.insert(0, &[]);
        }
        let mut batches = Vec::new();
        for indices in runs {
            let placed = indices.iter().map(|&index| place(scene, index, view));
            let (lights, volumes): (Vec<_>, Vec<_>) = placed.unzip();
            let has_first_light = indices.first() == order.first();
            let shadow_count = if has_first_light { shadows.lights.len() as u32 } else { 0 };
            batches.push(Batch {
                lights: rec.upload("lights", &lights)?,
                volumes: rec.upload("light_volumes", &volumes)?,
                count: indices.len() as u32,
                shadow_count,
                mask_count: if rec.gpu().tuning.splits_lighting { shadow_count } else { 0 },
                is_first: batches.is_empty(),
                has_first_light,
            });
        }
        let rest = if is_raster { scene.maps_beside_stand_ins(rec)? } else { &scene.environment_maps };
        let mut surround = |maps| -> Result<_> {
            Ok(Surround { uniform: rec.upload("environment", &[environment(scene, maps, view, ambient)])?, maps })
        };
        Ok(Self {
            scene,
            view,
            shadows,
            occlusion,
            bounced_light: None,
            batches,
            are_sized: order.iter().any(|&index| scene.light(index).round_radius() > 0.0),
            order,
            whole_environment: surround(&scene.environment_maps)?,
            environment_beside_lights: surround(rest)?,
        })
    }

    pub fn with_bounced_light(self, bounced_light: Option<Image>) -> Self {
        Self { bounced_light, ..self }
    }

    pub fn environment(&self) -> EnvironmentInput<'_> {
        self.whole_environment.input()
    }

    /// Without the parts that are among the batches' lights.
    pub fn environment_beside_lights(&self) -> EnvironmentInput<'_> {
        self.environment_beside_lights.input()
    }

    pub fn visibility(&self, gbuffer: &'a Gbuffer) -> VisibilityInput<'a> {
        VisibilityInput { occlusion: self.occlusion, identity: &gbuffer.identity }
    }
}

pub fn exposed_color(light: &Light, view: &View) -> Vec3 {
    light.color * light.intensity * view.parameters.exposure
}

pub fn place(scene: &GpuScene, index: usize, view: &View) -> (shaders::Light, LightVolume) {
    let light = scene.light(index);
    let is_stand_in = scene.stand_in(index).is_some();
    let apex = view.view_from_world.transform_point3(light.position).as_vec3();
    let axis = view.view_from_world.transform_vector3(light.direction.as_dvec3()).as_vec3();
    let is_local = light.kind != LightKind::Directional;
    let range = light.reach();
    let mut shaded = shaders::Light {
        position: if is_local { apex } else { -axis },
        is_local: is_local.into(),
        color: exposed_color(light, view),
        inverse_range_squared: range.map_or(0.0, |range| range.powi(-2)),
        cone_axis: Vec3::ZERO,
        cone_offset: 1.0,
        radius: if is_local { light.round_radius() } else { light.angular_size() },
        is_in_environment: (is_stand_in && !is_local).into(),
        ..Default::default()
    };
    if light.kind.is_area() {
        shaded.cone_axis = -axis;
        shaded.cone_offset = 0.0;
        shaded.flat_sides = if is_stand_in { 2.0 } else { 1.0 };
    }
    let range = range.unwrap_or(EVERYWHERE).min(EVERYWHERE);
    let mut volume = LightVolume { sphere: apex.extend(range), apex, range, ..Default::default() };

    if light.kind == LightKind::Spot {
        let (sin_angle, cos_angle) = light.outer_angle.to_radians().sin_cos();
        let slope = (light.inner_angle.to_radians().cos() - cos_angle).max(1e-6).recip();
        shaded.cone_axis = -axis * slope;
        shaded.cone_offset = -cos_angle * slope;
        volume = LightVolume { axis, cos_angle, sin_angle, ..volume };
        // The least sphere around a cone with a rounded end (Wronski 2017).
        if range < EVERYWHERE && cos_angle > 0.0 {
            let is_wide = cos_angle < sin_angle;
            let along = if is_wide { cos_angle } else { 0.5 / cos_angle };
            let radius = if is_wide { sin_angle } else { along };
            volume.sphere = (apex + axis * along * range).extend(radius * range);
        }
    }
    (shaded, volume)
}

fn environment(scene: &GpuScene, maps: &EnvironmentMaps, view: &View, ambient: Vec3) -> shaders::Environment {
    let given = scene.environment.as_ref();
    let rotation = given.map_or(0.0, |given| given.rotation);
    let exposed = given.map_or(0.0, |given| given.intensity) * view.parameters.exposure;
    let suns = &maps.suns;
    shaders::Environment {
        environment_from_view: Mat4::from_rotation_y(-rotation.to_radians()) * view.parameters.world_from_view,
        backdrop: tone_map::backdrop(&scene.settings, view.output),
        studio_backdrop: given.and_then(|given| given.paper()).unwrap_or_default() * exposed,
        ambient,
        scale: maps.scale * exposed,
        background_roughness: scene.settings.background_blur,
        suns: std::array::from_fn(|index| suns.get(index).copied().unwrap_or_default()),
        sun_count: suns.len() as u32,
        ..Default::default()
    }
}
