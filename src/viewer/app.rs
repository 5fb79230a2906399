//! The window: its events, when to draw, and one frame from input to screen.

use super::{
    HandingBack, Viewer,
    canvas::{Progress, Subject},
    commands::Command,
    display,
    screen::Screen,
    state::State,
    ui,
};
use crate::{DeviceInfo, Shot};
use anyhow::{Context, Result};
use egui::{Event, FullOutput, RawInput, ViewportId};
use glam::UVec2;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use winit::{
    dpi::{LogicalSize, PhysicalSize, Size},
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    window::Window,
};

/// How often a resting viewer looks for finished work and changed files.
const POLL: Duration = Duration::from_millis(50);

pub struct App {
    state: State,
    interface: ui::Interface,
    input: egui_winit::State,
    screen: Screen,
    window: Arc<Window>,
    title: String,
    is_occluded: bool,
    /// `None` while nothing calls for a frame.
    next_frame: Option<Instant>,
    frames_left: Option<u64>,
    handing_back: HandingBack,
    #[cfg(feature = "live-shaders")]
    live_shaders: super::live_shaders::LiveShaders,
}

impl App {
    pub fn open(
        event_loop: &ActiveEventLoop,
        viewer: &Viewer,
        mut state: State,
        handing_back: HandingBack,
    ) -> Result<Self> {
        // Nobody is there to answer in a window that closes itself.
        if viewer.frames.is_none() {
            state.offer_left_behind();
        }
        let usual = Shot::default().size;
        let size: Size = match viewer.size {
            Some(size) => PhysicalSize::new(size.x, size.y).into(),
            None => LogicalSize::new(usual.x, usual.y).into(),
        };
        // X11 counts a window's sides in 16 bits, and no device draws into more than this.
        anyhow::ensure!(
            viewer.size.is_none_or(|size| size.max_element() <= 16_384),
            "a window's sides can be at most 16384 pixels; give a smaller --size"
        );
        let attributes = Window::default_attributes().with_title(state.title()).with_inner_size(size);
        let window = Arc::new(event_loop.create_window(attributes).context("could not open a window")?);
        let scale = Some(window.scale_factor() as f32);
        Ok(Self {
            title: state.title(),
            state,
            interface: ui::Interface::default(),
            input: egui_winit::State::new(ui::context(), ViewportId::ROOT, &window, scale, None, None),
            screen: Screen::open(window.clone(), viewer.gpu.clone())?,
            window,
            is_occluded: false,
            next_frame: Some(Instant::now()),
            frames_left: viewer.frames,
            handing_back,
            #[cfg(feature = "live-shaders")]
            live_shaders: super::live_shaders::LiveShaders::new(),
        })
    }

    pub fn device(&self) -> &DeviceInfo {
        self.screen.renderer.device()
    }

    pub fn has_window(&self) -> bool {
        display::guard(|| self.window.inner_size()).is_ok()
    }

    pub fn is_done(&self) -> bool {
        self.state.has_quit || self.frames_left == Some(0)
    }

    /// After a failure, the error says where unsaved edits are.
    pub fn close(self, outcome: Result<()>) -> Result<()> {
        let Self { mut state, screen, .. } = self;
        outcome.map_err(|error| state.rescue(error))?;
        screen.close()
    }

    /// For when the window or its display has gone. A driver may wait for ever, or end the process, if it is asked
    /// to free what it had there, so that is left to the system.
    pub fn abandon(mut self, error: anyhow::Error) -> anyhow::Error {
        let error = self.state.rescue(error);
        std::mem::forget(self);
        error
    }

    pub fn handle(&mut self, event: WindowEvent) -> Result<()> {
        match &event {
            WindowEvent::RedrawRequested => return self.draw(),
            WindowEvent::CloseRequested => self.state.perform(Command::Quit),
            WindowEvent::Destroyed => anyhow::bail!("the window was destroyed"),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            _ => {}
        }
        if self.input.on_window_event(&self.window, &event).repaint {
            self.next_frame = Some(Instant::now());
        }
        Ok(())
    }

    /// Collects background work, asks for a frame if one is due, and says when to be called again.
    pub fn idle(&mut self) -> Result<Instant> {
        let now = Instant::now();
        if self.state.poll(&mut self.screen.renderer)? {
            self.next_frame = Some(now);
        }
        #[cfg(feature = "live-shaders")]
        if self.live_shaders.poll(&mut self.screen.renderer, &mut self.state)? {
            self.next_frame = Some(now);
        }
        let next_frame = self.next_frame.filter(|_| self.visible_size().is_some());
        if next_frame.is_some_and(|due| due <= now) {
            self.window.request_redraw();
        }
        Ok(next_frame.filter(|&due| due > now).map_or(now + POLL, |due| due.min(now + POLL)))
    }

