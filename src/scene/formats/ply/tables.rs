//! What a PLY file's tables mean. The format fixes no names, so these are the ones that programs write.

use anyhow::{Context, Result};
use glam::{DVec2, DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::{
    header::{Element, Scalar},
    rows::{Body, Row, whole_number},
};
use crate::scene::formats::indexed::Topology;
use crate::scene::formats::polygons::{ABSENT, Builder, Corner, Loose, POSITION, Polygons, UV, usable_position};

const INDICES: &[&str] = &["vertex_indices", "vertex_index"];

/// The places of some properties that make one vector.
struct Columns<const COUNT: usize>([usize; COUNT]);

impl<const COUNT: usize> Columns<COUNT> {
    fn find(element: &Element, names: [&[&str]; COUNT]) -> Option<Self> {
        let places: Option<Vec<_>> = names.into_iter().map(|names| element.number(names)).collect();
        places?.try_into().ok().map(Self)
    }

    fn of(&self, row: &Row) -> [f64; COUNT] {
        self.0.map(|place| row.number(place))
    }
}

struct ColorColumns {
    columns: Columns<3>,
    white: f32,
}

impl ColorColumns {
    fn find(element: &Element) -> Option<Self> {
        let names: [&[&str]; 3] =
            [&["red", "r", "diffuse_red"], &["green", "g", "diffuse_green"], &["blue", "b", "diffuse_blue"]];
        let columns = Columns::find(element, names)?;
        let white = match element.properties[columns.0[0]].scalar {
            Scalar::F32 | Scalar::F64 => 1.0,
            Scalar::U16 => 65535.0,
            _ => 255.0,
        };
        Some(Self { columns, white })
    }

    /// sRGB.
    fn of(&self, row: &Row) -> Vec3 {
        self.scaled(self.columns.of(row))
    }

    fn scaled(&self, numbers: [f64; 3]) -> Vec3 {
        DVec3::from(numbers).as_vec3() / self.white
    }
}

pub fn read_vertices(body: &mut Body, element: &Element, builder: &mut Builder) -> Result<()> {
    let position = Columns::find(element, [&["x"], &["y"], &["z"]]).context("its vertices lack `x`, `y` or `z`")?;
    let normal = Columns::find(element, [&["nx", "normal_x"], &["ny", "normal_y"], &["nz", "normal_z"]]);
    let uv = Columns::find(element, [&["s", "u", "texture_u", "texture_s"], &["t", "v", "texture_v", "texture_t"]]);
    let color = ColorColumns::find(element);
    body.check_room(element)?;
    let Polygons { positions, normals, uvs, colors, .. } = &mut builder.polygons;
    let as_position = |numbers: [f64; 3]| usable_position(numbers.into());
    let as_normal = |numbers: [f64; 3]| DVec3::from(numbers).normalize_or_zero().as_vec3();
    if let Some(rows) = body.take_even_rows(element) {
        *positions = rows.map(position.0, as_position);
        *normals = normal.map_or(Vec::new(), |normal| rows.map(normal.0, as_normal));
        *uvs = uv.map_or(Vec::new(), |uv| rows.map(uv.0, usable_uv));
        *colors = color.map_or(Vec::new(), |color| rows.map(color.columns.0, |numbers| color.scaled(numbers)));
    } else {
        positions.reserve_exact(element.rows as usize);
        body.for_each_row(element, |row| {
            positions.push(as_position(position.of(row)));
            normals.extend(normal.iter().map(|normal| as_normal(normal.of(row))));
            uvs.extend(uv.iter().map(|uv| usable_uv(uv.of(row))));
            colors.extend(color.iter().map(|color| color.of(row)));
            Ok(())
        })?;
    }
    builder.has_unusable_positions = positions.par_iter().any(|position| position.is_nan());
    Ok(())
}

fn usable_uv(uv: [f64; 2]) -> Vec2 {
    Some(DVec2::from(uv).as_vec2()).filter(|uv| uv.is_finite()).unwrap_or_default()
}

/// What the vertices have beside their positions.
#[derive(Clone, Copy)]
pub struct Vertices {
    count: usize,
    has_uvs: bool,
    has_colors: bool,
    has_zero_normals: bool,
}

impl Vertices {
    pub fn of(polygons: &Polygons) -> Self {
        Self {
            count: polygons.positions.len(),
            has_uvs: !polygons.uvs.is_empty(),
            has_colors: !polygons.colors.is_empty(),
            has_zero_normals: polygons.normals.contains(&Vec3::ZERO),
        }
    }

    fn corner(self, index: f64, normals: &[Vec3]) -> Corner {
        let vertex = whole_number(index).filter(|&vertex| (vertex as usize) < self.count);
        vertex.map_or([ABSENT; 3], |vertex| self.corner_of(vertex, normals))
    }

    fn corner_of(self, vertex: u32, normals: &[Vec3]) -> Corner {
        let lacks_normal = normals.is_empty() || (self.has_zero_normals && normals[vertex as usize] == Vec3::ZERO);
        [vertex, if self.has_uvs { vertex } else { ABSENT }, if lacks_normal { ABSENT } else { vertex }]
    }
}

/// A face's material is the number of its texture, or `texture_count` if it has none.
pub fn read_faces(
    body: &mut Body,
    element: &Element,
    vertices: Vertices,
    texture_count: usize,
    builder: &mut Builder,
) -> Result<()> {
    let indices = element.list(INDICES).context("its faces have no list called `vertex_indices`")?;
    if !builder.has_unusable_positions
        && let Some(rows) = body.take_plain_triangles(element, vertices.count)
    {
        return builder
            .add_triangles(rows, |row, polygons| row.vertices().map(|it| vertices.corner_of(it, &polygons.normals)));
    }
    let corner_uvs = element.list(&["texcoord"]);
    let texture = element.number(&["texnumber"]);
    let color = ColorColumns::find(element).filter(|_| !vertices.has_colors);
    let mut outline = Vec::new();
    // A vertex's corners mostly have the same coordinates, and are one vertex of the mesh only if they share them.
    let mut latest_uvs = vec![ABSENT; if corner_uvs.is_some() { vertices.count } else { 0 }];
    body.for_each_row(element, |row| {
        let Polygons { normals, uvs, .. } = &mut builder.polygons;
        outline.clear();
        outline.extend(row.list(indices).iter().map(|&index| vertices.corner(index, normals)));
        let own_uvs = corner_uvs.map_or(&[][..], |list| row.list(list).as_chunks().0);
        for (corner, &uv) in outline.iter_mut().zip(own_uvs) {
            let Some(latest) = latest_uvs.get_mut(corner[POSITION] as usize) else { continue };
            if uvs.get(*latest as usize) != Some(&usable_uv(uv)) {
                *latest = uvs.len() as u32;
                uvs.push(usable_uv(uv));
            }
            corner[UV] = *latest;
        }

        let number = texture.map_or(Some(0), |column| whole_number(row.number(column)));
        let material = number.map_or(texture_count, |number| texture_count.min(number as usize));
        let color = color.as_ref().map(|color| (255.0 * color.of(row)).round().as_u8vec3());
        builder.add_face(&mut outline, material, color)
    })
}

/// Each triangle shares an edge with the one before. An index of -1 starts a new strip.
pub fn read_strips(body: &mut Body, element: &Element, vertices: Vertices, builder: &mut Builder) -> Result<()> {
    let indices = element.list(INDICES).context("its strips have no list called `vertex_indices`")?;
    body.for_each_row(element, |row| {
        for strip in row.list(indices).split(|&index| index == -1.0) {
            for (number, &[a, b, c]) in strip.array_windows().enumerate() {
                // A repeated index only joins two strips.
                if a == b || b == c || c == a {
                    continue;
                }
                let wound = if number % 2 == 0 { [a, b, c] } else { [b, a, c] };
                let mut outline = wound.map(|index| vertices.corner(index, &builder.polygons.normals));
                builder.add_face(&mut outline, 0, None)?;
            }
        }
        Ok(())
    })
}

pub fn read_edges(body: &mut Body, element: &Element, material: usize, polygons: &mut Polygons) -> Result<()> {
    let columns = Columns::find(element, [&["vertex1", "v1"], &["vertex2", "v2"]]);
    let list = element.list(INDICES);
    let mut indices = Vec::new();
    body.for_each_row(element, |row| {
        let pair = columns.as_ref().map(|columns| columns.of(row));
        let chain = list.map_or(pair.as_slice().as_flattened(), |list| row.list(list));
        for ends in chain.array_windows() {
            let [from, to] = ends.map(|end| whole_number(end).filter(|&vertex| polygons.can_draw(vertex)));
            indices.extend(from.zip(to).map(<[u32; 2]>::from).into_iter().flatten());
        }
        Ok(())
    })?;
    polygons.loose.push(Loose { topology: Topology::Lines, indices, material });
    Ok(())
}
