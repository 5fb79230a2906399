//! Scenes in, pictures out.

mod graph;
mod interactive;
mod pipelines;
mod surfaces;
mod tiles;

pub(crate) use crate::frame::{Request, Reuse, Sample};
pub(crate) use interactive::{Clusters, Overrides};
pub use pipelines::pipeline_statistics;

use crate::{
    frame::{self, Channel, Finished, History, Output, Probe, Tile, View},
    gpu::{DeviceInfo, Gpu, GpuOptions, Recorder, Tuning},
    gpu_scene::GpuScene,
    picture::Picture,
    scene::{Camera, Mesh, Method, Scene, Settings},
};
use anyhow::{Result, ensure};
use glam::{UVec2, Vec3, Vec4};
use std::sync::Arc;

/// What picture to take of a scene.
#[derive(Clone, Debug)]
pub struct Shot {
    /// Width and height in pixels.
    pub size: UVec2,
    /// How many jittered frames to average. Left out, 8, or 1 if the scene turns anti-aliasing off, or 64 for the path
    /// method or a lens.
    pub samples: Option<u32>,
    /// Something to show in place of the lit picture.
    pub channel: Option<Channel>,
    /// Left out, the scene's own.
    pub camera: Option<Camera>,
    /// Asks for radiance before exposure and tone mapping, or a channel's raw values, in place of sRGB.
    pub linear: bool,
}

impl Default for Shot {
    fn default() -> Self {
        Self { size: UVec2::new(1280, 720), samples: None, channel: None, camera: None, linear: false }
    }
}

impl Shot {
    fn output(&self) -> Output {
        if self.linear { Output::Linear } else { Output::Display }
    }
}

/// An open device. It keeps the last scene that it drew, and uploads only what differs in the next.
pub struct Renderer {
    rec: Recorder,
    scene: GpuScene,
    history: History,
    warnings: Vec<String>,
    /// A picture of more pixels than this is drawn in tiles.
    #[doc(hidden)]
    pub most_frame_pixels: u64,
}

/// A frame that has been recorded.
pub(crate) struct Drawn {
    finished: Finished,
    view: View,
}

impl Renderer {
    /// Opens a device. It needs no display.
    pub fn new(options: &GpuOptions) -> Result<Self> {
        Self::with_gpu(Gpu::new(options)?.into())
    }

    /// The same, as if it were another kind of device.
    #[doc(hidden)]
    pub fn with_tuning(options: &GpuOptions, tuning: Tuning) -> Result<Self> {
        let mut gpu = Gpu::new(options)?;
        gpu.tuning = tuning;
        Self::with_gpu(gpu.into())
    }

    fn with_gpu(gpu: Arc<Gpu>) -> Result<Self> {
        let mut rec = Recorder::new(gpu)?;
        Ok(Self {
            scene: GpuScene::new(&mut rec)?,
            rec,
            history: History::default(),
            warnings: Vec::new(),
            most_frame_pixels: tiles::FRAME_PIXELS,
        })
    }

    pub(crate) fn gpu(&self) -> &Arc<Gpu> {
        self.rec.gpu()
    }

    /// For work beside the scene's frames: a window's interface, a BRDF's table, or timing.
    pub(crate) fn recorder(&mut self) -> &mut Recorder {
        &mut self.rec
    }

    /// The device in use.
    pub fn device(&self) -> &DeviceInfo {
        self.rec.gpu().info()
    }

    /// What its images and buffers take on the device.
    #[doc(hidden)]
    pub fn allocated_bytes(&self) -> u64 {
        self.gpu().allocated_bytes()
    }

    /// What the device couldn't take as the scene had it, since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Draws a picture and waits for it. The same scene, shot and device give the same pixels.
    pub fn render(&mut self, scene: &Scene, shot: &Shot) -> Result<Picture> {
        let count = shot.samples.unwrap_or(default_samples(&scene.settings));
        ensure!(count > 0, "a picture needs at least one sample");
        let count = if shot.channel.is_none_or(Channel::varies) { count } else { 1 };
        let stride = self.stride_for(shot.size, &scene.settings)?;
        if matches!(shot.channel, Some(Channel::Tangent | Channel::CoatTangent)) {
            // Making tangents follows the indices before the update can check them.
            scene.check_instances()?;
            Mesh::check_all(&scene.meshes)?;
            let mut scene = scene.clone();
            scene.add_tangents(true);
            self.update(&scene)?;
        } else {
            self.update(scene)?;
        }

        let camera = shot.camera.unwrap_or_else(|| scene.camera(aspect(shot.size)));
        let output = shot.output();
        let mut picture = None;
        self.forget_traced_light();
        for tile in Tile::all(stride) {
            let request = |index| Request {
                channel: shot.channel,
                output,
                ..Request::still(camera, shot.size, Sample { index, count }).for_tile(tile)
            };
            for index in 0..count - 1 {
                self.draw(request(index))?;
                self.rec.end_frame()?;
            }
            let last = self.draw(request(count - 1))?;
            picture = Some(tiles::add(picture, shot.size, tile, self.read(&last)?)?);
            self.rec.end_frame()?;
        }
        Ok(picture.expect("there is at least one tile"))
    }

