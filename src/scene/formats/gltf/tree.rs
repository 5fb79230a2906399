//! The tree of nodes: as a rig, and as a walk through one scene.

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DQuat, DVec3, DVec4, Mat4};

use super::{
    container::Asset,
    name_of,
    schema::{self, Root, Whole},
};
use crate::scene::data::motion::{Node, Property, Rig, Skin, invertible};
use crate::scene::formats::parts::{PartEdit, PartEdits};

/// A node of the chosen scene.
pub struct Visit {
    pub node: usize,
    /// An index into the visits.
    pub parent: Option<usize>,
    pub name: String,
    pub edit: PartEdit,
    /// At rest.
    pub model_from_node: DAffine3,
    /// Whether the chosen animation moves it.
    pub moves: bool,
}

/// With no animation yet.
pub fn rig(asset: &Asset) -> Result<Rig> {
    let root = &asset.root;
    let mut nodes = root.nodes.iter().map(|node| at_rest(asset, node)).collect::<Result<Vec<_>>>()?;
    for (parent, node) in root.nodes.iter().enumerate() {
        for child in &node.children {
            child.of(&root.nodes, "node")?;
            ensure!(nodes[child.0].parent.replace(parent).is_none(), "node {} is a child twice over", child.0);
        }
    }
    let mut order = Vec::from_iter((0..nodes.len()).filter(|&node| nodes[node].parent.is_none()));
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        order.extend(root.nodes[node].children.iter().map(|child| child.0));
        done += 1;
    }
    ensure!(order.len() == nodes.len(), "some of its nodes are their own ancestors");
    let skins =
        root.skins.iter().enumerate().map(|(index, it)| skin(asset, it).with_context(|| format!("skin {index}")));
    Ok(Rig { nodes, order, skins: skins.collect::<Result<_>>()?, ..Rig::default() })
}

fn at_rest(asset: &Asset, node: &schema::Node) -> Result<Node> {
    let mesh = node.mesh.map(|mesh| mesh.of(&asset.root.meshes, "mesh")).transpose()?;
    let weights = node.weights.as_ref().or(mesh.map(|mesh| &mesh.weights));
    asset.spend(weights.map_or(0, |weights| size_of_val(&weights[..])))?;
    Ok(Node {
        parent: None,
        matrix: node.matrix.map_or(DAffine3::IDENTITY, DAffine3::from_mat4),
        translation: node.translation,
        rotation: DQuat::from_vec4(node.rotation.unwrap_or(DVec4::W).normalize_or(DVec4::W)),
        scale: node.scale.unwrap_or(DVec3::ONE),
        weights: weights.cloned().unwrap_or_default(),
    })
}

fn skin(asset: &Asset, skin: &schema::Skin) -> Result<Skin> {
    let joint = |node: &Whole| node.of(&asset.root.nodes, "node").map(|_| node.0);
    let joints = skin.joints.iter().map(joint).collect::<Result<Vec<_>>>()?;
    ensure!(!joints.is_empty(), "it has no joints");
    let matrix = |numbers: [f32; 16]| invertible(DAffine3::from_mat4(Mat4::from_cols_array(&numbers).as_dmat4()));
    let joint_from_mesh = match skin.inverse_bind_matrices {
        Some(accessor) => asset.table(accessor)?.read(asset, None, matrix)?,
        None => vec![DAffine3::IDENTITY; joints.len()],
    };
    ensure!(joint_from_mesh.len() >= joints.len(), "it has fewer inverse bind matrices than joints");
    Ok(Skin { joints, joint_from_mesh })
}

/// Depth first. A file that names no scene shows its first, or with none all its nodes.
pub fn visit(root: &Root, rig: &Rig, scene: Option<usize>, edits: &PartEdits) -> Result<Vec<Visit>> {
    let tops: Vec<usize> = match scene.or((!root.scenes.is_empty()).then_some(0)) {
        Some(scene) => Whole(scene).of(&root.scenes, "scene")?.nodes.iter().map(|node| node.0).collect(),
        None => (0..rig.nodes.len()).filter(|&node| rig.nodes[node].parent.is_none()).collect(),
    };
    let mut moves = vec![false; rig.nodes.len()];
    rig.tracks.iter().filter(|track| track.property != Property::Weights).for_each(|track| moves[track.node] = true);
    for &node in &rig.order {
        moves[node] |= rig.nodes[node].parent.is_some_and(|parent| moves[parent]);
    }
    let pose = rig.pose(None);

    let mut visits = Vec::<Visit>::new();
    let mut is_visited = vec![false; rig.nodes.len()];
    let mut waiting = Vec::from_iter(tops.into_iter().rev().map(|node| (node, None::<usize>)));
    while let Some((index, parent)) = waiting.pop() {
        let node = Whole(index).of(&root.nodes, "node")?;
        if std::mem::replace(&mut is_visited[index], true) {
            continue;
        }
        let mesh_name = node.mesh.map_or("", |mesh| &root.meshes[mesh.0].name);
        let name = name_of("node", index, if node.name.is_empty() { mesh_name } else { &node.name });
        let mut outer = parent.map(|parent| visits[parent].edit.clone()).unwrap_or_default();
        if node.extensions.visibility.visible == Some(false) {
            outer.hidden = Some(true);
        }
        waiting.extend(node.children.iter().rev().map(|child| (child.0, Some(visits.len()))));
        let model_from_node = invertible(pose.model_from_node[index]);
        visits.push(Visit {
            node: index,
            parent,
            edit: outer.within(&name, edits),
            name,
            model_from_node,
            moves: moves[index],
        });
    }
    Ok(visits)
}
