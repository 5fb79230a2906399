//! Puts parsed chunks together: joins their vertices, checks their indices and turns their faces into triangles.

use std::mem::take;

use glam::Vec3;
use rayon::prelude::*;

use super::{
    Named, Obj,
    labels::Label,
    parse::{Chunk, INVALID, Setting},
    problems::{Problem, Problems},
};
use crate::scene::formats::indexed::Topology;
use crate::scene::formats::polygons::{
    ABSENT, Batch, Corner, Loose, NORMAL, POSITION, Polygons, Run, Triangulator, UV,
};

/// The settings in force from one face of a chunk on.
#[derive(Clone, Copy, Default)]
struct State {
    first_face: usize,
    label: usize,
    smoothing_group: u32,
}

/// What a chunk needs to know of those before it.
struct Context {
    counts_before: [usize; 3],
    lines_before: u64,
    states: Vec<State>,
}

pub fn assemble(mut chunks: Vec<Chunk>) -> (Obj, Problems) {
    let mut obj = Obj::default();
    let mut statements = Vec::new();
    let contexts = follow_settings(&mut chunks, &mut obj, &mut statements);
    let Obj { mut polygons, libraries, mut labels, .. } = obj;
    join_vertices(&mut chunks, &mut polygons);
    let has_faces = chunks.iter().any(|chunk| {
        let problems = [Problem::UnreadableFace, Problem::ShortFace, Problem::FreeForm];
        !chunk.faces.is_empty() || problems.into_iter().any(|problem| chunk.problems.has(problem))
    });

    // Looking each corner's vertex up is a cache miss, which a sound file can skip.
    let all_usable =
        chunks.iter().all(|chunk| !chunk.problems.has(Problem::BadPosition) && !chunk.problems.has(Problem::BadNormal));
    let results: Vec<_> = (chunks.into_par_iter().zip(&contexts))
        .map(|(chunk, context)| triangulate_chunk(chunk, context, &polygons, all_usable))
        .collect();
    let mut problems = Problems::default();
    for ((batch, found), context) in results.into_iter().zip(&contexts) {
        problems.append(&found, context.lines_before);
        polygons.batches.push(batch);
    }
    let is_bare = !has_faces && statements.is_empty();
    if is_bare {
        polygons.make_cloud(labels.number(Label::default()));
    }
    statements.into_iter().for_each(|statement| statement.add_to(&mut polygons, &mut problems));
    (Obj { polygons, labels, libraries, is_bare }, problems)
}

/// An `l` or a `p`.
struct LooseStatement {
    topology: Topology,
    /// Counted from the file's first position.
    indices: Vec<i64>,
    label: usize,
    line: u64,
}

impl LooseStatement {
    fn add_to(self, polygons: &mut Polygons, problems: &mut Problems) {
        let Self { topology, indices, label, line } = self;
        let usable = |index: i64| u32::try_from(index).ok().filter(|&index| polygons.can_draw(index));
        let Some(mut indices) = indices.into_iter().map(usable).collect::<Option<Vec<u32>>>() else {
            return problems.note_at(Problem::LooseEnd, line);
        };
        if topology == Topology::Lines {
            indices = indices.windows(2).flatten().copied().collect();
        }
        match polygons.loose.last_mut().filter(|last| last.topology == topology && last.material == label) {
            Some(last) => last.indices.extend(indices),
            None => polygons.loose.push(Loose { topology, indices, material: label }),
        }
    }
}

/// Goes through all but the vertices and faces in order, and numbers the labels.
fn follow_settings(chunks: &mut [Chunk], obj: &mut Obj, statements: &mut Vec<LooseStatement>) -> Vec<Context> {
    let mut label = Label::default();
    let mut state = State { label: obj.labels.number(label), ..State::default() };
    let mut counts_before = [0; 3];
    let mut lines_before = 0;
    let mut contexts = Vec::new();
    for chunk in chunks {
        let mut states = vec![State { first_face: 0, ..state }];
        for change in take(&mut chunk.changes) {
            let line = lines_before + u64::from(change.line);
            match change.setting {
                Setting::Material(name) => label.material = obj.labels.materials.number(name, line),
                Setting::Object(name) => {
                    label.object = obj.labels.parts.number(name, line);
                    label.groups = 0;
                }
                Setting::Groups(names) => label.groups = obj.labels.parts.number(names, line),
                Setting::Loose { topology, mut indices, positions_before } => {
                    let count = (counts_before[POSITION] + positions_before) as i64;
                    indices.iter_mut().for_each(|index| *index += if *index < 0 { count } else { -1 });
                    statements.push(LooseStatement { topology, indices, label: state.label, line });
                    continue;
                }
                Setting::SmoothingGroup(group) => {
                    state.smoothing_group = group;
                    obj.polygons.has_smoothing_groups = true;
                }
                Setting::Library(bytes) => obj.libraries.push(Named { bytes, line }),
            }
            state.label = obj.labels.number(label);
            states.push(State { first_face: change.faces_before, ..state });
        }
        contexts.push(Context { counts_before, lines_before, states });
        counts_before = std::array::from_fn(|attribute| counts_before[attribute] + chunk.counts()[attribute]);
        lines_before += u64::from(chunk.lines);
    }
    contexts
}

