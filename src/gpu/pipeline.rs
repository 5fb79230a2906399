//! Pipelines and their layouts, made on first use and kept as long as the device.

use super::{
    Constant, Gpu, Program, SlotKind, Stage, buffer::AttributeLayout, device::lock, error::Explain, material_set,
};
use anyhow::Result;
use ash::vk;
use std::{
    collections::HashMap,
    hash::{Hash, Hasher},
    io::Cursor,
    sync::Mutex,
    time::{Duration, Instant},
};

/// What happens to one colour target.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Blend {
    /// It is left as it is.
    #[default]
    Keep,
    Replace,
    /// The output, with premultiplied alpha, goes over it.
    Over,
    /// Both are shares of light taken away, and they compound. The greater alpha is kept.
    Absorb,
}

/// Depth is reversed everywhere: greater is nearer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Depth {
    #[default]
    Ignore,
    /// The nearest surface wins.
    Nearest,
    /// The same, moved along its slope as `RenderPass::slope_bias` says.
    Biased,
    /// The same, pushed back along its slope, as a shadow map needs.
    Shadow,
    /// What is there hides what is drawn, and stays as it is.
    Hidden,
}

/// The fixed-function state that is part of a pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Raster {
    /// By colour target.
    pub blend: [Blend; 4],
    pub depth: Depth,
    /// Leaves the fragment shader out.
    pub depth_only: bool,
    /// Each index is a point, and not a corner of a triangle.
    pub points: bool,
}

#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub(super) struct GraphicsState {
    pub raster: Raster,
    pub edges_only: bool,
    pub attributes: Vec<(u32, AttributeLayout)>,
    pub color_formats: Vec<vk::Format>,
    pub depth_format: vk::Format,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub pipeline: vk::PipelineLayout,
    pub bindings: vk::DescriptorSetLayout,
    pub material: vk::DescriptorSetLayout,
}

/// All that a pipeline is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    pub program: &'static Program,
    pub constants: Vec<Constant>,
    pub graphics: Option<GraphicsState>,
}

/// A recipe's constants, as Vulkan takes them.
pub(super) struct Specialization {
    entries: Vec<vk::SpecializationMapEntry>,
    values: Vec<u32>,
}

impl Recipe {
    pub fn specialization(&self) -> Specialization {
        let entry = |(index, constant): (u32, &Constant)| vk::SpecializationMapEntry {
            constant_id: constant.id,
            offset: 4 * index,
            size: 4,
        };
        Specialization {
            entries: (0..).zip(&self.constants).map(entry).collect(),
            values: self.constants.iter().map(|constant| constant.value).collect(),
        }
    }
}

impl Specialization {
    pub fn info(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default().map_entries(&self.entries).data(bytemuck::cast_slice(&self.values))
    }
}

/// What a recipe has been made into.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Compiled {
    Pipeline(vk::Pipeline),
    Object(vk::ShaderEXT),
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Program {}

impl Hash for Program {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}

#[derive(Default)]
pub(super) struct Pipelines {
    layouts: Mutex<HashMap<&'static str, Layout>>,
    compiled: Mutex<HashMap<Recipe, Compiled>>,
    time: Mutex<Duration>,
    /// SPIR-V that takes the place of what was built in, by the name of its GLSL file.
    replaced: Mutex<HashMap<String, Vec<u32>>>,
}

impl Pipelines {
    pub fn recipes(&self) -> Vec<Recipe> {
        lock(&self.compiled).keys().cloned().collect()
    }
}

#[cfg(feature = "live-shaders")]
impl super::Recorder {
    /// Takes new SPIR-V for GLSL files whose interfaces are unchanged. Their pipelines are made again when next used.
    pub fn replace_shaders(&mut self, stages: Vec<(String, Vec<u32>)>) -> Result<()> {
        self.finish()?;
        let pipelines = &self.gpu.pipelines;
        for (file, spirv) in stages {
            if lock(&pipelines.replaced).insert(file.clone(), spirv.clone()) == Some(spirv) {
                continue;
            }
            let program = file.split_once('.').map(|(stem, _)| stem);
            for (_, compiled) in lock(&pipelines.compiled).extract_if(|recipe, _| Some(recipe.program.name) == program)
            {
                // SAFETY: the device is idle, and nothing has been recorded since.
                unsafe { self.gpu.destroy_compiled(compiled) };
            }
        }
        Ok(())
    }
}

impl Gpu {
    /// The time spent creating pipelines so far. Some drivers put off part of the work until a pipeline's first use.
    pub fn pipeline_time(&self) -> Duration {
        *lock(&self.pipelines.time)
    }

