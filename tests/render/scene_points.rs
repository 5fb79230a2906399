//! A compute shader finds the same surface at a point of a triangle as the G-buffer does.

use crate::support::*;
use burnish::{
    Channel, Hit,
    scene::{Instance, Scene},
};
use glam::{DAffine3, DVec3, Vec2, Vec3};
use image::RgbImage;

/// Two parts, each a triangle with maps of other sizes, formats and wrapping, and a mirrored copy.
fn mapped_scene() -> Scene {
    let wave = |side: u32, phase: f32| {
        let code = move |at: u32, shift: f32| {
            (128.0 + 60.0 * (std::f32::consts::TAU * at as f32 / side as f32 + shift).sin()) as u8
        };
        RgbImage::from_fn(side, side, |x, y| [code(x, phase), code(y, phase), 230].into())
    };
    let folder = Folder::new();
    folder.save("a.png", wave(16, 0.0)).save("b.png", wave(24, 1.0)).save("n.png", wave(20, 2.0));
    folder.write(
        "a.mtl",
        "newmtl one\nmap_Kd -s 2 2 -o 0.3 0.1 a.png\nmap_Pr b.png\nnorm n.png\naniso 0.5\nanisor 0.1
         newmtl two\nmap_Kd -clamp on -s 1.5 1.5 b.png\nmap_Pm a.png",
    );
    let corners = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0.6 0.8\nvn 0 0 1\n";
    let faces = "usemtl one\nf 1/1/1 2/2/2 3/3/2\nusemtl two\nf 1/1/1 3/3/2 4/4/2\n";
    let mut scene = folder.write("a.obj", format!("mtllib a.mtl\n{corners}{faces}")).load("a.obj");
    let whole = scene.instances.remove(0);
    for (x, scale) in [(-0.5, 0.5), (0.5, -0.5)] {
        let placed = DAffine3::from_translation(x * DVec3::X) * DAffine3::from_scale(DVec3::new(scale, 1.0, 1.0));
        scene.instances.push(Instance { world_from_model: placed, ..whole.clone() });
    }
    scene
}

/// The hit of a ray down -Z through a place in the picture, found on the processor.
fn hit_at(scene: &Scene, place: Vec2) -> Option<Hit> {
    let mesh = &scene.meshes[0];
    let mut all = (0..2).flat_map(|instance| (0..2).map(move |triangle| (instance, triangle)));
    all.find_map(|(instance, triangle): (usize, usize)| {
        let corner = |index: usize| {
            let in_model = mesh.origin + mesh.positions[mesh.indices[3 * triangle + index] as usize].as_dvec3();
            scene.instances[instance].world_from_model.transform_point3(in_model).as_vec3().truncate()
        };
        let barycentrics =
            glam::Mat2::from_cols(corner(1) - corner(0), corner(2) - corner(0)).inverse() * (place - corner(0));
        let is_well_inside = barycentrics.min_element() > 0.01 && barycentrics.element_sum() < 0.99;
        is_well_inside.then_some(Hit { instance: instance as u32, triangle: triangle as u32, barycentrics })
    })
}

#[test]
fn a_compute_shader_finds_what_the_gbuffer_holds() {
    const SIDE: u32 = 160;
    let scene = mapped_scene();
    let place = |cell: usize| cell_center(cell, SIDE as usize).as_vec3().truncate();
    let cells = (0..(SIDE * SIDE) as usize).step_by(7);
    let (cells, hits): (Vec<_>, Vec<_>) = cells.filter_map(|cell| Some((cell, hit_at(&scene, place(cell))?))).unzip();
    assert!(hits.len() > 3000);
    let points = renderer().scene_points(&scene, scene.camera(1.0), &hits).unwrap();

    let drawn = |shown| channel(&scene, (SIDE, SIDE), shown).all();
    let base_colors = drawn(Channel::BaseColor);
    let roughnesses = drawn(Channel::Roughness);
    let metallics = drawn(Channel::Metallic);
    let normals = drawn(Channel::Normal);
    let tangents = drawn(Channel::Tangent);
    let materials = drawn(Channel::Material);
    for (cell, point) in cells.into_iter().zip(points) {
        let material = point.surface.material;
        assert_close(point.position, place(cell).extend(-1.0), 0.0, 1e-4, cell);
        assert_eq!(point.material_index as f32, materials[cell].x);
        assert_close(material.base_color, base_colors[cell], 0.0, 0.015, cell);
        assert_close(Vec3::splat(material.roughness), roughnesses[cell], 0.0, 0.01, cell);
        assert_close(Vec3::splat(material.metallic), metallics[cell], 0.0, 0.01, cell);
        assert_direction(point.surface.normal, normals[cell], 1.5, cell);
        if material.anisotropy > 0.0 {
            assert_direction(point.surface.tangent, tangents[cell], 2.0, cell);
        }
    }
}

#[test]
fn a_triangle_that_the_scene_lacks_is_an_error() {
    let scene = mapped_scene();
    for hit in [Hit { instance: 2, ..Hit::default() }, Hit { triangle: 2, ..Hit::default() }] {
        assert!(renderer().scene_points(&scene, scene.camera(1.0), &[hit]).is_err());
    }
}
