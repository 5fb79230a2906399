//! TOML scenes, several inputs, and the options that override them.

use burnish::scene::*;
use glam::{DVec3, Vec3, dvec3};
use image::{Rgb, Rgb32FImage};

use crate::support::*;

const MODEL: &str = "[[models]]\npath = 'square.obj'\n";

fn load(toml: &str, sets: &[&str]) -> Scene {
    clean(Folder::new().scene(toml, sets).load().unwrap())
}

#[test]
fn built_in_scenes_load_cleanly_from_no_file() {
    for name in builtin::names() {
        let scene = clean(Loader { inputs: vec![name.into()], ..Loader::default() }.load().unwrap());
        assert!(scene.files.is_empty() && !scene.bounds().is_empty(), "{name}");
    }
    assert!(Loader::default().info().unwrap().triangles > 0);
}

#[test]
fn a_model_is_loaded_once_and_placed_in_the_stated_order() {
    let placed = "up = 'z'\nscale = [2, 3, 4]\nrotate = [90, 90, 0]\ntranslate = [10, 0, 0]";
    let folder = Folder::new();
    let loader = folder.scene(format!("{MODEL}[[models]]\npath = './square.obj'\n{placed}"), &[]);
    let scene = clean(loader.load().unwrap());
    assert_eq!((scene.meshes.len(), scene.instances.len(), scene.materials.len()), (1, 2, 1));
    // (1, 2, 3) -> up (1, 3, -2) -> scale (2, 9, -8) -> about X (2, 8, 9) -> about Y (9, 8, -2).
    assert_near3(
        scene.instances[1].world_from_model.transform_point3(dvec3(1.0, 2.0, 3.0)).as_vec3(),
        [19.0, 8.0, -2.0],
    );
    let info = loader.info().unwrap();
    assert_eq!(info.triangles, 4);
    assert_near(info.area, 9.0);
    assert_near3(info.bounds.unwrap().max.as_vec3(), [10.0, 4.0, 0.0]);
}

#[test]
fn some_keys_imply_others() {
    let with = |keys: &str| load(&format!("{MODEL}material = 'm'\n[materials.m]\n{keys}"), &[]).materials.remove(0);
    assert_eq!(with("specular_color = 0.5").edge_tint, Vec3::splat(0.5));
    assert_eq!(with("specular_color = 0.5\nedge_tint = 1").edge_tint, Vec3::ONE);
    assert_eq!((with("coat_color = 1").coat, with("coat_color = 1\ncoat = 0").coat), (1.0, 0.0));
    assert_eq!((with("ior = 3").specular_color, with("ior = 3").edge_tint), (Vec3::splat(0.25), Vec3::ONE));
    assert_near3(with("base_color = '#ff8000'").base_color, [1.0, 0.215_86, 0.0]);
    let wanted = Material { name: "m".into(), coat: 0.5, ..presets::preset("plastic").unwrap() };
    assert_eq!(with("preset = 'plastic'\ncoat = 0.5"), wanted);
}

#[test]
fn a_scene_overrides_a_library_key_by_key() {
    let folder = Folder::new();
    folder.flat_image("a.png", [9; 3]).with_material("Pr 0.3\nPm 0.7\nmap_Kd a.png");
    let keys =
        "base_color = 0.5\ncoat = 0.25\nmaps = { coat = 'a.png', roughness = 'a.png', anisotropy_angle = 'a.png' }";
    let scene = clean(folder.scene(format!("[[models]]\npath = 'm.obj'\n[materials.m]\n{keys}"), &[]).load().unwrap());
    let m = &scene.materials[0];
    assert_eq!([m.base_color.x, m.metallic, m.coat, m.roughness, m.anisotropy_angle], [0.5, 0.7, 0.25, 1.0, 360.0]);
    assert_eq!(m.maps.len(), 4);
}

