//! A deferred, physically based Vulkan renderer.
