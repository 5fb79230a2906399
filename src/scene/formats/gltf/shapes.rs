//! Makes a model's shapes of the meshes on a scene's nodes.
//!
//! A mesh that is shared or that moves becomes instances. All the others are merged where they stand, so that ten
//! thousand parts cost a frame no more than one does.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DQuat, Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    container::Asset,
    materials,
    primitive::{self, Deformation, Read},
    schema::{Instancing, Primitive, Whole},
    tree::Visit,
};
use crate::scene::data::{
    Bounds, limits,
    messages::with_count,
    motion::{Property, Rig, invertible},
};
use crate::scene::formats::{
    indexed::{self, Piece, Topology},
    model::{Following, Model, ModelPart, Placed, Shape},
    parts::PartInfo,
};

/// In a scene with more meshes than this, a draw for each would cost more than copies of the small shared ones.
const MANY_MESHES: usize = 256;
/// Of all the copies of such a mesh together.
const MOST_COPIED_INDICES: usize = 3 * 4096;
const COPY_BYTES_PER_INDEX: usize = 16;
/// A merged mesh has one origin. What lies further from the first than this many times its own size would lose its shape
/// to rounding, and so stays an instance.
const FURTHEST_MERGED: f64 = 1e5;

/// A mesh, as some nodes have it.
struct Use<'a> {
    mesh: Whole,
    deformation: Deformation<'a>,
    copies: Vec<MeshCopy<'a>>,
}

struct MeshCopy<'a> {
    visit: &'a Visit,
    /// Its index among the visits.
    place: usize,
    node_from_mesh: DAffine3,
}

impl MeshCopy<'_> {
    fn model_from_mesh(&self) -> DAffine3 {
        invertible(self.visit.model_from_node * self.node_from_mesh)
    }

    fn placed(&self, shape: usize) -> Placed {
        let following = Following { node: self.visit.node, node_from_shape: self.node_from_mesh };
        Placed { shape, model_from_shape: self.model_from_mesh(), follows: self.visit.moves.then_some(following) }
    }
}

/// Returns for each material how much the first node that wears it is scaled.
pub fn add(asset: &Asset, rig: &Rig, visits: &[Visit], variant: Option<usize>, model: &mut Model) -> Result<Vec<f32>> {
    let uses = uses(asset, rig, visits)?;
    let read = |each: &Use| read_mesh(asset, each, variant).with_context(|| format!("mesh {}", each.mesh.0));
    // Collecting them all first makes the error that of the first bad mesh, whichever thread fails first.
    let meshes = Vec::from_par_iter(uses.par_iter().map(read)).into_iter().collect::<Result<Vec<_>>>()?;
    check(&meshes, model)?;

    let mut triangles = vec![0; visits.len()];
    let mut scales = vec![None; asset.root.materials.len() + 1];
    let mut still = Vec::new();
    let mut first_center = None;
    let has_many = uses.len() > MANY_MESHES;
    for (Use { copies, .. }, primitives) in uses.into_iter().zip(meshes) {
        asset.spend(
            primitives.iter().filter(|read| read.deformer.is_some()).count() * copies.len() * size_of::<Placed>(),
        )?;
        let mut rigid = Vec::new();
        for Read { piece, deformer, .. } in primitives.into_iter().filter(|read| !read.piece.indices.is_empty()) {
            let scale = copies[0].model_from_mesh().matrix3.determinant().abs().cbrt() as f32;
            if let Some(material) = piece.part.definition {
                scales[material].get_or_insert(scale);
            }
            let count = if piece.topology == Topology::Triangles { piece.indices.len() as u64 / 3 } else { 0 };
            copies.iter().for_each(|copy| triangles[copy.place] += count);
            let Some(deformer) = deformer else {
                rigid.push(piece);
                continue;
            };
            let is_skinned = deformer.skin.is_some();
            let shape = Shape { deformer: Some(Arc::new(deformer)), ..indexed::join(vec![piece]) };
            // Its joints alone place a skinned mesh.
            if is_skinned { model.add_shape(shape) } else { add_instances(model, shape, &copies) }
        }
        let copied_indices = copies.len() * rigid.iter().map(|piece| piece.indices.len()).sum::<usize>();
        let is_merged = copies.len() == 1 || (has_many && copied_indices <= MOST_COPIED_INDICES);
        if rigid.is_empty() {
            continue;
        }
        let bounds = rigid.iter().map(|piece| piece.vertices.vertex_bounds()).fold(Bounds::EMPTY, Bounds::union);
        let mut can_merge = |copy: &MeshCopy| {
            let placed = bounds.transformed(&copy.model_from_mesh());
            !copy.visit.moves
                && placed.center().distance(*first_center.get_or_insert(placed.center()))
                    <= FURTHEST_MERGED * placed.radius()
        };
        if is_merged && copies.iter().all(&mut can_merge) {
            let copy_bytes: usize =
                rigid.iter().map(|piece| size_of::<Piece>() + COPY_BYTES_PER_INDEX * piece.indices.len()).sum();
            asset.spend((copies.len() - 1) * copy_bytes)?;
            let transforms = Vec::from_iter(copies.iter().map(MeshCopy::model_from_mesh));
            let repeated = rigid
                .into_iter()
                .flat_map(|piece| std::iter::repeat_n(piece, transforms.len()).zip(transforms.clone()));
            still.extend(repeated);
        } else {
            add_instances(model, indexed::join(rigid), &copies);
        }
    }
    ensure!(model.placed.len() <= limits::INSTANCES, "it is past the limit of {} instances", limits::INSTANCES);
    add_merged(model, still);
    model.names.parts = named_parts(asset, visits, triangles);
    Ok(scales.into_iter().map(|scale| scale.unwrap_or(1.0)).collect())
}

