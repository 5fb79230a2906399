//! Copies to and from the device.

use super::{
    Buffer, IN_FLIGHT, Image, Recorder,
    buffer::{BufferMemory, Span},
    hazard::Use,
};
use anyhow::Result;
use ash::vk;
use bytemuck::Pod;
use glam::{UVec2, Vec4};
use gpu_allocator::MemoryLocation;
use std::{marker::PhantomData, sync::Arc};

/// Uploads go through host-visible memory in pieces of about this many bytes, which bounds the memory they take.
const PIECE: usize = 1 << 20;

impl Recorder {
    /// A buffer in the device's own memory.
    pub fn create_buffer<T: Pod>(&mut self, name: &'static str, data: &[T]) -> Result<Buffer<T>> {
        let mut buffer = Buffer::new(&self.gpu, name, data.len())?;
        self.write_buffer(&mut buffer, 0, data)?;
        Ok(buffer)
    }

    pub fn write_buffer<T: Pod>(&mut self, buffer: &mut Buffer<T>, first: usize, data: &[T]) -> Result<()> {
        let per_piece = PIECE / size_of::<T>();
        for (index, piece) in data.chunks(per_piece).enumerate() {
            let start = first + index * per_piece;
            let staged = self.stage(piece)?;
            self.copy_buffer("upload", &staged, &buffer.slice(start..start + piece.len()).span)?;
        }
        Ok(())
    }

    /// The same for a few bytes, as part of a pass.
    pub fn reset_buffer<T: Pod>(&mut self, pass: &'static str, buffer: &mut Buffer<T>, data: &[T]) -> Result<()> {
        let span = buffer.slice(0..data.len()).span;
        self.begin_pass(pass)?;
        self.use_buffer(&span, Use::COPY_TO);
        self.flush_barriers();
        let bytes = bytemuck::cast_slice(data);
        unsafe { self.gpu.raw.cmd_update_buffer(self.current.commands, span.memory.raw, span.offset, bytes) };
        Ok(())
    }

    pub fn clear_buffer<T: Pod>(&mut self, pass: &'static str, buffer: &mut Buffer<T>) -> Result<()> {
        let span = &buffer.span;
        self.begin_pass(pass)?;
        self.use_buffer(span, Use::COPY_TO);
        self.flush_barriers();
        unsafe { self.gpu.raw.cmd_fill_buffer(self.current.commands, span.memory.raw, span.offset, span.size, 0) };
        Ok(())
    }

    /// Fills one level from tightly packed rows, the top one first. A cube's faces follow each other.
    pub fn write_image(&mut self, image: &mut Image, level: u32, bytes: &[u8]) -> Result<()> {
        let size = image.spec().level_size(level);
        let layer_bytes = bytes.len() / image.spec().whole().layer_count as usize;
        let row_bytes = layer_bytes / size.y as usize;
        let rows = PIECE.div_ceil(row_bytes);
        for (layer, bytes) in (0..).zip(bytes.chunks(layer_bytes)) {
            for (index, piece) in bytes.chunks(rows * row_bytes).enumerate() {
                let staged = self.stage(piece)?;
                let piece_size = UVec2::new(size.x, (piece.len() / row_bytes) as u32);
                let mut region = region(image, level, staged.offset, UVec2::new(0, (index * rows) as u32), piece_size);
                region.image_subresource.base_array_layer = layer;
                self.copy_to_image(&staged, image, region)?;
            }
        }
        Ok(())
    }

    fn copy_to_image(&mut self, from: &Span, to: &mut Image, region: vk::BufferImageCopy) -> Result<()> {
        self.begin_pass("upload")?;
        self.use_buffer(from, Use::COPY_FROM);
        self.use_image(to, Use::COPY_TO);
        self.flush_barriers();
        let commands = self.current.commands;
        unsafe {
            self.gpu.raw.cmd_copy_buffer_to_image(
                commands,
                from.memory.raw,
                to.memory.raw,
                Use::COPY_TO.layout,
                &[region],
            )
        };
        Ok(())
    }

    /// The two have one size and format.
    pub fn copy_image(&mut self, from: &Image, to: &mut Image) -> Result<()> {
        let vk::BufferImageCopy { image_subresource, image_extent, .. } = region(from, 0, 0, UVec2::ZERO, from.size());
        let whole = vk::ImageCopy::default().src_subresource(image_subresource).dst_subresource(image_subresource);
        self.copy_parts("copy", from, to, &[whole.extent(image_extent)])
    }

    /// Fills a level of a cube from an image of its six faces, one under another.
    pub fn copy_to_cube(&mut self, faces: &Image, cube: &mut Image, level: u32) -> Result<()> {
        let side = faces.size().x;
        let face = |index: u32| {
            let from = region(faces, 0, 0, UVec2::new(0, index * side), UVec2::splat(side));
            let to = from.image_subresource.mip_level(level).base_array_layer(index);
            let part = vk::ImageCopy::default().src_subresource(from.image_subresource).dst_subresource(to);
            part.src_offset(from.image_offset).extent(from.image_extent)
        };
        self.copy_parts("upload", faces, cube, &[0, 1, 2, 3, 4, 5].map(face))
    }

