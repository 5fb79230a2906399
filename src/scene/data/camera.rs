//! Cameras, and framing the models where a scene does not place one.

use glam::{DMat3, DVec2, DVec3, Vec3, Vec3Swizzles, dvec3, vec3};
use rayon::prelude::*;

use super::{Bounds, Mesh, Scene};

const DEFAULT_AZIMUTH: f64 = 35.0;
const DEFAULT_ELEVATION: f64 = 20.0;
/// The share of the picture's width or height that framed models span.
const FILL: f64 = 0.88;
/// Framing looks at about this many vertices.
pub const SAMPLES: usize = 100_000;

/// How a camera flattens space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Rays that meet at the eye.
    Perspective {
        /// The vertical field of view, in degrees.
        fov: f64,
    },
    /// Parallel rays.
    Orthographic {
        /// Of what it sees, in scene units.
        height: f64,
    },
}

impl Default for Projection {
    fn default() -> Self {
        Self::Perspective { fov: 40.0 }
    }
}

/// A camera with nothing left open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Of the eye.
    pub position: DVec3,
    /// The point at the picture's centre.
    pub target: DVec3,
    /// Of unit length, and never parallel to the view.
    pub up: DVec3,
    /// Its lens.
    pub projection: Projection,
}

/// The `[camera]` table of a scene file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CameraSettings {
    /// Left out, the camera frames the models.
    pub position: Option<DVec3>,
    /// Left out, the models' centre.
    pub target: Option<DVec3>,
    /// Left out, +Y.
    pub up: Option<DVec3>,
    /// Its lens.
    pub projection: Projection,
    /// Degrees counter-clockwise about the up axis. With +Y up, 0 looks from +Z and 90 from +X.
    pub azimuth: Option<f64>,
    /// Degrees above the horizon.
    pub elevation: Option<f64>,
    /// Divides the distance to the target, or an orthographic camera's height.
    pub zoom: Option<f64>,
}

impl From<Camera> for CameraSettings {
    fn from(Camera { position, target, up, projection }: Camera) -> Self {
        Self { position: Some(position), target: Some(target), up: Some(up), projection, ..Self::default() }
    }
}

pub(crate) fn resolve(scene: &Scene, aspect: f64) -> Camera {
    let settings = &scene.camera;
    let up = settings.up.and_then(DVec3::try_normalize).unwrap_or(DVec3::Y);
    let (mut position, target) = match settings.position {
        Some(position) => placed(scene, position, up),
        None => {
            let azimuth = settings.azimuth.unwrap_or(DEFAULT_AZIMUTH);
            let back = towards_camera(up, azimuth, settings.elevation.unwrap_or(DEFAULT_ELEVATION));
            framed(scene, back, usable_up(up, back, azimuth), aspect)
        }
    };
    let mut projection = settings.projection;
    match (&mut projection, settings.zoom) {
        (Projection::Perspective { .. }, Some(zoom)) => position = target + (position - target) / zoom,
        (Projection::Orthographic { height }, Some(zoom)) => *height /= zoom,
        (_, None) => {}
    }
    let azimuth = settings.azimuth.unwrap_or(if settings.position.is_some() { 0.0 } else { DEFAULT_AZIMUTH });
    Camera { position, target, up: usable_up(up, (position - target).normalize(), azimuth), projection }
}

/// Axes for azimuth and elevation: Y is up, and Z is as near to the world's +Z as it can be.
fn horizon(up: DVec3) -> DMat3 {
    let front = DVec3::Z.reject_from_normalized(up).try_normalize().unwrap_or(DVec3::NEG_Y);
    DMat3::from_cols(up.cross(front), up, front)
}

fn towards_camera(up: DVec3, azimuth: f64, elevation: f64) -> DVec3 {
    let azimuth = azimuth.to_radians();
    let elevation = elevation.to_radians();
    horizon(up) * dvec3(azimuth.sin() * elevation.cos(), elevation.sin(), azimuth.cos() * elevation.cos())
}

/// Looking straight up or down, the top of the picture is where it would be just short of that.
fn usable_up(up: DVec3, back: DVec3, azimuth: f64) -> DVec3 {
    if up.cross(back).length() > 1e-6 { up } else { -up.dot(back).signum() * towards_camera(up, azimuth, 0.0) }
}

/// The position and target of a camera that has a position, which azimuth and elevation swing around the target.
fn placed(scene: &Scene, position: DVec3, up: DVec3) -> (DVec3, DVec3) {
    let settings = &scene.camera;
    let mut target = settings.target.unwrap_or_else(|| scene.subject_bounds().center());
    if (position - target).try_normalize().is_none() {
        target = position - horizon(up).z_axis * position.length().max(1.0);
    }
    if settings.azimuth.is_none() && settings.elevation.is_none() {
        return (position, target);
    }
    let offset = horizon(up).transpose() * (position - target);
    let azimuth = settings.azimuth.unwrap_or(offset.x.atan2(offset.z).to_degrees());
    let elevation = settings.elevation.unwrap_or(offset.y.atan2(offset.xz().length()).to_degrees());
    (target + towards_camera(up, azimuth, elevation) * offset.length(), target)
}

