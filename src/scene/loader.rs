//! From the command line's inputs to a scene.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::{
    Info, Scene, assign, builtin,
    file::{self, Description, Document},
    files, images, info,
    messages::{Warnings, printable, printable_error},
    model::Model,
    obj, recipe,
};

/// Which of a model's own axes points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Up {
    /// As in a scene.
    #[default]
    Y,
    /// As in most CAD programs.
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

/// What to make a scene from.
#[derive(Clone, Default)]
pub struct Loader {
    /// `.obj`, `.toml`, `.hdr` and `.exr` files, and names of built-in scenes. None stands for the showcase.
    pub inputs: Vec<PathBuf>,
    /// `KEY=VALUE` overrides of scene keys.
    pub sets: Vec<String>,
    /// Replaces the materials of every model.
    pub material: Option<String>,
    /// The axis that points up in every model.
    pub up: Option<Up>,
    /// Told how far the reading has come.
    pub progress: Option<Progress>,
}

impl Loader {
    /// Errors are one printable line. One that is the command line's fault downcasts to [`super::UsageError`].
    pub fn load(&self) -> Result<Scene> {
        self.load_in_chunks(obj::CHUNK_BYTES)
    }

    /// As [`Self::load`], with OBJ files cut into pieces of about this size. The scene is the same for any size.
    #[doc(hidden)]
    pub fn load_in_chunks(&self, chunk_bytes: usize) -> Result<Scene> {
        let (mut scene, models) = self.read(chunk_bytes.max(1), true).map_err(printable_error)?;
        scene.meshes = models.into_par_iter().map(|model| Arc::new(model.into_mesh())).collect();
        scene.add_tangents(false);
        Ok(scene)
    }

    /// What the inputs hold, without the work that only drawing needs.
    #[doc(hidden)]
    pub fn info(&self) -> Result<Info> {
        let (scene, models) = self.read(obj::CHUNK_BYTES, false).map_err(printable_error)?;
        Ok(info::summarize(scene, &models))
    }

    /// Finds the mistakes in the scene files and overrides, without reading the models and images that they name.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        let check = || Document::merge(&file::sources(self)?)?.describe().map(drop);
        check().map_err(printable_error)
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

        let mut warnings = Warnings::default();
        models.iter_mut().for_each(|model| warnings.append(std::mem::take(&mut model.warnings)));
        let (instances, recipes) = assign::instances(&description, &models, &model_of_placement, &mut warnings)?;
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
