//! Recompiles the shaders when one is saved. Until they all compile, the last good ones stay.

use super::{state::State, watch::Watch};
use crate::{
    Renderer,
    build::programs::{self, Built},
    writing::say,
};
use anyhow::{Result, anyhow, bail};
use std::{
    env,
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
    time::SystemTime,
};

/// What the Rust code was compiled against.
const INTERFACE: &str = include_str!(concat!(env!("OUT_DIR"), "/shaders.rs"));

pub struct LiveShaders {
    folder: PathBuf,
    watch: Watch,
    thread: Option<JoinHandle<Result<Built>>>,
    last_good: Vec<(String, Vec<u32>)>,
}

impl LiveShaders {
    pub fn new() -> Self {
        let folder = env::var_os("BURNISH_SHADERS").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders").into());
        let folder = PathBuf::from(folder);
        Self { watch: watch(&folder), folder, thread: None, last_good: Vec::new() }
    }

    pub fn apply(&self, renderer: &mut Renderer) -> Result<()> {
        renderer.replace_shaders(self.last_good.clone())
    }

    /// Returns whether the window has something new to show.
    pub fn poll(&mut self, renderer: &mut Renderer, state: &mut State) -> Result<bool> {
        if self.thread.is_none() && self.watch.has_changed() {
            // The edit may include a new file.
            self.watch = watch(&self.folder);
            let folder = self.folder.clone();
            self.thread = Some(thread::spawn(move || rebuild(&folder)));
        }
        let Some(thread) = self.thread.take_if(|thread| thread.is_finished()) else { return Ok(false) };
        match thread.join().unwrap_or_else(|_| Err(anyhow!("the shaders' interfaces could not be read"))) {
            Ok(built) => {
                self.last_good = built.stages;
                self.apply(renderer)?;
                state.document.iter_mut().for_each(|document| document.edit(|_| ()));
                state.messages.error = None;
                state.messages.note("Shaders reloaded".into());
            }
            Err(error) => state.messages.fail(&error),
        }
        Ok(true)
    }
}

fn watch(folder: &Path) -> Watch {
    let files = programs::files(folder).inspect_err(|error| {
        say(format_args!("warning: cannot watch {}: {error}; set BURNISH_SHADERS", folder.display()))
    });
    Watch::new(files.unwrap_or_default(), SystemTime::now())
}

fn rebuild(folder: &Path) -> Result<Built> {
    let built = programs::build(folder)?;
    if built.interface != INTERFACE {
        let line = built.interface.lines().zip(INTERFACE.lines()).find(|(new, old)| new != old).unwrap_or_default().0;
        bail!("the edit changes a shader's interface to Rust, at `{}`; undo it, or build burnish again", line.trim());
    }
    Ok(built)
}
