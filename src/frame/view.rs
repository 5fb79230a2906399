//! What every pass knows of a frame: its request and plan, and the matrices that follow from them.

use super::{
    channel::Channel,
    clip_box::Viewpoint,
    lens::LensPoint,
    placements::Placements,
    plan::Plan,
    pre_exposure,
    request::{Output, Request, Sample, Tile},
};
use crate::{
    gpu::{Buffer, MapSamplers, Recorder},
    gpu_scene::GpuScene,
    scene::{Bounds, Camera, Projection},
    shaders::{self, MapsInput},
};
use anyhow::Result;
use glam::{DAffine3, DMat3, Mat4, Vec2, Vec4};
use std::ops::Deref;

/// The near plane, as a share of the distance at which things are being looked at. Reversed floating-point depth
/// is as precise whatever this is, so it only has to be too near to notice.
const NEAR_SHARE: f64 = 2e-5;

/// Temporal anti-aliasing goes round this many places in the pixel.
const TEMPORAL_SAMPLES: u32 = 8;

/// The models shade the ground out to this many times their radius.
const GROUND_RADII: f64 = 4.0;

/// This leaves room for sums in a 32-bit float.
const LARGEST_LINEAR: f32 = 1e32;

pub struct View {
    request: Request,
    pub plan: Plan,
    /// Around what matters in this view: the scene, without specks far from it unless the camera looks at one.
    pub bounds: Bounds,
    pub placements: Placements,
    pub view_from_world: DAffine3,
    /// `clip_from_view` without the jitter.
    pub steady_projection: Mat4,
    /// How far through the samples of a picture, or through the cycle of a moving one, this frame is.
    pub sample_share: f32,
    pub parameters: shaders::View,
    /// `parameters`, for shaders.
    pub uniform: Buffer<shaders::View>,
    samplers: MapSamplers,
    trilinear: MapSamplers,
}

impl Deref for View {
    type Target = Request;

    fn deref(&self) -> &Request {
        &self.request
    }
}

impl View {
    pub fn new(rec: &mut Recorder, scene: &GpuScene, request: Request) -> Result<Self> {
        let Camera { position, target, up, projection } = request.camera;
        let rotation: DMat3 = glam::dcamera::rh::view::look_at_mat3(position, target, up);
        let lens = LensPoint::of(&scene.settings, &request);
        let eye = position + rotation.transpose() * lens.offset;
        let view_from_world = DAffine3::from_mat3(rotation) * DAffine3::from_translation(-eye);
        let looks_at_subject = scene.subject.distance_to(target) <= 4.0 * scene.subject.radius();
        let bounds = if looks_at_subject { scene.subject } else { scene.bounds };
        // Only an orthographic view loses precision to a far speck.
        let within_depth = if matches!(projection, Projection::Perspective { .. }) { scene.bounds } else { bounds };
        let DepthRange { near, far } = depth_range(&request.camera, within_depth.transformed(&view_from_world));

        let size = request.size.as_vec2();
        let perspective = matches!(projection, Projection::Perspective { .. });
        let half_height = match projection {
            Projection::Perspective { fov } => (fov.to_radians() / 2.0).tan() as f32,
            Projection::Orthographic { height } => height as f32 / 2.0,
        };
        let aspect = request.picture_size.x as f32 / request.picture_size.y as f32;
        // Pixels run down the picture, as Vulkan's y does, and the view's y runs up.
        let half_plane = Vec2::new(half_height * aspect, -half_height);
        let depth_row =
            if perspective { Vec4::new(0.0, 0.0, 0.0, near) } else { Vec4::new(0.0, 0.0, 1.0, far) / (far - near) };
        let w_row = if perspective { Vec4::NEG_Z } else { Vec4::W };
        let steady = Mat4::from_cols(Vec4::X / half_plane.x, Vec4::Y / half_plane.y, depth_row, w_row).transpose();

        let plan = Plan::new(scene, &request);
        let cycling = Sample { index: (rec.frame() % u64::from(TEMPORAL_SAMPLES)) as u32, count: TEMPORAL_SAMPLES };
        let sample = if plan.temporal { cycling } else { request.sample };
        let jitter = if request.channel.is_some_and(Channel::is_data) { Vec2::ZERO } else { sample.jitter() };
        let Window { scale, shift } = Window::of(&request, jitter);
        let shift = shift + lens.shift / half_plane;
        let frame_from_picture =
            Mat4::from_scale(scale.recip().extend(1.0)) * Mat4::from_translation(-shift.extend(0.0));

        let ground = rotation.y_axis.extend(eye.y - scene.floor.unwrap_or_default());
        let under_models = scene.subject.center().with_y(scene.floor.unwrap_or_default());
        let exposure = pre_exposure::factor(scene, &request);
        let is_linear = request.output == Output::Linear;
        let parameters = shaders::View {
            clip_from_view: frame_from_picture * steady,
            world_from_view: Mat4::from_mat3(rotation.transpose().as_mat3()),
            size,
            plane_from_pixel_scale: 2.0 * half_plane * scale / size,
            plane_from_pixel_offset: half_plane * (shift - scale),
            perspective: perspective.into(),
            near,
            far,
            exposure,
            largest_radiance: if is_linear { LARGEST_LINEAR } else { half::f16::MAX.into() },
            display_white: if is_linear { exposure } else { 1.0 },
            bright: if is_linear { (exposure * pre_exposure::brightest_matte(scene)).min(LARGEST_LINEAR) } else { 1.0 },
            emission_scale: scene.materials.emission_scale(),
            ground: ground.as_vec4(),
            ground_center: view_from_world.transform_point3(under_models).as_vec3(),
            ground_radius: (GROUND_RADII * scene.subject.radius()).max(1e-18) as f32,
            lens_offset: lens.offset.as_vec3(),
            noise_offset: (sample.index as f32 * 0.618_034).fract(),
            ..Default::default()
        };
        let gpu = rec.gpu();
        let is_anisotropic = !request.temporal || gpu.tuning.anisotropic_while_moving;
        Ok(Self {
            samplers: if is_anisotropic { gpu.samplers.anisotropic } else { gpu.samplers.trilinear },
            trilinear: gpu.samplers.trilinear,
            request,
            plan,
            bounds,
            placements: Placements::new(rec, scene, &view_from_world)?,
            view_from_world,
            steady_projection: steady,
            sample_share: sample.index as f32 / sample.count as f32,
            parameters,
            uniform: rec.upload("view", &[parameters])?,
        })
    }

