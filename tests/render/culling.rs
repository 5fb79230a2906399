//! Leaving out what is off screen, hidden or facing away changes no pixel.

use crate::support::*;
use burnish::{
    bench::{self, Timing},
    scene::{Camera, Instance, Material, Mesh, Part, Projection, Scene},
};
use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, Vec3};
use std::sync::Arc;

const COLUMNS: usize = 16;

/// A closed box from -1 to 1. It has no triangle to spare, so simplifying can't change it.
fn cube() -> Arc<Mesh> {
    let mut mesh = Mesh::clone(&card());
    let corners = std::mem::take(&mut mesh.positions);
    let quad = std::mem::take(&mut mesh.indices);
    (mesh.normals, mesh.uvs) = Default::default();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let across = Vec3::new(normal.y, normal.z, normal.x);
        mesh.indices.extend(quad.iter().map(|index| index + mesh.positions.len() as u32));
        mesh.positions
            .extend(corners.iter().map(|corner| normal + corner.x * across + corner.y * normal.cross(across)));
        mesh.normals.extend([normal; 4]);
    }
    mesh.bounds.min = DVec3::NEG_ONE;
    mesh.bounds.max = DVec3::ONE;
    Arc::new(Mesh { parts: vec![Part { indices: 0..36, ..Part::default() }], ..mesh })
}

/// Boxes, half of them mirrored, and open cards, none touching another, with walls among them.
fn yard() -> Scene {
    let mut rng = Rng::with_seed(1);
    let mut place = |mesh, scale, turn, position| Instance {
        mesh,
        world_from_model: DAffine3::from_scale_rotation_translation(scale, DQuat::from_rotation_y(turn), position),
        materials: vec![rng.usize(..8)],
    };
    let mut instances = Vec::new();
    for cell in 0..COLUMNS * COLUMNS {
        let center = cell_center(cell, COLUMNS) * COLUMNS as f64;
        let mirror = if cell % 2 == 0 { 0.5 } else { -0.5 };
        let position = DVec3::new(center.x, (cell % 3) as f64, center.y);
        instances.push(place(usize::from(cell % 7 == 0), DVec3::new(mirror, 0.5, 0.5), cell as f64, position));
    }
    for (x, z) in [(0.0, -4.0), (6.0, 4.0), (-12.0, 8.0)] {
        instances.push(place(0, DVec3::new(5.0, 4.0, 0.1), 0.0, DVec3::new(x, 1.0, z)));
    }
    // A crate full of boxes gives the scene enough hidden triangles for any device to look for them.
    let crate_center = DVec3::new(0.0, 2.0, -25.0);
    instances.push(place(0, DVec3::splat(5.0), 0.0, crate_center));
    instances
        .extend((0..10_000).map(|cell| place(0, DVec3::splat(0.02), 0.0, crate_center + 3.0 * cell_center(cell, 100))));
    let material = |_| Material { base_color: random_color(&mut rng), ..Material::default() };
    Scene {
        meshes: vec![cube(), card()],
        instances,
        materials: (0..8).map(material).collect(),
        lights: vec![sun(Vec3::new(0.3, 1.0, 0.6)), ambient(0.3)],
        settings: no_effects(),
        ..Scene::default()
    }
}

/// From the open, through a wall, and on among the boxes.
fn walk(time: f64) -> Camera {
    let position = DVec3::new(0.3 + 1.7 * time, 1.2, 2.0 - 12.0 * time);
    let target = position + DVec3::new((7.0 * time).sin(), -0.2, -(7.0 * time).cos());
    Camera { position, target, up: DVec3::Y, projection: Projection::Perspective { fov: 70.0 } }
}

const SIZE: (u32, u32) = (160, 90);

/// The most pixels that `optimize` changes in any frame of the walk.
fn most_changed_pixels(back_faces: bool) -> usize {
    let mut scene = yard();
    scene.settings.back_faces = back_faces;
    let timing = Timing { size: SIZE.into(), warmup: 0, frames: 2, progress: None };
    let mut most = 0;
    let mut occlusion_ran = false;
    for step in 1..=8 {
        let end = f64::from(step) / 8.0;
        let animate = |scene: &mut Scene, time: f32| scene.camera = walk(end + f64::from(time - 1.0) / 8.0).into();
        scene.settings.optimize = true;
        let (report, culled) = bench::time_scene(&mut renderer(), "yard", scene.clone(), &timing, animate).unwrap();
        occlusion_ran |= report.passes.iter().any(|pass| pass.name == "occlusion_cull");

        animate(&mut scene, 1.0);
        scene.settings.optimize = false;
        let whole = srgb(&scene, shot(SIZE));
        assert!(whole.pixels().any(|pixel| pixel[1] > 50));
        most = most.max(codes(culled).pixels().zip(whole.pixels()).filter(|(culled, whole)| culled != whole).count());
    }
    assert!(occlusion_ran, "the scene is too light to test occlusion culling");
    most
}

#[test]
fn frustum_and_occlusion_culling_change_no_pixel_under_a_moving_camera() {
    assert_eq!(most_changed_pixels(false), 0);
}

/// Where a pixel's centre lies on a silhouette, to within the rasteriser's 1/256 of a pixel, a back face that is drawn
/// can win the depth test. Of the two pictures, it is the culled one that is right there.
#[test]
fn skipping_the_insides_of_solids_changes_only_ties_on_silhouettes() {
    let changed = most_changed_pixels(true);
    assert!(changed <= (SIZE.0 * SIZE.1 / 1000) as usize, "{changed} pixels changed");
}

#[test]
fn copies_of_a_small_mesh_share_their_draws_and_keep_their_materials_and_shadows() {
    let mut scene = yard();
    let halves = [0..18, 18..36].map(|indices| Part { indices, ..Part::default() });
    Arc::make_mut(&mut scene.meshes[0]).parts = halves.into();
    scene.instances.truncate(COLUMNS * COLUMNS);
    for instance in &mut scene.instances {
        instance.materials = vec![instance.materials[0] % 2, 2];
    }
    let ground = DAffine3::from_translation(DVec3::NEG_Y) * DAffine3::from_scale(DVec3::new(20.0, 0.1, 20.0));
    scene.instances.push(Instance { mesh: 0, world_from_model: ground, materials: vec![3, 3] });
    scene.settings.shadows = true;
    scene.settings.back_faces = false;
    scene.lights[0].shadows = true;

    let draws = |scene: &Scene| {
        let passes = renderer().graph(scene, SIZE.into(), true).unwrap();
        passes.iter().filter(|pass| pass.name == "gbuffer").map(|pass| pass.draws).sum::<u32>()
    };
    let grouped = srgb(&scene, shot(SIZE));
    let grouped_draws = draws(&scene);
    scene.settings.optimize = false;
    assert!(grouped == srgb(&scene, shot(SIZE)));
    assert!(grouped_draws < 40 && draws(&scene) > 400, "{grouped_draws} draws, and {} ungrouped", draws(&scene));
}