fn join_vertices(chunks: &mut [Chunk], polygons: &mut Polygons) {
    fn join<T: Copy>(pieces: Vec<Vec<T>>) -> Vec<T> {
        let mut all = Vec::with_capacity(pieces.iter().map(Vec::len).sum());
        pieces.into_iter().for_each(|piece| all.extend_from_slice(&piece));
        all
    }
    if chunks.iter().any(|chunk| !chunk.colors.is_empty()) {
        chunks.iter_mut().for_each(|chunk| chunk.colors.resize(chunk.positions.len(), Vec3::NAN));
        polygons.colors = join(chunks.iter_mut().map(|chunk| take(&mut chunk.colors)).collect());
    }
    let positions = chunks.iter_mut().map(|chunk| take(&mut chunk.positions)).collect();
    let uvs = chunks.iter_mut().map(|chunk| take(&mut chunk.uvs)).collect();
    let normals = chunks.iter_mut().map(|chunk| take(&mut chunk.normals)).collect();
    (polygons.positions, (polygons.uvs, polygons.normals)) =
        rayon::join(|| join(positions), || (join(uvs), join(normals)));
}

fn triangulate_chunk(chunk: Chunk, context: &Context, polygons: &Polygons, all_usable: bool) -> (Batch, Problems) {
    let Chunk { mut corners, relative, faces, mut problems, .. } = chunk;
    for place in relative.into_iter().map(|place| place as usize) {
        let index = &mut corners.as_flattened_mut()[place];
        *index = u32::try_from(context.counts_before[place % 3] as i64 + i64::from(*index as i32)).unwrap_or(INVALID);
    }

    let mut batch = Batch { triangles: Vec::with_capacity(corners.len() - 2 * faces.len()), runs: Vec::new() };
    let mut triangulator = Triangulator::default();
    let mut remaining = corners.as_mut_slice();
    for (number, state) in context.states.iter().enumerate() {
        let end = context.states.get(number + 1).map_or(faces.len(), |next| next.first_face);
        let first_triangle = batch.triangles.len();
        for face in &faces[state.first_face..end] {
            let outline;
            (outline, remaining) = remaining.split_at_mut(face.corners as usize);
            if check(outline, polygons, all_usable, |problem| problems.note(problem, face.line)) {
                triangulator.add(outline, &polygons.positions, &mut batch.triangles);
            }
        }
        let triangles = first_triangle..batch.triangles.len();
        if !triangles.is_empty() {
            batch.runs.push(Run { triangles, part: state.label, smoothing_group: state.smoothing_group });
        }
    }
    (batch, problems)
}

/// Whether a face can be drawn. Attributes that it names in vain are taken off it.
fn check(outline: &mut [Corner], polygons: &Polygons, all_usable: bool, mut note: impl FnMut(Problem)) -> bool {
    let mut lacks_uv = false;
    let mut lacks_normal = false;
    for corner in outline {
        let Some(position) = polygons.positions.get(corner[POSITION] as usize) else {
            note(Problem::MissingVertex);
            return false;
        };
        if !all_usable && position.is_nan() {
            note(Problem::UnusableVertex);
            return false;
        }
        if corner[UV] != ABSENT && corner[UV] as usize >= polygons.uvs.len() {
            corner[UV] = ABSENT;
            lacks_uv = true;
        }
        match polygons.normals.get(corner[NORMAL] as usize) {
            None if corner[NORMAL] != ABSENT => (corner[NORMAL], lacks_normal) = (ABSENT, true),
            Some(normal) if !all_usable && *normal == Vec3::ZERO => corner[NORMAL] = ABSENT,
            _ => {}
        }
    }
    if lacks_uv {
        note(Problem::MissingUv);
    }
    if lacks_normal {
        note(Problem::MissingNormal);
    }
    true
}