    pub fn maps(&self) -> MapsInput<'_> {
        MapsInput {
            repeating: &self.samplers.repeating,
            clamping: &self.samplers.clamping,
            trilinear_repeating: &self.trilinear.repeating,
            trilinear_clamping: &self.trilinear.clamping,
        }
    }

    /// At a distance of 1, or at any for an orthographic camera.
    pub fn picture_height(&self) -> f32 {
        self.parameters.size.y * self.parameters.plane_from_pixel_scale.y.abs()
    }

    pub fn viewpoint(&self) -> Viewpoint {
        // A still picture has every triangle, whether or not simpler meshes have been built meanwhile.
        let pixels = if self.temporal { self.size.y as f32 } else { f32::INFINITY };
        Viewpoint { clip_from_view: self.parameters.clip_from_view, pixels, range: None }
    }
}

/// Where a frame lies in the picture: the picture's clip coordinates are `scale` times the frame's, plus `shift`.
struct Window {
    scale: Vec2,
    shift: Vec2,
}

impl Window {
    /// `jitter` is in pixels.
    fn of(request: &Request, jitter: Vec2) -> Self {
        let size = request.size.as_vec2();
        if request.tile == Tile::WHOLE {
            return Self { scale: Vec2::ONE, shift: 2.0 * jitter / size };
        }
        let stride = request.tile.stride as f32;
        let picture_size = request.picture_size.as_vec2();
        // A tile's last pixel may lie past the picture's edge.
        let scale = stride * size / picture_size;
        let from_middle = request.tile.offset.as_vec2() + 0.5 - stride / 2.0 + jitter;
        Self { scale, shift: scale - 1.0 + 2.0 * from_middle / picture_size }
    }
}

/// The distances of the near and far planes.
struct DepthRange {
    near: f32,
    far: f32,
}

/// For a scene within `bounds` in view space.
fn depth_range(camera: &Camera, bounds: Bounds) -> DepthRange {
    let focus = camera.position.distance(camera.target);
    let radius = if bounds.radius() > 0.0 { bounds.radius() } else { focus };
    let nearest = if bounds.is_empty() { 0.0 } else { -bounds.max.z };
    let farthest = if bounds.is_empty() { focus } else { -bounds.min.z };
    let near = match camera.projection {
        Projection::Perspective { .. } => (NEAR_SHARE * focus.min(radius)).max(0.5 * nearest),
        Projection::Orthographic { .. } => (nearest - 0.1 * radius).max(0.0),
    };
    DepthRange { near: near as f32, far: (farthest.max(near) + 0.1 * radius) as f32 }
}
