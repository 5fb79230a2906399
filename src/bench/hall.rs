//! The generated geometry and textures of the built-in suite.

use crate::scene::{Instance, Map, MapKey, Material, Mesh, Scene, Texture, TextureFormat};
use glam::{DAffine3, DQuat, DVec3, Vec2, Vec3};
use rayon::prelude::*;
use std::{f32::consts::TAU, sync::Arc};

const HALF_WIDTH: f64 = 12.0;
const HEIGHT: f64 = 7.0;
const MATERIALS: usize = 16;
/// Those before it are for the floor, the walls and the columns.
pub const FIRST_SCULPTURE_MATERIAL: usize = 3;

/// A room with no roof, holding a square of `side` by `side` sculptures of about `triangles` each, among columns.
pub fn hall(side: usize, triangles: u32) -> Scene {
    let rings = ((triangles / 16) as f32).sqrt() as u32;
    let wall = Mesh::from_surface(8, 8, |uv| (2.0 * uv - 1.0).extend(0.0));
    let column = lathe(48, 16, |uv| 0.3 + 0.015 * (12.0 * TAU * uv.x).cos() + 0.2 * (2.0 * uv.y - 1.0).powi(8));
    let vase = lathe(4 * rings, 2 * rings, |uv| {
        let body = (0.5 * TAU * uv.y).sin().max(0.0).sqrt() * (0.3 + 0.08 * (1.6 * TAU * uv.y).sin());
        body * (1.0 + 0.05 * (TAU * (7.0 * uv.x + 2.0 * uv.y)).cos())
    });
    let meshes = [wall, column, vase, knot(8 * rings, rings)].map(Arc::new).into();
    let mut scene = Scene { meshes, materials: (0..MATERIALS).map(material).collect(), ..Scene::default() };
    let mut add = |mesh, material, scale, rotation, translation| {
        let world_from_model = DAffine3::from_scale_rotation_translation(scale, rotation, translation);
        scene.instances.push(Instance { mesh, world_from_model, materials: vec![material] });
    };

    add(0, 0, DVec3::splat(HALF_WIDTH), DQuat::from_rotation_x(-90f64.to_radians()), DVec3::ZERO);
    for side in 0..4 {
        let turn = DQuat::from_rotation_y(f64::from(90 * side).to_radians());
        add(0, 1, DVec3::new(HALF_WIDTH, HEIGHT / 2.0, 1.0), turn, turn * DVec3::new(0.0, HEIGHT / 2.0, -HALF_WIDTH));
        for bay in 0..6 {
            add(1, 2, DVec3::new(1.0, HEIGHT, 1.0), turn, turn * DVec3::new(3.5 * f64::from(bay) - 10.5, 0.0, -10.5));
        }
    }
    let spacing = 18.0 / side as f64;
    for index in 0..side * side {
        let place = DVec3::new((index % side) as f64 + 0.5, 0.0, (index / side) as f64 + 0.5) * spacing;
        let turn = DQuat::from_rotation_y(index as f64 * 2.4);
        add(
            2 + index % 2,
            FIRST_SCULPTURE_MATERIAL + index * 7 % (MATERIALS - FIRST_SCULPTURE_MATERIAL),
            DVec3::splat(spacing),
            turn,
            place - DVec3::new(9.0, 0.0, 9.0),
        );
    }
    scene
}

fn material(index: usize) -> Material {
    let hue = Vec3::new(0.0, 2.1, 4.2).map(|phase| (index as f32 * 2.4 + phase).cos());
    Material {
        name: format!("finish-{index}"),
        base_color: 0.55 + hue * if index < FIRST_SCULPTURE_MATERIAL { 0.06 } else { 0.35 },
        roughness: 0.25 + 0.1 * (index % 5) as f32,
        metallic: if index > 0 && index.is_multiple_of(4) { 1.0 } else { 0.0 },
        ..Material::default()
    }
}

/// Of height 1, around +Y.
fn lathe(columns: u32, rows: u32, radius: impl Fn(Vec2) -> f32) -> Mesh {
    Mesh::from_surface(columns, rows, |uv| {
        let (sin, cos) = (TAU * uv.x).sin_cos();
        Vec3::new(radius(uv) * sin, uv.y, radius(uv) * cos)
    })
}

/// A rippled trefoil, about 1 across, standing on y = 0.
fn knot(columns: u32, rows: u32) -> Mesh {
    let path = |along: f32| {
        let (sin, cos) = (3.0 * TAU * along).sin_cos();
        (Vec2::from_angle(2.0 * TAU * along) * (0.28 + 0.12 * cos)).extend(0.14 * sin)
    };
    Mesh::from_surface(columns, rows, |uv| {
        let forward = (path(uv.x + 0.01) - path(uv.x - 0.01)).normalize();
        let across = forward.cross(Vec3::Z).normalize();
        let (sin, cos) = (TAU * uv.y).sin_cos();
        let radius = 0.075 + 0.004 * (TAU * (40.0 * uv.x + 4.0 * uv.y)).sin();
        path(uv.x) + radius * (cos * across + sin * across.cross(forward)) + 0.47 * Vec3::Y
    })
}

/// Gives every material maps of its own, `side` texels square: colour, normal, roughness and ambient exposure.
pub fn add_textures(scene: &mut Scene, side: u32) {
    let maps = [
        (MapKey::BaseColor, TextureFormat::Rgba8Srgb),
        (MapKey::Normal, TextureFormat::Rgba8),
        (MapKey::Roughness, TextureFormat::R8),
        (MapKey::AmbientExposure, TextureFormat::R8),
    ];
    let texture = |index: usize| {
        let (key, format) = maps[index % maps.len()];
        let waves = (5 + index / maps.len()) as f32;
        let wave = Vec::from_iter((0..side).map(|at| Vec2::from_angle(TAU * waves * at as f32 / side as f32)));
        let texel = |(x, y): (&Vec2, &Vec2)| match key {
            MapKey::Normal => 0.5 + 0.5 * Vec3::new(0.3 * x.x * y.y, -0.3 * x.y * y.x, 1.0).normalize(),
            _ => 0.8 + 0.2 * Vec3::new(x.y * y.y, x.y * y.x, x.x * y.y),
        };
        let bytes = |value: Vec3| {
            (255.0 * value).extend(255.0).as_u8vec4().to_array().into_iter().take(format.bytes_per_texel())
        };
        let texels = wave.iter().flat_map(|y| wave.iter().map(move |x| (x, y))).map(texel).flat_map(bytes).collect();
        Arc::new(Texture::from_texels(format, side, side, texels))
    };
    scene.textures = (0..scene.materials.len() * maps.len()).into_par_iter().map(texture).collect();
    for (index, material) in scene.materials.iter_mut().enumerate() {
        for (slot, (key, _)) in maps.into_iter().enumerate() {
            material
                .maps
                .insert(key, Map { texture: index * maps.len() + slot, scale: Vec2::splat(3.0), ..Map::default() });
        }
    }
    scene.add_tangents(false);
}
