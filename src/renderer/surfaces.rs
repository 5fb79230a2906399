//! Asking the device what is at points of the scene's triangles, as a ray would.

use super::Renderer;
use crate::{
    frame::{self, Request, Sample, View},
    scene::{Camera, Scene},
    shaders::{Hit, ScenePoint},
};
use anyhow::{Result, ensure};
use glam::UVec2;

impl Renderer {
    /// The answers are in the camera's view space, for the side of each triangle that faces it.
    #[doc(hidden)]
    pub fn scene_points(&mut self, scene: &Scene, camera: Camera, hits: &[Hit]) -> Result<Vec<ScenePoint>> {
        self.update(scene)?;
        for Hit { instance, triangle, .. } in hits {
            let mesh = scene.instances.get(*instance as usize).map(|instance| &scene.meshes[instance.mesh]);
            let in_a_part = mesh.is_some_and(|mesh| {
                mesh.parts.iter().any(|part| (part.indices.start / 3..part.indices.end / 3).contains(triangle))
            });
            ensure!(in_a_part, "the scene has no triangle {triangle} of instance {instance}");
        }
        if hits.is_empty() {
            return Ok(Vec::new());
        }
        let view = View::new(&mut self.rec, &self.scene, Request::still(camera, UVec2::ONE, Sample::ONLY))?;
        frame::scene_points(&mut self.rec, &self.scene, &view, hits)
    }
}
