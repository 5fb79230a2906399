//! The hybrid method's pictures of light, which `shaders/lib/traced_light.glsl` describes.

use super::area::Area;
use crate::{
    gpu::{Buffer, Format, Image, Recorder},
    shaders::{self, Layer, NoisyTilesPush, Round, RoundsInput},
};
use anyhow::Result;
use glam::UVec2;

pub struct LightLayers {
    pub all: Vec<Layer>,
    pub guides: Image,
    pub direct: Image,
    pub indirect: Image,
}

/// How hard to measure.
#[derive(Clone, Copy)]
pub struct Effort {
    pub most_rounds: u32,
    /// Of a pixel before it is blurred, as a share of its light.
    pub most_noise: f32,
    /// In half of a round at one pixel.
    pub samples: u32,
}

/// Layers that are being measured.
pub struct Measuring {
    pub layers: LightLayers,
    /// See `shaders/inputs/rounds.glsl`.
    pub scales: Image,
    pub tile_needs: Buffer<u32>,
    pub effort: Effort,
    /// The same images, for a round to read what the earlier ones left.
    earlier_direct: Image,
    earlier_indirect: Image,
    earlier_scales: Image,
}

impl Measuring {
    /// There is a layer for each stride, of every so manyth pixel of a G-buffer of this size.
    pub fn new(rec: &mut Recorder, size: UVec2, strides: &[u32], format: Format, effort: Effort) -> Result<Self> {
        let mut all = Vec::new();
        let mut whole = UVec2::X;
        for &stride in strides {
            let size = (size + stride - 1) / stride;
            all.push(Layer { size: size.as_ivec2(), first_row: whole.y as i32, stride: stride as f32 });
            whole = UVec2::new(whole.x.max(size.x), whole.y + size.y);
        }
        let whole = whole.max(UVec2::ONE);
        let layers = LightLayers {
            all,
            guides: rec.image("guides", Format::R32G32B32A32_UINT, whole)?,
            direct: rec.image("direct_light", format, whole)?,
            indirect: rec.image("indirect_light", format, whole)?,
        };
        let tile_needs = rec.buffer("tile_needs", Area::whole(size).tiles().element_product() as usize)?;
        let scales = rec.image("light_scales", format, whole)?;
        Ok(Self {
            earlier_direct: layers.direct.clone(),
            earlier_indirect: layers.indirect.clone(),
            earlier_scales: scales.clone(),
            layers,
            scales,
            tile_needs,
            effort,
        })
    }

    pub fn input(&mut self) -> RoundsInput<'_> {
        RoundsInput {
            guides: &mut self.layers.guides,
            direct: &mut self.layers.direct,
            indirect: &mut self.layers.indirect,
            scales: &mut self.scales,
            earlier_direct: &self.earlier_direct,
            earlier_indirect: &self.earlier_indirect,
            earlier_scales: &self.earlier_scales,
            tile_needs: &self.tile_needs,
        }
    }

    /// Goes before each round. After the first, it finds the tiles that need it.
    pub fn judge(&mut self, rec: &mut Recorder, layer: usize, number: u32) -> Result<()> {
        if number == 0 {
            return Ok(());
        }
        let Layer { size, first_row, .. } = self.layers.all[layer];
        let most_noise = self.effort.most_noise;
        let push = NoisyTilesPush { size, first_row, is_first: (number == 1).into(), most_noise, ..Default::default() };
        let LightLayers { direct, indirect, .. } = &self.layers;
        let shader = shaders::NoisyTiles { direct, indirect, scales: &self.scales, tile_needs: &mut self.tile_needs };
        rec.dispatch(Area::whole(size.as_uvec2()).tiles().extend(1), (), push, shader)
    }

    pub fn round(&self, layer: usize, number: u32) -> Round {
        let Layer { size, first_row, stride } = self.layers.all[layer];
        Round {
            size,
            first_row,
            stride: stride as i32,
            number,
            stream: (layer as u32) << 24 | number,
            is_for_all: (number == 0).into(),
            ..Default::default()
        }
    }
}
