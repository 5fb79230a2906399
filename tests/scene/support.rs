//! Files to load, and what to ask of a loaded scene.

#[path = "../common/folder.rs"]
mod folder;
#[path = "../common/gltf.rs"]
mod gltf;
pub use {folder::Folder, gltf::*};

use burnish::scene::{Info, Loader, MapKey, Material, Mesh, Scene, Texture};
use glam::{DVec3, Vec3};
use image::RgbImage;

/// The corners of a unit square in the XY plane, with texture coordinates.
pub const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
pub const FACE: &str = "f 1/1 2/2 3/3 4/4\n";
pub const CUBE_VERTICES: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n";
pub const CUBE_FACES: &str = "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 3 4 8 7\nf 2 3 7 6\nf 4 1 5 8\n";

impl Folder {
    pub fn flat_image(&self, name: &str, rgb: [u8; 3]) -> &Self {
        self.save(name, RgbImage::from_pixel(4, 4, rgb.into()))
    }

    pub fn loader(&self, name: &str) -> Loader {
        Loader { inputs: vec![self.path(name)], ..Loader::default() }
    }

    pub fn load(&self, name: &str) -> Scene {
        self.loader(name).load().unwrap()
    }

    /// A square with the material `m`, which these MTL statements define.
    pub fn with_material(&self, statements: &str) -> Scene {
        self.write("m.mtl", format!("newmtl m\n{statements}\n"));
        self.write("m.obj", format!("mtllib m.mtl\n{SQUARE}usemtl m\n{FACE}")).load("m.obj")
    }

    /// A scene file, beside the model `square.obj`.
    pub fn scene(&self, toml: impl AsRef<[u8]>, sets: &[&str]) -> Loader {
        self.write("square.obj", format!("{SQUARE}{FACE}")).write("scene.toml", toml);
        Loader { sets: sets.iter().map(|set| set.to_string()).collect(), ..self.loader("scene.toml") }
    }
}

impl Gltf {
    /// Of the folder's `a.glb`.
    pub fn loader_of(folder: &Folder, sets: &[&str]) -> Loader {
        Loader { sets: sets.iter().map(|set| set.to_string()).collect(), ..folder.loader("a.glb") }
    }

    pub fn loader(&self, folder: &Folder, sets: &[&str]) -> Loader {
        Self::loader_of(folder.write("a.glb", self.glb()), sets)
    }

    pub fn load(&self, sets: &[&str]) -> Scene {
        self.loader(&Folder::new(), sets).load().unwrap()
    }

    pub fn info(&self, sets: &[&str]) -> Info {
        self.loader(&Folder::new(), sets).info().unwrap()
    }
}

pub fn model(text: impl AsRef<[u8]>) -> Scene {
    Folder::new().write("model.obj", text).load("model.obj")
}

pub fn error_of(loader: &Loader) -> anyhow::Error {
    loader.load().err().expect("it should not load")
}

pub fn triangles(mesh: &Mesh) -> Vec<[DVec3; 3]> {
    let position = |vertex: u32| mesh.origin + mesh.positions[vertex as usize].as_dvec3();
    mesh.indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(position)).collect()
}

pub fn area(scene: &Scene) -> f64 {
    triangles(&scene.meshes[0]).into_iter().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

pub fn material<'a>(scene: &'a Scene, name: &str) -> &'a Material {
    scene.materials.iter().find(|material| material.name == name).unwrap_or_else(|| panic!("no material {name}"))
}

pub fn texture(scene: &Scene, key: MapKey) -> &Texture {
    &scene.textures[scene.materials[0].maps[&key].texture]
}

#[track_caller]
pub fn clean(scene: Scene) -> Scene {
    assert_eq!(scene.warnings, [""; 0]);
    scene
}

#[track_caller]
pub fn assert_mentions(message: &str, words: &[&str]) {
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} should mention {words:?}");
}

#[track_caller]
pub fn assert_warns(scene: &Scene, words: &[&str]) {
    assert_mentions(&scene.warnings.join("\n"), words);
}

#[track_caller]
pub fn assert_near(got: impl Into<f64>, wanted: f64) {
    let got = got.into();
    assert!((got - wanted).abs() <= 1e-5 * wanted.abs().max(1.0), "{got} should be {wanted}");
}

#[track_caller]
pub fn assert_near3(got: Vec3, wanted: impl Into<Vec3>) {
    let wanted = wanted.into();
    assert!(got.abs_diff_eq(wanted, 1e-5), "{got} should be {wanted}");
}
