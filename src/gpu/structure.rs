//! Acceleration structures: the trees that a device builds for its own ray queries.

use super::{Buffer, Gpu, Recorder, Resource, buffer::Span, error::Explain, hazard::Use};
use anyhow::Result;
use ash::{khr::acceleration_structure, vk};
use bytemuck::Pod;
use glam::{Affine3A, Mat4, Vec3};
use std::sync::Arc;

/// The most that Vulkan lets a device ask of the address of a structure or of its scratch memory.
const ALIGNMENT: u64 = 256;

/// A tree of instances over a tree for each mesh. It is empty on a device that uses no ray queries.
#[derive(Clone, Default)]
pub struct Structure(Option<Arc<Levels>>);

impl Structure {
    pub fn resource(&self) -> Resource<'_> {
        Resource::Structure(self)
    }
}

/// A mesh, as parts of buffers that it shares with others.
pub struct Triangles {
    pub positions: Buffer<Vec3>,
    pub indices: Buffer<u32>,
    pub count: u32,
}

pub struct StructureInstance {
    pub mesh: usize,
    pub tree_from_mesh: Affine3A,
    /// What a ray reports. It has 24 bits.
    pub number: u32,
}

struct Levels {
    instances: Level,
    meshes: Level,
}

/// Structures that share a buffer.
struct Level {
    gpu: Arc<Gpu>,
    raws: Vec<vk::AccelerationStructureKHR>,
    memory: Span,
}

impl Drop for Level {
    fn drop(&mut self) {
        let api = self.gpu.structures();
        self.raws.iter().for_each(|&raw| unsafe { api.destroy_acceleration_structure(raw, None) });
    }
}

/// What one structure is built from.
struct Source {
    geometry: [vk::AccelerationStructureGeometryKHR<'static>; 1],
    count: u32,
}

/// `VkAccelerationStructureInstanceKHR`.
#[repr(C)]
#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
struct RawInstance {
    rows: [[f32; 4]; 3],
    number_and_mask: u32,
    offset_and_flags: u32,
    structure: u64,
}

impl Gpu {
    fn structures(&self) -> acceleration_structure::Device {
        acceleration_structure::Device::new(&self.instance.raw, &self.raw)
    }

    fn address_of(&self, span: &Span) -> u64 {
        let info = vk::BufferDeviceAddressInfo::default().buffer(span.memory.raw);
        span.offset + unsafe { self.raw.get_buffer_device_address(&info) }
    }
}

impl Recorder {
    /// The device must be one that `uses_ray_queries`.
    pub fn build_structure(&mut self, meshes: &[Triangles], instances: &[StructureInstance]) -> Result<Structure> {
        let sources = Vec::from_iter(meshes.iter().map(|mesh| self.source_of_mesh(mesh)));
        let meshes = self.build_level(vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL, &sources)?;

        let api = self.gpu.structures();
        let raw_instance = |instance: &StructureInstance| {
            let info = vk::AccelerationStructureDeviceAddressInfoKHR::default();
            let info = info.acceleration_structure(meshes.raws[instance.mesh]);
            let rows = Mat4::from(instance.tree_from_mesh).transpose();
            RawInstance {
                rows: [rows.x_axis.into(), rows.y_axis.into(), rows.z_axis.into()],
                number_and_mask: instance.number | 0xff << 24,
                offset_and_flags: 0,
                structure: unsafe { api.get_acceleration_structure_device_address(&info) },
            }
        };
        let records = self.create_buffer("structure_instances", &Vec::from_iter(instances.iter().map(raw_instance)))?;
        self.use_buffer(&records.span, Use::BUILD_FROM);
        self.use_buffer(&meshes.memory, Use::BUILD_WITH);
        let data = vk::DeviceOrHostAddressConstKHR { device_address: self.gpu.address_of(&records.span) };
        let data = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(data);
        let geometry = vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(vk::GeometryTypeKHR::INSTANCES)
            .geometry(vk::AccelerationStructureGeometryDataKHR { instances: data });
        let source = Source { geometry: [geometry], count: instances.len() as u32 };
        let instances = self.build_level(vk::AccelerationStructureTypeKHR::TOP_LEVEL, &[source])?;

        let levels = Arc::new(Levels { instances, meshes });
        self.current.held.push(levels.clone());
        Ok(Structure(Some(levels)))
    }