    fn stride_for(&self, size: UVec2, settings: &Settings) -> Result<u32> {
        let is_tiled = size.as_u64vec2().element_product() > self.most_frame_pixels;
        let most_pixels = match settings.method {
            Method::Hybrid if is_tiled => self.most_frame_pixels.min(tiles::TRACED_TILE_PIXELS),
            _ => self.most_frame_pixels,
        };
        tiles::stride(size, most_pixels, self.gpu().max_image_size())
    }

    /// What the G-buffer holds at one pixel of a shot, and what each light adds there. `None` over the background.
    pub fn probe(&mut self, scene: &Scene, shot: &Shot, pixel: UVec2) -> Result<Option<Probe>> {
        let size = shot.size;
        ensure!(
            pixel.cmplt(size).all(),
            "pixel {},{} is outside the picture of {}x{}",
            pixel.x,
            pixel.y,
            size.x,
            size.y
        );
        let stride = self.stride_for(size, &scene.settings)?;
        self.update(scene)?;
        let camera = shot.camera.unwrap_or_else(|| scene.camera(aspect(size)));
        let tile = Tile { stride, offset: pixel % stride };
        let request = Request {
            output: Output::Linear,
            is_draft: true,
            ..Request::still(camera, size, Sample::ONLY).for_tile(tile)
        };
        frame::probe(&mut self.rec, &self.scene, request, &mut self.history.shadows, pixel / stride)
    }

    /// Closes the device. With validation on, this fails if any of its objects outlived it.
    pub fn close(mut self) -> Result<()> {
        self.rec.finish()?;
        let complaints = self.rec.gpu().complaints();
        drop(self);
        complaints.check()
    }

    pub(crate) fn update(&mut self, scene: &Scene) -> Result<()> {
        let warnings = self.scene.update(&mut self.rec, scene)?;
        self.warnings.extend(warnings);
        Ok(())
    }

    /// This goes before each still picture, whose frames then share their light.
    pub(crate) fn forget_traced_light(&mut self) {
        let bounced = self.history.traced_light.take().and_then(|traced| traced.into_bounced_light());
        self.history.bounced_light = bounced.or(self.history.bounced_light.take());
    }

    /// Records a frame of the scene as it was last updated.
    pub(crate) fn draw(&mut self, request: Request) -> Result<Drawn> {
        let view = View::new(&mut self.rec, &self.scene, request)?;
        if view.plan.shadows {
            self.warnings.append(&mut self.scene.shadow_warnings);
        }
        loop {
            let finished = frame::draw(&mut self.rec, &self.scene, &view, &mut self.history)?;
            // A still picture must not depend on what was drawn before it.
            let is_checked = request.starts_a_still() && view.plan.transparency;
            if !(is_checked && self.history.layer_count.fell_short(&mut self.rec)?) {
                return Ok(Drawn { finished, view });
            }
        }
    }

    pub(crate) fn read(&mut self, Drawn { finished, view }: &Drawn) -> Result<Picture> {
        let UVec2 { x: width, y: height } = view.size;
        let wrong_size = "the image has the view's size";
        let Finished::Linear(image) = finished else {
            let codes = bytemuck::cast_vec(self.rec.read_image::<[u8; 4]>(finished.image())?);
            return Ok(Picture::Srgb(image::RgbaImage::from_raw(width, height, codes).expect(wrong_size)));
        };
        let backdrop = frame::backdrop(&self.scene.settings, view.output);
        // The meter's factor comes on top of the one that radiance was stored with.
        let power = if view.channel == Some(Channel::Exposure) { 1 } else { -1 };
        let unexpose = Vec3::splat(view.parameters.exposure.powi(power)).extend(1.0);
        let behind = if view.channel.is_some() { Vec4::ZERO } else { backdrop };
        let mut pixels = self.rec.read_image::<[f32; 4]>(image)?;
        pixels.iter_mut().for_each(|pixel| *pixel = (Vec4::from(*pixel) * unexpose + behind * (1.0 - pixel[3])).into());
        Ok(Picture::Linear(image::Rgba32FImage::from_raw(width, height, bytemuck::cast_vec(pixels)).expect(wrong_size)))
    }
}

pub(crate) fn default_samples(settings: &Settings) -> u32 {
    match settings.method {
        Method::Path => 64,
        _ if settings.aperture > 0.0 => 8 * frame::LENS_SAMPLES,
        _ if settings.anti_aliasing => 8,
        _ => 1,
    }
}

pub(crate) fn aspect(size: UVec2) -> f64 {
    f64::from(size.x) / f64::from(size.y)
}
