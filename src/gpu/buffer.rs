//! Typed buffers, and the arena that carries each frame's data to the device.

use super::{Gpu, error::Explain, hazard::History, shader::Resource};
use anyhow::{Result, ensure};
use ash::vk;
use bytemuck::Pod;
use gpu_allocator::{MemoryLocation, vulkan::Allocation};
use std::{
    marker::PhantomData,
    ops::Range,
    sync::{Arc, Mutex},
};

pub struct BufferMemory {
    gpu: Arc<Gpu>,
    pub(super) raw: vk::Buffer,
    pub(super) size: u64,
    pub(super) history: Mutex<History>,
    allocation: Option<Allocation>,
}

impl BufferMemory {
    pub(super) fn new(gpu: &Arc<Gpu>, name: &str, size: u64, location: MemoryLocation) -> Result<Arc<Self>> {
        use vk::BufferUsageFlags as Usage;
        let most = gpu.adapter.most_buffer_bytes;
        ensure!(
            size <= most,
            "{name} would take {} MB, and this device's limit for a buffer is {} MB. Pick another --device",
            size >> 20,
            most >> 20
        );
        let mut usage = Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::INDIRECT_BUFFER;
        if gpu.uses_ray_queries() {
            usage |= Usage::SHADER_DEVICE_ADDRESS
                | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
                | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        }
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        let raw = unsafe { gpu.raw.create_buffer(&info, None) }.explain(&format!("create {name}"))?;
        let mut memory = Self { gpu: gpu.clone(), raw, size, history: Mutex::default(), allocation: None };
        let requirements = unsafe { gpu.raw.get_buffer_memory_requirements(raw) };
        let allocation = memory.allocation.insert(gpu.allocate(name, requirements, location, true)?);
        unsafe { gpu.raw.bind_buffer_memory(raw, allocation.memory(), allocation.offset()) }.explain("bind memory")?;
        gpu.name(raw, name);
        Ok(Arc::new(memory))
    }

    /// Where the host sees the first byte. Only for memory that was asked to be host-visible.
    pub(super) fn mapped(&self) -> *mut u8 {
        self.allocation.as_ref().and_then(Allocation::mapped_ptr).expect("the memory is host-visible").as_ptr().cast()
    }
}

impl Drop for BufferMemory {
    fn drop(&mut self) {
        unsafe { self.gpu.raw.destroy_buffer(self.raw, None) };
        if let Some(allocation) = self.allocation.take() {
            self.gpu.free(allocation);
        }
    }
}

/// A range of bytes in a buffer.
#[derive(Clone)]
pub struct Span {
    pub(super) memory: Arc<BufferMemory>,
    pub(super) name: &'static str,
    pub(super) offset: u64,
    pub(super) size: u64,
}

/// An array of `T` on the device. Clones share it.
#[derive(Clone)]
pub struct Buffer<T> {
    pub(super) span: Span,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    /// Uninitialised, in the device's own memory.
    pub fn new(gpu: &Arc<Gpu>, name: &'static str, len: usize) -> Result<Self> {
        let size = Self::bytes_for(len);
        let memory = BufferMemory::new(gpu, name, size, MemoryLocation::GpuOnly)?;
        Ok(Self::from_span(Span { memory, name, offset: 0, size }))
    }

    /// Vulkan has no empty buffer, so there is always room for one element.
    pub(super) fn bytes_for(len: usize) -> u64 {
        (len.max(1) * size_of::<T>()) as u64
    }

    pub(super) fn from_span(span: Span) -> Self {
        Self { span, element: PhantomData }
    }

    /// The start must keep the alignment that the slice's use needs; 256 bytes serves all.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let offset = (range.start * size_of::<T>()) as u64;
        let size = Self::bytes_for(range.len());
        assert!(offset + size <= self.span.size, "{} has no elements {range:?}", self.span.name);
        Self::from_span(Span { offset: self.span.offset + offset, size, ..self.span.clone() })
    }

    pub fn bytes(&self) -> u64 {
        self.span.size
    }

    /// The same bytes as another type.
    pub fn cast<U: Pod>(&self) -> Buffer<U> {
        Buffer::from_span(self.span.clone())
    }

    pub fn resource(&self) -> Resource<'_> {
        Resource::Buffer(&self.span)
    }

    /// The field at byte `offset` of each element, as the input of one vertex each.
    pub fn per_vertex(&self, format: vk::Format, offset: usize) -> Attribute {
        let layout =
            AttributeLayout { format, offset: offset as u32, stride: size_of::<T>() as u32, per_instance: false };
        Attribute { span: self.span.clone(), layout }
    }

    /// The same, as the input of one instance each.
    pub fn per_instance(&self, format: vk::Format, offset: usize) -> Attribute {
        let mut attribute = self.per_vertex(format, offset);
        attribute.layout.per_instance = true;
        attribute
    }
}

/// Where one input of a vertex shader comes from.
#[derive(Clone)]
pub struct Attribute {
    pub(super) span: Span,
    pub(super) layout: AttributeLayout,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct AttributeLayout {
    pub format: vk::Format,
    pub offset: u32,
    pub stride: u32,
    pub per_instance: bool,
}

/// Hands out host-visible memory. A block is used again once nothing else holds it.
#[derive(Default)]
pub(super) struct Arena {
    /// The last is being filled.
    blocks: Vec<Arc<BufferMemory>>,
    filled: u64,
}

impl Arena {
    const BLOCK_SIZE: u64 = 1 << 20;
    /// The most that Vulkan lets a device ask of a buffer binding's offset.
    const ALIGNMENT: u64 = 256;

    pub fn push<T: Pod>(&mut self, gpu: &Arc<Gpu>, name: &'static str, data: &[T]) -> Result<Buffer<T>> {
        let size = Buffer::<T>::bytes_for(data.len());
        if self.blocks.last().is_none_or(|block| self.filled + size > block.size) {
            let free = self.blocks.iter().position(|block| Arc::strong_count(block) == 1 && block.size >= size);
            let block = match free {
                Some(index) => self.blocks.remove(index),
                None => {
                    self.trim();
                    BufferMemory::new(gpu, "uploads", size.max(Self::BLOCK_SIZE), MemoryLocation::CpuToGpu)?
                }
            };
            self.blocks.push(block);
            self.filled = 0;
        }
        let memory = self.blocks.last().expect("a block was just added").clone();
        let bytes: &[u8] = bytemuck::cast_slice(data);
        // SAFETY: the range lies inside the block, and no command or buffer refers to it yet.
        unsafe { memory.mapped().add(self.filled as usize).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        let span = Span { memory, name, offset: self.filled, size };
        self.filled = (self.filled + size).next_multiple_of(Self::ALIGNMENT);
        Ok(Buffer::from_span(span))
    }

    /// Frees the blocks that nothing holds.
    pub fn trim(&mut self) {
        self.blocks.retain(|block| Arc::strong_count(block) > 1);
        self.filled = self.blocks.last().map_or(0, |block| block.size);
    }
}
