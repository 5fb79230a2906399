//! Moving the camera. A place in the picture is given from its centre, with y up, in half its height.

use crate::scene::{Camera, Projection, Scene, limits};
use glam::{DMat3, DQuat, DVec2, DVec3};
use std::f64::consts::FRAC_PI_2;

const USUAL_FOV: f64 = 40.0;

#[derive(Clone, Copy)]
pub struct Navigation {
    pub camera: Camera,
    /// What orbiting turns about. It is the camera's `up` too, except when looking along it.
    vertical: DVec3,
    /// The field of view to go back to from an orthographic view.
    fov: f64,
}

impl Default for Navigation {
    fn default() -> Self {
        let camera =
            Camera { position: DVec3::Z, target: DVec3::ZERO, up: DVec3::Y, projection: Projection::default() };
        Self { camera, vertical: DVec3::Y, fov: USUAL_FOV }
    }
}

impl Navigation {
    /// The scene's own view.
    pub fn of(scene: &Scene, aspect: f64) -> Self {
        let camera = scene.camera(aspect);
        let fov = if let Projection::Perspective { fov } = camera.projection { fov } else { USUAL_FOV };
        // A view from straight above has to name some other `up`, but the ground is still below it.
        let looks_down = (camera.position - camera.target).normalize().y.abs() > 1.0 - 1e-9;
        Self { camera, vertical: if looks_down { DVec3::Y } else { camera.up }, fov }
    }

    /// The camera's right, up and back.
    pub fn axes(&self) -> DMat3 {
        let back = (self.camera.position - self.camera.target).normalize();
        let right = self.camera.up.cross(back).normalize();
        DMat3::from_cols(right, back.cross(right), back)
    }

    pub fn is_orthographic(&self) -> bool {
        matches!(self.camera.projection, Projection::Orthographic { .. })
    }

    /// Half the height that the picture spans at a distance along the view.
    fn half_height(&self, depth: f64) -> f64 {
        match self.camera.projection {
            Projection::Perspective { fov } => depth * (fov.to_radians() / 2.0).tan(),
            Projection::Orthographic { height } => height / 2.0,
        }
    }

    pub fn depth_of(&self, point: DVec3) -> f64 {
        (self.camera.position - point).dot(self.axes().z_axis)
    }

    pub fn point_at(&self, place: DVec2, depth: f64) -> DVec3 {
        self.camera.position + self.axes() * (place * self.half_height(depth)).extend(-depth)
    }

    /// `None` behind the camera.
    pub fn place_of(&self, point: DVec3) -> Option<DVec2> {
        let seen = self.axes().transpose() * (point - self.camera.position);
        (seen.z < 0.0).then(|| seen.truncate() / self.half_height(-seen.z))
    }

    /// Turns about `pivot`, which keeps its place in the picture. It stops at the poles.
    pub fn orbit(&mut self, pivot: DVec3, radians: DVec2) {
        let axes = self.axes();
        let elevation = axes.z_axis.dot(self.vertical).atan2(axes.y_axis.dot(self.vertical));
        let rise = (elevation - radians.y).clamp(-FRAC_PI_2, FRAC_PI_2) - elevation;
        let turn = DQuat::from_axis_angle(self.vertical, -radians.x) * DQuat::from_axis_angle(axes.x_axis, -rise);
        let turned = |point: DVec3| pivot + turn * (point - pivot);
        let up = self.up_for(turn * axes.z_axis, turn * axes.y_axis);
        self.go(Camera {
            position: turned(self.camera.position),
            target: turned(self.camera.target),
            up,
            ..self.camera
        });
    }

    /// Slides the camera so that `grabbed` moves this far across the picture.
    pub fn pan(&mut self, grabbed: DVec3, across: DVec2) {
        self.shift(self.axes() * (-across * self.half_height(self.depth_of(grabbed))).extend(0.0));
    }

    /// Makes things at `anchor` look `factor` times as large, and keeps it in its place.
    pub fn zoom(&mut self, anchor: DVec3, factor: f64) {
        let back = self.axes().z_axis;
        let camera = self.camera;
        let step = (anchor - camera.position) * (1.0 - 1.0 / factor);
        match camera.projection {
            Projection::Perspective { .. } => {
                let position = camera.position + step;
                self.go(Camera { position, target: position - back * self.depth_of(anchor) / factor, ..camera });
            }
            Projection::Orthographic { height } => {
                let step = step.reject_from(back);
                let projection = Projection::Orthographic { height: height / factor };
                self.go(Camera {
                    position: camera.position + step,
                    target: camera.target + step,
                    projection,
                    ..camera
                });
            }
        }
    }

