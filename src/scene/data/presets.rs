//! Ready-made materials. Values with no source named, such as every roughness, are chosen for their look.

mod conductors;

use glam::{Vec3, vec3};

use super::{Material, MaterialKey, material::reflectance};
use conductors::Conductor;

type Preset = (&'static str, fn() -> Material);

const PRESETS: &[Preset] = &[
    ("aluminum", || metal(conductors::ALUMINUM, 0.35)),
    ("brass", || metal(conductors::BRASS, 0.28)),
    ("bronze", || metal(conductors::COMMERCIAL_BRONZE, 0.42)),
    ("copper", || metal(conductors::COPPER, 0.28)),
    ("electrum", || metal(conductors::ELECTRUM, 0.25)),
    ("gold", || metal(conductors::GOLD, 0.22)),
    ("iron", || metal(conductors::IRON, 0.45)),
    // Pewter is mostly tin, which stands in for it.
    ("pewter", || metal(conductors::TIN, 0.52)),
    ("silver", || metal(conductors::SILVER, 0.15)),
    ("brushed-steel", || Material { anisotropy: 0.85, ..metal(conductors::STAINLESS_STEEL, 0.36) }),
    ("clay", || dielectric(vec3(0.48, 0.19, 0.1), 0.9)),
    // Aluminium under a tinted lacquer.
    ("foil", || Material {
        anisotropy: 0.5,
        coat: 1.0,
        coat_color: vec3(0.95, 0.62, 0.16),
        coat_roughness: 0.2,
        ..metal(conductors::ALUMINUM, 0.3)
    }),
    ("glazed", || Material { coat: 1.0, coat_roughness: 0.06, ..dielectric(vec3(0.78, 0.75, 0.68), 0.6) }),
    ("plastic", || dielectric(vec3(0.6, 0.05, 0.04), 0.3)),
    ("rubber", || dielectric(Vec3::splat(0.025), 0.72)),
    // A metallic share gives the threads' highlight the colour of the dye.
    ("satin", || Material {
        metallic: 0.5,
        anisotropy: 0.8,
        sheen_color: vec3(0.3, 0.16, 0.2),
        ..dielectric(vec3(0.58, 0.16, 0.24), 0.48)
    }),
    ("velvet", || Material {
        specular_color: Vec3::splat(0.005),
        sheen_color: vec3(0.2, 0.28, 0.8),
        ..dielectric(vec3(0.008, 0.012, 0.09), 1.0)
    }),
    ("car-paint", || Material {
        metallic: 0.7,
        coat: 1.0,
        coat_roughness: 0.05,
        ..dielectric(vec3(0.55, 0.012, 0.02), 0.38)
    }),
    // The indices are for yellow light, from the refractiveindex.info database. This is Schott's N-BK7.
    ("glass", || clear(1.517, 0.0)),
    ("frosted-glass", || clear(1.517, 0.35)),
    // Hale and Querry 1973. The colour is what is left after one metre, which is taken as the object's size.
    ("water", || Material { attenuation_color: vec3(0.728, 0.961, 0.972), ..clear(1.333, 0.0) }),
    // Peter 1923.
    ("diamond", || Material { dispersion: 20.0 / 55.0, ..clear(2.417, 0.0) }),
    // The coefficients are those of Jensen et al. 2001, as pbrt tabulates them.
    ("skin", || Material {
        subsurface: 1.0,
        subsurface_radius: diffusion_length(vec3(0.74, 0.88, 1.01), vec3(0.032, 0.17, 0.48)),
        specular_color: Vec3::splat(reflectance(1.4)),
        ior: 1.4,
        ..dielectric(vec3(0.56, 0.31, 0.21), 0.48)
    }),
    // That table has no wax, so whole milk stands in for it.
    ("wax", || Material {
        subsurface: 1.0,
        subsurface_radius: diffusion_length(vec3(2.55, 3.21, 3.77), vec3(0.0011, 0.0024, 0.014)),
        ..dielectric(vec3(0.85, 0.66, 0.32), 0.38)
    }),
    ("marble", || Material {
        subsurface: 1.0,
        subsurface_radius: diffusion_length(vec3(2.19, 2.62, 3.0), vec3(0.0021, 0.0041, 0.0071)),
        ..dielectric(vec3(0.83, 0.79, 0.75), 0.18)
    }),
];

/// In the order of `burnish list presets`.
pub fn names() -> impl Iterator<Item = &'static str> {
    PRESETS.iter().map(|(name, _)| *name)
}

/// The preset of this name, if there is one. Its lengths suit an object 1 unit across: see [`preset_for`].
pub fn preset(name: &str) -> Option<Material> {
    let (_, make) = PRESETS.iter().find(|(known, _)| *known == name)?;
    Some(Material { name: name.to_owned(), ..make() })
}

/// The same, with its lengths in proportion to an object whose longest side is `object_size`.
pub fn preset_for(name: &str, object_size: f64) -> Option<Material> {
    let mut material = preset(name)?;
    for key in lengths(&material) {
        key.multiply(&mut material, object_size as f32);
    }
    Some(material)
}

/// The keys of a preset that are lengths, and that it makes use of.
pub(crate) fn lengths(preset: &Material) -> Vec<&'static MaterialKey> {
    let is_used = |key: &&MaterialKey| match key.name {
        "thickness" => preset.thickness > 0.0,
        "attenuation_distance" => preset.attenuation_color != Vec3::ONE,
        "subsurface_radius" => preset.subsurface > 0.0,
        _ => false,
    };
    Material::KEYS.iter().filter(is_used).collect()
}

fn dielectric(base_color: Vec3, roughness: f32) -> Material {
    Material { base_color, roughness, ..Material::default() }
}

fn metal(conductor: Conductor, roughness: f32) -> Material {
    let base_color = conductor.reflectivity();
    let edge_tint = conductor.edge_tint();
    Material { base_color, edge_tint, metallic: 1.0, roughness, ..Material::default() }
}

/// A colourless solid, with a thickness that suits an object about 1 unit across.
fn clear(ior: f32, roughness: f32) -> Material {
    let specular_color = Vec3::splat(reflectance(ior));
    Material { transmission: 1.0, ior, specular_color, thickness: 0.5, ..dielectric(Vec3::ONE, roughness) }
}

/// How far light spreads under a surface, in scene units, from coefficients per millimetre.
fn diffusion_length(reduced_scattering: Vec3, absorption: Vec3) -> Vec3 {
    // An object 1 unit across is taken to be the size of a head.
    const MILLIMETRES_PER_UNIT: f32 = 200.0;
    (3.0 * absorption * (absorption + reduced_scattering)).map(f32::sqrt).recip() / MILLIMETRES_PER_UNIT
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_keeps_its_keys_in_range() {
        for name in names() {
            let material = preset(name).unwrap();
            for key in Material::KEYS {
                assert_eq!(
                    key.set(&mut material.clone(), key.get(&material)).err().map(|e| e.to_string()),
                    None,
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn no_two_presets_are_the_same() {
        let unnamed = |name| Material { name: String::new(), ..preset(name).unwrap() };
        for (index, name) in names().enumerate() {
            assert!(names().skip(index + 1).all(|other| unnamed(name) != unnamed(other)), "{name} is repeated");
        }
    }
}
