//! Opening, saving and leaving, with the questions that keep any of them from losing work.

use super::{Arrival, Inputs, RescueCopy, State, folder};
use crate::{
    Picture,
    scene::{Loader, Up, builtin, printable},
    writing::say,
};
use anyhow::anyhow;
use std::path::{Path, PathBuf};

/// What the window is waiting to be told.
#[derive(Clone, PartialEq)]
pub enum Question {
    FileToOpen,
    WhereToSave,
    WhetherToSave,
    WhetherToReplace(PathBuf),
    /// Of the input that an earlier run left edits to.
    WhetherToRestore(PathBuf),
}

/// A way of leaving the open scene.
pub enum Departure {
    Quit,
    Open(Loader),
}

impl State {
    /// Environments alone light the open scene. Anything else makes a new one.
    pub fn open(&mut self, paths: Vec<PathBuf>) {
        self.question = None;
        let Some(document) = self.document.as_ref().filter(|_| paths.iter().all(|path| folder::is_environment(path)))
        else {
            return self.depart(Departure::Open(Loader { inputs: paths, ..Loader::default() }));
        };
        let mut loader = document.inputs.loader.clone();
        if loader.inputs.is_empty() {
            loader.inputs.push(builtin::DEFAULT.into());
        }
        loader.inputs.retain(|input| !folder::is_environment(input));
        loader.inputs.extend(paths);
        loader.sets.retain(|set| !set.trim_start().starts_with("environment.path"));
        self.load(Inputs { loader, are_edited: true, restored: document.inputs.restored.clone() }, Arrival::Again);
    }

    /// The environment, `--material`, `--up` and the `[render]` overrides stay, so that a folder is seen in one light.
    pub(super) fn step_file(&mut self, step: isize) {
        let Some((next, document)) = folder::neighbour(&self.place_in_folder, step).zip(self.document.as_ref()) else {
            return self.messages.note("There is no other model or scene in this folder".into());
        };
        let mut loader = document.inputs.loader.clone();
        loader.inputs.retain(|input| folder::is_environment(input));
        loader.inputs.insert(0, next);
        loader.animation = None;
        loader.sets.retain(|set| set.starts_with("render.") || set.starts_with("environment."));
        self.depart(Departure::Open(loader));
    }

    pub(super) fn toggle_up_axis(&mut self, Inputs { mut loader, restored, .. }: Inputs) {
        // The files' own `up` is not kept, but the first model's placement tells it: which axis ended up vertical.
        let placement =
            self.scene().and_then(|scene| scene.instances.first()).map(|first| first.world_from_model.matrix3);
        let stands_on_z = placement.is_some_and(|axes| axes.z_axis.normalize().y.abs() > 0.7);
        let up = if loader.up.map_or(stands_on_z, |up| up == Up::Z) { Up::Y } else { Up::Z };
        loader.up = Some(up);
        self.messages.note(format!("The models' {} axis is up", up.to_string().to_uppercase()));
        self.load(Inputs { loader, are_edited: true, restored }, Arrival::Turned);
    }

    pub(super) fn depart(&mut self, departure: Departure) {
        self.departure = Some(departure);
        match self.document.as_ref().is_some_and(|document| document.is_edited()) {
            true => self.question = Some(Question::WhetherToSave),
            false => self.go_on(),
        }
    }

    /// Carries out what was waiting for the scene to be saved, whether or not it was.
    pub fn go_on(&mut self) {
        self.question = None;
        match self.departure.take() {
            Some(Departure::Quit) => {
                self.rescue.discard();
                self.has_quit = true;
            }
            Some(Departure::Open(loader)) => self.load(Inputs::new(loader), Arrival::Fresh),
            None => {}
        }
    }

    pub fn cancel(&mut self) {
        self.question = None;
        self.departure = None;
    }

    pub fn save(&mut self) {
        match self.document.as_ref().and_then(|document| document.home()) {
            Some(home) => self.save_as(home.to_owned()),
            None => self.question = Some(Question::WhereToSave),
        }
    }

    pub fn save_as(&mut self, mut path: PathBuf) {
        if !folder::is_scene_file(&path) {
            path.as_mut_os_string().push(".toml");
        }
        let Some(document) = &self.document else { return };
        match document.check_destination(&path) {
            Ok(()) if document.may_write(&path) => self.write(&path),
            Ok(()) => self.question = Some(Question::WhetherToReplace(path)),
            Err(error) => {
                self.messages.fail(&error);
                self.cancel();
            }
        }
    }

    pub fn write(&mut self, path: &Path) {
        let Some(document) = &mut self.document else { return };
        match document.save(path, self.navigation.camera) {
            Ok(()) => {
                // A reload that is under way read the text from before.
                self.loading.take_if(|loading| loading.arrival != Arrival::Fresh);
                self.place_in_folder = path.into();
                self.messages.error = None;
                self.messages.note(format!("Saved {}", folder::name_of(path)));
                self.go_on();
            }
            Err(error) => {
                self.messages.fail(&error);
                self.cancel();
            }
        }
    }

    pub fn save_screenshot(&mut self, picture: &Picture) {
        let Some(document) = &self.document else { return };
        let path = folder::free_name(&document.stem(), "png");
        match picture.save(&path) {
            Ok(()) => self.messages.note(format!("Saved {}", shown(&path))),
            Err(error) => self.messages.fail(&error),
        }
    }

    pub fn keep_rescue_copy(&mut self) {
        let Some(document) = self.document.as_ref().filter(|_| !self.has_quit) else { return };
        if let Err(error) = self.rescue.follow(document, self.navigation.camera) {
            self.messages.fail(&error);
        }
    }

    /// When the viewer can't go on, this adds to the error where the unsaved edits are.
    pub fn rescue(&mut self, error: anyhow::Error) -> anyhow::Error {
        let Some(document) = self.document.as_ref().filter(|document| document.is_edited() && !self.has_quit) else {
            return error;
        };
        match self.rescue.write(document, self.navigation.camera) {
            Ok(path) => {
                anyhow!("{error:#}\nYour unsaved edits are in {}, and the next start offers them", shown(&path))
            }
            Err(failure) => anyhow!("{error:#}\nYour unsaved edits are lost: {failure:#}"),
        }
    }

    /// Asks what to do with the edits that an earlier run left behind, if there are any.
    pub fn offer_left_behind(&mut self) {
        self.left_behind = RescueCopy::left_behind(&self.place_in_folder);
        if let Some((copy, origin)) = &self.left_behind {
            say(format_args!(
                "note: unsaved edits of {} were rescued in {}",
                shown(&origin.input),
                shown(&copy.path())
            ));
            self.question = Some(Question::WhetherToRestore(origin.input.clone()));
        }
    }

    pub fn restore_left_behind(&mut self) {
        self.question = None;
        let Some((copy, origin)) = &self.left_behind else { return };
        match copy.restore() {
            Ok(path) => {
                let loader = Loader { inputs: vec![path], ..Loader::default() };
                self.load(Inputs { loader, are_edited: true, restored: Some(origin.clone()) }, Arrival::Fresh);
            }
            Err(error) => self.messages.fail(&error),
        }
    }

    pub fn discard_left_behind(&mut self) {
        self.question = None;
        if let Some((copy, _)) = self.left_behind.take() {
            copy.discard();
        }
    }
}

fn shown(path: &Path) -> String {
    printable(&std::path::absolute(path).unwrap_or_else(|_| path.into()).display().to_string())
}
