//! The pixel probe, which stays at its place in the picture and follows whatever comes under it.

use super::canvas::Subject;
use crate::{Probe, Renderer, Shot, scene::Scene};
use anyhow::Result;
use glam::{UVec2, Vec2};

pub struct PixelProbe {
    /// From the top left, as shares of the picture's width and height.
    pub place: Vec2,
    pub reading: Option<Reading>,
}

pub struct Reading {
    subject: Subject,
    pub pixel: UVec2,
    /// `None` over the background.
    pub found: Option<Probe>,
}

impl PixelProbe {
    pub fn at(place: Vec2) -> Self {
        Self { place, reading: None }
    }

    /// Returns whether there is a new reading.
    pub fn refresh(&mut self, renderer: &mut Renderer, scene: &Scene, subject: Subject) -> Result<bool> {
        if self.reading.as_ref().is_some_and(|reading| reading.subject == subject) {
            return Ok(false);
        }
        // The pointer is at a pixel's corner, which rounding must not move to the pixel before.
        let pixel = (self.place * subject.size.as_vec2() + 0.01).as_uvec2().min(subject.size - 1);
        let shot = Shot { size: subject.size, camera: Some(subject.camera), ..Shot::default() };
        self.reading = Some(Reading { subject, pixel, found: renderer.probe(scene, &shot, pixel)? });
        Ok(true)
    }
}
