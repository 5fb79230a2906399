//! Images and their views.

use super::{Gpu, error::Explain, hazard::History, shader::Resource};
use anyhow::{Result, ensure};
use ash::vk;
use glam::UVec2;
use gpu_allocator::{MemoryLocation, vulkan::Allocation};
use std::sync::{Arc, Mutex};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Drawn into, written by shaders, and read.
    Target,
    /// Only drawn into and copied.
    Attachment,
    /// Copied into once, then only sampled.
    Texture,
    /// Copied into once, then only fetched from.
    Table,
    /// A texture whose left and right edges meet.
    Panorama,
    /// Six faces, copied into a level at a time.
    Cube,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageSpec {
    pub format: vk::Format,
    pub size: UVec2,
    pub levels: u32,
    pub shape: Shape,
}

impl ImageSpec {
    pub fn target(format: vk::Format, size: UVec2) -> Self {
        Self { format, size, levels: 1, shape: Shape::Target }
    }

    pub fn level_size(&self, level: u32) -> UVec2 {
        (self.size >> level).max(UVec2::ONE)
    }

    pub(super) fn is_depth(&self) -> bool {
        matches!(self.format, vk::Format::D32_SFLOAT | vk::Format::D16_UNORM)
    }

    pub(super) fn whole(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(if self.is_depth() { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR })
            .level_count(self.levels)
            .layer_count(if self.shape == Shape::Cube { 6 } else { 1 })
    }

    /// What an image of this shape is used for, and what that asks of its format.
    fn usage(&self) -> (vk::ImageUsageFlags, vk::FormatFeatureFlags) {
        use vk::{FormatFeatureFlags as Feature, ImageUsageFlags as Usage};
        let copied = Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let (usage, features) = match self.shape {
            Shape::Attachment => return (Usage::COLOR_ATTACHMENT | copied, Feature::COLOR_ATTACHMENT),
            Shape::Table => (Usage::empty(), Feature::empty()),
            Shape::Texture | Shape::Panorama | Shape::Cube => (Usage::empty(), Feature::SAMPLED_IMAGE_FILTER_LINEAR),
            Shape::Target if self.is_depth() => (Usage::DEPTH_STENCIL_ATTACHMENT, Feature::DEPTH_STENCIL_ATTACHMENT),
            Shape::Target => {
                (Usage::STORAGE | Usage::COLOR_ATTACHMENT, Feature::STORAGE_IMAGE | Feature::COLOR_ATTACHMENT)
            }
        };
        (usage | Usage::SAMPLED | copied, features | Feature::SAMPLED_IMAGE)
    }
}

pub struct ImageMemory {
    gpu: Arc<Gpu>,
    pub(super) raw: vk::Image,
    pub(super) spec: ImageSpec,
    pub(super) history: Mutex<History>,
    pub(super) is_filterable: bool,
    view: vk::ImageView,
    allocation: Option<Allocation>,
}

impl ImageMemory {
    pub(super) fn bytes(&self) -> u64 {
        self.allocation.as_ref().map_or(0, Allocation::size)
    }
}

impl Drop for ImageMemory {
    fn drop(&mut self) {
        unsafe {
            self.gpu.raw.destroy_image_view(self.view, None);
            self.gpu.raw.destroy_image(self.raw, None);
        }
        if let Some(allocation) = self.allocation.take() {
            self.gpu.free(allocation);
        }
    }
}

/// An image on the device. Clones share it.
#[derive(Clone)]
pub struct Image {
    pub(super) memory: Arc<ImageMemory>,
    /// Commands hold only the memory, so this also counts the clones that code holds.
    pub(super) name: Arc<str>,
}

impl Image {
    /// Uninitialised.
    pub fn new(gpu: &Arc<Gpu>, name: &str, spec: ImageSpec) -> Result<Self> {
        let ImageSpec { format, size, levels, shape } = spec;
        let limit = gpu.max_image_size();
        ensure!(
            size.min_element() > 0 && size.max_element() <= limit,
            "{}x{} pixels is past this device's limit: each side must be from 1 to {limit}",
            size.x,
            size.y
        );
        let (usage, needed) = spec.usage();
        let features = gpu.format_features(format);
        ensure!(features.contains(needed), "this device can't use {format:?} for {name}. Pick another --device");

        let is_cube = shape == Shape::Cube;
        let info = vk::ImageCreateInfo::default()
            .flags(if is_cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { vk::ImageCreateFlags::empty() })
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
            .mip_levels(levels)
            .array_layers(spec.whole().layer_count)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        let raw = unsafe { gpu.raw.create_image(&info, None) }.explain(&format!("create {name}"))?;
        let mut memory = ImageMemory {
            gpu: gpu.clone(),
            raw,
            spec,
            history: Mutex::default(),
            is_filterable: !spec.is_depth() && features.contains(vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR),
            view: vk::ImageView::null(),
            allocation: None,
        };
        let requirements = unsafe { gpu.raw.get_image_memory_requirements(raw) };
        let allocation = memory.allocation.insert(gpu.allocate(name, requirements, MemoryLocation::GpuOnly, false)?);
        unsafe { gpu.raw.bind_image_memory(raw, allocation.memory(), allocation.offset()) }.explain("bind memory")?;
        gpu.name(raw, name);

        let kind = if is_cube { vk::ImageViewType::CUBE } else { vk::ImageViewType::TYPE_2D };
        let info = vk::ImageViewCreateInfo::default()
            .image(raw)
            .view_type(kind)
            .format(format)
            .subresource_range(spec.whole());
        memory.view = unsafe { gpu.raw.create_image_view(&info, None) }.explain("create an image view")?;
        Ok(Self { memory: Arc::new(memory), name: name.into() })
    }

    pub(super) fn rename(&mut self, name: &str) {
        if *self.name != *name {
            self.name = name.into();
            self.memory.gpu.name(self.memory.raw, name);
        }
    }

    pub fn spec(&self) -> ImageSpec {
        self.memory.spec
    }

    pub fn size(&self) -> UVec2 {
        self.spec().size
    }

    pub fn resource(&self) -> Resource<'_> {
        Resource::Image(self)
    }

    pub(super) fn view(&self) -> vk::ImageView {
        self.memory.view
    }
}
