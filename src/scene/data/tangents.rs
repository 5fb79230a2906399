//! Tangents along growing `u`.
//!
//! A normal map is only right in the frame it was baked in, which is MikkTSpace. Anisotropy and height maps need just
//! the direction, which a plain average gives many times faster.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{MapKey, Material, Mesh, Scene};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Nothing,
    Direction,
    MikkTSpace { second_uvs: bool },
}

pub fn add(scene: &mut Scene, everywhere: bool) {
    // A mesh that deforms is made anew for each pose, from one that can't be given tangents later.
    let least = |mesh: &Mesh| if everywhere || !mesh.sources.is_empty() { Need::Direction } else { Need::Nothing };
    let mut needs: Vec<_> = scene.meshes.iter().map(|mesh| vec![least(mesh); mesh.parts.len()]).collect();
    for instance in &scene.instances {
        for (part, &material) in needs[instance.mesh].iter_mut().zip(&instance.materials) {
            *part = need(&scene.materials[material]).max(*part);
        }
    }
    scene.meshes.par_iter_mut().zip(needs).filter(|(mesh, _)| !mesh.uvs.is_empty()).for_each(|(mesh, needs)| {
        let of_part = |(part, need)| Some((part, corner_tangents(mesh, mesh.indices_of(&mesh.parts[part]), need)?));
        let computed: Vec<(usize, Vec<Vec4>)> = needs.into_par_iter().enumerate().filter_map(of_part).collect();
        for (part, tangents) in computed {
            store(Arc::make_mut(mesh), part, &tangents);
        }
    });
}

fn need(material: &Material) -> Need {
    if let Some(map) = material.maps.get(&MapKey::Normal).or(material.maps.get(&MapKey::CoatNormal)) {
        Need::MikkTSpace { second_uvs: map.second_uvs }
    } else if material.anisotropy != 0.0
        || material.coat_anisotropy != 0.0
        || material.maps.contains_key(&MapKey::Height)
    {
        Need::Direction
    } else {
        Need::Nothing
    }
}

/// A tangent for each index, zero where the texture coordinates give none; or `None` if there is nothing to add.
fn corner_tangents(mesh: &Mesh, indices: &[u32], need: Need) -> Option<Vec<Vec4>> {
    let has_tangent = |&vertex: &u32| mesh.tangents.get(vertex as usize).is_some_and(|tangent| tangent.w != 0.0);
    if need == Need::Nothing || indices.iter().any(has_tangent) {
        return None;
    }
    let triangles = indices.as_chunks().0;
    let uvs = mesh.uvs_for(need == Need::MikkTSpace { second_uvs: true });
    let mut tangents = averaged(mesh, uvs, triangles)?;
    if matches!(need, Need::MikkTSpace { .. }) {
        // Its error type has no values.
        bevy_mikktspace::generate_tangents(&mut MikkTSpace { mesh, uvs, triangles, tangents: &mut tangents }).ok()?;
    }
    Some(tangents)
}

/// The unit direction of growing `u` on a triangle, and whether its texture is mirrored.
fn u_direction(mesh: &Mesh, uvs: &[Vec2], triangle: &[u32; 3]) -> Option<(Vec3, bool)> {
    let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize].as_dvec3());
    let [uv_a, uv_b, uv_c] = triangle.map(|vertex| uvs[vertex as usize].as_dvec2());
    let to_b = uv_b - uv_a;
    let to_c = uv_c - uv_a;
    let uv_area = to_b.perp_dot(to_c);
    let direction = (((b - a) * to_c.y - (c - a) * to_b.y) * uv_area).try_normalize()?;
    Some((direction.as_vec3(), uv_area < 0.0))
}

/// Averages over the triangles at each vertex, with the mirrored ones apart from the others.
fn averaged(mesh: &Mesh, uvs: &[Vec2], triangles: &[[u32; 3]]) -> Option<Vec<Vec4>> {
    let indices = triangles.as_flattened();
    let first = *indices.iter().min()?;
    let last = *indices.iter().max()?;
    let mut sums = vec![[Vec3::ZERO; 2]; (last - first) as usize + 1];
    let mut mirrored = Vec::with_capacity(triangles.len());
    for triangle in triangles {
        let found = u_direction(mesh, uvs, triangle);
        if let Some((direction, mirrored)) = found {
            triangle.iter().for_each(|vertex| sums[(vertex - first) as usize][usize::from(mirrored)] += direction);
        }
        mirrored.push(found.map(|(_, mirrored)| mirrored));
    }
    mirrored.iter().flatten().next()?;
    for (sums, normal) in sums.iter_mut().zip(&mesh.normals[first as usize..]) {
        *sums = sums.map(|sum| sum.reject_from_normalized(*normal).normalize_or_zero());
    }
    let tangent = |(corner, vertex): (usize, &u32)| {
        let mirrored = mirrored[corner / 3]?;
        let direction = sums[(vertex - first) as usize][usize::from(mirrored)];
        (direction != Vec3::ZERO).then(|| direction.extend(if mirrored { -1.0 } else { 1.0 }))
    };
    Some(indices.iter().enumerate().map(|corner| tangent(corner).unwrap_or(Vec4::ZERO)).collect())
}

/// Puts a part's corner tangents on its vertices, splitting those whose corners disagree.
fn store(mesh: &mut Mesh, part: usize, tangents: &[Vec4]) {
    mesh.tangents.resize(mesh.positions.len(), Vec4::ZERO);
    let mut copies = FxHashMap::default();
    let first_index = mesh.parts[part].indices.start as usize;
    for (corner, &tangent) in (first_index..).zip(tangents) {
        let vertex = mesh.indices[corner];
        let stored = &mut mesh.tangents[vertex as usize];
        if *stored == Vec4::ZERO {
            *stored = tangent;
        } else if *stored != tangent && tangent != Vec4::ZERO {
            mesh.indices[corner] = *copies.entry((vertex, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
                let copy = mesh.copy_vertex(vertex);
                mesh.tangents[copy as usize] = tangent;
                copy
            });
        }
    }
}

struct MikkTSpace<'a> {
    mesh: &'a Mesh,
    uvs: &'a [Vec2],
    triangles: &'a [[u32; 3]],
    tangents: &'a mut [Vec4],
}

impl bevy_mikktspace::Geometry for MikkTSpace<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.triangles[face][corner] as usize].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.triangles[face][corner] as usize].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.uvs[self.triangles[face][corner] as usize].into()
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        let tangent = &mut self.tangents[face * 3 + corner];
        // Where the texture coordinates give no direction, MikkTSpace makes one up.
        let found = space.map(|space| Vec4::from(space.tangent_encoded()));
        if let Some(found) = found.filter(|found| tangent.w != 0.0 && found.truncate().is_normalized()) {
            *tangent = found;
        }
    }
}