    pub(super) fn layout(&self, program: &Program) -> Result<Layout> {
        let mut layouts = lock(&self.pipelines.layouts);
        if let Some(layout) = layouts.get(program.name) {
            return Ok(*layout);
        }
        let binding = |binding, kind, count, stages| {
            let base = vk::DescriptorSetLayoutBinding::default().binding(binding);
            base.descriptor_type(kind).descriptor_count(count).stage_flags(stages)
        };
        let create = |bindings: &[vk::DescriptorSetLayoutBinding]| {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
            unsafe { self.raw.create_descriptor_set_layout(&info, None) }.explain("create a descriptor layout")
        };
        let stages = program.stage_flags();
        let slots = program.slots.iter().filter(|slot| slot.kind != SlotKind::Structure || self.uses_ray_queries());
        let slots: Vec<_> = slots.map(|slot| binding(slot.binding, slot.kind.descriptor_type(), 1, stages)).collect();
        let mut sets = vec![create(&slots)?];
        if program.map_count > 0 {
            let maps = binding(0, material_set::MAPS, program.map_count, vk::ShaderStageFlags::FRAGMENT);
            sets.push(create(&[maps, binding(1, material_set::RECORDS, 1, stages)])?);
        }
        let push = program.push_constant_range();
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(push.as_slice());
        let pipeline = unsafe { self.raw.create_pipeline_layout(&info, None) }.explain("create a pipeline layout")?;
        let layout = Layout { pipeline, bindings: sets[0], material: sets.get(1).copied().unwrap_or_default() };
        layouts.insert(program.name, layout);
        Ok(layout)
    }

    pub(super) fn pipeline(&self, recipe: Recipe, before_compiling: impl FnOnce() -> Result<()>) -> Result<Compiled> {
        if let Some(compiled) = lock(&self.pipelines.compiled).get(&recipe) {
            return Ok(*compiled);
        }
        before_compiling()?;
        let start = Instant::now();
        let compiled = match self.shader_objects.as_ref().filter(|_| recipe.program.is_compute()) {
            Some(objects) => Compiled::Object(objects.compile(self, &recipe)?),
            None => {
                let pipeline = self.compile(&recipe, vk::PipelineCreateFlags::empty())?;
                self.name(pipeline, recipe.program.name);
                Compiled::Pipeline(pipeline)
            }
        };
        *lock(&self.pipelines.time) += start.elapsed();

        let kept = *lock(&self.pipelines.compiled).entry(recipe).or_insert(compiled);
        if kept != compiled {
            // SAFETY: another thread made the same one meanwhile, so ours was never used.
            unsafe { self.destroy_compiled(compiled) };
        }
        Ok(kept)
    }

    pub(super) fn bind_compiled(&self, commands: vk::CommandBuffer, program: &Program, compiled: Compiled) {
        match compiled {
            Compiled::Pipeline(raw) => unsafe { self.raw.cmd_bind_pipeline(commands, program.bind_point(), raw) },
            Compiled::Object(raw) => self.shader_objects.as_ref().expect("they made it").bind(commands, raw),
        }
    }

    /// The device must have finished with it.
    unsafe fn destroy_compiled(&self, compiled: Compiled) {
        match compiled {
            Compiled::Pipeline(raw) => unsafe { self.raw.destroy_pipeline(raw, None) },
            Compiled::Object(raw) => unsafe { self.shader_objects.as_ref().expect("they made it").destroy(raw) },
        }
    }

    /// Only for a device that is being closed.
    pub(super) fn destroy_pipelines(&mut self) {
        unsafe {
            lock(&self.pipelines.compiled).values().for_each(|&compiled| self.destroy_compiled(compiled));
            for layout in lock(&self.pipelines.layouts).values() {
                self.raw.destroy_pipeline_layout(layout.pipeline, None);
                self.raw.destroy_descriptor_set_layout(layout.bindings, None);
                self.raw.destroy_descriptor_set_layout(layout.material, None);
            }
        }
    }

