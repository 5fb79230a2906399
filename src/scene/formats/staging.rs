//! What placed models bring to a scene beside their surfaces: their motion, lights and cameras.

use anyhow::{Result, ensure};

use super::{
    file::Description,
    model::{Following, Model},
};
use crate::scene::data::{
    CameraSettings, Projection,
    messages::{excerpt, suggestion},
    motion::{DeformedMesh, MovingInstance, Performer},
};

/// For each model, the number of its first shape among those of them all.
pub fn first_meshes(models: &[Model]) -> Vec<usize> {
    let count_on = |next: &mut usize, model: &Model| Some(std::mem::replace(next, *next + model.shapes.len()));
    models.iter().scan(0, count_on).collect()
}

/// One for each placement of a model that has nodes. It also gives `camera` the lens of the one that the scene names.
pub fn performers(
    description: &Description,
    models: &[Model],
    model_of_placement: &[usize],
    camera: &mut CameraSettings,
) -> Result<Vec<Performer>> {
    check_animations(description, models)?;
    let first_meshes = first_meshes(models);
    let mut is_deformed = vec![false; models.len()];
    let mut wanted_camera = description.named_camera.as_ref();
    let mut performers = Vec::new();
    let mut next_instance = 0;
    for (placement, &index) in description.placements.iter().zip(model_of_placement) {
        let model = &models[index];
        let first_instance = next_instance;
        next_instance += model.placed.len();
        let Some(rig) = model.rig.clone() else { continue };
        let world_from_model = placement.world_from_model;

        let mut instances = Vec::new();
        for (instance, placed) in (first_instance..).zip(&model.placed) {
            if let Some(Following { node, node_from_shape }) = placed.follows {
                instances.push(MovingInstance { instance, node, node_from_mesh: node_from_shape });
            }
        }
        let mut meshes = Vec::new();
        if !std::mem::replace(&mut is_deformed[index], true) {
            for (mesh, shape) in (first_meshes[index]..).zip(&model.shapes) {
                meshes.extend(shape.deformer.clone().map(|deformer| DeformedMesh { mesh, deformer }));
            }
        }
        let found = wanted_camera.and_then(|wanted| model.cameras.iter().find(|own| own.name == wanted.name));
        if let Some(found) = found
            && wanted_camera.take().is_some_and(|wanted| !wanted.has_own_lens)
        {
            camera.projection = found.projection;
            if let Projection::Orthographic { height } = &mut camera.projection {
                *height *= world_from_model.matrix3.determinant().abs().cbrt();
            }
        }
        let lights = if placement.has_lights { model.lights.clone() } else { Vec::new() };
        let camera = found.map(|found| found.node);
        performers.push(Performer { rig, world_from_model, instances, meshes, lights, camera });
    }
    let Some(wanted) = wanted_camera else { return Ok(performers) };
    let advice = suggestion(wanted.name, models.iter().flat_map(|model| &model.names.cameras).map(String::as_str));
    Err(wanted.origin.error(format!("no model has a camera `{}`; {advice}", excerpt(wanted.name))))
}

/// `--animation` goes to every model, so it is a mistake only if none of them has it.
fn check_animations(description: &Description, models: &[Model]) -> Result<()> {
    let names = || models.iter().flat_map(|model| &model.names.animations).map(String::as_str);
    let most = models.iter().map(|model| model.names.animations.len()).max().unwrap_or(0);
    for wanted in description.placements.iter().filter_map(|placement| placement.choices.animation.as_deref()) {
        let is_known =
            most == 0 || names().any(|name| name == wanted) || wanted.parse().is_ok_and(|number: usize| number < most);
        ensure!(is_known, "no model has an animation `{}`; {}", excerpt(wanted), suggestion(wanted, names()));
    }
    Ok(())
}
