//! A file's materials, as definitions.

mod convert;
mod schema;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{
    container::Asset,
    name_of,
    schema::{Root, Whole},
    textures,
};
use crate::scene::data::{
    Map, MapKey,
    messages::{Warnings, excerpt},
};
use crate::scene::formats::{
    files::Files,
    model::{Definition, UNNAMED},
    recipe::{MapRequest, Recipe},
};
use convert::{Converted, WantedMap, convert};
pub use schema::Material;

/// Which of a primitive's sets of texture coordinates become the mesh's two.
#[derive(Clone, Copy, Default)]
pub struct UvSets {
    pub first: usize,
    pub second: Option<usize>,
    are_too_many: bool,
}

impl Material {
    pub fn uv_sets(&self) -> UvSets {
        let mut sets = BTreeSet::from_iter(convert(self).maps.iter().map(|map| map.texture.uv_set())).into_iter();
        UvSets { first: sets.next().unwrap_or(0), second: sets.next(), are_too_many: sets.next().is_some() }
    }
}

/// The index must be one of the file's.
pub fn name(root: &Root, index: Option<Whole>) -> String {
    index.map_or(UNNAMED.into(), |index| name_of("material", index.0, &root.materials[index.0].name))
}

/// The file's, and then the specification's default. `scales` says for each how large a unit of its mesh is.
pub fn definitions(files: &Files, asset: &Asset, scales: &[f32]) -> Result<Vec<Box<dyn Definition>>> {
    let root = &asset.root;
    let images = textures::image_files(files, asset)?;
    let mut definitions = Vec::new();
    for (index, given) in root.materials.iter().chain([&Material::default()]).enumerate() {
        let name = name(root, (index < root.materials.len()).then_some(Whole(index)));
        let origin = format!("{}: material `{}`", asset.path.display(), excerpt(&name));
        let sets = given.uv_sets();
        let Converted { mut material, maps } = convert(given);
        material.thickness *= scales[index];
        material.clamp_keys();

        let request = |WantedMap { key, texture, content }| {
            let Some(image) = texture.image(root)? else { return Ok(None) };
            let sampling = Map {
                second_uvs: Some(texture.uv_set()) == sets.second,
                holds_directions: key == MapKey::AnisotropyAngle,
                ..texture.sampling(root)?
            };
            let file = image.of(&images, "image")?.clone();
            let origin = origin.clone();
            Ok(Some(MapRequest {
                key,
                height_if_grey: false,
                file,
                sampling,
                content: Some(content),
                factor: None,
                origin,
            }))
        };
        let maps = maps.into_iter().map(request).filter_map(Result::transpose).collect::<Result<_>>();
        let recipe = Recipe { maps: maps.with_context(|| format!("material {index}"))?, ..material.into() };
        let warning = sets
            .are_too_many
            .then(|| format!("{origin}: uses over two sets of texture coordinates; the first stands for the rest"));
        definitions.push(Box::new(Ready { name, recipe, warning }) as _);
    }
    Ok(definitions)
}

struct Ready {
    name: String,
    recipe: Recipe,
    warning: Option<String>,
}

impl Definition for Ready {
    fn name(&self) -> &str {
        &self.name
    }

    fn recipe(&self, _: &Files, _: &Path, warnings: &mut Warnings) -> Recipe {
        self.warning.iter().for_each(|warning| warnings.add("texture coordinates", warning.clone()));
        self.recipe.clone()
    }

    fn images(&self, _: &Files, _: &Path) -> Vec<PathBuf> {
        self.recipe.maps.iter().flat_map(|request| &request.file).cloned().collect()
    }
}
