//! The lights and cameras on a scene's nodes.

use std::f32::consts::FRAC_PI_4;

use anyhow::{Result, bail, ensure};
use glam::Vec3;

use super::{
    distinct, name_of,
    schema::{self, Root},
    tree::Visit,
};
use crate::scene::data::{Bounds, Light, LightKind, Projection, limits, motion::NodeLight};
use crate::scene::formats::model::{Model, NodeCamera};

/// Blender multiplies its lights by this as it exports them.
const LUMENS_PER_WATT: f32 = 683.0;

/// The shapes must have been added.
pub fn add_lights(root: &Root, visits: &[Visit], model: &mut Model) -> Result<()> {
    let mut lamps = Vec::new();
    for visit in visits.iter().filter(|visit| !visit.edit.is_hidden()) {
        if let Some(on_node) = &root.nodes[visit.node].extensions.light {
            lamps.push((visit, light(on_node.light.of(&root.extensions.lights.lights, "light")?)));
        }
    }
    ensure!(lamps.len() <= limits::LIGHTS, "it is past the limit of {} lights", limits::LIGHTS);
    let bounds = if lamps.is_empty() { Bounds::EMPTY } else { model.bounds() };

    // glTF's lights are in lux and candela, but its cameras have no exposure. Files either hold numbers near 1, as
    // Khronos's viewer expects, or real ones, which would burn out the picture. This takes whichever is nearer.
    let irradiance = |(visit, light): &(&Visit, Light)| {
        let distance = visit.model_from_node.translation.distance(bounds.center()).max(bounds.radius()) as f32;
        light.intensity * light.color.max_element()
            / if light.kind == LightKind::Directional { 1.0 } else { distance * distance }
    };
    let is_photometric = lamps.iter().any(|lamp| irradiance(lamp) > LUMENS_PER_WATT.sqrt());
    for (visit, mut light) in lamps {
        light.intensity /= if is_photometric { LUMENS_PER_WATT } else { 1.0 };
        model.lights.push(NodeLight { node: visit.node, light });
    }
    Ok(())
}

fn light(given: &schema::Light) -> Light {
    const BRIGHTEST: f32 = 1e12;
    let outer_angle = given.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).to_degrees().clamp(0.01, 180.0);
    Light {
        kind: match given.kind {
            schema::LightKind::Directional => LightKind::Directional,
            schema::LightKind::Point => LightKind::Point,
            schema::LightKind::Spot => LightKind::Spot,
        },
        color: given.color.unwrap_or(Vec3::ONE).clamp(Vec3::ZERO, Vec3::ONE),
        intensity: given.intensity.unwrap_or(1.0).clamp(0.0, BRIGHTEST),
        range: given.range.filter(|range| range.is_normal() && *range > 0.0),
        inner_angle: given.spot.inner_cone_angle.to_degrees().clamp(0.0, outer_angle),
        outer_angle,
        shadows: true,
        shadows_are_optional: true,
        ..Light::default()
    }
}

/// A camera goes by its node's name, or else by its own.
pub fn add_cameras(root: &Root, visits: &[Visit], model: &mut Model) -> Result<()> {
    for &Visit { node, .. } in visits {
        let Some(index) = root.nodes[node].camera else { continue };
        let camera = index.of(&root.cameras, "camera")?;
        let projection = match (&camera.perspective, &camera.orthographic) {
            (Some(lens), _) => Projection::Perspective { fov: lens.yfov.to_degrees().clamp(0.001, 179.0) },
            (_, Some(lens)) => {
                Projection::Orthographic { height: (2.0 * lens.ymag.abs()).clamp(1e-12, limits::COORDINATE) }
            }
            _ => bail!("camera {} is neither `perspective` nor `orthographic`", index.0),
        };
        let node_name = &root.nodes[node].name;
        let name = name_of("camera", index.0, if node_name.is_empty() { &camera.name } else { node_name });
        model.cameras.push(NodeCamera { name, node, projection });
    }
    model.names.cameras = distinct(model.cameras.iter().map(|camera| camera.name.clone()));
    model.cameras.iter_mut().zip(&model.names.cameras).for_each(|(camera, name)| camera.name.clone_from(name));
    Ok(())
}
