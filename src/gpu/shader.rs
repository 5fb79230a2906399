//! What `build.rs` tells us about a GLSL program.

use super::{Attribute, Image, Sampler, Structure, buffer::Span, hazard::Use};
use ash::vk;
use bytemuck::Pod;

/// A struct with a field for each binding and vertex input of a program.
pub trait Shader {
    /// The specialisation constants. Each value is a pipeline of its own.
    type Variant: Copy + PartialEq;
    /// The push constants.
    type Push: Pod;
    const PROGRAM: &'static Program;

    /// In the order of the program's slots.
    fn resources(&self) -> Vec<Resource<'_>>;
    /// With their locations.
    fn attributes(&self) -> Vec<(u32, &Attribute)>;
    fn constants(variant: &Self::Variant) -> Vec<Constant>;
}

/// A specialisation constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Constant {
    pub id: u32,
    pub name: &'static str,
    pub value: u32,
}

pub enum Resource<'a> {
    Buffer(&'a Span),
    Image(&'a Image),
    Sampler(Sampler),
    Structure(&'a Structure),
}

pub struct Program {
    pub name: &'static str,
    pub stages: &'static [Stage],
    /// What takes their place on a device that uses ray queries, if the program traces rays.
    pub ray_query_stages: &'static [Stage],
    /// Set 0.
    pub slots: &'static [Slot],
    /// The length of the array of maps in set 1, or 0 if there is no such set.
    pub map_count: u32,
    pub push_size: u32,
    pub group_size: [u32; 3],
}

impl Program {
    pub(super) fn is_compute(&self) -> bool {
        matches!(self.stages[0].kind, StageKind::Compute)
    }

    pub(super) fn stage_flags(&self) -> vk::ShaderStageFlags {
        self.stages.iter().fold(vk::ShaderStageFlags::empty(), |flags, stage| flags | stage.kind.flag())
    }

    pub(super) fn push_constant_range(&self) -> Option<vk::PushConstantRange> {
        let range = vk::PushConstantRange::default().stage_flags(self.stage_flags()).size(self.push_size);
        (self.push_size > 0).then_some(range)
    }

    pub(super) fn bind_point(&self) -> vk::PipelineBindPoint {
        if self.is_compute() { vk::PipelineBindPoint::COMPUTE } else { vk::PipelineBindPoint::GRAPHICS }
    }
}

pub struct Stage {
    pub kind: StageKind,
    pub file: &'static str,
    pub spirv: &'static [u8],
}

#[derive(Clone, Copy)]
pub enum StageKind {
    Vertex,
    Fragment,
    Compute,
}

impl StageKind {
    pub(super) fn flag(self) -> vk::ShaderStageFlags {
        match self {
            Self::Vertex => vk::ShaderStageFlags::VERTEX,
            Self::Fragment => vk::ShaderStageFlags::FRAGMENT,
            Self::Compute => vk::ShaderStageFlags::COMPUTE,
        }
    }
}

#[derive(Hash)]
pub struct Slot {
    pub binding: u32,
    pub kind: SlotKind,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum SlotKind {
    Uniform,
    ReadBuffer,
    WriteBuffer,
    /// `texture2D`, for `texelFetch`.
    Fetch,
    /// `sampler2D` and `samplerCube`: clamped, and trilinear if the image is one of colours.
    Sample,
    /// `sampler2DShadow`.
    Compare,
    /// `image2D`.
    WriteImage,
    /// `sampler`.
    Sampler,
    /// `accelerationStructureEXT`. A device that uses no ray queries leaves it out.
    Structure,
}

impl SlotKind {
    pub(super) fn descriptor_type(self) -> vk::DescriptorType {
        match self {
            Self::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
            Self::ReadBuffer | Self::WriteBuffer => vk::DescriptorType::STORAGE_BUFFER,
            Self::Fetch => vk::DescriptorType::SAMPLED_IMAGE,
            Self::Sample | Self::Compare => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            Self::WriteImage => vk::DescriptorType::STORAGE_IMAGE,
            Self::Sampler => vk::DescriptorType::SAMPLER,
            Self::Structure => vk::DescriptorType::ACCELERATION_STRUCTURE_KHR,
        }
    }

    pub(super) fn use_in(self, program: &Program) -> Use {
        use vk::{AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stages};
        let stages =
            if program.is_compute() { Stages::COMPUTE_SHADER } else { Stages::VERTEX_SHADER | Stages::FRAGMENT_SHADER };
        match self {
            Self::Uniform => Use::new(stages, Access::UNIFORM_READ, Layout::UNDEFINED),
            Self::Structure => Use::new(stages, Access::ACCELERATION_STRUCTURE_READ_KHR, Layout::UNDEFINED),
            Self::WriteBuffer | Self::WriteImage => {
                Use::new(stages, Access::SHADER_READ | Access::SHADER_WRITE, Layout::GENERAL)
            }
            _ => Use::new(stages, Access::SHADER_READ, Layout::SHADER_READ_ONLY_OPTIMAL),
        }
    }
}
