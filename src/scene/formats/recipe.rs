//! Materials whose maps are still file names, and whose preset doesn't know its object's size yet.

use std::path::PathBuf;

use glam::Vec3;

use super::texels::Content;
use crate::scene::data::{Map, MapKey, Material, MaterialKey, presets};

#[derive(Clone, Default, PartialEq)]
pub struct Recipe {
    /// With the values that serve if no map can be read.
    pub material: Material,
    pub maps: Vec<MapRequest>,
    /// The keys whose values are still multiples of the object's size.
    pub relative_lengths: Vec<&'static MaterialKey>,
}

#[derive(Clone, PartialEq)]
pub struct MapRequest {
    pub key: MapKey,
    /// MTL's `bump` may be either kind: with this, a `Normal` that turns out grey becomes a `Height`.
    pub height_if_grey: bool,
    /// The file, or the name under which none was found.
    pub file: Result<PathBuf, String>,
    pub sampling: Map,
    /// If the format says which of the image's values the map takes. Nothing is then guessed from the image.
    pub content: Option<Content>,
    /// What the key becomes once the map is read. `None` leaves it.
    pub factor: Option<Vec3>,
    /// The file and line that ask for it.
    pub origin: String,
}

impl From<Material> for Recipe {
    fn from(material: Material) -> Self {
        Self { material, ..Self::default() }
    }
}

impl Recipe {
    pub fn of_preset(preset: Material) -> Self {
        Self { relative_lengths: presets::lengths(&preset), ..preset.into() }
    }

    /// With every length in scene units.
    pub fn for_object(&self, size: f64) -> Self {
        let mut fitted = self.clone();
        for key in std::mem::take(&mut fitted.relative_lengths) {
            key.multiply(&mut fitted.material, size as f32);
        }
        fitted
    }
}