    fn visible_size(&self) -> Option<UVec2> {
        if self.is_occluded && self.frames_left.is_none() {
            return None;
        }
        let size = UVec2::from(<[u32; 2]>::from(self.window.inner_size()));
        (size.min_element() > 0).then(|| size.min(UVec2::splat(self.screen.renderer.gpu().max_image_size())))
    }

    fn draw(&mut self) -> Result<()> {
        let Some(size) = self.visible_size() else { return Ok(()) };
        if self.screen.renew_if_due(self.handing_back)? {
            self.state.resupply(&mut self.screen.renderer)?;
            #[cfg(feature = "live-shaders")]
            self.live_shaders.apply(&mut self.screen.renderer)?;
        }
        self.state.play_on();
        let output = self.run_interface();
        self.state.keep_rescue_copy();
        self.input.handle_platform_output(&self.window, output.platform_output);
        self.screen.overlay.update_textures(self.screen.renderer.recorder(), output.textures_delta)?;
        let shapes = self.input.egui_ctx().tessellate(output.shapes, output.pixels_per_point);

        let progress_before = self.screen.canvas.progress();
        let drew_scene = self.draw_scene()?;
        let was_shown = self.screen.present(size, output.pixels_per_point, &shapes)?;
        let rec = self.screen.renderer.recorder();
        if drew_scene {
            self.screen.canvas.close_frame(rec)?;
        }
        rec.gpu().complaints().check()?;
        if ![progress_before, Progress::Draft].contains(&self.screen.canvas.progress()) {
            (self.handing_back)(Box::new(|| Ok(())))?;
        }

        if was_shown && self.state.document.is_some() {
            self.frames_left = self.frames_left.map(|left| left.saturating_sub(1));
        }
        if self.title != self.state.title() {
            self.title = self.state.title();
            self.window.set_title(&self.title);
        }
        // The frame after one of the scene shows its times. A window that can't be drawn in is tried again slowly.
        let delays = [
            output.viewport_output.get(&ViewportId::ROOT).map(|viewport| viewport.repaint_delay),
            self.screen.canvas.next_step(),
            self.state.playback.as_ref().map(|_| Duration::ZERO),
            (drew_scene || self.frames_left.is_some() && self.state.document.is_some()).then_some(Duration::ZERO),
        ];
        let delay = if was_shown { delays.into_iter().flatten().min() } else { Some(POLL) };
        self.next_frame = delay.and_then(|delay| Instant::now().checked_add(delay));
        Ok(())
    }

    /// egui sees only the end of a frame's input, so on a slow device it would miss a whole drag, or type into a
    /// dialog that isn't open yet. Each press and release therefore gets a run of its own.
    fn run_interface(&mut self) -> FullOutput {
        let mut input = self.input.take_egui_input(&self.window);
        let events = std::mem::take(&mut input.events);
        let is_step = |event: &Event| matches!(event, Event::PointerButton { .. } | Event::Key { .. });
        let runs = events.chunk_by(|one, next| !is_step(one) && !is_step(next));
        let mut output = FullOutput::default();
        for events in runs.chain([&[][..]]) {
            let run = RawInput { events: events.to_vec(), ..input.take() };
            let device = ui::Device { gpu: self.screen.renderer.gpu(), pace: &self.screen.canvas.pace };
            output.append(self.input.egui_ctx().run_ui(run, |ui| self.interface.show(ui, &mut self.state, &device)));
        }
        output
    }

    /// Returns whether there was anything to draw.
    fn draw_scene(&mut self) -> Result<bool> {
        let state = &mut self.state;
        let renderer = &mut self.screen.renderer;
        let Some(document) = &state.document else { return Ok(false) };
        let subject = Subject {
            camera: state.navigation.camera,
            size: state.picture_size,
            study: state.study,
            revision: document.revision(),
        };
        if let Some(probe) = state.probe.as_mut().filter(|_| self.screen.canvas.has_settled_on(subject))
            && probe.refresh(renderer, document.scene(), subject)?
        {
            self.window.request_redraw();
        }
        let drew_scene = self.screen.canvas.step(renderer, document.scene(), subject)?;
        state.messages.warn(renderer.take_warnings());
        if !drew_scene && self.screen.canvas.next_step().is_none() && std::mem::take(&mut state.wants_screenshot) {
            state.save_screenshot(&self.screen.canvas.read(renderer.recorder(), state.split_at)?);
            self.window.request_redraw();
        }
        Ok(drew_scene)
    }
}
