//! The lines and points of a file of polygons, and making the shapes of a model of all that it holds.

use anyhow::{Result, ensure};
use glam::DVec3;
use rayon::prelude::*;

use super::{Polygons, weld};
use crate::scene::data::{Bounds, Mesh, limits};
use crate::scene::formats::{
    indexed::{self, Piece, Topology},
    model::{Model, ModelPart, Shape},
};

/// Lines or points.
pub struct Loose {
    pub topology: Topology,
    /// Positions, which can all be drawn.
    pub indices: Vec<u32>,
    /// As a run's `part` is before the parts are numbered.
    pub material: usize,
}

impl Polygons {
    pub fn has_vertices(&self) -> bool {
        self.positions.iter().any(|position| position.is_finite())
    }

    pub fn can_draw(&self, position: u32) -> bool {
        self.positions.get(position as usize).is_some_and(|position| position.is_finite())
    }

    /// For a file that holds nothing but vertices.
    pub fn make_cloud(&mut self, material: usize) {
        let indices = (0..self.positions.len() as u32).filter(|&position| self.can_draw(position)).collect();
        self.loose.push(Loose { topology: Topology::Points, indices, material });
    }

    /// `part_of` describes each of the materials that the runs, lines and points have.
    pub fn add_to(mut self, model: &mut Model, mut part_of: impl FnMut(usize) -> ModelPart) -> Result<()> {
        model.vertex_count = self.positions.len() - self.copied_positions;
        let loose = std::mem::take(&mut self.loose);
        let count =
            |topology| loose.iter().filter(|it| it.topology == topology).map(|it| it.indices.len()).sum::<usize>();
        let name = model.path.display();
        ensure!(
            count(Topology::Points) <= limits::POINTS && count(Topology::Lines) / 2 <= limits::LINES,
            "{name} is past the limit of {} points and {} lines; thin it out or split it",
            limits::POINTS,
            limits::LINES
        );
        let drawn = loose.into_iter().filter(|loose| !loose.indices.is_empty());
        let pieces = Vec::from_iter(drawn.map(|loose| self.piece(part_of(loose.material), loose)));

        let materials = self.number_parts();
        let part = |(summary, material): (&super::PartSummary, usize)| ModelPart {
            triangles: summary.triangles,
            has_colors: summary.has_colors,
            ..part_of(material)
        };
        let parts = Vec::from_iter(self.parts.iter().zip(materials).map(part));
        if !parts.is_empty() {
            model.add_shape(Shape { geometry: Box::new(self), parts, deformer: None });
        } else {
            drop(self);
        }
        if !pieces.is_empty() {
            model.add_shape(indexed::join(pieces));
        }
        Ok(())
    }

    fn piece(&self, mut part: ModelPart, Loose { topology, mut indices, .. }: Loose) -> Piece {
        let positions = || indices.par_iter().map(|&index| self.positions[index as usize]);
        let origin =
            positions().fold(Bounds::default, Bounds::including).reduce(Bounds::default, Bounds::union).center();
        let relative = |position: DVec3| (position - origin).as_vec3();
        let mut vertices = Mesh { origin, positions: positions().map(relative).collect(), ..Mesh::default() };
        if self.normals.len() == self.positions.len() && topology == Topology::Points {
            vertices.normals = indices.par_iter().map(|&index| self.normals[index as usize]).collect();
        }
        part.has_colors =
            !self.colors.is_empty() && indices.iter().any(|&index| self.colors[index as usize].is_finite());
        if part.has_colors {
            let scale = self.color_scale();
            let grey = weld::uncolored_grey(&part);
            let color = |&index: &u32| weld::color_bytes(self.colors[index as usize], scale, grey);
            vertices.colors = indices.par_iter().map(color).collect();
        }
        indices.iter_mut().zip(0..).for_each(|(index, vertex)| *index = vertex);
        Piece { vertices, topology, indices, part }
    }
}
