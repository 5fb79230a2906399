//! Drawing a scene again and again, as the viewer and the benchmark do.

use super::{Renderer, Shot};
use crate::{
    frame::{self, Request, Reuse, Sample, View, wireframe},
    gpu::{Gpu, Image},
    gpu_scene::Clustered,
    picture::Picture,
    scene::{Camera, Mesh, Method, Scene, Shading},
};
use anyhow::{Result, bail};
use rayon::prelude::*;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};

/// How a picture is to differ from what its scene asks for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Overrides {
    pub shading: Option<Shading>,
    pub method: Option<Method>,
    pub wireframe: bool,
}

#[doc(hidden)]
pub struct Orbit {
    pub last_picture: Picture,
    pub frame_times: Vec<Duration>,
}

/// What makes a scene's meshes quicker to draw, but is slow to build.
pub(crate) struct Clusters {
    meshes: Vec<Arc<Mesh>>,
    clustered: Vec<Clustered>,
}

impl Clusters {
    pub fn build(scene: &Scene) -> Self {
        let clustered =
            scene.meshes.par_iter().map(|mesh| Clustered::build(mesh, !scene.textures.is_empty())).collect();
        Self { meshes: scene.meshes.clone(), clustered }
    }
}

impl Renderer {
    /// Its lighting is ready for every lobe, so that an edit never waits for that large shader to compile.
    pub(crate) fn for_editing(gpu: Arc<Gpu>) -> Result<Self> {
        let mut renderer = Self::with_gpu(gpu)?;
        renderer.scene.materials.editable = true;
        Ok(renderer)
    }

    pub(crate) fn holds(&self, meshes: &[Arc<Mesh>]) -> bool {
        Mesh::are_posed_alike(&self.scene.geometry.sources, meshes)
    }

    /// They are ignored if it has gone on to other meshes.
    pub(crate) fn use_clusters(&mut self, clusters: Clusters) -> Result<()> {
        if !self.holds(&clusters.meshes) {
            return Ok(());
        }
        self.scene.geometry.set_clusters(&mut self.rec, clusters.clustered)
    }

    fn update_with(&mut self, scene: &Scene, overrides: Overrides) -> Result<()> {
        self.update(scene)?;
        self.scene.settings.shading = overrides.shading.unwrap_or(scene.settings.shading);
        self.scene.settings.method = overrides.method.unwrap_or(scene.settings.method);
        Ok(())
    }

    /// Traces some of the light that a still picture needs, for about `time`. Returns false if none was left.
    pub(crate) fn trace_ahead(
        &mut self,
        scene: &Scene,
        request: Request,
        overrides: Overrides,
        time: Duration,
    ) -> Result<bool> {
        self.update_with(scene, overrides)?;
        let view = View::new(&mut self.rec, &self.scene, request)?;
        let start = Instant::now();
        let mut has_traced = false;
        while start.elapsed() < time
            && frame::trace_one_step(&mut self.rec, &self.scene, &view, &mut self.history.traced_light)?
        {
            self.rec.finish()?;
            has_traced = true;
        }
        Ok(has_traced)
    }

    /// For when anything but the camera has changed.
    pub(crate) fn forget_bounced_light(&mut self) {
        self.history.bounced_light = None;
    }

    /// Draws what the viewer would if it rested at the first of these cameras, and then moved through the others.
    #[doc(hidden)]
    pub fn orbit(&mut self, scene: &Scene, shot: &Shot, cameras: &[Camera]) -> Result<Orbit> {
        let [resting, moving @ ..] = cameras else { bail!("an orbit needs a camera to start from") };
        let size = shot.size;
        let viewing = |request| Request { keeps_bounced_light: true, output: shot.output(), ..request };
        self.update(scene)?;
        self.forget_traced_light();
        self.forget_bounced_light();
        let mut last = self.draw(viewing(Request::still(*resting, size, Sample::ONLY)))?;
        self.forget_traced_light();
        let mut frame_times = Vec::new();
        for &camera in moving {
            self.rec.end_frame()?;
            self.rec.finish()?;
            let start = Instant::now();
            last = self.draw(viewing(Request::moving(camera, size, Reuse::WithoutFollowing)))?;
            self.rec.finish()?;
            frame_times.push(start.elapsed());
        }
        Ok(Orbit { last_picture: self.read(&last)?, frame_times })
    }

    /// Records a frame, and returns an image of it that later frames leave alone: `kept`, if that is of its size.
    pub(crate) fn draw_and_keep(
        &mut self,
        scene: &Scene,
        request: Request,
        overrides: Overrides,
        kept: Option<Image>,
    ) -> Result<Image> {
        self.update_with(scene, overrides)?;
        let drawn = self.draw(request)?;

        let display = drawn.finished.image();
        let kept = kept.filter(|picture| picture.spec() == display.spec());
        let mut picture = kept.map_or_else(|| Image::new(self.gpu(), "picture", display.spec()), Ok)?;
        self.rec.copy_image(display, &mut picture)?;
        if overrides.wireframe && self.gpu().draws_edges() {
            wireframe::draw(&mut self.rec, &self.scene, &drawn.view, &mut picture)?;
        }
        Ok(picture)
    }

    /// Takes new SPIR-V, by the names of its GLSL files.
    #[cfg(feature = "live-shaders")]
    pub(crate) fn replace_shaders(&mut self, stages: Vec<(String, Vec<u32>)>) -> Result<()> {
        // Whatever was kept from earlier frames, the old shaders drew.
        self.history = Default::default();
        self.rec.replace_shaders(stages)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{GpuOptions, scene::Loader};

    #[test]
    fn a_moving_frame_with_layers_leaves_the_one_before_in_flight() -> Result<()> {
        let scene = Loader { inputs: vec!["translucent".into()], ..Loader::default() }.load()?;
        let mut renderer = Renderer::new(&GpuOptions::default())?;
        renderer.update(&scene)?;
        let request = Request::moving(scene.camera(1.0), (32, 32).into(), Reuse::Nothing);
        renderer.draw(request)?;
        renderer.rec.end_frame()?;
        let before = renderer.rec.unfinished();
        renderer.draw(request)?;
        assert!(before > 0 && renderer.rec.unfinished() >= before);
        Ok(())
    }
}
