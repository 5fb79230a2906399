//! The logical device, with its queue, allocator and samplers.

use super::{
    adapter::{self, Adapter, DeviceInfo, DeviceKind},
    error::Explain,
    host_memory,
    instance::{Complaints, Instance},
    pipeline::Pipelines,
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
    pub(super) samplers: Samplers,
    pub(super) pipelines: Pipelines,
    /// `None` only while the device is being created or destroyed.
    allocator: Mutex<Option<Allocator>>,
    allocated_bytes: AtomicU64,
    pub(super) instance: Arc<Instance>,
}

#[derive(Default)]
pub(super) struct Samplers {
    pub nearest: vk::Sampler,
    pub linear: vk::Sampler,
    pub panorama: vk::Sampler,
    /// For shadow maps: how much of a texel's neighbourhood is no nearer to the light than the reference.
    pub compare: vk::Sampler,
    pub texture_repeat: vk::Sampler,
    pub texture_clamp: vk::Sampler,
}

/// Our locks guard no invariant that a panic could break.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Gpu {
    pub fn new(options: &GpuOptions) -> Result<Arc<Self>> {
        Self::open(Arc::new(Instance::new(options.validate, &[])?), options, None)
    }

    pub(super) fn open(
        instance: Arc<Instance>,
        options: &GpuOptions,
        surface: Option<vk::SurfaceKHR>,
    ) -> Result<Arc<Self>> {
        let adapter = adapter::choose(&instance, options.device.as_deref(), surface)?;
        if adapter.info.kind == DeviceKind::Software {
            host_memory::keep_freed();
        }
        let raw = create_device(&instance, &adapter, surface.is_some())?;
        let mut gpu = Self {
            queue: Mutex::new(unsafe { raw.get_device_queue(adapter.queue_family, 0) }),
            debug: instance.has_debug_utils.then(|| ash::ext::debug_utils::Device::new(&instance.raw, &raw)),
            samplers: Samplers::default(),
            pipelines: Pipelines::default(),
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
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(64 << 20, 16 << 20),
        });
        gpu.allocator = Mutex::new(Some(allocator.explain("set up the memory allocator")?));
        gpu.create_samplers()?;
        Ok(Arc::new(gpu))
    }

    pub fn info(&self) -> &DeviceInfo {
        &self.adapter.info
    }

    pub fn is_software(&self) -> bool {
        self.info().kind == DeviceKind::Software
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
        let description = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocation = lock(&self.allocator).as_mut().expect("the device is open").allocate(&description);
        let allocation = allocation.explain(&format!("allocate {} MB for {name}", requirements.size >> 20))?;
        self.allocated_bytes.fetch_add(allocation.size(), Ordering::Relaxed);
        Ok(allocation)
    }

    pub(super) fn free(&self, allocation: Allocation) {
        self.allocated_bytes.fetch_sub(allocation.size(), Ordering::Relaxed);
        lock(&self.allocator).as_mut().expect("the device is open").free(allocation).expect("we allocated it");
    }

    fn create_samplers(&mut self) -> Result<()> {
        use vk::SamplerAddressMode as Address;
        let base = |filter, address| {
            vk::SamplerCreateInfo::default()
                .mag_filter(filter)
                .min_filter(filter)
                .address_mode_u(address)
                .address_mode_v(address)
                .address_mode_w(address)
                .max_lod(vk::LOD_CLAMP_NONE)
        };
        let trilinear = |address| base(vk::Filter::LINEAR, address).mipmap_mode(vk::SamplerMipmapMode::LINEAR);
        // Anisotropic filtering costs a software driver up to ten times as much as trilinear.
        let anisotropic = self.adapter.features.sampler_anisotropy == vk::TRUE && !self.is_software();
        let most = self.adapter.limits.max_sampler_anisotropy.min(16.0);
        let texture = |address| trilinear(address).anisotropy_enable(anisotropic).max_anisotropy(most);
        let compare = base(vk::Filter::LINEAR, Address::CLAMP_TO_EDGE)
            .compare_enable(true)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL);

        let create = |info| unsafe { self.raw.create_sampler(&info, None) }.explain("create a sampler");
        self.samplers.nearest = create(base(vk::Filter::NEAREST, Address::CLAMP_TO_EDGE))?;
        self.samplers.linear = create(trilinear(Address::CLAMP_TO_EDGE))?;
        self.samplers.panorama = create(trilinear(Address::CLAMP_TO_EDGE).address_mode_u(Address::REPEAT))?;
        self.samplers.compare = create(compare)?;
        self.samplers.texture_repeat = create(texture(Address::REPEAT))?;
        self.samplers.texture_clamp = create(texture(Address::CLAMP_TO_EDGE))?;
        Ok(())
    }
}

fn create_device(instance: &Instance, adapter: &Adapter, presents: bool) -> Result<ash::Device> {
    let offered = unsafe { instance.raw.enumerate_device_extension_properties(adapter.raw) }.unwrap_or_default();
    // A device that offers the portability subset must have it enabled.
    let subset = ash::khr::portability_subset::NAME;
    let is_subset = offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(subset));
    let extensions = [presents.then_some(ash::khr::swapchain::NAME), is_subset.then_some(subset)];
    let extensions: Vec<_> = extensions.into_iter().flatten().map(|name| name.as_ptr()).collect();

    let features = vk::PhysicalDeviceFeatures::default()
        .independent_blend(true)
        .multi_draw_indirect(true)
        .draw_indirect_first_instance(true)
        .full_draw_index_uint32(true)
        .fill_mode_non_solid(adapter.features.fill_mode_non_solid == vk::TRUE)
        .shader_storage_image_write_without_format(true)
        .sampler_anisotropy(adapter.features.sampler_anisotropy == vk::TRUE);
    let mut features_1_3 =
        vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true).maintenance4(true);
    let queues =
        [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features)
        .push_next(&mut features_1_3);
    unsafe { instance.raw.create_device(adapter.raw, &info, None) }.explain(&format!("open {}", adapter.info.name))
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.pipelines.destroy(&self.raw);
        lock(&self.allocator).take();
        let Samplers { nearest, linear, panorama, compare, texture_repeat, texture_clamp } = self.samplers;
        unsafe {
            for sampler in [nearest, linear, panorama, compare, texture_repeat, texture_clamp] {
                self.raw.destroy_sampler(sampler, None);
            }
            self.raw.destroy_device(None);
        }
    }
}
