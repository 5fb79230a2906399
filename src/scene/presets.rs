//! Ready-made materials.

use glam::Vec3;

use super::Material;

pub fn names() -> impl Iterator<Item = &'static str> {
    ["plastic"].into_iter()
}

pub fn preset(name: &str) -> Option<Material> {
    let material = match name {
        "plastic" => Material { base_color: Vec3::new(0.6, 0.05, 0.04), roughness: 0.3, ..Material::default() },
        _ => return None,
    };
    Some(Material { name: name.to_owned(), ..material })
}
