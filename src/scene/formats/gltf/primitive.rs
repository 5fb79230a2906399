//! One primitive of a mesh: its vertices, its triangles, lines or points, and what deforms it.

use anyhow::{Result, bail, ensure};
use glam::{Vec2, Vec3, Vec4};

use super::{
    accessor::Table,
    compression::Unpacked,
    container::Asset,
    materials::UvSets,
    schema::{Attributes, Primitive, Whole},
};
use crate::scene::data::{
    Mesh, limits,
    motion::{Deformer, Influence, MorphTarget},
    srgb_from_linear,
};
use crate::scene::formats::{
    indexed::{Piece, Topology},
    model::ModelPart,
};

pub struct Read {
    pub piece: Piece,
    pub deformer: Option<Deformer>,
    pub vertex_count: usize,
    /// How many triangles, lines or points had a vertex that is missing or not finite.
    pub left_out: usize,
}

/// What the node that has it asks for.
#[derive(Clone, Copy)]
pub struct Deformation<'a> {
    pub node: usize,
    pub skin: Option<usize>,
    /// Of the morph targets, or `None` if the animation changes them.
    pub fixed_weights: Option<&'a [f32]>,
}

struct Reader<'a> {
    asset: &'a Asset,
    primitive: &'a Primitive,
    unpacked: Unpacked,
    /// Of each attribute.
    rows: usize,
    /// Those that are used, unless that is all of them. Primitives often share one long list of vertices.
    chosen: Option<Vec<u32>>,
}

/// `None` if it has nothing to draw.
pub fn read(
    asset: &Asset,
    primitive: &Primitive,
    part: ModelPart,
    sets: UvSets,
    deformation: Deformation,
) -> Result<Option<Read>> {
    let draco = primitive.extensions.draco.as_ref();
    let unpacked = draco.map(|draco| draco.decode(asset, &primitive.attributes)).transpose()?.unwrap_or_default();
    let mut reader = Reader { asset, primitive, unpacked, rows: 0, chosen: None };
    let Some(positions) = reader.table(&primitive.attributes, "POSITION")? else { return Ok(None) };
    reader.rows = positions.rows;
    let (topology, mut indices) = reader.elements()?;
    let mut left_out = retain(&mut indices, topology, |vertex| (vertex as usize) < positions.rows);
    reader.chosen = compact(&mut indices, positions.rows);

    let mut vertices = reader.vertices(sets)?;
    let is_usable = |position: &Vec3| position.abs().cmple(Vec3::splat(limits::COORDINATE as f32)).all();
    if !vertices.positions.iter().all(is_usable) {
        left_out += retain(&mut indices, topology, |vertex| is_usable(&vertices.positions[vertex as usize]));
        let stand_in = indices.first().map_or(Vec3::ZERO, |&vertex| vertices.positions[vertex as usize]);
        vertices.positions.iter_mut().filter(|position| !is_usable(position)).for_each(|position| *position = stand_in);
    }
    let vertex_count = vertices.positions.len();
    let is_faceted = topology == Topology::Triangles && vertices.normals.is_empty();
    let deformer = reader.deformer(deformation, is_faceted)?;
    if deformer.is_some() {
        vertices.sources = (0..vertex_count as u32).collect();
    }
    if is_faceted {
        asset.spend(indices.len() * 2 * size_of::<Vec3>())?;
        vertices = faceted(&vertices, &mut indices);
    } else if topology == Topology::Triangles {
        mend_normals(&mut vertices, &indices);
    }
    let part = ModelPart { has_colors: !vertices.colors.is_empty(), ..part };
    Ok(Some(Read { piece: Piece { vertices, topology, indices, part }, deformer, vertex_count, left_out }))
}

