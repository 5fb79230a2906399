//! Which clusters a viewpoint can see, at what level of detail, and in what order to draw them.

use crate::{
    gpu::{Attribute, Buffer, Faces, Format, Recorder},
    gpu_scene::{Cluster, Extent, GpuScene},
    shaders::DrawCommand,
};
use anyhow::Result;
use glam::{Affine3A, DAffine3, Mat4, Vec2, Vec4, Vec4Swizzles};
use std::ops::Range;

/// A simplified level serves while it strays less than this many pixels from the original.
const TOLERANCE: f32 = 0.5;

/// Every instance in view space. The translations are taken in `f64`, so a far-off scene holds still.
pub struct Placements {
    view_from_mesh: Vec<Affine3A>,
    /// The vertex shader's `view_x` to `normal_z`.
    pub rows: [Attribute; 6],
}

impl Placements {
    pub fn new(rec: &mut Recorder, scene: &GpuScene, view_from_world: &DAffine3) -> Result<Self> {
        let place = |instance: &crate::scene::Instance| {
            let origin = scene.geometry.sources[instance.mesh].origin;
            let placed = *view_from_world * instance.world_from_model * DAffine3::from_translation(origin);
            let inverse = placed.matrix3.inverse();
            let inverse = inverse / inverse.x_axis.length();
            let rows = Mat4::from(placed.as_affine3a()).transpose();
            let normal_row = |axis| inverse.col(axis).extend(origin[axis]).as_vec4();
            (placed.as_affine3a(), [rows.x_axis, rows.y_axis, rows.z_axis, normal_row(0), normal_row(1), normal_row(2)])
        };
        let (view_from_mesh, rows): (_, Vec<_>) = scene.instances.iter().map(place).unzip();
        let buffer: Buffer<[Vec4; 6]> = rec.upload("instances", &rows)?;
        let rows = std::array::from_fn(|row| buffer.per_instance(Format::R32G32B32A32_SFLOAT, row * size_of::<Vec4>()));
        Ok(Self { view_from_mesh, rows })
    }
}

/// The camera, or a light that casts shadows.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewpoint {
    pub clip_from_view: Mat4,
    /// The height of its target. If that is infinite, nothing is simplified.
    pub pixels: f32,
    /// Nothing further along its axis matters.
    pub range: Option<f32>,
}

#[derive(Clone, Copy)]
pub struct Draw {
    pub command: DrawCommand,
    pub material: u32,
    pub faces: Faces,
    pub bounds: ClipBox,
}

/// A box in clip space, as its centre and three half-edges.
#[derive(Clone, Copy)]
pub struct ClipBox {
    center: Vec4,
    axes: [Vec4; 3],
}

impl ClipBox {
    fn new(clip_from_mesh: &Mat4, extent: &Extent) -> Self {
        let half = (extent.max - extent.min) / 2.0;
        Self {
            center: clip_from_mesh * extent.center().extend(1.0),
            axes: [0, 1, 2].map(|i| clip_from_mesh.col(i) * half[i]),
        }
    }

    /// The least and greatest of a linear function over the box.
    fn range(&self, function: impl Fn(Vec4) -> Vec4) -> (Vec4, Vec4) {
        let (middle, reach) = (function(self.center), self.axes.iter().map(|&axis| function(axis).abs()).sum::<Vec4>());
        (middle - reach, middle + reach)
    }

    fn is_outside(&self, range: Option<f32>) -> bool {
        let inside_sides = self.range(|p| p.wwww() + p.xxyy() * Vec4::new(1.0, -1.0, 1.0, -1.0)).1;
        let inside_ends = self.range(|p| Vec4::new(p.z, p.w - p.z, -p.w, 0.0)).1 + Vec4::Z * range.unwrap_or(f32::MAX);
        inside_sides.min(inside_ends).min_element() < 0.0
    }

    fn is_past_near_plane(&self) -> bool {
        self.range(|p| p.wwww() - p.zzzz()).0.x > 0.0
    }

    /// Grows with the distance, for either kind of projection.
    fn order(&self) -> f32 {
        self.center.w - self.center.z
    }