    /// Moves right, up and back, by shares of the distance that is being looked at.
    pub fn fly(&mut self, by: DVec3) {
        let axes = self.axes();
        let reach = self.half_height(self.depth_of(self.camera.target));
        let reach = reach / (self.fov.to_radians() / 2.0).tan();
        self.shift((axes.x_axis * by.x + self.vertical * by.y) * reach);
        match self.is_orthographic() {
            true => self.zoom(self.camera.target, (-by.z).exp()),
            false => self.shift(axes.z_axis * by.z * reach),
        }
    }

    pub fn frame_all(&mut self, scene: &Scene, aspect: f64) {
        let was_orthographic = self.is_orthographic();
        self.go(scene.frame_all(&self.camera, self.fov, aspect));
        if was_orthographic {
            self.toggle_projection(scene);
        }
    }

    /// Frames the models from one side, given as the way from them to the camera.
    pub fn look_from(&mut self, back: DVec3, scene: &Scene, aspect: f64) {
        let up = self.up_for(back, if back.z == 0.0 { -back.element_sum() * DVec3::Z } else { DVec3::Y });
        self.camera = Camera { position: back, target: DVec3::ZERO, up, ..self.camera };
        self.frame_all(scene, aspect);
    }

    /// What is at the target keeps its size.
    pub fn toggle_projection(&mut self, scene: &Scene) {
        let camera = self.camera;
        let bounds = scene.bounds();
        let distance = self.depth_of(camera.target);
        let (projection, distance) = match camera.projection {
            // From outside the models, so that no orbit cuts through them.
            Projection::Perspective { .. } => (
                Projection::Orthographic { height: 2.0 * self.half_height(distance) },
                distance.max(camera.target.distance(bounds.center()) + 3.0 * bounds.radius()),
            ),
            Projection::Orthographic { height } => {
                (Projection::Perspective { fov: self.fov }, height / 2.0 / (self.fov.to_radians() / 2.0).tan())
            }
        };
        self.go(Camera { position: camera.target + self.axes().z_axis * distance, projection, ..camera });
    }

    pub fn set_fov(&mut self, fov: f64) {
        self.fov = fov;
        self.camera.projection = Projection::Perspective { fov };
    }

    fn up_for(&self, back: DVec3, at_a_pole: DVec3) -> DVec3 {
        if self.vertical.cross(back).length() > 1e-5 { self.vertical } else { at_a_pole }
    }

    fn shift(&mut self, by: DVec3) {
        self.go(Camera { position: self.camera.position + by, target: self.camera.target + by, ..self.camera });
    }

    /// Refuses a camera that a scene file could not hold, or whose direction would be lost to rounding.
    fn go(&mut self, camera: Camera) {
        let reach = camera.position.abs().max(camera.target.abs()).max_element();
        let span = match camera.projection {
            Projection::Perspective { .. } => camera.position.distance(camera.target),
            Projection::Orthographic { height } => height,
        };
        if reach.max(span) < limits::COORDINATE && span > (reach * 1e-11).max(1e-15) {
            self.camera = camera;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const POINT: DVec3 = DVec3::new(0.1, 0.2, -0.3);

    fn both_projections() -> [Navigation; 2] {
        let mut flat = Navigation::default();
        flat.toggle_projection(&Scene::default());
        [Navigation::default(), flat]
    }

    #[test]
    fn the_point_under_the_cursor_stays_under_it() {
        for mut view in both_projections() {
            let place = view.place_of(POINT).unwrap();
            view.orbit(POINT, DVec2::new(0.7, -0.4));
            view.zoom(POINT, 3.0);
            view.pan(POINT, DVec2::X);
            assert!(view.place_of(POINT).unwrap().distance(place + DVec2::X) < 1e-9);
        }
    }

    #[test]
    fn the_poles_and_endless_zooming_leave_a_usable_camera() {
        for mut view in both_projections() {
            view.orbit(POINT, DVec2::new(0.0, -9.0));
            assert!(view.axes().z_axis.distance(DVec3::Y) < 1e-9);
            view.orbit(POINT, DVec2::new(0.3, 0.5));
            assert_eq!(view.camera.up, DVec3::Y);
            for factor in [2.0, 0.5] {
                (0..3000).for_each(|_| view.zoom(view.camera.target, factor));
                assert!(view.axes().is_finite() && view.half_height(1.0).is_normal());
            }
        }
    }
}
