//! The open scene: where it came from, what has been edited since, and saving it.

use super::{
    folder,
    undo::{Snapshot, Undo},
    watch::{Stamp, Watch, stamp},
};
use crate::{
    scene::{Camera, Edits, Environment, Light, Loader, Material, Original, Scene, builtin, keys::Keyed},
    writing::{check_no_clash, write_atomically},
};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

#[derive(Clone)]
pub struct Inputs {
    pub loader: Loader,
    /// Whether the window gave them another environment or up axis, which is then an unsaved edit.
    pub are_edited: bool,
    /// If the loader reads a rescue copy, what that stands for.
    pub restored: Option<Origin>,
}

impl Inputs {
    pub fn new(loader: Loader) -> Self {
        Self { loader, are_edited: false, restored: None }
    }

    /// The input that the scene goes by.
    pub fn main(&self) -> &Path {
        if let Some(origin) = &self.restored {
            return &origin.input;
        }
        let inputs = &self.loader.inputs;
        let main = inputs.iter().find(|input| !folder::is_environment(input)).or(inputs.first());
        main.map_or(builtin::DEFAULT.as_ref(), PathBuf::as_path)
    }

    fn home(&self) -> Option<Home> {
        if let Some(origin) = &self.restored {
            return origin.home.clone();
        }
        let is_alone = self.loader.inputs.iter().filter(|input| !folder::is_environment(input)).count() == 1;
        (is_alone && folder::is_scene_file(self.main())).then(|| Home::at(self.main()))
    }
}

/// The scene file that saving updates without asking, as it was when last read or written.
#[derive(Clone, Serialize, Deserialize)]
pub struct Home {
    path: PathBuf,
    stamp: Stamp,
}

impl Home {
    fn at(path: &Path) -> Self {
        Self { path: path.into(), stamp: stamp(path) }
    }
}

/// Where a scene came from, in terms that hold in any working folder.
#[derive(Clone, Serialize, Deserialize)]
pub struct Origin {
    pub input: PathBuf,
    home: Option<Home>,
}

impl Origin {
    pub fn whole_path(input: &Path) -> PathBuf {
        let is_built_in = builtin::names().any(|name| input == name);
        std::path::absolute(input).ok().filter(|_| !is_built_in).unwrap_or_else(|| input.into())
    }
}

pub struct Document {
    pub inputs: Inputs,
    pub watch: Watch,
    original: Original,
    home: Option<Home>,
    saved: Scene,
    scene: Scene,
    /// For each light, which of `saved` it was.
    light_origins: Vec<Option<usize>>,
    revision: u64,
    is_edited: bool,
    /// It starts afresh when the scene is read or saved, since a file can't be given back all that an edit takes away.
    undo: Undo,
    /// The revision that `undo` last looked at.
    noted: u64,
}

impl Document {
    pub fn load(inputs: Inputs) -> Result<Self> {
        let read_at = SystemTime::now();
        let home = inputs.home();
        let original = Original::read(&inputs.loader);
        let scene = inputs.loader.load()?;
        let light_origins = Vec::from_iter((0..scene.lights.len()).map(Some));
        Ok(Self {
            undo: Undo::new(Snapshot::of(&scene, &light_origins)),
            noted: 0,
            watch: Watch::new(scene.files.clone(), read_at),
            original: original?,
            home,
            light_origins,
            saved: scene.clone(),
            scene,
            revision: 0,
            is_edited: inputs.are_edited,
            inputs,
        })
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn saved(&self) -> &Scene {
        &self.saved
    }

    /// Grows with each change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_edited(&self) -> bool {
        self.is_edited
    }

    pub fn stem(&self) -> String {
        folder::name_of(&self.inputs.main().with_extension(""))
    }

    pub fn home(&self) -> Option<&Path> {
        self.home.as_ref().map(|home| home.path.as_path())
    }

    pub fn origin(&self) -> Origin {
        let home = self.home.as_ref().map(|home| Home { path: Origin::whole_path(&home.path), ..*home });
        Origin { input: Origin::whole_path(self.inputs.main()), home }
    }

    /// Whether saving there would replace nothing but the text that this scene was read from.
    pub fn may_write(&self, path: &Path) -> bool {
        let is_home =
            |home: &Home| home.path.canonicalize().ok() == path.canonicalize().ok() && stamp(path) == home.stamp;
        path.symlink_metadata().is_err() || self.home.as_ref().is_some_and(is_home)
    }

    /// For any change but one to the list of lights or to a material.
    pub fn edit(&mut self, change: impl FnOnce(&mut Scene)) {
        change(&mut self.scene);
        let scene = &self.scene;
        let saved = &self.saved;
        self.revision += 1;
        self.is_edited = self.inputs.are_edited
            || (&scene.materials, &scene.lights, scene.settings) != (&saved.materials, &saved.lights, saved.settings)
            || scene.environment != saved.environment;
    }

