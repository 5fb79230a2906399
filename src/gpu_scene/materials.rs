//! Materials and their textures on the device.

use super::features::{Features, bit, is_one_sided};
use crate::{
    gpu::{Buffer, Format, Image, ImageSpec, MaterialSet, Recorder, Shape},
    scene::{Map, MapKey, Material, Scene, Texture, TextureFormat, Wrap, printable, same_objects},
    shaders::{self, MaterialRecord},
};
use anyhow::{Context, Result};
use glam::{Affine2, UVec2, Vec2, Vec3};
use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

const PAGE: usize = shaders::RECORDS_PER_PAGE as usize;

pub struct Materials {
    pub sources: Vec<Material>,
    pub buffer: Buffer<MaterialRecord>,
    pub each: Vec<Features>,
    pub sets: Vec<MaterialSet>,
    pub any: Features,
    /// For each, how many translucent ones come before it.
    pub translucent_ranks: Vec<usize>,
    pub brightest_emission: f32,
    /// Has the lighting ready for every lobe, so that an edit never waits for that large shader to compile.
    pub editable: bool,
    textures: Vec<Arc<Texture>>,
    /// One for each texture.
    pub images: Vec<Image>,
    /// Fills the slots of maps that a material lacks. It is never sampled.
    blank: Image,
}

impl Materials {
    pub fn new(rec: &mut Recorder) -> Result<Self> {
        let spec = ImageSpec { shape: Shape::Texture, ..ImageSpec::target(Format::R8_UNORM, UVec2::ONE) };
        Ok(Self {
            sources: Vec::new(),
            buffer: Buffer::new(rec.gpu(), "materials", 0)?,
            each: Vec::new(),
            sets: Vec::new(),
            any: Features::default(),
            translucent_ranks: Vec::new(),
            brightest_emission: 0.0,
            editable: false,
            textures: Vec::new(),
            images: Vec::new(),
            blank: Image::new(rec.gpu(), "blank", spec)?,
        })
    }

    pub fn is_opaque(&self, material: usize) -> bool {
        self.each[material].is_opaque()
    }

    /// The G-buffer holds emission from 2^-32 to 2^32 times this, and powers of two exactly. The brightest is one of
    /// those, with room for a map to brighten it.
    pub fn emission_scale(&self) -> f32 {
        if self.brightest_emission > 0.0 { (self.brightest_emission / 32768.0).max(f32::MIN_POSITIVE) } else { 1.0 }
    }

    pub fn are_those_of(&self, scene: &Scene) -> bool {
        same_objects(&self.textures, &scene.textures) && self.sources == scene.materials
    }

    /// Returns whether shadows may have changed. Those of an opaque material don't depend on its keys.
    pub fn update(&mut self, rec: &mut Recorder, scene: &Scene, warnings: &mut Vec<String>) -> Result<bool> {
        let new_textures = !same_objects(&self.textures, &scene.textures);
        scene.check_maps()?;
        if new_textures {
            self.images = scene.textures.iter().map(|texture| upload(rec, texture, warnings)).collect::<Result<_>>()?;
            self.textures.clone_from(&scene.textures);
        }
        let emissions = scene
            .materials
            .iter()
            .filter(|material| !material.unlit)
            .map(|material| material.emission_color.max_element());
        self.brightest_emission = emissions.fold(0.0, f32::max);
        self.buffer = rec.create_buffer("materials", &records(&scene.materials, self.emission_scale()))?;
        self.sets = self.bind(rec, &scene.materials)?;
        let before = std::mem::replace(&mut self.each, scene.materials.chunks(1).map(Features::of).collect());
        let casts_as_before = |index: usize| {
            self.sources[index] == scene.materials[index] || (before[index].is_opaque() && self.is_opaque(index))
        };
        let same_shadows = !new_textures && before.len() == self.each.len() && (0..before.len()).all(casts_as_before);
        self.any = Features::of(&scene.materials);
        self.sources.clone_from(&scene.materials);
        Ok(!same_shadows)
    }

    /// Says which are dithered, and returns whether that has changed.
    pub fn set_dithered(&mut self, are_dithered: &[bool]) -> bool {
        let has_changed = self.each.iter().zip(are_dithered).any(|(features, dithered)| features.dithered != *dithered);
        for (features, &dithered) in self.each.iter_mut().zip(are_dithered) {
            let is_blended = features.translucent || features.dithered;
            features.translucent = is_blended && !dithered;
            features.dithered = dithered;
        }
        let mut translucent = 0;
        self.translucent_ranks.clear();
        for features in &self.each {
            self.translucent_ranks.push(translucent);
            translucent += usize::from(features.translucent);
        }
        self.any.translucent = translucent > 0;
        has_changed
    }

    /// Materials of one page that have the same maps share a descriptor set.
    fn bind(&self, rec: &mut Recorder, materials: &[Material]) -> Result<Vec<MaterialSet>> {
        let mut shared = HashMap::new();
        let mut sets = Vec::new();
        for (index, material) in materials.iter().enumerate() {
            let textures = MapKey::ALL.map(|key| material.maps.get(&key).map(|map| map.texture));
            let first = index / PAGE * PAGE;
            let set = match shared.entry((first, textures)) {
                Entry::Occupied(set) => set.into_mut(),
                Entry::Vacant(slot) => {
                    let maps = textures.map(|texture| texture.map_or(&self.blank, |texture| &self.images[texture]));
                    slot.insert(
                        rec.material_set::<shaders::Gbuffer, _>(&maps, &self.buffer.slice(first..first + PAGE))?,
                    )
                }
            };
            sets.push(set.clone());
        }
        Ok(sets)
    }
}