fn uses<'a>(asset: &Asset, rig: &'a Rig, visits: &'a [Visit]) -> Result<Vec<Use<'a>>> {
    let weighted = rig.tracks.iter().filter(|track| track.property == Property::Weights);
    let has_moving_weights = FxHashSet::from_iter(weighted.map(|track| track.node));
    let mut uses = Vec::new();
    let mut numbers = FxHashMap::default();
    for (place, visit) in visits.iter().enumerate().filter(|(_, visit)| !visit.edit.is_hidden()) {
        let node = &asset.root.nodes[visit.node];
        let Some(mesh) = node.mesh else { continue };
        let skin = node.skin.map(|skin| skin.of(&rig.skins, "skin").map(|_| skin.0)).transpose()?;
        let fixed_weights = (!has_moving_weights.contains(&visit.node)).then_some(&rig.nodes[visit.node].weights[..]);
        let deformation = Deformation { node: visit.node, skin, fixed_weights };
        let transforms = match &node.extensions.instancing {
            Some(instancing) => instances(asset, instancing).with_context(|| format!("node {}", visit.node))?,
            None => vec![DAffine3::IDENTITY],
        };
        // Nodes share a mesh only if they deform it alike.
        let weights = fixed_weights.map(bytemuck::cast_slice::<f32, u32>).ok_or(visit.node);
        let number = *numbers.entry((mesh, &visit.edit.material, skin, weights)).or_insert_with(|| {
            uses.push(Use { mesh, deformation, copies: Vec::new() });
            uses.len() - 1
        });
        uses[number].copies.extend(transforms.into_iter().map(|node_from_mesh| MeshCopy {
            visit,
            place,
            node_from_mesh,
        }));
    }
    uses.retain(|each| !each.copies.is_empty());
    Ok(uses)
}

fn instances(asset: &Asset, Instancing { attributes }: &Instancing) -> Result<Vec<DAffine3>> {
    let read = |name: &str| match attributes.get(name) {
        Some(&accessor) => asset.table(accessor)?.read(asset, None, Vec4::from_array),
        None => Ok(Vec::new()),
    };
    let translations = read("TRANSLATION")?;
    let rotations = read("ROTATION")?;
    let scales = read("SCALE")?;
    let count = translations.len().max(rotations.len()).max(scales.len());
    asset.spend(count * size_of::<MeshCopy>())?;
    let transform = |index: usize| {
        let translation = translations.get(index).map_or(Vec3::ZERO, |row| row.truncate());
        let rotation = rotations.get(index).map_or(Vec4::W, |row| row.normalize_or(Vec4::W));
        let scale = scales.get(index).map_or(Vec3::ONE, |row| row.truncate());
        DAffine3::from_scale_rotation_translation(scale.into(), DQuat::from_vec4(rotation.into()), translation.into())
    };
    Ok((0..count).map(transform).collect())
}

