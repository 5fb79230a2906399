//! What glTF asks of the shaders: samplers, transforms, second coordinates, sides, vertex opacity, unlit surfaces, the
//! coat's normal, and motion.

use crate::support::*;
use burnish::{
    Channel, GpuOptions, Renderer, Shot,
    scene::{Light, Method, Scene, Settings},
};
use glam::{DVec3, Vec3, vec3};
use image::RgbImage;
use serde_json::{Value, json};
use std::f32::consts::FRAC_PI_2;

fn load(gltf: &Gltf) -> Scene {
    Folder::new().write("a.glb", gltf.glb()).load("a.glb")
}

fn unlit(texture: Value, sampler: Value, image: RgbImage) -> Gltf {
    let base = json!({ "baseColorTexture": texture });
    let mut gltf = Gltf::card(json!({ "pbrMetallicRoughness": base, "extensions": { "KHR_materials_unlit": {} } }));
    gltf.texture(image, sampler);
    gltf
}

/// The G-buffer and rays each have their own filter.
fn by_both_methods(scene: &Scene, side: u32) -> [Values; 2] {
    let by = |method| Scene {
        settings: Settings { method, shadows: method == Method::Path, ..scene.settings },
        ..scene.clone()
    };
    [Method::Raster, Method::Path].map(|method| radiance(&by(method), (side, side)))
}

#[test]
fn transforms_samplers_and_second_coordinates_lay_a_map_on_as_specified() {
    const CLAMP: u32 = 33071;
    const MIRROR: u32 = 33648;
    // Every case has the same traits, so that they share their pipelines.
    let transformed = |keys: Value| json!({ "index": 0, "extensions": { "KHR_texture_transform": keys } });
    let doubled = transformed(json!({ "scale": [2, 2] }));
    // The quarter of the image that each cell of the card shows, row by row from the top.
    let cases: [(Value, Value, &[&[usize]]); 5] = [
        (transformed(json!({ "offset": [0.5, 0] })), json!({}), &[&[1, 0], &[3, 2]]),
        (transformed(json!({ "rotation": FRAC_PI_2 })), json!({}), &[&[2, 0], &[3, 1]]),
        (doubled.clone(), json!({ "wrapS": MIRROR }), &[&[0, 1, 1, 0], &[2, 3, 3, 2], &[0, 1, 1, 0], &[2, 3, 3, 2]]),
        (doubled, json!({ "wrapT": CLAMP }), &[&[0, 1, 0, 1], &[2, 3, 2, 3], &[2, 3, 2, 3], &[2, 3, 2, 3]]),
        (json!({ "index": 0, "texCoord": 1 }), json!({}), &[&[3, 2], &[1, 0]]),
    ];
    for (texture, mut sampler, rows) in cases {
        sampler["magFilter"] = json!(9728);
        let two_by_two = image::imageops::resize(&quarters(), 2, 2, image::imageops::FilterType::Nearest);
        let mut gltf = unlit(texture.clone(), sampler, two_by_two);
        let second = gltf.floats("VEC2", &CARD_UVS.map(|number| 1.0 - number));
        gltf.primitive()["attributes"]["TEXCOORD_1"] = second.into();
        let mut scene = load(&gltf);
        if texture["texCoord"] == 1 {
            // A material with one set has it read as the first.
            let mesh = std::sync::Arc::make_mut(&mut scene.meshes[0]);
            mesh.second_uvs = std::mem::replace(&mut mesh.uvs, vec![glam::Vec2::ZERO; 4]);
            scene.materials[0].maps.values_mut().for_each(|map| map.second_uvs = true);
        }
        for picture in by_both_methods(&scene, 16) {
            for (pixel, found) in picture.all().into_iter().enumerate() {
                let quarter = rows[pixel / 16 * rows.len() / 16][pixel % 16 * rows.len() / 16];
                assert_close(found, QUARTERS[quarter], HALF_FLOAT, 1e-4, (&texture, pixel));
            }
        }
    }
}

#[test]
fn an_unlit_surface_is_the_same_under_any_light() {
    let grey = RgbImage::from_pixel(1, 1, [188; 3].into());
    let mut scene = load(&unlit(json!({ "index": 0 }), json!({}), grey));
    let dark = radiance(&Scene { lights: vec![ambient(0.0)], ..scene.clone() }, (4, 4));
    assert_close(dark.middle(), Vec3::splat(0.503), 0.01, 0.0, "in the dark");
    scene.lights = vec![ambient(50.0), Light { intensity: 500.0, ..sun(vec3(1.0, 0.0, 0.1)) }];
    assert_same_radiance(&radiance(&scene, (4, 4)).all(), &dark.all(), HALF_FLOAT, "in the sun");
}

#[test]
fn only_a_double_sided_card_shows_its_back_even_if_mirrored() {
    for (double_sided, scale, coverage) in [(false, [-1, 1, 1], 1.0), (false, [1, 1, -1], 0.0), (true, [1, 1, -1], 1.0)]
    {
        let mut gltf = Gltf::card(json!({ "doubleSided": double_sided }));
        gltf.json["nodes"][0]["scale"] = json!(scale);
        // Shared, it stays an instance.
        gltf.push("nodes", json!({ "mesh": 0, "translation": [9, 0, 0] }));
        let mut scene = load(&gltf);
        scene.settings.background = burnish::scene::Background::Transparent;
        for picture in by_both_methods(&scene, 4) {
            assert_eq!(picture.coverage(), coverage, "{double_sided} {scale:?}");
        }
    }
}

