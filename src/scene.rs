//! What there is to draw, as plain data: meshes, materials, textures, lights and a camera.
//!
//! [`Loader`] makes a [`Scene`] from OBJ, glTF, PLY and STL models, TOML scene files, environments and `--set` overrides.

// Two layers. `formats` uses `data`, and never the other way round.
mod data;
mod formats;

pub use data::{
    Background, Bounds, Camera, CameraSettings, Environment, Exposure, Ground, Instance, KeyValue, Light, LightKind,
    Map, MapKey, Material, Mesh, Method, Motion, Part, Patch, Projection, Scene, Settings, Shading, Texture,
    TextureFormat, ToneMap, UsageError, Wrap, presets,
};
pub(crate) use data::{keys, same_objects};
pub(crate) use formats::{Edits, FileKind, Original};
pub use formats::{Loader, Progress, Up, builtin};

// For the `burnish` command and the tests only.
#[doc(hidden)]
pub use {
    data::{KeyKind, MaterialKey, blackbody, limits, linear_from_srgb, printable, srgb_from_linear},
    formats::{Info, MaterialInfo, Names, PartInfo, identity, read_text},
};
