//! Scene files and `--set`.
//!
//! Every input and option becomes a tree of values that remember where they were written (`tree`). The trees are
//! merged, later over earlier, and only then checked and read (`tables`, `materials`). So an override goes through
//! the same checks as a file, and an error can always point at its cause.

mod count;
mod flatten;
mod materials;
mod models;
mod tables;
mod tree;
mod values;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, bail, ensure};
use glam::DAffine3;

use super::{
    Loader, builtin,
    files::Files,
    kinds::{FileKind, ModelFormat},
    model::Choices,
    text,
};
use crate::scene::data::{CameraSettings, Environment, Light, Settings, limits, messages::suggestion};
pub use flatten::flatten;
use materials::MaterialEdit;
use tree::{Node, Origin, Value};

/// Something that says what the scene holds.
pub struct Source {
    kind: SourceKind,
    /// Later ones outrank earlier ones.
    rank: usize,
    files: Arc<Files>,
}

enum SourceKind {
    SceneFile {
        path: PathBuf,
        text: String,
    },
    Model(PathBuf),
    Environment(PathBuf),
    /// An option that sets this key of every model.
    EveryModel {
        key: &'static str,
        value: String,
    },
    Set(String),
}

/// The merged and checked inputs. The files that they name have not been read.
#[derive(Default)]
pub struct Description<'a> {
    pub camera: CameraSettings,
    pub named_camera: Option<NamedCamera<'a>>,
    pub time: Option<f64>,
    pub placements: Vec<Placement<'a>>,
    pub materials: BTreeMap<&'a str, MaterialEdit>,
    pub lights: Vec<Light>,
    pub environment: Option<Environment>,
    pub environment_path: Option<PathBuf>,
    pub settings: Settings,
}

pub struct Placement<'a> {
    pub path: PathBuf,
    pub world_from_model: DAffine3,
    pub material: Option<NamedMaterial<'a>>,
    /// Those that `choices` gives to parts.
    pub part_materials: Vec<NamedMaterial<'a>>,
    pub flags: Vec<MaterialFlag>,
    pub choices: Choices,
    /// Whether those in its file shine.
    pub has_lights: bool,
}

#[derive(Clone, Copy)]
pub struct NamedMaterial<'a> {
    pub name: &'a str,
    pub origin: Origin<'a>,
}

/// A key that is set on all of a model's materials.
#[derive(PartialEq, Eq, Hash)]
pub struct MaterialFlag {
    pub key: &'static str,
    pub value: bool,
}

/// One of a model's.
pub struct NamedCamera<'a> {
    pub name: &'a str,
    pub origin: Origin<'a>,
    /// Whether the scene gives it another field of view.
    pub has_own_lens: bool,
}

impl Source {
    pub fn file(&self) -> Option<&PathBuf> {
        if let SourceKind::SceneFile { path, .. } = &self.kind { Some(path) } else { None }
    }

    pub fn environment(&self) -> Option<&PathBuf> {
        if let SourceKind::Environment(path) = &self.kind { Some(path) } else { None }
    }
}

pub fn sources(loader: &Loader, files: &Arc<Files>) -> Result<Vec<Source>> {
    let default = [PathBuf::from(builtin::DEFAULT)];
    let inputs = if loader.inputs.is_empty() { &default } else { &loader.inputs[..] };
    let mut kinds = inputs.iter().map(|input| input_kind(input, files)).collect::<Result<Vec<_>>>()?;
    check_light_count(&kinds)?;
    kinds.extend(staging(&kinds, &loader.sets).into_iter().map(|assignment| SourceKind::Set(assignment.into())));
    kinds.extend(loader.material.clone().map(|value| SourceKind::EveryModel { key: "material", value }));
    kinds.extend(loader.up.map(|up| SourceKind::EveryModel { key: "up", value: up.to_string() }));
    kinds.extend(loader.animation.clone().map(|value| SourceKind::EveryModel { key: "animation", value }));
    kinds.extend(loader.sets.iter().cloned().map(SourceKind::Set));
    Ok(kinds.into_iter().enumerate().map(|(rank, kind)| Source { kind, rank, files: files.clone() }).collect())
}

/// What a model that comes with no scene file is shown with.
fn staging(inputs: &[SourceKind], sets: &[String]) -> Vec<&'static str> {
    let has = |is_wanted: fn(&SourceKind) -> bool| inputs.iter().any(is_wanted);
    let mut assignments = Vec::new();
    if has(|kind| matches!(kind, SourceKind::Model(_))) && !has(|kind| matches!(kind, SourceKind::SceneFile { .. })) {
        assignments.push("render.ground=always");
        let sets_path = |set: &String| set.split_once('=').is_some_and(|(key, _)| key.trim() == "environment.path");
        let has_environment = has(|kind| matches!(kind, SourceKind::Environment(_))) || sets.iter().any(sets_path);
        assignments.extend(has_environment.then_some("render.exposure=environment"));
    }
    assignments
}

