//! Builds polygon meshes and prints them as OBJ text.

use glam::{DVec2, DVec3, I64Vec3};
use std::collections::HashMap;

struct Vertex {
    position: DVec3,
    uv: DVec2,
    normal: DVec3,
}

#[derive(Default)]
pub struct Mesh {
    vertices: Vec<Vertex>,
    faces: Vec<Vec<usize>>,
}

impl Mesh {
    /// A smooth surface over the unit square of (u, v). Seen from outside, u runs to the right and v upwards.
    pub fn surface(columns: usize, rows: usize, position: impl Fn(f64, f64) -> DVec3) -> Self {
        let mut mesh = Self::default();
        for row in 0..=rows {
            for column in 0..=columns {
                let uv = DVec2::new(column as f64 / columns as f64, row as f64 / rows as f64);
                mesh.vertices.push(Vertex { position: position(uv.x, uv.y), uv, normal: DVec3::ZERO });
            }
        }
        for corner in (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column)) {
            let mut face = vec![corner, corner + 1, corner + columns + 2, corner + columns + 1];
            // At a pole two corners meet, which leaves a triangle.
            face.dedup_by_key(|&mut index| mesh.place(index));
            mesh.faces.push(face);
        }
        mesh.smooth_normals();
        mesh
    }

    /// Adds a flat face, whose corners run counter-clockwise seen from outside.
    pub fn add_facet(&mut self, corners: &[DVec3]) {
        let normal = area_vector(corners).normalize();
        let (tangent, bitangent) = normal.any_orthonormal_pair();
        self.faces.push((self.vertices.len()..).take(corners.len()).collect());
        let uv = |position: DVec3| DVec2::new(position.dot(tangent), position.dot(bitangent));
        self.vertices.extend(corners.iter().map(|&position| Vertex { position, uv: uv(position), normal }));
    }

    /// Moves the mesh up or down until it touches y = 0.
    pub fn grounded(mut self) -> Self {
        let lowest = self.vertices.iter().map(|vertex| vertex.position.y).fold(f64::INFINITY, f64::min);
        self.vertices.iter_mut().for_each(|vertex| vertex.position.y -= lowest);
        self
    }

    pub fn to_obj(&self) -> String {
        let mut lines = vec!["# Written by `cargo run --example make_showcase`.".to_owned()];
        lines.extend(self.vertices.iter().map(|vertex| statement("v", &vertex.position.to_array(), 4)));
        lines.extend(self.vertices.iter().map(|vertex| statement("vt", &vertex.uv.to_array(), 4)));
        lines.extend(self.vertices.iter().map(|vertex| statement("vn", &vertex.normal.to_array(), 3)));
        for face in &self.faces {
            let corners: Vec<String> = face.iter().map(|index| format!("{0}/{0}/{0}", index + 1)).collect();
            lines.push(format!("f {}", corners.join(" ")));
        }
        lines.join("\n") + "\n"
    }

    /// The same for the copies of a vertex along a seam or at a pole.
    fn place(&self, index: usize) -> I64Vec3 {
        (self.vertices[index].position * 1e6).round().as_i64vec3()
    }

    fn corners(&self, face: &[usize]) -> Vec<DVec3> {
        face.iter().map(|&index| self.vertices[index].position).collect()
    }

    /// Faces count by their area, so a flat side stays flat beside a narrow bevel.
    fn smooth_normals(&mut self) {
        let mut sums: HashMap<I64Vec3, DVec3> = HashMap::new();
        for face in &self.faces {
            let area = area_vector(&self.corners(face));
            face.iter().for_each(|&index| *sums.entry(self.place(index)).or_default() += area);
        }
        for index in 0..self.vertices.len() {
            self.vertices[index].normal = sums[&self.place(index)].normalize();
        }
    }
}

/// A polygon's normal times its area.
fn area_vector(corners: &[DVec3]) -> DVec3 {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| a.cross(*b) / 2.0).sum()
}

fn statement(keyword: &str, values: &[f64], decimals: i32) -> String {
    let scale = 10f64.powi(decimals);
    // Adding 0 turns -0 into 0.
    values.iter().fold(keyword.to_owned(), |line, value| format!("{line} {}", (value * scale).round() / scale + 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forms::{bowl, gem, knot, plinth, ring, sphere, vase};

    fn volume(mesh: &Mesh) -> f64 {
        mesh.faces
            .iter()
            .map(|face| mesh.corners(face))
            .map(|corners| area_vector(&corners).dot(corners[0]) / 3.0)
            .sum()
    }

    /// Glass refracts wrongly through a hole or a face that points inwards.
    #[test]
    fn solid_forms_are_closed_and_face_outwards() {
        for (index, mesh) in [bowl(), gem(), knot(), plinth(), ring(), sphere(), vase()].iter().enumerate() {
            let edges: std::collections::HashSet<_> = (mesh.faces.iter())
                .flat_map(|face| face.iter().zip(face.iter().cycle().skip(1)))
                .map(|(&from, &to)| (mesh.place(from), mesh.place(to)))
                .collect();
            assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))), "form {index} is open");
            assert!(volume(mesh) > 0.0, "form {index} is inside out");
        }
    }

    #[test]
    fn the_spheres_normals_point_away_from_its_centre() {
        for vertex in sphere().vertices {
            assert!(vertex.normal.angle_between(vertex.position - DVec3::new(0.0, 0.5, 0.0)).to_degrees() < 2.0);
        }
    }
}
