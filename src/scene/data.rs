//! What there is to draw, as plain data. Nothing here knows of files or of the device.

mod bounds;
mod camera;
mod check;
mod choices;
mod color;
pub mod keys;
mod light;
#[doc(hidden)]
pub mod limits;
mod map;
pub mod material;
mod mesh;
pub mod messages;
pub mod mipmaps;
pub mod motion;
pub mod presets;
mod settings;
mod studio;
pub mod subject;
mod tangents;
mod texture;

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

pub use bounds::Bounds;
pub use camera::{Camera, CameraSettings, Projection};
pub use choices::{Background, Exposure, Ground, LightKind, Method, Shading, ToneMap};
pub use color::{blackbody, linear_from_srgb, srgb_from_linear};
pub use light::{Environment, Light};
pub use map::{Map, MapKey, Wrap};
pub use material::{KeyKind, KeyValue, Material, MaterialKey};
pub use mesh::{Instance, Mesh, Part, Patch};
pub use messages::{UsageError, printable};
pub use motion::Motion;
pub use settings::Settings;
pub use texture::{Texture, TextureFormat};

/// All that a picture is made from. Change any of it between two renders.
#[derive(Clone, Default)]
pub struct Scene {
    /// As written. [`Scene::camera`] fills in the rest.
    pub camera: CameraSettings,
    /// Each model once, however many instances it has.
    pub meshes: Vec<Arc<Mesh>>,
    /// Where the meshes stand, and with what materials.
    pub instances: Vec<Instance>,
    /// Only those in use.
    pub materials: Vec<Material>,
    /// What the materials' maps index.
    pub textures: Vec<Arc<Texture>>,
    /// As written. With none, and no environment's image, the built-in studio lights the scene.
    pub lights: Vec<Light>,
    /// Those that came with its models. They add to the studio's, and [`Scene::pose`] places them anew.
    pub model_lights: Vec<Light>,
    /// If any model is animated.
    pub motion: Option<Arc<Motion>>,
    /// What [`Scene::pose`] was last given.
    pub time: Option<f64>,
    /// Light from far away.
    pub environment: Option<Environment>,
    /// The `[render]` table.
    pub settings: Settings,
    /// Safe to print: control codes are escaped.
    pub warnings: Vec<String>,
    /// Every file on disk that was read, and the images of the materials that no model wears.
    pub files: Vec<PathBuf>,
}

impl Scene {
    /// A box around every instance's own box, so not the tightest one where instances are turned.
    pub fn bounds(&self) -> Bounds {
        self.instances
            .iter()
            .map(|instance| self.meshes[instance.mesh].bounds.transformed(&instance.world_from_model))
            .fold(Bounds::EMPTY, Bounds::union)
    }

    /// The same, but for specks that lie far from all else, such as a marker at the origin of a site's model.
    pub fn subject_bounds(&self) -> Bounds {
        subject::of_scene(self)
    }

    /// For each material, the longest side of the first object that wears it, or 1 if none does.
    pub fn object_sizes(&self) -> Vec<f64> {
        let mut sizes = vec![None; self.materials.len()];
        for instance in &self.instances {
            let mesh = &self.meshes[instance.mesh];
            let mut worn = BTreeMap::<usize, Bounds>::new();
            for (part, &material) in
                mesh.parts.iter().zip(&instance.materials).filter(|(_, own)| sizes[**own].is_none())
            {
                let positions = mesh.indices_of(part).iter().map(|&vertex| mesh.positions[vertex as usize].as_dvec3());
                let bounds = worn.entry(material).or_default();
                *bounds = bounds.union(Bounds::of(positions));
            }
            for (material, bounds) in worn {
                sizes[material] = Some(bounds.longest_side(&instance.world_from_model));
            }
        }
        sizes.into_iter().map(|size| size.unwrap_or(1.0)).collect()
    }

    /// Of all the instances together.
    pub fn triangles(&self) -> u64 {
        self.instances.iter().map(|instance| self.meshes[instance.mesh].indices.len() as u64 / 3).sum()
    }

    /// The camera for a picture of this width over height. What the settings leave open frames the models.
    pub fn camera(&self, aspect: f64) -> Camera {
        camera::resolve(self, aspect)
    }

    /// Of all the instances together, but for those that are drawn as beads.
    pub fn points(&self) -> u64 {
        let patches = self.instances.iter().flat_map(|instance| &self.meshes[instance.mesh].patches);
        patches.map(|patch| patch.vertices.len() as u64).sum()
    }

    /// A camera that looks the same way as `camera` and frames the models, with this vertical field of view.
    pub(crate) fn frame_all(&self, camera: &Camera, fov: f64, aspect: f64) -> Camera {
        let projection = Projection::Perspective { fov };
        let unplaced = Self { camera: CameraSettings { projection, ..CameraSettings::default() }, ..self.clone() };
        let back = (camera.position - camera.target).normalize();
        let (position, target) = camera::framed(&unplaced, back, camera.up, aspect);
        Camera { position, target, up: camera.up, projection }
    }

    /// Gives tangents to the mesh parts that have texture coordinates and need them, or to all that have them.
    pub fn add_tangents(&mut self, everywhere: bool) {
        tangents::add(self, everywhere);
    }
}

/// Whether two lists hold the very same objects, which is quicker to find out than whether they are equal.
pub(crate) fn same_objects<T>(a: &[Arc<T>], b: &[Arc<T>]) -> bool {
    a.iter().map(Arc::as_ptr).eq(b.iter().map(Arc::as_ptr))
}
