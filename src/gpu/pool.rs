//! The frame's targets and scratch buffers, kept by name, so that a resize needs no code in any pass.

use super::{Buffer, Image, ImageSpec, Recorder, buffer::Span};
use anyhow::Result;
use ash::vk;
use bytemuck::Pod;
use glam::UVec2;
use std::collections::HashMap;

/// Each is kept with the frame that last asked for it.
#[derive(Default)]
pub struct Pool {
    images: HashMap<(&'static str, usize), (Image, u64)>,
    buffers: HashMap<&'static str, (Span, u64)>,
}

impl Pool {
    pub fn keep_those_of(&mut self, frame: u64) {
        self.images.retain(|_, (_, used)| *used == frame);
        self.buffers.retain(|_, (_, used)| *used == frame);
    }
}

impl Recorder {
    /// The target of this name. It keeps its contents from frame to frame, unless its format or size changes.
    pub fn image(&mut self, name: &'static str, format: vk::Format, size: UVec2) -> Result<Image> {
        self.numbered_image(name, 0, ImageSpec::target(format, size))
    }

    /// One of several targets with the same name.
    pub fn numbered_image(&mut self, name: &'static str, number: usize, spec: ImageSpec) -> Result<Image> {
        let kept =
            self.pool.images.remove(&(name, number)).map(|(image, _)| image).filter(|image| image.spec() == spec);
        let image = kept.map_or_else(|| Image::new(&self.gpu, name, spec), Ok)?;
        self.pool.images.insert((name, number), (image.clone(), self.frame()));
        Ok(image)
    }

    /// For a binding that the shader's variant never reads.
    pub fn stand_in(&mut self, format: vk::Format) -> Result<Image> {
        self.numbered_image("stand_in", format.as_raw() as usize, ImageSpec::target(format, UVec2::ONE))
    }

    /// The scratch buffer of this name.
    pub fn buffer<T: Pod>(&mut self, name: &'static str, len: usize) -> Result<Buffer<T>> {
        let size = Buffer::<T>::bytes_for(len);
        let kept = self.pool.buffers.remove(name).map(|(span, _)| span).filter(|span| span.size >= size);
        let span = kept.map_or_else(|| Buffer::<T>::new(&self.gpu, name, len).map(|buffer| buffer.span), Ok)?;
        self.pool.buffers.insert(name, (span.clone(), self.frame()));
        Ok(Buffer::from_span(Span { size, ..span }))
    }
}