    fn copy_parts(&mut self, pass: &'static str, from: &Image, to: &mut Image, parts: &[vk::ImageCopy]) -> Result<()> {
        self.begin_pass(pass)?;
        self.use_image(from, Use::COPY_FROM);
        self.use_image(to, Use::COPY_TO);
        self.flush_barriers();
        let from_layout = Use::COPY_FROM.layout;
        let to_layout = Use::COPY_TO.layout;
        let commands = self.current.commands;
        unsafe { self.gpu.raw.cmd_copy_image(commands, from.memory.raw, from_layout, to.memory.raw, to_layout, parts) };
        Ok(())
    }

    /// An image of integers gets the bits of `color`.
    pub fn clear_image(&mut self, pass: &'static str, image: &mut Image, color: Vec4) -> Result<()> {
        self.begin_pass(pass)?;
        self.use_image(image, Use::COPY_TO);
        self.flush_barriers();
        let color = vk::ClearColorValue { float32: color.into() };
        let whole = [image.spec().whole()];
        unsafe {
            self.gpu.raw.cmd_clear_color_image(
                self.current.commands,
                image.memory.raw,
                Use::COPY_TO.layout,
                &color,
                &whole,
            )
        };
        Ok(())
    }

    /// Waits for all work so far. `T` is one pixel.
    pub fn read_image<T: Pod>(&mut self, image: &Image) -> Result<Vec<T>> {
        let size = image.size();
        let host = self.host_span(u64::from(size.x) * u64::from(size.y) * size_of::<T>() as u64)?;
        self.begin_pass("read_back")?;
        self.use_image(image, Use::COPY_FROM);
        self.use_buffer(&host, Use::COPY_TO);
        self.flush_barriers();
        let from = image.memory.raw;
        let to = host.memory.raw;
        let region = [region(image, 0, 0, UVec2::ZERO, size)];
        unsafe {
            self.gpu.raw.cmd_copy_image_to_buffer(self.current.commands, from, Use::COPY_FROM.layout, to, &region)
        };
        let readback = self.hand_over(host);
        self.wait_for(readback)
    }

    /// Waits for all work so far.
    pub fn read_buffer<T: Pod>(&mut self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        let readback = self.read_later(buffer)?;
        self.wait_for(readback)
    }

    /// What the buffer holds at this point, to be had once the device has got there.
    pub fn read_later<T: Pod>(&mut self, buffer: &Buffer<T>) -> Result<Readback<T>> {
        let host = self.host_span(buffer.span.size)?;
        self.copy_buffer("read_back", &buffer.span, &host)?;
        Ok(self.hand_over(host))
    }

    /// Frees the memory that a scene's upload went through.
    pub fn finish_uploads(&mut self) -> Result<()> {
        self.finish()?;
        self.arena.trim();
        Ok(())
    }

    fn stage<T: Pod>(&mut self, piece: &[T]) -> Result<Span> {
        if self.staged_bytes > 4 * PIECE {
            self.submit()?;
            self.wait_until(IN_FLIGHT)?;
        }
        self.staged_bytes += size_of_val(piece);
        Ok(self.upload("staging", piece)?.span)
    }

    fn copy_buffer(&mut self, pass: &'static str, from: &Span, to: &Span) -> Result<()> {
        self.begin_pass(pass)?;
        self.use_buffer(from, Use::COPY_FROM);
        self.use_buffer(to, Use::COPY_TO);
        self.flush_barriers();
        let region = [vk::BufferCopy { src_offset: from.offset, dst_offset: to.offset, size: from.size }];
        unsafe { self.gpu.raw.cmd_copy_buffer(self.current.commands, from.memory.raw, to.memory.raw, &region) };
        Ok(())
    }

    fn host_span(&self, size: u64) -> Result<Span> {
        let name = "read_back";
        Ok(Span { memory: BufferMemory::new(&self.gpu, name, size, MemoryLocation::GpuToCpu)?, name, offset: 0, size })
    }

    fn hand_over<T>(&mut self, host: Span) -> Readback<T> {
        self.use_buffer(&host, Use::HOST);
        self.flush_barriers();
        Readback { host, element: PhantomData }
    }

    fn wait_for<T: Pod>(&mut self, readback: Readback<T>) -> Result<Vec<T>> {
        self.finish()?;
        Ok(readback.arrived().expect("the device is idle"))
    }
}

/// Values on their way from the device.
pub struct Readback<T> {
    host: Span,
    element: PhantomData<T>,
}

impl<T: Pod> Readback<T> {
    /// `None` until the recorder has seen the submission that copies them finish.
    pub fn arrived(&self) -> Option<Vec<T>> {
        let Span { memory, size, .. } = &self.host;
        (Arc::strong_count(memory) == 1).then(|| {
            // SAFETY: that submission held the memory until the device had written all of these bytes.
            let bytes = unsafe { std::slice::from_raw_parts(memory.mapped(), *size as usize) };
            bytemuck::pod_collect_to_vec(bytes)
        })
    }
}

fn region(image: &Image, level: u32, buffer_offset: u64, corner: UVec2, size: UVec2) -> vk::BufferImageCopy {
    let layers = vk::ImageSubresourceLayers::default().aspect_mask(image.spec().whole().aspect_mask);
    vk::BufferImageCopy::default()
        .buffer_offset(buffer_offset)
        .image_subresource(layers.mip_level(level).layer_count(1))
        .image_offset(vk::Offset3D { x: corner.x as i32, y: corner.y as i32, z: 0 })
        .image_extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
}
