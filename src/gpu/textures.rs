//! Arrays of textures that outlast a frame, bound as set 1.

use super::{Gpu, Image, Recorder, Shader, error::Explain, hazard::Use};
use anyhow::Result;
use ash::vk;
use std::sync::Arc;

/// Fits every program whose array is as long as that of the one that it was made for.
#[derive(Clone)]
pub struct TextureSet {
    pub(super) raw: vk::DescriptorSet,
    pub(super) pool: Arc<Pool>,
}

pub struct Pool {
    gpu: Arc<Gpu>,
    raw: vk::DescriptorPool,
    _images: Vec<Image>,
}

impl Drop for Pool {
    fn drop(&mut self) {
        unsafe { self.gpu.raw.destroy_descriptor_pool(self.raw, None) };
    }
}

impl Recorder {
    /// Each texture comes with whether it clamps instead of repeating. Nothing may write to them afterwards.
    pub fn texture_set<S: Shader>(&mut self, textures: &[(&Image, bool)]) -> Result<TextureSet> {
        assert_eq!(textures.len(), S::PROGRAM.texture_count as usize);
        let (gpu, task) = (self.gpu.clone(), "bind a material's textures");
        let mut infos = Vec::new();
        for &(image, clamps) in textures {
            self.use_image(image, Use::TEXTURE);
            let sampler = if clamps { gpu.samplers.texture_clamp } else { gpu.samplers.texture_repeat };
            infos.push(vk::DescriptorImageInfo {
                sampler,
                image_view: image.view(),
                image_layout: Use::TEXTURE.layout,
            });
        }
        self.flush_barriers();

        let ty = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;
        let sizes = [vk::DescriptorPoolSize { ty, descriptor_count: infos.len() as u32 }];
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = Pool {
            raw: unsafe { gpu.raw.create_descriptor_pool(&info, None) }.explain(task)?,
            _images: textures.iter().map(|&(image, _)| image.clone()).collect(),
            gpu: gpu.clone(),
        };
        let layouts = [gpu.layout(S::PROGRAM)?.textures];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.raw).set_layouts(&layouts);
        let raw = unsafe { gpu.raw.allocate_descriptor_sets(&info) }.explain(task)?[0];
        let write = vk::WriteDescriptorSet::default().dst_set(raw).descriptor_type(ty).image_info(&infos);
        unsafe { gpu.raw.update_descriptor_sets(&[write], &[]) };
        Ok(TextureSet { raw, pool: Arc::new(pool) })
    }
}
