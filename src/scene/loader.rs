//! From the command line's inputs to a scene.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use glam::{DAffine3, DMat3, DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::{
    Info, Instance, Material, Scene, builtin,
    file::{self, Description, Document, Placement},
    files, images, info,
    messages::{Warnings, printable, printable_error, suggestion},
    model::Model,
    obj, presets,
    recipe::{self, Recipe},
};

/// Which of a model's own axes points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Up {
    #[default]
    Y,
    Z,
}

impl Up {
    pub(super) fn upright_from_model(self) -> DAffine3 {
        match self {
            Self::Y => DAffine3::IDENTITY,
            Self::Z => DAffine3::from_mat3(DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y)),
        }
    }
}

/// Is told, from any thread, what is being read and what share of it is done.
pub type Progress = Arc<dyn Fn(&str, f32) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Loader {
    /// `.obj`, `.toml`, `.hdr` and `.exr` files, and names of built-in scenes. None stands for the showcase.
    pub inputs: Vec<PathBuf>,
    /// `KEY=VALUE` overrides of scene keys.
    pub sets: Vec<String>,
    /// Replaces the materials of every model.
    pub material: Option<String>,
    pub up: Option<Up>,
    pub progress: Option<Progress>,
}

impl Loader {
    /// Errors are one printable line. One that is the command line's fault downcasts to [`super::UsageError`].
    pub fn load(&self) -> Result<Scene> {
        self.load_in_chunks(obj::CHUNK_BYTES)
    }

    /// As [`Self::load`], with OBJ files cut into pieces of about this size. The scene is the same for any size.
    pub fn load_in_chunks(&self, chunk_bytes: usize) -> Result<Scene> {
        let (mut scene, models) = self.read(chunk_bytes.max(1), true).map_err(printable_error)?;
        scene.meshes = models.into_par_iter().map(|model| Arc::new(model.into_mesh())).collect();
        scene.add_tangents(false);
        Ok(scene)
    }

    /// What the inputs hold, without the work that only drawing needs.
    pub fn info(&self) -> Result<Info> {
        let (scene, models) = self.read(obj::CHUNK_BYTES, false).map_err(printable_error)?;
        Ok(info::summarize(scene, &models))
    }

    /// A scene that lacks only its meshes, and the models to make them from.
    fn read(&self, chunk_bytes: usize, with_texels: bool) -> Result<(Scene, Vec<Model>)> {
        let sources = file::sources(self)?;
        let document = Document::merge(&sources)?;
        let description = document.describe()?;
        let mut indices = FxHashMap::default();
        let mut paths = Vec::new();
        let model_of_placement = Vec::from_iter(description.placements.iter().map(|placement| {
            *indices.entry(files::identity(&placement.path)).or_insert_with(|| {
                paths.push(&placement.path);
                paths.len() - 1
            })
        }));

        let read_model = |path: &&PathBuf| {
            let label = printable(&path.file_name().unwrap_or_default().to_string_lossy());
            Model::read(path, chunk_bytes, &|share| self.report(&label, share))
        };
        let (models, sky) = rayon::join(
            || Vec::from_par_iter(paths.par_iter().map(read_model)),
            || description.environment_path.as_deref().map(images::environment).transpose(),
        );
        let (mut models, sky) = (models.into_iter().collect::<Result<Vec<_>>>()?, sky?);

        let mut assigner = Assigner {
            description: &description,
            recipes: Vec::new(),
            by_name: FxHashMap::default(),
            warnings: Warnings::default(),
        };
        models.iter_mut().for_each(|model| assigner.warnings.append(std::mem::take(&mut model.warnings)));
        let mut assigned = FxHashMap::<_, Vec<usize>>::default();
        let mut instances = Vec::new();
        for (placement, &mesh) in description.placements.iter().zip(&model_of_placement) {
            let key = (mesh, placement.material.map(|(name, _)| name));
            let materials = match assigned.get(&key) {
                Some(materials) => materials.clone(),
                None => {
                    assigned.entry(key).insert_entry(assigner.materials_of(&models[mesh], placement)?).get().clone()
                }
            };
            instances.push(Instance { mesh, world_from_model: placement.world_from_model, materials });
        }
        let (recipes, mut warnings) = assigner.finish();
        let (materials, textures) =
            recipe::read_maps(&recipes, with_texels, &|share| self.report("textures", share), &mut warnings);

        let model_files = models.iter().flat_map(|model| model.libraries.iter().chain([&model.path]));
        let map_files = recipes.iter().flat_map(|recipe| &recipe.maps).flat_map(|request| &request.file);
        let read = sources.iter().flat_map(|source| source.file()).chain(model_files).chain(map_files);
        let mut seen = FxHashSet::default();
        let read = read.chain(&description.environment_path).filter(|path| builtin::file(path).is_none());
        let files = read.filter(|path| seen.insert(*path)).cloned().collect();

        let Description { camera, lights, mut environment, settings, .. } = description;
        if let Some(environment) = &mut environment {
            environment.image = sky.map(Arc::new);
        }
        let (meshes, warnings) = (Vec::new(), warnings.into_lines());
        Ok((
            Scene { camera, meshes, instances, materials, textures, lights, environment, settings, warnings, files },
            models,
        ))
    }

