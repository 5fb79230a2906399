//! What MTL values mean for a physically based material. The table in `docs/obj-and-mtl.md` gives the reasons.

use glam::Vec3;

use crate::scene::data::{MapKey, Material, material::reflectance};
use crate::scene::formats::recipe::{MapRequest, Recipe};

/// `request` turns a map's keyword and the rest of its statement into a request, if the statement names a surface map.
pub fn recipe(mtl: &tobj::Material, request: impl Fn(&str, &str) -> Option<MapRequest>) -> Recipe {
    let material = values(mtl);
    let statement = |keyword: &str| match keyword {
        "map_Kd" => mtl.diffuse_texture.as_ref(),
        "map_Ks" => mtl.specular_texture.as_ref(),
        "map_Ns" => mtl.shininess_texture.as_ref(),
        "map_d" => mtl.dissolve_texture.as_ref(),
        "bump" => mtl.normal_texture.as_ref(),
        _ => mtl.unknown_param.get(keyword),
    };
    let sources: [(MapKey, &[&str], f32); 9] = [
        (MapKey::BaseColor, &["map_Kd"], 1.0),
        (MapKey::Roughness, &["map_Pr", "map_Ns"], 1.0),
        (MapKey::Metallic, &["map_Pm", "map_refl", "refl"], 1.0),
        (MapKey::SpecularColor, &["map_Ks"], 2.0 * reflectance(material.ior)),
        (MapKey::SheenColor, &["map_Ps"], 1.0),
        (MapKey::EmissionColor, &["map_Ke"], material.emission_color.max_element().max(1.0)),
        (MapKey::Opacity, &["map_d"], 1.0),
        (MapKey::Normal, &["norm"], 1.0),
        (MapKey::Normal, &["bump"], 1.0),
    ];
    let maps = sources.into_iter().filter_map(|(key, keywords, factor)| {
        let found = keywords.iter().find_map(|keyword| request(keyword, statement(keyword)?))?;
        Some(MapRequest { key, height_if_grey: keywords == ["bump"], factor: Some(Vec3::splat(factor)), ..found })
    });
    Recipe { maps: maps.collect(), ..material.clone().into() }
}

fn values(mtl: &tobj::Material) -> Material {
    let extension = |keyword: &str| {
        let numbers: Vec<f32> = mtl.unknown_param.get(keyword)?.split(' ').flat_map(str::parse).collect();
        Some(numbers.first_chunk().map_or(Vec3::splat(*numbers.first()?), |rgb| Vec3::from_array(*rgb)))
    };
    let number = |keyword: &str| extension(keyword).map(|values| values.x);
    let fraction = |value: f32| value.clamp(0.0, 1.0);
    let color = |rgb: Vec3| rgb.clamp(Vec3::ZERO, Vec3::ONE);
    let mean = |rgb: Vec3| color(rgb).element_sum() / 3.0;

    let defaults = Material::default();
    let ior = mtl.optical_density.filter(|&ior| ior > 1.0).map(|ior| ior.min(10.0));
    let specular = mtl.specular.map_or(Vec3::splat(0.5), Vec3::from);
    let roughness = number("Pr").or(mtl.shininess.map(|exponent| 1.0 - fraction(exponent / 1000.0).sqrt()));
    let is_blender_metal = matches!(mtl.illumination_model, Some(3 | 6));
    let metallic = number("Pm").or(is_blender_metal.then(|| mtl.ambient.map_or(1.0, |ka| mean(ka.into()))));
    let opacity = mtl.dissolve.or(number("Tr").map(|clear| 1.0 - clear)).filter(|&opacity| opacity > 0.0);
    let transmission = number("Pr").and(extension("Tf")).map(mean);
    let material = Material {
        base_color: mtl.diffuse.map_or(defaults.base_color, |kd| color(kd.into())),
        metallic: metallic.map_or(0.0, fraction),
        roughness: roughness.map_or(1.0, fraction),
        specular_color: color(specular * (2.0 * reflectance(ior.unwrap_or(defaults.ior)))),
        anisotropy: number("aniso").map_or(0.0, fraction),
        anisotropy_angle: number("anisor").map_or(0.0, |turns| 360.0 * turns.clamp(-1e6, 1e6)),
        coat: number("Pc").map_or(0.0, |coat| fraction(coat / 4.0)),
        coat_roughness: number("Pcr").map_or(defaults.coat_roughness, fraction),
        sheen_color: extension("Ps").map_or(Vec3::ZERO, color),
        emission_color: mtl.emissive.map_or(Vec3::ZERO, |ke| Vec3::from(ke).max(Vec3::ZERO)),
        opacity: opacity.map_or(1.0, fraction),
        transmission: transmission.unwrap_or(0.0),
        ior: ior.unwrap_or(defaults.ior),
        ..defaults
    };
    match (mtl.illumination_model, ior, transmission) {
        // Here `d` and a dark `Kd` only imitate glass for renderers that have none. Writers disagree on whether `Tf`
        // is what passes or what is stopped, so only its hue is kept.
        (Some(7), Some(ior), None) => Material {
            base_color: extension("Tf")
                .map(color)
                .filter(|tf| *tf != Vec3::ZERO)
                .map_or(Vec3::ONE, |tf| tf / tf.max_element()),
            roughness: roughness.map_or(0.0, fraction),
            specular_color: Vec3::splat(reflectance(ior)),
            opacity: 1.0,
            transmission: 1.0,
            ..material
        },
        _ => material,
    }
}
