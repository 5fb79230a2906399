//! The processor's share of preparing a scene and of drawing a frame, on the scenes of `burnish bench`.

use burnish::{
    GpuOptions, Renderer,
    bench::{Report, SuiteScene, Timing, time_scene},
    scene::Scene,
};
use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use std::{sync::Arc, time::Duration};

/// So small that a software driver's drawing leaves the cores free.
fn report(renderer: &mut Renderer, scene: Scene, warmup: u32, frames: u32) -> Report {
    let timing = Timing { size: (32, 18).into(), warmup, frames, progress: None };
    time_scene(renderer, "", scene, &timing, |_, _| ()).unwrap().0
}

fn duration(milliseconds: f64) -> Duration {
    Duration::from_secs_f64(milliseconds / 1e3)
}

fn frame(criterion: &mut Criterion) {
    let mut renderer = Renderer::new(&GpuOptions::default()).unwrap();
    for name in [SuiteScene::Lights, SuiteScene::Geometry, SuiteScene::Textures] {
        let scene = name.build();
        let mut group = criterion.benchmark_group(name.to_string());
        group.sample_size(10).sampling_mode(SamplingMode::Flat);

        // Uploading, and building clusters. The copies are new to the renderer, so it can reuse nothing.
        group.bench_function("prepare", |bencher| {
            bencher.iter_custom(|count| {
                let prepare = |_| {
                    let mut copy = scene.clone();
                    copy.meshes.iter_mut().for_each(|mesh| _ = Arc::make_mut(mesh));
                    copy.textures.iter_mut().for_each(|texture| _ = Arc::make_mut(texture));
                    duration(report(&mut renderer, copy, 0, 1).prepare_ms)
                };
                (0..count).map(prepare).sum()
            })
        });
        // Culling, sorting, recording and submitting, without the waits for the device.
        group.bench_function("record", |bencher| {
            bencher.iter_custom(|count| {
                let frames = count as u32;
                frames * duration(report(&mut renderer, scene.clone(), 2, frames).cpu_ms.median)
            })
        });
        group.finish();
    }
}

criterion_group!(benches, frame);
criterion_main!(benches);