#[test]
fn options_work_on_a_plain_model() {
    let folder = Folder::new();
    folder.write("a.obj", format!("{SQUARE}usemtl Material.001\n{FACE}"));
    let sets = [
        "materials.Material.001.base_color=#ffffff",
        "models.0.scale=2",
        "lights.0.type=spot",
        "lights.0.position=[1, 2, 3]",
        "lights.0.position.1=5",
        "render.tone_map=agx",
        "render.exposure=auto",
        "render.background=0.5",
    ];
    let loader = Loader { sets: sets.map(String::from).into(), up: Some(Up::Z), ..folder.loader("a.obj") };
    let scene = clean(loader.load().unwrap());
    assert_eq!(scene.materials[0].base_color, Vec3::ONE);
    assert_eq!(scene.bounds(), Bounds { min: dvec3(0.0, 0.0, -2.0), max: dvec3(2.0, 0.0, 0.0) });
    assert_eq!(scene.lights, [Light { kind: LightKind::Spot, position: dvec3(1.0, 5.0, 3.0), ..light_of_a_file() }]);
    let background = Background::Color(Vec3::splat(0.5));
    assert_eq!(
        scene.settings,
        Settings {
            tone_map: ToneMap::Agx,
            exposure: Exposure::Auto,
            background,
            ground: burnish::scene::Ground::Always,
            ..Settings::default()
        }
    );

    let sets = vec!["materials.plastic.coat=1".into(), "materials.plastik.coat=1".into()];
    let scene = Loader { material: Some("plastic".into()), sets, ..loader }.load().unwrap();
    assert_eq!(scene.materials, [Material { coat: 1.0, ..presets::preset("plastic").unwrap() }]);
    assert_warns(&scene, &["`plastik`", "`plastic`"]);
}

#[test]
fn a_bad_option_is_bad_usage() {
    let folder = Folder::new();
    for (set, words) in [
        ("render.shadows", "KEY=VALUE"),
        ("render..shadows=true", "KEY=VALUE"),
        ("render.shadow=false", "`shadows`"),
        ("rendr.shadows=false", "`render`"),
        ("render.shadows=maybe", "true or false"),
        ("lights.3.intensity=1", "`lights.0` adds one"),
        ("lights.0.intensity=1", "no `type`"),
        ("models.0.path.x=1", "single value"),
    ] {
        let error = error_of(&folder.scene(MODEL, &[set]));
        assert!(error.is::<UsageError>(), "{set}");
        assert_mentions(&error.to_string(), &[set, words]);
    }
    assert!(error_of(&Loader { material: Some("plastik".into()), ..folder.scene(MODEL, &[]) }).is::<UsageError>());
}

#[test]
fn a_bad_file_gets_its_line_and_a_remedy() {
    let folder = Folder::new();
    for (toml, words) in [
        ("[materials.m]\nroughnes = 1", "did you mean `roughness`"),
        ("[materials.m]\nroughness = 7", "from 0 to 1"),
        ("[materials.m]\nbase_color = [1, nan, 0]", "NaN"),
        ("[materials.m]\nbase_color = '#12345'", "#rrggbb"),
        ("[materials.m]\npreset = 'plastik'", "`plastic`"),
        ("[materials.m]\nmaps.normals = 'a.png'", "`normal`"),
        ("[[lights]]\ndirection = [0, 0, 0]\ntype = 'spot'", "must point somewhere"),
        ("[[lights]]\nintensity = inf\ntype = 'spot'", "finite"),
        ("[[lights]]\ninner_angle = 50\ntype = 'spot'", "outer_angle"),
        ("[[lights]]\ntemperature = 3000\ncolor = 1\ntype = 'spot'", "not both"),
        ("[[lights]]\ntype = 'spto'", "`spot`"),
        ("\n[lights]\ntype = 'spot'", "[[lights]]"),
        ("[[models]]\nscale = 0\npath = 'square.obj'", "flattens"),
        ("[[models]]\npath = 'absent.obj'", "absent.obj"),
        ("[[models]]\npath = \"parts\\teapot.obj\"", "single quotes"),
        ("[[models]]\npath = \"parts\\chair.obj\"", "single quotes"),
        ("[camera]\ntarget = [1, 1, 1]\nposition = [1, 1, 1]", "looks nowhere"),
        ("[camera]\nposition = [1, 2]", "three numbers"),
        ("[camera]\nfov = 4o", "not valid TOML"),
    ] {
        let error = error_of(&folder.scene(toml, &[]));
        assert!(!error.is::<UsageError>());
        assert_mentions(&error.to_string(), &["scene.toml:2:", words]);
    }
}

