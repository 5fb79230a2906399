//! What the tests share: one device, simple scenes, and pictures to look at.

use burnish::{
    Channel, GpuOptions, Picture, Renderer, Shot,
    lobe::{self, Query, Terms},
    scene::{
        Camera, Instance, Light, LightKind, Loader, Material, Mesh, Method, Projection, Scene, Settings, Shading,
        ToneMap,
    },
};
use fastrand::Rng;
use glam::{DAffine3, DVec3, UVec2, Vec2, Vec3};
use image::{Rgba32FImage, RgbaImage};
use std::{
    f32::consts::{PI, TAU},
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

#[path = "../common/command.rs"]
mod command;
#[path = "../common/folder.rs"]
mod folder;
#[path = "../common/gltf.rs"]
mod gltf;
pub use {command::*, folder::Folder, gltf::*};

/// Two steps of a half float, which radiance is stored in, and which a device may round towards zero.
pub const HALF_FLOAT: f32 = 2.0 / 1024.0;

/// Shared, because pipelines are slow to compile.
pub fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| {
        Mutex::new(Renderer::new(&GpuOptions { validate: true, ..GpuOptions::default() }).expect("a Vulkan device"))
    });
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn evaluate(queries: &[Query]) -> Vec<Terms> {
    lobe::evaluate(&mut renderer(), queries).unwrap()
}

pub fn pbr(material: &Material, l: Vec3, v: Vec3) -> Query<'_> {
    Query { material, shading: Shading::Pbr, l, v }
}

/// A linear picture.
#[derive(PartialEq)]
pub struct Values(pub Rgba32FImage);

impl Values {
    pub fn at(&self, x: u32, y: u32) -> Vec3 {
        Vec3::from_slice(&self.0[(x, y)].0)
    }

    pub fn middle(&self) -> Vec3 {
        self.at(self.0.width() / 2, self.0.height() / 2)
    }

    /// Row by row, from the top.
    pub fn all(&self) -> Vec<Vec3> {
        self.0.pixels().map(|pixel| Vec3::from_slice(&pixel.0)).collect()
    }

    /// The share of the picture that the models cover.
    pub fn coverage(&self) -> f32 {
        self.0.pixels().map(|pixel| pixel[3]).sum::<f32>() / self.0.pixels().len() as f32
    }
}

/// One sample at each pixel's centre.
pub fn shot(size: impl Into<UVec2>) -> Shot {
    Shot { size: size.into(), samples: Some(1), ..Shot::default() }
}

pub fn linear(scene: &Scene, shot: Shot) -> Values {
    match renderer().render(scene, &Shot { linear: true, ..shot }).unwrap() {
        Picture::Linear(image) => Values(image),
        Picture::Srgb(_) => panic!("a linear picture was asked for"),
    }
}

pub fn radiance(scene: &Scene, size: impl Into<UVec2>) -> Values {
    linear(scene, shot(size))
}

pub fn channel(scene: &Scene, size: impl Into<UVec2>, channel: Channel) -> Values {
    linear(scene, Shot { channel: Some(channel), ..shot(size) })
}

pub fn srgb(scene: &Scene, shot: Shot) -> RgbaImage {
    codes(renderer().render(scene, &shot).unwrap())
}

pub fn codes(picture: Picture) -> RgbaImage {
    match picture {
        Picture::Srgb(image) => image,
        Picture::Linear(_) => panic!("an sRGB picture was asked for"),
    }
}

#[track_caller]
pub fn assert_close(found: Vec3, expected: Vec3, relative: f32, absolute: f32, what: impl std::fmt::Debug) {
    let allowed = relative * expected.abs() + absolute;
    assert!((found - expected).abs().cmple(allowed).all(), "{what:?}: found {found}, expected {expected}");
}