    /// The rectangle that it covers, from -1 to 1, and its nearest depth.
    pub fn footprint(&self) -> (Vec2, Vec2, f32) {
        if !self.is_past_near_plane() {
            return (Vec2::NEG_ONE, Vec2::ONE, 1.0);
        }
        let corners = (0..8).map(|corner| {
            let side = |axis: usize| if corner >> axis & 1 == 0 { self.axes[axis] } else { -self.axes[axis] };
            let point = self.center + side(0) + side(1) + side(2);
            point / point.w
        });
        let (low, high) = corners.fold((Vec4::MAX, Vec4::MIN), |(low, high), point| (low.min(point), high.max(point)));
        (low.xy().clamp(Vec2::NEG_ONE, Vec2::ONE), high.xy().clamp(Vec2::NEG_ONE, Vec2::ONE), high.z)
    }
}

/// The draws whose material is `wanted`, nearest first, or in the scene's order if it isn't optimised.
pub fn build(scene: &GpuScene, placements: &Placements, from: &Viewpoint, wanted: impl Fn(usize) -> bool) -> Vec<Draw> {
    let optimize = scene.settings.optimize;
    let pixels_per_unit = 0.5 * from.pixels * from.clip_from_view.row(1).xyz().length();
    let mut draws = Vec::new();
    for (index, (instance, view_from_mesh)) in scene.instances.iter().zip(&placements.view_from_mesh).enumerate() {
        let mesh = &scene.geometry.meshes[instance.mesh];
        let clip_from_mesh = from.clip_from_view * Mat4::from(*view_from_mesh);
        if optimize && ClipBox::new(&clip_from_mesh, &mesh.extent).is_outside(from.range) {
            continue;
        }
        let linear = view_from_mesh.matrix3;
        let scale =
            [linear.x_axis, linear.y_axis, linear.z_axis].into_iter().map(|axis| axis.length()).fold(0.0, f32::max);
        let clockwise = (linear * scale.recip()).determinant() < 0.0;
        for cluster @ Cluster { levels, .. } in &mesh.clusters {
            let (material, bounds) = (instance.materials[cluster.part], ClipBox::new(&clip_from_mesh, &cluster.extent));
            if !wanted(material) || (optimize && bounds.is_outside(from.range)) {
                continue;
            }
            let tolerance = TOLERANCE * bounds.range(|p| p).0.w / (pixels_per_unit * scale);
            let level = levels.iter().rfind(|level| optimize && level.error < tolerance).unwrap_or(&levels[0]);
            // The inside of a solid shows only through its own surface, or where the near plane cuts it open.
            let hides_inside = optimize
                && scene.materials.is_opaque(material)
                && cluster.solid.is_some_and(|solid| ClipBox::new(&clip_from_mesh, &solid).is_past_near_plane());
            let command = DrawCommand {
                index_count: level.indices.len() as u32,
                instance_count: 1,
                first_index: mesh.first_index + level.indices.start,
                vertex_offset: mesh.first_vertex,
                first_instance: index as u32,
            };
            let faces = Faces { cull_back: hides_inside || !scene.settings.back_faces, clockwise };
            draws.push(Draw { command, material: material as u32, faces, bounds });
        }
    }
    if optimize {
        draws.sort_by(|a, b| a.bounds.order().total_cmp(&b.bounds.order()));
    }
    draws
}

/// A GPU gains more from few changes of state than from strict depth order, and a software driver the opposite.
pub fn batch(rec: &Recorder, draws: &mut [Draw]) {
    if !rec.gpu().is_software() {
        draws.sort_by_key(|draw| (draw.material, draw.faces));
    }
}

pub fn upload(rec: &mut Recorder, draws: &[Draw]) -> Result<Buffer<DrawCommand>> {
    rec.upload("draws", &Vec::from_iter(draws.iter().map(|draw| draw.command)))
}

/// The runs of draws that one call can make, each with its first draw.
pub fn runs(draws: &[Draw]) -> impl Iterator<Item = (Range<usize>, Draw)> {
    draws.chunk_by(|a, b| (a.material, a.faces) == (b.material, b.faces)).scan(0, |end, run| {
        *end += run.len();
        Some((*end - run.len()..*end, run[0]))
    })
}
