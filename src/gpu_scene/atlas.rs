//! Every map in one image, so that a compute shader can sample any of them with no descriptor indexing.

use crate::{
    gpu::{Format, Image, ImageSpec, Recorder},
    shaders,
};
use anyhow::{Context, Result};
use glam::{IVec2, UVec2};
use guillotiere::{SimpleAtlasAllocator, size2};

const FORMAT: Format = Format::R16G16B16A16_SFLOAT;
/// The largest maps lose their finest levels until all fit within this.
const MOST_SIDE: u32 = 8192;

pub struct Atlas {
    pub image: Image,
    /// One for each map.
    pub tiles: Vec<Tile>,
}

#[derive(Clone, Copy, Default)]
pub struct Tile {
    pub corner: UVec2,
    pub size: UVec2,
    /// The map's level that it holds.
    level: u32,
}

impl Atlas {
    pub fn new(rec: &mut Recorder, maps: &[Image]) -> Result<Self> {
        let side = MOST_SIDE.min(rec.gpu().max_image_size());
        let tiles = (0..=side.ilog2()).find_map(|halvings| pack(maps, side, side >> halvings));
        let tiles = tiles.context("the scene has too many maps for one atlas")?;

        let size = tiles.iter().fold(UVec2::ONE, |size, tile| size.max(tile.corner + tile.size));
        let mut image = Image::new(rec.gpu(), "map_atlas", ImageSpec::target(FORMAT, size))?;
        for (map, tile) in maps.iter().zip(&tiles) {
            let push = shaders::AtlasCopyPush {
                corner: tile.corner.as_ivec2(),
                level: tile.level as i32,
                ..Default::default()
            };
            rec.dispatch(tile.size.extend(1), (), push, shaders::AtlasCopy { map, atlas: &mut image })?;
        }
        Ok(Self { image, tiles })
    }
}

/// `None` if the maps don't fit with no more than `most_tile_side` texels a side each.
fn pack(maps: &[Image], side: u32, most_tile_side: u32) -> Option<Vec<Tile>> {
    let shrunk = |map: &Image| {
        let spec = map.spec();
        let level = (0..spec.levels).find(|&level| spec.level_size(level).max_element() <= most_tile_side)?;
        Some(Tile { corner: UVec2::ZERO, size: spec.level_size(level), level })
    };
    let mut tiles = maps.iter().map(shrunk).collect::<Option<Vec<_>>>()?;
    let mut tallest_first = Vec::from_iter(&mut tiles);
    tallest_first.sort_by_key(|tile| std::cmp::Reverse(tile.size.y));

    let mut allocator = SimpleAtlasAllocator::new(size2(side as i32, side as i32));
    for tile in tallest_first {
        let corner = allocator.allocate(size2(tile.size.x as i32, tile.size.y as i32))?.min;
        tile.corner = IVec2::new(corner.x, corner.y).as_uvec2();
    }
    Some(tiles)
}
