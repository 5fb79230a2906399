//! From MTL statements to material keys.

use burnish::scene::{KeyValue, MapKey, Material, presets};
use glam::{Vec2, Vec3};

use crate::support::*;

#[track_caller]
fn assert_keys(material: &Material, keys: &[(&str, f32)]) {
    for &(key, wanted) in keys {
        let got = match material.get(key).unwrap() {
            KeyValue::Number(number) => Vec3::splat(number),
            KeyValue::Triple(triple) => triple,
            KeyValue::Flag(_) | KeyValue::Unset => Vec3::NAN,
        };
        assert!(got.abs_diff_eq(Vec3::splat(wanted), 1e-5), "{key} is {got}, not {wanted}, in {material:?}");
    }
}

#[test]
fn values_become_keys() {
    let cases: &[(&str, &[(&str, f32)])] = &[
        ("", &[("base_color", 0.8), ("roughness", 1.0), ("specular_color", 0.04), ("metallic", 0.0)]),
        (
            "Kd 0.3\nNS 90\nillum 2.0\nmap_Kd\nKe 17 17 17",
            &[("base_color", 0.3), ("roughness", 0.7), ("emission_color", 17.0)],
        ),
        ("Ns 4000\nKd 2 2 2", &[("roughness", 0.0), ("base_color", 1.0)]),
        ("Ks 0.25 0.25 0.25\nNi 3", &[("specular_color", 0.125), ("edge_tint", 1.0), ("ior", 3.0)]),
        ("d 0.3\nTr 0.3", &[("opacity", 0.3)]),
        ("Tr 0.3", &[("opacity", 0.7)]),
        ("Tr 1", &[("opacity", 1.0)]),
        ("d 0", &[("opacity", 1.0)]),
        ("Ns 250\nKa 0.6 0.6 0.6\nillum 3", &[("roughness", 0.5), ("metallic", 0.6)]),
        ("illum 6\nNi 1.45\nd 0.5", &[("metallic", 1.0), ("opacity", 0.5), ("transmission", 0.0)]),
        ("Ns 250\nPr 0.2\nillum 3\nPm 0.4\nPs 0.5", &[("roughness", 0.2), ("metallic", 0.4), ("sheen_color", 0.5)]),
        (
            "Pc 1\nPcr 0.3\naniso 0.6\nanisor 0.125",
            &[("coat", 0.25), ("coat_roughness", 0.3), ("anisotropy", 0.6), ("anisotropy_angle", 45.0)],
        ),
        ("illum 4\nKa 1 1 1\nTf 1 1 1\nNi 1", &[("metallic", 0.0), ("transmission", 0.0), ("specular_color", 0.04)]),
        ("Pr 0.1\nTf 0.6 0.7 0.8", &[("transmission", 0.7)]),
        (
            "illum 7\nNi 1.33\nKd 0 0 0\nd 0.1",
            &[("transmission", 1.0), ("opacity", 1.0), ("base_color", 1.0), ("ior", 1.33)],
        ),
        ("illum 7\nNi 1", &[("transmission", 0.0)]),
    ];
    for (statements, keys) in cases {
        assert_keys(&clean(Folder::new().with_material(statements)).materials[0], keys);
    }
}

#[test]
fn a_bad_line_costs_only_itself() {
    let scene = Folder::new().with_material("Ks spectral steel.rfl\nKe 1 2\nKd 0.3 0.3 0.3");
    assert_keys(&scene.materials[0], &[("base_color", 0.3), ("specular_color", 0.04), ("emission_color", 0.0)]);
    assert_warns(&scene, &["m.mtl:2", "m.mtl:3"]);
}

#[test]
fn a_map_replaces_its_value() {
    let folder = Folder::new();
    folder.flat_image("a.png", [100; 3]);
    for (statements, key, factor) in [
        ("Kd 0 0 0\nmap_kd a.png", MapKey::BaseColor, 1.0),
        ("Pr 0.2\nmap_Pr a.png\nmap_Ns absent.png", MapKey::Roughness, 1.0),
        ("Ns 250\nmap_Ns a.png", MapKey::Roughness, 1.0),
        ("map_Pm a.png", MapKey::Metallic, 1.0),
        ("map_refl a.png", MapKey::Metallic, 1.0),
        ("Ks 0 0 0\nmap_Ks a.png", MapKey::SpecularColor, 0.08),
        ("map_Ps a.png", MapKey::SheenColor, 1.0),
        ("Ke 0 0 0\nmap_Ke a.png", MapKey::EmissionColor, 1.0),
        ("Ke 1 5 2\nmap_Ke a.png", MapKey::EmissionColor, 5.0),
        ("d 0.5\nmap_d a.png\nmap_Ka a.png\nrefl -type sphere a.png", MapKey::Opacity, 1.0),
    ] {
        let scene = clean(folder.with_material(statements));
        assert_eq!(Vec::from_iter(scene.materials[0].maps.keys()), [&key]);
        assert_keys(&scene.materials[0], &[(key.into(), factor)]);
    }
}

