//! Lights and the environment.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use strum::{Display, IntoStaticStr, VariantArray};

/// Which of a light's fields count, and how it falls off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum LightKind {
    /// Parallel rays, as from the sun.
    Directional,
    /// Falls off with the square of the distance.
    #[default]
    Point,
    /// A point light within a cone.
    Spot,
    /// The same radiance from every direction.
    Ambient,
}

/// One of a scene file's `[[lights]]`. `docs/scene-format.md` gives the units.
#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    /// The file's `type`.
    pub kind: LightKind,
    /// Linear Rec. 709.
    pub color: Vec3,
    /// Multiplies the colour.
    pub intensity: f32,
    /// Of a point or spot light.
    pub position: DVec3,
    /// The way the light travels, of unit length.
    pub direction: Vec3,
    /// Where a point or spot light has faded to nothing. Left out, it is unlimited.
    pub range: Option<f32>,
    /// Half-angles in degrees, with `inner_angle <= outer_angle <= 180`.
    pub inner_angle: f32,
    /// Where a spot's light ends.
    pub outer_angle: f32,
    /// Whether it casts any.
    pub shadows: bool,
    /// Whether it goes without them where many other lights matter more, as when a file leaves `shadows` out.
    pub shadows_are_optional: bool,
    /// Softens shadows. For a directional light it is an angle in degrees.
    pub radius: f32,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::Point,
            color: Vec3::ONE,
            intensity: 1.0,
            position: DVec3::ZERO,
            direction: Vec3::NEG_Y,
            range: None,
            inner_angle: 20.0,
            outer_angle: 30.0,
            shadows: false,
            shadows_are_optional: false,
            radius: 0.0,
        }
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
