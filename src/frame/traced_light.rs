//! The hybrid method's rays. Light changes slowly over a surface, so it is measured once for a picture, at the pixels'
//! centres, and smoothed. Each of the picture's samples then takes it from there: see `compose.rs`.
//!
//! That takes seconds on a slow device, so it is done in short steps, between which the viewer can answer its user.

use super::{
    bounced_light::BouncedLight,
    denoise,
    gather::{self, Surroundings, Task},
    gbuffer::{self, Gbuffer},
    layers::Layers,
    light_layers::{Effort, LightLayers, Measuring},
    light_quality::Quality,
    lights::LightingInputs,
    occlusion,
    radiance_cache::RadianceCache,
    request::{Request, Sample, Tile},
    shadow_rays, shadows, sites,
    tracer::Tracer,
    view::View,
};
use crate::{
    gpu::{Buffer, Format, Image, Recorder},
    gpu_scene::GpuScene,
    gpu_scene::bit,
    shaders::{self, COAT_PART, GLOSS_PART, GROUND_MAP, MATTE_PART, THROUGH_PART, TracedInput, TracedLayers},
};
use anyhow::Result;
use glam::{UVec2, Vec4};
use std::collections::VecDeque;

const PARTS: [u32; 4] = [MATTE_PART, GLOSS_PART, COAT_PART, THROUGH_PART];
/// Every device can filter it.
const GROUND_MAP_FORMAT: Format = Format::R16G16B16A16_SFLOAT;

pub struct TracedLight {
    pub surroundings: Surroundings,
    /// On the opaque surfaces, and then on the nearest translucent layer. Those behind it make do with that.
    pub measured: Vec<Measured>,
    /// For the moving frames that follow, if it was asked for.
    bounced: Option<BouncedLight>,
    /// `None` once all is measured.
    unfinished: Option<Unfinished>,
}

/// The light on one G-buffer.
pub struct Measured {
    layers: LightLayers,
    places: Buffer<TracedLayers>,
}

struct Unfinished {
    view: View,
    /// The first is being measured.
    surfaces: VecDeque<Surfaces>,
    steps: VecDeque<Step>,
}

/// A G-buffer whose light is still to be measured.
struct Surfaces {
    gbuffer: Gbuffer,
    measuring: Measuring,
    places: TracedLayers,
}

enum Step {
    Caustics,
    GroundMap,
    Cache,
    /// One of its steps.
    Bounced(u32),
    Gather(Task),
    /// A round of the last layer.
    Shadows(u32),
    Denoise,
}

/// Finishes measuring the light, which is `kept` from earlier samples. `None` for the other methods.
pub fn run<'a>(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    kept: &'a mut Option<TracedLight>,
) -> Result<Option<&'a TracedLight>> {
    while step(rec, scene, view, kept)? {}
    Ok(kept.as_ref().filter(|_| view.plan.traced()))
}

/// Records one step of that. Returns false if none was left.
pub fn step(rec: &mut Recorder, scene: &GpuScene, view: &View, kept: &mut Option<TracedLight>) -> Result<bool> {
    match kept {
        _ if !view.plan.traced() => return Ok(false),
        None => *kept = Some(TracedLight::begin(rec, scene, view)?),
        Some(light) => {
            let Some(mut unfinished) = light.unfinished.take() else { return Ok(false) };
            light.take_step(rec, scene, &mut unfinished)?;
            light.unfinished = (!unfinished.steps.is_empty()).then_some(unfinished);
        }
    }
    Ok(true)
}

impl TracedLight {
    /// Draws the G-buffers, and lists the steps.
    fn begin(rec: &mut Recorder, scene: &GpuScene, picture: &View) -> Result<Self> {
        let quality = Quality::new(rec.gpu(), scene, picture.size, picture.sample.count);
        let view = View::new(
            rec,
            scene,
            Request { size: quality.size, tile: Tile::WHOLE, sample: Sample::ONLY, ..**picture },
        )?;
        let opaque = gbuffer::draw(rec, scene, &view)?;
        let nearest_layer = Layers::nearest(rec, scene, &view, &opaque)?;

        let sites = sites::of_materials(scene);
        let opaque_parts = sites::parts_apart(scene, &view, &sites, false) | bit(view.plan.ground, MATTE_PART);
        let layer_parts = sites::parts_apart(scene, &view, &sites, true);
        let mut unfinished = Unfinished { view, surfaces: VecDeque::new(), steps: VecDeque::new() };
        unfinished.steps.extend(scene.materials.any.solid.then_some(Step::Caustics));
        unfinished.steps.extend(picture.plan.ground.then_some(Step::GroundMap));
        unfinished.steps.extend((opaque_parts | layer_parts != 0).then_some(Step::Cache));
        if picture.keeps_bounced_light && scene.settings.ambient_occlusion {
            unfinished.steps.extend((0..BouncedLight::step_count(picture)).map(Step::Bounced));
        }
        unfinished.add(rec, scene, opaque, opaque_parts, quality)?;
        if let Some(layer) = nearest_layer {
            unfinished.add(rec, scene, layer, layer_parts, quality)?;
        }

        let mut unshaded_ground = rec.image("ground_map", GROUND_MAP_FORMAT, UVec2::ONE)?;
        rec.clear_image("gather", &mut unshaded_ground, Vec4::ONE)?;
        let surroundings = Surroundings {
            cache: RadianceCache::empty(rec)?,
            ground_map: unshaded_ground,
            material_sites: rec.create_buffer("material_sites", &sites)?,
            has_sharp_parts: sites.iter().any(|sites| sites.sharp & sites.apart != 0),
        };
        Ok(Self { surroundings, measured: Vec::new(), bounced: None, unfinished: Some(unfinished) })
    }

