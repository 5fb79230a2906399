//! How many translucent layers to peel. Only the device finds out how many there are, and a frame never waits for it,
//! so each goes by what earlier ones have reported.

use crate::gpu::{Buffer, Readback, Recorder};
use anyhow::Result;
use std::collections::VecDeque;

const FIRST_GUESS: u32 = 4;
pub const MOST_LAYERS: u32 = 64;

pub struct LayerCount {
    /// One more than were last found, so that the last is empty unless there are more now.
    count: u32,
    /// The oldest first.
    awaited: VecDeque<Report>,
}

struct Report {
    peeled: u32,
    found: Readback<u32>,
}

impl Default for LayerCount {
    fn default() -> Self {
        Self { count: FIRST_GUESS, awaited: VecDeque::new() }
    }
}

impl LayerCount {
    /// By the reports that have arrived.
    pub fn latest(&mut self) -> u32 {
        while let Some(report) = self.awaited.front() {
            let Some(found) = report.found.arrived() else { break };
            let wanted = if found[0] == report.peeled { 4 * report.peeled } else { found[0] + 1 };
            self.count = wanted.min(MOST_LAYERS);
            self.awaited.pop_front();
        }
        self.count
    }

    /// `found` will hold how many of the `peeled` layers weren't empty.
    pub fn expect(&mut self, rec: &mut Recorder, peeled: u32, found: &Buffer<u32>) -> Result<()> {
        self.awaited.push_back(Report { peeled, found: rec.read_later(found)? });
        Ok(())
    }

    /// Whether the frame that was last recorded had too few. This waits for it, if it had any.
    pub fn fell_short(&mut self, rec: &mut Recorder) -> Result<bool> {
        let Some(&Report { peeled, .. }) = self.awaited.back() else { return Ok(false) };
        rec.finish()?;
        Ok(self.latest() > peeled)
    }
}
