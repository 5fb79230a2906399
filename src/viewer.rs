//! The interactive viewer.
//!
//! `app` runs the window. Each frame, `ui` turns input into changes to the `state`, `canvas` brings the picture a
//! step nearer to that, and `overlay` paints the picture and the interface.

mod app;
mod canvas;
mod commands;
mod display;
mod document;
mod folder;
#[cfg(feature = "live-shaders")]
mod live_shaders;
mod loading;
mod messages;
mod navigation;
mod overlay;
mod pace;
mod pick;
mod probe;
mod rescue;
mod screen;
mod state;
mod ui;
mod undo;
mod watch;

use crate::{DeviceInfo, GpuOptions, scene::Loader};
use anyhow::Result;
use app::App;
use glam::UVec2;
use state::State;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow},
    window::WindowId,
};

/// A window in which to look at a scene, edit it and save it.
#[derive(Clone, Default)]
pub struct Viewer {
    /// What to show first.
    pub loader: Loader,
    /// Which device to draw with.
    pub gpu: GpuOptions,
    /// The window's size in pixels. Left out, 1280x720 times the display's scale.
    pub size: Option<UVec2>,
    /// Closes the window once the scene has been presented this many times.
    pub frames: Option<u64>,
}

/// Runs some work, and hands freed memory back to the system. The viewer calls it when its picture comes to rest, and
/// around the closing of a software device whose driver had piled up memory.
pub type HandingBack = fn(work: Box<dyn FnOnce() -> Result<()>>) -> Result<()>;

impl Viewer {
    /// Runs until the window closes, and fails if the first scene can't be loaded. `opened` is told the device.
    /// A process can call this once, on its main thread. Warnings go to stderr as well as to the window.
    pub fn run(self, opened: impl FnMut(&DeviceInfo)) -> Result<()> {
        self.run_with(opened, |work| work())
    }

    /// The same, for a program that has its allocator keep freed memory, and so must be told when to hand it back.
    pub fn run_with(self, opened: impl FnMut(&DeviceInfo), handing_back: HandingBack) -> Result<()> {
        let event_loop = display::connect()?;
        let mut handler = Handler { viewer: self, opened, handing_back, app: None, outcome: Ok(()) };
        let has_display = matches!(display::guard(|| event_loop.run_app(&mut handler)), Ok(Ok(())));
        match handler.app {
            Some(app) if has_display => app.close(Ok(())),
            Some(app) => Err(app.abandon(display::lost())),
            None if has_display => handler.outcome,
            None => handler.outcome.and(Err(display::lost())),
        }
    }
}

struct Handler<F> {
    viewer: Viewer,
    opened: F,
    handing_back: HandingBack,
    app: Option<App>,
    outcome: Result<()>,
}

impl<F> Handler<F> {
    /// Runs a step of the app, and closes it if that fails or ends it.
    fn step(&mut self, event_loop: &ActiveEventLoop, step: impl FnOnce(&mut App) -> Result<()>) {
        let Some(outcome) = self.app.as_mut().map(|app| display::guard(|| step(app))) else { return };
        if let Some(app) = self.app.take_if(|app| !matches!(outcome, Ok(Ok(()))) || app.is_done()) {
            self.outcome = match outcome {
                Ok(outcome) if app.has_window() => app.close(outcome),
                _ => Err(app.abandon(display::lost())),
            };
            event_loop.exit();
        }
    }
}

impl<F: FnMut(&DeviceInfo)> ApplicationHandler for Handler<F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.app.is_some() {
            return;
        }
        // The scene loads while the device opens.
        match App::open(event_loop, &self.viewer, State::new(self.viewer.loader.clone()), self.handing_back) {
            Ok(app) => (self.opened)(self.app.insert(app).device()),
            Err(error) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.step(event_loop, |app| app.handle(event));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.step(event_loop, |app| app.idle().map(|until| event_loop.set_control_flow(ControlFlow::WaitUntil(until))));
    }
}