#[track_caller]
pub fn assert_direction(found: Vec3, expected: Vec3, degrees: f32, what: impl std::fmt::Debug) {
    let error = found.cross(expected).length().atan2(found.dot(expected)).to_degrees();
    assert!(found.is_normalized() && error <= degrees, "{what:?}: found {found}, expected {expected}");
}

/// Also fails if `expected` is black, which would prove nothing.
#[track_caller]
pub fn assert_same_radiance(found: &[Vec3], expected: &[Vec3], relative: f32, what: impl std::fmt::Debug) {
    assert_eq!(found.len(), expected.len());
    assert!(expected.iter().any(|pixel| pixel.max_element() > 0.01), "{what:?}: the picture is black");
    for (pixel, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert_close(*found, *expected, relative, 1e-4, (&what, pixel));
    }
}

/// Leaves only what has a known answer.
pub fn no_effects() -> Settings {
    Settings {
        method: Method::Raster,
        tone_map: ToneMap::None,
        shadows: false,
        ambient_occlusion: false,
        reflections: false,
        anti_aliasing: false,
        ..Settings::default()
    }
}

pub fn ambient(intensity: f32) -> Light {
    Light { kind: LightKind::Ambient, intensity, ..Light::default() }
}

pub fn sun(towards_it: Vec3) -> Light {
    Light { kind: LightKind::Directional, direction: -towards_it.normalize(), ..Light::default() }
}

/// Looks down -Z at `target`, from a distance of 1.
pub fn facing(target: DVec3, projection: Projection) -> Camera {
    Camera { position: target + DVec3::Z, target, up: DVec3::Y, projection }
}

/// From `facing(DVec3::ZERO, ..)`, either of these sees exactly what [`cards`] covers.
pub const FLAT: Projection = Projection::Orthographic { height: 2.0 };
pub const WIDE: Projection = Projection::Perspective { fov: 90.0 };

/// From -1 to 1 in x and y, facing +Z.
pub fn card() -> Arc<Mesh> {
    Arc::new(Mesh::from_surface(1, 1, |uv| (2.0 * uv - 1.0).extend(0.0)))
}

/// Of radius 1, with exact normals.
pub fn sphere(rows: u32) -> Arc<Mesh> {
    let point = |uv: Vec2| {
        let around = Vec2::from_angle(TAU * uv.x);
        let up = Vec2::from_angle(PI * uv.y);
        Vec3::new(around.y * up.y, -up.x, around.x * up.y)
    };
    let mesh = Mesh::from_surface(2 * rows, rows, point);
    Arc::new(Mesh { normals: mesh.uvs.iter().copied().map(point).collect(), ..mesh })
}

pub fn instance(mesh: usize, material: usize, scale: f64, place: DVec3) -> Instance {
    let world_from_model = DAffine3::from_translation(place) * DAffine3::from_scale(DVec3::splat(scale));
    Instance { mesh, world_from_model, materials: vec![material] }
}

/// The centre of a cell, counted row by row from the top, of a square grid from -1 to 1.
pub fn cell_center(cell: usize, columns: usize) -> DVec3 {
    let along = |step: usize| (2 * step + 1) as f64 / columns as f64 - 1.0;
    DVec3::new(along(cell % columns), -along(cell / columns), 0.0)
}

/// A square of cards that fills a square picture, one for each material, under a white ambient light of 1.
pub fn cards(materials: Vec<Material>) -> Scene {
    let columns = materials.len().isqrt();
    assert_eq!(columns * columns, materials.len());
    let place = |cell| instance(0, cell, 1.0 / columns as f64, cell_center(cell, columns));
    let mut scene = Scene {
        camera: facing(DVec3::ZERO, FLAT).into(),
        meshes: vec![card()],
        instances: (0..materials.len()).map(place).collect(),
        materials,
        lights: vec![ambient(1.0)],
        settings: no_effects(),
        ..Scene::default()
    };
    scene.add_tangents(false);
    scene
}

