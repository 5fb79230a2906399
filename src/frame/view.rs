//! What every pass knows of a frame: its request and plan, and the matrices that follow from them.

use super::{Channel, Output, Request, Sample, draw_list::Viewpoint, exposure, placements::Placements, plan::Plan};
use crate::{
    gpu::{Buffer, Recorder},
    gpu_scene::GpuScene,
    scene::{Bounds, Camera, Projection},
    shaders,
};
use anyhow::Result;
use glam::{DAffine3, DMat3, Mat4, Vec2, Vec4};
use std::ops::Deref;

/// The near plane, as a share of the distance at which things are being looked at. Reversed floating-point depth
/// is as precise whatever this is, so it only has to be too near to notice.
const NEAR_SHARE: f64 = 2e-5;

/// Temporal anti-aliasing goes round this many places in the pixel.
const TEMPORAL_SAMPLES: u32 = 8;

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
    pub parameters: shaders::View,
    /// `parameters`, for shaders.
    pub uniform: Buffer<shaders::View>,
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
        let view_from_world = DAffine3::from_mat3(rotation) * DAffine3::from_translation(-position);
        let looks_at_subject = scene.subject.distance_to(target) <= 4.0 * scene.subject.radius();
        let bounds = if looks_at_subject { scene.subject } else { scene.bounds };
        // Only an orthographic view loses precision to a far speck.
        let within_depth = if matches!(projection, Projection::Perspective { .. }) { scene.bounds } else { bounds };
        let (near, far) = depth_range(&request.camera, within_depth.transformed(&view_from_world));

        let size = request.size.as_vec2();
        let (perspective, half_height) = match projection {
            Projection::Perspective { fov } => (true, (fov.to_radians() / 2.0).tan() as f32),
            Projection::Orthographic { height } => (false, height as f32 / 2.0),
        };
        // Pixels run down the picture, as Vulkan's y does, and the view's y runs up.
        let plane_from_clip = Vec2::new(half_height * request.aspect, -half_height);
        let plan = Plan::new(scene, &request);
        let cycling = Sample { index: (rec.frame() % u64::from(TEMPORAL_SAMPLES)) as u32, count: TEMPORAL_SAMPLES };
        let sample = if plan.temporal { cycling } else { request.sample };
        let jitter =
            if request.channel.is_some_and(Channel::is_data) { Vec2::ZERO } else { 2.0 * sample.jitter() / size };
        let (depth, w) = match perspective {
            true => (Vec4::new(0.0, 0.0, 0.0, near), Vec4::NEG_Z),
            false => (Vec4::new(0.0, 0.0, 1.0, far) / (far - near), Vec4::W),
        };
        let steady = Mat4::from_cols(Vec4::X / plane_from_clip.x, Vec4::Y / plane_from_clip.y, depth, w).transpose();

        let ground = rotation.y_axis.extend(position.y - scene.floor.unwrap_or_default());
        let exposure = exposure::beforehand(scene, &request);
        let is_linear = request.output == Output::Linear;
        let parameters = shaders::View {
            clip_from_view: Mat4::from_translation(-jitter.extend(0.0)) * steady,
            world_from_view: Mat4::from_mat3(rotation.transpose().as_mat3()),
            size,
            plane_from_pixel_scale: 2.0 * plane_from_clip / size,
            plane_from_pixel_offset: plane_from_clip * (jitter - 1.0),
            perspective: perspective.into(),
            near,
            far,
            exposure,
            largest_radiance: if is_linear { LARGEST_LINEAR } else { half::f16::MAX.into() },
            display_white: if is_linear { exposure } else { 1.0 },
            bright: if is_linear { (exposure * exposure::brightest_matte(scene)).min(LARGEST_LINEAR) } else { 1.0 },
            emission_scale: scene.materials.emission_scale(),
            ground: ground.as_vec4(),
            noise_offset: (sample.index as f32 * 0.618_034).fract(),
            ..Default::default()
        };
        Ok(Self {
            request,
            plan,
            bounds,
            placements: Placements::new(rec, scene, &view_from_world)?,
            view_from_world,
            steady_projection: steady,
            parameters,
            uniform: rec.upload("view", &[parameters])?,
        })
    }

    pub fn viewpoint(&self) -> Viewpoint {
        // A still picture has every triangle, whether or not simpler meshes have been built meanwhile.
        let pixels = if self.temporal { self.size.y as f32 } else { f32::INFINITY };
        Viewpoint { clip_from_view: self.parameters.clip_from_view, pixels, range: None }
    }
}

/// The distances of the near and far planes, for a scene within `bounds` in view space.
fn depth_range(camera: &Camera, bounds: Bounds) -> (f32, f32) {
    let focus = camera.position.distance(camera.target);
    let radius = if bounds.radius() > 0.0 { bounds.radius() } else { focus };
    let (nearest, farthest) = if bounds.is_empty() { (0.0, focus) } else { (-bounds.max.z, -bounds.min.z) };
    let near = match camera.projection {
        Projection::Perspective { .. } => (NEAR_SHARE * focus.min(radius)).max(0.5 * nearest),
        Projection::Orthographic { .. } => (nearest - 0.1 * radius).max(0.0),
    };
    (near as f32, (farthest.max(near) + 0.1 * radius) as f32)
}
