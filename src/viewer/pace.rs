//! How long the passes take, and so what resolution a moving view can afford.

use crate::gpu::PassTime;
use glam::UVec2;
use std::collections::VecDeque;

/// Shares of the window's width and height. They are few because each change reallocates every target.
const SCALES: [f32; 5] = [1.0, 0.75, 0.5, 0.375, 0.25];
/// A draft slower than this lowers the resolution.
const BUDGET_MS: f64 = 45.0;
/// The resolution rises if a draft would then take no longer than this. The gap keeps it from flickering.
const COMFORT_MS: f64 = 30.0;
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
    drafts_ms: Vec<f64>,
    /// Each frame whose times haven't all arrived, with its size, and its level if it is a draft.
    awaited: VecDeque<(u64, UVec2, Option<usize>)>,
    arrived: Vec<PassTime>,
}

impl Pace {
    pub fn new(is_software: bool) -> Self {
        Self { level: if is_software { 2 } else { 0 }, ..Self::default() }
    }

    pub fn draft_size(&self, full: UVec2) -> UVec2 {
        (full.as_vec2() * SCALES[self.level]).ceil().as_uvec2()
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
        if is_current_draft {
            // The overlay costs the same at any resolution.
            self.drafts_ms.push(self.passes.iter().filter(|(name, _)| *name != "overlay").map(|(_, ms)| ms).sum());
        }
        if self.drafts_ms.len() == DRAFTS_JUDGED {
            let ms = self.drafts_ms.drain(..).fold(f64::MAX, f64::min);
            let fits = |level: usize| {
                let expected_ms = ms * f64::from(SCALES[level] / SCALES[self.level]).powi(2);
                expected_ms <= if level < self.level { COMFORT_MS } else { BUDGET_MS }
            };
            self.level = (0..SCALES.len()).find(|&level| fits(level)).unwrap_or(SCALES.len() - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FULL: UVec2 = UVec2::new(1600, 800);

    /// The draft size that a device settles on, given each frame's time at full size.
    fn settled(is_software: bool, full_ms: impl Fn(u64) -> f64) -> UVec2 {
        let mut pace = Pace::new(is_software);
        for frame in 0..12 {
            let size = pace.draft_size(FULL);
            let ms = full_ms(frame) * f64::from(size.element_product()) / f64::from(FULL.element_product());
            pace.begin(frame, size, true);
            pace.record(["lighting", "present"].into_iter().map(|name| PassTime { frame, name, ms }));
        }
        pace.draft_size(FULL)
    }

    #[test]
    fn the_resolution_follows_the_speed_and_ignores_a_hitch() {
        assert_eq!(settled(false, |_| 150.0), FULL / 2);
        assert_eq!(settled(false, |_| 9000.0), FULL / 4);
        assert_eq!(settled(true, |_| 10.0), FULL);
        assert_eq!(settled(false, |frame| if frame == 11 { 900.0 } else { 10.0 }), FULL);
    }
}