    /// A scene file knows a material by its name, so the change goes to all of that name.
    pub fn edit_material(&mut self, before: &Material, after: &Material) {
        self.edit(|scene| {
            for material in scene.materials.iter_mut().filter(|material| material.name == before.name) {
                if (&before.maps, before.vertex_colors) == (&after.maps, after.vertex_colors) {
                    material.follow(before, after);
                } else {
                    // Only a preset takes maps away, and it replaces every key.
                    material.clone_from(after);
                }
            }
            let is_anisotropic = |material: &Material| material.anisotropy > 0.0 || material.coat_anisotropy > 0.0;
            if is_anisotropic(after) && !is_anisotropic(before) {
                scene.add_tangents(false);
            }
        });
    }

    /// Makes one step to undo of the edits since the last call.
    pub fn end_gesture(&mut self) {
        let is_new = std::mem::replace(&mut self.noted, self.revision) != self.revision;
        if is_new && !self.undo.current().is_that_of(&self.scene) {
            self.undo.push(Snapshot::of(&self.scene, &self.light_origins));
        }
    }

    /// Undoes a step for -1, and redoes one for 1. Returns false if there is none.
    pub fn go_through_edits(&mut self, step: isize) -> bool {
        self.end_gesture();
        let has_step = self.undo.go(step);
        if has_step {
            self.undo.current().restore(&mut self.scene, &mut self.light_origins);
            self.edit(|scene| scene.add_tangents(false));
        }
        has_step
    }

    /// Puts the materials of this name back as they were last saved.
    pub fn revert_material(&mut self, name: &str) {
        let pairs = self.scene.materials.iter_mut().zip(&self.saved.materials);
        pairs.filter(|(material, _)| material.name == name).for_each(|(material, saved)| material.clone_from(saved));
        self.edit(|_| ());
    }

    /// Gives every mesh the tangents that a channel shows. It changes nothing that is saved.
    pub fn add_tangents(&mut self) {
        self.edit(|scene| scene.add_tangents(true));
    }

    /// Returns its index. The studio goes out when a scene has a light, so its own lights join the scene first.
    pub fn add_light(&mut self, light: Light) -> usize {
        self.edit(|scene| {
            let lighting = scene.lighting_without_models();
            let lights = lighting.lights.into_owned();
            scene.environment = lighting.environment;
            scene.lights = lights;
            scene.lights.push(light);
        });
        self.light_origins.resize(self.scene.lights.len(), None);
        self.scene.lights.len() - 1
    }

    pub fn remove_light(&mut self, index: usize) {
        self.light_origins.remove(index);
        self.edit(|scene| _ = scene.lights.remove(index));
    }

    /// Follows `earlier` in the window. With `keep_edits`, its unsaved edits are made again here.
    pub fn succeed(&mut self, earlier: &Self, keep_edits: bool) {
        self.revision = earlier.revision + 1;
        if !keep_edits || !earlier.is_edited {
            return;
        }
        let before = &earlier.saved;
        let after = &earlier.scene;
        for (old, new) in before.materials.iter().zip(&after.materials).filter(|(old, new)| old != new) {
            self.edit_material(old, new);
        }
        if before.lights != after.lights {
            let still_there = |&index: &usize| self.saved.lights.get(index) == before.lights.get(index);
            self.light_origins = earlier.light_origins.iter().map(|origin| origin.filter(still_there)).collect();
            self.scene.lights.clone_from(&after.lights);
        }
        if before.environment != after.environment && self.inputs.loader.inputs == earlier.inputs.loader.inputs {
            let image = self.scene.environment.take().and_then(|environment| environment.image);
            self.scene.environment =
                after.environment.clone().map(|edited| Environment { image: edited.image.and(image), ..edited });
        }
        self.edit(|scene| scene.settings.follow(&before.settings, &after.settings));
        self.undo = Undo::new(Snapshot::of(&self.scene, &self.light_origins));
    }

    /// The scene file that, saved at `path`, gives the scene as it is now.
    pub fn text(&self, path: &Path, camera: Camera) -> Result<String> {
        let edits = Edits { before: &self.saved, after: &self.scene, light_origins: &self.light_origins, camera };
        self.original.with(&edits, path)
    }

    /// Fails if `path` leads to one of the scene's models or images.
    pub fn check_destination(&self, path: &Path) -> Result<()> {
        let is_scene_file = |file: &&PathBuf| self.original.scene_files().any(|scene_file| scene_file == *file);
        check_no_clash([path], &Vec::from_iter(self.scene.files.iter().filter(|file| !is_scene_file(file)).cloned()))
    }

    /// From then on the scene is that file's, and no longer its earlier inputs'.
    pub fn save(&mut self, path: &Path, camera: Camera) -> Result<()> {
        write_atomically(path, self.text(path, camera)?.as_bytes())?;

        let loader = Loader { inputs: vec![path.into()], ..Loader::default() };
        let earlier = std::mem::replace(&mut self.original, Original::read(&loader)?);
        self.scene.files.retain(|file| earlier.scene_files().all(|scene_file| scene_file != file));
        self.scene.files.push(path.into());
        self.scene.camera = camera.into();
        self.watch = Watch::new(self.scene.files.clone(), SystemTime::now());
        self.inputs = Inputs::new(loader);
        self.home = Some(Home::at(path));
        self.light_origins = (0..self.scene.lights.len()).map(Some).collect();
        self.saved = self.scene.clone();
        self.is_edited = false;
        self.undo = Undo::new(Snapshot::of(&self.scene, &self.light_origins));
        Ok(())
    }
}
