//! Every instance in view space. The translations are taken in `f64`, so a far-off scene holds still.

use crate::{
    gpu::{Attribute, Format, Recorder},
    gpu_scene::{GpuScene, Group},
    shaders::PlacementInput,
};
use anyhow::Result;
use glam::{Affine3A, DAffine3, Mat4, Vec4};

pub struct Placements {
    pub view_from_group: Vec<Affine3A>,
    view_rows: [Attribute; 3],
    /// `normal_x` to `normal_z` of `shaders/gbuffer.vert`.
    pub normal_rows: [Attribute; 3],
}

impl Placements {
    pub fn new(rec: &mut Recorder, scene: &GpuScene, view_from_world: &DAffine3) -> Result<Self> {
        let rows = |&index: &usize| {
            let instance = &scene.instances[index];
            let origin = scene.geometry.sources[instance.mesh].origin;
            let placed = *view_from_world * instance.world_from_model * DAffine3::from_translation(origin);
            let inverse = placed.matrix3.inverse();
            let inverse = inverse / inverse.x_axis.length();
            let rows = Mat4::from(placed.as_affine3a()).transpose();
            let normal_row = |axis| inverse.col(axis).extend(origin[axis]).as_vec4();
            [rows.x_axis, rows.y_axis, rows.z_axis, normal_row(0), normal_row(1), normal_row(2)]
        };
        let buffer = rec.upload("instances", &Vec::from_iter(scene.groups.order.iter().map(rows)))?;
        let row = |row: usize| buffer.per_instance(Format::R32G32B32A32_SFLOAT, row * size_of::<Vec4>());
        let place = |group: &Group| (*view_from_world * group.world_from_group).as_affine3a();
        Ok(Self {
            view_from_group: scene.groups.all.iter().map(place).collect(),
            view_rows: [0, 1, 2].map(row),
            normal_rows: [3, 4, 5].map(row),
        })
    }

    pub fn input<'a>(&'a self, scene: &'a GpuScene) -> PlacementInput<'a> {
        let [view_x, view_y, view_z] = &self.view_rows;
        PlacementInput { position: &scene.geometry.position, view_x, view_y, view_z }
    }
}