    fn report(&self, what: &str, share: f32) {
        if let Some(progress) = &self.progress {
            progress(what, share);
        }
    }
}

/// Decides the material of each part of each model, and numbers the different ones.
struct Assigner<'a> {
    description: &'a Description<'a>,
    recipes: Vec<Recipe>,
    by_name: FxHashMap<String, Vec<usize>>,
    warnings: Warnings,
}

impl Assigner<'_> {
    fn materials_of(&mut self, model: &Model, placement: &Placement) -> Result<Vec<usize>> {
        let Some((name, origin)) = placement.material else {
            return Ok((0..model.parts.len()).map(|part| self.own_material(model, part)).collect());
        };
        let edit = self.description.materials.get(name);
        let in_library = model.definitions.iter().find(|definition| definition.name == name);
        let recipe = match (edit, in_library, presets::preset(name)) {
            // So `--material gold --set materials.gold.roughness=0.4` changes the preset.
            (_, _, Some(preset)) if edit.is_none_or(|edit| edit.from_command_line) => preset.into(),
            (_, Some(definition), _) => definition.recipe(&model.path, &mut self.warnings),
            (Some(_), ..) => Recipe::default(),
            (None, ..) => {
                let mut known = Vec::from_iter(self.description.materials.keys().copied());
                presets::names().for_each(|preset| known.push(preset));
                return Err(
                    origin.error(format!("there is no material or preset `{name}`; {}", suggestion(name, known)))
                );
            }
        };
        if model.parts.is_empty() {
            return Ok(Vec::new());
        }
        Ok(vec![self.number(name, recipe); model.parts.len()])
    }

    fn own_material(&mut self, model: &Model, index: usize) -> usize {
        let (part, has_colors) = (&model.parts[index], model.geometry.parts[index].has_colors);
        let mut recipe = match part.definition {
            Some(definition) => model.definitions[definition].recipe(&model.path, &mut self.warnings),
            None if has_colors => Material { base_color: Vec3::ONE, ..Material::default() }.into(),
            None => Recipe::default(),
        };
        recipe.material.vertex_colors = has_colors;
        if let (Some(message), None) = (&part.if_undefined, self.description.materials.get(part.material.as_str())) {
            self.warnings.add("undefined material", message.clone());
        }
        self.number(&part.material, recipe)
    }

    /// Applies the scene's table of that name, if there is one.
    fn number(&mut self, name: &str, mut recipe: Recipe) -> usize {
        if let Some(edit) = self.description.materials.get(name) {
            edit.apply(&mut recipe);
        }
        recipe.material.name = name.to_owned();
        let namesakes = self.by_name.entry(name.to_owned()).or_default();
        namesakes.iter().copied().find(|&index| self.recipes[index] == recipe).unwrap_or_else(|| {
            namesakes.push(self.recipes.len());
            self.recipes.push(recipe);
            self.recipes.len() - 1
        })
    }

    fn finish(mut self) -> (Vec<Recipe>, Warnings) {
        for (name, edit) in &self.description.materials {
            if edit.from_command_line && !self.by_name.contains_key(*name) {
                let advice = suggestion(name, self.recipes.iter().map(|recipe| recipe.material.name.as_str()));
                self.warnings
                    .add("unused", format!("--set changes nothing: no model uses the material `{name}`; {advice}"));
            }
        }
        (self.recipes, self.warnings)
    }
}
