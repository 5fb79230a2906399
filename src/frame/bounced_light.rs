//! The bounced light that the viewer keeps from a still picture while only the camera moves. See
//! `shaders/lib/bounce_cells.glsl`.

use super::{
    area::interleaved_rows,
    gather::Surroundings,
    gbuffer::Gbuffer,
    pre_exposure, sites,
    tracer::{Tracer, traced_variant},
    view::View,
};
use crate::{
    gpu::{Buffer, Format, Image, Recorder},
    gpu_scene::GpuScene,
    shaders::{self, BOUNCE_SLOTS, BounceCell, BounceGrid, BouncePathsPush, CameraInput, KeptLight, KeptLightInput},
};
use anyhow::Result;
use glam::{DVec3, UVec3};

pub const FORMAT: Format = Format::R32G32B32A32_UINT;
/// A cell's side, as a share of the picture's height.
const CELL_SHARE: f32 = 0.06;
/// One step of measuring follows a square of this many paths a side.
const STEP_SIDE: u32 = 128;
const MOST_STEPS: u32 = 16;

pub struct BouncedLight {
    cells: Buffer<BounceCell>,
    grid: BounceGrid,
    /// Of the grid's space.
    origin: DVec3,
    /// Whether any opaque material is smooth enough for `mirror_rays.comp`.
    pub has_mirrors: bool,
}

/// The same, as one view looks it up.
pub struct Lookup<'a> {
    pub light: &'a BouncedLight,
    uniform: Buffer<KeptLight>,
}

impl BouncedLight {
    pub fn empty(rec: &mut Recorder, scene: &GpuScene, view: &View) -> Result<Self> {
        let mut cells = Buffer::new(rec.gpu(), "bounce_cells", BOUNCE_SLOTS as usize)?;
        rec.clear_buffer("bounce_paths", &mut cells)?;
        let perspective = view.parameters.perspective;
        let cell_size = CELL_SHARE * view.picture_height();
        let grid =
            BounceGrid { size_at_eye: cell_size * (1.0 - perspective), size_per_distance: cell_size * perspective };
        Ok(Self { cells, grid, origin: view.camera.position, has_mirrors: sites::has_mirrors(scene) })
    }

    /// For about a path a pixel, as noise shows less in a small picture.
    pub fn step_count(view: &View) -> u32 {
        view.size.element_product().div_ceil(STEP_SIDE.pow(2)).min(MOST_STEPS)
    }

    pub fn measure(&mut self, rec: &mut Recorder, tracer: &Tracer, around: &Surroundings, step: u32) -> Result<()> {
        let view = tracer.lights.view;
        let push = BouncePathsPush {
            grid: self.grid,
            target_distance: view.camera.position.distance(view.camera.target) as f32,
            stream: step,
        };
        let shader = shaders::BouncePaths {
            camera: CameraInput { view: &view.uniform },
            environment: tracer.lights.environment(),
            scene: tracer.scene(),
            rays: tracer.rays(),
            sources: tracer.sources(),
            cache: around.cache.input(),
            sites: around.sites(),
            ground_map: &around.ground_map,
            bounces: &mut self.cells,
        };
        rec.dispatch(UVec3::new(STEP_SIDE, STEP_SIDE, 1), traced_variant!(BouncePathsVariant, tracer), push, shader)
    }
}

impl<'a> Lookup<'a> {
    /// `None` if no light is kept, or the frame has no use for it.
    pub fn new(
        rec: &mut Recorder,
        scene: &GpuScene,
        view: &View,
        kept: Option<&'a BouncedLight>,
    ) -> Result<Option<Self>> {
        let Some(light) = kept.filter(|_| view.plan.bounced_light) else { return Ok(None) };
        let uniform = KeptLight {
            eye: (view.camera.position - light.origin).as_vec3(),
            typical_radiance: view.parameters.exposure * pre_exposure::typical_radiance(scene),
            grid: light.grid,
            ..Default::default()
        };
        Ok(Some(Self { light, uniform: rec.upload("kept_light", &[uniform])? }))
    }

    pub fn input(&self) -> KeptLightInput<'_> {
        KeptLightInput { kept: &self.uniform, bounces: &self.light.cells }
    }
}

/// Its picture on a G-buffer, at half size.
pub fn look_up(rec: &mut Recorder, view: &View, gbuffer: &Gbuffer, kept: Option<&Lookup>) -> Result<Option<Image>> {
    let Some(kept) = kept else { return Ok(None) };
    let size = (view.size + 1) / 2;
    let mut bounced = rec.image("bounced_light", FORMAT, size)?;
    let shader =
        shaders::BounceLookup { gbuffer: gbuffer.input(view), kept_light: kept.input(), bounced: &mut bounced };
    rec.dispatch(interleaved_rows(size), (), (), shader)?;
    Ok(Some(bounced))
}
