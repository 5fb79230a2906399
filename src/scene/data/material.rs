//! Materials, and the one table of their keys that scene files, `info` and editors all go by.

use std::{collections::BTreeMap, fmt, ops::RangeInclusive};

use anyhow::{Result, bail, ensure};
use glam::Vec3;
use serde::Serialize;

use super::{
    Map, MapKey,
    keys::{ANY, FRACTION, NOT_NEGATIVE},
    messages::{describe_range, suggestion},
};

/// Declares the struct, its defaults and its key table from one list, so that they cannot disagree.
macro_rules! material {
    ($($(#[$doc:meta])* $key:ident: $type:ty = $default:expr, $kind:ident, $range:expr;)*) => {
        /// How a surface looks. `docs/materials.md` gives each key's formula.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Material {
            /// As its library or scene file has it.
            pub name: String,
            $($(#[$doc])* pub $key: $type,)*
            /// Each multiplies its key.
            pub maps: BTreeMap<MapKey, Map>,
            /// Whether the mesh's colours multiply `base_color`.
            pub vertex_colors: bool,
            /// With those, whether their alpha multiplies `opacity`.
            pub vertex_opacity: bool,
        }

        impl Default for Material {
            fn default() -> Self {
                Self {
                    name: String::new(),
                    $($key: $default,)*
                    maps: BTreeMap::new(),
                    vertex_colors: false,
                    vertex_opacity: false,
                }
            }
        }

        impl Material {
            #[doc(hidden)]
            pub const KEYS: &'static [MaterialKey] = &[$(MaterialKey {
                name: stringify!($key),
                kind: KeyKind::$kind,
                range: $range,
                read: |material| material.$key.into(),
                write: |material, value| material.$key = Field::from_value(value),
            },)*];
        }
    };
}

material! {
    /// Albedo of the dielectric part, and reflectivity of the metal part.
    base_color: Vec3 = Vec3::splat(0.8), Color, FRACTION;
    /// The share that is metal.
    metallic: f32 = 0.0, Number, FRACTION;
    /// The square root of GGX's alpha.
    roughness: f32 = 0.5, Number, FRACTION;
    /// Reflectance of the dielectric part at normal incidence.
    specular_color: Vec3 = Vec3::splat(0.04), Color, FRACTION;
    /// The metal part's colour towards grazing angles.
    edge_tint: Vec3 = Vec3::ONE, Color, FRACTION;
    /// How far the highlight stretches along the tangent.
    anisotropy: f32 = 0.0, Number, FRACTION;
    /// Degrees counter-clockwise about the normal.
    anisotropy_angle: f32 = 0.0, Angle, ANY;
    /// Whether `anisotropy` only widens the highlight along the tangent, as glTF's does.
    anisotropy_widens: bool = false, Flag, FRACTION;
    /// The weight of a clear layer over the base.
    coat: f32 = 0.0, Number, FRACTION;
    /// Tints what passes through the coat.
    coat_color: Vec3 = Vec3::ONE, Color, FRACTION;
    /// The coat's own `roughness`.
    coat_roughness: f32 = 0.1, Number, FRACTION;
    /// The coat's own `anisotropy`.
    coat_anisotropy: f32 = 0.0, Number, FRACTION;
    /// Turns the mesh's tangent for the coat.
    coat_anisotropy_angle: f32 = 0.0, Angle, ANY;
    /// Whether the coat ignores the base's normal and height maps.
    coat_is_smooth: bool = false, Flag, FRACTION;
    /// The weight of a thin film on the base, whose colour turns with the angle.
    iridescence: f32 = 0.0, Number, FRACTION;
    /// The film's, in nanometres.
    iridescence_thickness: f32 = 400.0, Number, 0.0..=4000.0;
    /// The film's index of refraction.
    iridescence_ior: f32 = 1.3, Number, 1.0..=5.0;
    /// Of the fibres on top. Black is none.
    sheen_color: Vec3 = Vec3::ZERO, Color, FRACTION;
    /// The lower, the nearer the sheen keeps to grazing angles.
    sheen_roughness: f32 = 0.3, Number, FRACTION;
    /// Radiance.
    emission_color: Vec3 = Vec3::ZERO, Color, NOT_NEGATIVE;
    /// The share of ambient and environment light that arrives.
    ambient_exposure: f32 = 1.0, Number, FRACTION;
    /// Whether it shows its `base_color` as it is, whatever the light.
    unlit: bool = false, Flag, FRACTION;
    /// Coverage.
    opacity: f32 = 1.0, Number, FRACTION;
    /// With a cutoff the surface is either there or not.
    alpha_cutoff: Option<f32> = None, OptionalNumber, FRACTION;
    /// Whether the camera looks through the backs of its faces.
    one_sided: bool = false, Flag, FRACTION;
    /// The share of the diffuse part that passes through instead.
    transmission: f32 = 0.0, Number, FRACTION;
    /// The index of refraction.
    ior: f32 = 1.5, Number, 1.0..=10.0;
    /// How far a solid parts light into its colours: 20 over its Abbe number.
    dispersion: f32 = 0.0, Number, 0.0..=20.0;
    /// 0 is a thin wall.
    thickness: f32 = 0.0, Number, NOT_NEGATIVE;
    /// What is left of white light after `attenuation_distance` inside.
    attenuation_color: Vec3 = Vec3::ONE, Color, FRACTION;
    /// In scene units.
    attenuation_distance: f32 = 1.0, Number, f32::MIN_POSITIVE..=f32::MAX;
    /// The share of diffuse light that travels under the surface.
    subsurface: f32 = 0.0, Number, FRACTION;
    /// In scene units, per channel.
    subsurface_radius: Vec3 = Vec3::splat(0.01), Lengths, NOT_NEGATIVE;
    /// Where a mesh has no texture coordinates, the tangent runs around this axis of the model. Of any length but 0.
    tangent_axis: Option<Vec3> = None, OptionalDirection, ANY;
    /// Whether its maps' texels show as sharp squares.
    nearest_filter: bool = false, Flag, FRACTION;
    /// Whether green points down in its normal maps.
    directx_normals: bool = false, Flag, FRACTION;
}