/// `KEY=VALUE`s of a material's own keys, as one table.
pub fn material_edit(assignments: &[String]) -> Result<MaterialEdit> {
    let source = |text: &String| Source { kind: SourceKind::Set(text.clone()), rank: 0, files: Arc::default() };
    let sources = Vec::from_iter(assignments.iter().map(source));
    if sources.is_empty() {
        return Ok(MaterialEdit::default());
    }
    MaterialEdit::read(values::Entry { key: "a material", node: &Document::merge(&sources)?.0 })
}

fn input_kind(input: &Path, files: &Files) -> Result<SourceKind> {
    let path = builtin::scene_path(input).unwrap_or_else(|| input.to_owned());
    let name = path.display();
    Ok(match FileKind::of(&path) {
        // Reading a foreign model gives the message that names its format.
        FileKind::Model(_) | FileKind::ForeignModel(_) | FileKind::ForeignArchive | FileKind::Zip | FileKind::Tar => {
            SourceKind::Model(path)
        }
        FileKind::Image => SourceKind::Environment(path),
        FileKind::SceneFile => SourceKind::SceneFile { text: text::decode(&text::read(files, &path)?), path },
        FileKind::MaterialLibrary => bail!("{name} is a material library; open the .obj model that uses it"),
        FileKind::Unknown if path.is_dir() => bail!("{name} is a folder; name the model or .toml scene in it"),
        FileKind::Unknown if path.extension().is_none() && !path.exists() => {
            let advice = suggestion(&name.to_string(), builtin::names().map(|name| name as &str));
            bail!("there is no file or built-in scene `{name}`; {advice}")
        }
        FileKind::Unknown => {
            bail!(
                "{name} is not an .obj, .gltf, .glb, .ply or .stl model, a .toml scene, an environment's image or a \
                 .zip; export it as one"
            )
        }
    })
}

/// A parsed light takes some 3 kB, so they are counted first.
fn check_light_count(inputs: &[SourceKind]) -> Result<()> {
    let mut count = 0;
    for input in inputs {
        if let SourceKind::SceneFile { path, text } = input {
            count += count::items(text, "lights");
            let most = limits::LIGHTS;
            ensure!(count <= most, "{}: there are {count} lights, and the limit is {most}", path.display());
        }
    }
    Ok(())
}

fn is_gltf(model: &Node) -> bool {
    let table = values::Entry { key: "a model", node: model }.open_table().ok();
    let path = table.and_then(|table| table.get("path")?.locate().ok()?.ok());
    path.is_some_and(|path| FileKind::of(&path) == FileKind::Model(ModelFormat::Gltf))
}

/// All the sources as one tree.
pub struct Document<'a>(Node<'a>);

impl<'a> Document<'a> {
    /// `sources` must not be empty.
    pub fn merge(sources: &'a [Source]) -> Result<Self> {
        let mut root = Origin::start(&sources[0]).node(Value::Table(Vec::new()));
        for source in sources {
            let origin = Origin::start(source);
            let table = |key: &'static str, value| Value::Table(vec![(key.into(), origin.node(value))]);
            match &source.kind {
                SourceKind::SceneFile { text, .. } => root.merge_document(tree::parse_document(text, origin)?),
                SourceKind::Model(path) => {
                    let model = origin.node(table("path", Value::Path(path)));
                    root.merge_document(origin.node(table("models", Value::List(vec![model]))));
                }
                SourceKind::Environment(path) => {
                    root.merge_document(origin.node(table("environment", table("path", Value::Path(path)))));
                }
                SourceKind::EveryModel { key, value } => {
                    let models = root.items_mut("models");
                    // glTF fixes its up axis, so beside models that don't, the option is for those.
                    let spares_gltf = *key == "up" && !models.iter().all(is_gltf);
                    for model in models.iter_mut().filter(|model| !(spares_gltf && is_gltf(model))) {
                        model.merge(origin.node(table(key, Value::Text(value.into()))));
                    }
                }
                SourceKind::Set(assignment) => root.assign(assignment, origin)?,
            }
        }
        Ok(Self(root))
    }

    pub fn describe(&self) -> Result<Description<'_>> {
        tables::describe(&self.0)
    }
}
