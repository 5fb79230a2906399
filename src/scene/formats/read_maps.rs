//! Reads the images that recipes name, and makes materials and textures of the two.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
};

use anyhow::Result;
use image::DynamicImage;
use rayon::prelude::*;

use super::{
    files::{self, Files},
    images,
    recipe::{MapRequest, Recipe},
    texels::{self, Content, Mask},
    udim::{self, Grid, Joined},
};
use crate::scene::data::{
    KeyKind, Map, MapKey, Material, Texture, TextureFormat,
    messages::{Warnings, excerpt},
};

const AUTOMATIC_CUTOFF: f32 = 0.5;

/// A texture with its first level at most. The others wait for the meshes, which say what of it shows.
pub struct Draft {
    pub texture: Texture,
    /// What an opacity map is compared with, if it cuts out.
    pub cutoff: Option<f32>,
}

/// A request, and the recipe that makes it.
#[derive(Clone, Copy)]
struct Use<'a> {
    index: usize,
    recipe: &'a Recipe,
    request: &'a MapRequest,
}

/// A map that a use comes to.
struct Outcome<'a> {
    of: Use<'a>,
    key: MapKey,
    content: Content,
    cuts_out_by_itself: bool,
}

/// All that is made of one file.
struct Made<'a> {
    outcomes: Vec<Outcome<'a>>,
    drafts: Vec<(Content, Draft)>,
    grid: Grid,
    warning: Option<String>,
}

/// Reads each image once, in parallel. Without `with_texels` the textures have no levels.
pub fn read_maps(
    files: &Files,
    recipes: &[Recipe],
    with_texels: bool,
    progress: &(dyn Fn(f32) + Sync),
    warnings: &mut Warnings,
) -> (Vec<Material>, Vec<Draft>) {
    let mut uses_by_file = BTreeMap::<PathBuf, Vec<Use>>::new();
    for (index, recipe) in recipes.iter().enumerate() {
        for request in &recipe.maps {
            match &request.file {
                Ok(path) => uses_by_file.entry(files::identity(path)).or_default().push(Use { index, recipe, request }),
                Err(name) => warnings.add(
                    "missing map",
                    format!("{}: cannot find the image `{}`; the material goes without", request.origin, excerpt(name)),
                ),
            }
        }
    }
    let done = AtomicUsize::new(0);
    let results = uses_by_file.par_iter().map(|(path, uses)| {
        let made = read_file(files, path, uses, with_texels);
        progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / uses_by_file.len() as f32);
        made
    });
    let results: Vec<_> = results.collect();

    let mut materials = Vec::from_iter(recipes.iter().map(|recipe| recipe.material.clone()));
    let mut drafts = Vec::new();
    for (uses, result) in uses_by_file.values().zip(results) {
        let origin = &uses[0].request.origin;
        match result {
            Ok(made) => {
                for outcome in &made.outcomes {
                    let among_made = made.drafts.iter().position(|(content, _)| *content == outcome.content);
                    let texture = drafts.len() + among_made.expect("each outcome has its texture");
                    let map = made.grid.place(Map { texture, ..outcome.of.request.sampling });
                    attach(&mut materials[outcome.of.index], outcome, map);
                }
                drafts.extend(made.drafts.into_iter().map(|(_, draft)| draft));
                made.warning.into_iter().for_each(|warning| warnings.add("shrunk map", format!("{origin}: {warning}")));
            }
            Err(error) => warnings.add("unreadable map", format!("{origin}: {error:#}; the material goes without")),
        }
    }
    (materials, drafts)
}

fn attach(material: &mut Material, outcome: &Outcome, map: Map) {
    let request = outcome.of.request;
    // A map that names its kind outranks a `bump` that was only found to be of that kind.
    if !(request.height_if_grey && material.maps.contains_key(&outcome.key)) {
        material.maps.insert(outcome.key, map);
    }
    if let (Some(key), Some(factor)) = (outcome.key.material_key(), request.factor)
        && outcome.key == request.key
    {
        key.set_clamped(material, factor);
    }
    if outcome.cuts_out_by_itself {
        material.alpha_cutoff = Some(AUTOMATIC_CUTOFF);
    }
    // Scans carry their colours twice, and the product of the two would be too dark.
    material.vertex_colors &= outcome.key != MapKey::BaseColor || request.content.is_some();
}

