//! Measures the light at each pixel's site, for one part of the BSDF.

use super::{
    area::Area,
    gbuffer::{Gbuffer, Kind},
    light_layers::Measuring,
    radiance_cache::RadianceCache,
    tracer::{Tracer, in_strips, traced_variant},
};
use crate::{
    gpu::{Buffer, Image, Recorder},
    shaders::{self, GatherPush, MaterialSites, Round, SitesInput},
};
use anyhow::Result;

/// What the hybrid method knows of a scene beside its pictures of light.
pub struct Surroundings {
    pub cache: RadianceCache,
    pub ground_map: Image,
    pub material_sites: Buffer<MaterialSites>,
    /// Whether any material has a sharp part that is followed.
    pub has_sharp_parts: bool,
}

impl Surroundings {
    pub fn sites(&self) -> SitesInput<'_> {
        SitesInput { material_sites: &self.material_sites }
    }
}

/// One round, on a strip of one layer.
#[derive(Clone, Copy)]
pub struct Task {
    /// Or `GROUND_MAP`.
    part: u32,
    layer: usize,
    round: u32,
    strip: Area,
}

/// All that measuring a layer takes, in order.
pub fn tasks(rec: &Recorder, measuring: &Measuring, layer: usize, part: u32) -> Vec<Task> {
    let whole = Area::whole(measuring.layers.all[layer].size.as_uvec2());
    let strips = || whole.strips(rec.gpu().tuning.traced_pixels_per_step);
    let of_round = |round| strips().map(move |strip| Task { part, layer, round, strip });
    (0..measuring.effort.most_rounds).flat_map(of_round).collect()
}

pub fn run(
    rec: &mut Recorder,
    tracer: &Tracer,
    gbuffer: &Gbuffer,
    surroundings: &Surroundings,
    Task { part, layer, round, strip }: Task,
    measuring: &mut Measuring,
) -> Result<()> {
    if strip.first_tile.y == 0 {
        measuring.judge(rec, layer, round)?;
    }
    let variant = traced_variant!(GatherVariant, tracer, follows: surroundings.has_sharp_parts);
    in_strips(rec, strip, |rec, strip| {
        let push = GatherPush {
            round: Round { first_pixel: strip.first_pixel, ..measuring.round(layer, round) },
            part,
            path_samples: measuring.effort.samples,
            has_ground: (gbuffer.kind == Kind::Opaque).into(),
            ..Default::default()
        };
        let shader = shaders::Gather {
            gbuffer: gbuffer.input(tracer.lights.view),
            environment: tracer.lights.environment(),
            scene: tracer.scene(),
            rays: tracer.rays(),
            sources: tracer.sources(),
            cache: surroundings.cache.input(),
            sites: surroundings.sites(),
            identity: &gbuffer.identity,
            ground_map: &surroundings.ground_map,
            rounds: measuring.input(),
        };
        rec.dispatch(strip.threads, variant, push, shader)
    })
}
