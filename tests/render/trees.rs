//! The two ways of finding what a ray meets.

use crate::{stage::*, support::*};
use burnish::{
    GpuOptions, Picture, Renderer, Shot, Tuning,
    scene::{Mesh, Method, Scene},
};
use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, Vec3};
use std::sync::Arc;

/// Glowing balls and cards of many colours, turned, stretched and mirrored. There are too many balls to copy them all.
fn heap() -> Scene {
    let mut rng = Rng::with_seed(3);
    let materials = Vec::from_iter((0..16).map(|_| emitter(random_color(&mut rng))));
    let mut spread = || 2.0 * random_color(&mut rng).as_dvec3() - 1.0;
    let thing = |index: usize| {
        let scale = 0.2 * spread().signum() * (0.3 + spread().abs());
        let place = DAffine3::from_scale_rotation_translation(scale, DQuat::from_scaled_axis(3.0 * spread()), spread());
        burnish::scene::Instance { world_from_model: place, ..instance(index % 2, index % 16, 1.0, DVec3::ZERO) }
    };
    stage(materials, (0..80).map(thing).collect(), vec![ambient(0.0)])
}

fn first_hits(ray_queries: bool, scene: &Scene) -> Vec<Vec3> {
    let options = GpuOptions { validate: true, ..GpuOptions::default() };
    let mut renderer = Renderer::with_tuning(&options, Tuning { ray_queries, ..Tuning::SOFTWARE }).unwrap();
    let shot = Shot { linear: true, channel: Some(burnish::Channel::DirectLight), ..shot((128, 128)) };
    let Picture::Linear(image) = renderer.render(&by(Method::Path, scene), &shot).unwrap() else { unreachable!() };
    renderer.close().unwrap();
    Values(image).all()
}

/// Only a pixel on an edge may differ. A black surface reflects a little at a grazing angle.
#[track_caller]
fn assert_same_surfaces(found: &[Vec3], expected: &[Vec3]) {
    assert!(expected.iter().filter(|light| light.max_element() > 0.1).count() > 4000);
    let differing = found.iter().zip(expected).filter(|(a, b)| (**a - **b).abs().max_element() > 0.15).count();
    assert!(differing < 100, "{differing} of {}", found.len());
}

#[test]
fn our_trees_and_the_devices_meet_what_the_rasteriser_draws() {
    let scene = heap();
    let drawn = radiance(&scene, (128, 128)).all();
    // A device with no ray queries walks our trees both times.
    let [ours, devices] = [false, true].map(|ray_queries| first_hits(ray_queries, &scene));
    assert_same_surfaces(&ours, &drawn);
    assert_same_surfaces(&devices, &drawn);
    assert_same_surfaces(&devices, &ours);
}

#[test]
fn thousands_of_copies_of_one_triangle_and_a_mesh_with_none_can_be_traced() {
    let card = card();
    let indices = card.indices.repeat(5000);
    let parts = vec![burnish::scene::Part { indices: 0..indices.len() as u32, ..Default::default() }];
    let flat = Mesh { positions: vec![Vec3::ZERO; 4], ..Mesh::clone(&card) };
    let instances = vec![instance(0, 0, 1.0, DVec3::ZERO), instance(1, 0, 1.0, DVec3::Z)];
    let mut scene = stage(vec![emitter(Vec3::ONE)], instances, vec![ambient(0.0)]);
    scene.meshes = vec![Arc::new(Mesh { indices, parts, ..Mesh::clone(&card) }), Arc::new(flat)];
    assert_close(mean(&sampled(&by(Method::Path, &scene), 4, 1).all()), Vec3::ONE, 0.01, 0.0, "the card");
}
