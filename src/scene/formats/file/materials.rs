//! A `[materials.NAME]` table: changes to a material of a library, a preset or the defaults.

use std::path::PathBuf;

use anyhow::Result;
use glam::Vec3;

use super::values::Entry;
use crate::scene::data::{
    KeyKind, KeyValue, Map, MapKey, Material, MaterialKey,
    material::reflectance,
    messages::{excerpt, suggestion},
    presets,
};
use crate::scene::formats::recipe::{MapRequest, Recipe};

#[derive(Default)]
pub struct MaterialEdit {
    /// Whether only `--set` speaks of it.
    pub from_command_line: bool,
    preset: Option<Material>,
    values: Vec<(&'static MaterialKey, KeyValue)>,
    maps: Vec<MapRequest>,
}

impl MaterialEdit {
    pub(super) fn read(entry: Entry) -> Result<Self> {
        let known = Vec::from_iter(Material::KEYS.iter().map(|key| key.name).chain(["preset", "maps"]));
        let table = entry.table(&known)?;
        let mut values = Vec::new();
        for key in Material::KEYS {
            values.extend(table.read(key.name, |entry| Ok((key, value(key, entry)?)))?);
        }
        Ok(Self {
            from_command_line: table.origin.is_option(),
            preset: table.read("preset", preset)?,
            values,
            maps: table.read("maps", maps)?.unwrap_or_default(),
        })
    }

    pub fn apply(&self, recipe: &mut Recipe) {
        if let Some(preset) = &self.preset {
            *recipe = Recipe::of_preset(preset.clone());
        }
        recipe.relative_lengths.retain(|key| !self.writes(key.name));
        let replaces = |old: &MapRequest, new: &MapRequest| {
            old.key == new.key || (old.height_if_grey && new.key == MapKey::Height)
        };
        recipe.maps.retain(|old| !self.maps.iter().any(|new| replaces(old, new)));
        recipe.maps.extend(self.maps.iter().cloned());
        for request in recipe.maps.iter_mut().filter(|request| self.writes(request.key.into())) {
            request.factor = None;
        }

        let material = &mut recipe.material;
        for (key, value) in &self.values {
            key.set(material, *value).expect("it was checked when it was read");
        }
        if self.writes("specular_color") && !self.writes("edge_tint") {
            material.edge_tint = material.specular_color;
        }
        if self.writes("ior") && !self.writes("specular_color") {
            material.specular_color = Vec3::splat(reflectance(material.ior));
        }
        let colors_coat = self.writes("coat_color") || self.maps.iter().any(|map| map.key == MapKey::CoatColor);
        if colors_coat && !self.writes("coat") && material.coat == 0.0 {
            material.coat = 1.0;
        }
    }

    /// The images that it names and that exist.
    pub fn images(&self) -> impl Iterator<Item = &PathBuf> {
        self.maps.iter().flat_map(|request| &request.file)
    }

    fn writes(&self, name: &str) -> bool {
        self.values.iter().any(|(key, _)| key.name == name)
    }
}

fn value(key: &MaterialKey, entry: Entry) -> Result<KeyValue> {
    let range = key.range.clone();
    Ok(match key.kind {
        KeyKind::Number | KeyKind::Angle | KeyKind::OptionalNumber => (entry.number(range)? as f32).into(),
        KeyKind::Flag => entry.flag()?.into(),
        KeyKind::Color => entry.color(range)?.into(),
        KeyKind::Lengths => entry.number_or_triple(range)?.as_vec3().into(),
        KeyKind::OptionalDirection => entry.direction()?.as_vec3().into(),
    })
}

fn preset(entry: Entry) -> Result<Material> {
    let name = entry.text()?;
    presets::preset(name).ok_or_else(|| {
        entry.error(format!("unknown preset `{}`; {}", excerpt(name), suggestion(name, presets::names())))
    })
}

fn maps(entry: Entry) -> Result<Vec<MapRequest>> {
    let table = entry.table(&MapKey::ALL.map(<&str>::from))?;
    let request = |key: MapKey, entry: Entry| {
        let is_angle = key.material_key().is_some_and(|key| key.kind == KeyKind::Angle);
        Ok(MapRequest {
            key,
            height_if_grey: false,
            file: entry.locate()?,
            sampling: Map::default(),
            content: None,
            factor: (key != MapKey::IridescenceThickness).then_some(Vec3::splat(if is_angle { 360.0 } else { 1.0 })),
            origin: entry.node.origin.to_string(),
        })
    };
    MapKey::ALL.into_iter().filter_map(|key| Some(request(key, table.get(key.into())?))).collect()
}
