//! A deferred, physically based Vulkan renderer for OBJ, glTF, PLY and STL models.
//!
//! ```no_run
//! use burnish::{GpuOptions, Renderer, Shot, scene::Loader};
//!
//! let scene = Loader { inputs: vec!["teapot.obj".into()], ..Loader::default() }.load()?;
//! let picture = Renderer::new(&GpuOptions::default())?.render(&scene, &Shot::default())?;
//! picture.save("teapot.png".as_ref())?;
//! # anyhow::Ok(())
//! ```
//!
//! To see how a frame is made, start reading at `src/frame.rs`.

#![warn(missing_docs)]
// These macros panic if their stream is full or closed.
#![deny(clippy::print_stdout, clippy::print_stderr)]

#[doc(hidden)]
pub mod bench;
#[cfg(feature = "live-shaders")]
mod build;
mod frame;
mod gpu;
mod gpu_scene;
#[doc(hidden)]
pub mod lobe;
mod picture;
mod renderer;
pub mod scene;
#[allow(missing_docs, reason = "it is generated from the GLSL, which has the comments")]
mod shaders;
mod viewer;
#[doc(hidden)]
pub mod writing;

pub use frame::{Channel, Probe};
pub use gpu::{DeviceInfo, DeviceKind, GpuOptions, devices};
pub use picture::{FileFormat, Picture};
pub use renderer::{Renderer, Shot};
pub use viewer::{HandingBack, Viewer};
/// The crates whose types are in this one's interface.
pub use {glam, image};

// For the `burnish` command and the tests only.
#[doc(hidden)]
pub use {
    gpu::{PassLog, StageStatistics, Tuning},
    renderer::pipeline_statistics,
    shaders::{Hit, ScenePoint},
};
