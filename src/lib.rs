//! A deferred, physically based Vulkan renderer.

pub mod scene;
