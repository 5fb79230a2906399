//! Lights and the environment.

use std::{f32::consts::PI, sync::Arc};

use glam::{DQuat, DVec3, Vec2, Vec3};

use super::{
    choices::LightKind,
    keys::{ANY, COORDINATE, Field, Key, Keyed, NOT_NEGATIVE, POSITIVE, SIDE, first, keyed},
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
        /// Of a point, spot or area light.
        position: DVec3 = DVec3::ZERO, Position, COORDINATE;
        /// The way the light travels, of unit length.
        direction: Vec3 = Vec3::NEG_Y, Direction;
        /// Where a point or spot light has faded to nothing. Left out, it is unlimited.
        range: Option<f32> = None, OptionalNumber, POSITIVE;
        /// Half-angles in degrees, with `inner_angle <= outer_angle <= 180`.
        inner_angle: f32 = 20.0, Number, 0.0..=180.0;
        /// Where a spot's light ends.
        outer_angle: f32 = 30.0, Number, f32::MIN_POSITIVE..=180.0;
        /// Softens shadows and widens highlights. For a directional light it is an angle in degrees.
        radius: f32 = 0.0, Number, NOT_NEGATIVE;
        /// A rectangle's level side.
        width: f32 = 1.0, Number, SIDE;
        /// Its other side.
        height: f32 = 1.0, Number, SIDE;
        /// Degrees that a rectangle is turned about its direction, counter-clockwise as what it lights sees it.
        roll: f32 = 0.0, Number, ANY;
        /// Whether it casts any.
        shadows: bool = false, Flag;
        ..
        /// Whether it goes without them where many other lights matter more, as when a file leaves `shadows` out.
        shadows_are_optional: bool = false;
    }
}

impl Light {
    /// Its `range`, if its kind has one.
    pub(crate) fn reach(&self) -> Option<f32> {
        self.range.filter(|_| matches!(self.kind, LightKind::Point | LightKind::Spot))
    }

    /// Its `radius`, or for a rectangle that of a disc of the same area.
    pub(crate) fn round_radius(&self) -> f32 {
        if self.kind == LightKind::Rectangle { (self.width * self.height / PI).sqrt() } else { self.radius }
    }

    /// For a directional light, the tangent of its `radius`, which must stay finite.
    pub(crate) fn angular_size(&self) -> f32 {
        const WIDEST_DEGREES: f32 = 80.0;
        self.radius.min(WIDEST_DEGREES).to_radians().tan()
    }

    /// From an area light's centre to the middles of two of its edges.
    pub(crate) fn half_sides(&self) -> [DVec3; 2] {
        let forward = self.direction.as_dvec3().normalize_or(DVec3::NEG_Y);
        let level = DVec3::Y.cross(forward).try_normalize().unwrap_or(DVec3::X);
        let across = DQuat::from_axis_angle(forward, f64::from(self.roll).to_radians()) * level;
        let half_size = match self.kind {
            LightKind::Rectangle => Vec2::new(self.width, self.height) / 2.0,
            _ => Vec2::splat(self.radius),
        };
        [across * f64::from(half_size.x), forward.cross(across) * f64::from(half_size.y)]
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
