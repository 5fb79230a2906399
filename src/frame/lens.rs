//! Depth of field. Each sample of a still picture looks from another point of a thin lens, through a window that is
//! shifted so that the plane in focus stays where it is (Haeberli and Akeley 1990).

use super::{channel::Channel, request::Request};
use crate::scene::{Projection, Settings};
use glam::{DVec3, Vec2};

/// A lens takes this many samples for each that a sharp picture does.
pub const LENS_SAMPLES: u32 = 8;

#[derive(Clone, Copy, Default)]
pub struct LensPoint {
    /// From the lens's middle, in view space.
    pub offset: DVec3,
    /// What that moves the picture by, in the plane at distance 1.
    pub shift: Vec2,
}

impl LensPoint {
    pub fn of(settings: &Settings, request: &Request) -> Self {
        let camera = request.camera;
        let has_lens = matches!(camera.projection, Projection::Perspective { .. }) && request.sample.count > 1;
        if !has_lens || request.is_draft || request.channel.is_some_and(Channel::is_data) {
            return Self::default();
        }
        // A sunflower's spiral covers a disc evenly (Vogel 1979).
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let index = request.sample.index as f32;
        let on_disc = ((index + 0.5) / request.sample.count as f32).sqrt() * Vec2::from_angle(GOLDEN_ANGLE * index);
        let slope = 0.5 * settings.aperture * on_disc;
        let distance = f64::from(settings.focus) * camera.position.distance(camera.target);
        Self { offset: distance * slope.as_dvec2().extend(0.0), shift: -slope }
    }
}