fn read_mesh(asset: &Asset, each: &Use, variant: Option<usize>) -> Result<Vec<Read>> {
    let read = |primitive: &Primitive| {
        let mut mappings = primitive.extensions.variants.mappings.iter();
        let mapping = variant.and_then(|variant| mappings.find(|mapping| mapping.variants.contains(&Whole(variant))));
        let index = mapping.map(|mapping| mapping.material).or(primitive.material);
        let material = index.map(|index| index.of(&asset.root.materials, "material")).transpose()?;
        let part = ModelPart {
            material: materials::name(&asset.root, index),
            replacement: each.copies[0].visit.edit.material.clone(),
            definition: Some(index.map_or(asset.root.materials.len(), |index| index.0)),
            ..ModelPart::default()
        };
        asset.spend(size_of::<Read>() + part.material.len())?;
        let sets = material.map(materials::Material::uv_sets).unwrap_or_default();
        primitive::read(asset, primitive, part, sets, each.deformation)
    };
    let primitives = Vec::from_par_iter(asset.root.meshes[each.mesh.0].primitives.par_iter().map(read));
    primitives.into_iter().filter_map(Result::transpose).collect()
}

fn check(meshes: &[Vec<Read>], model: &mut Model) -> Result<()> {
    let all = || meshes.iter().flatten();
    let indices = |topology| {
        all().filter(|read| read.piece.topology == topology).map(|read| read.piece.indices.len()).sum::<usize>()
    };
    let within = |count: usize, most: usize, what: &str| {
        ensure!(count <= most, "it is past the limit of {most} {what}; simplify it or split it");
        Ok(())
    };
    within(indices(Topology::Triangles) / 3, limits::TRIANGLES, "triangles")?;
    within(indices(Topology::Lines) / 2, limits::LINES, "lines")?;
    within(indices(Topology::Points), limits::POINTS, "points")?;
    model.vertex_count = all().map(|read| read.vertex_count).sum();

    let name = model.path.display();
    let left_out = all().map(|read| read.left_out).sum();
    if left_out > 0 {
        let message = format!("{name}: a face names a vertex that is missing or not finite; it is left out");
        model.warnings.add("unusable face", with_count(&message, left_out));
    }
    if all().all(|read| read.piece.indices.is_empty()) {
        model.warnings.add("no faces", format!("{name}: its scene has nothing to draw"));
    }
    Ok(())
}

fn add_instances(model: &mut Model, shape: Shape, copies: &[MeshCopy]) {
    model.placed.extend(copies.iter().map(|copy| copy.placed(model.shapes.len())));
    model.shapes.push(shape);
}

fn add_merged(model: &mut Model, pieces: Vec<(Piece, DAffine3)>) {
    let in_place = |(mut piece, model_from_piece): (Piece, DAffine3)| {
        piece.transform(&model_from_piece);
        piece
    };
    let pieces: Vec<Piece> = pieces.into_par_iter().map(in_place).collect();
    if !pieces.is_empty() {
        model.add_shape(indexed::join(pieces));
    }
}

/// The nodes that have a mesh or a light, or any below them. `triangles` has each one's own.
fn named_parts(asset: &Asset, visits: &[Visit], mut triangles: Vec<u64>) -> Vec<PartInfo> {
    let nodes = visits.iter().map(|visit| &asset.root.nodes[visit.node]);
    let mut is_listed = Vec::from_iter(nodes.map(|node| node.mesh.is_some() || node.extensions.light.is_some()));
    for (index, visit) in visits.iter().enumerate().rev() {
        if let Some(parent) = visit.parent {
            triangles[parent] += triangles[index];
            is_listed[parent] |= is_listed[index];
        }
    }
    let listed = (0..visits.len()).filter(|&index| is_listed[index]);
    listed.map(|index| PartInfo { name: visits[index].name.clone(), triangles: triangles[index] }).collect()
}
