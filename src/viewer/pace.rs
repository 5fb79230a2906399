//! How long the passes take, and so what resolution a moving view can afford.

use crate::{gpu::PassTime, renderer::Reuse};
use glam::UVec2;
use std::collections::VecDeque;

/// Shares of the window's width and height. They are few because each change reallocates every target.
const SCALES: [f32; 5] = [1.0, 0.75, 0.5, 0.375, 0.25];
/// A draft slower than this lowers the resolution.
const BUDGET_MS: f64 = 45.0;
/// The resolution rises if a draft would then take no longer than this. The gap keeps it from flickering.
const COMFORT_MS: f64 = 30.0;
/// Where even the lowest resolution is too slow, a higher one stays while it takes no more than this many times as
/// long, and is risen to at the second.
const LEEWAYS: [f64; 2] = [1.35, 1.2];
/// Shadow maps follow a moving camera if they take no longer than this to draw.
const SHADOWS_MS: f64 = 12.0;
/// The quickest of this many drafts counts, since one that compiles a shader says nothing about the next.
const DRAFTS_JUDGED: usize = 3;

#[derive(Default)]
pub struct Pace {
    /// The last timed frame's passes in order, with their milliseconds.
    pub passes: Vec<(&'static str, f64)>,
    /// That frame's size.
    pub size: UVec2,
    /// An index into `SCALES`.
    level: usize,
    /// The time of each for its triangles, which a lower resolution hardly changes, and for its pixels.
    drafts_ms: Vec<(f64, f64)>,
    /// When they were last drawn.
    shadows_ms: f64,
    /// Each frame whose times haven't all arrived, with its size, and its level if it is a draft.
    awaited: VecDeque<(u64, UVec2, Option<usize>)>,
    arrived: Vec<PassTime>,
}

impl Pace {
    pub fn new(first_scale: f32) -> Self {
        Self { level: SCALES.iter().rposition(|&scale| scale >= first_scale).unwrap_or(0), ..Self::default() }
    }

    pub fn draft_size(&self, full: UVec2) -> UVec2 {
        (full.as_vec2() * SCALES[self.level]).ceil().as_uvec2()
    }

    pub fn reuse(&self) -> Reuse {
        if self.shadows_ms > SHADOWS_MS { Reuse::WithoutFollowing } else { Reuse::Unchanged }
    }

    pub fn begin(&mut self, frame: u64, size: UVec2, is_draft: bool) {
        // On a device with no timestamps, nothing ever arrives.
        self.awaited.retain(|(earlier, ..)| earlier + 8 > frame);
        self.awaited.push_back((frame, size, is_draft.then_some(self.level)));
    }

    pub fn record(&mut self, times: impl Iterator<Item = PassTime>) {
        for time in times {
            self.arrived.retain(|earlier| earlier.frame == time.frame);
            // Presenting ends a frame. Its time is mostly the wait for the display.
            if time.name != "present" {
                self.arrived.push(time);
            } else if let Some(&(_, size, level)) = self.awaited.iter().find(|(frame, ..)| *frame == time.frame) {
                self.finish_frame(size, level == Some(self.level));
            }
        }
    }

    fn finish_frame(&mut self, size: UVec2, is_current_draft: bool) {
        self.size = size;
        self.passes.clear();
        for PassTime { name, ms, .. } in self.arrived.drain(..) {
            match self.passes.iter_mut().find(|(known, _)| *known == name) {
                Some((_, sum)) => *sum += ms,
                None => self.passes.push((name, ms)),
            }
        }
        let sum = |names: &[&str]| self.passes.iter().filter(|(name, _)| names.contains(name)).map(|(_, ms)| ms).sum();
        let shadows_ms: f64 = sum(&["shadows", "shadow_tint"]);
        let geometry_ms: f64 = sum(&["gbuffer", "layers"]);
        // The overlay costs the same at any resolution.
        let scene_ms = self.passes.iter().map(|(_, ms)| ms).sum::<f64>() - sum(&["overlay"]);
        if shadows_ms > 0.0 {
            self.shadows_ms = shadows_ms;
        }
        if is_current_draft {
            self.drafts_ms.push((shadows_ms + geometry_ms, scene_ms - shadows_ms - geometry_ms));
        }
        if self.drafts_ms.len() == DRAFTS_JUDGED {
            self.choose_level();
        }
    }

    fn choose_level(&mut self) {
        let quickest = self.drafts_ms.drain(..).min_by(|a, b| (a.0 + a.1).total_cmp(&(b.0 + b.1)));
        let (triangles_ms, pixels_ms) = quickest.unwrap_or_default();
        let expected_ms =
            |level: usize| triangles_ms + pixels_ms * f64::from(SCALES[level] / SCALES[self.level]).powi(2);
        let lowest = SCALES.len() - 1;
        let fits = |level: usize| {
            let (limit_ms, leeway) =
                if level < self.level { (COMFORT_MS, LEEWAYS[1]) } else { (BUDGET_MS, LEEWAYS[0]) };
            expected_ms(level) <= limit_ms.max(leeway * expected_ms(lowest))
        };
        self.level = (0..lowest).find(|&level| fits(level)).unwrap_or(lowest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FULL: UVec2 = UVec2::new(1600, 800);

    /// The draft size that a device settles on, given the times of its triangles and of a full frame's pixels.
    fn settled(first_scale: f32, gbuffer_ms: f64, full_ms: impl Fn(u64) -> f64) -> UVec2 {
        let mut pace = Pace::new(first_scale);
        for frame in 0..12 {
            let size = pace.draft_size(FULL);
            let ms = full_ms(frame) * f64::from(size.element_product()) / f64::from(FULL.element_product());
            pace.begin(frame, size, true);
            let passes = [("gbuffer", gbuffer_ms), ("lighting", ms), ("present", 1.0)];
            pace.record(passes.into_iter().map(|(name, ms)| PassTime { frame, name, ms }));
        }
        pace.draft_size(FULL)
    }

    #[test]
    fn the_resolution_follows_the_speed_and_ignores_a_hitch() {
        assert_eq!(settled(1.0, 0.0, |_| 150.0), FULL / 2);
        assert_eq!(settled(1.0, 0.0, |_| 9000.0), FULL / 4);
        assert_eq!(settled(0.5, 0.0, |_| 10.0), FULL);
        assert_eq!(settled(1.0, 0.0, |frame| if frame == 11 { 900.0 } else { 10.0 }), FULL);
    }

    #[test]
    fn the_resolution_is_not_lowered_where_that_would_hardly_help() {
        assert_eq!(settled(0.5, 500.0, |_| 80.0), FULL);
        assert_eq!(settled(1.0, 100.0, |_| 120.0), FULL / 2);
    }
}
