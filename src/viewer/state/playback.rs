//! Playing the scene's animation, in real time and again and again.

use super::{Arrival, Navigation, State};
use crate::renderer::aspect;
use std::time::Instant;

pub struct Playback {
    started_at: Instant,
    /// In seconds into the animation.
    started_from: f64,
}

impl State {
    pub(super) fn toggle_playing(&mut self) {
        let Some(scene) = self.scene().filter(|scene| scene.motion.is_some()) else {
            return self.messages.note("No model here has an animation".into());
        };
        let playback = Playback { started_at: Instant::now(), started_from: scene.time.unwrap_or(0.0) };
        self.playback = self.playback.is_none().then_some(playback);
    }

    /// This goes before each frame.
    pub fn play_on(&mut self) {
        let duration = self.scene().and_then(|scene| scene.motion.as_ref()).map(|motion| motion.duration());
        match (&self.playback, duration) {
            (None, _) => {}
            (Some(Playback { started_at, started_from }), Some(duration)) if duration > 0.0 => {
                self.pose((started_from + started_at.elapsed().as_secs_f64()) % duration);
            }
            // An animation of one key is a pose.
            (Some(_), _) => {
                self.playback = None;
                self.pose(0.0);
            }
        }
    }

    /// The view follows a model's camera, unless it has been moved away from that.
    pub fn pose(&mut self, time: f64) {
        let aspect = aspect(self.picture_size);
        let Some(document) = &mut self.document else { return };
        let carries_camera = document.scene().motion.as_ref().is_some_and(|motion| motion.carries_camera());
        let follows = carries_camera && self.navigation.camera == document.scene().camera(aspect);
        document.edit(|scene| scene.pose(Some(time)));
        if follows {
            self.navigation = Navigation::of(document.scene(), aspect);
        }
    }

    /// Which meshes are merged depends on the animation, so the scene is read again.
    pub fn choose_animation(&mut self, name: &str) {
        let Some(mut inputs) = self.document.as_ref().map(|document| document.inputs.clone()) else { return };
        inputs.loader.animation = Some(name.into());
        self.load(inputs, Arrival::Again);
    }
}
