//! All that the window holds on the device.

use super::{HandingBack, canvas::Canvas, overlay::Overlay};
use crate::{GpuOptions, Renderer, gpu::Swapchain};
use anyhow::Result;
use egui::ClippedPrimitive;
use glam::UVec2;
use std::sync::Arc;
use winit::window::Window;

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
        let renderer = Renderer::for_editing(swapchain.gpu().clone())?;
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
    pub fn renew_if_due(&mut self, handing_back: HandingBack) -> Result<bool> {
        let is_due = self.canvas.sizes.len() > self.swapchain.gpu().tuning.most_picture_sizes;
        if is_due {
            let mut fresh = Self::open(self.window.clone(), self.options.clone())?;
            fresh.overlay = self.overlay.copy_to(fresh.renderer.recorder())?;
            let stale = std::mem::replace(self, fresh);
            handing_back(Box::new(|| stale.close()))?;
        }
        Ok(is_due)
    }

    /// Paints the interface with the picture in it, and returns whether the window could show that.
    pub fn present(&mut self, size: UVec2, pixels_per_point: f32, shapes: &[ClippedPrimitive]) -> Result<bool> {
        let rec = self.renderer.recorder();
        let image = self.overlay.paint(rec, size, pixels_per_point, shapes, &self.canvas)?;
        self.swapchain.present(rec, &image, size)
    }

    pub fn close(mut self) -> Result<()> {
        self.renderer.recorder().finish()?;
        drop((self.canvas, self.overlay, self.swapchain));
        self.renderer.close()
    }
}