#[test]
fn vertex_colours_are_linear_and_their_alpha_blends() {
    let mut gltf = Gltf::card(json!({ "alphaMode": "BLEND" }));
    gltf.primitive()["attributes"]["COLOR_0"] = gltf.floats("VEC4", &[1.0, 0.5, 0.0, 0.4].repeat(4)).into();
    let scene = load(&gltf);
    assert_close(channel(&scene, (2, 2), Channel::BaseColor).middle(), vec3(1.0, 0.5, 0.0), 0.0, 0.01, "colour");
    assert_close(channel(&scene, (2, 2), Channel::Opacity).middle(), Vec3::splat(0.4), 0.0, 0.01, "opacity");
}

#[test]
fn the_coat_and_the_base_each_mirror_the_sun_by_their_own_normal() {
    let tilted = |x: u8| RgbImage::from_pixel(1, 1, [x, 128, 249].into());
    let coat =
        json!({ "clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.2, "clearcoatNormalTexture": { "index": 1 } });
    let mut gltf = Gltf::card(json!({
        "pbrMetallicRoughness": { "roughnessFactor": 0.2 },
        "normalTexture": { "index": 0 },
        "extensions": { "KHR_materials_clearcoat": coat },
    }));
    gltf.texture(tilted(166), json!({}));
    gltf.texture(tilted(89), json!({}));
    let mut scene = load(&gltf);
    let to_the_right = Vec3::NEG_Z.reflect(vec3(0.302, 0.0, 0.953));
    let mut lit = |towards: Vec3, shown| {
        scene.lights = vec![sun(towards)];
        channel(&scene, (2, 2), shown).middle().x
    };
    let to_the_left = to_the_right * vec3(-1.0, 1.0, 1.0);
    assert!(lit(to_the_right, Channel::SpecularLight) > 100.0 * lit(to_the_left, Channel::SpecularLight));
    assert!(lit(to_the_left, Channel::CoatLight) > 100.0 * lit(to_the_right, Channel::CoatLight));
    let [raster, path] = by_both_methods(&Scene { lights: vec![sun(to_the_left)], ..scene }, 2);
    assert_same_radiance(&path.all(), &raster.all(), 0.03, "rays");
}

#[test]
fn a_pose_is_drawn_as_if_nothing_had_been_drawn_before() {
    let mut gltf = Gltf::card(json!({}));
    let target = gltf.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
    gltf.primitive()["targets"] = json!([{ "POSITION": target }]);
    gltf.push("nodes", json!({ "mesh": 0, "scale": [0.3, 0.3, 0.3] }));
    gltf.animate(0, "weights", "LINEAR", &[0.0, 1.0], &[0.0, 1.0]);
    gltf.animate(1, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.5, -0.5, -0.5, 0.8]);
    let second = gltf.json["animations"][1].take();
    gltf.json["animations"].as_array_mut().unwrap().pop();
    gltf.json["animations"][0]["samplers"].as_array_mut().unwrap().push(second["samplers"][0].clone());
    let channel = json!({ "sampler": 1, "target": second["channels"][0]["target"] });
    gltf.json["animations"][0]["channels"].as_array_mut().unwrap().push(channel);

    let mut scene = load(&gltf);
    scene.camera.position = Some(3.0 * DVec3::Z);
    scene.lights[0].shadows = true;
    let shot = || Shot { samples: Some(2), ..shot((24, 24)) };
    for method in [Method::Raster, Method::Path] {
        scene.settings = Settings { method, shadows: true, ..scene.settings };
        scene.pose(Some(0.0));
        let first = srgb(&scene, shot());
        scene.pose(Some(1.0));
        let last = srgb(&scene, shot());
        let mut fresh = Renderer::new(&GpuOptions::default()).unwrap();
        assert!(last != first && last == codes(fresh.render(&scene, &shot()).unwrap()), "{method}");
    }
}

#[test]
fn fps_writes_the_pictures_that_time_gives() {
    let mut gltf = Gltf::card(json!({}));
    gltf.animate(0, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
    let folder = Folder::new();
    folder.write("a.glb", gltf.glb());
    let render = "render a.glb --size 32x24 --samples 1 --set render.method=raster";
    folder.run(&format!("{render} --fps 2 -o f{{frame}}.png"));
    folder.run(&format!("{render} --time 0.5 -o half.png"));
    assert!(folder.open("f0001.png") == folder.open("half.png") && folder.open("f0002.png") != folder.open("half.png"));
    assert!(!folder.path("f0003.png").exists());
    assert_refused(2, &mut folder.command(&format!("{render} --fps 2 -o f.png")), &["{frame}"]);
}

#[test]
fn a_cloud_is_drawn_as_the_surface_that_it_samples() {
    let ball = sphere(160);
    let points = ball.normals.iter().map(|Vec3 { x, y, z }| format!("v {x} {y} {z}\n"));
    let mut cloud = Folder::new().write("a.obj", String::from_iter(points)).load("a.obj");
    assert!(cloud.points() > 0);
    cloud.camera.position = Some(3.0 * DVec3::Z);
    cloud.lights[0].shadows = true;
    cloud.settings.shadows = true;
    let solid = Scene { meshes: vec![ball], ..cloud.clone() };
    // In the smaller picture only some of the points are drawn.
    for side in [24, 200] {
        let found = radiance(&cloud, (side, side)).all();
        let expected = radiance(&solid, (side, side)).all();
        let inside = (0..found.len()).filter(|&pixel| cell_center(pixel, side as usize).length() < 0.8);
        for pixel in inside {
            assert_close(found[pixel], expected[pixel], 0.0, 0.04, (side, pixel));
        }
    }
}