/// Cards that show these radiances and reflect nothing.
pub fn glowing(colors: impl IntoIterator<Item = Vec3>) -> Scene {
    let material = |emission_color| Material { emission_color, ..Material::default() };
    Scene { lights: vec![ambient(0.0)], ..cards(colors.into_iter().map(material).collect()) }
}

pub fn random_color(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32())
}

pub fn direction(z: f32, azimuth: f32) -> Vec3 {
    (Vec2::from_angle(azimuth) * (1.0 - z * z).sqrt()).extend(z)
}

/// Each lobe is there by the given chance. Keys are multiples of 1/15, colours are squares of those, and angles are
/// multiples of 45 degrees. That reaches the ends of every range often, and the G-buffer holds it all exactly.
pub fn random_material(rng: &mut Rng, lobe_chance: f32) -> Material {
    let [metal, anisotropy, coat, coat_anisotropy, sheen] = [(); 5].map(|()| f32::from(rng.f32() < lobe_chance));
    let [anisotropy_angle, coat_anisotropy_angle] = [(); 2].map(|()| 45.0 * f32::from(rng.i8(-4..4)));
    let mut key = |least: u8| f32::from(rng.u8(least..=15)) / 15.0;
    let [base_color, specular_color, edge_tint, coat_color, sheen_color] =
        [(); 5].map(|()| Vec3::new(key(0), key(0), key(0)).powf(2.0));
    Material {
        base_color,
        metallic: metal * key(1),
        roughness: key(0),
        specular_color,
        edge_tint,
        anisotropy: anisotropy * key(1),
        anisotropy_angle,
        coat: coat * key(1),
        coat_color,
        coat_roughness: key(0),
        coat_anisotropy: coat_anisotropy * key(1),
        coat_anisotropy_angle,
        sheen_color: sheen * sheen_color,
        sheen_roughness: key(0),
        ambient_exposure: key(0),
        ..Material::default()
    }
}

impl Folder {
    /// Holds `knot.obj`, and `knot.toml`, which shows it under a sun with no effects.
    pub fn with_knot() -> Self {
        let folder = Self::new();
        folder.write("knot.obj", include_str!("../../assets/forms/knot.obj"));
        folder.write(
            "knot.toml",
            "models = [{ path = 'knot.obj', material = 'red' }]
            materials.red.base_color = [0.8, 0.1, 0.1]
            lights = [{ type = 'directional', direction = [-1, -1, -1], intensity = 6 }]
            render = { shadows = false, ambient_occlusion = false, reflections = false, anti_aliasing = false }",
        );
        folder
    }

    /// The file's models and materials, with the camera and settings of [`cards`] and one sun.
    pub fn load(&self, name: &str) -> Scene {
        let scene = Loader { inputs: vec![self.path(name)], ..Loader::default() }.load().unwrap();
        let lights = vec![sun(Vec3::new(0.3, 0.4, 1.0))];
        Scene { camera: facing(DVec3::ZERO, FLAT).into(), lights, settings: no_effects(), ..scene }
    }
}

/// An OBJ card like [`card`], with texture coordinates for its corners from the lower left, counter-clockwise.
pub fn card_obj(uvs: [[i8; 2]; 4]) -> String {
    let uvs = uvs.map(|[u, v]| format!("vt {u} {v}\n")).concat();
    format!("v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvn 0 0 1\n{uvs}f 1/1/1 2/2/1 3/3/1 4/4/1\n")
}

pub const UPRIGHT: [[i8; 2]; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];
pub const MIRRORED: [[i8; 2]; 4] = [[1, 0], [0, 0], [0, 1], [1, 1]];

/// The colours of [`quarters`], row by row from the top.
pub const QUARTERS: [Vec3; 4] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE];

/// An image that no turn or mirroring leaves the same.
pub fn quarters() -> image::RgbImage {
    image::RgbImage::from_fn(32, 32, |x, y| {
        QUARTERS[(y / 16 * 2 + x / 16) as usize].to_array().map(|part| 255 * part as u8).into()
    })
}