    fn take_step(&mut self, rec: &mut Recorder, scene: &GpuScene, unfinished: &mut Unfinished) -> Result<()> {
        let Unfinished { view, surfaces, steps } = unfinished;
        let Surfaces { gbuffer, measuring, .. } = &mut surfaces[0];
        let no_shadow_maps = shadows::draw(rec, scene, view, &mut None)?;
        let no_occlusion = occlusion::run(rec, view, gbuffer)?;
        let lights = LightingInputs::new(rec, scene, view, &no_shadow_maps, &no_occlusion)?;
        let tracer = Tracer::new(rec, &lights)?;
        let surroundings = &mut self.surroundings;
        match steps.pop_front().expect("what is unfinished has steps left") {
            Step::Caustics => surroundings.cache.add_caustics(rec, &tracer, &surroundings.ground_map)?,
            Step::GroundMap => surroundings.ground_map = ground_map(rec, &tracer, gbuffer, surroundings)?,
            Step::Cache => surroundings.cache.fill(rec, &tracer, gbuffer, &surroundings.ground_map)?,
            Step::Bounced(step) => {
                let mut bounced = self.bounced.take().map_or_else(|| BouncedLight::empty(rec, scene, view), Ok)?;
                bounced.measure(rec, &tracer, surroundings, step)?;
                self.bounced = Some(bounced);
            }
            Step::Gather(task) => gather::run(rec, &tracer, gbuffer, surroundings, task, measuring)?,
            Step::Shadows(round) => shadow_rays::run(rec, &tracer, gbuffer, round, measuring)?,
            Step::Denoise => {
                let Surfaces { measuring, places, .. } = surfaces.pop_front().expect("they were just used");
                let shaders::View { perspective, plane_from_pixel_scale, size, .. } = view.parameters;
                let pixel_angle = if perspective > 0.0 { plane_from_pixel_scale.x } else { 1.0 / size.y };
                let shadow_layer = measuring.layers.all.iter().position(|layer| *layer == places.of_shadows);
                let layers = denoise::run(rec, measuring, shadow_layer, pixel_angle)?;
                self.measured.push(Measured { layers, places: rec.create_buffer("traced_layers", &[places])? });
            }
        }
        Ok(())
    }

    /// `None` unless it has all been measured.
    pub fn into_bounced_light(self) -> Option<BouncedLight> {
        let is_due = |unfinished: &Unfinished| matches!(unfinished.steps.front(), Some(Step::Bounced(_)));
        self.bounced.filter(|_| !self.unfinished.as_ref().is_some_and(is_due))
    }
}

impl Unfinished {
    /// Adds the steps for a G-buffer, which needs a layer for each of `parts`.
    fn add(
        &mut self,
        rec: &mut Recorder,
        scene: &GpuScene,
        gbuffer: Gbuffer,
        parts: u32,
        quality: Quality,
    ) -> Result<()> {
        let view = &self.view;
        let mut lamps = (0..scene.lights.len()).filter(|&index| scene.is_lamp(index));
        let has_shadows = scene.settings.shadows && lamps.any(|index| scene.lights[index].shadows);
        let parts = Vec::from_iter(PARTS.into_iter().filter(|part| parts & part != 0));
        let mut strides = vec![quality.stride; parts.len()];
        strides.extend(has_shadows.then_some(1));
        let measuring = Measuring::new(rec, view.size, &strides, view.radiance_format(), quality.effort)?;

        let mut places = TracedLayers {
            clip_from_view: view.parameters.clip_from_view,
            size: view.size.as_vec2(),
            scale: view.size.x as f32 / view.picture_size.x as f32,
            ..Default::default()
        };
        for (layer, &part) in parts.iter().enumerate() {
            places.of_parts[part.ilog2() as usize] = measuring.layers.all[layer];
            self.steps.extend(gather::tasks(rec, &measuring, layer, part).into_iter().map(Step::Gather));
        }
        if has_shadows {
            places.of_shadows = measuring.layers.all[parts.len()];
            self.steps.extend((0..quality.effort.most_rounds).map(Step::Shadows));
        }
        self.steps.push_back(Step::Denoise);
        self.surfaces.push_back(Surfaces { gbuffer, measuring, places });
        Ok(())
    }
}

impl Measured {
    pub fn input(&self) -> TracedInput<'_> {
        let LightLayers { guides, direct, indirect, .. } = &self.layers;
        TracedInput { layers: &self.places, guides, direct, indirect }
    }
}

/// The share of its light that the ground keeps, for the rays that meet it.
fn ground_map(rec: &mut Recorder, tracer: &Tracer, gbuffer: &Gbuffer, surroundings: &Surroundings) -> Result<Image> {
    let side = (tracer.lights.view.size.min_element() / 8).clamp(32, 256);
    let effort = Effort { most_rounds: 3, most_noise: 0.1, samples: 1 };
    let mut measuring = Measuring::new(rec, UVec2::splat(side), &[1], GROUND_MAP_FORMAT, effort)?;
    for task in gather::tasks(rec, &measuring, 0, GROUND_MAP) {
        gather::run(rec, tracer, gbuffer, surroundings, task, &mut measuring)?;
    }
    Ok(denoise::run(rec, measuring, None, 0.0)?.direct)
}
