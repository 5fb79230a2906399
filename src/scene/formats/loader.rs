//! From the command line's inputs to a scene.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, bail};
use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::{
    Info, assign,
    file::{self, Description, Document, Placement, Source},
    files::{self, Files},
    finish_textures, gltf, info,
    kinds::{FileKind, ModelFormat},
    mapping,
    model::{Choices, Model},
    obj, obj_model, panorama, parts, ply,
    read_maps::{Draft, read_maps},
    staging, stl,
};
use crate::scene::data::{
    Mesh, Scene,
    messages::{Warnings, printable, printable_error},
    motion::Performer,
    subject,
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
    /// Models, archives of them, scene files, environments and names of built-in scenes. None stands for the showcase.
    pub inputs: Vec<PathBuf>,
    /// `KEY=VALUE` overrides of scene keys.
    pub sets: Vec<String>,
    /// Replaces the materials of every model.
    pub material: Option<String>,
    /// The axis that points up in every model.
    pub up: Option<Up>,
    /// The name or number of the animation that every model with any is to follow. Left out, its first.
    pub animation: Option<String>,
    /// Told how far the reading has come.
    pub progress: Option<Progress>,
}

impl Loader {
    /// Errors are one printable line. One that is the command line's fault downcasts to [`crate::scene::UsageError`].
    pub fn load(&self) -> Result<Scene> {
        self.load_in_chunks(obj::CHUNK_BYTES)
    }

    /// As [`Self::load`], with OBJ files cut into pieces of about this size. The scene is the same for any size.
    #[doc(hidden)]
    pub fn load_in_chunks(&self, chunk_bytes: usize) -> Result<Scene> {
        let Read { mut scene, models, drafts, performers } =
            self.read(chunk_bytes.max(1), true).map_err(printable_error)?;
        // Beads are meant to be specks.
        let has_points =
            models.iter().flat_map(|model| &model.shapes).flat_map(|shape| &shape.parts).any(|part| part.points > 0);
        scene.meshes = models.into_par_iter().flat_map_iter(Model::into_meshes).map(Arc::new).collect();
        let weights = finish_textures::weigh(&scene, &drafts);
        let ((), textures) = rayon::join(|| scene.add_tangents(false), || finish_textures::finish(drafts, weights));
        scene.textures = textures;
        scene.set_in_motion(performers);
        if scene.camera.position.is_none() && !has_points && subject::is_scattered(&scene) {
            let message = "some parts of the scene are far from the rest, so all are tiny in a picture that frames them; \
                           set `camera.position` and `camera.target` to see one";
            scene.warnings.push(message.into());
        }
        Ok(scene)
    }

    /// What the inputs hold, without the work that only drawing needs.
    #[doc(hidden)]
    pub fn info(&self) -> Result<Info> {
        let Read { mut scene, mut models, drafts, performers } =
            self.read(obj::CHUNK_BYTES, false).map_err(printable_error)?;
        scene.textures = drafts.into_iter().map(|draft| Arc::new(draft.texture)).collect();
        pose_shapes(&mut scene, &mut models, performers);
        Ok(info::summarize(scene, &models))
    }

    /// Finds the mistakes in the scene files and overrides, without reading the models and images that they name.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        let check = || Document::merge(&file::sources(self, &Arc::default())?)?.describe().map(drop);
        check().map_err(printable_error)
    }

    /// The [`Scene::files`] that loading would give, without reading the images.
    #[doc(hidden)]
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let list = || {
            let files = Arc::default();
            let sources = file::sources(self, &files)?;
            let document = Document::merge(&sources)?;
            let description = document.describe()?;
            let (models, _) = self.read_models(&files, &description, obj::CHUNK_BYTES)?;
            Ok(files_on_disk(&files, &sources, &description, &models))
        };
        list().map_err(printable_error)
    }

    fn read(&self, chunk_bytes: usize, with_texels: bool) -> Result<Read> {
        let files = Arc::default();
        let sources = file::sources(self, &files)?;
        let document = Document::merge(&sources)?;
        let description = document.describe()?;

        let mut warnings = Warnings::default();
        let sky_path = description.environment_path.as_deref();
        let (models, sky) = rayon::join(
            || self.read_models(&files, &description, chunk_bytes),
            || sky_path.map(|path| panorama::read(&files, path, &mut warnings)).transpose(),
        );
        let (mut models, model_of_placement) = models?;
        let sky = sky?;
        models.iter_mut().for_each(|model| warnings.append(std::mem::take(&mut model.warnings)));

        let (instances, recipes) =
            assign::instances(&files, &description, &models, &model_of_placement, &mut warnings)?;
        mapping::check(&files, &mut models, &instances, &recipes, &mut warnings);
        let report = |share| self.report("textures", share);
        let (materials, drafts) = read_maps(&files, &recipes, with_texels, &report, &mut warnings);

        let files = files_on_disk(&files, &sources, &description, &models);
        let mut camera = description.camera;
        let performers = staging::performers(&description, &models, &model_of_placement, &mut camera)?;
        let Description { lights, mut environment, settings, time, .. } = description;
        if let Some(environment) = &mut environment {
            environment.image = sky.map(Arc::new);
        }
        let warnings = warnings.into_lines();
        let scene = Scene {
            camera,
            instances,
            materials,
            lights,
            environment,
            settings,
            time,
            warnings,
            files,
            ..Scene::default()
        };
        Ok(Read { scene, models, drafts, performers })
    }

    /// Each model once for each way that it is to be read, and for each placement which of them it is.
    fn read_models(
        &self,
        files: &Files,
        description: &Description,
        chunk_bytes: usize,
    ) -> Result<(Vec<Model>, Vec<usize>)> {
        let mut indices = FxHashMap::default();
        let mut paths = Vec::new();
        let model_of_placement = Vec::from_iter(description.placements.iter().map(|placement| {
            *indices.entry((files::identity(&placement.path), &placement.choices)).or_insert_with(|| {
                paths.push(placement);
                paths.len() - 1
            })
        }));
        let read = |&Placement { path, choices, .. }: &&Placement| {
            let label = printable(&path.file_name().unwrap_or_default().to_string_lossy());
            let mut model = read_model(files, path, choices, chunk_bytes, &|share| self.report(&label, share))?;
            warn_of_idle_choices(&mut model, choices);
            Ok(model)
        };
        // Collecting them all first makes the error that of the first bad file, whichever thread fails first.
        let models = Vec::from_par_iter(paths.par_iter().map(read));
        Ok((models.into_iter().collect::<Result<_>>()?, model_of_placement))
    }

    fn report(&self, what: &str, share: f32) {
        if let Some(progress) = &self.progress {
            progress(what, share);
        }
    }
}