    fn source_of_mesh(&mut self, Triangles { positions, indices, count }: &Triangles) -> Source {
        self.use_buffer(&positions.span, Use::BUILD_FROM);
        self.use_buffer(&indices.span, Use::BUILD_FROM);
        let address = |span| vk::DeviceOrHostAddressConstKHR { device_address: self.gpu.address_of(span) };
        let stride = size_of::<Vec3>() as u64;
        let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
            .vertex_format(vk::Format::R32G32B32_SFLOAT)
            .vertex_data(address(&positions.span))
            .vertex_stride(stride)
            .max_vertex((positions.bytes() / stride) as u32 - 1)
            .index_type(vk::IndexType::UINT32)
            .index_data(address(&indices.span));
        let geometry = vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(vk::GeometryTypeKHR::TRIANGLES)
            .flags(vk::GeometryFlagsKHR::OPAQUE)
            .geometry(vk::AccelerationStructureGeometryDataKHR { triangles });
        Source { geometry: [geometry], count: *count }
    }

    fn build_level(&mut self, kind: vk::AccelerationStructureTypeKHR, sources: &[Source]) -> Result<Level> {
        let gpu = self.gpu.clone();
        let api = gpu.structures();
        let build = vk::AccelerationStructureBuildGeometryInfoKHR::default()
            .ty(kind)
            .flags(vk::BuildAccelerationStructureFlagsKHR::PREFER_FAST_TRACE);
        let mut builds = Vec::from_iter(sources.iter().map(|source| build.geometries(&source.geometry)));
        let mut sizes = vec![vk::AccelerationStructureBuildSizesInfoKHR::default(); sources.len()];
        for ((build, source), size) in builds.iter().zip(sources).zip(&mut sizes) {
            let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
            unsafe { api.get_acceleration_structure_build_sizes(on_device, build, &[source.count], size) };
        }

        let aligned = |bytes: u64| bytes.next_multiple_of(ALIGNMENT);
        let bytes: u64 = sizes.iter().map(|size| aligned(size.acceleration_structure_size)).sum();
        let scratch_bytes: u64 = sizes.iter().map(|size| aligned(size.build_scratch_size)).sum();
        let memory = Buffer::<u8>::new(&gpu, "structures", bytes as usize)?.span;
        let scratch = Buffer::<u8>::new(&gpu, "structure_scratch", (scratch_bytes + ALIGNMENT) as usize)?.span;
        let mut level = Level { gpu: gpu.clone(), raws: Vec::new(), memory };
        let mut offset = 0;
        let mut scratch_address = aligned(gpu.address_of(&scratch));
        for (build, size) in builds.iter_mut().zip(&sizes) {
            let info = vk::AccelerationStructureCreateInfoKHR::default().ty(kind).buffer(level.memory.memory.raw);
            let info = info.offset(offset).size(size.acceleration_structure_size);
            let raw = unsafe { api.create_acceleration_structure(&info, None) }.explain("create a tree for rays")?;
            level.raws.push(raw);
            build.dst_acceleration_structure = raw;
            build.scratch_data = vk::DeviceOrHostAddressKHR { device_address: scratch_address };
            offset += aligned(size.acceleration_structure_size);
            scratch_address += aligned(size.build_scratch_size);
        }

        self.begin_pass("build_trees")?;
        self.use_buffer(&level.memory, Use::BUILD_INTO);
        self.use_buffer(&scratch, Use::BUILD_INTO);
        self.flush_barriers();
        let range =
            |source: &Source| [vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(source.count)];
        let ranges = Vec::from_iter(sources.iter().map(range));
        let ranges = Vec::from_iter(ranges.iter().map(|range| &range[..]));
        if !builds.is_empty() {
            unsafe { api.cmd_build_acceleration_structures(self.current.commands, &builds, &ranges) };
        }
        Ok(level)
    }

    /// Returns the tree of instances, if there is one.
    pub(super) fn use_structure(&mut self, structure: &Structure, usage: Use) -> Option<vk::AccelerationStructureKHR> {
        let levels = structure.0.as_ref()?;
        self.use_buffer(&levels.meshes.memory, usage);
        self.use_buffer(&levels.instances.memory, usage);
        self.current.held.push(levels.clone());
        Some(levels.instances.raws[0])
    }
}
