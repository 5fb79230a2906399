//! A binary tree over some boxes, from which a wide one is made.

use obvhs::{
    aabb::Aabb,
    bvh2::{Bvh2, node::Bvh2Node, reinsertion::ReinsertionOptimizer},
    ploc::{PlocBuilder, PlocSearchDistance, SortPrecision},
};

/// A better tree of more boxes than this takes longer to build than it saves.
const MOST_FOR_GOOD_TREE: usize = 300_000;
const MOST_DEPTH: u32 = 64;

/// By clustering near boxes (Meister and Bittner 2018). There must be at least one.
pub fn build(boxes: &[Aabb]) -> Bvh2 {
    let is_small = boxes.len() <= MOST_FOR_GOOD_TREE;
    let reach = if is_small { PlocSearchDistance::Low } else { PlocSearchDistance::Minimum };
    let order = Vec::from_iter(0..boxes.len() as u32);
    let mut tree = PlocBuilder::with_capacity(boxes.len()).build(reach, boxes, order, SortPrecision::U64, 2);
    // Many boxes in one place make a chain.
    if depth(&tree) > MOST_DEPTH {
        return balanced(boxes);
    }
    if is_small {
        const SHARE_REINSERTED: f32 = 0.02;
        ReinsertionOptimizer::default().run(&mut tree, SHARE_REINSERTED, None);
    }
    tree
}

fn depth(tree: &Bvh2) -> u32 {
    let mut level = vec![0];
    let mut depth = 0;
    while !level.is_empty() {
        let inner = level.iter().map(|&node| &tree.nodes[node as usize]).filter(|node| !node.is_leaf());
        level = inner.flat_map(|node| [node.first_index, node.first_index + 1]).collect();
        depth += 1;
    }
    depth
}

fn balanced(boxes: &[Aabb]) -> Bvh2 {
    let mut order = Vec::from_iter(0..boxes.len() as u32);
    let mut nodes = vec![Bvh2Node::default()];
    halve(boxes, &mut order, 0, &mut nodes, 0);
    Bvh2 { nodes, primitive_indices: order, ..Bvh2::default() }
}

/// Makes `node` the parent of the two halves of a run of the order, which starts at `first`.
fn halve(boxes: &[Aabb], run: &mut [u32], first: u32, nodes: &mut Vec<Bvh2Node>, node: usize) {
    let bounds = run.iter().fold(Aabb::INVALID, |bounds, &index| bounds.union(&boxes[index as usize]));
    if run.len() == 1 {
        nodes[node] = Bvh2Node::new(bounds, 1, first);
        return;
    }
    let place = |index: &u32| boxes[*index as usize].center()[bounds.largest_axis()];
    let middle = run.len() / 2;
    run.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
    let first_child = nodes.len();
    nodes[node] = Bvh2Node::new(bounds, 0, first_child as u32);
    nodes.extend([Bvh2Node::default(); 2]);
    let (lower, upper) = run.split_at_mut(middle);
    halve(boxes, lower, first, nodes, first_child);
    halve(boxes, upper, first + middle as u32, nodes, first_child + 1);
}