#[test]
fn pixels_tell_a_height_map_from_a_normal_map() {
    let folder = Folder::new();
    folder.flat_image("grey.png", [90, 91, 90]).flat_image("blue.png", [128, 128, 255]);
    for (statement, key) in
        [("map_Bump blue.png", MapKey::Normal), ("bump grey.png", MapKey::Height), ("norm grey.png", MapKey::Normal)]
    {
        assert_eq!(Vec::from_iter(clean(folder.with_material(statement)).materials[0].maps.keys()), [&key]);
    }
}

#[test]
fn options_stand_before_or_after_the_name() {
    let folder = Folder::new();
    folder.flat_image("3 b.png", [128, 128, 255]);
    for (statement, scale, offset, clamp, strength) in [
        ("-s 2 3 1 -o 0.5 -1 0 3 b.png", [2.0, 3.0], [0.5, -1.0], false, 1.0),
        ("-s 4 -mm 0 1 -blendu off -clamp on 3 b.png", [4.0, 1.0], [0.0; 2], true, 1.0),
        ("3 b.png -bm 0.25", [1.0; 2], [0.0; 2], false, 0.25),
    ] {
        let map = clean(folder.with_material(&format!("bump {statement}"))).materials[0].maps[&MapKey::Normal];
        assert_eq!(
            (map.scale, map.offset, map.wrap == [burnish::scene::Wrap::Clamp; 2], map.strength),
            (Vec2::from(scale), offset.into(), clamp, strength)
        );
    }
}

#[test]
fn triangles_add_up_by_material_name() {
    let folder = Folder::new();
    folder.write("m.mtl", "newmtl a\nKd 0.1\nnewmtl spare\nmap_Kd absent.png\n");
    let uses = [
        "",
        "usemtl a\n",
        "g next\no next\n",
        "usemtl\n",
        "usemtl ghost\n",
        "usemtl spare\nusemtl a\n",
        "usemtl (null)\n",
    ];
    folder.write("m.obj", format!("mtllib m.mtl\n{SQUARE}{}", uses.map(|line| format!("{line}{FACE}")).concat()));
    let info = folder.loader("m.obj").info().unwrap();
    let listed = info.materials.iter().map(|m| (m.material.name.as_str(), m.triangles, m.material.base_color.x));
    assert_eq!(Vec::from_iter(listed), [("default", 6, 0.8), ("a", 6, 0.1), ("ghost", 2, 0.8)]);
    assert_eq!(info.warnings.len(), 1);
    assert_mentions(&info.warnings[0], &["ghost"]);
    let json = serde_json::to_value(&info).unwrap();
    assert_eq!((&json["triangles"], &json["materials"][2]["roughness"]), (&14.into(), &0.5.into()));

    let parts = &folder.load("m.obj").meshes[0].parts;
    assert_eq!(Vec::from_iter(parts.iter().map(|part| part.indices.clone())), [0..18, 18..36, 36..42]);
}

#[test]
fn keys_are_set_by_name_within_their_ranges() {
    let mut material = Material::default();
    material.set("coat_color", 0.5).unwrap();
    assert_eq!(material, Material { coat_color: Vec3::splat(0.5), ..Material::default() });
    assert_mentions(&material.set("roughness", 7.0).unwrap_err().to_string(), &["from 0 to 1"]);
    assert_mentions(&material.set("rouhgness", 0.5).unwrap_err().to_string(), &["`roughness`"]);
    assert!(material.set("anisotropy_angle", f32::NAN).is_err() && material.set("tangent_axis", Vec3::ZERO).is_err());
    assert_eq!(MapKey::ALL.iter().filter(|key| key.material_key().is_none()).count(), 4);
    for preset in presets::names().map(|name| presets::preset(name).unwrap()) {
        Material::KEYS.iter().for_each(|key| key.set(&mut material, key.get(&preset)).unwrap());
    }
}
