//! Drawing triangles into images.

use super::{
    Buffer, Image, MaterialSet, Raster, Recorder, Shader,
    hazard::Use,
    pipeline::{GraphicsState, Layout, Recipe},
};
use anyhow::Result;
use ash::vk;
use glam::UVec2;

/// What a target holds when the pass starts.
#[derive(Clone, Copy, PartialEq)]
pub enum Load {
    Keep,
    /// Zeros, which for depth is infinitely far.
    Clear,
    /// Anything. Pixels that aren't drawn must not be read.
    Discard,
}

pub struct Attachment<'a> {
    pub image: &'a mut Image,
    pub load: Load,
}

impl Image {
    pub fn attached(&mut self, load: Load) -> Attachment<'_> {
        Attachment { image: self, load }
    }
}

pub struct Targets<'a> {
    /// By output location. What a shader writes to a location that has none is dropped.
    pub colors: Vec<Attachment<'a>>,
    pub depth: Option<Attachment<'a>>,
}

/// `VkDrawIndexedIndirectCommand`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct DrawCommand {
    pub index_count: u32,
    pub instance_count: u32,
    pub first_index: u32,
    pub vertex_offset: i32,
    pub first_instance: u32,
}

/// The side of a triangle that isn't drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Cull {
    #[default]
    Neither,
    Back,
    Front,
}

/// Which side of a triangle is its front, and which is left out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Faces {
    pub cull: Cull,
    pub clockwise: bool,
}

/// Draws with one program and one set of bindings. The pass ends when this is dropped.
pub struct RenderPass<'a, S: Shader> {
    rec: &'a mut Recorder,
    layout: Layout,
    state: GraphicsState,
    commands: Option<Buffer<DrawCommand>>,
    bound: Option<(S::Variant, Raster)>,
    faces: Option<Faces>,
    material: Option<vk::DescriptorSet>,
}

impl Recorder {
    /// `commands` is what `draw_indirect` reads.
    pub fn render<S: Shader>(
        &mut self,
        name: &'static str,
        targets: Targets,
        indices: &Buffer<u32>,
        commands: Option<&Buffer<DrawCommand>>,
        shader: S,
    ) -> Result<RenderPass<'_, S>> {
        self.begin_pass(name)?;
        self.bind(&shader)?;
        let gpu = self.gpu.clone();
        let recording = self.current.commands;
        let mut state = GraphicsState::default();
        for (location, attribute) in shader.attributes() {
            let span = &attribute.span;
            self.use_buffer(span, Use::VERTICES);
            state.attributes.push((location, attribute.layout));
            unsafe { gpu.raw.cmd_bind_vertex_buffers(recording, location, &[span.memory.raw], &[span.offset]) };
        }
        self.use_buffer(&indices.span, Use::INDICES);
        if let Some(commands) = commands {
            self.use_buffer(&commands.span, Use::COMMANDS);
        }

        let mut size = UVec2::MAX;
        let mut attach = |attachment: Option<Attachment>, usage: Use| {
            let info = vk::RenderingAttachmentInfo::default();
            let Some(Attachment { image, load }) = attachment else { return (info, vk::Format::UNDEFINED) };
            self.use_image(image, usage);
            size = size.min(image.size());
            let load = match load {
                Load::Keep => vk::AttachmentLoadOp::LOAD,
                Load::Clear => vk::AttachmentLoadOp::CLEAR,
                Load::Discard => vk::AttachmentLoadOp::DONT_CARE,
            };
            let info = info.image_view(image.view()).image_layout(usage.layout);
            (info.load_op(load).store_op(vk::AttachmentStoreOp::STORE), image.spec().format)
        };
        let mut colors = Vec::new();
        for color in targets.colors {
            let (info, format) = attach(Some(color), Use::COLOR_TARGET);
            colors.push(info);
            state.color_formats.push(format);
        }
        let (depth, depth_format) = attach(targets.depth, Use::DEPTH_TARGET);
        state.depth_format = depth_format;
        self.flush_barriers();

        let layout = gpu.layout(S::PROGRAM)?;
        let info = vk::RenderingInfo::default().render_area(rectangle(UVec2::ZERO, size)).layer_count(1);
        let span = &indices.span;
        unsafe {
            gpu.raw.cmd_bind_index_buffer(recording, span.memory.raw, span.offset, vk::IndexType::UINT32);
            gpu.raw.cmd_begin_rendering(recording, &info.color_attachments(&colors).depth_attachment(&depth));
        }
        let commands = commands.cloned();
        let mut pass = RenderPass { rec: self, layout, state, commands, bound: None, faces: None, material: None };
        pass.viewport(UVec2::ZERO, size);
        Ok(pass)
    }
}

