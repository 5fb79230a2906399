//! The keys of a `[[models]]` table.

use anyhow::Result;
use glam::{DAffine3, DVec3};

use super::{
    MaterialFlag, NamedMaterial, Placement,
    tree::Value,
    values::{Entry, Table},
};
use crate::scene::data::keys::{ANY, COORDINATE};
use crate::scene::formats::{Up, model::Choices, parts::PartEdit};

const KEYS: [&str; 11] =
    ["path", "up", "scale", "rotate", "translate", "material", "parts", "scene", "variant", "animation", "lights"];
/// The keys of a material that a model can set on all of its own.
const FLAGS: [&str; 4] = ["unlit", "nearest_filter", "directx_normals", "one_sided"];

pub fn placement(entry: Entry<'_>) -> Result<Placement<'_>> {
    let table = entry.table(&[&KEYS[..], &FLAGS].concat())?;
    let no_path = || table.origin.error("this model has no `path`; add one, such as path = \"teapot.obj\"");
    let mut placement = Placement {
        world_from_model: transform(&table)?,
        material: table.read("material", named_material)?,
        part_materials: Vec::new(),
        flags: Vec::new(),
        choices: Choices {
            scene: table.read("scene", name_or_number)?,
            variant: table.read("variant", name_or_number)?,
            animation: table.read("animation", name_or_number)?,
            ..Choices::default()
        },
        has_lights: table.read("lights", Entry::flag)?.unwrap_or(true),
        path: table.read("path", Entry::existing_file)?.ok_or_else(no_path)?,
    };
    for key in FLAGS {
        placement.flags.extend(table.read(key, Entry::flag)?.map(|value| MaterialFlag { key, value }));
    }
    let material_rank = table.get("material").map_or(0, Entry::rank);
    for part in table.read("parts", Entry::open_table)?.iter().flat_map(Table::entries) {
        let keys = part.table(&["hidden", "material"])?;
        // `--material` outranks the parts of a scene file.
        let material =
            keys.get("material").filter(|own| own.rank() >= material_rank).map(named_material).transpose()?;
        let edit = PartEdit { hidden: keys.read("hidden", Entry::flag)?, material: material.map(|it| it.name.into()) };
        placement.choices.parts.insert(part.key.into(), edit);
        placement.part_materials.extend(material);
    }
    Ok(placement)
}

fn named_material(entry: Entry<'_>) -> Result<NamedMaterial<'_>> {
    Ok(NamedMaterial { name: entry.text()?, origin: entry.node.origin })
}

fn name_or_number(entry: Entry) -> Result<String> {
    match entry.node.value {
        Value::Number(number) => Ok(number.to_string()),
        _ => entry.text().map(String::from),
    }
}

fn transform(table: &Table) -> Result<DAffine3> {
    let scale = table.read("scale", |entry| match entry.number_or_triple(-1e12..=1e12)? {
        scale if scale.abs().min_element() >= 1e-12 => Ok(scale),
        _ => Err(entry.error("`scale` flattens the model; no part of it may be 0")),
    })?;
    let [x, y, z] =
        table.read("rotate", |entry| entry.triple(ANY))?.unwrap_or_default().to_array().map(f64::to_radians);
    let translation = table.read("translate", |entry| entry.triple(COORDINATE))?.unwrap_or_default();
    let up: Up = table.read("up", Entry::choice)?.unwrap_or_default();
    Ok(DAffine3::from_translation(translation)
        * DAffine3::from_rotation_z(z)
        * DAffine3::from_rotation_y(y)
        * DAffine3::from_rotation_x(x)
        * DAffine3::from_scale(scale.unwrap_or(DVec3::ONE))
        * up.upright_from_model())
}
