//! Maps: what a texture varies in a material, and how it is laid on.

use glam::{Affine2, Vec2};
use serde::Serialize;
use strum::{Display, IntoStaticStr, VariantArray};

/// What a map varies: the material key of that name, or a shading normal. `Specular` is a grey one for
/// `specular_color`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum MapKey {
    BaseColor,
    Metallic,
    Roughness,
    SpecularColor,
    EdgeTint,
    Anisotropy,
    AnisotropyAngle,
    Coat,
    CoatColor,
    CoatRoughness,
    CoatAnisotropy,
    CoatAnisotropyAngle,
    SheenColor,
    SheenRoughness,
    EmissionColor,
    AmbientExposure,
    Opacity,
    Specular,
    Transmission,
    Iridescence,
    IridescenceThickness,
    Normal,
    CoatNormal,
    Height,
}

impl MapKey {
    #[doc(hidden)]
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();
}

/// What a map shows beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// Itself again.
    #[default]
    Repeat,
    /// Its outermost texels.
    Clamp,
    /// Itself and its mirror image by turns.
    Mirror,
}

/// A texture as one material uses it. Texture coordinates are scaled, then turned, and then moved by the offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Map {
    /// An index into the scene's textures.
    pub texture: usize,
    /// How often it repeats along `u` and `v`.
    pub scale: Vec2,
    /// Radians counter-clockwise.
    pub rotation: f32,
    /// Added last.
    pub offset: Vec2,
    /// Along the image's width and along its height.
    pub wrap: [Wrap; 2],
    /// Whether its texels show as sharp squares when they are larger than a pixel.
    pub nearest: bool,
    /// Whether it goes by the mesh's second set of texture coordinates.
    pub second_uvs: bool,
    /// Of a normal or height map.
    pub strength: f32,
    /// Of a map of `anisotropy_angle`: whether its red and green are a direction, which that key turns further.
    pub holds_directions: bool,
}

impl Default for Map {
    fn default() -> Self {
        Self {
            texture: 0,
            scale: Vec2::ONE,
            rotation: 0.0,
            offset: Vec2::ZERO,
            wrap: [Wrap::Repeat; 2],
            nearest: false,
            second_uvs: false,
            strength: 1.0,
            holds_directions: false,
        }
    }
}

impl Map {
    /// The image is the unit square, with its top row at 1.
    pub(crate) fn image_from_uv(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, self.rotation, self.offset)
    }
}
