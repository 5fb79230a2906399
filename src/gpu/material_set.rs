//! A material's maps and a page of records with its own, which outlast a frame and are bound as set 1.

use super::{Buffer, Gpu, Image, Recorder, Shader, SlotKind, buffer::Span, error::Explain, hazard::Use};
use anyhow::Result;
use ash::vk;
use bytemuck::Pod;
use std::sync::Arc;

/// Fits every program whose array of maps is as long as that of the one that it was made for.
#[derive(Clone)]
pub struct MaterialSet {
    pub(super) raw: vk::DescriptorSet,
    pub(super) pool: Arc<Pool>,
}

pub struct Pool {
    gpu: Arc<Gpu>,
    raw: vk::DescriptorPool,
    _images: Vec<Image>,
    _records: Span,
}

impl Drop for Pool {
    fn drop(&mut self) {
        unsafe { self.gpu.raw.destroy_descriptor_pool(self.raw, None) };
    }
}

pub(super) const MAPS: vk::DescriptorType = vk::DescriptorType::SAMPLED_IMAGE;
pub(super) const RECORDS: vk::DescriptorType = vk::DescriptorType::UNIFORM_BUFFER;

impl Recorder {
    /// Nothing may write to the records or to the maps afterwards.
    pub fn material_set<S: Shader, T: Pod>(&mut self, maps: &[&Image], records: &Buffer<T>) -> Result<MaterialSet> {
        assert_eq!(maps.len(), S::PROGRAM.map_count as usize);
        let gpu = self.gpu.clone();
        let task = "bind a material's maps";
        let mut images = Vec::new();
        for map in maps {
            self.use_image(map, Use::TEXTURE);
            images.push(vk::DescriptorImageInfo::default().image_view(map.view()).image_layout(Use::TEXTURE.layout));
        }
        let span = &records.span;
        self.use_buffer(span, SlotKind::Uniform.use_in(S::PROGRAM));
        self.flush_barriers();

        let sizes = [
            vk::DescriptorPoolSize { ty: MAPS, descriptor_count: maps.len() as u32 },
            vk::DescriptorPoolSize { ty: RECORDS, descriptor_count: 1 },
        ];
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = Pool {
            raw: unsafe { gpu.raw.create_descriptor_pool(&info, None) }.explain(task)?,
            _images: maps.iter().copied().cloned().collect(),
            _records: span.clone(),
            gpu: gpu.clone(),
        };
        let layouts = [gpu.layout(S::PROGRAM)?.material];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.raw).set_layouts(&layouts);
        let raw = unsafe { gpu.raw.allocate_descriptor_sets(&info) }.explain(task)?[0];

        let page = [vk::DescriptorBufferInfo { buffer: span.memory.raw, offset: span.offset, range: span.size }];
        let write = vk::WriteDescriptorSet::default().dst_set(raw);
        let writes = [
            write.dst_binding(0).descriptor_type(MAPS).image_info(&images),
            write.dst_binding(1).descriptor_type(RECORDS).buffer_info(&page),
        ];
        unsafe { gpu.raw.update_descriptor_sets(&writes, &[]) };
        Ok(MaterialSet { raw, pool: Arc::new(pool) })
    }
}
