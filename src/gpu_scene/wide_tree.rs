//! The trees that `shaders/lib/tree.glsl` walks, for a device that uses no ray queries.

use super::binary_tree;
use crate::{
    scene::Mesh,
    shaders::{MERGED, STACK_SIZE, TreeInstance},
};
use anyhow::{Result, ensure};
use glam::{DAffine3, Mat4, Vec3};
use obvhs::{
    aabb::Aabb,
    cwbvh::{bvh2_to_cwbvh::bvh2_to_cwbvh, node::CwBvhNode},
};
use rayon::prelude::*;
use std::sync::Arc;

/// A ray pays for each instance that it enters. So meshes are put into one tree together, at the price of up to this
/// many further copies of their triangles. The rest keep a tree each, which their instances share.
const MOST_COPIES: usize = 200_000;
/// The node's format allows no more.
const MOST_PER_LEAF: u32 = 3;

/// An instance.
pub struct Placed {
    pub mesh: usize,
    pub tree_from_mesh: DAffine3,
}

/// `TreeTriangle` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Triangle {
    corner: Vec3,
    instance: u32,
    first_edge: Vec3,
    index: u32,
    second_edge: Vec3,
    unused: u32,
}

/// The first node is the root of all.
#[derive(Default)]
pub struct WideTree {
    pub nodes: Vec<CwBvhNode>,
    pub triangles: Vec<Triangle>,
    /// Empty if all meshes were merged.
    pub instances: Vec<TreeInstance>,
}

/// One tree, over leaves that it has put in its own order.
struct Built<T> {
    nodes: Vec<CwBvhNode>,
    leaves: Vec<T>,
    bounds: Aabb,
}

impl WideTree {
    pub fn build(meshes: &[Arc<Mesh>], instances: &[Placed]) -> Result<Self> {
        let is_merged = choose_merged(meshes, instances);
        let mut merged = Vec::new();
        for (number, placed) in (0..).zip(instances).filter(|(_, placed)| is_merged[placed.mesh]) {
            merged.par_extend(triangles_of(&meshes[placed.mesh], placed.tree_from_mesh, number));
        }
        let merged = Built::new(merged, Triangle::bounds);
        if is_merged.iter().all(|&is_merged| is_merged) {
            ensure_shallow(depth(&merged.nodes, 0))?;
            return Ok(Self { nodes: merged.nodes, triangles: merged.leaves, instances: Vec::new() });
        }

        let shared_tree = |(mesh, is_merged): (&Arc<Mesh>, &bool)| {
            (!is_merged).then(|| Built::new(triangles_of(mesh, DAffine3::IDENTITY, 0).collect(), Triangle::bounds))
        };
        // The merged tree comes last, and is placed once.
        let mut trees: Vec<_> = meshes.par_iter().zip(&is_merged).map(shared_tree).collect();
        trees.push(Some(merged));
        let whole = Placed { mesh: meshes.len(), tree_from_mesh: DAffine3::IDENTITY };
        let placed = (0..).zip(instances).chain([(MERGED, &whole)]).filter(|(_, placed)| trees[placed.mesh].is_some());
        let top = Built::new(placed.collect(), |(_, placed)| {
            moved_bounds(trees[placed.mesh].as_ref().expect("it was filtered").bounds, placed.tree_from_mesh)
        });

        // Entering an instance can leave two groups on the stack.
        let deepest = trees.iter().flatten().map(|tree| depth(&tree.nodes, 0)).max().unwrap_or(0);
        ensure_shallow(depth(&top.nodes, 0) + 2 + deepest)?;
        let mut all = Self { nodes: top.nodes, ..Self::default() };
        let roots = Vec::from_iter(trees.into_iter().map(|tree| tree.map_or(0, |tree| all.append(tree))));
        for (instance, placed) in top.leaves {
            let rows = Mat4::from(placed.tree_from_mesh.inverse().as_affine3a()).transpose();
            all.instances.push(TreeInstance {
                mesh_x: rows.x_axis,
                mesh_y: rows.y_axis,
                mesh_z: rows.z_axis,
                root: roots[placed.mesh],
                instance,
                ..Default::default()
            });
        }
        Ok(all)
    }

