//! Lights and the environment.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{
    choices::LightKind,
    keys::{ANY, COORDINATE, Field, Key, Keyed, NOT_NEGATIVE, POSITIVE, first, keyed},
};

keyed! {
    /// One of a scene file's `[[lights]]`. `docs/scene-format.md` gives the units.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Light {
        /// The file's `type`.
        kind as "type": LightKind = LightKind::Point, LightKind;
        /// Linear Rec. 709.
        color: Vec3 = Vec3::ONE, Color, NOT_NEGATIVE;
        /// Multiplies the colour.
        intensity: f32 = 1.0, Number, NOT_NEGATIVE;
        /// Of a point or spot light.
        position: DVec3 = DVec3::ZERO, Position, COORDINATE;
        /// The way the light travels, of unit length.
        direction: Vec3 = Vec3::NEG_Y, Direction;
        /// Where a point or spot light has faded to nothing. Left out, it is unlimited.
        range: Option<f32> = None, OptionalNumber, POSITIVE;
        /// Half-angles in degrees, with `inner_angle <= outer_angle <= 180`.
        inner_angle: f32 = 20.0, Number, 0.0..=180.0;
        /// Where a spot's light ends.
        outer_angle: f32 = 30.0, Number, f32::MIN_POSITIVE..=180.0;
        /// Softens shadows. For a directional light it is an angle in degrees.
        radius: f32 = 0.0, Number, NOT_NEGATIVE;
        /// Whether it casts any.
        shadows: bool = false, Flag;
        ..
        /// Whether it goes without them where many other lights matter more, as when a file leaves `shadows` out.
        shadows_are_optional: bool = false;
    }
}

/// A panorama that lights the scene and shows behind it.
#[derive(Clone)]
pub struct Environment {
    /// Equirectangular, finite and not negative. `None` stands for the built-in studio's.
    pub image: Option<Arc<image::Rgb32FImage>>,
    /// Multiplies the image.
    pub intensity: f32,
    /// Degrees counter-clockwise about +Y, seen from above.
    pub rotation: f32,
}

/// Images count as equal only if they are the same object.
impl PartialEq for Environment {
    fn eq(&self, other: &Self) -> bool {
        let keys = |it: &Self| (it.image.as_ref().map(Arc::as_ptr), it.intensity, it.rotation);
        keys(self) == keys(other)
    }
}

impl Default for Environment {
    fn default() -> Self {
        Self { image: None, intensity: 1.0, rotation: 0.0 }
    }
}
