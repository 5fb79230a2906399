//! Loading an OBJ file, against plain tobj. `BURNISH_BENCH_OBJ` names a file to use in place of the generated one.

use std::{
    f32::consts::TAU,
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use burnish::scene::Loader;
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use glam::Vec3;

/// Two million triangles with texture coordinates and normals, in about 200 MB.
fn write_torus(path: &Path) -> io::Result<()> {
    const STEPS: usize = 1000;
    let mut out = BufWriter::new(File::create(path)?);
    let grid = |size: usize| (0..size).flat_map(move |i| (0..size).map(move |j| (i, j)));
    for (i, j) in grid(STEPS + 1) {
        let u = i as f32 / STEPS as f32;
        let v = j as f32 / STEPS as f32;
        let ring = Vec3::new((u * TAU).cos(), 0.0, (u * TAU).sin());
        let normal = ring * (v * TAU).cos() - Vec3::Y * (v * TAU).sin();
        let Vec3 { x, y, z } = ring + 0.4 * normal;
        writeln!(out, "v {x:.6} {y:.6} {z:.6}\nvt {u:.6} {v:.6}\nvn {:.4} {:.4} {:.4}", normal.x, normal.y, normal.z)?;
    }
    for (i, j) in grid(STEPS) {
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(di, dj)| (i + di) * (STEPS + 1) + j + dj + 1);
        writeln!(out, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}\nf {a}/{a}/{a} {c}/{c}/{c} {d}/{d}/{d}")?;
    }
    out.flush()
}

fn load(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let path = std::env::var_os("BURNISH_BENCH_OBJ").map(PathBuf::from).unwrap_or_else(|| {
        let path = folder.path().join("torus.obj");
        write_torus(&path).unwrap();
        path
    });
    let loader = Loader { inputs: vec![path.clone()], ..Loader::default() };
    let mut group = criterion.benchmark_group("load");
    group
        .sample_size(10)
        .sampling_mode(SamplingMode::Flat)
        .throughput(Throughput::Bytes(path.metadata().unwrap().len()));
    group.bench_function("info", |bencher| bencher.iter(|| loader.info().unwrap()));
    group.bench_function("mesh", |bencher| bencher.iter(|| loader.load().unwrap()));
    group.bench_function("tobj", |bencher| bencher.iter(|| tobj::load_obj(&path, &tobj::GPU_LOAD_OPTIONS).unwrap()));
    group.finish();
}

criterion_group!(benches, load);
criterion_main!(benches);
