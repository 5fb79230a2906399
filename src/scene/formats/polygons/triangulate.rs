//! Splits a face into triangles that cover its outline and keep its winding.

use earcut::Earcut;
use glam::{DVec2, DVec3};

use super::{
    Corner, POSITION,
    large_faces::{is_tangled, sweep},
};

/// Ear clipping is exact and quick on small faces, but quadratic: 3 s for a comb of 100,000 corners.
const MOST_CORNERS_FOR_EARS: usize = 1000;

/// Holds memory from one face to the next.
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    outline: Vec<DVec2>,
    indices: Vec<u32>,
}

impl Triangulator {
    #[inline]
    pub fn add(&mut self, corners: &[Corner], positions: &[DVec3], triangles: &mut Vec<[Corner; 3]>) {
        let position = |corner: Corner| positions[corner[POSITION] as usize];
        match *corners {
            [a, b, c] => triangles.push([a, b, c]),
            [a, b, c, d] => {
                let diagonal = position(c) - position(a);
                let to_b = position(b) - position(a);
                let to_d = position(d) - position(a);
                let diagonal_is_inside = to_b.cross(diagonal).dot(diagonal.cross(to_d)) >= 0.0;
                triangles.extend(if diagonal_is_inside { [[a, b, c], [a, c, d]] } else { [[b, c, d], [b, d, a]] });
            }
            _ => self.add_polygon(corners, positions, triangles),
        }
    }

    fn add_polygon(&mut self, corners: &[Corner], positions: &[DVec3], triangles: &mut Vec<[Corner; 3]>) {
        let start = positions[corners[0][POSITION] as usize];
        let points = || corners.iter().map(|corner| positions[corner[POSITION] as usize] - start);
        let normal: DVec3 = points().zip(points().skip(1)).map(|(a, b)| a.cross(b)).sum();
        // Dropping a coordinate is exact, so points that coincide or line up, as at a hole's bridge, still do.
        let axis = normal.abs().max_position();
        let u = (axis + 1) % 3;
        let v = (axis + 2) % 3;
        let (u, v) = if normal[axis] < 0.0 { (v, u) } else { (u, v) };
        self.outline.clear();
        self.outline.extend(points().map(|point| DVec2::new(point[u], point[v])));

        let outline = &self.outline;
        let count = corners.len();
        let turn = |a: usize, b: usize, c: usize| (outline[b] - outline[a]).perp_dot(outline[c] - outline[b]);
        let is_convex = (0..count).all(|i| turn(i, (i + 1) % count, (i + 2) % count) > 0.0);
        let is_large = count > MOST_CORNERS_FOR_EARS;
        if is_convex || normal == DVec3::ZERO || (is_large && is_tangled(outline)) {
            return triangles.extend(corners[1..].windows(2).map(|edge| [corners[0], edge[0], edge[1]]));
        }
        match is_large.then(|| sweep(outline)).flatten() {
            Some(indices) => self.indices = indices,
            None => self.earcut.earcut(outline.iter().map(DVec2::to_array), &[], &mut self.indices),
        }
        for triangle in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| index as usize);
            triangles.push(if turn(a, b, c) < 0.0 { [a, c, b] } else { [a, b, c] }.map(|index| corners[index]));
        }
    }
}
