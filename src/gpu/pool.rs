//! The frame's targets and scratch buffers. A pass asks for what it needs each time, so a resize needs no code in it.

use super::{Buffer, Image, ImageSpec, Recorder, buffer::Span};
use anyhow::Result;
use ash::vk;
use bytemuck::Pod;
use glam::UVec2;
use std::{collections::HashMap, sync::Arc};

struct Pooled<T> {
    resource: T,
    /// That last asked for it.
    frame: u64,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    name: &'static str,
    number: usize,
}

#[derive(Default)]
pub struct Pool {
    transient: Vec<Pooled<Image>>,
    kept: HashMap<Key, Pooled<Image>>,
    buffers: HashMap<&'static str, Pooled<Span>>,
}

impl Pool {
    pub fn keep_those_of(&mut self, frame: u64) {
        self.transient.retain(|pooled| pooled.frame == frame);
        self.kept.retain(|_, pooled| pooled.frame == frame);
        self.buffers.retain(|_, pooled| pooled.frame == frame);
    }
}

impl Recorder {
    /// A target with any contents. Once it and its clones are dropped, its memory serves the next that is asked for.
    pub fn image(&mut self, name: &'static str, format: vk::Format, size: UVec2) -> Result<Image> {
        let spec = ImageSpec::target(format, size);
        let frame = self.frame();
        let is_free =
            |pooled: &Pooled<Image>| pooled.resource.spec() == spec && Arc::strong_count(&pooled.resource.name) == 1;
        let transient = &mut self.pool.transient;
        let index = transient.iter().position(is_free).unwrap_or(transient.len());
        if index == transient.len() {
            transient.push(Pooled { resource: Image::new(&self.gpu, name, spec)?, frame });
        }
        let pooled = &mut transient[index];
        pooled.frame = frame;
        pooled.resource.rename(name);
        Ok(pooled.resource.clone())
    }

    /// The same, or just one texel for a binding that the shader's variant never writes.
    pub fn image_if(&mut self, is_used: bool, name: &'static str, format: vk::Format, size: UVec2) -> Result<Image> {
        if is_used { self.image(name, format, size) } else { self.image("stand_in", format, UVec2::ONE) }
    }

    /// The target of this name and number. It keeps its contents while each frame asks for it in one format and size.
    pub fn kept_image(&mut self, name: &'static str, number: usize, format: vk::Format, size: UVec2) -> Result<Image> {
        let spec = ImageSpec::target(format, size);
        let key = Key { name, number };
        let kept = self.pool.kept.remove(&key).map(|pooled| pooled.resource).filter(|image| image.spec() == spec);
        let image = kept.map_or_else(|| Image::new(&self.gpu, name, spec), Ok)?;
        self.pool.kept.insert(key, Pooled { resource: image.clone(), frame: self.frame() });
        Ok(image)
    }

    /// For a binding that the shader's variant never reads.
    pub fn stand_in(&mut self, format: vk::Format) -> Result<Image> {
        self.kept_image("stand_in", format.as_raw() as usize, format, UVec2::ONE)
    }

    /// The scratch buffer of this name.
    pub fn buffer<T: Pod>(&mut self, name: &'static str, len: usize) -> Result<Buffer<T>> {
        let size = Buffer::<T>::bytes_for(len);
        let kept = self.pool.buffers.remove(name).map(|pooled| pooled.resource).filter(|span| span.size >= size);
        let span = kept.map_or_else(|| Buffer::<T>::new(&self.gpu, name, len).map(|buffer| buffer.span), Ok)?;
        self.pool.buffers.insert(name, Pooled { resource: span.clone(), frame: self.frame() });
        Ok(Buffer::from_span(Span { size, ..span }))
    }
}