impl Material {
    /// Sets one key by name, and no other. The error says what would have been valid.
    pub fn set(&mut self, key: &str, value: impl Into<KeyValue>) -> Result<()> {
        MaterialKey::named(key)?.set(self, value.into())
    }

    /// Reads one key by name.
    pub fn get(&self, key: &str) -> Result<KeyValue> {
        Ok(MaterialKey::named(key)?.get(self))
    }

    /// Gives each key the nearest value that it may have.
    pub(crate) fn clamp_keys(&mut self) {
        for key in Self::KEYS {
            if let value @ (KeyValue::Number(_) | KeyValue::Triple(_)) = key.get(self) {
                key.set_clamped(self, Vec3::from_value(value).map(|part| if part.is_nan() { 0.0 } else { part }));
            }
        }
    }

    /// The keys whose values differ.
    pub(crate) fn differences(&self, other: &Self) -> impl Iterator<Item = &'static MaterialKey> {
        Self::KEYS.iter().filter(|key| key.get(self) != key.get(other))
    }

    /// Takes on what was changed between `before` and `after`, and keeps the rest.
    pub(crate) fn follow(&mut self, before: &Self, after: &Self) {
        before.differences(after).for_each(|key| (key.write)(self, key.get(after)));
    }
}

impl MapKey {
    /// The key that this map multiplies. `Specular`, `Height` and those of normals have none.
    #[doc(hidden)]
    pub fn material_key(self) -> Option<&'static MaterialKey> {
        let name: &str = self.into();
        Material::KEYS.iter().find(|key| key.name == name)
    }
}

/// The reflectance at normal incidence of a dielectric in air.
pub(crate) fn reflectance(ior: f32) -> f32 {
    ((ior - 1.0) / (ior + 1.0)).powi(2)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum KeyKind {
    Number,
    /// A number of degrees.
    Angle,
    Color,
    /// A length for each colour channel.
    Lengths,
    OptionalNumber,
    OptionalDirection,
    Flag,
}

/// The value of any material key.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum KeyValue {
    /// It also serves for three equal ones.
    Number(f32),
    /// A colour, a direction or three lengths.
    Triple(Vec3),
    /// On or off.
    Flag(bool),
    /// For a key that may be left out.
    Unset,
}

