//! Showing images in a window.

use super::{
    Gpu, GpuOptions, Image, Recorder,
    device::lock,
    error::Explain,
    hazard::Use,
    instance::Instance,
    recorder::{IN_FLIGHT, image_barrier},
};
use anyhow::{Context, Result};
use ash::{khr, vk};
use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use std::sync::Arc;
use winit::window::Window;

struct Surface {
    raw: vk::SurfaceKHR,
    api: khr::surface::Instance,
    instance: Arc<Instance>,
    window: Arc<Window>,
}

impl Surface {
    fn new(instance: Arc<Instance>, window: Arc<Window>) -> Result<Self> {
        let display = window.display_handle()?.as_raw();
        let handle = window.window_handle()?.as_raw();
        // SAFETY: the surface holds the window.
        let raw = unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) };
        let api = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Self { raw: raw.explain("draw in the window")?, api, instance, window })
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        unsafe { self.api.destroy_surface(self.raw, None) };
    }
}

pub struct Swapchain {
    gpu: Arc<Gpu>,
    api: khr::swapchain::Device,
    raw: vk::SwapchainKHR,
    /// The window's size when the chain was made, or `None` if it must be made again.
    made_for: Option<UVec2>,
    extent: vk::Extent2D,
    /// Each with the semaphore that its presentation waits on, which is free only when the image comes back.
    images: Vec<(vk::Image, vk::Semaphore)>,
    /// Used in turn. There is one more than can be in flight.
    acquired: Vec<vk::Semaphore>,
    surface: Surface,
}

impl Swapchain {
    /// Opens a device that can show pictures in this window.
    pub fn new(window: Arc<Window>, options: &GpuOptions) -> Result<Self> {
        let extensions = ash_window::enumerate_required_extensions(window.display_handle()?.as_raw());
        let instance = Arc::new(Instance::new(options.validate, extensions.explain("draw on this kind of display")?)?);
        let surface = Surface::new(instance.clone(), window)?;
        let gpu = Arc::new(Gpu::open(instance, options, Some(surface.raw))?);
        Ok(Self {
            api: khr::swapchain::Device::new(&gpu.instance.raw, &gpu.raw),
            gpu,
            raw: Default::default(),
            made_for: None,
            extent: Default::default(),
            images: Vec::new(),
            acquired: Vec::new(),
            surface,
        })
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.gpu
    }

    /// Submits what is recorded and stretches `picture`, which holds sRGB codes, over a window of `size`.
    /// Returns false if nothing could be shown this time, as when the window is minimised or has just changed.
    pub fn present(&mut self, rec: &mut Recorder, picture: &Image, size: UVec2) -> Result<bool> {
        let shown = self.try_present(rec, picture, size);
        let Some(code) = shown.as_ref().err().and_then(|error| error.downcast_ref::<vk::Result>()).copied() else {
            return shown;
        };
        rec.submit()?;
        self.destroy();
        match code {
            vk::Result::ERROR_OUT_OF_DATE_KHR => {}
            vk::Result::ERROR_SURFACE_LOST_KHR => {
                self.surface = Surface::new(self.surface.instance.clone(), self.surface.window.clone())?;
            }
            _ => Err(code).explain("show a frame")?,
        }
        Ok(false)
    }

