//! Many small meshes, in the three ways that they arrive.

use fastrand::Rng;
use std::{
    fs,
    path::{Path, PathBuf},
};

const GEM: &str = include_str!("../../assets/forms/gem.obj");
const CORNERS: [[f32; 3]; 6] = [[1., 0., 0.], [0., 1., 0.], [0., 0., 1.], [-1., 0., 0.], [0., -1., 0.], [0., 0., -1.]];
/// Counted back from an octahedron's last corner.
const FACES: [&str; 2] =
    ["f -6 -5 -4\nf -4 -5 -3\nf -3 -5 -1\nf -1 -5 -6\n", "f -4 -2 -6\nf -3 -2 -4\nf -1 -2 -3\nf -6 -2 -1\n"];

/// One model of 50,000 objects in 2,000 materials; 5,000 models, each with its own material library; and 20,000
/// instances of two models.
pub fn write(folder: &Path) -> [PathBuf; 3] {
    let write = |name: &str, text: String| {
        fs::write(folder.join(name), text).unwrap();
        folder.join(name)
    };
    let rng = &mut Rng::with_seed(1);

    write("objects.mtl", (0..2000).map(|index| material(rng, index)).collect());
    let objects = write("objects.obj", (0..50_000).map(|index| octahedron(place(rng), [index % 2000; 2])).collect());

    let model = |index| {
        write(&format!("{index}.mtl"), material(rng, 0));
        write(&format!("{index}.obj"), octahedron(place(rng), [0; 2]));
        format!("[[models]]\npath = '{index}.obj'\n")
    };
    let files = write("files.toml", (0..5000).map(model).collect());

    write("gem.obj", GEM.into());
    write("halves.mtl", material(rng, 0) + &material(rng, 1));
    write("halves.obj", octahedron([0.0; 3], [0, 1]));
    let instance = |index: usize| {
        let path = ["gem.obj", "halves.obj"][index % 2];
        let turn = rng.u32(..360);
        format!("[[models]]\npath = '{path}'\nrotate = [0, {turn}, 0]\ntranslate = {:?}\n", place(rng))
    };
    [objects, files, write("instances.toml", (0..20_000).map(instance).collect())]
}

fn place(rng: &mut Rng) -> [f32; 3] {
    [200.0, 30.0, 200.0].map(|side| side * rng.f32())
}

fn material(rng: &mut Rng, index: usize) -> String {
    format!("newmtl {index}\nKd {} {} {}\nNs {}\n", rng.f32(), rng.f32(), rng.f32(), rng.u32(10..500))
}

/// With a material for each half.
fn octahedron([x, y, z]: [f32; 3], materials: [usize; 2]) -> String {
    let corners = CORNERS.map(|corner| format!("v {} {} {}\n", x + corner[0], y + corner[1], z + corner[2]));
    let halves = [0, 1].map(|half| format!("usemtl {}\n{}", materials[half], FACES[half]));
    format!("o octahedron\n{}{}", corners.concat(), halves.concat())
}