#[derive(Debug)]
#[doc(hidden)]
pub struct MaterialKey {
    pub name: &'static str,
    pub kind: KeyKind,
    /// Of each component.
    pub range: RangeInclusive<f32>,
    read: fn(&Material) -> KeyValue,
    write: fn(&mut Material, KeyValue),
}

impl PartialEq for MaterialKey {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[doc(hidden)]
impl MaterialKey {
    pub fn named(name: &str) -> Result<&'static Self> {
        match Material::KEYS.iter().find(|key| key.name == name) {
            Some(key) => Ok(key),
            None => bail!("unknown material key `{name}`; {}", suggestion(name, Material::KEYS.iter().map(|k| k.name))),
        }
    }

    pub fn get(&self, material: &Material) -> KeyValue {
        (self.read)(material)
    }

    /// One number serves for three equal ones.
    pub fn set(&self, material: &mut Material, value: KeyValue) -> Result<()> {
        let name = self.name;
        match (self.kind, value) {
            (KeyKind::OptionalNumber | KeyKind::OptionalDirection, KeyValue::Unset) => {}
            (_, KeyValue::Unset) => bail!("`{name}` needs a value"),
            (KeyKind::Flag, KeyValue::Flag(_)) => {}
            (KeyKind::Flag, _) => bail!("`{name}` must be true or false"),
            (_, KeyValue::Flag(_)) => bail!("`{name}` must be a number"),
            (KeyKind::Number | KeyKind::Angle | KeyKind::OptionalNumber, KeyValue::Triple(_)) => {
                bail!("`{name}` must be one number")
            }
            (KeyKind::OptionalDirection, KeyValue::Number(_) | KeyValue::Triple(Vec3::ZERO)) => {
                bail!("`{name}` must be a direction, such as [0, 1, 0]")
            }
            _ => ensure!(
                Vec3::from_value(value).to_array().iter().all(|part| self.range.contains(part)),
                "`{name}` is {value}, but must be {}",
                describe_range(*self.range.start(), *self.range.end())
            ),
        }
        (self.write)(material, value);
        Ok(())
    }

    pub(crate) fn multiply(&self, material: &mut Material, factor: f32) {
        self.set_clamped(material, Vec3::from_value(self.get(material)) * factor);
    }

    /// Sets the nearest valid value. A key of one number takes the first of the three.
    pub(crate) fn set_clamped(&self, material: &mut Material, value: Vec3) {
        let least = Vec3::splat(*self.range.start());
        let most = Vec3::splat(*self.range.end());
        (self.write)(material, value.clamp(least, most).into());
    }
}

impl fmt::Display for KeyValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Triple(triple) if *triple == Vec3::splat(triple.x) => triple.x.fmt(f),
            Self::Triple(triple) => triple.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Unset => f.write_str("none"),
        }
    }
}

impl From<f32> for KeyValue {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for KeyValue {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<Vec3> for KeyValue {
    fn from(triple: Vec3) -> Self {
        Self::Triple(triple)
    }
}

impl<T: Into<KeyValue>> From<Option<T>> for KeyValue {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unset, Into::into)
    }
}

trait Field {
    fn from_value(value: KeyValue) -> Self;
}

impl Field for Vec3 {
    fn from_value(value: KeyValue) -> Self {
        match value {
            KeyValue::Number(number) => Vec3::splat(number),
            KeyValue::Triple(triple) => triple,
            KeyValue::Flag(_) | KeyValue::Unset => Vec3::ZERO,
        }
    }
}

impl Field for bool {
    fn from_value(value: KeyValue) -> Self {
        value == KeyValue::Flag(true)
    }
}

impl Field for f32 {
    fn from_value(value: KeyValue) -> Self {
        Vec3::from_value(value).x
    }
}

impl<T: Field> Field for Option<T> {
    fn from_value(value: KeyValue) -> Self {
        (value != KeyValue::Unset).then(|| T::from_value(value))
    }
}
