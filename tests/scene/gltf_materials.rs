//! What glTF's materials come to.

use burnish::scene::{MapKey, Material, Scene, TextureFormat};
use glam::{Vec3, vec3};
use image::RgbaImage;
use serde_json::{Value, json};

use crate::support::*;

const TEXEL: [u8; 4] = [40, 80, 120, 200];

fn textured(material: Value) -> Gltf {
    let mut gltf = Gltf::card(material);
    gltf.texture(RgbaImage::from_pixel(2, 2, TEXEL.into()), json!({}));
    gltf
}

fn loaded(material: Value) -> Scene {
    clean(textured(material).load(&[]))
}

pub fn with_every_map() -> Gltf {
    let map = json!({ "index": 0, "extensions": { "KHR_texture_transform": { "scale": [2, 2], "rotation": 1 } } });
    textured(json!({
        "pbrMetallicRoughness": { "baseColorTexture": map, "metallicRoughnessTexture": map, "roughnessFactor": 0.25 },
        "normalTexture": { "index": 0, "scale": 0.5 },
        "occlusionTexture": { "index": 0, "strength": 0.5 },
        "emissiveFactor": [1, 0.5, 0], "emissiveTexture": map,
        "alphaMode": "BLEND",
        "extensions": {
            "KHR_materials_emissive_strength": { "emissiveStrength": 4 },
            "KHR_materials_ior": { "ior": 2 },
            "KHR_materials_specular": {
                "specularFactor": 0.5, "specularColorFactor": [18, 1.8, 0], "specularTexture": map, "specularColorTexture": map,
            },
            "KHR_materials_anisotropy": { "anisotropyStrength": 0.6, "anisotropyRotation": 1, "anisotropyTexture": map },
            "KHR_materials_clearcoat": {
                "clearcoatFactor": 0.7, "clearcoatTexture": map, "clearcoatRoughnessTexture": map, "clearcoatNormalTexture": map,
            },
            "KHR_materials_sheen": {
                "sheenColorFactor": [1, 0, 0], "sheenRoughnessFactor": 0.5, "sheenColorTexture": map, "sheenRoughnessTexture": map,
            },
            "KHR_materials_iridescence": { "iridescenceFactor": 1, "iridescenceTexture": map, "iridescenceThicknessTexture": map },
            "KHR_materials_transmission": { "transmissionFactor": 0.9, "transmissionTexture": map },
            "KHR_materials_volume": { "thicknessFactor": 2, "attenuationDistance": 3, "attenuationColor": [0, 1, 0] },
            "KHR_materials_dispersion": { "dispersion": 0.4 },
        },
    }))
}

#[test]
fn factors_become_keys() {
    let mut gltf = with_every_map();
    gltf.json["nodes"][0]["scale"] = json!([3, 3, 3]);
    let found = clean(gltf.load(&[])).materials.remove(0);
    assert_near3(found.specular_color, [0.5, 0.1, 0.0]);
    let expected = Material {
        base_color: Vec3::ONE,
        metallic: 1.0,
        roughness: 0.25,
        emission_color: vec3(4.0, 2.0, 0.0),
        ior: 2.0,
        anisotropy: 0.6,
        anisotropy_angle: 1f32.to_degrees(),
        anisotropy_widens: true,
        coat: 0.7,
        coat_roughness: 0.0,
        coat_is_smooth: true,
        sheen_color: Vec3::X,
        sheen_roughness: 0.25,
        iridescence: 1.0,
        transmission: 0.9,
        thickness: 6.0,
        attenuation_distance: 3.0,
        attenuation_color: Vec3::Y,
        dispersion: 0.4,
        one_sided: true,
        specular_color: found.specular_color,
        ..Material::default()
    };
    Material::KEYS.iter().for_each(|key| assert_eq!(key.get(&found), key.get(&expected), "{}", key.name));
}

#[test]
fn each_map_takes_its_own_channel_and_colour_space() {
    use MapKey::*;
    let scene = clean(with_every_map().load(&[]));
    let [red, green, blue, alpha] = TEXEL;
    let greys = [
        (Metallic, blue),
        (Roughness, green),
        (AmbientExposure, 148),
        (Opacity, alpha),
        (Specular, alpha),
        (Anisotropy, blue),
        (Coat, red),
        (CoatRoughness, green),
        (Iridescence, red),
        // From 100 to 400 nanometres, as a share of 400.
        (IridescenceThickness, 124),
        (Transmission, red),
    ];
    for (key, expected) in greys {
        assert_eq!(texture(&scene, key).levels[0], [expected; 4], "{key}");
    }
    for key in [BaseColor, EmissionColor, SpecularColor, SheenColor] {
        assert_eq!(texture(&scene, key).format, TextureFormat::Rgba8Srgb, "{key}");
    }
    for key in [Normal, CoatNormal, AnisotropyAngle] {
        assert_eq!(texture(&scene, key).format, TextureFormat::Rgba8, "{key}");
    }
    assert_eq!(texture(&scene, SheenRoughness).levels[0][..2], 40314u16.to_ne_bytes());
    assert_eq!(scene.materials[0].maps[&Normal].strength, 0.5);
    assert_eq!(scene.files.len(), 1, "an embedded image is no file to watch");
}

#[test]
fn the_alpha_mode_alone_says_what_alpha_does() {
    let base = json!({ "baseColorFactor": [1, 1, 1, 0.75], "baseColorTexture": { "index": 0 } });
    let coverage = |mode: &str, cutoff: f32| {
        let material = loaded(json!({ "pbrMetallicRoughness": base, "alphaMode": mode, "alphaCutoff": cutoff }))
            .materials
            .remove(0);
        (material.opacity, material.alpha_cutoff, material.maps.contains_key(&MapKey::Opacity))
    };
    assert_eq!(coverage("OPAQUE", 0.25), (1.0, None, false));
    assert_eq!(coverage("BLEND", 0.25), (0.75, None, true));
    assert_eq!(coverage("MASK", 0.25), (0.75, Some(0.25), true));
    assert_eq!(coverage("MASK", 0.0), (1.0, None, false));
    assert_eq!(coverage("MASK", 1.5), (0.0, Some(1.0), true));
}

#[test]
fn specular_glossiness_needs_no_metal() {
    let old =
        json!({ "specularFactor": [1, 0.5, 0], "glossinessFactor": 0.5, "specularGlossinessTexture": { "index": 0 } });
    let scene = loaded(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": old } }));
    let material = &scene.materials[0];
    assert_eq!((material.metallic, material.roughness, material.specular_color), (0.0, 1.0, vec3(1.0, 0.5, 0.0)));
    assert_eq!(texture(&scene, MapKey::Roughness).levels[0], [255 - TEXEL[3] / 2; 4]);
}

#[test]
fn a_missing_or_remote_image_costs_only_its_map() {
    for uri in ["gone.png", "https://example.invalid/gone.png"] {
        let mut gltf = textured(json!({ "normalTexture": { "index": 0 } }));
        gltf.json["images"][0] = json!({ "uri": uri });
        assert_warns(&gltf.load(&[]), &["cannot find the image", uri]);
    }
}