    pub(super) fn stages(&self, program: &Program) -> &'static [Stage] {
        let has_ray_queries = self.uses_ray_queries() && !program.ray_query_stages.is_empty();
        if has_ray_queries { program.ray_query_stages } else { program.stages }
    }

    pub(super) fn spirv(&self, stage: &Stage) -> Result<Vec<u32>> {
        let replaced = lock(&self.pipelines.replaced).get(stage.file).cloned();
        Ok(replaced.map_or_else(|| ash::util::read_spv(&mut Cursor::new(stage.spirv)), Ok)?)
    }

    pub(super) fn compile(&self, recipe: &Recipe, flags: vk::PipelineCreateFlags) -> Result<vk::Pipeline> {
        let mut modules = Vec::new();
        let pipeline = self.compile_with(recipe, flags, &mut modules);
        modules.into_iter().for_each(|module| unsafe { self.raw.destroy_shader_module(module, None) });
        pipeline
    }

    fn compile_with(
        &self,
        recipe: &Recipe,
        flags: vk::PipelineCreateFlags,
        modules: &mut Vec<vk::ShaderModule>,
    ) -> Result<vk::Pipeline> {
        let program = recipe.program;
        let graphics = recipe.graphics.as_ref();
        let specialization = recipe.specialization();
        let specialization = specialization.info();
        let depth_only = graphics.is_some_and(|state| state.raster.depth_only);
        let mut stages = Vec::new();
        for stage in self.stages(program) {
            if depth_only && stage.kind.flag() == vk::ShaderStageFlags::FRAGMENT {
                continue;
            }
            let code = self.spirv(stage)?;
            let module =
                unsafe { self.raw.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None) };
            let module = module.explain(&format!("load {}", stage.file))?;
            modules.push(module);
            let info = vk::PipelineShaderStageCreateInfo::default().stage(stage.kind.flag()).module(module);
            stages.push(info.name(c"main").specialization_info(&specialization));
        }

        let layout = self.layout(program)?.pipeline;
        let created = match graphics {
            Some(state) => create_graphics(&self.raw, &stages, layout, state, flags),
            None => {
                let info = vk::ComputePipelineCreateInfo::default().flags(flags).stage(stages[0]).layout(layout);
                unsafe { self.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) }
            }
        };
        Ok(created.map_err(|(_, code)| code).explain(&format!("compile {}", program.name))?[0])
    }
}

fn create_graphics(
    device: &ash::Device,
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
    state: &GraphicsState,
    flags: vk::PipelineCreateFlags,
) -> Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)> {
    // Each attribute has a binding of its own, numbered as its location.
    let mut bindings = Vec::new();
    let mut attributes = Vec::new();
    for &(location, AttributeLayout { format, offset, stride, per_instance }) in &state.attributes {
        let input_rate = if per_instance { vk::VertexInputRate::INSTANCE } else { vk::VertexInputRate::VERTEX };
        bindings.push(vk::VertexInputBindingDescription { binding: location, stride, input_rate });
        attributes.push(vk::VertexInputAttributeDescription { location, binding: location, format, offset });
    }
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&bindings)
        .vertex_attribute_descriptions(&attributes);
    let topology =
        if state.raster.points { vk::PrimitiveTopology::POINT_LIST } else { vk::PrimitiveTopology::TRIANGLE_LIST };
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);

    let Raster { blend, depth, .. } = state.raster;
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
        .polygon_mode(if state.edges_only { vk::PolygonMode::LINE } else { vk::PolygonMode::FILL })
        .line_width(1.0)
        .depth_bias_enable(matches!(depth, Depth::Biased | Depth::Shadow))
        .depth_bias_constant_factor(-4.0)
        .depth_bias_slope_factor(-0.125);
    let multisample =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(depth != Depth::Ignore)
        .depth_write_enable(matches!(depth, Depth::Nearest | Depth::Biased | Depth::Shadow))
        .depth_compare_op(vk::CompareOp::GREATER);
    let targets: Vec<_> = blend[..state.color_formats.len()].iter().map(|&blend| blend_state(blend)).collect();
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);

    use vk::DynamicState as Dynamic;
    let mut dynamic = vec![Dynamic::VIEWPORT, Dynamic::SCISSOR, Dynamic::CULL_MODE, Dynamic::FRONT_FACE];
    dynamic.extend((state.raster.depth == Depth::Biased).then_some(Dynamic::DEPTH_BIAS));
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&state.color_formats)
        .depth_attachment_format(state.depth_format);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .flags(flags)
        .stages(stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .push_next(&mut rendering);
    unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) }
}

fn blend_state(blend: Blend) -> vk::PipelineColorBlendAttachmentState {
    let written = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
    match blend {
        Blend::Keep => vk::PipelineColorBlendAttachmentState::default(),
        Blend::Replace => written,
        Blend::Absorb => written
            .blend_enable(true)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_COLOR)
            .alpha_blend_op(vk::BlendOp::MAX),
        Blend::Over => written
            .blend_enable(true)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA),
    }
}
