//! Work that runs behind the window: reading a scene, and building its clusters.

use super::{
    document::{Document, Inputs},
    folder,
};
use crate::{
    Renderer,
    renderer::Clusters,
    scene::{Mesh, Scene},
};
use anyhow::{Result, anyhow};
use std::{
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
};

/// What becomes of the view and the edits when a scene arrives.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    /// Another scene, with its own camera.
    Fresh,
    /// The same scene read again. The camera and the unsaved edits stay.
    Again,
    /// The same, but the models were turned, so they are framed anew.
    Turned,
}

/// Dropping it abandons the result.
pub struct Loading {
    pub arrival: Arrival,
    progress: Arc<Mutex<(String, f32)>>,
    thread: JoinHandle<Result<Document>>,
}

impl Loading {
    pub fn start(mut inputs: Inputs, arrival: Arrival) -> Self {
        let progress = Arc::new(Mutex::new((folder::name_of(inputs.main()), 0.0)));
        let shared = progress.clone();
        inputs.loader.progress = Some(Arc::new(move |task, done| {
            if let Ok(mut progress) = shared.lock() {
                *progress = (task.into(), done);
            }
        }));
        Self { arrival, progress, thread: thread::spawn(|| Document::load(inputs)) }
    }

    /// What is being read, and what share of it is done.
    pub fn progress(&self) -> (String, f32) {
        self.progress.lock().map(|progress| progress.clone()).unwrap_or_default()
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn finish(self) -> Result<Document> {
        self.thread.join().unwrap_or_else(|_| Err(anyhow!("loading stopped on an internal error; please report it")))
    }
}

/// Keeps the renderer supplied with clusters for whatever meshes it holds.
#[derive(Default)]
pub struct Clustering {
    /// Those that clusters were last begun for.
    meshes: Vec<Arc<Mesh>>,
    thread: Option<JoinHandle<Clusters>>,
}

impl Clustering {
    /// Unless they are still on their way.
    pub fn build_again(&mut self) {
        if self.thread.is_none() {
            self.meshes.clear();
        }
    }

    pub fn poll(&mut self, renderer: &mut Renderer, scene: &Scene) -> Result<()> {
        let finished = self.thread.take_if(|thread| thread.is_finished());
        // If the thread failed, the scene is only slower to draw.
        if let Some(clusters) = finished.and_then(|thread| thread.join().ok()) {
            renderer.use_clusters(clusters)?;
        }
        if self.thread.is_none() && !Mesh::are_posed_alike(&self.meshes, &scene.meshes) && renderer.holds(&scene.meshes)
        {
            self.meshes.clone_from(&scene.meshes);
            let scene = scene.clone();
            // Picking and framing use the global pool, and must not queue behind this.
            let threads = (rayon::current_num_threads() / 2).max(1);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
            self.thread = Some(thread::spawn(move || pool.install(|| Clusters::build(&scene))));
        }
        Ok(())
    }
}