impl Reader<'_> {
    fn table(&self, attributes: &Attributes, name: &str) -> Result<Option<Table>> {
        let is_own = std::ptr::eq(attributes, &self.primitive.attributes);
        match self.unpacked.tables.get(name).filter(|_| is_own) {
            Some(table) => Ok(Some(table.clone())),
            None => attributes.get(name).map(|&accessor| self.asset.table(accessor)).transpose(),
        }
    }

    /// Empty if there is no such attribute.
    fn read_from<const WIDTH: usize, T: Send>(
        &self,
        attributes: &Attributes,
        name: &str,
        make: impl Fn([f32; WIDTH]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let Some(table) = self.table(attributes, name)? else { return Ok(Vec::new()) };
        ensure!(table.rows >= self.rows, "its {name} has {} rows, and its POSITION {}", table.rows, self.rows);
        ensure!(table.width >= WIDTH.min(3), "its {name} has only {} numbers a row", table.width);
        Table { rows: self.rows, ..table }.read(self.asset, self.chosen.as_deref(), make)
    }

    fn read<const WIDTH: usize, T: Send>(&self, name: &str, make: impl Fn([f32; WIDTH]) -> T + Sync) -> Result<Vec<T>> {
        self.read_from(&self.primitive.attributes, name, make)
    }

    /// Strips, fans and loops become lists.
    fn elements(&mut self) -> Result<(Topology, Vec<u32>)> {
        let mut mode = self.primitive.mode.unwrap_or(Whole(4)).0;
        let indices = if !self.unpacked.indices.is_empty() {
            mode = 4;
            std::mem::take(&mut self.unpacked.indices)
        } else if let Some(accessor) = self.primitive.indices {
            self.asset.table(accessor)?.indices(self.asset)?
        } else {
            self.asset.spend(self.rows * size_of::<u32>())?;
            (0..self.rows as u32).collect()
        };
        if !matches!(mode, 0 | 1 | 4) {
            self.asset.spend(3 * size_of_val(&indices[..]))?;
        }
        let chain = || indices.windows(2).flatten().copied();
        let strip = indices
            .array_windows()
            .enumerate()
            .map(|(place, &[a, b, c])| if place % 2 == 0 { [a, b, c] } else { [a, c, b] });
        let fan = indices.array_windows().skip(1).map(|&[b, c]| [b, c, indices[0]]);
        // A repeated index only joins two strips.
        let is_proper = |[a, b, c]: &[u32; 3]| a != b && b != c && c != a;
        Ok(match mode {
            0 => (Topology::Points, indices),
            1 => (Topology::Lines, indices),
            2 => (Topology::Lines, chain().chain(indices.last().copied()).chain(indices.first().copied()).collect()),
            3 => (Topology::Lines, chain().collect()),
            4 => (Topology::Triangles, indices),
            5 => (Topology::Triangles, strip.filter(is_proper).flatten().collect()),
            6 => (Topology::Triangles, fan.flatten().collect()),
            _ => bail!("{mode} is no primitive `mode`"),
        })
    }

    fn vertices(&self, sets: UvSets) -> Result<Mesh> {
        // In glTF, v runs down the image.
        let uv = |[u, v]: [f32; 2]| Some(Vec2::new(u, 1.0 - v)).filter(|uv| uv.is_finite()).unwrap_or_default();
        let uvs = |set: usize| self.read(&format!("TEXCOORD_{set}"), uv);
        let tangent = |[x, y, z, w]: [f32; 4]| {
            Vec3::new(x, y, z)
                .try_normalize()
                .map_or(Vec4::ZERO, |along| along.extend(if w < 0.0 { -1.0 } else { 1.0 }))
        };
        let color = |[r, g, b, a]: [f32; 4]| {
            [srgb_from_linear(r), srgb_from_linear(g), srgb_from_linear(b), a].map(|value| (255.0 * value + 0.5) as u8)
        };
        let mut mesh = Mesh {
            positions: self.read("POSITION", Vec3::from_array)?,
            normals: self.read("NORMAL", |normal| Vec3::from_array(normal).normalize_or_zero())?,
            uvs: uvs(sets.first)?,
            second_uvs: sets.second.map(uvs).transpose()?.unwrap_or_default(),
            colors: self.read("COLOR_0", color)?,
            ..Mesh::default()
        };
        if mesh.uvs.is_empty() {
            mesh.uvs = uvs(0)?;
        }
        if mesh.second_uvs.is_empty() && sets.second.is_some() {
            mesh.second_uvs = mesh.uvs.clone();
        }
        // The specification has tangents ignored where there are no normals.
        if !mesh.normals.is_empty() {
            mesh.tangents = self.read("TANGENT", tangent)?;
        }
        Ok(mesh)
    }

    fn deformer(
        &self,
        Deformation { node, skin, fixed_weights }: Deformation,
        is_faceted: bool,
    ) -> Result<Option<Deformer>> {
        let mut deformer = Deformer { node, is_faceted, ..Deformer::default() };
        let is_used =
            |target: usize| fixed_weights.is_none_or(|weights| weights.get(target).is_some_and(|it| *it != 0.0));
        let used_count = (0..self.primitive.targets.len()).rfind(|&target| is_used(target)).map_or(0, |last| last + 1);
        for (index, target) in self.primitive.targets[..used_count].iter().enumerate() {
            self.asset.spend(size_of::<MorphTarget>())?;
            if !is_used(index) {
                deformer.targets.push(MorphTarget::default());
                continue;
            }
            let step = |step| Some(Vec3::from_array(step)).filter(|step| step.is_finite()).unwrap_or_default();
            deformer.targets.push(MorphTarget {
                positions: self.read_from(target, "POSITION", step)?,
                normals: self.read_from(target, "NORMAL", step)?,
                tangents: self.read_from(target, "TANGENT", step)?,
            });
        }
        for set in (0..).take_while(|_| skin.is_some()) {
            let joints = self.read(&format!("JOINTS_{set}"), |joints: [f32; 4]| joints.map(|joint| joint as u16))?;
            let weights = self.read(&format!("WEIGHTS_{set}"), |weights: [f32; 4]| weights)?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            let four = |(joints, weights): ([u16; 4], [f32; 4])| {
                std::array::from_fn(|index| Influence { joint: joints[index], weight: weights[index] })
            };
            deformer.influences.push(joints.into_iter().zip(weights).map(four).collect());
            deformer.skin = skin;
        }
        Ok(Some(deformer).filter(|deformer| deformer.skin.is_some() || !deformer.targets.is_empty()))
    }
}