/// The position and target of the nearest camera that looks along `-back` and sees everything.
pub(crate) fn framed(scene: &Scene, back: DVec3, up: DVec3, aspect: f64) -> (DVec3, DVec3) {
    let right = up.cross(back).normalize();
    let world_from_view = DMat3::from_cols(right, back.cross(right), back);
    let bounds = scene.reach().map_or_else(|| scene.subject_bounds(), |reach| Bounds::of(reach.iter().copied()));
    let pivot = scene.camera.target.unwrap_or(bounds.center());
    let mut points = scene.reach().map_or_else(|| sample_points(scene, SAMPLES), <[_]>::to_vec);
    if scene.reach().is_none() && bounds != scene.bounds() {
        points.retain(|point| bounds.distance_to(*point) <= 1e-6 * bounds.radius());
        // An even sample may miss what is outermost in the subject, where a speck took its place.
        if Bounds::of(points.iter().copied()).radius() < 0.95 * bounds.radius() {
            points = bounds.corners().into();
        }
    }
    if points.is_empty() || bounds.radius() == 0.0 {
        points = Bounds { min: pivot - 1.0, max: pivot + 1.0 }.corners().into();
    }
    let view_from_world = world_from_view.transpose();
    points.iter_mut().for_each(|point| *point = view_from_world * (*point - pivot));
    let seen = Bounds::of(points.iter().copied());

    let may_shift = scene.camera.target.is_none();
    let eye = match scene.camera.projection {
        Projection::Orthographic { .. } => {
            let across = if may_shift { seen.center().xy() } else { DVec2::ZERO };
            across.extend(seen.max.z.max(0.0) + 2.0 * seen.radius())
        }
        Projection::Perspective { fov } => {
            let aspect = if aspect.is_normal() { aspect.abs() } else { 1.0 };
            let slope = DVec2::new(aspect, 1.0) * (fov.to_radians() / 2.0).tan() * FILL;
            // Push each side of the view's pyramid in until it touches a point; opposite sides then meet at the eye.
            let reach = |sign: f64| points.iter().fold(DVec2::MIN, |most, p| most.max(sign * p.xy() + slope * p.z));
            let high = reach(1.0);
            let low = reach(-1.0);
            let half_span = if may_shift { high.midpoint(low) } else { high.max(low) };
            let distance = (half_span / slope).max_element().max(seen.max.z.max(0.0) + 0.1 * seen.radius());
            let across = if may_shift { centered(&points, ((high - low) / 2.0).extend(distance)) } else { DVec2::ZERO };
            across.extend(distance)
        }
    };
    (pivot + world_from_view * eye, pivot + world_from_view * eye.with_z(0.0))
}

/// Where to move the eye sideways for equal margins. Each round balances the two points that are outermost so far.
fn centered(points: &[DVec3], mut eye: DVec3) -> DVec2 {
    for axis in [0, 1].repeat(4) {
        let mut low = (f64::MAX, 1.0);
        let mut high = (f64::MIN, 1.0);
        for point in points {
            let nearness = (eye.z - point.z).recip();
            let projected = ((point[axis] - eye[axis]) * nearness, nearness);
            low = if projected.0 < low.0 { projected } else { low };
            high = if projected.0 > high.0 { projected } else { high };
        }
        eye[axis] += (low.0 + high.0) / (low.1 + high.1);
    }
    eye.xy()
}

/// Every vertex in world space; for a large scene, an even sample and each mesh's outermost vertices.
pub fn sample_points(scene: &Scene, count: usize) -> Vec<DVec3> {
    let total: usize = scene.instances.iter().map(|instance| scene.meshes[instance.mesh].positions.len()).sum();
    let stride = total.div_ceil(count).max(1);
    let sample = |mesh: &Mesh| {
        let extremes = if stride > 1 { outermost(&mesh.positions) } else { Vec::new() };
        Vec::from_iter(mesh.positions.iter().step_by(stride).chain(&extremes).map(|p| mesh.origin + p.as_dvec3()))
    };
    let samples: Vec<_> = scene.meshes.par_iter().map(|mesh| sample(mesh)).collect();
    let placed = scene.instances.iter().flat_map(|instance| {
        samples[instance.mesh].iter().map(|point| instance.world_from_model.transform_point3(*point))
    });
    placed.collect()
}

/// The farthest points towards a cube's faces, edges and corners. An even sample would miss a floor's four corners.
fn outermost(points: &[Vec3]) -> Vec<Vec3> {
    let directions =
        (0..27).filter(|&i| i != 13).map(|i| vec3((i % 3) as f32, (i / 3 % 3) as f32, (i / 9) as f32) - 1.0);
    let farthest = |direction: Vec3| {
        let mut best = (f32::MIN, None);
        for point in points {
            if point.dot(direction) > best.0 {
                best = (point.dot(direction), Some(point));
            }
        }
        best.1.copied()
    };
    Vec::from_iter(directions).into_par_iter().filter_map(farthest).collect()
}