    /// The window system's failures come back as bare `vk::Result`s.
    fn try_present(&mut self, rec: &mut Recorder, picture: &Image, size: UVec2) -> Result<bool> {
        if self.made_for != Some(size) {
            self.destroy();
            self.create(size)?;
        }
        if self.made_for.is_none() {
            return rec.submit().map(|()| false);
        }
        self.acquired.rotate_left(1);
        let (index, _) =
            unsafe { self.api.acquire_next_image(self.raw, u64::MAX, self.acquired[0], vk::Fence::null()) }?;
        let (image, drawn) = self.images[index as usize];
        self.blit(rec, picture, image)?;

        let all = vk::PipelineStageFlags2::ALL_COMMANDS;
        let at = |semaphore, stage| [vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stage)];
        rec.submit_last(&at(self.acquired[0], Use::COPY_TO.stages), &at(drawn, all))?;
        let chains = [self.raw];
        let indices = [index];
        let waits = [drawn];
        let info = vk::PresentInfoKHR::default().swapchains(&chains).image_indices(&indices).wait_semaphores(&waits);
        // On Wayland this holds back every redraw until a picture is presented, so nothing may fail in between.
        self.surface.window.pre_present_notify();
        let is_suboptimal = unsafe { self.api.queue_present(*lock(&self.gpu.queue), &info) }?;
        if is_suboptimal {
            self.made_for = None;
        }
        Ok(true)
    }

    fn blit(&self, rec: &mut Recorder, picture: &Image, image: vk::Image) -> Result<()> {
        rec.begin_pass("present")?;
        rec.use_image(picture, Use::COPY_FROM);
        rec.flush_barriers();

        let device = &self.gpu.raw;
        let recording = rec.current.commands;
        let change = |before, after| {
            let barrier = vk::ImageMemoryBarrier2::default().image(image).subresource_range(picture.spec().whole());
            let barriers = [image_barrier(barrier, before, after)];
            unsafe {
                device.cmd_pipeline_barrier2(recording, &vk::DependencyInfo::default().image_memory_barriers(&barriers))
            };
        };
        let idle = |layout| Use::new(Use::COPY_TO.stages, vk::AccessFlags2::NONE, layout);
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let up_to = |x: u32, y: u32| [vk::Offset3D::default(), vk::Offset3D { x: x as i32, y: y as i32, z: 1 }];
        let region = [vk::ImageBlit {
            src_subresource: layers,
            src_offsets: up_to(picture.size().x, picture.size().y),
            dst_subresource: layers,
            dst_offsets: up_to(self.extent.width, self.extent.height),
        }];
        let from = Use::COPY_FROM.layout;
        let to = Use::COPY_TO.layout;
        change(idle(vk::ImageLayout::UNDEFINED), Use::COPY_TO);
        unsafe { device.cmd_blit_image(recording, picture.memory.raw, from, image, to, &region, vk::Filter::LINEAR) };
        change(Use::COPY_TO, idle(vk::ImageLayout::PRESENT_SRC_KHR));
        Ok(())
    }

    /// Leaves `made_for` empty if the window has no area.
    fn create(&mut self, size: UVec2) -> Result<()> {
        let surface = &self.surface;
        let adapter = self.gpu.adapter.raw;
        let limits = unsafe { surface.api.get_physical_device_surface_capabilities(adapter, surface.raw) }?;
        let least = limits.min_image_extent;
        let most = limits.max_image_extent;
        self.extent = match limits.current_extent.width {
            u32::MAX => vk::Extent2D {
                width: size.x.max(least.width).min(most.width),
                height: size.y.max(least.height).min(most.height),
            },
            _ => limits.current_extent,
        };
        if self.extent.width == 0 || self.extent.height == 0 {
            return Ok(());
        }

        // An sRGB format would encode the picture a second time.
        use vk::Format as F;
        let plain = [F::B8G8R8A8_UNORM, F::R8G8B8A8_UNORM, F::A2B10G10R10_UNORM_PACK32, F::A2R10G10B10_UNORM_PACK32];
        let format = unsafe { surface.api.get_physical_device_surface_formats(adapter, surface.raw) }?
            .into_iter()
            .filter(|offer| offer.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR && plain.contains(&offer.format))
            .find(|offer| self.gpu.format_features(offer.format).contains(vk::FormatFeatureFlags::BLIT_DST))
            .filter(|_| limits.supported_usage_flags.contains(vk::ImageUsageFlags::TRANSFER_DST))
            .context("this display takes no picture that burnish can copy to it. `burnish render` needs no display")?;
        // The lowest bit offered, which is `OPAQUE` wherever that is.
        let alpha =
            vk::CompositeAlphaFlagsKHR::from_raw(1 << limits.supported_composite_alpha.as_raw().trailing_zeros());
        let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count((limits.min_image_count + 1).min(most_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(self.extent)
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::TRANSFER_DST)
            .pre_transform(limits.current_transform)
            .composite_alpha(alpha)
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true);
        self.raw = unsafe { self.api.create_swapchain(&info, None) }?;

        let semaphore = || unsafe { self.gpu.raw.create_semaphore(&Default::default(), None) };
        for image in unsafe { self.api.get_swapchain_images(self.raw) }? {
            self.images.push((image, semaphore()?));
        }
        for _ in 0..=IN_FLIGHT {
            self.acquired.push(semaphore()?);
        }
        self.made_for = Some(size);
        Ok(())
    }

    fn destroy(&mut self) {
        let device = &self.gpu.raw;
        // SAFETY: once the queue is idle or lost, nothing uses the chain or its semaphores.
        unsafe {
            let _ = device.queue_wait_idle(*lock(&self.gpu.queue));
            self.api.destroy_swapchain(std::mem::take(&mut self.raw), None);
            for semaphore in self.images.drain(..).map(|(_, drawn)| drawn).chain(self.acquired.drain(..)) {
                device.destroy_semaphore(semaphore, None);
            }
        }
        self.made_for = None;
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.destroy();
    }
}