/// One texture for each different way that an image is used.
fn read_file<'a>(files: &Files, path: &Path, uses: &[Use<'a>], with_texels: bool) -> Result<Made<'a>> {
    let Joined { image, grid, shrunk_to } = match files.tiles(path) {
        Some(tiles) => udim::join(files, &tiles)?,
        None => Joined { image: images::decode(files, path)?, grid: Grid::UNIT, shrunk_to: None },
    };
    let outcomes = outcomes(&image, uses);
    let mut drafts = Vec::new();
    for &Outcome { content, .. } in &outcomes {
        if drafts.iter().all(|(known, _)| *known != content) {
            drafts.push((content, draft(path, &image, content, with_texels)));
        }
    }
    let warning = shrunk_to.map(|size| {
        format!(
            "the tiles of {} are too large for one texture; each is scaled to {}x{}",
            path.display(),
            size.x,
            size.y
        )
    });
    Ok(Made { outcomes, drafts, grid, warning })
}

fn outcomes<'a>(image: &DynamicImage, uses: &[Use<'a>]) -> Vec<Outcome<'a>> {
    let is_grey = std::cell::LazyCell::new(|| texels::is_grey(image));
    let mask = std::cell::LazyCell::new(|| Mask::of(image));
    let mut outcomes = Vec::new();
    for &of in uses {
        let Use { recipe: Recipe { material, maps, .. }, request, .. } = of;
        let plain = |key, content| Outcome { of, key, content, cuts_out_by_itself: false };
        let opacity = |factor: f32, is_cut_out: bool| {
            let cuts_out_by_itself = material.alpha_cutoff.is_none()
                && factor == 1.0
                && is_cut_out
                && !(material.vertex_colors && material.vertex_opacity);
            let content = match material.alpha_cutoff {
                _ if cuts_out_by_itself => Content::CutOut(AUTOMATIC_CUTOFF),
                Some(cutoff) if cutoff > 0.0 && cutoff <= factor => Content::CutOut(cutoff / factor),
                _ => Content::Opacity,
            };
            Outcome { of, key: MapKey::Opacity, content, cuts_out_by_itself }
        };
        let is_color = request.key.material_key().is_some_and(|key| key.kind == KeyKind::Color);
        if let Some(content) = request.content {
            match content {
                Content::Opacity if texels::is_opaque(image) => {}
                Content::Opacity => outcomes.push(opacity(material.opacity, mask.is_clear_or_solid)),
                _ => outcomes.push(plain(request.key, content)),
            }
            continue;
        }
        outcomes.push(match request.key {
            MapKey::Normal if request.height_if_grey && *is_grey => plain(MapKey::Height, Content::Grey),
            MapKey::Opacity => {
                opacity(request.factor.map_or(material.opacity, |factor| factor.x), mask.is_clear_or_solid)
            }
            key @ (MapKey::BaseColor | MapKey::EmissionColor) => plain(key, Content::SrgbColor),
            key if is_color || matches!(key, MapKey::Normal | MapKey::CoatNormal) => plain(key, Content::LinearColor),
            key => plain(key, Content::Grey),
        });

        // Foliage and fences keep their shape in the colour map's alpha. Games keep gloss there, or nothing.
        let has_opacity_map = maps.iter().any(|map| map.key == MapKey::Opacity && map.file.is_ok());
        let may_cut_out = request.key == MapKey::BaseColor && !has_opacity_map && image.color().has_alpha();
        if may_cut_out && mask.is_outline {
            outcomes.push(opacity(material.opacity, true));
        }
    }
    outcomes
}

fn draft(path: &Path, image: &DynamicImage, content: Content, with_texels: bool) -> Draft {
    let width = image.width();
    let height = image.height();
    let mut texture = Texture { path: path.into(), format: TextureFormat::R8, width, height, levels: Vec::new() };
    if with_texels {
        let (format, texels) = texels::convert(image, content);
        texture.format = format;
        texture.levels = vec![texels];
    }
    Draft { texture, cutoff: if let Content::CutOut(cutoff) = content { Some(cutoff) } else { None } }
}
