//! Which parts of each material's BSDF the hybrid method measures, and how. See `shaders/inputs/sites.glsl`.

use super::view::View;
use crate::{
    gpu_scene::{Features, GpuScene, bit},
    scene::{MapKey, Material, Settings, Shading},
    shaders::{COAT_PART, GLOSS_PART, MATTE_PART, MaterialSites, THROUGH_PART},
};
use glam::Vec3;

/// A lobe up to this rough blurs what it shows by a pixel or two, so its rays can be followed as a mirror's.
const SHARP_ROUGHNESS: f32 = 0.07;
/// A faint lobe that is at least this rough shows no picture of its own.
const BROAD_ROUGHNESS: f32 = 0.45;

pub fn of_materials(scene: &GpuScene) -> Vec<MaterialSites> {
    let materials = scene.materials.sources.iter().zip(&scene.materials.each);
    materials.map(|(material, features)| of_material(material, features, &scene.settings)).collect()
}

/// Those that have a site on any of the materials that are peeled, or on any that aren't.
pub fn parts_apart(scene: &GpuScene, view: &View, sites: &[MaterialSites], are_peeled: bool) -> u32 {
    let drawn = sites.iter().zip(&scene.materials.each).filter(|(_, features)| view.plan.peels(features) == are_peeled);
    drawn.fold(0, |parts, (sites, _)| parts | sites.apart)
}

pub fn has_mirrors(scene: &GpuScene) -> bool {
    let is_mirror = |sites: MaterialSites| sites.sharp & sites.apart & (GLOSS_PART | COAT_PART) != 0;
    of_materials(scene).into_iter().zip(&scene.materials.each).any(|(sites, it)| is_mirror(sites) && !it.translucent)
}

fn of_material(material: &Material, features: &Features, settings: &Settings) -> MaterialSites {
    let is_mapped = |key| material.maps.contains_key(&key);
    // A map can only lower its key.
    let is_broad = |roughness, key| roughness >= BROAD_ROUGHNESS && !is_mapped(key);
    let has_gloss = !matches!(settings.shading, Shading::Lambert | Shading::OrenNayar);
    let is_all_metal = material.metallic == 1.0 && !is_mapped(MapKey::Metallic) && has_gloss;
    let has_diffuse = !is_all_metal && (material.transmission < 1.0 || is_mapped(MapKey::Transmission));
    let has_matte = has_diffuse || material.sheen_color != Vec3::ZERO;

    let is_faint = material.metallic == 0.0 && material.specular_color.max_element() < 0.1;
    let with_matte = bit(!has_gloss || (is_faint && is_broad(material.roughness, MapKey::Roughness)), GLOSS_PART)
        | bit(!features.coat || is_broad(material.coat_roughness, MapKey::CoatRoughness), COAT_PART);
    let with_matte = if has_matte { with_matte } else { bit(!features.coat, COAT_PART) };
    let apart = bit(settings.ambient_occlusion && has_matte, MATTE_PART)
        | bit(settings.reflections, (GLOSS_PART | COAT_PART) & !with_matte)
        | bit(features.solid, THROUGH_PART);
    let is_widened = material.anisotropy_widens && material.anisotropy > 0.0;
    // A facet turns a ray that passes it by `ior - 1` times its slope. Up to glass, that is a share of glass's blur.
    let through_roughness = material.roughness * ((material.ior - 1.0).abs() / 0.5).min(1.0).sqrt();
    let sharp = bit(material.roughness <= SHARP_ROUGHNESS && !is_widened, GLOSS_PART)
        | bit(through_roughness <= SHARP_ROUGHNESS && !is_widened, THROUGH_PART)
        | bit(material.coat_roughness <= SHARP_ROUGHNESS, COAT_PART);
    MaterialSites { with_matte, apart, sharp, is_bumpy: features.is_bumpy().into() }
}