impl<S: Shader> RenderPass<'_, S> {
    fn raw(&self) -> (&ash::Device, vk::CommandBuffer) {
        (&self.rec.gpu.raw, self.rec.current.commands)
    }

    /// Sets the scissor too.
    pub fn viewport(&mut self, corner: UVec2, size: UVec2) {
        let (device, recording) = self.raw();
        let [x, y] = corner.as_vec2().into();
        let [width, height] = size.as_vec2().into();
        unsafe {
            device.cmd_set_viewport(
                recording,
                0,
                &[vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }],
            )
        };
        self.scissor(corner, size);
    }

    pub fn scissor(&mut self, corner: UVec2, size: UVec2) {
        let (device, recording) = self.raw();
        unsafe { device.cmd_set_scissor(recording, 0, &[rectangle(corner, size)]) };
    }

    /// Zeroes a rectangle of the first colour target, or of depth if there is none.
    pub fn clear(&mut self, corner: UVec2, size: UVec2) {
        let (device, recording) = self.raw();
        let has_color = !self.state.color_formats.is_empty();
        let aspect = if has_color { vk::ImageAspectFlags::COLOR } else { vk::ImageAspectFlags::DEPTH };
        let area = vk::ClearRect::default().rect(rectangle(corner, size)).layer_count(1);
        unsafe {
            device.cmd_clear_attachments(recording, &[vk::ClearAttachment::default().aspect_mask(aspect)], &[area])
        };
    }

    pub fn pipeline(&mut self, variant: S::Variant, raster: Raster, faces: Faces) -> Result<()> {
        if self.bound.replace((variant, raster)) != Some((variant, raster)) {
            let graphics = Some(GraphicsState { raster, ..self.state.clone() });
            let recipe = Recipe { program: S::PROGRAM, constants: S::constants(&variant), graphics };
            let pipeline = self.rec.gpu.pipeline(recipe, || Ok(()))?;
            self.rec.gpu.bind_compiled(self.rec.current.commands, S::PROGRAM, pipeline);
        }
        if self.faces.replace(faces) != Some(faces) {
            let (device, recording) = self.raw();
            let culled = match faces.cull {
                Cull::Neither => vk::CullModeFlags::NONE,
                Cull::Back => vk::CullModeFlags::BACK,
                Cull::Front => vk::CullModeFlags::FRONT,
            };
            let front = if faces.clockwise { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE };
            unsafe {
                device.cmd_set_cull_mode(recording, culled);
                device.cmd_set_front_face(recording, front);
            }
        }
        Ok(())
    }

    /// Moves depths towards the eye by this many times their change over a pixel. It must follow the choice of a
    /// pipeline that is `Depth::Biased`.
    pub fn slope_bias(&mut self, factor: f32) {
        let (device, recording) = self.raw();
        unsafe { device.cmd_set_depth_bias(recording, 0.0, 0.0, factor) };
    }

    /// The pipelines chosen from here on draw only the triangles' edges. The device must be one that `draws_edges`.
    pub fn edges_only(&mut self) {
        self.state.edges_only = true;
        self.bound = None;
    }

    pub fn push(&mut self, push: S::Push) {
        self.rec.push::<S>(self.layout.pipeline, &push);
    }

    pub fn material(&mut self, set: &MaterialSet) {
        if self.material.replace(set.raw) != Some(set.raw) {
            self.rec.current.held.push(set.pool.clone());
            let (device, recording) = self.raw();
            let point = vk::PipelineBindPoint::GRAPHICS;
            unsafe { device.cmd_bind_descriptor_sets(recording, point, self.layout.pipeline, 1, &[set.raw], &[]) };
        }
    }

    pub fn draw(&mut self, command: &DrawCommand) {
        self.rec.count_command(1);
        let (device, recording) = self.raw();
        let DrawCommand { index_count, instance_count, first_index, vertex_offset, first_instance } = *command;
        unsafe {
            device.cmd_draw_indexed(recording, index_count, instance_count, first_index, vertex_offset, first_instance)
        };
    }

    /// Draws a range of the commands that the pass was begun with.
    pub fn draw_indirect(&mut self, range: std::ops::Range<usize>) {
        self.rec.count_command(range.len());
        let (device, recording) = self.raw();
        let commands = self.commands.as_ref().expect("the pass was begun with commands");
        // Every device with `multiDrawIndirect` takes this many at once.
        const MOST: usize = 65_535;
        for first in range.clone().step_by(MOST) {
            let count = MOST.min(range.end - first);
            let span = commands.slice(first..first + count).span;
            let stride = size_of::<DrawCommand>() as u32;
            unsafe { device.cmd_draw_indexed_indirect(recording, span.memory.raw, span.offset, count as u32, stride) };
        }
    }
}

impl<S: Shader> Drop for RenderPass<'_, S> {
    fn drop(&mut self) {
        let (device, recording) = self.raw();
        unsafe { device.cmd_end_rendering(recording) };
    }
}

fn rectangle(corner: UVec2, size: UVec2) -> vk::Rect2D {
    vk::Rect2D {
        offset: vk::Offset2D { x: corner.x as i32, y: corner.y as i32 },
        extent: vk::Extent2D { width: size.x, height: size.y },
    }
}
