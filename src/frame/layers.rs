//! Peels the translucent surfaces into layers, nearest first (Everitt 2001), so their order in the file never matters.

use super::{
    area::Area,
    draw_list::{self, Draw},
    gbuffer::{DrawList, Gbuffer, Kind, Peel},
    layer_count::{LayerCount, MOST_LAYERS},
    occlusion_cull,
    view::View,
};
use crate::{
    gpu::{Buffer, Image, Load, Recorder},
    gpu_scene::GpuScene,
    shaders,
};
use anyhow::Result;

/// Layers keep their planes until they are lit, up to this many of the picture's pixels in all. The rest are drawn
/// again then.
const KEPT_PIXELS: u64 = 1 << 23;

/// What a view has of translucent surfaces.
pub struct Layers<'a> {
    scene: &'a GpuScene,
    view: &'a View,
    opaque_depth: &'a Image,
    draws: Vec<Draw>,
    /// Around all the draws.
    area: Area,
    /// Nearest first.
    peeled: Vec<Peeled>,
}

/// A layer, ready to be lit.
pub struct Layer {
    pub gbuffer: Gbuffer,
    /// The nearest faces behind it through which light leaves a solid, if there is any solid.
    pub exits: Option<Gbuffer>,
}

struct Peeled {
    depth: Image,
    tiles: Buffer<f32>,
    whole: Option<Gbuffer>,
    takes_the_rest: bool,
}

impl<'a> Layers<'a> {
    /// `None` if no translucent surface is in view.
    pub fn peel(
        rec: &mut Recorder,
        scene: &'a GpuScene,
        view: &'a View,
        opaque: &'a Gbuffer,
        layer_count: &mut LayerCount,
    ) -> Result<Option<Self>> {
        let Some(mut layers) = Self::in_view(rec, scene, view, opaque) else { return Ok(None) };
        let count = layer_count.latest();
        let mut found = rec.buffer("layers_found", 1)?;
        rec.reset_buffer("layer_tiles", &mut found, &[0])?;
        // Each layer's tiles start at a multiple of 256 bytes.
        let tile_count = (Area::whole(view.size).tiles().element_product() as usize).next_multiple_of(64);
        let all_tiles = rec.buffer("layer_tiles", count as usize * tile_count)?;
        for index in 0..count as usize {
            // The first sample of a still picture is drawn again if it had too few layers.
            let takes_the_rest = index + 1 == count as usize && (count == MOST_LAYERS || !view.starts_a_still());
            let open_tiles = layers.peeled.last().map(|nearer| &nearer.tiles);
            let layer = layers.draw_next(rec, open_tiles, takes_the_rest)?;
            let mut tiles = all_tiles.slice(index * tile_count..(index + 1) * tile_count);
            layers.find_tiles(rec, &layer.depth, &mut tiles, &mut found)?;
            let is_kept = (index as u64 + 1) * view.picture_size.as_u64vec2().element_product() <= KEPT_PIXELS;
            let depth = layer.depth.clone();
            layers.peeled.push(Peeled { depth, tiles, whole: is_kept.then_some(layer), takes_the_rest });
        }
        layer_count.expect(rec, count, &found)?;
        Ok(Some(layers))
    }

    /// The nearest layer alone.
    pub fn nearest(
        rec: &mut Recorder,
        scene: &'a GpuScene,
        view: &'a View,
        opaque: &'a Gbuffer,
    ) -> Result<Option<Gbuffer>> {
        Self::in_view(rec, scene, view, opaque).map(|layers| layers.draw_next(rec, None, false)).transpose()
    }

    fn in_view(rec: &Recorder, scene: &'a GpuScene, view: &'a View, opaque: &'a Gbuffer) -> Option<Self> {
        let translucent = |material: usize| view.plan.peels(&scene.materials.each[material]).then_some(material as u32);
        let mut draws = draw_list::build(scene, view, &view.viewpoint(), translucent);
        draw_list::batch(rec, &mut draws);
        let areas = draws.iter().map(|draw| Area::under(draw.bounds.footprint(), view.size));
        let area = areas.reduce(Area::union)?;
        Some(Self { scene, view, opaque_depth: &opaque.depth, draws, area, peeled: Vec::new() })
    }

    pub fn take_farthest(&mut self, rec: &mut Recorder) -> Result<Option<Layer>> {
        let Some(Peeled { depth, tiles, whole, takes_the_rest }) = self.peeled.pop() else { return Ok(None) };
        drop(depth);
        let gbuffer = whole.map_or_else(|| self.draw_next(rec, Some(&tiles), takes_the_rest), Ok)?;

        let is_solid = |draw: &&Draw| self.scene.materials.each[draw.material as usize].solid;
        let solids = Vec::from_iter(self.draws.iter().filter(is_solid).copied());
        let peel = Peel { nearer: Some(&gbuffer.depth), opaque: self.opaque_depth, takes_the_rest: false };
        let exits =
            (!solids.is_empty()).then(|| self.draw(rec, Kind::Exits, &solids, Some(&tiles), peel)).transpose()?;
        Ok(Some(Layer { gbuffer, exits }))
    }

    /// The layer behind those that are peeled.
    fn draw_next(&self, rec: &mut Recorder, open_tiles: Option<&Buffer<f32>>, takes_the_rest: bool) -> Result<Gbuffer> {
        let nearer = self.peeled.last().map(|nearer| &nearer.depth);
        self.draw(rec, Kind::Layer, &self.draws, open_tiles, Peel { nearer, opaque: self.opaque_depth, takes_the_rest })
    }

    /// The device leaves out the draws that cover none of the `open_tiles`, so the work shrinks from layer to layer.
    fn draw(
        &self,
        rec: &mut Recorder,
        kind: Kind,
        draws: &[Draw],
        open_tiles: Option<&Buffer<f32>>,
        peel: Peel,
    ) -> Result<Gbuffer> {
        let commands = match open_tiles {
            Some(open_tiles) => occlusion_cull::test(rec, self.view, open_tiles, draws)?,
            None => draw_list::upload(rec, draws)?,
        };
        let mut layer = Gbuffer::new(rec, self.scene, self.view, kind, self.area)?;
        layer.fill(rec, self.scene, self.view, DrawList { draws, commands }, Load::Clear, Some(peel))?;
        Ok(layer)
    }

    /// Those that the next layer to be peeled has anything in. If there are any, `layers_found` counts it.
    fn find_tiles(
        &self,
        rec: &mut Recorder,
        depth: &Image,
        tiles: &mut Buffer<f32>,
        layers_found: &mut Buffer<u32>,
    ) -> Result<()> {
        let push = shaders::LayerTilesPush {
            inverse_size: self.view.size.as_vec2().recip(),
            first_tile: self.area.first_tile,
            end_tile: self.area.end_tile,
            tiles_per_row: Area::whole(self.view.size).tiles().x,
            layer: self.peeled.len() as u32,
        };
        let shader = shaders::LayerTiles { depth, farthest: tiles, layers_found };
        rec.dispatch(self.area.tiles().extend(1), (), push, shader)
    }
}
