//! glTF 2.0. `docs/gltf.md` says what is read, and how its materials map to ours.
//!
//! `container` finds the JSON and the buffers, and `schema` gives the JSON's shape. `tree` walks the nodes of a scene,
//! and `shapes` makes a model of the `primitive`s on them.

mod accessor;
mod animation;
mod compression;
mod container;
mod lights;
mod materials;
mod primitive;
mod schema;
mod shapes;
mod textures;
mod tree;

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;

use super::{
    files::Files,
    model::{self, Choices, Model},
};
use crate::scene::data::messages::{Warnings, excerpt, suggestion};
use container::Asset;

const EXTENSIONS: [&str; 24] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    // It holds only credits and the like.
    "KHR_xmp_json_ld",
];

pub fn read(files: &Files, path: &Path, choices: &Choices) -> Result<Model> {
    let opened = model::open(files, path)?;
    let read = || read_asset(files, &Asset::read(files, path, opened)?, choices);
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn read_asset(files: &Files, asset: &Asset, choices: &Choices) -> Result<Model> {
    let root = &asset.root;
    let mut model = Model { path: asset.path.clone(), libraries: asset.buffer_files.clone(), ..Model::default() };
    warn_of_extensions(asset, &mut model.warnings);
    let variants = &root.extensions.variants.variants;
    model.names.scenes = names("scene", root.scenes.iter().map(|scene| &scene.name));
    model.names.variants = names("variant", variants.iter().map(|variant| &variant.name));
    model.names.animations = names("animation", root.animations.iter().map(|animation| &animation.name));
    let scene = choose("scene", &choices.scene, &model.names.scenes)?.or(root.scene.map(|scene| scene.0));
    let variant = choose("variant", &choices.variant, &model.names.variants)?;
    // It may be another model's. The loader says so if it is nobody's.
    let animation = choose("animation", &choices.animation, &model.names.animations).unwrap_or_default().unwrap_or(0);

    let mut rig = tree::rig(asset)?;
    rig.animations.clone_from(&model.names.animations);
    if let Some(chosen) = root.animations.get(animation) {
        let name = &model.names.animations[animation];
        rig.tracks =
            animation::tracks(asset, chosen, &rig).with_context(|| format!("animation `{}`", excerpt(name)))?;
        rig.chosen_animation = Some(name.clone());
    }
    let visits = tree::visit(root, &rig, scene, &choices.parts)?;
    let material_scales = shapes::add(asset, &rig, &visits, variant, &mut model)?;
    model.definitions = materials::definitions(files, asset, &material_scales)?;
    lights::add_lights(root, &visits, &mut model)?;
    lights::add_cameras(root, &visits, &mut model)?;
    model.rig = Some(Arc::new(rig));
    Ok(model)
}

fn is_known(extension: &str) -> bool {
    EXTENSIONS.contains(&extension)
}

fn warn_of_extensions(asset: &Asset, warnings: &mut Warnings) {
    let unknown = Vec::from_iter(asset.root.extensions_used.iter().map(String::as_str).filter(|name| !is_known(name)));
    if !unknown.is_empty() {
        let list = excerpt(&unknown.join(", "));
        warnings.add("extension", format!("{}: is drawn without {list}, which burnish lacks", asset.path.display()));
    }
}

/// One that the file gives no name goes by its kind and number.
fn name_of(kind: &str, index: usize, name: &str) -> String {
    if name.is_empty() { format!("{kind}{index}") } else { name.into() }
}

fn names<'a>(kind: &str, given: impl Iterator<Item = &'a String>) -> Vec<String> {
    distinct(given.enumerate().map(|(index, name)| name_of(kind, index, name)))
}

/// A name that comes again gets its number after it, so that each can be chosen.
fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = FxHashSet::default();
    names
        .enumerate()
        .map(|(index, name)| if seen.insert(name.clone()) { name } else { format!("{name}.{index}") })
        .collect()
}

/// By name, or else by number.
fn choose(kind: &str, choice: &Option<String>, names: &[String]) -> Result<Option<usize>> {
    let Some(choice) = choice.as_ref().filter(|_| !names.is_empty()) else { return Ok(None) };
    let by_number = choice.parse().ok().filter(|&number| number < names.len());
    match names.iter().position(|name| name == choice).or(by_number) {
        Some(index) => Ok(Some(index)),
        None => {
            bail!("it has no {kind} `{}`; {}", excerpt(choice), suggestion(choice, names.iter().map(String::as_str)))
        }
    }
}
