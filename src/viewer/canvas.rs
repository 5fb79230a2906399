//! The picture in the window: a quick draft whenever something changes, then the samples of `burnish render`.

use super::pace::Pace;
use crate::{
    Channel, Picture, Renderer,
    gpu::{Gpu, Image, Recorder},
    renderer::{Overrides, Request, Sample, default_samples},
    scene::{Camera, Method, Scene, Settings, Shading},
};
use anyhow::{Context, Result};
use glam::UVec2;
use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

/// The pause after a change that counts as having stopped.
const SETTLING: Duration = Duration::from_millis(150);

/// How long rays may keep the window from answering.
const TRACING_SLICE: Duration = Duration::from_millis(60);

/// What a picture shows of the scene.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Look {
    #[default]
    Lit,
    Channel(Channel),
    Shading(Shading),
    Method(Method),
}

impl Look {
    fn settings(self, scene: &Scene) -> Settings {
        match self {
            Self::Method(method) => Settings { method, ..scene.settings },
            _ => scene.settings,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Study {
    pub look: Look,
    /// Whether the lit picture is shown beside `look`.
    pub split: bool,
    pub wireframe: bool,
}

impl Study {
    /// From left to right.
    pub fn sides(&self) -> Vec<Look> {
        if self.split && self.look != Look::Lit { vec![Look::Lit, self.look] } else { vec![self.look] }
    }

    /// How to draw one of them.
    fn of_side(&self, side: usize, mut request: Request) -> (Request, Overrides) {
        request.keeps_bounced_light = self.sides()[side] == Look::Lit;
        let mut overrides = Overrides { wireframe: self.wireframe, ..Overrides::default() };
        match self.sides()[side] {
            Look::Lit => {}
            Look::Channel(channel) => request.channel = Some(channel),
            Look::Shading(shading) => overrides.shading = Some(shading),
            Look::Method(method) => overrides.method = Some(method),
        }
        (request, overrides)
    }
}

/// All that the picture depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct Subject {
    pub camera: Camera,
    pub size: UVec2,
    pub study: Study,
    pub revision: u64,
}

/// How far the picture of a subject has come.
#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Draft,
    Begun,
    Finished,
}

pub struct Canvas {
    pub pace: Pace,
    /// Every size that has been drawn at.
    pub sizes: HashSet<UVec2>,
    subject: Option<Subject>,
    /// One for each side.
    pictures: Vec<Image>,
    drafted_at: Instant,
    /// The sides share the renderer's running mean, so one is finished before the next is begun.
    samples_drawn: u32,
    samples_due: u32,
    /// Whether the light of the first sample has been begun.
    is_tracing: bool,
}

impl Canvas {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            pace: Pace::new(gpu.tuning.first_draft_scale),
            sizes: HashSet::new(),
            subject: None,
            pictures: Vec::new(),
            drafted_at: Instant::now(),
            samples_drawn: 0,
            samples_due: 0,
            is_tracing: false,
        }
    }

    /// A side's picture, and whether it has a lower resolution than the window.
    pub fn picture(&self, side: usize) -> Option<(&Image, bool)> {
        let (picture, subject) = self.pictures.get(side).zip(self.subject)?;
        Some((picture, picture.size() != subject.size))
    }

    /// How long until there is more to draw, or `None` if the picture is finished.
    pub fn next_step(&self) -> Option<Duration> {
        let is_finished = self.samples_drawn >= self.samples_due;
        (!is_finished).then(|| SETTLING.saturating_sub(self.drafted_at.elapsed()))
    }

    pub fn progress(&self) -> Progress {
        match self.samples_drawn {
            0 if !self.is_tracing => Progress::Draft,
            drawn if drawn < self.samples_due => Progress::Begun,
            _ => Progress::Finished,
        }
    }

    /// Whether this has been the subject for long enough to be worth slower work.
    pub fn has_settled_on(&self, subject: Subject) -> bool {
        self.subject == Some(subject) && self.samples_drawn > 0
    }

    /// Records the next draft or sample, and returns false if none is due.
    pub fn step(&mut self, renderer: &mut Renderer, scene: &Scene, subject: Subject) -> Result<bool> {
        let before = self.subject.replace(subject);
        if before == Some(subject) && self.next_step() != Some(Duration::ZERO) {
            return Ok(false);
        }
        let Subject { camera, size, study, .. } = subject;
        let sides = study.sides();
        let counts = Vec::from_iter(sides.iter().map(|side| default_samples(&side.settings(scene))));
        let still = |side: usize, index| Request::still(camera, size, Sample { index, count: counts[side] });
        renderer.recorder().timing = true;
        if before == Some(subject) {
            let side = usize::from(self.samples_drawn >= counts[0]);
            let index = self.samples_drawn - counts[..side].iter().sum::<u32>();
            self.pace.begin(renderer.recorder().frame(), size, false);
            let (request, overrides) = study.of_side(side, still(side, index));
            if index == 0 && renderer.trace_ahead(scene, request, overrides, TRACING_SLICE)? {
                self.is_tracing = true;
                return Ok(true);
            }
            self.draw(renderer, scene, study, side, request)?;
            self.samples_drawn += 1;
            if index + 1 == counts[side] {
                renderer.forget_traced_light();
            }
            return Ok(true);
        }

        // The renderer keeps one history, which is of use only while nothing but the camera changes. Any other draft
        // is a still picture's first sample, so that it needs no pipelines of its own.
        let temporal = sides.len() == 1 && before.is_some_and(|before| Subject { camera, ..before } == subject);
        let mut draft = if temporal { Request::moving(camera, size, self.pace.reuse()) } else { still(0, 0) };
        draft.is_draft = true;
        draft.size = self.pace.draft_size(size);
        if before.is_some_and(|before| before.size != size) {
            // A few sizes serve a window whose edge is being dragged, since each new one needs new targets.
            draft.size = draft.size.map(|side| 1 << side.ilog2());
        }
        self.pace.begin(renderer.recorder().frame(), draft.size, true);
        self.pictures.truncate(sides.len());
        renderer.forget_traced_light();
        if before.is_some_and(|before| before.revision != subject.revision) {
            renderer.forget_bounced_light();
        }
        (0..sides.len()).try_for_each(|side| self.draw(renderer, scene, study, side, draft))?;
        self.is_tracing = false;
        self.samples_drawn = 0;
        self.samples_due = counts.iter().sum();
        Ok(true)
    }

    /// Follows the presenting of a frame in which `step` drew.
    pub fn close_frame(&mut self, rec: &mut Recorder) -> Result<()> {
        rec.close_frame();
        rec.timing = false;
        if rec.gpu().tuning.viewer_waits_for_frames || self.next_step().is_none() {
            rec.wait_until(0)?;
        }
        self.pace.record(rec.times.drain(..));
        if self.progress() == Progress::Draft {
            self.drafted_at = Instant::now();
        }
        Ok(())
    }

    /// The finished picture, whose second side starts at this share of its width.
    pub fn read(&self, rec: &mut Recorder, split_at: f32) -> Result<Picture> {
        let size = self.pictures[0].size();
        let mut pixels = rec.read_image::<[u8; 4]>(&self.pictures[0])?;
        if let Some(right) = self.pictures.get(1) {
            let right = rec.read_image(right)?;
            let width = size.x as usize;
            let first = (split_at * width as f32) as usize;
            for (row, right) in pixels.chunks_mut(width).zip(right.chunks(width)) {
                row[first..].copy_from_slice(&right[first..]);
            }
        }
        let image = image::RgbaImage::from_raw(size.x, size.y, bytemuck::cast_vec(pixels));
        Ok(Picture::Srgb(image.context("the picture has the wrong size")?))
    }

    fn draw(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        study: Study,
        side: usize,
        request: Request,
    ) -> Result<()> {
        let (request, overrides) = study.of_side(side, request);
        self.sizes.insert(request.size);
        let picture = renderer.draw_and_keep(scene, request, overrides, self.pictures.get(side).cloned())?;
        self.pictures.splice(side..self.pictures.len().min(side + 1), [picture]);
        Ok(())
    }
}
