//! Which clusters a viewpoint can see, at what level of detail, and in what order to draw them.

use super::{
    clip_box::{ClipBox, Viewpoint},
    view::View,
};
use crate::{
    gpu::{Buffer, Cull, DrawCommand, Faces, Recorder},
    gpu_scene::{Cluster, Extent, GpuScene},
};
use anyhow::Result;
use glam::Mat4;
use std::ops::Range;

/// A simplified level serves while it strays less than this many pixels from the original.
const TOLERANCE: f32 = 0.5;

#[derive(Clone, Copy)]
pub struct Draw {
    pub command: DrawCommand,
    pub material: u32,
    pub faces: Faces,
    /// Whether a face that looks away may have one in its own plane that looks at the viewer, and that must win.
    pub has_twins: bool,
    pub is_points: bool,
    pub bounds: ClipBox,
}

impl Draw {
    /// Draws of the same state can share a call.
    pub fn state(&self) -> impl Ord + use<> {
        (self.material, self.faces, self.has_twins, self.is_points)
    }

    /// A point counts as one.
    pub fn triangles(&self) -> u64 {
        u64::from(self.command.index_count / if self.is_points { 1 } else { 3 })
            * u64::from(self.command.instance_count)
    }

    /// As `Tuning::work_per_submission` counts it.
    pub fn work(&self) -> u64 {
        const WORK_PER_TRIANGLE: u64 = 8;
        WORK_PER_TRIANGLE * self.triangles()
    }

    /// Whether one command can draw this and then `next`.
    fn leads_into(&self, next: &Self) -> bool {
        let DrawCommand { first_index, index_count, first_instance, .. } = self.command;
        self.state() == next.state()
            && (first_index + index_count, first_instance) == (next.command.first_index, next.command.first_instance)
    }
}

/// Nearest first, or in the scene's order if it isn't optimised. `drawn_as` gives the material that stands for one
/// of the scene's, or `None` to leave it out.
pub fn build(scene: &GpuScene, view: &View, from: &Viewpoint, drawn_as: impl Fn(usize) -> Option<u32>) -> Vec<Draw> {
    let optimize = scene.settings.optimize;
    let pixels_per_unit = from.pixels_per_unit();
    let mut draws: Vec<Draw> = Vec::new();
    for (group, view_from_group) in scene.groups.all.iter().zip(&view.placements.view_from_group) {
        let instance = &scene.instances[scene.groups.order[group.instances.start as usize]];
        let mesh = &scene.geometry.meshes[instance.mesh];
        let clip_from_group = from.clip_from_view * Mat4::from(*view_from_group);
        let clipped = |in_mesh: &Extent| ClipBox::new(&clip_from_group, group.extent.as_ref().unwrap_or(in_mesh));
        if optimize && clipped(&mesh.extent).is_outside(from.range) {
            continue;
        }
        let parts_with_twins = scene.parts_with_twins(instance);
        for Cluster { part, extent, solid, first_point, levels } in &mesh.clusters {
            let Some(material) = drawn_as(instance.materials[*part]) else { continue };
            let bounds = clipped(extent);
            if optimize && bounds.is_outside(from.range) {
                continue;
            }
            let tolerance = TOLERANCE * bounds.least_w() / (pixels_per_unit * group.scale);
            let level = levels.iter().rfind(|level| optimize && level.error < tolerance).unwrap_or(&levels[0]);
            // The inside of a solid shows only through its own surface, or where the near plane cuts it open.
            let hides_inside = optimize
                && scene.materials.is_opaque(instance.materials[*part])
                && solid.is_some_and(|solid| clipped(&solid).is_past_near_plane());
            let command = DrawCommand {
                index_count: level.indices.len() as u32,
                instance_count: group.instances.len() as u32,
                first_index: if first_point.is_some() { 0 } else { mesh.first_index + level.indices.start },
                vertex_offset: mesh.first_vertex + first_point.unwrap_or(0) as i32,
                first_instance: group.instances.start,
            };
            let cull = if hides_inside || !scene.settings.back_faces { Cull::Back } else { Cull::Neither };
            let faces = Faces { cull, clockwise: group.is_mirrored };
            let has_twins = parts_with_twins.is_some_and(|parts| parts[*part]);
            let draw = Draw { command, material, faces, has_twins, is_points: first_point.is_some(), bounds };
            match draws.last_mut().filter(|last| group.extent.is_some() && last.leads_into(&draw)) {
                Some(last) => last.command.index_count += command.index_count,
                None => draws.push(draw),
            }
        }
    }
    if optimize {
        draws.sort_by(|a, b| a.bounds.order().total_cmp(&b.bounds.order()));
    }
    draws
}

/// Gives up the order of depth for fewer changes of state, on a device that gains by it.
pub fn batch(rec: &Recorder, draws: &mut [Draw]) {
    if rec.gpu().tuning.sorts_draws_by_state {
        draws.sort_by_key(Draw::state);
    }
}

pub fn upload<'a>(rec: &mut Recorder, draws: impl IntoIterator<Item = &'a Draw>) -> Result<Buffer<DrawCommand>> {
    rec.upload("draws", &Vec::from_iter(draws.into_iter().map(|draw| draw.command)))
}

/// The runs of draws that one call can make, each with its first draw.
pub fn runs(draws: &[Draw]) -> impl Iterator<Item = (Range<usize>, Draw)> {
    draws.chunk_by(|a, b| a.state() == b.state()).scan(0, |end, run| {
        *end += run.len();
        Some((*end - run.len()..*end, run[0]))
    })
}

/// Cuts a list into pieces that each fit in one submission. There is one even if the list is empty.
pub fn pieces(rec: &Recorder, works: impl IntoIterator<Item = u64>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut piece = Piece { range: 0..0, work: 0 };
    for work in works {
        let end = piece.range.end;
        if piece.work > 0 && piece.work + work > rec.gpu().tuning.work_per_submission {
            pieces.push(std::mem::replace(&mut piece, Piece { range: end..end, work: 0 }));
        }
        piece.range.end += 1;
        piece.work += work;
    }
    pieces.push(piece);
    pieces
}

pub struct Piece {
    pub range: Range<usize>,
    pub work: u64,
}
