//! The logical device, with its queue, allocator and samplers.

use super::{
    Tuning,
    adapter::{self, Adapter, DeviceInfo},
    binary_cache::BinaryCache,
    error::Explain,
    instance::{Complaints, Instance},
    pipeline::Pipelines,
    samplers::Samplers,
    shader_object::ShaderObjects,
};
use anyhow::Result;
use ash::vk;
use gpu_allocator::{
    AllocationSizes, MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc},
};
use std::{
    ffi::CString,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

/// Which device to open, and how.
#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    /// A device's index, or part of its name. Left out, the best one: a discrete GPU first, a software driver last.
    pub device: Option<String>,
    /// Turns on the validation layer, synchronisation checks included. Any warning then becomes an error.
    pub validate: bool,
}

pub struct Gpu {
    pub(super) raw: ash::Device,
    pub(super) adapter: Adapter,
    pub(super) queue: Mutex<vk::Queue>,
    pub(super) debug: Option<ash::ext::debug_utils::Device>,
    pub tuning: Tuning,
    pub samplers: Samplers,
    pub(super) pipelines: Pipelines,
    /// They take the place of compute pipelines, on a device that gains by that.
    pub(super) shader_objects: Option<ShaderObjects>,
    /// `None` only while the device is being created or destroyed.
    allocator: Mutex<Option<Allocator>>,
    allocated_bytes: AtomicU64,
    pub(super) instance: Arc<Instance>,
}

/// Our locks guard no invariant that a panic could break.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Gpu {
    pub fn new(options: &GpuOptions) -> Result<Self> {
        Self::open(Arc::new(Instance::new(options.validate, &[])?), options, None)
    }

    pub(super) fn open(instance: Arc<Instance>, options: &GpuOptions, surface: Option<vk::SurfaceKHR>) -> Result<Self> {
        let adapter = adapter::choose(&instance, options.device.as_deref(), surface)?;
        let tuning = Tuning::for_device(adapter.info.kind)?;
        let cache = BinaryCache::of_user().filter(|_| tuning.keeps_shader_binaries && adapter.has_shader_objects);
        let wanted = Wanted { presents: surface.is_some(), shader_objects: cache.is_some() };
        let raw = create_device(&instance, &adapter, wanted)?;
        let mut gpu = Self {
            queue: Mutex::new(unsafe { raw.get_device_queue(adapter.queue_family, 0) }),
            debug: instance.has_debug_utils.then(|| ash::ext::debug_utils::Device::new(&instance.raw, &raw)),
            tuning,
            samplers: Samplers::default(),
            pipelines: Pipelines::default(),
            shader_objects: cache.map(|cache| ShaderObjects::new(&instance, &adapter, &raw, cache)),
            allocator: Mutex::new(None),
            allocated_bytes: AtomicU64::new(0),
            raw,
            adapter,
            instance,
        };
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: gpu.instance.raw.clone(),
            device: gpu.raw.clone(),
            physical_device: gpu.adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: gpu.adapter.has_ray_queries,
            allocation_sizes: AllocationSizes::new(64 << 20, 16 << 20),
        });
        gpu.allocator = Mutex::new(Some(allocator.explain("set up the memory allocator")?));
        gpu.samplers.create(&gpu.raw, &gpu.adapter)?;
        Ok(gpu)
    }

    pub fn info(&self) -> &DeviceInfo {
        &self.adapter.info
    }

    pub fn uses_ray_queries(&self) -> bool {
        self.adapter.has_ray_queries && self.tuning.ray_queries
    }

    /// The most that a shader can read as one buffer.
    pub fn most_storage_bytes(&self) -> u64 {
        self.adapter.limits.max_storage_buffer_range.into()
    }

    pub fn draws_edges(&self) -> bool {
        self.adapter.features.fill_mode_non_solid == vk::TRUE
    }

    /// The longest side of an image that can be drawn into.
    pub fn max_image_size(&self) -> u32 {
        let limits = &self.adapter.limits;
        limits.max_image_dimension2_d.min(limits.max_framebuffer_width).min(limits.max_framebuffer_height)
    }

    /// What the live images and buffers take.
    pub fn allocated_bytes(&self) -> u64 {
        self.allocated_bytes.load(Ordering::Relaxed)
    }

    pub fn complaints(&self) -> Complaints {
        self.instance.complaints.clone()
    }

    pub(super) fn format_features(&self, format: vk::Format) -> vk::FormatFeatureFlags {
        let instance = &self.instance.raw;
        unsafe { instance.get_physical_device_format_properties(self.adapter.raw, format) }.optimal_tiling_features
    }

    /// Names an object for the validation layer and for debuggers such as RenderDoc.
    pub(super) fn name(&self, object: impl vk::Handle, name: &str) {
        if let (Some(debug), Ok(name)) = (&self.debug, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
            // An object works as well without its name.
            let _ = unsafe { debug.set_debug_utils_object_name(&info) };
        }
    }

    /// gpu-allocator only takes coherent memory for the host-visible locations, so they need no flush.
    pub(super) fn allocate(
        &self,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Allocation> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let allocate = |location| {
            let description = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
            lock(&self.allocator).as_mut().expect("the device is open").allocate(&description)
        };
        let mut allocation = allocate(location);
        // An integrated GPU's own heap may be small, and the host's memory serves it as well.
        if allocation.is_err() && location == MemoryLocation::GpuOnly {
            allocation = allocate(MemoryLocation::CpuToGpu).or(allocation);
        }
        let allocation = allocation.explain(&format!("allocate {} MB for {name}", requirements.size >> 20))?;
        self.allocated_bytes.fetch_add(allocation.size(), Ordering::Relaxed);
        Ok(allocation)
    }

    pub(super) fn free(&self, allocation: Allocation) {
        self.allocated_bytes.fetch_sub(allocation.size(), Ordering::Relaxed);
        lock(&self.allocator).as_mut().expect("the device is open").free(allocation).expect("we allocated it");
    }
}

