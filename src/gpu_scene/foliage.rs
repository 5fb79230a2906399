//! Finds the materials of leaves, grass and hair: soft-edged cards, in their thousands.
//!
//! They lie too many deep to be peeled into layers, so each sample keeps a random share of them as solid instead
//! (stochastic transparency: Enderton et al. 2010), which costs what a cut-out does.

use super::features::Features;
use crate::scene::{MapKey, Mesh, Part, Scene};
use rustc_hash::FxHashMap;

const LEAST_TRIANGLES: usize = 1000;

/// For each material.
pub fn find(scene: &Scene) -> Vec<bool> {
    let has_soft_edges = Vec::from_iter(scene.materials.chunks(1).map(|material| {
        let is_blended = Features::of(material).translucent && material[0].transmission == 0.0;
        is_blended && material[0].maps.contains_key(&MapKey::Opacity)
    }));
    if !has_soft_edges.contains(&true) {
        return has_soft_edges;
    }
    let mut card_triangles = vec![0; scene.materials.len()];
    let mut known = FxHashMap::default();
    for instance in &scene.instances {
        let mesh = &scene.meshes[instance.mesh];
        for (index, (part, &material)) in mesh.parts.iter().zip(&instance.materials).enumerate() {
            if has_soft_edges[material]
                && *known.entry((instance.mesh, index)).or_insert_with(|| is_of_cards(mesh, part))
            {
                card_triangles[material] += part.indices.len() / 3;
            }
        }
    }
    card_triangles.into_iter().map(|triangles| triangles >= LEAST_TRIANGLES).collect()
}

/// One whole surface has about half a vertex for each triangle. Small, separate pieces have more than that.
fn is_of_cards(mesh: &Mesh, part: &Part) -> bool {
    let mut vertices = mesh.indices_of(part).to_vec();
    vertices.sort_unstable();
    vertices.dedup();
    vertices.len() > part.indices.len() / 3 * 3 / 4
}
