//! What glTF's factors and textures mean in our keys. `docs/gltf.md` has the table.

use glam::{Vec3, Vec4};

use super::schema::{self, AlphaMode, MetallicRoughness, SpecularGlossiness};
use crate::scene::data::{MapKey, Material, material::reflectance};
use crate::scene::formats::{gltf::textures::TextureInfo, texels::Content};

const RED: Content = channel(0, 0.0, 1.0);
const GREEN: Content = channel(1, 0.0, 1.0);
const BLUE: Content = channel(2, 0.0, 1.0);
const ALPHA: Content = channel(3, 0.0, 1.0);

const fn channel(index: usize, at_zero: f32, at_one: f32) -> Content {
    Content::Channel { index, at_zero, at_one }
}

/// Its values may be out of range.
pub struct Converted<'a> {
    pub material: Material,
    pub maps: Vec<WantedMap<'a>>,
}

pub struct WantedMap<'a> {
    pub key: MapKey,
    pub texture: &'a TextureInfo,
    pub content: Content,
}

pub fn convert(given: &schema::Material) -> Converted<'_> {
    let material = Material { one_sided: !given.double_sided, ..Material::default() };
    let mut converted = Converted { material, maps: Vec::new() };
    let extensions = &given.extensions;
    if extensions.unlit.is_some() {
        let MetallicRoughness { base_color_factor, base_color_texture, .. } = &given.pbr_metallic_roughness;
        converted.color(given, *base_color_factor, base_color_texture);
        converted.material.unlit = true;
        return converted;
    }
    match &extensions.specular_glossiness {
        Some(old) => converted.specular_glossiness(given, old),
        None => converted.metallic_roughness(given),
    }
    converted.details(given);
    converted.anisotropy(&extensions.anisotropy);
    converted.coat(&extensions.clearcoat);
    converted.sheen(&extensions.sheen);
    converted.film(&extensions.iridescence);
    converted.glass(extensions);
    converted
}

impl<'a> Converted<'a> {
    fn map(&mut self, key: MapKey, texture: &'a Option<TextureInfo>, content: Content) {
        self.maps.extend(texture.as_ref().map(|texture| WantedMap { key, texture, content }));
    }

    fn color(&mut self, given: &schema::Material, factor: Option<Vec4>, texture: &'a Option<TextureInfo>) {
        let factor = factor.unwrap_or(Vec4::ONE);
        self.material.base_color = factor.truncate();
        self.map(MapKey::BaseColor, texture, Content::SrgbColor);
        let cutoff = (given.alpha_mode == AlphaMode::Mask).then(|| given.alpha_cutoff.unwrap_or(0.5));
        if given.alpha_mode == AlphaMode::Opaque || cutoff.is_some_and(|cutoff| cutoff <= 0.0) {
            return;
        }
        // No alpha reaches a cutoff above 1.
        self.material.opacity = if cutoff > Some(1.0) { 0.0 } else { factor.w };
        self.material.alpha_cutoff = cutoff;
        self.material.vertex_opacity = true;
        self.map(MapKey::Opacity, texture, Content::Opacity);
    }

    fn metallic_roughness(&mut self, given: &'a schema::Material) {
        let base = &given.pbr_metallic_roughness;
        self.color(given, base.base_color_factor, &base.base_color_texture);
        self.material.metallic = base.metallic_factor.unwrap_or(1.0);
        self.material.roughness = base.roughness_factor.unwrap_or(1.0);
        if self.material.metallic > 0.0 {
            self.map(MapKey::Metallic, &base.metallic_roughness_texture, BLUE);
        }
        self.map(MapKey::Roughness, &base.metallic_roughness_texture, GREEN);

        let specular = &given.extensions.specular;
        // An index of 0 stands for an infinite one, and this formula gives it the reflectance of 1 that it needs.
        let ior = given.extensions.ior.ior.unwrap_or(1.5);
        let color = (reflectance(ior) * specular.specular_color_factor.unwrap_or(Vec3::ONE)).min(Vec3::ONE);
        self.material.ior = ior;
        self.material.specular_color = color * specular.specular_factor.unwrap_or(1.0);
        self.map(MapKey::SpecularColor, &specular.specular_color_texture, Content::SrgbColor);
        self.map(MapKey::Specular, &specular.specular_texture, ALPHA);
    }