fn read_model(
    files: &Files,
    path: &Path,
    choices: &Choices,
    chunk_bytes: usize,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Model> {
    let name = path.display();
    match FileKind::of(path) {
        FileKind::ForeignModel(format) => {
            bail!("{name} is in the {format} format, which burnish doesn't read; export it as glTF, OBJ, PLY or STL")
        }
        FileKind::ForeignArchive => bail!("{name} is a kind of archive that burnish doesn't read; unpack it first"),
        FileKind::Zip | FileKind::Tar => read_model(files, &files.model_in(path)?, choices, chunk_bytes, progress),
        FileKind::Model(ModelFormat::Gltf) => gltf::read(files, path, choices),
        FileKind::Model(ModelFormat::Ply) => ply::read(files, path),
        FileKind::Model(ModelFormat::Stl) => stl::read(files, path),
        _ => obj_model::read(files, path, &choices.parts, chunk_bytes, progress),
    }
}

/// Options go to every model, so it is no error if one has nothing of that kind.
fn warn_of_idle_choices(model: &mut Model, choices: &Choices) {
    let Model { path, names, warnings, .. } = model;
    parts::warn_of_unknown(path, &choices.parts, &names.parts, warnings);
    let mut check = |kind: &str, choice: &Option<String>, known: &[String]| {
        if let Some(name) = choice.as_ref().filter(|_| known.is_empty()) {
            warnings.add("idle choice", format!("{}: has no {kind}s, so `{name}` picks nothing", path.display()));
        }
    };
    check("scene", &choices.scene, &names.scenes);
    check("variant", &choices.variant, &names.variants);
    check("animation", &choices.animation, &names.animations);
}

/// Poses a scene that has no meshes, and the shapes that stand for them.
fn pose_shapes(scene: &mut Scene, models: &mut [Model], performers: Vec<Performer>) {
    let shapes = models.iter_mut().flat_map(|model| &mut model.shapes);
    let mut deformable = Vec::from_iter(shapes.map(|shape| shape.geometry.vertices_to_deform()));
    let undeformed = |vertices: &Option<&mut Mesh>| Arc::new(vertices.as_deref().cloned().unwrap_or_default());
    scene.meshes = deformable.iter().map(undeformed).collect();
    scene.set_in_motion(performers);
    for (vertices, posed) in deformable.iter_mut().zip(&scene.meshes) {
        vertices.iter_mut().for_each(|vertices| Mesh::clone_from(vertices, posed));
    }
}

/// A scene that lacks its meshes and textures, and what to make those from.
struct Read {
    scene: Scene,
    models: Vec<Model>,
    drafts: Vec<Draft>,
    performers: Vec<Performer>,
}

fn files_on_disk(files: &Files, sources: &[Source], description: &Description, models: &[Model]) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(sources.iter().filter_map(Source::file).cloned());
    paths.extend(models.iter().flat_map(|model| model.files(files)));
    paths.extend(description.materials.values().flat_map(|edit| edit.images()).cloned());
    paths.extend(sources.iter().filter_map(Source::environment).cloned());
    paths.extend(description.environment_path.clone());
    let mut seen = FxHashSet::default();
    paths.iter().flat_map(|path| files.on_disk(path)).filter(|path| seen.insert(path.clone())).collect()
}
