//! A thin, safe layer over Vulkan 1.3. All of the crate's `unsafe` code is here.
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
mod buffer;
mod device;
mod error;
mod hazard;
mod host_memory;
mod image;
mod instance;
mod log;
mod pipeline;
mod pool;
mod recorder;
mod render_pass;
mod shader;
mod submission;
mod swapchain;
#[cfg(test)]
mod tests;
mod textures;
mod transfer;

pub use adapter::{DeviceInfo, DeviceKind, devices};
pub use ash::vk::Format;
pub use buffer::{Attribute, Buffer};
pub use device::{Gpu, GpuOptions};
pub use host_memory::handing_back_freed;
pub use image::{Image, ImageSpec, Shape};
pub use log::{PassLog, PassTime, Touched};
pub use pipeline::{Blend, Depth, Raster};
pub use recorder::{IN_FLIGHT, Recorder};
pub use render_pass::{Cull, Faces, Load, RenderPass, Targets};
pub use shader::{Program, Resource, Shader, Slot, SlotKind, Stage, StageKind};
pub use swapchain::Swapchain;
pub use textures::TextureSet;