/// What a device is to do beside drawing.
struct Wanted {
    presents: bool,
    shader_objects: bool,
}

fn create_device(instance: &Instance, adapter: &Adapter, wanted: Wanted) -> Result<ash::Device> {
    let extensions = [
        wanted.presents.then_some(ash::khr::swapchain::NAME),
        wanted.shader_objects.then_some(ash::ext::shader_object::NAME),
        // A device that offers the portability subset must have it enabled.
        adapter.portability.map(|_| ash::khr::portability_subset::NAME),
        adapter.reports_statistics.then_some(ash::khr::pipeline_executable_properties::NAME),
    ];
    let for_rays = adapter::RAY_QUERY_EXTENSIONS.into_iter().filter(|_| adapter.has_ray_queries);
    let extensions: Vec<_> = extensions.into_iter().flatten().chain(for_rays).map(|name| name.as_ptr()).collect();

    let features = vk::PhysicalDeviceFeatures::default()
        .independent_blend(true)
        .multi_draw_indirect(true)
        .draw_indirect_first_instance(true)
        .full_draw_index_uint32(true)
        .fill_mode_non_solid(adapter.features.fill_mode_non_solid == vk::TRUE)
        .shader_storage_image_write_without_format(true)
        .large_points(adapter.features.large_points == vk::TRUE)
        .sampler_anisotropy(adapter.features.sampler_anisotropy == vk::TRUE);
    let mut features_1_3 =
        vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true).maintenance4(true);
    let queues =
        [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
    let mut portability = adapter.portability;
    let mut statistics =
        vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
    let mut addresses = vk::PhysicalDeviceBufferDeviceAddressFeatures::default().buffer_device_address(true);
    let mut structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default().acceleration_structure(true);
    let mut ray_queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default().ray_query(true);
    let mut shader_objects = vk::PhysicalDeviceShaderObjectFeaturesEXT::default().shader_object(true);
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features)
        .push_next(&mut features_1_3);
    if let Some(offered) = &mut portability {
        info = info.push_next(offered);
    }
    if adapter.has_ray_queries {
        info = info.push_next(&mut addresses).push_next(&mut structures).push_next(&mut ray_queries);
    }
    if wanted.shader_objects {
        info = info.push_next(&mut shader_objects);
    }
    if adapter.reports_statistics {
        info = info.push_next(&mut statistics);
    }
    unsafe { instance.raw.create_device(adapter.raw, &info, None) }.explain(&format!("open {}", adapter.info.name))
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.destroy_pipelines();
        lock(&self.allocator).take();
        self.samplers.destroy(&self.raw);
        unsafe { self.raw.destroy_device(None) };
    }
}
