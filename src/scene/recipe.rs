//! Materials whose maps are still file names, and the step that reads those files.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use anyhow::Result;
use glam::Vec3;
use image::DynamicImage;
use rayon::prelude::*;

use super::{
    KeyKind, Map, MapKey, Material, Texture, files, images,
    messages::{Warnings, excerpt},
    mipmaps,
    texture::{self, Content},
};

#[derive(Clone, Default, PartialEq)]
pub struct Recipe {
    /// With the values that serve if no map can be read.
    pub material: Material,
    pub maps: Vec<MapRequest>,
}

#[derive(Clone, PartialEq)]
pub struct MapRequest {
    pub key: MapKey,
    /// MTL's `bump` may be either kind: with this, a `Normal` that turns out grey becomes a `Height`.
    pub height_if_grey: bool,
    /// The file, or the name under which none was found.
    pub file: Result<PathBuf, String>,
    pub sampling: Map,
    /// What the key becomes once the map is read. `None` leaves it.
    pub factor: Option<Vec3>,
    /// The file and line that ask for it.
    pub origin: String,
}

impl From<Material> for Recipe {
    fn from(material: Material) -> Self {
        Self { material, maps: Vec::new() }
    }
}

/// What became of one request.
struct Outcome {
    key: MapKey,
    /// Among the textures made from its file.
    texture: usize,
    cuts_out_by_itself: bool,
}

const AUTOMATIC_CUTOFF: f32 = 0.5;

/// Reads each image once, in parallel. Without `with_texels` the textures have no levels.
pub fn read_maps(
    recipes: &[Recipe],
    with_texels: bool,
    progress: &(dyn Fn(f32) + Sync),
    warnings: &mut Warnings,
) -> (Vec<Material>, Vec<Arc<Texture>>) {
    let mut uses_by_file = BTreeMap::<PathBuf, Vec<(usize, &MapRequest)>>::new();
    for (index, recipe) in recipes.iter().enumerate() {
        for request in &recipe.maps {
            match &request.file {
                Ok(path) => uses_by_file.entry(files::identity(path)).or_default().push((index, request)),
                Err(name) => warnings.add(
                    "missing map",
                    format!("{}: cannot find the image `{}`; the material goes without", request.origin, excerpt(name)),
                ),
            }
        }
    }
    let done = AtomicUsize::new(0);
    let read = |(path, uses): (&PathBuf, &Vec<(usize, &MapRequest)>)| {
        let uses = uses.iter().map(|&(index, request)| (&recipes[index].material, request));
        let made = images::decode(path).map(|image| textures_of(path, &image, uses, with_texels));
        progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / uses_by_file.len() as f32);
        made
    };
    let results: Vec<_> = uses_by_file.par_iter().map(read).collect();

    let mut materials = Vec::from_iter(recipes.iter().map(|recipe| recipe.material.clone()));
    let mut textures = Vec::new();
    for (uses, result) in uses_by_file.values().zip(results) {
        match result {
            Ok((made, outcomes)) => {
                for (&(index, request), outcome) in uses.iter().zip(outcomes) {
                    attach(&mut materials[index], request, &outcome, textures.len());
                }
                textures.extend(made.into_iter().map(Arc::new));
            }
            Err(error) => {
                warnings.add("unreadable map", format!("{}: {error:#}; the material goes without", uses[0].1.origin));
            }
        }
    }
    (materials, textures)
}

fn attach(material: &mut Material, request: &MapRequest, outcome: &Outcome, first_texture: usize) {
    let map = Map { texture: first_texture + outcome.texture, ..request.sampling };
    // A map that names its kind outranks a `bump` that was only found to be of that kind.
    if !(request.height_if_grey && material.maps.contains_key(&outcome.key)) {
        material.maps.insert(outcome.key, map);
    }
    if let (Some(key), Some(factor)) = (outcome.key.material_key(), request.factor) {
        key.set_clamped(material, factor);
    }
    if outcome.cuts_out_by_itself {
        material.alpha_cutoff = Some(AUTOMATIC_CUTOFF);
    }
    // Scans carry their colours twice, and the product of the two would be too dark.
    material.vertex_colors &= outcome.key != MapKey::BaseColor;
}

/// One texture for each different way that an image is used.
fn textures_of<'a>(
    path: &Path,
    image: &DynamicImage,
    uses: impl Iterator<Item = (&'a Material, &'a MapRequest)>,
    with_texels: bool,
) -> (Vec<Texture>, Vec<Outcome>) {
    let (mut is_grey, mut is_cut_out) = (None, None);
    let (mut contents, mut outcomes) = (Vec::new(), Vec::new());
    for (material, request) in uses {
        let is_height = request.height_if_grey && *is_grey.get_or_insert_with(|| texture::is_grey(image));
        let key = if is_height { MapKey::Height } else { request.key };
        let opacity = request.factor.map_or(material.opacity, |factor| factor.x);
        let cuts_out_by_itself = key == MapKey::Opacity
            && material.alpha_cutoff.is_none()
            && opacity == 1.0
            && *is_cut_out.get_or_insert_with(|| texture::is_cut_out(image));
        let content = match (key, material.alpha_cutoff) {
            (MapKey::BaseColor | MapKey::EmissionColor, _) => Content::SrgbColor,
            (MapKey::Normal, _) => Content::LinearColor,
            (MapKey::Opacity, _) if cuts_out_by_itself => Content::CutOut(AUTOMATIC_CUTOFF),
            (MapKey::Opacity, Some(cutoff)) if cutoff > 0.0 && cutoff <= opacity => Content::CutOut(cutoff / opacity),
            (MapKey::Opacity, _) => Content::Opacity,
            _ if key.material_key().is_some_and(|key| key.kind == KeyKind::Color) => Content::LinearColor,
            _ => Content::Grey,
        };
        let texture = contents.iter().position(|known| *known == content).unwrap_or_else(|| {
            contents.push(content);
            contents.len() - 1
        });
        outcomes.push(Outcome { key, texture, cuts_out_by_itself });
    }
    let make = |content: Content| {
        let (width, height) = (image.width(), image.height());
        let mut made =
            Texture { path: path.into(), format: super::TextureFormat::R8, width, height, levels: Vec::new() };
        if with_texels {
            let (format, texels) = texture::texels(image, content);
            (made.format, made.levels) = (format, vec![texels]);
            mipmaps::complete(&mut made, if let Content::CutOut(cutoff) = content { Some(cutoff) } else { None });
        }
        made
    };
    (contents.into_iter().map(make).collect(), outcomes)
}
