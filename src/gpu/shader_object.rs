//! Compute shaders as objects of `VK_EXT_shader_object`, whose compiled form can be kept from one run to the next.
//!
//! lavapipe keeps only machine code on disk, and nothing in a `VkPipelineCache`. It optimises each pipeline afresh just
//! to find that code's name, which takes a quarter of a traced picture's time.

use super::{Gpu, adapter::Adapter, binary_cache::BinaryCache, error::Explain, instance::Instance, pipeline::Recipe};
use anyhow::Result;
use ash::{ext::shader_object, vk};
use std::hash::{DefaultHasher, Hash, Hasher};

pub struct ShaderObjects {
    api: shader_object::Device,
    cache: BinaryCache,
    /// A binary serves only the driver that made it.
    driver: DefaultHasher,
}

impl ShaderObjects {
    pub fn new(instance: &Instance, adapter: &Adapter, device: &ash::Device, cache: BinaryCache) -> Self {
        let mut binaries = vk::PhysicalDeviceShaderObjectPropertiesEXT::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut binaries);
        unsafe { instance.raw.get_physical_device_properties2(adapter.raw, &mut properties) };
        let mut driver = DefaultHasher::new();
        binaries.shader_binary_uuid.hash(&mut driver);
        binaries.shader_binary_version.hash(&mut driver);
        // lavapipe's name has the width of its vectors.
        adapter.info.name.hash(&mut driver);
        adapter.info.driver.hash(&mut driver);
        Self { api: shader_object::Device::new(&instance.raw, device), cache, driver }
    }

    pub fn compile(&self, gpu: &Gpu, recipe: &Recipe) -> Result<vk::ShaderEXT> {
        let program = recipe.program;
        let spirv = gpu.spirv(&gpu.stages(program)[0])?;
        let mut hasher = self.driver.clone();
        spirv.hash(&mut hasher);
        recipe.constants.hash(&mut hasher);
        program.slots.hash(&mut hasher);
        program.push_size.hash(&mut hasher);
        let key = hasher.finish();

        let set_layouts = [gpu.layout(program)?.bindings];
        let push = program.push_constant_range();
        let info = vk::ShaderCreateInfoEXT::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .name(c"main")
            .set_layouts(&set_layouts)
            .push_constant_ranges(push.as_slice());
        if let Some(binary) = self.cache.read(key) {
            // It must lie at a multiple of 16 bytes.
            let aligned: Vec<u128> = bytemuck::pod_collect_to_vec(&binary);
            let code = &bytemuck::cast_slice(&aligned)[..binary.len()];
            if let Ok(shader) = self.create(info.code_type(vk::ShaderCodeTypeEXT::BINARY).code(code)) {
                return Ok(shader);
            }
        }

        let specialization = recipe.specialization();
        let specialization = specialization.info();
        let info = info.code_type(vk::ShaderCodeTypeEXT::SPIRV).code(bytemuck::cast_slice(&spirv));
        let created = self.create(info.specialization_info(&specialization));
        let shader = created.explain(&format!("compile {}", program.name))?;
        if let Ok(binary) = unsafe { self.api.get_shader_binary_data(shader) } {
            self.cache.write(key, &binary);
        }
        Ok(shader)
    }

    fn create(&self, info: vk::ShaderCreateInfoEXT) -> Result<vk::ShaderEXT, vk::Result> {
        Ok(unsafe { self.api.create_shaders(&[info], None) }.map_err(|(_, code)| code)?[0])
    }

    pub fn bind(&self, commands: vk::CommandBuffer, shader: vk::ShaderEXT) {
        unsafe { self.api.cmd_bind_shaders(commands, &[vk::ShaderStageFlags::COMPUTE], &[shader]) };
    }

    /// The device must have finished with it.
    pub unsafe fn destroy(&self, shader: vk::ShaderEXT) {
        unsafe { self.api.destroy_shader(shader, None) };
    }
}