    /// Our dielectric may have any reflectance, so this needs no guess at what is metal.
    fn specular_glossiness(&mut self, given: &schema::Material, old: &'a SpecularGlossiness) {
        self.color(given, old.diffuse_factor, &old.diffuse_texture);
        let roughness = 1.0 - old.glossiness_factor.unwrap_or(1.0).clamp(0.0, 1.0);
        self.material.specular_color = old.specular_factor.unwrap_or(Vec3::ONE);
        self.material.roughness = if old.specular_glossiness_texture.is_some() { 1.0 } else { roughness };
        self.map(MapKey::SpecularColor, &old.specular_glossiness_texture, Content::SrgbColor);
        self.map(MapKey::Roughness, &old.specular_glossiness_texture, channel(3, 1.0, roughness));
    }

    fn details(&mut self, given: &'a schema::Material) {
        self.map(MapKey::Normal, &given.normal_texture, Content::LinearColor);
        let strength = given.occlusion_texture.as_ref().and_then(|texture| texture.strength).unwrap_or(1.0);
        self.map(MapKey::AmbientExposure, &given.occlusion_texture, channel(0, 1.0 - strength, 1.0));
        self.material.emission_color =
            given.emissive_factor * given.extensions.emission.emissive_strength.unwrap_or(1.0);
        if self.material.emission_color != Vec3::ZERO {
            self.map(MapKey::EmissionColor, &given.emissive_texture, Content::SrgbColor);
        }
    }

    fn anisotropy(&mut self, given: &'a schema::Anisotropy) {
        if given.anisotropy_strength > 0.0 {
            self.material.anisotropy = given.anisotropy_strength;
            self.material.anisotropy_angle = given.anisotropy_rotation.to_degrees();
            self.material.anisotropy_widens = true;
            self.map(MapKey::Anisotropy, &given.anisotropy_texture, BLUE);
            self.map(MapKey::AnisotropyAngle, &given.anisotropy_texture, Content::LinearColor);
        }
    }

    fn coat(&mut self, given: &'a schema::Clearcoat) {
        if given.clearcoat_factor > 0.0 {
            self.material.coat = given.clearcoat_factor;
            self.material.coat_roughness = given.clearcoat_roughness_factor;
            self.material.coat_is_smooth = true;
            self.map(MapKey::Coat, &given.clearcoat_texture, RED);
            self.map(MapKey::CoatRoughness, &given.clearcoat_roughness_texture, GREEN);
            self.map(MapKey::CoatNormal, &given.clearcoat_normal_texture, Content::LinearColor);
        }
    }

    /// The exponent of glTF's sheen is 1 over the square of its roughness, and that of ours 1 over the roughness itself.
    fn sheen(&mut self, given: &'a schema::Sheen) {
        if given.sheen_color_factor != Vec3::ZERO {
            self.material.sheen_color = given.sheen_color_factor;
            self.material.sheen_roughness = given.sheen_roughness_factor.powi(2);
            self.map(MapKey::SheenColor, &given.sheen_color_texture, Content::SrgbColor);
            self.map(MapKey::SheenRoughness, &given.sheen_roughness_texture, Content::SquaredAlpha);
        }
    }

    fn film(&mut self, given: &'a schema::Iridescence) {
        if given.iridescence_factor > 0.0 {
            let at_zero = given.iridescence_thickness_minimum.unwrap_or(100.0);
            let at_one = given.iridescence_thickness_maximum.unwrap_or(400.0);
            let texture = &given.iridescence_thickness_texture;
            let thickest = if texture.is_some() { at_zero.max(at_one).max(1.0) } else { at_one };
            self.material.iridescence = given.iridescence_factor;
            self.material.iridescence_ior = given.iridescence_ior.unwrap_or(1.3);
            self.material.iridescence_thickness = thickest;
            self.map(MapKey::Iridescence, &given.iridescence_texture, RED);
            self.map(MapKey::IridescenceThickness, texture, channel(1, at_zero / thickest, at_one / thickest));
        }
    }

    /// The map of thickness is a hint for renderers that can't find a solid's far side.
    fn glass(&mut self, given: &'a schema::Extensions) {
        if given.transmission.transmission_factor > 0.0 {
            self.material.transmission = given.transmission.transmission_factor;
            self.map(MapKey::Transmission, &given.transmission.transmission_texture, RED);
            self.material.thickness = given.volume.thickness_factor;
            self.material.dispersion = given.dispersion.dispersion;
            if let Some(distance) = given.volume.attenuation_distance {
                self.material.attenuation_distance = distance;
                self.material.attenuation_color = given.volume.attenuation_color.unwrap_or(Vec3::ONE);
            }
        }
    }
}