#[test]
fn a_scene_saved_on_windows_reads_like_a_clean_one() {
    let folder = Folder::new();
    folder.write("модели/椅子.obj", format!("{SQUARE}{FACE}"));
    let toml = "\u{feff}[[models]]\r\npath = 'модели\\椅子.OBJ'\r\nmaterial = '赤'\r\n[materials.'赤']\r\ncoat = 1\r\n";
    assert_eq!(material(&clean(folder.scene(toml, &[]).load().unwrap()), "赤").coat, 1.0);
}

#[test]
fn inputs_add_up_and_the_later_wins() {
    let folder = Folder::new();
    folder.scene(format!("{MODEL}[render]\nbloom = 1\nshadows = false\n[environment]\nrotation = 30"), &[]);
    folder.write("later.toml", "[render]\nbloom = 0.5");
    folder.save("sky.exr", Rgb32FImage::from_pixel(2, 1, Rgb([f32::NAN, -1.0, 7.0])));
    let inputs = ["scene.toml", "square.obj", "later.toml", "sky.exr"].map(|name| folder.path(name)).into();
    let scene = clean(Loader { inputs, ..Loader::default() }.load().unwrap());
    assert_eq!(
        (scene.instances.len(), scene.settings.bloom, scene.settings.shadows, scene.files.len()),
        (2, 0.5, false, 4)
    );
    let environment = scene.environment.unwrap();
    assert_eq!((environment.rotation, environment.image.unwrap()[(0, 0)].0), (30.0, [0.0, 0.0, 7.0]));
}

/// One that has no keys.
fn light_of_a_file() -> Light {
    Light { shadows: true, shadows_are_optional: true, ..Light::default() }
}

#[test]
fn a_lights_defaults_are_the_same_however_many_lights_there_are() {
    let light = |i: usize| format!("[[lights]]\ntype = 'point'\nposition = [{i}, 0, 0]\ndirection = [0, 0, 5]\n");
    for count in [8, 9, 65_536] {
        let lights = load(&String::from_iter((0..count).map(light)), &[]).lights;
        let position = DVec3::X * (count - 1) as f64;
        assert_eq!(lights[count - 1], Light { position, direction: Vec3::Z, ..light_of_a_file() });
    }
    for shadows in [true, false] {
        let lights = load(&format!("lights = [{{ type = 'point', shadows = {shadows} }}]"), &[]).lights;
        assert_eq!(lights, [Light { shadows, ..Light::default() }]);
    }
}

#[test]
fn temperatures_follow_the_planckian_locus() {
    // CIE illuminant A is a black body at 2856 K, with x = 0.44757 and y = 0.40745.
    assert!(blackbody(2856.0).abs_diff_eq(Vec3::new(1.845, 0.826, 0.233), 0.02), "{}", blackbody(2856.0));
    for kelvin in [1000.0, 6504.0, 40_000.0] {
        assert_near(blackbody(kelvin).dot(Vec3::new(0.2126, 0.7152, 0.0722)), 1.0);
        assert!(blackbody(kelvin).min_element() >= 0.0);
    }
    let scene = load("[[lights]]\ntype = 'point'\ncolor = 0.5", &["lights.0.temperature=3200"]);
    assert_eq!(scene.lights[0].color, blackbody(3200.0));
}
