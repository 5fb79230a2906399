//! Holds each model's texture coordinates against the maps of the materials that it wears.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{
    files::Files,
    model::{Model, Shape},
    recipe::{MapRequest, Recipe},
};
use crate::scene::data::{
    Instance,
    messages::{Warnings, excerpt},
};

/// Gives texture coordinates to mapped faces that have none, and warns of those and of UDIM tiles that are missing.
pub fn check(files: &Files, models: &mut [Model], instances: &[Instance], recipes: &[Recipe], warnings: &mut Warnings) {
    let mut worn_by_shape = vec![Vec::new(); models.iter().map(|model| model.shapes.len()).sum()];
    let mut seen = FxHashSet::default();
    for instance in instances {
        for (part, &material) in instance.materials.iter().enumerate() {
            let has_maps = recipes[material].maps.iter().any(|request| request.file.is_ok());
            if has_maps && seen.insert((instance.mesh, part, material)) {
                worn_by_shape[instance.mesh].push(Worn { part, recipe: &recipes[material] });
            }
        }
    }
    let mut worn_by_shape = worn_by_shape.into_iter();
    for Model { path, shapes, .. } in models {
        for (shape, worn) in shapes.iter_mut().zip(&mut worn_by_shape).filter(|(_, worn)| !worn.is_empty()) {
            for Worn { part, recipe } in &worn {
                recipe.maps.iter().for_each(|request| warn_of_missing_tiles(files, shape, *part, request, warnings));
            }
            project_where_needed(path, shape, &worn, warnings);
        }
    }
}

/// A material with maps, on a part of a model.
#[derive(Clone)]
struct Worn<'a> {
    part: usize,
    recipe: &'a Recipe,
}

fn project_where_needed(path: &Path, shape: &mut Shape, worn: &[Worn], warnings: &mut Warnings) {
    let counts = shape.geometry.count_uvs();
    let mut parts = FxHashSet::default();
    for Worn { part, recipe } in worn.iter().filter(|worn| counts[worn.part].without_uvs > 0) {
        // A few faces without, such as a cap that no one sees, are usual.
        if counts[*part].with_uvs == 0 {
            let message = format!(
                "{}: the material `{}` has maps, but its faces have no texture coordinates (in OBJ, `vt`); the \
                 maps are projected onto them along the axes",
                path.display(),
                excerpt(&recipe.material.name),
            );
            warnings.add("no texture coordinates", message);
        }
        parts.insert(*part);
    }
    if !parts.is_empty() {
        shape.geometry.project_uvs(&parts);
    }
}

fn warn_of_missing_tiles(files: &Files, shape: &Shape, part: usize, request: &MapRequest, warnings: &mut Warnings) {
    let Ok(path) = &request.file else { return };
    let Some(tiles) = files.tiles(path) else { return };
    for number in shape.geometry.udim_tiles(part, &request.sampling) {
        if !tiles.contains_key(&number) {
            let message =
                format!("{}: cannot find tile {number} of {}, which faces use", request.origin, path.display());
            warnings.add("missing tile", message);
        }
    }
}
