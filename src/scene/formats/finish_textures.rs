//! Gives textures their mip levels, made only of the texels that show: those that a triangle uses, where its surface
//! isn't clear. An atlas's filler and the key colour behind a leaf then never bleed in.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine2, UVec2};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    charts::{Charts, Mapped},
    read_maps::Draft,
    texels::CLEAR,
};
use crate::scene::data::{Map, MapKey, Scene, Texture, TextureFormat, Wrap, mipmaps};

/// One way in which a texture lies on a part of a mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Wearer {
    /// The texture that says where the surface is clear, if it is laid on in the same way.
    opacity: Option<usize>,
    mesh: usize,
    part: usize,
    placement: Placement,
    /// Along both axes. `None` if it neither does that nor repeats along both.
    clamp: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Placement {
    /// Its bits.
    image_from_uv: [u32; 6],
    second_uvs: bool,
}

fn placement(map: &Map) -> Placement {
    Placement { image_from_uv: map.image_from_uv().to_cols_array().map(f32::to_bits), second_uvs: map.second_uvs }
}

/// How much each texel of a texture shows, unless they all show alike.
pub type Weights = Option<Arc<Vec<u8>>>;

/// For each draft. `scene` has all but its textures.
pub fn weigh(scene: &Scene, drafts: &[Draft]) -> Vec<Weights> {
    // The maps of a material are mostly of one size, and then share their weights.
    let mut alike = BTreeMap::<_, Vec<usize>>::new();
    for (index, (wearers, Draft { texture, .. })) in wearers(scene, drafts.len()).into_iter().zip(drafts).enumerate() {
        alike.entry((wearers, texture.width, texture.height)).or_default().push(index);
    }
    let weigh = |(wearers, width, height): &(Vec<Wearer>, u32, u32)| {
        weights(scene, drafts, wearers, UVec2::new(*width, *height)).map(Arc::new)
    };
    let found: Vec<_> = alike.par_iter().map(|(key, textures)| (weigh(key), textures)).collect();
    let mut weights_of = vec![None; drafts.len()];
    for (weights, textures) in &found {
        textures.iter().for_each(|&index| weights_of[index] = weights.clone());
    }
    weights_of
}

pub fn finish(drafts: Vec<Draft>, weights_of: Vec<Weights>) -> Vec<Arc<Texture>> {
    let complete = |(Draft { mut texture, cutoff }, weights): (Draft, Weights)| {
        mipmaps::complete(&mut texture, cutoff, weights.as_deref().map(Vec::as_slice));
        Arc::new(texture)
    };
    drafts.into_par_iter().zip(weights_of).map(complete).collect()
}

/// Sorted, for each texture.
fn wearers(scene: &Scene, texture_count: usize) -> Vec<Vec<Wearer>> {
    let mut all = vec![Vec::new(); texture_count];
    let mut seen = FxHashSet::default();
    for instance in &scene.instances {
        for (part, &material) in instance.materials.iter().enumerate() {
            let maps = &scene.materials[material].maps;
            if maps.is_empty() || !seen.insert((instance.mesh, part, material)) {
                continue;
            }
            for (&key, map) in maps {
                let opacity = maps.get(&MapKey::Opacity).filter(|opacity| placement(opacity) == placement(map));
                all[map.texture].push(Wearer {
                    opacity: opacity.filter(|_| key != MapKey::Opacity).map(|opacity| opacity.texture),
                    mesh: instance.mesh,
                    part,
                    placement: placement(map),
                    clamp: match map.wrap {
                        [Wrap::Repeat, Wrap::Repeat] => Some(false),
                        [Wrap::Clamp, Wrap::Clamp] => Some(true),
                        _ => None,
                    },
                });
            }
        }
    }
    for wearers in &mut all {
        wearers.sort_unstable();
        wearers.dedup();
    }
    all
}

/// How much each texel shows, from 0 to 255. `None` if they all show alike.
fn weights(scene: &Scene, drafts: &[Draft], wearers: &[Wearer], size: UVec2) -> Option<Vec<u8>> {
    let mapped = |wearer: &Wearer| {
        let mesh = &scene.meshes[wearer.mesh];
        let image_from_uv = Affine2::from_cols_array(&wearer.placement.image_from_uv.map(f32::from_bits));
        let second_uvs = wearer.placement.second_uvs;
        let clamp = wearer.clamp.filter(|_| mesh.patches.is_empty())?;
        Some(Mapped { mesh, part: wearer.part, image_from_uv, second_uvs, clamp })
    };
    let width = size.x as usize;
    let mut weights = vec![0; width * size.y as usize];
    for wearers in wearers.chunk_by(|one, next| one.opacity == next.opacity) {
        let charts = wearers.iter().map(mapped).collect::<Option<Vec<_>>>().and_then(|all| Charts::draw(size, &all));
        let charts = charts.filter(|charts| !charts.use_every_texel());
        let opacity = wearers[0].opacity.map(|texture| &drafts[texture].texture);
        if charts.is_none() && opacity.is_none() {
            return None;
        }
        weights.par_chunks_mut(width).with_min_len(16).enumerate().for_each(|(y, row)| {
            let mut shown = opacity.map_or_else(|| vec![u8::MAX; width], |opacity| opacity_row(opacity, y, size));
            if let Some(charts) = &charts {
                shown.iter_mut().zip(charts.row(y)).for_each(|(weight, is_used)| *weight *= u8::from(is_used));
            }
            row.iter_mut().zip(shown).for_each(|(weight, shown)| *weight = shown.max(*weight));
        });
    }
    weights.iter().any(|&weight| weight != weights[0]).then_some(weights)
}

/// The opacity under each texel in a row of an image of `size`: the most of the opacity map's texels there, or 0
/// where that is clear.
fn opacity_row(opacity: &Texture, y: usize, size: UVec2) -> Vec<u8> {
    let texels = &opacity.levels[0];
    let value = |index: usize| match opacity.format {
        TextureFormat::R16 => (u16::from_ne_bytes(texels.as_chunks().0[index]) >> 8) as u8,
        _ => texels[index],
    };
    let under = |index: usize, count: u32, own_count: u32| {
        let count = count as usize;
        let own_count = own_count as usize;
        index * own_count / count..((index + 1) * own_count).div_ceil(count)
    };
    let row_starts = under(y, size.y, opacity.height).map(|row| row * opacity.width as usize);
    let most = |x: usize| {
        let indices = row_starts.clone().flat_map(|start| under(x, size.x, opacity.width).map(move |x| start + x));
        indices.map(value).max().filter(|&most| most >= CLEAR).unwrap_or(0)
    };
    (0..size.x as usize).map(most).collect()
}