    /// Returns its root.
    fn append(&mut self, tree: Built<Triangle>) -> u32 {
        let root = self.nodes.len() as u32;
        for mut node in tree.nodes {
            node.child_base_idx += root;
            node.primitive_base_idx += self.triangles.len() as u32;
            self.nodes.push(node);
        }
        self.triangles.extend(tree.leaves);
        root
    }
}

impl<T: Copy + Send + Sync> Built<T> {
    fn new(leaves: Vec<T>, bounds_of: impl Fn(&T) -> Aabb + Send + Sync) -> Self {
        if leaves.is_empty() {
            return Self { nodes: vec![CwBvhNode::default()], leaves, bounds: Aabb::from_point(Vec3::ZERO.into()) };
        }
        let boxes: Vec<_> = leaves.par_iter().map(bounds_of).collect();
        let tree = bvh2_to_cwbvh(&binary_tree::build(&boxes), MOST_PER_LEAF, true, false);
        let leaves = tree.primitive_indices.par_iter().map(|&index| leaves[index as usize]).collect();
        Self { nodes: tree.nodes, leaves, bounds: tree.total_aabb }
    }
}

impl Triangle {
    fn bounds(&self) -> Aabb {
        let corners = [self.corner, self.corner + self.first_edge, self.corner + self.second_edge];
        Aabb::from_points(&corners.map(Into::into))
    }
}

pub fn has_area([a, b, c]: [Vec3; 3]) -> bool {
    (b - a).as_dvec3().cross((c - a).as_dvec3()).length_squared().is_normal()
}

/// Those that have an area.
fn triangles_of(mesh: &Mesh, place: DAffine3, instance: u32) -> impl ParallelIterator<Item = Triangle> {
    mesh.indices.as_chunks::<3>().0.par_iter().enumerate().filter_map(move |(index, vertices)| {
        let [a, b, c] = vertices.map(|vertex| place.transform_point3(mesh.positions[vertex as usize].into()).as_vec3());
        let index = index as u32;
        let triangle = Triangle { corner: a, instance, first_edge: b - a, index, second_edge: c - a, unused: 0 };
        has_area([a, b, c]).then_some(triangle)
    })
}

/// For each mesh. Those that need the fewest copies go first.
fn choose_merged(meshes: &[Arc<Mesh>], instances: &[Placed]) -> Vec<bool> {
    let mut uses = vec![0usize; meshes.len()];
    instances.iter().for_each(|placed| uses[placed.mesh] += 1);
    let copies = |mesh: usize| uses[mesh].saturating_sub(1) * (meshes[mesh].indices.len() / 3);
    let mut order = Vec::from_iter(0..meshes.len());
    order.sort_by_key(|&mesh| copies(mesh));
    let mut is_merged = vec![false; meshes.len()];
    let mut total = 0;
    for mesh in order {
        total += copies(mesh);
        is_merged[mesh] = total <= MOST_COPIES;
    }
    is_merged
}

fn moved_bounds(bounds: Aabb, place: DAffine3) -> Aabb {
    let center = place.transform_point3(bounds.center().as_dvec3());
    let half_size = place.matrix3.abs() * (0.500_001 * bounds.diagonal().as_dvec3());
    Aabb::new((center - half_size).as_vec3a(), (center + half_size).as_vec3a())
}

fn depth(nodes: &[CwBvhNode], node: u32) -> u32 {
    let CwBvhNode { child_base_idx: first_child, imask: child_nodes, .. } = nodes[node as usize];
    1 + (0..child_nodes.count_ones()).map(|child| depth(nodes, first_child + child)).max().unwrap_or(0)
}

fn ensure_shallow(depth: u32) -> Result<()> {
    ensure!(depth <= STACK_SIZE, "the scene's triangles are too tangled to trace. Set render.method to \"raster\"");
    Ok(())
}
