//! Tables of keys. One row gives a key its field, default and range, and files and the editor go by it.

use std::ops::RangeInclusive;

use glam::{DVec3, Vec3};

use super::choices::{Background, Exposure, Ground, LightKind, Method, Shading, ToneMap};

pub type Range = RangeInclusive<f32>;

pub const ANY: Range = f32::MIN..=f32::MAX;
pub const NOT_NEGATIVE: Range = 0.0..=f32::MAX;
pub const POSITIVE: Range = f32::MIN_POSITIVE..=f32::MAX;
pub const FRACTION: Range = 0.0..=1.0;
pub const COORDINATE: Range = -super::limits::COORDINATE as f32..=super::limits::COORDINATE as f32;
pub const SIDE: Range = f32::MIN_POSITIVE..=super::limits::COORDINATE as f32;
pub const KELVIN: Range = 1000.0..=40_000.0;

/// A struct that `keyed!` declared.
pub trait Keyed: Clone + 'static {
    const KEYS: &'static [Key<Self>];

    /// Takes on what was changed between `before` and `after`, and keeps the rest.
    fn follow(&mut self, before: &Self, after: &Self);
}

pub struct Key<T> {
    pub name: &'static str,
    /// Of each number in it.
    pub range: Range,
    /// The part of that which a slider covers.
    pub usual: Range,
    pub field: fn(&mut T) -> Field<'_>,
}

/// A key's field, as one of the kinds of value that files and the editor know.
pub enum Field<'a> {
    Flag(&'a mut bool),
    Number(&'a mut f32),
    OptionalNumber(&'a mut Option<f32>),
    Color(&'a mut Vec3),
    /// Of unit length.
    Direction(&'a mut Vec3),
    Position(&'a mut DVec3),
    LightKind(&'a mut LightKind),
    Ground(&'a mut Ground),
    Method(&'a mut Method),
    Shading(&'a mut Shading),
    ToneMap(&'a mut ToneMap),
    Exposure(&'a mut Exposure),
    Background(&'a mut Background),
}

/// Declares a struct, its defaults and its keys from rows of `field as "key": type = default, Kind, range, usual;`,
/// in which the key and the ranges may be left out. Fields that are no keys follow after `..`.
macro_rules! keyed {
    (
        $(#[$meta:meta])* pub struct $name:ident {
            $($(#[$doc:meta])* $field:ident $(as $key:literal)?: $type:ty = $default:expr, $kind:ident
                $(, $range:expr $(, $usual:expr)?)?;)*
            $(.. $(#[$other_doc:meta])* $other:ident: $other_type:ty = $other_default:expr;)?
        }
    ) => {
        $(#[$meta])*
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
            $($(#[$other_doc])* pub $other: $other_type,)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($other: $other_default,)? }
            }
        }

        impl Keyed for $name {
            const KEYS: &'static [Key<Self>] = &[$(Key {
                name: first!($($key,)? stringify!($field),),
                range: first!($($range,)? ANY,),
                usual: first!($($($usual,)? $range,)? ANY,),
                field: |whole| Field::$kind(&mut whole.$field),
            },)*];

            fn follow(&mut self, before: &Self, after: &Self) {
                $(if before.$field != after.$field {
                    self.$field = after.$field;
                })*
            }
        }
    };
}

macro_rules! first {
    ($first:expr, $($rest:expr,)*) => {
        $first
    };
}

pub(super) use {first, keyed};
