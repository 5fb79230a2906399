//! The passes of one frame, as the recorder saw them.

use super::{Renderer, aspect, default_samples};
use crate::{
    frame::{Request, Reuse},
    gpu::{PassLog, Touched},
    scene::Scene,
};
use anyhow::Result;
use glam::UVec2;
use std::collections::HashSet;

impl Renderer {
    /// Draws a frame as `bench` does, or as `render` does if it is `still`, with no shadow map kept from the one
    /// before. Returns what each pass touched.
    #[doc(hidden)]
    pub fn graph(&mut self, scene: &Scene, size: UVec2, still: bool) -> Result<Vec<PassLog>> {
        self.update(scene)?;
        let mut request = Request::moving(scene.camera(aspect(size)), size, Reuse::Nothing);
        if still {
            request.temporal = false;
            request.is_draft = false;
            request.sample.count = default_samples(&scene.settings);
        }
        // The first frame takes the uploads, and the barriers that new images need.
        for log in [None, Some(Vec::new())] {
            self.rec.log = log;
            self.forget_traced_light();
            self.draw(request)?;
            self.rec.end_frame()?;
        }
        Ok(without_clutter(self.rec.log.take().unwrap_or_default()))
    }
}

/// Leaves out the buffers and 1x1 images that no pass hands to another: the scene, the passes' parameters, and
/// what only fills a binding.
fn without_clutter(mut passes: Vec<PassLog>) -> Vec<PassLog> {
    let names = |list: fn(&PassLog) -> &Vec<Touched>| -> HashSet<String> {
        passes.iter().flat_map(list).map(|touched| touched.name.clone()).collect()
    };
    let read = names(|pass| &pass.reads);
    let written = names(|pass| &pass.writes);
    let matters = |Touched { name, format, .. }: &Touched| {
        let is_target = format != "buffer" && !format.starts_with("1x1 ");
        is_target || (name != "stand_in" && written.contains(name) && read.contains(name))
    };
    for pass in &mut passes {
        pass.reads.retain(matters);
        pass.writes.retain(matters);
    }
    passes
}
