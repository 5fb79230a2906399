//! A thin, safe layer over Vulkan 1.3. All of the library's `unsafe` code is here.
//!
//! - [`Gpu`] owns the device, its queue, the allocator and the pipelines. It needs no window.
//! - [`Image`] and [`Buffer`] own their memory and remember their last use.
//! - [`Recorder`] records commands in call order, adds the barriers, and names and times each pass.
//! - [`Shader`] is what `build.rs` implements for each GLSL program.
//!
//! Two rules make the Vulkan calls sound, so the comments at each call name only what is particular to it. Every
//! object holds the device that made it, so the device outlives it. And a submission holds every object that its
//! commands name until its fence has signalled, so nothing is destroyed while in use.

#![allow(unsafe_code)]

mod adapter;
mod binary_cache;
mod buffer;
mod device;
mod error;
mod hazard;
mod image;
mod instance;
mod log;
mod material_set;
mod pipeline;
mod pool;
mod recorder;
mod render_pass;
mod samplers;
mod shader;
mod shader_object;
mod statistics;
mod structure;
mod submission;
mod swapchain;
#[cfg(test)]
mod tests;
mod transfer;
mod tuning;

pub use adapter::{DeviceInfo, DeviceKind, devices};
pub use ash::vk::Format;
pub use buffer::{Attribute, Buffer};
pub use device::{Gpu, GpuOptions};
pub use image::{Image, ImageSpec, Shape};
pub use log::{PassLog, PassTime, Touched};
pub use material_set::MaterialSet;
pub use pipeline::{Blend, Depth, Raster};
pub use recorder::{IN_FLIGHT, Recorder};
pub use render_pass::{Cull, DrawCommand, Faces, Load, RenderPass, Targets};
pub use samplers::{MapSamplers, Sampler};
pub use shader::{Constant, Program, Resource, Shader, Slot, SlotKind, Stage, StageKind};
pub use statistics::StageStatistics;
pub use structure::{Structure, StructureInstance, Triangles};
pub use swapchain::Swapchain;
pub use transfer::Readback;
pub use tuning::Tuning;
