//! All that the window holds on the device.

use super::{canvas::Canvas, overlay::Overlay};
use crate::{
    GpuOptions, Renderer,
    gpu::{Swapchain, handing_back_freed},
};
use anyhow::Result;
use egui::ClippedPrimitive;
use glam::UVec2;
use std::sync::Arc;
use winit::window::Window;

/// Mesa 26's lavapipe compiles code for each size of image, about 1 MB for a size of picture, and frees it only when
/// the device closes. So that is done after this many.
const MOST_SIZES: usize = 48;

pub struct Screen {
    pub canvas: Canvas,
    pub overlay: Overlay,
    pub renderer: Renderer,
    swapchain: Swapchain,
    window: Arc<Window>,
    options: GpuOptions,
}

impl Screen {
    pub fn open(window: Arc<Window>, options: GpuOptions) -> Result<Self> {
        let swapchain = Swapchain::new(window.clone(), &options)?;
        let mut renderer = Renderer::with_gpu(swapchain.gpu().clone())?;
        renderer.scene.materials.editable = true;
        Ok(Self {
            canvas: Canvas::new(swapchain.gpu()),
            overlay: Overlay::default(),
            renderer,
            swapchain,
            window,
            options,
        })
    }

    /// Opens the device afresh if its driver has piled up memory, and returns whether it did.
    pub fn renew_if_due(&mut self) -> Result<bool> {
        let is_due = self.swapchain.gpu().is_software() && self.canvas.sizes.len() > MOST_SIZES;
        if is_due {
            let mut fresh = Self::open(self.window.clone(), self.options.clone())?;
            fresh.overlay = self.overlay.copy_to(&mut fresh.renderer.rec)?;
            handing_back_freed(|| std::mem::replace(self, fresh).close())?;
        }
        Ok(is_due)
    }

    /// Paints the interface with the picture in it, and returns whether the window could show that.
    pub fn present(&mut self, size: UVec2, pixels_per_point: f32, shapes: &[ClippedPrimitive]) -> Result<bool> {
        let rec = &mut self.renderer.rec;
        let image = self.overlay.paint(rec, size, pixels_per_point, shapes, &self.canvas)?;
        self.window.pre_present_notify();
        self.swapchain.present(rec, &image, size)
    }

    pub fn close(mut self) -> Result<()> {
        self.renderer.rec.finish()?;
        drop((self.canvas, self.overlay, self.swapchain));
        self.renderer.close()
    }
}
