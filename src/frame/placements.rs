//! Every instance in view space. The translations are taken in `f64`, so a far-off scene holds still.

use crate::{
    gpu::{Attribute, Buffer, Format, Recorder},
    gpu_scene::{GpuScene, Group},
    shaders::{Placement, PlacementInput},
};
use anyhow::Result;
use glam::{Affine3A, DAffine3, Mat4};
use std::mem::offset_of;

pub struct Placements {
    pub view_from_group: Vec<Affine3A>,
    /// In the order of the groups.
    pub buffer: Buffer<Placement>,
    // Its fields, as inputs of a vertex shader.
    view_x: Attribute,
    view_y: Attribute,
    view_z: Attribute,
    pub normal_x: Attribute,
    pub normal_y: Attribute,
    pub normal_z: Attribute,
}

impl Placements {
    pub fn new(rec: &mut Recorder, scene: &GpuScene, view_from_world: &DAffine3) -> Result<Self> {
        let placement = |&index: &usize| {
            let instance = &scene.instances[index];
            let origin = scene.geometry.sources[instance.mesh].origin;
            let view_from_mesh = *view_from_world * instance.world_from_model * DAffine3::from_translation(origin);
            let inverse = view_from_mesh.matrix3.inverse();
            let inverse = inverse / inverse.x_axis.length();
            let rows = Mat4::from(view_from_mesh.as_affine3a()).transpose();
            Placement {
                view_x: rows.x_axis,
                view_y: rows.y_axis,
                view_z: rows.z_axis,
                normal_x: inverse.x_axis.extend(origin.x).as_vec4(),
                normal_y: inverse.y_axis.extend(origin.y).as_vec4(),
                normal_z: inverse.z_axis.extend(origin.z).as_vec4(),
            }
        };
        let buffer = rec.upload("placements", &Vec::from_iter(scene.groups.order.iter().map(placement)))?;
        let field = |offset| buffer.per_instance(Format::R32G32B32A32_SFLOAT, offset);
        let place = |group: &Group| (*view_from_world * group.world_from_group).as_affine3a();
        Ok(Self {
            view_from_group: scene.groups.all.iter().map(place).collect(),
            view_x: field(offset_of!(Placement, view_x)),
            view_y: field(offset_of!(Placement, view_y)),
            view_z: field(offset_of!(Placement, view_z)),
            normal_x: field(offset_of!(Placement, normal_x)),
            normal_y: field(offset_of!(Placement, normal_y)),
            normal_z: field(offset_of!(Placement, normal_z)),
            buffer,
        })
    }

    pub fn input<'a>(&'a self, scene: &'a GpuScene) -> PlacementInput<'a> {
        let Self { view_x, view_y, view_z, .. } = self;
        PlacementInput { position: &scene.geometry.positions.attribute, view_x, view_y, view_z }
    }
}