/// Keeps the whole triangles, lines or points whose vertices are all wanted, and returns how many others there were.
fn retain(indices: &mut Vec<u32>, topology: Topology, is_wanted: impl Fn(u32) -> bool) -> usize {
    let corners = match topology {
        Topology::Triangles => 3,
        Topology::Lines => 2,
        Topology::Points => 1,
    };
    let count = indices.len() / corners;
    indices.truncate(count * corners);
    if !indices.iter().all(|&vertex| is_wanted(vertex)) {
        let whole = indices.chunks(corners).filter(|element| element.iter().all(|&vertex| is_wanted(vertex)));
        *indices = whole.flatten().copied().collect();
    }
    count - indices.len() / corners
}

/// If some vertices are unused, numbers the others anew, and returns which each of them was.
fn compact(indices: &mut [u32], vertex_count: usize) -> Option<Vec<u32>> {
    if vertex_count <= indices.len() {
        let mut is_used = vec![false; vertex_count];
        indices.iter().for_each(|&vertex| is_used[vertex as usize] = true);
        if !is_used.contains(&false) {
            return None;
        }
    }
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices.iter_mut().for_each(|index| *index = used.partition_point(|vertex| vertex < index) as u32);
    Some(used)
}

/// The specification gives flat normals to triangles that have none.
fn faceted(vertices: &Mesh, indices: &mut Vec<u32>) -> Mesh {
    let mut mesh = vertices.select_vertices(indices);
    mesh.indices = (0..indices.len() as u32).collect();
    mesh.normals = vec![Vec3::Y; indices.len()];
    mesh.set_face_normals();
    *indices = std::mem::take(&mut mesh.indices);
    mesh
}

/// A normal of no length becomes that of one of its faces.
fn mend_normals(vertices: &mut Mesh, indices: &[u32]) {
    if !vertices.normals.contains(&Vec3::ZERO) {
        return;
    }
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|vertex| vertices.positions[vertex as usize]);
        for &vertex in triangle {
            let normal = &mut vertices.normals[vertex as usize];
            *normal = normal.normalize_or((b - a).cross(c - a).normalize_or(Vec3::Y));
        }
    }
}