impl From<&Material> for shaders::Material {
    fn from(material: &Material) -> Self {
        macro_rules! copy {
            ($($key:ident)*) => { Self { $($key: material.$key,)* ..Self::default() } };
        }
        copy!(base_color metallic specular_color roughness edge_tint anisotropy coat_color coat sheen_color
            sheen_roughness emission_color ambient_exposure subsurface_radius subsurface coat_roughness coat_anisotropy
            opacity dispersion transmission iridescence iridescence_thickness iridescence_ior)
    }
}

fn records(materials: &[Material], emission_scale: f32) -> Vec<MaterialRecord> {
    // Light spreads across the seam between two materials that scatter alike, such as a face's and a neck's.
    let mut profiles = HashMap::new();
    let mut records = Vec::new();
    for (index, material) in (0..).zip(materials) {
        let scattering = material.subsurface_radius.extend(material.subsurface).to_array().map(f32::to_bits);
        let diffusion_profile = *profiles.entry(scattering).or_insert(index);
        records.push(MaterialRecord { diffusion_profile, ..record(material, emission_scale) });
    }
    records.resize(records.len().next_multiple_of(PAGE), MaterialRecord::default());
    records
}

fn record(material: &Material, emission_scale: f32) -> MaterialRecord {
    let anisotropy_angle = material.anisotropy_angle.to_radians();
    let coat_anisotropy_angle = material.coat_anisotropy_angle.to_radians();
    let emission_color = if material.unlit { Vec3::ONE } else { material.emission_color } / emission_scale;
    MaterialRecord {
        factors: shaders::Material { emission_color, unlit: u8::from(material.unlit).into(), ..material.into() },
        tangent_axis: material.tangent_axis.unwrap_or_default().normalize_or_zero(),
        anisotropy_angle,
        coat_anisotropy_angle,
        turn: Vec2::from_angle(anisotropy_angle),
        coat_turn: Vec2::from_angle(coat_anisotropy_angle),
        alpha_cutoff: material.alpha_cutoff.unwrap_or(0.0),
        ior: material.ior,
        thickness: material.thickness,
        attenuation_color: material.attenuation_color,
        attenuation_distance: material.attenuation_distance,
        is_one_sided: is_one_sided(material).into(),
        map_placements: MapKey::ALL
            .map(|key| placement(material, &material.maps.get(&key).copied().unwrap_or_default())),
        ..MaterialRecord::default()
    }
}

pub fn placement(material: &Material, map: &Map) -> shaders::MapPlacement {
    // In a file v runs up the image, and on the device down.
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    let image_from_uv = flip * map.image_from_uv();
    let [along_u, along_v] = map.wrap;
    shaders::MapPlacement {
        u_axis: image_from_uv.matrix2.x_axis,
        v_axis: image_from_uv.matrix2.y_axis,
        offset: image_from_uv.translation,
        flags: bit(along_u != Wrap::Repeat, shaders::CLAMPS_U)
            | bit(along_v != Wrap::Repeat, shaders::CLAMPS_V)
            | bit(along_u == Wrap::Mirror, shaders::MIRRORS_U)
            | bit(along_v == Wrap::Mirror, shaders::MIRRORS_V)
            | bit(map.nearest || material.nearest_filter, shaders::IS_NEAREST)
            | bit(map.second_uvs, shaders::TAKES_SECOND_UVS)
            | bit(material.directx_normals, shaders::GREEN_POINTS_DOWN),
        strength: map.strength,
    }
}

const _: () = assert!(size_of::<MaterialRecord>() * PAGE == 16 << 10);
const _: () = assert!(MapKey::Opacity as u32 == shaders::MAP_OPACITY && MapKey::Height as u32 == shaders::MAP_HEIGHT);

/// Leaves out the levels that are too large for the device.
fn upload(rec: &mut Recorder, texture: &Texture, warnings: &mut Vec<String>) -> Result<Image> {
    let format = match texture.format {
        TextureFormat::R8 => Format::R8_UNORM,
        TextureFormat::R16 => Format::R16_UNORM,
        TextureFormat::Rgba8 => Format::R8G8B8A8_UNORM,
        TextureFormat::Rgba8Srgb => Format::R8G8B8A8_SRGB,
        TextureFormat::Rgba16 => Format::R16G16B16A16_UNORM,
        TextureFormat::Rgba16Float => Format::R16G16B16A16_SFLOAT,
    };
    let name = printable(&texture.path.display().to_string());
    texture.check().with_context(|| format!("the texture `{name}` can't be drawn"))?;
    let whole = ImageSpec::target(format, UVec2::new(texture.width, texture.height));
    let limit = rec.gpu().max_image_size();
    let skipped = (0..).take_while(|&level| whole.level_size(level).max_element() > limit).count();
    let size = whole.level_size(skipped as u32);
    let levels = &texture.levels[skipped..];
    if skipped > 0 {
        let Texture { width, height, .. } = texture;
        warnings.push(format!(
            "{name}: {width}x{height} is past this device's limit of {limit} a side; scaled down to {}x{}",
            size.x, size.y
        ));
    }
    let spec = ImageSpec { format, size, levels: levels.len() as u32, shape: Shape::Texture };
    let mut image = Image::new(rec.gpu(), &name, spec)?;
    for (level, bytes) in (0..).zip(levels) {
        rec.write_image(&mut image, level, bytes)?;
    }
    Ok(image)
}
