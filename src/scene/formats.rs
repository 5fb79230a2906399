//! Reading files into a scene's data, and writing its edits back.

mod assign;
pub mod builtin;
mod charts;
mod encoding;
mod file;
mod files;
mod finish_textures;
mod images;
mod info;
mod kinds;
mod loader;
mod mapping;
mod model;
mod mtl;
mod named;
mod obj;
mod obj_model;
mod panorama;
mod ply;
mod polygons;
mod read_maps;
mod recipe;
mod save;
mod statement;
mod stl;
mod texels;
mod text;
mod toml_edits;
mod udim;

pub use files::identity;
pub use info::{Info, MaterialInfo};
pub use kinds::FileKind;
pub use loader::{Loader, Progress, Up};
pub use save::{Edits, Original};
pub use text::read_text;
