//! Every kind of device's tuning, on the driver at hand.

use crate::{stage::*, support::*};
use burnish::{
    GpuOptions, Renderer, Shot, Tuning,
    bench::scatter_lights,
    scene::{Loader, Scene},
};
use image::RgbaImage;
use std::{collections::BTreeMap, fs};

/// Glass, skin, maps, shadows and culled lights.
fn busy_scene() -> Scene {
    let mut scene = Loader { inputs: vec!["translucent".into()], ..Loader::default() }.load().unwrap();
    scene.settings.method = burnish::scene::Method::Raster;
    scene.lights = scatter_lights(scene.bounds(), 12, 6.0);
    scene.lights.extend([casting(sun(glam::Vec3::ONE)), ambient(0.2)]);
    scene
}

fn picture(tuning: Tuning, scene: &Scene) -> RgbaImage {
    let mut renderer = Renderer::with_tuning(&GpuOptions { validate: true, ..GpuOptions::default() }, tuning).unwrap();
    let picture = codes(renderer.render(scene, &Shot { samples: Some(2), ..shot((200, 136)) }).unwrap());
    renderer.close().unwrap();
    picture
}

#[test]
fn no_tuning_changes_a_still_picture() {
    let scene = busy_scene();
    let expected = picture(Tuning::SOFTWARE, &scene);
    assert!(expected.pixels().filter(|pixel| pixel[1] > 60).count() > 5000);
    // The last cuts every pass into as many submissions as it can be.
    for tuning in [Tuning::DISCRETE, Tuning { work_per_submission: 1, ..Tuning::INTEGRATED }] {
        let found = picture(tuning, &scene);
        let changed = found.iter().zip(expected.iter()).filter(|(a, b)| a.abs_diff(**b) > 1).count();
        assert_eq!(changed, 0, "{tuning:?}");
    }
}

#[test]
fn a_still_picture_keeps_a_maps_detail_at_a_grazing_angle() {
    // The stripes run away from the eye, so only the way along them is squeezed.
    let stripes = image::RgbImage::from_fn(256, 256, |x, _| [255 * (x / 4 % 2) as u8; 3].into());
    let folder = Folder::new();
    folder.save("a.png", stripes).write("a.mtl", "newmtl m\nmap_Kd a.png");
    let mut scene = folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{}", card_obj(UPRIGHT))).load("a.obj");
    scene.instances[0].world_from_model = glam::DAffine3::from_rotation_x(-(0.125f64.acos()));
    let row = channel(&scene, (256, 256), burnish::Channel::BaseColor).row(128);
    let contrast = row.iter().map(|color| (color.x - 0.5).abs()).sum::<f32>() / 256.0;
    assert!(contrast > 0.2, "{contrast}");
}

#[test]
#[ignore = "Debian 12's driver has no shader objects; .ci/run has a current one"]
fn compiled_shaders_are_kept_for_the_next_run_and_replaced_if_damaged() {
    let folder = Folder::with_knot();
    let render = || {
        let mut command = folder.command("render knot.toml --size 64x64 -o -");
        exits_with(0, command.env("BURNISH_TUNING", "software").env("MESA_SHADER_CACHE_DIR", folder.path(""))).stdout
    };
    let kept = || {
        let files = fs::read_dir(folder.path("burnish/shaders")).unwrap().map(Result::unwrap);
        BTreeMap::from_iter(files.map(|file| (file.path(), file.metadata().unwrap().modified().unwrap())))
    };
    let picture = render();
    let after_first_run = kept();
    assert!(render() == picture);
    assert_eq!(kept(), after_first_run);

    let damaged = after_first_run.keys().next().unwrap();
    fs::write(damaged, [0; 64]).unwrap();
    assert!(render() == picture);
    assert!(fs::metadata(damaged).unwrap().len() > 64);
}
